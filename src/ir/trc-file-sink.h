/* The interface of a format that can be written. A file sink is one output of that format.
 *
 * Events, their links and losses come as the messages that the store took. A format that cannot
 * hold roles gets the marks, counter samples and flows that the model made of them instead.
 *
 * It is told of tasks first, then of everything else in time order, then of flows, and last of the
 * events that have no time. What it is handed lasts only for the call, but for rows, counters and
 * the IR's own classes, signatures, streams and traces. */

#pragma once

#include "ir/trc-profile.h"
#include "ir/trc-source.h"

/* The entry of an excerpt's environment with the verdicts on its frames. It may be long, and is the
 * one that every format must carry. */
#define TRC_FRAME_STATEMENT_KEY "traceryFrameVerdicts"

/* Where marks are shown. Its pid fits in 32 bits, and belongs to one process of the output. */
typedef struct
{
  guint index; /* Dense, and shared with the counters. */
  gint64 pid;
  gint64 tid; /* TRC_ID_NONE unless it is a thread's own row. */
  const char *name;
  gboolean is_async;
  gint64 tid_of_states; /* TRC_ID_NONE unless it shows whether that thread ran, waited or slept. */
} TrcSinkRow;

/* A span or instant, whether it was one event or a pair. */
typedef struct
{
  const TrcSinkRow *row;
  const char *name;
  const char *message;
  TrcRange time; /* An open mark reaches to the end of the trace. */
  gboolean is_open;
  TrcMarkKind kind;
  guint64 async_key; /* The same for the marks that nest on one async track. */
  const TrcEvent *event;
  const TrcEvent *end_event; /* NULL unless another event ends it. */
} TrcSinkMark;

typedef struct
{
  TrcSinkRow row;
  const char *category;
  const char *unit;        /* May be NULL. */
  const char *description; /* May be NULL. */
  gboolean has_reals;
} TrcSinkCounter;

typedef struct
{
  const TrcSinkCounter *counter;
  gint64 time_ns;
  gboolean is_real;
  gint64 integer; /* Unless it is real. */
  double real;    /* Always. */
} TrcSinkSample;

typedef struct
{
  const TrcSinkRow *rows[2]; /* From, and to. */
  gint64 times_ns[2];
  gboolean leads_to_next;
} TrcSinkFlow;

typedef struct
{
  const TrcEvent *event;
  const TrcRole *role;
  const TrcSinkRow *row; /* Has no name if the event is on none. */
  TrcMessage message;
  const TrcMessage *links;
  guint n_links;

  /* It was not chosen, but may say something about what was, as a process's name or a mapped file
   * does. Its time has been moved to the start of the output. A sink that omits private parts
   * writes it only if something that was chosen needs it. */
  gboolean is_background;
} TrcSinkEvent;

static inline const char *
trc_sink_event_get_message (const TrcSinkEvent *self)
{
  return trc_field_get_string (trc_event_find_field (self->event, self->role->message_path), "");
}

/* Something that the format cannot hold or that is private, and how often that came up. */
typedef struct
{
  const char *description; /* Static and untranslated. */
  guint64 count;
  gboolean is_private;
} TrcOmission;

typedef struct _TrcFileSink TrcFileSink;

typedef struct
{
  const char *name;
  const char *title;   /* Untranslated, like the next. */
  const char *summary; /* What it is good for. */
  const char *suffix;
  gsize size;              /* Of its own structure, which starts zeroed. */
  gboolean loses_fields;   /* Those of marks. */
  gboolean copies_records; /* Of an input in the same format, it wants the background too. */

  /* Only for a format whose traces are folders: whether @path holds an earlier output and nothing
   * else. */
  gboolean (*wrote_folder) (const char *path);

  void (*begin) (TrcFileSink *self);

  /* A format without these three has events and roles of its own. It gets every chosen event, and
   * the tasks as their traces state them. Any other gets only the events that are no part of a
   * mark, sample or flow or that have a stack, and tasks with the ids of its rows and without a
   * trace. */
  void (*add_mark) (TrcFileSink *self, const TrcSinkMark *mark);
  void (*add_sample) (TrcFileSink *self, const TrcSinkSample *sample);
  void (*add_flow) (TrcFileSink *self, const TrcSinkFlow *flow);

  void (*add_task) (TrcFileSink *self, const TrcTrace *trace, const TrcTask *task);
  void (*add_event) (TrcFileSink *self, const TrcSinkEvent *event);
  void (*add_loss) (TrcFileSink *self, const TrcMessage *loss); /* May be NULL. */

  /* Writes what remains and frees what it holds. It is called after an error too. */
  void (*end) (TrcFileSink *self);
} TrcSinkFormat;

/* The first member of each format's own structure. */
struct _TrcFileSink
{
  const TrcSinkFormat *format;
  const char *path; /* An empty file or folder. */
  const TrcStore *store;
  const GPtrArray *traces;     /* TrcTrace: the outermost ones. */
  TrcAttributes *environments; /* For each of them, what is to be written in place of its own. */
  gint64 base_time_ns; /* Of the clock that they share, or TRC_TIME_NONE: see trc-base-time.h. */

  gboolean omits_private;  /* Nothing is written that the chosen marks and events do not need. */
  gboolean is_damaged;     /* Or unfinished. The output must say so, at its end. */
  gboolean settles_events; /* Events may have the places and roles that rules gave them. */

  /* Where the output starts, or TRC_TIME_NONE if nothing has a time. Only what is stamped before
   * its capture began comes earlier. */
  gint64 begin_ns;

  GArray *omissions;   /* TrcOmission. */
  GError *error;       /* The first. The output is then thrown away. */
  TrcProfile *profile; /* Names the stacks of samples. */
};

/* Frees the environments and the profile. */
void trc_file_sink_clear (TrcFileSink *self);

/* Count what the format cannot hold, and what is left out because it is private. */
void trc_file_sink_omit (TrcFileSink *self, const char *description, guint64 count);
void trc_file_sink_withhold (TrcFileSink *self, const char *description, guint64 count);

void trc_file_sink_fail (TrcFileSink *self, int error_number);

/* For gaps where the tracer dropped events that the output cannot mark. It would pass for whole, so
 * it counts as damaged. */
void trc_file_sink_omit_losses (TrcFileSink *self, guint64 count);

/* The value of an entry of an environment, as text. */
char *trc_attribute_dup_text (const TrcAttribute *self);

/* For the source of a file whose sink was told that its input was damaged. */
void trc_report_damaged_original (TrcProblems *problems, const TrcTrace *trace);

/* Appends to the file at @path, which it makes if need be. Does nothing after an error. */
void trc_file_sink_append (TrcFileSink *self, const char *path, const void *data, gsize size);
