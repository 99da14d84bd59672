/* Turns a raster back into rectangles. */

#pragma once

#include <glib.h>

/* Returns a GString of SVG path data for each pixel value, as 0xAARRGGBB, that is not clear. */
GTree *trc_trace_pixels (const guint32 *pixels, int width, int height);
