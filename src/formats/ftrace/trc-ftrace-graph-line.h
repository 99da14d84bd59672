/* The grammar of a line of the function_graph tracer. The kernel has an option for each column:
 *
 *   SECONDS | CPU) COMM-TID | FLAGS | MARK DURATION us |  CALL
 *
 * trace-cmd prints the last two, or the raw fields, as the body of an ordinary line. */

#pragma once

#include "formats/ftrace/trc-ftrace-line.h"

typedef enum
{
  TRC_GRAPH_ENTRY,   /* "f() {" */
  TRC_GRAPH_LEAF,    /* "f();" */
  TRC_GRAPH_EXIT,    /* "}" */
  TRC_GRAPH_COMMENT, /* Any other event. The head has its name and body. */
  TRC_GRAPH_SWITCH,  /* "a-1 => b-2". The head has the first task. */
  TRC_GRAPH_ORNAMENT,
} TrcGraphLineType;

typedef struct
{
  TrcGraphLineType type;
  TrcFtraceLine head; /* Its time, CPU and tid may each be "none". */
  gint64 duration_ns; /* Negative if it has none. */
  gint64 depth;       /* Only to compare with that of another line. */
  gboolean has_columns;

  /* Each may be empty. */
  TrcChars function;
  TrcChars arguments;
  TrcChars result;

  TrcChars next_comm;
  gint64 next_tid;
} TrcGraphLine;

/* The kernel's layout. A line without columns needs its indentation. */
gboolean trc_graph_parse_line (TrcChars text, TrcGraphLine *line);

/* trace-cmd's, for a @head of the shape TRC_FTRACE_GRAPH. */
gboolean trc_graph_parse_event (const TrcFtraceLine *head, TrcGraphLine *line);
