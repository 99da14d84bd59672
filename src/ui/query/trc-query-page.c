#include "ui/query/trc-query-page.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/query/trc-query-examples.h"
#include "ui/query/trc-query-job.h"
#include "ui/query/trc-result-view.h"
#include "ui/tables/trc-dismantle.h"
#include "ui/tables/trc-exportable.h"
#include "ui/trc-work.h"

/* A range changes all through a drag, and is asked about once it has rested for this long. */
#define REST_MS 150

/* A query that is quicker than this does not make the buttons flicker. */
#define PATIENCE_MS 150

#define MAX_MESSAGE_CHARS 300

struct _TrcQueryPage
{
  TrcPage parent_instance;

  GtkTextBuffer *buffer;
  GtkTextTag *mistake_tag;
  GtkTextView *editor;
  GtkLabel *mistake_label;
  GtkMenuButton *examples_button;
  GtkSpinner *spinner;
  GtkStack *buttons;
  GtkStack *results;
  GtkWidget *empty_label;

  TrcSession *session;
  TrcQueryJob *shown; /* The last that worked, or NULL. */
  char *pending_sql;  /* What runs now, or is to run once the page is shown; or NULL. */
  GCancellable *work;
  guint rest_source;
  guint patience_source;
};

static void exportable_init (TrcExportableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TrcQueryPage,
                               trc_query_page,
                               TRC_TYPE_PAGE,
                               G_IMPLEMENT_INTERFACE (TRC_TYPE_EXPORTABLE, exportable_init))

static char *
dup_summary (TrcQueryPage *self)
{
  const TrcQueryResult *result = self->shown != NULL ? self->shown->result : NULL;
  g_autofree char *number = NULL;

  if (gtk_spinner_get_spinning (self->spinner))
    return g_strdup (_ ("Running…"));
  if (result == NULL)
    return g_strdup ("");

  number = trc_format_count (result->n_rows);
  if (trc_range_equal (self->shown->scope.selection.range, TRC_RANGE_ALL))
    return g_strdup_printf (result->is_partial
                                ? ngettext ("The first %s row", "The first %s rows", result->n_rows)
                                /* Translators: rows of a table. */
                                : ngettext ("%s row", "%s rows", result->n_rows),
                            number);

  return g_strdup_printf (result->is_partial
                              ? ngettext ("The first %s row in the selected range",
                                          "The first %s rows in the selected range", result->n_rows)
                              : ngettext ("%s row in the selected range",
                                          "%s rows in the selected range", result->n_rows),
                          number);
}

static void
set_busy (TrcQueryPage *self, gboolean is_busy)
{
  g_clear_handle_id (&self->patience_source, g_source_remove);
  gtk_spinner_set_spinning (self->spinner, is_busy);
  gtk_stack_set_visible_child_name (self->buttons, is_busy ? "cancel" : "run");
  trc_page_take_summary (TRC_PAGE (self), dup_summary (self));
}

static char *
dup_text (TrcQueryPage *self)
{
  GtkTextIter begin, end;

  gtk_text_buffer_get_bounds (self->buffer, &begin, &end);
  return gtk_text_buffer_get_text (self->buffer, &begin, &end, TRUE);
}

static void
clear_underline (TrcQueryPage *self)
{
  GtkTextIter begin, end;

  gtk_text_buffer_get_bounds (self->buffer, &begin, &end);
  gtk_text_buffer_remove_tag (self->buffer, self->mistake_tag, &begin, &end);
}

/* A @text of NULL hides it. @style is a CSS class. */
static void
show_message (TrcQueryPage *self, const char *text, const char *style)
{
  g_autofree char *line = trc_text_to_line (text != NULL ? text : "", MAX_MESSAGE_CHARS);
  GtkWidget *label = GTK_WIDGET (self->mistake_label);

  gtk_label_set_text (self->mistake_label, line);
  gtk_widget_set_css_classes (label, (const char *[]){ style, NULL });
  gtk_widget_set_tooltip_text (label, line);
  gtk_widget_set_visible (label, text != NULL);
}

