/* What the parts of the analysis share. Each part adds its findings, and offers a headline. */

#pragma once

#include "analysis/findings/trc-findings.h"

typedef struct
{
  TrcFindings *result;
  TrcModel *model;
  TrcSelection selection; /* Borrowed. */
  GPtrArray *texts;
  GCancellable *cancellable;
  gboolean is_idle; /* The headline says that the machine was. */
} TrcInquiry;

/* Returns a finding without a place, which lasts until the next is added. */
TrcFinding *trc_inquiry_add (TrcInquiry *self,
                             TrcFindingType type,
                             const char *name,
                             gint64 cost_ns,
                             const char *format,
                             ...) G_GNUC_PRINTF (5, 6);

/* The first headline that is offered stays. Returns whether this is the one. */
gboolean
trc_inquiry_offer_headline (TrcInquiry *self, TrcConclusion conclusion, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* These return text that lasts as long as the inquiry. */
const char *trc_inquiry_keep (TrcInquiry *self, char *text);
const char *trc_inquiry_shorten (TrcInquiry *self, const char *name);
const char *trc_inquiry_format_duration (TrcInquiry *self, gint64 duration_ns);
const char *trc_inquiry_format_share (TrcInquiry *self, double part, double whole);

/* Makes @name what the sentence stresses. */
void trc_finding_set_subject (TrcFinding *self, const char *name);
void trc_finding_set_row (TrcFinding *self, const TrcRow *row);
void trc_finding_set_mark (TrcFinding *self, const TrcModel *model, TrcMarkId mark);

/* The name of its thread or group, or NULL if that adds nothing to the name of its program. */
char *trc_row_dup_thread_words (const TrcRow *row);

/* Whether nothing was damaged or lost in the range. */
gboolean trc_inquiry_is_whole (const TrcInquiry *self);

/* Its name without arguments, or NULL if it is no program. */
char *trc_process_dup_program (const TrcProcess *self);

/* "count_chars", or "an unnamed function of libz.so.1". */
char *trc_dup_function_words (const TrcCallSite *site);

/* "a wait in flush, held up by thread worker". It holds no message, and so no arguments. */
char *trc_cause_dup_shareable (const TrcCause *self, const TrcModel *model);

/* Returns whether frames were slow enough to be the verdict. */
gboolean trc_inquire_into_frames (TrcInquiry *self);

/* A launch or a critical path that the producer marks. For a launch, it returns the main thread of
 * the program, if that is known, and sets @time. */
const TrcThread *trc_inquire_into_milestones (TrcInquiry *self, TrcRange *time);

/* Returns whether there were enough samples to tell where the time went. */
gboolean trc_inquire_into_samples (TrcInquiry *self, guint max_findings);

/* It also asks about GPUs and CPUs, since their place in the order depends on the marks. */
void trc_inquire_into_marks (TrcInquiry *self, guint max_work);
void trc_inquire_into_gpus (TrcInquiry *self);
void trc_inquire_into_cpus (TrcInquiry *self);
void trc_inquire_into_states (TrcInquiry *self);

/* The longest time that @thread did not run in the middle of a mark of its @launch. */
void trc_inquire_into_marked_sleep (TrcInquiry *self, const TrcThread *thread, TrcRange launch);

/* The part of the selected range that was traced. */
static inline TrcRange
trc_inquiry_get_range (const TrcInquiry *self)
{
  TrcRange traced = self->result->range, selected = self->selection.range;
  gint64 begin_ns = CLAMP (selected.begin_ns, traced.begin_ns, traced.end_ns);

  return (TrcRange){ begin_ns, CLAMP (selected.end_ns, begin_ns, traced.end_ns) };
}
