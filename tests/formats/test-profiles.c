/* V8's .cpuprofile, the Firefox Profiler's formats, pprof and folded stacks. */

#include "analysis/calls/trc-flame.h"
#include "analysis/calls/trc-sample-types.h"
#include "document/trc-specimens.h"
#include "support/trc-json-trace.h"
#include "support/trc-protobuf.h"

static const char cpuprofile[] =
    "{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'},'hitCount':0,'children':[2]},"
    "{'id':2,'callFrame':{'functionName':''},'hitCount':9,'children':[3]},"
    "{'id':3,'callFrame':{'functionName':'gr\\u00f6\\u00dfe'},'hitCount':4}],"
    "'startTime':100,'endTime':200,'samples':[3,2,3],'timeDeltas':[10,20,-5]}";

static const char gecko[] =
    "{'libs':[{'start':4096,'end':8192,'offset':0,'path':'/opt/libxul.so','codeId':'ab'}],"
    "'meta':{'version':34,'interval':1,'startTime':1000,'categories':[{'name':'Idle'},{'name':'JS'}"
    "],"
    "'markerSchema':[{'name':'Text','data':[{'key':'name','format':'unique-string'}]}]},"
    "'threads':[{'name':'GeckoMain','pid':7,'tid':7,"
    "'samples':{'schema':{'stack':0,'time':1},'data':[[1,1],[null,2],[2,3.5],[3,4]]},"
    "'markers':{'schema':{'name':0,'startTime':1,'endTime':2,'phase':3,'category':4,'data':5},"
    "'data':[[4,1,0,2,1],[4,0,3,3,1],[5,5,6,1,1,{'type':'Text','name':3}],"
    "[5,7,0,0,1,{'type':'UserTiming','name':'ready'}]]},"
    "'stackTable':{'schema':{'prefix':0,'frame':1},'data':[[null,0],[0,1],[0,2],[0,3]]},"
    "'frameTable':{'schema':{'location':0,'category':1},'data':[[0],[1,1],[2],[3,0]]},"
    "'stringTable':['main','draw (https://a.example/b "
    "(1).js:2:17)[4]','0x1020','Poll','Paint','Note']}],"
    "'counters':[{'name':'malloc','category':'Memory','samples':{'schema':{'time':0,'count':1},"
    "'data':[[1,100],[2,-30]]}}],"
    "'processes':[{'meta':{'version':34,'interval':1,'startTime':1010},'threads':[{'pid':8,'tid':9,"
    "'samples':{'schema':{'stack':0,'time':1},'data':[[0,1]]},"
    "'stackTable':{'schema':{'prefix':0,'frame':1},'data':[[null,0]]},"
    "'frameTable':{'schema':{'location':0},'data':[[0]]},'stringTable':['child']}]}]}";

#define PROCESSED_FUNCTIONS                                   \
  "'frameTable':{'func':[0,1],'address':[-1,32],'length':2}," \
  "'funcTable':{'name':[0,1],'resource':[-1,0],'length':2},"  \
  "'resourceTable':{'type':[1],'lib':[0],'length':1},'stringArray':['main','0x20']"

static const char processed[] =
    "{'libs':[{'path':'/opt/app','codeId':'ab'}],'meta':{'preprocessedProfileVersion':68,"
    "'interval':1,'sampleUnits':{}},"
    "'shared':{'stackTable':{'frame':[0,1],'prefixOffset':[0,1],'length':2}," PROCESSED_FUNCTIONS
    "},'threads':[{'pid':'7','tid':'7','samples':{'stack':[],'length':0}},"
    "{'pid':'7.1','tid':'7.1','samples':{'stack':[1,0,0],'timeDeltas':[2,0.5,1],"
    "'weight':[1,1,40],'threadCPUDelta':[0,500,0],'length':3},"
    "'markers':{'name':[0],'startTime':[1],'endTime':[2],'phase':[1],'data':[null],'length':1}}],"
    "'counters':[{'name':'Package','category':'power','pid':'7',"
    "'samples':{'timeDeltas':[1,1],'count':[5,6.5],'length':2}}]}";

