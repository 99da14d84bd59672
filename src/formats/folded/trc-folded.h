#pragma once

#include "ir/trc-source.h"

extern const TrcFormat trc_folded_format;
