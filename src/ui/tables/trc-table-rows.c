/* The page of rows that a table shows, and the selection that it shares with the timeline. */

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/tables/trc-table-private.h"
#include "ui/trc-compat.h"
#include "ui/trc-work.h"

static void
row_chosen_cb (TrcTable *self)
{
  guint32 handle;

  self->is_revealing = TRUE;
  if (trc_index_list_lookup_selected (self->rows, &handle))
    self->kind->reveal (self->session, self->held, handle);
  self->is_revealing = FALSE;
}

static void
row_activated_cb (TrcTable *self, guint position)
{
  guint32 handle;

  if (!trc_index_list_lookup (self->rows, position, &handle))
    return;

  self->kind->reveal (self->session, self->held, handle);
  trc_session_show_event (self->session);
}

static guint
get_page_length (TrcTable *self, guint first)
{
  return MIN (self->handles->len - first, self->kind->page_length);
}

static void
describe_page (TrcTable *self)
{
  guint first = self->first_shown, length = get_page_length (self, first);
  g_autofree char *from = trc_format_count ((guint64) first + 1);
  g_autofree char *to = trc_format_count ((guint64) first + length);
  /* Translators: both are numbers of rows in a table. */
  g_autofree char *label = g_strdup_printf (_ ("Rows %s to %s"), from, to);

  gtk_widget_set_visible (self->empty_label, length == 0);
  gtk_widget_set_visible (self->pager, length < self->handles->len);
  gtk_label_set_text (self->page_label, label);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.previous-page", first > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.next-page",
                                 first + length < self->handles->len);
}

static void
show_page (TrcTable *self, guint first)
{
  self->first_shown = first;
  self->awaited = (TrcAwaitedRow){ GTK_INVALID_LIST_POSITION };
  trc_index_list_show (self->rows, self->handles, first, get_page_length (self, first));
  describe_page (self);
}

static void
turn_page_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TrcTable *self = TRC_TABLE (widget);
  guint length = self->kind->page_length;

  show_page (self, g_str_equal (action, "table.next-page") ? self->first_shown + length
                                                           : self->first_shown - length);
}

static void
select_awaited_row (TrcTable *self)
{
  TrcAwaitedRow row = self->awaited;

  if (row.position == GTK_INVALID_LIST_POSITION || !trc_index_list_is_filled (self->rows))
    return;

  self->awaited.position = GTK_INVALID_LIST_POSITION;
  if (row.scrolls)
    trc_compat_scroll_to_row (self->view, row.position);
  trc_index_list_select (self->rows, row.position);
}

static void
select_position (TrcTable *self, guint position, gboolean scrolls)
{
  if (scrolls && position != GTK_INVALID_LIST_POSITION &&
      position - self->first_shown >= self->kind->page_length)
    show_page (self, position - position % self->kind->page_length);

  position -= self->first_shown;
  if (position >= get_page_length (self, self->first_shown))
    {
      position = GTK_INVALID_LIST_POSITION;
      trc_index_list_select (self->rows, position);
    }

  self->awaited = (TrcAwaitedRow){ position, scrolls };
  select_awaited_row (self);
}

typedef struct
{
  GArray *handles;
  guint32 sought;
  gboolean scrolls;
  guint position;
} Search;

static void
run_search (gpointer data, GCancellable *cancellable)
{
  Search *job = data;

  job->position = GTK_INVALID_LIST_POSITION;
  for (guint i = 0; i < job->handles->len && job->position == GTK_INVALID_LIST_POSITION; i++)
    if (g_array_index (job->handles, guint32, i) == job->sought)
      job->position = i;
}

static void
finish_search (gpointer self, gpointer job)
{
  select_position (self, ((Search *) job)->position, ((Search *) job)->scrolls);
}

static void
free_search (gpointer job)
{
  g_array_unref (((Search *) job)->handles);
  g_free (job);
}

static void
find_selection (TrcTable *self, gboolean scrolls)
{
  static const TrcWork work = { "Find table row", run_search, finish_search, free_search };
  guint32 handle;

  trc_work_cancel (&self->search);
  self->awaited.position = GTK_INVALID_LIST_POSITION;
  if (self->handles == NULL || self->is_revealing || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  if (self->kind->get_selected (self->session, self->held, &handle))
    trc_work_start (
        &work, &self->search, self,
        g_memdup2 (&(Search){ g_array_ref (self->handles), handle, scrolls }, sizeof (Search)));
  else
    select_position (self, GTK_INVALID_LIST_POSITION, FALSE);
}

void
trc_table_follow_selection (TrcTable *self)
{
  find_selection (self, TRUE);
}

void
trc_table_show_rows (TrcTable *self, gboolean keeps_place)
{
  keeps_place &= self->handles->len >= self->first_shown;
  if (keeps_place)
    {
      trc_index_list_update (self->rows, self->handles, get_page_length (self, self->first_shown));
      describe_page (self);
    }
  else
    show_page (self, 0);

  find_selection (self, !keeps_place);
}

void
trc_table_class_add_paging (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "table.previous-page", NULL, turn_page_cb);
  gtk_widget_class_install_action (widget_class, "table.next-page", NULL, turn_page_cb);
}

void
trc_table_set_up_rows (TrcTable *self)
{
  self->awaited.position = GTK_INVALID_LIST_POSITION;
  self->rows = trc_index_list_attach (self->view);

  g_signal_connect_swapped (self->rows, "chosen", G_CALLBACK (row_chosen_cb), self);
  g_signal_connect_swapped (self->rows, "filled", G_CALLBACK (select_awaited_row), self);
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (row_activated_cb), self);
}
