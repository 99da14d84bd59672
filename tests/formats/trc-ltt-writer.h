/* Builds LTT traces for tests, from the description of the format and with none of the reader. */

#pragma once

#include "support/trc-test.h"

typedef struct
{
  gboolean big_endian;
  guint header_alignment;
  guint marker_alignment;
  guint long_size;   /* Also of pointers and size_t. 0 for 8. */
  guint64 frequency; /* 0 for 1 GHz. */
  guint32 scale;     /* 0 for 1. */
} TrcLttLayout;

typedef enum
{
  TRC_LTT_COMPACT,
  TRC_LTT_WITH_CYCLES = 29,
  TRC_LTT_WITH_SIZE = 30,
  TRC_LTT_EXTENDED = 31,
} TrcLttEscape;

/* One file. */
typedef struct
{
  TrcLttLayout layout;
  GByteArray *bytes;
  guint buffer_offset;
  guint32 events_lost; /* The totals for the next sub-buffer to end. */
  guint32 buffers_lost;
} TrcLttWriter;

/* Begins the first sub-buffer, at cycle 0. */
TrcLttWriter trc_ltt_writer_new (TrcLttLayout layout);
void trc_ltt_writer_clear (TrcLttWriter *self);

void trc_ltt_writer_begin_buffer (TrcLttWriter *self, guint64 cycles);

/* Pads the sub-buffer to a multiple of 256 bytes. */
void trc_ltt_writer_end_buffer (TrcLttWriter *self, guint64 cycles);

/* @types has a letter for each value that follows: '1', '2', '4' or '8' for a guint64 stored in so
 * many bytes, 'l' for a long, 'n' for two bytes in network order and 's' for a string. */
void trc_ltt_writer_add (TrcLttWriter *self,
                         TrcLttEscape escape,
                         guint id,
                         guint64 cycles,
                         const char *types,
                         ...);

/* Defines a marker of the kernel channel in a metadata file. @format may be NULL. */
void trc_ltt_writer_define (TrcLttWriter *self, guint id, const char *name, const char *format);

/* Saves the file at a relative path in the test's folder. */
void trc_ltt_writer_save (const TrcLttWriter *self, void **state, const char *name);

/* Loads a relative path in the test's folder, as trc_test_load() does. */
TrcDocument *trc_ltt_load (void **state, const char *name, GError **error);

/* The events outside the metadata by time, a line each: "time name fields". */
char *trc_ltt_describe_events (TrcDocument *document);

int trc_ltt_make_folder (void **state);
int trc_ltt_remove_folder (void **state);

#define trc_ltt_test(func) \
  cmocka_unit_test_setup_teardown (func, trc_ltt_make_folder, trc_ltt_remove_folder)

#define U64(value) ((guint64) (value))

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcLttWriter, trc_ltt_writer_clear)
