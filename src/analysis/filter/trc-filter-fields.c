/* Which events have a field. */

#include "analysis/filter/trc-filter-private.h"

typedef struct
{
  const TrcStore *store;
  const char *path;
  guint8 *candidates; /* By signature. */
  atomic_bool is_found;
  TrcProgress *progress;
} Search;

static gboolean
may_have_member (const TrcFieldClass *scope, const char *path)
{
  gsize length = strcspn (path, ".");

  if (scope == NULL || scope->type != TRC_FIELD_STRUCTURE)
    return scope != NULL;

  for (guint i = 0; scope->members != NULL && i < scope->members->len; i++)
    {
      const char *name = g_array_index (scope->members, TrcMemberClass, i).name;

      if (strncmp (name, path, length) == 0 && name[length] == '\0')
        return TRUE;
    }

  return FALSE;
}

gboolean
trc_signature_may_have_field (const TrcSignature *signature, const char *path)
{
  /* What comes before it may be the name of a scope. */
  const char *dot = strchr (path, '.');

  for (int i = 0; i < TRC_N_SCOPES; i++)
    {
      const TrcFieldClass *scope = trc_event_class_get_scope (signature->event_class, i);

      if (may_have_member (scope, path) || (dot != NULL && may_have_member (scope, dot + 1)))
        return TRUE;
    }

  return FALSE;
}

static void
search_chunk (guint index, gpointer user_data)
{
  Search *search = user_data;
  const TrcChunk *chunk = &search->store->chunks[index];
  g_auto (TrcEvent) event = { 0 };

  for (guint slot = 0; slot < chunk->length && !search->is_found; slot++)
    if (search->candidates[chunk->signature_ids[slot]])
      {
        trc_store_read_event (search->store, trc_event_id_new (index, slot), &event);
        if (trc_event_lookup (&event, search->path) != NULL)
          search->is_found = TRUE;
      }

  trc_progress_advance (search->progress, chunk->length);
}

gboolean
trc_model_has_field (const TrcModel *model,
                     const char *path,
                     TrcProgress *progress,
                     GCancellable *cancellable)
{
  const TrcStore *store = model->marks.store;
  g_autofree guint8 *candidates = g_new (guint8, store->signatures->len);
  Search search = { store, path, candidates, FALSE, progress };

  for (guint i = 0; i < store->signatures->len; i++)
    candidates[i] = (guint8) trc_signature_may_have_field (store->signatures->pdata[i], path);

  trc_progress_begin_stage (progress, TRC_STAGE_READING, store->n_events);
  trc_run_jobs (store->n_chunks, search_chunk, &search, cancellable);
  return search.is_found;
}
