#include "cli/trc-frames-printer.h"

#include "analysis/frames/trc-frame-text.h"
#include "analysis/path/trc-path-text.h"
#include "base/trc-text.h"

#define MAX_LISTED_CAUSES 10
#define MAX_SENTENCE_CHARS 1000

static const TrcSlowFrame *
get_slow (const TrcFrameSource *source, const GArray *positions, guint index)
{
  return trc_frame_source_get_slow (source, g_array_index (positions, guint32, index));
}

static void
add_lead (TrcJson *json, const TrcLead *lead)
{
  const TrcCallSite *function = lead->function;

  trc_json_add_string (json, "function", trc_lead_get_name (lead));
  trc_json_add_string (json, "file", function != NULL ? function->file : NULL);
  trc_json_add_optional (json, "line",
                         function != NULL && function->line > 0 ? function->line : TRC_TIME_NONE);
  trc_json_add_string (json, "library", function != NULL ? function->library : NULL);
  trc_json_add_unsigned (json, "samples", lead->n_samples);
  if (function != NULL)
    trc_json_add_call_site (json, "stack", lead->stack);
  else
    trc_json_add_string (json, "stack", NULL);
}

static void
add_times (TrcJson *json, TrcStateTimes times)
{
  gboolean is_known = times.running_ns > 0 || times.runnable_ns > 0 || times.blocked_ns > 0;

  trc_json_add_optional (json, "running", is_known ? times.running_ns : TRC_TIME_NONE);
  trc_json_add_optional (json, "runnable", is_known ? times.runnable_ns : TRC_TIME_NONE);
  trc_json_add_optional (json, "blocked", is_known ? times.blocked_ns : TRC_TIME_NONE);
}

static void
add_thread (TrcJson *json, const TrcThread *thread)
{
  trc_json_add_id (json, "pid", thread != NULL ? thread->process->pid : TRC_ID_NONE);
  trc_json_add_id (json, "tid", thread != NULL ? thread->tid : TRC_ID_NONE);
  trc_json_add_string (json, "thread", thread != NULL ? thread->name : NULL);
}

static void
add_rivals (TrcJson *json, const TrcRival *rivals)
{
  trc_json_begin_array (json, "cpu_held_by");
  for (guint i = 0; i < TRC_MAX_RIVALS && rivals[i].thread != NULL; i++)
    {
      trc_json_begin_object (json, NULL);
      add_thread (json, rivals[i].thread);
      trc_json_add_signed (json, "dur", rivals[i].held_ns);
      trc_json_end_object (json);
    }
  trc_json_end_array (json);
}

static void
add_holder (TrcJson *json, const TrcHolder *holder)
{
  if (!holder->is_known)
    {
      trc_json_add_string (json, "waited_for", NULL);
      return;
    }

  trc_json_begin_object (json, "waited_for");
  add_thread (json, holder->thread);
  trc_json_add_string (json, "mark", holder->mark_name);
  trc_json_add_string (json, "state", trc_path_get_state_word (holder->state));
  trc_json_add_string (json, "end", trc_path_get_end_word (holder->end));
  trc_json_add_string (json, "source", holder->source);
  trc_json_add_thousandths (json, "share", (gint64) (1000 * holder->share + 0.5f));
  add_lead (json, &holder->lead);
  trc_json_add_boolean (json, "guess", holder->is_guess || holder->lead.is_guess);
  trc_json_end_object (json);
}

static void
add_cause (TrcJson *json, const char *key, const TrcModel *model, const TrcCause *cause)
{
  static const char *const types[] = { "mark", "inside", "peer", "waiting", "unmarked" };
  const TrcProcess *peer = trc_cause_get_peer (cause, model);
  g_autofree char *name = trc_cause_dup_name (cause, model);
  g_autofree char *message = trc_cause_dup_message (cause, model);
  g_autofree char *process = peer != NULL ? trc_process_dup_name (peer) : NULL;

  trc_json_begin_object (json, key);
  trc_json_add_string (json, "name", name);
  trc_json_add_signed (json, "excess", trc_cause_get_excess (cause));
  trc_json_add_signed (json, "usual", cause->usual_ns);
  trc_json_add_string (json, "type", types[cause->type]);
  trc_json_add_string (json, "message", message);
  trc_json_add_string (json, "process", process);
  trc_json_add_string (json, "state", trc_cause_get_state_word (cause));
  add_times (json, cause->times);
  add_lead (json, &cause->lead);
  trc_json_add_boolean (json, "guess", cause->lead.is_guess);
  add_holder (json, &cause->holder);
  if (cause->rivals[0].thread != NULL)
    add_rivals (json, cause->rivals);
  trc_json_end_object (json);
}

