#include "ui/frames/trc-frames-page.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/frames/trc-cause-list.h"
#include "ui/frames/trc-doubt-button.h"
#include "ui/frames/trc-frame-histogram.h"
#include "ui/frames/trc-frame-settings.h"
#include "ui/tables/trc-table.h"
#include "ui/trc-work.h"

#define MAX_CAUSES 30u
#define MAX_BUTTON_CHARS 20
#define MAX_SOURCE_CHARS 100
#define MAX_NAME_CHARS 36
#define N_FIGURES 4

struct _TrcFramesPage
{
  TrcPage parent_instance;

  GtkStack *stack;
  GtkSpinner *spinner;
  TrcHistogramView *histogram;
  GtkGrid *figures;
  GtkWidget *unfiltered_label;
  AdwBin *table_bin;
  AdwBin *causes_bin;
  GtkFlowBox *hints_box;

  TrcSession *session;
  TrcFrameFocus *focus;
  GtkDropDown *source_chooser;
  GtkMenuButton *doubt_button;
  GtkWidget *settings;
  GCancellable *summing;
};

G_DEFINE_FINAL_TYPE (TrcFramesPage, trc_frames_page, TRC_TYPE_PAGE)

typedef struct
{
  const TrcFrameSource *source;
  TrcSelection selection;
  TrcFrameSummary *summary;
} Job;

static void
show_figures (TrcFramesPage *self, const Job *job)
{
  const TrcFrameSummary *summary = job->summary;
  const gint64 times_ns[N_FIGURES] = { summary->p50_ns, summary->p95_ns, summary->p99_ns,
                                       summary->max_ns };
  guint n_frames = summary->frames.end - summary->frames.first;
  g_autofree char *all = trc_format_count (n_frames);
  g_autofree char *slow = trc_format_count (summary->slow.end - summary->slow.first);
  g_autofree char *matching = trc_format_count (summary->matching->len);

  for (int i = 0; i < N_FIGURES; i++)
    {
      g_autofree char *text =
          times_ns[i] != TRC_TIME_NONE ? trc_format_duration (times_ns[i]) : g_strdup ("–");

      gtk_label_set_text (GTK_LABEL (gtk_grid_get_child_at (self->figures, i, 1)), text);
    }

  gtk_widget_set_visible (self->unfiltered_label, trc_selection_is_filtered (&job->selection));
  if (trc_selection_is_filtered (&job->selection))
    trc_page_take_summary (
        TRC_PAGE (self),
        /* Translators: both are counts, as in "2 of 5 slow frames match". */
        g_strdup_printf (ngettext ("%s of %s slow frame matches", "%s of %s slow frames match",
                                   summary->slow.end - summary->slow.first),
                         matching, slow));
  else
    trc_page_take_summary (
        TRC_PAGE (self),
        /* Translators: both are counts, as in "5 of 300 frames slow". */
        g_strdup_printf (ngettext ("%s of %s frame slow", "%s of %s frames slow", n_frames), slow,
                         all));
}

static void
show_causes (TrcFramesPage *self, const TrcFrameSource *source, const TrcFrameSummary *summary)
{
  const GArray *totals = summary->causes;
  gboolean has_slow = summary->slow.end > summary->slow.first;
  GtkListBox *list = trc_cause_list_new (self->session);
  /* Translators: there are no slow frames, apart from those of start-up. */
  const char *none = has_slow ? _ ("None after start-up") : C_ ("causes", "None");
  GtkWidget *placeholder =
      g_object_new (GTK_TYPE_LABEL, "label", none, "margin-top", 24, "sensitive", FALSE, NULL);

  gtk_list_box_set_placeholder (list, placeholder);

  for (guint i = 0; i < MIN (totals->len, MAX_CAUSES); i++)
    {
      const TrcCauseTotal *total = &g_array_index (totals, TrcCauseTotal, i);
      gboolean has_lost = total->lost_ns > 0;
      g_autofree char *cost =
          trc_format_duration (has_lost ? total->lost_ns : total->total_excess_ns);
      g_autofree char *detail = g_strdup_printf (
          /* Translators: the time that a cause lost, and in how many frames. */
          has_lost
              ? ngettext ("%s lost in %'u frame", "%s lost in %'u frames", total->n_frames)
              /* Translators: how much longer than usual something took, and in how many frames. */
              : ngettext ("%s extra in %'u frame", "%s extra in %'u frames", total->n_frames),
          cost, total->n_frames);

      trc_cause_list_add (list, source, total->worst_frame, &total->worst, detail, TRUE);
    }

  adw_bin_set_child (self->causes_bin, GTK_WIDGET (list));
}

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->summary = trc_frame_summary_new (job->source, &job->selection, cancellable);
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcFramesPage *self = owner;
  const Job *job = data;

  trc_frame_histogram_set (self->histogram, job->summary, job->source->budget_ns);
  show_figures (self, job);
  trc_doubt_button_set (self->doubt_button, self->session, job->source, job->summary->doubts);

  /* A new list would take the focus away. The catching up after it has left brings one. */
  if (!trc_document_is_growing (trc_session_get_document (self->session)) ||
      (gtk_widget_get_state_flags (GTK_WIDGET (self->causes_bin)) & GTK_STATE_FLAG_FOCUS_WITHIN) ==
          0)
    show_causes (self, job->source, job->summary);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->summary, trc_frame_summary_free);
  trc_selection_clear (&job->selection);
  trc_frame_source_unref (job->source);
  g_free (job);
}

