#include <math.h>

#include "support/trc-test.h"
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

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_zoom_holds_its_anchor_down_to_nanoseconds),
    cmocka_unit_test (test_small_pans_add_up),
    cmocka_unit_test (test_a_view_stays_in_its_bounds),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
