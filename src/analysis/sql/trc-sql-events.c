/* The table `events`. A part is a chunk of the store, and a name is a signature. */

#include "analysis/sql/trc-sql-private.h"

enum
{
  NAME = TRC_SQL_TS + 1,
  PID,
  TID,
  CYCLES,
  COMMON_CONTEXT, /* These are in the order of their scopes. */
  SPECIFIC_CONTEXT,
  PAYLOAD,
};

static const TrcStore *
get_store (const TrcSqlContext *context)
{
  return context->scope.model->marks.store;
}

static guint
count_parts (TrcSqlContext *context)
{
  return get_store (context)->n_chunks;
}

/* The store is in file order, but a chunk mostly covers a short time. */
static TrcRange *
measure_chunks (const TrcStore *store)
{
  TrcRange *times = g_new0 (TrcRange, store->n_chunks);

  for (guint i = 0; i < store->n_chunks; i++)
    {
      times[i] = (TrcRange){ G_MAXINT64, G_MININT64 };
      for (guint slot = 0; slot < store->chunks[i].length; slot++)
        times[i] = (TrcRange){ MIN (times[i].begin_ns, store->chunks[i].times_ns[slot]),
                               MAX (times[i].end_ns, store->chunks[i].times_ns[slot]) };
    }

  return times;
}

static TrcRun
find_rows (TrcSqlContext *context, guint part, TrcRange begins)
{
  TrcRun all = { 0, get_store (context)->chunks[part].length };

  if (trc_range_equal (begins, TRC_RANGE_ALL))
    return all;

  if (context->chunk_times == NULL)
    context->chunk_times = measure_chunks (get_store (context));

  return context->chunk_times[part].begin_ns <= begins.end_ns &&
                 context->chunk_times[part].end_ns >= begins.begin_ns
             ? all
             : (TrcRun){ 0, 0 };
}

static gboolean
read_key (TrcSqlContext *context, TrcSqlPosition at, TrcSqlKey *key)
{
  const TrcChunk *chunk = &get_store (context)->chunks[at.part];

  *key = (TrcSqlKey){ trc_event_id_new (at.part, at.index), chunk->times_ns[at.index],
                      TRC_TIME_NONE, chunk->signature_ids[at.index] };
  return trc_selection_has_event (&context->scope.selection, get_store (context), key->id);
}

static void
read_column (TrcSqlContext *context, TrcSqlPosition at, int column, sqlite3_context *result)
{
  TrcEventId id = trc_event_id_new (at.part, at.index);
  const TrcSignature *signature = trc_store_get_signature (get_store (context), id);
  const TrcField *scope;

  if (column == PID || column == TID)
    {
      trc_sql_give_task_id (result, column == PID ? signature->track->pid : signature->track->tid);
      return;
    }

  trc_store_read_event (get_store (context), id, &context->buffer);
  if (column == CYCLES)
    {
      if (signature->stream->stream_class->clock_class != NULL)
        trc_sql_give_unsigned (result, context->buffer.clock.cycles);
      return;
    }

  scope = context->buffer.scopes[TRC_SCOPE_COMMON_CONTEXT + column - COMMON_CONTEXT];
  if (scope != NULL)
    trc_sql_give_field (result, scope);
  else
    trc_sql_give_constant (result, "{}");
}

static gboolean
locate (TrcSqlContext *context, guint32 id, TrcSqlPosition *at)
{
  *at = (TrcSqlPosition){ id >> TRC_CHUNK_BITS, id % TRC_CHUNK_CAPACITY };
  return (id & TRC_MARK_DERIVED) == 0;
}

const TrcSqlTable trc_sql_events = {
  .name = "events",
  .columns = "id INTEGER, ts INTEGER, name TEXT, pid INTEGER, tid INTEGER, cycles INTEGER, "
             "common_context TEXT, specific_context TEXT, payload TEXT",
  .name_column = NAME,
  .count_parts = count_parts,
  .find_rows = find_rows,
  .read_key = read_key,
  .read_column = read_column,
  .count_names = trc_sql_count_signatures,
  .get_name = trc_sql_get_event_name,
  .locate = locate,
};