static TrcDocument *
load_bytes (const char *bytes, gsize length, GError **error)
{
  static guint n_saved;
  g_autofree char *name = g_strdup_printf ("profile-%u", n_saved++);

  return trc_test_load (trc_test_save (name, bytes, length), error);
}

/* As "time tid weight root;leaf", a line each. What is not known is a dash. */
static char *
describe_samples (TrcDocument *document)
{
  const TrcModel *model = trc_document_get_model (document);
  const TrcStackSamples *all = trc_profile_load (model->profile, NULL, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < all->length; i++)
    {
      TrcStackSample sample = trc_stack_samples_get (all, i);
      gint64 numbers[] = { trc_store_get_time (model->marks.store, sample.event), sample.tid,
                           sample.weight };
      g_autofree const char **functions = trc_call_site_list_functions (sample.site);
      g_autofree char *stack = g_strjoinv (";", (char **) functions);

      for (gsize k = 0; k < G_N_ELEMENTS (numbers); k++)
        if (trc_id_is_number (numbers[k]))
          g_string_append_printf (text, "%" G_GINT64_FORMAT " ", numbers[k]);
        else
          g_string_append (text, "- ");
      g_string_append_printf (text, "%s\n", stack);
    }

  return g_string_free (text, FALSE);
}

/* Takes over @document. With an empty @problem it must have none. */
static void
check (TrcDocument *document, const char *samples, const char *problem)
{
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_made_string (describe_samples (document), samples);
  if (*problem == '\0')
    assert_string_equal (problems, "");
  else
    assert_contains (problems, problem);
  g_object_unref (document);
}

static void
check_json (const char *text, const char *samples, const char *problem)
{
  check (trc_json_trace_load (text), samples, problem);
}

static void
check_changed (const char *text,
               const char *old,
               const char *new,
               const char *samples,
               const char *problem)
{
  g_autoptr (GString) changed = g_string_new (text);

  assert_int_equal (g_string_replace (changed, old, new, 1), 1);
  check_json (changed->str, samples, problem);
}

static char *
run_cli (const char *command, const char *option, const char *path)
{
  g_auto (TrcOutcome) outcome = trc_test_run ("TRACERY_CLI", command, "--json", option, path, NULL);

  assert_int_equal (outcome.status, 0);
  return g_steal_pointer (&outcome.out);
}

static void
test_a_cpuprofile_has_its_samples_by_time (void **state)
{
  const char *samples = "110000 - 1 (anonymous);größe\n125000 - 1 (anonymous);größe\n"
                        "130000 - 1 (anonymous)\n";
  g_autofree char *answer = g_strdup_printf ("{'profile':%s}", cpuprofile);

  check_json (cpuprofile, samples, "");
  check_json (answer, samples, "");
  check_changed (cpuprofile, "'hitCount':4", "'hitCount':?", samples, "not valid JSON");
  check_changed (cpuprofile, "[3,2,3]", "[]", "- - 9 (anonymous)\n- - 4 (anonymous);größe\n", "");
  check_changed (cpuprofile, "20,-5]}", "2",
                 "110000 - 1 (anonymous);größe\n- - 1 (anonymous)\n- - 1 (anonymous);größe\n",
                 "cut off");
}

static void
test_nested_nodes_are_read (void **state)
{
  check_json ("{'head':{'functionName':'(root)','id':1,'children':[{'functionName':'a','children':"
              "[{'functionName':'b','id':3,'hitCount':7}],'id':2}]},'startTime':5,"
              "'samples':[3,2],'timestamps':[5000001,5000002]}",
              "5000001000 - 1 a;b\n5000002000 - 1 a\n", "");
  check_json ("{'head':{'callFrame':{'functionName':'(root)'},'selfSize':0,'id':1,'children':"
              "[{'callFrame':{'functionName':'grow'},'selfSize':4096,'id':2,'children':[]}]},"
              "'samples':[{'size':4096,'nodeId':2}]}",
              "- - 4096 grow\n", "");
}

