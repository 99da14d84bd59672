/* The first pass over the records: see trc-perf-private.h. */

#include <glib/gi18n.h>

#include "base/trc-mapping.h"
#include "base/trc-spool.h"
#include "formats/perf/trc-perf-private.h"

#define STRETCH_SIZE ((guint64) 4 << 20)

/* After damage, reading goes on where so many sound records follow one another. */
#define N_CONFIRMING 3

/* Later versions will add types. Android's simpleperf has a range of its own. */
#define MAX_TYPE 127
#define FIRST_SIMPLEPERF_TYPE 32768

/* A thread gets a name, or that of its parent. */
typedef struct
{
  TrcPerfOrigin origin;
  TrcChars name;
  gint64 parent_tid;
} Naming;

typedef struct
{
  TrcPerfData *source;
  TrcIntake *intake;
  GArray *stretches;
  GArray *namings;
  GString *packed;       /* The compressed records are parts of one stream. */
  guint64 packed_offset; /* Of the first of them. */
  gboolean is_unpacked;  /* It is going through what they held. */
} Survey;

typedef struct
{
  TrcPerfRecord record;
  TrcPerfSample sample;
  TrcCursor payload; /* Two types are followed by data that their size leaves out. */
} Item;

static guint64
get_offset (const Survey *self, guint64 locator)
{
  return self->is_unpacked ? self->packed_offset : locator;
}

static void
report (const Survey *self, const char *description, guint64 locator, guint64 lost_bytes)
{
  trc_problems_add (self->intake->problems, self->source->parent.parent.trace->name, description,
                    get_offset (self, locator), lost_bytes);
}

static void
notice (const Survey *self, const char *description, guint64 locator)
{
  trc_problems_add_notice (self->intake->problems, self->source->parent.parent.trace->name,
                           description, get_offset (self, locator));
}

static gboolean
is_possible (const TrcPerfRecord *record)
{
  if (record->type < TRC_PERF_RECORD_ATTR)
    return record->type > 0 && record->size % sizeof (guint64) == 0;

  return record->type % FIRST_SIMPLEPERF_TYPE <= MAX_TYPE &&
         record->type < 2 * FIRST_SIMPLEPERF_TYPE;
}

static gboolean
take_item (const Survey *self, TrcCursor *cursor, Item *item)
{
  TrcCursor body;

  if (!trc_perf_take_record (cursor, &item->record) || !is_possible (&item->record))
    return FALSE;
  if (item->record.type == TRC_PERF_RECORD_SAMPLE)
    return trc_perf_parse_sample (self->source, &item->record, &item->sample);

  body = item->record.body;
  item->payload = trc_cursor_take_part (
      cursor, item->record.type == TRC_PERF_RECORD_TRACING_DATA ? trc_cursor_take_u32 (&body)
              : item->record.type == TRC_PERF_RECORD_AUXTRACE   ? trc_cursor_take_u64 (&body)
                                                                : 0);
  return !cursor->has_overrun;
}

/* A copy of a stack may hold anything, so only types that can be checked begin a run. */
static gboolean
begins_sound_run (const Survey *self, TrcCursor cursor)
{
  Item item;

  for (int i = 0; i < N_CONFIRMING && !trc_chars_is_empty (cursor.rest); i++)
    if (!take_item (self, &cursor, &item) ||
        (i == 0 && item.record.type != TRC_PERF_RECORD_SAMPLE &&
         item.record.type != TRC_PERF_RECORD_MMAP2 && item.record.type != TRC_PERF_RECORD_COMM &&
         item.record.type != TRC_PERF_RECORD_SWITCH &&
         item.record.type != TRC_PERF_RECORD_COMPRESSED &&
         item.record.type != TRC_PERF_RECORD_COMPRESSED2))
      return FALSE;

  return TRUE;
}

/* Moves @cursor from a damaged record to the next sound one, and reports what lies between. */
static void
skip_damage (const Survey *self, TrcCursor *cursor, guint64 locator)
{
  const char *begin = cursor->rest.begin;
  TrcCursor rest = *cursor;
  TrcPerfRecord record;
  gboolean is_cut =
      !trc_perf_take_record (&rest, &record) &&
      (trc_chars_length (cursor->rest) < TRC_PERF_RECORD_HEADER_SIZE || is_possible (&record));

  do
    cursor->rest.begin++;
  while (!begins_sound_run (self, *cursor) &&
         ((gsize) (cursor->rest.begin - begin) % STRETCH_SIZE != 0 ||
          !g_cancellable_is_cancelled (self->intake->cancellable)));

  report (self,
          is_cut && trc_chars_is_empty (cursor->rest) ? _ ("The last record is cut off")
                                                      : _ ("Damaged records were left out"),
          locator, (guint64) (cursor->rest.begin - begin));
}

