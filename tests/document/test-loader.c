#include <archive.h>
#include <archive_entry.h>

#include "support/trc-syscap.h"

#define N_MARKS 4000

static GBytes *
new_capture (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  for (gint64 i = 0; i < N_MARKS; i++)
    trc_syscap_add_mark (&capture, i * i, 5, "m", "");
  return g_bytes_new (capture.bytes->data, capture.bytes->len);
}

static void
add_member (struct archive *archive, const char *name, const void *data, gsize size)
{
  struct archive_entry *entry = archive_entry_new ();

  archive_entry_set_pathname (entry, name);
  archive_entry_set_filetype (entry, AE_IFREG);
  archive_entry_set_size (entry, (la_int64_t) size);
  assert_int_equal (archive_write_header (archive, entry), ARCHIVE_OK);
  assert_int_equal (archive_write_data (archive, data, size), size);
  archive_entry_free (entry);
}

/* Takes over @content. */
static GBytes *
pack (GBytes *content, const char *format, const char *filter)
{
  struct archive *archive = archive_write_new ();
  gsize capacity = g_bytes_get_size (content) + 65536, size;
  char *buffer = g_malloc (capacity);

  assert_int_equal (archive_write_set_format_by_name (archive, format), ARCHIVE_OK);
  assert_true (filter == NULL || archive_write_add_filter_by_name (archive, filter) == ARCHIVE_OK);
  archive_write_set_bytes_in_last_block (archive, 1);
  archive_write_open_memory (archive, buffer, capacity, &size);

  if (!g_str_equal (format, "raw"))
    add_member (archive, "README", "Not a trace", 11);
  add_member (archive, "dir/trace", g_bytes_get_data (content, NULL), g_bytes_get_size (content));

  archive_write_free (archive);
  g_bytes_unref (content);
  return g_bytes_new_take (buffer, size);
}

/* Takes over @bytes, and leaves @n_cut off their end. */
static TrcDocument *
load (GBytes *bytes, gsize n_cut, GError **error)
{
  const char *path =
      trc_test_save ("input", g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) - n_cut);

  g_bytes_unref (bytes);
  return trc_test_load (path, error);
}

static void
assert_loads_beside (GBytes *bytes, const char *notices)
{
  g_autoptr (TrcDocument) document = load (bytes, 0, NULL);

  assert_int_equal (trc_document_get_model (document)->n_marks, N_MARKS);
  assert_made_string (trc_test_describe_problems (document), notices);
  assert_made_string (trc_document_dup_format (document), "sysprof");
}

static void
assert_loads_whole (GBytes *bytes)
{
  assert_loads_beside (bytes, "");
}

static void
assert_refused (GBytes *bytes, const char *reason)
{
  g_autoptr (GError) error = NULL;

  assert_null (load (bytes, 0, &error));
  assert_true (g_str_has_prefix (error->message, "input: "));
  assert_contains (error->message, reason);
}

static void
test_packing_is_recognised_by_content (void **state)
{
  static const char *const filters[] = { "gzip", "zstd", "xz", "bzip2" };
  const char *readme = "input: 1 file is in no format that Tracery reads, and was left out: README";

  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      assert_loads_whole (pack (new_capture (), "raw", filters[i]));
      assert_loads_beside (pack (new_capture (), "ustar", filters[i]), readme);
    }

  assert_loads_beside (pack (pack (new_capture (), "raw", "gzip"), "zip", NULL), readme);
}

static void
test_gzip_members_are_joined (void **state)
{
  g_autoptr (GBytes) capture = new_capture ();
  g_autoptr (GBytes) second = pack (
      g_bytes_new_from_bytes (capture, 1001, g_bytes_get_size (capture) - 1001), "raw", "gzip");
  GByteArray *both =
      g_bytes_unref_to_array (pack (g_bytes_new_from_bytes (capture, 0, 1001), "raw", "gzip"));

  g_byte_array_append (both, g_bytes_get_data (second, NULL), (guint) g_bytes_get_size (second));
  g_byte_array_append (both, (const guint8 *) "\0\0\0", 3);
  assert_loads_whole (g_byte_array_free_to_bytes (both));
}

