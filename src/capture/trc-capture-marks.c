/* The calls with which a program marks itself. Each tests one flag and leaves the rest to a
 * function of its own, so that it saves no registers while nobody records. */

#include "capture/tracery-capture.h"

#include <pthread.h>
#include <sched.h>

#include "capture/trc-capture-encode-private.h"
#include "capture/trc-capture-thread-private.h"

#define OUT_OF_LINE __attribute__ ((noinline))

#define N_COUNTERS 1024

/* Sysprof's library counts ids up from 1, and the recorder down from the top. */
#define FIRST_COUNTER_ID 0x800000u

typedef struct
{
  char category[32];
  char name[32];
} CounterKey;

/* A hash table that only grows, so that looking up takes no lock. */
static struct
{
  atomic_bool is_defined;
  CounterKey key;
} counters[N_COUNTERS];

static pthread_mutex_t counters_lock = PTHREAD_MUTEX_INITIALIZER;

bool
tracery_capture_is_recording (void)
{
  return has_recorder ();
}

/* Connects first, so that the wait for a ring is not counted into the span. */
static OUT_OF_LINE int64_t
connect_and_read_clock (void)
{
  get_thread ();
  return read_clock ();
}

int64_t
tracery_capture_begin (void)
{
  return has_recorder () ? connect_and_read_clock () : 0;
}

/* An instant has no @begin_ns. */
static OUT_OF_LINE void
add_mark (int64_t begin_ns, const char *group, const char *name, const char *message)
{
  int64_t now_ns = read_clock ();
  TrcCaptureThread *thread = get_thread ();
  Tail tail = measure_tail (MARK_TEXT_AT, message);
  uint8_t *frame = thread != NULL ? begin_frame (thread, tail.frame_length) : NULL;
  int64_t duration_ns = now_ns > begin_ns ? now_ns - begin_ns : 1;

  if (frame == NULL)
    return;

  store_mark (frame, (Origin){ begin_ns > 0 ? begin_ns : now_ns, sched_getcpu (), thread->pid },
              begin_ns > 0 ? duration_ns : 0, group != NULL ? group : thread->group, name, tail);
  end_frame (thread, tail.frame_length);
}

void
tracery_capture_span (int64_t begin_ns, const char *group, const char *name, const char *message)
{
  if (has_recorder () && begin_ns > 0)
    add_mark (begin_ns, group, name, message);
}

void
tracery_capture_frame (int64_t begin_ns, const char *group)
{
  if (has_recorder () && begin_ns > 0)
    add_mark (begin_ns, group, "frame", NULL);
}

void
tracery_capture_instant (const char *group, const char *name, const char *message)
{
  if (has_recorder ())
    add_mark (0, group, name, message);
}

static OUT_OF_LINE void
add_log (int severity, const char *group, const char *text)
{
  int64_t now_ns = read_clock ();
  TrcCaptureThread *thread = get_thread ();
  Tail tail = measure_tail (LOG_TEXT_AT, text);
  uint8_t *frame = thread != NULL ? begin_frame (thread, tail.frame_length) : NULL;

  if (frame == NULL)
    return;

  store_log (frame, (Origin){ now_ns, sched_getcpu (), thread->pid }, severity,
             group != NULL ? group : thread->group, tail);
  end_frame (thread, tail.frame_length);
}

void
tracery_capture_log (int severity, const char *group, const char *text)
{
  if (has_recorder ())
    add_log (severity, group, text);
}

/* Ids are spread by process, since Sysprof keeps one set for all, and by the table's address, since
 * a process may hold several copies of this library. */
static uint32_t
make_counter_id (const TrcCaptureThread *thread, size_t slot)
{
  uint32_t spread = ((uint32_t) thread->pid + (uint32_t) ((uintptr_t) counters >> 12)) % 4096;

  return FIRST_COUNTER_ID + spread * N_COUNTERS + (uint32_t) slot;
}

/* Returns whether @slot is taken now, by this key or by another thread's. */
static bool
define_counter (TrcCaptureThread *thread, Origin origin, size_t slot, const CounterKey *key)
{
  uint8_t *frame = begin_frame (thread, COUNTER_DEFINE_LENGTH);

  if (frame == NULL)
    return false;

  pthread_mutex_lock (&counters_lock);
  if (!counters[slot].is_defined)
    {
      store_counter_define (frame, origin, make_counter_id (thread, slot), true, key->category,
                            key->name, NULL);
      end_frame (thread, COUNTER_DEFINE_LENGTH);
      counters[slot].key = *key;
      counters[slot].is_defined = true;
    }
  pthread_mutex_unlock (&counters_lock);

  return true;
}

/* Returns 0 if the ring or the table is full. */
static uint32_t
find_counter (TrcCaptureThread *thread, Origin origin, const char *category, const char *name)
{
  CounterKey key = { 0 };
  size_t hash = 0;

  store_text ((uint8_t *) key.category, sizeof key.category, category);
  store_text ((uint8_t *) key.name, sizeof key.name, name);
  for (const char *c = key.name; *c != '\0'; c++)
    hash = hash * 31 + (uint8_t) *c;

  for (size_t i = 0; i < N_COUNTERS; i++)
    {
      size_t slot = (hash + i) % N_COUNTERS;

      if (!counters[slot].is_defined && !define_counter (thread, origin, slot, &key))
        return 0;
      if (memcmp (&counters[slot].key, &key, sizeof key) == 0)
        return make_counter_id (thread, slot);
    }

  thread->ring.header->n_dropped++;
  return 0;
}

static OUT_OF_LINE void
set_counter (const char *category, const char *name, double value)
{
  Origin origin = { read_clock (), -1 };
  TrcCaptureThread *thread = get_thread ();
  uint8_t *frame;
  uint64_t bits;
  uint32_t id;

  if (thread == NULL)
    return;

  origin.pid = thread->pid;
  id = find_counter (thread, origin, category, name);
  frame = id != 0 ? begin_frame (thread, COUNTER_SET_LENGTH) : NULL;
  if (frame == NULL)
    return;

  memcpy (&bits, &value, sizeof bits);
  store_counter_set (frame, origin, id, bits);
  end_frame (thread, COUNTER_SET_LENGTH);
}

void
tracery_capture_counter (const char *category, const char *name, double value)
{
  if (has_recorder ())
    set_counter (category, name, value);
}

/* A forked child is another process, and defines its counters again. */
static void
forget_counters (void)
{
  if (!has_recorder ())
    return;

  memset (counters, 0, sizeof counters);
  pthread_mutex_init (&counters_lock, NULL);
}

__attribute__ ((constructor (102))) static void
watch_forks (void)
{
  if (has_recorder ())
    pthread_atfork (NULL, NULL, forget_counters);
}
