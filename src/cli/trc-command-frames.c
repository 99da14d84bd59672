#include "analysis/frames/trc-frame-hints.h"
#include "analysis/frames/trc-frame-summary.h"
#include "analysis/frames/trc-frame-text.h"
#include "analysis/trc-listing-csv.h"
#include "cli/trc-frames-printer.h"
#include "cli/trc-gate.h"

#define NO_LIMIT (-1)

/* Fewer say too little about a program to pass it. */
#define MIN_FRAMES_TO_PASS 5

/* That of the slowest display, for frames whose budget is not known. */
#define LONGEST_BUDGET_NS (TRC_NS_PER_S / 24)

static TrcFrameOptions frame_options;
static gint64 max_p99_ns = NO_LIMIT;
static gint64 max_slow = NO_LIMIT;

static gboolean
parse_budget_cb (const char *option, const char *text, gpointer user_data, GError **error)
{
  return trc_budget_parse (text, &frame_options.budget_ns, error);
}

static gboolean
parse_max_p99_cb (const char *option, const char *text, gpointer user_data, GError **error)
{
  if (!trc_time_parse (text, &max_p99_ns, error))
    return FALSE;

  if (max_p99_ns < 0)
    /* Translators: %s is an option. */
    g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _ ("%s cannot be negative"),
                 option);
  return max_p99_ns >= 0;
}

static gboolean
parse_max_slow_cb (const char *option, const char *text, gpointer user_data, GError **error)
{
  return g_ascii_string_to_signed (text, 10, 0, G_MAXINT64, &max_slow, error);
}

static TrcExitStatus
check_limits (const TrcFrameSource *source, const TrcFrameSummary *summary)
{
  guint n_slow = summary->matching->len;
  TrcExitStatus status = TRC_EXIT_DONE;

  if (max_slow != NO_LIMIT && n_slow > max_slow)
    {
      /* Translators: %s is the source of the frames. */
      trc_complain (ngettext ("%s: %'u frame was slow, and --max-slow is %u",
                              "%s: %'u frames were slow, and --max-slow is %u", n_slow),
                    source->name, n_slow, (guint) max_slow);
      status = TRC_EXIT_OVER_LIMIT;
    }

  if (max_p99_ns != NO_LIMIT && summary->p99_ns > max_p99_ns)
    {
      g_autofree char *p99 = trc_format_duration (summary->p99_ns);
      g_autofree char *limit = trc_format_duration (max_p99_ns);

      /* Translators: the source of the frames, and two durations. */
      trc_complain (_ ("%s: the 99th percentile is %s, and --max-p99 is %s"), source->name, p99,
                    limit);
      status = TRC_EXIT_OVER_LIMIT;
    }

  return status;
}

/* A frame that never ends has no duration, so it slips through a filter such as dur>20ms. */
static gboolean
hides_hang (const TrcFrameSource *source, const TrcFrameSummary *summary)
{
  const GArray *slow = summary->matching;
  guint last = summary->slow.end - 1;

  return summary->slow.end > summary->slow.first && source->reports == NULL &&
         trc_frame_source_is_unfinished (source, trc_frame_source_get_slow (source, last)->index) &&
         (slow->len == 0 || g_array_index (slow, guint32, slow->len - 1) != last);
}

/* Whether the limits hold even if every doubt was a stall. If not, says where the first is. */
static gboolean
is_fully_judged (const TrcModel *model,
                 const TrcFrameSource *source,
                 const TrcFrameSummary *summary)
{
  const GArray *slow = summary->matching;
  gboolean may_be_too_many =
      max_slow != NO_LIMIT && slow->len + summary->doubts.end - summary->doubts.first > max_slow;

  if (hides_hang (source, summary))
    {
      /* Translators: %s is the source of the frames. */
      trc_complain (_ ("%s: the filter leaves out a frame that never ended"), source->name);
      return FALSE;
    }

  if (source->n_strays > 0)
    {
      /* Translators: %s is the source of the frames. */
      trc_complain (_ ("%s: frames with stray times are left out, so the limit cannot be checked"),
                    source->name);
      return FALSE;
    }

  if (!trc_frame_source_is_judged (source) && summary->frames.end > summary->frames.first &&
      (trc_frame_source_is_unfinished (source, summary->frames.end - 1) ||
       (max_slow != NO_LIMIT && summary->max_ns > LONGEST_BUDGET_NS)))
    {
      /* Translators: %s is the source of the frames. */
      trc_complain (_ ("%s: there are too few frames to estimate the budget; give --budget"),
                    source->name);
      return FALSE;
    }

  for (guint i = summary->doubts.first; i < summary->doubts.end; i++)
    {
      const TrcDoubt *doubt = trc_frame_source_get_doubt (source, i);
      g_autofree char *time = NULL;

      if (!may_be_too_many &&
          (max_p99_ns == NO_LIMIT || (doubt->type != TRC_DOUBT_UNFINISHED &&
                                      trc_range_get_length (doubt->time) <= max_p99_ns)))
        continue;

      time = trc_format_time (doubt->time.begin_ns - model->time.begin_ns, TRC_NS_PER_MS);
      /* Translators: the source of the frames, a time, and a sentence that gives the reason. */
      trc_complain (_ ("%s: the limit cannot be checked at %s. %s"), source->name, time,
                    trc_doubt_describe (doubt));
      return FALSE;
    }

  return TRUE;
}

