/* For tests that run tracery-cli in a folder of their own. */

#pragma once

#include <glib/gstdio.h>

#include "formats/trc-ctf-fixture.h"

#define run_cli(...) trc_test_run ("TRACERY_CLI", __VA_ARGS__, NULL)
#define TEST(func) cmocka_unit_test_setup_teardown (func, enter_folder, leave_folder)

static inline int
enter_folder (void **state)
{
  *state = trc_folder_new ();
  return g_chdir (*state);
}

static inline int
leave_folder (void **state)
{
  int status = g_chdir ("/");

  trc_folder_free (*state);
  return status;
}

static inline char *
take_text (TrcOutcome given, gboolean of_errors)
{
  g_auto (TrcOutcome) outcome = given;

  if (outcome.status != 0)
    fail_msg ("Exit status %d: %s", outcome.status, outcome.err);

  return g_strdup (of_errors ? outcome.err : outcome.out);
}

static inline void
assert_has (char *made, const char *part)
{
  g_autofree char *text = made;

  assert_contains (text, part);
}
