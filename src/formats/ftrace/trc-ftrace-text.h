/* A run of bytes, and ways to take things off its ends. Whatever returns a boolean leaves the text
 * as it was when it fails. */

#pragma once

#include <glib.h>
#include <string.h>

typedef struct
{
  const char *begin;
  const char *end;
} TrcFtraceText;

static inline TrcFtraceText
trc_ftrace_text (const char *string)
{
  return (TrcFtraceText){ string, string + strlen (string) };
}

static inline gsize
trc_ftrace_length (TrcFtraceText text)
{
  return (gsize) (text.end - text.begin);
}

static inline gboolean
trc_ftrace_is_empty (TrcFtraceText text)
{
  return text.begin == text.end;
}

static inline gboolean
trc_ftrace_starts_with (TrcFtraceText text, const char *word)
{
  return trc_ftrace_length (text) >= strlen (word) && memcmp (text.begin, word, strlen (word)) == 0;
}

static inline gboolean
trc_ftrace_equals (TrcFtraceText text, const char *word)
{
  return trc_ftrace_length (text) == strlen (word) && trc_ftrace_starts_with (text, word);
}

/* Returns NULL if @word is not there. */
static inline const char *
trc_ftrace_find (TrcFtraceText text, const char *word)
{
  return memmem (text.begin, trc_ftrace_length (text), word, strlen (word));
}

static inline gboolean
trc_ftrace_take (TrcFtraceText *text, const char *word)
{
  gboolean is_there = trc_ftrace_starts_with (*text, word);

  text->begin += is_there ? strlen (word) : 0;
  return is_there;
}

static inline gboolean
trc_ftrace_take_back (TrcFtraceText *text, const char *word)
{
  gboolean is_there = trc_ftrace_length (*text) >= strlen (word) &&
                      memcmp (text->end - strlen (word), word, strlen (word)) == 0;

  text->end -= is_there ? strlen (word) : 0;
  return is_there;
}

static inline TrcFtraceText
trc_ftrace_trim (TrcFtraceText text)
{
  while (text.begin < text.end && g_ascii_isspace (*text.begin))
    text.begin++;
  while (text.begin < text.end && g_ascii_isspace (text.end[-1]))
    text.end--;

  return text;
}

/* The line comes without its end, which is LF, CR or both. */
static inline TrcFtraceText
trc_ftrace_take_line (TrcFtraceText *text)
{
  TrcFtraceText line = { text->begin, text->begin };

  /* A window at a time, so that looking for the kind of end that a file lacks costs little. */
  do
    {
      gsize window = MIN ((gsize) (text->end - line.end), 256);
      const char *feed = memchr (line.end, '\n', window);
      gsize length = feed != NULL ? (gsize) (feed - line.end) : window;
      const char *carriage_return = memchr (line.end, '\r', length);

      line.end = carriage_return != NULL ? carriage_return : line.end + length;
    }
  while (line.end < text->end && *line.end != '\n' && *line.end != '\r');

  text->begin = line.end;
  trc_ftrace_take (text, "\r");
  trc_ftrace_take (text, "\n");
  return line;
}

/* Letters, digits and underscores. It may be empty. */
static inline TrcFtraceText
trc_ftrace_take_word (TrcFtraceText *text)
{
  const char *begin = text->begin;

  while (text->begin < text->end && (g_ascii_isalnum (*text->begin) || *text->begin == '_'))
    text->begin++;

  return (TrcFtraceText){ begin, text->begin };
}

/* Decimal digits, no more than always fit. */
static inline gboolean
trc_ftrace_take_number (TrcFtraceText *text, gint64 *number)
{
  const char *at = text->begin;
  guint64 value = 0;

  for (; at < text->end && *at >= '0' && *at <= '9'; at++)
    value = 10 * value + (guint64) (*at - '0');
  if (at == text->begin || at - text->begin > 18)
    return FALSE;

  text->begin = at;
  *number = (gint64) value;
  return TRUE;
}

static inline gboolean
trc_ftrace_take_number_back (TrcFtraceText *text, gint64 *number)
{
  const char *from = text->end;

  while (from > text->begin && g_ascii_isdigit (from[-1]))
    from--;
  if (!trc_ftrace_take_number (&(TrcFtraceText){ from, text->end }, number))
    return FALSE;

  text->end = from;
  return TRUE;
}
