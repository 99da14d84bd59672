#pragma once

#include "ir/trc-file-sink.h"

/* Returns the format that recognises @input, or NULL. */
const TrcFormat *trc_formats_recognise (const TrcInput *input);

/* Whether @input shows that its folder is a trace. */
gboolean trc_formats_is_folder_part (const TrcInput *input);

/* The formats that can be written, ended by NULL. */
const TrcSinkFormat *const *trc_formats_get_sinks (void);
