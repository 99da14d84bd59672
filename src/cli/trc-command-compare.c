#include "analysis/compare/trc-comparison-report.h"
#include "analysis/compare/trc-comparison-text.h"
#include "analysis/compare/trc-run-folder.h"
#include "cli/trc-gate.h"
#include "cli/trc-report-printer.h"

/* Of the lines that are unsure, standard error explains this many. */
#define MAX_DOUBTS_NAMED 10

static char *by;
static gboolean of_runs;
static char *limit_text;
static double limit = TRC_USUAL_LIMIT;

typedef struct
{
  GPtrArray *sides[2]; /* TrcRunFigures. */
  gboolean has_unread;
  gboolean can_pass;
} Runs;

static void
clear_runs (Runs *self)
{
  g_ptr_array_unref (self->sides[TRC_BEFORE]);
  g_ptr_array_unref (self->sides[TRC_AFTER]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Runs, clear_runs)

static gboolean
parse_limit_cb (const char *option, const char *text, gpointer user_data, GError **error)
{
  char *unit;

  limit = g_ascii_strtod (text, &unit) / 100;
  if (unit == text || !g_str_equal (unit + strspn (unit, " "), "%") || !isfinite (limit) ||
      limit < 0)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   /* Translators: keep the decimal point. */
                   _ ("“%s” is no limit; write a percentage, such as 10%% or 2.5%%"), text);
      return FALSE;
    }

  g_free (limit_text);
  limit_text = g_strdup (text);
  return TRUE;
}

/* Only the figures are kept, so that one trace at a time is in memory. */
static TrcExitStatus
add_run (Runs *self, TrcSide side, TrcRequest request, const char *path)
{
  TrcExitStatus status = trc_request_load (&request, (char *[]){ (char *) path, NULL });

  if (status == TRC_EXIT_DONE)
    {
      TrcRunFigures *figures =
          trc_run_figures_new (trc_document_get_model (request.document), &request.selection,
                               (TrcRunOptions){ by }, NULL, NULL);

      g_ptr_array_add (self->sides[side], figures);
      if (limit_text != NULL && !trc_gate_can_pass (request.document, request.selection.range))
        self->can_pass = FALSE;

      if (limit_text != NULL && figures->lines->len == 0)
        {
          /* Translators: %s is a file. */
          trc_complain (_ ("%s holds nothing to compare, so the limit cannot be checked"), path);
          self->can_pass = FALSE;
        }
    }

  trc_request_clear (&request);
  return status;
}

static TrcExitStatus
add_folder (Runs *self, TrcSide side, const TrcRequest *request)
{
  g_autoptr (GFile) folder = g_file_new_for_path (request->arguments[side]);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) files = trc_list_runs (folder, NULL, &error);

  if (files == NULL)
    {
      trc_complain ("%s", error->message);
      return TRC_EXIT_FAILED;
    }

  for (guint i = 0; i < files->len; i++)
    {
      const char *path = g_file_peek_path (files->pdata[i]);
      TrcExitStatus status = add_run (self, side, *request, path);

      if (status == TRC_EXIT_USAGE)
        return status;
      if (status == TRC_EXIT_DONE)
        continue;

      /* Translators: %s is a file. */
      trc_complain (_ ("The run %s is left out"), path);
      self->has_unread = TRUE;
    }

  return self->sides[side]->len > 0 ? TRC_EXIT_DONE : TRC_EXIT_FAILED;
}

static gboolean
check_field (const Runs *self)
{
  guint64 n_with = 0, n_without = 0;

  for (TrcSide side = TRC_BEFORE; side <= TRC_AFTER; side++)
    for (guint i = 0; i < self->sides[side]->len; i++)
      {
        const TrcRunFigures *figures = self->sides[side]->pdata[i];

        n_with += figures->statistics->n_marks;
        n_without += figures->statistics->n_without_field;
      }

  return trc_check_field (by, n_with, n_without);
}

static void
print_comparison (const TrcRequest *request, TrcComparison *comparison)
{
  g_autoptr (TrcReport) report = trc_report_comparison (comparison);
  g_autoptr (GPtrArray) notes = trc_comparison_list_notes (comparison);
  g_autofree char *summary = trc_comparison_describe (comparison);

  trc_request_print_report (request, report);
  if (!request->json && !request->csv && comparison->changes->len > 0)
    printf ("\n%s\n", summary);

  for (guint i = 0; i < notes->len; i++)
    trc_complain ("%s", (const char *) notes->pdata[i]);
}

