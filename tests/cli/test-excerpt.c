/* An excerpt holds what was chosen, and nothing else. Each input has the word "secret" in every
 * place that its format has for things that were not chosen. */

#include "cli/trc-convert-fixture.h"
#include "formats/trc-ctf-fixture.h"
#include "formats/trc-perfetto-writer.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"

#define print(...) take_text (run_cli (__VA_ARGS__), FALSE)

/* Converts to the format's own name in the folder of the test, and gives what it said. */
#define convert(format, ...) \
  take_text (run_cli ("convert", "--to", format, "-o", format, __VA_ARGS__), TRUE)

#define foreach_format(format) for (const char *const *format = formats; *format != NULL; format++)

/* The first two keep fields and kinds. */
static const char *const formats[] = { "ctf", "chrome-json", "sysprof", NULL };

/* Returns what stands at the first @part in the file or folder, or NULL. */
static char *
find_bytes (const char *path, const char *part)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  g_autofree char *bytes = NULL;
  const char *name, *found;
  char *text = NULL;
  gsize size;

  if (folder == NULL)
    {
      assert_true (g_file_get_contents (path, &bytes, &size, NULL));
      found = memmem (bytes, size, part, strlen (part));
      return found != NULL ? g_strndup (found, 40) : NULL;
    }

  while (text == NULL && (name = g_dir_read_name (folder)) != NULL)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);

      text = find_bytes (child, part);
    }

  return text;
}

static void
assert_holds (const char *path, const char *part)
{
  g_autofree char *found = find_bytes (path, part);

  if (found == NULL)
    fail_msg ("%s lacks “%s”", path, part);
}

/* Nor may it hold anything that is packed, or bytes that are written as numbers. */
static void
assert_no_secret (const char *path)
{
  static const char *const parts[] = { "secret", "\x1f\x8b\x08", "115,101,99,114,101,116" };

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      g_autofree char *found = find_bytes (path, parts[i]);

      if (found != NULL)
        fail_msg ("%s holds “%s”", path, found);
    }
}

/* Also that the option brings secrets back, which shows that they could have been found. */
static void
check_excerpts (const char *input, const char *option, const char *value, const char *kept)
{
  g_free (convert ("ctf", "--keep-private", option, value, input));
  assert_holds ("ctf", "secret");

  foreach_format (format)
  {
    assert_has (convert (*format, option, value, input), "left out as private");
    assert_no_secret (*format);
    assert_holds (*format, kept);
  }
}

static void
add_map (TrcSyscap *capture, guint64 start, const char *path)
{
  trc_syscap_add_frame (capture, 3, 0, 56 + strlen (path) + 2);
  trc_syscap_put (capture, 24, 8, start);
  trc_syscap_put (capture, 32, 8, start + 0x1000);
  trc_syscap_put (capture, 40, 8, 0);
  trc_syscap_put_text (capture, 56, path);
}

static void
add_jit_symbol (TrcSyscap *capture, guint64 address, const char *name)
{
  trc_syscap_add_frame (capture, 7, 0, 36 + strlen (name) + 1);
  trc_syscap_put (capture, 24, 4, 1);
  trc_syscap_put (capture, 28, 8, address);
  trc_syscap_put_text (capture, 36, name);
}

static void
add_dbus_call (TrcSyscap *capture, gint64 time_ns)
{
  g_autoptr (GDBusMessage) call = g_dbus_message_new_method_call (NULL, "/a", "a.b", "Unlock");
  g_autofree guchar *blob = NULL;
  gsize size;

  g_dbus_message_set_body (call, g_variant_new ("(s)", "secret password"));
  blob = g_dbus_message_to_blob (call, &size, G_DBUS_CAPABILITY_FLAGS_NONE, NULL);
  trc_syscap_add_frame (capture, 17, time_ns, 28 + size);
  trc_syscap_put (capture, 24, 2, 1);
  trc_syscap_put (capture, 26, 2, size);
  memcpy (capture->bytes->data + capture->frame + 28, blob, size);
}

#define JIT_ADDRESS G_GUINT64_CONSTANT (0xe000000000000001)
#define KERNEL_ADDRESS G_GUINT64_CONSTANT (0xffffffff81000010)

