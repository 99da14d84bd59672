#include "model/trc-mark-messages.h"

#include "base/trc-run.h"
#include "model/trc-marks.h"

typedef struct
{
  TrcEventId event;
  const char *text;
} Entry;

struct _TrcMarkMessages
{
  GArray *entries;
  GStringChunk *texts;
};

TrcMarkMessages *
trc_mark_messages_new (void)
{
  TrcMarkMessages *self = g_new (TrcMarkMessages, 1);

  *self =
      (TrcMarkMessages){ g_array_new (FALSE, FALSE, sizeof (Entry)), g_string_chunk_new (4096) };
  return self;
}

void
trc_mark_messages_free (TrcMarkMessages *self)
{
  g_array_unref (self->entries);
  g_string_chunk_free (self->texts);
  g_free (self);
}

void
trc_mark_messages_add (TrcMarkMessages *self, TrcEventId event, const char *text)
{
  g_array_append_vals (self->entries,
                       &(Entry){ event, g_string_chunk_insert_const (self->texts, text) }, 1);
}

const char *
trc_mark_messages_find (const TrcMarkMessages *self, const TrcStore *store, TrcEventId event)
{
  const Entry *entries = (const Entry *) self->entries->data;
  guint index = TRC_COUNT_WHILE (i, self->entries->len,
                                 trc_event_goes_before (store, entries[i].event, event));

  return index < self->entries->len && entries[index].event == event ? entries[index].text : NULL;
}
