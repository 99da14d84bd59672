/* The layouts of records, as perf_event_open(2) gives them. */

#include "base/trc-elf.h"
#include "base/trc-kernel-symbols.h"
#include "formats/perf/trc-perf-private.h"

#define WORD ((guint) sizeof (guint64))

enum
{
  SAMPLE_IP = 1 << 0,
  SAMPLE_TID = 1 << 1,
  SAMPLE_TIME = 1 << 2,
  SAMPLE_ADDRESS = 1 << 3,
  SAMPLE_READ = 1 << 4,
  SAMPLE_CHAIN = 1 << 5,
  SAMPLE_ID = 1 << 6,
  SAMPLE_CPU = 1 << 7,
  SAMPLE_PERIOD = 1 << 8,
  SAMPLE_STREAM_ID = 1 << 9,
  SAMPLE_RAW = 1 << 10,
  SAMPLE_BRANCHES = 1 << 11,
  SAMPLE_USER_REGISTERS = 1 << 12,
  SAMPLE_USER_STACK = 1 << 13,
  SAMPLE_IDENTIFIER = 1 << 16,

  /* A word each: weights, the source of data, transaction, physical address, cgroup, page sizes. */
  SAMPLE_LATER_WORDS =
      1 << 14 | 1 << 15 | 1 << 17 | 1 << 19 | 1 << 21 | 1 << 22 | 1 << 23 | 1 << 24,
  SAMPLE_KNOWN = ((SAMPLE_USER_STACK << 1) - 1) | SAMPLE_IDENTIFIER | SAMPLE_LATER_WORDS,
  SAMPLE_ORIGIN =
      SAMPLE_TID | SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER,
};

enum
{
  READ_TIMES = 1 << 0 | 1 << 1,
  READ_ID_AND_LOST = 1 << 2 | 1 << 4,
  READ_GROUP = 1 << 3,
};

#define BRANCH_HARDWARE_INDEX (1 << 17)
#define BRANCH_COUNTERS (1 << 19)
#define REGISTERS_OF_64_BITS 2

/* What these mean depends on the type of the record. */
#define MISC_EXEC 0x2000
#define MISC_DATA 0x2000
#define MISC_OUT 0x2000
#define MISC_PREEMPTED 0x4000
#define MISC_BUILD_ID 0x4000

#define KERNEL_NAME "[kernel.kallsyms]"

static inline guint
count_bits (guint64 bits)
{
  return bits != 0 ? (guint) __builtin_popcountll (bits) : 0;
}

TrcCursor
trc_perf_seek (const TrcPerfData *self, guint64 locator)
{
  TrcCursor cursor = { trc_chars_from_bytes (self->parent.parent.bytes), self->is_big_endian };

  if (locator >= trc_chars_length (cursor.rest) && self->unpacked != NULL)
    {
      locator -= trc_chars_length (cursor.rest);
      cursor.rest = trc_chars_from_bytes (self->unpacked);
    }

  trc_cursor_take (&cursor, locator);
  return cursor;
}

gboolean
trc_perf_take_record (TrcCursor *cursor, TrcPerfRecord *record)
{
  record->type = trc_cursor_take_u32 (cursor);
  record->misc = trc_cursor_take_u16 (cursor);
  record->size = trc_cursor_take_u16 (cursor);
  record->body =
      trc_cursor_take_part (cursor, (guint64) record->size - TRC_PERF_RECORD_HEADER_SIZE);
  return !cursor->has_overrun;
}

static inline gint64
take_id (TrcCursor *cursor)
{
  gint32 id = (gint32) trc_cursor_take_u32 (cursor);

  return id >= 0 ? id : TRC_ID_NONE;
}

static inline void
take_task (TrcCursor *cursor, TrcPerfOrigin *origin)
{
  origin->pid = take_id (cursor);
  origin->tid = take_id (cursor);
}

