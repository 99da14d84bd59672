#include "ui/canvas/trc-palette.h"

#include <math.h>

#include "analysis/frames/trc-phases.h"

/* The hues of names, in degrees of Oklch, from orange round to pink. */
#define FIRST_HUE 66.0
#define LAST_HUE 334.0

/* At 60 Hz this is a tenth of a second, which everybody notices. */
#define VERY_SLOW_BUDGETS 6

/* The lightness of an ordinary bar. */
#define LIGHT 0.80
#define DARK 0.69

/* White is more readable than black on a fill that is darker than this. */
#define WHITE_LABEL_LIGHTNESS 0.59

typedef struct
{
  double hue;
  double chroma;
  double lightness[2];               /* In light and in dark. */
  double high_contrast_lightness[2]; /* 0 where it is the usual. */
} Recipe;

/* States differ in lightness as well as in hue, for those who cannot tell red from green. */
static const Recipe recipes[TRC_N_COLORS] = {
  [TRC_COLOR_CYCLE] = { 255, 0.11, { 0.78, 0.68 } },
  [TRC_COLOR_UPDATE] = { 92, 0.13, { 0.85, 0.78 } },
  [TRC_COLOR_STYLE] = { 340, 0.11, { 0.82, 0.74 } },
  [TRC_COLOR_LAYOUT] = { 302, 0.14, { 0.74, 0.66 } },
  [TRC_COLOR_PAINT] = { 158, 0.13, { 0.76, 0.66 } },
  [TRC_COLOR_RECORD] = { 128, 0.14, { 0.85, 0.78 } },
  [TRC_COLOR_RENDER] = { 205, 0.10, { 0.83, 0.75 } },
  [TRC_COLOR_PRESENT] = { 62, 0.12, { 0.78, 0.70 } },
  [TRC_COLOR_WAIT] = { 270, 0.006, { 0.885, 0.42 }, { 0.87, 0.43 } },

  [TRC_COLOR_RUNNING] = { 158, 0.14, { 0.69, 0.66 } },
  [TRC_COLOR_RUNNABLE] = { 82, 0.15, { 0.83, 0.81 } },
  [TRC_COLOR_BLOCKED] = { 295, 0.11, { 0.77, 0.66 } },

  [TRC_COLOR_GOOD] = { 250, 0.07, { 0.78, 0.52 }, { 0.74, 0.455 } },
  [TRC_COLOR_SLOW] = { 25, 0.14, { 0.73, 0.77 }, { 0.73, 0.47 } },
  [TRC_COLOR_VERY_SLOW] = { 25, 0.21, { 0.56, 0.67 }, { 0.46, 0.72 } },

  [TRC_COLOR_NEUTRAL] = { 270, 0.015, { LIGHT, DARK } },
  [TRC_COLOR_INFO] = { 252, 0.11, { LIGHT, DARK } },
  [TRC_COLOR_WARNING] = { 75, 0.13, { LIGHT, 0.76 } },
  [TRC_COLOR_ERROR] = { 25, 0.17, { 0.74, DARK } },
  [TRC_COLOR_NOTE] = { 97, 0.11, { 0.94, 0.82 } },
};

static float
encode_srgb (double linear)
{
  linear = CLAMP (linear, 0, 1);
  return (float) (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow (linear, 1 / 2.4) - 0.055);
}

