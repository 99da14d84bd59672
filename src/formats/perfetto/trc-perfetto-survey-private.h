#pragma once

#include "formats/perfetto/trc-perfetto-packet.h"
#include "formats/perfetto/trc-perfetto-private.h"

typedef struct _TrcPerfettoSequence TrcPerfettoSequence;

typedef struct
{
  TrcPerfettoSource *source;
  TrcPerfettoClocks *clocks;
  TrcIntake *intake;

  TrcPerfettoBlock block; /* The one being walked. */
  guint64 inflation_allowance;
  guint n_damages;

  GPtrArray *pieces;
  GArray *piece;
  guint64 piece_limit;

  GHashTable *sequences;
  TrcPerfettoSequence *sequence; /* Of the latest packet. */
  GHashTable *cpus;
  GArray *extensions; /* TrcWire. */
  guint n_generations;
  guint64 n_skipped_events;
} TrcPerfettoSurvey;

static inline guint64
trc_perfetto_survey_locate (const TrcPerfettoSurvey *self, const guint8 *at)
{
  return self->block.position + (guint64) (at - self->block.bytes.at);
}

/* trc-perfetto-survey.c */
void trc_perfetto_survey_add_entry (TrcPerfettoSurvey *self, TrcPerfettoEntry entry);
void trc_perfetto_survey_inflate (TrcPerfettoSurvey *self, const TrcWireField *compressed);

/* trc-perfetto-sequences.c */
void trc_perfetto_survey_take_packet (TrcPerfettoSurvey *self, const TrcPerfettoPacket *packet);

/* trc-perfetto-bundles.c */

/* Returns the clock of its events. */
TrcPerfettoClock *
trc_perfetto_survey_add_bundle (TrcPerfettoSurvey *self, guint64 position, TrcWire message);