static void
study_sample (Survey *self, const TrcPerfSample *sample)
{
  TrcPerfAttr *attr = sample->attr;
  const TrcTracepoint *tracepoint = trc_perf_find_tracepoint (self->source, attr);
  gint64 previous_tid, next_tid;

  attr->n_samples++;
  attr->period_sum += (double) sample->period;
  attr->period_square_sum += (double) sample->period * (double) sample->period;

  if (tracepoint != NULL && g_str_equal (tracepoint->name, "sched_switch") &&
      trc_raw_field_read_number (trc_tracepoint_find_field (tracepoint, "prev_pid"), sample->raw,
                                 &previous_tid) &&
      trc_raw_field_read_number (trc_tracepoint_find_field (tracepoint, "next_pid"), sample->raw,
                                 &next_tid))
    trc_perf_source_note_switch (&self->source->parent, sample->origin.cpu, previous_tid, next_tid);
}

static void
study_side_record (Survey *self, const TrcPerfRecord *record, guint64 locator)
{
  TrcPerfSideRecord side;

  if (!trc_perf_parse_side_record (self->source, record, &side))
    {
      if ((record->misc & TRC_PERF_MODE_MASK) <= TRC_PERF_MODE_USER)
        report (self, _ ("Damaged records were left out"), locator, record->size);
      return;
    }

  if (side.index == TRC_PERF_COMM || side.index == TRC_PERF_EXEC || side.index == TRC_PERF_FORK)
    g_array_append_vals (self->namings,
                         &(Naming){ side.origin, side.name,
                                    side.index == TRC_PERF_FORK ? side.parent_tid : TRC_ID_NONE },
                         1);
  if (side.index == TRC_PERF_EXEC || side.index == TRC_PERF_FORK || side.is_code)
    g_array_append_val (self->source->map_locators, locator);
}

static void
collect_packed (Survey *self, TrcPerfRecord record, guint64 locator)
{
  TrcChars part = record.type == TRC_PERF_RECORD_COMPRESSED2
                      ? trc_cursor_take (&record.body, trc_cursor_take_u64 (&record.body))
                      : record.body.rest;

  if (self->is_unpacked || record.body.has_overrun)
    {
      report (self, _ ("Damaged records were left out"), locator, record.size);
      return;
    }

  if (self->packed->len == 0)
    self->packed_offset = locator;
  g_string_append_len (self->packed, part.begin, (gssize) trc_chars_length (part));
}

static void
study_item (Survey *self, const Item *item, guint64 locator)
{
  guint32 type = item->record.type;

  switch (type)
    {
    case TRC_PERF_RECORD_SAMPLE:
      study_sample (self, &item->sample);
      break;
    case TRC_PERF_RECORD_MMAP:
    case TRC_PERF_RECORD_MMAP2:
    case TRC_PERF_RECORD_COMM:
    case TRC_PERF_RECORD_FORK:
    case TRC_PERF_RECORD_EXIT:
    case TRC_PERF_RECORD_SWITCH:
    case TRC_PERF_RECORD_SWITCH_CPU_WIDE:
      study_side_record (self, &item->record, locator);
      break;
    case TRC_PERF_RECORD_LOST:
      self->source->has_lost_records = TRUE;
      break;
    case TRC_PERF_RECORD_THROTTLE:
      notice (self, _ ("The kernel paused sampling, since it came too often"), locator);
      break;
    case TRC_PERF_RECORD_AUXTRACE:
      notice (self,
              _ ("A processor’s own trace, such as Intel PT, is not read. “perf inject --itrace” "
                 "turns it into samples"),
              locator);
      break;
    case TRC_PERF_RECORD_COMPRESSED:
    case TRC_PERF_RECORD_COMPRESSED2:
      collect_packed (self, item->record, locator);
      break;
    default:
      if (type >= TRC_PERF_RECORD_ATTR && type <= TRC_PERF_RECORD_LAST_OF_TOOL)
        trc_perf_read_header_record (self->source, item->record, item->payload,
                                     get_offset (self, locator));
      else if (type > TRC_PERF_RECORD_LAST_OF_KERNEL)
        notice (self, _ ("Records of an unknown type were passed over"), locator);
      break;
    }
}

static void
add_to_stretch (Survey *self, guint64 locator, guint64 size, gboolean is_first)
{
  TrcPerfStretch *last =
      is_first ? NULL : &g_array_index (self->stretches, TrcPerfStretch, self->stretches->len - 1);

  if (last != NULL && last->end == locator && locator - last->begin < STRETCH_SIZE)
    last->end += size;
  else
    g_array_append_vals (self->stretches, &(TrcPerfStretch){ locator, locator + size }, 1);
}

static void
walk (Survey *self, GBytes *bytes, guint64 first_locator, guint64 begin, guint64 end)
{
  const char *data = trc_chars_from_bytes (bytes).begin;
  TrcCursor cursor = { { data + begin, data + end }, self->source->is_big_endian };
  guint n_earlier = self->stretches->len;
  guint64 fetched = begin;

  while (!trc_chars_is_empty (cursor.rest))
    {
      guint64 at = (guint64) (cursor.rest.begin - data);
      TrcCursor next = cursor;
      Item item;

      if (at >= fetched)
        {
          if (g_cancellable_is_cancelled (self->intake->cancellable))
            return;

          trc_mapping_prefetch (bytes, at, MIN (STRETCH_SIZE, end - at));
          trc_progress_advance (self->intake->progress,
                                self->is_unpacked ? 0 : MIN (STRETCH_SIZE, end - at));
          fetched = at + STRETCH_SIZE;
        }

      if (!take_item (self, &next, &item))
        {
          skip_damage (self, &cursor, first_locator + at);
          continue;
        }

      study_item (self, &item, first_locator + at);
      add_to_stretch (self, first_locator + at, item.record.size,
                      self->stretches->len == n_earlier);
      cursor = next;
    }
}

