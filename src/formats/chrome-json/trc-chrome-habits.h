/* Reads events quickly by expecting them to be written like earlier ones. */

#pragma once

#include "formats/chrome-json/trc-chrome-private.h"

/* It serves one thread. */
typedef struct _TrcChromeHabits TrcChromeHabits;

TrcChromeHabits *trc_chrome_habits_new (void);
void trc_chrome_habits_free (TrcChromeHabits *self);

/* Gives exactly what trc_chrome_record_read() would, or returns FALSE and leaves @reader alone.
 * That is for what is no whole event, near the end of the text, and on a processor without AVX2. */
gboolean
trc_chrome_habits_read (TrcChromeHabits *self, TrcChromeRecord *record, TrcLooseReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcChromeHabits, trc_chrome_habits_free)
