/* Finds the function, file and line of an address in a mapped file, and keeps the texts of
 * locations. Nothing is fetched. Not for sharing between threads. */

#pragma once

#include "base/trc-location.h"

typedef struct _TrcResolver TrcResolver;

TrcResolver *trc_resolver_new (void);
void trc_resolver_free (TrcResolver *self);

/* It reads files, so keep the answer, which lasts as long as @self. Where the file is stripped,
 * replaced or damaged, that has a path and an offset but no lines. @root is the folder that the
 * process saw as "/", or NULL. */
TrcLocation trc_resolver_locate (TrcResolver *self,
                                 const TrcMappedFile *mapped,
                                 const char *root,
                                 guint64 address,
                                 gboolean is_caller);

/* Returns @text, which may be NULL, as valid UTF-8. Equal texts give equal pointers. */
const char *trc_resolver_intern (TrcResolver *self, const char *text);

/* Returns a lasting copy of @location, with its texts interned and its functions demangled. */
TrcLocation trc_resolver_keep (TrcResolver *self, TrcLocation location);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcResolver, trc_resolver_free)
