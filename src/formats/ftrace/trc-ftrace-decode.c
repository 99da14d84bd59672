/* Turns the body of a line into fields, when someone asks for them. */

#include "formats/common/trc-atrace.h"
#include "formats/ftrace/trc-ftrace-private.h"

#define FIELDS_AT_A_TIME 8
#define MAX_NUMBER_LENGTH 31

/* A longer number with a zero in front is a pointer, which the kernel prints without "0x". */
#define MAX_PADDED_DIGITS 3

typedef struct
{
  const TrcFtraceSource *source;
  TrcArena *arena;
  TrcField *scope;
} Writer;

static Writer
begin_scope (const TrcFtraceSource *source, TrcEvent *event, TrcScope scope)
{
  Writer self = { source, &event->arena, trc_event_add_scope (event, scope) };

  self.scope->type = TRC_FIELD_STRUCTURE;
  return self;
}

static void
make_room (const Writer *self)
{
  TrcField *scope = self->scope;
  TrcField *fields =
      trc_arena_alloc (self->arena, (scope->length + FIELDS_AT_A_TIME) * sizeof *fields);

  for (guint i = 0; i < scope->length; i++)
    fields[i] = scope->children[i];
  scope->children = fields;
}

/* The field lasts until the next is added. */
static inline TrcField *
add_field (const Writer *self, const char *name)
{
  TrcField *field;

  if (self->scope->length % FIELDS_AT_A_TIME == 0)
    make_room (self);

  field = &self->scope->children[self->scope->length++];
  *field = (TrcField){ self->scope->field_class, name, TRC_FIELD_NULL };
  return field;
}

static inline void
add_integer (const Writer *self, const char *name, gint64 value)
{
  TrcField *field = add_field (self, name);

  field->type = TRC_FIELD_SIGNED;
  field->signed_value = value;
}

static void
set_class (const Writer *self, TrcField *field, const TrcFieldClass *field_class)
{
  const char *name = field->name;

  trc_field_init (field, self->arena, field_class);
  field->name = name;
}

static const char *
keep_name (const Writer *self, TrcFtraceText name)
{
  return memcpy (trc_arena_alloc (self->arena, trc_ftrace_length (name) + 1), name.begin,
                 trc_ftrace_length (name));
}

static void
set_text (const Writer *self, TrcField *field, TrcFtraceText text)
{
  trc_field_set_string (field, self->arena, text.begin, trc_ftrace_length (text));
}

static gboolean
parse_hex (TrcFtraceText text, guint64 *number)
{
  trc_ftrace_take (&text, "0x");
  *number = 0;

  for (const char *at = text.begin; at < text.end; at++)
    {
      if (!g_ascii_isxdigit (*at))
        return FALSE;
      *number = *number << 4 | (guint64) g_ascii_xdigit_value (*at);
    }

  return !trc_ftrace_is_empty (text) && trc_ftrace_length (text) <= 2 * sizeof *number;
}

