/* Attributes each moment of a stretch of time to one of the marks that overlap there. */

#pragma once

#include "analysis/frames/trc-frames.h"

/* A lower tier wins. Within a tier, the mark that started last does. */
typedef enum
{
  TRC_TIER_NESTED,
  TRC_TIER_STRADDLING,
  TRC_TIER_STRADDLING_WAIT,
  TRC_TIER_PACING,
  TRC_TIER_LOOP,
  TRC_N_TIERS,
  TRC_TIER_IGNORED = TRC_N_TIERS,
} TrcTier;

typedef struct
{
  TrcRange time;
  TrcMarkId mark;
  guint32 signature_id;
  guint32 under; /* The span below it in its tier's stack. */
  guint8 meaning;
  guint8 tier;
} TrcSpan;

/* The marks of some rows around a stretch of time. It remembers where it was in each lane, which
 * makes stretches that come in order cheap. */
typedef struct
{
  const TrcFrames *analysis;
  GArray *cursors;
  TrcSpan *spans; /* By start, the longer first. */
  guint n_spans;
  guint capacity;
  guint64 n_collected; /* By all calls together. */
} TrcAttribution;

/* @span is NULL where nothing covers @time. */
typedef void (*TrcAttributionFunc) (const TrcSpan *span, TrcRange time, gpointer user_data);

TrcAttribution trc_attribution_new (const TrcFrames *analysis);
void trc_attribution_clear (TrcAttribution *self);
void trc_attribution_add_row (TrcAttribution *self, const TrcRow *row);

/* Fills the spans with the marks that overlap @time, and sets their tiers for it. */
void trc_attribution_collect (TrcAttribution *self, TrcRange time);

/* Calls @func for each part of @time, in order, with the span that wins it. */
void trc_attribution_sweep (TrcAttribution *self,
                            TrcRange time,
                            TrcAttributionFunc func,
                            gpointer user_data);
