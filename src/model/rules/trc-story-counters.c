/* Counters that rules make: a plotted field, and the heap. */

#include <glib/gi18n.h>

#include "model/rules/trc-story-private.h"

/* A block of the heap; or, as that of pointer 0, their sum. */
typedef struct
{
  TrcStoryKey key;
  gint64 size;
} Block;

void
trc_story_tell_counter (TrcStory *self, const TrcStep *step)
{
  char **const *values = step->rule->values;
  const TrcField *field = trc_story_find_field (self, values[TRC_KEY_FIELD]);
  TrcCounterKey key = { self->signature->track->trace, self->signature->track->pid,
                        .category = self->signature->name->text };

  if (field == NULL)
    return;

  key.name =
      step->name != NULL ? trc_story_expand (self, step, step->name) : values[TRC_KEY_FIELD][0];
  key.unit = values[TRC_KEY_UNIT] != NULL ? values[TRC_KEY_UNIT][0] : NULL;
  trc_builder_add_field_sample (self->builder, key, self->event, field);
}

static gint64
read_integer (TrcStory *self, const TrcRule *rule, TrcRuleKey key, gint64 fallback)
{
  return trc_field_get_integer (trc_story_find_field (self, rule->values[key]), fallback);
}

static Block *
get_block (TrcStory *self, gint64 pointer)
{
  return trc_story_get_entry (self, self->heaps,
                              (TrcStoryKey){ self->signature->stream->trace, NULL,
                                             trc_story_get_process_key (self), pointer },
                              sizeof (Block));
}

static void
resize_block (TrcStory *self, Block *total, gint64 pointer, gint64 size)
{
  Block *block = get_block (self, pointer);

  total->size = trc_time_add (total->size, size - block->size);
  block->size = size;
}

void
trc_story_tell_heap (TrcStory *self, const TrcRule *rule)
{
  gint64 pointer = read_integer (self, rule, TRC_KEY_POINTER, 0);
  gint64 freed = read_integer (self, rule, TRC_KEY_FREED, 0);
  Block *total = get_block (self, 0);
  gint64 before = total->size, size;

  if (__builtin_mul_overflow (read_integer (self, rule, TRC_KEY_SIZE, 0),
                              read_integer (self, rule, TRC_KEY_COUNT, 1), &size) ||
      size < 0)
    return;

  /* A realloc() that fails keeps its block. */
  if (freed != 0 && (pointer != 0 || size == 0))
    resize_block (self, total, freed, 0);
  if (pointer != 0)
    resize_block (self, total, pointer, size);

  if (total->size != before)
    trc_builder_add_sample (
        self->builder,
        (TrcCounterKey){ self->signature->track->trace, self->signature->track->pid, 0, "Memory",
                         "Heap", "B", _ ("Allocated since the trace began, and not yet freed") },
        (TrcCounterSample){ self->time_ns, { total->size }, self->event });
}
