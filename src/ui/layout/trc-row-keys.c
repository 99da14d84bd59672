#include "ui/layout/trc-row-keys.h"

#include "document/stored/trc-row-record.h"
#include "model/derive/trc-started-program.h"

#define N_SAMPLES 12
#define MAX_SAMPLE_LENGTH 32

/* A number below this, in a name, is more likely a count than the pid that it happens to equal. */
#define MIN_ID_IN_NAME 100

typedef struct
{
  const char *program;
  const char *prefix; /* Tells apart the processes of one program. */

  /* The names of its marks that hash lowest, which two recordings are likely to share. */
  GPtrArray *samples;
} Process;

struct _TrcRowKeys
{
  GStringChunk *texts;
  GHashTable *processes; /* Process, by TrcProcess. */
  const char **rows;
};

static void
free_process (gpointer data)
{
  g_clear_pointer (&((Process *) data)->samples, g_ptr_array_unref);
  g_free (data);
}

static Process *
get_process (const TrcRowKeys *self, const TrcProcess *process)
{
  return g_hash_table_lookup (self->processes, process);
}

static char *
dup_without_ids (const char *name, gint64 pid, gint64 tid)
{
  GString *text = g_string_new (NULL);

  while (*name != '\0')
    {
      gsize n_digits = strspn (name, "0123456789");
      gint64 number = n_digits > 0 ? g_ascii_strtoll (name, NULL, 10) : 0;

      if (number >= MIN_ID_IN_NAME && (number == pid || number == tid))
        g_string_append_c (text, '#');
      else
        g_string_append_len (text, name, (gssize) MAX (n_digits, 1));
      name += MAX (n_digits, 1);
    }

  return g_strstrip (g_string_free (text, FALSE));
}

/* Whether @name is that of an interpreter or a placeholder, with or without a version. */
static gboolean
says_too_little (const char *name)
{
  static const char *const names[] = { "",      "<",       "a",      "bash", "dotnet", "gjs",
                                       "index", "java",    "lua",    "main", "node",   "perl",
                                       "php",   "process", "python", "ruby", "sh",     NULL };
  g_autofree char *stem = g_ascii_strdown (name, (gssize) strcspn (name, "0123456789.#"));

  return g_strv_contains (names, stem);
}

/* A name that a trace gives, such as "GPU Process" or "ksoftirqd/0", has nothing to cut off. */
static gboolean
has_path_or_arguments (const TrcProcess *process, const char *line)
{
  return !process->is_named_by_thread || *line == '/' || *line == '.' ||
         strstr (line, " -") != NULL;
}

/* Returns its name, with that of its script, or NULL if these say too little. */
static char *
dup_program_name (const TrcProcess *process)
{
  const char *command_line = process->command_line != NULL ? process->command_line : "";
  g_autofree char *line = dup_without_ids (command_line, process->pid, process->pid);
  g_auto (GStrv) words = g_strsplit (line, " ", -1);
  g_autofree char *name = words[0] != NULL ? g_path_get_basename (words[0]) : NULL;

  /* A name that is only inferred is less sure than the names of its marks. */
  if (name == NULL || trc_process_is_named_by_command (process))
    return NULL;
  if (!says_too_little (name))
    return has_path_or_arguments (process, line) ? g_steal_pointer (&name)
                                                 : g_steal_pointer (&line);

  for (guint i = 1; words[i] != NULL; i++)
    if (*words[i] != '-' && *words[i] != '\0')
      {
        g_autofree char *script = g_path_get_basename (words[i]);

        return says_too_little (script) ? NULL : g_strjoin (" ", name, script, NULL);
      }

  return NULL;
}

static guint
rank_sample (const char *sample)
{
  return g_str_hash (sample) * 2654435761u;
}

/* Only letters are kept: the digits in a name tend to differ from run to run. */
static void
offer_sample (GPtrArray *samples, const char *name)
{
  char sample[MAX_SAMPLE_LENGTH + 8];
  gsize length = 0;
  guint at = samples->len, rank;

  for (; *name != '\0' && length < MAX_SAMPLE_LENGTH; name = g_utf8_next_char (name))
    if (g_unichar_isalpha (g_utf8_get_char (name)))
      length += (gsize) g_unichar_to_utf8 (g_utf8_get_char (name), sample + length);
  sample[length] = '\0';

  rank = rank_sample (sample);
  while (at > 0 && rank_sample (samples->pdata[at - 1]) > rank)
    at--;
  if (length == 0 || at == N_SAMPLES || (at > 0 && rank_sample (samples->pdata[at - 1]) == rank))
    return;

  g_ptr_array_insert (samples, (int) at, g_strdup (sample));
  if (samples->len > N_SAMPLES)
    g_ptr_array_remove_index (samples, N_SAMPLES);
}