static void
test_cut_packing_keeps_what_it_has (void **state)
{
  static const char *const kinds[][2] = {
    { "raw", "gzip" }, { "raw", "xz" }, { "raw", "zstd" }, { "ustar", NULL }, { "zip", NULL }
  };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (TrcDocument) document =
          load (pack (new_capture (), kinds[i][0], kinds[i][1]), 2000, NULL);
      g_autofree char *problems = trc_test_describe_problems (document);

      assert_in_range (trc_document_get_model (document)->n_marks, N_MARKS / 2, N_MARKS - 1);
      assert_contains (problems, kinds[i][1] != NULL
                                     ? "input: The compressed file is cut off (at byte"
                                     : "input/dir/trace: It could not be unpacked in full");
    }
}

static void
test_a_wrong_checksum_is_reported_and_loses_nothing (void **state)
{
  GByteArray *gzip = g_bytes_unref_to_array (pack (new_capture (), "raw", "gzip"));
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *problems = NULL;

  gzip->data[gzip->len - 6] ^= 1;
  document = load (g_byte_array_free_to_bytes (gzip), 0, NULL);
  problems = trc_test_describe_problems (document);

  assert_int_equal (trc_document_get_model (document)->n_marks, N_MARKS);
  assert_contains (problems, "The compressed data is damaged");
}

static void
test_refusals_name_their_cause (void **state)
{
  static const guint8 from_the_future[256] = { 0x5e, 0x97, 0xca, 0xfd, 2, 1 };

  assert_refused (g_bytes_new ("", 0), "The file is empty");
  assert_refused (g_bytes_new ("Dear reader", 11), "not a trace");
  assert_refused (g_bytes_new (from_the_future, 100), "cut off inside its header, at byte 100");
  assert_refused (g_bytes_new (from_the_future, 256), "format version 2");
  assert_refused (g_bytes_new ("\x1f\x8b\x08", 3), "compressed file is cut off");
  assert_refused (pack (g_bytes_new ("text", 4), "zip", NULL), "archive holds no trace");
}

static void
test_unreadable_paths_name_their_cause (void **state)
{
  g_autoptr (GError) missing = NULL;
  g_autoptr (GError) device = NULL;

  assert_null (trc_test_load ("/no/such/trace", &missing));
  assert_string_equal (missing->message, "trace: No such file or directory");
  assert_null (trc_test_load ("/dev/zero", &device));
  assert_contains (device->message, "device");
}

static void
keep_result_cb (GObject *loader, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static TrcDocument *
load_twice_async (gboolean cancel, GError **error)
{
  g_autoptr (GBytes) capture = new_capture ();
  g_autoptr (GFile) file = g_file_new_for_path (
      trc_test_save ("input", g_bytes_get_data (capture, NULL), g_bytes_get_size (capture)));
  g_autoptr (TrcLoader) loader = trc_loader_new ((GFile *[]){ file, file }, 2);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GAsyncResult) result = NULL;

  assert_made_string (trc_loader_dup_title (loader), "input and 1 more");
  trc_loader_load_async (loader, cancellable, keep_result_cb, &result);
  if (cancel)
    g_cancellable_cancel (cancellable);

  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);

  assert_true (cancel || trc_progress_get_fraction (trc_loader_get_progress (loader)) > 0.99);
  return trc_loader_load_finish (loader, result, error);
}

static void
test_several_files_load_on_a_worker_as_one_document (void **state)
{
  g_autoptr (TrcDocument) document = load_twice_async (FALSE, NULL);

  assert_int_equal (trc_document_get_model (document)->n_marks, 2 * N_MARKS);
  assert_int_equal (trc_document_get_model (document)->rows->len, 2);
}

static void
test_a_load_can_be_cancelled (void **state)
{
  g_autoptr (GError) error = NULL;

  assert_null (load_twice_async (TRUE, &error));
  assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_packing_is_recognised_by_content),
    cmocka_unit_test (test_gzip_members_are_joined),
    cmocka_unit_test (test_cut_packing_keeps_what_it_has),
    cmocka_unit_test (test_a_wrong_checksum_is_reported_and_loses_nothing),
    cmocka_unit_test (test_refusals_name_their_cause),
    cmocka_unit_test (test_unreadable_paths_name_their_cause),
    cmocka_unit_test (test_several_files_load_on_a_worker_as_one_document),
    cmocka_unit_test (test_a_load_can_be_cancelled),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
