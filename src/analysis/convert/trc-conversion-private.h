#pragma once

#include "analysis/convert/trc-conversion.h"
#include "analysis/frames/trc-frames.h"

static inline const TrcRole *
trc_model_get_event_role (const TrcModel *model, TrcEventId event)
{
  return trc_role_table_lookup (model->roles, trc_store_get_signature (model->marks.store, event));
}

/* trc-conversion-choice.c: what a range and a filter keep. */

typedef enum
{
  TRC_ROW_UNUSED,
  TRC_ROW_CARRIED, /* A counter whose last sample came before the range, and is still in force. */
  TRC_ROW_CHOSEN,
} TrcRowUse;

typedef struct
{
  gboolean is_partial; /* There is a filter, or the range is less than the trace. */
  gint64 begin_ns;     /* As in TrcFileSink. */

  /* A bit for each TrcEventId. */
  guint64 *kept;
  guint64 *claimed;     /* It is a part of a mark, sample or flow, kept or not. */
  guint64 *begins_mark; /* A kept mark begins with it. */
  guint64 *is_mark;     /* It is a kept mark by itself. */

  guint64 *derived; /* A bit for each derived mark that is kept. */
  guint8 *flows;    /* Whether each flow is kept. */
  guint8 *rows;     /* TrcRowUse, by the index of a row. */

  GHashTable *pids; /* Of the chosen rows, as by trc_id_to_pointer(). */
  GHashTable *tids;

  guint64 n_private_events;
  guint64 n_dump_marks;
} TrcChoice;

static inline gpointer
trc_id_to_pointer (gint64 id)
{
  return GSIZE_TO_POINTER ((gsize) id);
}

void trc_choice_init (TrcChoice *self, const TrcConversion *conversion, GCancellable *cancellable);
void trc_choice_clear (TrcChoice *self);

static inline gboolean
trc_choice_has_mark (const TrcChoice *self, TrcMarkId id)
{
  return trc_bits_get ((id & TRC_MARK_DERIVED) != 0 ? self->derived : self->is_mark,
                       id & ~TRC_MARK_DERIVED);
}

/* Whether an event is cut to the range, and not kept whole: a wait, or a thread's state that has no
 * fields. An idle thread would otherwise stretch every excerpt. */
gboolean trc_is_cut_to_range (const TrcModel *model, TrcEventId event);

/* Finds the sample of a counter that is in force when the range begins, unless one is taken at that
 * moment or the filter hides it. */
const TrcCounterSample *trc_find_carried_sample (const TrcConversion *conversion,
                                                 const TrcRow *row);

/* trc-conversion-privacy.c: what an output that omits private parts may hold. */

/* Whether the events of @signature may be kept. */
gboolean trc_is_shareable (const TrcSignature *signature, const TrcRole *role);

/* Whether the marks of @signature are a tracer's list of what there is on the machine. */
gboolean trc_is_state_dump (const TrcSignature *signature);

/* These cut off what may be arguments. The first returns NULL if nothing remains. */
char *trc_dup_shareable_process_name (const char *name, gboolean is_command_line);
char *trc_dup_shareable_thread_name (const char *name);

/* Copies to @to the entries of @from that are needed to read a trace. Returns how many are not. */
guint trc_copy_shareable_environment (TrcAttributes *to, const TrcAttributes *from);

/* trc-conversion-redact.c: cleans the marks and events that such an output keeps. */

typedef struct
{
  const TrcModel *model;
  TrcFileSink *sink;
  GHashTable *named;     /* By tid, a GPtrArray of the TrcThread that may be named; NULL for all. */
  GHashTable *names;     /* Their names. */
  GHashTable *succeeded; /* Those of them whose tid went to a later thread. */
  const TrcThread **slice_threads; /* By the signature of a CPU's slice, where switches tell. */
  GString *name;
  GString *message;
} TrcRedactor;

void trc_redactor_init (TrcRedactor *self,
                        const TrcConversion *conversion,
                        const TrcChoice *choice,
                        TrcFileSink *sink);
void trc_redactor_clear (TrcRedactor *self);

/* These change nothing unless the sink omits private parts. The texts last until the next call. */
void trc_redactor_clean_event (TrcRedactor *self, TrcEvent *event);
const char *trc_redactor_get_name (TrcRedactor *self, const TrcSignature *mark_signature);
const char *trc_redactor_get_message (TrcRedactor *self, const TrcMark *mark, const char *message);

/* trc-conversion-places.c: processes, rows and counters as a sink sees them. */

typedef struct
{
  const TrcModel *model;
  const TrcChoice *choice;
  TrcFileSink *sink;
  GHashTable *pids;     /* TrcProcess to its pid in the output. */
  TrcSinkCounter *rows; /* By the index of a row. Only those of counters use more than the row. */
  GPtrArray *by_pid;    /* TrcProcess. */
  GStringChunk *names;
} TrcPlaces;

/* Tells @sink of the tasks. */
void trc_places_init (TrcPlaces *self,
                      const TrcModel *model,
                      const TrcChoice *choice,
                      TrcFileSink *sink);
void trc_places_clear (TrcPlaces *self);

/* The pid in the output for an event that is on no row. */
gint64 trc_places_find_pid (const TrcPlaces *self, const TrcTrack *track);

/* trc-conversion-restate.c: for a format that holds events, and not marks. What rules make of an
 * event depends on those before it, so a part of a trace has to state their results. */

typedef struct _TrcRestater TrcRestater;

/* Whether rules made any of the model's marks or samples. */
gboolean trc_model_has_ruled_parts (const TrcModel *model);

TrcRestater *trc_restater_new (const TrcModel *model,
                               const TrcChoice *choice,
                               TrcRedactor *redactor,
                               TrcFileSink *sink);
void trc_restater_free (TrcRestater *self);

/* Sends a kept event, in the place and with the role of the mark that it begins or ends. */
void
trc_restater_send_event (TrcRestater *self, TrcEventId id, TrcEvent *event, TrcSinkEvent given);

/* Each sends an event of its own, unless a kept event says the same. */
void trc_restater_send_mark (TrcRestater *self, const TrcMark *mark);
void
trc_restater_send_sample (TrcRestater *self, const TrcRow *row, const TrcCounterSample *sample);

/* trc-conversion-feed.c: hands @sink all that it gets, from its beginning to its end. */

void trc_conversion_feed (const TrcConversion *conversion,
                          const TrcChoice *choice,
                          TrcFileSink *sink,
                          GCancellable *cancellable);

/* trc-conversion-frames.c: keeps the verdicts on frames, or says that they have changed. */

/* Returns NULL unless there are frames whose verdicts the conversion could change. */
TrcFrames *trc_conversion_find_frames (const TrcConversion *conversion,
                                       const TrcChoice *choice,
                                       GCancellable *cancellable);

/* Returns the verdicts on the kept frames, as trc-frame-statement.h has them. */
char *trc_conversion_state_frames (const TrcFrames *frames, const TrcChoice *choice);

/* Judges the finished output of @sink, and tells it of the frames that come out otherwise. */
void trc_conversion_check_frames (const TrcConversion *conversion,
                                  const TrcFrames *frames,
                                  const TrcChoice *choice,
                                  TrcFileSink *sink,
                                  GCancellable *cancellable);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcChoice, trc_choice_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcPlaces, trc_places_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcRedactor, trc_redactor_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcRestater, trc_restater_free)
