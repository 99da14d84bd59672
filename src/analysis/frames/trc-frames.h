/* Which frames were slow, and why. docs/frames.md gives the rule.
 *
 * An analysis never changes, and any thread that holds a reference may read it. */

#pragma once

#include "analysis/frames/trc-producers.h"
#include "analysis/path/trc-path-walk.h"

/* A frame that works for more of a gap than this did not wait for a refresh. */
#define TRC_PACED_WORK_SHARE 0.75

typedef enum
{
  TRC_CAUSE_MARK,    /* A mark of the frame's own process. */
  TRC_CAUSE_INSIDE,  /* Inside the frame mark or one around it, with nothing more marked. */
  TRC_CAUSE_PEER,    /* A mark of the process that was waited for. */
  TRC_CAUSE_WAITING, /* A wait for something that is not in the trace. */
  TRC_CAUSE_UNMARKED,
} TrcCauseType;

/* The code that some time went to. The sites belong to the model's profile. */
typedef struct
{
  const TrcCallSite *function; /* The one to read first, or NULL; and then so are the others. */
  const TrcCallSite *stack;    /* The innermost call of its commonest stack. */
  const TrcCallSite *callee;   /* Below the function, where much of its time went; or NULL. */
  float callee_share;
  guint n_samples;
  gboolean is_guess; /* It rests on few samples. */
} TrcLead;

/* Where most of the critical path of a cause's waits ends. */
typedef struct
{
  gboolean is_known;
  gboolean is_guess;
  const TrcThread *thread; /* NULL if a timer or an interrupt ended those waits themselves. */
  float share;             /* Of their time. */

  /* What it did meanwhile. The texts belong to the model, and may be NULL. */
  TrcThreadState state;
  TrcPathEnd end;
  const char *source;
  const char *mark_name; /* Of the innermost mark that took longest. */
  TrcLead lead;
} TrcHolder;

#define TRC_MAX_RIVALS 3

/* A thread that held the CPU while a cause waited for it. */
typedef struct
{
  const TrcThread *thread;
  gint64 held_ns;
} TrcRival;

/* Time in which a thread was idle, or its state is not known, is in none of these. */
typedef struct
{
  gint64 running_ns;
  gint64 runnable_ns;
  gint64 blocked_ns;
} TrcStateTimes;

/* The part of a frame that went to one function, or else to one name of a mark. */
typedef struct
{
  TrcCauseType type;
  TrcMarkId mark; /* The one that took the longest stretch. Not for TRC_CAUSE_UNMARKED. */
  gint64 time_ns;
  gint64 usual_ns; /* What the function or name takes of a typical frame. */

  TrcThreadState state; /* Never "sleeping": any wait but the main loop's is "blocked". */
  TrcStateTimes times;
  TrcLead lead;
  TrcHolder holder;
  TrcRival rivals[TRC_MAX_RIVALS]; /* The longest first. The others have no thread. */
  gboolean is_rest; /* It ran in many functions, beside those that are causes of their own. */
} TrcCause;

/* Whether its function, or what that waited for, is a guess. */
static inline gboolean
trc_cause_has_guess (const TrcCause *self)
{
  return self->lead.is_guess || self->holder.is_guess || self->holder.lead.is_guess;
}

/* Finds the innermost call in @stack of @function, which must be the profile's own pointer. */
static inline const TrcCallSite *
trc_stack_find_call (const TrcCallSite *stack, const char *function)
{
  while (stack != NULL && stack->function != function)
    stack = stack->caller;

  return stack;
}

static inline gint64
trc_cause_get_excess (const TrcCause *self)
{
  return self->time_ns - self->usual_ns;
}

/* What a producer says of one of its frames. */
typedef struct
{
  guint n_dropped;     /* It was dropped; or, between instants, so many were before it. */
  gboolean is_faulted; /* The user could see that something was wrong with it. */
  const char *jank;    /* Android's kinds of jank, if it is faulted; or NULL. */
} TrcFrameReport;

typedef struct
{
  guint index;
  TrcRange time; /* With the gap before it, if it is late. */
  gboolean is_late;
  gboolean is_response; /* It is late after an input or a request, where its time then begins. */
  gboolean is_freeze;   /* It is late, and its time is a stall that ended well before it began. */
  gboolean is_startup;
  guint first_cause;
  guint n_causes;
} TrcSlowFrame;