static void
show_mistake (TrcQueryPage *self, const TrcQueryJob *job)
{
  g_autofree char *text = dup_text (self);
  GtkTextIter begin, end;

  show_message (self, job->error->message, "error");
  if (job->mistake.begin == job->mistake.end || !g_str_equal (text, job->sql))
    return;

  gtk_text_buffer_get_iter_at_offset (self->buffer, &begin,
                                      (int) g_utf8_strlen (text, (gssize) job->mistake.begin));
  gtk_text_buffer_get_iter_at_offset (self->buffer, &end,
                                      (int) g_utf8_strlen (text, (gssize) job->mistake.end));
  gtk_text_buffer_apply_tag (self->buffer, self->mistake_tag, &begin, &end);
  gtk_text_buffer_place_cursor (self->buffer, &end);
  gtk_text_view_scroll_mark_onscreen (self->editor, gtk_text_buffer_get_insert (self->buffer));
}

static void
finish (gpointer owner, gpointer data)
{
  TrcQueryPage *self = owner;
  const TrcQueryJob *job = data;

  if (job->result != NULL)
    {
      trc_retire_from_stack (gtk_stack_get_visible_child (self->results));
      gtk_stack_add_child (self->results, trc_result_view_new (self->session, job->result));
      gtk_widget_set_visible (self->empty_label, job->result->n_rows == 0);

      /* The last query that worked runs again for a new range, and a mistake since then stays. */
      if (!gtk_widget_get_visible (GTK_WIDGET (self->mistake_label)) ||
          !gtk_widget_has_css_class (GTK_WIDGET (self->mistake_label), "error"))
        show_message (self, job->result->notice, "warning");
      trc_work_clear (&self->shown, trc_query_job_free);
      self->shown = trc_query_job_copy (job);
    }
  else
    show_mistake (self, job);

  g_clear_pointer (&self->pending_sql, g_free);
  set_busy (self, FALSE);
}

static void
patience_ended_cb (gpointer user_data)
{
  TrcQueryPage *self = user_data;

  self->patience_source = 0;
  set_busy (self, TRUE);
}

static void
start_pending (TrcQueryPage *self)
{
  static const TrcWork work = { "Query", trc_query_job_run, finish, trc_query_job_free };

  g_clear_handle_id (&self->rest_source, g_source_remove);
  if (self->pending_sql == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  trc_work_start (&work, &self->work, self, trc_query_job_new (self->session, self->pending_sql));
  if (self->patience_source == 0)
    self->patience_source = g_timeout_add_once (PATIENCE_MS, patience_ended_cb, self);
}

static void
rested_cb (gpointer user_data)
{
  TrcQueryPage *self = user_data;

  self->rest_source = 0;
  start_pending (self);
}

static void
scope_changed_cb (TrcQueryPage *self)
{
  if (self->pending_sql == NULL && self->shown != NULL)
    self->pending_sql = g_strdup (self->shown->sql);

  trc_work_cancel (&self->work);
  g_clear_handle_id (&self->rest_source, g_source_remove);
  self->rest_source = g_timeout_add_once (REST_MS, rested_cb, self);
}

static void
frames_changed_cb (TrcQueryPage *self, TrcFrameFocus *focus)
{
  if (self->shown != NULL && !trc_frame_focus_is_refreshing (focus) &&
      self->shown->scope.frames != trc_frame_focus_get_frames (focus))
    scope_changed_cb (self);
}

static void
run_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TrcQueryPage *self = TRC_QUERY_PAGE (widget);

  clear_underline (self);
  gtk_widget_set_visible (GTK_WIDGET (self->mistake_label), FALSE);
  g_free (self->pending_sql);
  self->pending_sql = dup_text (self);
  start_pending (self);
}

static void
cancel_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TrcQueryPage *self = TRC_QUERY_PAGE (widget);

  trc_work_cancel (&self->work);
  g_clear_pointer (&self->pending_sql, g_free);
  set_busy (self, FALSE);
}

/* As one step, so that Undo brings back what was being written. */
static void
use_example_cb (GtkWidget *widget, const char *action, GVariant *sql)
{
  TrcQueryPage *self = TRC_QUERY_PAGE (widget);
  GtkTextIter begin, end;

  gtk_text_buffer_get_bounds (self->buffer, &begin, &end);
  gtk_text_buffer_begin_user_action (self->buffer);
  gtk_text_buffer_delete (self->buffer, &begin, &end);
  gtk_text_buffer_insert (self->buffer, &begin, g_variant_get_string (sql, NULL), -1);
  gtk_text_buffer_end_user_action (self->buffer);
  run_cb (widget, NULL, NULL);
}

