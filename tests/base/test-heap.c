/* The parts of the heap. cli/test-memory tries the whole, in a program without a sanitizer. */

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/trc-budget.h"
#include "base/trc-spill.h"
#include "formats/trc-ctf-fixture.h"

#define N_BLOCKS 200
#define MIB ((gsize) 1 << 20)

static gsize
measure_disk (const TrcSpill *spill)
{
  struct stat status;

  assert_int_equal (fstat (spill->fd, &status), 0);
  assert_int_equal (status.st_nlink, 0);
  return (gsize) status.st_blocks * 512;
}

static void
assert_filled (const guint8 *memory, gsize size, guint8 byte)
{
  assert_true (size == 0 || (memory[0] == byte && memcmp (memory, memory + 1, size - 1) == 0));
}

/* The same steps on several threads: no block may overlap another. */
static void
churn (guint seed, gpointer spill)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  guint8 *blocks[N_BLOCKS] = { NULL };

  for (guint step = 0; step < 20 * N_BLOCKS; step++)
    {
      guint i = (guint) g_rand_int_range (random, 0, N_BLOCKS);
      gsize size = g_rand_int (random) % (1u << g_rand_int_range (random, 0, 19));
      gsize alignment = step % 4 == 0 ? 1u << g_rand_int_range (random, 3, 14) : 0;
      gboolean is_zeroed;

      if (blocks[i] != NULL)
        {
          assert_filled (blocks[i], trc_spill_get_size (blocks[i]), (guint8) (i + seed));
          trc_spill_free (spill, blocks[i]);
        }

      blocks[i] = trc_spill_alloc (spill, size, alignment, &is_zeroed);
      assert_true (trc_spill_holds (spill, blocks[i]));
      assert_int_equal ((guintptr) blocks[i] % MAX (alignment, 16), 0);
      assert_true (trc_spill_get_size (blocks[i]) >= size);
      assert_filled (blocks[i], is_zeroed ? size : 0, 0);
      memset (blocks[i], (guint8) (i + seed), trc_spill_get_size (blocks[i]));
    }
}

static void
test_blocks_keep_what_they_hold (void **state)
{
  TrcSpill spill = TRC_SPILL_INIT;

  assert_false (trc_spill_holds (&spill, NULL));
  trc_run_jobs (4, churn, &spill, NULL);
  assert_false (trc_spill_holds (&spill, &spill));
}

static void
test_a_large_block_gives_the_disk_back (void **state)
{
  TrcSpill spill = TRC_SPILL_INIT;
  char *block = trc_spill_alloc (&spill, 100 * MIB, 0, NULL);

  assert_in_range (measure_disk (&spill), 100 * MIB, 115 * MIB);
  trc_spill_free (&spill, block);
  assert_in_range (measure_disk (&spill), 0, 5 * MIB);

  assert_ptr_equal (trc_spill_alloc (&spill, 100 * MIB, 0, NULL), block);
  assert_in_range (measure_disk (&spill), 100 * MIB, 115 * MIB);
}

static void
test_a_full_disk_is_a_refusal (void **state)
{
  TrcSpill spill = TRC_SPILL_INIT;
  struct rlimit usual;

  signal (SIGXFSZ, SIG_IGN);
  getrlimit (RLIMIT_FSIZE, &usual);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 10 * MIB, usual.rlim_max });
  assert_null (trc_spill_alloc (&spill, 11 * MIB, 0, NULL));
  assert_non_null (trc_spill_alloc (&spill, MIB, 0, NULL));
  setrlimit (RLIMIT_FSIZE, &usual);

  assert_null (trc_spill_alloc (&spill, G_MAXSIZE, 0, NULL));
}

static void
test_the_lowest_cgroup_counts (void **state)
{
  g_autoptr (TrcFolder) root = trc_folder_new ();

  trc_folder_write (root, "user/memory.max", "5000\n", -1);
  trc_folder_write (root, "user/app/memory.max", "max\n", -1);
  trc_folder_write (root, "user/job/memory.high", "3000\n", -1);
  trc_folder_write (root, "memory/memory.limit_in_bytes", "7000\n", -1);

  assert_int_equal (trc_find_cgroup_limit ("0::/user/app\n", root), 5000);
  assert_int_equal (trc_find_cgroup_limit ("0::/user/job\n", root), 3000);
  assert_int_equal (trc_find_cgroup_limit ("0::/other\n1:cpu:/user\n", root), G_MAXUINT64);

  /* A container sees its own cgroup at the root, under the name that its host has for it. */
  assert_int_equal (trc_find_cgroup_limit ("4:memory:/docker/1f3a\n0::/\n", root), 7000);
}

static void
test_a_block_counts_against_the_machine (void **state)
{
  gsize memory = (gsize) sysconf (_SC_PHYS_PAGES) * (gsize) getpagesize ();

  assert_true (trc_budget_measure (0).of_resident > 0);
  assert_true (trc_budget_measure (0).of_resident < 1);
  assert_true (trc_budget_measure (memory).of_resident > 1);
  assert_int_equal (trc_budget_measure (memory).room, 0);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_blocks_keep_what_they_hold),
    cmocka_unit_test (test_a_large_block_gives_the_disk_back),
    cmocka_unit_test (test_a_full_disk_is_a_refusal),
    cmocka_unit_test (test_the_lowest_cgroup_counts),
    cmocka_unit_test (test_a_block_counts_against_the_machine),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
