/* A run of bytes, and ways to take things off its ends. Whatever returns a boolean leaves the text
 * as it was when it fails. */

#pragma once

#include <glib.h>
#include <string.h>

typedef struct
{
  const char *begin;
  const char *end;
} TrcChars;

static inline TrcChars
trc_chars_from_string (const char *string)
{
  return (TrcChars){ string, string + strlen (string) };
}

static inline TrcChars
trc_chars_from_bytes (GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  return size > 0 ? (TrcChars){ data, data + size } : trc_chars_from_string ("");
}

static inline gsize
trc_chars_length (TrcChars text)
{
  return (gsize) (text.end - text.begin);
}

static inline TrcChars
trc_chars_clip (TrcChars text, gsize max_length)
{
  return (TrcChars){ text.begin, text.begin + MIN (trc_chars_length (text), max_length) };
}

static inline gboolean
trc_chars_is_empty (TrcChars text)
{
  return text.begin == text.end;
}

static inline gboolean
trc_chars_starts_with (TrcChars text, const char *word)
{
  return trc_chars_length (text) >= strlen (word) && memcmp (text.begin, word, strlen (word)) == 0;
}

static inline gboolean
trc_chars_equals (TrcChars text, const char *word)
{
  return trc_chars_length (text) == strlen (word) && trc_chars_starts_with (text, word);
}

/* Returns NULL if @word is not there. */
static inline const char *
trc_chars_find (TrcChars text, const char *word)
{
  return memmem (text.begin, trc_chars_length (text), word, strlen (word));
}

static inline gboolean
trc_chars_take (TrcChars *text, const char *word)
{
  gboolean is_there = trc_chars_starts_with (*text, word);

  text->begin += is_there ? strlen (word) : 0;
  return is_there;
}

static inline gboolean
trc_chars_take_back (TrcChars *text, const char *word)
{
  gboolean is_there = trc_chars_length (*text) >= strlen (word) &&
                      memcmp (text->end - strlen (word), word, strlen (word)) == 0;

  text->end -= is_there ? strlen (word) : 0;
  return is_there;
}

static inline TrcChars
trc_chars_trim (TrcChars text)
{
  while (text.begin < text.end && g_ascii_isspace (*text.begin))
    text.begin++;
  while (text.begin < text.end && g_ascii_isspace (text.end[-1]))
    text.end--;

  return text;
}

/* The line comes without its end, which is LF, CR or both. */
static inline TrcChars
trc_chars_take_line (TrcChars *text)
{
  TrcChars line = { text->begin, text->begin };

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
  trc_chars_take (text, "\r");
  trc_chars_take (text, "\n");
  return line;
}

/* Takes the text up to @separator, and that too; or all of it. */
static inline TrcChars
trc_chars_take_until (TrcChars *text, const char *separator)
{
  const char *found = trc_chars_find (*text, separator);
  TrcChars part = { text->begin, found != NULL ? found : text->end };

  text->begin = found != NULL ? found + strlen (separator) : text->end;
  return part;
}

/* Letters, digits and underscores. It may be empty. */
static inline TrcChars
trc_chars_take_word (TrcChars *text)
{
  const char *begin = text->begin;

  while (text->begin < text->end && (g_ascii_isalnum (*text->begin) || *text->begin == '_'))
    text->begin++;

  return (TrcChars){ begin, text->begin };
}

/* Takes decimal digits, without a sign. Fails if they do not fit. */
static inline gboolean
trc_chars_take_number (TrcChars *text, gint64 *number)
{
  const char *at = text->begin;
  guint64 value = 0;

  for (; at < text->end && *at >= '0' && *at <= '9'; at++)
    value = 10 * value + (guint64) (*at - '0');
  if (at == text->begin || at - text->begin > 19 || value > G_MAXINT64)
    return FALSE;

  text->begin = at;
  *number = (gint64) value;
  return TRUE;
}

static inline gboolean
trc_chars_take_number_back (TrcChars *text, gint64 *number)
{
  const char *from = text->end;

  while (from > text->begin && g_ascii_isdigit (from[-1]))
    from--;
  if (!trc_chars_take_number (&(TrcChars){ from, text->end }, number))
    return FALSE;

  text->end = from;
  return TRUE;
}
