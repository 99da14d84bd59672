/* The pass that collects the names of values, and the binaries that name addresses. */

#pragma once

#include "model/rules/trc-bindings.h"

TrcNameTable *trc_run_name_pass (const TrcBindings *bindings, GCancellable *cancellable);
