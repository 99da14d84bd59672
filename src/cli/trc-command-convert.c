#include <glib-unix.h>
#include <signal.h>

#include "analysis/convert/trc-conversion.h"
#include "cli/trc-command.h"

static char *format_name;
static char *output_path;

static const GOptionEntry options[] = {
  { "to", 0, 0, G_OPTION_ARG_STRING, &format_name,
    N_ ("The format to write: ctf, sysprof or chrome-json"), N_ ("FORMAT") },
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
    N_ ("The file to write; for CTF, the folder"), N_ ("OUT") },
  { NULL },
};

typedef struct
{
  TrcConversion conversion;
  GCancellable *cancellable;
  GStrv omissions;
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

  job->omissions = trc_conversion_run (&job->conversion, job->cancellable, &job->error);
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
  Job job = { { request->document, request->range, request->matches, find_format (), output_path },
              cancellable };

  run_job (&job);

  if (job.error != NULL)
    {
      trc_complain (_ ("“%s” was not written: %s"), name, job.error->message);
      g_error_free (job.error);
      return TRC_EXIT_FAILED;
    }

  for (char **line = job.omissions; *line != NULL; line++)
    trc_complain ("%s: %s", name, *line);

  g_strfreev (job.omissions);
  return TRC_EXIT_DONE;
}

const TrcCommand trc_convert_command = {
  .name = "convert",
  .summary = N_ ("Write traces in another format, merged and trimmed"),
  .run = run,
  .options = options,
  .check_options = check_options,
};
