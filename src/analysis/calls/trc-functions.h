/* The functions of a call tree, each with what it weighs wherever it was called. For a tree of
 * marks they are the names of those.
 *
 * Recursion counts once: a stack adds its weight to a function, or to a call from one function to
 * another, however often it holds that. The list never changes, and any thread that holds a
 * reference may read it. */

#pragma once

#include "analysis/calls/trc-flame.h"
#include "analysis/statistics/trc-report.h"

#define TRC_FUNCTION_NONE G_MAXUINT32

typedef struct _TrcFunctions TrcFunctions;

typedef struct
{
  const TrcFunctions *list;
  const char *name;
  gint64 self;
  gint64 total;
  guint count;    /* Of its marks, or of the samples that have it in their stack. */
  guint heaviest; /* The index of its heaviest node. */
} TrcFunction;

struct _TrcFunctions
{
  TrcFlame *flame;
  GArray *functions; /* TrcFunction, in no order. */
  guint32 *by_node;  /* The index of a node's function; TRC_FUNCTION_NONE above the stacks. */
};

typedef enum
{
  TRC_CALLERS,
  TRC_CALLEES,
} TrcRelation;

/* @flame must be top-down. */
TrcFunctions *trc_functions_new (TrcFlame *flame);
TrcFunctions *trc_functions_ref (const TrcFunctions *self);
void trc_functions_unref (TrcFunctions *self);

/* Returns NULL if there is none. Takes O(functions). */
const TrcFunction *trc_functions_find (const TrcFunctions *self, const char *name);

/* Its lines are TrcFunction, by self weight. */
TrcReport *trc_report_functions (const TrcFunctions *self);

/* Its lines are a TrcFunction for each caller or callee of @function, the heaviest first. Their
 * total and count are those of the calls between the two. Takes O(nodes). */
TrcReport *trc_report_calls (const TrcFunction *function, TrcRelation relation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcFunctions, trc_functions_unref)
