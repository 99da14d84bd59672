/* Listings as CSV, the same from the window and the command line. Headings and values are those of
 * the JSON. Each function writes the headings first, and stops early if cancelled. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "base/trc-csv.h"

/* @numbers is from trc_list_marks(), and @events from trc_list_events(). */
void trc_csv_add_marks (TrcCsv *csv,
                        const TrcModel *model,
                        const GArray *numbers,
                        GCancellable *cancellable);
void trc_csv_add_events (TrcCsv *csv,
                         const TrcModel *model,
                         const GArray *events,
                         GCancellable *cancellable);

/* Several sources can share one table of slow frames, so its headings come by themselves. */
void trc_csv_add_slow_frame_headings (TrcCsv *csv);
void trc_csv_add_slow_frame (TrcCsv *csv, const TrcFrameSource *source, guint position);
