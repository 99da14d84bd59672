/* Chrome's Trace Event JSON. docs/chrome-json.md says what is read, and how. */

#pragma once

#include "ir/trc-file-sink.h"

extern const TrcFormat trc_chrome_format;

extern const TrcSinkFormat trc_chrome_sink_format;
