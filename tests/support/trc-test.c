#include "support/trc-test.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

#include "analysis/trc-listing.h"
#include "support/trc-seeds.h"

/* AddressSanitizer reserves terabytes, so it has to keep the cap on memory itself. */
#ifdef __SANITIZE_ADDRESS__
#define CAPS         \
  "--cpu=30", "env", \
      "ASAN_OPTIONS=hard_rss_limit_mb=1500:max_allocation_size_mb=1000:quarantine_size_mb=16"
#else
#define CAPS "--cpu=10", "--data=1000000000"
#endif

static char *folder;
static GHashTable *paths;

static void
remove_files (void)
{
  GHashTableIter iter;
  gpointer path;

  g_hash_table_iter_init (&iter, paths);
  while (g_hash_table_iter_next (&iter, &path, NULL))
    g_unlink (path);
  g_rmdir (folder);
}

const char *
trc_test_save (const char *name, const void *data, gsize size)
{
  g_autofree char *path = NULL;

  if (folder == NULL)
    {
      folder = g_dir_make_tmp ("tracery-test-XXXXXX", NULL);
      paths = g_hash_table_new (NULL, NULL);
      assert_non_null (folder);
      atexit (remove_files);
    }

  path = g_build_filename (folder, name, NULL);

  /* A new file leaves mappings of the old one intact, and need not be synced as a renamed one is.
   */
  g_unlink (path);
  assert_true (
      g_file_set_contents_full (path, data, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  g_hash_table_add (paths, (gpointer) g_intern_string (path));
  return g_intern_string (path);
}

GBytes *
trc_test_deflate (GZlibCompressorFormat format, const void *data, gsize size)
{
  g_autoptr (GZlibCompressor) compressor = g_zlib_compressor_new (format, 1);
  gsize room = size + size / 8 + 64, n_read, n_written;
  char *packed = g_malloc (room);

  assert_int_equal (g_converter_convert (G_CONVERTER (compressor), data, size, packed, room,
                                         G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL),
                    G_CONVERTER_FINISHED);
  return g_bytes_new_take (packed, n_written);
}

TrcDocument *
trc_test_load (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (TrcLoader) loader = trc_loader_new (&file, 1);
  g_autoptr (GError) unexpected = NULL;
  TrcDocument *document = trc_loader_load (loader, NULL, error != NULL ? error : &unexpected);

  if (unexpected != NULL)
    fail_msg ("%s", unexpected->message);
  if (document != NULL)
    trc_seed_save_trace (path, document);

  return document;
}

char *
trc_test_describe_marks (const TrcModel *model)
{
  g_autoptr (GArray) numbers = trc_list_marks (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < numbers->len; i++)
    {
      TrcMark mark = trc_model_get_mark (model, g_array_index (numbers, guint32, i));

      g_string_append_printf (text, "%s%s %" G_GINT64_FORMAT "+", i > 0 ? "; " : "",
                              mark.signature->name->text, mark.time.begin_ns);
      if (mark.is_open)
        g_string_append (text, "open");
      else
        g_string_append_printf (text, "%" G_GINT64_FORMAT, trc_range_get_length (mark.time));
      g_string_append_printf (text, " @%u", mark.depth);
    }

  return g_string_free (text, FALSE);
}

char *
trc_test_describe_problems (TrcDocument *document)
{
  const TrcProblems *problems = trc_document_get_problems (document);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < trc_problems_get_length (problems); i++)
    {
      g_autofree char *line = trc_problem_to_string (trc_problems_get (problems, i));

      g_string_append_printf (text, "%s%s", i > 0 ? "\n" : "", line);
    }

  return g_string_free (text, FALSE);
}

/* @first, which ends with NULL, is followed by @arguments. */
static TrcOutcome
run (const char *const *first, va_list arguments)
{
  g_autoptr (GPtrArray) argv = g_ptr_array_new ();
  const char *program = *first;
  TrcOutcome outcome;
  int wait_status;

  for (; *first != NULL; first++)
    g_ptr_array_add (argv, (gpointer) *first);
  do
    g_ptr_array_add (argv, (gpointer) va_arg (arguments, const char *));
  while (argv->pdata[argv->len - 1] != NULL);

  /* Closing descriptors would take a fork, which is slow under AddressSanitizer. */
  assert_true (g_spawn_sync (NULL, (char **) argv->pdata, NULL, G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                             NULL, NULL, &outcome.out, &outcome.err, &wait_status, NULL));
  if (!WIFEXITED (wait_status))
    fail_msg ("%s crashed: %s", program, outcome.err);

  outcome.status = WEXITSTATUS (wait_status);
  return outcome;
}

TrcOutcome
trc_test_run (const char *program, ...)
{
  TrcOutcome outcome;
  va_list arguments;

  va_start (arguments, program);
  outcome = run ((const char *[]){ g_getenv (program), NULL }, arguments);
  va_end (arguments);
  return outcome;
}

TrcOutcome
trc_test_run_capped (const char *command, ...)
{
  TrcOutcome outcome;
  va_list arguments;

  va_start (arguments, command);
  outcome =
      run ((const char *[]){ g_getenv ("PRLIMIT"), CAPS, g_getenv ("TRACERY_CLI"), command, NULL },
           arguments);
  va_end (arguments);
  return outcome;
}

void
trc_outcome_clear (TrcOutcome *self)
{
  g_free (self->out);
  g_free (self->err);
}

void
trc_test_append (const char *text, gsize length, gpointer string)
{
  g_string_append_len (string, text, (gssize) length);
}
