#include "ir/trc-replay.h"
#include "model/rules/trc-story-private.h"

#define CANCEL_INTERVAL 4096

static guint
hash_key (gconstpointer data)
{
  const TrcStoryKey *key = data;
  const guint64 parts[] = { (guintptr) key->owner, (guintptr) key->name, (guint64) key->a,
                            (guint64) key->b };
  guint64 hash = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    hash = trc_hash_mix (hash, parts[i]);

  return (guint) (hash >> 32);
}

static gboolean
keys_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcStoryKey *a = data_a, *b = data_b;

  return a->owner == b->owner && a->name == b->name && a->a == b->a && a->b == b->b;
}

GHashTable *
trc_story_table_new (GDestroyNotify clear)
{
  return g_hash_table_new_full (hash_key, keys_equal, clear, NULL);
}

gpointer
trc_story_get_entry (TrcStory *self, GHashTable *table, TrcStoryKey key, gsize size)
{
  TrcStoryKey *entry = g_hash_table_lookup (table, &key);

  if (entry == NULL)
    {
      entry = trc_arena_alloc (&self->arena, size);
      *entry = key;
      g_hash_table_add (table, entry);
    }

  return entry;
}

const TrcField *
trc_story_find_field (TrcStory *self, char *const *paths)
{
  const TrcField *field = NULL;

  if (paths != NULL && !self->has_fields)
    {
      trc_store_read_event (self->builder->store, self->event, &self->fields);
      self->has_fields = TRUE;
    }

  for (; paths != NULL && *paths != NULL && field == NULL; paths++)
    field = trc_event_lookup (&self->fields, *paths);

  return field;
}

TrcPlace
trc_story_get_place (TrcStory *self)
{
  const TrcTrack *track = self->tag->track;
  gint64 tid = track->tid == TRC_ID_NONE ? trc_story_get_running_tid (self) : TRC_ID_NONE;

  return tid != TRC_ID_NONE ? (TrcPlace){ TRC_ID_NONE, tid, "" }
                            : (TrcPlace){ track->pid, track->tid, track->name->text };
}

gint64
trc_story_get_process_key (TrcStory *self)
{
  return self->tag->track->pid;
}

TrcMarkKind
trc_story_get_kind (TrcStory *self)
{
  return self->builder->roles[self->tag->id]->mark_kind;
}

const TrcTag *
trc_story_make_tag (TrcStory *self, TrcPlace place, const char *name, TrcMarkKind kind)
{
  TrcTagKey key = {
    .event_class = (TrcEventClass *) self->tag->event_class,
    .stream = self->tag->stream,
    .role_variant = TRC_DERIVED_VARIANT + kind + (place.is_async ? TRC_ASYNC_VARIANT : 0),
    .cpu = place.tid == TRC_ID_NONE ? self->tag->cpu : TRC_CPU_NONE,
    .pid = place.pid,
    .tid = place.tid,
    .track_name = place.row,
    .track_name_length = strlen (place.row),
    .name = name,
    .name_length = strlen (name),
  };

  return trc_tag_cache_intern (self->tags, &key);
}

guint32
trc_story_begin_mark (TrcStory *self, const TrcTag *tag)
{
  TrcDerivedMark mark = { { self->time_ns, self->builder->model->time.end_ns },
                          tag->id,
                          self->event,
                          TRC_EVENT_NONE,
                          .holder_tag_id = TRC_NO_HOLDER };

  g_array_append_val (self->marks, mark);
  return self->marks->len - 1;
}

void
trc_story_end_mark (TrcStory *self, guint32 index)
{
  trc_story_get_mark (self, index)->time.end_ns = self->time_ns;
  trc_story_get_mark (self, index)->end_event = self->event;
}

void
trc_story_add_instant (TrcStory *self)
{
  trc_story_end_mark (
      self, trc_story_begin_mark (self, trc_story_make_tag (self, trc_story_get_place (self),
                                                            self->tag->name->text,
                                                            trc_story_get_kind (self))));
}