static const char *
save_capture (void)
{
  static const char kernel[] = "ffffffff81000000 T do_poll\nffffffff82000000 T secret_module\n";
  g_autoptr (GBytes) packed =
      trc_test_deflate (G_ZLIB_COMPRESSOR_FORMAT_GZIP, kernel, strlen (kernel));
  g_auto (TrcSyscap) capture = trc_syscap_new (0, TRUE);

  trc_syscap_add_process (&capture, 0, "/home/secret/app --token=secret");
  trc_syscap_add_file (&capture, "/proc/kallsyms.gz", g_bytes_get_data (packed, NULL),
                       g_bytes_get_size (packed));
  trc_syscap_add_file (&capture, "/proc/7/environ", "KEY=secret", 10);
  add_map (&capture, 0x1000, "/lib/libused.so");
  add_map (&capture, 0x8000, "/lib/libsecret.so");
  add_jit_symbol (&capture, JIT_ADDRESS, "render");
  add_jit_symbol (&capture, JIT_ADDRESS + 1, "secret_function");
  trc_syscap_add_log (&capture, 10, 16, "an earlier secret");

  trc_syscap_add_frame (&capture, 11, 1500, 80);
  trc_syscap_put_text (&capture, 24, "spawnable");
  trc_syscap_put_text (&capture, 64, "HOME=secret");
  trc_syscap_add_frame (&capture, 15, 1500, 56);
  trc_syscap_put (&capture, 28, 2, 7);
  trc_syscap_put (&capture, 30, 2, 7);
  trc_syscap_put_text (&capture, 32, "/secret");
  trc_syscap_put_text (&capture, 40, "/secret");
  trc_syscap_add_frame (&capture, 99, 1500, 40);
  trc_syscap_put_text (&capture, 24, "a newer secret");

  trc_syscap_add_mark (&capture, 1200, 100, "chosen", "");
  trc_syscap_add_sample (&capture, 1300, (guint64[]){ KERNEL_ADDRESS, JIT_ADDRESS, 0x1010 }, 3);
  add_dbus_call (&capture, 1400);

  capture.pid = 8;
  trc_syscap_add_process (&capture, 1100, "secret-program");
  add_map (&capture, 0x1000, "/lib/libsecret.so");
  trc_syscap_add_mark (&capture, 5000, 100, "secret mark", "");
  trc_syscap_define_counter (&capture, 1100, 1, "secret counter", FALSE);
  trc_syscap_set_counter (&capture, 5000, 1, 3);
  return trc_syscap_save (&capture, "capture");
}

static void
test_a_capture_gives_nothing_away (void **state)
{
  check_excerpts (save_capture (), "--filter", "pid=7 ts>1us", "chosen");
  g_free (convert ("ctf", "--end", "2us", "--begin", "1us", save_capture ()));
  assert_no_secret ("ctf");
  g_free (convert ("sysprof", "--end", "2us", "--begin", "1us", save_capture ()));
  assert_no_secret ("sysprof");
  assert_has (print ("events", "--json", "--strict", "sysprof"), "\"member\":\"Unlock\"");
}

static void
test_samples_keep_their_functions (void **state)
{
  const char *path = save_capture ();
  g_autofree char *whole = print ("flame", "--samples", "--json", path);

  assert_contains (whole, "do_poll");
  assert_contains (whole, "libused.so+0x");

  foreach_format (format) g_free (convert (*format, "--begin", "1us", "--end", "2us", path));

  assert_made_string (print ("flame", "--samples", "--json", "sysprof"), whole);
  assert_made_string (print ("flame", "--samples", "--json", "ctf"), whole);
  assert_holds ("chrome-json", "\"functions\":[\"do_poll\",\"render\",\"libused.so+0x10\"]");
  g_free (convert ("sysprof", "ctf"));
  assert_made_string (print ("flame", "--samples", "--json", "sysprof"), whole);
}

