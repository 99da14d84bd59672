/* Adds up time by stack, and finds the function that a person should read first. docs/frames.md
 * gives the rule. */

#pragma once

#include "analysis/frames/trc-frames.h"

/* What was seen of one stack, or of one function. */
typedef struct
{
  double time_ns;
  double measured_ns; /* The part that is a wait's own length, and no estimate. */
  guint n_samples;
  TrcRange seen; /* From the first sample to the last. */
} TrcSighting;

typedef struct _TrcStackTally TrcStackTally;

TrcStackTally *trc_stack_tally_new (void);
void trc_stack_tally_free (TrcStackTally *self);
void trc_stack_tally_reset (TrcStackTally *self);

/* @stack may be NULL, for time that counts only towards the total. */
void trc_stack_tally_add (TrcStackTally *self, const TrcCallSite *stack, TrcSighting sighting);

/* Stretches the times to @total_ns, which is known to have been spent within @time. If the samples
 * stand for much less, what they show is a guess at best. */
void trc_stack_tally_scale (TrcStackTally *self, double total_ns, TrcRange time);

/* What each function takes of one of @n_frames frames, as a pointer to a double by the pointer of
 * its name. The total is under NULL. */
GHashTable *trc_stack_tally_list_usual (TrcStackTally *self, guint n_frames);

/* Finds the function that best explains the time beyond @usual, which may be NULL, and takes its
 * stacks out. Returns FALSE if none has enough samples. */
gboolean trc_stack_tally_take_lead (TrcStackTally *self,
                                    GHashTable *usual,
                                    TrcLead *lead,
                                    double *time_ns,
                                    double *usual_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcStackTally, trc_stack_tally_free)
