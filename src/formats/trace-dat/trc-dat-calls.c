#include "formats/trace-dat/trc-dat-calls.h"

#include "base/trc-time.h"

/* Records that are further apart than their call lasted are those of two calls, between which the
 * thread was on another CPU; or the duration leaves out sleep. */
#define MAX_EXCESS_NS (10 * TRC_NS_PER_US)

/* Entries and exits are numbered from 1. */
typedef struct
{
  guint innermost; /* The open entry, or 0. */

  /* While sending. */
  gint64 last_ns;
  guint outermost_exit; /* Of the call that the present one is placed from. */
  gint64 stated_begin_ns;
  gint64 begin_ns;
  gint64 end_ns;
} Thread;

typedef struct
{
  TrcDatCall call;
  Thread *thread;
  gint64 stated_ns; /* TRC_TIME_NONE without a partner. */
  guint caller;     /* Of an entry. */
  guint exit;
} Record;

struct _TrcDatCalls
{
  GArray *records;
  GHashTable *threads;
};

TrcDatCalls *
trc_dat_calls_new (void)
{
  TrcDatCalls *self = g_new (TrcDatCalls, 1);

  self->records = g_array_new (FALSE, FALSE, sizeof (Record));
  self->threads = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
trc_dat_calls_free (TrcDatCalls *self)
{
  g_hash_table_unref (self->threads);
  g_array_unref (self->records);
  g_free (self);
}

static Record *
get_record (const TrcDatCalls *self, guint number)
{
  return &g_array_index (self->records, Record, number - 1);
}

static Record *
add_record (TrcDatCalls *self, TrcDatCall call)
{
  Thread *thread = g_hash_table_lookup (self->threads, GINT_TO_POINTER (call.tid));

  if (thread == NULL)
    {
      thread = g_memdup2 (&(Thread){ .last_ns = TRC_TIME_NONE }, sizeof *thread);
      g_hash_table_insert (self->threads, GINT_TO_POINTER (call.tid), thread);
    }

  g_array_append_vals (self->records, &(Record){ call, thread, TRC_TIME_NONE }, 1);
  return get_record (self, self->records->len);
}

void
trc_dat_calls_enter (TrcDatCalls *self, TrcDatCall call)
{
  Record *entry = add_record (self, call);

  entry->caller = entry->thread->innermost;
  entry->thread->innermost = self->records->len;
}

void
trc_dat_calls_leave (TrcDatCalls *self, TrcDatCall call, gint64 begin_ns, gint64 end_ns)
{
  Record *exit = add_record (self, call), *entry;

  /* The calls inside it that are still open ended on another CPU. */
  do
    {
      if (exit->thread->innermost == 0)
        return;
      entry = get_record (self, exit->thread->innermost);
      exit->thread->innermost = entry->caller;
    }
  while (entry->call.function != call.function);

  if (begin_ns >= 0 && begin_ns <= end_ns && trc_time_is_valid (end_ns) &&
      call.time_ns - entry->call.time_ns <= end_ns - begin_ns + MAX_EXCESS_NS)
    {
      entry->stated_ns = begin_ns;
      entry->exit = self->records->len;
      exit->stated_ns = end_ns;
    }
}

static gint64
place (const TrcDatCalls *self, guint number)
{
  const Record *record = get_record (self, number);
  Thread *thread = record->thread;
  gint64 time_ns = record->call.time_ns;

  if (number <= thread->outermost_exit)
    {
      if (record->stated_ns != TRC_TIME_NONE)
        time_ns = thread->begin_ns + (record->stated_ns - thread->stated_begin_ns);
      return CLAMP (time_ns, thread->last_ns, thread->end_ns);
    }

  time_ns = MAX (time_ns, thread->last_ns);
  if (record->exit != 0)
    {
      thread->outermost_exit = record->exit;
      thread->stated_begin_ns = record->stated_ns;
      thread->begin_ns = time_ns;
      thread->end_ns =
          MIN (time_ns + (get_record (self, record->exit)->stated_ns - record->stated_ns),
               TRC_TIME_LIMIT);
    }

  return time_ns;
}

void
trc_dat_calls_send (TrcDatCalls *self, TrcBatch *batch)
{
  for (guint number = 1; number <= self->records->len; number++)
    {
      const Record *record = get_record (self, number);

      record->thread->last_ns = place (self, number);
      trc_batch_add_event (batch, record->call.signature, record->thread->last_ns, 0,
                           record->call.locator);
    }
}
