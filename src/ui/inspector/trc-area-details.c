#include "ui/inspector/trc-area-details.h"

#include <glib/gi18n.h>

#include "analysis/statistics/trc-busy.h"
#include "analysis/statistics/trc-statistics.h"
#include "analysis/trc-thread-times.h"
#include "base/trc-share.h"
#include "base/trc-text.h"
#include "ui/inspector/trc-facts.h"
#include "ui/inspector/trc-state-card.h"
#include "ui/layout/trc-layout.h"
#include "ui/path/trc-path-details.h"
#include "ui/trc-link-list.h"
#include "ui/trc-session-area.h"
#include "ui/trc-work.h"

#define MAX_NAMES 5u
#define MAX_OPEN_ROWS 6u
#define MAX_ROWS 100u
#define MAX_NAME_CHARS 70

typedef struct
{
  TrcModel *model;
  TrcSelection selection;

  TrcBusy *busy;
  TrcStatistics *names;
  TrcMarkId longest[MAX_NAMES];
  TrcStateSums states;
} Job;

struct _TrcAreaDetails
{
  GtkBox parent_instance;

  GtkLabel *title;
  GtkLabel *subtitle;
  GtkLabel *duration;
  GtkLabel *start;
  GtkLabel *end;
  GtkBox *figures;

  TrcSession *session;
  Job *shown; /* What the figures are from, or NULL. */
  GCancellable *summing;
};

G_DEFINE_FINAL_TYPE (TrcAreaDetails, trc_area_details, GTK_TYPE_BOX)

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (GArray) threads = trc_list_thread_times (job->model, &job->selection, cancellable);

  if (threads != NULL)
    job->states = trc_sum_states (job->model, threads, &job->selection, cancellable);

  job->busy = trc_busy_new (job->model, &job->selection, cancellable);
  job->names =
      trc_statistics_new (job->model, &job->selection,
                          (TrcStatisticsOptions){ .joins_serial_names = TRUE }, NULL, cancellable);
  for (guint i = 0; job->names != NULL && i < MIN (job->names->lines->len, MAX_NAMES); i++)
    job->longest[i] = trc_statistic_find_longest (job->names->lines->pdata[i]);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  trc_state_sums_clear (&job->states);
  g_clear_pointer (&job->busy, trc_busy_free);
  g_clear_pointer (&job->names, trc_statistics_unref);
  trc_selection_clear (&job->selection);
  g_clear_pointer (&job->model, trc_model_unref);
  g_free (job);
}

static void
add_share (GtkBox *card, const char *name, gint64 part_ns, gint64 whole_ns)
{
  trc_facts_take (card, name, trc_format_time_and_share (part_ns, whole_ns));
}

static void
add_remark (GtkBox *card, const char *text)
{
  gtk_widget_add_css_class (GTK_WIDGET (trc_facts_add_text (card, text, "fact")), "dim-label");
}

static GtkListBox *
new_list (TrcAreaDetails *self, GCallback activated_cb)
{
  GtkListBox *list = trc_link_list_new ();

  gtk_widget_add_css_class (GTK_WIDGET (list), "boxed-list");
  g_signal_connect_object (list, "row-activated", activated_cb, self, G_CONNECT_SWAPPED);
  return list;
}

static GtkListBox *
add_list (TrcAreaDetails *self, const char *title, GCallback activated_cb)
{
  GtkListBox *list = new_list (self, activated_cb);

  trc_facts_add_heading (self->figures, title);
  gtk_box_append (self->figures, GTK_WIDGET (list));
  return list;
}

/* The area stays selected, so that its gaps can be looked at one by one. */
static void
show_gap (TrcAreaDetails *self, TrcRange gap)
{
  gint64 margin_ns = trc_range_get_length (gap) / 6 + 1;

  trc_session_show_range (self->session, (TrcRange){ trc_time_add (gap.begin_ns, -margin_ns),
                                                     trc_time_add (gap.end_ns, margin_ns) });
}

static void
gap_activated_cb (TrcAreaDetails *self, GtkListBoxRow *link)
{
  show_gap (self, self->shown->busy->together.gaps[gtk_list_box_row_get_index (link)]);
}

static void
row_activated_cb (TrcAreaDetails *self, GObject *link)
{
  const TrcBusyTime *time = g_object_get_data (link, "time");
  const GPtrArray *rows = trc_session_get_model (self->session)->rows;
  TrcLayout *layout = trc_session_get_layout (self->session);

  if (time->n_gaps > 0)
    show_gap (self, time->gaps[0]);

  /* The trace may have grown since. */
  for (guint i = 0; i < rows->len; i++)
    if (trc_row_equal (rows->pdata[i], time->row))
      {
        trc_layout_reveal (layout, trc_layout_get_outline (layout)->by_row[i]);
        break;
      }
}

