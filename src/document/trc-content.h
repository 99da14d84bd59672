/* The bytes of a trace, to tell whether it is a later state of one that was seen before.
 *
 * A state is described by its "prefix": the size of each file, with checksums of its first bytes
 * and of samples. A trace begins with a prefix if it has those files, however much they have grown
 * and whatever files have joined them. Prefixes are stored, so their meaning must never change. */

#pragma once

#include <gio/gio.h>

typedef struct _TrcContent TrcContent;

/* Returns those of @inputs that tell one trace from another, without references. */
GPtrArray *trc_list_telling_inputs (const GPtrArray *inputs);

/* Takes the TrcInput of one file or folder. It reads only samples. */
TrcContent *trc_content_new (const GPtrArray *inputs);
void trc_content_free (TrcContent *self);

/* Describes the state that it was made from. */
const char *trc_content_get_prefix (const TrcContent *self);

/* Judges by samples. @prefix may be any text. */
gboolean trc_content_begins_with (const TrcContent *self, const char *prefix);

/* Returns a checksum of every byte that @prefix covers, or NULL if it does not begin with that or
 * if it is cancelled. It belongs on a worker. */
char *trc_content_dup_checksum (TrcContent *self, const char *prefix, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcContent, trc_content_free)
