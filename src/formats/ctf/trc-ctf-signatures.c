#include "formats/ctf/trc-ctf-signatures.h"

#include "base/trc-hash.h"

#define N_RECENT 1024

/* Neighbouring events mostly have one track. So the signature cache keeps that track, and for each
 * class the signature on it; a change of track starts a new turn, which makes all those signatures
 * stale at once. */
struct _TrcCtfSignatureCache
{
  TrcCatalog *catalog;
  gboolean is_kernel;
  gint64 trace_pid;
  const char *file_name;

  TrcSignatureKey key;
  gsize name_size; /* Of the field that the key's track name is from, with what follows its end. */
  char cpu_name[sizeof "CPU 2147483647"];
  guint64 turn;
  struct
  {
    const TrcSignature *signature;
    guint64 turn;
  } recent[N_RECENT];
};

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

TrcCtfSignatureCache *
trc_ctf_signature_cache_new (TrcCatalog *catalog, const TrcStream *stream)
{
  TrcCtfSignatureCache *self = g_new0 (TrcCtfSignatureCache, 1);
  GVariant *pid = trc_attributes_lookup (&stream->trace->environment, "vpid");

  self->catalog = catalog;
  self->is_kernel = trc_ctf_is_kernel_trace (stream->trace);
  self->trace_pid = pid != NULL && g_variant_is_of_type (pid, G_VARIANT_TYPE_INT64)
                        ? g_variant_get_int64 (pid)
                        : TRC_ID_NONE;
  self->file_name =
      g_variant_get_string (trc_attributes_lookup (&stream->attributes, "file"), NULL);
  self->key.stream = stream;
  return self;
}

void
trc_ctf_signature_cache_free (TrcCtfSignatureCache *self)
{
  g_free (self);
}

static inline gint64
get_id (const TrcCtfCursor *cursor, TrcCtfRole best, TrcCtfRole second_best, gint64 fallback)
{
  if (trc_ctf_cursor_has (cursor, best))
    return (gint64) cursor->values[best];

  return trc_ctf_cursor_has (cursor, second_best) ? (gint64) cursor->values[second_best] : fallback;
}

static inline void
move_to_thread (TrcCtfSignatureCache *self, gint64 pid, gint64 tid, const TrcCtfCursor *cursor)
{
  gboolean has_name = trc_ctf_cursor_has (cursor, TRC_CTF_THREAD_NAME);
  const char *name = has_name ? (const char *) cursor->text : "";
  gsize size = has_name ? cursor->values[TRC_CTF_THREAD_NAME] : 0;
  TrcSignatureKey *key = &self->key;

  if (G_LIKELY (self->turn > 0 && key->tid == tid && key->pid == pid && self->name_size == size &&
                trc_texts_equal (key->track_name, name, size)))
    return;

  self->turn++;
  self->name_size = size;
  key->pid = pid;
  key->tid = tid;
  key->cpu = TRC_CPU_NONE;
  key->track_name = name;
  key->track_name_length = strnlen (name, size);
}

static inline void
move_to_cpu (TrcCtfSignatureCache *self,
             gint64 pid,
             const TrcCtfPacket *packet,
             const TrcCtfCursor *cursor)
{
  TrcSignatureKey *key = &self->key;
  guint64 number = G_MAXUINT64;
  gint32 cpu;

  if (trc_ctf_packet_has (packet, TRC_CTF_CPU))
    number = packet->cpu;
  else if (self->is_kernel && trc_ctf_cursor_has (cursor, TRC_CTF_PERF_CPU))
    number = cursor->values[TRC_CTF_PERF_CPU];
  cpu = number <= G_MAXINT32 ? (gint32) number : TRC_CPU_NONE;

  if (G_LIKELY (self->turn > 0 && key->tid == TRC_ID_NONE && key->pid == pid && key->cpu == cpu))
    return;

  self->turn++;
  g_snprintf (self->cpu_name, sizeof self->cpu_name, "CPU %d", cpu);
  key->pid = pid;
  key->tid = TRC_ID_NONE;
  key->cpu = cpu;
  key->track_name = cpu != TRC_CPU_NONE ? self->cpu_name : self->file_name;
  key->track_name_length = strlen (key->track_name);
}

const TrcSignature *
trc_ctf_signature_cache_recall (const TrcCtfSignatureCache *self, const TrcCtfEventPlan *event)
{
  guint index = event->index % N_RECENT;

  return self->recent[index].turn == self->turn &&
                 self->recent[index].signature->event_class == event->event_class
             ? self->recent[index].signature
             : NULL;
}

const TrcSignature *
trc_ctf_signature_cache_get (TrcCtfSignatureCache *self,
                             const TrcCtfPacket *packet,
                             const TrcCtfEventPlan *event,
                             const TrcCtfCursor *cursor)
{
  gint64 pid =
      self->is_kernel ? TRC_ID_NONE : get_id (cursor, TRC_CTF_VPID, TRC_CTF_PID, self->trace_pid);
  gint64 tid =
      self->is_kernel ? TRC_ID_NONE : get_id (cursor, TRC_CTF_VTID, TRC_CTF_TID, TRC_ID_NONE);
  TrcEventClass *event_class = event->event_class;
  guint index = event->index % N_RECENT;

  if (tid != TRC_ID_NONE)
    move_to_thread (self, pid, tid, cursor);
  else
    move_to_cpu (self, pid, packet, cursor);

  if (trc_ctf_signature_cache_recall (self, event) == NULL)
    {
      self->key.event_class = event_class;
      self->key.name = event_class->name != NULL ? event_class->name : "";
      self->key.name_length = strlen (self->key.name);
      self->recent[index].signature = trc_catalog_intern_signature (self->catalog, &self->key);
      self->recent[index].turn = self->turn;
    }

  return self->recent[index].signature;
}
