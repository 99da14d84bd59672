#pragma once

#include "ir/trc-source.h"

/* Sysprof captures. Every frame is an event, and its locator is its offset in the file. */
extern const TrcFormat trc_sysprof_format;