static void
add_doubts (TrcJson *json, const TrcFrameSource *source, TrcRun run)
{
  static const char *const types[] = { NULL, "asleep", "unexplained", "busy", "unfinished" };

  trc_json_begin_array (json, "doubts");
  for (guint i = run.first; i < run.end; i++)
    {
      const TrcDoubt *doubt = trc_frame_source_get_doubt (source, i);

      trc_json_begin_object (json, NULL);
      trc_json_add_signed (json, "ts", doubt->time.begin_ns);
      trc_json_add_signed (json, "dur", trc_range_get_length (doubt->time));
      trc_json_add_string (json, "type", types[doubt->type]);
      if (doubt->cause.lead.function != NULL)
        add_cause (json, "cause", source->analysis->model, &doubt->cause);
      else
        trc_json_add_string (json, "cause", NULL);
      trc_json_end_object (json);
    }
  trc_json_end_array (json);
}

void
trc_print_frames_as_json (const TrcFrameSource *source, const TrcFrameSummary *summary)
{
  const GArray *slow = summary->matching;
  g_auto (TrcJson) json = { 0 };

  trc_json_begin_object (&json, NULL);
  trc_json_add_string (&json, "name", source->name);
  trc_json_add_string (&json, "mark", source->mark->text);
  trc_json_add_id (&json, "pid", source->row->process->pid);
  trc_json_add_optional (&json, "budget",
                         source->budget_origin != TRC_BUDGET_UNKNOWN ? source->budget_ns
                                                                     : TRC_TIME_NONE);
  trc_json_add_unsigned (&json, "frames", summary->frames.end - summary->frames.first);
  trc_json_add_unsigned (&json, "slow", slow->len);
  trc_json_add_optional (&json, "dropped",
                         source->reports != NULL ? summary->n_dropped : TRC_TIME_NONE);
  trc_json_add_optional (&json, "p50", summary->p50_ns);
  trc_json_add_optional (&json, "p95", summary->p95_ns);
  trc_json_add_optional (&json, "p99", summary->p99_ns);
  trc_json_add_optional (&json, "max", summary->max_ns);

  trc_json_begin_array (&json, "slow_frames");
  for (guint i = 0; i < slow->len; i++)
    {
      const TrcSlowFrame *frame = get_slow (source, slow, i);

      trc_json_begin_object (&json, NULL);
      trc_json_add_unsigned (&json, "index", frame->index);
      trc_json_add_signed (&json, "ts", frame->time.begin_ns);
      trc_json_add_signed (&json, "dur", trc_range_get_length (frame->time));
      trc_json_add_boolean (&json, "late", frame->is_late);
      trc_json_add_boolean (&json, "freeze", frame->is_freeze);
      trc_json_add_boolean (&json, "startup", frame->is_startup);
      trc_json_add_boolean (&json, "unfinished",
                            trc_frame_source_is_unfinished (source, frame->index));
      trc_json_add_unsigned (&json, "dropped",
                             trc_frame_source_get_report (source, frame->index).n_dropped);
      trc_json_add_string (&json, "jank", trc_frame_source_get_report (source, frame->index).jank);
      trc_json_begin_array (&json, "causes");
      for (guint rank = 0; rank < frame->n_causes; rank++)
        add_cause (&json, NULL, source->analysis->model,
                   trc_frame_source_get_cause (source, frame, rank));
      trc_json_end_array (&json);
      trc_json_end_object (&json);
    }
  trc_json_end_array (&json);
  add_doubts (&json, source, summary->doubts);
  trc_json_end_object (&json);
}