typedef struct
{
  TrcSpool *spool;
  guint64 room;
  GCancellable *cancellable;
  GError *error;
} Unpacking;

static gboolean
spool_cb (const guint8 *data, gsize size, gpointer user_data)
{
  Unpacking *self = user_data;

  if (size > self->room || g_cancellable_is_cancelled (self->cancellable))
    return FALSE;

  self->room -= size;
  return size == 0 || trc_spool_write (self->spool, data, size, &self->error);
}

/* To a file, since copies of stacks shrink to a hundredth. */
static void
unpack (Survey *self)
{
  g_autoptr (TrcSpool) spool = trc_spool_new ();
  TrcInflation inflation = { TRC_ZSTD, (const guint8 *) self->packed->str, self->packed->len };
  Unpacking unpacking = { spool,
                          trc_intake_limit_inflation (
                              self->intake, trc_get_disk_inflation_limit (self->packed->len)),
                          self->intake->cancellable };
  TrcPerfData *source = self->source;

  trc_inflate (&inflation, spool_cb, &unpacking);
  source->unpacked = trc_spool_take (spool, unpacking.error == NULL ? &unpacking.error : NULL);
  self->is_unpacked = TRUE;

  /* perf never ends its stream, so a whole one looks cut off. */
  if (unpacking.error != NULL)
    trc_intake_fail (self->intake, unpacking.error);
  else if (inflation.outcome == TRC_INFLATED_STOPPED)
    report (
        self,
        _ ("The compressed records grow past the limit for unpacking, and the rest were left out"),
        0, inflation.size - inflation.n_read);
  else if (inflation.outcome != TRC_INFLATED_CUT)
    trc_problems_add_inflation (self->intake->problems, source->parent.parent.trace->name,
                                &inflation, self->packed_offset);

  if (source->unpacked != NULL)
    walk (self, source->unpacked, g_bytes_get_size (source->parent.parent.bytes), 0,
          g_bytes_get_size (source->unpacked));
}

static int
compare_namings (gconstpointer data_a, gconstpointer data_b)
{
  const Naming *a = data_a, *b = data_b;

  return (a->origin.time_ns > b->origin.time_ns) - (a->origin.time_ns < b->origin.time_ns);
}

static void
name_thread (TrcTasks *tasks, TrcPerfOrigin origin, TrcChars name)
{
  TrcTask *task = trc_tasks_ensure (tasks, TRC_ID_NONE, origin.tid);

  task->owner_pid = origin.pid;
  trc_task_set_name (task, name.begin, trc_chars_length (name));
  trc_task_set_name (trc_tasks_ensure (tasks, origin.pid, origin.tid), name.begin,
                     trc_chars_length (name));
  if (origin.pid == origin.tid)
    trc_task_set_name (trc_tasks_ensure (tasks, origin.pid, TRC_ID_NONE), name.begin,
                       trc_chars_length (name));
}

/* Records are in order only for each CPU. */
static void
name_threads (const Survey *self)
{
  TrcTasks *tasks = self->source->parent.parent.trace->tasks;

  g_array_sort (self->namings, compare_namings);
  name_thread (tasks, (TrcPerfOrigin){ 0 }, trc_chars_from_string ("swapper"));
  for (guint i = 0; i < self->namings->len; i++)
    {
      const Naming *naming = &g_array_index (self->namings, Naming, i);
      const TrcTask *parent =
          naming->parent_tid != TRC_ID_NONE && naming->origin.time_ns != TRC_TIME_NONE
              ? trc_tasks_lookup (tasks, TRC_ID_NONE, naming->parent_tid)
              : NULL;
      g_autofree char *inherited = parent != NULL ? g_strdup (parent->name) : NULL;

      if (naming->origin.pid != TRC_ID_NONE && naming->origin.tid != TRC_ID_NONE)
        name_thread (tasks, naming->origin,
                     inherited != NULL ? trc_chars_from_string (inherited) : naming->name);
    }
}

GArray *
trc_perf_survey (TrcPerfData *self, TrcIntake *intake)
{
  g_autoptr (GArray) namings = g_array_new (FALSE, FALSE, sizeof (Naming));
  g_autoptr (GString) packed = g_string_new (NULL);
  Survey survey = { self, intake, g_array_new (FALSE, FALSE, sizeof (TrcPerfStretch)), namings,
                    packed };

  if (intake->start_size > 0)
    self->data_end = MIN (self->data_end, self->data_begin + intake->start_size);

  walk (&survey, self->parent.parent.bytes, 0, self->data_begin, self->data_end);
  if (packed->len > 0)
    unpack (&survey);

  name_threads (&survey);
  return survey.stretches;
}
