/* build-aux/lint puts this before every file. GIO and GTK define thousands of inline functions for
 * g_autoptr(), and checking their bodies over and over takes a quarter of clang-tidy's time. Here
 * they are only declared. */

#pragma once

#if __has_include(<glib.h>)

#include <glib.h>

#undef _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS
#define _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS(Type, Parent, cleanup) \
  typedef Type *_GLIB_AUTOPTR_TYPENAME (Type);                    \
  typedef GList *_GLIB_AUTOPTR_LIST_TYPENAME (Type);              \
  void _GLIB_AUTOPTR_FUNC_NAME (Type) (Type * *pointer);          \
  void _GLIB_AUTOPTR_LIST_FUNC_NAME (Type) (GList * *list);

#endif
