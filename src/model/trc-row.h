/* Rows, and the processes that they sit under. */

#pragma once

#include "model/trc-counter.h"
#include "model/trc-lane.h"

/* In the order in which a process lists them. */
typedef enum
{
  TRC_ROW_MARKS,
  TRC_ROW_EVENTS, /* Logs, stack samples and the like: instants that do not count as marks. */
  TRC_ROW_COUNTER,
} TrcRowType;

/* What the marks of a row stand for. */
typedef enum
{
  TRC_ROW_KIND_PLAIN,  /* Work, or whatever else a trace marks. Also rows of events and counters. */
  TRC_ROW_KIND_STATES, /* Whether a thread ran, waited or slept. */
  TRC_ROW_KIND_DISPLAY, /* A display's account of frames, which is no work. */
  TRC_ROW_KIND_SUMMARY, /* Sums of other rows, which stay out of rankings. */
} TrcRowKind;

typedef struct _TrcThread TrcThread;

typedef struct
{
  const TrcTrace *trace;
  guint32 machine;             /* See TrcStream. */
  gint64 pid;                  /* Negative for what belongs to no process. */
  guint generation;            /* How many processes of its machine had this pid before it. */
  gboolean of_loose_threads;   /* It only stands for the threads whose process is not known. */
  char *command_line;          /* May be NULL. */
  gboolean is_named_by_thread; /* The command line is then a bare name. */
  gint64 rank;                 /* The place that the trace asks for; the lower comes first. */
  gint64 running_ns;           /* On any CPU, where the scheduler is traced. */
  GPtrArray *rows;
  guint n_marks;
} TrcProcess;

typedef struct
{
  TrcRowType type;
  TrcRowKind kind;
  guint index; /* Among the rows of the model. */
  TrcProcess *process;
  char *name;

  /* Of marks or events. */
  const TrcTrack *track;
  TrcThread *thread; /* Or NULL. */
  gint32 cpu;        /* Or TRC_CPU_NONE. */

  /* These two say how it is laid out, and hold beside its kind: a display's frames may be async or
   * not, and a row of any other kind may lie below a thread's states. */
  gboolean is_async;        /* Its marks may overlap, and it has several stacks of lanes. */
  gboolean is_below_states; /* Its thread has a row of states, and its name ends in " calls". */

  gint64 rank;
  gint64 running_ns;
  TrcLane *lanes;
  guint n_lanes;
  guint length;
  guint n_names;

  TrcCounter *counter;
} TrcRow;

TrcProcess *trc_process_new (const TrcTrace *trace, gint64 pid);
void trc_process_free (TrcProcess *self);

/* The program's name, or a stand-in such as "Process 53". */
char *trc_process_dup_name (const TrcProcess *self);

/* Whether it only stands for the CPUs of a trace. Its rows must be in order. */
gboolean trc_process_is_of_cpus (const TrcProcess *self);

/* The row belongs to @self. */
TrcRow *trc_process_add_row (TrcProcess *self, TrcRowType type);

const char *trc_row_get_name (const TrcRow *self);

/* Sorts @ids, which must be rising, and lays them out in the lanes of an empty row. */
void trc_row_fill (TrcRow *self,
                   const TrcMarks *marks,
                   TrcMarkId *ids,
                   guint n_ids,
                   GCancellable *cancellable);

/* Fills an empty row with the marks of @earlier and with @ids, which are rising and later in the
 * store. Only the marks from the earliest of @ids on are laid out again. Not for async rows. */
void trc_row_extend (TrcRow *self,
                     const TrcRow *earlier,
                     const TrcMarks *marks,
                     const TrcMarkId *ids,
                     guint n_ids,
                     GCancellable *cancellable);

/* Whether two rows, of two states of a growing trace, are the same. Fit for a GHashTable. */
gboolean trc_row_equal (gconstpointer row_a, gconstpointer row_b);
guint trc_row_hash (gconstpointer row);
