#include "ui/notes/trc-note-store.h"

#include <glib/gi18n.h>

#include "document/stored/trc-record-file.h"
#include "ui/trc-work.h"

#define FOLDER "notes"
#define SUFFIX ".notes"

struct _TrcNoteStore
{
  GObject parent_instance;

  GPtrArray *parts;
  GPtrArray *record_stores;
  GHashTable *by_name; /* The record stores that it opened itself, by file name. */

  /* For each part, a table from a prefix to the part's checksum over it, or to NULL if the part
   * does not begin with that prefix. */
  GPtrArray *checksums;

  /* The fingerprints that the first part had when notes were made in this tab. If it grows, these
   * notes stay in sight while their checksums are worked out. */
  GHashTable *own_fingerprints;

  GCancellable *searching;
  GCancellable *summing;
};

static guint changed_signal;
static GList *stores;

G_DEFINE_FINAL_TYPE (TrcNoteStore, trc_note_store, G_TYPE_OBJECT)

static void update (TrcNoteStore *self);

static GHashTable *
new_text_table (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

/* Returns the part's checksum over the note's prefix. It is NULL if the note has no prefix, if the
 * part does not begin with it, or if it has not been worked out yet. */
static const char *
get_checksum (TrcNoteStore *self, guint part, const TrcNote *note)
{
  return note->prefix != NULL ? g_hash_table_lookup (self->checksums->pdata[part], note->prefix)
                              : NULL;
}

static gboolean
shows_on_part (TrcNoteStore *self, guint index, const TrcNote *note)
{
  const TrcPart *part = self->parts->pdata[index];
  const char *checksum = get_checksum (self, index, note);

  return trc_note_is_on_trace (note, part->fingerprint, checksum) ||
         (checksum == NULL && index == 0 &&
          g_hash_table_contains (self->own_fingerprints, note->trace));
}

static void
take_record_store (TrcNoteStore *self, TrcRecordStore *record_store)
{
  if (g_ptr_array_find (self->record_stores, record_store, NULL))
    return;

  g_ptr_array_add (self->record_stores, g_object_ref (record_store));
  g_signal_connect_object (record_store, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
}

static TrcRecordStore *
open_record_store (TrcNoteStore *self, const char *stem, const char *suffix)
{
  static const TrcRecordStoreWording wording = {
    /* Translators: %s is one or more sentences with the reason. */
    N_ ("The file of this trace’s notes is damaged. %s"),
    /* Translators: %s is one or more sentences with the reason. */
    N_ ("The file of this trace’s notes cannot be used, and is left as it is. %s"),
    /* Translators: %s is one or more sentences with the reason. */
    N_ ("Notes could not be saved; export them to keep them. %s"),
  };
  g_autofree char *name = g_strconcat (FOLDER "/", stem, suffix, NULL);
  TrcRecordStore *record_store = g_hash_table_lookup (self->by_name, name);

  if (record_store == NULL)
    {
      record_store = trc_record_store_open (&trc_note_kind, name, &wording);
      take_record_store (self, record_store);
      g_hash_table_insert (self->by_name, g_steal_pointer (&name), record_store);
    }

  return record_store;
}

typedef struct
{
  GPtrArray *parts;
  GPtrArray *names; /* Of the files that it has found. */
} Search;

static gboolean
has_notes_on (const char *path, const GPtrArray *parts)
{
  g_autoptr (GError) damage = NULL;
  g_autoptr (GTree) notes = trc_record_file_read (&trc_note_kind, path, &damage, NULL);

  if (notes == NULL)
    return FALSE;

  trc_records_foreach (node, notes)
    for (guint i = 0; i < parts->len; i++)
      {
        const TrcNote *note = g_tree_node_key (node);

        if (note->prefix != NULL &&
            trc_content_begins_with (((const TrcPart *) parts->pdata[i])->content, note->prefix))
          return TRUE;
      }

  return FALSE;
}

/* A file is named after the fingerprint of an earlier state of its trace, which cannot be worked
 * out from a later state. So only the prefixes inside the files tell which ones are wanted. */
static void
run_search (gpointer data, GCancellable *cancellable)
{
  Search *job = data;
  g_autofree char *folder = trc_record_store_dup_path (FOLDER);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL &&
         !g_cancellable_is_cancelled (cancellable))
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (g_str_has_suffix (name, SUFFIX) && has_notes_on (path, job->parts))
        g_ptr_array_add (job->names, g_strdup (name));
    }
}

static void
finish_search (gpointer owner, gpointer data)
{
  const Search *job = data;

  for (guint i = 0; i < job->names->len; i++)
    open_record_store (owner, job->names->pdata[i], "");
}

static void
free_search (gpointer data)
{
  g_ptr_array_unref (((Search *) data)->parts);
  g_ptr_array_unref (((Search *) data)->names);
  g_free (data);
}

typedef struct
{
  GPtrArray *parts;
  GList *prefixes;
  GPtrArray *checksums; /* For each prefix, those of all parts. */
} Summing;

