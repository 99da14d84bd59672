/* Reads events quickly by expecting them to be written like earlier ones. */

#pragma once

#include "formats/chrome-json/trc-chrome-private.h"

/* It serves one thread. */
typedef struct _TrcChromeFastPath TrcChromeFastPath;

TrcChromeFastPath *trc_chrome_fast_path_new (void);
void trc_chrome_fast_path_free (TrcChromeFastPath *self);

/* Gives exactly what trc_chrome_record_read() would, or returns FALSE and leaves @reader alone.
 * That is for what is no whole event, near the end of the text, and on a processor without AVX2. */
gboolean
trc_chrome_fast_path_read (TrcChromeFastPath *self, TrcChromeRecord *record, TrcJsonReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcChromeFastPath, trc_chrome_fast_path_free)
