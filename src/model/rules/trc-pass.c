#include "model/rules/trc-pass.h"

#include "base/trc-workers.h"

#define SLICE_LENGTH 1024u
#define N_SLICES 32u
#define LOOK_AHEAD 4

typedef struct
{
  TrcReplayed *events;
  gconstpointer *records;
  guint length;
  TrcArena arenas[N_SLICES];
} Batch;

/* In each round three batches move on by one stage: sorted, read, applied. */
typedef struct
{
  const TrcPass *pass;
  TrcReplay *replay;
  guint capacity;

  Batch *to_apply; /* Or NULL. */
  Batch *to_sort;  /* Or NULL. */
  Batch *to_read;
} Round;

const char *
trc_pass_keep_text (TrcArena *arena, const char *text, gsize length)
{
  return length > 0 ? memcpy (trc_arena_alloc (arena, length + 1), text, length) : "";
}

static void
read_slice (const TrcPass *pass, Batch *batch, guint slice)
{
  g_auto (TrcEvent) event = { 0 };
  guint end = MIN ((slice + 1) * SLICE_LENGTH, batch->length);

  /* A copy, since it shares a cache line with the arenas of other threads. */
  TrcArena arena = batch->arenas[slice];

  trc_arena_reset (&arena);

  for (guint i = slice * SLICE_LENGTH; i < end; i++)
    {
      if (i + 2 * LOOK_AHEAD < end &&
          pass->uses[batch->events[i + LOOK_AHEAD].signature_id] == TRC_PASS_READ)
        trc_store_prefetch_fields (pass->store, batch->events[i + LOOK_AHEAD].event,
                                   batch->events[i + 2 * LOOK_AHEAD].event);

      batch->records[i] = NULL;
      if (pass->uses[batch->events[i].signature_id] != TRC_PASS_READ)
        continue;

      trc_store_read_event (pass->store, batch->events[i].event, &event);
      batch->records[i] = pass->read (pass->read_data, &batch->events[i], &event, &arena);
    }

  batch->arenas[slice] = arena;
}

static void
run_job (guint index, gpointer user_data)
{
  const Round *round = user_data;

  if (round->to_apply != NULL && index-- == 0)
    round->pass->apply (round->pass->state, round->to_apply->events, round->to_apply->records,
                        round->to_apply->length);
  else if (round->to_sort != NULL && index-- == 0)
    round->to_sort->length =
        trc_replay_read (round->replay, round->to_sort->events, round->capacity);
  else
    read_slice (round->pass, round->to_read, index);
}

void
trc_pass_run (const TrcPass *self, GCancellable *cancellable)
{
  g_autoptr (TrcReplay) replay = trc_replay_new (self->store, self->uses);
  gboolean reads = self->store->signatures->len > 0 &&
                   memchr (self->uses, TRC_PASS_READ, self->store->signatures->len) != NULL;
  Batch batches[3] = { 0 };
  Round round = { self, replay, MIN (self->store->n_events + 1, N_SLICES * SLICE_LENGTH) };

  for (gsize i = 0; i < G_N_ELEMENTS (batches); i++)
    {
      batches[i].events = g_new (TrcReplayed, round.capacity);
      batches[i].records = g_new0 (gconstpointer, round.capacity);
    }

  batches[1].length = trc_replay_read (replay, batches[1].events, round.capacity);

  for (guint i = 0; !g_cancellable_is_cancelled (cancellable); i++)
    {
      Batch *oldest = &batches[i % 3], *newest = &batches[(i + 2) % 3];
      guint n_slices;

      round.to_read = &batches[(i + 1) % 3];
      round.to_apply = oldest->length > 0 ? oldest : NULL;
      round.to_sort = round.to_read->length == round.capacity ? newest : NULL;
      if (round.to_apply == NULL && round.to_read->length == 0)
        break;

      newest->length = 0;
      n_slices = reads ? (round.to_read->length + SLICE_LENGTH - 1) / SLICE_LENGTH : 0;
      trc_run_jobs ((round.to_apply != NULL) + (round.to_sort != NULL) + n_slices, run_job, &round,
                    cancellable);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (batches); i++)
    {
      g_free (batches[i].events);
      g_free (batches[i].records);
      for (guint slice = 0; slice < N_SLICES; slice++)
        trc_arena_clear (&batches[i].arenas[slice]);
    }
}
