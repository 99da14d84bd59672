#include "support/trc-seeds.h"

#include "document/trc-unpack.h"
#include "support/trc-test.h"

/* Larger inputs slow a fuzzer down more than they teach it. */
#define MAX_SEED_SIZE 16384

void
trc_seed_save (const char *target, const char *data, gsize size)
{
  g_autofree char *folder = NULL;
  g_autofree char *digest = NULL;
  g_autofree char *path = NULL;

  if (g_getenv ("SEED_FOLDER") == NULL || size > MAX_SEED_SIZE)
    return;

  folder = g_build_filename (g_getenv ("SEED_FOLDER"), target, NULL);
  digest = g_compute_checksum_for_data (G_CHECKSUM_SHA1, (const guchar *) data, size);
  path = g_build_filename (folder, digest, NULL);
  assert_int_equal (g_mkdir_with_parents (folder, 0700), 0);
  assert_true (
      g_file_set_contents_full (path, data, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

void
trc_seed_save_text (const char *target, const char *text)
{
  trc_seed_save (target, text, strlen (text));
}

static void
append_bytes (GString *seed, GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  /* Enough for trc_seed_save() to turn it down. */
  if (size > 0)
    g_string_append_len (seed, data, (gssize) MIN (size, MAX_SEED_SIZE + 1));
}

/* The metadata comes first, so that a fuzzer can leave it alone. */
static int
compare_files (gconstpointer a, gconstpointer b)
{
  return g_str_has_suffix ((*(TrcInput *const *) b)->name, "metadata") -
         g_str_has_suffix ((*(TrcInput *const *) a)->name, "metadata");
}

static void
save_folder (const char *format, GPtrArray *inputs)
{
  g_autoptr (GString) seed = g_string_new (NULL);

  g_ptr_array_sort (inputs, compare_files);
  for (guint i = 0; i < inputs->len; i++)
    {
      const TrcInput *input = inputs->pdata[i];
      const char *slash = strchr (input->name, '/');

      g_string_append_printf (seed, TRC_SEED_FILE_MARK "%s\n",
                              slash != NULL ? slash + 1 : input->name);
      append_bytes (seed, input->bytes);
    }

  if (g_str_equal (format, "ltt"))
    trc_seed_save ("ltt", seed->str, seed->len);
  else
    {
      trc_seed_save (memmem (seed->str, seed->len, "\x1e{", 2) != NULL ? "ctf2" : "tsdl", seed->str,
                     seed->len);
      trc_seed_save ("ctf-streams", seed->str, seed->len);
    }
}

void
trc_seed_save_trace (const char *path, TrcDocument *document)
{
  g_autoptr (GFile) file = NULL;
  g_autoptr (TrcProblems) problems = NULL;
  g_autoptr (GPtrArray) inputs = NULL;
  g_autoptr (GString) seed = NULL;
  g_autofree char *format = NULL;

  /* A pipe cannot be read again. */
  if (g_getenv ("SEED_FOLDER") == NULL ||
      !g_file_test (path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
    return;

  file = g_file_new_for_path (path);
  problems = trc_problems_new ();
  inputs = trc_unpack_file (file, "seed", (TrcUnpackOptions){ 0 }, problems, &(TrcProgress){ 0 },
                            NULL, NULL);
  assert_non_null (inputs);
  format = g_strdelimit (trc_document_dup_format (document), "+", '\0');

  if (g_str_equal (format, "ctf") || g_str_equal (format, "ltt"))
    save_folder (format, inputs);
  else
    {
      seed = g_string_new (NULL);
      append_bytes (seed, ((const TrcInput *) inputs->pdata[0])->bytes);
      trc_seed_save (g_str_equal (format, "chrome-json") ? "json" : format, seed->str, seed->len);
    }
}
