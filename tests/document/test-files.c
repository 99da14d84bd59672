/* Every format, in the shapes that people's own tools give it. */

#include <sys/socket.h>
#include <unistd.h>

#include "document/trc-specimens.h"

#define N_STEPS 40
#define N_MANY_STREAMS 20000

/* What macOS leaves beside each file of the folder "m", and again under __MACOSX. */
#define ADD_APPLE_DOUBLES                                                     \
  "mkdir m; cp -r t m; cd m; for f in $(find . -type f); do d=$(dirname $f);" \
  " mkdir -p __MACOSX/$d; printf '\\0\\5\\26\\7\\0\\2\\0\\0Mac OS X' |"       \
  " tee $d/._$(basename $f) > __MACOSX/$d/._$(basename $f); done; "

typedef enum
{
  FOR_FILES = 1,
  FOR_FOLDERS = 2,
  FOR_ALL = FOR_FILES | FOR_FOLDERS,
} Scope;

/* The script makes @name out of the trace "t". */
typedef struct
{
  Scope scope;
  const char *script;
  const char *name;
} Shape;

static void
assert_shape_loads_as_plain (const TrcSpecimen *specimen, const Shape *shape)
{
  g_autoptr (TrcFolder) folder = trc_specimen_save (specimen, N_STEPS, "step");
  g_autoptr (TrcDocument) plain = trc_folder_load (folder, "t", NULL);
  g_autofree char *expected = trc_summarise_document (plain);
  g_autoptr (TrcDocument) shaped = NULL;
  g_autofree char *found = NULL;

  assert_true (g_str_has_prefix (expected, specimen->format));
  assert_true (trc_document_get_model (plain)->n_marks >= N_STEPS);
  assert_made_string (trc_test_describe_problems (plain), "");

  g_free (trc_folder_run_ok (folder, shape->script));
  shaped = trc_folder_load (folder, shape->name, NULL);
  found = trc_summarise_document (shaped);
  if (!g_str_equal (found, expected))
    fail_msg ("After “%s”, “%s” is not “%s”", shape->script, found, expected);
}

static void
assert_loads_as_plain (const Shape *shapes, gsize n_shapes)
{
  for (const Shape *shape = shapes; shape < shapes + n_shapes; shape++)
    for (gsize i = 0; i < TRC_N_SPECIMENS; i++)
      if (shape->scope & (trc_specimens[i].is_folder ? FOR_FOLDERS : FOR_FILES))
        assert_shape_loads_as_plain (&trc_specimens[i], shape);
}

static void
test_packing_is_taken_off_whatever_the_name (void **state)
{
  static const Shape shapes[] = {
    { FOR_ALL, "mv t t.tar.gz", "t.tar.gz" },
    { FOR_FILES, "gzip <t >x.json", "x.json" },
    { FOR_FILES, "zstd -q --long=31 <t >x", "x" },
    { FOR_FILES, "pzstd -q <t >x", "x" },
    { FOR_FILES, "(head -c 99 t | xz -0; tail -c +100 t | xz -0) >x", "x" },
    { FOR_FILES, "(head -c 99 t | bzip2; tail -c +100 t | bzip2) >x", "x" },
    { FOR_ALL, "tar cf x t", "x" },
    { FOR_ALL, "tar cf x --format=v7 t", "x" },
    { FOR_ALL, "mv t '[1]'; tar cf x '[1]'", "x" },
    { FOR_ALL, "tar c t | zstd -q >x", "x" },
    { FOR_ALL, "zip -qr0 x.zip t", "x.zip" },
    { FOR_ALL, "zip -qr - t | cat >x", "x" },
    { FOR_ALL, "tar czf a t; echo Hello >README; zip -q x.zip README a", "x.zip" },
    { FOR_FOLDERS, "gzip -r t", "t" },
    { FOR_FOLDERS, "tar cf x ./t/meta* t//kernel*", "x" },
    { FOR_ALL, "tar cf x t; tar rf x t", "x" },
    /* The stream becomes a link to a member that is then emptied. */
    { FOR_FOLDERS, "ln t/kernel_0 k; tar cf x k t; rm k; touch k; tar rf x k", "x" },
  };

  assert_loads_as_plain (shapes, G_N_ELEMENTS (shapes));
}

static void
test_folders_are_searched (void **state)
{
  static const Shape shapes[] = {
    { FOR_ALL, "mkdir -p a/b/c; cp -r t a/b/c; echo Hello >a/README; mkfifo a/pipe", "a" },
    { FOR_ALL, "mkdir a; tar czf a/x t", "a" },
    { FOR_ALL, "mkdir -p a/b; cp -r t a/b; ln -s .. a/b/up; ln -s .. a/out; ln -s o a/o", "a" },
    { FOR_ALL, "mkdir a b; mv t b; ln -s ../b a/latest; ln -s ../b a/too; ln -s . a/self", "a" },
    { FOR_FOLDERS, "echo '[{\"ph\":\"i\",\"ts\":1}]' >exported.json", "." },
    { FOR_FOLDERS, "true", "t/kernel_1" },
  };

  assert_loads_as_plain (shapes, G_N_ELEMENTS (shapes));
}

