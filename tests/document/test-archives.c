/* Archives that are damaged, or made to do harm. */

#include <zstd.h>

#include "document/trc-specimens.h"

#define BLOCK_SIZE ((gsize) 512)
#define TRACE "[{\"ph\":\"i\",\"name\":\"tick\",\"ts\":1}]"

/* AddressSanitizer needs too much address space for the kernel's cap, and has one of its own. */
#ifdef __SANITIZE_ADDRESS__
#define CAP_MEMORY "ASAN_OPTIONS=hard_rss_limit_mb=600:quarantine_size_mb=16 $PRLIMIT"
#else
#define CAP_MEMORY "$PRLIMIT --data=400000000"
#endif

typedef enum
{
  TAR_FILE = '0',
  TAR_HARD_LINK = '1',
  TAR_SYMBOLIC_LINK = '2',
  TAR_FIFO = '6',
  TAR_LONG_NAME = 'L',
} TarType;

static void
add_header (GString *tar, TarType type, const char *name, const char *target, gsize size)
{
  char header[BLOCK_SIZE] = { 0 };
  guint sum = 0;

  g_strlcpy (header, name, 100);
  g_snprintf (header + 124, 12, "%011o", (guint) size);
  memset (header + 148, ' ', 8);
  header[156] = (char) type;
  g_strlcpy (header + 157, target, 100);
  g_strlcpy (header + 257, "ustar  ", 8);

  for (gsize i = 0; i < sizeof header; i++)
    sum += (guchar) header[i];
  g_snprintf (header + 148, 8, "%06o", sum);
  g_string_append_len (tar, header, sizeof header);
}

static void
add_zeros (GString *bytes, gsize count)
{
  g_string_set_size (bytes, bytes->len + count);
  memset (bytes->str + bytes->len - count, 0, count);
}

static void
add_member (GString *tar, TarType type, const char *name, const char *text)
{
  add_header (tar, type, name, "", strlen (text));
  g_string_append (tar, text);
  add_zeros (tar, -tar->len % BLOCK_SIZE);
}

/* Saves @content, repeated @n_times, as the zstd file "x". */
static void
save_repeated (const TrcFolder *folder, const GString *content, guint n_times)
{
  gsize capacity = ZSTD_compressBound (content->len);
  g_autofree char *frame = g_malloc (capacity);
  gsize size = ZSTD_compress (frame, capacity, content->str, content->len, 1);
  g_autoptr (GString) all = g_string_new (NULL);

  for (guint i = 0; i < n_times; i++)
    g_string_append_len (all, frame, (gssize) size);
  trc_folder_write (folder, "x", all->str, (gssize) all->len);
}

static void
assert_refused_under_caps (const TrcFolder *folder, const char *reason)
{
  g_auto (TrcOutcome) outcome =
      trc_folder_run (folder, CAP_MEMORY " --cpu=20 --fsize=1100000000 $TRACERY_CLI info x");

  assert_contains (outcome.err, reason);
  assert_int_equal (outcome.status, 1);
}

static void
test_names_and_links_touch_nothing (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autofree char *absolute = g_build_filename (folder, "absolute", NULL);
  g_autofree char *secret = g_build_filename (folder, "secret", NULL);
  g_autoptr (GString) tar = g_string_new (NULL);

  add_member (tar, TAR_FILE, "../above", TRACE);
  add_member (tar, TAR_FILE, absolute, TRACE);
  add_header (tar, TAR_SYMBOLIC_LINK, "door", folder, 0);
  add_member (tar, TAR_FILE, "door/behind", TRACE);
  add_header (tar, TAR_SYMBOLIC_LINK, "soft", secret, 0);
  add_header (tar, TAR_HARD_LINK, "hard", secret, 0);
  add_header (tar, TAR_FIFO, "pipe", "", 0);
  add_zeros (tar, 2 * BLOCK_SIZE);
  save_repeated (folder, tar, 1);
  trc_folder_write (folder, "secret", TRACE, -1);

  assert_made_string (
      trc_folder_run_ok (folder, "mkdir tmp; cd tmp; export HOME=$PWD TMPDIR=$PWD XDG_CACHE_HOME=\n"
                                 "$TRACERY_CLI marks --json --strict ../x 2>&1 |"
                                 " grep -oE 'tick|[a-z]*: This link' | xargs\n"
                                 "cd ..; find . | sort | xargs"),
      "door: This link soft: This link hard: This link tick tick tick\n. ./secret ./tmp ./x\n");
}

static void
test_a_kill_leaves_nothing (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();

  /* The write only ends once most of it has been taken in. */
  assert_made_string (trc_folder_run_ok (folder,
                                         "mkdir cache; mkfifo fifo\n"
                                         "XDG_CACHE_HOME=$PWD/cache $TRACERY_CLI info fifo &\n"
                                         "exec 3>fifo; seq 300000 >&3\n"
                                         "ls -l /proc/$!/fd | grep -c '/cache/#'\n"
                                         "kill -KILL $!; wait; ls -A cache"),
                      "1\n");
}

static void
test_a_bomb_is_refused_early (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autoptr (GString) zeros = g_string_new (NULL);

  add_zeros (zeros, 16 << 20);
  save_repeated (folder, zeros, 4000);
  assert_refused_under_caps (folder, "x: It unpacks to more than the limit of 1 GB or 250 times");

  /* None of these is over the limit by itself. */
  save_repeated (folder, zeros, 20);
  g_free (trc_folder_run_ok (folder, "for i in {1..50}; do cp x m$i; done; tar czf x m*"));
  assert_refused_under_caps (folder, "the limit of 1 GB or 250 times");

  g_free (trc_folder_run_ok (folder, "truncate -s 100G hole; tar cSf x hole"));
  assert_refused_under_caps (folder, "the limit of 1 GB or 250 times");
}

