/* What a thread slept or was blocked on. */

#pragma once

#include "ir/trc-wait.h"
#include "model/trc-model.h"

typedef struct
{
  char syscall[64];   /* These are valid UTF-8, and empty where the trace does not say. */
  char function[128]; /* Of the kernel, or its address. */
  gboolean is_for_io;
  TrcMarkId call; /* The mark of the system call, or TRC_MARK_NONE. */
} TrcSleepReason;

/* For a @sleep on a thread's row of states. Like trc_model_find_waker(), it is quick. */
TrcSleepReason trc_find_sleep_reason (const TrcModel *model, TrcMarkId sleep, TrcEvent *buffer);

/* Such as "read, in filemap_fault, for I/O". It reaches JSON, so it is not translated. */
char *trc_dup_sleep_message (const TrcModel *model, TrcMarkId sleep, TrcEvent *buffer);
