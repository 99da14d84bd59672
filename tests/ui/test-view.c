#include <math.h>

#include "support/trc-test.h"
#include "ui/canvas/trc-plot.h"
#include "ui/trc-view.h"

/* Far enough from zero that a double is 256 ns coarse. */
static const TrcRange bounds = { 1800000000000000000, 1800003600000000000 };

static void
test_zoom_holds_its_anchor_down_to_nanoseconds (void **state)
{
  TrcView view = trc_view_from_range (bounds);
  gint64 anchor_ns = trc_view_get_time (view, 0.3);

  for (int i = 0; i < 100; i++)
    {
      view = trc_view_zoom (view, 1.5, 0.3, bounds);
      assert_int_equal (trc_view_get_time (view, 0.3), anchor_ns);
    }

  assert_true (view.length_ns == 10);
  assert_true (fabs (trc_view_locate (&view, anchor_ns + 1) - 0.4) < 0.01);
}

static void
test_small_pans_add_up (void **state)
{
  TrcView view = { bounds.begin_ns, 0, 10 };

  for (int i = 0; i < 1000; i++)
    view = trc_view_pan (view, 0.001, bounds);

  assert_int_equal (trc_view_get_time (view, 0), bounds.begin_ns + 10);
}

static void
test_a_view_stays_in_its_bounds (void **state)
{
  TrcView view = { bounds.begin_ns + 500, 0, 1000 };

  assert_int_equal (trc_view_pan (view, -1e30, bounds).begin_ns, bounds.begin_ns);
  assert_int_equal (trc_view_to_range (trc_view_pan (view, 1e30, bounds)).end_ns, bounds.end_ns);
  assert_true (
      trc_range_equal (trc_view_to_range (trc_view_zoom (view, 1e-20, 0.9, bounds)), bounds));
}

static const TrcStyle styles[] = { { FALSE, FALSE },
                                   { TRUE, FALSE },
                                   { FALSE, TRUE },
                                   { TRUE, TRUE } };

static double
to_linear (float value)
{
  return value <= 0.04045 ? value / 12.92 : pow ((value + 0.055) / 1.055, 2.4);
}

/* As WCAG 2 defines it. */
static double
get_contrast (GdkRGBA a, GdkRGBA b)
{
  double x =
      0.2126 * to_linear (a.red) + 0.7152 * to_linear (a.green) + 0.0722 * to_linear (a.blue);
  double y =
      0.2126 * to_linear (b.red) + 0.7152 * to_linear (b.green) + 0.0722 * to_linear (b.blue);

  return (MAX (x, y) + 0.05) / (MIN (x, y) + 0.05);
}

static guint
check_least (const char *what, guint color, TrcStyle style, double value, double least)
{
  if (value < least)
    print_error ("%s of colour %u (dark %d, high contrast %d): %.3f is below %.3f\n", what, color,
                 style.is_dark, style.is_high_contrast, value, least);
  return value < least;
}

static void
test_the_palette_has_contrast (void **state)
{
  guint n_faults = 0;

  for (const TrcStyle *style = styles; style < styles + G_N_ELEMENTS (styles); style++)
    for (guint color = 0; color < TRC_N_COLORS; color++)
      {
        /* That of libadwaita's views. */
        float grey = style->is_dark ? 0x1e / 255.0f : 1;
        GdkRGBA background = { grey, grey, grey, 1 };
        TrcTones tones = trc_palette_get_tones (color, *style);
        gboolean is_high = style->is_high_contrast;

        n_faults += check_least ("Label", color, *style, get_contrast (tones.label, tones.fill),
                                 is_high ? 7 : 4.5);
        n_faults += check_least ("Line", color, *style, get_contrast (tones.strong, background),
                                 is_high ? 4.5 : 3);

        /* A wait is meant to recede, and a note has an outline. */
        if (color == TRC_COLOR_WAIT)
          n_faults += check_least ("Wait", color, *style, get_contrast (tones.fill, background),
                                   style->is_dark ? 1.8 : 1.35);
        if (color == TRC_COLOR_WAIT || color == TRC_COLOR_NOTE)
          continue;

        n_faults += check_least ("Bar", color, *style, get_contrast (tones.fill, background),
                                 style->is_dark ? 2 : 1.45);
        n_faults += check_least ("Crowd", color, *style, get_contrast (tones.muted, background),
                                 is_high ? 4.5 : 1.65);
      }

  assert_int_equal (n_faults, 0);
}

/* What full colour vision, protanopia and deuteranopia make of linear RGB, after Viénot, Brettel
 * and Mollon (1999). Blue stays nearly as it is. */
