#include "recorder/trc-warnings-private.h"

#include <unistd.h>

#include "base/trc-time.h"
#include "capture/trc-capture-ending.h"

/* A line is cut twice, so that a secret that straddles the shorter cut is still found whole. */
#define MAX_LINE 8192
#define MAX_MESSAGE 1000

/* So many may come at once, and then one in each interval. */
#define MAX_BURST 200
#define INTERVAL_NS (10 * TRC_NS_PER_MS)
#define MAX_WARNINGS 20000

/* A line whose own stamp is older than this did not come straight from GLib. */
#define MAX_DELAY_NS (2 * TRC_NS_PER_S)

#define ESCAPE '\033'

/* As in "(app:12): Gtk-WARNING **: 10:20:30.400: text". The name, id and domain are optional. */
#define GLIB_PATTERN                                                                        \
  "^(?:\\*\\* )?(?:\\(.*?:(?<pid>\\d{1,9})\\): )?(?:(?<domain>[\\w.+-]+(?: [\\w.+-]+)?)-)?" \
  "(?<level>ERROR|CRITICAL|WARNING|Message|INFO|DEBUG)(?: \\(recursed\\))?(?: \\*\\*)?: "   \
  "(?<h>\\d\\d):(?<m>\\d\\d):(?<s>\\d\\d)\\.(?<ms>\\d{3}): (?<text>.*)"

struct _TrcWarnings
{
  TraceryCaptureWriter *writer;
  TrcRedactor *redactor;
  GPid pid;
  GRegex *glib_line;
  GString *line;
  gint64 begin_ns;
  gint64 paid_until_ns; /* Each warning moves it on by an interval. */
  guint n_written;
  guint64 n_left_out;
};

typedef struct
{
  GLogLevelFlags level;
  gint64 time_ns;
  GPid pid;
  const char *domain;
  const char *text;
} Warning;

static gint64
read_clock (void)
{
  return g_get_monotonic_time () * TRC_NS_PER_US;
}

TrcWarnings *
trc_warnings_new (TraceryCaptureWriter *writer, TrcRedactor *redactor, GPid pid)
{
  TrcWarnings *self = g_new (TrcWarnings, 1);

  *self = (TrcWarnings){ writer,
                         redactor,
                         pid,
                         g_regex_new (GLIB_PATTERN, G_REGEX_RAW, 0, NULL),
                         g_string_new (NULL),
                         read_clock () };
  return self;
}

void
trc_warnings_free (TrcWarnings *self)
{
  g_regex_unref (self->glib_line);
  g_string_free (self->line, TRUE);
  g_free (self);
}

static gboolean
is_within_limits (TrcWarnings *self)
{
  gint64 now_ns = read_clock ();

  if (self->n_written == MAX_WARNINGS || self->paid_until_ns >= now_ns + MAX_BURST * INTERVAL_NS)
    return FALSE;

  self->paid_until_ns = MAX (self->paid_until_ns, now_ns) + INTERVAL_NS;
  self->n_written++;
  return TRUE;
}

static void
write_warning (TrcWarnings *self, Warning warning)
{
  g_autofree char *redacted = NULL;
  g_autofree char *text = NULL;
  g_autofree char *domain = NULL;

  if (!is_within_limits (self))
    {
      self->n_left_out++;
      return;
    }

  domain = trc_redactor_dup_message (self->redactor, warning.domain);
  redacted = trc_redactor_dup_message (self->redactor, warning.text);
  text = g_utf8_make_valid (redacted, (gssize) strnlen (redacted, MAX_MESSAGE));
  tracery_capture_writer_add_log (self->writer, warning.time_ns, -1, warning.pid,
                                  (int) warning.level, domain, text);
}

static gint64
get_number (const GMatchInfo *match, const char *name)
{
  g_autofree char *digits = g_match_info_fetch_named (match, name);

  return digits != NULL ? g_ascii_strtoll (digits, NULL, 10) : 0;
}

/* A line is read some milliseconds after it is written, but GLib stamps it with the time of day.
 * Only the seconds are compared, since the program may be in another time zone. */
static gint64
read_stamp (const TrcWarnings *self, const GMatchInfo *match)
{
  gint64 minute_ns = 60 * TRC_NS_PER_S;
  gint64 stamp_ns =
      get_number (match, "s") * TRC_NS_PER_S + get_number (match, "ms") * TRC_NS_PER_MS;
  gint64 delay_ns = (g_get_real_time () * TRC_NS_PER_US - stamp_ns) % minute_ns;

  /* The stamp is rounded down. */
  delay_ns = delay_ns <= MAX_DELAY_NS ? MAX (delay_ns - TRC_NS_PER_MS / 2, 0) : 0;
  return MAX (read_clock () - delay_ns, self->begin_ns);
}

