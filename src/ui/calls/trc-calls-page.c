#include "ui/calls/trc-calls-page.h"

#include <glib/gi18n.h>

#include "ui/calls/trc-calls-bar.h"
#include "ui/calls/trc-flame-view.h"
#include "ui/calls/trc-functions-view.h"
#include "ui/calls/trc-heap-view.h"
#include "ui/calls/trc-tree-view.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/statistics/trc-work-bar.h"
#include "ui/trc-work.h"

/* In pixels. In a narrower page the choices go above the views. */
#define NARROW_WIDTH 640

struct _TrcCallsPage
{
  TrcPage parent_instance;

  GtkWidget *box;
  TrcCallsBar *bar;
  TrcHeapView *heap_view;
  GtkStack *views;
  GtkWidget *flame_scroller;
  TrcFlameView *flame_view;
  TrcTreeView *tree_view;
  TrcFunctionsView *functions_view;
  GtkLabel *empty_label;
  TrcWorkBar *work_bar;

  TrcSession *session;
  const TrcFrameSource *frame_source; /* Of the frame that it follows, or NULL. */
  guint frame_index;
  char **chosen; /* A stack, or NULL. */
  TrcFlame *flame;
  TrcHeap *heap; /* NULL until allocations are first shown. */
  GCancellable *building;
  gboolean is_revealing;
  gboolean is_narrow;
  guint adapt_source;
};

G_DEFINE_FINAL_TYPE (TrcCallsPage, trc_calls_page, TRC_TYPE_PAGE)

typedef struct
{
  TrcModel *model;
  TrcSelection selection;
  const TrcFrameSource *frame_source;
  TrcFlameOptions options;
  TrcCallsView view;
  char **chosen;
  gboolean is_catching_up;
  TrcProgress progress;

  TrcHeap *heap;
  TrcHeapCurve *curve;
  TrcFlame *flame;
  guint chosen_node;
  TrcReport *functions;
  const char *cpu_title;
} Job;

/* CPU time takes a stated period, and samples that show a running thread or are pprof's sums. The
 * profilers of GJS and V8 also sample a thread that sleeps. */
static const char *
name_cpu_weight (const TrcModel *model, const TrcFlame *flame)
{
  g_auto (TrcEvent) event = { 0 };
  gboolean is_on_cpu;

  if (flame->weight == TRC_WEIGHT_SAMPLES)
    return C_ ("stack samples", "Samples");

  trc_store_read_event (model->marks.store, flame->nodes[1].example, &event);

  is_on_cpu =
      trc_event_get_sample_period (&event) > 0 &&
      (trc_role_table_lookup (model->roles, event.signature)->type == TRC_ROLE_STACK_SAMPLE ||
       !trc_model_has_time (model));

  /* Translators: the time that stack samples stand for. */
  return is_on_cpu ? _ ("CPU Time") : _ ("Sampled Time");
}

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (job->options.sample_type == NULL &&
      (job->options.weight == TRC_WEIGHT_BYTES || job->options.weight == TRC_WEIGHT_UNFREED))
    {
      if (job->heap == NULL)
        job->heap = trc_heap_new (job->model, cancellable);
      if (job->heap == NULL)
        return;

      job->options.heap = job->heap;
      if (trc_model_has_time (job->model))
        job->curve = trc_heap_dup_curve (job->heap, job->model, &job->selection);
    }

  job->flame =
      trc_flame_new (job->model, &job->selection, job->options, &job->progress, cancellable);

  if (job->flame == NULL)
    return;

  if (job->options.weight == TRC_WEIGHT_CPU && job->flame->n_nodes > 1)
    job->cpu_title = name_cpu_weight (job->model, job->flame);

  if (job->view == TRC_CALLS_FUNCTIONS)
    {
      g_autoptr (TrcFunctions) functions = trc_functions_new (job->flame);

      job->functions = trc_report_functions (functions);
    }
  else if (job->chosen != NULL)
    job->chosen_node = trc_flame_find_stack (job->flame, (const char *const *) job->chosen);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->functions, trc_report_unref);
  g_clear_pointer (&job->flame, trc_flame_unref);
  g_clear_pointer (&job->heap, trc_heap_unref);
  g_clear_pointer (&job->frame_source, trc_frame_source_unref);
  g_free (job->curve);
  g_strfreev (job->chosen);
  trc_selection_clear (&job->selection);
  trc_model_unref (job->model);
  g_free (job);
}

