#pragma once

#include "ir/trc-source.h"

/* LTTng 0.x traces. Each file is a stream, and an event's locator is its offset in that file. */
extern const TrcFormat trc_ltt_format;
