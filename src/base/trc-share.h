/* A part of some time, for people. */

#pragma once

#include <glib.h>

/* "41.3%". Only nothing is 0%, and only all is 100%. */
char *trc_format_share (gint64 part_ns, gint64 whole_ns);

/* "16.7 ms · 41.3%". */
char *trc_format_time_and_share (gint64 part_ns, gint64 whole_ns);
