#include "analysis/findings/trc-markdown-report.h"
#include "analysis/findings/trc-recording.h"
#include "cli/trc-command.h"

#define NO_FRAME (-1)

static TrcFrameOptions frame_options;
static gint64 chosen_frame = NO_FRAME;

static gboolean
parse_budget_cb (const char *option, const char *text, gpointer user_data, GError **error)
{
  return trc_budget_parse (text, &frame_options.budget_ns, error);
}

static gboolean
parse_frame_cb (const char *option, const char *text, gpointer user_data, GError **error)
{
  return g_ascii_string_to_signed (text, 10, 0, G_MAXUINT, &chosen_frame, error);
}

static void
add_place (TrcJson *json, const TrcRow *row, TrcRange time)
{
  trc_json_add_optional (json, "ts", time.begin_ns);
  trc_json_add_optional (
      json, "dur", time.begin_ns != TRC_TIME_NONE ? trc_range_get_length (time) : TRC_TIME_NONE);
  trc_json_add_id (json, "pid", row != NULL ? row->process->pid : TRC_ID_NONE);
  trc_json_add_id (json, "tid",
                   row != NULL && row->thread != NULL ? row->thread->tid : TRC_ID_NONE);
}

static void
add_finding (TrcJson *json, const TrcFinding *finding)
{
  static const char *const types[] = {
    [TRC_FINDING_STALL] = "stall",
    [TRC_FINDING_CAUSE] = "cause",
    [TRC_FINDING_DOUBT] = "doubt",
    [TRC_FINDING_LAUNCH] = "launch",
    [TRC_FINDING_CRITICAL_PATH] = "critical_path",
    [TRC_FINDING_FUNCTION] = "function",
    [TRC_FINDING_WORK] = "work",
    [TRC_FINDING_GPU] = "gpu",
    [TRC_FINDING_CPU] = "cpu",
    [TRC_FINDING_WAIT] = "wait",
    [TRC_FINDING_OUTLIER] = "outlier",
  };

  trc_json_begin_object (json, NULL);
  trc_json_add_string (json, "type", types[finding->type]);
  trc_json_add_string (json, "text", finding->text);
  trc_json_add_string (json, "name", finding->name);
  trc_json_add_optional (json, "cost", finding->cost_ns);
  add_place (json, finding->row, finding->time);
  trc_json_add_optional (json, "frame", finding->source != NULL ? finding->frame : TRC_TIME_NONE);

  trc_json_begin_array (json, "stack");
  for (char **name = finding->stack; name != NULL && *name != NULL; name++)
    trc_json_add_string (json, NULL, *name);
  trc_json_end_array (json);
  trc_json_end_object (json);
}

static void
print_json (const TrcFindings *findings)
{
  static const char *const conclusions[] = { [TRC_CONCLUSION_UNKNOWN] = "unknown",
                                             [TRC_CONCLUSION_HEALTHY] = "healthy",
                                             [TRC_CONCLUSION_STALLS] = "stalls",
                                             [TRC_CONCLUSION_TIME] = "time" };
  const TrcProblems *problems = trc_document_get_problems (findings->document);
  g_autoptr (GArray) facts = trc_list_recording_facts (findings, FALSE);
  g_auto (TrcJson) json = { 0 };

  trc_json_begin_object (&json, NULL);
  trc_json_add_string (&json, "verdict", conclusions[findings->conclusion]);
  trc_json_add_string (&json, "headline", findings->headline);
  trc_json_add_string (&json, "summary", findings->summary);
  trc_json_add_optional (&json, "begin", findings->range.begin_ns);
  trc_json_add_optional (&json, "end", findings->range.end_ns);
  trc_json_add_signed (&json, "lost", findings->lost_ns);
  trc_json_add_unsigned (&json, "stalls", findings->n_stalls);
  trc_json_add_boolean (&json, "estimated", findings->is_estimate);

  trc_json_begin_array (&json, "findings");
  for (guint i = 0; i < findings->findings->len; i++)
    add_finding (&json, trc_findings_get (findings, i));
  trc_json_end_array (&json);

  trc_json_begin_object (&json, "recording");
  for (guint i = 0; i < facts->len; i++)
    trc_json_add_string (&json, g_array_index (facts, TrcRecordingFact, i).key,
                         g_array_index (facts, TrcRecordingFact, i).value);
  trc_json_end_object (&json);

  trc_json_begin_array (&json, "problems");
  for (guint i = 0; i < trc_problems_get_length (problems); i++)
    trc_json_add_string (&json, NULL, trc_problems_get (problems, i)->description);
  trc_json_end_array (&json);
  trc_json_end_object (&json);
}

/* Returns NULL if no selected source has such a slow frame. */
static char *
describe_stall (const TrcRequest *request, const TrcFindings *findings)
{
  for (guint i = 0; i < findings->frames->sources->len; i++)
    {
      const TrcFrameSource *source = findings->frames->sources->pdata[i];
      const TrcStall *stall = trc_frame_source_lookup_stall (source, (guint) chosen_frame);

      if (stall != NULL && trc_selection_has_frame_source (&request->selection, source))
        return trc_stall_to_markdown (stall, source, findings);
    }

  return NULL;
}

static TrcExitStatus
run (const TrcRequest *request)
{
  g_autoptr (TrcFrames) frames = NULL;
  g_autoptr (TrcFindings) findings = NULL;
  g_autofree char *text = NULL;

  if (request->csv || (request->json && chosen_frame != NO_FRAME))
    {
      trc_complain ("%s", request->csv ? _ ("A report is Markdown or JSON, not CSV")
                                       : _ ("For one stall as JSON, use “tracery-cli frames”"));
      return TRC_EXIT_USAGE;
    }

  frames = trc_frames_analyse (trc_document_get_model (request->document), frame_options, NULL);
  if (frames->sources->len == 0 && frame_options.mark != NULL)
    {
      trc_complain (_ ("No mark is called “%s”"), frame_options.mark);
      return TRC_EXIT_USAGE;
    }

  findings = trc_findings_new (request->document, frames, &request->selection, NULL);
  if (request->json)
    {
      print_json (findings);
      return TRC_EXIT_DONE;
    }

  text = chosen_frame != NO_FRAME ? describe_stall (request, findings)
                                  : trc_findings_to_markdown (findings);
  if (text == NULL)
    {
      trc_complain (_ ("Frame %u is not a slow frame"), (guint) chosen_frame);
      return TRC_EXIT_USAGE;
    }

  fputs (text, stdout);
  return TRC_EXIT_DONE;
}

static const GOptionEntry options[] = {
  { "frame", 0, 0, G_OPTION_ARG_CALLBACK, parse_frame_cb,
    N_ ("Report only the stall that has this frame"), N_ ("NUMBER") },
  { "mark", 0, 0, G_OPTION_ARG_FILENAME, &frame_options.mark,
    N_ ("Take the spans or instants of this name as the frames"), N_ ("NAME") },
  { "budget", 0, 0, G_OPTION_ARG_CALLBACK, parse_budget_cb,
    N_ ("The time that a frame may take, such as 16.7ms or 144Hz"), N_ ("TIME") },
  { NULL },
};

const TrcCommand trc_report_command = { .name = "report",
                                        .summary =
                                            N_ ("Say what matters in a trace, for a bug report"),
                                        .run = run,
                                        .options = options };
