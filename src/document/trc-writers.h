/* Whether a program has a file open for writing. */

#pragma once

#include <glib.h>

typedef enum
{
  TRC_WRITERS_NONE,
  TRC_WRITERS_SOME,
  TRC_WRITERS_UNKNOWN, /* As for another user's file, or one that another machine may write. */
} TrcWriters;

/* Starts zeroed. */
typedef struct
{
  char *link;     /* In /proc, of the descriptor that was last seen to write the file. */
  gint64 next_us; /* Before this, the processes are not gone through again. */
} TrcWriterSearch;

TrcWriters trc_find_writers (int fd, TrcWriterSearch *search);
