#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/tables/trc-exportable.h"
#include "ui/tables/trc-index-list.h"
#include "ui/tables/trc-table-private.h"
#include "ui/trc-compat.h"
#include "ui/trc-work.h"

/* A range changes all through a drag, and is listed once it has rested for this long. */
#define REST_US (120 * G_TIME_SPAN_MILLISECOND)

#define CELL_PADDING 16

enum
{
  PROP_0,
  PROP_SUMMARY,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static void exportable_init (TrcExportableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TrcTable,
                               trc_table,
                               ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (TRC_TYPE_EXPORTABLE, exportable_init))

typedef struct
{
  const TrcTableKind *kind;
  gpointer held;
  TrcListing listing;
  TrcMatches *matches;
  gint64 rest_us;
  GArray *handles;
  guint32 sought;
  guint position;
  gboolean is_refresh; /* The user has not asked for it, so nothing is to move. */
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  if (job->held != NULL)
    job->kind->release (job->held);
  trc_matches_unref (job->matches);
  g_clear_pointer (&job->handles, g_array_unref);
  g_free (job);
}

static void
set_summary (TrcTable *self, char *summary)
{
  g_free (self->summary);
  self->summary = summary;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SUMMARY]);
}

static void
row_selected_cb (TrcTable *self, GParamSpec *pspec, GtkSingleSelection *selection)
{
  GObject *item = gtk_single_selection_get_selected_item (selection);

  if (item == NULL || self->is_following)
    return;

  self->is_following = TRUE;
  self->kind->reveal (self->session, self->held, trc_index_list_get_handle (item));
  self->is_following = FALSE;
}

static void
row_activated_cb (TrcTable *self, guint position)
{
  self->kind->reveal (self->session, self->held,
                      g_array_index (self->handles, guint32, self->first_shown + position));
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
  g_autofree char *label = g_strdup_printf (_ ("Rows %s to %s"), from, to);

  gtk_widget_set_visible (self->empty_label, length == 0);
  gtk_widget_set_visible (self->pager, length < self->handles->len);
  gtk_label_set_text (self->page_label, label);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.previous-page", first > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "table.next-page",
                                 first + length < self->handles->len);
}

