#include "base/trc-self-marks.h"
#include "model/rules/trc-scheduler.h"

#define MARKS_AT_A_TIME 1024
#define WITHDRAWN G_MAXUINT32

static inline guint32
hash_key (const TrcStoryKey *key)
{
  return trc_hash_finish (trc_key_add ((guintptr) key->owner, (guint64) key->a) +
                          trc_key_add (~(guintptr) key->name, (guint64) key->b));
}

static gboolean
keys_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcStoryKey *a = data_a, *b = data_b;

  return a->owner == b->owner && a->name == b->name && a->a == b->a && a->b == b->b;
}

gpointer
trc_story_find_entry (const TrcSet *table, TrcStoryKey key)
{
  return trc_set_lookup (table, hash_key (&key), keys_equal, &key);
}

gpointer
trc_story_get_entry (TrcStory *self, TrcSet *table, TrcStoryKey key, gsize size)
{
  TrcStoryKey *entry = trc_story_find_entry (table, key);

  if (entry == NULL)
    {
      entry = trc_arena_alloc (&self->arena, size);
      *entry = key;
      trc_set_add (table, hash_key (&key), entry);
    }

  return entry;
}

const TrcField *
trc_story_find_field (TrcStory *self, char *const *paths)
{
  const GArray *needs = self->scripts[self->signature->id].needs;

  if (paths == NULL)
    return NULL;

  for (guint i = 0; needs != NULL && i < needs->len; i++)
    {
      const TrcField *field = &self->found[i];

      if (g_array_index (needs, TrcNeed, i).paths == paths && !trc_field_has_children (field) &&
          field->type != TRC_FIELD_BLOB)
        return field->field_class != NULL ? field : NULL;
    }

  if (!self->has_fields)
    trc_store_read_event (self->builder->store, self->event, &self->fields);
  self->has_fields = TRUE;
  return trc_story_look_up (&self->fields, paths);
}

TrcPlace
trc_story_get_place (TrcStory *self)
{
  const TrcTrack *track = self->signature->track;
  gint64 tid =
      track->tid == TRC_ID_NONE ? trc_scheduler_get_running_tid (self->scheduler) : TRC_ID_NONE;

  return tid != TRC_ID_NONE ? (TrcPlace){ TRC_ID_NONE, tid, "" }
                            : (TrcPlace){ track->pid, track->tid, track->name->text };
}

gint64
trc_story_get_process_key (TrcStory *self)
{
  return self->signature->track->pid;
}

TrcMarkKind
trc_story_get_kind (TrcStory *self)
{
  return self->role->mark_kind;
}

const TrcSignature *
trc_story_make_signature (TrcStory *self, TrcPlace place, const char *name, TrcMarkKind kind)
{
  TrcSignatureKey key = {
    .event_class = (TrcEventClass *) self->signature->event_class,
    .stream = self->signature->stream,
    .role_variant = TRC_DERIVED_VARIANT + kind + (place.is_async ? TRC_ASYNC_VARIANT : 0),
    .cpu = place.tid == TRC_ID_NONE ? trc_story_get_cpu (self) : TRC_CPU_NONE,
    .pid = place.pid,
    .tid = place.tid,
    .track_name = place.row,
    .track_name_length = strlen (place.row),
    .name = name,
    .name_length = strlen (name),
  };

  return trc_catalog_intern_signature (self->builder->store->catalog, &key);
}

guint32
trc_story_begin_mark (TrcStory *self, guint32 signature_id)
{
  if (self->n_marks == self->marks->len)
    g_array_set_size (self->marks, self->n_marks + MARKS_AT_A_TIME);

  *trc_story_get_mark (self, self->n_marks) =
      (TrcDerivedMark){ signature_id, self->event, TRC_EVENT_NONE,
                        .holder_signature_id = TRC_NO_HOLDER };
  return self->n_marks++;
}

void
trc_story_end_mark (TrcStory *self, guint32 index)
{
  trc_story_get_mark (self, index)->end_event = self->event;
}

void
trc_story_withdraw_mark (TrcStory *self, guint32 index)
{
  trc_story_get_mark (self, index)->signature_id = WITHDRAWN;
  self->has_withdrawn = TRUE;
}

static void
remove_withdrawn (TrcStory *self)
{
  guint n_kept = 0;

  for (guint i = 0; i < self->n_marks; i++)
    if (trc_story_get_mark (self, i)->signature_id != WITHDRAWN)
      *trc_story_get_mark (self, n_kept++) = *trc_story_get_mark (self, i);

  self->n_marks = n_kept;
}

