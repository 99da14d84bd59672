/* What a capture knows about addresses: its maps, its jitmaps, and two of its embedded files. */

#include "formats/sysprof/trc-sysprof-private.h"

/* perf's markers between the kernel's and the program's part of a stack. */
#define FIRST_CONTEXT_MARKER ((guint64) -4095)

#define RECORD_SIZE 32
#define MAX_KERNEL_FUNCTION ((guint64) 1 << 20)

enum
{
  OWN_SYMBOLS,
  KERNEL_SYMBOLS,
  N_FILES
};

static const char *const paths[N_FILES] = { "__symbols__", "/proc/kallsyms" };

static void
add_map (TrcSymbols *symbols, const TrcCaptureFrame *frame)
{
  TrcCaptureMap map = trc_capture_frame_get_map (frame);
  g_autofree char *path = g_strndup (map.path.data, map.path.length);
  g_autofree char *build_id =
      g_strndup (map.build_id.length > 0 ? map.build_id.data : "", map.build_id.length);

  trc_symbols_add_file (symbols, (TrcAddresses){ frame->pid, map.start, map.end },
                        (TrcMappedFile){ path, map.file_offset, build_id, map.inode });
}

/* Sysprof renumbers the jitmaps of all processes as one, and writes that under its own pid. */
static void
add_jitmap (TrcSymbols *symbols, const TrcCaptureFrame *frame)
{
  TrcCaptureCursor cursor = { 0 };
  TrcCaptureSymbol symbol;

  while (trc_capture_frame_next_symbol (frame, &cursor, &symbol))
    for (int is_own = 0; is_own < 2; is_own++)
      trc_symbols_add_name (
          symbols,
          (TrcAddresses){ is_own ? frame->pid : TRC_ID_NONE, symbol.address, symbol.address + 1 },
          symbol.name.data, symbol.name.length);
}

static void
add_file_chunk (GString **files, const TrcCaptureFrame *frame)
{
  TrcCaptureFileChunk chunk = trc_capture_frame_get_file_chunk (frame);
  g_autofree char *path = g_strndup (chunk.path.data, chunk.path.length);

  if (g_str_has_suffix (path, ".gz"))
    path[strlen (path) - strlen (".gz")] = '\0';

  for (int i = 0; i < N_FILES; i++)
    if (g_str_equal (path, paths[i]))
      g_string_append_len (files[i], (const char *) chunk.content.data,
                           (gssize) chunk.content.length);
}

/* Damage leaves what came before it. */
static void
gunzip (GString *file)
{
  g_autoptr (GZlibDecompressor) converter = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GInputStream) packed = g_memory_input_stream_new_from_data (
      g_memdup2 (file->str, file->len), (gssize) file->len, g_free);
  g_autoptr (GInputStream) stream = g_converter_input_stream_new (packed, G_CONVERTER (converter));
  char buffer[16384];
  gssize n_read;

  g_string_truncate (file, 0);
  while (file->len <= TRC_SYMBOLS_MAX_BYTES &&
         (n_read = g_input_stream_read (stream, buffer, sizeof buffer, NULL, NULL)) > 0)
    g_string_append_len (file, buffer, n_read);
}

static guint64
load (const char *bytes, guint size, gboolean big_endian)
{
  guint64 value = 0;

  for (guint i = 0; i < size; i++)
    value = value << 8 | (guchar) bytes[big_endian ? i : size - 1 - i];

  return value;
}

static void
add_own_symbols (TrcSymbols *symbols, const GString *file, gboolean big_endian)
{
  for (const char *record = file->str; file->str + file->len - record >= RECORD_SIZE;
       record += RECORD_SIZE)
    {
      TrcAddresses addresses = { (gint32) load (record + 16, 4, big_endian),
                                 load (record, 8, big_endian), load (record + 8, 8, big_endian) };
      guint64 offset = load (record + 20, 4, big_endian);

      if ((addresses.end == 0 && offset == 0) || trc_symbols_is_past_limit (symbols))
        return;
      if (offset > 0 && offset < file->len && file->str[offset] != '\0')
        trc_symbols_add_name (symbols, addresses, file->str + offset,
                              strnlen (file->str + offset, G_MAXUINT16));
    }
}

/* Lines such as "ffffffff81000000 T name\t[module]". Without privileges, each address is zero. */
static void
add_kernel_symbols (TrcSymbols *symbols, GString *file)
{
  char *rest = NULL;

  for (char *line = strtok_r (file->str, "\n", &rest); line != NULL;
       line = strtok_r (NULL, "\n", &rest))
    {
      guint64 address = g_ascii_strtoull (line, &line, 16);

      if (address != 0 && address < FIRST_CONTEXT_MARKER - MAX_KERNEL_FUNCTION &&
          strlen (line) > 3 && strchr ("tTwW", line[1]) != NULL)
        trc_symbols_add_name (symbols,
                              (TrcAddresses){ TRC_ID_NONE, address, address + MAX_KERNEL_FUNCTION },
                              line + 3, strcspn (line + 3, " \t"));
    }
}

void
trc_sysprof_add_symbols (const TrcSource *source, const TrcStore *store, TrcSymbols *symbols)
{
  const TrcSysprofSource *self = (const TrcSysprofSource *) source;
  TrcCaptureReader reader = trc_sysprof_get_reader (self);
  GString *files[N_FILES] = { g_string_new (NULL), g_string_new (NULL) };

  trc_symbols_add_name (symbols, (TrcAddresses){ TRC_ID_NONE, FIRST_CONTEXT_MARKER, G_MAXUINT64 },
                        "", 0);

  for (guint i = 0; i < store->n_chunks; i++)
    for (TrcEventId id = trc_event_id_new (i, 0);
         id < trc_event_id_new (i, 0) + store->chunks[i].length; id++)
      {
        const TrcEventClass *event_class = trc_store_get_tag (store, id)->event_class;
        TrcCaptureFrame frame;

        if ((event_class != self->classes[TRC_CAPTURE_MAP] &&
             event_class != self->classes[TRC_CAPTURE_JITMAP] &&
             event_class != self->classes[TRC_CAPTURE_FILE_CHUNK]) ||
            trc_capture_reader_read (&reader, trc_store_get_locator (store, id), &frame) !=
                TRC_CAPTURE_OK)
          continue;

        if (frame.type == TRC_CAPTURE_MAP)
          add_map (symbols, &frame);
        else if (frame.type == TRC_CAPTURE_JITMAP)
          add_jitmap (symbols, &frame);
        else if (frame.type == TRC_CAPTURE_FILE_CHUNK)
          add_file_chunk (files, &frame);
      }

  for (int i = 0; i < N_FILES; i++)
    if (g_str_has_prefix (files[i]->str, "\x1f\x8b\x08"))
      gunzip (files[i]);

  add_own_symbols (symbols, files[OWN_SYMBOLS], self->reader.big_endian);
  add_kernel_symbols (symbols, files[KERNEL_SYMBOLS]);

  for (int i = 0; i < N_FILES; i++)
    {
      if (files[i]->len > TRC_SYMBOLS_MAX_BYTES)
        trc_symbols_note_past_limit (symbols);
      g_string_free (files[i], TRUE);
    }
}