static void
test_json_gives_nothing_away (void **state)
{
  const char *path = trc_json_trace_save (
      "{'secretKey':'secret','otherData':{'a':'secret','domain':'secret'},'traceEvents':["
      "{'ph':'M','name':'process_name','pid':1,'args':{'name':'/secret/node app.js secret'}},"
      "{'ph':'M','name':'process_labels','pid':1,'args':{'labels':'My secret Bank'}},"
      "{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'node --key secret'}},"
      "{'ph':'M','name':'thread_name','pid':1,'tid':9,'args':{'name':'secret thread'}},"
      "{'ph':'M','name':'process_name','pid':3,'args':{'name':'GPU Process'}},"
      "{'ph':'M','name':'process_labels','pid':3,'args':{'labels':'secret tab'}},"
      "{'ph':'M','name':'process_name','pid':2,'args':{'name':'secret'}},"
      "{'ph':'X','name':'chosen','ts':1,'dur':5,'pid':1,'tid':1,'args':{'a':{'argv':['secret']}}},"
      "{'ph':'X','name':'chosen','ts':1,'dur':5,'pid':3,'tid':3},"
      "{'ph':'M','name':'process_name','pid':4,'args':{'name':'Xvfb secret'}},"
      "{'ph':'M','name':'thread_name','pid':4,'tid':4,'args':{'name':'python train.py secret'}},"
      "{'ph':'X','name':'chosen','ts':1,'dur':5,'pid':4,'tid':4,'args':{'ENV':'secret','cmd':'cc "
      "secret'}},"
      "{'ph':'I','name':'Screenshot','ts':2,'pid':4,'tid':4,'args':{'snapshot':'secret'}},"
      "{'ph':'X','name':'chosen','ts':1,'dur':5,'pid':'tool secret','tid':'io -p secret'},"
      "{'ph':'C','name':'load','ts':2,'pid':1,'args':{'chosen':1,'secret':2}},"
      "{'ph':'O','name':'Screenshot','id':1,'ts':2,'pid':1,'tid':1,'args':{'chosen':'secret'}},"
      "{'ph':'E','name':'chosen secret','ts':0,'pid':2,'tid':2},"
      "{'ph':'X','name':'secret','ts':1,'dur':5,'pid':1,'tid':9},"
      "{'ph':'X','name':'secret','ts':1,'dur':5,'pid':2,'tid':2,'args':{'secret':1}}]}");

  check_excerpts (path, "--filter", "name:chosen or name=Screenshot", "GPU Process");

  foreach_format (format)
  {
    assert_has (print ("counters", "--json", *format), "\"name\":\"load chosen\",\"value\":1");
    assert_has (print ("marks", "--json", "--filter", "process=node", *format), "\"node 1\"");
  }
}

static void
test_perfetto_gives_nothing_away (void **state)
{
  g_autoptr (GByteArray) bytes = trc_perfetto_write (
      "packet { tree { tree_process { 1 10 3 '/bin/app --key=secret' 3 'secret' }"
      "  tree_process { 1 20 3 'secret' } tree_thread { 1 21 2 'secret' 3 20 }"
      "  tree_thread { 1 12 2 'secret' 3 10 } } }" THREAD_TRACK
      "packet { seq 1 track { uuid 2 thread { pid 20 tid 21 } } }"
      "packet { seq 1 time 10 event { type 3 on 1 name 'chosen' } }"
      "packet { seq 1 time 20 event { type 3 on 2 name 'other' } }");

  check_excerpts (trc_test_save ("trace.pftrace", bytes->data, bytes->len), "--end", "5ns", "app");
}

#define SWITCH(time, from, state, to) \
  " " from " [000] d..3 " time ": sched_switch: prev_comm=" state " ==> next_comm=" to "\n"

static const char kernel_text[] =
    "# tracer: nop\n" SWITCH ("1.000", "<idle>-0", "swapper/0 prev_pid=0 prev_prio=120 prev_state=R", "app next_pid=5 next_prio=120") " app-5 [000] ...1 1.001: sys_enter_read: fd=3\n" SWITCH (
        "1.002",
        "app-5",
        "app prev_pid=5 prev_prio=120 prev_state=S",
        "secret next_pid=6 next_prio=120") " secret-6 [000] d..3 1.010: sched_waking: comm=app "
                                           "pid=5 prio=120 target_cpu=000\n" SWITCH (
                                               "1.012",
                                               "secret-6",
                                               "secret "
                                               "prev_pid=6 "
                                               "prev_prio="
                                               "120 "
                                               "prev_state=S",
                                               "app "
                                               "next_pid=5 "
                                               "next_prio="
                                               "120") " app-"
                                                      "5 "
                                                      "[000] "
                                                      "...1 "
                                                      "1.013:"
                                                      " sys_"
                                                      "exit_"
                                                      "read: "
                                                      "ret="
                                                      "7\n"
                                                      " app-"
                                                      "5 "
                                                      "[000] "
                                                      "d..3 "
                                                      "1.014:"
                                                      " sched"
                                                      "_wakin"
                                                      "g: "
                                                      "comm="
                                                      "secret"
                                                      " pid="
                                                      "6 "
                                                      "prio="
                                                      "120 "
                                                      "target"
                                                      "_cpu="
                                                      "000"
                                                      "\n" SWITCH (
                                                          "1."
                                                          "02"
                                                          "0",
                                                          "ap"
                                                          "p-"
                                                          "5",
                                                          "ap"
                                                          "p "
                                                          "pr"
                                                          "ev"
                                                          "_p"
                                                          "id"
                                                          "=5"
                                                          " p"
                                                          "re"
                                                          "v_"
                                                          "pr"
                                                          "io"
                                                          "=1"
                                                          "20"
                                                          " p"
                                                          "re"
                                                          "v_"
                                                          "st"
                                                          "at"
                                                          "e="
                                                          "R",
                                                          "se"
                                                          "cr"
                                                          "et"
                                                          " n"
                                                          "ex"
                                                          "t_"
                                                          "pi"
                                                          "d="
                                                          "6 "
                                                          "ne"
                                                          "xt"
                                                          "_p"
                                                          "ri"
                                                          "o="
                                                          "12"
                                                          "0") " secret-6 [000] ...1 1.030: "
                                                               "tracing_mark_write: the end\n";