static void
sum_up (TrcFramesPage *self)
{
  static const TrcWork work = { "Sum up frames", run_job, finish_job, free_job };
  const TrcFrameSource *source = trc_frame_focus_get_source (self->focus);

  trc_work_cancel (&self->summing);
  if (source == NULL)
    {
      trc_doubt_button_set (self->doubt_button, self->session, NULL, (TrcRun){ 0 });
      return;
    }

  trc_work_start (
      &work, &self->summing, self,
      g_memdup2 (&(Job){ trc_frame_source_ref (source),
                         trc_selection_copy (trc_session_get_selection (self->session)) },
                 sizeof (Job)));
}

static void
hint_clicked_cb (TrcFramesPage *self, GObject *button)
{
  trc_frame_focus_choose_mark (self->focus, g_object_get_data (button, "name"));
}

static void
show_hints (TrcFramesPage *self, const GPtrArray *names)
{
  GtkFlowBoxChild *old;

  while ((old = gtk_flow_box_get_child_at_index (self->hints_box, 0)) != NULL)
    gtk_flow_box_remove (self->hints_box, GTK_WIDGET (old));

  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *label = trc_text_to_line (names->pdata[i], MAX_NAME_CHARS);
      GtkWidget *button = gtk_button_new_with_label (label);

      g_object_set_data (G_OBJECT (button), "name", names->pdata[i]);
      g_signal_connect_swapped (button, "clicked", G_CALLBACK (hint_clicked_cb), self);
      gtk_flow_box_append (self->hints_box, button);
    }

  gtk_stack_set_visible_child_name (self->stack, "none");
  trc_page_take_summary (TRC_PAGE (self), NULL);
}

static void
source_chosen_cb (TrcFramesPage *self)
{
  const GPtrArray *sources = trc_frame_focus_get_frames (self->focus)->sources;
  guint position = gtk_drop_down_get_selected (self->source_chooser);

  if (position < sources->len)
    trc_frame_focus_set_source (self->focus, sources->pdata[position]);
}

static void
update_chooser (TrcFramesPage *self, const TrcFrames *frames, const TrcFrameSource *source)
{
  GtkStringList *names = GTK_STRING_LIST (gtk_drop_down_get_model (self->source_chooser));
  guint position = GTK_INVALID_LIST_POSITION;

  g_signal_handlers_block_by_func (self->source_chooser, source_chosen_cb, self);

  /* Only what differs is replaced, so that an open list is left alone as the trace grows. */
  for (guint i = 0; i < frames->sources->len; i++)
    {
      g_autofree char *name = trc_text_to_line (
          ((const TrcFrameSource *) frames->sources->pdata[i])->name, MAX_SOURCE_CHARS);
      const char *old = gtk_string_list_get_string (names, i);

      if (g_strcmp0 (name, old) != 0)
        gtk_string_list_splice (names, i, old != NULL, (const char *[]){ name, NULL });
    }
  while (gtk_string_list_get_string (names, frames->sources->len) != NULL)
    gtk_string_list_remove (names, frames->sources->len);

  g_ptr_array_find (frames->sources, source, &position);
  gtk_drop_down_set_selected (self->source_chooser, position);
  g_signal_handlers_unblock_by_func (self->source_chooser, source_chosen_cb, self);

  gtk_widget_set_visible (GTK_WIDGET (self->source_chooser), frames->sources->len > 1);
}

static void
focus_changed_cb (TrcFramesPage *self)
{
  const TrcFrameSource *source = trc_frame_focus_get_source (self->focus);
  GtkWidget *table = adw_bin_get_child (self->table_bin);

  /* It would go on waking the window though it is hidden. */
  gtk_spinner_stop (self->spinner);
  update_chooser (self, trc_frame_focus_get_frames (self->focus), source);
  gtk_widget_set_visible (self->settings, source != NULL);

  if (trc_frame_focus_is_refreshing (self->focus) && source != NULL && table != NULL)
    {
      trc_table_refresh (TRC_TABLE (table));
      sum_up (self);
      return;
    }

  adw_bin_set_child (self->causes_bin, NULL);
  adw_bin_set_child (self->table_bin,
                     source != NULL ? trc_table_new (self->session, &trc_stalls_table) : NULL);
  sum_up (self);

  if (source != NULL)
    gtk_stack_set_visible_child_name (self->stack, "frames");
  else
    show_hints (self, trc_frame_focus_get_hints (self->focus));
}

