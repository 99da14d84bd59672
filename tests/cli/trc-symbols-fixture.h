/* A small library with its debug file, captures of it, and debuginfod servers on loopback. */

#pragma once

#include <dlfcn.h>
#include <link.h>
#include <netinet/in.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/trc-location.h"
#include "formats/trc-ctf-fixture.h"
#include "support/trc-syscap.h"

#define BUILD_ID "0123456789abcdef0123456789abcdef01234567"
#define MAP_FRAME 3
#define BASE G_GUINT64_CONSTANT (0x7f0000000000)

/* The lines matter. entry() gives its callback's return addresses. */
#define LIBRARY_SOURCE                                                                       \
  "typedef void (*Note) (void); volatile int n;\n"                                           \
  "namespace text { static inline __attribute__ ((always_inline)) void fold (Note note) {\n" \
  "  note (); n++; }\n"                                                                      \
  "extern \"C\" __attribute__ ((noinline)) void shown (Note note) { note (); n++; }\n"       \
  "template <class T> static __attribute__ ((noinline)) void count (Note note, T) {\n"       \
  "  fold (note);\n"                                                                         \
  "  note (); n++; } }\n"                                                                    \
  "extern \"C\" void entry (Note note) { text::count (note, 1); text::shown (note); n++; }\n"

enum
{
  IN_FOLD,
  IN_COUNT,
  IN_SHOWN,
  N_PLACES
};

typedef struct
{
  TrcFolder *folder;
  char *path;               /* Of libtext.so, which is stripped. */
  TrcMappedFile mapped;     /* Its code, loaded at BASE. */
  guint64 places[N_PLACES]; /* Return addresses in that. */
  guint n_places;
} Library;

static Library library;

static inline void
run_in_folder (const char *script)
{
  g_auto (TrcOutcome) outcome = trc_test_run ("BASH_PROGRAM", "-e", "-c", "cd \"$0\"; eval \"$1\"",
                                              library.folder, script, NULL);

  if (outcome.status != 0)
    fail_msg ("“%s” failed: %s", script, outcome.err);
}

static inline void
note_caller (void)
{
  library.places[library.n_places++] = (guintptr) __builtin_return_address (0);
}

static inline int
find_code (struct dl_phdr_info *object, size_t size, void *user_data)
{
  if (!g_str_equal (object->dlpi_name, library.path))
    return 0;

  for (const ElfW (Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
       part++)
    if (part->p_type == PT_LOAD && (part->p_flags & PF_X) != 0)
      library.mapped = (TrcMappedFile){ BASE + part->p_vaddr / 4096 * 4096,
                                        BASE + (part->p_vaddr + part->p_memsz + 4095) / 4096 * 4096,
                                        library.path, part->p_offset / 4096 * 4096, BUILD_ID };

  for (guint i = 0; i < N_PLACES; i++)
    library.places[i] += BASE - object->dlpi_addr;
  return 1;
}

/* Makes full/libtext.so, debug/text.debug and the stripped libtext.so. */
static inline int
build_library (void **state)
{
  void *handle;

  library.folder = trc_folder_new ();
  library.path = g_build_filename (library.folder, "libtext.so", NULL);
  trc_folder_write (library.folder, "text.cc", LIBRARY_SOURCE, -1);
  run_in_folder ("mkdir full debug\n"
                 "$CLANG -g -O1 -fPIC -fno-exceptions -shared -Wl,--build-id=0x" BUILD_ID
                 " -o full/libtext.so text.cc\n"
                 "objcopy --only-keep-debug full/libtext.so debug/text.debug\n"
                 "strip -o libtext.so full/libtext.so");

  handle = dlopen (library.path, RTLD_NOW);
  ((void (*) (void (*) (void))) dlsym (handle, "entry")) (note_caller);
  dl_iterate_phdr (find_code, NULL);
  dlclose (handle);
  return 0;
}

static inline int
remove_library (void **state)
{
  g_free (library.path);
  trc_folder_free (library.folder);
  return 0;
}

static inline void
add_mapping (TrcSyscap *capture, gint64 time_ns, TrcMappedFile file)
{
  g_autofree char *build_id = g_strconcat (*file.build_id != '\0' ? "@" : "", file.build_id, NULL);

  trc_syscap_add_frame (capture, MAP_FRAME, time_ns,
                        56 + strlen (file.path) + strlen (build_id) + 2);
  trc_syscap_put (capture, 24, 8, file.begin);
  trc_syscap_put (capture, 32, 8, file.end);
  trc_syscap_put (capture, 40, 8, file.offset);
  trc_syscap_put (capture, 48, 8, file.inode);
  trc_syscap_put_text (capture, 56, file.path);
  trc_syscap_put_text (capture, 56 + strlen (file.path) + 1, build_id);
}

/* A capture without names, with a sample for each place, which has called 0x10. */
static inline const char *
save_capture (TrcMappedFile file)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  add_mapping (&capture, 0, file);
  for (guint i = 0; i < N_PLACES; i++)
    trc_syscap_add_sample (&capture, (i + 1) * MS, (guint64[]){ 0x10, library.places[i] }, 2);

  return trc_syscap_save (&capture, "library.syscap");
}

