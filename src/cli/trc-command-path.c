#include "analysis/path/trc-path-text.h"
#include "cli/trc-command.h"

#define NOT_GIVEN G_MININT64
#define MAX_LISTED 20u

static gint64 tid_option = NOT_GIVEN;
static gint64 pid_option = NOT_GIVEN;
static gint64 nth_option = NOT_GIVEN;

static const GOptionEntry options[] = {
  { "tid", 0, 0, G_OPTION_ARG_INT64, &tid_option, N_ ("The thread whose time is followed"), "N" },
  { "pid", 0, 0, G_OPTION_ARG_INT64, &pid_option,
    N_ ("Its process, if several threads have that id"), "N" },
  { "nth", 0, 0, G_OPTION_ARG_INT64, &nth_option, N_ ("Which of several such threads, from 1"),
    "N" },
  { NULL },
};

static gboolean
check_options (void)
{
  if (tid_option == NOT_GIVEN)
    trc_complain (_ ("Name a thread with --tid; “tracery-cli threads” lists them"));

  return tid_option != NOT_GIVEN;
}

static GPtrArray *
list_candidates (const TrcModel *model, TrcRange range)
{
  GPtrArray *threads = g_ptr_array_new ();

  for (guint i = 0; i < model->threads->len; i++)
    {
      TrcThread *thread = model->threads->pdata[i];

      if (thread->tid == tid_option &&
          (pid_option == NOT_GIVEN || thread->process->pid == pid_option) &&
          thread->life.begin_ns <= range.end_ns && thread->life.end_ns >= range.begin_ns)
        g_ptr_array_add (threads, thread);
    }

  return threads;
}

/* Complains unless the options name one thread. */
static const TrcThread *
choose_thread (const TrcRequest *request)
{
  g_autoptr (GPtrArray) threads = list_candidates (request->model, request->selection.range);
  g_autofree char *tid = g_strdup_printf ("%" G_GINT64_FORMAT, tid_option);

  if (nth_option == NOT_GIVEN ? threads->len == 1 : nth_option >= 1 && nth_option <= threads->len)
    return threads->pdata[nth_option == NOT_GIVEN ? 0 : nth_option - 1];

  if (threads->len == 0)
    trc_complain (pid_option == NOT_GIVEN
                      ? _ ("There is no thread %s in the range; “tracery-cli threads” lists them")
                      : _ ("That process has no thread %s in the range; “tracery-cli threads” "
                           "lists them"),
                  tid);
  else
    trc_complain (_ ("Choose one of the threads with the id %s, by --pid, --nth or a range:"), tid);

  for (guint i = 0; i < MIN (threads->len, MAX_LISTED); i++)
    {
      const TrcThread *thread = threads->pdata[i];
      g_autofree char *name = trc_path_dup_thread_name (thread);
      g_autofree char *process = trc_process_dup_name (thread->process);
      g_autofree char *pid = thread->process->pid >= 0
                                 ? g_strdup_printf (" %" G_GINT64_FORMAT, thread->process->pid)
                                 : g_strdup ("");

      trc_complain ("--nth %u: %s · %s%s", i + 1, name, process, pid);
    }

  return NULL;
}

/* Returns the function of the longest piece of @step, whose pieces begin at *@next. */
static const TrcPathFunction *
take_function (const TrcPath *path, const TrcPathStep *step, guint *next)
{
  const TrcPathPiece *longest = trc_path_get_piece (path, *next);

  for (; *next < path->pieces->len; ++*next)
    {
      const TrcPathPiece *piece = trc_path_get_piece (path, *next);

      if (piece->place.time.begin_ns >= step->time.end_ns)
        break;
      if (trc_range_get_length (piece->place.time) > trc_range_get_length (longest->place.time))
        longest = piece;
    }

  return longest->function;
}

static void
print_json (const TrcPath *path)
{
  g_auto (TrcJson) json = { 0 };

  for (guint i = 0, piece = 0; i < path->steps->len; i++)
    {
      const TrcPathStep *step = trc_path_get_step (path, i);
      const TrcPathFunction *function = take_function (path, step, &piece);

      trc_json_begin_object (&json, NULL);
      trc_json_add_signed (&json, "ts", step->time.begin_ns);
      trc_json_add_signed (&json, "dur", trc_range_get_length (step->time));
      trc_json_add_id (&json, "pid", step->thread->process->pid);
      trc_json_add_id (&json, "tid", step->thread->tid);
      trc_json_add_string (&json, "name", step->thread->name);
      trc_json_add_string (&json, "state", trc_path_get_state_word (step->state));
      trc_json_add_string (&json, "function", function->name);
      trc_json_add_unsigned (&json, "depth", step->depth);
      trc_json_add_string (&json, "end", trc_path_get_end_word (step->end));
      trc_json_add_string (&json, "source", step->source);
      trc_json_add_boolean (&json, "guess", trc_path_step_has_guess (step));
      trc_json_end_object (&json);
    }
}

static void
add_optional (TrcTextTable *table, const char *text)
{
  trc_text_table_add (table, text != NULL ? text : "");
}

