/* Version 6 has its parts in a fixed order. Version 7 has the same parts as sections, which may be
 * compressed, and options that say where they are. */

#include "formats/trace-dat/trc-dat-file.h"

#include <glib/gi18n.h>

#define SECTION_IS_PACKED 1
#define WORD_SIZE 10 /* Of "options  " and "flyrecord". */

/* A section has the number of the option that points to it. */
enum
{
  OPTION_DONE = 0,
  OPTION_DATE = 1,
  OPTION_BUFFER = 3,
  OPTION_CLOCK = 4,
  OPTION_UNAME = 5,
  OPTION_OFFSET = 7,
  OPTION_TIME_SHIFT = 12,
  OPTION_TSC = 14,
  PART_HEADERS = 16,
  PART_FTRACE_FORMATS,
  PART_EVENT_FORMATS,
  PART_SYMBOLS,
  PART_PRINTK_FORMATS,
  PART_COMMS,
  OPTION_TEXT_BUFFER,
  N_OPTIONS,
};

typedef struct
{
  TrcDatFile *file;
  gboolean has_sections;
  guint32 n_cpus;     /* In version 6. */
  guint64 table_size; /* Of its instances' tables so far. */
  gboolean has_clock;
  gboolean has_text;
  gboolean has_buffer_option;
  guint64 sections[N_OPTIONS]; /* Their offsets, or 0. */
} Reader;

typedef struct
{
  guint16 id;
  gboolean is_packed;
  gboolean is_cut;
  TrcChars content;
} Section;

static void
report (const Reader *self, const char *description, guint64 offset, guint64 lost_bytes)
{
  trc_problems_add (self->file->problems, self->file->name, description, offset, lost_bytes);
}

static void
report_header (const Reader *self, guint64 offset)
{
  report (self, _ ("A part of the header is cut off or damaged"),
          MIN (offset, trc_chars_length (self->file->bytes)), 0);
}

static void
notice (const Reader *self, const char *description)
{
  trc_problems_add_notice (self->file->problems, self->file->name, description, TRC_OFFSET_NONE);
}

static TrcCursor
seek (const Reader *self, guint64 offset)
{
  TrcCursor cursor = { self->file->bytes, self->file->is_big_endian };

  trc_cursor_take (&cursor, offset);
  return cursor;
}

static guint64
tell (const Reader *self, TrcCursor cursor)
{
  return trc_dat_file_get_offset (self->file, cursor.rest.begin);
}

/* A text after its size, or as much of it as is there. */
static TrcChars
take_text (TrcCursor *cursor, guint size_size)
{
  guint64 size = trc_cursor_take_number (cursor, size_size);
  TrcChars text = trc_chars_clip (cursor->rest, (gsize) MIN (size, G_MAXSIZE));

  trc_cursor_take (cursor, size);
  return text;
}

static gboolean
take_word (TrcCursor *cursor, const char *word)
{
  gboolean is_there =
      trc_chars_length (cursor->rest) >= WORD_SIZE && trc_chars_starts_with (cursor->rest, word);

  cursor->rest.begin += is_there ? WORD_SIZE : 0;
  return is_there;
}

/* The file states the long of trace-cmd, which may be a 32-bit program on a 64-bit kernel. */
static void
read_headers (TrcDatFile *file, TrcCursor *cursor)
{
  TrcChars page;

  trc_cursor_take_string (cursor);
  page = take_text (cursor, sizeof (guint64));
  trc_cursor_take_string (cursor);
  take_text (cursor, sizeof (guint64));

  trc_chars_take_until (&page, " commit;");
  trc_chars_take_until (&page, "size:");
  if (trc_chars_starts_with (page, "4;") || trc_chars_starts_with (page, "8;"))
    file->long_size = file->tracepoints->long_size = *page.begin == '4' ? 4 : 8;
}