static void
set_hex (const Writer *self, TrcField *field, TrcFtraceText text)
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
set_decimal (TrcField *field, TrcFtraceText text)
{
  TrcFtraceText rest = text;
  gboolean is_negative = trc_ftrace_take (&rest, "-");
  TrcFtraceText digits = rest;
  char copy[MAX_NUMBER_LENGTH + 1] = "";
  gint64 number;
  guint64 large;

  if (trc_ftrace_is_empty (rest) || !g_ascii_isdigit (*rest.begin) ||
      trc_ftrace_length (text) > MAX_NUMBER_LENGTH)
    return FALSE;

  if (trc_ftrace_take_number (&rest, &number) && trc_ftrace_is_empty (rest))
    {
      if (*digits.begin == '0' && trc_ftrace_length (digits) > MAX_PADDED_DIGITS)
        return FALSE;
      trc_field_set_signed (field, is_negative ? -number : number);
      return TRUE;
    }

  memcpy (copy, text.begin, trc_ftrace_length (text));
  if (trc_ftrace_take (&rest, ".") && trc_ftrace_take_number (&rest, &number) &&
      trc_ftrace_is_empty (rest))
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
ends_with (TrcFtraceText text, const char *word)
{
  return trc_ftrace_take_back (&text, word);
}

static void
add_value (const Writer *self, TrcFtraceText key, TrcFtraceText value)
{
  TrcField *field = add_field (self, keep_name (self, key));
  TrcFtraceText number = value;

  trc_ftrace_take_back (&number, " [ns]");
  if (trc_ftrace_starts_with (value, "0x") || ends_with (key, "clone_flags"))
    set_hex (self, field, value);
  else if (ends_with (key, "comm") || ends_with (key, "name") || !set_decimal (field, number))
    set_text (self, field, value);
}

/* Finds the next " KEY=" or " [KEY=" and returns where it begins, or else the end of @text. */
static const char *
find_key (TrcFtraceText text, const char *start_of_body, TrcFtraceText *key)
{
  for (const char *sign = text.begin;
       (sign = memchr (sign, '=', (gsize) (text.end - sign))) != NULL; sign++)
    {
      TrcFtraceText before = { text.begin, sign };

      while (before.end > before.begin &&
             (g_ascii_isalnum (before.end[-1]) || before.end[-1] == '_'))
        before.end--;
      *key = (TrcFtraceText){ before.end, sign };

      trc_ftrace_take_back (&before, "[");
      if (!trc_ftrace_is_empty (*key) && !g_ascii_isdigit (*key->begin) &&
          (before.end == start_of_body || trc_ftrace_take_back (&before, " ") ||
           trc_ftrace_take_back (&before, ",")))
        return before.end;
    }

  *key = (TrcFtraceText){ text.end, text.end };
  return text.end;
}

/* A value reaches to the next key, since it may hold spaces. What comes before the first is text.
 */
static void
add_pairs (const Writer *self, TrcFtraceText body)
{
  TrcFtraceText key, next;
  TrcFtraceText text = { body.begin, find_key (body, body.begin, &key) };

  if (!trc_ftrace_is_empty (text))
    set_text (self, add_field (self, "text"), trc_ftrace_trim (text));

  for (; !trc_ftrace_is_empty (key); key = next)
    {
      TrcFtraceText value = { key.end + 1, body.end };

      next = (TrcFtraceText){ body.end, body.end };
      if (self->scope->length + 1 < TRC_FTRACE_MAX_FIELDS)
        value.end = find_key (value, body.begin, &next);

      value = trc_ftrace_trim (value);
      trc_ftrace_take_back (&value, ",");
      if (key.begin > body.begin && key.begin[-1] == '[')
        trc_ftrace_take_back (&value, "]");
      add_value (self, key, value);
    }
}

static void
add_task (const Writer *self, const TrcFtraceTask *task, const char *const names[3])
{
  set_text (self, add_field (self, names[0]), task->comm);
  add_integer (self, names[1], task->pid);
  add_integer (self, names[2], task->prio);
}

static void
add_switch (const Writer *self, TrcFtraceText body)
{
  TrcFtraceSwitch change;
  TrcField *state;

  if (!trc_ftrace_parse_switch (body, &change))
    return;

  add_task (self, &change.prev, (const char *const[]){ "prev_comm", "prev_pid", "prev_prio" });
  state = add_field (self, "prev_state");
  if (change.has_letters)
    set_class (self, state, self->source->state_class);
  trc_field_set_signed (state, change.state);
  add_task (self, &change.next, (const char *const[]){ "next_comm", "next_pid", "next_prio" });
  if (!trc_ftrace_is_empty (change.rest))
    add_pairs (self, change.rest);
}

static void
add_wakeup (const Writer *self, TrcFtraceText body)
{
  TrcFtraceWakeup wakeup;

  if (!trc_ftrace_parse_wakeup (body, &wakeup))
    {
      add_pairs (self, body);
      return;
    }

  add_task (self, &wakeup.task, (const char *const[]){ "comm", "pid", "prio" });
  if (wakeup.has_success)
    add_integer (self, "success", wakeup.success);
  add_integer (self, "target_cpu", wakeup.cpu);
}

/* "fd: 3, msg: 7ffe3ce41670", all in hexadecimal. */
static void
add_arguments (const Writer *self, TrcFtraceText body)
{
  while (!trc_ftrace_is_empty (body))
    {
      TrcFtraceText value = body, key = trc_ftrace_take_word (&value);
      const char *comma;

      if (trc_ftrace_is_empty (key) || !trc_ftrace_take (&value, ": ") ||
          self->scope->length + 1 == TRC_FTRACE_MAX_FIELDS)
        {
          set_text (self, add_field (self, "text"), body);
          return;
        }

      comma = trc_ftrace_find (value, ", ");
      value.end = body.begin = comma != NULL ? comma : body.end;
      trc_ftrace_take (&body, ", ");
      set_hex (self, add_field (self, keep_name (self, key)), value);
    }
}

/* Signed, so that an error shows as its number. */
static void
add_result (const Writer *self, TrcFtraceText body)
{
  guint64 bits;

  if (trc_ftrace_starts_with (body, "0x") && parse_hex (body, &bits))
    add_integer (self, "ret", (gint64) bits);
  else
    add_value (self, trc_ftrace_text ("ret"), body);
}

/* "NR 3 (4, 0, 0, 0, 0, 0)" or "NR 3 = 0" */
static void
add_raw_syscall (const Writer *self, TrcFtraceText body)
{
  TrcFtraceText rest = body;
  gint64 id;

  if (!trc_ftrace_take (&rest, "NR ") || !trc_ftrace_take_number (&rest, &id))
    {
      add_pairs (self, body);
      return;
    }

  add_integer (self, "id", id);
  if (trc_ftrace_take (&rest, " = "))
    add_result (self, rest);
  else
    set_text (self, add_field (self, "args"), trc_ftrace_trim (rest));
}

/* "schedule <-do_wait" */
static void
add_function (const Writer *self, TrcFtraceText body)
{
  const char *arrow = trc_ftrace_find (body, " <-");

  if (arrow == NULL)
    return;

  set_text (self, add_field (self, "ip"), (TrcFtraceText){ body.begin, arrow });
  set_text (self, add_field (self, "parent_ip"),
            (TrcFtraceText){ arrow + strlen (" <-"), body.end });
}

/* A file that was truncated reads as one endless line, so the search for its end is bounded. */
static TrcFtraceText
take_line (TrcFtraceText *lines)
{
  TrcFtraceText near = { lines->begin,
                         lines->begin + MIN (trc_ftrace_length (*lines),
                                             TRC_FTRACE_MAX_LINE_LENGTH + strlen ("\r\n")) };
  TrcFtraceText line = trc_ftrace_take_line (&near);

  lines->begin = near.begin;
  return trc_ftrace_trim (line);
}

static gboolean
take_frame (TrcFtraceText *lines, TrcFtraceText *frame)
{
  *frame = take_line (lines);
  return trc_ftrace_take (frame, "=> ");
}

static void
add_stack (const Writer *self, TrcFtraceText lines)
{
  TrcFtraceText frame;
  TrcField *callers;
  guint depth = 0;

  for (TrcFtraceText rest = lines;
       depth < TRC_FTRACE_MAX_STACK_DEPTH && take_frame (&rest, &frame);)
    depth++;

  callers = trc_field_set_elements (add_field (self, "caller"), self->arena, depth);
  for (guint i = 0; i < depth && take_frame (&lines, &frame); i++)
    set_text (self, &callers[i], frame);

  if (take_frame (&lines, &frame))
    set_text (self, add_field (self, "left_out"), trc_ftrace_text (TRC_FTRACE_DEEP_STACK));
}

/* Named as in the kernel's own filters, which keeps them apart from the fields of a payload. */
static void
add_context (const TrcFtraceSource *source, const TrcFtraceLine *line, TrcEvent *event)
{
  Writer self = begin_scope (source, event, TRC_SCOPE_COMMON_CONTEXT);

  set_text (&self, add_field (&self, "common_comm"), line->comm);
  add_integer (&self, "common_pid", line->tid);
  if (line->tgid != TRC_ID_NONE)
    add_integer (&self, "common_tgid", line->tgid);
  add_integer (&self, "common_cpu", line->cpu);
  if (!trc_ftrace_is_empty (line->flags))
    set_text (&self, add_field (&self, "common_flags"), line->flags);
}

/* From @locator to the end of its section. */
static TrcFtraceText
find_text (const TrcFtraceSource *self, guint64 locator)
{
  const TrcFtraceText *section = &g_array_index (self->sections, TrcFtraceText, 0);
  const char *begin = self->text.begin + locator;

  for (guint length = self->sections->len; length > 1; length -= length / 2)
    section += section[length / 2].begin <= begin ? length / 2 : 0;

  return (TrcFtraceText){ begin, section->end };
}

void
trc_ftrace_decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  static void (*const add_body[]) (const Writer *, TrcFtraceText) = {
    [TRC_FTRACE_PAIRS] = add_pairs,         [TRC_FTRACE_SWITCH] = add_switch,
    [TRC_FTRACE_WAKEUP] = add_wakeup,       [TRC_FTRACE_SYSCALL_ENTRY] = add_arguments,
    [TRC_FTRACE_SYSCALL_EXIT] = add_result, [TRC_FTRACE_RAW_SYSCALL] = add_raw_syscall,
    [TRC_FTRACE_FUNCTION] = add_function,   [TRC_FTRACE_STACK] = add_stack,
  };
  const TrcFtraceSource *self = (const TrcFtraceSource *) source;
  TrcFtraceText rest = find_text (self, locator);
  TrcFtraceLine line;
  Writer writer;

  if (!trc_ftrace_parse_line (take_line (&rest), &line))
    return;

  add_context (self, &line, event);
  if (line.shape == TRC_FTRACE_MARKER)
    {
      trc_atrace_decode (line.body.begin, trc_ftrace_length (line.body), event);
      return;
    }

  writer = begin_scope (self, event, TRC_SCOPE_PAYLOAD);
  add_body[line.shape](&writer, line.shape == TRC_FTRACE_STACK ? rest : line.body);
}