/* Makes a socket that never answers the only server, with an empty cache. */
static inline int
listen_as_server (guint16 *port)
{
  struct sockaddr_in address = { AF_INET, .sin_addr.s_addr = htonl (INADDR_LOOPBACK) };
  int listener = socket (AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  g_autofree char *cache = g_build_filename (library.folder, "cache", NULL);
  g_autofree char *url = NULL;

  assert_int_equal (bind (listener, (struct sockaddr *) &address, sizeof address), 0);
  assert_int_equal (listen (listener, 8), 0);
  getsockname (listener, (struct sockaddr *) &address, &(socklen_t){ sizeof address });
  *port = ntohs (address.sin_port);

  url = g_strdup_printf ("http://127.0.0.1:%u", *port);
  g_setenv ("DEBUGINFOD_URLS", url, TRUE);
  g_setenv ("DEBUGINFOD_CACHE_PATH", cache, TRUE);
  g_setenv ("no_proxy", "*", TRUE);
  run_in_folder ("rm -rf cache");
  return listener;
}

static inline gboolean
serves_debug_file (guint16 port)
{
  static const char request[] = "GET /buildid/" BUILD_ID "/debuginfo HTTP/1.0\r\n\r\n";
  struct sockaddr_in address = { AF_INET, htons (port), { htonl (INADDR_LOOPBACK) } };
  int fd = socket (AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  char answer[16] = "";

  if (connect (fd, (struct sockaddr *) &address, sizeof address) == 0 &&
      send (fd, request, strlen (request), MSG_NOSIGNAL) > 0)
    recv (fd, answer, sizeof answer - 1, MSG_WAITALL);

  close (fd);
  return strstr (answer, " 200") != NULL;
}

static inline void
end_with_parent (gpointer data)
{
  prctl (PR_SET_PDEATHSIG, SIGKILL);
}

/* debuginfod listens on every interface, and has no option against that. This is preloaded into it.
 */
static const char loopback_source[] =
    "#include <arpa/inet.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n"
    "int bind (int fd, const struct sockaddr *given, socklen_t size) {\n"
    "  struct sockaddr_in four = { AF_INET, ((struct sockaddr_in *) given)->sin_port };\n"
    "  struct sockaddr_in6 six = { AF_INET6, four.sin_port };\n"
    "  inet_pton (AF_INET, \"127.0.0.1\", &four.sin_addr);\n"
    "  inet_pton (AF_INET6, \"::ffff:127.0.0.1\", &six.sin6_addr);\n"
    "  return syscall (SYS_bind, fd, given->sa_family == AF_INET ? (void *) &four\n"
    "    : given->sa_family == AF_INET6 ? (void *) &six : (void *) given, size); }\n";

/* Starts Debian's debuginfod for the folder "debug", as the only server. It knows no other. */
static inline GSubprocess *
start_server (void)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autofree char *option = NULL;
  GSubprocess *server;
  guint16 port;

  trc_folder_write (library.folder, "loopback.c", loopback_source, -1);
  run_in_folder ("$CLANG -fPIC -shared -o loopback.so loopback.c");
  g_subprocess_launcher_setenv (launcher, "LD_PRELOAD", "./loopback.so", TRUE);

  close (listen_as_server (&port));
  option = g_strdup_printf ("--port=%u", port);
  g_subprocess_launcher_unsetenv (launcher, "DEBUGINFOD_URLS");
  g_subprocess_launcher_set_cwd (launcher, library.folder);
  g_subprocess_launcher_set_child_setup (launcher, end_with_parent, NULL, NULL);
  server =
      g_subprocess_launcher_spawn (launcher, NULL, "debuginfod", option,
                                   "--database=:memory:", "--concurrency=1", "-F", "debug", NULL);
  assert_non_null (server);

  while (!serves_debug_file (port))
    {
      assert_non_null (g_subprocess_get_identifier (server));
      g_usleep (20 * G_TIME_SPAN_MILLISECOND);
    }

  return server;
}

static inline void
stop_server (GSubprocess *server)
{
  g_subprocess_force_exit (server);
  g_subprocess_wait (server, NULL, NULL);
  g_object_unref (server);
}
