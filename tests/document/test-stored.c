#include <pthread.h>
#include <unistd.h>

#include "document/stored/trc-choice-record.h"
#include "document/stored/trc-note.h"
#include "document/stored/trc-record-file.h"
#include "document/stored/trc-row-record.h"
#include "document/trc-fingerprint.h"
#include "support/trc-seeds.h"
#include "support/trc-test.h"

#define TRACE "0123456789abcdef0123456789abcdef"
#define N_WRITERS 4
#define N_WRITES 10

/* Every later release must read these as they stand. */
static const char notes_version_1[] = "[Tracery Notes]\n"
                                      "version=1\n"
                                      "\n"
                                      "[note 1]\n"
                                      "text=Before zero\n"
                                      "begin-ns=-5\n"
                                      "end-ns=-5\n"
                                      "trace-name=run.syscap\n"
                                      "trace=" TRACE "\n"
                                      "\n"
                                      "[note 2]\n"
                                      "text=Größe = 2; see C:\\\\tmp\\n[note 3]\n"
                                      "begin-ns=1700000000000000001\n"
                                      "end-ns=1700000000016700001\n"
                                      "trace-name=run.syscap\n"
                                      "trace=" TRACE "\n";

static const char layouts_version_1[] = "[Tracery Layouts]\n"
                                        "version=1\n"
                                        "\n"
                                        "[row 1]\n"
                                        "program=gallery\n"
                                        "place=1/counters\n"
                                        "folded=true\n"
                                        "hidden=true\n"
                                        "\n"
                                        "[row 2]\n"
                                        "program=gallery\n"
                                        "place=1/marks/worker/2\n"
                                        "folded=false\n"
                                        "pin=1\n"
                                        "position=3\n"
                                        "height=4\n";

static const char choices_version_1[] = "[Tracery Choices]\n"
                                        "version=1\n"
                                        "\n"
                                        "[choice 1]\n"
                                        "kind=rule\n"
                                        "name=counter n\n"
                                        "value=[counter n]\\nevent=work\\nfield=n\\n\n"
                                        "location=file:///run\n"
                                        "prefix=9:cbf43926:cbf43926\n"
                                        "\n"
                                        "[choice 2]\n"
                                        "kind=frame-budget\n"
                                        "name=\n"
                                        "value=8000000\n"
                                        "location=file:///run\n"
                                        "prefix=9:cbf43926:cbf43926\n";

static GTree *
parse (const TrcRecordKind *kind, const char *text, GError **error)
{
  trc_seed_save_text ("notes", text);
  return trc_records_parse (kind, text, strlen (text), error);
}

static char *
dup_text (const TrcRecordKind *kind, GTree *records)
{
  g_autoptr (GBytes) bytes = trc_records_serialize (kind, records);

  return g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static char *
dup_replaced (const char *text, const char *find, const char *replacement)
{
  GString *string = g_string_new (text);

  assert_true (g_string_replace (string, find, replacement, 0) > 0);
  return g_string_free (string, FALSE);
}

static char *
dup_contents (const char *path)
{
  char *text = NULL;

  assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

/* Also has the files that appear beside it removed at the end. */
static const char *
save_shared (const char *name, const char *text)
{
  trc_test_save (".lock", "", 0);
  return trc_test_save (name, text, strlen (text));
}

static GTree *
new_addition (gint64 time_ns)
{
  g_autoptr (TrcNote) note = trc_note_dup (
      &(TrcNote){ (char *) TRACE, (char *) "run", { time_ns, time_ns }, (char *) "new" });
  GTree *changes = trc_records_new (&trc_note_kind);

  trc_records_put (changes, note);
  return changes;
}

static void
test_version_1_of_notes_is_read_and_written (void **state)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GTree) notes = parse (&trc_note_kind, notes_version_1, &error);
  const TrcNote *note = g_tree_node_key (g_tree_node_last (notes));

  assert_null (error);
  assert_int_equal (g_tree_nnodes (notes), 2);
  assert_string_equal (note->text, "Größe = 2; see C:\\tmp\n[note 3]");
  assert_string_equal (note->trace, TRACE);
  assert_int_equal (note->time.begin_ns, 1700000000000000001);
  assert_int_equal (note->time.end_ns, 1700000000016700001);
  assert_made_string (dup_text (&trc_note_kind, notes), notes_version_1);
}

