#pragma once

#include "document/trc-unpack.h"

#define TRC_UNPACK_BUFFER_SIZE ((gsize) 256 * 1024)

/* Adds a TrcInput to @inputs, and takes over @bytes. */
void trc_inputs_add (GPtrArray *inputs, const char *name, GBytes *bytes);

/* Each takes off one layer of packing, and adds what was in it to @contents. If @input is not
 * packed in its way, it adds nothing and succeeds. */
gboolean
trc_unpack_gzip (TrcUnpacking *self, const TrcInput *input, GPtrArray *contents, GError **error);
gboolean
trc_unpack_archive (TrcUnpacking *self, const TrcInput *input, GPtrArray *contents, GError **error);
