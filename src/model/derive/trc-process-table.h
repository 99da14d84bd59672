/* Makes the processes, threads and empty rows of a model, and names them. For one thread at a
 * time. */

#pragma once

#include "model/derive/trc-thread-table.h"

typedef struct _TrcProcessTable TrcProcessTable;

/* What it makes is added to @processes and @threads, which own it. */
TrcProcessTable *
trc_process_table_new (TrcThreadTable *thread_table, GPtrArray *processes, GPtrArray *threads);
void trc_process_table_free (TrcProcessTable *self);

/* Finds a process, or adds it. */
TrcProcess *trc_process_table_get (TrcProcessTable *self, const TrcTrace *trace, gint64 pid);

/* Adds a row for the track of @signature, under its process and with its name. */
TrcRow *trc_process_table_add_row (TrcProcessTable *self,
                                   const TrcSignature *signature,
                                   TrcRowType type,
                                   TrcRowKind kind);

/* Calls each process what its trace calls it, or else after its main thread. */
void trc_process_table_name_all (TrcProcessTable *self);

/* Gives the process of @track, if it has rows, the command line that an event states. */
void
trc_process_table_rename (TrcProcessTable *self, const TrcTrack *track, const char *command_line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcProcessTable, trc_process_table_free)
