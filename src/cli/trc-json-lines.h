/* Prints a long listing as JSON Lines, which all cores write. */

#pragma once

#include "ir/trc-json.h"
#include "model/trc-model.h"

#define TRC_JSON_LINES_AT_A_TIME 32

/* Adds a line for each of at most that many @items, which lets it fetch their data together. It
 * runs on any thread. @buffer is for decoding events. */
typedef void (*TrcJsonLineFunc) (TrcJson *json,
                                 const TrcModel *model,
                                 const guint32 *items,
                                 guint n_items,
                                 TrcEvent *buffer);

/* @items is an array of guint32. It stops early if the output fails. */
void trc_print_json_lines (const TrcModel *model, const GArray *items, TrcJsonLineFunc func);
