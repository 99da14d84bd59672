/* Writes a trace.dat, event by event. */

#pragma once

#include "support/trc-test.h"

#define DAT_PAGE_SIZE 512
#define DAT_N_BUFFERS 3 /* CPUs 0 and 1, and CPU 1 of the instance "extra". */

/* The address of the first function, and of the printk format. */
#define DAT_CODE 0xc0001000u
#define DAT_FORMAT 0xc0900000u

enum
{
  DAT_FUNCTION = 1, /* long ip, long parent_ip */
  DAT_STACK,        /* long size, long caller[] */
  DAT_PRINT,        /* long ip, text */
  DAT_BPRINT,       /* long ip, long fmt, arguments */
  DAT_CALL,         /* long func */
  DAT_RETURN,       /* long func, long calltime, long rettime */
  DAT_SWITCH,       /* long prev_pid, long prev_state, long next_pid */
  DAT_WAKING,       /* long pid, long target_cpu */
  DAT_NOTE,         /* text */
};

/* The caller sets the first members, and the rest start as zeros. */
typedef struct
{
  const char *codec;
  guint version;
  gboolean is_big_endian;
  guint long_size;

  /* Of the events from here on. */
  guint buffer;
  guint tid;
  guint flags;

  const char *date; /* The option, or NULL. */
  guint multiplier; /* Of ticks, in quarters; or 0. */

  guint n_lost[DAT_N_BUFFERS]; /* Before the present page. */
  GString *pages[DAT_N_BUFFERS];
  gsize page_begins[DAT_N_BUFFERS];
  guint64 times[DAT_N_BUFFERS];
} TrcDatWriter;

static inline void
dat_set (const TrcDatWriter *self, GString *out, gsize at, guint64 value, guint size)
{
  for (guint i = 0; i < size; i++)
    out->str[at + i] = (char) (value >> 8 * (self->is_big_endian ? size - 1 - i : i));
}

static inline gsize
dat_put (const TrcDatWriter *self, GString *out, guint64 value, guint size)
{
  g_string_set_size (out, out->len + size);
  dat_set (self, out, out->len - size, value, size);
  return out->len - size;
}

static inline void
dat_put_string (GString *out, const char *text)
{
  g_string_append_len (out, text, (gssize) strlen (text) + 1);
}

static inline void
dat_put_text (const TrcDatWriter *self, GString *out, const char *text, guint size_size)
{
  dat_put (self, out, strlen (text), size_size);
  g_string_append (out, text);
}

static inline void
dat_pad (GString *out, gsize unit)
{
  while (out->len % unit != 0)
    g_string_append_c (out, '\0');
}

static inline void
dat_end_page (TrcDatWriter *self, guint buffer)
{
  GString *out = self->pages[buffer];
  gsize begin = self->page_begins[buffer];

  if (out == NULL || out->len == begin)
    return;

  /* The kernel's flags are ints, so they fill the top of a long. */
  dat_set (self, out, begin + 8,
           (out->len - begin - 8 - self->long_size) |
               (self->n_lost[buffer] > 0 ? G_MAXUINT64 << 30 : 0),
           self->long_size);
  dat_put (self, out, self->n_lost[buffer], self->long_size);
  dat_pad (out, DAT_PAGE_SIZE);
  self->page_begins[buffer] = out->len;
  self->n_lost[buffer] = 0;
}

static inline void
dat_lose (TrcDatWriter *self, guint count)
{
  dat_end_page (self, self->buffer);
  self->n_lost[self->buffer] = count;
}

static inline void
dat_put_head (TrcDatWriter *self, guint type, guint64 delta)
{
  delta &= (1u << 27) - 1;
  dat_put (self, self->pages[self->buffer],
           self->is_big_endian ? (guint64) type << 27 | delta : delta << 5 | type, 4);
}