static void
name_activated_cb (TrcAreaDetails *self, GtkListBoxRow *link)
{
  TrcMarkId mark = self->shown->longest[gtk_list_box_row_get_index (link)];
  TrcSession *session = self->session;

  if (mark == TRC_MARK_NONE)
    return;

  /* Selecting the mark replaces these details. */
  trc_session_reveal_mark (session, mark);
  trc_session_show_event (session);
}

static void
add_busy (TrcAreaDetails *self, const Job *job)
{
  const TrcBusy *busy = job->busy;
  gint64 whole_ns = trc_range_get_length (busy->range);
  GtkBox *card =
      trc_facts_add_card (self->figures, busy->rows->len > 1 ? _ ("All Rows Together") : NULL);

  add_share (card, _ ("Busy"), busy->together.busy_ns, whole_ns);
  add_share (card, _ ("Idle"), whole_ns - busy->together.busy_ns, whole_ns);

  if (job->selection.matches != NULL)
    add_remark (card, _ ("Only what matches the filter counts as busy."));
  if (busy->n_wrappers > 0)
    add_remark (card, _ ("Annotations and waits on a GPU do not count as busy."));
  if (job->names->n_open > 0)
    add_remark (card, _ ("Marks that never ended do not count as busy."));
  if (busy->has_unknown_time || job->states.times.times_ns[TRC_THREAD_UNKNOWN] > 0)
    add_remark (card, _ ("Time of which the trace knows nothing counts as idle."));
}

static void
add_gaps (TrcAreaDetails *self, const TrcBusyTime *together)
{
  GtkListBox *list = add_list (self, _ ("Longest Gaps"), G_CALLBACK (gap_activated_cb));

  for (guint i = 0; i < together->n_gaps; i++)
    {
      g_autofree char *length = trc_format_duration (trc_range_get_length (together->gaps[i]));
      g_autofree char *start =
          trc_session_format_time (self->session, together->gaps[i].begin_ns, TRC_NS_PER_US);
      /* Translators: a duration and a time. */
      g_autofree char *text = g_strdup_printf (_ ("%s at %s"), length, start);

      trc_link_list_add (list, "", text, "");
    }
}

static void
add_row_links (GtkListBox *list, const TrcBusy *busy, guint first, guint end)
{
  gint64 whole_ns = trc_range_get_length (busy->range);

  for (guint i = first; i < MIN (end, busy->rows->len); i++)
    {
      TrcBusyTime *time = &g_array_index (busy->rows, TrcBusyTime, i);
      g_autofree char *process = trc_process_dup_name (time->row->process);
      g_autofree char *title = g_strconcat (trc_row_get_name (time->row), " · ", process, NULL);
      g_autofree char *share = trc_format_share (time->busy_ns, whole_ns);
      g_autofree char *rest = trc_format_share (whole_ns - time->busy_ns, whole_ns);
      g_autofree char *gap = trc_format_duration (trc_range_get_length (time->gaps[0]));
      /* Translators: both are percentages. */
      g_autofree char *figure = g_strdup_printf (_ ("Busy %s, idle %s"), share, rest);
      g_autofree char *detail =
          time->n_gaps > 0 ? g_strdup_printf (_ ("Longest gap %s"), gap) : g_strdup ("");

      g_object_set_data (G_OBJECT (trc_link_list_add (list, title, figure, detail)), "time", time);
    }
}

static void
expanded_cb (TrcAreaDetails *self, GParamSpec *pspec, GtkExpander *expander)
{
  const TrcBusy *busy = self->shown->busy;
  GtkBox *box;
  GtkListBox *list;

  if (gtk_expander_get_child (expander) != NULL)
    return;

  box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 6));
  list = new_list (self, G_CALLBACK (row_activated_cb));
  add_row_links (list, busy, MAX_OPEN_ROWS, MAX_ROWS);
  gtk_box_append (box, GTK_WIDGET (list));
  trc_facts_add_rest (box, busy->rows->len, MAX_ROWS);
  gtk_expander_set_child (expander, GTK_WIDGET (box));
}

