#include "ui/canvas/trc-theme.h"

#include <math.h>

#include "ui/canvas/trc-vector.h"
#include "ui/trc-compat.h"

#define PILL_PADDING 6

typedef struct
{
  TrcTheme theme;
  guint font_serial;
} CachedTheme;

static TrcTheme *
new_theme (GtkWidget *widget, gboolean high_contrast)
{
  CachedTheme *cached = g_new0 (CachedTheme, 1);
  TrcTheme *self = &cached->theme;

  cached->font_serial = pango_context_get_serial (gtk_widget_get_pango_context (widget));

  self->widget = widget;
  self->scale = gtk_widget_get_scale_factor (widget);
  self->foreground = trc_compat_get_foreground (widget);
  self->background = trc_compat_get_named_color (widget, "view_bg_color");
  self->accent = trc_compat_get_named_color (widget, "accent_color");
  self->accent_fill = trc_compat_get_named_color (widget, "accent_bg_color");
  self->line = trc_color_fade (self->foreground, high_contrast ? 0.5f : 0.15f);
  self->faint_line = trc_color_fade (self->foreground, high_contrast ? 0.25f : 0.07f);
  self->band = trc_color_fade (self->foreground, 0.05f);

  self->style = (TrcStyle){ self->foreground.green > 0.5f, high_contrast };
  for (guint i = 0; i < TRC_N_COLORS; i++)
    {
      TrcTones tones = trc_palette_get_tones (i, self->style);

      self->palette[i] = tones.fill;
      self->strong_palette[i] = tones.strong;
      self->muted_palette[i] = tones.muted;
      self->label_colors[i] = tones.label;
    }

  self->text = trc_pen_new (widget, self->foreground, PANGO_WEIGHT_NORMAL);
  self->bold_text = trc_pen_new (widget, self->foreground, PANGO_WEIGHT_BOLD);
  self->dim_text = trc_pen_new (
      widget, trc_color_fade (self->foreground, high_contrast ? 0.9f : 0.62f), PANGO_WEIGHT_NORMAL);
  self->faint_text = trc_pen_new (
      widget, trc_color_fade (self->foreground, high_contrast ? 0.65f : 0.4f), PANGO_WEIGHT_NORMAL);
  self->bar_text = trc_pen_new (widget, self->label_colors[TRC_COLOR_NEUTRAL], PANGO_WEIGHT_NORMAL);
  self->wait_text = trc_pen_new (widget, self->label_colors[TRC_COLOR_WAIT], PANGO_WEIGHT_NORMAL);
  self->white_text = trc_pen_new (widget, (GdkRGBA){ 1, 1, 1, 1 }, PANGO_WEIGHT_NORMAL);
  self->accent_text = trc_pen_new (widget, trc_compat_get_named_color (widget, "accent_fg_color"),
                                   PANGO_WEIGHT_BOLD);
  self->lane_height = trc_pen_get_height (self->text) + 3;
  return self;
}

TrcTheme *
trc_theme_ensure (TrcTheme **theme, GtkWidget *widget)
{
  gboolean high_contrast = adw_style_manager_get_high_contrast (adw_style_manager_get_default ());
  GdkRGBA foreground = trc_compat_get_foreground (widget);
  GdkRGBA accent = trc_compat_get_named_color (widget, "accent_color");
  const CachedTheme *old = (CachedTheme *) *theme;
  TrcTheme *fresh;

  if (old != NULL && gdk_rgba_equal (&foreground, &old->theme.foreground) &&
      gdk_rgba_equal (&accent, &old->theme.accent) &&
      old->theme.style.is_high_contrast == high_contrast &&
      old->theme.scale == gtk_widget_get_scale_factor (widget) &&
      old->font_serial == pango_context_get_serial (gtk_widget_get_pango_context (widget)))
    return *theme;

  /* The new theme is made before the old is freed, so that callers can tell a change by the
   * address. */
  fresh = new_theme (widget, high_contrast);
  g_clear_pointer (theme, trc_theme_free);
  return *theme = fresh;
}

void
trc_theme_free (TrcTheme *self)
{
  trc_pen_free (self->text);
  trc_pen_free (self->bold_text);
  trc_pen_free (self->dim_text);
  trc_pen_free (self->faint_text);
  trc_pen_free (self->bar_text);
  trc_pen_free (self->wait_text);
  trc_pen_free (self->white_text);
  trc_pen_free (self->accent_text);
  for (guint i = 0; i < TRC_N_COLORS; i++)
    g_clear_object (&self->diamonds[i]);
  for (guint i = 0; i < TRC_N_SIGNS; i++)
    g_clear_object (&self->signs[i]);
  g_free (self);
}

TrcPen *
trc_theme_get_label_pen (const TrcTheme *self, guint color)
{
  return color == TRC_COLOR_WAIT                  ? self->wait_text
         : self->label_colors[color].green > 0.5f ? self->white_text
                                                  : self->bar_text;
}

void
trc_fill (GtkSnapshot *snapshot, GdkRGBA color, graphene_rect_t box)
{
  if (box.size.width > 0 && box.size.height > 0)
    gtk_snapshot_append_color (snapshot, &color, &box);
}

void
trc_fill_rounded (GtkSnapshot *snapshot, GdkRGBA color, graphene_rect_t box, float radius)
{
  g_autoptr (GskRenderNode) fill = gsk_color_node_new (&color, &box);
  g_autoptr (GskRenderNode) clipped = NULL;
  GskRoundedRect outline;

  clipped =
      gsk_rounded_clip_node_new (fill, gsk_rounded_rect_init_from_rect (&outline, &box, radius));
  gtk_snapshot_append_node (snapshot, clipped);
}

