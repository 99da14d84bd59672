#pragma once

#include "model/trc-model.h"

/* The range that the window shows first: the model's main time, less any long silence at an end
 * that only a few marks lie beyond. Both ends are TRC_TIME_NONE if no event has a time. It looks at
 * each row but not at each mark, so the main thread may call it. */
TrcRange trc_choose_first_view (const TrcModel *model);

/* Whether the trace is a profile, whose calls say more than its marks: it has stack samples, and no
 * marks but the scheduler's. The main thread may call it. */
gboolean trc_is_profile (const TrcModel *model);
