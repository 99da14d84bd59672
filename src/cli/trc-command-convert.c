#include <glib-unix.h>
#include <signal.h>

#include "analysis/convert/trc-conversion.h"
#include "cli/trc-command.h"

static char *format_name;
static char *output_path;
static gboolean keeps_private;

static const GOptionEntry options[] = {
  { "to", 0, 0, G_OPTION_ARG_STRING, &format_name,
    N_ ("The format to write: ctf, sysprof or chrome-json"), N_ ("FORMAT") },
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
    N_ ("The file to write; for CTF, the folder"), N_ ("OUT") },
  { "keep-private", 0, 0, G_OPTION_ARG_NONE, &keeps_private,
    N_ ("With a range or filter, still keep the environment, arguments and other processes"),
    NULL },
  { NULL },
};

typedef struct
{
  TrcConversion conversion;
  GCancellable *cancellable;
  TrcConversionReport *report;
  GError *error;
  atomic_bool is_done;
} Job;

static const TrcSinkFormat *
find_format (void)
{
  const TrcSinkFormat *const *format = trc_conversion_get_formats ();

  while (*format != NULL && g_strcmp0 ((*format)->name, format_name) != 0)
    format++;

  return *format;
}

static gboolean
check_options (void)
{
  if (find_format () == NULL)
    trc_complain ("%s", _ ("Choose a format with --to: ctf, sysprof or chrome-json"));
  else if (output_path == NULL || *output_path == '\0' || g_str_equal (output_path, "-"))
    trc_complain ("%s", _ ("Name the file or folder to write with -o"));
  else
    return TRUE;

  return FALSE;
}

static gpointer
convert (gpointer data)
{
  Job *job = data;

  job->report = trc_conversion_run (&job->conversion, job->cancellable, &job->error);
  job->is_done = TRUE;
  g_main_context_wakeup (NULL);
  return NULL;
}

static gboolean
interrupt_cb (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return G_SOURCE_CONTINUE;
}

/* The main thread only waits for a signal, so that an interrupted run leaves no draft behind. */
static void
run_job (Job *job)
{
  guint sources[] = { g_unix_signal_add (SIGINT, interrupt_cb, job->cancellable),
                      g_unix_signal_add (SIGTERM, interrupt_cb, job->cancellable) };
  GThread *thread = g_thread_new ("convert", convert, job);

  while (!job->is_done)
    g_main_context_iteration (NULL, TRUE);

  g_thread_join (thread);
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    g_source_remove (sources[i]);
}

static TrcExitStatus
run (const TrcRequest *request)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autofree char *name = g_filename_display_name (output_path);
  gboolean is_excerpt = trc_selection_is_filtered (&request->selection) ||
                        !trc_range_equal (request->selection.range, TRC_RANGE_ALL);
  Job job = { { request->document, request->selection, find_format (), output_path,
                .omits_private = is_excerpt && !keeps_private },
              cancellable };

  run_job (&job);

  if (job.error != NULL)
    {
      trc_complain (_ ("“%s” was not written: %s"), name, job.error->message);
      g_error_free (job.error);
      return TRC_EXIT_FAILED;
    }

  for (char **line = job.report->changes; *line != NULL; line++)
    trc_complain ("%s: %s", name, *line);

  if (job.report->private_parts[0] != NULL)
    trc_complain ("%s: %s", name, _ ("These were left out as private; --keep-private keeps them"));
  for (char **line = job.report->private_parts; *line != NULL; line++)
    trc_complain ("  %s", *line);

  trc_conversion_report_free (job.report);
  return TRC_EXIT_DONE;
}

const TrcCommand trc_convert_command = {
  .name = "convert",
  .summary = N_ ("Write traces in another format, merged and trimmed"),
  .run = run,
  .options = options,
  .check_options = check_options,
};
