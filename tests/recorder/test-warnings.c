/* What the recorder makes of a program's standard error, and of a program that hands over. This
 * test is also the program that is recorded. */

#include <fcntl.h>
#include <pty.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "recorder/trc-processes.h"
#include "recorder/trc-warnings-private.h"
#include "support/trc-test.h"

static const char *own_path;

/* A line for each log: "severity domain: message". */
static char *
describe_logs (TrcDocument *document)
{
  const TrcModel *model = trc_document_get_model (document);
  const TrcStore *store = model->marks.store;
  GString *text = g_string_new (NULL);
  g_auto (TrcEvent) event = { 0 };

  for (guint i = 0; i < store->n_chunks; i++)
    for (guint slot = 0; slot < store->chunks[i].length; slot++)
      {
        trc_store_read_event (store, trc_event_id_new (i, slot), &event);
        if (trc_role_table_lookup (model->roles, event.signature)->type == TRC_ROLE_LOG)
          g_string_append_printf (
              text, "%s %s: %s\n", event.signature->name->text,
              trc_field_get_string (trc_event_find_field (&event, "domain"), "?"),
              trc_field_get_string (trc_event_find_field (&event, "message"), "?"));
      }

  return g_string_free (text, FALSE);
}

/* The stream comes a few bytes at a time. */
static TrcDocument *
capture_stream (const char *stream)
{
  const char *path = trc_test_save ("stream.syscap", "", 0);
  int fd = open (path, O_WRONLY | O_CLOEXEC);
  TraceryCaptureWriter *writer = tracery_capture_writer_new (fd, 0, NULL);
  g_autoptr (TrcRedactor) redactor = trc_redactor_new ();
  TrcWarnings *warnings = trc_warnings_new (writer, redactor, getpid ());

  g_free (trc_redactor_dup_command_line (
      redactor, (const char *[]){ "env", "N=1", "given=swordfish", "app", NULL }));
  for (gsize at = 0, length = strlen (stream); at < length; at += 7)
    trc_warnings_take (warnings, stream + at, MIN (length - at, 7));

  trc_warnings_finish (warnings);
  trc_warnings_free (warnings);
  assert_int_equal (tracery_capture_writer_finish (writer, 0), 0);
  tracery_capture_writer_unref (writer);
  close (fd);
  return trc_test_load (path, NULL);
}

static void
test_only_warnings_are_kept (void **state)
{
  g_autoptr (TrcDocument) document = capture_stream (
      "\n(app:99999999): Gtk-\033[1;33mWARNING\033[0m **: \033[34m10:20:30.400\033[0m: too wide\n"
      "** (my app:12): CRITICAL **: 10:20:30.400: f: assertion 'x' failed\n"
      "GLib-GIO-Message: 10:20:30.400: using memory\n"
      "(app:12): GLib-DEBUG: 10:20:30.400: an error of no weight\n"
      "loading /home/ada/error/diary.txt\n"
      "reading error.txt with --no-warn and on_error\n"
      "+ login --warning hunter2\n"
      " 10%\r 20%\r[WARN] slow \xff disk\r\n"
      "a.py:3: DeprecationWarning: old\n"
      "cc: fatal error: unended");

  assert_made_string (describe_logs (document), "warning Gtk: too wide\n"
                                                "critical : f: assertion 'x' failed\n"
                                                "message GLib-GIO: using memory\n"
                                                "warning : [WARN] slow \uFFFD disk\n"
                                                "warning : a.py:3: DeprecationWarning: old\n"
                                                "error : cc: fatal error: unended\n");
}

static void
test_warnings_lose_their_secrets (void **state)
{
  g_autoptr (TrcDocument) document = NULL;

  g_setenv ("SOME_ACCOUNT", "inherited-value", TRUE);
  g_setenv ("DB_PASS", "s3cr", TRUE);
  document = capture_stream ("error 1: swordfish, inherited-value and s3cr\n"
                             "error: GET https://ada:pw@host/?access_token=abc&page=2\n"
                             "error: Authorization: Bearer abc, {\"password\": \"a b\"}\n"
                             "error: HOST=example at width=3, unexpected token )\n");

  assert_made_string (describe_logs (document),
                      "error : error 1: …, … and …\n"
                      "error : error: GET https://ada:…@host/?access_token=…&page=2\n"
                      "error : error: Authorization: … {\"password\": …}\n"
                      "error : error: HOST=… at width=3, unexpected token )\n");
}

static void
test_a_flood_is_limited_and_counted (void **state)
{
  g_autoptr (GString) stream = g_string_new ("warning ");
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *problems = NULL;
  g_autofree char *logs = NULL;
  g_autofree char *count = NULL;
  g_auto (GStrv) lines = NULL;

  for (int i = 0; i < 100000; i++)
    g_string_append_c (stream, 'x');
  for (int i = 0; i < 30000; i++)
    g_string_append (stream, "\nwarning");

  document = capture_stream (stream->str);
  problems = trc_test_describe_problems (document);
  logs = describe_logs (document);
  lines = g_strsplit (g_strchomp (logs), "\n", -1);
  count =
      g_strdup_printf ("too many warnings, and %u were left out", 30001 - g_strv_length (lines));

  assert_int_equal (strlen (lines[0]), strlen ("warning : ") + 1000);
  assert_in_range (g_strv_length (lines), 200, 20000);
  assert_contains (problems, count);
  assert_false (trc_problems_has_damage (trc_document_get_problems (document)));
}

#define RAW_BYTES "\033[1mplain\r\n\t\xff\001\n"

