#include "formats/perf/trc-perf-script-line.h"

#define MAX_HEAD_LENGTH 200
#define MAX_EVENT_LENGTH 256
#define MAX_ADDRESS_DIGITS 16

/* A shorter word of hexadecimal digits may well be a name or a field. */
#define MIN_SURE_ADDRESS_DIGITS 6

static gboolean
is_blank (char character)
{
  return character == ' ' || character == '\t';
}

static gboolean
ends_word (TrcChars before)
{
  return trc_chars_is_empty (before) || is_blank (before.end[-1]);
}

static TrcChars
take_token (TrcChars *text)
{
  TrcChars token = { text->begin, text->begin };

  while (token.end < text->end && !is_blank (*token.end))
    token.end++;

  *text = trc_chars_trim ((TrcChars){ token.end, text->end });
  return token;
}

/* Seconds with six decimals, or nine. An older simpleperf leaves out the zeros after the point. */
static gboolean
take_time_back (TrcChars *text, gboolean is_simpleperf, gint64 *time_ns)
{
  const char *end = text->end;
  gint64 seconds, fraction;
  gssize n_digits;

  if (!trc_chars_take_number_back (text, &fraction))
    return FALSE;

  n_digits = is_simpleperf ? MAX (end - text->end, 6) : end - text->end;
  if ((n_digits != 6 && n_digits != 9) || !trc_chars_take_back (text, ".") ||
      !trc_chars_take_number_back (text, &seconds) || seconds >= TRC_TIME_LIMIT / TRC_NS_PER_S)
    return FALSE;

  *time_ns = seconds * TRC_NS_PER_S + fraction * (n_digits == 6 ? TRC_NS_PER_US : 1);
  return ends_word (*text);
}

/* A thread that has exited has the id -1. */
static gboolean
take_id_back (TrcChars *text, gint64 *id)
{
  if (!trc_chars_take_back (text, "-1"))
    return trc_chars_take_number_back (text, id) && *id <= G_MAXINT32;

  *id = TRC_ID_NONE;
  return TRUE;
}

/* From the right, since a comm may hold anything. */
static gboolean
parse_origin (TrcChars text, gboolean is_simpleperf, TrcPerfHead *head)
{
  TrcPerfOrigin *origin = &head->origin;
  gint64 cpu;

  *origin = TRC_PERF_NO_ORIGIN;
  if (!take_time_back (&text, is_simpleperf, &origin->time_ns))
    return FALSE;

  /* The field "misc" is a few letters. */
  text = trc_chars_trim (text);
  while (text.end > text.begin && text.end[-1] != '\0' &&
         strchr ("KUHGgMESp", text.end[-1]) != NULL)
    text.end--;

  text = trc_chars_trim (text);
  if (trc_chars_take_back (&text, "]"))
    {
      if (!trc_chars_take_number_back (&text, &cpu))
        return FALSE;
      if (!trc_chars_take_back (&text, "-") && cpu < TRC_PERF_MAX_CPUS)
        origin->cpu = (gint32) cpu;
      if (!trc_chars_take_back (&text, "["))
        return FALSE;
      text = trc_chars_trim (text);
    }

  if (!take_id_back (&text, &origin->tid) ||
      (trc_chars_take_back (&text, "/") && !take_id_back (&text, &origin->pid)))
    return FALSE;

  head->comm = trc_chars_trim (text);
  return ends_word (text);
}

static gboolean
take_event (TrcChars *text, TrcChars *event)
{
  TrcChars rest = *text, token = take_token (&rest);

  if (trc_chars_starts_with (token, "PERF_RECORD_") ||
      trc_chars_length (token) > MAX_EVENT_LENGTH || !trc_chars_take_back (&token, ":"))
    return FALSE;

  *event = token;
  *text = rest;
  return TRUE;
}

static void
parse_body (TrcChars text, TrcPerfHead *head)
{
  TrcChars rest = text, token = take_token (&rest);

  head->event = (TrcChars){ text.begin, text.begin };
  head->rest = text;
  if (trc_chars_take_number (&token, &head->period) && trc_chars_is_empty (token) &&
      (trc_chars_is_empty (rest) || take_event (&rest, &head->event)))
    {
      head->period = MIN (head->period, TRC_TIME_LIMIT);
      head->rest = rest;
      return;
    }

  head->period = -1;
  take_event (&head->rest, &head->event);
}

