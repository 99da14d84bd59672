/* Fields as text for people. */

#pragma once

#include "ir/trc-field.h"

/* Describes @field, which may be NULL, on one line of at most @max_chars characters and an
 * ellipsis. The members of a structure are listed without brackets around them. */
char *trc_field_to_line (const TrcField *field, gsize max_chars);
