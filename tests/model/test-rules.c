#include <dlfcn.h>

#include "analysis/trc-listing.h"
#include "support/trc-plain-events.h"

static void
test_conventions_pair_what_has_both_sides (void **state)
{
  assert_derived ("",
                  "1 t5 app:load_end\n"
                  "2 t5 app:load_begin\n"
                  "3 t6 app:load_begin\n"
                  "4 t5 timer_start\n"
                  "5 t5 app:load_end\n",
                  "main 5: app:load_end 1+0, app:load 2+3, timer_start 4+0\n"
                  "main 6: app:load 3+open\n");
}

static void
test_a_rule_matches_on_a_field (void **state)
{
  assert_derived ("[span job]\nbegin=queued\nend=done\nmatch=id\nname=job {id}\nscope=process",
                  "1 t5 queued id=1\n"
                  "2 t5 queued id=2\n"
                  "4 t6 done id=1\n"
                  "8 t6 done id=2\n"
                  "9 t6 done\n",
                  "job: job 1 1+3, job 2 2+6\n"
                  "main 6: done 9+0\n");
}

static void
test_ros_callbacks_are_named_and_deliveries_flow (void **state)
{
  g_autoptr (TrcModel) model =
      trc_derive_from_text ("", "1 t5 ros2:rclcpp_callback_register callback=16 symbol=on_scan\n"
                                "2 t5 dds:create_writer writer=3 topic_name=/scan\n"
                                "3 t5 dds:write writer=3 timestamp=77\n"
                                "4 t5 ros2:callback_start callback=16\n"
                                "5 t5 ros2:callback_end callback=16\n"
                                "6 t105 ros2:rmw_take source_timestamp=77\n"
                                "7 t105 ros2:rmw_take source_timestamp=0\n"
                                "9 t205 ros2:rmw_take source_timestamp=77\n");
  g_autofree char *rows = trc_describe_rows (model);
  TrcMark mark;

  assert_contains (rows, "dds:write 3+0, on_scan 4+1\n");
  assert_contains (rows, "Deliveries: delivery /scan 3+3\n");
  assert_contains (rows, "Deliveries: delivery /scan 3+6\n");
  assert_int_equal (model->flows->len, 2);
  assert_true (trc_model_find_mark (model, 3, &mark));
  assert_string_equal (mark.signature->name->text, "on_scan");
}

static void
test_the_scheduler_says_what_ran_and_what_waited (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (
      "", "0 c0 lttng_statedump_process_state tid=7 pid=7 name=editor\n"
          "10 c0 sched_switch prev_tid=0 next_tid=7 next_comm=editor\n"
          "12 c0 syscall_entry_read\n"
          "20 c0 sched_switch prev_tid=7 prev_state=1 next_tid=8 next_comm=make\n"
          "24 c0 irq_handler_entry irq=9 name=disk\n"
          "25 c0 sched_waking tid=7\n"
          "26 c0 irq_handler_exit irq=9\n"
          "40 c0 sched_switch prev_tid=8 prev_state=256 next_tid=7\n"
          "41 c0 syscall_exit_read\n"
          "50 c0 sched_switch prev_tid=7 prev_state=64 next_tid=0\n"
          "99 c0 kmem_kfree\n");
  const TrcRow *usage = model->rows->pdata[1];
  const TrcRow *states = model->rows->pdata[2];
  g_auto (TrcEvent) buffer = { 0 };

  assert_made_string (
      trc_describe_rows (model),
      "CPU 0: lttng_statedump_process_state 0+0, editor 7 10+10, make 8 20+20, IRQ 9 disk 24+2, "
      "editor 7 40+10, kmem_kfree 99+0\n"
      "editor 7: Running 10+10, Sleeping 20+5, Waiting for CPU 25+15, Running 40+10\n"
      "editor 7 calls: read 12+29\n"
      "make 8: Running 20+20, Waiting for CPU 40+open\n"
      "make 8 calls: sched_waking 25+0\n");
  assert_string_equal (
      trc_model_read_mark_message (model, trc_model_get_mark_at (model, states, 0, 2).id, &buffer),
      "make 8 held the CPU for 100% of the wait");
  assert_made_string (trc_process_dup_name (states->process), "editor");
  assert_float_equal (
      trc_counter_get_sample (usage->counter, trc_counter_find_after (usage->counter, 30) - 1)
          ->real,
      100, 0.01);
  assert_float_equal (usage->counter->whole.last, 0, 0.01);
}

static void
append_value (const TrcRow *row, const TrcCounterSample *sample, gpointer text)
{
  g_string_append_printf (text, "%s=%g%s ", row->name, trc_counter_sample_get_value (sample),
                          row->counter->unit);
}

