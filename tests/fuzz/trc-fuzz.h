/* The fuzz targets, which docs/bad-input.md describes. A target gives its bytes to one parser, uses
 * what comes out, and aborts if a promise is broken. */

#pragma once

#include "ir/trc-source.h"
#include "model/trc-model.h"

typedef struct _TrcFuzzTarget TrcFuzzTarget;

struct _TrcFuzzTarget
{
  const char *name;
  void (*run) (const TrcFuzzTarget *self, const char *data, gsize size);
  const TrcFormat *format; /* Of a trace. */
  gboolean keeps_metadata; /* The first file of its folder is not to be mutated. */
};

/* Ends the program if there is no such target. */
const TrcFuzzTarget *trc_fuzz_find_target (const char *name);

/* trc-fuzz-load.c */

/* Does in memory what a TrcLoader does with a file, or with a folder as trc-seeds.h packs it.
 * Returns NULL if it is refused. */
TrcModel *trc_fuzz_load (const TrcFormat *format, const char *data, gsize size);

/* Where the bytes of a packed folder's second file begin, or @size. */
gsize trc_fuzz_skip_first_file (const char *data, gsize size);

/* trc-fuzz-model.c */

/* Asks of @model what the window and tracery-cli ask. */
void trc_fuzz_use_model (TrcModel *model);

/* Text for people is valid UTF-8. @text may be NULL. */
static inline void
trc_fuzz_check_text (const char *text)
{
  g_assert (text == NULL || g_utf8_validate (text, -1, NULL));
}

static inline void
trc_fuzz_take_text (char *text)
{
  trc_fuzz_check_text (text);
  g_free (text);
}
