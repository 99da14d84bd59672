/* Compact scheduling keeps a bundle's switches and wake-ups as columns of varints. Those cannot be
 * entered in the middle, so the scan copies them into rows. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-ftrace.h"

#define COMPACT_NAME 5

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

static GArray *
send_rows (TrcBundleScan *self, TrcWire compact, guint32 kind, const guint32 *numbers)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoCompact));
  TrcTagKey key = trc_bundle_scan_make_key (self, trc_ftrace_find_kind (kind));
  guint64 timestamp = 0, cells[N_COLUMNS];
  TrcWireValues columns[N_COLUMNS];
  const TrcTag *tag;

  key.role_variant = TRC_FTRACE_COMPACT;
  tag = trc_tag_cache_intern (self->scanner->tags, &key);
  for (guint i = 0; i < N_COLUMNS; i++)
    columns[i] = (TrcWireValues){ compact, numbers[i] };

  for (;;)
    {
      guint n_cells = 0;
      guint64 position;

      for (guint i = 0; i < N_COLUMNS; i++)
        n_cells += trc_wire_values_next (&columns[i], &cells[i]);

      if (n_cells > 0 && n_cells < N_COLUMNS)
        trc_perfetto_scanner_report (self->scanner, _ ("Damaged kernel events were skipped"),
                                     trc_bundle_scan_locate (self, compact.at), 0);
      if (n_cells < N_COLUMNS)
        return rows;

      position = trc_bundle_scan_locate (self, columns[COLUMN_TIME].run.at - 1);
      timestamp += cells[COLUMN_TIME];
      g_array_append_vals (rows,
                           &(TrcPerfettoCompact){
                               position, (gint32) cells[COLUMN_TID], (gint32) cells[COLUMN_DETAIL],
                               (gint32) cells[COLUMN_PRIORITY], (guint32) cells[COLUMN_NAME] },
                           1);
      trc_batch_add (&self->scanner->batch,
                     (TrcMessage){ TRC_MESSAGE_EVENT, .tag = tag,
                                   trc_bundle_scan_get_time (self, timestamp, position),
                                   .locator = position });
    }
}

void
trc_bundle_scan_send_compact (TrcBundleScan *self, TrcWire compact)
{
  TrcPerfettoBundle *bundle = self->bundle;
  TrcWire rest = compact;

  bundle->names = g_array_new (FALSE, FALSE, sizeof (TrcWire));
  for (TrcWireField field; trc_wire_next (&rest, &field);)
    if (field.number == COMPACT_NAME)
      g_array_append_val (bundle->names, field.bytes);

  if (!trc_wire_is_empty (rest))
    trc_perfetto_scanner_report (self->scanner, _ ("Damaged kernel events were skipped"),
                                 trc_bundle_scan_locate (self, rest.at),
                                 trc_wire_get_length (rest));

  bundle->switches = send_rows (self, compact, TRC_FTRACE_SWITCH, switch_columns);
  bundle->wakings = send_rows (self, compact, TRC_FTRACE_WAKING, waking_columns);
}

/* @names are those of the members for the thread's name, id and priority. */
static void
add_thread (TrcPerfettoDecoder *decoder,
            TrcField *payload,
            const char *const *names,
            const TrcPerfettoBundle *bundle,
            const TrcPerfettoCompact *row)
{
  if (row->name_index < bundle->names->len)
    trc_perfetto_decode_text (decoder, trc_perfetto_add_member (payload, names[0]),
                              g_array_index (bundle->names, TrcWire, row->name_index));
  trc_field_set_signed (trc_perfetto_add_member (payload, names[1]), row->tid);
  trc_field_set_signed (trc_perfetto_add_member (payload, names[2]), row->priority);
}

/* The thread that leaves is the one that came with the CPU's switch before, if that is known. */
static void
add_previous_thread (const TrcPerfettoSource *self,
                     TrcPerfettoDecoder *decoder,
                     TrcField *payload,
                     const TrcPerfettoBundle *bundle)
{
  static const char *const names[] = { "prev_comm", "prev_pid", "prev_prio" };
  const TrcPerfettoCompact *row =
      TRC_FIND_LATEST (bundle->switches, TrcPerfettoCompact, decoder->position - 1);

  if (row == NULL && bundle->previous_switch != 0)
    {
      bundle = &g_array_index (self->bundles, TrcPerfettoBundle, bundle->previous_switch - 1);
      if (bundle->switches != NULL)
        row = TRC_FIND_LATEST (bundle->switches, TrcPerfettoCompact, decoder->position);
    }

  if (row != NULL)
    add_thread (decoder, payload, names, bundle, row);
}

void
trc_perfetto_decode_compact (const TrcPerfettoSource *self,
                             TrcPerfettoDecoder *decoder,
                             const TrcPerfettoBundle *bundle,
                             TrcEvent *event)
{
  static const char *const next_names[] = { "next_comm", "next_pid", "next_prio" };
  static const char *const woken_names[] = { "comm", "pid", "prio" };
  gboolean is_switch = trc_ftrace_kinds[event->tag->event_class->id].number == TRC_FTRACE_SWITCH;
  const TrcPerfettoCompact *row = TRC_FIND_LATEST (is_switch ? bundle->switches : bundle->wakings,
                                                   TrcPerfettoCompact, decoder->position);
  TrcField *payload = trc_event_add_scope (event, TRC_SCOPE_PAYLOAD);

  trc_perfetto_decoder_begin (decoder, payload, 2 * G_N_ELEMENTS (next_names) + 1);

  if (is_switch)
    {
      add_previous_thread (self, decoder, payload, bundle);
      trc_field_set_signed (trc_perfetto_add_member (payload, "prev_state"), row->detail);
      add_thread (decoder, payload, next_names, bundle, row);
    }
  else
    {
      add_thread (decoder, payload, woken_names, bundle, row);
      trc_field_set_signed (trc_perfetto_add_member (payload, "target_cpu"), row->detail);
    }
}