/* The recorded program. */
static int
warn (void)
{
  fprintf (stderr, "%s" RAW_BYTES, isatty (STDERR_FILENO) ? "terminal" : "pipe");
  g_log ("Demo", G_LOG_LEVEL_MESSAGE, "from GLib");
  fputs ("warning: last", stderr);
  return 0;
}

static void
test_standard_error_arrives_as_it_was_written (void **state)
{
  for (int is_terminal = 0; is_terminal < 2; is_terminal++)
    {
      const char *path = trc_test_save ("warned.syscap", "", 0);
      const char *argv[] = {
        g_getenv ("TRACERY_CLI"), "record", "-o", path, "--", own_path, "warn", NULL
      };
      g_autoptr (GString) seen = g_string_new (NULL);
      g_autoptr (TrcDocument) document = NULL;
      struct termios modes = { 0 };
      char buffer[256];
      int fds[2], status;
      GPid pid;

      cfmakeraw (&modes);
      assert_int_equal (is_terminal ? openpty (&fds[0], &fds[1], NULL, &modes, NULL) : pipe (fds),
                        0);
      assert_true (g_spawn_async_with_fds (NULL, (char **) argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                           NULL, NULL, &pid, -1, -1, fds[1], NULL));
      close (fds[1]);
      for (gssize length; (length = read (fds[0], buffer, sizeof buffer)) > 0;)
        g_string_append_len (seen, buffer, length);
      close (fds[0]);

      assert_int_equal (waitpid (pid, &status, 0), pid);
      assert_int_equal (status, 0);
      assert_contains (seen->str, is_terminal ? "terminal" RAW_BYTES : "pipe" RAW_BYTES);
      assert_contains (seen->str, "from GLib\nwarning: last");

      document = trc_test_load (path, NULL);
      assert_made_string (describe_logs (document),
                          "message Demo: from GLib\nwarning : warning: last\n");
    }
}

/* The instance that is running: it answers on its socket until that is closed. */
static int
serve (void)
{
  char byte = 0;

  while (write (3, &byte, 1) == 1 && read (3, &byte, 1) == 1)
    continue;
  return 0;
}

/* The same program, started again. */
static int
hand_over (int fd)
{
  char byte = 0;

  return write (fd, &byte, 1) == 1 && read (fd, &byte, 1) == 1 ? 0 : 1;
}

static char *
record_with_socket (const char *path, const char *program, const char *mode, int fd)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autoptr (GSubprocess) recorder = NULL;
  char *errors = NULL;

  g_subprocess_launcher_take_fd (launcher, dup (fd), 3);
  recorder = g_subprocess_launcher_spawn (launcher, NULL, g_getenv ("TRACERY_CLI"), "record", "-o",
                                          path, "--", "env", "A=1", program, mode, NULL);
  assert_true (g_subprocess_communicate_utf8 (recorder, NULL, NULL, NULL, &errors, NULL));
  return errors;
}

static void
test_a_handover_is_noticed (void **state)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *program = g_strdup_printf ("%s%d", trc_test_save ("single", "", 0), getpid ());
  g_autoptr (GSubprocess) running = NULL;
  const char *path = trc_test_save ("again.syscap", "", 0);
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *problems = NULL;
  g_autofree char *sentence = NULL;
  g_autofree char *handed = NULL;
  g_autofree char *alone = NULL;
  char byte;
  int fds[2];

  assert_int_equal (symlink (own_path, program), 0);
  assert_int_equal (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds), 0);
  g_subprocess_launcher_take_fd (launcher, fds[1], 3);
  running = g_subprocess_launcher_spawn (launcher, NULL, program, "serve", NULL);
  sentence =
      g_strdup_printf ("already running, as process %s,", g_subprocess_get_identifier (running));
  assert_int_equal (read (fds[0], &byte, 1), 1);

  handed = record_with_socket (path, program, "hand-over", fds[0]);
  document = trc_test_load (path, NULL);
  problems = trc_test_describe_problems (document);
  alone = record_with_socket (path, program, "quit", fds[0]);
  close (fds[0]);
  assert_true (g_subprocess_wait_check (running, NULL, NULL));

  assert_contains (handed, sentence);
  assert_contains (problems, "already running");
  assert_null (strstr (alone, "already running"));
}

static void
test_a_program_is_named_past_its_wrappers (void **state)
{
  static const char *const cases[][2] = {
    { "/usr/bin/gedit a.txt", "gedit" },
    { "env -u B A=/b nice -n 5 python3.11 -u ./app.py x", "app.py" },
    { "sh -c 'KEY=\"a b\" exec viewer --new'", "viewer" },
    { "bash", "bash" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (GStrv) argv = NULL;

      assert_true (g_shell_parse_argv (cases[i][0], NULL, &argv, NULL));
      assert_made_string (trc_dup_program_name ((const char *const *) argv), cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_autofree char *path = g_canonicalize_filename (argv[0], NULL);
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_only_warnings_are_kept),
    cmocka_unit_test (test_warnings_lose_their_secrets),
    cmocka_unit_test (test_a_flood_is_limited_and_counted),
    cmocka_unit_test (test_standard_error_arrives_as_it_was_written),
    cmocka_unit_test (test_a_handover_is_noticed),
    cmocka_unit_test (test_a_program_is_named_past_its_wrappers),
  };

  if (argc > 1 && g_str_equal (argv[1], "quit"))
    return 0;
  if (argc > 1)
    return g_str_equal (argv[1], "serve")  ? serve ()
           : g_str_equal (argv[1], "warn") ? warn ()
                                           : hand_over (3);

  own_path = path;
  return cmocka_run_group_tests (tests, NULL, NULL);
}