/* Its fields are @n_longs of @longs, and then @size bytes of @tail. */
static inline void
dat_add (TrcDatWriter *self,
         guint id,
         guint64 time,
         const guint64 *longs,
         guint n_longs,
         const char *tail,
         gsize size)
{
  gsize length = (8 + n_longs * self->long_size + size + 3) / 4 * 4;
  guint buffer = self->buffer;
  GString *out = self->pages[buffer] =
      self->pages[buffer] ? self->pages[buffer] : g_string_new ("");
  guint64 delta = time - self->times[buffer];

  if (out->len - self->page_begins[buffer] + length + 24 > DAT_PAGE_SIZE)
    dat_end_page (self, buffer);
  if (out->len == self->page_begins[buffer])
    {
      dat_put (self, out, time, 8);
      dat_put (self, out, 0, self->long_size);
      delta = 0;
    }

  /* A long pause takes a record of its own, which has the pause or else the time. */
  if (delta >> 27 != 0)
    {
      dat_put_head (self, buffer == 0 ? 30 : 31, buffer == 0 ? delta : time);
      dat_put (self, out, (buffer == 0 ? delta : time) >> 27, 4);
      delta = 0;
    }

  dat_put_head (self, length <= 112 ? (guint) length / 4 : 0, delta);
  if (length > 112)
    dat_put (self, out, length + 4, 4);
  dat_put (self, out, id, 2);
  dat_put (self, out, self->flags, 1);
  dat_put (self, out, 0, 1);
  dat_put (self, out, self->tid, 4);
  for (guint i = 0; i < n_longs; i++)
    dat_put (self, out, longs[i], self->long_size);
  g_string_append_len (out, tail, (gssize) size);
  dat_pad (out, 4);
  self->times[buffer] = time;
}

#define dat_add_longs(self, id, time, ...)                   \
  dat_add (self, id, time, (const guint64[]){ __VA_ARGS__ }, \
           G_N_ELEMENTS (((const guint64[]){ __VA_ARGS__ })), "", 0)

/* In @fields, each is a long, or the rest of the record if it ends in brackets. */
static inline void
dat_put_format (const TrcDatWriter *self,
                GString *out,
                guint id,
                const char *name,
                const char *fields)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (GStrv) names = g_strsplit (fields, " ", -1);

  g_string_printf (text, "name: %s\nID: %u\nformat:\n", name, id);
  for (guint i = 0; names[i] != NULL; i++)
    g_string_append_printf (text, "\tfield:%s %s;\toffset:%u;\tsize:%u;\tsigned:0;\n",
                            strchr (names[i], '[') ? "char" : "long", names[i],
                            8 + i * self->long_size, strchr (names[i], '[') ? 0 : self->long_size);
  dat_put_text (self, out, text->str, 8);
}

/* The parts have the numbers of their sections, from 16 to 21. */
static inline void
dat_put_part (const TrcDatWriter *self, GString *out, guint part)
{
  if (part == 16)
    {
      dat_put_string (out, "header_page");
      dat_put_text (self, out,
                    self->long_size == 4 ? "\tfield: local_t commit;\toffset:8;\tsize:4;\n"
                                         : "\tfield: local_t commit;\toffset:8;\tsize:8;\n",
                    8);
      dat_put_string (out, "header_event");
      dat_put_text (self, out, "", 8);
    }
  else if (part == 17)
    {
      dat_put (self, out, 6, 4);
      dat_put_format (self, out, DAT_FUNCTION, "function", "ip parent_ip");
      dat_put_format (self, out, DAT_STACK, "kernel_stack", "size caller");
      dat_put_format (self, out, DAT_PRINT, "print", "ip buf[]");
      dat_put_format (self, out, DAT_BPRINT, "bprint", "ip fmt buf[]");
      dat_put_format (self, out, DAT_CALL, "funcgraph_entry", "func");
      dat_put_format (self, out, DAT_RETURN, "funcgraph_exit", "func calltime rettime");
    }
  else if (part == 18)
    {
      dat_put (self, out, 1, 4);
      dat_put_string (out, "sched");
      dat_put (self, out, 3, 4);
      dat_put_format (self, out, DAT_SWITCH, "sched_switch", "prev_pid prev_state next_pid");
      dat_put_format (self, out, DAT_WAKING, "sched_waking", "pid target_cpu");
      dat_put_format (self, out, DAT_NOTE, "note", "text[]");
    }
  else if (part == 19)
    dat_put_text (self, out, "c0001100 t pipe_read\t[pipes]\nc0001000 T vfs_read\n", 4);
  else if (part == 20)
    dat_put_text (self, out, "0xc0900000 : \"%s=%-3d|%#06x %c%hu %ps %d%%\\n\"\n", 4);
  else
    dat_put_text (self, out, "8 helper\n7 app\n", 8);
}

