/* Under any cap on memory, tracery-cli gives the right answer or says that it ran out.
 *
 * A sanitizer has its own heap, and cannot start under a cap. So in such a build this is skipped,
 * unless PLAIN_CLI names a tracery-cli without one, as it does in CI. */

#include "document/trc-specimens.h"

#define N_STEPS 600000
#define EXIT_SKIPPED 77

/* It ends with how many runs were right, and how many ran out. */
#define FUNCTIONS                                                                            \
  "cli=${PLAIN_CLI:-$TRACERY_CLI}; right=0; short=0\n"                                       \
  "answer () { for c in info report; do \"$@\" \"$cli\" $c --json t || return; done; }\n"    \
  "expected=$(answer 2>/dev/null | cksum)\n"                                                 \
  "try () {\n"                                                                               \
  "  status=0; got=$(answer \"$PRLIMIT\" \"$@\" 2>err | cksum) || status=$?\n"               \
  "  if [ $status = 0 ] && [ \"$got\" = \"$expected\" ]; then right=$((right + 1))\n"        \
  "  elif [ $status = 1 ] && grep -q 'not enough memory\\|not be unpacked\\|allocate' err\n" \
  "  then short=$((short + 1))\n"                                                            \
  "  else echo \"$*: status $status\" >&2; cat err >&2; exit 1; fi\n"                        \
  "}\n"

/* Without the file there is no room to spill to. The libraries' own data take about 2 MB. */
static void
assert_survives (const TrcFolder *folder)
{
  g_autofree char *with_disk = trc_folder_run_ok (
      folder,
      FUNCTIONS "for mb in 64 24 12 6; do try --data=${mb}000000; done; echo $right $short");
  g_autofree char *without = trc_folder_run_ok (
      folder, FUNCTIONS "for mb in 900 64 32 16 8 4; do try --data=${mb}000000 --fsize=1000; done\n"
                        "for mb in 400 200 130 90; do try --as=${mb}000000; done\n"
                        "echo $((short > 0))");

  assert_string_equal (with_disk, "4 0\n");
  assert_string_equal (without, "1\n");
}

static void
test_a_specimen (void **state)
{
  g_autoptr (TrcFolder) folder = trc_specimen_save (*state, N_STEPS, "work");

  assert_survives (folder);
}

/* The state is a script that writes the trace. */
static void
test_a_profile (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();

  g_free (trc_folder_run_ok (folder, *state));
  assert_survives (folder);
}

/* Converting takes more than loading, so some of these caps are met while the draft is there. */
static void
test_no_draft_is_left (void **state)
{
  g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[1], N_STEPS / 4, "work");

  assert_made_string (
      trc_folder_run_ok (folder,
                         "for mb in $(seq 6 2 40); do\n"
                         "  \"$PRLIMIT\" --data=${mb}000000 --fsize=1000 "
                         "\"${PLAIN_CLI:-$TRACERY_CLI}\" convert --to ctf -o out t 2>&1 || true\n"
                         "done | grep -c 'not enough memory' >/dev/null; ls -A"),
      "t\n");
}

#define PROFILE_TEST(name, script)                           \
  {                                                          \
    name, test_a_profile, .initial_state = (void *) (script) \
  }

int
main (void)
{
  struct CMUnitTest tests[TRC_N_SPECIMENS + 6] = {
    cmocka_unit_test (test_no_draft_is_left),
    PROFILE_TEST ("folded", "seq 100000 | sed 's/.*/main;load;f& 3/' >t"),
    PROFILE_TEST ("perf-script", "seq 200000 | sed 's/.*/app 7 &.000001: 1000 cpu-clock:\\n"
                                 "\\t40 work+0x1 (\\/bin\\/app)\\n/' >t"),
    PROFILE_TEST ("cpuprofile",
                  "ones=$(seq 600000 | sed s/.*/1/ | paste -sd,)\n"
                  "echo '{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"work\"}}],"
                  "\"startTime\":0,\"samples\":['$ones'],\"timeDeltas\":['$ones']}' >t"),

    /* A sample type; samples at location 1; that location, its function, and the strings. */
    PROFILE_TEST ("pprof", "{ printf '\\n\\4\\10\\1\\20\\2'\n"
                           "  printf '\\22\\4\\10\\1\\20\\3%.0s' $(seq 600000)\n"
                           "  printf '\\42\\6\\10\\1\\42\\2\\10\\1\\52\\4\\10\\1\\20\\3'\n"
                           "  printf '\\62\\0\\62\\7samples\\62\\5count\\62\\4work'; } >t"),
    PROFILE_TEST (
        "gzip",
        "seq 400000 | sed 's/.*/{\"ph\":\"X\",\"name\":\"a\",\"ts\":&,\"dur\":1}/' | gzip -1 >t"),
  };

#ifdef __SANITIZE_ADDRESS__
  if (g_getenv ("PLAIN_CLI") == NULL)
    return EXIT_SKIPPED;
#endif

  for (gsize i = 0; i < TRC_N_SPECIMENS; i++)
    tests[i + 6] = (struct CMUnitTest){ trc_specimens[i].format, test_a_specimen,
                                        .initial_state = (void *) &trc_specimens[i] };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