static void
test_metadata_stands_for_its_folder (void **state)
{
  for (const TrcSpecimen *specimen = trc_specimens; specimen < trc_specimens + TRC_N_SPECIMENS;
       specimen++)
    if (specimen->is_folder)
      {
        g_autoptr (TrcFolder) folder = trc_specimen_save (specimen, N_STEPS, "step");
        g_autofree char *name = trc_folder_run_ok (folder, "echo -n t/metadata*");
        g_autoptr (TrcDocument) document = trc_folder_load (folder, name, NULL);

        assert_true (trc_document_get_model (document)->n_marks >= N_STEPS);
      }
}

static void
test_what_macos_adds_is_left_out (void **state)
{
  static const Shape shapes[] = {
    { FOR_ALL, ADD_APPLE_DOUBLES, "m" },
    { FOR_ALL, ADD_APPLE_DOUBLES "zip -qr ../x.zip .", "x.zip" },
    { FOR_ALL, ADD_APPLE_DOUBLES "tar czf ../x .", "x" },
  };

  assert_loads_as_plain (shapes, G_N_ELEMENTS (shapes));
}

/* This program never sets its locale, so it is as in a CI job that has none. */
static void
test_names_may_be_in_any_encoding (void **state)
{
  static const Shape shapes[] = {
    { FOR_ALL, "mv t 'a b\xe9'", "a b\xe9" },
    { FOR_ALL, "mv t '\xe9'; tar cf x '\xe9'", "x" },
    { FOR_ALL, "mv t '\xe9'; zip -qr x.zip '\xe9'", "x.zip" },
    { FOR_ALL, "mv t é; tar cf x --format=pax é", "x" },
    { FOR_FOLDERS, "mv t é; python3 -m zipfile -c x é", "x" },
  };

  assert_loads_as_plain (shapes, G_N_ELEMENTS (shapes));
}

static void
test_names_that_are_not_utf8_stay_apart (void **state)
{
  g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[0], N_STEPS, "step");
  g_autoptr (TrcDocument) document = NULL;

  g_free (trc_folder_run_ok (folder, "cp t '\xe8'; cp t '\xe9'; tar cf x '\xe8' '\xe9'"));
  document = trc_folder_load (folder, "x", NULL);
  assert_int_equal (trc_document_get_model (document)->n_marks, 2 * N_STEPS);
}

static void
test_text_may_be_saved_on_windows (void **state)
{
  for (const TrcSpecimen *specimen = trc_specimens; specimen < trc_specimens + TRC_N_SPECIMENS;
       specimen++)
    if (g_strv_contains ((const char *[]){ "chrome-json", "ftrace", "ctf", NULL },
                         specimen->format))
      {
        g_autoptr (TrcFolder) folder = trc_specimen_save (specimen, N_STEPS, "step");

        g_free (trc_folder_run_ok (
            folder,
            "printf '[span s]\\nbegin=step\\nend=step\\nname=s\\n' >rules\n"
            "$TRACERY_CLI marks --strict --json --rules rules t >plain\n"
            "sed -i '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' rules $(find t -type f ! -name 'k*')\n"
            "$TRACERY_CLI marks --strict --json --rules rules t | cmp - plain\n"
            "test -s plain"));
      }
}

static void
test_text_may_be_utf16 (void **state)
{
  static const Shape shapes[] = {
    { FOR_FILES, "(printf '\\xff\\xfe'; iconv -t UTF-16LE t) >x", "x" },
    { FOR_FILES, "mkdir a; (printf '\\xfe\\xff'; iconv -t UTF-16BE t) >a/x", "a" },
  };
  g_autoptr (TrcDocument) cut = trc_test_load (trc_test_save ("cut", "\xff\xfe[\0]\0\n", 7), NULL);
  g_autofree char *problems = trc_test_describe_problems (cut);

  assert_contains (problems, "UTF-16 text is damaged");
  for (const TrcSpecimen *specimen = trc_specimens; specimen < trc_specimens + TRC_N_SPECIMENS;
       specimen++)
    if (g_strv_contains ((const char *[]){ "chrome-json", "ftrace", NULL }, specimen->format))
      for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
        assert_shape_loads_as_plain (specimen, &shapes[i]);
}

