#include "formats/ctf/trc-ctf-sink-stream.h"

#define PACKET_MAGIC 0xc1fc1fc1
#define PACKET_SIZE (256 << 10)

__extension__ typedef __int128 Int128;

struct _TrcCtfSinkStream
{
  TrcFileSink *sink;
  char *path;
  guint id;
  guint class_id;
  const TrcClockClass *clock;
  gboolean has_begun;

  /* Of the open packet. */
  GString *context;
  GString *events;
  GHashTable *signatures; /* A signature's address, plus one if it has a time, to its number. */
  guint64 begin_cycles;
  guint64 last_cycles;
  guint64 n_discarded;
  guint64 sequence_number;
  guint32 machine;    /* Written as the upper half of the id. */
  gint64 loss_end_ns; /* A loss lasts until its packet ends, so the packet must end here. */
};

TrcCtfSinkStream *
trc_ctf_sink_stream_new (TrcFileSink *sink,
                         const char *folder,
                         guint id,
                         guint class_id,
                         const TrcClockClass *clock)
{
  TrcCtfSinkStream *self = g_new (TrcCtfSinkStream, 1);

  /* The width keeps the streams in order by name, which is how ties in time are settled. */
  *self = (TrcCtfSinkStream){ sink,
                              g_strdup_printf ("%s/stream_%06u", folder, id),
                              id,
                              class_id,
                              clock,
                              .context = g_string_new (NULL),
                              .events = g_string_new (NULL),
                              .signatures = g_hash_table_new (NULL, NULL),
                              .loss_end_ns = G_MAXINT64 };
  return self;
}

/* The first cycle of a time, but no earlier than the stream has come and no later than @limit. */
static guint64
to_cycles (const TrcCtfSinkStream *self, gint64 time_ns, guint64 limit)
{
  const TrcClockClass *clock = self->clock;
  Int128 cycles;

  if (clock == NULL || time_ns == TRC_TIME_NONE)
    return self->last_cycles;

  cycles = CLAMP (time_ns - (Int128) clock->offset_s * TRC_NS_PER_S, 0, G_MAXINT64);
  cycles = (cycles * clock->frequency_hz + TRC_NS_PER_S - 1) / TRC_NS_PER_S - clock->offset_cycles;
  return (guint64) MAX (MIN (cycles, (Int128) limit), (Int128) self->last_cycles);
}

static void
end_packet (TrcCtfSinkStream *self, guint64 end_cycles)
{
  g_autoptr (GString) head = g_string_new (NULL);
  guint64 size = 4 + 4 + 8 + 4 * 8 + (self->clock != NULL ? 2 * 8 : 0) + self->context->len +
                 self->events->len;

  trc_ctf_put_number (head, PACKET_MAGIC, 4);
  trc_ctf_put_number (head, self->class_id, 4);
  trc_ctf_put_number (head, (guint64) self->machine << 32 | self->id, 8);
  trc_ctf_put_number (head, 8 * size, 8);
  trc_ctf_put_number (head, 8 * size, 8);
  trc_ctf_put_number (head, self->n_discarded, 8);
  trc_ctf_put_number (head, self->sequence_number++, 8);
  if (self->clock != NULL)
    {
      trc_ctf_put_number (head, self->begin_cycles, 8);
      trc_ctf_put_number (head, end_cycles, 8);
    }
  g_string_append_len (head, self->context->str, (gssize) self->context->len);
  g_string_append_len (head, self->events->str, (gssize) self->events->len);
  trc_file_sink_append (self->sink, self->path, head->str, head->len);

  g_string_truncate (self->events, 0);
  g_hash_table_remove_all (self->signatures);
  self->begin_cycles = self->last_cycles = end_cycles;
  self->loss_end_ns = G_MAXINT64;
}

static void
end_loss_before (TrcCtfSinkStream *self, gint64 time_ns, guint64 limit)
{
  if (self->loss_end_ns < time_ns)
    end_packet (self, to_cycles (self, self->loss_end_ns, limit));
}

