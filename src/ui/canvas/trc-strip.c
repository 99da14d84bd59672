#include "ui/canvas/trc-strip.h"

#include <math.h>

TrcStrip *
trc_strip_new (int n_columns)
{
  TrcStrip *self =
      g_malloc0 (sizeof *self + (gsize) (n_columns + TRC_STRIP_STRIDE) * sizeof *self->columns);

  self->n_columns = self->first_used = n_columns;
  return self;
}

/* The pixels of the columns that reach @level. With masks, without aliasing and in whole strides,
 * so that the compiler makes it vector code. */
static guint32 *
cut_tier (const gint32 *restrict columns, int width, TrcLevel level, guint32 alpha_bits)
{
  guint32 *restrict pixels = g_new (guint32, (gsize) width + TRC_STRIP_STRIDE);
  gint32 least = (gint32) level << 24;

  for (int x = 0; x < width; x += TRC_STRIP_STRIDE)
    for (int i = 0; i < TRC_STRIP_STRIDE; i++)
      pixels[x + i] = -(guint32) (columns[x + i] >= least) &
                      (((guint32) columns[x + i] & 0xffffff) | alpha_bits);

  return pixels;
}

void
trc_strip_draw (TrcStrip *self, GtkSnapshot *snapshot, graphene_rect_t box, float alpha)
{
  static const float shares[] = { 0, 0.07f, 0.14f, 0.27f, 0.47f, 0.7f, 1 };
  gint32 *columns = self->columns + self->first_used;
  int width = self->end_used - self->first_used;
  float pitch = box.size.width / (float) self->n_columns, below = 0;
  guint32 strength = (guint32) (256 * alpha);

  if (width <= 0)
    return;

  for (int x = 0; strength < 256 && x < width; x++)
    columns[x] = (columns[x] & ~0xffffff) |
                 (gint32) trc_pixel_fade ((guint32) columns[x] & 0xffffff, strength);

  for (TrcLevel level = TRC_LEVEL_HAIRLINE; level <= TRC_LEVEL_FULL; level++)
    {
      float height = MAX (roundf (shares[level] * box.size.height), 1);

      if ((self->levels & 1u << level) == 0 || height <= below)
        continue;

      trc_draw_pixels (snapshot, cut_tier (columns, width, level, (255 * strength >> 8) << 24),
                       width, 1,
                       GRAPHENE_RECT_INIT (box.origin.x + (float) self->first_used * pitch,
                                           box.origin.y + box.size.height - height,
                                           (float) width * pitch, height - below));
      below = height;
    }

  memset (columns, 0, (gsize) width * sizeof *columns);
  self->first_used = self->n_columns;
  self->end_used = 0;
  self->levels = 0;
}
