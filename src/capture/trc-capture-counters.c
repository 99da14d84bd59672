#include "capture/trc-capture-counters-private.h"

#include <stdlib.h>

typedef struct TrcCaptureCounterEntry
{
  uint64_t key;
  TrcCaptureCounterKind kind;
} Entry;

static uint64_t
make_key (int32_t pid, uint32_t id)
{
  return (uint64_t) (uint32_t) pid << 32 | id;
}

/* The entry of @key, or the free one where it belongs. */
static Entry *
probe (const TrcCaptureCounters *self, uint64_t key)
{
  for (size_t i = (key ^ key >> 29) * UINT64_C (0x9e3779b97f4a7c15) >> 32;; i++)
    {
      Entry *entry = &self->entries[i & (self->capacity - 1)];

      if (entry->kind == TRC_CAPTURE_UNDEFINED || entry->key == key)
        return entry;
    }
}

static bool
grow (TrcCaptureCounters *self)
{
  TrcCaptureCounters grown = { .capacity = self->capacity > 0 ? 2 * self->capacity : 64,
                               .count = self->count };

  grown.entries = calloc (grown.capacity, sizeof (Entry));
  if (grown.entries == NULL)
    return false;

  for (size_t i = 0; i < self->capacity; i++)
    if (self->entries[i].kind != TRC_CAPTURE_UNDEFINED)
      *probe (&grown, self->entries[i].key) = self->entries[i];

  free (self->entries);
  *self = grown;
  return true;
}

void
trc_capture_counters_clear (TrcCaptureCounters *self)
{
  free (self->entries);
  *self = (TrcCaptureCounters){ 0 };
}

TrcCaptureCounterKind
trc_capture_counters_find (const TrcCaptureCounters *self, int32_t pid, uint32_t id)
{
  return self->count > 0 ? probe (self, make_key (pid, id))->kind : TRC_CAPTURE_UNDEFINED;
}

bool
trc_capture_counters_add (TrcCaptureCounters *self, int32_t pid, uint32_t id, bool is_real)
{
  Entry *entry;

  if (2 * self->count >= self->capacity && !grow (self))
    return false;

  entry = probe (self, make_key (pid, id));
  self->count += entry->kind == TRC_CAPTURE_UNDEFINED;
  *entry = (Entry){ make_key (pid, id), is_real ? TRC_CAPTURE_REAL : TRC_CAPTURE_INTEGER };
  return true;
}

bool
trc_capture_counters_learn (TrcCaptureCounters *self, const TrcCaptureFrame *frame)
{
  if (frame->type != TRC_CAPTURE_COUNTER_DEFINE)
    return true;

  for (size_t i = 0; i < trc_capture_frame_get_n_counters (frame); i++)
    {
      TrcCaptureCounter counter = trc_capture_frame_get_counter (frame, i);

      if (!trc_capture_counters_add (self, frame->pid, counter.id, counter.is_real))
        return false;
    }

  return true;
}

size_t
trc_capture_counters_count_slots (const TrcCaptureCounters *self, const TrcCaptureFrame *frame)
{
  bool has_definitions = false;
  size_t i;

  for (i = 0; i < trc_capture_frame_get_n_slots (frame); i++)
    {
      uint32_t id = trc_capture_frame_get_slot (frame, i).id;
      bool is_defined = trc_capture_counters_find (self, frame->pid, id) != TRC_CAPTURE_UNDEFINED;

      /* Values can come before the definitions that another thread wrote. Then all are kept. */
      if (i == 0)
        has_definitions = is_defined;
      if (id == 0 || (has_definitions && !is_defined))
        break;
    }

  return i;
}
