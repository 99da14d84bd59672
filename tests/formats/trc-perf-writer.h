/* Writes perf.data for tests, byte by byte and independently of the reader. */

#pragma once

#include <glib.h>
#include <string.h>

/* The events that every file has. Each has its number as its id. */
enum
{
  PERF_CLOCK = 1,
  PERF_CYCLES,
  PERF_FAULTS,
  PERF_DWARF, /* task-clock, with registers and a copy of the stack. */
  PERF_SWITCH,
  PERF_WAKING,
  PERF_OWN, /* A tracepoint of the test's. */
  PERF_N_IDS
};

typedef struct
{
  GString *data; /* The records. */
  gboolean is_big_endian;
  gboolean is_monotonic;
  const char *own_name;
  const char *own_fields;

  /* Of the records to come. */
  guint32 pid;
  guint32 tid;
  guint32 cpu;
  gsize record; /* Where the last one begins. */
} TrcPerfWriter;

static inline TrcPerfWriter
trc_perf_writer_new (gboolean is_big_endian)
{
  return (TrcPerfWriter){ g_string_new (NULL), is_big_endian, FALSE, "own", "", 7, 7 };
}

static inline void
trc_perf_writer_clear (TrcPerfWriter *self)
{
  g_string_free (self->data, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcPerfWriter, trc_perf_writer_clear)

static inline void
perf_set (TrcPerfWriter *self, gsize at, guint size, guint64 value)
{
  for (guint i = 0; i < size; i++)
    self->data->str[at + (self->is_big_endian ? size - 1 - i : i)] =
        (char) (i < 8 ? value >> 8 * i : 0);
}

static inline void
perf_put (TrcPerfWriter *self, guint size, guint64 value)
{
  g_string_set_size (self->data, self->data->len + size);
  perf_set (self, self->data->len - size, size, value);
}

/* With a NUL, and more up to a multiple of @alignment. */
static inline void
perf_put_text (TrcPerfWriter *self, const char *text, guint alignment)
{
  g_string_append (self->data, text);
  perf_put (self, alignment - strlen (text) % alignment, 0);
}

static inline void
perf_begin (TrcPerfWriter *self, guint type, guint misc)
{
  self->record = self->data->len;
  perf_put (self, 4, type);
  perf_put (self, 2, misc);
  perf_put (self, 2, 0);
}

static inline void
perf_end (TrcPerfWriter *self)
{
  perf_set (self, self->record + 6, 2, self->data->len - self->record);
}

static inline void
perf_put_origin (TrcPerfWriter *self, gint64 time_ns)
{
  perf_put (self, 4, self->pid);
  perf_put (self, 4, self->tid);
  perf_put (self, 8, (guint64) time_ns);
  perf_put (self, 4, self->cpu);
  perf_put (self, 4, 0);
}

/* Ends a record of the kernel that is no sample. */
static inline void
perf_end_at (TrcPerfWriter *self, gint64 time_ns)
{
  perf_put_origin (self, time_ns);
  perf_put (self, 8, PERF_CLOCK);
  perf_end (self);
}

/* @chain ends with 0, and may be NULL. */
static inline void
perf_begin_sample (TrcPerfWriter *self,
                   guint id,
                   gint64 time_ns,
                   guint64 period,
                   const guint64 *chain)
{
  guint depth = 0;

  while (chain != NULL && chain[depth] != 0)
    depth++;

  perf_begin (self, 9, 2);
  perf_put (self, 8, id);
  perf_put (self, 8, depth > 0 ? chain[0] : 0x1000);
  perf_put_origin (self, time_ns);
  perf_put (self, 8, period);
  perf_put (self, 8, depth + 1);
  perf_put (self, 8, (guint64) -512);
  for (guint i = 0; i < depth; i++)
    perf_put (self, 8, chain[i]);
}

/* Begins the raw record of a tracepoint, whose own fields have @size bytes from offset 8 on. */
static inline void
perf_begin_raw (TrcPerfWriter *self, guint id, gint64 time_ns, guint size)
{
  perf_begin_sample (self, id, time_ns, 1, NULL);
  perf_put (self, 4, (4 + 8 + size + 7) / 8 * 8 - 4);
  perf_put (self, 2, id);
  perf_put (self, 2, 0);
  perf_put (self, 4, self->tid);
}

static inline void
perf_end_raw (TrcPerfWriter *self)
{
  perf_put (self, (8 - (self->data->len - self->record) % 8) % 8, 0);
  perf_end (self);
}

static inline void
perf_put_attr (TrcPerfWriter *self, guint id)
{
  static const guint8 kinds[PERF_OWN][2] = {
    [PERF_CLOCK] = { 1, 0 }, [PERF_FAULTS] = { 1, 2 }, [PERF_DWARF] = { 1, 1 }
  };
  const guint flags[] = { 10, 18, self->is_monotonic ? 25 : 18 };
  guint64 bits = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (flags); i++)
    bits |= G_GUINT64_CONSTANT (1) << (self->is_big_endian ? 63 - flags[i] : flags[i]);

  perf_put (self, 4, id >= PERF_SWITCH ? 2 : kinds[id][0]);
  perf_put (self, 4, 96);
  perf_put (self, 8, id >= PERF_SWITCH ? id : kinds[id][1]);
  perf_put (self, 8, 1000);
  perf_put (self, 8, 0x101a7 | (id >= PERF_SWITCH ? 0x400 : id == PERF_DWARF ? 0x3000 : 0));
  perf_put (self, 8, 0);
  perf_put (self, 8, bits);
  perf_put (self, 32, 0);
  perf_put (self, 8, id == PERF_DWARF ? 0xff0fff : 0);
  perf_put (self, 4, 0);
  perf_put (self, 4, 1);
}

