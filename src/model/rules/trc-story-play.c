/* A story is told by one thread, since each event builds on all before it. The other cores keep two
 * batches ahead: they put one in time order, and read the fields that the rules need of the next.
 */

#include "model/rules/trc-story-private.h"

#define SLICE_LENGTH 1024u
#define N_SLICES 32u

typedef struct
{
  TrcReplayed *events;
  const TrcField **found; /* NULL if no script has needs. */
  guint length;
  TrcArena arenas[N_SLICES];
} Batch;

typedef struct
{
  TrcStory *story;
  const TrcStore *store;
  const TrcScript *scripts;
  TrcReplay *replay;
  guint capacity;

  /* The work of one round. The first two may be NULL. */
  Batch *to_tell;
  Batch *to_fill;
  Batch *to_read;
} Play;

static void
read_slice (const Play *self, Batch *batch, guint slice)
{
  g_auto (TrcEvent) event = { 0 };

  /* A copy, since its neighbours in the batch belong to other threads. */
  TrcArena arena = batch->arenas[slice];

  trc_arena_reset (&arena);

  for (guint i = slice * SLICE_LENGTH; i < MIN ((slice + 1) * SLICE_LENGTH, batch->length); i++)
    {
      const GArray *needs = self->scripts[batch->events[i].signature_id].needs;

      if (needs == NULL)
        continue;

      trc_store_read_event (self->store, batch->events[i].event, &event);
      batch->found[i] = trc_needs_copy_fields (needs, &event, &arena);
    }

  batch->arenas[slice] = arena;
}

static void
run_job (guint index, gpointer user_data)
{
  const Play *self = user_data;

  if (self->to_tell != NULL && index-- == 0)
    trc_story_tell (self->story, self->to_tell->events, self->to_tell->found,
                    self->to_tell->length);
  else if (self->to_fill != NULL && index-- == 0)
    self->to_fill->length = trc_replay_read (self->replay, self->to_fill->events, self->capacity);
  else
    read_slice (self, self->to_read, index);
}

static gboolean
has_any_needs (const TrcStory *story)
{
  for (guint i = 0; i < story->builder->store->signatures->len; i++)
    if (story->scripts[i].needs != NULL)
      return TRUE;

  return FALSE;
}

void
trc_story_play (TrcStory *story, const guint8 *is_told)
{
  const TrcStore *store = story->builder->store;
  GCancellable *cancellable = story->builder->cancellable;
  g_autoptr (TrcReplay) replay = trc_replay_new (store, is_told);
  gboolean has_needs = has_any_needs (story);
  Batch batches[3] = { 0 };
  Play self = { story, store, story->scripts, replay,
                MIN (store->n_events + 1, N_SLICES * SLICE_LENGTH) };

  for (gsize i = 0; i < G_N_ELEMENTS (batches); i++)
    {
      batches[i].events = g_new (TrcReplayed, self.capacity);
      batches[i].found = has_needs ? g_new0 (const TrcField *, self.capacity) : NULL;
    }

  batches[1].length = trc_replay_read (replay, batches[1].events, self.capacity);

  for (guint round = 0; !g_cancellable_is_cancelled (cancellable); round++)
    {
      Batch *oldest = &batches[round % 3], *newest = &batches[(round + 2) % 3];
      guint n_slices;

      self.to_read = &batches[(round + 1) % 3];
      self.to_tell = oldest->length > 0 ? oldest : NULL;
      self.to_fill = self.to_read->length == self.capacity ? newest : NULL;
      if (self.to_tell == NULL && self.to_read->length == 0)
        break;

      newest->length = 0;
      n_slices = has_needs ? (self.to_read->length + SLICE_LENGTH - 1) / SLICE_LENGTH : 0;
      trc_run_jobs ((self.to_tell != NULL) + (self.to_fill != NULL) + n_slices, run_job, &self,
                    cancellable);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (batches); i++)
    {
      g_free (batches[i].events);
      g_free (batches[i].found);
      for (guint slice = 0; slice < N_SLICES; slice++)
        trc_arena_clear (&batches[i].arenas[slice]);
    }
}
