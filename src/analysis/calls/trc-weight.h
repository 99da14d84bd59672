/* What the calls of a trace are weighed by. */

#pragma once

#include "model/trc-model.h"

typedef enum
{
  TRC_WEIGHT_MARKS,   /* The nanoseconds in nested marks. All others are of stack samples. */
  TRC_WEIGHT_SAMPLES, /* How many found the stack running. */
  TRC_WEIGHT_CPU,     /* The nanoseconds that those stand for. */
  TRC_WEIGHT_BLOCKED, /* The nanoseconds in which threads slept or waited. */
  TRC_WEIGHT_BYTES,   /* Allocated. */
  TRC_WEIGHT_UNFREED, /* The bytes of those that the trace never shows to be freed. */
  TRC_WEIGHT_COUNT,   /* Any other things that a sample type counts: see trc-sample-types.h. */
} TrcWeight;

/* Those that can be asked for by their words. */
#define TRC_N_WEIGHTS (TRC_WEIGHT_UNFREED + 1)

/* For scripts and actions. */
const char *trc_weight_get_word (TrcWeight self);
gboolean trc_weight_parse (const char *word, TrcWeight *weight);

/* Not for TRC_WEIGHT_MARKS. */
TrcSampleUnit trc_weight_get_unit (TrcWeight self);

/* Has the bit `1 << weight` for each that @model has something to weigh by. It decodes nothing. */
guint trc_find_weights (const TrcModel *model);

/* The most telling of @offered, which is from trc_find_weights(). */
TrcWeight trc_choose_weight (guint offered);

/* "16.7 ms", "12 samples" or "4.1 kB". */
char *trc_weight_format (TrcWeight self, gint64 amount);
