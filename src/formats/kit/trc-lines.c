#include "formats/kit/trc-lines.h"

#include <glib/gi18n.h>

#define PIECE_SIZE ((gsize) 4 << 20)

typedef struct
{
  TrcRecordFuncs parent;
  const TrcLineFuncs *funcs;
  TrcChars file;
  const char *end; /* Of the lines. */
} Lines;

TrcChars
trc_get_file_text (GBytes *bytes)
{
  TrcChars text = trc_chars_from_bytes (bytes);

  trc_chars_take (&text, "\xef\xbb\xbf");
  return text;
}

TrcChars
trc_take_short_line (TrcChars *text)
{
  TrcChars near = trc_chars_clip (*text, TRC_MAX_LINE_LENGTH + strlen ("\r\n"));
  TrcChars line = trc_chars_take_line (&near);

  text->begin = near.begin;
  return trc_chars_trim (line);
}

TrcChars
trc_source_get_text_from (const TrcSource *source, guint64 locator)
{
  TrcChars text = trc_chars_from_bytes (source->bytes);

  return (TrcChars){ text.begin + locator, text.end };
}

static gsize
find_line (TrcScanner *scanner, gsize from, gsize limit)
{
  const Lines *self = (const Lines *) scanner->funcs;
  TrcChars rest = { self->file.begin + from - 1, self->file.begin + limit };

  trc_chars_take_line (&rest);
  return (gsize) (rest.begin - self->file.begin);
}

static void
read_line (const Lines *self, TrcScanner *scanner, TrcChars whole)
{
  guint64 offset = (guint64) (whole.begin - self->file.begin);
  gboolean has_end = whole.end < self->file.end;
  gsize size = trc_chars_length (whole) + has_end;
  TrcChars line = trc_chars_trim (whole);

  if (trc_chars_is_empty (line))
    return;

  if (G_UNLIKELY (trc_chars_length (whole) > TRC_MAX_LINE_LENGTH))
    trc_scanner_report (scanner, _ ("A line is longer than the limit of 64 KiB, and was left out"),
                        offset, size);
  else if (self->funcs->read_line (scanner, line, offset))
    {
      if (!has_end)
        trc_scanner_notice (scanner, _ ("The last line has no line end, and may be cut off"),
                            offset);
    }
  else if (!has_end)
    trc_scanner_report (scanner, _ ("The last line is cut off"), offset, size);
  else if (self->funcs->pass_line == NULL || !self->funcs->pass_line (scanner, line, offset))
    trc_scanner_report (scanner, _ ("A line cannot be read as an event"), offset, size);
}

static gsize
read_lines (TrcScanner *scanner, gsize begin, gsize limit)
{
  const Lines *self = (const Lines *) scanner->funcs;
  TrcChars rest = { self->file.begin + begin, self->end };

  while (rest.begin < self->file.begin + limit)
    read_line (self, scanner, trc_chars_take_line (&rest));
  if (self->funcs->end_piece != NULL)
    self->funcs->end_piece (scanner);

  return (gsize) (rest.begin - self->file.begin);
}

void
trc_scan_lines (const TrcScan *self, const TrcLineFuncs *funcs, TrcChars text)
{
  Lines lines = { { PIECE_SIZE, find_line, read_lines },
                  funcs,
                  trc_chars_from_bytes (self->source->bytes),
                  text.end };
  gsize offset = trc_chars_is_empty (text) ? 0 : (gsize) (text.begin - lines.file.begin);

  trc_scan_records (self, &lines.parent, self->source->bytes, &offset,
                    offset + trc_chars_length (text));
}
