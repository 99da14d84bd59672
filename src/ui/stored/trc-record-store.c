#include "ui/stored/trc-record-store.h"

#include <glib/gi18n.h>

#include "document/stored/trc-record-file.h"
#include "ui/trc-work.h"

struct _TrcRecordStore
{
  GObject parent_instance;

  const TrcRecordKind *kind;
  const TrcRecordStoreWording *wording;
  char *path;
  GTree *records;
  GTree *unsaved;            /* Changes that no running sync is writing. */
  gboolean has_user_changes; /* In @unsaved, as opposed to amendments. */
  gboolean is_saving_user_changes;
  gboolean is_read;
  gboolean is_newer;
  gboolean wants_sync;
  GCancellable *syncing;
  char *damage;
  char *failure;
};

typedef struct
{
  const TrcRecordKind *kind;
  char *path;
  GTree *changes;
  gboolean has_user_changes;
  gboolean may_write;
  gboolean was_read;
  GTree *records;
  GError *damage;
  GError *error;
} Sync;

enum
{
  CHANGED,
  TROUBLE_CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];
static GHashTable *record_stores; /* By path, without references. */
static gboolean may_write = TRUE;

G_DEFINE_FINAL_TYPE (TrcRecordStore, trc_record_store, G_TYPE_OBJECT)

static void start_sync (TrcRecordStore *self);

static void
run_sync (gpointer data, GCancellable *cancellable)
{
  Sync *job = data;
  GTree *updated;

  job->records = trc_record_file_read (job->kind, job->path, &job->damage, &job->error);
  job->was_read = job->records != NULL;
  if (!job->was_read || !job->may_write ||
      (job->damage == NULL && g_tree_nnodes (job->changes) == 0))
    return;

  g_clear_error (&job->damage);
  updated = trc_record_file_update (job->kind, job->path, job->changes, &job->damage, &job->error);
  if (updated != NULL)
    {
      g_tree_unref (job->records);
      job->records = updated;
    }
}

static void
update_trouble (TrcRecordStore *self, const Sync *job)
{
  g_autofree char *old_failure = g_steal_pointer (&self->failure);
  gboolean is_failed_write = job->was_read && g_tree_nnodes (job->changes) > 0;

  if (job->error != NULL && job->has_user_changes)
    self->failure = g_strdup_printf (_ (self->wording->unsaved), job->error->message);
  else if (job->error != NULL && !is_failed_write)
    self->failure = g_strdup_printf (_ (self->wording->unread), job->error->message);

  if (job->damage != NULL)
    {
      g_free (self->damage);
      self->damage = g_strdup_printf (_ (self->wording->damaged), job->damage->message);
    }

  if (job->damage != NULL || self->failure != NULL || old_failure != NULL)
    g_signal_emit (self, signals[TROUBLE_CHANGED], 0);
}

static void
finish_sync (gpointer owner, gpointer data)
{
  g_autoptr (TrcRecordStore) self = owner;
  Sync *job = data;

  if (job->error != NULL || !job->may_write)
    trc_records_foreach (node, job->changes)
      {
        if (g_tree_lookup_node (self->unsaved, g_tree_node_key (node)) == NULL)
          trc_records_put_change (self->unsaved, g_tree_node_key (node),
                                  g_tree_node_value (node) == NULL);
      }

  if (job->records != NULL)
    {
      g_tree_unref (self->records);
      self->records = g_steal_pointer (&job->records);
      trc_records_apply (self->records, self->unsaved);
    }

  self->has_user_changes |= job->has_user_changes && job->error != NULL;
  self->is_saving_user_changes = FALSE;
  self->is_read = TRUE;
  self->is_newer = g_error_matches (job->error, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_NEWER);
  if (self->wants_sync)
    start_sync (self);

  update_trouble (self, job);
  g_signal_emit (self, signals[CHANGED], 0);
  trc_work_release_application ();
}

static void
free_sync (gpointer data)
{
  Sync *job = data;

  g_free (job->path);
  g_tree_unref (job->changes);
  g_clear_error (&job->damage);
  g_clear_error (&job->error);
  g_free (job);
}

/* A sync reads the file and writes the unsaved changes. Only one runs at a time, so that changes
 * reach the file in order. It holds a reference to the record store. */
static void
start_sync (TrcRecordStore *self)
{
  static const TrcWork work = { "Sync stored file", run_sync, finish_sync, free_sync };
  Sync *job;

  self->wants_sync = self->syncing != NULL;
  if (self->wants_sync)
    return;

  job = g_new (Sync, 1);
  *job =
      (Sync){ self->kind, g_strdup (self->path), self->unsaved, self->has_user_changes, may_write };
  self->is_saving_user_changes = self->has_user_changes;
  self->has_user_changes = FALSE;
  self->unsaved = trc_records_new (self->kind);
  trc_work_hold_application ();
  trc_work_start (&work, &self->syncing, g_object_ref (self), job);
}

