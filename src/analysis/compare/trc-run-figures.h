/* All that a comparison needs of one run. It does not refer to the trace, so runs can be loaded one
 * after the other. It never changes, and any thread that holds a reference may read it. */

#pragma once

#include "analysis/compare/trc-reading.h"
#include "analysis/statistics/trc-statistics.h"

/* A name with so many marks goes on all through a run. */
#define TRC_MIN_RECURRING 10

/* With fewer witnesses, nothing shows what the machine did. */
#define TRC_MIN_WITNESSES 3

typedef enum
{
  TRC_LINE_MARKS,
  TRC_LINE_FRAMES,
  TRC_LINE_CPU,
  TRC_LINE_MEMORY,
  TRC_LINE_FUNCTION,
} TrcLineType;

/* The marks of a name, the frames of a source, or the counters of a name in all processes. */
typedef struct
{
  TrcLineType type;
  const char *name;
  const TrcStatistic *statistic; /* Of marks, or of the work of frames. NULL for counters. */
  guint count;                   /* Of marks, frames or samples. */
  TrcReading readings[TRC_N_MEASURES];
  double drift; /* From trc_read_marks(). */

  /* For frames. The name of a source may hold a process id, which differs from run to run. */
  const char *mark_and_output;
  const char *command_line; /* May be NULL. */

  const char *unit; /* For memory. May be NULL. */
} TrcRunLine;

/* What the stack samples of a run say of one function. */
typedef struct
{
  const char *name;
  gint64 self_ns;
  gint64 total_ns;
  guint count;         /* Of the samples that have it in their stack. */
  gboolean is_system;  /* It is in one of the system's libraries. */
  GHashTable *callees; /* The set of their TrcRunFunction, or NULL. */
} TrcRunFunction;

typedef struct
{
  GArray *lines;             /* TrcRunLine. */
  gint64 length_ns;          /* Of the trace, within the range. */
  gint64 possible_stalls_ns; /* Of all its frame sources together. */
  double shared_drift;       /* What most witnesses have of it, and so the machine. */
  guint64 digest;            /* The same for copies of one recording. */
  TrcStatistics *statistics;
  GPtrArray *frames; /* TrcStatistic. */
  GStringChunk *texts;

  GHashTable *functions; /* TrcRunFunction, by name. */
  guint n_stack_samples;
  gint64 sampled_ns; /* The time that those stand for, or 0 if that is not known. */
} TrcRunFigures;

typedef struct
{

  const char *by; /* As for statistics. Frames, counters and functions go only with names. */
  const char *frame_mark; /* As in TrcFrameOptions. */
} TrcRunOptions;

/* Whether @line is a witness to the speed of the machine. A name that mostly holds others would
 * only repeat what those say. */
static inline gboolean
trc_run_line_is_witness (const TrcRunLine *line)
{
  return line->type == TRC_LINE_MARKS && line->statistic->n_timed >= TRC_MIN_RECURRING &&
         line->statistic->figures_ns[TRC_FIGURE_P50] > 0 &&
         line->statistic->figures_ns[TRC_FIGURE_SELF] >
             line->statistic->figures_ns[TRC_FIGURE_TOTAL] / 2;
}

/* The filter of @selection must have been applied to marks, samples and stacks. Returns NULL if
 * cancelled.
 * @progress, which may be NULL, advances by up to the model's marks. */
TrcRunFigures *trc_run_figures_new (TrcModel *model,
                                    const TrcSelection *selection,
                                    TrcRunOptions options,
                                    TrcProgress *progress,
                                    GCancellable *cancellable);
TrcRunFigures *trc_run_figures_ref (TrcRunFigures *self);
void trc_run_figures_unref (TrcRunFigures *self);

/* An array that owns its TrcRunFigures. */
static inline GPtrArray *
trc_runs_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) trc_run_figures_unref);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcRunFigures, trc_run_figures_unref)