/* Returns whether the event became a part of some mark. */
static gboolean
tell_step (TrcStory *self, TrcStep *step)
{
  switch (step->rule->type)
    {
    case TRC_RULE_SPAN:
      trc_story_tell_span (self, step);
      return step->rule->scope != TRC_WITHIN_ALL;
    case TRC_RULE_SWITCH:
      trc_story_tell_switch (self, step->rule);
      return TRUE;
    case TRC_RULE_NAMES:
      trc_story_tell_name (self, step);
      break;
    case TRC_RULE_COUNTER:
      trc_story_tell_counter (self, step);
      break;
    case TRC_RULE_HEAP:
      trc_story_tell_heap (self, step->rule);
      break;
    case TRC_RULE_WAKEUP:
      trc_story_tell_wakeup (self, step->rule);
      break;
    case TRC_RULE_THREAD:
      trc_story_tell_thread (self, step->rule);
      break;
    default:
      trc_story_tell_binary (self, step->rule);
      break;
    }

  return FALSE;
}

static void
tell_event (TrcStory *self, TrcEventId event)
{
  const TrcStore *store = self->builder->store;
  gint64 duration_ns = trc_store_get_duration (store, event);
  gboolean is_placed = FALSE;

  self->event = event;
  self->tag = trc_store_get_tag (store, event);
  self->time_ns = trc_store_get_time (store, event);
  self->has_fields = FALSE;

  /* An event that lasts is a whole span already, whatever its name. */
  for (TrcStep *step = self->steps[self->tag->id]; step != NULL; step = step->next)
    if (duration_ns == 0 || step->rule->type != TRC_RULE_SPAN ||
        self->builder->roles[self->tag->id]->is_async)
      is_placed |= tell_step (self, step);

  if (self->builder->is_taken[self->tag->id] && !is_placed)
    {
      trc_story_add_instant (self);
      trc_story_get_mark (self, self->marks->len - 1)->time.end_ns += duration_ns;
    }
}

static int
compare_marks (gconstpointer data_a, gconstpointer data_b)
{
  const TrcDerivedMark *a = data_a, *b = data_b;

  if (a->time.begin_ns != b->time.begin_ns)
    return a->time.begin_ns < b->time.begin_ns ? -1 : 1;

  return (a->event > b->event) - (a->event < b->event);
}

void
trc_builder_tell_story (TrcBuilder *builder)
{
  guint n_tags = builder->store->tags->len;
  g_autofree TrcStep **steps = g_new0 (TrcStep *, n_tags);
  g_autofree guint8 *is_told = g_new0 (guint8, n_tags);
  g_autoptr (TrcTagCache) tags = trc_tag_cache_new (builder->store->catalog);
  g_autoptr (TrcReplay) replay = NULL;
  TrcStory self = {
    .builder = builder,
    .marks = builder->model->marks.derived,
    .strings = g_string_chunk_new (4096),
    .tags = tags,
    .steps = steps,
    .text = g_string_new (NULL),
    .stacks = trc_story_table_new (NULL),
    .closed_by_any = g_hash_table_new (NULL, NULL),
    .links = g_array_new (FALSE, FALSE, sizeof (guint32[2])),
    .names = trc_story_table_new (NULL),
    .heaps = trc_story_table_new (NULL),
    .binaries = trc_story_binaries_new (),
    .symbols = trc_story_table_new (NULL),
    .cpus = trc_story_table_new (NULL),
  };
  GHashTable *tables[] = { self.stacks,   self.closed_by_any, self.names, self.heaps,
                           self.binaries, self.symbols,       self.cpus };
  TrcEventId event;

  trc_story_bind (&self, is_told);
  for (guint i = 0; i < n_tags; i++)
    {
      builder->model->has_story |= is_told[i];
      is_told[i] = is_told[i] && builder->earlier == NULL;
    }
  replay = trc_replay_new (builder->store, is_told);

  for (guint i = 1; (event = trc_replay_next (replay)) != TRC_EVENT_NONE; i++)
    {
      if (i % CANCEL_INTERVAL == 0 && g_cancellable_is_cancelled (builder->cancellable))
        break;
      tell_event (&self, event);
    }

  trc_story_finish_scheduling (&self);

  /* Only a span between processes is made later than it begins. */
  if (builder->model->flows->len > 0)
    g_array_sort (self.marks, compare_marks);

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    g_hash_table_unref (tables[i]);
  g_array_unref (self.links);
  g_string_free (self.text, TRUE);
  g_string_chunk_free (self.strings);
  trc_event_clear (&self.fields);
  trc_arena_clear (&self.arena);
}
