/* Compact scheduling keeps a bundle's switches and wake-ups as columns of varints. Those cannot be
 * entered in the middle, so the scan copies them into rows. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-ftrace.h"

#define COMPACT_NAME 5
#define COMPACT_WAKING_FLAGS 12

enum
{
  COLUMN_TIME,
  COLUMN_TID,
  COLUMN_DETAIL,
  COLUMN_PRIORITY,
  COLUMN_NAME,
  N_COLUMNS,
};

static const guint32 switch_columns[N_COLUMNS] = { TRC_COMPACT_SWITCH_TIME, 3, 2, 4, 6 };
static const guint32 waking_columns[N_COLUMNS] = { 7, 8, 9, 10, 11 };

static void
report (const TrcBundleScan *self, const guint8 *at, gsize lost_bytes)
{
  /* The survey has reported the cut. */
  if (!self->bundle->is_cut)
    trc_perfetto_scanner_report (self->scanner, _ ("Damaged kernel events were skipped"),
                                 trc_bundle_scan_locate (self, at), lost_bytes);
}

/* Adds them to the scanner's rows. A row takes a byte of each column at least, so their numbers
 * stay within the positions of @compact. */
static void
send_rows (TrcBundleScan *self, TrcWire compact, guint32 kind, const guint32 *numbers)
{
  const TrcSignature *signature =
      trc_bundle_scan_get_signature (self, kind, TRC_FTRACE_COMPACT, TRC_ID_NONE);
  GArray *rows = self->scanner->rows;
  guint64 timestamp = 0, cells[N_COLUMNS];
  TrcWireValues columns[N_COLUMNS];

  for (guint i = 0; i < N_COLUMNS; i++)
    columns[i] = (TrcWireValues){ compact, numbers[i], .is_cut = self->bundle->is_cut };

  for (;;)
    {
      guint64 position = self->bundle->compact_position + rows->len;
      guint n_cells = 0;

#pragma GCC unroll 5
      for (guint i = 0; i < N_COLUMNS; i++)
        n_cells += trc_wire_values_next (&columns[i], &cells[i]);

      if (n_cells > 0 && n_cells < N_COLUMNS)
        report (self, compact.at, 0);
      if (n_cells < N_COLUMNS)
        return;

      timestamp += cells[COLUMN_TIME];
      g_array_append_vals (
          rows,
          &(TrcPerfettoCompact){ (gint32) cells[COLUMN_TID], (gint32) cells[COLUMN_DETAIL],
                                 (gint32) cells[COLUMN_PRIORITY], (guint32) cells[COLUMN_NAME] },
          1);
      trc_batch_add_event (&self->scanner->parent.batch, signature,
                           trc_bundle_scan_get_time (self, timestamp, position), 0, position);
    }
}

/* They are checked and copied once, so that decoding an event need do neither. */
static void
keep_names (const TrcBundleScan *self, TrcWire compact)
{
  TrcPerfettoBundle *bundle = self->bundle;
  TrcArena *arena = &self->scanner->arena;
  guint capacity = trc_wire_count (compact, COMPACT_NAME);

  bundle->names = trc_arena_alloc (arena, capacity * sizeof (TrcWire));

  for (TrcWireField field; trc_wire_next (&compact, &field);)
    if (field.number == COMPACT_NAME && bundle->n_names < capacity)
      {
        TrcPerfettoDecoder decoder = { self->scanner->source->field_classes, .arena = arena };
        TrcWire name = trc_perfetto_scanner_clip_name (
            self->scanner, field.bytes, trc_bundle_scan_locate (self, field.bytes.at));

        bundle->names[bundle->n_names++] =
            trc_wire_from_text (trc_perfetto_decoder_copy (&decoder, name));
      }

  if (!trc_wire_is_empty (compact))
    report (self, compact.at, trc_wire_get_length (compact));
}