static void
print_figures (const TrcFrameSource *source, const TrcFrameSummary *summary, const GArray *slow)
{
  static const TrcTextColumn columns[] = {
    /* Translators: what the frames come from. */
    { N_ ("Source"), FALSE },
    { N_ ("Budget"), FALSE },
    { N_ ("Frames"), TRUE },
    /* Translators: heads the number of slow frames. */
    { N_ ("Slow"), TRUE },
    { N_ ("Median"), TRUE },
    { N_ ("95%"), TRUE },
    { N_ ("99%"), TRUE },
    { N_ ("Longest"), TRUE },
  };
  g_autoptr (TrcTextTable) table = trc_text_table_new (columns, G_N_ELEMENTS (columns));
  const gint64 times_ns[] = { summary->p50_ns, summary->p95_ns, summary->p99_ns, summary->max_ns };

  trc_text_table_add (table, source->name);
  trc_text_table_take (table, trc_frame_source_describe_budget (source));
  trc_text_table_take (table, trc_format_count (summary->frames.end - summary->frames.first));
  trc_text_table_take (table, trc_format_count (slow->len));
  for (gsize i = 0; i < G_N_ELEMENTS (times_ns); i++)
    trc_text_table_take (table, times_ns[i] != TRC_TIME_NONE ? trc_format_duration (times_ns[i])
                                                             : g_strdup (""));
}

static const char *
get_kind (const TrcFrameSource *source, const TrcSlowFrame *frame)
{
  if (trc_frame_source_is_unfinished (source, frame->index))
    /* Translators: said of a frame. */
    return _ ("never ended");

  if (frame->is_freeze)
    /* Translators: the window was frozen for a while. */
    return _ ("freeze");

  /* Translators: said of a frame. */
  return frame->is_late ? _ ("late") : "";
}

static char *
dup_notes (const TrcCause *cause, const TrcModel *model, gboolean is_of_total)
{
  g_auto (GStrv) notes = trc_cause_list_notes (cause, model, is_of_total);

  return g_strjoinv (". ", notes);
}

/* What a person would want to know first, in one sentence. */
static void
print_longest (const TrcFrameSource *source, const GArray *slow, guint first)
{
  const TrcSlowFrame *longest = NULL;
  g_autofree char *sentence = NULL;
  g_autofree char *line = NULL;

  for (guint i = first; i < slow->len; i++)
    if (longest == NULL || trc_range_get_length (get_slow (source, slow, i)->time) >
                               trc_range_get_length (longest->time))
      longest = get_slow (source, slow, i);

  if (longest == NULL || longest->n_causes == 0 ||
      trc_frame_source_get_cause (source, longest, 0)->lead.function == NULL)
    return;

  sentence = trc_slow_frame_describe (longest, source);
  line = trc_text_to_line (sentence, MAX_SENTENCE_CHARS);
  printf ("\n%s\n", line);
}

static void
print_slow_frames (const TrcRequest *request,
                   const TrcFrameSource *source,
                   const GArray *slow,
                   TrcRun run,
                   const char *title)
{
  static const TrcTextColumn columns[] = {
    { N_ ("Frame"), TRUE },
    { N_ ("Time"), TRUE },
    { N_ ("Duration"), TRUE },
    { "", FALSE },
    { N_ ("Cause"), FALSE },
    /* Translators: heads the time that a cause took. */
    { N_ ("Took"), FALSE },
    { N_ ("Details"), FALSE },
  };
  g_autoptr (TrcTextTable) table = NULL;

  if (run.first == run.end)
    return;

  printf ("\n%s\n", title);
  table = trc_text_table_new (columns, G_N_ELEMENTS (columns));

  for (guint i = run.first; i < run.end; i++)
    {
      const TrcSlowFrame *frame = get_slow (source, slow, i);
      const TrcCause *cause = trc_frame_source_get_cause (source, frame, 0);

      g_autofree char *report = trc_frame_source_describe_report (source, frame->index);

      trc_text_table_take (table, g_strdup_printf ("%u", frame->index));
      trc_text_table_take (
          table,
          trc_format_time (frame->time.begin_ns - request->model->time.begin_ns, TRC_NS_PER_MS));
      trc_text_table_take (table, trc_format_duration (trc_range_get_length (frame->time)));
      trc_text_table_add (table, report != NULL ? report : get_kind (source, frame));
      trc_text_table_take (table, cause != NULL
                                      ? trc_cause_dup_heading (cause, request->model, TRUE)
                                      : g_strdup (""));
      trc_text_table_take (table, cause != NULL ? trc_cause_describe_time (cause) : g_strdup (""));
      trc_text_table_take (table, cause != NULL ? dup_notes (cause, request->model, FALSE)
                                                : g_strdup (""));
    }
}

