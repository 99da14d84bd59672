#pragma once

#include "ir/trc-source.h"

/* Recognises the traces and profiles that Tracery does not read, so that opening one fails with its
 * name and a way to convert it. */
extern const TrcFormat trc_foreign_format;