static void
test_what_node_has_just_written_opens (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *samples = NULL;

  /* It counts the time that it ran, so that a busy machine takes as many samples. */
  g_free (trc_folder_run_ok (
      folder,
      "node --cpu-prof --cpu-prof-name=t -e 'function spin () { const from = process.cpuUsage ();"
      " while (process.cpuUsage (from).user < 100000); } spin ()'"));
  document = trc_folder_load (folder, "t", NULL);
  samples = describe_samples (document);

  assert_contains (samples, ";spin");
  assert_true (trc_model_has_time (trc_document_get_model (document)));
  assert_made_string (trc_test_describe_problems (document), "");
}

static void
test_a_gecko_profile_is_read_with_its_processes (void **state)
{
  TrcDocument *document = trc_json_trace_load (gecko);
  g_autofree char *marks = run_cli ("marks", "--strict", trc_json_trace_save (gecko));
  g_autofree char *counters = run_cli ("counters", "--strict", trc_json_trace_save (gecko));

  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                      "Paint 1000000+2000000 @0; Note 5000000+1000000 @0; ready 7000000+0 @0");
  assert_contains (marks, "\"message\":\"Poll\"");
  assert_contains (counters, "\"value\":70");
  check (document,
         "1000000 7 1 main;draw\n3500000 7 1 main;libxul.so+0x20\n4000000 7 1 (idle);main;Poll\n"
         "11000000 9 1 child\n",
         "");
}

static void
test_old_gecko_profiles_are_read (void **state)
{
  trc_json_trace_check (
      "{'label':'','profile':{'meta':{'version':3,'interval':1,'startTime':5},'threads':[{"
      "'markers':{'schema':{'name':0,'time':1,'data':2},'data':[[0,1,{'interval':'start'}],"
      "[0,2,{'interval':'end'}],[1,9,{'startTime':3,'endTime':5}],[1,6]]},"
      "'stringTable':['Reflow','GC']},"
      "'{\\'meta\\':{\\'version\\':3,\\'interval\\':1,\\'startTime\\':15},\\'threads\\':[{"
      "\\'markers\\':{\\'schema\\':{\\'name\\':0,\\'time\\':1},\\'data\\':[[0,1]]},"
      "\\'stringTable\\':[\\'Child\\']}]}']}}",
      "Reflow 1000000+1000000 @0; GC 3000000+2000000 @0; GC 6000000+0 @0; Child 11000000+0 @0", "");
}

static void
test_a_processed_profile_is_read_in_each_shape (void **state)
{
  const char *samples = "2000000 7 1 main;app+0x20\n2500000 7 1 main\n3500000 7 40 (idle);main\n";
  g_autofree char *listed = run_cli ("samples", "--strict", trc_json_trace_save (processed));
  g_autofree char *counters = run_cli ("counters", "--strict", trc_json_trace_save (processed));

  assert_contains (listed, "\"dur\":40000000");
  assert_contains (counters, "\"value\":6.5");
  check_json (processed, samples, "");
  check_changed (processed, "0],'length':3", "0],'length':4", samples, "as many rows");
  check_json ("{'meta':{'preprocessedProfileVersion':20},'threads':[{'pid':7,'tid':8,"
              "'libs':[{'path':'/opt/app','start':8,'end':9},{'path':'/"
              "b','start':1,'end':2}],'samples':{'stack':[1],'time':[2]},"
              "'stackTable':{'frame':[0,1],'prefix':[null,0]}," PROCESSED_FUNCTIONS "}]}",
              "2000000 8 1 main;app+0x20\n", "");
}

