/* How addresses get their names: from files, from a recording's own table, and from a server. */

#include <fcntl.h>
#include <sys/time.h>

#include "capture/trc-capture-writer.h"
#include "cli/trc-symbols-fixture.h"
#include "formats/trc-ctf-fixture.h"
#include "recorder/trc-namer-private.h"

/* A call site has the line of most of its samples, or else the lowest. */
#define NAMED \
  "text::count<int>@text.cc:6 text::fold@text.cc:3*; text::count<int>@text.cc:6; shown@text.cc:4"

static void
append_site (GString *text, const TrcCallSite *site)
{
  if (site->caller != NULL)
    append_site (text, site->caller);
  if (g_str_equal (site->function, TRC_UNKNOWN_FUNCTION))
    return;

  /* Offsets depend on the compiler. */
  g_string_append_printf (
      text, "%s%.*s", site->caller != NULL ? " " : "",
      (int) (site->is_named ? strlen (site->function) : strcspn (site->function, "0")),
      site->function);
  if (site->file != NULL)
    g_string_append_printf (text, "@%s:%u", trc_path_get_name (site->file), site->line);
  if (site->is_inlined)
    g_string_append_c (text, '*');
}

static char *
describe (const char *path)
{
  g_autoptr (TrcDocument) document = trc_test_load (path, NULL);
  const TrcStackSamples *all =
      trc_profile_load (trc_document_get_model (document)->profile, NULL, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < all->length; i++)
    append_site (g_string_append (text, i > 0 ? "; " : ""), trc_stack_samples_get (all, i).site);

  return g_string_free (text, FALSE);
}

/* The library's mapping, for a file of another @name in its folder. */
static TrcMappedFile
map_file (const char *name, const char *build_id)
{
  g_autofree char *path = g_build_filename (library.folder, name, NULL);
  TrcMappedFile file = library.mapped;
  struct stat info;

  file.path = g_intern_string (path);
  file.build_id = build_id;
  file.inode = stat (path, &info) == 0 ? info.st_ino : 1;
  return file;
}

static char *
describe_file (const char *name, const char *build_id)
{
  return describe (save_capture (map_file (name, build_id)));
}

static void
test_a_file_gives_functions_lines_and_what_is_inlined (void **state)
{
  assert_made_string (describe_file ("full/libtext.so", BUILD_ID), NAMED);
  assert_made_string (describe_file ("full/libtext.so", ""), NAMED);
}

static void
test_a_stripped_file_gives_one_offset_for_each_function (void **state)
{
  g_autoptr (TrcDocument) document = trc_test_load (save_capture (library.mapped), NULL);
  const TrcStackSamples *all =
      trc_profile_load (trc_document_get_model (document)->profile, NULL, NULL);
  const TrcCallSite *unnamed = trc_stack_samples_get (all, IN_FOLD).site->caller;

  assert_true (g_str_has_prefix (unnamed->function, "libtext.so+0x"));
  assert_false (unnamed->is_named || unnamed->is_system);
  assert_string_equal (unnamed->library, "libtext.so");
  assert_ptr_equal (unnamed, trc_stack_samples_get (all, IN_COUNT).site->caller);
  assert_string_equal (trc_stack_samples_get (all, IN_SHOWN).site->caller->function, "shown");

  assert_int_equal (all->n_unnamed, 1);
  assert_string_equal (all->unnamed[0].build_id, BUILD_ID);
  assert_int_equal (all->unnamed[0].n_samples, 2);
}

static void
test_another_file_gives_no_name (void **state)
{
  TrcMappedFile replaced = map_file ("full/libtext.so", "");

  replaced.inode++;
  assert_made_string (describe (save_capture (replaced)), "libtext.so+; libtext.so+; libtext.so+");
  assert_made_string (describe_file ("full/libtext.so", "abcdef01"),
                      "libtext.so+; libtext.so+; libtext.so+");
}

