/* A table that can be saved as CSV.
 *
 * "Export Table as CSV…" is offered for a page below the timeline if the page, or a visible widget
 * inside it, implements this interface. */

#pragma once

#include <adwaita.h>

#include "base/trc-csv.h"

typedef struct
{
  /* On a worker: writes the headings and the rows. @data must hold references to all it reads. */
  void (*write) (gpointer data, TrcCsv *csv, GCancellable *cancellable);
  gpointer data;
  GDestroyNotify free; /* Also on a worker. */
} TrcExport;

#define TRC_TYPE_EXPORTABLE (trc_exportable_get_type ())

G_DECLARE_INTERFACE (TrcExportable, trc_exportable, TRC, EXPORTABLE, GtkWidget)

struct _TrcExportableInterface
{
  GTypeInterface parent_iface;

  /* Takes hold of the table as it is now. Returns FALSE if there is none yet. */
  gboolean (*prepare) (TrcExportable *self, TrcExport *export);
};

/* Finds the first at or below @root that is shown, or returns NULL. */
TrcExportable *trc_exportable_find (GtkWidget *root);

/* Writes the table to @file on a worker, wholly or not at all. A toast in @toasts shows the
 * progress and can cancel it, and then tells the outcome. */
void trc_exportable_save (TrcExportable *self, GFile *file, AdwToastOverlay *toasts);
