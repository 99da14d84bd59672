#include "ui/events/trc-events-page.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/events/trc-files-view.h"
#include "ui/events/trc-kind-table.h"
#include "ui/events/trc-name-list.h"
#include "ui/tables/trc-dismantle.h"
#include "ui/tables/trc-table.h"
#include "ui/trc-work.h"

/* The first line of the list. Each kind is at its index plus one. */
#define ALL_EVENTS 0

struct _TrcEventsPage
{
  TrcPage parent_instance;

  GtkStack *stack;

  TrcSession *session;
  TrcIndexList *rows;
  GArray *kinds;
  guint n_events;
  TrcEventKind shown; /* Its name is NULL for all events. */
  GCancellable *listing;
  GCancellable *surveying;
};

G_DEFINE_FINAL_TYPE (TrcEventsPage, trc_events_page, TRC_TYPE_PAGE)

/* It lists the kinds, or finds the columns of one. */
typedef struct
{
  TrcModel *model;
  TrcEventKind kind;
  GArray *kinds;
  TrcEventColumns *columns;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->kinds, g_array_unref);
  g_clear_pointer (&job->columns, trc_event_columns_unref);
  trc_model_unref (job->model);
  g_free (job);
}

static void
start_job (TrcEventsPage *self, const TrcWork *work, GCancellable **slot)
{
  Job job = { trc_model_ref (trc_session_get_model (self->session)), self->shown };

  trc_work_start (work, slot, self, g_memdup2 (&job, sizeof job));
}

static const TrcEventKind *
get_kind (TrcEventsPage *self, guint32 line)
{
  return line != ALL_EVENTS ? &g_array_index (self->kinds, TrcEventKind, line - 1) : NULL;
}

static void
summary_changed_cb (TrcEventsPage *self, GParamSpec *pspec, GtkWidget *view)
{
  char *summary;

  if (self->session == NULL || view != gtk_stack_get_visible_child (self->stack))
    return;

  g_object_get (view, "summary", &summary, NULL);
  trc_page_take_summary (TRC_PAGE (self), summary);
}

static void
show_view (TrcEventsPage *self, GtkWidget *view)
{
  GtkWidget *earlier = gtk_stack_get_visible_child (self->stack);

  g_signal_connect_object (view, "notify::summary", G_CALLBACK (summary_changed_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_stack_add_child (self->stack, view);
  gtk_stack_set_visible_child (self->stack, view);
  summary_changed_cb (self, NULL, view);
  trc_retire_from_stack (earlier);
}

static void
run_survey (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->columns = trc_event_columns_new (job->model, &job->kind, cancellable);
}

static void
finish_survey (gpointer owner, gpointer data)
{
  TrcEventsPage *self = owner;

  show_view (self, trc_kind_table_new (self->session, ((Job *) data)->columns));
}

static void
select_shown (TrcEventsPage *self)
{
  guint line = ALL_EVENTS;

  for (guint i = 1; self->shown.name != NULL && self->kinds != NULL && i <= self->kinds->len; i++)
    if (trc_event_kind_equal (get_kind (self, i), &self->shown))
      line = i;

  trc_index_list_select (self->rows, line);
}

static void
show_kind (TrcEventsPage *self, const TrcEventKind *kind)
{
  static const TrcWork work = { "Find columns", run_survey, finish_survey, free_job };

  self->shown = kind != NULL ? *kind : (TrcEventKind){ 0 };
  trc_work_cancel (&self->surveying);

  if (kind == NULL)
    show_view (self, trc_table_new (self->session, &trc_events_table));
  else if (kind->topic == TRC_TOPIC_FILES)
    show_view (self, trc_files_view_new (self->session));
  else
    start_job (self, &work, &self->surveying);
}

void
trc_events_page_show_kind (TrcEventsPage *self, const TrcEventKind *kind)
{
  show_kind (self, kind);
  select_shown (self);
}

static void
chosen_cb (TrcEventsPage *self)
{
  guint32 line;

  if (trc_index_list_lookup_selected (self->rows, &line))
    show_kind (self, get_kind (self, line));
}

static void
run_listing (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->kinds = trc_list_event_kinds (job->model, cancellable);
}

static void
finish_listing (gpointer owner, gpointer data)
{
  TrcEventsPage *self = owner;
  Job *job = data;

  trc_work_clear (&self->kinds, g_array_unref);
  self->kinds = g_steal_pointer (&job->kinds);
  self->n_events = job->model->marks.store->n_events;
  trc_index_list_update (self->rows, NULL, self->kinds->len + 1);
}

static void
trc_events_page_update (TrcPage *page)
{
  static const TrcWork work = { "List kinds of event", run_listing, finish_listing, free_job };

  if (trc_page_begin_update (page))
    start_job (TRC_EVENTS_PAGE (page), &work, &TRC_EVENTS_PAGE (page)->listing);
}

static char *
dup_title (gpointer self, guint32 line)
{
  return line != ALL_EVENTS ? trc_event_kind_dup_title (get_kind (self, line))
                            : g_strdup (_ ("All Events"));
}

/* The events of files are their parts, whose number would be taken for that of the files. */
static char *
dup_count (gpointer owner, guint32 line)
{
  TrcEventsPage *self = owner;
  const TrcEventKind *kind = get_kind (self, line);

  if (kind != NULL && kind->topic == TRC_TOPIC_FILES)
    return g_strdup ("");

  return trc_format_count (kind != NULL ? kind->count : self->n_events);
}

static gboolean
is_topic (gpointer self, guint32 line)
{
  return line == ALL_EVENTS || get_kind (self, line)->topic != TRC_TOPIC_NONE;
}

static void
trc_events_page_dispose (GObject *object)
{
  TrcEventsPage *self = TRC_EVENTS_PAGE (object);

  trc_work_cancel (&self->listing);
  trc_work_cancel (&self->surveying);
  g_clear_pointer (&self->rows, trc_index_list_detach);
  trc_work_clear (&self->kinds, g_array_unref);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_events_page_parent_class)->dispose (object);
}

static void
trc_events_page_class_init (TrcEventsPageClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_events_page_dispose;
  TRC_PAGE_CLASS (klass)->update = trc_events_page_update;
}

static void
trc_events_page_init (TrcEventsPage *self)
{
  static const TrcNameListKind kind = { N_ ("Kind"), N_ ("Count"), 220,
                                        dup_title,   dup_count,    is_topic };

  self->stack = g_object_new (GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
  adw_bin_set_child (ADW_BIN (self),
                     trc_name_list_new (&kind, self, GTK_WIDGET (self->stack), &self->rows));
  g_signal_connect_swapped (self->rows, "chosen", G_CALLBACK (chosen_cb), self);
  g_signal_connect_swapped (self->rows, "filled", G_CALLBACK (select_shown), self);
}

GtkWidget *
trc_events_page_new (TrcSession *session)
{
  TrcEventsPage *self = g_object_new (TRC_TYPE_EVENTS_PAGE, NULL);

  self->session = g_object_ref (session);
  show_kind (self, NULL);
  g_signal_connect_object (session, "catch-up", G_CALLBACK (trc_events_page_update), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
