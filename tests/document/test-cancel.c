/* What a cancelled load leaks, LeakSanitizer reports when this program ends. */

#include "document/trc-tripwire.h"

#define N_STEPS 1200
#define MAX_MOMENTS 100

static void
cancel_each_format (const char *script, const char *name)
{
  for (gsize i = 0; i < TRC_N_SPECIMENS; i++)
    {
      g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[i], N_STEPS, "step");

      g_free (trc_folder_run_ok (folder, script));
      g_object_unref (trc_load_and_cancel (folder, name, MAX_MOMENTS));
    }
}

static void
test_a_plain_trace_can_be_cancelled_at_any_moment (void **state)
{
  cancel_each_format ("true", "t");
}

static void
test_unpacking_can_be_cancelled_at_any_moment (void **state)
{
  cancel_each_format ("mkdir a; zip -qr a/x.zip t; tar c t | zstd -q >a/y", "a");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_plain_trace_can_be_cancelled_at_any_moment),
    cmocka_unit_test (test_unpacking_can_be_cancelled_at_any_moment),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
