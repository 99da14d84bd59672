#include "model/derive/trc-reused-ids.h"

/* Returns NULL unless @signature names its thread by an id that was used again. */
static TrcThreadInfo *
find_reused (TrcThreadTable *threads, const TrcSignature *signature)
{
  TrcThreadInfo *info =
      signature->track->tid != TRC_ID_NONE && !trc_signature_is_sandboxed (signature)
          ? trc_thread_table_get (threads, signature->stream, signature->track->tid)
          : NULL;

  return info != NULL && info->generations != NULL ? info : NULL;
}

/* The track names the process too, which keeps the threads apart in a written trace. */
static guint32
change_signature (const TrcStore *store,
                  const TrcRoleTable *roles,
                  const TrcSignature *signature,
                  TrcThreadInfo *latest,
                  TrcEventId event)
{
  const TrcThreadInfo *info = trc_thread_info_find_at (latest, trc_store_get_time (store, event));
  guint32 variant = TRC_DERIVED_VARIANT + trc_signature_get_mark_kind (signature, roles);
  gint64 pid = signature->track->pid;

  /* A track that states another process than the kernel does is not of this thread. */
  if (pid == TRC_ID_NONE || pid == info->pid)
    {
      variant += info->generation << TRC_GENERATION_SHIFT;
      pid = info->pid;
    }

  return trc_catalog_intern_signature (
             store->catalog,
             &(TrcSignatureKey){ (TrcEventClass *) signature->event_class, signature->stream,
                                 variant, signature->cpu, pid, info->key.tid,
                                 signature->track->name->text, signature->track->name->length,
                                 signature->name->text, signature->name->length })
      ->id;
}

/* An event that is a whole mark has only its tid, so a derived mark takes its place. */
static void
replace_whole_marks (GArray *derived,
                     guint8 *is_replaced,
                     const TrcEventSummary *events,
                     TrcThreadInfo *const *reused)
{
  const TrcStore *store = events->store;
  g_autofree guint8 *is_wanted = g_new (guint8, store->signatures->len);

  for (guint i = 0; i < store->signatures->len; i++)
    {
      is_wanted[i] =
          reused[i] != NULL && !is_replaced[i] && events->roles[i]->type == TRC_ROLE_SPAN;
      is_replaced[i] |= is_wanted[i];
    }

  for (guint i = 0; i < store->n_chunks; i++)
    {
      const TrcChunk chunk = store->chunks[i];

      for (guint slot = 0; slot < chunk.length; slot++)
        if (is_wanted[chunk.signature_ids[slot]] && chunk.times_ns[slot] != TRC_TIME_NONE)
          g_array_append_vals (
              derived,
              &(TrcDerivedMark){ chunk.signature_ids[slot], trc_event_id_new (i, slot),
                                 trc_event_id_new (i, slot), .queue = TRC_CPU_NONE },
              1);
    }
}

void
trc_split_reused_ids (TrcMarks *marks,
                      guint8 *is_replaced,
                      const TrcEventSummary *events,
                      const TrcRoleTable *roles,
                      TrcThreadTable *threads)
{
  const TrcStore *store = events->store;
  GArray *derived = marks->derived;
  guint n_before = derived->len;
  g_autoptr (GPtrArray) signatures = NULL;
  g_autofree TrcThreadInfo **reused = NULL;

  if (!trc_thread_table_has_reused (threads))
    return;

  signatures = trc_catalog_list_signatures (store->catalog);
  reused = g_new0 (TrcThreadInfo *, signatures->len);
  for (guint i = 0; i < signatures->len; i++)
    reused[i] = find_reused (threads, signatures->pdata[i]);

  replace_whole_marks (derived, is_replaced, events, reused);

  for (guint i = 0; i < derived->len; i++)
    {
      TrcDerivedMark *mark = &g_array_index (derived, TrcDerivedMark, i);

      if (reused[mark->signature_id] != NULL)
        mark->signature_id = change_signature (store, roles, signatures->pdata[mark->signature_id],
                                               reused[mark->signature_id], mark->event);
    }

  if (derived->len > n_before)
    trc_sort_derived_marks (derived, store);
}