/* Names all that is past the limit, or else what could not be judged. */
static void
explain_lines (const TrcComparison *comparison)
{
  guint n_doubts = 0;

  for (guint i = 0; i < comparison->changes->len; i++)
    {
      const TrcChange *change = &g_array_index (comparison->changes, TrcChange, i);
      g_autofree char *title = NULL;
      g_autofree char *text = NULL;

      if (change->type == TRC_LINE_FUNCTION)
        continue;
      if (comparison->answer == TRC_ANSWER_OVER_LIMIT
              ? !change->is_over_limit
              : !change->bars_pass &&
                    (change->doubt == TRC_CHANGE_DOUBT_NONE || ++n_doubts > MAX_DOUBTS_NAMED))
        continue;

      title = trc_change_dup_title (change);
      text =
          change->is_over_limit ? trc_change_describe_reason (change) : trc_change_explain (change);
      if (!change->is_over_limit)
        trc_complain ("%s: %s", title, text);
      else if (change->verdict == TRC_VERDICT_NEW)
        /* Translators: a name, and the limit. */
        trc_complain (_ ("%s is new work that adds more time than --fail-above %s allows"), title,
                      limit_text);
      else
        /* Translators: a name, its change such as "Median +12%", and the limit. */
        trc_complain (_ ("%s is slower (%s), and --fail-above is %s"), title, text, limit_text);
    }
}

static TrcExitStatus
check_limit (const TrcComparison *comparison)
{
  explain_lines (comparison);

  if (comparison->answer == TRC_ANSWER_PASS)
    return TRC_EXIT_DONE;
  if (comparison->answer == TRC_ANSWER_OVER_LIMIT)
    return TRC_EXIT_OVER_LIMIT;

  if (comparison->answer == TRC_ANSWER_NOTHING_SHARED)
    trc_complain ("%s", _ ("The traces have no marks in common to check the limit against"));
  else
    trc_complain (_ ("These runs do not show whether --fail-above %s is kept"), limit_text);
  if (!of_runs && comparison->answer > TRC_ANSWER_OTHER_LENGTH)
    trc_complain (
        "%s", _ ("To compare several runs, put those of each side in a folder and give --runs"));

  return TRC_EXIT_FAILED;
}

static TrcExitStatus
run (const TrcRequest *request)
{
  g_auto (Runs) runs = { .can_pass = TRUE };
  g_autoptr (TrcComparison) comparison = NULL;
  TrcExitStatus status = TRC_EXIT_DONE;

  for (TrcSide side = TRC_BEFORE; side <= TRC_AFTER; side++)
    runs.sides[side] = trc_runs_new ();

  for (TrcSide side = TRC_BEFORE; side <= TRC_AFTER && status == TRC_EXIT_DONE; side++)
    status = of_runs ? add_folder (&runs, side, request)
                     : add_run (&runs, side, *request, request->arguments[side]);

  if (status != TRC_EXIT_DONE)
    return status;
  if (!check_field (&runs))
    return TRC_EXIT_USAGE;

  comparison = trc_comparison_new (runs.sides, limit, NULL);
  print_comparison (request, comparison);
  if (limit_text != NULL)
    status = check_limit (comparison);

  return status == TRC_EXIT_DONE && (runs.has_unread || !runs.can_pass) ? TRC_EXIT_FAILED : status;
}

static const GOptionEntry options[] = {
  { "runs", 0, 0, G_OPTION_ARG_NONE, &of_runs,
    N_ ("BEFORE and AFTER are folders, in which each trace is one run"), NULL },
  { "by", 0, 0, G_OPTION_ARG_FILENAME, &by,
    /* Translators: do not translate the quoted words. */
    N_ ("Group by a key of the filter, such as “process”, or by an event’s field"), N_ ("KEY") },
  { "fail-above", 0, 0, G_OPTION_ARG_CALLBACK, parse_limit_cb,
    N_ ("Exit with 3 if anything is worse by more than this, such as 10%, and with 1 if that is "
        "not known"),
    N_ ("PERCENTAGE") },
  { NULL },
};

const TrcCommand trc_compare_command = {
  .name = "compare",
  .summary = N_ ("Say what became slower or faster between two traces"),
  .run = run,
  .options = options,
  .usage = N_ ("BEFORE AFTER"),
  .n_traces = 2,
  .filtered = TRC_FILTER_MARKS | TRC_FILTER_SAMPLES | TRC_FILTER_STACKS,
};
