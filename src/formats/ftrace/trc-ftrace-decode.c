/* Turns the body of a line into fields, when someone asks for them. */

#include "formats/ftrace/trc-ftrace-private.h"
#include "formats/kit/trc-atrace.h"
#include "formats/kit/trc-members.h"

#define MAX_NUMBER_LENGTH 31

/* A longer number with a zero in front is a pointer, which the kernel prints without "0x". */
#define MAX_PADDED_DIGITS 3

typedef struct
{
  TrcMembers members;
  const TrcFtraceSource *source;
} Writer;

static void
set_class (const Writer *self, TrcField *field, const TrcFieldClass *field_class)
{
  const char *name = field->name;

  trc_field_init (field, self->members.arena, field_class);
  field->name = name;
}

static const char *
keep_name (const Writer *self, TrcChars name)
{
  return memcpy (trc_arena_alloc (self->members.arena, trc_chars_length (name) + 1), name.begin,
                 trc_chars_length (name));
}

static void
set_text (const Writer *self, TrcField *field, TrcChars text)
{
  trc_field_set_string (field, self->members.arena, text.begin, trc_chars_length (text));
}

static gboolean
parse_hex (TrcChars text, guint64 *number)
{
  trc_chars_take (&text, "0x");
  *number = 0;

  for (const char *at = text.begin; at < text.end; at++)
    {
      if (!g_ascii_isxdigit (*at))
        return FALSE;
      *number = *number << 4 | (guint64) g_ascii_xdigit_value (*at);
    }

  return !trc_chars_is_empty (text) && trc_chars_length (text) <= 2 * sizeof *number;
}

static void
set_hex (const Writer *self, TrcField *field, TrcChars text)
{
  guint64 number;

  if (parse_hex (text, &number))
    {
      set_class (self, field, self->source->hex_class);
      trc_field_set_unsigned (field, number);
    }
  else
    set_text (self, field, text);
}

static gboolean
set_decimal (TrcField *field, TrcChars text)
{
  TrcChars rest = text;
  gboolean is_negative = trc_chars_take (&rest, "-");
  TrcChars digits = rest;
  char copy[MAX_NUMBER_LENGTH + 1] = "";
  gint64 number;
  guint64 large;

  if (trc_chars_is_empty (rest) || !g_ascii_isdigit (*rest.begin) ||
      trc_chars_length (text) > MAX_NUMBER_LENGTH)
    return FALSE;

  if (trc_chars_take_number (&rest, &number) && trc_chars_is_empty (rest))
    {
      if (*digits.begin == '0' && trc_chars_length (digits) > MAX_PADDED_DIGITS)
        return FALSE;
      trc_field_set_signed (field, is_negative ? -number : number);
      return TRUE;
    }

  memcpy (copy, text.begin, trc_chars_length (text));
  if (trc_chars_take (&rest, ".") && trc_chars_take_number (&rest, &number) &&
      trc_chars_is_empty (rest))
    trc_field_set_real (field, g_ascii_strtod (copy, NULL));
  else if (g_ascii_string_to_signed (copy, 10, G_MININT64, G_MAXINT64, &number, NULL))
    trc_field_set_signed (field, number);
  else if (g_ascii_string_to_unsigned (copy, 10, 0, G_MAXUINT64, &large, NULL))
    trc_field_set_unsigned (field, large);
  else
    return FALSE;

  return TRUE;
}

static gboolean
ends_with (TrcChars text, const char *word)
{
  return trc_chars_take_back (&text, word);
}

static void
add_value (const Writer *self, TrcChars key, TrcChars value)
{
  TrcField *field = trc_members_add (&self->members, keep_name (self, key));
  TrcChars number = value;

  trc_chars_take_back (&number, " [ns]");
  if (trc_chars_starts_with (value, "0x") || ends_with (key, "clone_flags"))
    set_hex (self, field, value);
  else if (ends_with (key, "comm") || ends_with (key, "name") || !set_decimal (field, number))
    set_text (self, field, value);
}