static void
read_part (TrcDatFile *file, guint id, TrcCursor *cursor)
{
  if (id == PART_HEADERS)
    read_headers (file, cursor);
  else if (id == PART_FTRACE_FORMATS)
    trc_tracepoints_read_formats (file->tracepoints, cursor, trc_chars_from_string ("ftrace"));
  else if (id == PART_EVENT_FORMATS)
    trc_tracepoints_read_systems (file->tracepoints, cursor);
  else if (id == PART_SYMBOLS)
    file->symbols = take_text (cursor, sizeof (guint32));
  else if (id == PART_PRINTK_FORMATS)
    file->printk_formats = take_text (cursor, sizeof (guint32));
  else
    file->comms = take_text (cursor, sizeof (guint64));
}

/* @text is one name, or the kernel's list with the chosen one in brackets. */
static void
set_clock (const Reader *self, TrcChars text)
{
  TrcDatFile *file = self->file;

  if (trc_chars_find (text, "[") != NULL)
    trc_chars_take_until (&text, "[");
  text = trc_chars_trim (trc_chars_take_until (&text, "]"));

  if (trc_chars_is_empty (file->clock))
    file->clock = text;
  else if (!trc_chars_is_empty (text) &&
           (trc_chars_length (text) != trc_chars_length (file->clock) ||
            memcmp (text.begin, file->clock.begin, trc_chars_length (text)) != 0))
    notice (self, _ ("The instances have different clocks, so their events may not line up"));
}

static gboolean
is_page_size (guint size)
{
  return size >= TRC_DAT_MIN_PAGE_SIZE && size <= TRC_DAT_MAX_PAGE_SIZE;
}

static void
add_buffer (const Reader *self, TrcDatBuffer buffer, guint64 offset, guint64 size)
{
  TrcDatFile *file = self->file;
  TrcCursor cursor = seek (self, offset);
  gsize length = (gsize) MIN (size, trc_chars_length (cursor.rest));

  if (size == 0)
    return;

  if (length < size)
    report (self, _ ("The events of a CPU are cut off"), tell (self, cursor) + length,
            MIN (size - length, G_MAXINT64 / TRC_DAT_MAX_BUFFERS));

  /* Buffers cannot share bytes, so the work grows no faster than the file. */
  if (buffer.cpu < 0 || buffer.cpu > TRC_DAT_MAX_CPU || !is_page_size (buffer.page_size) ||
      length > trc_chars_length (file->bytes) - file->buffered_size)
    report (self, _ ("The place of a CPU’s events is damaged"), tell (self, cursor), length);
  else if (file->buffers->len == TRC_DAT_MAX_BUFFERS)
    report (self, _ ("There are more buffers than the limit of 16,384, and the rest were left out"),
            offset, length);
  else if (length > 0)
    {
      buffer.data = trc_chars_clip (cursor.rest, length);
      file->buffered_size += length;
      g_array_append_val (file->buffers, buffer);
    }
}

/* Version 6: an offset and a size for each CPU. */
static void
read_cpu_table (const Reader *self, TrcCursor *cursor, TrcChars instance)
{
  guint64 begin = tell (self, *cursor);
  gboolean is_sound = take_word (cursor, "flyrecord") && self->n_cpus <= TRC_DAT_MAX_CPU + 1;

  for (guint32 cpu = 0; cpu < self->n_cpus && is_sound; cpu++)
    {
      guint64 offset = trc_cursor_take_u64 (cursor), size = trc_cursor_take_u64 (cursor);

      is_sound = !cursor->has_overrun;
      add_buffer (self, (TrcDatBuffer){ instance, (gint32) cpu, self->file->page_size }, offset,
                  size);
    }

  if (!is_sound)
    report_header (self, begin);
}

static Section
take_section (TrcCursor *cursor)
{
  Section section = { trc_cursor_take_u16 (cursor) };

  section.is_packed = (trc_cursor_take_u16 (cursor) & SECTION_IS_PACKED) != 0;
  trc_cursor_take_u32 (cursor);
  section.content = take_text (cursor, sizeof (guint64));
  section.is_cut = cursor->has_overrun;
  return section;
}

