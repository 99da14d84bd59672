/* Save Range As: writes a part of a trace as a trace of its own. */

#pragma once

#include <adwaita.h>

#include "analysis/convert/trc-conversion.h"
#include "ui/trc-session.h"

/* Asks for a format and a place, and then saves. @stem is the name to suggest, without a suffix. */
void trc_save_range_ask (AdwToastOverlay *toasts, TrcSession *session, const char *stem);

/* Saves what the filter keeps of the selected range, or else of the view, on a worker. @toasts
 * shows the progress, and closing it cancels the work. Even all of a trace is saved without its
 * private parts, unless @keeps_private. */
void trc_save_range (AdwToastOverlay *toasts,
                     TrcSession *session,
                     const TrcSinkFormat *format,
                     gboolean keeps_private,
                     GFile *file);

/* The range that would be saved. */
TrcRange trc_save_range_get (TrcSession *session);