static void
test_a_cut_file_gives_no_wrong_name (void **state)
{
  run_in_folder ("head -c $(($(stat -c %s full/libtext.so) - 200)) full/libtext.so >cut");
  assert_made_string (describe_file ("cut", BUILD_ID), "cut+; cut+; cut+");
}

static void
test_a_debug_link_is_followed_only_to_its_own_file (void **state)
{
  run_in_folder ("mkdir -p linked/.debug; cd linked\n"
                 "objcopy -R .note.gnu.build-id ../full/libtext.so whole\n"
                 "objcopy --only-keep-debug whole .debug/l.debug\n"
                 "objcopy --strip-all --add-gnu-debuglink=.debug/l.debug whole l");
  assert_made_string (describe_file ("linked/l", ""), NAMED);

  run_in_folder ("echo >>linked/.debug/l.debug");
  assert_made_string (describe_file ("linked/l", ""), "l+; l+; shown");
}

static void
test_symbols_that_are_packed_into_the_file_are_read (void **state)
{
  run_in_folder ("objcopy --strip-debug debug/text.debug mini; xz mini\n"
                 "objcopy --add-section .gnu_debugdata=mini.xz libtext.so packed");
  assert_made_string (describe_file ("packed", BUILD_ID),
                      "text::count<int>; text::count<int>; shown");
}

static void
test_a_mapping_holds_until_the_next (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (GString) expected = g_string_new ("shown");

  /* The first sample comes before any mapping. */
  trc_syscap_add_sample (&capture, 1, &library.places[IN_SHOWN], 1);
  for (int i = 1; i < 40; i++)
    {
      add_mapping (&capture, i * MS, i % 2 == 1 ? library.mapped : map_file ("plugin", ""));
      trc_syscap_add_sample (&capture, i * MS, &library.places[IN_SHOWN], 1);
      g_string_append (expected, i % 2 == 1 ? "; shown" : "; plugin+");
    }

  assert_made_string (describe (trc_syscap_save (&capture, "reused")), expected->str);
}

static void
assert_prints (TrcOutcome outcome, const char *out, const char *err)
{
  assert_int_equal (outcome.status, 0);
  assert_contains (outcome.out, out);
  if (*err == '\0')
    assert_string_equal (outcome.err, "");
  assert_contains (outcome.err, err);
  trc_outcome_clear (&outcome);
}

static TrcOutcome
run_with_folder (TrcMappedFile file, const char *name)
{
  g_autofree char *folder = g_build_filename (library.folder, name, NULL);

  return trc_test_run ("TRACERY_CLI", "samples", "--symbols", folder, save_capture (file), NULL);
}

static void
test_a_folder_is_searched_by_build_id_or_else_by_name (void **state)
{
  g_auto (TrcOutcome) absent = run_with_folder (library.mapped, "absent");

  assert_int_equal (absent.status, 2);
  assert_prints (run_with_folder (library.mapped, "debug"), "text::fold", "");
  assert_prints (run_with_folder (map_file ("gone", BUILD_ID), "debug"), "text::fold", "");
  assert_prints (run_with_folder (map_file ("gone/libtext.so", ""), "full"), "text::fold", "");
  assert_prints (run_with_folder (map_file ("gone/libtext.so", "abcdef01"), "full"),
                 "libtext.so+0x", "Function names are missing for libtext.so");
}

typedef struct
{
  const char *path;
  int fd;
  TraceryCaptureWriter *writer;
  TrcNamer *namer;
} Recording;

static Recording
begin_recording (void)
{
  Recording self = { trc_test_save ("recording", "", 0) };

  self.fd = open (self.path, O_WRONLY | O_CLOEXEC);
  self.writer = tracery_capture_writer_new (self.fd, 0, NULL);
  self.namer = trc_namer_new ();
  return self;
}

static void
record_sample (Recording *self, gint64 time_ns, guint64 address, const TrcMappedFile *file)
{
  tracery_capture_writer_add_sample (self->writer, time_ns, 0, getpid (), 7,
                                     (guint64[]){ 0x10, address }, 2);
  trc_namer_add (self->namer, (TrcCodeAddress){ getpid (), address, TRUE, time_ns }, file);
}