static char *
describe_scope (TrcCallsPage *self, const Job *job)
{
  gboolean is_filtered = trc_selection_is_filtered (&job->selection);
  const char *caveat = job->curve != NULL ? trc_heap_get_caveat (job->heap) : NULL;

  if (job->flame->is_truncated)
    return g_strdup (_ ("Too many different stacks; some are cut short"));
  if (job->flame->lacks_symbols)
    return g_strdup (_ ("Symbols past the limit of 128 MB are left out"));
  if (caveat != NULL)
    return g_strdup (caveat);

  if (job->frame_source != NULL)
    return g_strdup_printf (is_filtered ? _ ("Frame %u, filtered") : _ ("Frame %u"),
                            self->frame_index);
  if (!trc_range_equal (job->selection.range, TRC_RANGE_ALL))
    return g_strdup (is_filtered ? _ ("The selected range, filtered") : _ ("The selected range"));

  return g_strdup (is_filtered ? _ ("The whole trace, filtered") : _ ("The whole trace"));
}

static char *
summarise (TrcCallsPage *self, const Job *job)
{
  g_autofree char *scope = describe_scope (self, job);
  guint n_open = job->flame->n_open;

  /* Translators: as in "The whole trace; 2 never ended", of marks. */
  return n_open > 0
             ? g_strdup_printf (ngettext ("%s; %'u never ended", "%s; %'u never ended", n_open),
                                scope, n_open)
             : g_steal_pointer (&scope);
}

static const char *
explain_empty (const Job *job)
{
  if (job->options.weight == TRC_WEIGHT_UNFREED)
    return _ ("There is no allocation here that was never freed");
  if (job->frame_source == NULL)
    return _ ("There are no stacks here");

  return job->options.weight == TRC_WEIGHT_BLOCKED
             ? _ ("No wait was recorded on this frame’s thread while it lasted")
             : _ ("No stack was recorded on this frame’s thread while it lasted");
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcCallsPage *self = owner;
  const Job *job = data;
  GtkWidget *const views[TRC_N_CALLS_VIEWS] = { self->flame_scroller, GTK_WIDGET (self->tree_view),
                                                GTK_WIDGET (self->functions_view) };
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self->views)) != NULL &&
                       gtk_stack_get_visible_child (self->views) != views[job->view];

  trc_work_bar_end (self->work_bar);
  trc_work_clear (&self->flame, trc_flame_unref);
  self->flame = job->flame != NULL ? trc_flame_ref (job->flame) : NULL;
  if (self->heap == NULL && job->heap != NULL &&
      job->model == trc_session_get_model (self->session))
    self->heap = trc_heap_ref (job->heap);

  gtk_stack_set_visible_child (self->views, views[job->view]);
  if (had_focus && job->view == TRC_CALLS_FLAME_GRAPH)
    gtk_widget_grab_focus (GTK_WIDGET (self->flame_view));
  trc_flame_view_show (self->flame_view, job->view == TRC_CALLS_FLAME_GRAPH ? job->flame : NULL,
                       job->chosen_node);
  trc_tree_view_show (self->tree_view, job->view == TRC_CALLS_TREE ? job->flame : NULL,
                      job->chosen_node);
  trc_functions_view_show (self->functions_view, job->functions, job->is_catching_up);
  trc_heap_view_show (self->heap_view, job->curve);

  if (job->cpu_title != NULL)
    trc_calls_bar_set_cpu_title (self->bar, job->cpu_title);

  gtk_label_set_text (self->empty_label, explain_empty (job));
  gtk_widget_set_visible (GTK_WIDGET (self->empty_label),
                          job->flame != NULL && job->flame->n_nodes == 1);
  trc_page_take_summary (TRC_PAGE (self), job->flame != NULL ? summarise (self, job) : NULL);
}

static const char *
get_chosen_name (TrcCallsPage *self)
{
  return self->chosen != NULL ? self->chosen[g_strv_length (self->chosen) - 1] : NULL;
}

/* Takes over @stack, which may be empty. */
static void
choose (TrcCallsPage *self, char **stack)
{
  g_strfreev (self->chosen);
  self->chosen = stack;
  if (*stack == NULL)
    g_clear_pointer (&self->chosen, g_strfreev);

  trc_functions_view_choose (self->functions_view, get_chosen_name (self));
}

/* The list knows a function but not its callers, so a stack that ends in that function stays. */
static void
take_choice_from_list (TrcCallsPage *self)
{
  const char *name = trc_functions_view_get_chosen (self->functions_view);

  if (name != NULL && g_strcmp0 (name, get_chosen_name (self)) != 0)
    choose (self, g_strdupv ((char *[]){ (char *) name, NULL }));
}