/* Finds the next " KEY=" or " [KEY=" and returns where it begins, or else the end of @text. */
static const char *
find_key (TrcChars text, const char *start_of_body, TrcChars *key)
{
  for (const char *sign = text.begin;
       (sign = memchr (sign, '=', (gsize) (text.end - sign))) != NULL; sign++)
    {
      TrcChars before = { text.begin, sign };

      while (before.end > before.begin &&
             (g_ascii_isalnum (before.end[-1]) || before.end[-1] == '_'))
        before.end--;
      *key = (TrcChars){ before.end, sign };

      trc_chars_take_back (&before, "[");
      if (!trc_chars_is_empty (*key) && !g_ascii_isdigit (*key->begin) &&
          (before.end == start_of_body || trc_chars_take_back (&before, " ") ||
           trc_chars_take_back (&before, ",")))
        return before.end;
    }

  *key = (TrcChars){ text.end, text.end };
  return text.end;
}

/* A value reaches to the next key, since it may hold spaces. What comes before the first is text.
 */
static void
add_pairs (const Writer *self, TrcChars body)
{
  TrcChars key, next;
  TrcChars text = { body.begin, find_key (body, body.begin, &key) };

  if (!trc_chars_is_empty (text))
    trc_members_add_text (&self->members, "text", trc_chars_trim (text));

  for (; !trc_chars_is_empty (key); key = next)
    {
      TrcChars value = { key.end + 1, body.end };

      next = (TrcChars){ body.end, body.end };
      if (self->members.structure->length + 1 < TRC_FTRACE_MAX_FIELDS)
        value.end = find_key (value, body.begin, &next);

      value = trc_chars_trim (value);
      trc_chars_take_back (&value, ",");
      if (key.begin > body.begin && key.begin[-1] == '[')
        trc_chars_take_back (&value, "]");
      add_value (self, key, value);
    }
}

static void
add_task (const Writer *self, const TrcFtraceTask *task, const char *const names[3])
{
  trc_members_add_text (&self->members, names[0], task->comm);
  trc_members_add_integer (&self->members, names[1], task->pid);
  trc_members_add_integer (&self->members, names[2], task->prio);
}

static void
add_switch (const Writer *self, TrcChars body)
{
  TrcFtraceSwitch change;
  TrcField *state;

  if (!trc_ftrace_parse_switch (body, &change))
    return;

  add_task (self, &change.prev, (const char *const[]){ "prev_comm", "prev_pid", "prev_prio" });
  state = trc_members_add (&self->members, "prev_state");
  if (change.has_letters)
    set_class (self, state, self->source->state_class);
  trc_field_set_signed (state, change.state);
  add_task (self, &change.next, (const char *const[]){ "next_comm", "next_pid", "next_prio" });
  if (!trc_chars_is_empty (change.rest))
    add_pairs (self, change.rest);
}

static void
add_wakeup (const Writer *self, TrcChars body)
{
  TrcFtraceWakeup wakeup;

  if (!trc_ftrace_parse_wakeup (body, &wakeup))
    {
      add_pairs (self, body);
      return;
    }

  add_task (self, &wakeup.task, (const char *const[]){ "comm", "pid", "prio" });
  if (wakeup.has_success)
    trc_members_add_integer (&self->members, "success", wakeup.success);
  trc_members_add_integer (&self->members, "target_cpu", wakeup.cpu);
}

/* "fd: 3, msg: 7ffe3ce41670", all in hexadecimal. */
static void
add_arguments (const Writer *self, TrcChars body)
{
  while (!trc_chars_is_empty (body))
    {
      TrcChars value = body, key = trc_chars_take_word (&value);

      if (trc_chars_is_empty (key) || !trc_chars_take (&value, ": ") ||
          self->members.structure->length + 1 == TRC_FTRACE_MAX_FIELDS)
        {
          trc_members_add_text (&self->members, "text", body);
          return;
        }

      body = value;
      value = trc_chars_take_until (&body, ", ");
      set_hex (self, trc_members_add (&self->members, keep_name (self, key)), value);
    }
}

/* Signed, so that an error shows as its number. */
static void
add_result (const Writer *self, TrcChars body)
{
  guint64 bits;

  if (trc_chars_starts_with (body, "0x") && parse_hex (body, &bits))
    trc_members_add_integer (&self->members, "ret", (gint64) bits);
  else
    add_value (self, trc_chars_from_string ("ret"), body);
}