static void
record_library (Recording *self, gint64 time_ns, TrcMappedFile file)
{
  for (guint i = 0; i < N_PLACES; i++)
    record_sample (self, time_ns + i, library.places[i], &file);
}

static const char *
end_recording (Recording *self)
{
  assert_int_equal (trc_namer_finish (self->namer, self->writer, 0), 0);
  assert_int_equal (tracery_capture_writer_finish (self->writer, 9 * MS), 0);
  trc_namer_free (self->namer);
  tracery_capture_writer_unref (self->writer);
  close (self->fd);
  return self->path;
}

static void
wait_for_names (Recording *self, const char *expected)
{
  g_autofree char *found = NULL;

  for (int i = 0; i < 3000 && g_strcmp0 (found, expected) != 0; i++)
    {
      g_usleep (20 * G_TIME_SPAN_MILLISECOND);
      trc_namer_write (self->namer, self->writer, 0);
      tracery_capture_writer_flush (self->writer);
      g_free (found);
      found = describe (self->path);
    }

  assert_string_equal (found, expected);
}

static void
test_a_growing_recording_has_names_and_no_outdated_ones (void **state)
{
  Recording recording = begin_recording ();
  TrcMappedFile file = map_file ("full/libtext.so", "");

  record_library (&recording, MS, file);
  wait_for_names (&recording, NAMED);

  /* The namer has not seen this sample yet, as when the recorder is killed. */
  trc_capture_writer_add_map (recording.writer, 2 * MS, getpid (), file.begin, file.end,
                              file.offset, 1, "/gone/plugin", "");
  tracery_capture_writer_add_sample (recording.writer, 3 * MS, 0, getpid (), 7,
                                     (guint64[]){ 0x10, library.places[IN_SHOWN] }, 2);
  wait_for_names (&recording, NAMED "; plugin+");
  end_recording (&recording);
}

static char *
describe_converted (const char *path, const char *format, const char *option)
{
  g_autofree char *output = g_strconcat (library.folder, "/out/", format, option, NULL);
  g_auto (TrcOutcome) outcome =
      trc_test_run ("TRACERY_CLI", "convert", "--to", format, "-o", output, option, path, NULL);

  if (outcome.status != 0)
    fail_msg ("%s", outcome.err);

  return describe (output);
}

static void
test_names_need_no_files_and_survive_converting (void **state)
{
  static const char expected[] = NAMED "; plugin+; plugin+; plugin+; " NAMED;
  Recording recording = begin_recording ();
  const char *path;

  run_in_folder ("mkdir secret out; cp full/libtext.so secret");
  record_library (&recording, MS, map_file ("secret/libtext.so", BUILD_ID));
  record_library (&recording, 2 * MS, map_file ("secret/plugin", ""));
  record_library (&recording, 3 * MS, map_file ("secret/libtext.so", BUILD_ID));
  path = end_recording (&recording);
  run_in_folder ("rm -r secret");

  assert_made_string (describe (path), expected);
  assert_made_string (describe_converted (path, "ctf", "--begin=0s"), expected);
  assert_made_string (describe_converted (path, "sysprof", "--begin=0s"), expected);

  /* An excerpt does not tell where the files were. */
  run_in_folder ("grep -rq libtext.so out; if grep -rqF \"$PWD\" out; then false; fi");

  assert_made_string (describe_converted (path, "sysprof", "--offset=1=1ms"), expected);
  assert_made_string (describe_converted (path, "chrome-json", "--end=1.5ms"),
                      "text::count<int> text::fold; text::count<int>; shown");
}

