#pragma once

#include "model/trc-model.h"

/* The range that the window shows first: the model's main time, less any long silence at an end
 * that only a few marks lie beyond. Both ends are TRC_TIME_NONE if no event has a time. It looks at
 * each row but not at each mark, so the main thread may call it. */
TrcRange trc_choose_first_view (const TrcModel *model);