static void
test_version_1_of_layouts_is_read_and_written (void **state)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GTree) rows = parse (&trc_row_record_kind, layouts_version_1, &error);
  const TrcRowRecord *first = g_tree_node_key (g_tree_node_first (rows));
  const TrcRowRecord *last = g_tree_node_key (g_tree_node_last (rows));

  assert_null (error);
  assert_memory_equal (&first->choices, (&(TrcRowChoices){ TRC_FOLD_SHUT, TRUE }),
                       sizeof (TrcRowChoices));
  assert_memory_equal (&last->choices, (&(TrcRowChoices){ TRC_FOLD_OPEN, FALSE, 1, 3, 4 }),
                       sizeof (TrcRowChoices));
  assert_made_string (dup_text (&trc_row_record_kind, rows), layouts_version_1);
}

static void
test_notes_survive_editors_and_being_joined (void **state)
{
  static const char *const edits[][2] = {
    { "\n", "\r\n" },           { "[Tracery", "\xef\xbb\xbf[Tracery" },
    { "\n", " \n  " },          { "[Tracery", "# From Monday\n\n[Tracery" },
    { "-ns=", "-ns = " },       { "abcdef", "ABCDEF" },
    { "[note 2]", "[note 1]" }, { "\n\n[note 2]", "\n[Tracery Notes]\nversion=1\n[note 1]" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (edits); i++)
    {
      g_autofree char *text = dup_replaced (notes_version_1, edits[i][0], edits[i][1]);
      g_autoptr (GError) error = NULL;
      g_autoptr (GTree) notes = parse (&trc_note_kind, text, &error);

      assert_null (error);
      assert_made_string (dup_text (&trc_note_kind, notes), notes_version_1);
    }
}

static void
test_damage_costs_only_its_note (void **state)
{
  static const char *const edits[][2] = {
    { "begin-ns=-5", "begin-ns=-5,0" }, { "begin-ns=-5", "begin-ns=-9999999999999999999999" },
    { "end-ns=-5", "end-ns=-6" },       { "end-ns=-5\n", "" },
    { "Before zero", "Before \xff" },   { "Before zero", "Before\nzero" },
    { "Before zero", "C:\\q" },         { "Before zero", "C:\\q\\" },
    { "[note 1]", "[note 1" },          { "Before zero", " " },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (edits); i++)
    {
      g_autofree char *text = dup_replaced (notes_version_1, edits[i][0], edits[i][1]);
      g_autoptr (GError) error = NULL;
      g_autoptr (GTree) notes = parse (&trc_note_kind, text, &error);

      assert_true (g_error_matches (error, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_DAMAGED));
      assert_contains (error->message, "1 entry cannot be read, at line 4");
      assert_int_equal (g_tree_nnodes (notes), 1);
    }
}

static void
test_a_cut_never_changes_a_note (void **state)
{
  g_autoptr (GTree) whole = parse (&trc_note_kind, notes_version_1, NULL);
  guint n_unnoticed = 0;

  for (gsize length = 0; length < strlen (notes_version_1); length++)
    {
      g_autofree char *cut = g_memdup2 (notes_version_1, MAX (length, 1));
      g_autoptr (GError) error = NULL;
      g_autoptr (GTree) notes = trc_records_parse (&trc_note_kind, cut, length, &error);

      n_unnoticed += error == NULL;
      trc_records_foreach (node, notes)
        {
          assert_non_null (g_tree_lookup (whole, g_tree_node_key (node)));
        }
    }

  /* Those among the line ends after a whole group. */
  assert_int_equal (n_unnoticed, 7);
}

static void
test_a_damaged_file_is_kept_aside (void **state)
{
  g_autofree char *text = dup_replaced (notes_version_1, "end-ns=-5", "?");
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);
  g_autofree char *name = g_strdup_printf ("hurt.damaged-%.12s", digest);
  const char *path = save_shared ("hurt", text);
  const char *aside = save_shared (name, "");
  g_autoptr (GTree) changes = new_addition (7);
  g_autoptr (GError) damage = NULL;
  g_autoptr (GTree) saved = trc_record_file_update (&trc_note_kind, path, changes, &damage, NULL);

  assert_contains (damage->message, name);
  assert_made_string (dup_contents (aside), text);
  assert_int_equal (g_tree_nnodes (saved), 2);
}

