#pragma once

#include "ir/trc-file-sink.h"

/* Returns the format that recognises @input, or NULL. */
const TrcFormat *trc_formats_recognise (const TrcInput *input);

/* Whether @input shows that its folder is a trace. */
gboolean trc_formats_is_folder_part (const TrcInput *input);

/* A file of this name makes the others in its folder parts of a trace, whatever they look like. */
const char *trc_formats_get_key_file_name (void);

/* The formats that can be written, ended by NULL. */
const TrcSinkFormat *const *trc_formats_get_sinks (void);
