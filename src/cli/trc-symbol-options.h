/* --symbols and --download-symbols, and the notice that points to them. */

#pragma once

#include "model/trc-model.h"

/* @folders may be NULL. Complains and returns FALSE if an option cannot be followed. */
gboolean trc_apply_symbol_options (char **folders, gboolean downloads);

/* Downloads what the samples of @model lack, and says how that goes. Returns whether anything came,
 * and then only a new model has the names. */
gboolean trc_download_symbols (const TrcModel *model);

/* Says which names were missing, if the command has looked at the samples of @model. */
void trc_complain_of_unnamed (const TrcModel *model, gboolean has_downloaded);
