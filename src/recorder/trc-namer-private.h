/* Names the addresses that a recording stores, and puts the names into the capture as it grows.
 * Files are read on a thread of its own, so that sampling never waits for them. */

#pragma once

#include "base/trc-location.h"
#include "capture/tracery-capture.h"

typedef struct _TrcNamer TrcNamer;

TrcNamer *trc_namer_new (void);
void trc_namer_free (TrcNamer *self);

/* For each address of each stack that is stored, from any thread. @mapped is what held the address
 * at its time, or NULL. Code that is in no file is looked up in the process's JIT map. */
void trc_namer_add (TrcNamer *self, TrcCodeAddress address, const TrcMappedFile *mapped);

/* Writes what has been named so far. It returns 0 or an errno value, as does the next. */
int trc_namer_write (TrcNamer *self, TraceryCaptureWriter *writer, gint64 time_ns);

/* After the last address: waits until all are named, and writes the rest. */
int trc_namer_finish (TrcNamer *self, TraceryCaptureWriter *writer, gint64 time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcNamer, trc_namer_free)