gboolean
trc_perf_parse_head (TrcChars line, TrcPerfHead *head)
{
  const char *limit = trc_chars_clip (line, MAX_HEAD_LENGTH).end;

  for (const char *at = line.begin; (at = memchr (at, ':', (gsize) (limit - at))) != NULL; at++)
    if ((at + 1 == line.end || is_blank (at[1])) &&
        parse_origin ((TrcChars){ line.begin, at },
                      trc_chars_starts_with ((TrcChars){ at, line.end }, ":\t"), head))
      {
        parse_body (trc_chars_trim ((TrcChars){ at + 1, line.end }), head);

        /* A hole in a file reads as zeros, and joins the start of one line to the end of another.
         */
        return memchr (line.begin, '\0', trc_chars_length (line)) == NULL;
      }

  return FALSE;
}

static gboolean
take_address (TrcChars *text, gsize min_digits)
{
  TrcChars rest = *text, token = take_token (&rest);

  for (const char *at = token.begin; at < token.end; at++)
    if (!g_ascii_isxdigit (*at) || g_ascii_isupper (*at))
      return FALSE;
  if (trc_chars_length (token) < min_digits || trc_chars_length (token) > MAX_ADDRESS_DIGITS)
    return FALSE;

  *text = rest;
  return TRUE;
}

/* Both a symbol and a module may hold parentheses, as "/bin/sh (deleted)" does. */
static TrcChars
take_module_back (TrcChars *text)
{
  TrcChars before = *text, module = { text->end, text->end };
  int depth = 1;

  if (!trc_chars_take_back (&before, ")"))
    return module;

  for (; depth > 0 && before.end > before.begin; before.end--)
    depth += (before.end[-1] == ')') - (before.end[-1] == '(');

  if (depth == 0 && ends_word (before))
    {
      module = (TrcChars){ before.end + 1, text->end - 1 };
      *text = trc_chars_trim (before);
    }

  return module;
}

gboolean
trc_perf_parse_frame (TrcChars line, TrcPerfFrame *frame)
{
  TrcChars rest;

  if (!take_address (&line, 1) || memchr (line.begin, '\0', trc_chars_length (line)) != NULL)
    return FALSE;

  frame->module = take_module_back (&line);

  /* The address of data may come before that of the code. */
  rest = line;
  if (take_address (&rest, MIN_SURE_ADDRESS_DIGITS) && !trc_chars_is_empty (rest))
    line = rest;

  for (rest = line; rest.end > rest.begin && g_ascii_isxdigit (rest.end[-1]);)
    rest.end--;
  frame->symbol = trc_chars_take_back (&rest, "+0x") ? rest : line;
  return TRUE;
}

TrcChars
trc_perf_take_last_frame (TrcChars *fields)
{
  TrcChars before = *fields, module = take_module_back (&before),
           frame = { fields->end, fields->end };

  if (!trc_chars_starts_with (module, "/") && !trc_chars_starts_with (module, "["))
    return frame;

  for (TrcChars rest = before; !trc_chars_is_empty (rest);)
    {
      const char *begin = rest.begin;

      /* The last word is a name, however it is spelled, unless nothing came before it. */
      if (!take_address (&rest, MIN_SURE_ADDRESS_DIGITS))
        take_token (&rest);
      else if (!trc_chars_is_empty (rest) || frame.begin == frame.end)
        frame.begin = begin;
    }

  *fields = trc_chars_trim ((TrcChars){ fields->begin, frame.begin });
  return frame;
}

TrcChars
trc_perf_find_own_frame (TrcChars fields)
{
  static const char *const later_fields[] = { " ilen: ", " insn: ", " ABI:" };
  TrcChars before, last;

  for (gsize i = 0; i < G_N_ELEMENTS (later_fields); i++)
    {
      const char *at = trc_chars_find (fields, later_fields[i]);

      fields = trc_chars_trim ((TrcChars){ fields.begin, at != NULL ? at : fields.end });
    }

  before = fields;
  last = trc_perf_take_last_frame (&before);
  return trc_chars_is_empty (last) ? fields : last;
}

gboolean
trc_perf_is_aside (TrcChars line)
{
  return trc_chars_starts_with (line, "ABI:") ||
         (trc_chars_take (&line, "|") && trc_chars_take_number (&line, &(gint64){ 0 }));
}

/* "text.c:212", or "libc.so.6[8f1a2]" where that is not known. */
gboolean
trc_perf_is_source_line (TrcChars line)
{
  gint64 number;

  trc_chars_take_back (&line, " (inlined)");
  if (trc_chars_find (line, " ") != NULL && trc_chars_find (line, "/") == NULL)
    return FALSE;
  if (!trc_chars_take_back (&line, "]"))
    return trc_chars_take_number_back (&line, &number) && trc_chars_take_back (&line, ":");

  while (line.end > line.begin && g_ascii_isxdigit (line.end[-1]))
    line.end--;
  return trc_chars_take_back (&line, "[");
}
