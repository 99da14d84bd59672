/* Tells people which functions have no names. */

#pragma once

#include "ir/trc-profile.h"

/* Lists the first few of @libraries, as in "libz.so.1, app, libm.so.6 and 2 more". */
char *trc_list_unnamed_libraries (const TrcUnnamedLibrary *libraries, guint length);

/* Returns a sentence on one line, or NULL if no names are missing that a file could give. */
char *trc_describe_unnamed (const TrcStackSamples *samples);

/* Those that a server can be asked for, as TrcUnnamedLibrary. Their texts are the profile's. */
GArray *trc_list_downloadable (const TrcStackSamples *samples);