#define PERF_FIELD(declaration, offset, size, sign) \
  "\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:" #sign ";\n"

static inline void
perf_put_format (TrcPerfWriter *self, const char *name, guint id, const char *fields)
{
  g_autofree char *text = g_strdup_printf (
      "name: %s\nID: %u\nformat:\n" PERF_FIELD ("unsigned char common_flags", 2, 1, 0)
          PERF_FIELD ("int common_pid", 4, 4, 1) "\n%s\nprint fmt: \"\"\n",
      name, id, fields);

  perf_put (self, 8, strlen (text));
  g_string_append (self->data, text);
}

static inline void
perf_put_tracing_data (TrcPerfWriter *self)
{
  perf_put_text (self, "\x17\x08\x44tracing0.6", 1);
  perf_put (self, 1, (guint64) self->is_big_endian);
  perf_put (self, 1, 8);
  perf_put (self, 4, 4096);
  perf_put_text (self, "header_page", 1);
  perf_put (self, 8, 0);
  perf_put_text (self, "header_event", 1);
  perf_put (self, 8 + 4, 0);
  perf_put (self, 4, 1);
  perf_put_text (self, "sched", 1);
  perf_put (self, 4, 3);
  perf_put_format (self, "sched_switch", PERF_SWITCH,
                   PERF_FIELD ("pid_t prev_pid", 8, 4, 1) PERF_FIELD ("pid_t next_pid", 12, 4, 1)
                       PERF_FIELD ("long prev_state", 16, 8, 1));
  perf_put_format (self, "sched_waking", PERF_WAKING, PERF_FIELD ("pid_t pid", 8, 4, 1));
  perf_put_format (self, self->own_name, PERF_OWN, self->own_fields);
}

static inline void
perf_put_pipe (TrcPerfWriter *self, const GString *records)
{
  perf_put (self, 8, 16);
  for (guint id = 1; id < PERF_N_IDS; id++)
    {
      perf_begin (self, 64, 0);
      perf_put_attr (self, id);
      perf_put (self, 8, id);
      perf_end (self);
    }

  perf_begin (self, 66, 0);
  perf_put (self, 8, 0);
  perf_end (self);
  perf_put_tracing_data (self);
  perf_set (self, self->record + 8, 4, self->data->len - self->record - 16);
  g_string_append_len (self->data, records->str, (gssize) records->len);
}

/* It has the formats of the tracepoints, and the build id 0102…14 for "/app". */
static inline void
perf_put_file (TrcPerfWriter *self, const GString *records)
{
  const guint64 n_attrs = PERF_N_IDS - 1, attrs = 104 + 8 * n_attrs, data = attrs + 112 * n_attrs;
  const guint64 header[] = {
    104, 112, attrs, 112 * n_attrs, data, records->len, 0, 0, 1 << 1 | 1 << 2, 0, 0, 0
  };
  gsize table = data + records->len;

  for (gsize i = 0; i < G_N_ELEMENTS (header); i++)
    perf_put (self, 8, header[i]);
  for (guint id = 1; id < PERF_N_IDS; id++)
    perf_put (self, 8, id);
  for (guint id = 1; id < PERF_N_IDS; id++)
    {
      perf_put_attr (self, id);
      perf_put (self, 8, 96 + 8 * id);
      perf_put (self, 8, 8);
    }

  g_string_append_len (self->data, records->str, (gssize) records->len);
  perf_put (self, 32, 0);
  perf_put_tracing_data (self);
  perf_begin (self, 67, 2);
  perf_put (self, 4, G_MAXUINT32);
  for (guint i = 1; i <= 24; i++)
    perf_put (self, 1, i <= 20 ? i : 0);
  perf_put_text (self, "/app", 12);
  perf_end (self);

  perf_set (self, table, 8, table + 32);
  perf_set (self, table + 8, 8, self->record - table - 32);
  perf_set (self, table + 16, 8, self->record);
  perf_set (self, table + 24, 8, self->data->len - self->record);
}

static inline GString *
trc_perf_writer_finish (const TrcPerfWriter *self, gboolean is_pipe)
{
  TrcPerfWriter whole = *self;

  whole.data = g_string_new (self->is_big_endian ? "2ELIFREP" : "PERFILE2");
  (is_pipe ? perf_put_pipe : perf_put_file) (&whole, self->data);
  return whole.data;
}