void
trc_outline (GtkSnapshot *snapshot, GdkRGBA color, graphene_rect_t box, float radius, float width)
{
  GskRoundedRect outline;

  gtk_snapshot_append_border (snapshot, gsk_rounded_rect_init_from_rect (&outline, &box, radius),
                              (float[]){ width, width, width, width },
                              (GdkRGBA[]){ color, color, color, color });
}

void
trc_theme_draw_bar (const TrcTheme *self, GtkSnapshot *snapshot, guint color, graphene_rect_t box)
{
  trc_fill_rounded (snapshot, self->palette[color], box, TRC_BAR_RADIUS);
  if (self->style.is_high_contrast)
    trc_outline (snapshot, self->strong_palette[color], box, TRC_BAR_RADIUS, 1);
}

int
trc_theme_get_diamond_size (const TrcTheme *self)
{
  return self->lane_height / 4 * 2;
}

static GdkTexture *
new_diamond (GdkRGBA color, int size)
{
  gsize stride = (gsize) size * 4;
  guchar *pixels = g_malloc (stride * (gsize) size);
  g_autoptr (GBytes) bytes = g_bytes_new_take (pixels, stride * (gsize) size);
  double radius = size / 2.0;

  for (int y = 0; y < size; y++)
    for (int x = 0; x < size; x++)
      {
        double inside = radius - fabs (x + 0.5 - radius) - fabs (y + 0.5 - radius) + 0.5;

        *pixels++ = (guchar) (255 * color.red);
        *pixels++ = (guchar) (255 * color.green);
        *pixels++ = (guchar) (255 * color.blue);
        *pixels++ = (guchar) (255 * CLAMP (inside, 0, 1));
      }

  return gdk_memory_texture_new (size, size, GDK_MEMORY_R8G8B8A8, bytes, stride);
}

void
trc_theme_draw_diamond (TrcTheme *self, GtkSnapshot *snapshot, guint color, double x, double y)
{
  int size = trc_theme_get_diamond_size (self);
  graphene_rect_t box = trc_rect (round (x - size / 2.0), round (y - size / 2.0), size, size);

  if (self->diamonds[color] == NULL)
    {
      self->diamonds[color] = new_diamond (self->strong_palette[color], size * self->scale);
      trc_texture_set_shape (self->diamonds[color],
                             (TrcShape){ "M6 0 12 6 6 12 0 6z", self->strong_palette[color] });
    }

  gtk_snapshot_append_texture (snapshot, self->diamonds[color], &box);
}

/* The path must be one polygon. */
static GdkTexture *
new_sign (TrcShape shape, int scale)
{
  int size = TRC_SHAPE_SIZE * scale, stride = size * 4;
  gsize n_bytes = (gsize) stride * (gsize) size;
  guchar *pixels = g_malloc0 (n_bytes);
  g_autoptr (GBytes) bytes = g_bytes_new_take (pixels, n_bytes);
  cairo_surface_t *surface =
      cairo_image_surface_create_for_data (pixels, CAIRO_FORMAT_ARGB32, size, size, stride);
  cairo_t *cr = cairo_create (surface);
  GdkTexture *texture;

  cairo_scale (cr, scale, scale);
  for (char *rest = (char *) shape.path + 1; *rest != 'z';)
    {
      double x = g_ascii_strtod (rest, &rest);

      cairo_line_to (cr, x, g_ascii_strtod (rest, &rest));
    }

  gdk_cairo_set_source_rgba (cr, &shape.color);
  cairo_fill (cr);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);

  texture = gdk_memory_texture_new (size, size, GDK_MEMORY_DEFAULT, bytes, (gsize) stride);
  trc_texture_set_shape (texture, shape);
  return texture;
}

/* These are paths, and not icons of the desktop, so that an exported SVG has them as vectors. */
void
trc_theme_draw_sign (TrcTheme *self, GtkSnapshot *snapshot, TrcSign sign, double x, double y)
{
  static const char *const paths[] = {
    [TRC_SIGN_FOLDED] = "M4.5 1.5 9 6 4.5 10.5 3.4 9.4 6.8 6 3.4 2.6z",
    [TRC_SIGN_UNFOLDED] = "M1.5 4.5 6 9 10.5 4.5 9.4 3.4 6 6.8 2.6 3.4z",
    [TRC_SIGN_PIN] = "M3 1 9 1 9 2 8 2 8 5 10 7 10 8 6.7 8 6 12 5.3 8 2 8 2 7 4 5 4 2 3 2z",
  };
  graphene_rect_t box = trc_rect (round (x - TRC_SHAPE_SIZE / 2.0),
                                  round (y - TRC_SHAPE_SIZE / 2.0), TRC_SHAPE_SIZE, TRC_SHAPE_SIZE);

  if (self->signs[sign] == NULL)
    self->signs[sign] =
        new_sign ((TrcShape){ paths[sign], trc_color_fade (self->foreground, 0.7f) }, self->scale);

  gtk_snapshot_append_texture (snapshot, self->signs[sign], &box);
}

graphene_rect_t
trc_draw_pill (GtkSnapshot *snapshot,
               TrcPen *pen,
               GdkRGBA color,
               const char *text,
               double x,
               graphene_rect_t room)
{
  double width = trc_pen_measure (pen, text) + 2 * PILL_PADDING;
  double height = trc_pen_get_height (pen) + 2;
  double left =
      round (MAX (room.origin.x, MIN (x - width / 2, room.origin.x + room.size.width - width)));
  double top = round (room.origin.y + (room.size.height - height) / 2);

  trc_fill_rounded (snapshot, color, trc_rect (left, top, width, height), 5);
  trc_pen_draw (pen, snapshot, text, trc_rect (left + PILL_PADDING, top, width, height));
  return trc_rect (left, top, width, height);
}