/* A reader takes a loss from how one packet's counters differ from those of the one before. */
static void
add_losses (TrcCtfSinkStream *self, GArray *losses, guint64 limit)
{
  for (guint i = 0; losses != NULL && i < losses->len; i++)
    {
      const TrcMessage *loss = &g_array_index (losses, TrcMessage, i);
      gint64 end_ns = loss->time_ns + loss->duration_ns;

      if (!self->has_begun)
        self->begin_cycles = self->last_cycles = to_cycles (self, loss->time_ns, limit);

      /* What a first packet counts is a loss of unknown size. */
      if (loss->type == TRC_MESSAGE_DISCARDED_EVENTS && loss->count == 0 && !self->has_begun)
        self->n_discarded = 1;
      else
        {
          end_loss_before (self, loss->time_ns, limit);
          end_packet (self, to_cycles (self, loss->time_ns, limit));
        }

      self->has_begun = TRUE;
      if (loss->type == TRC_MESSAGE_DISCARDED_PACKETS)
        {
          self->sequence_number += loss->count;
          self->begin_cycles = self->last_cycles = to_cycles (self, end_ns, limit);
        }
      else
        {
          self->n_discarded += loss->count;
          self->loss_end_ns = end_ns;
        }
    }

  if (losses != NULL)
    g_array_set_size (losses, 0);
}

static void
put_signature (TrcCtfSinkStream *self, const TrcSignature *signature, gboolean has_time)
{
  gpointer key = (char *) signature + has_time;
  gpointer number = NULL;
  gboolean is_new = !g_hash_table_lookup_extended (self->signatures, key, NULL, &number);

  if (is_new)
    {
      number = GUINT_TO_POINTER (g_hash_table_size (self->signatures));
      g_hash_table_insert (self->signatures, key, number);
    }

  trc_ctf_put_number (self->events, GPOINTER_TO_UINT (number), 2);
  trc_ctf_put_number (self->events, is_new, 1);
  if (!is_new)
    return;

  trc_ctf_put_number (self->events, (guint64) signature->track->pid, 8);
  trc_ctf_put_number (self->events, (guint64) signature->track->tid, 8);
  trc_ctf_put_number (self->events, (guint32) signature->cpu, 4);
  trc_ctf_put_number (self->events, has_time, 1);
  trc_ctf_put_text (self->events, signature->track->name->text);
  trc_ctf_put_text (self->events, signature->name->text);
}

void
trc_ctf_sink_stream_add_signature (TrcCtfSinkStream *self, const TrcSinkEvent *event)
{
  guint n_links = MIN (event->n_links, G_MAXUINT16);

  put_signature (self, event->event->signature, event->event->clock.time_ns != TRC_TIME_NONE);

  trc_ctf_put_number (self->events, event->message.duration_ns > 0, 1);
  if (event->message.duration_ns > 0)
    trc_ctf_put_number (self->events, (guint64) event->message.duration_ns, 8);

  trc_ctf_put_number (self->events, n_links, 2);
  for (guint i = 0; i < n_links; i++)
    {
      trc_ctf_put_number (self->events, event->links[i].link_type, 1);
      trc_ctf_put_number (self->events, event->links[i].key, 8);
    }
}

static guint64
get_cycles (const TrcCtfSinkStream *self, TrcClockSnapshot snapshot)
{
  if (self->clock != NULL && snapshot.time_ns != TRC_TIME_NONE &&
      trc_clock_class_take_snapshot (self->clock, snapshot.cycles).time_ns == snapshot.time_ns)
    return MAX (snapshot.cycles, self->last_cycles);

  return to_cycles (self, snapshot.time_ns, G_MAXINT64);
}

GString *
trc_ctf_sink_stream_begin_event (TrcCtfSinkStream *self,
                                 const TrcSinkEvent *event,
                                 guint class_id,
                                 const GString *context,
                                 GArray *losses)
{
  gint64 time_ns = event->event->clock.time_ns;
  guint64 cycles = get_cycles (self, event->event->clock);

  self->machine = event->event->signature->stream->machine;
  if (self->events->len >= PACKET_SIZE ||
      (self->events->len > 0 && !g_string_equal (context, self->context)))
    end_packet (self, self->last_cycles);
  if (self->events->len == 0)
    g_string_append_len (g_string_truncate (self->context, 0), context->str, (gssize) context->len);

  add_losses (self, losses, cycles);
  end_loss_before (self, time_ns, cycles);
  if (!self->has_begun)
    self->begin_cycles = cycles;

  self->has_begun = TRUE;
  self->last_cycles = cycles;
  trc_ctf_put_number (self->events, class_id, 4);
  if (self->clock != NULL)
    trc_ctf_put_number (self->events, self->last_cycles, 8);
  return self->events;
}

void
trc_ctf_sink_stream_finish (TrcCtfSinkStream *self, GArray *losses)
{
  add_losses (self, losses, G_MAXINT64);
  end_packet (self, self->loss_end_ns != G_MAXINT64
                        ? to_cycles (self, self->loss_end_ns, G_MAXINT64)
                        : self->last_cycles);

  g_free (self->path);
  g_string_free (self->context, TRUE);
  g_string_free (self->events, TRUE);
  g_hash_table_unref (self->signatures);
  g_free (self);
}