static char *
describe_samples (const char *rules, const char *trace_text)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (rules, trace_text);
  GString *text = g_string_new (NULL);

  trc_foreach_sample (model, TRC_SELECT_ALL, append_value, text);
  return g_string_free (text, FALSE);
}

static void
test_the_heap_follows_its_pointers (void **state)
{
  assert_made_string (describe_samples ("", "1 t5 lttng_ust_libc:malloc size=10 ptr=1\n"
                                            "2 t6 lttng_ust_libc:calloc nmemb=3 size=4 ptr=2\n"
                                            "3 t5 lttng_ust_libc:realloc in_ptr=1 size=99 ptr=0\n"
                                            "4 t5 lttng_ust_libc:realloc in_ptr=1 size=30 ptr=3\n"
                                            "5 t5 lttng_ust_libc:free ptr=9\n"
                                            "6 t5 lttng_ust_libc:free ptr=2\n"),
                      "Heap=10B Heap=22B Heap=42B Heap=30B ");
}

static void
test_a_plotted_field_takes_its_unit_and_multiplier (void **state)
{
  assert_made_string (describe_samples ("[counter]\nevent=power:*\nfield=millivolts\nname={*}",
                                        "1 t5 power:battery millivolts=3700\n"),
                      "battery=3.7V ");
}

static char *
name_function (const char *build_id)
{
  g_autofree char *trace_text = NULL;
  g_autoptr (TrcModel) model = NULL;
  Dl_info library;

  assert_true (dladdr (dlsym (RTLD_DEFAULT, "g_strdup"), &library));
  trace_text = g_strdup_printf (
      "1 t5 lttng_ust_statedump:bin_info baddr=%zu memsz=99999999 path=%s %s\n"
      "2 t5 lttng_ust_cyg_profile:func_entry addr=%zu\n"
      "3 t5 lttng_ust_cyg_profile:func_exit addr=0\n",
      (gsize) library.dli_fbase, library.dli_fname, build_id, (gsize) library.dli_saddr);
  model = trc_derive_from_text ("", trace_text);
  return g_strdup (trc_model_get_mark (model, 1).signature->name->text);
}

static void
test_functions_are_named_only_from_the_same_build (void **state)
{
  g_autofree char *from_another_build = name_function ("build_id=other");

  assert_made_string (name_function (""), "g_strdup");
  assert_contains (from_another_build, "libglib-2.0.so.0+0x");
}

