#pragma once

#include "ir/trc-source.h"

/* Returns the format that recognises @input, or NULL. */
const TrcFormat *trc_formats_recognise (const TrcInput *input);

/* Whether @input shows that its folder is a trace. */
gboolean trc_formats_is_folder_part (const TrcInput *input);
