/* Names that differ only by a serial number, such as "Frame 1041" and "Frame 1042".
 * docs/statistics.md gives the rule. */

#pragma once

#include "model/trc-model.h"

typedef struct _TrcSerialNames TrcSerialNames;

/* It looks at the whole trace, so that a name is the same in every selection. */
TrcSerialNames *trc_serial_names_new (const TrcModel *model, GCancellable *cancellable);
void trc_serial_names_free (TrcSerialNames *self);

/* Returns the name with "*" for its serial number, or NULL if it has none. The signatures of one
 * series get the same pointer. */
const char *trc_serial_names_lookup (const TrcSerialNames *self, guint32 signature_id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcSerialNames, trc_serial_names_free)
