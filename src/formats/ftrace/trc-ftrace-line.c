#include "formats/ftrace/trc-ftrace-line.h"

#include "base/trc-time.h"
#include "ir/trc-tasks.h"

#define MAX_HEAD_LENGTH 160
#define MIN_FLAGS_LENGTH 3
#define MAX_FLAGS_LENGTH 8
#define FRACTION_DIGITS 9

static gboolean
take_cpu (TrcChars *text, gint32 *cpu)
{
  gint64 number;

  if (!trc_chars_take_number (text, &number) || number > TRC_FTRACE_MAX_CPU)
    return FALSE;

  *cpu = (gint32) number;
  return TRUE;
}

static gboolean
take_time (TrcChars *text, TrcFtraceLine *line)
{
  TrcChars rest = *text;
  gint64 whole, fraction_ns = 0;

  if (!trc_chars_take_number (&rest, &whole) || !trc_time_is_valid (whole))
    return FALSE;

  line->is_in_ticks = !trc_chars_take (&rest, ".");
  if (!line->is_in_ticks)
    {
      const char *digits = rest.begin;

      if (whole >= TRC_TIME_LIMIT / TRC_NS_PER_S || !trc_chars_take_number (&rest, &fraction_ns) ||
          rest.begin - digits > FRACTION_DIGITS)
        return FALSE;
      for (gssize n = rest.begin - digits; n < FRACTION_DIGITS; n++)
        fraction_ns *= 10;
    }

  if (!trc_chars_take (&rest, ":"))
    return FALSE;

  line->time_ns = line->is_in_ticks ? whole : whole * TRC_NS_PER_S + fraction_ns;
  *text = rest;
  return TRUE;
}

/* "CPU] FLAGS TIME:" */
static gboolean
parse_place (TrcChars text, TrcFtraceLine *line)
{
  if (!take_cpu (&text, &line->cpu) || !trc_chars_take (&text, "]"))
    return FALSE;

  text = trc_chars_trim (text);
  line->flags = (TrcChars){ text.begin, text.begin };
  if (!take_time (&text, line))
    {
      while (text.begin < text.end && !g_ascii_isspace (*text.begin))
        text.begin++;
      line->flags.end = text.begin;
      text = trc_chars_trim (text);
      if (trc_chars_length (line->flags) > MAX_FLAGS_LENGTH || !take_time (&text, line))
        return FALSE;
    }

  /* "trace-cmd report --ts-diff" adds the time since the line before. */
  text = trc_chars_trim (text);
  if (trc_chars_take (&text, "(+"))
    trc_chars_take_until (&text, ")");

  line->body = trc_chars_trim (text);
  return !trc_chars_is_empty (line->body);
}

/* "COMM-TID (TGID)", from the right, since a comm may hold anything. */
static gboolean
parse_task (TrcChars text, TrcFtraceLine *line)
{
  text = trc_chars_trim (text);
  line->tgid = TRC_ID_NONE;

  if (trc_chars_take_back (&text, ")"))
    {
      trc_chars_take_number_back (&text, &line->tgid);
      while (text.end > text.begin && (text.end[-1] == '-' || text.end[-1] == ' '))
        text.end--;
      if (!trc_chars_take_back (&text, "("))
        return FALSE;
      text = trc_chars_trim (text);
    }

  if (!trc_chars_take_number_back (&text, &line->tid) || !trc_chars_take_back (&text, "-"))
    return FALSE;

  line->comm = text;
  return TRUE;
}

/* A compiler may add a suffix to the name of a function: "tracing_mark_write.part.0". */
static TrcChars
take_name (TrcChars *text)
{
  const char *begin = text->begin;

  do
    trc_chars_take_word (text);
  while (text->begin > begin && trc_chars_take (text, "."));

  return (TrcChars){ begin, text->begin };
}

/* The kernel names the function that wrote the marker, or gives its address. */
static gboolean
is_marker_name (TrcChars name)
{
  return trc_chars_starts_with (name, "tracing_mark_write") || trc_chars_equals (name, "0") ||
         trc_chars_starts_with (name, "0x");
}

/* The body followed "NAME:". */
static TrcFtraceShape
classify_named (TrcFtraceLine *line)
{
  if (is_marker_name (line->name))
    return TRC_FTRACE_MARKER;
  if (trc_chars_starts_with (line->name, "sched_wakeup"))
    return TRC_FTRACE_WAKEUP;
  if (trc_chars_take (&line->name, "sys_enter_"))
    return TRC_FTRACE_SYSCALL_ENTRY;
  if (trc_chars_take (&line->name, "sys_exit_"))
    return TRC_FTRACE_SYSCALL_EXIT;
  if (trc_chars_equals (line->name, "sys_enter") || trc_chars_equals (line->name, "sys_exit"))
    return TRC_FTRACE_RAW_SYSCALL;
  if (trc_chars_equals (line->name, "kernel_stack") || trc_chars_equals (line->name, "user_stack"))
    return TRC_FTRACE_STACK;
  if (trc_chars_equals (line->name, "funcgraph_entry") ||
      trc_chars_equals (line->name, "funcgraph_exit"))
    return TRC_FTRACE_GRAPH;

  if (trc_chars_equals (line->name, "print"))
    {
      TrcChars rest = line->body;

      if (is_marker_name (take_name (&rest)) && trc_chars_take (&rest, ":"))
        {
          line->body = trc_chars_trim (rest);
          return TRC_FTRACE_MARKER;
        }
    }

  return TRC_FTRACE_PAIRS;
}

