/* Commands that can be recorded: as they are typed, from installed applications, and from earlier
 * recordings. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  char *line;
  char *folder; /* May be NULL for an application. */

  /* Only of an application. The icon may be NULL. */
  char *name;
  char *keywords;
  GIcon *icon;
} TrcLaunchCommand;

TrcLaunchCommand *trc_launch_command_new (const char *line, const char *folder);
void trc_launch_command_free (TrcLaunchCommand *self);

/* Quotes, ~, variables, leading assignments and patterns of files in @folder work as in a shell.
 * Returns NULL for what is not one command. @folder may be NULL. */
GStrv trc_split_command_line (const char *line, const char *folder);

/* Lists a TrcLaunchCommand for each application that the desktop shows, by name. For any thread. */
GPtrArray *trc_list_application_commands (void);

/* Lists the TrcLaunchCommand that were recorded, the latest first. The list lasts until the next
 * change. */
const GPtrArray *trc_get_recent_commands (void);

/* A command that may hold a secret is not saved, and so is remembered only
 * until Tracery quits. The same holds for all of them while the desktop keeps no history. */
void trc_remember_command (const char *line, const char *folder);
void trc_forget_command (const char *line);
