#include "ui/timeline/trc-timeline-tooltip.h"

#include <glib/gi18n.h>

#include "analysis/frames/trc-cause-text.h"
#include "analysis/frames/trc-frame-text.h"
#include "analysis/trc-listing.h"
#include "analysis/trc-mark-facts.h"
#include "base/trc-text.h"

#define MAX_CHARS 160

/* Each line is escaped here, so that no text from a trace is ever read as markup. */
static void
add_line (GString *markup, const char *tag, const char *text)
{
  g_autofree char *line = trc_text_to_line (text != NULL ? text : "", MAX_CHARS);
  g_autofree char *escaped = g_markup_escape_text (line, -1);

  if (*escaped != '\0')
    g_string_append_printf (markup, "%s<%s>%s</%s>", markup->len > 0 ? "\n" : "", tag, escaped,
                            tag);
}

static void
describe_mark (TrcSession *session, const TrcMark *mark, GString *markup)
{
  const TrcModel *model = trc_session_get_model (session);
  g_autofree char *time = trc_session_format_time (session, mark->time.begin_ns, TRC_NS_PER_US);
  g_autofree char *duration = trc_describe_duration (model, mark);
  g_auto (TrcEvent) buffer = { 0 };
  g_autofree char *message = trc_summarise_mark (model, mark, MAX_CHARS, &buffer);

  /* Translators: a duration and a start, as in "16.7 ms at 1.200 s". */
  g_autofree char *when = g_strdup_printf (_ ("%s at %s"), duration, time);

  add_line (markup, "b", mark->signature->name->text);
  add_line (markup, "span", trc_range_get_length (mark->time) > 0 ? when : time);
  add_line (markup, "span", message);
}

static void
describe_call (TrcSession *session, const TrcCall *call, GString *markup)
{
  const TrcCallSite *site = call->node->syscall == NULL ? call->node->site : NULL;
  g_autofree char *name = trc_chart_node_dup_name (call->node);
  g_autofree char *line = site != NULL ? trc_call_site_dup_source (site) : NULL;
  g_autofree char *time = trc_session_format_time (session, call->time.begin_ns, TRC_NS_PER_US);
  g_autofree char *duration = trc_format_duration (trc_range_get_length (call->time));
  g_autofree char *when = g_strdup_printf (_ ("%s at %s"), duration, time);
  g_autofree char *samples = trc_call_describe_samples (call);
  const char *library = site != NULL && site->is_named ? site->library : NULL;
  g_autofree char *place = library != NULL ? g_strjoin (" · ", library, line, NULL) : NULL;

  add_line (markup, "b", name);
  add_line (markup, "span", place != NULL ? place : line);
  add_line (markup, "span", when);
  add_line (markup, "span", samples);
}

static void
describe_chart (const TrcItem *item, GString *markup)
{
  g_autofree char *name = trc_item_dup_name (item);
  g_autofree char *process = trc_process_dup_name (item->process);

  add_line (markup, "b", name);
  add_line (markup, "span", process);
  add_line (markup, "small",
            trc_item_get_height (item) < trc_item_get_max_height (item)
                ? _ ("Sampled stacks. Make the row taller to see more callers.")
                : _ ("Sampled stacks"));
}

static void
describe_counter (const TrcCounter *counter, const TrcCounterSample *sample, GString *markup)
{
  g_autofree char *value =
      sample != NULL ? trc_format_quantity (trc_counter_sample_get_value (sample), counter->unit)
                     : NULL;

  add_line (markup, "b", counter->name);
  add_line (markup, "span", value);
  add_line (markup, "small",
            counter->description != NULL ? counter->description : counter->category);
}

static void
describe_row (TrcSession *session, const TrcRow *row, GString *markup)
{
  g_autofree char *count = trc_format_count (row->length);
  g_autofree char *text =
      g_strdup_printf (row->type == TRC_ROW_MARKS ? ngettext ("%s mark", "%s marks", row->length)
                                                  : ngettext ("%s event", "%s events", row->length),
                       count);
  g_autofree char *process = trc_process_dup_name (row->process);

  add_line (markup, "b", trc_row_get_name (row));
  add_line (markup, "span", process);
  add_line (markup, "span", trc_session_is_partial (session) ? NULL : text);
}

static void
describe_frame (const TrcFrameSource *source, guint index, GString *markup)
{
  const TrcSlowFrame *slow = trc_frame_source_lookup_slow (source, index);
  const TrcCause *cause = slow != NULL ? trc_frame_source_get_cause (source, slow, 0) : NULL;
  g_autofree char *title = g_strdup_printf (_ ("Frame %u"), index);
  g_autofree char *verdict = trc_frame_source_describe_frame (source, index);
  g_autofree char *cause_title =
      cause != NULL ? trc_cause_dup_title (cause, source->analysis->model) : NULL;
  g_autofree char *cause_time = cause != NULL ? trc_cause_describe_time (cause) : NULL;

  add_line (markup, "b", title);
  add_line (markup, "span", verdict);
  add_line (markup, "b", cause_title);
  add_line (markup, "span", cause_time);
}

static void
describe_source (const TrcFrameSource *source, GString *markup)
{
  g_autofree char *budget = trc_frame_source_describe_budget (source);
  /* Translators: a duration and a rate, as in "16.7 ms (60 Hz)". */
  g_autofree char *line = g_strdup_printf (_ ("The dashed line is the budget: %s"), budget);

  add_line (markup, "b", source->name);
  add_line (markup, "span", line);
  add_line (markup, "span", _ ("Pale red: a slow frame"));
  add_line (markup, "span", _ ("Strong red: six budgets or more, or close to the worst"));
}

char *
trc_hit_dup_tooltip (const TrcHit *hit, TrcSession *session)
{
  GString *markup;

  if (hit->band == NULL || hit->band->type == TRC_BAND_HIDDEN_ROWS)
    return NULL;

  markup = g_string_new (NULL);
  if (hit->has_mark)
    describe_mark (session, &hit->mark, markup);
  else if (hit->chart != NULL)
    describe_call (session, &hit->call, markup);
  else if (hit->has_frame)
    describe_frame (hit->band->source, hit->frame, markup);
  else if (hit->band->type == TRC_BAND_FRAMES)
    describe_source (hit->band->source, markup);
  else if (hit->band->type == TRC_BAND_RAISED)
    add_line (markup, "span", _ ("Click or press Escape to put these rows back"));
  else if (hit->band->type == TRC_BAND_EMPTY_ROWS)
    add_line (markup, "span", _ ("Click to show these rows"));
  else if (hit->band->type == TRC_BAND_HEADING)
    add_line (markup, "span",
              hit->band->item != NULL ? hit->band->item->process->command_line : NULL);
  else if (hit->band->type == TRC_BAND_COUNTER)
    describe_counter (hit->band->row->counter, hit->sample, markup);
  else if (hit->in_gutter && hit->band->type == TRC_BAND_CHART)
    describe_chart (hit->band->item, markup);
  else if (hit->in_gutter)
    describe_row (session, hit->band->row, markup);

  if (hit->is_in_loss)
    add_line (markup, "i", _ ("The tracer lost events around here"));

  return g_string_free (markup, markup->len == 0);
}
