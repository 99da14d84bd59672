/* Reads a record's fields on demand. */

#include "base/trc-kernel-symbols.h"
#include "base/trc-location.h"
#include "formats/perf/trc-perf-private.h"

/* A call chain has markers, which say whose addresses follow. */
#define FIRST_MARKER ((guint64) -4095)
#define KERNEL_MARKER ((guint64) -128)
#define USER_MARKER ((guint64) -512)

#define PREFETCH_DISTANCE ((gsize) 2048)

/* Returns 0 if the recording does not tell how long @sample stands for. */
static gint64
find_period_ns (const TrcPerfSample *sample)
{
  const TrcPerfAttr *attr = sample->attr;
  gint64 period_ns;
  double share;

  /* With --no-period, the kernel's timer still keeps to the frequency. */
  if (attr->kind->measure >= TRC_PERF_TASK_CLOCK)
    return !sample->has_period && attr->is_frequency && attr->period > 0
               ? (gint64) (TRC_NS_PER_S / attr->period)
               : sample->period;
  if (attr->kind->measure <= TRC_PERF_COUNTER || !attr->is_frequency || attr->period == 0 ||
      attr->period_square_sum == 0)
    return 0;

  /* The kernel keeps to the frequency by changing the period. But it begins each thread with a
   * period of 1, so a sample with a fraction of the usual period stands for a fraction of the time.
   * Steps of a half leave few distinct samples to decode. */
  period_ns = (gint64) (TRC_NS_PER_S / attr->period);
  share = (double) sample->period * attr->period_sum / attr->period_square_sum;
  for (; share < 0.5 && period_ns > 1; period_ns /= 2)
    share *= 2;

  return period_ns;
}

/* Returns how many entries are the host's kernel's and program's. A guest's would get wrong names.
 */
static guint
measure_chain (TrcCursor chain, gboolean *has_address, gboolean *has_user_address)
{
  gboolean is_user = FALSE;
  guint length = 0;

  for (; !trc_chars_is_empty (chain.rest); length++)
    {
      guint64 entry = trc_cursor_take_u64 (&chain);

      if (entry >= FIRST_MARKER && entry != KERNEL_MARKER && entry != USER_MARKER)
        break;

      is_user |= entry == USER_MARKER;
      *has_address |= entry < FIRST_MARKER;
      *has_user_address |= entry < FIRST_MARKER && is_user;
    }

  return length;
}

static void
add_stack (const TrcPerfData *self, TrcPerfSample *sample, const TrcMembers *payload)
{
  gboolean has_address = FALSE, has_user_address = FALSE;
  guint n_chained = measure_chain (sample->chain, &has_address, &has_user_address), n_more = 0;
  TrcField *stack = trc_members_add (payload, "stack"), *elements;
  guint64 more[1 + TRC_PERF_MAX_UNWOUND];
  guint depth = has_user_address ? 0 : trc_perf_unwind (self->unwinder, sample, more + 1);

  /* Without the kernel's chain, the sample itself may be all that says where the kernel was. */
  gboolean adds_ip = !has_address && sample->has_ip && sample->mode <= TRC_PERF_MODE_USER &&
                     (depth == 0 || sample->mode == TRC_PERF_MODE_KERNEL);

  more[0] = USER_MARKER;
  n_more = depth > 0 ? depth + 1 : 0;
  n_chained = has_address ? n_chained : 0;

  *stack = (TrcField){ self->parent.stack_class, "stack", TRC_FIELD_ARRAY };
  elements = trc_field_set_elements (stack, payload->arena, (guint) adds_ip + n_chained + n_more);
  if (adds_ip)
    trc_field_set_unsigned (elements++, sample->ip);
  for (guint i = 0; i < n_chained; i++)
    trc_field_set_unsigned (elements++, trc_cursor_take_u64 (&sample->chain));
  for (guint i = 0; i < n_more; i++)
    trc_field_set_unsigned (elements++, more[i]);
}

static void
add_address (const TrcPerfData *self, const TrcMembers *payload, const char *name, guint64 address)
{
  *trc_members_add (payload, name) =
      (TrcField){ self->parent.address_class, name, TRC_FIELD_UNSIGNED, .unsigned_value = address };
}

