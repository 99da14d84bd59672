/* Puts what addresses mean into a Sysprof capture: as Tracery's own table while the capture grows,
 * and at its end also as the table that Sysprof reads. Not for sharing between threads. */

#pragma once

#include "base/trc-location.h"
#include "capture/tracery-capture.h"

typedef struct _TrcCaptureSymbols TrcCaptureSymbols;

/* These are as for a TrcSymbolWriter. */
TrcCaptureSymbols *trc_capture_symbols_new (gboolean omits_folders);
void trc_capture_symbols_free (TrcCaptureSymbols *self);
gboolean trc_capture_symbols_add (TrcCaptureSymbols *self,
                                  TrcCodeAddress address,
                                  const TrcLocation *location);

/* Both write what was added since the last call, and return 0 or an errno value. */
int
trc_capture_symbols_write (TrcCaptureSymbols *self, TraceryCaptureWriter *writer, gint64 time_ns);
int
trc_capture_symbols_finish (TrcCaptureSymbols *self, TraceryCaptureWriter *writer, gint64 time_ns);