static void
add_rows (TrcAreaDetails *self, const TrcBusy *busy)
{
  guint n_more = busy->rows->len - MIN (busy->rows->len, MAX_OPEN_ROWS);
  g_autofree char *more = g_strdup_printf (ngettext ("%'u more", "%'u more", n_more), n_more);
  GtkWidget *expander;

  add_row_links (add_list (self, _ ("Busy by Row"), G_CALLBACK (row_activated_cb)), busy, 0,
                 MAX_OPEN_ROWS);
  if (n_more == 0)
    return;

  expander = g_object_new (GTK_TYPE_EXPANDER, "label", more, "margin-top", 6, NULL);
  g_signal_connect_object (expander, "notify::expanded", G_CALLBACK (expanded_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_box_append (self->figures, expander);
}

static void
add_names (TrcAreaDetails *self, const GPtrArray *lines)
{
  GtkListBox *list = add_list (self, _ ("Time by Name"), G_CALLBACK (name_activated_cb));

  for (guint i = 0; i < MIN (lines->len, MAX_NAMES); i++)
    {
      const TrcStatistic *line = lines->pdata[i];
      g_autofree char *name = trc_text_to_line (trc_get_line_title (line->name), MAX_NAME_CHARS);
      g_autofree char *total = trc_format_duration (line->figures_ns[TRC_FIGURE_TOTAL]);
      /* Translators: %s is a duration. */
      g_autofree char *figure = g_strdup_printf (
          ngettext ("%s in %'u mark", "%s in %'u marks", line->count), total, line->count);

      trc_link_list_add (list, name, figure, "");
    }
}

static void
fill (TrcAreaDetails *self, const Job *job)
{
  trc_add_path_button (self->figures, self->session);
  if (job->busy->rows->len > 0)
    add_busy (self, job);
  trc_add_state_sums (self->figures, self->session, &job->states);
  if (job->busy->rows->len > 0 && job->busy->together.n_gaps > 0)
    add_gaps (self, &job->busy->together);
  if (job->busy->rows->len > 1)
    add_rows (self, job->busy);
  if (job->names->lines->len > 0)
    add_names (self, job->names->lines);
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcAreaDetails *self = owner;
  GtkWidget *figures = GTK_WIDGET (self->figures), *child;

  /* GTK 4.22 would crash in moving the focus from a widget that is gone. */
  if (gtk_widget_get_focus_child (figures) != NULL)
    gtk_root_set_focus (gtk_widget_get_root (figures),
                        gtk_widget_get_ancestor (figures, GTK_TYPE_SCROLLED_WINDOW));
  while ((child = gtk_widget_get_first_child (figures)) != NULL)
    gtk_box_remove (self->figures, child);

  trc_work_clear (&self->shown, free_job);
  self->shown = g_memdup2 (data, sizeof (Job));
  *(Job *) data = (Job){ 0 };

  fill (self, self->shown);
  gtk_widget_remove_css_class (figures, "outdated");
}

static void
take_text (GtkLabel *label, char *text)
{
  gtk_label_set_text (label, text);
  g_free (text);
}

static void
update (TrcAreaDetails *self)
{
  static const TrcWork work = { "Sum up area", run_job, finish_job, free_job };
  TrcSession *session = self->session;
  const TrcRange *selected = trc_session_get_range (session);
  TrcRange range = selected != NULL ? *selected : trc_session_get_bounds (session);
  g_autofree char *rows = trc_session_describe_rows (session);
  Job *job = g_new0 (Job, 1);

  gtk_label_set_text (self->title, rows == NULL       ? _ ("Selected Range")
                                   : selected != NULL ? _ ("Selected Area")
                                                      : _ ("Selected Rows"));
  gtk_label_set_text (self->subtitle,
                      rows != NULL ? rows : _ ("Press F to zoom to it, or Escape to clear it."));
  take_text (self->duration, trc_format_duration (trc_range_get_length (range)));
  take_text (self->start, trc_session_format_time (session, range.begin_ns, 1));
  take_text (self->end, trc_session_format_time (session, range.end_ns, 1));
  gtk_widget_add_css_class (GTK_WIDGET (self->figures), "outdated");

  job->model = trc_model_ref (trc_session_get_model (session));
  job->selection = trc_selection_copy (trc_session_get_selection (session));
  trc_work_start (&work, &self->summing, self, job);
}

/* What is being read stays as it is while the trace grows. */
static void
catch_up_cb (TrcAreaDetails *self)
{
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) == NULL)
    update (self);
}

static void
trc_area_details_dispose (GObject *object)
{
  TrcAreaDetails *self = TRC_AREA_DETAILS (object);

  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (self->session, self);
  trc_work_cancel (&self->summing);
  trc_work_clear (&self->shown, free_job);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_area_details_parent_class)->dispose (object);
}

static void
trc_area_details_class_init (TrcAreaDetailsClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_area_details_dispose;
}

static void
trc_area_details_init (TrcAreaDetails *self)
{
  GtkBox *box = GTK_BOX (self), *card;

  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "fact-sheet");
  self->title = trc_facts_add_text (box, "", "title-4");
  self->subtitle = trc_facts_add_text (box, "", "dim-label");

  card = trc_facts_add_card (box, NULL);
  self->duration = trc_facts_add (card, _ ("Duration"), "");
  self->start = trc_facts_add (card, _ ("Start"), "");
  self->end = trc_facts_add (card, _ ("End"), "");

  self->figures = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  gtk_widget_add_css_class (GTK_WIDGET (self->figures), "fact-sheet");
  gtk_widget_add_css_class (GTK_WIDGET (self->figures), "area-figures");
  gtk_box_append (box, GTK_WIDGET (self->figures));
}

GtkWidget *
trc_area_details_new (TrcSession *session)
{
  TrcAreaDetails *self = g_object_new (TRC_TYPE_AREA_DETAILS, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_swapped (session, "range-changed", G_CALLBACK (update), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (update), self);
  g_signal_connect_swapped (session, "catch-up", G_CALLBACK (catch_up_cb), self);
  update (self);
  return GTK_WIDGET (self);
}
