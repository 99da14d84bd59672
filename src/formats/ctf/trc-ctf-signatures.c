#include "formats/ctf/trc-ctf-signatures.h"

static gboolean
environment_says (const TrcTrace *trace, const char *name, const char *text)
{
  GVariant *value = trc_attributes_lookup (&trace->environment, name);

  return value != NULL && g_variant_is_of_type (value, G_VARIANT_TYPE_STRING) &&
         g_str_equal (g_variant_get_string (value, NULL), text);
}

gboolean
trc_ctf_is_kernel_trace (const TrcTrace *trace)
{
  return environment_says (trace, "domain", "kernel") ||
         environment_says (trace, "tracer_name", "perf");
}

TrcCtfPlace
trc_ctf_place_new (TrcScanner *scanner, const TrcStream *stream)
{
  GVariant *pid = trc_attributes_lookup (&stream->trace->environment, "vpid");

  return (TrcCtfPlace){
    scanner,
    trc_ctf_is_kernel_trace (stream->trace),
    pid != NULL && g_variant_is_of_type (pid, G_VARIANT_TYPE_INT64) ? g_variant_get_int64 (pid)
                                                                    : TRC_ID_NONE,
    g_variant_get_string (trc_attributes_lookup (&stream->attributes, "file"), NULL),
    trc_signature_key_new (NULL, stream),
  };
}

static inline gint64
get_id (const TrcCtfCursor *cursor, TrcCtfRole best, TrcCtfRole second_best, gint64 fallback)
{
  if (trc_ctf_cursor_has (cursor, best))
    return (gint64) cursor->values[best];

  return trc_ctf_cursor_has (cursor, second_best) ? (gint64) cursor->values[second_best] : fallback;
}

static inline void
move_to_thread (TrcCtfPlace *self, gint64 pid, gint64 tid, const TrcCtfCursor *cursor)
{
  gboolean has_name = trc_ctf_cursor_has (cursor, TRC_CTF_THREAD_NAME);
  const char *name = has_name ? (const char *) cursor->text : "";
  gsize size = has_name ? cursor->values[TRC_CTF_THREAD_NAME] : 0;
  TrcSignatureKey *key = &self->key;

  if (G_LIKELY (self->track != NULL && key->tid == tid && key->pid == pid &&
                self->name_size == size && trc_texts_equal (key->track_name, name, size)))
    return;

  self->track = NULL;
  self->name_size = size;
  key->pid = pid;
  key->tid = tid;
  key->cpu = TRC_CPU_NONE;
  key->track_name = name;
  key->track_name_length = strnlen (name, size);
}

static inline void
move_to_cpu (TrcCtfPlace *self, gint64 pid, const TrcCtfPacket *packet, const TrcCtfCursor *cursor)
{
  TrcSignatureKey *key = &self->key;
  guint64 number = G_MAXUINT64;
  gint32 cpu;

  if (trc_ctf_packet_has (packet, TRC_CTF_CPU))
    number = packet->cpu;
  else if (self->is_kernel && trc_ctf_cursor_has (cursor, TRC_CTF_PERF_CPU))
    number = cursor->values[TRC_CTF_PERF_CPU];
  cpu = number <= G_MAXINT32 ? (gint32) number : TRC_CPU_NONE;

  if (G_LIKELY (self->track != NULL && key->tid == TRC_ID_NONE && key->pid == pid &&
                key->cpu == cpu))
    return;

  self->track = NULL;
  key->pid = pid;
  key->tid = TRC_ID_NONE;
  key->cpu = cpu;
  key->track_name = NULL;
  if (cpu == TRC_CPU_NONE)
    trc_signature_key_set_track (key, self->file_name);
}

const TrcSignature *
trc_ctf_place_event (TrcCtfPlace *self,
                     const TrcCtfPacket *packet,
                     const TrcCtfEventPlan *event,
                     const TrcCtfCursor *cursor)
{
  gint64 pid =
      self->is_kernel ? TRC_ID_NONE : get_id (cursor, TRC_CTF_VPID, TRC_CTF_PID, self->trace_pid);
  gint64 tid =
      self->is_kernel ? TRC_ID_NONE : get_id (cursor, TRC_CTF_VTID, TRC_CTF_TID, TRC_ID_NONE);
  const TrcSignature *signature;

  if (tid != TRC_ID_NONE)
    move_to_thread (self, pid, tid, cursor);
  else
    move_to_cpu (self, pid, packet, cursor);

  signature = self->track != NULL ? *trc_ctf_place_recall (self, event) : NULL;
  if (signature == NULL)
    {
      self->key.event_class = event->event_class;
      signature = trc_scanner_intern (self->scanner, self->key);
      self->track = signature->track;
      *trc_ctf_place_recall (self, event) = signature;
    }

  return signature;
}
