#pragma once

#include "formats/kit/trc-printed-fields.h"
#include "formats/kit/trc-scan.h"
#include "formats/trace-dat/trc-dat-names.h"

/* Every record begins with its id, flags, preemption count and thread. */
#define TRC_DAT_COMMON_SIZE 8

/* The events that need more than their fields. */
typedef enum
{
  TRC_DAT_PLAIN,
  TRC_DAT_SWITCH,
  TRC_DAT_MARKER,
  TRC_DAT_PRINTK,
  TRC_DAT_STACK,
  TRC_DAT_FUNCTION,
  TRC_DAT_CALL,
  TRC_DAT_RETURN,
} TrcDatShape;

typedef struct
{
  const TrcTracepoint *tracepoint;
  TrcDatShape shape;
  const TrcRawField *subject;  /* The field that its shape is about. NULL for a plain one. */
  const TrcRawField *calltime; /* Of a return, if it has the unit of the records; else NULL. */
  const TrcRawField *rettime;
  const TrcRawField *syscall_number; /* It says no more than the name does. May be NULL. */
  gboolean is_of_cpu;
  gboolean has_code;          /* Some field holds an address of code. */
  TrcEventClass *event_class; /* NULL until one of its events is read. */
} TrcDatKind;

/* A run of pages of one buffer, which one thread reads. */
typedef struct
{
  const TrcDatBuffer *buffer;
  TrcChars data;    /* In the file. */
  TrcChars pages;   /* The same, or what it unpacks to. */
  GBytes *unpacked; /* Or NULL. */
  gint64 last_ns;   /* Of its last event, or TRC_TIME_NONE. */
} TrcDatPiece;

/* A locator has the index of a piece above the offset of a record in its pages. */
typedef struct
{
  TrcSource parent;
  TrcDatFile file;
  TrcDatNames names;
  GArray *pieces;    /* TrcDatPiece. */
  TrcDatKind *kinds; /* By id. */
  guint n_kinds;
  TrcPrintedClasses printed;
  gboolean has_current_states; /* The bits of prev_state are those of the printed class. */
  TrcEventClass *marker_class;
} TrcDatSource;

/* Returns NULL if the file does not describe @id. */
static inline TrcDatKind *
trc_dat_get_kind (const TrcDatSource *self, guint id)
{
  return id < self->n_kinds && self->kinds[id].tracepoint != NULL ? &self->kinds[id] : NULL;
}

/* Up to this, the type of a record is the number of words of its data. */
#define TRC_DAT_MAX_DATA_TYPE 28
#define TRC_DAT_PADDING 29
#define TRC_DAT_TIME_EXTEND 30
#define TRC_DAT_TIME_STAMP 31
#define TRC_DAT_DELTA_BITS 27

typedef struct
{
  guint type;
  guint64 delta; /* Of a time stamp, the time itself. */
  TrcCursor data;
} TrcDatRecord;

/* Leaves @page overrun if the record does not fit. */
G_ALWAYS_INLINE static inline TrcDatRecord
trc_dat_take_record (TrcCursor *page)
{
  guint32 word = trc_cursor_take_u32 (page);
  TrcDatRecord record = {
    page->is_big_endian ? word >> TRC_DAT_DELTA_BITS : word & 0x1f,
    page->is_big_endian ? word & ((1u << TRC_DAT_DELTA_BITS) - 1) : word >> 5,
  };
  guint64 size = record.type * sizeof word;

  if (record.type >= TRC_DAT_TIME_EXTEND)
    {
      record.delta += (guint64) trc_cursor_take_u32 (page) << TRC_DAT_DELTA_BITS;
      size = 0;
    }
  else if (record.type == TRC_DAT_PADDING && record.delta == 0)
    size = trc_chars_length (page->rest);
  else if (record.type == TRC_DAT_PADDING || record.type == 0)
    size = (((guint64) trc_cursor_take_u32 (page) + 3) & ~G_GUINT64_CONSTANT (3)) - sizeof word;

  record.data = trc_cursor_take_part (page, size);
  return record;
}

/* Whether a field holds an address of the kernel's code, which is shown by name. */
gboolean trc_dat_is_code (const TrcDatSource *self, const TrcRawField *field);

void trc_dat_scan (TrcDatSource *self, TrcIntake *intake);
void trc_dat_decode (const TrcSource *source, guint64 locator, TrcEvent *event);
