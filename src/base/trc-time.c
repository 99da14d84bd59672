#include "base/trc-time.h"

#include <glib/gi18n.h>
#include <langinfo.h>

#define UNIT_SPACE "\xc2\xa0"
#define NARROW_SPACE "\xe2\x80\xaf"

gint64
trc_time_add (gint64 time_ns, gint64 offset_ns)
{
  gint64 sum;

  if (__builtin_add_overflow (time_ns, offset_ns, &sum))
    return offset_ns < 0 ? -TRC_TIME_LIMIT : TRC_TIME_LIMIT;

  return CLAMP (sum, -TRC_TIME_LIMIT, TRC_TIME_LIMIT);
}

static gint64
find_unit (const char *name)
{
  static const struct
  {
    const char *name;
    gint64 length_ns;
  } units[] = {
    { "ns", 1 },
    { "us", TRC_NS_PER_US },
    { "µs", TRC_NS_PER_US },
    { "μs", TRC_NS_PER_US },
    { "ms", TRC_NS_PER_MS },
    { "s", TRC_NS_PER_S },
    { "min", 60 * TRC_NS_PER_S },
    { "h", 3600 * TRC_NS_PER_S },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_ascii_strcasecmp (name, units[i].name) == 0)
      return units[i].length_ns;

  return 0;
}

gboolean
trc_time_parse (const char *text, gint64 *time_ns, GError **error)
{
  static const char digits[] = "0123456789";
  const char *whole = text + (*text == '-' || *text == '+');
  gsize n_whole = strspn (whole, digits);
  const char *fraction = whole + n_whole + (whole[n_whole] == '.');
  gsize n_fraction = strspn (fraction, digits);
  const char *unit = fraction + n_fraction;
  gint64 unit_ns = find_unit (unit + strspn (unit, " "));
  gint64 whole_ns = 0;
  gint64 fraction_ns = 0;

  if (n_whole + n_fraction == 0 || unit_ns == 0)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   /* Translators: keep the decimal point and the units. */
                   _ ("“%s” is not a time; write a number and a unit, such as 1.5s or 16.7ms"),
                   text);
      return FALSE;
    }

  for (gsize i = 0; i < n_whole; i++)
    {
      if (whole_ns > TRC_TIME_LIMIT / 10)
        {
          g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                       _ ("“%s” is too long a time"), text);
          return FALSE;
        }
      whole_ns = whole_ns * 10 + (whole[i] - '0') * unit_ns;
    }

  for (gsize i = n_fraction; i-- > 0;)
    fraction_ns = (fraction_ns + (fraction[i] - '0') * unit_ns) / 10;

  *time_ns = trc_time_add (fraction_ns, whole_ns) * (*text == '-' ? -1 : 1);
  return TRUE;
}

char *
trc_time_to_option (gint64 time_ns)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s%" G_GINT64_FORMAT ".%09d", time_ns < 0 ? "-" : "",
                   ABS (time_ns) / TRC_NS_PER_S, (int) (ABS (time_ns) % TRC_NS_PER_S));
  while (text->str[text->len - 1] == '0')
    g_string_truncate (text, text->len - 1);
  g_string_truncate (text, text->len - (text->str[text->len - 1] == '.'));

  return g_string_free (g_string_append_c (text, 's'), FALSE);
}

gboolean
trc_range_parse (const char *begin, const char *end, TrcRange *offsets, GError **error)
{
  *offsets = TRC_RANGE_ALL;

  if (begin != NULL && !trc_time_parse (begin, &offsets->begin_ns, error))
    return FALSE;
  if (end != NULL && !trc_time_parse (end, &offsets->end_ns, error))
    return FALSE;

  if (offsets->end_ns < offsets->begin_ns)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   /* Translators: both are times. */
                   _ ("The end, %s, lies before the beginning, %s"), end, begin);
      return FALSE;
    }

  return TRUE;
}

TrcRange
trc_range_resolve (TrcRange offsets, gint64 origin_ns)
{
  TrcRange range = TRC_RANGE_ALL;

  if (offsets.begin_ns != range.begin_ns)
    range.begin_ns = trc_time_add (origin_ns, offsets.begin_ns);
  if (offsets.end_ns != range.end_ns)
    range.end_ns = trc_time_add (origin_ns, offsets.end_ns);

  return range;
}

static char *
format_scaled (double value, const char *unit)
{
  int decimals = ABS (value) >= 99.95 ? 0 : ABS (value) >= 9.995 ? 1 : 2;

  return g_strdup_printf ("%'.*f" UNIT_SPACE "%s", decimals, value, unit);
}

char *
trc_format_duration (gint64 duration_ns)
{
  double ns = (double) duration_ns;

  /* The limits are where rounding would print 1000 of the smaller unit. */
  if (ABS (ns) < 1e3)
    return g_strdup_printf ("%d" UNIT_SPACE "ns", (int) duration_ns);
  if (ABS (ns) < 999.5e3)
    return format_scaled (ns / 1e3, "µs");
  if (ABS (ns) < 999.5e6)
    return format_scaled (ns / 1e6, "ms");

  return format_scaled (ns / 1e9, "s");
}

char *
trc_format_time (gint64 time_ns, gint64 precision_ns)
{
  GString *text = g_string_new (time_ns < 0 ? "−" : "");
  guint64 magnitude = time_ns < 0 ? -(guint64) time_ns : (guint64) time_ns;
  guint64 place = TRC_NS_PER_S;

  g_string_append_printf (text, "%'" G_GUINT64_FORMAT, magnitude / place);

  for (int i = 0; place > (guint64) MAX (precision_ns, 1); i++)
    {
      if (i % 3 == 0)
        g_string_append (text, i == 0 ? nl_langinfo (RADIXCHAR) : NARROW_SPACE);
      place /= 10;
      g_string_append_c (text, (char) ('0' + magnitude / place % 10));
    }

  g_string_append (text, UNIT_SPACE "s");
  return g_string_free (text, FALSE);
}