static void
test_a_newer_file_is_left_alone (void **state)
{
  static const char text[] = "[Tracery Notes]\nversion=2\n[whatever]\n{ comes next }";
  const char *path = save_shared ("newer", text);
  g_autoptr (GTree) changes = new_addition (7);
  g_autoptr (GError) damage = NULL;
  g_autoptr (GError) error = NULL;

  assert_null (trc_record_file_update (&trc_note_kind, path, changes, &damage, &error));
  assert_true (g_error_matches (error, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_NEWER));
  assert_null (damage);
  assert_made_string (dup_contents (path), text);
}

static const char *shared_path;

static void *
write_notes (void *first)
{
  for (gint64 i = 0; i < N_WRITES; i++)
    {
      g_autoptr (GTree) changes = new_addition (GPOINTER_TO_INT (first) + i);
      g_autoptr (GError) damage = NULL;

      g_tree_unref (trc_record_file_update (&trc_note_kind, shared_path, changes, &damage, NULL));
    }

  return NULL;
}

static void
test_writers_keep_each_others_notes (void **state)
{
  pthread_t writers[N_WRITERS];
  g_autoptr (GError) damage = NULL;
  g_autoptr (GTree) notes = NULL;

  shared_path = save_shared ("shared", notes_version_1);
  for (int i = 0; i < N_WRITERS; i++)
    pthread_create (&writers[i], NULL, write_notes, GINT_TO_POINTER (i * N_WRITES));
  for (int i = 0; i < N_WRITERS; i++)
    pthread_join (writers[i], NULL);

  notes = trc_record_file_read (&trc_note_kind, shared_path, &damage, NULL);
  assert_null (damage);
  assert_int_equal (g_tree_nnodes (notes), 2 + N_WRITERS * N_WRITES);
}

/* Takes pairs of a name and a size, up to a NULL. */
static char *
dup_fingerprint (const char *name, ...)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_input_free);
  va_list arguments;

  va_start (arguments, name);
  for (; name != NULL; name = va_arg (arguments, const char *))
    {
      gsize size = (gsize) va_arg (arguments, int);
      guint8 *data = g_malloc (size);

      for (gsize i = 0; i < size; i++)
        data[i] = i % 251;
      g_ptr_array_add (inputs, trc_input_new (name, g_bytes_new_take (data, size)));
    }
  va_end (arguments);

  return trc_dup_fingerprint (inputs);
}

/* If this fails, everyone's notes are lost. */
static void
test_fingerprints_never_change (void **state)
{
  assert_made_string (dup_fingerprint ("small", 1000, NULL), "72c1c40199d9e081e672a42c4f73a664");
  assert_made_string (dup_fingerprint ("odd.png", 1000, NULL), "72c1c40199d9e081e672a42c4f73a664");
  assert_made_string (dup_fingerprint ("large", 1000000, NULL), "b70fe8b53c0cff35fda06f54aca22301");
}

