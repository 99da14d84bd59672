/* Chrome's Trace Event JSON. docs/chrome-json.md says what is read, and how. */

#pragma once

#include "ir/trc-source.h"

extern const TrcFormat trc_chrome_format;
