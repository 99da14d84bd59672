#pragma once

#include "ir/trc-source.h"

/* The Common Trace Format, versions 1.8 and 2: folders of a metadata file and data streams. */
extern const TrcFormat trc_ctf_format;