static void
test_a_folder_is_known_by_its_streams (void **state)
{
  g_autofree char *plain = dup_fingerprint ("metadata", 100, "stream", 5000, NULL);
  g_autofree char *other = dup_fingerprint ("metadata", 100, "stream", 5001, NULL);

  assert_made_string (dup_fingerprint ("a/channel", 5000, "a/index/channel.idx", 30, "a/metadata",
                                       100, "a/.directory", 9, "a/a.notes", 80, NULL),
                      plain);
  assert_string_not_equal (other, plain);
}

static void
test_a_file_is_loaded_only_up_to_its_limit (void **state)
{
  const char *path = trc_test_save ("shared.notes", notes_version_1, strlen (notes_version_1));
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;
  g_autoptr (GTree) notes = trc_records_load (&trc_note_kind, file, NULL, &error);

  assert_null (error);
  assert_made_string (dup_text (&trc_note_kind, notes), notes_version_1);

  assert_int_equal (truncate (path, (off_t) 1 << 33), 0);
  assert_null (trc_records_load (&trc_note_kind, file, NULL, &error));
  assert_contains (error->message, "limit of 64 MiB");
}

static void
test_version_1_of_choices_is_read_and_written (void **state)
{
  static const char *const faults[][2] = { { "field=n", "feld=n" },
                                           { "=8000000", "=0" },
                                           { "=rule", "=whim" } };
  g_autoptr (GTree) choices = parse (&trc_choice_record_kind, choices_version_1, NULL);

  assert_made_string (dup_text (&trc_choice_record_kind, choices), choices_version_1);

  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++)
    {
      g_autofree char *text = dup_replaced (choices_version_1, faults[i][0], faults[i][1]);
      g_autoptr (GError) error = NULL;
      g_autoptr (GTree) rest = parse (&trc_choice_record_kind, text, &error);

      assert_true (g_error_matches (error, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_DAMAGED));
      assert_int_equal (g_tree_nnodes (rest), 1);
    }
}

static TrcContent *
new_content (const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  TrcInput input = { (char *) "trace", bytes };

  g_ptr_array_add (inputs, &input);
  return trc_content_new (inputs);
}

/* The digits and their sum are the check value of CRC-32. */
static void
test_a_prefix_keeps_its_meaning (void **state)
{
  static const char prefix[] = "9:cbf43926:cbf43926";
  static const char *const others[] = { "",
                                        " ",
                                        "9",
                                        "0:0:0",
                                        "9:cbf43926:0",
                                        "99:cbf43926:cbf43926",
                                        "9:cbf43926:cbf43926 9:cbf43926:cbf43926" };
  g_autoptr (TrcContent) first = new_content ("123456789");
  g_autoptr (TrcContent) grown = new_content ("123456789 and more");

  assert_string_equal (trc_content_get_prefix (first), prefix);
  assert_made_string (trc_content_dup_checksum (grown, prefix, NULL), "cbf43926");
  assert_false (trc_content_begins_with (first, trc_content_get_prefix (grown)));
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    assert_false (trc_content_begins_with (grown, others[i]));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_version_1_of_notes_is_read_and_written),
    cmocka_unit_test (test_version_1_of_layouts_is_read_and_written),
    cmocka_unit_test (test_notes_survive_editors_and_being_joined),
    cmocka_unit_test (test_damage_costs_only_its_note),
    cmocka_unit_test (test_a_cut_never_changes_a_note),
    cmocka_unit_test (test_a_damaged_file_is_kept_aside),
    cmocka_unit_test (test_a_newer_file_is_left_alone),
    cmocka_unit_test (test_writers_keep_each_others_notes),
    cmocka_unit_test (test_fingerprints_never_change),
    cmocka_unit_test (test_a_folder_is_known_by_its_streams),
    cmocka_unit_test (test_a_file_is_loaded_only_up_to_its_limit),
    cmocka_unit_test (test_version_1_of_choices_is_read_and_written),
    cmocka_unit_test (test_a_prefix_keeps_its_meaning),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
