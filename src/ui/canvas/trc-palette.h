/* The colours of everything that is drawn from a trace, and what each of them means. Red is kept
 * for what is slow or wrong. tests/ui/test-view.c checks their contrast. */

#pragma once

#include <gdk/gdk.h>

#include "model/trc-thread.h"

#define TRC_N_NAME_COLORS 24

/* Indexes of the palette. Those below TRC_N_NAME_COLORS are for names. */
enum
{
  /* The phases of a frame, in the order of TrcPhase. */
  TRC_COLOR_CYCLE = TRC_N_NAME_COLORS,
  TRC_COLOR_UPDATE,
  TRC_COLOR_STYLE,
  TRC_COLOR_LAYOUT,
  TRC_COLOR_PAINT,
  TRC_COLOR_RECORD,
  TRC_COLOR_RENDER,
  TRC_COLOR_PRESENT,
  TRC_COLOR_WAIT,

  TRC_COLOR_RUNNING,
  TRC_COLOR_RUNNABLE,
  TRC_COLOR_BLOCKED,

  /* The verdicts on a frame. */
  TRC_COLOR_GOOD,
  TRC_COLOR_SLOW,
  TRC_COLOR_VERY_SLOW,

  TRC_COLOR_NEUTRAL,
  TRC_COLOR_INFO,
  TRC_COLOR_WARNING,
  TRC_COLOR_ERROR,
  TRC_COLOR_NOTE,
  TRC_N_COLORS,
};

typedef struct
{
  gboolean is_dark;
  gboolean is_high_contrast;
} TrcStyle;

/* The tones of one colour. All are opaque. */
typedef struct
{
  GdkRGBA fill;   /* Of a bar. */
  GdkRGBA label;  /* On that. */
  GdkRGBA strong; /* Of lines and small shapes. */
  GdkRGBA muted;  /* Of marks that are too small to tell apart. */
} TrcTones;

TrcTones trc_palette_get_tones (guint color, TrcStyle style);

/* A name keeps its colour across rows, traces and runs. Those of states, waits and the phases of a
 * frame have theirs by what they mean. */
guint trc_color_for_name (const TrcName *name);

/* From green to purple only: as thin lines the yellows look muddy. */
static inline guint
trc_color_for_counter (const char *category)
{
  return TRC_N_NAME_COLORS / 3 + g_str_hash (category) % (TRC_N_NAME_COLORS / 2);
}

/* For an instant on a row of events: a log's severity, else a neutral colour. */
guint trc_color_for_event (const TrcName *name);

guint trc_color_for_state (TrcThreadState state);

/* Very slow is what everybody would notice, or what is near the worst of its trace. */
guint trc_color_for_slow_frame (gint64 length_ns, gint64 budget_ns, gint64 worst_ns);