/* "NR 3 (4, 0, 0, 0, 0, 0)" or "NR 3 = 0" */
static void
add_raw_syscall (const Writer *self, TrcChars body)
{
  TrcChars rest = body;
  gint64 id;

  if (!trc_chars_take (&rest, "NR ") || !trc_chars_take_number (&rest, &id))
    {
      add_pairs (self, body);
      return;
    }

  trc_members_add_integer (&self->members, "id", id);
  if (trc_chars_take (&rest, " = "))
    add_result (self, rest);
  else
    trc_members_add_text (&self->members, "args", trc_chars_trim (rest));
}

/* "schedule <-do_wait" */
static void
add_function (const Writer *self, TrcChars body)
{
  const char *arrow = trc_chars_find (body, " <-");

  if (arrow == NULL)
    return;

  trc_members_add_text (&self->members, "ip", (TrcChars){ body.begin, arrow });
  trc_members_add_text (&self->members, "parent_ip",
                        (TrcChars){ arrow + strlen (" <-"), body.end });
}

static gboolean
take_frame (TrcChars *lines, TrcChars *frame)
{
  *frame = trc_take_short_line (lines);
  return trc_chars_take (frame, "=> ");
}

static void
add_stack (const Writer *self, TrcChars lines)
{
  TrcChars frame;
  TrcField *callers;
  guint depth = 0;

  for (TrcChars rest = lines; depth < TRC_FTRACE_MAX_STACK_DEPTH && take_frame (&rest, &frame);)
    depth++;

  callers = trc_members_add_array (&self->members, "caller", depth);
  for (guint i = 0; i < depth && take_frame (&lines, &frame); i++)
    set_text (self, &callers[i], frame);

  if (take_frame (&lines, &frame))
    trc_members_add_text (&self->members, "left_out",
                          trc_chars_from_string (TRC_FTRACE_DEEP_STACK));
}

/* Named as in the kernel's own filters, which keeps them apart from the fields of a payload. */
static void
add_context (const TrcFtraceLine *line, TrcEvent *event)
{
  TrcMembers context = trc_members_begin (event, TRC_SCOPE_COMMON_CONTEXT);

  trc_members_add_text (&context, "common_comm", line->comm);
  trc_members_add_integer (&context, "common_pid", line->tid);
  if (line->tgid != TRC_ID_NONE)
    trc_members_add_integer (&context, "common_tgid", line->tgid);
  trc_members_add_integer (&context, "common_cpu", line->cpu);
  if (!trc_chars_is_empty (line->flags))
    trc_members_add_text (&context, "common_flags", line->flags);
}

/* From @locator to the end of its section. */
static TrcChars
find_text (const TrcFtraceSource *self, guint64 locator)
{
  const TrcChars *section = &g_array_index (self->sections, TrcChars, 0);
  const char *begin = trc_source_get_text_from (&self->parent, locator).begin;

  for (guint length = self->sections->len; length > 1; length -= length / 2)
    section += section[length / 2].begin <= begin ? length / 2 : 0;

  return (TrcChars){ begin, section->end };
}

void
trc_ftrace_decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  static void (*const add_body[]) (const Writer *, TrcChars) = {
    [TRC_FTRACE_PAIRS] = add_pairs,         [TRC_FTRACE_SWITCH] = add_switch,
    [TRC_FTRACE_WAKEUP] = add_wakeup,       [TRC_FTRACE_SYSCALL_ENTRY] = add_arguments,
    [TRC_FTRACE_SYSCALL_EXIT] = add_result, [TRC_FTRACE_RAW_SYSCALL] = add_raw_syscall,
    [TRC_FTRACE_FUNCTION] = add_function,   [TRC_FTRACE_STACK] = add_stack,
  };
  const TrcFtraceSource *self = (const TrcFtraceSource *) source;
  TrcChars rest = find_text (self, locator);
  TrcFtraceLine line;
  Writer writer;

  if (!trc_ftrace_parse_line (trc_take_short_line (&rest), &line))
    return;

  add_context (&line, event);
  if (line.shape == TRC_FTRACE_MARKER)
    {
      trc_atrace_decode (line.body.begin, trc_chars_length (line.body), event);
      return;
    }

  writer = (Writer){ trc_members_begin (event, TRC_SCOPE_PAYLOAD), self };
  add_body[line.shape](&writer, line.shape == TRC_FTRACE_STACK ? rest : line.body);
}
