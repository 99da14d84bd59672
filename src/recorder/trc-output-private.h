/* The file that a recording goes to.
 *
 * A capture grows under its real name, where it can be followed. But if that would replace an
 * earlier file, it grows beside it as a draft, and takes its place only when it is committed. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  int fd;
  char *path;
  char *draft_path; /* NULL once the capture is at @path, and for a device or pipe. */
  gboolean has_earlier;
  gboolean is_kept; /* The capture is in a file that stays. */
} TrcOutput;

/* These return 0 or an errno value. Clear @self even if opening fails. */
int trc_output_open (TrcOutput *self, const char *path);

/* For a capture that has begun. It is kept from here on, under its real name if that is free. */
int trc_output_publish (TrcOutput *self);

/* Closes the capture. With @replaces, it then takes the place of an earlier file. */
int trc_output_close (TrcOutput *self, gboolean replaces);

/* Where the capture is now, or NULL if it is in no file. */
const char *trc_output_get_location (const TrcOutput *self);

/* Removes the capture. An earlier file stays. */
void trc_output_discard (TrcOutput *self);

/* Removes a capture that was never published. */
void trc_output_clear (TrcOutput *self);
