#pragma once

#include "document/trc-unpack.h"

#define TRC_UNPACK_BUFFER_SIZE ((gsize) 256 * 1024)

#define TRC_MAX_FOLDER_DEPTH 16

GPtrArray *trc_inputs_new (void);

/* Whether any of @inputs shows its folder to be a trace. */
gboolean trc_inputs_hold_folder (const GPtrArray *inputs);

/* Adds a TrcInput to @inputs, and takes over @bytes. */
void trc_inputs_add (GPtrArray *inputs, const char *name, GBytes *bytes);

/* Each takes off one layer of packing, and adds what was in it to @contents. If @input is not
 * packed in its way, it adds nothing and succeeds. */
gboolean
trc_unpack_gzip (TrcUnpacking *self, const TrcInput *input, GPtrArray *contents, GError **error);
gboolean
trc_unpack_archive (TrcUnpacking *self, const TrcInput *input, GPtrArray *contents, GError **error);

/* trc-files.c */

/* Fails with G_IO_ERROR_IS_DIRECTORY for a folder. */
GBytes *trc_read_file (TrcUnpacking *self, GFile *file, GError **error);

/* Adds the files of each trace in @folder, or up to @depth levels below it. */
gboolean trc_search_folder (TrcUnpacking *self,
                            GFile *folder,
                            const char *name,
                            guint depth,
                            GPtrArray *inputs,
                            GError **error);
