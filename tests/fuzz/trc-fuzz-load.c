#include "formats/trc-formats.h"
#include "support/trc-seeds.h"
#include "trc-fuzz.h"

/* Finds the next file of a packed folder from @at on. Returns its mark, or @end. */
static const char *
find_mark (const char *at, const char *end)
{
  const char *mark =
      memmem (at, (gsize) (end - at), TRC_SEED_FILE_MARK, strlen (TRC_SEED_FILE_MARK));

  return mark != NULL ? mark : end;
}

static const char *
find_content (const char *mark, const char *end)
{
  const char *newline = mark < end ? memchr (mark + 1, '\n', (gsize) (end - mark - 1)) : NULL;

  return newline != NULL ? newline + 1 : end;
}

gsize
trc_fuzz_skip_first_file (const char *data, gsize size)
{
  const char *end = data + size;

  return (gsize) (find_content (find_mark (find_content (data, end), end), end) - data);
}

static int
compare_inputs (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(TrcInput *const *) a)->name, (*(TrcInput *const *) b)->name);
}

/* Each file is a copy of its exact size, so that AddressSanitizer sees a read past its end. */
static void
unpack_folder (const char *data, const char *end, GPtrArray *inputs)
{
  for (const char *mark = find_mark (data, end); mark < end;)
    {
      const char *content = find_content (mark, end);
      const char *name = mark + strlen (TRC_SEED_FILE_MARK);
      g_autofree char *valid = g_utf8_make_valid (name, MAX (content - name - 1, 0));
      g_autofree char *path = g_strconcat ("trace/", valid, NULL);

      mark = find_mark (content, end);
      g_ptr_array_add (inputs,
                       trc_input_new (path, g_bytes_new (content, (gsize) (mark - content))));
    }

  g_ptr_array_sort (inputs, compare_inputs);
}

static void
open_input (const TrcFormat *format, const TrcInput *input, GPtrArray *sources)
{
  g_autoptr (GError) error = NULL;
  TrcSource *source;

  if (format == NULL || format->open == NULL || !format->recognise (input))
    return;

  source = format->open (input, &error);
  g_assert ((source == NULL) == (error != NULL));
  if (source != NULL)
    g_ptr_array_add (sources, source);
  else
    trc_fuzz_check_text (error->message);
}

static void
read_sources (GPtrArray *sources, TrcIntake *intake)
{
  for (guint i = 0; i < sources->len; i++)
    {
      g_autoptr (GPtrArray) embedded =
          g_ptr_array_new_with_free_func ((GDestroyNotify) trc_input_free);
      TrcSource *source = sources->pdata[i];
      guint first = sources->len;

      intake->embedded = embedded;
      source->format->read (source, intake);
      intake->embedded = NULL;

      for (guint k = 0; k < embedded->len && source->trace->outermost == source->trace; k++)
        open_input (trc_formats_recognise (embedded->pdata[k]), embedded->pdata[k], sources);
      for (guint k = first; k < sources->len; k++)
        ((TrcSource *) sources->pdata[k])->trace->outermost = source->trace;
    }
}

TrcModel *
trc_fuzz_load (const TrcFormat *format, const char *data, gsize size)
{
  static TrcRules *built_in_rules;
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_input_free);
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_source_free);
  g_autoptr (GPtrArray) segments =
      g_ptr_array_new_with_free_func ((GDestroyNotify) trc_segment_free);
  g_autoptr (TrcCatalog) catalog = trc_catalog_new ();
  g_autoptr (TrcRoleTable) roles = trc_role_table_new ();
  g_autoptr (TrcProblems) problems = trc_problems_new ();
  g_autoptr (TrcStore) store = NULL;
  TrcProgress progress = { 0 };

  if (built_in_rules == NULL)
    built_in_rules = trc_rules_new ("", NULL);

  if (format->open_folders != NULL)
    {
      unpack_folder (data, data + size, inputs);
      format->open_folders (inputs, sources, problems);
    }
  else
    {
      g_ptr_array_add (inputs, trc_input_new ("trace", g_bytes_new (data, size)));
      open_input (format, inputs->pdata[0], sources);
    }

  read_sources (sources, &(TrcIntake){ catalog, roles, segments, problems, &progress });
  for (guint i = 0; i < trc_problems_get_length (problems); i++)
    trc_fuzz_take_text (trc_problem_to_string (trc_problems_get (problems, i)));

  store = sources->len > 0 ? trc_store_new (NULL, catalog, sources, segments, NULL) : NULL;
  return store != NULL ? trc_model_derive (store, roles, built_in_rules, &progress, NULL) : NULL;
}
