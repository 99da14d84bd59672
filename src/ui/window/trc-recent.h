/* The traces that were opened lately, kept by the desktop's list of recent files. */

#pragma once

#include <gtk/gtk.h>

void trc_recent_add (GFile *file);

/* Lists a few as GFile, the latest first. */
GPtrArray *trc_recent_list (void);
