/* Runs a program, and saves its stacks and what it hands over as a Sysprof capture. The file holds
 * whole frames and is never more than a moment behind, so it can be opened at any time. See
 * docs/recording.md. */

#pragma once

#include <gio/gio.h>

typedef struct _TrcRecorder TrcRecorder;

typedef enum
{
  TRC_RECORD_IN_FOREGROUND, /* The program shares the caller's terminal and process group. */
  TRC_RECORD_DETACHED,      /* It has no input, and a group of its own, which signals go to. */
} TrcRecordMode;

/* How the stacks of running threads are taken. */
typedef enum
{
  TRC_SAMPLING_AUTO,   /* By perf where it opens, and else by a timer. */
  TRC_SAMPLING_TIMER,  /* By a preloaded library, so only in a program that the recorder starts. */
  TRC_SAMPLING_PTRACE, /* By stopping threads, which can make their system calls fail. */
  TRC_SAMPLING_NONE,   /* No stacks, waits or states are recorded at all. */
} TrcSampling;

/* Starts the program in @folder, or in the caller's if that is NULL, unless @path cannot be
 * written. A failure leaves @path as it was. From here on, SIGPIPE and SIGXFSZ no longer end the
 * calling process. */
TrcRecorder *trc_recorder_new (const char *const *argv,
                               const char *folder,
                               const char *path,
                               TrcRecordMode mode,
                               TrcSampling sampling,
                               GError **error);

/* The same for a running process of the user's own, and its descendants. It hands no marks over,
 * and is never sent a signal: stopping ends the recording at once. */
TrcRecorder *
trc_recorder_new_for_process (GPid pid, const char *path, TrcSampling sampling, GError **error);

void trc_recorder_free (TrcRecorder *self);

/* Records until the program ends, on any thread. If the capture cannot be written, this fails at
 * once; call it again then, since a program can stall if nobody takes what it hands over. */
gboolean trc_recorder_run (TrcRecorder *self, GError **error);

/* Sends the program @signal_number, unless that is 0, and gives it two seconds to end. Recording
 * then ends without it. For any thread, and for signal handlers. */
void trc_recorder_stop (TrcRecorder *self, int signal_number);

/* The file that the capture grows in while an earlier file has its name, or else NULL. */
const char *trc_recorder_get_draft_path (const TrcRecorder *self);

/* After the run: whether the program failed or crashed, without having been asked to stop. */
gboolean trc_recorder_has_program_failed (const TrcRecorder *self);

/* After the program has failed: the last lines of its standard error, or NULL. Only the warnings
 * among them are in the capture, since they may hold anything. */
const char *trc_recorder_get_last_words (const TrcRecorder *self);

/* After the run: the instance that was already running, if the program seems only to have handed
 * its work over to that. Else 0. */
GPid trc_recorder_get_successor (const TrcRecorder *self);

/* After the run: a sentence for each thing that the user should know, such as a crash. */
GStrv trc_recorder_list_remarks (const TrcRecorder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcRecorder, trc_recorder_free)
