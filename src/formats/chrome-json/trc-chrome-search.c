#include "formats/chrome-json/trc-chrome-search.h"

#define EARNED_PER_BYTE 8
#define MIN_REACH 4096
#define SHORT_OBJECT 256

static gint64
get_balance (const TrcChromeCredit *self, const char *at)
{
  return self->balance + EARNED_PER_BYTE * (gint64) (at - self->origin);
}

const char *
trc_chrome_credit_get_reach (const TrcChromeCredit *self, const char *at, const char *end)
{
  /* No one fault may leave nothing for the events after it. */
  gint64 reach = MAX (get_balance (self, at) / 2, MIN_REACH);

  return at + MIN (reach, end - at);
}

const char *
trc_chrome_credit_pay (TrcChromeCredit *self, const char *at, const char *stop)
{
  self->balance -= stop - at;

  return get_balance (self, at) < 0 && stop - at > SHORT_OBJECT ? at + (stop - at) / 2 : at + 1;
}

const char *
trc_chrome_find_event (const char *from,
                       const char *limit,
                       const char *end,
                       TrcChromeCredit *credit)
{
  for (const char *at = from; at < limit && (at = memchr (at, '{', (gsize) (limit - at))) != NULL;)
    {
      TrcJsonReader reader = { at, trc_chrome_credit_get_reach (credit, at, end) };
      TrcChromeRecord record;

      if (trc_chrome_record_read (&record, &reader) && trc_chrome_record_is_event (&record))
        return at;

      at = trc_chrome_credit_pay (credit, at, reader.at);
    }

  return limit;
}