/* Its functions have no library, and the category of its second frame is only a filler. */
static void
test_a_frame_has_its_own_library_and_flags (void **state)
{
  const char *text =
      "{'libs':[{'path':'/opt/app'}],'meta':{'preprocessedProfileVersion':76,"
      "'categories':[{'name':'Idle'},{'name':'Other'}]},'shared':{'stringArray':['main','0x20'],"
      "'stackTable':{'frame':[0,1],'prefixOffset':[0,1]},'funcTable':{'name':[0,1]},"
      "'frameTable':{'func':[0,1],'address':[0,32],'lib':[0,0],'category':[1,0],'flags':[4,2]}},"
      "'threads':[{'pid':7,'tid':7,'samples':{'stack':[1],'time':[2],'weight':[1]}}]}";
  const char *samples = "2000000 7 1 main;app+0x20\n";

  check_json (text, samples, "");
  check_changed (text, "[4,2]", "[4,6]", "2000000 7 1 (idle);main;app+0x20\n", "");
  check_changed (text, ":76", ":900", samples, "newer than Tracery knows");
  check_changed (text, "'weight':[1]", "'weight':[-1]", "2000000 7 0 main;app+0x20\n", "negative");
}

static void
test_cpu_use_of_only_zeros_is_unknown (void **state)
{
  check_changed (processed, "[0,500,0]", "[0,0,0]",
                 "2000000 7 1 main;app+0x20\n2500000 7 1 main\n3500000 7 40 main\n", "");
}

static void
test_a_network_request_is_one_span (void **state)
{
  trc_json_trace_check (
      "{'meta':{'preprocessedProfileVersion':50},'threads':[{'stringArray':['Load 1','Load 2'],"
      "'markers':{'name':[1,0,0],'startTime':[0,2,3],'endTime':[1,3,9],'phase':[1,1,1],'data':["
      "{'type':'Network','status':'STATUS_STOP'},{'type':'Network','status':'STATUS_START'},"
      "{'type':'Network','status':'STATUS_STOP'}]}}]}",
      "Load 2 0+1000000 @0; Load 1 2000000+7000000 @0", "");
}

static void
test_a_sample_of_v8_lasts_until_the_next (void **state)
{
  g_autofree char *listed = run_cli ("samples", "--strict", trc_json_trace_save (cpuprofile));

  assert_contains (listed, "\"dur\":20000,");
}

static void
test_a_stack_of_names_and_addresses_survives_ctf (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autofree char *json = g_strdelimit (g_strdup (gecko), "'", '"');

  trc_folder_write (folder, "t", json, -1);
  g_free (trc_folder_run_ok (
      folder, "$TRACERY_CLI convert --to ctf -o c t\n"
              "cmp <($TRACERY_CLI samples --json c) <($TRACERY_CLI samples --json t)"));
}

static void
add_message (GString *self, guint number, const guint64 *fields)
{
  gsize start = trc_protobuf_begin (self, number);

  for (; fields[0] != 0; fields += 2)
    trc_protobuf_add_number (self, (guint) fields[0], fields[1]);
  trc_protobuf_end (self, start);
}

/* Pairs of a field's number and its value. */
#define FIELDS(...) ((const guint64[]){ __VA_ARGS__, 0 })

/* Its types are "objects" and @type, and its strings come last, as Go's do. */
static GString *
make_pprof (const char *type, const char *unit)
{
  const char *strings[] = { "",     "objects", "count", type,  unit,
                            "main", "mix",     "a.go",  "job", "/opt/app" };
  GString *self = g_string_new (NULL);
  gsize start;

  add_message (self, 1, FIELDS (1, 1, 2, 2));
  add_message (self, 1, FIELDS (1, 3, 2, 4));

  start = trc_protobuf_begin (self, 2);
  trc_protobuf_add_bytes (self, 1, "\x02\x01", 2);
  trc_protobuf_add_number (self, 2, 3);
  trc_protobuf_add_number (self, 2, 5000);
  add_message (self, 3, FIELDS (1, 8, 2, 6));
  trc_protobuf_end (self, start);
  add_message (self, 2, FIELDS (1, 1, 2, 4, 2, 0));

  add_message (self, 3, FIELDS (1, 1, 2, 0x1000, 4, 0x100, 5, 9));
  start = trc_protobuf_begin (self, 4);
  trc_protobuf_add_number (self, 1, 1);
  add_message (self, 4, FIELDS (1, 2, 2, 13));
  add_message (self, 4, FIELDS (1, 1, 2, 20));
  trc_protobuf_end (self, start);
  add_message (self, 4, FIELDS (1, 2, 2, 1, 3, 0x1020));
  add_message (self, 5, FIELDS (1, 1, 2, 5, 4, 7));
  add_message (self, 5, FIELDS (1, 2, 2, 6, 4, 7));

  for (gsize i = 0; i < G_N_ELEMENTS (strings); i++)
    trc_protobuf_add_text (self, 6, "%s", strings[i]);
  return self;
}