static void
test_a_trace_may_come_through_a_pipe (void **state)
{
  static const char *const ways[] = {
    "cat x | info -",
    "info - <x",
    "info <(cat x)",
    "mkfifo fifo; (sleep 0.05; cat x >fifo) & info fifo",
    /* Nothing can be made in /proc, even by root. */
    "cat x | HOME=/proc XDG_CACHE_HOME=/proc TMPDIR=/proc info -",
  };

  for (const TrcSpecimen *specimen = trc_specimens; specimen < trc_specimens + TRC_N_SPECIMENS;
       specimen++)
    {
      g_autoptr (TrcFolder) folder = trc_specimen_save (specimen, N_STEPS, "step");
      g_autofree char *expected = trc_folder_run_ok (
          folder, "if [ -d t ]; then tar cf x t; else cp t x; fi; $TRACERY_CLI info --json t");

      for (gsize i = 0; i < G_N_ELEMENTS (ways); i++)
        {
          g_autofree char *script =
              g_strconcat ("info () { $TRACERY_CLI info --json $1; }; ", ways[i], NULL);

          assert_made_string (trc_folder_run_ok (folder, script), expected);
        }
    }
}

/* As Node.js and sshd hand it to their children. */
static void
test_standard_input_may_be_a_socket (void **state)
{
  static const char trace[] = "[{\"ph\":\"i\",\"name\":\"tick\",\"ts\":1}]";
  g_autoptr (TrcDocument) document = NULL;
  int ends[2], saved = dup (STDIN_FILENO);

  assert_int_equal (socketpair (AF_UNIX, SOCK_STREAM, 0, ends), 0);
  assert_int_equal (write (ends[1], trace, strlen (trace)), strlen (trace));
  close (ends[1]);

  dup2 (ends[0], STDIN_FILENO);
  document = trc_test_load ("/dev/stdin", NULL);
  dup2 (saved, STDIN_FILENO);
  close (saved);
  close (ends[0]);

  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                      "tick 1000+0 @0");
}

static guint
count_lines (const char *path)
{
  g_autofree char *text = NULL;
  guint count = 0;

  assert_true (g_file_get_contents (path, &text, NULL, NULL));
  for (const char *at = text; *at != '\0'; at++)
    count += *at == '\n';
  return count;
}

static void
test_a_folder_may_have_more_files_than_there_are_mappings (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autofree char *first = g_build_filename (folder, "first", NULL);
  g_autoptr (TrcDocument) document = NULL;

  trc_folder_write (folder, "metadata",
                    TRC_TSDL_PRELUDE "trace { major = 1; minor = 8; byte_order = le; };"
                                     "event { name = e; fields := struct { u8 a; }; };",
                    -1);

  /* Links, since so many files take long to make and to remove. */
  trc_folder_write (folder, "first", "1", -1);
  for (guint i = 1; i < N_MANY_STREAMS; i++)
    {
      g_autofree char *path = g_strdup_printf ("%s/%u", folder, i);

      assert_int_equal (link (first, path), 0);
    }

  document = trc_test_load (folder, NULL);
  assert_made_string (trc_test_describe_problems (document), "");
  assert_int_equal (trc_ctf_get_store (document)->n_events, N_MANY_STREAMS);
  assert_true (count_lines ("/proc/self/maps") < N_MANY_STREAMS);
}

static void
test_a_folder_too_deep_to_search_is_named (void **state)
{
  g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[0], N_STEPS, "step");
  g_autoptr (GError) error = NULL;

  g_free (trc_folder_run_ok (folder, "d=$(printf 'd/%.0s' {1..33}); mkdir -p $d; mv t $d"));
  assert_null (trc_test_load (folder, &error));
  assert_contains (error->message, "deeper than the limit of 32");
}

static void
test_loading_marks_its_stages (void **state)
{
  g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[0], N_STEPS, "step");

  assert_made_string (
      trc_folder_run_ok (folder, "$TRACERY_CLI record -o own -- $TRACERY_CLI info t >/dev/null\n"
                                 "$TRACERY_CLI marks --csv own | cut -d, -f4 |"
                                 " grep -xE 'Unpack|Open|Read|Derive' | xargs"),
      "Unpack Open Read Derive\n");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_packing_is_taken_off_whatever_the_name),
    cmocka_unit_test (test_folders_are_searched),
    cmocka_unit_test (test_metadata_stands_for_its_folder),
    cmocka_unit_test (test_what_macos_adds_is_left_out),
    cmocka_unit_test (test_names_may_be_in_any_encoding),
    cmocka_unit_test (test_names_that_are_not_utf8_stay_apart),
    cmocka_unit_test (test_text_may_be_saved_on_windows),
    cmocka_unit_test (test_text_may_be_utf16),
    cmocka_unit_test (test_a_trace_may_come_through_a_pipe),
    cmocka_unit_test (test_standard_input_may_be_a_socket),
    cmocka_unit_test (test_a_folder_may_have_more_files_than_there_are_mappings),
    cmocka_unit_test (test_a_folder_too_deep_to_search_is_named),
    cmocka_unit_test (test_loading_marks_its_stages),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