static void
print_steps (const TrcRequest *request, const TrcPath *path)
{
  static const TrcTextColumn columns[] = {
    { N_ ("Time"), TRUE, "ts" },
    { N_ ("Duration"), TRUE, "dur" },
    { N_ ("PID"), TRUE, "pid" },
    { N_ ("TID"), TRUE, "tid" },
    { N_ ("Thread"), FALSE, "name" },
    { N_ ("State"), FALSE, "state" },
    { N_ ("Function"), FALSE, "function" },
    { .key = "depth", .is_number = TRUE },
    { .key = "end" },
    { .key = "source" },
    { .key = "guess", .is_number = TRUE },
  };
  /* People read the last four in the state. */
  g_autoptr (TrcTextTable) table =
      trc_request_new_table (request, columns, G_N_ELEMENTS (columns) - (request->csv ? 0 : 4));

  for (guint i = 0, piece = 0; i < path->steps->len; i++)
    {
      const TrcPathStep *step = trc_path_get_step (path, i);
      const TrcPathFunction *function = take_function (path, step, &piece);

      trc_request_add_time (request, table, step->time.begin_ns);
      trc_text_table_add_duration (table, trc_range_get_length (step->time));
      trc_text_table_add_id (table, step->thread->process->pid);
      trc_text_table_add_id (table, step->thread->tid);
      add_optional (table, step->thread->name);
      trc_text_table_take (table, request->csv ? g_strdup (trc_path_get_state_word (step->state))
                                               : trc_path_function_describe_state (function));
      add_optional (table, function->name);
      if (!request->csv)
        continue;

      trc_text_table_add_count (table, step->depth);
      add_optional (table, trc_path_get_end_word (step->end));
      add_optional (table, step->source);
      trc_text_table_add_count (table, trc_path_step_has_guess (step));
    }
}

static void
add_sum (TrcTextTable *table, const TrcPath *path, gint64 time_ns, const TrcThread *thread)
{
  trc_text_table_add_duration (table, time_ns);
  trc_text_table_take (table, trc_path_format_share (path, time_ns));
  trc_text_table_take (table, trc_path_dup_thread_name (thread));
}

static void
print_threads (const TrcPath *path)
{
  static const TrcTextColumn columns[] = {
    { N_ ("Total"), TRUE }, { N_ ("Share"), TRUE }, { N_ ("Thread") },
    { N_ ("Process") },     { N_ ("Details") },
  };
  g_autoptr (TrcTextTable) table = trc_text_table_new (columns, G_N_ELEMENTS (columns));

  printf ("\n%s\n", _ ("By thread:"));
  for (guint i = 0; i < MIN (path->threads->len, MAX_LISTED); i++)
    {
      const TrcPathThread *sum = path->threads->pdata[i];

      add_sum (table, path, sum->time_ns, sum->thread);
      trc_text_table_take (table, trc_process_dup_name (sum->thread->process));
      trc_text_table_take (table, trc_path_thread_describe_states (sum));
    }
}

static void
print_functions (const TrcPath *path)
{
  static const TrcTextColumn columns[] = {
    { N_ ("Total"), TRUE }, { N_ ("Share"), TRUE }, { N_ ("Thread") },
    { N_ ("State") },       { N_ ("Function") },
  };
  g_autoptr (TrcTextTable) table = trc_text_table_new (columns, G_N_ELEMENTS (columns));

  printf ("\n%s\n", _ ("By function:"));
  for (guint i = 0; i < MIN (path->functions->len, MAX_LISTED); i++)
    {
      const TrcPathFunction *function = path->functions->pdata[i];

      add_sum (table, path, function->time_ns, function->thread);
      trc_text_table_take (table, trc_path_function_describe_state (function));
      add_optional (table, function->name);
    }
}

static void
print_rest (guint length)
{
  guint n_more = length - MIN (length, MAX_LISTED);

  if (n_more == 0)
    return;

  printf (ngettext ("%'u more", "%'u more", n_more), n_more);
  putchar ('\n');
}

/* The filter chooses among the steps, by their states. */
static TrcPath *
find_path (const TrcRequest *request, const TrcThread *thread)
{
  TrcModel *model = trc_document_get_model (request->document);
  TrcRange range = request->selection.range;
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (TrcPathStep));
  guint n_kept = 0;

  range.begin_ns = MAX (range.begin_ns, MAX (model->time.begin_ns, thread->life.begin_ns));
  range.end_ns = MIN (range.end_ns, MIN (model->time.end_ns, thread->life.end_ns));
  trc_path_walk (model, thread, range, steps, NULL);

  for (guint i = 0; i < steps->len; i++)
    {
      TrcPathStep step = g_array_index (steps, TrcPathStep, i);

      if (request->selection.matches == NULL ||
          (step.mark != TRC_MARK_NONE &&
           trc_selection_matches_id (&request->selection, model, step.mark)))
        g_array_index (steps, TrcPathStep, n_kept++) = step;
    }

  return trc_path_new_for_steps (model, g_array_set_size (steps, n_kept), NULL);
}

static TrcExitStatus
run (const TrcRequest *request)
{
  const TrcThread *thread = choose_thread (request);
  g_autoptr (TrcPath) path = NULL;

  if (thread == NULL)
    return TRC_EXIT_USAGE;

  if (thread->states == NULL)
    {
      trc_complain (_ ("The trace does not say when this thread ran or waited. That takes the "
                       "scheduler’s events, or a recording."));
      return TRC_EXIT_FAILED;
    }

  path = find_path (request, thread);
  if (request->json)
    print_json (path);
  else
    print_steps (request, path);

  if (!request->json && !request->csv && path->steps->len > 0)
    {
      print_threads (path);
      print_rest (path->threads->len);
      print_functions (path);
      print_rest (path->functions->len);
    }

  return TRC_EXIT_DONE;
}

const TrcCommand trc_path_command = {
  .name = "path",
  .summary = N_ ("Follow a thread’s waits to whoever caused them"),
  .run = run,
  .options = options,
  .check_options = check_options,
};