static void
read_buffer_option (Reader *self, TrcCursor *option)
{
  TrcCursor place = seek (self, trc_cursor_take_u64 (option));
  TrcDatBuffer buffer = { trc_cursor_take_string (option) };

  self->has_buffer_option = TRUE;
  if (!self->has_sections)
    {
      /* Each table is read in full, so there cannot be more of them than fit into the file. */
      self->table_size += MAX (self->n_cpus, 1) * 2 * (guint64) sizeof (guint64);
      option->has_overrun |= self->table_size > trc_chars_length (self->file->bytes);
      if (!option->has_overrun)
        read_cpu_table (self, &place, buffer.instance);
      return;
    }

  set_clock (self, trc_cursor_take_string (option));
  buffer.is_packed = take_section (&place).is_packed && self->file->compression != TRC_UNCOMPRESSED;
  buffer.page_size = trc_cursor_take_u32 (option);
  for (guint32 count = trc_cursor_take_u32 (option); count > 0 && !option->has_overrun; count--)
    {
      guint64 offset, size;

      buffer.cpu = (gint32) trc_cursor_take_u32 (option);
      offset = trc_cursor_take_u64 (option);
      size = trc_cursor_take_u64 (option);

      /* The size leaves out the count of chunks. */
      add_buffer (self, buffer, offset,
                  size + (buffer.is_packed && size > 0 ? sizeof (guint32) : 0));
    }
}

/* It may be negative, and wraps as it does in trace-cmd. */
static guint64
parse_offset (TrcChars text)
{
  g_autofree char *copy = g_strndup (text.begin, trc_chars_length (text));

  return g_ascii_strtoull (copy, NULL, 0);
}

static void
read_option (Reader *self, guint id, TrcCursor *option)
{
  TrcDatFile *file = self->file;

  if (id == OPTION_DATE || id == OPTION_OFFSET)
    file->offset_ns += parse_offset (option->rest) * (id == OPTION_DATE ? 1000 : 1);
  else if (id == OPTION_BUFFER)
    read_buffer_option (self, option);
  else if (id == OPTION_CLOCK)
    self->has_clock = TRUE;
  else if (id == OPTION_UNAME)
    file->uname = trc_chars_until_nul (option->rest);
  else if (id == OPTION_TIME_SHIFT)
    notice (self, _ ("The times are those of the guest, and were not moved to its host’s clock"));
  else if (id == OPTION_TSC)
    {
      file->multiplier = trc_cursor_take_u32 (option);
      file->shift = trc_cursor_take_u32 (option);
      option->has_overrun |= file->shift > 32;
      file->multiplier = option->has_overrun ? 0 : file->multiplier;
    }
  else if (id == OPTION_TEXT_BUFFER)
    self->has_text = TRUE;
  else if (id >= PART_HEADERS && id <= PART_COMMS)
    self->sections[id] = trc_cursor_take_u64 (option);
}

/* Returns the offset of the next section of options, or 0. */
static guint64
read_options (Reader *self, TrcCursor *cursor, guint64 offset)
{
  while (TRUE)
    {
      guint id = trc_cursor_take_u16 (cursor);
      TrcCursor option;

      if (id == OPTION_DONE && !self->has_sections)
        return 0;

      option = trc_cursor_take_part (cursor, trc_cursor_take_u32 (cursor));
      if (!option.has_overrun && id == OPTION_DONE)
        return trc_cursor_take_u64 (&option);
      if (!option.has_overrun)
        read_option (self, id, &option);
      if (option.has_overrun)
        report_header (self, offset);
      if (cursor->has_overrun)
        return 0;
    }
}

static void
read_version_6 (Reader *self, TrcCursor cursor)
{
  for (guint id = PART_HEADERS; id <= PART_COMMS; id++)
    read_part (self->file, id, &cursor);

  self->n_cpus = trc_cursor_take_u32 (&cursor);
  if (take_word (&cursor, "options"))
    read_options (self, &cursor, tell (self, cursor));

  self->has_text = take_word (&cursor, "latency");
  if (!self->has_text)
    read_cpu_table (self, &cursor, trc_chars_from_string (""));
  if (!self->has_text && self->has_clock)
    set_clock (self, trc_chars_until_nul (take_text (&cursor, sizeof (guint64))));
}