static void
keep_flags (const TrcBundleScan *self, TrcWire compact, guint n_wakeups)
{
  TrcPerfettoBundle *bundle = self->bundle;
  TrcWireValues column = { compact, COMPACT_WAKING_FLAGS, .is_cut = bundle->is_cut };

  for (guint64 flags; bundle->n_flags < n_wakeups && trc_wire_values_next (&column, &flags);)
    {
      if (bundle->flags == NULL)
        bundle->flags = trc_arena_alloc (&self->scanner->arena, n_wakeups);
      bundle->flags[bundle->n_flags++] = (guint8) flags;
    }
}

void
trc_bundle_scan_send_compact (TrcBundleScan *self, TrcWire compact)
{
  TrcPerfettoBundle *bundle = self->bundle;
  GArray *rows = g_array_set_size (self->scanner->rows, 0);
  gsize size;

  keep_names (self, compact);
  bundle->compact_position = trc_bundle_scan_locate (self, compact.at);
  send_rows (self, compact, TRC_FTRACE_SWITCH, switch_columns);
  bundle->n_switches = rows->len;
  send_rows (self, compact, TRC_FTRACE_WAKING, waking_columns);
  keep_flags (self, compact, rows->len - bundle->n_switches);

  size = rows->len * sizeof (TrcPerfettoCompact);
  if (size > 0)
    bundle->rows = memcpy (trc_arena_alloc (&self->scanner->arena, size), rows->data, size);
}

/* @names are those of the members for the thread's name, id and priority. */
static inline void
add_thread (TrcField *payload,
            const char *const *names,
            const TrcPerfettoBundle *bundle,
            const TrcPerfettoCompact *row)
{
  if (row->name_index < bundle->n_names)
    trc_perfetto_add_lasting_text (payload, names[0], bundle->names[row->name_index]);
  trc_perfetto_add_integer (payload, names[1], row->tid);
  trc_perfetto_add_integer (payload, names[2], row->priority);
}

/* The thread that leaves is the one that came with the CPU's switch before, if that is known. */
static void
add_previous_thread (const TrcPerfettoSource *self,
                     TrcField *payload,
                     const TrcPerfettoBundle *bundle,
                     guint64 index)
{
  static const char *const names[] = { "prev_comm", "prev_pid", "prev_prio" };

  if (index == 0 && bundle->previous_switch != 0)
    {
      bundle = &g_array_index (self->bundles, TrcPerfettoBundle, bundle->previous_switch - 1);
      index = bundle->n_switches;
    }

  if (index > 0)
    add_thread (payload, names, bundle, &bundle->rows[index - 1]);
}

void
trc_perfetto_decode_compact (const TrcPerfettoSource *self,
                             TrcPerfettoDecoder *decoder,
                             const TrcPerfettoBundle *bundle,
                             TrcEvent *event)
{
  static const char *const next_names[] = { "next_comm", "next_pid", "next_prio" };
  static const char *const woken_names[] = { "comm", "pid", "prio" };
  guint64 index = decoder->position - bundle->compact_position;
  const TrcPerfettoCompact *row = &bundle->rows[index];
  TrcField *payload = trc_event_add_scope (event, TRC_SCOPE_PAYLOAD);

  trc_perfetto_decoder_begin (decoder, payload, 2 * G_N_ELEMENTS (next_names) + 1);

  if (index < bundle->n_switches)
    {
      add_previous_thread (self, payload, bundle, index);
      trc_perfetto_add_integer (payload, "prev_state", row->detail);
      add_thread (payload, next_names, bundle, row);
    }
  else
    {
      add_thread (payload, woken_names, bundle, row);
      trc_perfetto_add_integer (payload, "target_cpu", row->detail);
      if (index - bundle->n_switches < bundle->n_flags)
        trc_perfetto_add_integer (event->scopes[TRC_SCOPE_COMMON_CONTEXT], "common_flags",
                                  bundle->flags[index - bundle->n_switches]);
    }
}
