#pragma once

#include "ir/trc-source.h"

/* Returns the format that recognises @input, or NULL. */
const TrcFormat *trc_formats_recognise (const TrcInput *input);