static void
start_job (TrcCallsPage *self, gboolean is_catching_up)
{
  static const TrcWork work = { "Merge stacks", run_job, finish_job, free_job };
  const TrcSampleType *type = trc_calls_bar_get_sample_type (self->bar);
  Job *job;

  if (!trc_page_begin_update (TRC_PAGE (self)))
    return;

  job = g_new0 (Job, 1);
  job->model = trc_model_ref (trc_session_get_model (self->session));
  job->selection = trc_selection_copy (trc_session_get_selection (self->session));
  job->options = (TrcFlameOptions){ trc_calls_bar_get_weight (self->bar),
                                    trc_calls_bar_is_bottom_up (self->bar) };
  if (type != NULL)
    {
      job->options.weight = type->weight;
      job->options.sample_type = type->name;
    }
  job->view = trc_calls_bar_get_view (self->bar);
  job->chosen = g_strdupv (self->chosen);
  job->is_catching_up = is_catching_up;
  job->heap = self->heap != NULL ? trc_heap_ref (self->heap) : NULL;

  if (trc_calls_bar_is_of_frame (self->bar))
    {
      job->frame_source = trc_frame_source_ref (self->frame_source);
      job->selection.range = trc_frame_source_get_time (self->frame_source, self->frame_index);
      job->options.thread_of = self->frame_source->row;
    }

  if (!is_catching_up)
    trc_work_bar_begin (self->work_bar, _ ("Merging stacks…"), &job->progress);
  trc_work_start (&work, &self->building, self, job);
}

static void
build (TrcCallsPage *self)
{
  if (trc_calls_bar_get_view (self->bar) != TRC_CALLS_FUNCTIONS)
    take_choice_from_list (self);
  start_job (self, FALSE);
}

/* @source may be NULL. */
static void
follow_frame (TrcCallsPage *self, const TrcFrameSource *source, guint index)
{
  g_autofree char *title = source != NULL ? g_strdup_printf (_ ("Frame %u"), index) : NULL;

  trc_work_release ((gpointer) self->frame_source, (GDestroyNotify) trc_frame_source_unref);
  self->frame_source = source != NULL ? trc_frame_source_ref (source) : NULL;
  self->frame_index = index;
  trc_calls_bar_offer_frame (self->bar, title);
}

static gboolean
follow_selected_frame (TrcCallsPage *self)
{
  guint index = 0;
  const TrcFrameSource *source = trc_session_get_frame (self->session, &index);

  if (source != NULL)
    follow_frame (self, source, index);
  return source != NULL;
}

/* A frame stays while the user looks at what happened in it. */
static gboolean
has_left_frame (TrcCallsPage *self)
{
  const TrcMark *mark = trc_session_get_mark (self->session);
  TrcRange time = trc_frame_source_get_time (self->frame_source, self->frame_index);

  return mark == NULL || mark->time.end_ns < time.begin_ns || mark->time.begin_ns > time.end_ns;
}

static void
selection_changed_cb (TrcCallsPage *self)
{
  if (self->is_revealing)
    return;

  if (follow_selected_frame (self))
    build (self);
  else if (self->frame_source != NULL && has_left_frame (self))
    {
      follow_frame (self, NULL, 0);
      build (self);
    }
}

static void
range_changed_cb (TrcCallsPage *self)
{
  if (trc_session_get_range (self->session) != NULL)
    follow_frame (self, NULL, 0);
  build (self);
}

/* The heap's bits are for the events of one model. */
static void
grown_cb (TrcCallsPage *self)
{
  trc_work_clear (&self->heap, trc_heap_unref);
}

/* A graph or tree that is being explored stays, since a new one would lose the place in it. */
static void
catch_up_cb (TrcCallsPage *self)
{
  trc_calls_bar_offer_weights (self->bar, trc_find_weights (trc_session_get_model (self->session)));

  trc_page_set_outdated (TRC_PAGE (self));
  if (self->flame == NULL || self->chosen == NULL ||
      trc_calls_bar_get_view (self->bar) == TRC_CALLS_FUNCTIONS)
    {
      trc_work_bar_end (self->work_bar);
      start_job (self, TRUE);
    }
}

static void
cancelled_cb (TrcCallsPage *self)
{
  trc_work_cancel (&self->building);
  trc_work_clear (&self->flame, trc_flame_unref);
  trc_flame_view_show (self->flame_view, NULL, 0);
  trc_tree_view_show (self->tree_view, NULL, 0);
  trc_functions_view_show (self->functions_view, NULL, FALSE);
  trc_heap_view_show (self->heap_view, NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->empty_label), FALSE);
  trc_page_take_summary (TRC_PAGE (self), NULL);
}

static void
node_selected_cb (TrcCallsPage *self, guint index)
{
  choose (self, trc_flame_dup_stack (self->flame, index));

  self->is_revealing = TRUE;
  if (index != 0 && self->flame->weight == TRC_WEIGHT_MARKS)
    trc_session_reveal_mark (self->session, self->flame->nodes[index].example);
  else if (index != 0)
    trc_session_reveal_event (self->session, self->flame->nodes[index].example);
  self->is_revealing = FALSE;
}

static void
function_activated_cb (TrcCallsPage *self)
{
  trc_calls_bar_set_view (self->bar, TRC_CALLS_FLAME_GRAPH);
  build (self);
}

