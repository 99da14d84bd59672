/* Trace folders for the CTF tests. */

#pragma once

#include "support/trc-test.h"

#define TRC_TSDL_PRELUDE                       \
  "/* CTF 1.8 */\n"                            \
  "typealias integer { size = 8; } := u8;\n"   \
  "typealias integer { size = 16; } := u16;\n" \
  "typealias integer { size = 32; } := u32;\n" \
  "typealias integer { size = 8; encoding = UTF8; } := char;\n"

/* The path of a temporary folder, which is removed with all in it when freed. */
typedef char TrcFolder;

TrcFolder *trc_folder_new (void);
void trc_folder_free (TrcFolder *self);

/* @name may have folders in it. @size may be -1 for text. */
void trc_folder_write (const TrcFolder *self, const char *name, const void *data, gssize size);

/* Parses pairs of hexadecimal digits, and text in single quotes. */
GByteArray *trc_parse_bytes (const char *listing);
void trc_folder_write_bytes (const TrcFolder *self, const char *name, const char *listing);

/* Loads a trace of one stream. In CTF 2 metadata, ' stands for " and @ starts a fragment. @error is
 * as for trc_test_load(). */
TrcDocument *trc_ctf_load (const char *metadata, const char *listing, GError **error);
char *trc_ctf_expand_metadata (const char *metadata);

const TrcStore *trc_ctf_get_store (TrcDocument *document);

/* Reads the event at @index in time order. */
void trc_ctf_read_event (TrcDocument *document, guint index, TrcEvent *event);

/* The events in time order, as "name@time payload", joined by "; ". */
char *trc_ctf_describe_events (TrcDocument *document);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcFolder, trc_folder_free)
