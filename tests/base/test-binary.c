/* The readers of symbols. A trace can name any path, and hold any name or table. */

#include <sys/inotify.h>
#include <unistd.h>

#include "base/trc-demangle.h"
#include "base/trc-elf.h"
#include "base/trc-symbol-table.h"
#include "document/trc-specimens.h"
#include "recorder/trc-jit-map-private.h"
#include "support/trc-seeds.h"

static TrcElf *
open_in (const TrcFolder *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return trc_elf_open (path, 0);
}

static void
test_only_a_regular_file_is_opened (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  int watcher = inotify_init1 (IN_NONBLOCK | IN_CLOEXEC);
  char events[4096];

  g_free (trc_folder_run_ok (folder, "mkfifo pipe; ln -s pipe link; mkdir folder; touch empty\n"
                                     "seq 99 >text"));
  assert_true (inotify_add_watch (watcher, folder, IN_OPEN) >= 0);

  assert_null (open_in (folder, "pipe"));
  assert_null (open_in (folder, "link"));
  assert_null (open_in (folder, "folder"));
  assert_null (open_in (folder, "empty"));
  assert_int_equal (read (watcher, events, sizeof events), -1);

  assert_null (open_in (folder, "text"));
  assert_true (read (watcher, events, sizeof events) > 0);
  close (watcher);
}

static void
test_nothing_is_unpacked (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();

  g_free (trc_folder_run_ok (folder, "gzip <$PRLIMIT >program"));
  assert_null (open_in (folder, "program"));
}

static char *
demangle (const char *symbol)
{
  trc_seed_save_text ("symbols", symbol);
  return trc_demangle (symbol);
}

static void
test_symbols_are_demangled (void **state)
{
  static const char *const cases[][2] = {
    { "_ZN4text5Lines5countEPKcm", "text::Lines::count" },
    { "_ZN4text5countIiEEvT_.cold", "text::count<int>" },
    { "_ZN4core3ptr23drop_in_place$LT$u8$GT$17h0123456789abcdefE", "core::ptr::drop_in_place<u8>" },
    { "_RNvNtCs1234_5crate4text5count", "crate::text::count" },
    { "count.constprop.0.isra.0", "count" },
    { "count.cold", "count" },
    { "main.coldStart", "main.coldStart" },
    { "_Zebra", "_Zebra" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_made_string (demangle (cases[i][0]), cases[i][1]);
}

static void
test_a_symbol_cannot_stand_for_endless_text (void **state)
{
  static const char lifetimes[] = "_RNvC1a1bINvC1a1cFGZZZZZZZZZ_EuE";
  g_autoptr (GString) symbol = g_string_new ("_Z1fI1PIiiE");
  g_autofree char *name = NULL;

  /* Each type is a pair of the one before. */
  for (const char *digit = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit != '\0'; digit++)
    g_string_append_printf (symbol, "S0_IS%c_S%c_E", *digit, *digit);

  name = demangle (g_string_append (symbol, "Evv")->str);
  assert_true (g_str_has_prefix (name, "f<P<int, int>, P<P<int, int>"));
  assert_int_equal (strlen (name), TRC_MAX_SYMBOL_LENGTH);
  assert_made_string (demangle (lifetimes), lifetimes);
}

static TrcSymbolTable *
read_table (const char *text)
{
  trc_seed_save_text ("symbols", text);
  return trc_symbol_table_new (g_string_new (text), 1000);
}

static const char *
find_function (const TrcSymbolTable *table, guint64 address, gint64 time_ns)
{
  TrcSymbolEntry entry;

  return trc_symbol_table_find (table, (TrcCodeAddress){ 7, address, TRUE, time_ns }, &entry,
                                &TRC_ALWAYS_VALID)
             ? entry.lines[entry.location.n_lines - 1].function
             : "";
}

static void
test_a_table_answers_by_time (void **state)
{
  g_autoptr (TrcSymbolTable) table =
      read_table ("tracery-symbols 1\nt 1 first\nt 2 inlined\nt 3 a.c\n"
                  "a 7 a0 9 1 0 0 0 0 1 3 c 2 3 d\n"
                  "a 7 a0 5 1 0 0 0 0 1 0 0\n"
                  "tracery-symbols 1\nt 1 other\n"
                  "a 7 b0 5 1 0 0 0 0 1 0 0\n");

  assert_int_equal (trc_symbol_table_count_damaged (table), 0);
  assert_string_equal (find_function (table, 0xa0, 0), "first");
  assert_string_equal (find_function (table, 0xa0, 1008), "first");
  assert_string_equal (find_function (table, 0xa0, 1009), "inlined");
  assert_string_equal (find_function (table, 0xb0, 1009), "other");
  assert_string_equal (find_function (table, 0xa1, 1009), "");
}

static void
test_a_damaged_line_gives_no_name (void **state)
{
  g_autoptr (TrcSymbolTable) table = read_table ("tracery-symbols 1\nt 2 kept\n"
                                                 "a 7 a0 5 1 0 0 0 0 1 0 0\n"
                                                 "a 7 b0 5 1 0 0 0 0 2 0\n"
                                                 "a 7 c0 5 1 0 0 0 0 2 0 0\n"
                                                 "a 7 d0 5 1 0 0 0 0 2 0 1");

  assert_int_equal (trc_symbol_table_count_damaged (table), 3);
  for (guint64 address = 0xa0; address <= 0xd0; address += 0x10)
    assert_string_equal (find_function (table, address, 0), address == 0xc0 ? "kept" : "");
}

static void
test_a_table_of_the_first_release_is_read (void **state)
{
  g_autoptr (TrcSymbolTable) table = read_table ("-1 b0 other\n7 a0 Minor GC\n");

  assert_string_equal (find_function (table, 0xa0, 5), "Minor GC");
}

static void
test_the_latest_function_of_a_jit_map_wins (void **state)
{
  static const char text[] =
      "3ff0 20 old\nnonsense\n0x4000 0x8 new code\n9000 ffffffff huge\n5000 8 unended";
  g_autoptr (TrcJitMap) map = trc_jit_map_new (-1, 0);

  trc_seed_save_text ("symbols", text);
  trc_jit_map_feed (map, text, 7);
  trc_jit_map_feed (map, text + 7, strlen (text + 7));

  assert_string_equal (trc_jit_map_find (map, 0x4000, FALSE), "new code");
  assert_string_equal (trc_jit_map_find (map, 0x4008, FALSE), "old");
  assert_null (trc_jit_map_find (map, 0x4010, FALSE));
  assert_null (trc_jit_map_find (map, 0x9000, FALSE));
  assert_null (trc_jit_map_find (map, 0x5000, FALSE));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_only_a_regular_file_is_opened),
    cmocka_unit_test (test_nothing_is_unpacked),
    cmocka_unit_test (test_symbols_are_demangled),
    cmocka_unit_test (test_a_symbol_cannot_stand_for_endless_text),
    cmocka_unit_test (test_a_table_answers_by_time),
    cmocka_unit_test (test_a_damaged_line_gives_no_name),
    cmocka_unit_test (test_a_table_of_the_first_release_is_read),
    cmocka_unit_test (test_the_latest_function_of_a_jit_map_wins),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