static inline void
dat_put_chunk (const TrcDatWriter *self, GString *out, const char *data, gsize size)
{
  gsize size_at = dat_put (self, out, 0, 4), begin = dat_put (self, out, size, 4) + 4;

  if (g_str_equal (self->codec, "zlib"))
    {
      g_autoptr (GBytes) packed = trc_test_deflate (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, data, size);

      g_string_append_len (out, g_bytes_get_data (packed, NULL),
                           (gssize) g_bytes_get_size (packed));
    }
  else
    {
      /* A frame of zstd with one block, which is stored as it is. */
      g_string_append_len (out, "\x28\xb5\x2f\xfd\0\x38", 6);
      dat_put (&(TrcDatWriter){ 0 }, out, size << 3 | 1, 3);
      g_string_append_len (out, data, (gssize) size);
    }

  dat_set (self, out, size_at, out->len - begin, 4);
}

static inline gboolean
dat_is_packed (const TrcDatWriter *self)
{
  return self->version == 7 && !g_str_equal (self->codec, "none");
}

/* Returns where its size belongs. */
static inline gsize
dat_begin_section (const TrcDatWriter *self, GString *out, guint id, gboolean is_packed)
{
  dat_put (self, out, id, 2);
  dat_put (self, out, is_packed, 2);
  dat_put (self, out, 0, 4);
  return dat_put (self, out, 0, 8);
}

static inline void
dat_end_section (const TrcDatWriter *self, GString *out, gsize size_at)
{
  dat_set (self, out, size_at, out->len - size_at - 8, 8);
}

static inline void
dat_begin_option (const TrcDatWriter *self, GString *out, guint id, gsize size)
{
  dat_put (self, out, id, 2);
  dat_put (self, out, size, 4);
}

static inline void
dat_put_time_options (const TrcDatWriter *self, GString *out)
{
  if (self->date != NULL)
    {
      dat_begin_option (self, out, 1, strlen (self->date) + 1);
      dat_put_string (out, self->date);
    }
  if (self->multiplier != 0)
    {
      dat_begin_option (self, out, 14, 16);
      dat_put (self, out, self->multiplier, 4);
      dat_put (self, out, 2, 4);
      dat_put (self, out, 0, 8);
    }
}

/* Sets @place to the offset and the size that the file states for it. */
static inline void
dat_put_buffer (const TrcDatWriter *self, GString *out, guint buffer, guint64 place[2])
{
  const GString *pages = self->pages[buffer];
  gsize step;

  place[0] = place[1] = 0;
  if (pages == NULL)
    return;

  dat_pad (out, DAT_PAGE_SIZE);
  /* A short buffer has a chunk for each page, so that it has several. */
  step = (gsize) DAT_PAGE_SIZE * (1 + MIN (pages->len / DAT_PAGE_SIZE / 8, 127));
  place[0] = out->len;
  if (dat_is_packed (self))
    dat_put (self, out, (pages->len + step - 1) / step, 4);
  for (gsize at = 0; at < pages->len; at += step)
    if (dat_is_packed (self))
      dat_put_chunk (self, out, pages->str + at, MIN (step, pages->len - at));
    else
      g_string_append_len (out, pages->str + at, (gssize) MIN (step, pages->len - at));
  place[1] = out->len - place[0] - (dat_is_packed (self) ? 4 : 0);
}

