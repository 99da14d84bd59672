/* The critical path of a range of a thread, summed up by thread and by function.
 *
 * A path never changes, and holds its model. */

#pragma once

#include "analysis/path/trc-path-walk.h"

/* A stretch of a path, with the mark that shows it best or else TRC_MARK_NONE. */
typedef struct
{
  TrcRange time;
  TrcMarkId mark;
} TrcPathPlace;

/* All that one thread spent on the path. */
typedef struct
{
  const TrcThread *thread;
  gint64 time_ns;
  gint64 states_ns[TRC_N_THREAD_STATES];
  gboolean is_guess; /* Some of it. */
  TrcPathPlace longest;
} TrcPathThread;

/* All that one thread spent on the path in one function and state. */
typedef struct
{
  const TrcThread *thread;
  const char *name;   /* The sampled function, else the innermost mark; or NULL. */
  const char *reason; /* What it slept or was blocked on, or NULL. */
  const char *source; /* These four are as in its steps. */
  TrcThreadState state;
  TrcPathEnd end;
  gboolean is_guess;

  gint64 time_ns;
  TrcPathPlace longest;
} TrcPathFunction;

/* The part of a step that went to one function. */
typedef struct
{
  TrcPathPlace place;
  const TrcPathFunction *function;
} TrcPathPiece;

typedef struct
{
  TrcModel *model;
  GArray *steps;        /* TrcPathStep. */
  GArray *pieces;       /* TrcPathPiece. They cover the same time, in the same order. */
  GPtrArray *threads;   /* TrcPathThread, the longest first. */
  GPtrArray *functions; /* TrcPathFunction, likewise. */
  gint64 time_ns;
  GStringChunk *texts;
} TrcPath;

/* @range is cut to the time of the trace, which may leave no steps. Both return NULL if cancelled.
 */
TrcPath *
trc_path_new (TrcModel *model, const TrcThread *thread, TrcRange range, GCancellable *cancellable);

/* Sums up some @steps, and keeps a reference to them. */
TrcPath *trc_path_new_for_steps (TrcModel *model, GArray *steps, GCancellable *cancellable);

void trc_path_free (TrcPath *self);

static inline const TrcPathStep *
trc_path_get_step (const TrcPath *self, guint index)
{
  return &g_array_index (self->steps, TrcPathStep, index);
}

static inline const TrcPathPiece *
trc_path_get_piece (const TrcPath *self, guint index)
{
  return &g_array_index (self->pieces, TrcPathPiece, index);
}

/* Finds the first piece that ends after @time_ns, or returns their number. The pieces must be in
 * the order of time, as those from trc_path_new() are. */
guint trc_path_find_piece (const TrcPath *self, gint64 time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcPath, trc_path_free)
