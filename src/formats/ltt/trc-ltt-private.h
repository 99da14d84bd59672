#pragma once

#include "formats/ltt/trc-ltt-buffer-private.h"
#include "ir/trc-source.h"

#define TRC_LTT_METADATA "metadata"

typedef struct
{
  TrcStreamClass *stream_class;
  GHashTable *markers; /* TrcLttMarker, by id. */
  gboolean is_metadata;
} TrcLttChannel;

/* One CPU's part of a channel. */
typedef struct
{
  char *name;
  GBytes *bytes;
  char *channel_name;
  gint32 cpu;
  const TrcLttChannel *channel;
  TrcStream *stream;
  GArray *buffer_offsets; /* guint64, rising. Filled by the scan. */
} TrcLttFile;

typedef struct
{
  TrcSource parent;
  GPtrArray *files;     /* TrcLttFile, by the id of its stream. */
  GHashTable *channels; /* TrcLttChannel, by name. */

  /* The clock class has whole hertz only, so times come from these. */
  guint64 frequency;
  guint32 scale;
} TrcLttSource;

/* trc-ltt-clock.c */
TrcClockClass *trc_ltt_new_clock_class (const TrcLttSource *self);
gint64 trc_ltt_cycles_to_time (const TrcLttSource *self, guint64 cycles);
guint64 trc_ltt_time_to_cycles (const TrcLttSource *self, gint64 time_ns);

/* trc-ltt-metadata.c */
void trc_ltt_define_markers (TrcLttSource *self, guint metadata_alignment, TrcProblems *problems);

/* trc-ltt-scan.c */
void trc_ltt_scan (TrcSource *source, TrcIntake *intake);

/* trc-ltt-decode.c */
void trc_ltt_set_stream_scopes (TrcStreamClass *stream_class);
void trc_ltt_decode (const TrcSource *source, guint64 locator, TrcEvent *event);
