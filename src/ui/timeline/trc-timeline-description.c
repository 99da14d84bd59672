#include "ui/timeline/trc-timeline-description.h"

#include <glib/gi18n.h>

#include "analysis/frames/trc-cause-text.h"
#include "analysis/trc-mark-facts.h"
#include "base/trc-text.h"
#include "ui/trc-session-area.h"
#include "ui/trc-settings.h"

#define MAX_CHARS 120

struct _TrcTimelineDescription
{
  GObject parent_instance;

  TrcViewport *viewport;
  guint tick_id; /* Of the update that is queued, or 0. */
};

G_DEFINE_FINAL_TYPE (TrcTimelineDescription, trc_timeline_description, G_TYPE_OBJECT)

static char *
describe_range (TrcSession *session, TrcRange range)
{
  g_autofree char *duration = trc_format_duration (trc_range_get_length (range));
  g_autofree char *start = trc_session_format_time (session, range.begin_ns, TRC_NS_PER_US);

  /* Translators: for screen readers; a duration and a time. */
  return g_strdup_printf (_ ("Range of %s at %s."), duration, start);
}

static char *
describe_mark (TrcSession *session, const TrcMark *mark)
{
  const TrcCall *call = trc_session_get_call (session);
  g_autofree char *function = call != NULL ? trc_chart_node_dup_name (call->node) : NULL;
  g_autofree char *name =
      trc_text_to_line (call != NULL ? function : mark->signature->name->text, MAX_CHARS);
  g_autofree char *duration = trc_describe_duration (trc_session_get_model (session), mark);
  g_autofree char *start = trc_session_format_time (session, mark->time.begin_ns, TRC_NS_PER_US);

  /* Translators: for screen readers; a mark's name, duration and time, as in
   * "layout, 16.7 ms, at 1.200 s." */
  return g_strdup_printf (_ ("%s, %s, at %s."), name, duration, start);
}

static void
add_call_details (GPtrArray *sentences, const TrcCall *call)
{
  const TrcCallSite *site = call->node->site;
  g_autofree char *samples = trc_call_describe_samples (call);
  g_autofree char *line = site != NULL ? trc_call_site_dup_source (site) : NULL;
  const char *details[] = { samples, line, site != NULL ? site->library : NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (details) && call->node->syscall == NULL; i++)
    if (details[i] != NULL)
      {
        g_autofree char *text = trc_text_to_line (details[i], MAX_CHARS);

        g_ptr_array_add (sentences, g_strconcat (text, ".", NULL));
      }
}

static char *
describe_counter (const TrcCounter *counter)
{
  g_autofree char *lowest = trc_format_quantity (counter->whole.least, counter->unit);
  g_autofree char *highest = trc_format_quantity (counter->whole.greatest, counter->unit);
  g_autofree char *text = NULL;

  /* Translators: for screen readers; the lowest and the highest value of a counter. */
  text = g_strdup_printf (_ ("Values from %s to %s."), lowest, highest);
  return trc_text_to_line (text, MAX_CHARS);
}

static char *
describe_item (const TrcItem *item)
{
  g_autofree char *raw_name = trc_item_dup_name (item);
  g_autofree char *raw_process = trc_process_dup_name (item->process);
  g_autofree char *name = trc_text_to_line (raw_name, MAX_CHARS);
  g_autofree char *process = trc_text_to_line (raw_process, MAX_CHARS);

  if (item->row == NULL)
    /* Translators: for screen readers; the name of a process, over its rows. */
    return g_strdup_printf (_ ("Heading %s."), name);

  if (trc_item_is_chart (item))
    /* Translators: for screen readers; the names of a row and of its process. */
    return g_strdup_printf (_ ("Sampled stacks, row %s of %s."), name, process);

  /* Translators: for screen readers; the names of a row and of its process. */
  return g_strdup_printf (_ ("Row %s of %s."), name, process);
}