static void
decode_sample (const TrcPerfData *self, TrcPerfSample *sample, TrcEvent *event)
{
  const TrcPerfAttr *attr = sample->attr;
  const TrcTracepoint *tracepoint = trc_chars_is_empty (sample->raw.rest) ? NULL : attr->tracepoint;
  TrcMembers context = trc_perf_add_context (event, &sample->origin, tracepoint == NULL);
  TrcMembers payload = trc_members_begin (event, TRC_SCOPE_PAYLOAD);

  if (tracepoint != NULL)
    {
      trc_tracepoint_decode (tracepoint, sample->raw, TRUE, self->parent.address_class, &context);
      trc_tracepoint_decode (tracepoint, sample->raw, FALSE, self->parent.address_class, &payload);
    }
  else if (sample->has_address && sample->address != 0)
    add_address (self, &payload, "address", sample->address);

  trc_perf_add_sample (&self->parent, &payload, attr->kind, sample->origin.tid, sample->period,
                       find_period_ns (sample));
  add_stack (self, sample, &payload);
}

static void
add_mapping (const TrcPerfData *self, const TrcPerfSideRecord *side, const TrcMembers *payload)
{
  g_autofree char *build_id = trc_perf_dup_build_id (self, side);

  trc_members_add_text (payload, "path",
                        side->is_kernel ? trc_chars_from_string (TRC_KERNEL_PATH) : side->name);
  if (side->is_kernel)
    trc_members_add_text (payload, "module", side->name);
  add_address (self, payload, "start", side->begin);
  add_address (self, payload, "end", side->end);
  add_address (self, payload, "offset", side->offset);
  trc_members_add_text (payload, "build_id", trc_chars_from_string (build_id));
  trc_field_set_unsigned (trc_members_add (payload, "inode"),
                          side->inode != 0 ? side->inode : TRC_NO_INODE);
}

static void
decode_side_record (const TrcPerfData *self, const TrcPerfSideRecord *side, TrcEvent *event)
{
  TrcMembers payload = trc_members_begin (event, TRC_SCOPE_PAYLOAD);

  trc_perf_add_context (event, &side->origin, TRUE);
  if (side->index == TRC_PERF_MMAP)
    {
      add_mapping (self, side, &payload);
      return;
    }

  trc_perf_add_switch (&payload, side->index, side->origin.tid, side->is_preempted);
  if (side->index == TRC_PERF_COMM || side->index == TRC_PERF_EXEC)
    trc_members_add_text (&payload, "comm", side->name);
  else if (side->index == TRC_PERF_FORK && side->parent_pid != TRC_ID_NONE)
    {
      trc_members_add_integer (&payload, "parent_pid", side->parent_pid);
      trc_members_add_integer (&payload, "parent_tid", MAX (side->parent_tid, -1));
    }
}

/* The file may have been written over since it was scanned. */
static gboolean
parse_sample (const TrcPerfData *self,
              const TrcPerfRecord *record,
              const TrcSignature *signature,
              TrcPerfSample *sample)
{
  return trc_perf_parse_sample (self, record, sample) && sample->attr->kind != NULL &&
         sample->attr->kind->event_class == signature->event_class;
}

void
trc_perf_decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  const TrcPerfData *self = (const TrcPerfData *) source;
  TrcCursor cursor = trc_perf_seek (self, locator);
  TrcPerfSideRecord side;
  TrcPerfSample sample;
  TrcPerfRecord record;

  if (!trc_perf_take_record (&cursor, &record))
    return;

  if (parse_sample (self, &record, event->signature, &sample))
    decode_sample (self, &sample, event);
  else if (trc_perf_parse_side_record (self, &record, &side) &&
           side.index == event->signature->event_class->id)
    decode_side_record (self, &side, event);
}

guint64
trc_perf_hash_sample (const TrcSource *source,
                      const TrcSignature *signature,
                      guint64 locator,
                      gint64 *weight)
{
  const TrcPerfData *self = (const TrcPerfData *) source;
  TrcCursor cursor = trc_perf_seek (self, locator);
  TrcPerfSample sample;
  TrcPerfRecord record;
  guint64 hash;

  if (!trc_perf_take_record (&cursor, &record) ||
      !parse_sample (self, &record, signature, &sample) ||
      !trc_chars_is_empty (sample.registers.rest) || sample.attr->kind->is_on_cpu)
    return 0;

  /* The samples to come are most likely those that follow in the file. */
  if (trc_chars_length (cursor.rest) > 2 * PREFETCH_DISTANCE)
    {
      __builtin_prefetch (cursor.rest.begin + PREFETCH_DISTANCE);
      __builtin_prefetch (cursor.rest.begin + PREFETCH_DISTANCE + 64);
    }

  *weight = sample.period;
  hash = trc_key_add (trc_key_add (sample.mode, sample.ip), (guint64) find_period_ns (&sample));
  return trc_key_add_words (hash, sample.chain.rest.begin,
                            trc_chars_length (sample.chain.rest) / sizeof (guint64));
}
