/* What events say about processes and threads. Pieces are read in any order, so each collects
 * notes, and these are applied to the trace's tasks in file order. */

#pragma once

#include "formats/kit/trc-chars.h"
#include "ir/trc-tasks.h"

/* A new note says nothing: its name is empty, and the ids after that are TRC_ID_NONE. */
typedef struct
{
  gint64 pid;
  gint64 tid;
  TrcChars name; /* The last one counts. It is not copied, and must last until the scan ends. */

  /* The process of a thread without a pid, from the surest source to the least sure. */
  gint64 owner_pid;
  gint64 sibling_tid; /* A thread of the same process. */
  gint64 likely_pid;
} TrcTaskNote;

typedef struct _TrcTaskNotes TrcTaskNotes;

TrcTaskNotes *trc_task_notes_new (void);
void trc_task_notes_free (TrcTaskNotes *self);

/* Finds the note on a task, or adds it. The ids are as for a TrcTask. */
TrcTaskNote *trc_task_notes_ensure (TrcTaskNotes *self, gint64 pid, gint64 tid);

/* @pieces has the TrcTaskNotes of each piece. */
void trc_task_notes_apply (const GPtrArray *pieces, TrcTasks *tasks);