static inline void
dat_put_version_6 (const TrcDatWriter *self, GString *out)
{
  gsize instance_at, tables[2];
  guint64 place[2];

  for (guint part = 16; part <= 21; part++)
    dat_put_part (self, out, part);
  dat_put (self, out, 2, 4);
  dat_put_string (out, "options  ");
  dat_put_time_options (self, out);
  dat_begin_option (self, out, 3, 8 + sizeof "extra");
  instance_at = dat_put (self, out, 0, 8);
  dat_put_string (out, "extra");
  dat_put (self, out, 0, 2);

  for (guint i = 0; i < 2; i++)
    {
      dat_set (self, out, instance_at, out->len, 8);
      dat_put_string (out, "flyrecord");
      tables[i] = out->len;
      for (guint n = 0; n < 4; n++)
        dat_put (self, out, 0, 8);
    }

  for (guint buffer = 0; buffer < DAT_N_BUFFERS; buffer++)
    {
      dat_put_buffer (self, out, buffer, place);
      dat_set (self, out, tables[buffer / 2] + (buffer > 0 ? 16 : 0), place[0], 8);
      dat_set (self, out, tables[buffer / 2] + (buffer > 0 ? 24 : 8), place[1], 8);
    }
}

static inline void
dat_put_instance (const TrcDatWriter *self,
                  GString *out,
                  GString *options,
                  guint first,
                  guint count)
{
  const char *name = first == 0 ? "" : "extra";
  gsize size_at;

  dat_begin_option (self, options, 3,
                    8 + strlen (name) + 1 + sizeof "local" + 8 + (gsize) 20 * count);
  dat_put (self, options, out->len, 8);
  dat_put_string (options, name);
  dat_put_string (options, "local");
  dat_put (self, options, DAT_PAGE_SIZE, 4);
  dat_put (self, options, count, 4);

  size_at = dat_begin_section (self, out, 3, dat_is_packed (self));
  for (guint buffer = first; buffer < first + count; buffer++)
    {
      guint64 place[2];

      dat_put_buffer (self, out, buffer, place);
      dat_put (self, options, MIN (buffer, 1), 4);
      dat_put (self, options, place[0], 8);
      dat_put (self, options, place[1], 8);
    }
  dat_end_section (self, out, size_at);
}

static inline void
dat_put_version_7 (const TrcDatWriter *self, GString *out)
{
  g_autoptr (GString) options = g_string_new (NULL);
  gsize options_at, size_at;

  dat_put_string (out, self->codec);
  dat_put_string (out, "");
  options_at = dat_put (self, out, 0, 8);
  for (guint part = 16; part <= 21; part++)
    {
      g_autoptr (GString) content = g_string_new (NULL);

      dat_begin_option (self, options, part, 8);
      dat_put (self, options, out->len, 8);
      dat_put_part (self, content, part);
      size_at = dat_begin_section (self, out, part, dat_is_packed (self));
      if (dat_is_packed (self))
        dat_put_chunk (self, out, content->str, content->len);
      else
        g_string_append_len (out, content->str, (gssize) content->len);
      dat_end_section (self, out, size_at);
    }

  dat_put_time_options (self, options);
  dat_put_instance (self, out, options, 0, 2);
  dat_put_instance (self, out, options, 2, 1);
  dat_begin_option (self, options, 0, 8);
  dat_put (self, options, 0, 8);

  dat_set (self, out, options_at, out->len, 8);
  size_at = dat_begin_section (self, out, 0, FALSE);
  g_string_append_len (out, options->str, (gssize) options->len);
  dat_end_section (self, out, size_at);
}

/* Returns the file, and frees what @self holds. */
static inline GString *
trc_dat_writer_finish (TrcDatWriter *self)
{
  GString *out = g_string_new ("\x17\x08\x44tracing");

  for (guint buffer = 0; buffer < DAT_N_BUFFERS; buffer++)
    dat_end_page (self, buffer);

  /* trace-cmd is a 32-bit program here, whatever the kernel is. */
  dat_put_string (out, self->version == 6 ? "6" : "7");
  dat_put (self, out, self->is_big_endian, 1);
  dat_put (self, out, 4, 1);
  dat_put (self, out, DAT_PAGE_SIZE, 4);
  if (self->version == 6)
    dat_put_version_6 (self, out);
  else
    dat_put_version_7 (self, out);

  for (guint buffer = 0; buffer < DAT_N_BUFFERS; buffer++)
    if (self->pages[buffer] != NULL)
      g_string_free (g_steal_pointer (&self->pages[buffer]), TRUE);
  return out;
}