/* The content of the section at @offset, unpacked. It is empty if that is not number @id. */
static TrcCursor
open_section (const Reader *self, guint id, guint64 offset)
{
  TrcDatFile *file = self->file;
  TrcCursor cursor = seek (self, offset);
  Section section = take_section (&cursor);
  TrcInflation inflation = { file->compression };
  TrcDatChunk chunk;
  GBytes *plain;

  cursor = (TrcCursor){ trc_chars_clip (section.content, section.id == id ? G_MAXSIZE : 0),
                        file->is_big_endian };
  if (!section.is_packed || file->compression == TRC_UNCOMPRESSED ||
      trc_chars_is_empty (cursor.rest))
    return cursor;

  chunk = trc_dat_take_chunk (&cursor);
  inflation.data = (const guint8 *) chunk.packed.begin;
  inflation.size = trc_chars_length (chunk.packed);
  plain = trc_inflate_to_memory (&inflation, (gsize) file->room, NULL);
  trc_problems_add_inflation (file->problems, file->name, &inflation,
                              trc_dat_file_get_offset (file, chunk.packed.begin));
  file->room -= g_bytes_get_size (plain);
  g_ptr_array_add (file->unpacked, plain);
  return (TrcCursor){ trc_chars_from_bytes (plain), file->is_big_endian };
}

/* Each CPU's chunks begin on a page, with their count. */
static void
pass_chunks (TrcCursor *cursor)
{
  for (guint32 count = trc_cursor_take_u32 (cursor); count > 0 && !cursor->has_overrun; count--)
    trc_dat_take_chunk (cursor);
}

/* The next CPU's pages begin where time goes back. */
static void
pass_pages (TrcCursor *cursor, guint page_size)
{
  for (guint64 time = 0, next; !trc_chars_is_empty (cursor->rest); time = next)
    {
      next = trc_cursor_take_u64 (&(TrcCursor){ cursor->rest, cursor->is_big_endian });
      if (next < time)
        return;
      trc_cursor_take (cursor, page_size);
    }
}

/* The list of buffers is written last, so a file that is cut off has lost it. */
static void
recover_buffers (const Reader *self)
{
  TrcCursor cursor = seek (self, self->sections[OPTION_BUFFER]);
  Section section = take_section (&cursor);
  TrcDatBuffer buffer = { trc_chars_from_string (""), 0, self->file->page_size,
                          section.is_packed && self->file->compression != TRC_UNCOMPRESSED };

  /* Its size too is filled in afterwards. */
  cursor = (TrcCursor){ section.content, cursor.is_big_endian };
  if (trc_chars_is_empty (cursor.rest))
    cursor.rest.end = self->file->bytes.end;

  report (self, _ ("The list of CPUs is lost, so their numbers are a guess"), TRC_OFFSET_NONE, 0);
  for (; buffer.cpu <= TRC_DAT_MAX_CPU; buffer.cpu++)
    {
      guint64 begin;

      trc_cursor_take (&cursor, (buffer.page_size - tell (self, cursor) % buffer.page_size) %
                                    buffer.page_size);
      if (trc_chars_is_empty (cursor.rest))
        return;

      begin = tell (self, cursor);
      if (buffer.is_packed)
        pass_chunks (&cursor);
      else
        pass_pages (&cursor, buffer.page_size);
      add_buffer (self, buffer, begin, tell (self, cursor) - begin);
    }
}

/* Sections follow one another, so they can be found without the options. */
static void
find_sections (Reader *self, TrcCursor cursor)
{
  while (!trc_chars_is_empty (cursor.rest))
    {
      guint64 offset = tell (self, cursor);
      Section section = take_section (&cursor);

      if (section.is_cut)
        report (self, _ ("The file is cut off"), trc_chars_length (self->file->bytes), 0);
      if (section.id < N_OPTIONS && self->sections[section.id] == 0)
        self->sections[section.id] = offset;
      if (trc_chars_is_empty (section.content))
        return;
    }
}

static gboolean
refuse (GError **error, const char *reason)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, reason);
  return FALSE;
}

