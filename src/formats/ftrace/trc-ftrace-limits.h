/* The limits that docs/ftrace.md lists, each with the message that names it. */

#pragma once

#include <glib/gi18n.h>

/* A kernel has some three thousand. */
#define TRC_FTRACE_MAX_CLASSES 16384
#define TRC_FTRACE_MANY_CLASSES                                                                  \
  _ ("There are more kinds of event than the limit of 16,384, and built-in rules pass over the " \
     "rest")

#define TRC_FTRACE_MAX_STACK_DEPTH 1024
#define TRC_FTRACE_DEEP_STACK _ ("The stack is deeper than the limit of 1,024 frames")

/* systrace writes one for each of its handful of agents. */
#define TRC_FTRACE_MAX_ELEMENTS 256
#define TRC_FTRACE_MANY_ELEMENTS \
  _ ("The page holds more traces than the limit of 256, and the rest were left out")