/* Takes "NAME:" off the body, if it is there. */
G_ALWAYS_INLINE static inline gboolean
take_known_name (TrcFtraceLine *line, const char *name)
{
  TrcChars rest = line->body;

  if (!trc_chars_take (&rest, name) || !trc_chars_take (&rest, ":"))
    return FALSE;

  line->name = (TrcChars){ line->body.begin, rest.begin - 1 };
  line->body = trc_chars_trim (rest);
  return TRUE;
}

static TrcFtraceShape
classify (TrcFtraceLine *line)
{
  TrcChars rest = line->body;
  gboolean has_name;

  /* Most lines are these, and comparing is quicker than looking for the end of a name. */
  if (take_known_name (line, "sched_switch"))
    return TRC_FTRACE_SWITCH;
  if (take_known_name (line, "sched_wakeup") || take_known_name (line, "sched_waking"))
    return TRC_FTRACE_WAKEUP;
  if (take_known_name (line, "tracing_mark_write"))
    return TRC_FTRACE_MARKER;

  line->name = take_name (&rest);
  has_name = !trc_chars_is_empty (line->name) &&
             trc_chars_length (line->name) <= TRC_FTRACE_MAX_NAME_LENGTH;

  if (has_name && trc_chars_take (&rest, ":"))
    {
      line->body = trc_chars_trim (rest);
      return classify_named (line);
    }

  if (has_name && trc_chars_starts_with (rest, " <-"))
    {
      line->name = trc_chars_from_string ("function");
      return TRC_FTRACE_FUNCTION;
    }

  if (has_name && trc_chars_take (&line->name, "sys_"))
    {
      gboolean is_entry = trc_chars_take (&rest, "(") && trc_chars_take_back (&rest, ")");

      if (is_entry || trc_chars_take (&rest, " -> "))
        {
          line->body = rest;
          return is_entry ? TRC_FTRACE_SYSCALL_ENTRY : TRC_FTRACE_SYSCALL_EXIT;
        }
    }

  if (trc_chars_equals (line->body, "<stack trace>") ||
      trc_chars_equals (line->body, "<user stack trace>"))
    {
      line->name =
          trc_chars_from_string (line->body.begin[1] == 'u' ? "user_stack" : "kernel_stack");
      return TRC_FTRACE_STACK;
    }

  line->name = trc_chars_from_string ("print");
  return TRC_FTRACE_PAIRS;
}

void
trc_ftrace_parse_body (TrcFtraceLine *line)
{
  line->shape = classify (line);
}

/* "COMM-TID CPUFLAGS TIME:", whose CPU begins at @at. */
static gboolean
parse_latency_head (TrcChars text, const char *at, TrcFtraceLine *line)
{
  TrcChars rest = { at, text.end };

  if (!take_cpu (&rest, &line->cpu))
    return FALSE;

  line->flags = trc_chars_take_until (&rest, " ");
  rest = trc_chars_trim (rest);
  if (trc_chars_length (line->flags) < MIN_FLAGS_LENGTH ||
      trc_chars_length (line->flags) > MAX_FLAGS_LENGTH || !take_time (&rest, line) ||
      line->is_in_ticks)
    return FALSE;

  line->body = trc_chars_trim (rest);
  return !trc_chars_is_empty (line->body) && parse_task ((TrcChars){ text.begin, at }, line);
}

gboolean
trc_ftrace_parse_line (TrcChars text, TrcFtraceLine *line)
{
  const char *limit = text.begin + MIN (trc_chars_length (text), MAX_HEAD_LENGTH);

  for (const char *at = text.begin; (at = memchr (at, '[', (gsize) (limit - at))) != NULL; at++)
    if (parse_place ((TrcChars){ at + 1, text.end }, line) &&
        parse_task ((TrcChars){ text.begin, at }, line))
      {
        line->shape = classify (line);
        return TRUE;
      }

  for (const char *at = text.begin + 1; at < limit; at++)
    if (at[-1] == ' ' && parse_latency_head (text, at, line))
      {
        line->shape = classify (line);
        return TRUE;
      }

  return FALSE;
}

gboolean
trc_ftrace_looks_like_event (TrcChars text)
{
  if (memchr (text.begin, '\0', trc_chars_length (text)) != NULL ||
      trc_chars_find (text, "prev_pid=") != NULL || trc_chars_find (text, "next_pid=") != NULL ||
      trc_chars_find (text, "tracing_mark_write: ") != NULL)
    return TRUE;

  text.end = text.begin + MIN (trc_chars_length (text), MAX_HEAD_LENGTH);
  for (; text.begin < text.end; text.begin++)
    {
      TrcChars rest = { text.begin + 1, text.end };
      gint64 number;
      gssize n_digits = trc_chars_take_number (&rest, &number) ? rest.begin - text.begin - 1 : 0;

      if ((*text.begin == '[' && n_digits == 3 && trc_chars_take (&rest, "]")) ||
          (*text.begin == '.' && n_digits >= 6 && trc_chars_take (&rest, ":")))
        return TRUE;
    }

  return FALSE;
}

gboolean
trc_ftrace_parse_loss (TrcChars text, gint32 *cpu, gint64 *count)
{
  *count = 0;
  if (!trc_chars_take (&text, "CPU:") || !take_cpu (&text, cpu) || !trc_chars_take (&text, " ["))
    return FALSE;

  trc_chars_take (&text, "LOST ");
  trc_chars_take_number (&text, count);
  return trc_chars_starts_with (trc_chars_trim (text), "EVENTS");
}