void
trc_story_add_instant (TrcStory *self)
{
  trc_story_end_mark (
      self, trc_story_begin_mark (self, trc_story_make_signature (self, trc_story_get_place (self),
                                                                  self->signature->name->text,
                                                                  trc_story_get_kind (self))
                                            ->id));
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
      trc_scheduler_take (self->scheduler, step->rule);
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
    case TRC_RULE_BIRTH:
    case TRC_RULE_EXIT:
    case TRC_RULE_THREAD:
      trc_scheduler_take (self->scheduler, step->rule);
      break;
    default:
      trc_story_tell_binary (self, step->rule);
      break;
    }

  return FALSE;
}

static inline void
tell_event (TrcStory *self, const TrcReplayed *replayed)
{
  const TrcStore *store = self->builder->store;
  gboolean is_placed = FALSE;

  self->event = replayed->event;
  self->signature = store->signatures->pdata[replayed->signature_id];
  self->role = self->builder->roles[replayed->signature_id];
  self->time_ns = replayed->time_ns;
  self->has_fields = FALSE;
  self->track_key = self->role->is_async ? trc_store_get_track_key (store, self->event) : 0;

  /* An event that lasts is a whole span already, whatever its name. */
  for (TrcStep *step = self->scripts[replayed->signature_id].steps; step != NULL; step = step->next)
    {
      if (step->record != NULL)
        trc_story_note_fields (self, step);
      if (step->rule->type != TRC_RULE_SPAN || self->role->is_async ||
          trc_store_get_duration (store, replayed->event) == 0)
        is_placed |= tell_step (self, step);
    }

  if (!is_placed && self->builder->is_taken[replayed->signature_id])
    trc_story_add_instant (self);
}

void
trc_story_tell (TrcStory *self,
                const TrcReplayed *events,
                const TrcField *const *found,
                guint n_events)
{
  for (guint i = 0; i < n_events; i++)
    {
      i += trc_story_tell_routine (self, events + i, n_events - i);
      if (i == n_events)
        break;

      self->found = found != NULL ? found[i] : NULL;
      tell_event (self, &events[i]);
    }
}

static int
compare_marks (gconstpointer data_a, gconstpointer data_b, gpointer store)
{
  const TrcDerivedMark *a = data_a, *b = data_b;
  gint64 a_ns = trc_store_get_time (store, a->event), b_ns = trc_store_get_time (store, b->event);

  if (a_ns != b_ns)
    return a_ns < b_ns ? -1 : 1;

  return (a->event > b->event) - (a->event < b->event);
}

static void
clear_story (TrcStory *self)
{
  TrcSet *tables[] = { self->stacks, self->templates, self->names,
                       self->heaps,  self->binaries,  self->symbols };

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    trc_set_free (tables[i]);
  for (guint i = 0; i < self->builder->store->signatures->len; i++)
    g_clear_pointer (&self->scripts[i].needs, g_array_unref);
  g_free (self->scripts);
  g_free (self->routines);
  trc_scheduler_free (self->scheduler);
  g_hash_table_unref (self->records);
  g_string_free (self->text, TRUE);
  g_string_chunk_free (self->strings);
  trc_event_clear (&self->fields);
  trc_arena_clear (&self->arena);
}

void
trc_builder_tell_story (TrcBuilder *builder)
{
  TRC_MARK_BLOCK ("Tell story");
  guint n_signatures = builder->store->signatures->len;
  g_autofree guint8 *is_told = g_new0 (guint8, n_signatures);
  TrcStory self = {
    .builder = builder,
    .marks = builder->model->marks.derived,
    .strings = g_string_chunk_new (4096),
    .scripts = g_new0 (TrcScript, n_signatures),
    .routines = g_new0 (TrcRoutine, n_signatures),
    .text = g_string_new (NULL),
    .stacks = trc_set_new (NULL),
    .templates = trc_set_new (NULL),
    .names = trc_set_new (NULL),
    .heaps = trc_set_new (NULL),
    .binaries = trc_story_binaries_new (),
    .symbols = trc_set_new (NULL),
    .scheduler = trc_scheduler_new (&self),
    .records = trc_rule_records_new (),
  };

  trc_story_bind (&self, is_told);
  for (guint i = 0; i < n_signatures; i++)
    builder->model->has_story |= is_told[i];

  if (builder->model->has_story && builder->earlier == NULL)
    trc_story_play (&self, is_told);

  trc_scheduler_finish (self.scheduler);
  if (self.has_withdrawn)
    remove_withdrawn (&self);
  trc_story_report_misses (&self);
  g_array_set_size (self.marks, self.n_marks);

  /* Of the rules' marks, only a span between processes is made later than it begins. */
  if (trc_builder_split_reused_ids (builder) || builder->model->flows->len > 0)
    g_array_sort_with_data (self.marks, compare_marks, (gpointer) builder->store);

  clear_story (&self);
}
