#include "formats/ftrace/trc-ftrace-graph-line.h"

#include "base/trc-time.h"
#include "ir/trc-catalog.h"

#define MAX_COLUMN_WIDTH 40
#define MAX_FLAGS_LENGTH 8
#define MAX_NAME_LENGTH 512

/* Thirty years, so that no sum of a few overflows. */
#define MAX_DURATION_NS (G_GINT64_CONSTANT (1) << 60)

static void
skip_spaces (TrcChars *text)
{
  while (text->begin < text->end && g_ascii_isspace (*text->begin))
    text->begin++;
}

/* "12.345", in a unit of @unit_ns. */
static gboolean
take_decimal (TrcChars *text, gint64 unit_ns, gint64 limit_ns, gint64 *value_ns)
{
  gint64 whole;

  if (!trc_chars_take_number (text, &whole) || whole >= limit_ns / unit_ns)
    return FALSE;

  *value_ns = whole * unit_ns;
  if (trc_chars_take (text, "."))
    for (; text->begin < text->end && g_ascii_isdigit (*text->begin); text->begin++)
      *value_ns += (*text->begin - '0') * (unit_ns /= 10);

  return TRUE;
}

/* Splits @text at the bar that ends its next column. */
static gboolean
find_column (TrcChars text, TrcChars *column, TrcChars *rest)
{
  const char *bar = trc_chars_find (trc_chars_clip (text, MAX_COLUMN_WIDTH), "|");

  if (bar == NULL)
    return FALSE;

  *column = trc_chars_trim ((TrcChars){ text.begin, bar });
  *rest = (TrcChars){ bar + 1, text.end };
  return !trc_chars_starts_with (*column, "/*");
}

/* "+ 15.999 us", or nothing. */
static gboolean
parse_duration (TrcChars column, gint64 *duration_ns)
{
  *duration_ns = -1;
  if (trc_chars_is_empty (column))
    return TRUE;

  column.begin += (*column.begin != '\0' && strchr ("+!#*@$", *column.begin) != NULL);
  skip_spaces (&column);
  return take_decimal (&column, TRC_NS_PER_US, MAX_DURATION_NS, duration_ns) &&
         trc_chars_equals (trc_chars_trim (column), "us");
}

static gboolean
take_cpu (TrcChars *text, gint32 *cpu)
{
  TrcChars rest = *text;
  gint64 number;

  skip_spaces (&rest);
  if (!trc_chars_take_number (&rest, &number) || number > TRC_FTRACE_MAX_CPU ||
      !trc_chars_take (&rest, ")"))
    return FALSE;

  *cpu = (gint32) number;
  *text = rest;
  return TRUE;
}

/* The latency tracers count microseconds from their start. That looks like a duration, but comes
 * before the CPU. */
static void
take_time (TrcChars *text, gint64 *time_ns)
{
  TrcChars column, rest, number;
  gint64 value_ns;

  if (!find_column (*text, &column, &rest))
    return;

  number = column;
  if ((take_decimal (&number, TRC_NS_PER_S, TRC_TIME_LIMIT, &value_ns) &&
       trc_chars_is_empty (number) && trc_chars_find (column, ".") != NULL) ||
      (parse_duration (column, &value_ns) && value_ns >= 0 &&
       take_cpu (&(TrcChars){ rest.begin, rest.end }, &(gint32){ 0 })))
    {
      *time_ns = value_ns;
      *text = rest;
    }
}

static gboolean
parse_task (TrcChars text, TrcChars *comm, gint64 *tid)
{
  gint64 number;

  text = trc_chars_trim (text);
  if (!trc_chars_take_number_back (&text, &number) || !trc_chars_take_back (&text, "-"))
    return FALSE;

  *comm = text;
  *tid = number;
  return TRUE;
}

static gboolean
is_flags (TrcChars column)
{
  gsize length = trc_chars_length (column);

  for (const char *at = column.begin; at < column.end; at++)
    if (!g_ascii_isalnum (*at) && *at != '.')
      return FALSE;

  return length >= 3 && length <= MAX_FLAGS_LENGTH;
}

/* Later kernels add the return value: "= 0x0" or "ret=0x0". */
static TrcChars
find_result (TrcChars remark)
{
  trc_chars_take_until (&remark, trc_chars_find (remark, "ret=") != NULL ? "ret=" : "= ");
  remark = trc_chars_take_until (&remark, " ");
  trc_chars_take_back (&remark, ")");
  return remark;
}

/* The kernel names the function where its entry is not in the text. */
static void
parse_exit (TrcChars remark, TrcGraphLine *line)
{
  line->type = TRC_GRAPH_EXIT;
  line->result = find_result (remark);
  skip_spaces (&remark);
  if (trc_chars_take (&remark, "/* "))
    remark = trc_chars_take_until (&remark, " ");
  else
    remark.end = remark.begin;

  if (trc_chars_find (remark, "=") == NULL)
    line->function = remark;
}

/* A marker comes without the name of its event. */
static gboolean
parse_comment (TrcChars text, TrcGraphLine *line)
{
  trc_chars_take_back (&text, "*/");
  line->type = TRC_GRAPH_COMMENT;
  line->head.body = text = trc_chars_trim (text);
  trc_ftrace_parse_body (&line->head);
  if (line->head.shape == TRC_FTRACE_PAIRS && line->head.body.begin == text.begin)
    line->head.shape = TRC_FTRACE_MARKER;
  if (line->head.shape == TRC_FTRACE_GRAPH)
    line->head.shape = TRC_FTRACE_PAIRS;

  return TRUE;
}

