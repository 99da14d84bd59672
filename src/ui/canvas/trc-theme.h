/* The colours, pens and sizes that a widget draws a trace with, for its current style, font and
 * scale. */

#pragma once

#include "ui/canvas/trc-palette.h"
#include "ui/canvas/trc-pen.h"

#define TRC_BAR_RADIUS 3

typedef enum
{
  TRC_SIGN_FOLDED,
  TRC_SIGN_UNFOLDED,
  TRC_SIGN_PIN,
  TRC_N_SIGNS
} TrcSign;

typedef struct
{
  GtkWidget *widget;
  int scale;
  int lane_height;
  TrcStyle style;

  GdkRGBA foreground;
  GdkRGBA background;
  GdkRGBA accent;
  GdkRGBA accent_fill;
  GdkRGBA line;
  GdkRGBA faint_line;
  GdkRGBA band;

  /* The TrcTones of each colour. */
  GdkRGBA palette[TRC_N_COLORS];
  GdkRGBA strong_palette[TRC_N_COLORS];
  GdkRGBA muted_palette[TRC_N_COLORS];
  GdkRGBA label_colors[TRC_N_COLORS];

  TrcPen *text;
  TrcPen *bold_text;
  TrcPen *dim_text;
  TrcPen *faint_text; /* On marks that a filter dims. */
  TrcPen *bar_text;   /* On any colour but those of waits and verdicts. */
  TrcPen *wait_text;
  TrcPen *white_text;
  TrcPen *accent_text; /* On @accent_fill. */

  GdkTexture *diamonds[TRC_N_COLORS];
  GdkTexture *signs[TRC_N_SIGNS];
} TrcTheme;

/* Returns *@theme, after replacing it if it is NULL or the style of @widget has changed. */
TrcTheme *trc_theme_ensure (TrcTheme **theme, GtkWidget *widget);
void trc_theme_free (TrcTheme *self);

/* The pen that is readable on a bar of @color. */
TrcPen *trc_theme_get_label_pen (const TrcTheme *self, guint color);

static inline GdkRGBA
trc_color_fade (GdkRGBA color, float alpha)
{
  color.alpha *= alpha;
  return color;
}

static inline graphene_rect_t
trc_rect (double x, double y, double width, double height)
{
  return (graphene_rect_t){ { (float) x, (float) y }, { (float) width, (float) height } };
}

void trc_fill (GtkSnapshot *snapshot, GdkRGBA color, graphene_rect_t box);
void trc_fill_rounded (GtkSnapshot *snapshot, GdkRGBA color, graphene_rect_t box, float radius);
void
trc_outline (GtkSnapshot *snapshot, GdkRGBA color, graphene_rect_t box, float radius, float width);

/* Draws a rounded bar, which has an outline in high contrast. */
void
trc_theme_draw_bar (const TrcTheme *self, GtkSnapshot *snapshot, guint color, graphene_rect_t box);

int trc_theme_get_diamond_size (const TrcTheme *self);
void
trc_theme_draw_diamond (TrcTheme *self, GtkSnapshot *snapshot, guint color, double x, double y);

/* Draws a small icon, centred on the point. */
void trc_theme_draw_sign (TrcTheme *self, GtkSnapshot *snapshot, TrcSign sign, double x, double y);

/* Draws @text on a rounded patch, centred on @x if that keeps it inside @room. Returns the patch.
 */
graphene_rect_t trc_draw_pill (GtkSnapshot *snapshot,
                               TrcPen *pen,
                               GdkRGBA color,
                               const char *text,
                               double x,
                               graphene_rect_t room);