static const char *
save_kernel_text (void)
{
  return trc_test_save ("kernel.txt", kernel_text, strlen (kernel_text));
}

static void
test_a_kernel_names_no_hidden_thread (void **state)
{
  g_autoptr (GString) older = NULL;
  g_autofree char *json = NULL;

  check_excerpts (save_kernel_text (), "--filter", "tid=5", "Thread 6 held the CPU");
  check_excerpts (save_kernel_text (), "--filter", "not process=secret and not tid=6", "Thread 6");

  /* A converted trace has only the marks. */
  g_free (convert ("chrome-json", save_kernel_text ()));
  assert_int_equal (rename ("chrome-json", "whole.json"), 0);
  check_excerpts ("whole.json", "--filter", "tid=5", "Thread 6 held the CPU");
  check_excerpts ("whole.json", "--filter", "not process=secret and not tid=6", "Thread 6");

  /* One that a release converted has the holder at the end of the message. */
  assert_true (g_file_get_contents ("whole.json", &json, NULL, NULL));
  older = g_string_new (json);
  g_string_replace (older, "secret 6 held the CPU for 100% of the wait",
                    "CPU 0 was held by secret 6", 0);
  check_excerpts (trc_test_save ("older.json", older->str, older->len), "--filter", "tid=5",
                  "was held by Thread 6");
}

static void
add_switch (GString *text,
            int ms,
            const char *from,
            int from_tid,
            char state,
            const char *to,
            int to_tid)
{
  g_string_append_printf (
      text,
      " %s-%d [000] ...1 1.%03d: sched_switch: prev_comm=%s prev_pid=%d "
      "prev_prio=120 prev_state=%c ==> next_comm=%s next_pid=%d next_prio=120\n",
      from, from_tid, ms, from, from_tid, state, to, to_tid);
}

static void
test_a_hidden_thread_stays_hidden_when_a_chosen_one_gets_its_id (void **state)
{
  g_autoptr (GString) text = g_string_new ("# tracer: nop\n");

  add_switch (text, 0, "make", 4, 'R', "secret", 5);
  add_switch (text, 1, "secret", 5, 'X', "make", 4);
  g_string_append (text, " make-4 [000] ...1 1.002: sched_process_fork: comm=make pid=4 "
                         "child_comm=make child_pid=5\n");
  add_switch (text, 3, "make", 4, 'R', "linker", 5);
  add_switch (text, 4, "linker", 5, 'X', "make", 4);
  g_string_append (text,
                   " make-4 [000] ...1 1.005: sched_process_free: comm=freed pid=5 prio=120\n");

  check_excerpts (trc_test_save ("reused.txt", text->str, text->len), "--filter",
                  "not (tid=5 and ts<2ms)", "linker 5");
  assert_holds ("ctf", "freed");
}

