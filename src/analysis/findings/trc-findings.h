/* What matters in a trace, in sentences that each have a place. docs/report.md gives the rules.
 *
 * Findings never change, and any thread that holds a reference may read them. They name programs,
 * but hold no arguments and no environment. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "analysis/trc-selection.h"
#include "document/trc-document.h"

typedef enum
{
  TRC_CONCLUSION_UNKNOWN, /* The trace does not tell. */
  TRC_CONCLUSION_HEALTHY,
  TRC_CONCLUSION_STALLS,
  TRC_CONCLUSION_TIME, /* It says where the time went, which need not be a fault. */
} TrcConclusion;

typedef enum
{
  TRC_FINDING_STALL,
  TRC_FINDING_CAUSE,
  TRC_FINDING_DOUBT,
  TRC_FINDING_LAUNCH,
  TRC_FINDING_CRITICAL_PATH,
  TRC_FINDING_FUNCTION,
  TRC_FINDING_WORK,
  TRC_FINDING_GPU,
  TRC_FINDING_CPU,
  TRC_FINDING_WAIT,
  TRC_FINDING_OUTLIER,
} TrcFindingType;

typedef struct
{
  TrcFindingType type;
  char *text;     /* One sentence, with its full stop. */
  char *name;     /* What it is about, whole; or NULL. */
  char *subject;  /* That name as the sentence has it; or NULL. */
  char *phrase;   /* The words for its cause, where those do not have the name; or NULL. */
  char *where;    /* The process and thread, in words; or NULL. */
  gint64 cost_ns; /* The time that it is about, or TRC_TIME_NONE. */

  /* Its place. It leads to the first of these that it has. */
  const TrcFrameSource *source; /* With @frame. */
  guint frame;
  char **stack; /* Function names from the outermost on, with the word of their @weight. */
  const char *weight;
  TrcMarkId mark;
  TrcRange time; /* Both ends are TRC_TIME_NONE if it has no time. */

  gboolean is_worst_case; /* The place is that of the worst of several. */
  const TrcRow *row;      /* May be NULL. */
} TrcFinding;

typedef struct
{
  TrcDocument *document;
  TrcFrames *frames;
  TrcRange range; /* The part of the selected one that was traced. */
  gboolean is_filtered;

  TrcConclusion conclusion;
  char *headline;       /* A few words, without a full stop. */
  char *summary;        /* A sentence or two to follow it, or NULL. */
  GArray *findings;     /* TrcFinding, the most telling first. */
  gboolean is_estimate; /* There were so many marks that only some stretches were added up. */

  /* Of the frames that the headline is about. */
  gint64 lost_ns;
  guint n_stalls;

  /* What matters most, for the first screen. Either pointer may be NULL, and the time unknown. */
  const TrcProcess *process;
  const TrcRow *row;
  TrcRange time;
} TrcFindings;

/* @frames may be of an earlier state of a growing trace. The cost grows with the frames and the
 * stack samples, but is bounded in the marks. Returns NULL if cancelled. */
TrcFindings *trc_findings_new (TrcDocument *document,
                               const TrcFrames *frames,
                               const TrcSelection *selection,
                               GCancellable *cancellable);
TrcFindings *trc_findings_ref (const TrcFindings *self);
void trc_findings_unref (TrcFindings *self);

static inline const TrcFinding *
trc_findings_get (const TrcFindings *self, guint index)
{
  return &g_array_index (self->findings, TrcFinding, index);
}

/* Whether it is a tool that records traces, and so is seldom what a trace is about. */
gboolean trc_process_is_profiler (const TrcProcess *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcFindings, trc_findings_unref)