static void
take_samples (TrcRowKeys *self, const TrcModel *model)
{
  const GPtrArray *signatures = model->marks.store->signatures;

  for (guint i = 0; i < signatures->len; i++)
    {
      const TrcRow *row = model->rows_by_signature[i];
      GPtrArray *samples = row != NULL ? get_process (self, row->process)->samples : NULL;

      if (samples != NULL && row->type == TRC_ROW_MARKS && row->kind != TRC_ROW_KIND_STATES)
        offer_sample (samples, ((const TrcSignature *) signatures->pdata[i])->name->text);
    }

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];
      GPtrArray *samples = get_process (self, row->process)->samples;

      if (samples != NULL && row->process->n_marks == 0)
        offer_sample (samples, row->name);
    }
}

/* Lists the samples of each known program that has some, by program. */
static GHashTable *
list_sampled (GTree *known)
{
  GHashTable *sampled =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_strfreev);

  trc_records_foreach (node, known)
    {
      char *program = ((TrcRowRecord *) g_tree_node_key (node))->program;

      if (*program == '{' && !g_hash_table_contains (sampled, program))
        g_hash_table_insert (sampled, program, g_strsplit_set (program, "{ }", -1));
    }

  return sampled;
}

static char *
dup_sampled_name (const GPtrArray *samples, GHashTable *sampled)
{
  g_autoptr (GString) own = g_string_new ("{");
  const char *best = NULL;
  double best_share = 0.5;
  GHashTableIter iter;
  gpointer program, words;

  g_hash_table_iter_init (&iter, sampled);
  while (g_hash_table_iter_next (&iter, &program, &words))
    {
      guint n_shared = 0;
      double share;

      for (guint i = 0; i < samples->len; i++)
        n_shared += g_strv_contains (words, samples->pdata[i]);

      /* The braces leave two empty words. */
      share = n_shared / MAX (g_strv_length (words) - 2.0, MAX (samples->len, 1.0));
      if (share > best_share)
        {
          best = program;
          best_share = share;
        }
    }

  for (guint i = 0; i < samples->len; i++)
    g_string_append_printf (own, "%s%s", i > 0 ? " " : "", (const char *) samples->pdata[i]);

  return best != NULL ? g_strdup (best) : g_strconcat (own->str, "}", NULL);
}

static const char *
keep (TrcRowKeys *self, char *text)
{
  const char *kept = g_string_chunk_insert_const (self->texts, text);

  g_free (text);
  return kept;
}

static void
name_programs (TrcRowKeys *self, const TrcModel *model, GTree *known)
{
  g_autoptr (GHashTable) sampled = list_sampled (known);

  for (guint i = 0; i < model->processes->len; i++)
    {
      char *name = dup_program_name (model->processes->pdata[i]);
      Process *process = g_new0 (Process, 1);

      if (name != NULL)
        process->program = keep (self, name);
      else
        process->samples = g_ptr_array_new_with_free_func (g_free);
      g_hash_table_insert (self->processes, model->processes->pdata[i], process);
    }

  take_samples (self, model);

  for (guint i = 0; i < model->processes->len; i++)
    {
      Process *process = get_process (self, model->processes->pdata[i]);

      if (process->samples != NULL)
        process->program = keep (self, dup_sampled_name (process->samples, sampled));
    }
}

/* Counts how often @key has been seen, this time included. Takes it over. */
static guint
count (GHashTable *counts, char *key)
{
  guint n = GPOINTER_TO_UINT (g_hash_table_lookup (counts, key)) + 1;

  g_hash_table_insert (counts, key, GUINT_TO_POINTER (n));
  return n;
}

/* What belongs to no process goes with the busiest program of its trace. A trace of all CPUs has no
 * such program: it is one of the system. */
