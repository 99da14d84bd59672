/* The grammar of `perf script`. A sample is a head, and then a line for each frame:
 *
 *   COMM [PID/]TID [[CPU]] SECONDS: [PERIOD] [EVENT:] [FIELDS] [FRAME]
 *           ADDRESS SYMBOL[+0xOFFSET] [(MODULE)]
 *
 * Lines come trimmed. Nothing here allocates, and the texts point into the line. */

#pragma once

#include "formats/perf/trc-perf-kinds.h"

typedef struct
{
  TrcChars comm;
  TrcPerfOrigin origin;
  gint64 period;  /* Or -1. */
  TrcChars event; /* May be empty. */
  TrcChars rest;
} TrcPerfHead;

gboolean trc_perf_parse_head (TrcChars line, TrcPerfHead *head);

/* Either may be empty. */
typedef struct
{
  TrcChars symbol;
  TrcChars module;
} TrcPerfFrame;

gboolean trc_perf_parse_frame (TrcChars line, TrcPerfFrame *frame);

/* Takes a frame off the end of a tracepoint's @fields, and returns it. It may be empty. */
TrcChars trc_perf_take_last_frame (TrcChars *fields);

/* Whether @line is what `-F +srcline` puts below a frame. */
gboolean trc_perf_is_source_line (TrcChars line);

/* The frame of the code, among the @fields of a sample that is no tracepoint. That of the data may
 * come before it, and the instruction or the registers after it. */
TrcChars trc_perf_find_own_frame (TrcChars fields);

/* Whether it holds registers or source code, which may follow a stack. */
gboolean trc_perf_is_aside (TrcChars line);
