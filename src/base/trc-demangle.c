#include "base/trc-demangle.h"

#define HAVE_DECL_BASENAME 1

#include <libiberty/demangle.h>
#include <setjmp.h>

#include "base/trc-location.h"

#define BASE_62 G_CSET_DIGITS G_CSET_a_2_z G_CSET_A_2_Z

typedef struct
{
  GString *text;
  jmp_buf full;
} Output;

typedef int (*Demangler) (const char *symbol, int options, demangle_callbackref append, void *data);

/* A short symbol can stand for gigabytes, and libiberty has no other way to be stopped. */
static void
append (const char *text, size_t length, void *data)
{
  Output *output = data;

  g_string_append_len (output->text, text, (gssize) length);
  if (output->text->len > TRC_MAX_SYMBOL_LENGTH)
    longjmp (output->full, 1);
}

static gboolean
run (Demangler demangler, int options, const char *symbol, GString *text)
{
  Output output = { g_string_truncate (text, 0) };

  if (setjmp (output.full) != 0)
    return TRUE;

  return demangler (symbol, options, append, &output) != 0;
}

/* libiberty counts through the lifetimes that a Rust type binds, however many it claims. */
static gboolean
binds_too_many_lifetimes (const char *symbol)
{
  for (const char *at = symbol; (at = strpbrk (at, "FD")) != NULL; at++)
    if (at[1] == 'G' && strspn (at + 2, BASE_62) > 2 && at[2 + strspn (at + 2, BASE_62)] == '_')
      return TRUE;

  return FALSE;
}

/* Compilers split and copy functions under such names. */
static void
cut_clone_suffix (GString *text)
{
  static const char *const suffixes[] = { ".cold",      ".part.",     ".isra.",     ".llvm.",
                                          ".constprop", ".lto_priv.", ".localalias" };
  const char *end = text->str + strspn (text->str, BASE_62 "_");

  for (guint i = 0; i < G_N_ELEMENTS (suffixes) && end > text->str && *end == '.'; i++)
    if (g_str_has_prefix (end, suffixes[i]) && !g_ascii_isalpha (end[strlen (suffixes[i])]))
      g_string_truncate (text, (gsize) (end - text->str));
}

static char *
demangle (const char *symbol, int options)
{
  GString *text = g_string_new (NULL);
  gboolean may_be_mangled = (g_str_has_prefix (symbol, "_Z") || g_str_has_prefix (symbol, "_R")) &&
                            strnlen (symbol, TRC_MAX_SYMBOL_LENGTH) < TRC_MAX_SYMBOL_LENGTH &&
                            !(symbol[1] == 'R' && binds_too_many_lifetimes (symbol));

  /* Rust comes first, since its older symbols are also valid C++. */
  if (!may_be_mangled || !(run (rust_demangle_callback, DMGL_NO_OPTS, symbol, text) ||
                           run (cplus_demangle_v3_callback, options, symbol, text)))
    cut_clone_suffix (g_string_assign (text, symbol));

  return g_string_free (g_string_truncate (text, TRC_MAX_SYMBOL_LENGTH), FALSE);
}

char *
trc_demangle (const char *symbol)
{
  return demangle (symbol, DMGL_NO_OPTS);
}

char *
trc_demangle_with_parameters (const char *symbol)
{
  return demangle (symbol, DMGL_PARAMS);
}
