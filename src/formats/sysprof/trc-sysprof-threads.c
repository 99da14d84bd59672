/* Turns the records in a chunk of threads into events. Each state is a whole mark, so the model
 * needs no rules for them, and a growing capture is never derived again. */

#include <glib/gi18n.h>

#include "formats/sysprof/trc-sysprof-private.h"

const char *const trc_sysprof_state_names[TRC_CAPTURE_N_STATES] = {
  [TRC_CAPTURE_RUNNING] = TRC_STATE_NAME_RUNNING,
  [TRC_CAPTURE_RUNNABLE] = TRC_STATE_NAME_RUNNABLE,
  [TRC_CAPTURE_SLEEPING] = TRC_STATE_NAME_SLEEPING,
  [TRC_CAPTURE_BLOCKED] = TRC_STATE_NAME_BLOCKED,
};

static const TrcSignature *
intern (TrcScanner *scanner, const TrcCaptureThreadRecord *record)
{
  TrcSignatureKey key = trc_signature_key_new (
      trc_source_get_class (scanner->source,
                            record->state != 0 ? TRC_SYSPROF_STATE : TRC_SYSPROF_WAIT),
      scanner->source->stream);

  key.pid = record->thread->pid;
  key.tid = record->thread->tid;
  key.track_name = record->thread->name.data;
  key.track_name_length = record->thread->name.length;
  trc_signature_key_set_name (&key, record->state != 0 ? trc_sysprof_state_names[record->state]
                                                       : key.event_class->name);
  return trc_catalog_intern_signature (scanner->intake->catalog, &key);
}

void
trc_sysprof_send_threads (TrcScanner *scanner, const TrcCaptureFrame *frame, gsize offset)
{
  const TrcSignature *signatures[TRC_CAPTURE_MAX_CHUNK_THREADS][TRC_CAPTURE_N_STATES] = { 0 };
  TrcCaptureThreadRecord record;
  TrcCaptureChunkReader chunk;

  trc_capture_chunk_reader_init (&chunk, frame);
  while (trc_capture_chunk_reader_next (&chunk, &record))
    {
      const TrcSignature **signature = &signatures[record.thread - chunk.threads][record.state];
      gsize record_offset = offset + (gsize) (record.data - frame->data);

      if (!trc_time_is_valid (record.begin_ns) ||
          record.duration_ns > TRC_TIME_LIMIT - record.begin_ns)
        {
          trc_scanner_report (
              scanner, _ ("A thread’s state or wait has an impossible time, and was left out"),
              record_offset, (guint64) (chunk.rest.data - record.data));
          continue;
        }

      if (*signature == NULL)
        *signature = intern (scanner, &record);
      trc_batch_add_event (&scanner->batch, *signature, record.begin_ns, record.duration_ns,
                           record_offset);
    }

  if (chunk.rest.length > 0)
    trc_scanner_report (scanner, _ ("Damaged states and waits of threads were skipped"),
                        offset + (gsize) (chunk.rest.data - frame->data), chunk.rest.length);
}
