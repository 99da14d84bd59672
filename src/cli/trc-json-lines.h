/* Prints a long listing as JSON Lines, which all cores write. */

#pragma once

#include "ir/trc-json.h"
#include "model/trc-model.h"

/* Adds one object. It runs on any thread. @buffer is for decoding events. */
typedef void (*TrcJsonLineFunc) (TrcJson *json,
                                 const TrcModel *model,
                                 guint32 item,
                                 TrcEvent *buffer);

/* @items is an array of guint32. It stops early if the output fails. */
void trc_print_json_lines (const TrcModel *model, const GArray *items, TrcJsonLineFunc func);
