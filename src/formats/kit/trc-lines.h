/* Scans text that has an event on each line. Lines end in LF, CR or both. They arrive without white
 * space at either end, and blank ones not at all. The offset of a line serves as its locator. */

#pragma once

#include "formats/kit/trc-scan.h"

/* A longer line is reported and left out. */
#define TRC_MAX_LINE_LENGTH ((gsize) 64 * 1024)

/* Only the first is needed. */
typedef struct
{
  /* Takes a line that is whole and understood, and sends its event if it has one. Returns FALSE for
   * any other. */
  gboolean (*read_line) (TrcScanner *scanner, TrcChars line, guint64 offset);

  /* For a format that lets strange lines pass. It gets those others, but for a last one without a
   * line end, which counts as cut off. Returns FALSE to have the line reported as damaged, as all
   * are without this function. */
  gboolean (*pass_line) (TrcScanner *scanner, TrcChars line, guint64 offset);

  void (*end_piece) (TrcScanner *scanner);
} TrcLineFuncs;

/* Reads @text, which lies in the bytes of the source. */
void trc_scan_lines (const TrcScan *self, const TrcLineFuncs *funcs, TrcChars text);

/* All the bytes of a file, after any byte-order mark. */
TrcChars trc_get_file_text (GBytes *bytes);

/* For recognising and decoding: takes a line as the scan delivers it. A file that was truncated
 * reads as one endless line, so the search for the end stops at the limit. */
TrcChars trc_take_short_line (TrcChars *text);

/* The text of @source from the line at @locator on. */
TrcChars trc_source_get_text_from (const TrcSource *source, guint64 locator);