static const double visions[][2][2] = {
  { { 1, 0 }, { 0, 1 } },
  { { 0.112, 0.888 }, { 0.112, 0.888 } },
  { { 0.293, 0.707 }, { 0.293, 0.707 } },
};

static graphene_point3d_t
to_oklab (GdkRGBA color, const double vision[2][2])
{
  double r = vision[0][0] * to_linear (color.red) + vision[0][1] * to_linear (color.green);
  double g = vision[1][0] * to_linear (color.red) + vision[1][1] * to_linear (color.green);
  double b = to_linear (color.blue);
  double l = cbrt (0.41222 * r + 0.53633 * g + 0.05145 * b);
  double m = cbrt (0.21190 * r + 0.68070 * g + 0.10740 * b);
  double s = cbrt (0.08830 * r + 0.28172 * g + 0.62998 * b);

  return (graphene_point3d_t){ (float) (0.21045 * l + 0.79362 * m - 0.00407 * s),
                               (float) (1.97800 * l - 2.42859 * m + 0.45059 * s),
                               (float) (0.02590 * l + 0.78277 * m - 0.80868 * s) };
}

/* In Oklab, a distance of about 0.02 can just be seen. */
static guint
check_apart (guint first, guint last, guint n_visions, double least)
{
  guint n_faults = 0;

  for (const TrcStyle *style = styles; style < styles + G_N_ELEMENTS (styles); style++)
    for (guint vision = 0; vision < n_visions; vision++)
      for (guint i = first; i <= last; i++)
        for (guint k = first; k < i; k++)
          {
            graphene_point3d_t a =
                to_oklab (trc_palette_get_tones (i, *style).fill, visions[vision]);
            graphene_point3d_t b =
                to_oklab (trc_palette_get_tones (k, *style).fill, visions[vision]);

            n_faults += check_least ("Distance", i, *style,
                                     graphene_point3d_distance (&a, &b, NULL), least);
          }

  return n_faults;
}

static void
test_states_verdicts_and_phases_are_told_apart (void **state)
{
  assert_int_equal (
      check_apart (TRC_COLOR_WAIT, TRC_COLOR_BLOCKED, G_N_ELEMENTS (visions), 0.1) +
          check_apart (TRC_COLOR_GOOD, TRC_COLOR_VERY_SLOW, G_N_ELEMENTS (visions), 0.06) +
          check_apart (TRC_COLOR_CYCLE, TRC_COLOR_WAIT, 1, 0.07),
      0);
}

static guint
get_color (const char *text)
{
  return trc_color_for_name (&(TrcName){ .text = text, .length = (guint32) strlen (text) });
}

static void
test_a_meaning_has_one_colour (void **state)
{
  assert_int_equal (get_color ("Waiting for CPU"), trc_color_for_state (TRC_THREAD_RUNNABLE));
  assert_int_equal (get_color ("frameclock layout"), TRC_COLOR_LAYOUT);
  assert_int_equal (get_color ("PerformLayout"), TRC_COLOR_LAYOUT);
  assert_int_equal (get_color ("Choreographer#doFrame 191185"), TRC_COLOR_CYCLE);
  assert_int_equal (get_color ("g_main_context_iterate"), TRC_COLOR_WAIT);
  assert_int_equal (get_color ("epoll_wait"), TRC_COLOR_WAIT);
  assert_true (get_color ("polling") < TRC_N_NAME_COLORS);
}

static void
test_the_ruler_uses_the_unit_that_fits (void **state)
{
  static const struct
  {
    gint64 time_ns, step_ns;
    const char *label;
  } ticks[] = {
    { 200000, 200000, "200\u00a0µs" },
    { 1200000, 200000, "1.2\u00a0ms" },
    { 0, 200000, "0\u00a0µs" },
    { -50, 10, "−50\u00a0ns" },
    { 40000000, 20000000, "40\u00a0ms" },
    { 500000000, 500000000, "0.5\u00a0s" },
    { 26300000000, 50000000, "26.30\u00a0s" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (ticks); i++)
    {
      g_autofree char *label = trc_format_tick (ticks[i].time_ns, ticks[i].step_ns);

      assert_string_equal (label, ticks[i].label);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_zoom_holds_its_anchor_down_to_nanoseconds),
    cmocka_unit_test (test_small_pans_add_up),
    cmocka_unit_test (test_a_view_stays_in_its_bounds),
    cmocka_unit_test (test_the_palette_has_contrast),
    cmocka_unit_test (test_states_verdicts_and_phases_are_told_apart),
    cmocka_unit_test (test_a_meaning_has_one_colour),
    cmocka_unit_test (test_the_ruler_uses_the_unit_that_fits),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
