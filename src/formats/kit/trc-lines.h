/* Scans text that has an event on each line. Lines end in LF, CR or both. They arrive without white
 * space at either end, and blank ones not at all. The offset of a line serves as its locator. */

#pragma once

#include "formats/kit/trc-scan.h"

/* A longer line is reported and left out. */
#define TRC_MAX_LINE_LENGTH ((gsize) 64 * 1024)

/* Only the first is needed. */
typedef struct
{
  /* Sends the event on @line. Returns FALSE if it holds none. */
  gboolean (*read_event) (TrcScanner *scanner, TrcChars line, guint64 offset);

  /* Takes a line that holds no event, such as a comment. Returns FALSE if the line is damaged,
   * which is then reported. Without this function, all such lines are. */
  gboolean (*read_other) (TrcScanner *scanner, TrcChars line, guint64 offset);

  void (*end_piece) (TrcScanner *scanner);
} TrcLineFuncs;

/* Reads @text, which lies in the bytes of the source. The result is as for trc_scan_pieces(). */
GArray *trc_scan_lines (const TrcScan *self, const TrcLineFuncs *funcs, TrcChars text);

/* All the bytes of a file, after any byte-order mark. */
TrcChars trc_get_file_text (GBytes *bytes);

/* For recognising and decoding: takes a line as the scan delivers it. A file that was truncated
 * reads as one endless line, so the search for the end stops at the limit. */
TrcChars trc_take_short_line (TrcChars *text);

/* The text of @source from the line at @locator on. */
TrcChars trc_source_get_text_from (const TrcSource *source, guint64 locator);
