/* All that a trace.dat says besides its events: how to read them, and where they are. */

#pragma once

#include "formats/kit/trc-tracepoints.h"
#include "ir/trc-source.h"

#define TRC_DAT_MAGIC "\x17\x08\x44tracing"

/* docs/trace-dat.md lists the limits. */
#define TRC_DAT_MAX_CPU 8191
#define TRC_DAT_MAX_BUFFERS 16384
#define TRC_DAT_MIN_PAGE_SIZE 64
#define TRC_DAT_MAX_PAGE_SIZE (16u << 20)

/* What one CPU recorded in one instance. */
typedef struct
{
  TrcChars instance; /* Empty for the main one. */
  gint32 cpu;
  guint page_size;
  gboolean is_packed; /* It holds compressed chunks of pages, and not the pages themselves. */
  TrcChars data;
} TrcDatBuffer;

/* Its texts point into the file or into @unpacked. */
typedef struct
{
  const char *name;
  TrcChars bytes;
  TrcProblems *problems;
  GPtrArray *unpacked; /* GBytes. */
  guint64 room;        /* For more of those. */

  gboolean is_big_endian;
  guint long_size; /* The kernel's. */
  guint page_size;
  TrcCompression compression;
  TrcTracepoints *tracepoints;
  GArray *buffers;       /* TrcDatBuffer. */
  guint64 buffered_size; /* Of them all. */

  TrcChars symbols;
  TrcChars printk_formats;
  TrcChars comms;
  TrcChars uname;
  TrcChars clock;

  /* A time is (ticks * multiplier >> shift) + offset. */
  guint32 multiplier; /* 0 if ticks are taken as they are. */
  guint32 shift;
  guint64 offset_ns;
} TrcDatFile;

/* Fails if no event can be read. @self is zeroed, and needs clearing either way. @name must last.
 */
gboolean trc_dat_file_read (TrcDatFile *self, const char *name, GBytes *bytes, GError **error);
void trc_dat_file_clear (TrcDatFile *self);

static inline guint64
trc_dat_file_get_offset (const TrcDatFile *self, const char *at)
{
  return at >= self->bytes.begin && at <= self->bytes.end ? (guint64) (at - self->bytes.begin)
                                                          : TRC_OFFSET_NONE;
}

/* A compressed part of the file. */
typedef struct
{
  TrcChars packed;
  guint32 plain_size;
  gboolean is_cut;
} TrcDatChunk;

static inline TrcDatChunk
trc_dat_take_chunk (TrcCursor *cursor)
{
  guint32 size = trc_cursor_take_u32 (cursor), plain_size = trc_cursor_take_u32 (cursor);
  TrcChars packed = trc_chars_clip (cursor->rest, size);

  trc_cursor_take (cursor, size);
  return (TrcDatChunk){ packed, plain_size, cursor->has_overrun };
}