static char *
describe_compiled (gboolean is_stale)
{
  g_autofree char *map = g_strdup_printf ("/tmp/perf-%d.map", getpid ());
  Recording recording = begin_recording ();
  const char *path;

  record_sample (&recording, 1, 0x5001, NULL);
  record_sample (&recording, 2, 0x5020, &(TrcMappedFile){ 0x5000, 0x6000, "//anon", 0, "" });
  record_sample (&recording, 3, 0x5021, &(TrcMappedFile){ 0x5000, 0x6000, "//anon", 0, "" });
  wait_for_names (&recording, "; [anonymous]; [anonymous]");

  /* This runtime writes its map as it ends. */
  assert_true (g_file_set_contents (map, "5000 20 JS:*spin app.js:3\n", -1, NULL));
  if (is_stale)
    utimes (map, (struct timeval[]){ { 1 }, { 1 } });
  path = end_recording (&recording);
  unlink (map);
  return describe (path);
}

static void
test_compiled_code_is_named_from_the_map_of_its_process (void **state)
{
  assert_made_string (describe_compiled (FALSE),
                      "JS:*spin app.js:3; JS:*spin app.js:3; [anonymous]");
  assert_made_string (describe_compiled (TRUE), "; [anonymous]; [anonymous]");
}

static void
test_nothing_is_fetched_unasked (void **state)
{
  guint16 port;
  int listener = listen_as_server (&port);
  Recording recording = begin_recording ();
  g_auto (TrcOutcome) recorded = { 0 };

  /* A request would otherwise wait long for its answer. */
  g_setenv ("DEBUGINFOD_MAXTIME", "1", TRUE);
  record_library (&recording, MS, library.mapped);
  assert_prints (trc_test_run ("TRACERY_CLI", "samples", end_recording (&recording), NULL),
                 "libtext.so+0x", "--download-symbols asks http://127.0.0.1:");
  recorded = trc_test_run ("TRACERY_CLI", "record", "-o", recording.path, "--", "bash", "-c",
                           "for ((i = 0; i < 50000; i++)); do :; done", NULL);
  assert_int_equal (recorded.status, 0);
  g_unsetenv ("DEBUGINFOD_MAXTIME");

  assert_int_equal (accept (listener, NULL, NULL), -1);
  close (listener);
}

static void
test_names_are_downloaded_on_request_and_then_stay (void **state)
{
  GSubprocess *server = start_server ();
  Recording recording = begin_recording ();

  record_library (&recording, MS, library.mapped);
  assert_made_string (describe (end_recording (&recording)), "libtext.so+; libtext.so+; shown");
  assert_prints (
      trc_test_run ("TRACERY_CLI", "samples", "--download-symbols", recording.path, NULL),
      "text::fold", "Asking http://127.0.0.1:");
  assert_prints (trc_test_run ("TRACERY_CLI", "samples", "--download-symbols",
                               save_capture (map_file ("gone", "abcdef01")), NULL),
                 "gone+0x", "The server has no symbols for gone");
  stop_server (server);

  assert_made_string (describe (recording.path), NAMED);
  assert_prints (trc_test_run ("TRACERY_CLI", "samples", "--download-symbols",
                               save_capture (map_file ("gone", "abcdef02")), NULL),
                 "gone+0x", "Could not download symbols");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_file_gives_functions_lines_and_what_is_inlined),
    cmocka_unit_test (test_a_stripped_file_gives_one_offset_for_each_function),
    cmocka_unit_test (test_another_file_gives_no_name),
    cmocka_unit_test (test_a_cut_file_gives_no_wrong_name),
    cmocka_unit_test (test_a_debug_link_is_followed_only_to_its_own_file),
    cmocka_unit_test (test_symbols_that_are_packed_into_the_file_are_read),
    cmocka_unit_test (test_a_mapping_holds_until_the_next),
    cmocka_unit_test (test_a_folder_is_searched_by_build_id_or_else_by_name),
    cmocka_unit_test (test_a_growing_recording_has_names_and_no_outdated_ones),
    cmocka_unit_test (test_names_need_no_files_and_survive_converting),
    cmocka_unit_test (test_compiled_code_is_named_from_the_map_of_its_process),
    cmocka_unit_test (test_nothing_is_fetched_unasked),
    cmocka_unit_test (test_names_are_downloaded_on_request_and_then_stay),
  };

  return cmocka_run_group_tests (tests, build_library, remove_library);
}