static void
run_summing (gpointer data, GCancellable *cancellable)
{
  Summing *job = data;

  for (const GList *link = job->prefixes; link != NULL; link = link->next)
    for (guint i = 0; i < job->parts->len; i++)
      {
        char *checksum = trc_content_dup_checksum (((TrcPart *) job->parts->pdata[i])->content,
                                                   link->data, cancellable);

        g_ptr_array_add (job->checksums, checksum);
      }
}

static void
finish_summing (gpointer owner, gpointer data)
{
  TrcNoteStore *self = owner;
  const Summing *job = data;
  guint next = 0;

  for (const GList *link = job->prefixes; link != NULL; link = link->next)
    for (guint i = 0; i < job->parts->len; i++)
      g_hash_table_insert (self->checksums->pdata[i], g_strdup (link->data),
                           g_strdup (job->checksums->pdata[next++]));

  update (self);
}

static void
free_summing (gpointer data)
{
  Summing *job = data;

  g_ptr_array_unref (job->parts);
  g_list_free_full (job->prefixes, g_free);
  g_ptr_array_unref (job->checksums);
  g_free (job);
}

/* Shorter ones first, so that each checksum goes on from the last. */
static int
compare_prefixes (gconstpointer a, gconstpointer b)
{
  guint64 size_a = g_ascii_strtoull (a, NULL, 10), size_b = g_ascii_strtoull (b, NULL, 10);

  return (size_a > size_b) - (size_a < size_b);
}

static void
sum_new_prefixes (TrcNoteStore *self)
{
  static const TrcWork work = { "Check notes", run_summing, finish_summing, free_summing };
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  GList *prefixes = NULL;

  for (guint i = 0; i < self->record_stores->len; i++)
    trc_records_foreach (node, trc_record_store_get_records (self->record_stores->pdata[i]))
      {
        const TrcNote *note = g_tree_node_key (node);

        if (note->prefix != NULL &&
            !g_hash_table_contains (self->checksums->pdata[0], note->prefix) &&
            g_hash_table_add (seen, note->prefix))
          prefixes = g_list_prepend (prefixes, g_strdup (note->prefix));
      }

  if (prefixes != NULL)
    trc_work_start (&work, &self->summing, self,
                    g_memdup2 (&(Summing){ g_ptr_array_ref (self->parts),
                                           g_list_sort (prefixes, compare_prefixes),
                                           g_ptr_array_new_with_free_func (g_free) },
                               sizeof (Summing)));
}

/* Returns a copy of @note with the prefix or checksum that it lacks, or NULL if the part at @index
 * cannot supply one. */
static TrcNote *
complete (TrcNoteStore *self, guint index, const TrcNote *note)
{
  const TrcPart *part = self->parts->pdata[index];
  const char *checksum = get_checksum (self, index, note);
  TrcNote fields = *note;

  if (note->prefix == NULL && g_str_equal (note->trace, part->fingerprint))
    {
      /* The note may come from another file with this fingerprint, and must still show there. */
      fields.prefix = (char *) trc_content_get_prefix (part->content);
      fields.checksum = (char *) TRC_CHECKSUM_UNKNOWN;
    }
  else if (note->checksum == NULL && checksum != NULL)
    fields.checksum = (char *) checksum;
  else
    return NULL;

  return trc_note_dup (&fields);
}

static void
complete_notes (TrcNoteStore *self, TrcRecordStore *record_store)
{
  gboolean has_amended = FALSE;

  trc_records_foreach (node, trc_record_store_get_records (record_store))
    {
      g_autoptr (TrcNote) note = NULL;

      for (guint i = 0; i < self->parts->len && note == NULL; i++)
        note = complete (self, i, g_tree_node_key (node));
      if (note != NULL)
        trc_record_store_amend (record_store, note);
      has_amended |= note != NULL;
    }

  if (has_amended)
    trc_record_store_commit (record_store);
}

static void
update (TrcNoteStore *self)
{
  for (guint i = 0; i < self->record_stores->len; i++)
    complete_notes (self, self->record_stores->pdata[i]);
  if (self->summing == NULL)
    sum_new_prefixes (self);

  g_signal_emit (self, changed_signal, 0);
}

static gboolean
have_file_in_common (const TrcNoteStore *self, const TrcNoteStore *other)
{
  for (guint i = 0; i < self->parts->len; i++)
    for (guint k = 0; k < other->parts->len; k++)
      if (g_file_equal (((TrcPart *) self->parts->pdata[i])->file,
                        ((TrcPart *) other->parts->pdata[k])->file))
        return TRUE;

  return FALSE;
}

/* Shares the record stores of @other if it shows the same file. It belongs to another tab, or to
 * this one before a reload, and may have notes that were not on disk when the search ran. */
static void
take_record_stores (TrcNoteStore *self, const TrcNoteStore *other)
{
  guint n_before = self->record_stores->len;

  if (other == self || !have_file_in_common (self, other))
    return;

  for (guint i = 0; i < other->record_stores->len; i++)
    if (g_tree_nnodes (trc_record_store_get_records (other->record_stores->pdata[i])) > 0)
      take_record_store (self, other->record_stores->pdata[i]);

  if (self->record_stores->len > n_before)
    update (self);
}

