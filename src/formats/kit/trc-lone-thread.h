/* For profiles that name no process or thread. */

#pragma once

#include "ir/trc-source.h"

/* Returns the signature of samples on a process and thread without numbers, which are called after
 * the file. */
const TrcSignature *
trc_intern_lone_thread (TrcSource *source, TrcIntake *intake, TrcEventClass *event_class);