/* They differ only in the ids of processes that had none, and in what takes the switches. */
static char *
list_marks (const char *path, const char *option, const char *value)
{
  g_autofree char *text = print ("marks", "--json", option, value, path);
  g_autoptr (GRegex) pid = g_regex_new (",\"(pid|cpu|waker)\":\\w+", 0, 0, NULL);

  assert_string_not_equal (text, "");
  return g_regex_replace_literal (pid, text, -1, 0, "", 0, NULL);
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
assert_same_marks (const char *input, const char *option, const char *value, const char *output)
{
  g_autofree char *expected = list_marks (input, option, value);
  g_autofree char *found = list_marks (output, "--begin", "0ns");
  g_auto (GStrv) expected_lines = g_strsplit (expected, "\n", -1);
  g_auto (GStrv) lines = g_strsplit (found, "\n", -1);

  assert_int_equal (g_strv_length (lines), g_strv_length (expected_lines));
  qsort (lines, g_strv_length (lines), sizeof *lines, compare_lines);
  qsort (expected_lines, g_strv_length (lines), sizeof *lines, compare_lines);
  for (guint i = 0; lines[i] != NULL; i++)
    assert_string_equal (lines[i], expected_lines[i]);
}

static void
test_scheduling_survives_trimming (void **state)
{
  static const char *const choices[][2] = { { "--begin", "11ms" }, { "--filter", "dur>5ms" } };

  for (gsize i = 0; i < G_N_ELEMENTS (choices); i++)
    for (int k = 0; k < 2; k++)
      {
        g_free (convert (formats[k], choices[i][0], choices[i][1], save_kernel_text ()));
        assert_same_marks (save_kernel_text (), choices[i][0], choices[i][1], formats[k]);
      }
}

static void
write_ctf (const TrcFolder *folder)
{
  trc_folder_write (
      folder, "in/metadata",
      TRC_TSDL_PRELUDE
      "trace { major = 1; minor = 8; byte_order = le; };\n"
      "env { hostname = \"secret\"; trace_name = \"secret\"; procname = \"app\"; vpid = 4; };\n"
      "clock { name = c; freq = 1000; };\n"
      "enum user : u8 { guest, secret_user };\n"
      "stream { event.header := struct { integer { size = 8; map = clock.c.value; } timestamp;"
      "  u8 id; }; event.context := struct { u8 vtid; }; };\n"
      "event { name = \"lttng_ust_statedump:bin_info\"; id = 0; fields := struct { string path; }; "
      "};\n"
      "event { name = \"ros2:rclcpp_callback_register\"; id = 1;"
      "  fields := struct { u8 callback; string symbol; }; };\n"
      "event { name = \"ros2:callback_start\"; id = 2; fields := struct { u8 callback; enum user "
      "by; }; };\n"
      "event { name = \"ros2:callback_end\"; id = 3; fields := struct { u8 callback; u8 result; }; "
      "};\n"
      "event { name = secret_event; id = 4; };\n",
      -1);
  trc_folder_write_bytes (folder, "in/stream",
                          "00 01 04 01 'on_timer' 00  01 01 04 02 'secret' 00  02 04 04 "
                          "0a 02 04 01 00  0b 00 04 '/secret' 00  14 03 04 01 07");
}

static void
test_ctf_gives_nothing_away_and_keeps_its_names (void **state)
{
  write_ctf (*state);
  check_excerpts ("in", "--begin", "5ms", "on_timer");
  assert_has (print ("marks", "--json", "--filter", "process=app by=guest result=7", "ctf"),
              "\"ts\":10000000,\"dur\":10000000,\"group\":\"Thread 4\",\"name\":\"on_timer\"");
  assert_has (take_text (trc_test_run ("BABELTRACE", "ctf", NULL), FALSE), "ros2:callback_end");
}

static void
test_counters_start_with_the_value_in_force (void **state)
{
  const char *path =
      trc_json_trace_save ("[{'ph':'C','name':'a','ts':0,'pid':1,'args':{'value':1}},"
                           "{'ph':'C','name':'a','ts':1,'pid':1,'args':{'value':2}},"
                           "{'ph':'C','name':'b','ts':1,'pid':1,'args':{'value':3}},"
                           "{'ph':'C','name':'b','ts':5,'pid':1,'args':{'value':4}},"
                           "{'ph':'C','name':'c','ts':7,'pid':1,'args':{'value':5}}]");

  foreach_format (format)
  {
    g_free (convert (*format, "--begin", "5us", "--end", "6us", path));
    assert_has (print ("counters", "--csv", *format), "5000,1,,a,2,");
    assert_has (print ("counters", "--csv", *format), "5000,1,,b,4,");
    assert_has (print ("info", "--json", *format), "\"counter_samples\":2,");
  }
}

/* An animation at 100 Hz with one gap that is full of work. */
static const char *
save_animation (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  for (gint64 i = 0; i < 60; i++)
    if (i < 30 || i >= 40)
      trc_syscap_add_mark (&capture, i * 10 * MS, MS, "frame", "");
  trc_syscap_add_mark (&capture, 292 * MS, 107 * MS, "load", "");
  return trc_syscap_save (&capture, "animation");
}

static void
test_a_late_frame_stays_slow_without_its_neighbours (void **state)
{
  foreach_format (format)
  {
    g_autofree char *said =
        convert (*format, "--begin", "295ms", "--end", "402ms", save_animation ());
    g_autofree char *frames = print ("frames", "--json", *format);

    assert_null (strstr (said, "slow"));
    assert_contains (frames, "\"budget\":10000000,\"frames\":1,\"slow\":1,");
    assert_contains (
        frames,
        "\"ts\":291000000,\"dur\":110000000,\"late\":true,\"freeze\":false,\"startup\":false");
  }

  assert_has (convert ("ctf", "--begin", "295ms", "--end", "350ms", save_animation ()),
              "Slow frames that the copy does not show as slow: 1\n");
}

static void
test_a_filter_makes_no_frame_late (void **state)
{
  g_free (convert ("ctf", "--filter", "ts<100ms or ts>130ms and ts<250ms", save_animation ()));
  assert_has (print ("frames", "--json", "ctf"), "\"slow\":0,");
}

static void
test_androids_verdicts_survive (void **state)
{
  g_autoptr (GByteArray) bytes =
      trc_perfetto_write ("packet { time 0 frame { actual_surface { cookie 1 4 10 9 1 } } }"
                          "packet { time 30000000 frame { frame_end { cookie 1 } } }"
                          "packet { time 40000000 frame { actual_surface { cookie 2 4 10 9 64 } } }"
                          "packet { time 41000000 frame { frame_end { cookie 2 } } }");
  const char *path = trc_test_save ("frames.pftrace", bytes->data, bytes->len);

  for (int i = 0; i < 2; i++)
    {
      g_free (convert (formats[i], path));
      assert_has (print ("frames", "--json", formats[i]), "\"slow\":1,");
      assert_has (print ("frames", "--json", formats[i]), "App deadline missed");
      assert_same_marks (path, "--begin", "0ns", formats[i]);
    }

  assert_has (convert ("sysprof", path), "verdict the format cannot hold");
  assert_has (print ("frames", "--json", "sysprof"), "\"slow_frames\":[{\"index\":1,");
}

static void
test_a_copy_of_a_damaged_trace_is_not_sound (void **state)
{
  const char *path = trc_json_trace_save ("{'traceEvents':[{'ph':'B','name':'open','ts':1,'pid':1},"
                                          "{'ph':'X','name':'a','ts':2,'dur':1,'pid':1},{'ph':");

  /* Each is made from the one before. */
  foreach_format (format)
  {
    g_auto (TrcOutcome) strict = { 0 };

    assert_has (convert (*format, "--begin", "0ns", path), "damaged or unfinished");
    strict = run_cli ("info", "--strict", *format);
    assert_int_equal (strict.status, 1);
    assert_contains (strict.err, "a copy of a trace that was damaged");
    assert_has (print ("marks", "--json", *format), "\"ts\":1000,\"dur\":null,");
    path = *format;
  }
}

static void
test_lost_events_are_not_forgotten (void **state)
{
  const char *path =
      trc_json_trace_save ("{'otherData':{'traceryLostEvents':[[2000,500,3]]},'traceEvents':["
                           "{'ph':'X','name':'a','ts':1,'dur':5,'pid':1}]}");

  for (int i = 0; i < 2; i++)
    {
      g_free (convert (formats[i], i > 0 ? formats[i - 1] : path));
      assert_has (print ("info", "--json", "--strict", formats[i]), "\"discarded_events\":3,");
    }

  g_free (convert ("sysprof", path));
  assert_has (print ("info", "--json", "sysprof"), "a copy of a trace that was damaged");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    TEST (test_a_capture_gives_nothing_away),
    TEST (test_samples_keep_their_functions),
    TEST (test_json_gives_nothing_away),
    TEST (test_perfetto_gives_nothing_away),
    TEST (test_a_kernel_names_no_hidden_thread),
    TEST (test_a_hidden_thread_stays_hidden_when_a_chosen_one_gets_its_id),
    TEST (test_scheduling_survives_trimming),
    TEST (test_ctf_gives_nothing_away_and_keeps_its_names),
    TEST (test_counters_start_with_the_value_in_force),
    TEST (test_a_late_frame_stays_slow_without_its_neighbours),
    TEST (test_a_filter_makes_no_frame_late),
    TEST (test_androids_verdicts_survive),
    TEST (test_a_copy_of_a_damaged_trace_is_not_sound),
    TEST (test_lost_events_are_not_forgotten),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