static int
compare_excesses (gconstpointer data_a, gconstpointer data_b)
{
  const TrcCauseTotal *a = data_a, *b = data_b;

  return (a->total_excess_ns < b->total_excess_ns) - (a->total_excess_ns > b->total_excess_ns);
}

static void
print_causes (const TrcModel *model, GArray *totals)
{
  /* Translators: the time beyond what is usual. */
  static const TrcTextColumn columns[] = { { N_ ("Excess"), TRUE },
                                           { N_ ("Frames"), TRUE },
                                           { N_ ("Median"), TRUE },
                                           { N_ ("Cause"), FALSE },
                                           { N_ ("Details"), FALSE } };
  g_autoptr (TrcTextTable) table = NULL;

  if (totals->len == 0)
    return;

  g_array_sort (totals, compare_excesses);
  printf ("\n%s\n", _ ("Costliest causes:"));
  table = trc_text_table_new (columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < MIN (totals->len, MAX_LISTED_CAUSES); i++)
    {
      const TrcCauseTotal *total = &g_array_index (totals, TrcCauseTotal, i);

      trc_text_table_take (table, trc_format_duration (total->total_excess_ns));
      trc_text_table_take (table, trc_format_count (total->n_frames));
      trc_text_table_take (table, trc_format_duration (total->median_excess_ns));
      trc_text_table_take (table, trc_cause_dup_heading (&total->worst, model, TRUE));
      trc_text_table_take (table, dup_notes (&total->worst, model, TRUE));
    }
}

static void
print_doubts (const TrcModel *model, const TrcFrameSource *source, TrcRun run)
{
  static const TrcTextColumn columns[] = { { N_ ("Time"), TRUE },
                                           { N_ ("Duration"), TRUE },
                                           { "", FALSE } };
  g_autoptr (TrcTextTable) table = NULL;

  if (run.first == run.end)
    return;

  printf ("\n%s\n", _ ("Possible stalls:"));
  table = trc_text_table_new (columns, G_N_ELEMENTS (columns));

  for (guint i = run.first; i < run.end; i++)
    {
      TrcRange time = trc_frame_source_get_doubt (source, i)->time;
      const TrcCause *cause = &trc_frame_source_get_doubt (source, i)->cause;

      trc_text_table_take (table,
                           trc_format_time (time.begin_ns - model->time.begin_ns, TRC_NS_PER_MS));
      trc_text_table_take (table, trc_format_duration (trc_range_get_length (time)));
      trc_text_table_take (
          table, cause->lead.function != NULL
                     ? trc_cause_dup_title (cause, model)
                     : g_strdup (trc_doubt_describe (trc_frame_source_get_doubt (source, i))));
    }
}

void
trc_print_frames (const TrcRequest *request,
                  const TrcFrameSource *source,
                  const TrcFrameSummary *summary)
{
  const GArray *slow = summary->matching;
  guint n_startup = 0;

  while (n_startup < slow->len && get_slow (source, slow, n_startup)->is_startup)
    n_startup++;

  print_figures (source, summary, slow);
  print_longest (source, slow, n_startup);
  print_slow_frames (request, source, slow, (TrcRun){ n_startup, slow->len }, _ ("Slow frames:"));
  print_slow_frames (request, source, slow, (TrcRun){ 0, n_startup },
                     _ ("Slow frames during start-up:"));
  print_doubts (request->model, source, summary->doubts);
  print_causes (request->model, summary->causes);
}
