/* Times a whole load of Perfetto traces, in bytes a second, beside json_verify on Chrome's JSON.
 *
 * Usage: bench-perfetto TRACERY-CLI [TRACE…]
 *
 * Without traces it makes its own. They stay in the folder $KEEP_TRACES, if that is set. */

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "base/trc-sort.h"
#include "trc-perfetto-workload.h"

#define N_RUNS 3
#define N_JSON_EVENTS 500000
#define EXIT_SKIPPED 77

typedef void (*WriteFunc) (GString *trace, guint n_events, guint n_threads);

static const struct
{
  const char *name;
  WriteFunc write;
  guint n_events;
  guint n_threads;
} workloads[] = {
  { "chromium", trc_write_chromium_trace, 400000, 60 },
  { "chromium", trc_write_chromium_trace, 4000000, 60 },
  { "chromium", trc_write_chromium_trace, 100000, 10000 },
  { "chromium", trc_write_chromium_trace, 1000000, 100000 },
  { "android", trc_write_android_trace, 400000, 400 },
  { "android", trc_write_android_trace, 4000000, 400 },
  { "android", trc_write_android_trace, 100000, 10000 },
  { "android", trc_write_android_trace, 1000000, 100000 },
};

static void
write_json (GString *trace, guint n_events, guint n_threads)
{
  g_string_append (trace, "{\"traceEvents\":[");
  for (guint i = 0; i < n_events; i++)
    g_string_append_printf (trace,
                            "%s\n{\"args\":{\"id\":%u},\"cat\":\"toplevel\",\"dur\":%u,"
                            "\"name\":\"LayerTreeHostImpl::Prepare%u\",\"ph\":\"X\",\"pid\":1000,"
                            "\"tid\":%u,\"ts\":%u}",
                            i > 0 ? "," : "", i, i % 97, i % 400, 1000 + i % n_threads, 100 * i);
  g_string_append (trace, "]}\n");
}

/* Takes over @name. */
static char *
save (const char *folder, char *name, WriteFunc write, guint n_events, guint n_threads)
{
  g_autoptr (GString) trace = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  char *path = g_build_filename (folder, name, NULL);

  write (trace, n_events, n_threads);
  g_file_set_contents_full (path, trace->str, (gssize) trace->len, G_FILE_SET_CONTENTS_NONE, 0644,
                            &error);
  g_assert_no_error (error);
  g_free (name);
  return path;
}

/* Prints the median time of a command that reads @path, and returns its megabytes a second. */
static double
measure (const char *const *argv, const char *path)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  g_autofree char *name = g_path_get_basename (path);
  gint64 times_us[N_RUNS];
  double time_us;
  GStatBuf status;

  g_assert_no_errno (g_stat (path, &status));
  g_subprocess_launcher_set_stdin_file_path (launcher, path);

  for (int i = 0; i < N_RUNS; i++)
    {
      gint64 begin_us = g_get_monotonic_time ();
      g_autoptr (GError) error = NULL;
      g_autoptr (GSubprocess) process = g_subprocess_launcher_spawnv (launcher, argv, &error);

      if (process == NULL || !g_subprocess_wait_check (process, NULL, &error))
        g_error ("%s: %s", path, error->message);
      times_us[i] = g_get_monotonic_time () - begin_us;
    }

  time_us = (double) trc_select_percentile (times_us, N_RUNS, 50);
  printf ("%-40s %6.1f MB %6.0f ms %5.0f MB/s", name, (double) status.st_size / 1e6, time_us / 1000,
          (double) status.st_size / time_us);
  return (double) status.st_size / time_us;
}

static void
compare (const char *cli, const char *path, double peer_speed)
{
  double speed = measure ((const char *[]){ cli, "info", path, NULL }, path);

  printf (", %.2f of json_verify's\n", speed / peer_speed);
}

int
main (int argc, char **argv)
{
  g_autofree char *peer = g_find_program_in_path ("json_verify");
  g_autofree char *folder = g_strdup (g_getenv ("KEEP_TRACES"));
  gboolean keeps_traces = folder != NULL;
  g_autofree char *json = NULL;
  double peer_speed;

  if (argc < 2)
    {
      g_printerr ("Usage: %s TRACERY-CLI [TRACE…]\n", argv[0]);
      return EXIT_FAILURE;
    }

  if (peer == NULL)
    {
      printf ("Skipped: json_verify, of the package yajl-tools, is not installed\n");
      return EXIT_SKIPPED;
    }

  folder = keeps_traces ? folder : g_dir_make_tmp ("bench-perfetto-XXXXXX", NULL);
  json = save (folder, g_strdup ("chrome.json"), write_json, N_JSON_EVENTS, 60);
  peer_speed = measure ((const char *[]){ peer, "-q", NULL }, json);
  printf (" for json_verify\n");
  g_unlink (json);

  for (int i = 2; i < argc; i++)
    compare (argv[1], argv[i], peer_speed);

  for (guint i = 0; argc == 2 && i < G_N_ELEMENTS (workloads); i++)
    {
      guint n_events = workloads[i].n_events, n_threads = workloads[i].n_threads;
      g_autofree char *path =
          save (folder,
                g_strdup_printf ("%s-%u-events-%u-threads", workloads[i].name, n_events, n_threads),
                workloads[i].write, n_events, n_threads);

      compare (argv[1], path, peer_speed);
      if (!keeps_traces)
        g_unlink (path);
    }

  if (!keeps_traces)
    g_rmdir (folder);
  return EXIT_SUCCESS;
}