typedef enum
{
  TRC_DOUBT_NONE,
  TRC_DOUBT_ASLEEP,      /* A pause without load in a long animation. */
  TRC_DOUBT_UNEXPLAINED, /* A pause between animations, whose load is not known. */
  TRC_DOUBT_BUSY,        /* No frame came while the program was busy, perhaps on another thread. */
  TRC_DOUBT_UNFINISHED,  /* The trace lacks the end of a frame, and does not show that it hung. */
} TrcDoubtType;

/* A stretch of time that may have been a stall, though it does not count as one. */
typedef struct
{
  TrcDoubtType type;
  TrcRange time;
  TrcCause cause; /* Only where it has a function. */
} TrcDoubt;

typedef enum
{
  TRC_BUDGET_UNKNOWN, /* There is only one frame. */
  TRC_BUDGET_CHOSEN,
  TRC_BUDGET_STATED,
  TRC_BUDGET_FROM_PRESENTATIONS,
  TRC_BUDGET_FROM_STARTS,
  TRC_BUDGET_ASSUMED,             /* The frames keep no rate that a display has. */
  TRC_BUDGET_FROM_UNPACED_STARTS, /* Frames follow one another without a pause. */
} TrcBudgetOrigin;

/* In paces. With gaps up to this long, a program still counts as animating. */
#define TRC_LONGEST_STUMBLE 4

typedef struct _TrcFrames TrcFrames;

/* One sequence of frames: those of a window, an output or a thread. */
typedef struct
{
  const TrcFrames *analysis;
  char *name;
  const TrcName *mark; /* Without the number, where each frame has its own. */
  const TrcRow *row;
  const TrcProducer *producer; /* May be NULL. */
  char *output;                /* May be "". */
  gboolean is_instants;        /* A frame then reaches from the instant before to its own. */

  gint64 budget_ns;
  TrcBudgetOrigin budget_origin;

  /* How far apart frames normally start, or the budget if that is longer. Lateness is measured
   * against this, so that a tighter budget hides no stall. */
  gint64 pace_ns;
  gint64 cadence_ns; /* How far apart they do start, if that is steady and an animation; or 0. */

  /* A sample for each frame, which gives frames the zoom index of a counter: its start, its work in
   * nanoseconds, and in place of an event the id of its mark. */
  TrcCounter *frames;
  guint n_strays; /* Frames that are left out, since their times cannot be right. */

  /* By frame; or NULL. Where the producer judges its frames, those that it faults are the slow. */
  TrcFrameReport *reports;
  gboolean states_smoothness; /* Chromium says which of its frames the user could see stutter. */
  GArray *stated_frames;      /* TrcSlowFrame, as an excerpt states them; or NULL. */
  GStringChunk *texts;
  TrcName unnumbered_mark;

  GArray *slow_frames;     /* TrcSlowFrame, in order. */
  TrcCounter *slow_index;  /* The same, as samples of their whole length. */
  GArray *causes;          /* TrcCause: those of each slow frame, by rank. */
  GArray *stalls;          /* TrcStall, in order. */
  GArray *doubts;          /* TrcDoubt, in order. */
  TrcCounter *doubt_index; /* Likewise. */

  /* What the names take of a typical frame, without and with the gap before it. */
  GArray *typical[2];
  GArray *good_frames; /* guint: the indexes of some that are neither slow nor behind. */
} TrcFrameSource;

struct _TrcFrames
{
  TrcModel *model;
  GPtrArray *sources;   /* TrcFrameSource, the best first. */
  guint n_left_out;     /* Sources past the limit, which were not analysed. */
  guint8 *meanings;     /* TrcMeaning, by signature id. */
  GPtrArray *core_rows; /* TrcRow: the counters of each core's load. */

  GHashTable *samples;    /* For TrcHistory; or NULL. */
  gboolean knows_threads; /* There are samples or states. */
};

typedef struct
{
  const char *mark; /* NULL to find the frames. */
  gint64 budget_ns; /* 0 to estimate it. */
} TrcFrameOptions;