static void
number_processes (TrcRowKeys *self, const TrcModel *model)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) programs_by_trace = g_hash_table_new (NULL, NULL);

  for (guint i = model->processes->len; i-- > 0;)
    {
      const TrcProcess *process = model->processes->pdata[i];
      gboolean is_system = trc_process_is_of_cpus (process);

      if (is_system || process->pid >= 0)
        g_hash_table_insert (
            programs_by_trace, (gpointer) process->trace->outermost,
            (gpointer) (is_system ? "(system)" : get_process (self, process)->program));
    }

  for (guint i = 0; i < model->processes->len; i++)
    {
      const TrcProcess *process = model->processes->pdata[i];
      const char *main_program = g_hash_table_lookup (programs_by_trace, process->trace->outermost);
      gboolean is_nobody = process->pid < 0 && process->command_line == NULL;
      const char *kind = !is_nobody ? "" : process->of_loose_threads ? "threads " : "system ";
      Process *keys = get_process (self, process);

      if (is_nobody && main_program != NULL)
        keys->program = main_program;
      keys->prefix = keep (
          self, g_strdup_printf ("%s%u", kind,
                                 count (counts, g_strconcat (kind, "\n", keys->program, NULL))));
    }
}

/* A row under a thread begins with that thread's name and tid, which change from run to run. */
static const char *
skip_thread (const TrcRow *row)
{
  for (const char *end = strstr (row->name, " / "); end != NULL && row->thread == NULL;
       end = strstr (end + 1, " / "))
    {
      const char *digits = end;

      while (digits > row->name && g_ascii_isdigit (digits[-1]))
        digits--;
      if (digits < end && digits > row->name &&
          trc_tasks_lookup (row->process->trace->tasks, row->process->pid,
                            g_ascii_strtoll (digits, NULL, 10)) != NULL)
        return end + strlen (" / ");
    }

  return row->name;
}

static char *
dup_row_name (const TrcRow *row)
{
  g_autofree char *name = row->type == TRC_ROW_COUNTER
                              ? g_strjoin ("/", row->counter->category, skip_thread (row), NULL)
                              : g_strdup (skip_thread (row));
  gint64 tid = row->track != NULL ? row->track->tid : TRC_ID_NONE;
  g_autofree char *suffix = g_strdup_printf (" %" G_GINT64_FORMAT, tid);
  char *found = trc_id_is_number (tid) ? g_strrstr (name, suffix) : NULL;

  /* The row of a thread is called after it, and then its tid. */
  if (found != NULL)
    *found = '\0';

  return dup_without_ids (name, row->process->pid, tid);
}

static const char *
get_row_kind (const TrcRow *row)
{
  if (row->type != TRC_ROW_MARKS)
    return row->type == TRC_ROW_COUNTER ? "counter" : "events";

  return row->kind == TRC_ROW_KIND_STATES ? "states" : row->is_async ? "async" : "marks";
}

TrcRowKeys *
trc_row_keys_new (const TrcModel *model, GTree *known)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  TrcRowKeys *self = g_new (TrcRowKeys, 1);

  *self = (TrcRowKeys){ g_string_chunk_new (4096),
                        g_hash_table_new_full (NULL, NULL, NULL, free_process),
                        g_new (const char *, model->rows->len) };
  name_programs (self, model, known);
  number_processes (self, model);

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];
      g_autofree char *name = dup_row_name (row);
      g_autofree char *stem =
          g_strjoin ("/", get_process (self, row->process)->prefix, get_row_kind (row), name, NULL);

      if (row == row->process->rows->pdata[0])
        g_hash_table_remove_all (counts);
      self->rows[i] = keep (self, g_strdup_printf ("%s/%u", stem, count (counts, g_strdup (stem))));
    }

  return self;
}

void
trc_row_keys_free (TrcRowKeys *self)
{
  g_string_chunk_free (self->texts);
  g_hash_table_unref (self->processes);
  g_free (self->rows);
  g_free (self);
}

const char *
trc_row_keys_get_program (const TrcRowKeys *self, const TrcProcess *process)
{
  return get_process (self, process)->program;
}

char *
trc_row_keys_dup_heading (const TrcRowKeys *self, const TrcProcess *process, TrcSection section)
{
  static const char *const names[] = {
    [TRC_SECTION_MARKS] = "marks",
    [TRC_SECTION_SUMMARIES] = "summaries",
    [TRC_SECTION_COUNTERS] = "counters",
  };

  G_STATIC_ASSERT (G_N_ELEMENTS (names) == TRC_N_SECTIONS);
  return g_strjoin ("/", get_process (self, process)->prefix, names[section], NULL);
}

const char *
trc_row_keys_get_row (const TrcRowKeys *self, const TrcRow *row)
{
  return self->rows[row->index];
}

char *
trc_row_keys_dup_chart (const TrcRowKeys *self, const TrcRow *row, guint number)
{
  return g_strdup_printf ("%s/thread %u", self->rows[row->index], number);
}