/* Takes over @names. */
static void
offer_names (const char *introduction, GPtrArray *names)
{
  if (names->len > 0)
    trc_complain ("%s", introduction);
  for (guint i = 0; i < names->len; i++)
    trc_complain ("  %s", (const char *) names->pdata[i]);

  g_ptr_array_unref (names);
}

static void
explain_no_frames (const TrcModel *model)
{
  g_autoptr (GPtrArray) similar =
      frame_options.mark != NULL ? trc_list_similar_names (model, frame_options.mark) : NULL;

  if (frame_options.mark != NULL)
    trc_complain (_ ("No mark is called “%s”"), frame_options.mark);
  else
    trc_complain ("%s", _ ("No frames were found in this trace"));

  if (similar != NULL && similar->len > 0)
    offer_names (_ ("These names come close:"), g_steal_pointer (&similar));
  else
    offer_names (_ ("These marks are the most regular; choose one with --mark:"),
                 trc_list_regular_names (model, NULL));
}

static TrcExitStatus
run (const TrcRequest *request)
{
  g_autoptr (TrcFrames) frames =
      trc_frames_analyse (trc_document_get_model (request->document), frame_options, NULL);
  TrcExitStatus status = TRC_EXIT_DONE;
  g_autoptr (TrcCsv) csv = request->csv ? trc_csv_new_for_stdout () : NULL;
  gboolean has_limit = max_slow != NO_LIMIT || max_p99_ns != NO_LIMIT;
  gboolean has_enough = FALSE, can_pass = frames->n_left_out == 0;
  guint n_printed = 0, n_hidden = 0;

  if (frames->sources->len == 0)
    explain_no_frames (request->model);
  if (frames->sources->len == 0 && frame_options.mark != NULL)
    return TRC_EXIT_USAGE;

  if (frames->n_left_out > 0)
    trc_complain (_ ("Only the first %'u sources of frames were analysed"), frames->sources->len);

  if (csv != NULL)
    trc_csv_add_slow_frame_headings (csv);

  for (guint i = 0; i < frames->sources->len; i++)
    {
      const TrcFrameSource *source = frames->sources->pdata[i];
      g_autoptr (TrcFrameSummary) summary = NULL;
      const GArray *slow;

      if (!trc_selection_has_frame_source (&request->selection, source))
        continue;

      summary = trc_frame_summary_new (source, &request->selection, NULL);
      slow = summary->matching;
      n_hidden += summary->slow.end - summary->slow.first - slow->len;
      if (n_printed++ > 0 && !request->json && !request->csv)
        puts ("\n");

      if (request->json)
        trc_print_frames_as_json (source, summary);
      else if (csv != NULL)
        for (guint j = 0; j < slow->len; j++)
          trc_csv_add_slow_frame (csv, source, g_array_index (slow, guint32, j));
      else
        trc_print_frames (request, source, summary);

      has_enough |= summary->n_measured >= MIN_FRAMES_TO_PASS &&
                    (max_slow == NO_LIMIT || trc_frame_source_is_judged (source));
      if (check_limits (source, summary) != TRC_EXIT_DONE)
        status = TRC_EXIT_OVER_LIMIT;
      else if (has_limit)
        can_pass &= is_fully_judged (request->model, source, summary);
    }

  if (n_hidden > 0)
    trc_complain (ngettext ("The filter leaves out %'u slow frame",
                            "The filter leaves out %'u slow frames", n_hidden),
                  n_hidden);
  if (n_printed == 0 && frames->sources->len > 0)
    trc_complain ("%s", _ ("The filter leaves out every process that has frames"));

  if (status != TRC_EXIT_DONE || !has_limit)
    return status;

  if (!has_enough)
    {
      trc_complain ("%s", _ ("There are too few frames to check the limit against"));
      return TRC_EXIT_FAILED;
    }

  return trc_gate_can_pass (request->document, request->selection.range) && can_pass
             ? TRC_EXIT_DONE
             : TRC_EXIT_FAILED;
}

static const GOptionEntry options[] = {
  { "mark", 0, 0, G_OPTION_ARG_FILENAME, &frame_options.mark,
    /* Translators: a span is a mark with a duration, an instant one without. */
    N_ ("Take the spans or instants of this name as the frames"), N_ ("NAME") },
  { "budget", 0, 0, G_OPTION_ARG_CALLBACK, parse_budget_cb,
    /* Translators: keep the decimal point and the units. */
    N_ ("The time that a frame may take, such as 16.7ms or 144Hz"), N_ ("TIME") },
  { "max-p99", 0, 0, G_OPTION_ARG_CALLBACK, parse_max_p99_cb,
    N_ ("Exit with 3 if the 99th percentile is longer"), N_ ("TIME") },
  { "max-slow", 0, 0, G_OPTION_ARG_CALLBACK, parse_max_slow_cb,
    N_ ("Exit with 3 if more frames are slow"), N_ ("COUNT") },
  { NULL },
};

const TrcCommand trc_frames_command = { .name = "frames",
                                        .summary = N_ ("Say which frames were slow, and why"),
                                        .run = run,
                                        .options = options,
                                        .filtered = TRC_FILTER_MARKS };