static gboolean
adapt_cb (gpointer user_data)
{
  TrcCallsPage *self = user_data;
  GtkOrientation along = self->is_narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL;
  GtkOrientation across = self->is_narrow ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL;

  self->adapt_source = 0;
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self->box), along);
  trc_calls_bar_set_orientation (self->bar, across);
  trc_functions_view_set_narrow (self->functions_view, self->is_narrow);
  return G_SOURCE_REMOVE;
}

static void
trc_calls_page_measure (GtkWidget *widget,
                        GtkOrientation orientation,
                        int for_size,
                        int *minimum,
                        int *natural,
                        int *minimum_baseline,
                        int *natural_baseline)
{
  gtk_widget_measure (TRC_CALLS_PAGE (widget)->box, orientation, for_size, minimum, natural, NULL,
                      NULL);
}

/* Widgets must not be rearranged while they are being placed, so that comes before the next frame.
 */
static void
trc_calls_page_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TrcCallsPage *self = TRC_CALLS_PAGE (widget);

  if (self->is_narrow != (width < NARROW_WIDTH) && self->adapt_source == 0)
    self->adapt_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, adapt_cb, self, NULL);
  self->is_narrow = width < NARROW_WIDTH;
  gtk_widget_allocate (self->box, width, height, baseline, NULL);
}

static void
trc_calls_page_update (TrcPage *page)
{
  build (TRC_CALLS_PAGE (page));
}

static void
trc_calls_page_dispose (GObject *object)
{
  TrcCallsPage *self = TRC_CALLS_PAGE (object);

  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->session, self);
      g_signal_handlers_disconnect_by_data (self->bar, self);
      trc_work_bar_end (self->work_bar);
    }

  trc_work_cancel (&self->building);
  trc_work_clear (&self->flame, trc_flame_unref);
  trc_work_clear (&self->heap, trc_heap_unref);
  trc_work_release ((gpointer) g_steal_pointer (&self->frame_source),
                    (GDestroyNotify) trc_frame_source_unref);
  g_clear_handle_id (&self->adapt_source, g_source_remove);
  g_clear_pointer (&self->chosen, g_strfreev);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_calls_page_parent_class)->dispose (object);
}

static void
trc_calls_page_class_init (TrcCallsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_calls_page_dispose;
  widget_class->measure = trc_calls_page_measure;
  widget_class->size_allocate = trc_calls_page_size_allocate;
  TRC_PAGE_CLASS (klass)->update = trc_calls_page_update;

  g_type_ensure (TRC_TYPE_CALLS_BAR);
  g_type_ensure (TRC_TYPE_FLAME_VIEW);
  g_type_ensure (TRC_TYPE_FUNCTIONS_VIEW);
  g_type_ensure (TRC_TYPE_HEAP_VIEW);
  g_type_ensure (TRC_TYPE_TREE_VIEW);
  g_type_ensure (TRC_TYPE_WORK_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/calls/trc-calls-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcCallsPage, box);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsPage, bar);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsPage, heap_view);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsPage, views);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsPage, flame_scroller);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsPage, flame_view);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsPage, tree_view);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsPage, functions_view);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsPage, empty_label);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsPage, work_bar);
  gtk_widget_class_bind_template_callback (widget_class, build);
  gtk_widget_class_bind_template_callback (widget_class, cancelled_cb);
  gtk_widget_class_bind_template_callback (widget_class, node_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, function_activated_cb);
}

static void
trc_calls_page_init (TrcCallsPage *self)
{
  gtk_widget_set_layout_manager (GTK_WIDGET (self), NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
trc_calls_page_new (TrcSession *session)
{
  TrcCallsPage *self = g_object_new (TRC_TYPE_CALLS_PAGE, NULL);

  self->session = g_object_ref (session);
  trc_heap_view_set_session (self->heap_view, session);
  trc_calls_bar_offer_weights (self->bar, trc_find_weights (trc_session_get_model (session)));
  trc_calls_bar_offer_sample_types (self->bar,
                                    trc_list_sample_types (trc_session_get_model (session)));
  follow_selected_frame (self);

  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (selection_changed_cb), self);
  g_signal_connect_swapped (session, "range-changed", G_CALLBACK (range_changed_cb), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (build), self);
  g_signal_connect_swapped (session, "grown", G_CALLBACK (grown_cb), self);
  g_signal_connect_swapped (session, "catch-up", G_CALLBACK (catch_up_cb), self);
  return GTK_WIDGET (self);
}

void
trc_calls_page_show_stack (TrcCallsPage *self, const char *weight, const char *const *stack)
{
  TrcWeight wanted;

  if (trc_weight_parse (weight, &wanted))
    trc_calls_bar_set_weight (self->bar, wanted);
  follow_selected_frame (self);
  choose (self, g_strdupv ((char **) stack));
  start_job (self, FALSE);
}