/* A new model each time: GTK would search a changed one, item by item, for the rows that it had. */
static void
show_page (TrcTable *self, guint first)
{
  g_autoptr (GtkSingleSelection) selection =
      g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE, NULL);
  g_autoptr (GListModel) page =
      trc_index_list_new (self->handles, first, get_page_length (self, first));

  self->first_shown = first;
  gtk_single_selection_set_model (selection, page);
  g_signal_connect_object (selection, "notify::selected", G_CALLBACK (row_selected_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (selection));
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
select_position (TrcTable *self, guint position, gboolean scrolls)
{
  if (!scrolls)
    position = position - self->first_shown < get_page_length (self, self->first_shown)
                   ? position - self->first_shown
                   : GTK_INVALID_LIST_POSITION;
  else if (position != GTK_INVALID_LIST_POSITION)
    {
      if (position - self->first_shown >= self->kind->page_length)
        show_page (self, position - position % self->kind->page_length);
      position -= self->first_shown;
      trc_compat_scroll_to_row (self->view, position);
    }

  self->is_following = TRUE;
  gtk_single_selection_set_selected (GTK_SINGLE_SELECTION (gtk_column_view_get_model (self->view)),
                                     position);
  self->is_following = FALSE;
}

static void
run_search (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->position = GTK_INVALID_LIST_POSITION;
  for (guint i = 0; i < job->handles->len && job->position == GTK_INVALID_LIST_POSITION; i++)
    if (g_array_index (job->handles, guint32, i) == job->sought)
      job->position = i;
}

static void
finish_search (gpointer self, gpointer job)
{
  select_position (self, ((Job *) job)->position, !((Job *) job)->is_refresh);
}

static void
find_selection (TrcTable *self, gboolean is_refresh)
{
  static const TrcWork work = { run_search, finish_search, free_job };
  guint32 handle;

  trc_work_cancel (&self->search);
  if (self->handles == NULL || self->is_following || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  if (self->kind->get_selected (self->session, self->held, &handle))
    trc_work_start (&work, &self->search, self,
                    g_memdup2 (&(Job){ .handles = g_array_ref (self->handles),
                                       .sought = handle,
                                       .is_refresh = is_refresh },
                               sizeof (Job)));
  else
    select_position (self, GTK_INVALID_LIST_POSITION, FALSE);
}

static void
follow_selection (TrcTable *self)
{
  find_selection (self, FALSE);
}

static void
run_listing (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  for (gint64 left_us = job->rest_us; left_us > 0 && !g_cancellable_is_cancelled (cancellable);
       left_us -= G_TIME_SPAN_MILLISECOND * 10)
    g_usleep (G_TIME_SPAN_MILLISECOND * 10);

  if (!g_cancellable_is_cancelled (cancellable))
    job->handles = job->kind->list (job->held, job->listing, cancellable);
}

static void
finish_listing (gpointer owner, gpointer data)
{
  TrcTable *self = owner;
  Job *job = data;
  GArray *old = self->handles;
  gpointer old_held = self->held;
  gboolean stays = job->is_refresh && old != NULL && job->handles->len >= self->first_shown;
  g_autofree char *count = self->kind->describe_count (job->handles->len);

  /* The job takes the old list away with it, to be freed on a worker. */
  self->handles = job->handles;
  job->handles = old;
  self->held = job->held;
  job->held = old_held;

  if (stays)
    {
      trc_index_list_replace (self->view, self->handles, get_page_length (self, self->first_shown));
      describe_page (self);
    }
  else
    show_page (self, 0);
  find_selection (self, stays);

  /* Translators: %s is a count, such as "12 marks". */
  set_summary (self, trc_session_get_range (self->session) != NULL
                         ? g_strdup_printf (_ ("%s in the selected range"), count)
                         : g_steal_pointer (&count));
}

static TrcOrder
get_order (GtkColumnViewColumn *column)
{
  return column != NULL
             ? ((const TrcTableColumn *) g_object_get_data (G_OBJECT (column), "spec"))->order
             : TRC_ORDER_TIME;
}

static Job *
new_listing_job (TrcTable *self, gint64 rest_us)
{
  const TrcRange *range = trc_session_get_range (self->session);
  Job job = { .kind = self->kind,
              .held = self->kind->hold (self->session),
              .listing.range = range != NULL ? *range : TRC_RANGE_ALL,
              .matches = trc_matches_ref (trc_session_get_matches (self->session)),
              .rest_us = rest_us };
  GtkColumnViewColumn *column = trc_compat_get_sort_column (self->view, &job.listing.descending);

  job.listing.matches = job.matches;
  job.listing.order = get_order (column);

  return g_memdup2 (&job, sizeof job);
}

static const TrcWork listing_work = { run_listing, finish_listing, free_job };

static void
start_listing (TrcTable *self, gint64 rest_us)
{
  self->is_outdated = !gtk_widget_get_mapped (GTK_WIDGET (self));
  if (self->is_outdated)
    return;

  set_summary (self, g_strdup (_ ("Listing…")));
  trc_work_start (&listing_work, &self->listing, self, new_listing_job (self, rest_us));
}

void
trc_table_refresh (TrcTable *self)
{
  Job *job;

  if (self->listing != NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    {
      start_listing (self, 0);
      return;
    }

  job = new_listing_job (self, 0);
  job->is_refresh = TRUE;
  trc_work_start (&listing_work, &self->listing, self, job);
}

/* It lists afresh, since the rows on screen may be about to change. */
static void
write_export (gpointer data, TrcCsv *csv, GCancellable *cancellable)
{
  Job *job = data;

  run_listing (job, cancellable);
  if (job->handles != NULL)
    job->kind->write_csv (job->held, job->handles, csv, cancellable);
}

static gboolean
prepare_export (TrcExportable *exportable, TrcExport *export)
{
  *export = (TrcExport){ write_export, new_listing_job (TRC_TABLE (exportable), 0), free_job };
  return TRUE;
}

static void
exportable_init (TrcExportableInterface *iface)
{
  iface->prepare = prepare_export;
}

static void
range_changed_cb (TrcTable *self)
{
  start_listing (self, REST_US);
}

static void
filter_changed_cb (TrcTable *self)
{
  start_listing (self, 0);
}

/* Whoever sorts by duration is after the longest. */
static void
sort_changed_cb (TrcTable *self)
{
  gboolean descending;
  GtkColumnViewColumn *column = trc_compat_get_sort_column (self->view, &descending);
  gboolean is_first_click = column != self->sort_column;

  self->sort_column = column;
  if (is_first_click && !descending && get_order (column) == TRC_ORDER_DURATION)
    gtk_column_view_sort_by_column (self->view, column, GTK_SORT_DESCENDING);
  else
    start_listing (self, 0);
}

static void
setup_cell_cb (GtkListItemFactory *factory, GtkListItem *cell, const TrcTableColumn *spec)
{
  GtkWidget *text = g_object_new (GTK_TYPE_INSCRIPTION, "xalign", spec->is_number ? 1.0 : 0.0,

                                  "min-chars", spec->width_chars == 0 ? 12 : 1, NULL);

  if (spec->is_number)
    gtk_widget_add_css_class (text, "numeric");
  trc_index_list_set_up_cell (factory, cell, text);
}

static void
bind_cell_cb (TrcTable *self, GtkListItem *cell, GtkListItemFactory *factory)
{
  const TrcTableColumn *spec = g_object_get_data (G_OBJECT (factory), "spec");
  g_autofree char *text = spec->dup_text (
      self->session, self->held, trc_index_list_get_handle (gtk_list_item_get_item (cell)));
  g_autofree char *line = trc_text_to_line (text, TRC_TABLE_MAX_CHARS);
  GtkInscription *inscription = GTK_INSCRIPTION (gtk_list_item_get_child (cell));

  /* Paths differ at their ends. */
  gtk_inscription_set_text_overflow (inscription, *line == '/'
                                                      ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START
                                                      : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
  gtk_inscription_set_text (inscription, line);
}

static void
add_column (TrcTable *self, const TrcTableColumn *spec, int char_width)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) column = NULL;

  g_object_set_data (G_OBJECT (factory), "spec", (gpointer) spec);
  g_signal_connect (factory, "setup", G_CALLBACK (setup_cell_cb), (gpointer) spec);
  g_signal_connect_object (factory, "bind", G_CALLBACK (bind_cell_cb), self, G_CONNECT_SWAPPED);

  column = gtk_column_view_column_new (_ (spec->title), factory);
  g_object_set_data (G_OBJECT (column), "spec", (gpointer) spec);
  gtk_column_view_column_set_resizable (column, TRUE);
  gtk_column_view_column_set_expand (column, spec->width_chars == 0);
  if (spec->width_chars > 0)
    gtk_column_view_column_set_fixed_width (column, spec->width_chars * char_width + CELL_PADDING);

  trc_compat_make_sortable (column);
  gtk_column_view_append_column (self->view, column);
}

static void
trc_table_map (GtkWidget *widget)
{
  TrcTable *self = TRC_TABLE (widget);

  GTK_WIDGET_CLASS (trc_table_parent_class)->map (widget);

  if (self->is_outdated)
    start_listing (self, 0);
  else
    follow_selection (self);
}

static void
trc_table_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_string (value, TRC_TABLE (object)->summary);
}

static void
trc_table_dispose (GObject *object)
{
  TrcTable *self = TRC_TABLE (object);

  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->session, self);
      g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->view), self);
    }

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  trc_work_cancel (&self->listing);
  trc_work_cancel (&self->search);
  g_clear_pointer (&self->handles, g_array_unref);
  g_clear_pointer (&self->summary, g_free);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_table_parent_class)->dispose (object);

  if (self->held != NULL)
    trc_work_release (g_steal_pointer (&self->held), self->kind->release);
}

