#include "ui/window/trc-view-actions.h"

#include <glib/gi18n.h>

#include "ui/export/trc-picture.h"
#include "ui/export/trc-save-range.h"
#include "ui/notes/trc-note-files.h"
#include "ui/notes/trc-notes.h"
#include "ui/timeline/trc-timeline.h"
#include "ui/trc-compat.h"
#include "ui/trc-feedback.h"

static GtkWidget *
get_workspace (TrcWindow *self)
{
  return GTK_WIDGET (trc_tab_get_workspace (trc_window_get_tab (self)));
}

static TrcSession *
get_session (GtkWidget *workspace)
{
  return trc_workspace_get_session (TRC_WORKSPACE (workspace));
}

static GtkWidget *
get_toasts (GtkWidget *workspace)
{
  return GTK_WIDGET (trc_workspace_get_toasts (TRC_WORKSPACE (workspace)));
}

/* The trace's name, without its suffix. */
static char *
dup_stem (TrcWindow *self)
{
  static const char *const packings[] = { ".gz", ".xz", ".zst", ".bz2" };
  const GPtrArray *parts =
      trc_document_get_parts (trc_session_get_document (trc_window_get_session (self)));
  char *stem = g_strdup (((const TrcPart *) parts->pdata[0])->name);
  char *dot;

  for (gsize i = 0; i < G_N_ELEMENTS (packings); i++)
    if (g_str_has_suffix (stem, packings[i]))
      stem[strlen (stem) - strlen (packings[i])] = '\0';

  dot = strrchr (stem, '.');
  if (dot != NULL && dot != stem)
    *dot = '\0';

  return stem;
}

static void
choose_file (TrcWindow *self, const char *title, const char *suffix, TrcSaveFunc func)
{
  g_autofree char *stem = dup_stem (self);
  g_autofree char *name = g_strconcat (stem, suffix, NULL);

  trc_compat_choose_save_file (get_workspace (self), title, name, func);
}

void
trc_window_save_range (TrcWindow *self)
{
  g_autofree char *stem = dup_stem (self);

  trc_save_range_ask (ADW_TOAST_OVERLAY (get_toasts (get_workspace (self))),
                      trc_window_get_session (self), stem);
}

static void
png_chosen_cb (GtkWidget *workspace, GFile *file)
{
  trc_export_picture (workspace, get_session (workspace), file, TRC_PICTURE_PNG);
}

void
trc_window_export_png (TrcWindow *self)
{
  choose_file (self, _ ("Export View as PNG"), ".png", png_chosen_cb);
}

static void
svg_chosen_cb (GtkWidget *workspace, GFile *file)
{
  trc_export_picture (workspace, get_session (workspace), file, TRC_PICTURE_SVG);
}

void
trc_window_export_svg (TrcWindow *self)
{
  choose_file (self, _ ("Export View as SVG"), ".svg", svg_chosen_cb);
}

static void
export_chosen_cb (GtkWidget *workspace, GFile *file)
{
  trc_export_notes (get_toasts (workspace), get_session (workspace), file);
}

void
trc_window_export_notes (TrcWindow *self)
{
  if (trc_notes_get_all (trc_session_get_notes (trc_window_get_session (self)))->len > 0)
    choose_file (self, _ ("Export Notes"), ".notes", export_chosen_cb);
  else
    trc_show_toast (get_toasts (get_workspace (self)), _ ("This trace has no notes yet"), NULL);
}

static void
import_chosen_cb (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);
  TrcSession *session = trc_window_get_session (TRC_WINDOW (window));

  if (file != NULL && session != NULL)
    trc_import_notes (get_toasts (get_workspace (TRC_WINDOW (window))), session, file);
}

void
trc_window_import_notes (TrcWindow *self)
{
  trc_compat_choose_files (GTK_WINDOW (self), _ ("Import Notes"), TRC_CHOOSE_FILE,
                           import_chosen_cb);
}

void
trc_window_reset_rows (TrcWindow *self)
{
  gtk_widget_activate_action (trc_find_descendant (get_workspace (self), TRC_TYPE_TIMELINE),
                              "row.reset", NULL);
}
