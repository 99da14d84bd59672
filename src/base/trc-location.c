#include "base/trc-location.h"

static gboolean
has_any_prefix (const char *text, const char *const *prefixes)
{
  while (*prefixes != NULL && !g_str_has_prefix (text, *prefixes))
    prefixes++;

  return *prefixes != NULL;
}

gboolean
trc_path_is_file (const char *path)
{
  static const char *const memory[] = { "[",         "//",    "/memfd:", "/anon_hugepage",
                                        "/dev/zero", "/SYSV", NULL };

  return *path != '\0' && !has_any_prefix (path, memory);
}

gboolean
trc_path_is_system (const char *path)
{
  static const char *const libraries[] = { "/usr/lib/", "/usr/lib32/", "/usr/lib64/", "/lib/",
                                           "/lib32/",   "/lib64/",     NULL };
  static const char *const others[] = {
    "[kernel]",      "[vdso]",  "[vsyscall]",       "/usr/include/",        "/usr/lib/gcc/",
    "/usr/lib/llvm", "/rustc/", "/usr/bin/../lib/", "/usr/bin/../include/", NULL,
  };

  /* Programs are installed among the libraries too. */
  return path != NULL &&
         (has_any_prefix (path, others) ||
          (has_any_prefix (path, libraries) && strstr (trc_path_get_name (path), ".so") != NULL));
}

const char *
trc_path_get_name (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}