static void
test_pprof_weighs_by_its_default_type (void **state)
{
  g_autoptr (GString) bytes = make_pprof ("inuse_space", "bytes");

  check (load_bytes (bytes->str, bytes->len, NULL), "- - 5000 main;mix;app+0x120\n- - 0 main;mix\n",
         "");

  trc_protobuf_add_number (bytes, 14, 1);
  check (load_bytes (bytes->str, bytes->len, NULL), "- - 3 main;mix;app+0x120\n- - 4 main;mix\n",
         "");

  add_message (bytes, 2, FIELDS (1, 1, 2, 4));
  check (load_bytes (bytes->str, bytes->len, NULL), "- - 3 main;mix;app+0x120\n- - 4 main;mix\n",
         "A sample is damaged");
}

static void
test_each_sample_type_has_its_unit (void **state)
{
  static const struct
  {
    const char *type, *unit;
    TrcWeight weight;
    gint64 total;
  } cases[] = {
    { "cpu", "milliseconds", TRC_WEIGHT_CPU, 5000 * MS },
    { "delay", "nanoseconds", TRC_WEIGHT_BLOCKED, 5000 },
    { "alloc_space", "kilobytes", TRC_WEIGHT_BYTES, (gint64) 5000 * 1024 },
    { "goroutine", "count", TRC_WEIGHT_COUNT, 5000 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) bytes = make_pprof (cases[i].type, cases[i].unit);
      g_autoptr (TrcDocument) document = load_bytes (bytes->str, bytes->len, NULL);
      const TrcModel *model = trc_document_get_model (document);
      g_autoptr (GArray) types = trc_list_sample_types (model);
      const TrcSampleType *type = trc_sample_types_find (types, NULL);
      g_autoptr (TrcFlame) flame = trc_flame_new (
          model, TRC_SELECT_ALL, (TrcFlameOptions){ trc_choose_weight (trc_find_weights (model)) },
          NULL, NULL);

      assert_int_equal (types->len, 2);
      assert_string_equal (type->name, cases[i].type);
      assert_int_equal (type->weight, cases[i].weight);
      assert_int_equal (flame->nodes[0].total, cases[i].total);
      assert_made_string (trc_flame_node_dup_place (&flame->nodes[3]), "a.go:13");
    }
}

static void
test_the_command_line_chooses_a_sample_type (void **state)
{
  g_autoptr (GString) bytes = make_pprof ("inuse_space", "bytes");
  const char *path = trc_test_save ("heap", bytes->str, bytes->len);
  g_autofree char *objects = run_cli ("flame", "--sample-type=objects", path);
  g_autofree char *unfreed = run_cli ("flame", "--weight=unfreed", path);
  g_autofree char *labelled = run_cli ("samples", "--filter=labels.job=mix", path);
  g_auto (TrcOutcome) wrong = trc_test_run ("TRACERY_CLI", "flame", "--weight=cpu", path, NULL);
  g_auto (TrcOutcome) ranged = trc_test_run ("TRACERY_CLI", "flame", "--begin=1s", path, NULL);

  assert_contains (objects, "\"name\":\"mix\",\"count\":2,\"total\":7,\"self\":4");
  assert_contains (unfreed, "\"name\":\"mix\",\"count\":1,\"total\":5000,\"self\":0");
  assert_contains (labelled, "\"weight\":5000");
  assert_null (strstr (labelled, "\"weight\":0"));
  assert_int_equal (wrong.status, 1);
  assert_contains (wrong.err, "objects, inuse_space");
  assert_contains (ranged.err, "has no times");
}