/* Returns NULL if cancelled. A trace without frames gives no sources. */
TrcFrames *trc_frames_analyse (TrcModel *model, TrcFrameOptions options, GCancellable *cancellable);
TrcFrames *trc_frames_ref (const TrcFrames *self);
void trc_frames_unref (TrcFrames *self);

/* Keeps a source alive, with its whole analysis. */
const TrcFrameSource *trc_frame_source_ref (const TrcFrameSource *self);
void trc_frame_source_unref (const TrcFrameSource *self);

/* Where the trace that @self is from ends. */
gint64 trc_frame_source_get_trace_end (const TrcFrameSource *self);

/* Parses a time, or a rate such as "144Hz". Fails with G_OPTION_ERROR_BAD_VALUE. */
gboolean trc_budget_parse (const char *text, gint64 *budget_ns, GError **error);

static inline TrcMarkId
trc_frame_source_get_mark (const TrcFrameSource *self, guint index)
{
  return trc_counter_get_sample (self->frames, index)->event;
}

/* The work of a frame, without any gap. */
static inline TrcRange
trc_frame_source_get_work (const TrcFrameSource *self, guint index)
{
  const TrcCounterSample *frame = trc_counter_get_sample (self->frames, index);

  return (TrcRange){ frame->time_ns, frame->time_ns + frame->integer };
}

/* Whether the trace lacks its end. If no frame follows, it lasts to the end of the trace. */
static inline gboolean
trc_frame_source_is_unfinished (const TrcFrameSource *self, guint index)
{
  return trc_marks_is_open (&self->analysis->model->marks, trc_frame_source_get_mark (self, index));
}

static inline const TrcSlowFrame *
trc_frame_source_get_slow (const TrcFrameSource *self, guint position)
{
  return &g_array_index (self->slow_frames, TrcSlowFrame, position);
}

static inline const TrcDoubt *
trc_frame_source_get_doubt (const TrcFrameSource *self, guint position)
{
  return &g_array_index (self->doubts, TrcDoubt, position);
}

static inline const TrcCause *
trc_frame_source_get_cause (const TrcFrameSource *self, const TrcSlowFrame *frame, guint rank)
{
  return rank < frame->n_causes ? &g_array_index (self->causes, TrcCause, frame->first_cause + rank)
                                : NULL;
}

/* Those that are not come last. */
static inline gboolean
trc_frame_source_is_judged (const TrcFrameSource *self)
{
  return self->budget_origin != TRC_BUDGET_UNKNOWN || self->reports != NULL ||
         self->stated_frames != NULL;
}

static inline TrcFrameReport
trc_frame_source_get_report (const TrcFrameSource *self, guint index)
{
  return self->reports != NULL ? self->reports[index] : (TrcFrameReport){ 0 };
}

static inline gboolean
trc_frame_source_has_frame_mark (const TrcFrameSource *self, const TrcName *name)
{
  return name == self->mark || (self->mark == &self->unnumbered_mark &&
                                trc_producer_has_frame_mark (self->producer, name->text));
}

/* The position of the first slow frame whose index is at least @index, in O(log n). */
guint trc_frame_source_find_slow (const TrcFrameSource *self, guint index);

/* Returns NULL if the frame is not slow. */
const TrcSlowFrame *trc_frame_source_lookup_slow (const TrcFrameSource *self, guint index);

/* The work of a frame, with the gap before it if it is late. */
TrcRange trc_frame_source_get_time (const TrcFrameSource *self, guint index);

/* Finds the frame whose frame mark is @mark. */
gboolean
trc_frame_source_find_frame (const TrcFrameSource *self, const TrcMark *mark, guint *index);

/* Lists as TrcCause where all the time of a frame went, by rank. The cost grows with the marks and
 * samples in the frame. */
GArray *trc_frame_source_explain (const TrcFrameSource *self, guint index);

/* Finds the thread of a frame's main cause, or else the one that draws. It may be NULL. The cost
 * grows with the trace. */
const TrcThread *trc_frame_source_find_thread (const TrcFrameSource *self, guint index);

/* Whether @self is worth naming as a cause of a frame that is @length_ns long. */
gboolean trc_cause_is_notable (const TrcCause *self, gint64 length_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcFrames, trc_frames_unref)
