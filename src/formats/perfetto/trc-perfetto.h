#pragma once

#include "ir/trc-source.h"

/* Perfetto's protobuf traces, as Android, Chromium and the Perfetto SDK write them. */
extern const TrcFormat trc_perfetto_format;