/* "f() {", "f [module](x=1);", "}" or a comment, after its indentation. */
static gboolean
parse_call (TrcChars text, TrcGraphLine *line)
{
  const char *begin = text.begin, *end;
  TrcChars name;

  skip_spaces (&text);
  line->depth = text.begin - begin;
  text = trc_chars_trim (text);
  if (trc_chars_take (&text, "/*"))
    return parse_comment (text, line);
  if (trc_chars_take (&text, "}"))
    {
      parse_exit (text, line);
      return TRUE;
    }

  name = trc_chars_take_until (&text, "(");
  line->function = trc_chars_take_until (&name, " [");
  end = trc_chars_find (text, ") {");
  line->type = end != NULL ? TRC_GRAPH_ENTRY : TRC_GRAPH_LEAF;
  end = end != NULL ? end : trc_chars_find (text, ");");
  if (end == NULL)
    return FALSE;

  line->arguments = (TrcChars){ text.begin, end };
  line->result = find_result ((TrcChars){ end, text.end });
  return !trc_chars_is_empty (line->function) &&
         trc_chars_length (line->function) <= MAX_NAME_LENGTH &&
         trc_chars_find (line->function, " ") == NULL;
}

static void
init_line (TrcGraphLine *line, TrcFtraceLine head)
{
  TrcChars none = trc_chars_from_string ("");

  *line = (TrcGraphLine){ TRC_GRAPH_ORNAMENT, head, -1, 0, TRUE, none, none, none, none };
}

static gboolean
is_interrupt_arrow (TrcChars text)
{
  skip_spaces (&text);
  return trc_chars_starts_with (text, "==========>") || trc_chars_starts_with (text, "<==========");
}

gboolean
trc_graph_parse_line (TrcChars text, TrcGraphLine *line)
{
  TrcChars none = trc_chars_from_string (""), column, rest;
  TrcFtraceLine *head = &line->head;
  const char *begin = text.begin;

  init_line (line, (TrcFtraceLine){ none, TRC_ID_NONE, TRC_ID_NONE, TRC_CPU_NONE, none,
                                    TRC_TIME_NONE, .name = none, none });
  if (memchr (text.begin, '\0', trc_chars_length (text)) != NULL)
    return FALSE;

  take_time (&text, &head->time_ns);
  take_cpu (&text, &head->cpu);

  rest = text;
  if (head->cpu != TRC_CPU_NONE && trc_chars_find (text, "|") == NULL &&
      trc_chars_find (text, "/*") == NULL && trc_chars_find (text, " => ") != NULL)
    {
      line->type = TRC_GRAPH_SWITCH;
      return parse_task (trc_chars_take_until (&rest, " => "), &head->comm, &head->tid) &&
             parse_task (rest, &line->next_comm, &line->next_tid);
    }

  if (find_column (text, &column, &rest) && parse_task (column, &head->comm, &head->tid))
    text = rest;
  if (find_column (text, &column, &rest) && is_flags (column))
    {
      head->flags = column;
      text = rest;
    }

  if (find_column (text, &column, &rest) && parse_duration (column, &line->duration_ns))
    text = rest;
  else
    line->duration_ns = -1;

  line->has_columns = text.begin > begin;
  rest = trc_chars_trim (text);
  return is_interrupt_arrow (text) || trc_chars_starts_with (rest, "--------------------") ||
         trc_chars_starts_with (rest, "(Overruns:") || parse_call (text, line);
}

/* Reads the number after @key, in C's notation. */
static gboolean
find_number (TrcChars text, const char *key, guint base, guint64 *number)
{
  char digits[sizeof "18446744073709551615"] = "";
  TrcChars word;

  trc_chars_take_until (&text, key);
  word = trc_chars_clip (trc_chars_take_word (&text), sizeof digits - 1);
  memcpy (digits, word.begin, trc_chars_length (word));
  *number = g_ascii_strtoull (digits, NULL, base);
  return !trc_chars_is_empty (word);
}

/* With -R: "func=0xffff calltime=0x1 rettime=0x2 depth=0", or without the "0x".
 * With -N: "--> f (0)" and "<-- f (0) (start: 1  end: 2)". */
static gboolean
parse_fields (TrcChars body, TrcGraphLine *line)
{
  gboolean is_raw = trc_chars_take (&body, "func=");
  guint64 depth, begin, end;

  if (!is_raw && !trc_chars_take (&body, "--> ") && !trc_chars_take (&body, "<-- "))
    return FALSE;

  line->type =
      trc_chars_equals (line->head.name, "funcgraph_exit") ? TRC_GRAPH_EXIT : TRC_GRAPH_ENTRY;
  line->function = trc_chars_clip (trc_chars_take_until (&body, " "), MAX_NAME_LENGTH);
  if (find_number (body, is_raw ? "calltime=" : "start: ", 16, &begin) &&
      find_number (body, is_raw ? "rettime=" : "end: ", 16, &end) && end - begin < MAX_DURATION_NS)
    line->duration_ns = (gint64) (end - begin);
  if (!find_number (body, is_raw ? "depth=" : "(", 0, &depth))
    return FALSE;

  line->depth = (gint64) depth;
  return !trc_chars_is_empty (line->function);
}

gboolean
trc_graph_parse_event (const TrcFtraceLine *head, TrcGraphLine *line)
{
  TrcChars column, rest;

  init_line (line, *head);
  if (!find_column (head->body, &column, &rest))
    return parse_fields (head->body, line);

  return parse_duration (column, &line->duration_ns) && parse_call (rest, line) &&
         line->type != TRC_GRAPH_COMMENT;
}
