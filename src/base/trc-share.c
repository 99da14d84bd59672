#include "base/trc-share.h"

#include <glib/gi18n.h>

#include "base/trc-time.h"

char *
trc_format_share (gint64 part_ns, gint64 whole_ns)
{
  double percent = 100.0 * (double) part_ns / (double) MAX (whole_ns, 1);

  if (part_ns > 0 && percent < 0.1)
    return g_strdup_printf (_ ("under %.1f%%"), 0.1);
  if (part_ns < whole_ns && percent > 99.9)
    return g_strdup_printf (_ ("over %.1f%%"), 99.9);

  /* Translators: a percentage. */
  return g_strdup_printf (_ ("%.1f%%"), percent);
}

char *
trc_format_time_and_share (gint64 part_ns, gint64 whole_ns)
{
  g_autofree char *time = trc_format_duration (part_ns);
  g_autofree char *share = trc_format_share (part_ns, whole_ns);

  return g_strconcat (time, " · ", share, NULL);
}
