/* For tests of captures that grow. */

#pragma once

#include "support/trc-syscap.h"

/* A file that is open for writing, as a recorder has it. */
typedef struct
{
  const char *path;
  int fd;
  gsize size;
} TrcGrowth;

/* Starts a file with the first @size bytes of @capture. */
TrcGrowth trc_growth_begin (const TrcSyscap *capture, const char *name, gsize size);

/* Writes on until the file has @size bytes, or all of @capture. */
void trc_growth_write (TrcGrowth *self, const TrcSyscap *capture, gsize size);
void trc_growth_end (TrcGrowth *self);

/* Loads it with a follower. @rules may be NULL. */
TrcDocument *trc_growth_load (const TrcGrowth *self, TrcRules *rules);

/* Replaces *@document by its latest state. */
void trc_growth_update (TrcDocument **document);

/* Compares all that can be seen of them. Events are told by their place in the file. */
void trc_assert_same_model (const TrcModel *grown, const TrcModel *fresh);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcGrowth, trc_growth_end)