/* In a sandbox, a process goes by another id than the recorder knows. */
static GPid
read_pid (const TrcWarnings *self, const GMatchInfo *match)
{
  GPid pid = (GPid) get_number (match, "pid");
  GPid group = pid > 0 ? getpgid (pid) : -1;

  return group > 0 && group == getpgid (self->pid) ? pid : self->pid;
}

/* Returns whether @line has the form of one of GLib's. */
static gboolean
take_glib_line (TrcWarnings *self, const char *line)
{
  static const char *const levels[] = { "ERROR", "CRITICAL", "WARNING", "Message" };
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *level = NULL;
  g_autofree char *domain = NULL;
  g_autofree char *text = NULL;

  if (strstr (line, ": ") == NULL || !g_regex_match (self->glib_line, line, 0, &match))
    return FALSE;

  level = g_match_info_fetch_named (match, "level");
  domain = g_match_info_fetch_named (match, "domain");
  text = g_match_info_fetch_named (match, "text");
  for (guint i = 0; i < G_N_ELEMENTS (levels); i++)
    if (g_str_equal (level, levels[i]))
      write_warning (self, (Warning){ G_LOG_LEVEL_ERROR << i, read_stamp (self, match),
                                      read_pid (self, match), domain, text });

  return TRUE;
}

/* Returns 0 for a word that tells of no trouble. */
static GLogLevelFlags
judge_word (const char *word, gsize length)
{
  static const struct
  {
    const char *word;
    GLogLevelFlags level;
    gboolean ends_names; /* As in Python's "ValueError". */
  } words[] = {
    { "Warning", G_LOG_LEVEL_WARNING, TRUE }, { "Warn", G_LOG_LEVEL_WARNING },
    { "Failed", G_LOG_LEVEL_WARNING },        { "Error", G_LOG_LEVEL_ERROR, TRUE },
    { "Exception", G_LOG_LEVEL_ERROR, TRUE }, { "Critical", G_LOG_LEVEL_CRITICAL },
    { "Fatal", G_LOG_LEVEL_ERROR },           { "Panicked", G_LOG_LEVEL_ERROR },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (words) && length >= strlen ("Warn"); i++)
    {
      gsize own = strlen (words[i].word);

      if (length == own ? g_ascii_strncasecmp (word, words[i].word, own) == 0
                        : length > own && words[i].ends_names && word[length] == ':' &&
                              memcmp (word + length - own, words[i].word, own) == 0)
        return words[i].level;
    }

  return 0;
}

/* A word is no part of a name such as on_error, error.txt or --no-warn. */
static GLogLevelFlags
judge_line (const char *line)
{
  GLogLevelFlags level = 0;

  /* A shell that traces its commands shows the values of its variables. */
  if (*line == '+')
    return 0;

  for (const char *word = line, *end; *word != '\0' && level == 0; word = end + (*end != '\0'))
    {
      for (end = word; g_ascii_isalnum (*end) || *end == '_'; end++)
        continue;

      if ((word == line || (word[-1] != '/' && (word[-1] != '-' || g_ascii_isupper (*word)))) &&
          *end != '/' && *end != '=' && (*end != '.' || !g_ascii_isalnum (end[1])))
        level = judge_word (word, (gsize) (end - word));
    }

  return level;
}

/* Takes out a terminal's colours and the like, and makes spaces of other control characters. */
static void
strip_controls (GString *line)
{
  gsize n_kept = 0;

  for (gsize i = 0; i < line->len; i++)
    if (line->str[i] == ESCAPE && line->str[i + 1] == '[')
      for (i += 2; i < line->len && line->str[i] >= ' ' && line->str[i] < '@'; i++)
        continue;
    else
      line->str[n_kept++] = g_ascii_iscntrl (line->str[i]) ? ' ' : line->str[i];

  g_string_truncate (line, n_kept);
}

static void
end_line (TrcWarnings *self)
{
  GLogLevelFlags level;
  const char *line;

  strip_controls (self->line);
  line = g_strstrip (self->line->str);
  if (!take_glib_line (self, line) && (level = judge_line (line)) != 0)
    write_warning (self, (Warning){ level, read_clock (), self->pid, "", line });
  g_string_truncate (self->line, 0);
}

void
trc_warnings_take (TrcWarnings *self, const char *bytes, gsize length)
{
  /* A progress bar ends its lines with a carriage return alone. */
  for (gsize i = 0; i < length; i++)
    if (bytes[i] == '\n' || bytes[i] == '\r')
      end_line (self);
    else if (self->line->len < MAX_LINE)
      g_string_append_c (self->line, bytes[i]);
}

void
trc_warnings_finish (TrcWarnings *self)
{
  g_autofree char *count = NULL;

  end_line (self);
  count = g_strdup_printf ("%" G_GUINT64_FORMAT, self->n_left_out);
  if (self->n_left_out > 0)
    tracery_capture_writer_add_metadata (self->writer, read_clock (), TRC_ENDING_LOST_WARNINGS,
                                         count);
}