static void
trc_note_store_finalize (GObject *object)
{
  TrcNoteStore *self = TRC_NOTE_STORE (object);

  stores = g_list_remove (stores, self);
  trc_work_cancel (&self->searching);
  trc_work_cancel (&self->summing);
  trc_work_clear (&self->parts, g_ptr_array_unref);
  g_ptr_array_unref (self->record_stores);
  g_ptr_array_unref (self->checksums);
  g_hash_table_unref (self->by_name);
  g_hash_table_unref (self->own_fingerprints);

  G_OBJECT_CLASS (trc_note_store_parent_class)->finalize (object);
}

static void
trc_note_store_class_init (TrcNoteStoreClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_note_store_finalize;
  changed_signal = g_signal_new ("changed", TRC_TYPE_NOTE_STORE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
trc_note_store_init (TrcNoteStore *self)
{
  self->record_stores = g_ptr_array_new_with_free_func (g_object_unref);
  self->by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
  self->checksums = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  self->own_fingerprints = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

TrcNoteStore *
trc_note_store_new (GPtrArray *parts)
{
  static const TrcWork work = { "Find notes", run_search, finish_search, free_search };
  TrcNoteStore *self = g_object_new (TRC_TYPE_NOTE_STORE, NULL);

  self->parts = g_ptr_array_ref (parts);
  for (guint i = 0; i < parts->len; i++)
    {
      g_ptr_array_add (self->checksums, new_text_table ());
      open_record_store (self, ((const TrcPart *) parts->pdata[i])->fingerprint, SUFFIX);
    }

  for (const GList *link = stores; link != NULL; link = link->next)
    take_record_stores (self, link->data);
  stores = g_list_prepend (stores, self);

  trc_work_start (
      &work, &self->searching, self,
      g_memdup2 (&(Search){ g_ptr_array_ref (parts), g_ptr_array_new_with_free_func (g_free) },
                 sizeof (Search)));
  return self;
}

static gboolean
is_no_checksum (gpointer prefix, gpointer checksum, gpointer unused)
{
  return checksum == NULL;
}

void
trc_note_store_grow (TrcNoteStore *self, GPtrArray *parts)
{
  trc_work_release (self->parts, (GDestroyNotify) g_ptr_array_unref);
  self->parts = g_ptr_array_ref (parts);

  /* It may have reached the state on which another tab has made a note. */
  if (self->summing == NULL &&
      g_hash_table_foreach_remove (self->checksums->pdata[0], is_no_checksum, NULL) > 0)
    sum_new_prefixes (self);
}

GTree *
trc_note_store_list (TrcNoteStore *self, guint part)
{
  GTree *notes = trc_records_new (&trc_note_kind);

  for (guint i = 0; i < self->record_stores->len; i++)
    trc_records_foreach (node, trc_record_store_get_records (self->record_stores->pdata[i]))
      if (shows_on_part (self, part, g_tree_node_key (node)))
        trc_records_put (notes, g_tree_node_key (node));

  return notes;
}

GPtrArray *
trc_note_store_get_record_stores (TrcNoteStore *self)
{
  return self->record_stores;
}

TrcNote *
trc_note_store_new_note (TrcNoteStore *self, guint index, TrcRange time)
{
  const TrcPart *part = self->parts->pdata[index];

  if (index == 0)
    g_hash_table_add (self->own_fingerprints, g_strdup (part->fingerprint));

  return trc_note_dup (&(TrcNote){ part->fingerprint, part->name, time, (char *) "",
                                   (char *) trc_content_get_prefix (part->content) });
}

gboolean
trc_note_store_has (TrcNoteStore *self, const TrcNote *note)
{
  for (guint i = 0; i < self->record_stores->len; i++)
    if (g_tree_lookup (trc_record_store_get_records (self->record_stores->pdata[i]), note) != NULL)
      return TRUE;

  return FALSE;
}

void
trc_note_store_add (TrcNoteStore *self, const TrcNote *note)
{
  TrcRecordStore *record_store = open_record_store (self, note->trace, SUFFIX);

  /* A file of a newer version is left alone. The note goes beside it, where the search finds it. */
  if (trc_record_store_is_newer (record_store))
    record_store =
        open_record_store (self, note->trace, ".v" G_STRINGIFY (TRC_RECORDS_VERSION) SUFFIX);

  trc_record_store_put (record_store, note);
}

void
trc_note_store_remove (TrcNoteStore *self, const TrcNote *note)
{
  for (guint i = 0; i < self->record_stores->len; i++)
    if (g_tree_lookup (trc_record_store_get_records (self->record_stores->pdata[i]), note) != NULL)
      trc_record_store_remove (self->record_stores->pdata[i], note);
}

void
trc_note_store_commit (TrcNoteStore *self)
{
  for (guint i = 0; i < self->record_stores->len; i++)
    trc_record_store_commit (self->record_stores->pdata[i]);

  for (const GList *link = stores; link != NULL; link = link->next)
    take_record_stores (link->data, self);
}
