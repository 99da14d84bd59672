/* The file that a recording goes to.
 *
 * A capture must have its real name while it grows, to be followed and to survive a killed
 * recorder. Yet a failure must leave an earlier file as it was. So that file is set aside until the
 * end. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  int fd;
  char *path;
  char *draft_path;   /* Where the capture is until it is published. NULL for a device or pipe. */
  char *earlier_path; /* Where an earlier file waits, or NULL. */
  gboolean is_published;
} TrcOutput;

/* These return 0 or an errno value. Clear @self even if opening fails. */
int trc_output_open (TrcOutput *self, const char *path);
int trc_output_publish (TrcOutput *self);

/* Closes the capture, and removes the earlier file. */
int trc_output_commit (TrcOutput *self);

/* Puts the earlier file back. Returns where the capture is now, or NULL if it is in no file. */
const char *trc_output_abandon (TrcOutput *self);

/* Removes a capture that was never published. */
void trc_output_clear (TrcOutput *self);
