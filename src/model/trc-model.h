/* The model: rows of marks and counters, derived from a store by roles and rules.
 *
 * A model never changes, so any thread that holds a reference may read it. Other rules, or a trace
 * that has grown, give a new one. */

#pragma once

#include "base/trc-workers.h"
#include "ir/trc-problems.h"
#include "ir/trc-profile.h"
#include "model/rules/trc-rules.h"
#include "model/trc-thread.h"

#define TRC_ACTIVITY_LENGTH 1024

/* A lane of marks, with the number of its first mark. */
typedef struct
{
  const TrcRow *row;
  guint depth;
  guint first_number;
} TrcLaneEntry;

typedef enum
{
  TRC_FLOW_FROM,
  TRC_FLOW_TO,
} TrcFlowSide;

typedef struct
{
  TrcEventId event;
  TrcMarkId mark; /* TRC_MARK_NONE if there is none to attach to. */
} TrcFlowEnd;

/* One event led to another, elsewhere. */
typedef struct
{
  TrcFlowEnd ends[2];      /* By TrcFlowSide. */
  guint leads_to_next : 1; /* Its mark there is the next to begin, not the one around it. */
  guint is_reply : 1;      /* It returns to the mark that made a call. */

  /* Until its ends are attached, each holds in place of its mark the event that begins that. */
  guint is_anchored : 1;
} TrcFlow;

typedef struct
{
  TrcMarks marks;
  TrcRoleTable *roles;
  TrcRules *rules;
  TrcProfile *profile; /* Its stack samples, which all views share. It decodes them on demand. */

  /* From the earliest time, to the latest, leaving out stray times: what is stamped outside its
   * capture, and what trc-outliers.h does not believe. Events and marks may thus lie outside it.
   * Both are TRC_TIME_NONE if no event has a time. */
  TrcRange time;
  TrcRange main_time;      /* The same, also without a few times that are far from the rest. */
  TrcProblems *problems;   /* Found in deriving it: stray times and ends, and rules that missed. */
  GHashTable *trace_times; /* @time as a TrcRange, for each TrcTrace that has a time. */
  GArray *losses;          /* TrcRange, sorted and disjoint: where the tracer dropped events. */
  GArray *stray_ends;      /* TrcEventId: ends, by their role, that found nothing to close. */
  GArray *flows;           /* TrcFlow. */
  guint32 *flows_by_mark[2]; /* For each side, the indexes of the flows by their mark there. */

  struct _TrcMarkMessages *messages; /* Those that rules gave to spans. */

  GPtrArray *processes;        /* TrcProcess, the busiest first. */
  GPtrArray *threads;          /* TrcThread, in the order of their rows. */
  GPtrArray *rows;             /* TrcRow, process by process. */
  GArray *lanes;               /* TrcLaneEntry, for each lane of a row of marks. */
  TrcRow **rows_by_signature;  /* The row of a signature's marks or events, or NULL. */
  guint8 *states_by_signature; /* TrcThreadState. */
  GPtrArray *threads_by_tid;
  struct _TrcSchedule *schedule; /* What ran on each CPU. */

  guint n_marks;
  guint64 n_samples;

  /* How many marks and other instants begin in each equal part of @time. */
  guint activity[TRC_ACTIVITY_LENGTH];

  /* What trc_model_extend() carries on from. */
  struct _TrcEventSummary *events;
  GArray *process_names;     /* TrcEventId: the events that name a process. */
  gboolean uses_rule_engine; /* Some events are paired, or bound to a rule. */
} TrcModel;

/* A mark, or an instant on a row of events, with its place. */
typedef struct
{
  const TrcRow *row;
  guint depth;
  guint index; /* In its lane. */
  TrcMarkId id;
  TrcEventId event;
  const TrcSignature *signature;
  TrcRange time;
  gboolean is_open;
} TrcMark;

/* @rules may be NULL for the built-in ones. Returns NULL if cancelled. */
TrcModel *trc_model_derive (TrcStore *store,
                            TrcRoleTable *roles,
                            TrcRules *rules,
                            TrcProgress *progress,
                            GCancellable *cancellable);

/* Gives what trc_model_derive() would for @store, a later state of that of @earlier, and shares all
 * pages that the new events do not touch. A model that uses the rule engine is derived in full. */
