/* Builds fields by walking the steps of a plan. */

#pragma once

#include "formats/ctf/trc-ctf-cursor.h"
#include "ir/trc-field.h"

/* Reads the scope that starts with @step into @scope, which is NULL for TRC_CTF_NO_STEP and after
 * a fault. The fields live in @arena, and blobs point into the file. */
gboolean trc_ctf_read_scope (TrcCtfCursor *cursor, guint step, TrcArena *arena, TrcField **scope);
