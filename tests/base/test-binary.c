/* A trace can name any path as the place of its symbols. */

#include <netinet/in.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/trc-binary.h"
#include "document/trc-specimens.h"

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

static void
test_nothing_is_fetched (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  struct sockaddr_in address = { AF_INET, .sin_addr.s_addr = htonl (INADDR_LOOPBACK) };
  int listener = socket (AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  g_autofree char *url = NULL;
  TrcBinary *binary;

  assert_int_equal (bind (listener, (struct sockaddr *) &address, sizeof address), 0);
  assert_int_equal (listen (listener, 8), 0);
  getsockname (listener, (struct sockaddr *) &address, &(socklen_t){ sizeof address });

  url = g_strdup_printf ("http://127.0.0.1:%u", ntohs (address.sin_port));
  g_setenv ("DEBUGINFOD_URLS", url, TRUE);
  g_setenv ("DEBUGINFOD_CACHE_PATH", folder, TRUE);
  g_setenv ("DEBUGINFOD_MAXTIME", "1", TRUE);
  g_setenv ("DEBUGINFOD_TIMEOUT", "1", TRUE);
  g_setenv ("no_proxy", "*", TRUE);

  /* It has a build id and is stripped, which is when libdw looks further. */
  binary = trc_binary_open (g_getenv ("PRLIMIT"), NULL, 0, 0);
  assert_non_null (binary);
  trc_binary_name_file_offset (binary, 0x3000);
  trc_binary_free (binary);

  assert_int_equal (accept (listener, NULL, NULL), -1);
  close (listener);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_only_a_regular_file_is_opened),
    cmocka_unit_test (test_nothing_is_unpacked),
    cmocka_unit_test (test_nothing_is_fetched),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
