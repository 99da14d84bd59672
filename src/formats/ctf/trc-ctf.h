#pragma once

#include "ir/trc-file-sink.h"

/* The Common Trace Format, versions 1.8 and 2: folders of a metadata file and data streams. */
extern const TrcFormat trc_ctf_format;

/* Writes version 1.8. */
extern const TrcSinkFormat trc_ctf_sink_format;