/* In Oklch equal lightness looks equal, so one text colour is readable on every hue. */
static GdkRGBA
from_oklch (double lightness, double chroma, double hue)
{
  double a = chroma * cos (hue * G_PI / 180), b = chroma * sin (hue * G_PI / 180);
  double l = pow (lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  double m = pow (lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  double s = pow (lightness - 0.0894841775 * a - 1.2914855480 * b, 3);

  return (GdkRGBA){
    encode_srgb (4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
    encode_srgb (-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
    encode_srgb (-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s),
    1,
  };
}

static Recipe
get_recipe (guint color)
{
  /* Neighbouring hues alternate in shade, which keeps them apart. */
  double shade = color % 2 == 0 ? 0.03 : -0.03;

  if (color >= TRC_N_NAME_COLORS)
    return recipes[color];

  return (Recipe){ FIRST_HUE + (LAST_HUE - FIRST_HUE) * color / (TRC_N_NAME_COLORS - 1),
                   0.10,
                   { LIGHT + shade, DARK + shade } };
}

static double
choose_lightness (const Recipe *recipe, TrcStyle style)
{
  double usual = recipe->lightness[style.is_dark];
  double own = recipe->high_contrast_lightness[style.is_dark];

  return !style.is_high_contrast ? usual : own > 0 ? own : usual + (style.is_dark ? 0.05 : 0.01);
}

TrcTones
trc_palette_get_tones (guint color, TrcStyle style)
{
  Recipe recipe = get_recipe (color);
  double lightness = choose_lightness (&recipe, style);
  double strong = style.is_dark ? MAX (lightness, 0.66)
                                : MIN (lightness - 0.17, 0.63) - 0.11 * style.is_high_contrast;
  float label = lightness < WHITE_LABEL_LIGHTNESS ? 1 : 0;
  gboolean is_state_or_verdict = color >= TRC_COLOR_RUNNING && color <= TRC_COLOR_VERY_SLOW;
  TrcTones tones = {
    .fill = from_oklch (lightness, recipe.chroma, recipe.hue),
    .label = { label, label, label, 1 },
    .strong = from_oklch (strong, MIN (recipe.chroma * 1.2, 0.21), recipe.hue),
    .muted = from_oklch (style.is_dark ? 0.60 : 0.755, recipe.chroma * 0.62, recipe.hue),
  };

  if (color == TRC_COLOR_VERY_SLOW)
    tones.strong = tones.fill;

  if (color == TRC_COLOR_WAIT)
    {
      tones.muted = tones.fill;
      if (!style.is_high_contrast)
        tones.label = from_oklch (style.is_dark ? 0.88 : 0.40, 0, 0);
    }
  else if (style.is_high_contrast)
    tones.muted = tones.strong;
  else if (is_state_or_verdict)
    tones.muted = tones.fill;

  return tones;
}

guint
trc_color_for_name (const TrcName *name)
{
  TrcThreadState state = trc_thread_state_from_name (name->text);
  TrcPhase phase = trc_get_phase (name);

  G_STATIC_ASSERT (TRC_COLOR_WAIT - TRC_COLOR_CYCLE == TRC_PHASE_IDLE - TRC_PHASE_CYCLE);

  if (state != TRC_THREAD_UNKNOWN)
    return trc_color_for_state (state);
  if (phase != TRC_PHASE_NONE)
    return TRC_COLOR_CYCLE + phase - TRC_PHASE_CYCLE;

  return name->hash % TRC_N_NAME_COLORS;
}

guint
trc_color_for_event (const TrcName *name)
{
  if (g_str_equal (name->text, "error") || g_str_equal (name->text, "critical"))
    return TRC_COLOR_ERROR;
  if (g_str_equal (name->text, "warning"))
    return TRC_COLOR_WARNING;

  return g_str_equal (name->text, "debug") ? TRC_COLOR_NEUTRAL : TRC_COLOR_INFO;
}

guint
trc_color_for_state (TrcThreadState state)
{
  static const guint colors[TRC_N_THREAD_STATES] = {
    [TRC_THREAD_UNKNOWN] = TRC_COLOR_NEUTRAL,   [TRC_THREAD_RUNNING] = TRC_COLOR_RUNNING,
    [TRC_THREAD_RUNNABLE] = TRC_COLOR_RUNNABLE, [TRC_THREAD_SLEEPING] = TRC_COLOR_WAIT,
    [TRC_THREAD_BLOCKED] = TRC_COLOR_BLOCKED,
  };

  return colors[state];
}

guint
trc_color_for_slow_frame (gint64 length_ns, gint64 budget_ns, gint64 worst_ns)
{
  return length_ns / VERY_SLOW_BUDGETS >= budget_ns || length_ns >= worst_ns / 3 * 2
             ? TRC_COLOR_VERY_SLOW
             : TRC_COLOR_SLOW;
}
