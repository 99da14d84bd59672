#include "base/trc-debuginfod.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "base/trc-debug-files.h"
#include "base/trc-debug-info.h"

/* The library is loaded when it is needed, since it brings in curl, TLS and dozens of others, which
 * would slow the start of every command. */
#define CALL(library, function) ((__typeof__ (function) *) dlsym (library, #function))

typedef __typeof__ (debuginfod_find_debuginfo) FindFunc;

/* Of the download on this thread. */
static _Thread_local GCancellable *current_cancellable;

char *
trc_debuginfod_dup_servers (void)
{
  const char *setting = g_getenv (DEBUGINFOD_URLS_ENV_VAR);
  g_auto (GStrv) urls = g_strsplit (setting != NULL ? setting : "", " ", -1);
  g_autoptr (GString) text = g_string_new (NULL);

  for (char **url = urls; *url != NULL; url++)
    {
      g_autoptr (GUri) uri = g_uri_parse (*url, G_URI_FLAGS_NONE, NULL);
      g_autofree char *shown = uri != NULL ? g_uri_to_string_partial (uri, G_URI_HIDE_USERINFO)
                                           : g_utf8_make_valid (*url, -1);

      if (*shown != '\0')
        g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", shown);
    }

  return text->len > 0 ? g_strdup (text->str) : NULL;
}

static int
progress_cb (debuginfod_client *client, long done, long total)
{
  return g_cancellable_is_cancelled (current_cancellable);
}

/* Returns the path of the file. */
static char *
fetch (debuginfod_client *client, FindFunc *find, const char *build_id, GError **error)
{
  char *path = NULL;
  int fd =
      trc_is_build_id (build_id) ? find (client, (const guint8 *) build_id, 0, &path) : -ENOENT;

  if (fd >= 0)
    close (fd);
  else if (!g_cancellable_set_error_if_cancelled (current_cancellable, error))
    g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (-fd), g_strerror (-fd));

  return path;
}

static gboolean
is_build (TrcElf *file, const char *build_id)
{
  return file != NULL && g_str_equal (trc_elf_get_build_id (file), build_id);
}

static gboolean
fetch_all (void *library,
           debuginfod_client *client,
           const char *build_id,
           const char *path,
           GError **error)
{
  FindFunc *find_debug_file = CALL (library, debuginfod_find_debuginfo);
  g_autofree char *debug_path = fetch (client, find_debug_file, build_id, error);
  g_autoptr (TrcElf) debug_file = NULL;
  g_autoptr (TrcElf) program = NULL;
  g_autoptr (TrcDebugInfo) debug_info = NULL;
  g_autofree char *supplement = NULL;
  g_autofree char *absolute = NULL;
  const char *link;

  if (debug_path == NULL)
    return FALSE;

  absolute = g_canonicalize_filename (debug_path, NULL);
  debug_file = trc_elf_open (absolute, 0);
  if (!is_build (debug_file, build_id))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                           _ ("The server sent another file than the one that was asked for"));
      return FALSE;
    }

  /* Functions mostly have their names without these two. */
  debug_info = trc_debug_info_new (debug_file);
  supplement = debug_info != NULL ? trc_debug_info_dup_supplement_id (debug_info, &link) : NULL;
  if (supplement != NULL)
    g_free (fetch (client, find_debug_file, supplement, NULL));

  program = trc_elf_open (path, 0);
  if (!is_build (program, build_id))
    g_free (fetch (client, CALL (library, debuginfod_find_executable), build_id, NULL));

  return !g_cancellable_set_error_if_cancelled (current_cancellable, error);
}

gboolean
trc_debuginfod_download (const char *build_id,
                         const char *path,
                         GCancellable *cancellable,
                         GError **error)
{
  void *library = dlopen (DEBUGINFOD_SONAME, RTLD_NOW);
  debuginfod_client *client = library != NULL ? CALL (library, debuginfod_begin) () : NULL;
  gboolean is_done;

  if (client == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, _ ("%s could not be loaded"),
                   DEBUGINFOD_SONAME);
      return FALSE;
    }

  current_cancellable = cancellable;
  CALL (library, debuginfod_set_progressfn) (client, progress_cb);
  is_done = fetch_all (library, client, build_id, path, error);
  CALL (library, debuginfod_end) (client);
  return is_done;
}
