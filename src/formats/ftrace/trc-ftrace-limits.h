/* The limits that docs/ftrace.md lists, each with the message that names it. */

#pragma once

#include <glib/gi18n.h>

/* The kernel formats a line in a page or two. */
#define TRC_FTRACE_MAX_LINE_LENGTH ((gsize) 64 * 1024)
#define TRC_FTRACE_LONG_LINE _ ("A line is longer than the limit of 64 KiB, and was left out")

/* A kernel has some three thousand. */
#define TRC_FTRACE_MAX_CLASSES 16384
#define TRC_FTRACE_MANY_CLASSES                                                                  \
  _ ("There are more kinds of event than the limit of 16,384, and built-in rules pass over the " \
     "rest")

/* The last pair keeps the rest of a line that has more. */
#define TRC_FTRACE_MAX_FIELDS 128

#define TRC_FTRACE_MAX_STACK_DEPTH 1024
#define TRC_FTRACE_DEEP_STACK _ ("The stack is deeper than the limit of 1,024 frames")

/* systrace writes one for each of its handful of agents. */
#define TRC_FTRACE_MAX_ELEMENTS 256
#define TRC_FTRACE_MANY_ELEMENTS \
  _ ("The page holds more traces than the limit of 256, and the rest were left out")

/* Real traces shrink to about a tenth. */
#define TRC_FTRACE_MAX_INFLATION 100
#define TRC_FTRACE_MIN_INFLATED_LIMIT ((guint64) 16 * 1000 * 1000)
#define TRC_FTRACE_MAX_INFLATED_LIMIT ((guint64) 2000 * 1000 * 1000)
#define TRC_FTRACE_INFLATES_TOO_FAR \
  _ ("The compressed data unpacks to more than the limit of 100 times its size, or of 2 GB")