static gboolean
prepare_export (TrcExportable *exportable, TrcExport *export)
{
  TrcQueryPage *self = TRC_QUERY_PAGE (exportable);

  if (self->shown != NULL)
    *export = (TrcExport){ trc_query_job_write_csv, trc_query_job_copy (self->shown),
                           trc_query_job_free };
  return self->shown != NULL;
}

static void
exportable_init (TrcExportableInterface *iface)
{
  iface->prepare = prepare_export;
}

static void
trc_query_page_map (GtkWidget *widget)
{
  TrcQueryPage *self = TRC_QUERY_PAGE (widget);

  GTK_WIDGET_CLASS (trc_query_page_parent_class)->map (widget);

  if (self->work == NULL)
    start_pending (self);
}

/* The result gets the larger part, however narrow the window. */
static void
share_width_cb (GtkWidget *paned)
{
  int window_width = gtk_widget_get_width (GTK_WIDGET (gtk_widget_get_root (paned)));

  gtk_paned_set_position (GTK_PANED (paned), MIN (window_width * 2 / 5, 390));
}

static void
trc_query_page_dispose (GObject *object)
{
  TrcQueryPage *self = TRC_QUERY_PAGE (object);

  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->session, self);
      g_signal_handlers_disconnect_by_data (trc_session_get_frame_focus (self->session), self);
    }

  trc_work_cancel (&self->work);
  g_clear_handle_id (&self->rest_source, g_source_remove);
  g_clear_handle_id (&self->patience_source, g_source_remove);
  g_clear_pointer (&self->pending_sql, g_free);
  trc_work_clear (&self->shown, trc_query_job_free);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_query_page_parent_class)->dispose (object);
}

static void
trc_query_page_class_init (TrcQueryPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = trc_query_page_dispose;
  widget_class->map = trc_query_page_map;

  gtk_widget_class_set_css_name (widget_class, "querypage");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/query/trc-query-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcQueryPage, buffer);
  gtk_widget_class_bind_template_child (widget_class, TrcQueryPage, mistake_tag);
  gtk_widget_class_bind_template_child (widget_class, TrcQueryPage, editor);
  gtk_widget_class_bind_template_child (widget_class, TrcQueryPage, mistake_label);
  gtk_widget_class_bind_template_child (widget_class, TrcQueryPage, examples_button);
  gtk_widget_class_bind_template_child (widget_class, TrcQueryPage, spinner);
  gtk_widget_class_bind_template_child (widget_class, TrcQueryPage, buttons);
  gtk_widget_class_bind_template_child (widget_class, TrcQueryPage, results);
  gtk_widget_class_bind_template_child (widget_class, TrcQueryPage, empty_label);
  gtk_widget_class_bind_template_callback (widget_class, share_width_cb);
  gtk_widget_class_bind_template_callback (widget_class, clear_underline);

  gtk_widget_class_install_action (widget_class, "query.run", NULL, run_cb);
  gtk_widget_class_install_action (widget_class, "query.cancel", NULL, cancel_cb);
  gtk_widget_class_install_action (widget_class, "query.use-example", "s", use_example_cb);
}

static void
trc_query_page_init (TrcQueryPage *self)
{
  g_autoptr (GMenuModel) examples = trc_query_examples_new_menu ("query.use-example");

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_menu_model (self->examples_button, examples);
}

GtkWidget *
trc_query_page_new (TrcSession *session)
{
  TrcQueryPage *self = g_object_new (TRC_TYPE_QUERY_PAGE, NULL);

  self->session = g_object_ref (session);
  self->pending_sql =
      g_strdup (trc_query_examples_get_first (trc_session_get_model (session)->n_marks > 0));
  gtk_text_buffer_set_text (self->buffer, self->pending_sql, -1);

  g_signal_connect_swapped (session, "range-changed", G_CALLBACK (scope_changed_cb), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (scope_changed_cb), self);
  g_signal_connect_swapped (trc_session_get_frame_focus (session), "changed",
                            G_CALLBACK (frames_changed_cb), self);
  return GTK_WIDGET (self);
}
