/* Pairs begin and end events into marks, for every format. */

#include "model/trc-builder-private.h"

#define NO_MARK G_MAXUINT32

typedef struct
{
  TrcBuilder *builder;
  GArray *marks;

  /* Two stacks of open marks, linked through the marks' indexes: one for each track, and one for
   * each name on a track. A mark that one of them closed is dropped from the other when it comes
   * to the top, which keeps every step O(1). */
  guint32 *track_tops;
  guint32 *under_on_track;
  GHashTable *name_tops;
  guint32 *under_of_name;
} Pairing;

static TrcDerivedMark *
get_mark (const Pairing *self, guint32 index)
{
  return &g_array_index (self->marks, TrcDerivedMark, index);
}

static guint32
find_mark (const Pairing *self, TrcEventId begin)
{
  guint32 index = 0;

  for (guint length = self->marks->len; length > 1; length -= length / 2)
    index += get_mark (self, index + length / 2)->event <= begin ? length / 2 : 0;

  return index;
}

static guint32 *
get_name_top (Pairing *self, const TrcTag *tag)
{
  typedef struct
  {
    gint64 key;
    guint32 top;
  } Stack;

  Stack probe = { (gint64) tag->track->id << 32 | tag->name->id, NO_MARK };
  Stack *stack = g_hash_table_lookup (self->name_tops, &probe);

  if (stack == NULL)
    {
      stack = g_memdup2 (&probe, sizeof probe);
      g_hash_table_add (self->name_tops, stack);
    }

  return &stack->top;
}

static guint
hash_key (gconstpointer key)
{
  return (guint) ((*(const guint64 *) key * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)) >> 32);
}

static void
push (guint32 *top, guint32 *under, guint32 index)
{
  under[index] = *top;
  *top = index;
}

static void
close_top (Pairing *self, guint32 *top, const guint32 *under, TrcEventId end)
{
  while (*top != NO_MARK && get_mark (self, *top)->end_event != TRC_EVENT_NONE)
    *top = under[*top];

  /* An end without a begin is usual where a recording starts, and stays an event. */
  if (*top != NO_MARK)
    {
      get_mark (self, *top)->end_event = end;
      get_mark (self, *top)->time.end_ns = trc_store_get_time (self->builder->store, end);
    }
}

static void
take_event (Pairing *self, TrcEventId event)
{
  const TrcTag *tag = trc_store_get_tag (self->builder->store, event);
  guint32 *track_top = &self->track_tops[tag->track->id];

  if (self->builder->roles[tag->id]->type == TRC_ROLE_BEGIN)
    {
      guint32 index = find_mark (self, event);

      push (track_top, self->under_on_track, index);
      push (get_name_top (self, tag), self->under_of_name, index);
    }
  else if (tag->name->length == 0)
    close_top (self, track_top, self->under_on_track, event);
  else
    close_top (self, get_name_top (self, tag), self->under_of_name, event);
}

static void
add_open_marks (TrcBuilder *builder, const GArray *events)
{
  for (guint i = 0; i < events->len; i++)
    {
      TrcEventId event = g_array_index (events, TrcEventId, i);
      TrcDerivedMark mark = {
        .time = { trc_store_get_time (builder->store, event), builder->model->time.end_ns },
        .tag_id = trc_store_get_tag_id (builder->store, event),
        .event = event,
        .end_event = TRC_EVENT_NONE,
      };

      if (builder->roles[mark.tag_id]->type == TRC_ROLE_BEGIN)
        g_array_append_val (builder->model->marks.derived, mark);
    }
}

void
trc_builder_pair_events (TrcBuilder *self)
{
  g_autoptr (GArray) events =
      trc_builder_list_events (self, TRC_ROLE_BIT (TRC_ROLE_BEGIN) | TRC_ROLE_BIT (TRC_ROLE_END));
  g_autoptr (GHashTable) name_tops = g_hash_table_new_full (hash_key, g_int64_equal, g_free, NULL);
  guint n_tracks = trc_catalog_get_n_tracks (self->store->catalog);
  g_autofree guint32 *track_tops = g_new (guint32, n_tracks);
  g_autofree guint32 *under_on_track = NULL;
  g_autofree guint32 *under_of_name = NULL;
  Pairing pairing;

  add_open_marks (self, events);
  under_on_track = g_new (guint32, self->model->marks.derived->len);
  under_of_name = g_new (guint32, self->model->marks.derived->len);
  pairing =
      (Pairing){ self,         self->model->marks.derived, track_tops, under_on_track, name_tops,
                 under_of_name };

  for (guint i = 0; i < n_tracks; i++)
    track_tops[i] = NO_MARK;

  trc_store_sort_by_time (self->store, (TrcEventId *) events->data, events->len, self->cancellable);
  for (guint i = 0; i < events->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    take_event (&pairing, g_array_index (events, TrcEventId, i));
}
