#pragma once

#include "formats/perfetto/trc-perfetto-inflate.h"
#include "formats/perfetto/trc-perfetto-packet.h"
#include "formats/perfetto/trc-perfetto-private.h"

typedef struct _TrcPerfettoSequence TrcPerfettoSequence;

typedef struct
{
  TrcPerfettoSource *source;
  TrcPerfettoClocks *clocks;
  TrcIntake *intake;

  TrcWire rest;           /* Of the file. */
  TrcPerfettoBlock block; /* The one being walked. */
  TrcPerfettoInflater *inflater;
  guint n_damages;

  GArray *pieces;
  TrcPerfettoPiece piece; /* The one being filled. */
  guint64 piece_limit;

  TrcArena arena; /* Of the rows of its sets. */
  TrcSet *sequences;
  TrcPerfettoSequence *sequence; /* Of the latest packet. */
  TrcSet *cpus;
  TrcSet *machines;
  GArray *extensions; /* TrcWire: sets of file descriptors. */
  gsize inflated_extensions_size;
  guint n_generations;
  guint64 n_skipped_events;
} TrcPerfettoSurvey;

static inline guint64
trc_perfetto_survey_locate (const TrcPerfettoSurvey *self, const guint8 *at)
{
  return self->block.position + (guint64) (at - self->block.bytes.at);
}

/* trc-perfetto-survey.c */
void trc_perfetto_survey_begin_piece (TrcPerfettoSurvey *self, guint64 position);

/* @packet_end is that of the packet which has the field @compressed. */
void trc_perfetto_survey_inflate (TrcPerfettoSurvey *self,
                                  const TrcWireField *compressed,
                                  const guint8 *packet_end);

/* @clock may be NULL. */
static inline void
trc_perfetto_survey_add_item (TrcPerfettoSurvey *self,
                              guint64 position,
                              TrcPerfettoClock *clock,
                              guint64 reading)
{
  if (G_UNLIKELY (position >= self->piece_limit || self->piece.n_items == TRC_CHUNK_CAPACITY))
    trc_perfetto_survey_begin_piece (self, position);

  self->piece.items[self->piece.n_items++] =
      (TrcPerfettoItem){ reading, clock != NULL ? trc_perfetto_clock_use (clock) : 0,
                         (guint32) (position - self->piece.position) };
}

/* trc-perfetto-sequences.c */
void trc_perfetto_survey_take_packet (TrcPerfettoSurvey *self, const TrcPerfettoPacket *packet);

/* trc-perfetto-unread.c */
void trc_perfetto_survey_note_unread (const TrcPerfettoSurvey *self,
                                      const TrcPerfettoPacket *packet);

/* trc-perfetto-bundles.c */

/* Takes the kernel's release and architecture from a SystemInfo. The states in its switches, and
 * the numbers of its system calls, depend on them. */
void trc_perfetto_survey_add_system (TrcPerfettoSurvey *self, TrcWire system);

/* Returns the clock of its events. */
TrcPerfettoClock *trc_perfetto_survey_add_bundle (TrcPerfettoSurvey *self,
                                                  const guint8 *start,
                                                  TrcWire message,
                                                  guint32 machine);

/* The same for one that breaks off. It leaves in @message the field that is not whole. Adds
 * nothing, and returns NULL, if the bundle has not yet said which CPU it is of. */
TrcPerfettoClock *
trc_perfetto_survey_add_cut_bundle (TrcPerfettoSurvey *self, const guint8 *start, TrcWire *message);
