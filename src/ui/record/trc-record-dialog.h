/* Asks what to record: a command or an installed application to launch, or a running process. */

#pragma once

#include <adwaita.h>

#define TRC_TYPE_RECORD_DIALOG (trc_record_dialog_get_type ())

G_DECLARE_FINAL_TYPE (TrcRecordDialog, trc_record_dialog, TRC, RECORD_DIALOG, AdwWindow)

/* A command to run in a folder; or with a pid, the command that the process is running. */
typedef struct
{
  const char *const *argv;
  const char *folder;
  GPid pid;
} TrcRecordTarget;

/* If it fails, the dialog stays open and shows why. */
typedef gboolean (*TrcRecordFunc) (GtkWidget *owner, const TrcRecordTarget *target, GError **error);

/* Shows the dialog over the window of @owner. */
void trc_record_dialog_present (GtkWidget *owner, TrcRecordFunc func);
