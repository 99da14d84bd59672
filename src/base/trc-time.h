/* Time is int64 nanoseconds from the parser to the label. */

#pragma once

#include <glib.h>

#define TRC_NS_PER_US G_GINT64_CONSTANT (1000)
#define TRC_NS_PER_MS G_GINT64_CONSTANT (1000000)
#define TRC_NS_PER_S G_GINT64_CONSTANT (1000000000)

#define TRC_TIME_NONE G_MININT64

/* Times stay within this bound either side of zero, so that any two can be subtracted. */
#define TRC_TIME_LIMIT ((G_GINT64_CONSTANT (1) << 62) - 1)

/* Both ends belong to the range. */
typedef struct
{
  gint64 begin_ns;
  gint64 end_ns;
} TrcRange;

#define TRC_RANGE_ALL ((TrcRange){ -TRC_TIME_LIMIT, TRC_TIME_LIMIT })

static inline gboolean
trc_time_is_valid (gint64 time_ns)
{
  return time_ns >= -TRC_TIME_LIMIT && time_ns <= TRC_TIME_LIMIT;
}

static inline gint64
trc_range_get_length (TrcRange range)
{
  return range.end_ns - range.begin_ns;
}

static inline gboolean
trc_range_contains (TrcRange range, gint64 time_ns)
{
  return time_ns >= range.begin_ns && time_ns <= range.end_ns;
}

static inline gboolean
trc_range_equal (TrcRange a, TrcRange b)
{
  return a.begin_ns == b.begin_ns && a.end_ns == b.end_ns;
}

/* How much of @time lies in @range. */
static inline gint64
trc_measure_time_in (TrcRange time, TrcRange range)
{
  gint64 begin_ns = MAX (time.begin_ns, range.begin_ns), end_ns = MIN (time.end_ns, range.end_ns);

  return end_ns > begin_ns ? end_ns - begin_ns : 0;
}

/* Adds @offset_ns to a valid time, stopping at TRC_TIME_LIMIT. */
gint64 trc_time_add (gint64 time_ns, gint64 offset_ns);

/* Parses a number with a unit, such as "1.5s" or "16.7ms", without going through a double.
 * Fails with G_OPTION_ERROR_BAD_VALUE. */
gboolean trc_time_parse (const char *text, gint64 *time_ns, GError **error);

/* Writes a time exactly, in the form that trc_time_parse() reads. */
char *trc_time_to_option (gint64 time_ns);

/* Parses the texts of --begin and --end, either of which may be NULL, into offsets from the start
 * of a trace. An end that is not given lies at the limit of time. */
gboolean trc_range_parse (const char *begin, const char *end, TrcRange *offsets, GError **error);

/* Returns where @offsets from trc_range_parse() lie in a trace that starts at @origin_ns. */
TrcRange trc_range_resolve (TrcRange offsets, gint64 origin_ns);

/* Formats a duration for people, to about three digits: "16.7 ms". */
char *trc_format_duration (gint64 duration_ns);

/* Formats a time in seconds, with the decimals needed to tell apart times that are
 * @precision_ns from each other: "1.210 s". */
char *trc_format_time (gint64 time_ns, gint64 precision_ns);