static void
test_a_mistake_names_its_rule (void **state)
{
  static const char *const cases[][2] = {
    { "[spam a]\nbegin=a", "[spam a]: “spam” is not one of: span, names" },
    { "[span a]\nbegin=a", "[span a]: “end” is missing" },
    { "[span a]\nbegin=a\nend=b\nscope=world", "“world” is not one of: thread, cpu" },
    { "[counter]\nevent=a\nfeild=b", "“feild” is not one of: event, name, unit, field" },
    { "plot it", "plot it" },
    { "[span a]\nbegin=C:\\q\\\nend=b", "“begin” ends in a lone backslash" },
    { "[span a]\nbegin=a # first\nend=b", "The comment after “begin” needs a line of its own" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      assert_null (trc_rules_new (cases[i][0], &error));
      assert_contains (error->message, cases[i][1]);
    }
}

static void
test_a_file_without_rules_is_refused (void **state)
{
  static const char text[] = "# One long comment\r[span job]\rbegin=a\rend=b\r";
  g_autoptr (GFile) file = g_file_new_for_path (trc_test_save ("cr.rules", text, strlen (text)));
  g_autoptr (GError) error = NULL;

  assert_null (trc_rules_new_from_file (file, &error));
  assert_contains (error->message, "cr.rules: There is no rule");
}

static void
test_rules_are_read_as_people_save_them (void **state)
{
  static const char text[] =
      "\xef\xbb\xbf# Mine\r\n[Span job]\r\nBegin = a ; b\r\nend=c\r\nscope=Process \r\n";
  g_autoptr (GFile) file = g_file_new_for_path (trc_test_save ("my.rules", text, strlen (text)));
  g_autoptr (TrcRules) rules = trc_rules_new_from_file (file, NULL);
  g_autoptr (TrcRules) more = trc_rules_add (rules, NULL, "counter", "[odd]\n", "event", "a;b",
                                             "field", "n", "unit", NULL, NULL);
  const TrcRule *first = more->rules->pdata[0], *second = more->rules->pdata[1];

  assert_true (g_strv_equal ((const char **) first->values[TRC_KEY_BEGIN],
                             (const char *[]){ "a", "b", NULL }));
  assert_int_equal (first->scope, TRC_WITHIN_PROCESS);
  assert_true (g_strv_equal ((const char **) second->values[TRC_KEY_EVENT],
                             (const char *[]){ "a;b", NULL }));
}

static void
test_a_name_made_of_itself_stops_growing (void **state)
{
  g_autoptr (GString) trace_text = g_string_new (NULL);
  g_autoptr (TrcModel) model = NULL;
  TrcMark mark;

  for (int i = 0; i < 20; i++)
    g_string_append (trace_text, "1 t5 define id=1\n");
  g_string_append (trace_text, "2 t5 a id=1\n3 t5 b\n");
  model = trc_derive_from_text ("[names own]\nevent=define\nmatch=id\nname=é{id|own}{id|own}\n"
                                "[span job]\nbegin=a\nend=b\nname={id|own}",
                                trace_text->str);

  assert_true (trc_model_find_mark (model, 20, &mark));
  assert_in_range (mark.signature->name->length, 4095, 4096);
  assert_true (g_utf8_validate (mark.signature->name->text, -1, NULL));
}

/* Its events are applied in several batches, and every span reaches across the end of one. */
static void
test_a_long_trace_pairs_as_a_short_one_does (void **state)
{
  const guint n_jobs = 40000;
  g_autoptr (GString) trace_text = g_string_new (NULL);
  g_autoptr (TrcModel) model = NULL;

  for (guint i = 0; i < n_jobs; i++)
    g_string_append_printf (trace_text, "%u t6 done id=%u\n%u t5 queued id=%u kind=k%u\n",
                            n_jobs + i, i, i, i, i % 7);
  model = trc_derive_from_text (
      "[span job]\nbegin=queued\nend=done\nmatch=id\nname={kind}\nscope=process", trace_text->str);

  assert_int_equal (model->n_marks, n_jobs);
  for (guint i = 0; i < n_jobs; i++)
    {
      TrcMark mark = trc_model_get_mark (model, i);

      assert_int_equal (trc_range_get_length (mark.time), n_jobs);
      assert_int_equal (mark.signature->name->text[1], '0' + mark.time.begin_ns % 7);
    }
}

/* Names are collected by a pass of their own, before any span is made. */
static void
test_a_name_holds_from_its_event_on (void **state)
{
  assert_derived ("[names ids]\nevent=define\nmatch=id\nname={text}\n"
                  "[span]\nbegin=a\nend=b\nname={id|ids}",
                  "1 t5 a id=7\n2 t5 b\n"
                  "3 t6 define id=7 text=old\n4 t5 a id=7\n5 t5 b\n"
                  "6 t5 a id=7\n6 t6 define id=7 text=new\n7 t5 b\n8 t5 a id=7\n9 t5 b\n",
                  "main 5: 7 1+1, old 4+1, old 6+1, new 8+1\nmain 6: define 3+0, define 6+0\n");
}

static void
test_an_address_belongs_to_the_binary_of_its_time (void **state)
{
  assert_derived ("[binary]\nevent=load\nbase=at\nsize=size\npath=path\n"
                  "[span]\nbegin=a\nend=b\nname={addr|symbol}",
                  "1 t5 a addr=20\n2 t5 b\n"
                  "3 t6 load at=16 size=16 path=/none/one.so\n4 t5 a addr=20\n5 t5 b\n"
                  "6 t6 load at=18 size=16 path=/none/two.so\n7 t5 a addr=20\n8 t5 b\n",
                  "main 5: 0x14 1+1, one.so+0x4 4+1, two.so+0x2 7+1\nmain 6: load 3+0, load 6+0\n");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_conventions_pair_what_has_both_sides),
    cmocka_unit_test (test_a_rule_matches_on_a_field),
    cmocka_unit_test (test_ros_callbacks_are_named_and_deliveries_flow),
    cmocka_unit_test (test_the_scheduler_says_what_ran_and_what_waited),
    cmocka_unit_test (test_the_heap_follows_its_pointers),
    cmocka_unit_test (test_a_plotted_field_takes_its_unit_and_multiplier),
    cmocka_unit_test (test_functions_are_named_only_from_the_same_build),
    cmocka_unit_test (test_a_name_holds_from_its_event_on),
    cmocka_unit_test (test_an_address_belongs_to_the_binary_of_its_time),
    cmocka_unit_test (test_a_mistake_names_its_rule),
    cmocka_unit_test (test_a_file_without_rules_is_refused),
    cmocka_unit_test (test_rules_are_read_as_people_save_them),
    cmocka_unit_test (test_a_name_made_of_itself_stops_growing),
    cmocka_unit_test (test_a_long_trace_pairs_as_a_short_one_does),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