/* What changes most often comes first, since listeners cut speech short with the next key. */
static void
update (TrcViewport *viewport)
{
  TrcSession *session = trc_viewport_get_session (viewport);
  const TrcRange *range = trc_session_get_range (session);
  const TrcMark *mark = trc_session_get_mark (session);
  const TrcItem *item = trc_layout_get_current (trc_viewport_get_layout (viewport));
  const TrcBand *band = trc_viewport_get_current_band (viewport);
  g_autoptr (GPtrArray) sentences = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autofree char *rows = trc_session_describe_rows (session);
  g_autofree char *text = NULL;

  if (range != NULL)
    g_ptr_array_add (sentences, describe_range (session, *range));
  if (rows != NULL)
    /* Translators: for screen readers; %s is, for example, "3 rows". */
    g_ptr_array_add (sentences, g_strdup_printf (_ ("Only %s."), rows));
  if (mark != NULL && (item == NULL || item->row == mark->row))
    {
      g_ptr_array_add (sentences, describe_mark (session, mark));
      if (trc_session_get_call (session) != NULL)
        add_call_details (sentences, trc_session_get_call (session));
    }
  if (item != NULL)
    g_ptr_array_add (sentences, describe_item (item));
  if (band != NULL && band->type == TRC_BAND_COUNTER)
    g_ptr_array_add (sentences, describe_counter (band->row->counter));
  if (band != NULL && band->can_fold && band->is_folded)
    /* Translators: for screen readers; said of a row or heading. */
    g_ptr_array_add (sentences, g_strdup (_ ("Folded.")));
  if (item != NULL && item->is_raised)
    /* Translators: for screen readers; said of a row. */
    g_ptr_array_add (sentences, g_strdup (_ ("Moved to the top until Escape.")));
  if (sentences->len == 0)
    g_ptr_array_add (sentences,
                     g_strdup (_ ("Nothing is selected. The arrow keys select a mark.")));

  text = g_strjoinv (" ", (char **) sentences->pdata);
  gtk_accessible_update_property (GTK_ACCESSIBLE (trc_viewport_get_widget (viewport)),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

static gboolean
tick_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TrcTimelineDescription *self = user_data;

  self->tick_id = 0;
  update (self->viewport);
  return G_SOURCE_REMOVE;
}

/* One key can change the selection, the row and the layout. Only the outcome is to be spoken. */
static void
queue_update (TrcTimelineDescription *self)
{
  if (self->tick_id == 0)
    self->tick_id = gtk_widget_add_tick_callback (trc_viewport_get_widget (self->viewport), tick_cb,
                                                  self, NULL);
}

static void
trc_timeline_description_dispose (GObject *object)
{
  TrcTimelineDescription *self = TRC_TIMELINE_DESCRIPTION (object);

  if (self->tick_id != 0)
    gtk_widget_remove_tick_callback (trc_viewport_get_widget (self->viewport), self->tick_id);
  self->tick_id = 0;
  g_clear_object (&self->viewport);

  G_OBJECT_CLASS (trc_timeline_description_parent_class)->dispose (object);
}

static void
trc_timeline_description_class_init (TrcTimelineDescriptionClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_timeline_description_dispose;
}

static void
trc_timeline_description_init (TrcTimelineDescription *self)
{
}

TrcTimelineDescription *
trc_timeline_description_new (TrcViewport *viewport)
{
  TrcTimelineDescription *self = g_object_new (TRC_TYPE_TIMELINE_DESCRIPTION, NULL);
  TrcSession *session = trc_viewport_get_session (viewport);
  TrcLayout *layout = trc_viewport_get_layout (viewport);
  const GCallback queue = G_CALLBACK (queue_update);

  self->viewport = g_object_ref (viewport);

  g_signal_connect_object (session, "selection-changed", queue, self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "range-changed", queue, self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "filter-changed", queue, self, G_CONNECT_SWAPPED);
  g_signal_connect_object (layout, "current-changed", queue, self, G_CONNECT_SWAPPED);
  g_signal_connect_object (layout, "changed", queue, self, G_CONNECT_SWAPPED);
  trc_settings_watch_times (queue, self);
  queue_update (self);
  return self;
}
