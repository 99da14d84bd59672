/* Which bytes of a file stay as they are when its writer adds events to it. */

#pragma once

#include <glib.h>

typedef struct
{
  gsize size;       /* What follows only closes the file, and is written anew. */
  gsize hole_begin; /* The bytes from here to @hole_end are filled in later. */
  gsize hole_end;
} TrcSettled;

/* Stored checksums leave out the hole, so that of a given file must never change. */
TrcSettled trc_find_settled_bytes (GBytes *bytes);