/* What perf writes about the time before it began has a time of 0. */
static inline gint64
take_time (TrcCursor *cursor)
{
  guint64 time_ns = trc_cursor_take_u64 (cursor);

  return time_ns > 0 && time_ns <= TRC_TIME_LIMIT ? (gint64) time_ns : TRC_TIME_NONE;
}

G_ALWAYS_INLINE static inline void
take_origin (TrcCursor *cursor, guint64 type, TrcPerfOrigin *origin, guint64 *address)
{
  *origin = TRC_PERF_NO_ORIGIN;
  if (type & SAMPLE_TID)
    take_task (cursor, origin);
  if (type & SAMPLE_TIME)
    origin->time_ns = take_time (cursor);
  if (type & SAMPLE_ADDRESS)
    *address = trc_cursor_take_u64 (cursor);
  trc_cursor_take (cursor, (type & SAMPLE_ID ? WORD : 0) + (type & SAMPLE_STREAM_ID ? WORD : 0));
  if (type & SAMPLE_CPU)
    {
      guint32 cpu = trc_cursor_take_u32 (cursor);

      origin->cpu = cpu < TRC_PERF_MAX_CPUS ? (gint32) cpu : TRC_CPU_NONE;
      trc_cursor_take (cursor, 4);
    }
}

/* perf sees to it that all events have their id in the same place. */
static inline TrcPerfAttr *
find_attr (const TrcPerfData *self, TrcCursor body)
{
  TrcPerfAttr *first = self->attrs->len > 0 ? self->attrs->pdata[0] : NULL;
  guint64 id;

  if (self->attrs->len <= 1 || (first->sample_type & (SAMPLE_IDENTIFIER | SAMPLE_ID)) == 0)
    return first;

  if ((first->sample_type & SAMPLE_IDENTIFIER) == 0)
    trc_cursor_take_array (
        &body,
        count_bits (first->sample_type & (SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDRESS)),
        WORD);

  id = trc_cursor_take_u64 (&body);
  return id != 0 ? g_hash_table_lookup (self->attrs_by_id, GSIZE_TO_POINTER (id)) : first;
}

static void
skip_counts (TrcCursor *body, guint64 format)
{
  guint64 count = format & READ_GROUP ? trc_cursor_take_u64 (body) : 1;

  trc_cursor_take_array (body, count_bits (format & READ_TIMES), WORD);
  trc_cursor_take_array (body, count, (1 + count_bits (format & READ_ID_AND_LOST)) * WORD);
}

static void
skip_branches (TrcCursor *body, guint64 type)
{
  guint64 count = trc_cursor_take_u64 (body);

  trc_cursor_take (body, type & BRANCH_HARDWARE_INDEX ? WORD : 0);
  trc_cursor_take_array (body, count, (type & BRANCH_COUNTERS ? 4 : 3) * WORD);
}

static void
take_user_state (TrcCursor *body, TrcPerfSample *sample)
{
  guint64 type = sample->attr->sample_type;
  guint64 abi = type & SAMPLE_USER_REGISTERS ? trc_cursor_take_u64 (body) : 0;
  TrcChars registers =
      trc_cursor_take_array (body, abi != 0 ? count_bits (sample->attr->user_registers) : 0, WORD);
  TrcChars copy = trc_cursor_take (body, type & SAMPLE_USER_STACK ? trc_cursor_take_u64 (body) : 0);
  guint64 n_valid = trc_chars_is_empty (copy) ? 0 : trc_cursor_take_u64 (body);

  if (abi == REGISTERS_OF_64_BITS)
    sample->registers.rest = registers;
  sample->stack_copy = trc_chars_clip (copy, n_valid);
}