static gboolean
read_version_7 (Reader *self, TrcCursor cursor, GError **error)
{
  TrcChars codec = trc_cursor_take_string (&cursor);
  guint64 offset;

  trc_cursor_take_string (&cursor);
  offset = trc_cursor_take_u64 (&cursor);
  self->file->compression = trc_chars_equals (codec, "zstd")   ? TRC_ZSTD
                            : trc_chars_equals (codec, "zlib") ? TRC_ZLIB
                                                               : TRC_UNCOMPRESSED;
  if (self->file->compression == TRC_UNCOMPRESSED && !trc_chars_equals (codec, "none") &&
      !cursor.has_overrun)
    return refuse (error, _ ("This trace.dat is compressed with neither zstd nor zlib"));

  find_sections (self, cursor);
  offset = offset != 0 ? offset : self->sections[OPTION_DONE];

  /* Each lies after the one before, which rules out a loop. */
  for (guint64 least = 1; offset >= least;)
    {
      cursor = seek (self, offset);
      take_section (&cursor);
      least = tell (self, cursor) + cursor.has_overrun;
      cursor = open_section (self, OPTION_DONE, offset);
      offset = read_options (self, &cursor, offset);
    }

  for (guint id = PART_HEADERS; id <= PART_COMMS; id++)
    if (self->sections[id] != 0)
      {
        cursor = open_section (self, id, self->sections[id]);
        read_part (self->file, id, &cursor);
        if (cursor.has_overrun)
          report_header (self, self->sections[id]);
      }

  if (!self->has_buffer_option && self->sections[OPTION_BUFFER] != 0)
    recover_buffers (self);
  return TRUE;
}

gboolean
trc_dat_file_read (TrcDatFile *self, const char *name, GBytes *bytes, GError **error)
{
  const char *no_events = _ ("This trace.dat is cut off or damaged before its first event");
  Reader reader = { self };
  TrcCursor cursor;
  TrcChars version;

  self->name = name;
  self->bytes = trc_chars_from_bytes (bytes);
  self->symbols = self->printk_formats = self->comms = self->uname = self->clock =
      trc_chars_from_string ("");
  self->problems = trc_problems_new ();
  self->unpacked = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  self->room = trc_get_memory_inflation_limit (g_bytes_get_size (bytes));
  self->buffers = g_array_new (FALSE, FALSE, sizeof (TrcDatBuffer));

  cursor = seek (&reader, strlen (TRC_DAT_MAGIC));
  version = trc_cursor_take_string (&cursor);
  self->is_big_endian = cursor.is_big_endian = trc_cursor_take_number (&cursor, 1) != 0;
  self->long_size = trc_cursor_take_number (&cursor, 1) == 4 ? 4 : 8;
  self->page_size = trc_cursor_take_u32 (&cursor);
  self->tracepoints = trc_tracepoints_new (self->is_big_endian, self->long_size);
  reader.has_sections = trc_chars_equals (version, "7");

  if (!cursor.has_overrun && !reader.has_sections && !trc_chars_equals (version, "6"))
    return refuse (error, _ ("Only versions 6 and 7 of trace.dat are read"));
  if (cursor.has_overrun || !is_page_size (self->page_size))
    return refuse (error, no_events);

  if (!reader.has_sections)
    read_version_6 (&reader, cursor);
  else if (!read_version_7 (&reader, cursor, error))
    return FALSE;

  if (self->buffers->len == 0 && reader.has_text)
    return refuse (error,
                   _ ("This trace.dat holds the text of a latency tracer, which is not read"));
  if (self->buffers->len == 0 && trc_problems_has_damage (self->problems))
    return refuse (error, no_events);
  if (reader.has_text)
    report (&reader, _ ("The text of a latency tracer was left out"), TRC_OFFSET_NONE, 0);
  return TRUE;
}

void
trc_dat_file_clear (TrcDatFile *self)
{
  trc_tracepoints_free (self->tracepoints);
  g_array_unref (self->buffers);
  g_ptr_array_unref (self->unpacked);
  trc_problems_free (self->problems);
}
