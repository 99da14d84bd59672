/* How wide the columns of a table are. Those of text are widened to what they hold, as far as the
 * others can spare it. One that the user has resized is left alone. */

#include "ui/tables/trc-table-private.h"

#define CELL_PADDING 16
#define ARROW_WIDTH 28
#define MAX_NAME_CHARS 70
#define MAX_PROSE_CHARS 40

/* Names are sampled all over the table. Prose is read from the file, so only at the top. */
#define SAMPLE_SIZE 40u

static int
measure (TrcTable *self, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self->view), text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static void
set_width (GtkColumnViewColumn *column, int width)
{
  g_object_set_data (G_OBJECT (column), "fitted-width", GINT_TO_POINTER (width));
  gtk_column_view_column_set_fixed_width (column, width);
}

void
trc_table_fit_column (TrcTable *self, GtkColumnViewColumn *column, const TrcTableColumn *spec)
{
  int n_chars = spec->width_chars;

  if (n_chars == 0)
    return;

  if (self->kind->begins_with_time && spec == self->columns)
    {
      g_autofree char *end = trc_session_format_time (
          self->session, trc_session_get_bounds (self->session).end_ns, TRC_NS_PER_US);

      /* Its point and spaces are narrower than digits. */
      n_chars = MAX (n_chars, (int) g_utf8_strlen (end, -1) - 2);
    }

  set_width (column, MAX (n_chars * measure (self, "0"),
                          measure (self, gtk_column_view_column_get_title (column)) + ARROW_WIDTH) +
                         CELL_PADDING);
}

static int
measure_contents (TrcTable *self, const TrcTableColumn *spec)
{
  guint n_rows = self->handles->len, n_sampled = MIN (n_rows, SAMPLE_SIZE);
  gboolean is_prose = spec->width_chars == 0;
  g_autofree char *longest = g_strdup ("");

  for (guint i = 0; i < n_sampled; i++)
    {
      guint row = is_prose || i % 2 == 0 ? i : (guint) ((guint64) n_rows * i / n_sampled);
      g_autofree char *text =
          trc_table_dup_cell (self, spec, g_array_index (self->handles, guint32, row),
                              is_prose ? MAX_PROSE_CHARS : MAX_NAME_CHARS);

      if (strlen (text) > strlen (longest))
        {
          g_free (longest);
          longest = g_steal_pointer (&text);
        }
    }

  /* Another text of about that length may have wider letters. */
  return measure (self, longest) * 21 / 20 + CELL_PADDING;
}

static void
fit_contents (TrcTable *self)
{
  GListModel *columns = gtk_column_view_get_columns (self->view);
  g_autofree int *lacking = g_new0 (int, self->n_columns);
  int room = gtk_widget_get_width (GTK_WIDGET (self)), n_lacking = 0;

  if (self->handles == NULL || g_list_model_get_n_items (columns) != self->n_columns)
    return;

  for (guint i = 0; i < self->n_columns; i++)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, i);
      const TrcTableColumn *spec = &self->columns[i];
      int width = gtk_column_view_column_get_fixed_width (column);

      if (spec->width_chars == 0)
        width = MAX (measure_contents (self, spec),
                     TRC_TABLE_LEAST_CHARS * measure (self, "0") + CELL_PADDING);
      else if (!spec->is_number &&
               width == GPOINTER_TO_INT (g_object_get_data (G_OBJECT (column), "fitted-width")))
        lacking[i] = MAX (measure_contents (self, spec) - width, 0);

      room -= width;
      n_lacking += lacking[i] > 0;
    }

  /* The one that lacks least comes first, so that what it leaves of its share goes to the rest. */
  for (; n_lacking > 0 && room > 0; n_lacking--)
    {
      g_autoptr (GtkColumnViewColumn) column = NULL;
      guint next = 0;
      int added;

      for (guint i = 0; i < self->n_columns; i++)
        if (lacking[i] > 0 && (lacking[next] == 0 || lacking[i] < lacking[next]))
          next = i;

      column = g_list_model_get_item (columns, next);
      added = MIN (lacking[next], room / n_lacking);
      set_width (column, gtk_column_view_column_get_fixed_width (column) + added);
      room -= added;
      lacking[next] = 0;
    }
}

static gboolean
fit_when_laid_out_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  if (gtk_widget_get_width (widget) == 0 && gtk_widget_get_mapped (widget))
    return G_SOURCE_CONTINUE;

  fit_contents (TRC_TABLE (widget));
  return G_SOURCE_REMOVE;
}

void
trc_table_fit_contents (TrcTable *self)
{
  /* Such columns come with the widths of their values. */
  if (self->subject != NULL)
    return;

  if (gtk_widget_get_width (GTK_WIDGET (self)) > 0)
    fit_contents (self);
  else
    gtk_widget_add_tick_callback (GTK_WIDGET (self), fit_when_laid_out_cb, NULL, NULL);
}
