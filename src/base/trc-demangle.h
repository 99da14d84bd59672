/* Turns the symbols of C++, Rust and optimised C back into the names of their functions. */

#pragma once

#include <glib.h>

/* Leaves out parameters, hashes, and suffixes such as ".cold". Any other text stays as it is. The
 * result has at most TRC_MAX_SYMBOL_LENGTH bytes, and is not always UTF-8. */
char *trc_demangle (const char *symbol);

/* The same with the parameters of C++, for a text whose other names may have them. */
char *trc_demangle_with_parameters (const char *symbol);
