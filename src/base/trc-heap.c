#include <errno.h>
#include <glib/gi18n.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>

#include "base/trc-budget.h"
#include "base/trc-heap-private.h"

/* Shares of the tightest limit. Past the first, large blocks spill, and past the second all do. If
 * they cannot, the third is a shortage, which leaves room to end the work. The last is for limits
 * at which the system does not refuse, but ends the process. */
#define BUDGET 0.5
#define SMALL_BUDGET 0.75
#define CEILING 0.875
#define BRINK 0.95

#define LARGE_BLOCK ((gsize) 16 << 10)

/* The use is measured again when this part of the room has been asked for. */
#define STEPS_IN_ROOM 16
#define MIN_STEP ((gint64) 256 << 10)

/* A limit from setrlimit() counts the whole stack of each thread, which is 8 MB by default. */
#define SMALL_STACK ((gsize) 2 << 20)

/* Nothing in a trace is this large. Only damage asks for it, and expects to be refused. */
#define ABSURD_SIZE (TRC_SPILL_MAX_SIZE / 2)

TrcSystemHeap trc_system_heap;
TrcSpill trc_heap_spill = TRC_SPILL_INIT;
atomic_size_t trc_heap_threshold = G_MAXSIZE;

static TrcShortageFunc report_shortage;
static _Atomic gint64 step;
static _Atomic gint64 until_measuring;
static _Atomic double share_in_use;
static _Atomic double resident_share;

/* The file has refused a block of this size. To ask it at each malloc() would take minutes. */
static atomic_size_t refused_size = G_MAXSIZE;

static void
measure (void)
{
  TrcMemoryUse use = trc_budget_measure (0);

  until_measuring = step = MAX ((gint64) (use.room / STEPS_IN_ROOM), MIN_STEP);
  refused_size = G_MAXSIZE;
  share_in_use = use.of_any;
  resident_share = use.of_resident;
  trc_heap_threshold = use.of_any > SMALL_BUDGET ? 0
                       : use.of_any > BUDGET     ? LARGE_BLOCK
                                                 : G_MAXSIZE;
}

/* With a block of @size, if that is large enough to matter. */
static TrcMemoryUse
foresee (gsize size)
{
  return (gint64) size > step ? trc_budget_measure (size)
                              : (TrcMemoryUse){ share_in_use, resident_share };
}

gboolean
trc_heap_count (gsize n_bytes, gsize size)
{
  if (report_shortage == NULL || size >= ABSURD_SIZE)
    return TRUE;

  if (atomic_fetch_sub (&until_measuring, (gint64) n_bytes) < (gint64) n_bytes)
    measure ();

  return size < trc_heap_threshold && (size < LARGE_BLOCK || foresee (size).of_any <= BUDGET);
}

static gpointer
alloc_in_file (gsize size, gsize alignment, gboolean is_zeroed)
{
  gboolean holds_zeros = FALSE;
  gpointer memory;

  if (size >= refused_size ||
      (trc_heap_spill.is_in_memory && foresee (size).of_resident > SMALL_BUDGET))
    return NULL;

  memory = trc_spill_alloc (&trc_heap_spill, size, alignment, &holds_zeros);
  if (memory == NULL)
    refused_size = size < LARGE_BLOCK ? 0 : size;

  return memory != NULL && is_zeroed && !holds_zeros ? memset (memory, 0, size) : memory;
}

/* Returns whether to try again, after a wait. */
static gboolean
check_room (gsize size)
{
  TrcMemoryUse use = foresee (size);

  /* What an earlier trace has freed may not have gone back to the system yet. */
  if (use.of_any > CEILING && size >= LARGE_BLOCK)
    {
      malloc_trim (0);
      measure ();
      use = foresee (size);
    }

  if (use.of_any <= CEILING || !report_shortage (use.of_resident > BRINK))
    return FALSE;

  measure ();
  return TRUE;
}

gpointer
trc_heap_alloc_past_budget (gsize size, gsize alignment, gboolean is_zeroed)
{
  gboolean goes_on = report_shortage != NULL && size < ABSURD_SIZE;
  gpointer memory = NULL;
  int number = errno;

  while (goes_on && (memory = alloc_in_file (size, alignment, is_zeroed)) == NULL)
    {
      if (check_room (size))
        continue;

      memory = is_zeroed       ? trc_system_heap.calloc (1, size)
               : alignment > 0 ? trc_system_heap.memalign (alignment, size)
                               : trc_system_heap.malloc (size);
      goes_on = memory == NULL && report_shortage (TRUE);
      if (goes_on)
        measure ();
    }

  errno = memory != NULL ? number : ENOMEM;
  return memory;
}

void
trc_heap_free_spilled (gpointer memory)
{
  int number = errno;

  trc_spill_free (&trc_heap_spill, memory);
  refused_size = G_MAXSIZE;
  errno = number;
}

static void
ignore_cb (int number)
{
}

static void
shrink_stacks (void)
{
  pthread_attr_t attributes;

  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, SMALL_STACK);
  pthread_setattr_default_np (&attributes);
  pthread_attr_destroy (&attributes);
}

void
trc_heap_start (TrcShortageFunc func)
{
  /* A limit on the size of files is then an error like a full disk. A program that is recorded
   * would inherit SIG_IGN. */
  signal (SIGXFSZ, ignore_cb);

  /* GLib looks these up once, and must not do so inside malloc(). */
  g_get_user_cache_dir ();
  g_get_tmp_dir ();

  if (trc_has_resource_limit (RLIMIT_DATA) || trc_has_resource_limit (RLIMIT_AS))
    shrink_stacks ();

  trc_budget_init ();
  report_shortage = func;
}

gboolean
trc_heap_can_spill (void)
{
  return report_shortage != NULL && trc_system_heap.malloc != NULL;
}

const char *
trc_get_shortage_message (void)
{
  return _ ("There is not enough memory, nor room on the disk to make up for it");
}
