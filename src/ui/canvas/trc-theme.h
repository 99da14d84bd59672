/* The colours, pens and sizes that a widget draws a trace with, for its current style, font and
 * scale. */

#pragma once

#include "model/trc-thread.h"
#include "ui/canvas/trc-pen.h"

#define TRC_N_NAME_COLORS 24

/* Indexes of the palette. Those below TRC_N_NAME_COLORS are for names. None of them is red, which
 * is kept for errors. */
enum
{
  TRC_COLOR_NEUTRAL = TRC_N_NAME_COLORS,
  TRC_COLOR_WAIT,
  TRC_COLOR_RUNNING,
  TRC_COLOR_INFO,
  TRC_COLOR_WARNING,
  TRC_COLOR_ERROR,
  TRC_COLOR_NOTE,
  TRC_N_COLORS,
};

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

  GdkRGBA foreground;
  GdkRGBA background;
  GdkRGBA accent;
  GdkRGBA accent_fill;
  GdkRGBA line;
  GdkRGBA faint_line;
  GdkRGBA band;
  GdkRGBA palette[TRC_N_COLORS];
  GdkRGBA strong_palette[TRC_N_COLORS]; /* For lines and small shapes. */

  TrcPen *text;
  TrcPen *bold_text;
  TrcPen *dim_text;
  TrcPen *faint_text;  /* On marks that a filter dims. */
  TrcPen *bar_text;    /* On a colour of the palette. */
  TrcPen *accent_text; /* On @accent_fill. */

  GdkTexture *diamonds[TRC_N_COLORS];
  GdkTexture *signs[TRC_N_SIGNS];
} TrcTheme;

/* Returns *@theme, after replacing it if it is NULL or the style of @widget has changed. */
TrcTheme *trc_theme_ensure (TrcTheme **theme, GtkWidget *widget);
void trc_theme_free (TrcTheme *self);

/* A name keeps its colour across rows, traces and runs. */
static inline guint
trc_color_for_name (const TrcName *name)
{
  return name->hash % TRC_N_NAME_COLORS;
}

/* From green to purple only: as thin lines the yellows look muddy. */
static inline guint
trc_color_for_counter (const char *category)
{
  return TRC_N_NAME_COLORS / 3 + g_str_hash (category) % (TRC_N_NAME_COLORS / 2);
}

/* For an instant on a row of events: a log's severity, else a neutral colour. */
guint trc_color_for_event (const TrcName *name);

/* For the state of a thread. */
guint trc_color_for_state (TrcThreadState state);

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
