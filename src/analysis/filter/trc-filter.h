/* The filter language of docs/filter.md.
 *
 * A filter is parsed without a trace, and never changes, so any thread may apply it to any model.
 */

#pragma once

#include "analysis/trc-matches.h"

#define TRC_FILTER_ERROR (trc_filter_error_quark ())

typedef enum
{
  TRC_FILTER_ERROR_SYNTAX,
  TRC_FILTER_ERROR_NO_FIELD,
  TRC_FILTER_ERROR_PATTERN, /* A regular expression gave up on some text. */
} TrcFilterError;

/* The bytes of a filter's text that an error is about. At its end there may be none. */
typedef struct
{
  gsize begin;
  gsize end;
} TrcFilterPlace;

typedef enum
{
  TRC_FILTER_MARKS = 1 << 0,
  TRC_FILTER_EVENTS = 1 << 1,
  TRC_FILTER_SAMPLES = 1 << 2, /* Of counters. */
  TRC_FILTER_STACKS = 1 << 3,  /* Only those events that are stack samples. */
  TRC_FILTER_ALL = TRC_FILTER_MARKS | TRC_FILTER_EVENTS | TRC_FILTER_SAMPLES,
} TrcFilterTargets;

GQuark trc_filter_error_quark (void);

/* @text must be valid UTF-8. If it is blank, the filter keeps everything. */
TrcFilter *trc_filter_parse (const char *text, TrcFilterPlace *mistake, GError **error);
TrcFilter *trc_filter_ref (const TrcFilter *self);
void trc_filter_unref (TrcFilter *self);

gboolean trc_filter_is_blank (const TrcFilter *self);

/* Finds what the filter keeps of @targets, on all cores; of the others it may keep nothing. Fails
 * if no event has a field that it names, and with G_IO_ERROR_CANCELLED. @progress may be NULL, and
 * only its counts are used. */
TrcMatches *trc_filter_apply (const TrcFilter *self,
                              const TrcModel *model,
                              TrcFilterTargets targets,
                              TrcProgress *progress,
                              GCancellable *cancellable,
                              TrcFilterPlace *mistake,
                              GError **error);

/* Judges two marks as one thing, of which a test holds if it holds of either. A word also holds if
 * it is in @stack, which may be NULL. */
gboolean trc_filter_keeps_frame (const TrcFilter *self,
                                 const TrcModel *model,
                                 TrcMarkId a,
                                 TrcMarkId b,
                                 const TrcCallSite *stack);

/* Whether its tests of `pid` and `process` leave anything of the process that @row is in. */
gboolean trc_filter_keeps_process (const TrcFilter *self, const TrcModel *model, const TrcRow *row);

/* Writes the test that @key is exactly @value, whatever that holds. */
char *trc_filter_write_test (const char *key, const char *value);

/* Writes a filter that keeps what both @text and @test do. */
char *trc_filter_write_both (const char *text, const char *test);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcFilter, trc_filter_unref)
