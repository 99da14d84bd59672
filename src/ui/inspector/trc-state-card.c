#include "ui/inspector/trc-state-card.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "base/trc-share.h"
#include "base/trc-text.h"
#include "model/trc-cpu-holders.h"
#include "ui/canvas/trc-palette.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/inspector/trc-facts.h"
#include "ui/trc-link-list.h"
#include "ui/trc-work.h"

#define MAX_HOLDERS 5u
#define MAX_NAME_CHARS 100
#define SWATCH_SIZE 12

static void
draw_swatch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer state)
{
  AdwStyleManager *manager = adw_style_manager_get_default ();
  TrcTones tones =
      trc_palette_get_tones (trc_color_for_state (GPOINTER_TO_UINT (state)),
                             (TrcStyle){ adw_style_manager_get_dark (manager),
                                         adw_style_manager_get_high_contrast (manager) });

  cairo_arc (cr, width / 2.0, height / 2.0, (SWATCH_SIZE - 1) / 2.0, 0, 2 * G_PI);
  gdk_cairo_set_source_rgba (cr, &tones.fill);
  if (GPOINTER_TO_UINT (state) != TRC_THREAD_UNKNOWN)
    cairo_fill_preserve (cr);
  gdk_cairo_set_source_rgba (cr, &tones.strong);
  cairo_set_line_width (cr, 1);
  cairo_stroke (cr);
}

static GtkWidget *
new_swatch (TrcThreadState state)
{
  GtkWidget *swatch =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE, "content-height",
                    SWATCH_SIZE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (swatch), draw_swatch, GUINT_TO_POINTER (state),
                                  NULL);
  return swatch;
}

static void
row_activated_cb (TrcSession *session, GObject *row)
{
  GtkWidget *scroller = gtk_widget_get_ancestor (GTK_WIDGET (row), GTK_TYPE_SCROLLED_WINDOW);

  /* These lines lie far down, and what they lead to is to be read from its top. */
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scroller)),
                            0);
  trc_session_reveal_mark (session, GPOINTER_TO_UINT (g_object_get_data (row, "mark")));
}

static GtkListBox *
add_list (GtkBox *box, TrcSession *session, const char *title)
{
  GtkListBox *list = trc_link_list_new ();

  trc_facts_add_heading (box, title);
  gtk_widget_add_css_class (GTK_WIDGET (list), "boxed-list");
  g_signal_connect_object (list, "row-activated", G_CALLBACK (row_activated_cb), session,
                           G_CONNECT_SWAPPED);
  gtk_box_append (box, GTK_WIDGET (list));
  return list;
}

/* Returns the box of the line's contents. It leads nowhere if @mark is TRC_MARK_NONE. */
static GtkWidget *
add_line (GtkListBox *list, const char *name, gint64 part_ns, gint64 whole_ns, TrcMarkId mark)
{
  g_autofree char *line = trc_text_to_line (name, MAX_NAME_CHARS);
  g_autofree char *figure = trc_format_time_and_share (part_ns, whole_ns);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *label = gtk_label_new (figure);
  GObject *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable",
                               mark != TRC_MARK_NONE, NULL);

  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "hexpand", TRUE,
                                "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 8, NULL));
  gtk_widget_add_css_class (label, "numeric");
  gtk_box_append (GTK_BOX (box), label);
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_IMAGE, "icon-name", "go-next-symbolic",
                                               "opacity", mark != TRC_MARK_NONE ? 1.0 : 0.0, NULL));
  g_object_set_data (row, "mark", GUINT_TO_POINTER (mark));
  gtk_list_box_append (list, GTK_WIDGET (row));
  return box;
}

static void
add_remark (GtkBox *box, const char *text)
{
  GtkWidget *label = GTK_WIDGET (trc_facts_add_text (box, text, "message"));

  gtk_widget_add_css_class (label, "dim-label");
  gtk_widget_add_css_class (label, "caption");
}

static void
add_states (GtkBox *box, TrcSession *session, const TrcThreadTimes *times)
{
  static const char *const titles[TRC_N_THREAD_STATES] = {
    N_ ("Unknown"), N_ ("Running"), N_ ("Waiting for CPU"), N_ ("Sleeping"), N_ ("Blocked"),
  };
  gint64 whole_ns = 0;
  GtkListBox *list;

  for (int state = 0; state < TRC_N_THREAD_STATES; state++)
    whole_ns = trc_time_add (whole_ns, times->times_ns[state]);
  if (whole_ns == 0)
    return;

  list = add_list (box, session, _ ("Time by State"));
  for (int i = 1; i <= TRC_N_THREAD_STATES; i++)
    {
      TrcThreadState state = i % TRC_N_THREAD_STATES;
      gboolean is_known = state != TRC_THREAD_UNKNOWN;
      GtkWidget *line;

      if (times->times_ns[state] == 0)
        continue;

      line = add_line (list, _ (titles[state]), times->times_ns[state], whole_ns,
                       is_known ? times->longest[state] : TRC_MARK_NONE);
      gtk_box_prepend (GTK_BOX (line), new_swatch (state));
      gtk_widget_set_tooltip_text (line, is_known ? _ ("Show the Longest") : NULL);
    }
}

