#pragma once

#include "formats/ftrace/trc-ftrace-graph-line.h"
#include "formats/ftrace/trc-ftrace-limits.h"
#include "formats/ftrace/trc-ftrace.h"
#include "formats/kit/trc-lines.h"

/* The role variants of a call, and of any other event. */
#define TRC_FTRACE_WHOLE_CALL 0
#define TRC_FTRACE_OPEN_CALL 1
#define TRC_FTRACE_UNPLACED 1 /* Its time or CPU is made up, so no state may follow from it. */

/* The thread of a line of function_graph that does not name it. */
typedef struct
{
  guint64 offset;
  gint64 tid;
} TrcFtraceTid;

/* Its bytes are the file, or what that inflates to. A locator is the offset of a line in them. */
typedef struct
{
  TrcSource parent;
  GArray *sections; /* TrcChars: where the lines are, in order. */

  TrcPrintedClasses printed;
  TrcEventClass *marker_class;
  TrcEventClass *surplus_class; /* For all kinds past the limit; NULL if there are none. */
  TrcLock lock;                 /* For the classes, while reading. */
  GHashTable *event_classes;    /* By name. */

  gboolean has_graph_layout; /* That of the kernel's function_graph. */
  int has_graph;             /* In that layout or in trace-cmd's. Atomic. */
  TrcEventClass *call_class; /* NULL without it. */
  GArray *graph_tids;        /* TrcFtraceTid. */
} TrcFtraceSource;

static inline guint64
trc_ftrace_get_offset (const TrcFtraceSource *self, const char *at)
{
  return (guint64) (at - trc_chars_from_bytes (self->parent.bytes).begin);
}

/* trc-ftrace-wrapping.c */

gboolean trc_ftrace_recognise (const TrcInput *input);

/* Finds the sections. It inflates atrace's stream, and hands on the JSON of a systrace page. */
void trc_ftrace_unwrap (TrcFtraceSource *self, TrcIntake *intake);

/* trc-ftrace-classes.c */

TrcSource *trc_ftrace_open (const TrcInput *input, GError **error);

/* Finds the class of that name, or adds it; past the limit, it is a generic one. Any thread may
 * call it. */
TrcEventClass *trc_ftrace_ensure_class (TrcFtraceSource *self, const char *name);

/* For when all classes are known. */
void trc_ftrace_set_roles (TrcFtraceSource *self, TrcRoleTable *roles);

/* trc-ftrace-scan.c */

void trc_ftrace_scan (TrcFtraceSource *self, TrcIntake *intake);

/* Parses a line of function_graph, in the layout that the source has. */
gboolean trc_ftrace_parse_graph (const TrcFtraceSource *self, TrcChars text, TrcGraphLine *line);

/* Sends the event of a line. Without @is_placed it is of the variant TRC_FTRACE_UNPLACED. */
void trc_ftrace_send_line (TrcScanner *scanner,
                           const TrcFtraceLine *line,
                           gboolean is_placed,
                           guint64 offset);

/* trc-ftrace-graph.c */

/* Reads all lines of function_graph, as one piece. */
void trc_ftrace_read_graph (TrcScanner *scanner, guint index);

/* trc-ftrace-decode.c */

void trc_ftrace_decode (const TrcSource *source, guint64 locator, TrcEvent *event);