static void
trc_table_class_init (TrcTableClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = trc_table_get_property;
  object_class->dispose = trc_table_dispose;
  widget_class->map = trc_table_map;

  properties[PROP_SUMMARY] =
      g_param_spec_string ("summary", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/tables/trc-table.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcTable, view);
  gtk_widget_class_bind_template_child (widget_class, TrcTable, empty_label);
  gtk_widget_class_bind_template_child (widget_class, TrcTable, pager);
  gtk_widget_class_bind_template_child (widget_class, TrcTable, page_label);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
  gtk_widget_class_install_action (widget_class, "table.previous-page", NULL, turn_page_cb);
  gtk_widget_class_install_action (widget_class, "table.next-page", NULL, turn_page_cb);
  trc_table_class_add_menu (widget_class);
}

static void
trc_table_init (TrcTable *self)
{
  self->is_outdated = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
  trc_table_add_menu (self);
}

GtkWidget *
trc_table_new (TrcSession *session, const TrcTableKind *kind)
{
  TrcTable *self = g_object_new (TRC_TYPE_TABLE, NULL);
  g_autoptr (PangoLayout) digit = gtk_widget_create_pango_layout (GTK_WIDGET (self->view), "0");
  g_autoptr (GtkColumnViewColumn) first = NULL;
  int char_width;

  self->session = g_object_ref (session);
  self->kind = kind;

  pango_layout_get_pixel_size (digit, &char_width, NULL);
  for (guint i = 0; i < kind->n_columns; i++)
    add_column (self, &kind->columns[i], char_width);

  first = g_list_model_get_item (gtk_column_view_get_columns (self->view), 0);
  gtk_column_view_sort_by_column (self->view, first, GTK_SORT_ASCENDING);

  g_signal_connect_swapped (gtk_column_view_get_sorter (self->view), "changed",
                            G_CALLBACK (sort_changed_cb), self);
  g_signal_connect_swapped (session, "range-changed", G_CALLBACK (range_changed_cb), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (filter_changed_cb), self);
  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (follow_selection), self);
  if (kind->hold == trc_table_hold_model)
    g_signal_connect_swapped (session, "catch-up", G_CALLBACK (trc_table_refresh), self);
  return GTK_WIDGET (self);
}

gpointer
trc_table_hold_model (TrcSession *session)
{
  return trc_model_ref (trc_session_get_model (session));
}

void
trc_table_release_model (gpointer model)
{
  trc_model_unref (model);
}