static void
trc_record_store_finalize (GObject *object)
{
  TrcRecordStore *self = TRC_RECORD_STORE (object);

  g_hash_table_remove (record_stores, self->path);
  g_tree_unref (self->records);
  g_tree_unref (self->unsaved);
  g_free (self->path);
  g_free (self->damage);
  g_free (self->failure);

  G_OBJECT_CLASS (trc_record_store_parent_class)->finalize (object);
}

static void
trc_record_store_class_init (TrcRecordStoreClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_record_store_finalize;

  signals[CHANGED] = g_signal_new ("changed", TRC_TYPE_RECORD_STORE, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
  signals[TROUBLE_CHANGED] = g_signal_new ("trouble-changed", TRC_TYPE_RECORD_STORE,
                                           G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
trc_record_store_init (TrcRecordStore *self)
{
}

char *
trc_record_store_dup_path (const char *name)
{
  return g_build_filename (g_get_user_data_dir (), "tracery", name, NULL);
}

TrcRecordStore *
trc_record_store_open (const TrcRecordKind *kind,
                       const char *name,
                       const TrcRecordStoreWording *wording)
{
  g_autofree char *path = trc_record_store_dup_path (name);
  TrcRecordStore *self;

  if (record_stores == NULL)
    record_stores = g_hash_table_new (g_str_hash, g_str_equal);

  self = g_hash_table_lookup (record_stores, path);
  if (self != NULL)
    {
      /* Earlier damage has been reported already, so a new tab does not show it again. */
      if (self->syncing == NULL)
        g_clear_pointer (&self->damage, g_free);
      g_object_ref (self);
    }
  else
    {
      self = g_object_new (TRC_TYPE_RECORD_STORE, NULL);
      self->kind = kind;
      self->wording = wording;
      self->path = g_steal_pointer (&path);
      self->records = trc_records_new (kind);
      self->unsaved = trc_records_new (kind);
      g_hash_table_insert (record_stores, self->path, self);
    }

  start_sync (self);
  return self;
}

void
trc_record_store_forbid_writing (void)
{
  may_write = FALSE;
}

gboolean
trc_record_store_is_read (TrcRecordStore *self)
{
  return self->is_read;
}

gboolean
trc_record_store_is_newer (TrcRecordStore *self)
{
  return self->is_newer;
}

const TrcRecordKind *
trc_record_store_get_kind (TrcRecordStore *self)
{
  return self->kind;
}

GTree *
trc_record_store_get_records (TrcRecordStore *self)
{
  return self->records;
}

void
trc_record_store_put (TrcRecordStore *self, gconstpointer record)
{
  trc_records_put_change (self->unsaved, record, FALSE);
  self->has_user_changes = TRUE;
}

void
trc_record_store_amend (TrcRecordStore *self, gconstpointer record)
{
  trc_records_put_change (self->unsaved, record, FALSE);
}

void
trc_record_store_remove (TrcRecordStore *self, gconstpointer record)
{
  trc_records_put_change (self->unsaved, record, TRUE);
  self->has_user_changes = TRUE;
}

void
trc_record_store_commit (TrcRecordStore *self)
{
  if (g_tree_nnodes (self->unsaved) == 0)
    return;

  trc_records_apply (self->records, self->unsaved);
  start_sync (self);
  g_signal_emit (self, signals[CHANGED], 0);
}

TrcSaveState
trc_record_store_get_save_state (TrcRecordStore *self)
{
  if (self->is_saving_user_changes || (self->has_user_changes && self->syncing != NULL))
    return TRC_SAVE_RUNNING;

  return self->has_user_changes ? TRC_SAVE_FAILED : TRC_SAVE_DONE;
}

void
trc_record_store_mark_rescued (TrcRecordStore *self)
{
  self->has_user_changes = FALSE;
}

const char *
trc_record_store_get_failure (TrcRecordStore *self)
{
  return self->failure;
}

void
trc_record_store_describe_trouble (TrcRecordStore *self, TrcProblems *problems)
{
  g_autofree char *name = g_filename_display_name (self->path);
  const char *troubles[] = { self->failure, self->damage };

  for (gsize i = 0; i < G_N_ELEMENTS (troubles); i++)
    if (troubles[i] != NULL)
      {
        g_autofree char *valid = g_utf8_make_valid (troubles[i], -1);

        trc_problems_add (problems, name, valid, TRC_OFFSET_NONE, 0);
      }
}