gboolean
trc_perf_parse_sample (const TrcPerfData *self, const TrcPerfRecord *record, TrcPerfSample *sample)
{
  TrcCursor body = record->body;
  TrcPerfAttr *attr = record->type == TRC_PERF_RECORD_SAMPLE ? find_attr (self, body) : NULL;
  guint64 type, period;

  if (attr == NULL)
    return FALSE;

  type = attr->sample_type;
  sample->attr = attr;
  sample->mode = record->misc & TRC_PERF_MODE_MASK;
  sample->has_ip = (type & SAMPLE_IP) != 0;
  sample->has_period = (type & SAMPLE_PERIOD) != 0;
  sample->has_address = (type & SAMPLE_ADDRESS) != 0;
  sample->chain = sample->raw = sample->registers = trc_cursor_take_part (&body, 0);
  sample->stack_copy = sample->chain.rest;

  trc_cursor_take (&body, type & SAMPLE_IDENTIFIER ? WORD : 0);
  sample->ip = sample->has_ip ? trc_cursor_take_u64 (&body) : 0;
  take_origin (&body, type, &sample->origin, &sample->address);
  period = type & SAMPLE_PERIOD ? trc_cursor_take_u64 (&body)
           : attr->is_frequency ? 1
                                : attr->period;
  sample->period = (gint64) MIN (period, TRC_TIME_LIMIT);

  if (type & SAMPLE_READ)
    skip_counts (&body, attr->read_format);
  if (type & SAMPLE_CHAIN)
    sample->chain.rest = trc_cursor_take_array (&body, trc_cursor_take_u64 (&body), WORD);
  if (type & SAMPLE_RAW)
    sample->raw.rest = trc_cursor_take (&body, trc_cursor_take_u32 (&body));
  if (type & SAMPLE_BRANCHES)
    skip_branches (&body, attr->branch_sample_type);
  if (type & (SAMPLE_USER_REGISTERS | SAMPLE_USER_STACK))
    take_user_state (&body, sample);
  trc_cursor_take_array (&body, count_bits (type & SAMPLE_LATER_WORDS), WORD);

  /* The parts must fill the record, or else a damaged length could pass memory off as addresses. */
  return !body.has_overrun &&
         (trc_chars_length (body.rest) < WORD || (type & ~(guint64) SAMPLE_KNOWN) != 0);
}

TrcPerfOrigin
trc_perf_take_origin (const TrcPerfData *self, TrcCursor *body)
{
  const TrcPerfAttr *attr = self->attrs->len > 0 ? self->attrs->pdata[0] : NULL, *own = NULL;
  TrcPerfOrigin origin = TRC_PERF_NO_ORIGIN;
  gsize length = trc_chars_length (body->rest), size;
  TrcCursor tail = *body;

  if (attr == NULL || !attr->has_sample_id)
    return origin;

  if ((attr->sample_type & SAMPLE_IDENTIFIER) != 0 && length >= WORD)
    {
      tail.rest.begin = tail.rest.end - WORD;
      own = g_hash_table_lookup (self->attrs_by_id, GSIZE_TO_POINTER (trc_cursor_take_u64 (&tail)));
    }

  attr = own != NULL ? own : attr;
  size = (gsize) count_bits (attr->sample_type & SAMPLE_ORIGIN) * WORD;
  body->has_overrun |= size > length;
  tail.rest.begin = body->rest.end -= MIN (size, length);
  take_origin (&tail, attr->sample_type & SAMPLE_ORIGIN, &origin, &(guint64){ 0 });
  return origin;
}

/* The kernel's own mapping has the address of its first symbol in place of an offset. */
static void
place_kernel (TrcPerfSideRecord *side)
{
  side->origin.pid = side->origin.tid = TRC_ID_NONE;
  if (trc_chars_starts_with (side->name, KERNEL_NAME))
    {
      side->begin = MAX (side->begin, side->offset);
      side->offset = side->begin - side->offset;
    }

  /* A user without privileges is told no addresses. */
  if (side->begin == 0 || side->end < side->begin)
    side->end = side->begin;
}

