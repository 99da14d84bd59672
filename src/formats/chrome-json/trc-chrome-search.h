/* Finds events where the place in the file is not known.
 *
 * An object that lacks a bracket swallows all that follows, and so may each of those inside it. To
 * keep the time linear, reading in vain is paid for from a credit, which grows with progress. */

#pragma once

#include "formats/chrome-json/trc-chrome-private.h"

typedef struct
{
  const char *origin;
  gint64 balance; /* In bytes, without what has been earned since @origin. */
} TrcChromeCredit;

/* Where to give up on an object that begins at @at. That is @end unless much has been wasted. */
const char *
trc_chrome_credit_get_reach (const TrcChromeCredit *self, const char *at, const char *end);

/* Pays for having read from @at to @stop, and returns where to search on. */
const char *trc_chrome_credit_pay (TrcChromeCredit *self, const char *at, const char *stop);

/* Finds the first whole event that begins from @from to @limit, or returns @limit. */
const char *trc_chrome_find_event (const char *from,
                                   const char *limit,
                                   const char *end,
                                   TrcChromeCredit *credit);
