#include "ui/events/trc-name-list.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/tables/trc-cells.h"
#include "ui/trc-compat.h"

#define MAX_CHARS 200

static void
set_up_name (GtkInscription *cell, gconstpointer kind)
{
  gtk_inscription_set_min_chars (cell, 6);
  gtk_inscription_set_text_overflow (cell, GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE);
}

static void
fill_name (GtkInscription *cell, gconstpointer data, guint32 handle, gpointer owner)
{
  const TrcNameListKind *kind = data;
  g_autofree char *name = kind->dup_name (owner, handle);
  g_autofree char *line = trc_text_to_line (name, MAX_CHARS);

  gtk_inscription_set_text (cell, line);
  if (kind->stands_out != NULL && kind->stands_out (owner, handle))
    gtk_widget_add_css_class (GTK_WIDGET (cell), "stands-out");
  else
    gtk_widget_remove_css_class (GTK_WIDGET (cell), "stands-out");
}

static void
set_up_figure (GtkInscription *cell, gconstpointer kind)
{
  gtk_inscription_set_xalign (cell, 1);
  gtk_inscription_set_min_chars (cell, 4);
  gtk_widget_add_css_class (GTK_WIDGET (cell), "numeric");
  gtk_widget_add_css_class (GTK_WIDGET (cell), "dim-label");
}

static void
fill_figure (GtkInscription *cell, gconstpointer kind, guint32 handle, gpointer owner)
{
  g_autofree char *figure = ((const TrcNameListKind *) kind)->dup_figure (owner, handle);
  guint n_chars = (guint) g_utf8_strlen (figure, -1) + 1;

  gtk_inscription_set_min_chars (cell, MAX (gtk_inscription_get_min_chars (cell), n_chars));
  gtk_inscription_set_text (cell, figure);
}

static void
add_column (GtkColumnView *view, const char *title, GtkListItemFactory *factory, gboolean expands)
{
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (_ (title), factory);

  gtk_column_view_column_set_expand (column, expands);
  gtk_column_view_append_column (view, column);
}

GtkWidget *
trc_name_list_new (const TrcNameListKind *kind,
                   gpointer owner,
                   GtkWidget *content,
                   TrcIndexList **rows)
{
  static const TrcCellKind names = { set_up_name, fill_name };
  static const TrcCellKind figures = { set_up_figure, fill_figure };
  GtkColumnView *view = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);
  GtkWidget *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL);

  *rows = trc_index_list_attach (view);
  gtk_widget_add_css_class (GTK_WIDGET (view), "data-table");
  add_column (view, kind->name_title, trc_cells_new_factory (*rows, &names, kind, owner), TRUE);
  add_column (view, kind->figure_title, trc_cells_new_factory (*rows, &figures, kind, owner),
              FALSE);
  trc_compat_align_last_title_to_end (view);

  return g_object_new (GTK_TYPE_PANED, "start-child", scroller, "end-child", content,
                       "resize-start-child", FALSE, "shrink-start-child", FALSE, "shrink-end-child",
                       FALSE, "position", kind->width, NULL);
}
