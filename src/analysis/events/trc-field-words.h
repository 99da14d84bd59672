/* Fields as a table shows them: without braces or quotes, and with bytes as text if they are. */

#pragma once

#include "ir/trc-field.h"

/* Whether @data has no NUL, and next to nothing else that is neither UTF-8 nor printable. */
gboolean trc_is_text (const guint8 *data, gsize size);

/* Appends @field, which may be NULL, until @text has about @max_bytes. The members of nested
 * structures stand side by side, and empty ones are left out. */
void trc_append_field_words (GString *text, const TrcField *field, gsize max_bytes);

/* The same for a member: its name comes first, and a comma before that if need be. */
void trc_append_member_words (GString *text, const TrcField *member, gsize max_bytes);

/* The text may hold line breaks, and be somewhat longer than @max_chars. */
char *trc_field_to_words (const TrcField *field, gsize max_chars);