static void
take_mapping (TrcCursor *body, const TrcPerfRecord *record, TrcPerfSideRecord *side)
{
  guint64 length;

  side->index = TRC_PERF_MMAP;
  side->is_code = (record->misc & MISC_DATA) == 0;
  side->is_kernel = (record->misc & TRC_PERF_MODE_MASK) == TRC_PERF_MODE_KERNEL;
  take_task (body, &side->origin);
  side->begin = trc_cursor_take_u64 (body);
  length = trc_cursor_take_u64 (body);
  side->end = side->begin + MIN (length, G_MAXUINT64 - side->begin);
  side->offset = trc_cursor_take_u64 (body);

  if (record->type == TRC_PERF_RECORD_MMAP2)
    {
      TrcCursor identity = trc_cursor_take_part (body, 24);

      length = trc_cursor_take_number (&identity, 1);
      trc_cursor_take (&identity, record->misc & MISC_BUILD_ID ? 3 : 7);
      if (record->misc & MISC_BUILD_ID)
        side->build_id = trc_cursor_take (&identity, length);
      else
        side->inode = trc_cursor_take_u64 (&identity);
      trc_cursor_take (body, 8);
    }

  side->name = trc_chars_until_nul (body->rest);
  if (side->is_kernel)
    place_kernel (side);
}

static void
take_life (TrcCursor *body, const TrcPerfRecord *record, TrcPerfSideRecord *side)
{
  side->index = record->type == TRC_PERF_RECORD_FORK ? TRC_PERF_FORK : TRC_PERF_EXIT;
  side->origin.pid = take_id (body);
  side->parent_pid = take_id (body);
  side->origin.tid = take_id (body);
  side->parent_tid = take_id (body);
  side->origin.time_ns = take_time (body);
}

gboolean
trc_perf_parse_side_record (const TrcPerfData *self,
                            const TrcPerfRecord *record,
                            TrcPerfSideRecord *side)
{
  TrcCursor body = record->body;

  *side = (TrcPerfSideRecord){ .origin = trc_perf_take_origin (self, &body) };
  switch (record->type)
    {
    case TRC_PERF_RECORD_MMAP:
    case TRC_PERF_RECORD_MMAP2:
      take_mapping (&body, record, side);

      /* A guest's addresses are not the host's. */
      return !body.has_overrun && (record->misc & TRC_PERF_MODE_MASK) <= TRC_PERF_MODE_USER;
    case TRC_PERF_RECORD_COMM:
      side->index = record->misc & MISC_EXEC ? TRC_PERF_EXEC : TRC_PERF_COMM;
      take_task (&body, &side->origin);
      side->name = trc_chars_until_nul (body.rest);
      break;
    case TRC_PERF_RECORD_FORK:
    case TRC_PERF_RECORD_EXIT:
      take_life (&body, record, side);
      break;
    case TRC_PERF_RECORD_SWITCH:
    case TRC_PERF_RECORD_SWITCH_CPU_WIDE:
      side->index = record->misc & MISC_OUT ? TRC_PERF_SWITCH_OUT : TRC_PERF_SWITCH_IN;
      side->is_preempted = (record->misc & MISC_PREEMPTED) != 0;
      break;
    default:
      return FALSE;
    }

  return !body.has_overrun;
}

char *
trc_perf_dup_build_id (const TrcPerfData *self, const TrcPerfSideRecord *mapping)
{
  g_autofree char *path = NULL;
  const char *listed;

  if (mapping->is_kernel && !trc_chars_equals (mapping->name, KERNEL_NAME "_text") &&
      !trc_chars_equals (mapping->name, KERNEL_NAME "_stext"))
    return g_strdup ("");
  if (!trc_chars_is_empty (mapping->build_id))
    return trc_format_build_id (mapping->build_id.begin,
                                (gssize) trc_chars_length (mapping->build_id));

  path = g_strndup (mapping->name.begin, trc_chars_length (mapping->name));
  listed = g_hash_table_lookup (self->build_ids, mapping->is_kernel ? TRC_KERNEL_PATH : path);
  return g_strdup (listed != NULL ? listed : "");
}
