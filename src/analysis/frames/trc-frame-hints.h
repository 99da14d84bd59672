/* Names to offer when no frames were found. Each returns a few, the best first. The strings belong
 * to the model, and the cost grows with the trace. */

#pragma once

#include "model/trc-model.h"

/* The marks that come most regularly. */
GPtrArray *trc_list_regular_names (const TrcModel *model, GCancellable *cancellable);

/* The names of marks that @text may have been meant for. */
GPtrArray *trc_list_similar_names (const TrcModel *model, const char *text);
