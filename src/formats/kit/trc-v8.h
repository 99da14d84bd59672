/* V8's CPU profiles, which are files of their own or lie inside trace events. */

#pragma once

#include "formats/kit/trc-json-parts.h"
#include "formats/kit/trc-stack-tree.h"

/* Its times are microseconds. */
#define TRC_V8_TIME_SCALE 3

typedef struct
{
  TrcStackTree *stacks;
  const char *text; /* Of the file, from which locators count. */
  TrcArena *scratch;
  guint64 tree; /* What the keys of its nodes begin with. */
  const TrcSignature *signature;
  gint64 time_ns;       /* Of the last sample so far. */
  gboolean is_unbroken; /* It has all its samples in one list, so each lasts until the next. */
} TrcV8Profile;

/* An id is the same in quotes and without. Returns NULL if it is missing. */
TrcStackNode *trc_v8_get_node (const TrcV8Profile *self, TrcJsonValue id);

/* Returns the function of a node that is called @name. */
const char *trc_v8_keep_function (const TrcV8Profile *self, TrcJsonValue name);

/* Reads a list of nodes, which name their parent or their children. */
void trc_v8_read_nodes (const TrcV8Profile *self, TrcJsonValue nodes);

/* Reads the ids of sampled nodes. @times are their times, or with @are_deltas the steps to them. */
void trc_v8_read_samples (TrcV8Profile *self,
                          TrcJsonValue samples,
                          TrcJsonValue times,
                          gboolean are_deltas);