static void
add_holder (GtkListBox *list, const TrcCpuHolder *holder, gint64 whole_ns)
{
  const char *name = holder->thread != NULL ? trc_row_get_name (holder->thread->rows->pdata[0])
                     : holder->is_idle      ? _ ("Idle")
                                            : _ ("Unknown");
  GtkWidget *line = add_line (list, name, holder->held_ns, whole_ns, holder->longest);

  if (holder->thread != NULL)
    {
      g_autofree char *process = trc_process_dup_name (holder->thread->process);
      g_autofree char *place = g_strconcat (process, " · ", name, NULL);
      g_autofree char *tooltip = trc_text_to_line (place, MAX_NAME_CHARS);

      gtk_widget_set_tooltip_text (line, tooltip);
    }
}

static void
add_holders (GtkBox *box, TrcSession *session, const GArray *all)
{
  const TrcCpuHolder *holders = (const TrcCpuHolder *) all->data;
  guint n_shown = all->len > MAX_HOLDERS + 1 ? MAX_HOLDERS : all->len, n_more = all->len - n_shown;
  g_autofree char *more = g_strdup_printf (ngettext ("%'u more", "%'u more", n_more), n_more);
  gint64 whole_ns = 0, rest_ns = 0;
  GtkListBox *list;

  /* Only a kernel's trace shows who ran. */
  if (all->len == 0 || (all->len == 1 && holders[0].thread == NULL && !holders[0].is_idle))
    return;

  for (guint i = 0; i < all->len; i++)
    {
      whole_ns = trc_time_add (whole_ns, holders[i].held_ns);
      rest_ns = trc_time_add (rest_ns, i >= n_shown ? holders[i].held_ns : 0);
    }

  /* Translators: heads the threads that ran while another waited for the CPU. */
  list = add_list (box, session, _ ("Who Held the CPU"));
  for (guint i = 0; i < n_shown; i++)
    add_holder (list, &holders[i], whole_ns);
  if (n_more > 0)
    add_line (list, more, rest_ns, whole_ns, TRC_MARK_NONE);
}

void
trc_add_state_sums (GtkBox *box, TrcSession *session, const TrcStateSums *sums)
{
  g_autofree char *remark = g_strdup_printf (
      ngettext ("Summed over %'u thread", "Summed over %'u threads", sums->n_threads),
      sums->n_threads);

  add_states (box, session, &sums->times);
  if (sums->n_threads > 1)
    add_remark (box, remark);
  if (sums->holders != NULL)
    add_holders (box, session, sums->holders);
}

typedef struct
{
  TrcModel *model;
  const TrcFrameSource *source; /* With @frame, it stands for a thread yet to be found; or NULL. */
  guint frame;
  const TrcThread *thread;
  TrcRange range;
  gboolean is_state; /* Only its holders are worth showing. */
  TrcStateSums sums;
} Job;

static void
run_job (gpointer data, GCancellable *cancellable)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (TrcThreadTimes));
  Job *job = data;
  TrcSelection selection = { job->range };
  TrcThreadTimes times;

  if (job->source != NULL)
    job->thread = trc_frame_source_find_thread (job->source, job->frame);
  if (job->thread == NULL)
    return;

  times = trc_measure_thread (job->model, job->thread, &selection);
  job->sums =
      trc_sum_states (job->model, g_array_append_val (list, times), &selection, cancellable);
}

static void
finish_job (gpointer box, gpointer data)
{
  TrcSession *session = g_object_get_data (box, "session");
  const Job *job = data;
  g_autofree char *remark = NULL;

  if (!job->is_state)
    add_states (box, session, &job->sums.times);

  /* A frame's mark seldom lies on the row of the thread that drew it. */
  if (job->source != NULL && gtk_widget_get_first_child (box) != NULL)
    {
      /* Translators: %s is the name of a thread. */
      remark = g_strdup_printf (_ ("Of thread %s"), trc_row_get_name (job->thread->states));
      add_remark (box, remark);
    }

  if (job->sums.holders != NULL)
    add_holders (box, session, job->sums.holders);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  trc_state_sums_clear (&job->sums);
  g_clear_pointer (&job->source, trc_frame_source_unref);
  trc_model_unref (job->model);
  g_free (job);
}

void
trc_add_state_card (GtkBox *box, TrcSession *session, GCancellable **slot)
{
  static const TrcWork work = { "Sum up states", run_job, finish_job, free_job };
  const TrcMark *mark = trc_session_get_mark (session);
  Job job = { trc_session_get_model (session) };
  GtkWidget *cards;

  if (mark == NULL)
    return;

  job.source = trc_session_get_frame (session, &job.frame);
  job.thread = mark->row->thread;
  job.range = mark->time;
  job.is_state = mark->row->kind == TRC_ROW_KIND_STATES;

  if (job.source != NULL && job.source->analysis->knows_threads)
    {
      job.model = trc_frame_source_ref (job.source)->analysis->model;
      job.range = trc_frame_source_get_time (job.source, job.frame);
    }
  else if (job.source != NULL || job.thread == NULL || job.thread->states == NULL)
    return;

  cards = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_widget_add_css_class (cards, "fact-sheet");
  gtk_widget_add_css_class (cards, "area-figures");
  g_object_set_data (G_OBJECT (cards), "session", session);
  gtk_box_append (box, cards);

  trc_model_ref (job.model);
  trc_work_start (&work, slot, cards, g_memdup2 (&job, sizeof job));
}
