#pragma once

#include "ir/trc-file-sink.h"

/* Sysprof captures. Every frame is an event, and its locator is its offset in the file. */
extern const TrcFormat trc_sysprof_format;

extern const TrcSinkFormat trc_sysprof_sink_format;