static void
test_links_count_toward_the_size (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autoptr (GString) head = g_string_new (NULL);
  g_autoptr (GString) links = g_string_new (NULL);

  add_header (head, TAR_FILE, "large", "", 300 << 20);
  for (guint i = 0; i < 210; i++)
    add_header (links, TAR_HARD_LINK, "again", "large", 0);

  trc_folder_write (folder, "x", head->str, (gssize) head->len);
  trc_folder_write (folder, "links", links->str, (gssize) links->len);
  g_free (trc_folder_run_ok (folder, "truncate -s +300M x; cat links >>x"));
  assert_refused_under_caps (folder, "x: It unpacks to more than the limit of 64 GB");
}

static void
test_members_and_their_names_are_limited (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autofree char *name = g_strnfill (500000, 'n');
  g_autoptr (GString) tar = g_string_new (NULL);

  for (guint i = 0; i < 1000; i++)
    add_header (tar, TAR_FIFO, "pipe", "", 0);
  save_repeated (folder, tar, 251);
  assert_refused_under_caps (folder, "x: It holds more than the limit of 250000 files");

  add_member (g_string_truncate (tar, 0), TAR_LONG_NAME, "././@LongLink", name);
  add_member (tar, TAR_FILE, "n", "");
  save_repeated (folder, tar, 130);
  assert_refused_under_caps (folder, "x: The names of its files take more than the limit of 64 MB");
}

static void
test_layers_are_limited (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();

  trc_folder_write (folder, "x", TRACE, -1);
  g_free (trc_folder_run_ok (folder, "for i in {1..4}; do tar czf y x; mv y x; done\n"
                                     "$TRACERY_CLI info --strict x; zip -qm y.zip x; mv y.zip x"));
  assert_refused_under_caps (folder, "x: It is packed more than the limit of 8 layers deep");
}

static void
test_a_full_disk_is_an_error (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_auto (TrcOutcome) outcome =
      trc_folder_run (folder, "seq 9999 | gzip >x; $PRLIMIT --fsize=1000 $TRACERY_CLI info x");

  assert_contains (outcome.err, "x: It could not be unpacked: File too large");
  assert_int_equal (outcome.status, 1);
}

/* Loads what @script makes of a capture with 100 marks, "t", and two copies, "u" and "v". */
static void
assert_kept (const char *script, guint min_marks, guint max_marks, const char *problem)
{
  g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[0], 100, "step");
  g_autofree char *whole = g_strconcat (
      "cp t u; cp t v; spoil () { printf '\\377\\377\\377\\377' |"
      " dd of=x bs=1 seek=$(($1)) conv=notrunc 2>/dev/null; }; size () { stat -c %s $1; }; ",
      script, NULL);
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *problems = NULL;

  g_free (trc_folder_run_ok (folder, whole));
  document = trc_folder_load (folder, "x", NULL);
  problems = trc_test_describe_problems (document);

  assert_contains (problems, problem);
  assert_in_range (trc_document_get_model (document)->n_marks, min_marks, max_marks);
}

static void
test_damage_at_the_end_of_a_small_file_loses_nothing (void **state)
{
  static const char *const programs[] = { "gzip", "zstd", "xz", "bzip2" };

  for (gsize i = 0; i < G_N_ELEMENTS (programs); i++)
    {
      g_autofree char *cut = g_strdup_printf ("%s <t >x; truncate -s -2 x", programs[i]);
      g_autofree char *spoilt = g_strdup_printf ("%s <t >x; spoil $(size x)-4", programs[i]);

      assert_kept (cut, 100, 100, "x: The compressed file is cut off (at byte");
      assert_kept (spoilt, 100, 100, "x: The compressed data is damaged (at byte");
    }
}

static void
test_a_damaged_member_does_not_cost_the_others (void **state)
{
  assert_kept ("zip -q - t u v >x; spoil $(size x)/3+40", 200, 299,
               "x/u: It could not be unpacked");
  assert_kept ("zip -q0 - t u v >x; spoil $(size t)-20", 299, 300, "x/t: It could not be unpacked");
  assert_kept ("zip -q - t u v >x; truncate -s $(($(size x) / 2)) x", 101, 199,
               "x/u: It could not");
  assert_kept ("zip -q x.zip t; zip -qP word x.zip u; zip -q x.zip v; mv x.zip x", 200, 200,
               "x/u: It could not be unpacked");
  assert_kept ("head -c 2048 /dev/zero >z; tar cf x t z v; spoil \"($(size t)+511)/512*512+512\"",
               200, 200, "x: It could not be unpacked in full");
}

static void
test_a_tar_file_cut_between_members_says_so (void **state)
{
  assert_kept ("tar cf x t u; truncate -s $((($(size t) + 511) / 512 * 512 + 512)) x", 100, 100,
               "x: It could not be unpacked in full: cut off");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_names_and_links_touch_nothing),
    cmocka_unit_test (test_a_kill_leaves_nothing),
    cmocka_unit_test (test_a_bomb_is_refused_early),
    cmocka_unit_test (test_links_count_toward_the_size),
    cmocka_unit_test (test_members_and_their_names_are_limited),
    cmocka_unit_test (test_layers_are_limited),
    cmocka_unit_test (test_a_full_disk_is_an_error),
    cmocka_unit_test (test_damage_at_the_end_of_a_small_file_loses_nothing),
    cmocka_unit_test (test_a_damaged_member_does_not_cost_the_others),
    cmocka_unit_test (test_a_tar_file_cut_between_members_says_so),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