static void
trc_frames_page_dispose (GObject *object)
{
  TrcFramesPage *self = TRC_FRAMES_PAGE (object);

  trc_work_cancel (&self->summing);
  g_clear_object (&self->source_chooser);
  g_clear_object (&self->doubt_button);
  g_clear_object (&self->settings);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_frames_page_parent_class)->dispose (object);
}

static void
trc_frames_page_class_init (TrcFramesPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = trc_frames_page_dispose;

  g_type_ensure (TRC_TYPE_HISTOGRAM_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/frames/trc-frames-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcFramesPage, stack);
  gtk_widget_class_bind_template_child (widget_class, TrcFramesPage, spinner);
  gtk_widget_class_bind_template_child (widget_class, TrcFramesPage, histogram);
  gtk_widget_class_bind_template_child (widget_class, TrcFramesPage, figures);
  gtk_widget_class_bind_template_child (widget_class, TrcFramesPage, unfiltered_label);
  gtk_widget_class_bind_template_child (widget_class, TrcFramesPage, table_bin);
  gtk_widget_class_bind_template_child (widget_class, TrcFramesPage, causes_bin);
  gtk_widget_class_bind_template_child (widget_class, TrcFramesPage, hints_box);
  gtk_widget_class_set_css_name (widget_class, "framespage");
}

static void
trc_frames_page_init (TrcFramesPage *self)
{
  const char *const titles[N_FIGURES] = { _ ("Median"), _ ("95%"), _ ("99%"), _ ("Longest") };

  gtk_widget_init_template (GTK_WIDGET (self));

  for (int i = 0; i < N_FIGURES; i++)
    {
      GtkWidget *title = gtk_label_new (titles[i]);

      gtk_widget_add_css_class (title, "dim-label");
      gtk_grid_attach (self->figures, title, i, 0, 1, 1);
      gtk_grid_attach (self->figures, gtk_label_new (NULL), i, 1, 1, 1);
    }
}

static void
bind_source_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  const char *name = gtk_string_object_get_string (gtk_list_item_get_item (item));
  int n_chars = (int) MIN (g_utf8_strlen (name, -1), MAX_BUTTON_CHARS);

  gtk_list_item_set_child (item, g_object_new (GTK_TYPE_LABEL, "label", name, "ellipsize",
                                               PANGO_ELLIPSIZE_START, "width-chars", n_chars,
                                               "max-width-chars", n_chars, NULL));
}

/* A long name would crowd out the summary beside it. The list keeps the whole names. */
static void
shorten_button (GtkDropDown *chooser)
{
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  g_signal_connect (factory, "bind", G_CALLBACK (bind_source_cb), NULL);
  gtk_drop_down_set_list_factory (chooser, gtk_drop_down_get_factory (chooser));
  gtk_drop_down_set_factory (chooser, factory);
}

GtkWidget *
trc_frames_page_new (TrcSession *session, GtkBox *controls)
{
  TrcFramesPage *self = g_object_new (TRC_TYPE_FRAMES_PAGE, NULL);
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  self->session = g_object_ref (session);
  self->focus = trc_session_get_frame_focus (session);
  self->source_chooser =
      g_object_ref_sink (g_object_new (GTK_TYPE_DROP_DOWN, "model", names, "tooltip-text",
                                       _ ("Frame Source"), "visible", FALSE, NULL));
  shorten_button (self->source_chooser);
  self->doubt_button = g_object_ref_sink (trc_doubt_button_new ());
  self->settings = g_object_ref_sink (trc_frame_settings_new (self->focus));
  gtk_widget_set_visible (self->settings, FALSE);

  gtk_box_append (controls, GTK_WIDGET (self->doubt_button));
  gtk_box_append (controls, GTK_WIDGET (self->source_chooser));
  gtk_box_append (controls, self->settings);

  g_signal_connect_object (self->source_chooser, "notify::selected", G_CALLBACK (source_chosen_cb),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->focus, "changed", G_CALLBACK (focus_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "range-changed", G_CALLBACK (sum_up), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (sum_up), self, G_CONNECT_SWAPPED);

  if (trc_frame_focus_get_frames (self->focus) != NULL)
    focus_changed_cb (self);
  return GTK_WIDGET (self);
}
