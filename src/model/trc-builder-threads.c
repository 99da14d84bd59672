/* Makes the model's threads, and gives each of those that shared an id its own marks. */

#include "model/trc-builder-private.h"

static guint
hash_thread (gconstpointer data)
{
  const TrcThread *thread = data;

  return trc_hash_finish (
      trc_key_add ((guintptr) thread->process + thread->generation, (guint64) thread->tid));
}

static gboolean
threads_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcThread *a = data_a, *b = data_b;

  return a->process == b->process && a->tid == b->tid && a->generation == b->generation;
}

GHashTable *
trc_builder_threads_new (void)
{
  return g_hash_table_new (hash_thread, threads_equal);
}

/* Traces from one machine share their processes, and so one thread may have several @info. */
TrcThread *
trc_builder_get_thread (TrcBuilder *self, TrcProcess *process, const TrcThreadInfo *info)
{
  TrcThread *thread =
      g_hash_table_lookup (self->threads, &(TrcThread){ process, info->key.tid, info->generation });

  if (thread == NULL)
    {
      thread = trc_thread_new (process, info->key.tid, info->generation);
      g_hash_table_add (self->threads, thread);
      g_ptr_array_add (self->model->threads, thread);
    }

  thread->life.begin_ns = MAX (thread->life.begin_ns, info->life.begin_ns);
  thread->life.end_ns = MIN (thread->life.end_ns, info->life.end_ns);
  thread->running_ns = MAX (thread->running_ns, info->running_ns);
  return thread;
}

static int
compare_threads (gconstpointer data_a, gconstpointer data_b)
{
  const TrcRow *a = (*(TrcThread *const *) data_a)->rows->pdata[0];
  const TrcRow *b = (*(TrcThread *const *) data_b)->rows->pdata[0];

  return (a->index > b->index) - (a->index < b->index);
}

void
trc_builder_finish_threads (TrcBuilder *self)
{
  for (guint i = 0; i < self->model->rows->len; i++)
    {
      TrcRow *row = self->model->rows->pdata[i];

      if (row->thread == NULL)
        continue;

      g_ptr_array_add (row->thread->rows, row);
      if (row->kind == TRC_ROW_KIND_STATES && row->thread->states == NULL)
        row->thread->states = row;
    }

  g_ptr_array_sort (self->model->threads, compare_threads);
}

/* Returns NULL unless @signature names its thread by an id that was used again. */
static TrcThreadInfo *
find_reused (TrcBuilder *self, const TrcSignature *signature)
{
  TrcThreadInfo *info =
      signature->track->pid == TRC_ID_NONE && signature->track->tid != TRC_ID_NONE
          ? trc_thread_table_get (self->thread_table, signature->stream, signature->track->tid)
          : NULL;

  return info != NULL && info->namesakes != NULL ? info : NULL;
}

/* The track names the process too, which keeps the threads apart in a written trace. */
static guint32
change_signature (TrcBuilder *self,
                  const TrcSignature *signature,
                  TrcThreadInfo *latest,
                  TrcEventId event)
{
  const TrcThreadInfo *info =
      trc_thread_info_find_at (latest, trc_store_get_time (self->store, event));
  guint32 variant = TRC_DERIVED_VARIANT + trc_model_get_kind (self->model, signature);

  return trc_catalog_intern_signature (
             self->store->catalog,
             &(TrcSignatureKey){ (TrcEventClass *) signature->event_class, signature->stream,
                                 variant + (info->generation << TRC_GENERATION_SHIFT),
                                 signature->cpu, info->pid, info->key.tid,
                                 signature->track->name->text, signature->track->name->length,
                                 signature->name->text, signature->name->length })
      ->id;
}

/* An event that is a whole mark has only its tid, so a derived mark takes its place. */
static void
take_whole_marks (TrcBuilder *self, TrcThreadInfo *const *reused)
{
  g_autofree guint8 *is_wanted = g_new (guint8, self->store->signatures->len);

  for (guint i = 0; i < self->store->signatures->len; i++)
    {
      is_wanted[i] =
          reused[i] != NULL && !self->is_taken[i] && self->roles[i]->type == TRC_ROLE_SPAN;
      self->is_taken[i] |= is_wanted[i];
    }

  for (guint i = 0; i < self->store->n_chunks; i++)
    {
      const TrcChunk chunk = self->store->chunks[i];

      for (guint slot = 0; slot < chunk.length; slot++)
        if (is_wanted[chunk.signature_ids[slot]] && chunk.times_ns[slot] != TRC_TIME_NONE)
          g_array_append_vals (
              self->model->marks.derived,
              &(TrcDerivedMark){ chunk.signature_ids[slot], trc_event_id_new (i, slot),
                                 trc_event_id_new (i, slot), .holder_signature_id = TRC_NO_HOLDER },
              1);
    }
}

gboolean
trc_builder_split_reused_ids (TrcBuilder *self)
{
  GArray *marks = self->model->marks.derived;
  guint n_before = marks->len;
  g_autoptr (GPtrArray) signatures = NULL;
  g_autofree TrcThreadInfo **reused = NULL;

  if (!trc_thread_table_has_reused (self->thread_table))
    return FALSE;

  signatures = trc_catalog_list_signatures (self->store->catalog);
  reused = g_new0 (TrcThreadInfo *, signatures->len);
  for (guint i = 0; i < signatures->len; i++)
    reused[i] = find_reused (self, signatures->pdata[i]);

  take_whole_marks (self, reused);

  for (guint i = 0; i < marks->len; i++)
    {
      TrcDerivedMark *mark = &g_array_index (marks, TrcDerivedMark, i);

      if (reused[mark->signature_id] != NULL)
        mark->signature_id = change_signature (self, signatures->pdata[mark->signature_id],
                                               reused[mark->signature_id], mark->event);
    }

  return marks->len > n_before;
}