static void
test_folded_stacks_are_read (void **state)
{
  static const char *const others[] = { "int a; int b = 2\nreturn 0\n", "name;age\nAda;36\n",
                                        "Total 12\n" };

  check_json ("# made in 2020\r\na;operator new;vfs_read_[k] 12\r\n\r\nthread 1\t3\r\n",
              "- - 12 a;operator new;vfs_read\n- - 3 thread 1\n", "");
  check_json ("a;b 1\nnonsense\na 2\n", "- - 1 a;b\n- - 2 a\n", "cannot be read");
  check_json ("a;b 1\n 5\n", "- - 1 a;b\n- - 5 \n", "");
  check_json ("a;b 1.5\n", "- - 2 a;b\n", "rounded");
  check_json ("a;b 1 5\na 7 0\n", "- - 5 a;b\n- - 0 a\n", "two counts");

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    {
      g_autoptr (GError) error = NULL;

      assert_null (load_bytes (others[i], strlen (others[i]), &error));
    }
}

static void
test_a_stack_past_the_limit_keeps_its_innermost_functions (void **state)
{
  g_autoptr (GString) line = g_string_new ("outermost;");
  g_autoptr (GString) kept = g_string_new ("- - 1 ");

  for (int i = 1; i < 1024; i++)
    {
      g_string_append (line, "f;");
      g_string_append (kept, "f;");
    }

  check_json (g_string_append (line, "leaf 1\n")->str, g_string_append (kept, "leaf\n")->str,
              "deeper than the limit");
}

static void
test_a_cut_is_never_silent (void **state)
{
  const char *const texts[] = { cpuprofile, gecko, processed, NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GString) bytes =
          texts[i] != NULL ? g_string_new (texts[i]) : make_pprof ("cpu", "nanoseconds");

      if (texts[i] != NULL)
        g_strdelimit (bytes->str, "'", '"');

      for (gsize length = bytes->len - 1; length > bytes->len / 3; length -= bytes->len / 23)
        {
          g_autoptr (TrcDocument) document = load_bytes (bytes->str, length, NULL);

          g_free (describe_samples (document));
          assert_true (trc_problems_has_damage (trc_document_get_problems (document)));
        }
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_cpuprofile_has_its_samples_by_time),
    cmocka_unit_test (test_nested_nodes_are_read),
    cmocka_unit_test (test_what_node_has_just_written_opens),
    cmocka_unit_test (test_a_gecko_profile_is_read_with_its_processes),
    cmocka_unit_test (test_old_gecko_profiles_are_read),
    cmocka_unit_test (test_a_processed_profile_is_read_in_each_shape),
    cmocka_unit_test (test_a_frame_has_its_own_library_and_flags),
    cmocka_unit_test (test_cpu_use_of_only_zeros_is_unknown),
    cmocka_unit_test (test_a_network_request_is_one_span),
    cmocka_unit_test (test_a_sample_of_v8_lasts_until_the_next),
    cmocka_unit_test (test_a_stack_of_names_and_addresses_survives_ctf),
    cmocka_unit_test (test_pprof_weighs_by_its_default_type),
    cmocka_unit_test (test_each_sample_type_has_its_unit),
    cmocka_unit_test (test_the_command_line_chooses_a_sample_type),
    cmocka_unit_test (test_folded_stacks_are_read),
    cmocka_unit_test (test_a_stack_past_the_limit_keeps_its_innermost_functions),
    cmocka_unit_test (test_a_cut_is_never_silent),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