TrcModel *trc_model_extend (const TrcModel *earlier,
                            TrcStore *store,
                            TrcProgress *progress,
                            GCancellable *cancellable);

TrcModel *trc_model_ref (TrcModel *self);
void trc_model_unref (TrcModel *self);

static inline gboolean
trc_model_has_time (const TrcModel *self)
{
  return self->time.begin_ns != TRC_TIME_NONE;
}

TrcMark trc_model_get_mark_at (const TrcModel *self, const TrcRow *row, guint depth, guint index);

/* Marks are numbered from 0 to n_marks, lane by lane. Takes O(log lanes). */
TrcMark trc_model_get_mark (const TrcModel *self, guint number);
guint trc_model_get_mark_number (const TrcModel *self, const TrcMark *mark);

/* Finds the place of a mark, in O(lanes × log n). */
TrcMark trc_model_locate_mark (const TrcModel *self, TrcMarkId id);

/* Finds the first of the losses that ends at or after @time_ns, or returns NULL. */
const TrcRange *trc_model_find_loss (const TrcModel *self, gint64 time_ns);

/* Whether events were lost between the ends of @time. */
gboolean trc_model_has_loss (const TrcModel *self, TrcRange time);

/* The thread that had @tid at @time_ns on the machine of @stream, or NULL. With a @pid of
 * TRC_ID_NONE, it is one that the kernel schedules by that id. Takes O(log n). */
const TrcThread *trc_model_find_thread (const TrcModel *self,
                                        const TrcStream *stream,
                                        gint64 pid,
                                        gint64 tid,
                                        gint64 time_ns);

/* A slice of a CPU is called after its thread, as in "name 123". In a converted trace, which lacks
 * the switches, only that says which thread is meant. */
gboolean trc_read_labelled_tid (const char *label, gint64 *tid);

/* The thread whose row @mark is on, or that ran in it if it is a slice of a CPU. May be NULL. */
const TrcThread *trc_model_get_mark_thread (const TrcModel *self, const TrcMark *mark);

/* The ids of that thread, or else those of the mark's row. */
gint64 trc_model_get_mark_pid (const TrcModel *self, const TrcMark *mark);
gint64 trc_model_get_mark_tid (const TrcModel *self, const TrcMark *mark);

TrcMarkKind trc_model_get_kind (const TrcModel *self, const TrcSignature *signature);

/* The state that the marks of a signature stand for. It is unknown for all but those on rows of
 * states.
 */
static inline TrcThreadState
trc_model_get_state (const TrcModel *self, guint32 signature_id)
{
  return (TrcThreadState) self->states_by_signature[signature_id];
}

/* Finds the first mark or instant that begins with @event, if there is one. */
gboolean trc_model_find_mark (const TrcModel *self, TrcEventId event, TrcMark *mark);

/* The same, without its place, in O(log n). Returns TRC_MARK_NONE if there is none. */
TrcMarkId trc_model_find_mark_id (const TrcModel *self, TrcEventId event);

/* The same, and faster for an event that is close in time to the last. *@hint starts as 0. */
TrcMarkId trc_model_find_mark_id_near (const TrcModel *self, TrcEventId event, guint *hint);

/* Returns the indexes of the flows that have @mark on @side, in O(log n). */
const guint32 *
trc_model_find_flows (const TrcModel *self, TrcMarkId mark, TrcFlowSide side, guint *n_flows);

/* Finds a field of the event that a mark begins with, or else of the one that ends it. */
const TrcField *
trc_model_read_mark_field (const TrcModel *self, TrcMarkId id, const char *path, TrcEvent *buffer);

/* Whether @mark begins at a stray time before the trace, and reaches most of the way to it or
 * further. Producers get such starts wrong, by as much as the machine's uptime, so its duration is
 * not to be ranked. */
gboolean trc_model_is_early (const TrcModel *self, const TrcMark *mark);

/* Reads the message of @event into @buffer, and returns it. It is "" if there is none. */
const char *trc_model_read_message (const TrcModel *self, TrcEventId event, TrcEvent *buffer);

/* The same for a mark. That of a thread's state says what it waited for. */
const char *trc_model_read_mark_message (const TrcModel *self, TrcMarkId id, TrcEvent *buffer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcModel, trc_model_unref)
