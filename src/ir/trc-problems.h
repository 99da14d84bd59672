/* Damage is data: what was wrong with an input, how often, and where first. A GError is only for
 * input that is unreadable or no trace. */

#pragma once

#include "base/trc-inflate.h"

#define TRC_OFFSET_NONE G_MAXUINT64

typedef struct
{
  char *file;
  char *description;
  guint64 count;
  guint64 first_offset; /* Or TRC_OFFSET_NONE. */
  guint64 lost_bytes;
  gboolean is_notice; /* Worth saying, but usual in a sound recording. */
  gboolean is_minor;  /* A notice that changes no conclusion. */
} TrcProblem;

/* Not for sharing between threads: give each worker its own, and merge them. */
typedef struct _TrcProblems TrcProblems;

TrcProblems *trc_problems_new (void);
void trc_problems_free (TrcProblems *self);

/* Counts one more problem of the kind that @description, a translated sentence without a full
 * stop, names. The texts must be valid UTF-8. */
void trc_problems_add (TrcProblems *self,
                       const char *file,
                       const char *description,
                       guint64 offset,
                       guint64 lost_bytes);
void trc_problems_add_notice (TrcProblems *self,
                              const char *file,
                              const char *description,
                              guint64 offset);
void trc_problems_add_minor_notice (TrcProblems *self,
                                    const char *file,
                                    const char *description,
                                    guint64 offset);

/* Reports why @inflation, of the bytes at @offset, did not reach their end, if it did not. A stop
 * is put down to the limit on memory. */
void trc_problems_add_inflation (TrcProblems *self,
                                 const char *file,
                                 const TrcInflation *inflation,
                                 guint64 offset);

/* Adds a copy of @more, which may have any count. */
void trc_problems_add_copy (TrcProblems *self, const TrcProblem *more);
void trc_problems_merge (TrcProblems *self, const TrcProblems *other);

/* Merges those of @other whose kind @excluded does not have. */
void trc_problems_merge_except (TrcProblems *self,
                                const TrcProblems *other,
                                const TrcProblems *excluded);

/* Whether any is more than a notice. */
gboolean trc_problems_has_damage (const TrcProblems *self);

guint trc_problems_get_length (const TrcProblems *self);
const TrcProblem *trc_problems_get (const TrcProblems *self, guint index);

/* Says where it is and what it cost: "at byte 4,096; 56 bytes lost". May be empty. */
char *trc_problem_describe_place (const TrcProblem *self);

/* Says all of it in one line. */
char *trc_problem_to_string (const TrcProblem *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcProblems, trc_problems_free)
