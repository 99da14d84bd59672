#include "formats/kit/trc-printed-fields.h"

/* The last pair keeps the rest of a line that has more. */
#define MAX_FIELDS 128

/* The states that current kernels report: R is no bit, and each of these letters the next. */
#define STATE_LETTERS "SDTtXZPI+"

#define MAX_NUMBER_LENGTH 31

/* A longer number with a zero in front is a pointer, which the kernel prints without "0x". */
#define MAX_PADDED_DIGITS 3

typedef struct
{
  TrcPrintedTask task;
  gint64 cpu;
  gint64 success;
  gboolean has_success;
} Wakeup;

typedef struct
{
  TrcMembers members;
  const TrcPrintedClasses *classes;
} Writer;

static TrcFieldClass *
new_state_class (void)
{
  TrcFieldClass *state = trc_field_class_new (TRC_FIELD_SIGNED);

  trc_field_class_add_mapping (state, "R", 0, 0);
  for (guint bit = 0; bit < strlen (STATE_LETTERS); bit++)
    {
      char letter[] = { STATE_LETTERS[bit], '\0' };

      trc_field_class_add_mapping (state, *letter == '+' ? "R+" : letter, 1u << bit, 1u << bit);
    }

  return state;
}

TrcPrintedClasses
trc_printed_classes_add (TrcTraceClass *trace_class)
{
  trc_trace_class_name_field_class (trace_class, "hex",
                                    trc_field_class_new_integer (FALSE, 64, 16));
  trc_trace_class_name_field_class (trace_class, "task_state", new_state_class ());
  return (TrcPrintedClasses){ trc_trace_class_lookup_field_class (trace_class, "hex"),
                              trc_trace_class_lookup_field_class (trace_class, "task_state") };
}

static gboolean
take_signed (TrcChars *text, gint64 *number)
{
  gboolean is_negative = trc_chars_take (text, "-");

  if (!trc_chars_take_number (text, number))
    return FALSE;

  *number = is_negative ? -*number : *number;
  return TRUE;
}

static gint64
get_state_bit (char letter)
{
  static const char letters[] = STATE_LETTERS;
  const char *found = strchr (letters, letter);

  return found != NULL ? G_GINT64_CONSTANT (1) << (found - letters) : 0;
}

/* The letters of older kernels become what a current one would report. */
static gboolean
take_state (TrcChars *text, TrcPrintedSwitch *change)
{
  const char *begin = text->begin;

  change->state = 0;
  change->has_letters = !trc_chars_take_number (text, &change->state);

  for (; change->has_letters && text->begin < text->end && *text->begin != ' '; text->begin++)
    {
      char letter = *text->begin;

      if (letter == '\0' || strchr (STATE_LETTERS "RxKWN|", letter) == NULL)
        return FALSE;

      /* trace-cmd prints the bit of an idle worker with the letter that it once had. */
      if (letter == 'N' || (letter == 'W' && text->begin == begin))
        change->state = get_state_bit ('I');
      else
        change->state |= get_state_bit (letter == 'x' ? 'X' : letter);
    }

  return text->begin > begin;
}

/* "COMM prev_pid=PID prev_prio=PRIO" */
G_ALWAYS_INLINE static inline gboolean
take_long_task (TrcChars *text, const char *pid_key, const char *prio_key, TrcPrintedTask *task)
{
  task->comm.begin = text->begin;
  while (text->begin < text->end &&
         (*text->begin != ' ' || !trc_chars_starts_with (*text, pid_key)))
    text->begin++;
  task->comm.end = text->begin;

  return trc_chars_take (text, pid_key) && trc_chars_take_number (text, &task->pid) &&
         trc_chars_take (text, prio_key) && take_signed (text, &task->prio);
}

/* trace-cmd's "COMM:PID [PRIO]" */
static gboolean
parse_short_task (TrcChars text, TrcPrintedTask *task)
{
  if (!trc_chars_take_back (&text, "]") || !trc_chars_take_number_back (&text, &task->prio))
    return FALSE;
  if (trc_chars_take_back (&text, "-"))
    task->prio = -task->prio;
  if (!trc_chars_take_back (&text, " [") || !trc_chars_take_number_back (&text, &task->pid) ||
      !trc_chars_take_back (&text, ":"))
    return FALSE;

  task->comm = text;
  return TRUE;
}

/* "COMM:PID [PRIO] STATE ==> COMM:PID [PRIO]" */
static gboolean
parse_short_switch (TrcChars body, TrcPrintedSwitch *change)
{
  const char *arrow = trc_chars_find (body, " ==> ");
  const char *space =
      arrow != NULL ? memrchr (body.begin, ' ', (gsize) (arrow - body.begin)) : NULL;

  change->rest = (TrcChars){ body.end, body.end };
  return space != NULL && parse_short_task ((TrcChars){ body.begin, space }, &change->prev) &&
         take_state (&(TrcChars){ space + 1, arrow }, change) &&
         parse_short_task ((TrcChars){ arrow + strlen (" ==> "), body.end }, &change->next);
}

gboolean
trc_parse_printed_switch (TrcChars body, TrcPrintedSwitch *change)
{
  if (!trc_chars_take (&body, "prev_comm="))
    return parse_short_switch (body, change);

  if (!take_long_task (&body, " prev_pid=", " prev_prio=", &change->prev) ||
      !trc_chars_take (&body, " prev_state=") || !take_state (&body, change))
    return FALSE;

  trc_chars_take (&body, " ==>");
  if (!trc_chars_take (&body, " next_comm=") ||
      !take_long_task (&body, " next_pid=", " next_prio=", &change->next))
    return FALSE;

  change->rest = trc_chars_trim (body);
  return TRUE;
}

/* trace-cmd's "COMM:PID [PRIO] success=1 CPU:002" */
static gboolean
parse_short_wakeup (TrcChars body, Wakeup *wakeup)
{
  if (!trc_chars_take_number_back (&body, &wakeup->cpu) || !trc_chars_take_back (&body, " CPU:"))
    return FALSE;

  if (trc_chars_take_number_back (&body, &wakeup->success))
    trc_chars_take_back (&body, " success=");
  trc_chars_take_back (&body, "<CANT FIND FIELD success>");
  return parse_short_task (body, &wakeup->task);
}

static gboolean
parse_wakeup (TrcChars body, Wakeup *wakeup)
{
  wakeup->has_success = FALSE;
  if (!trc_chars_take (&body, "comm="))
    return parse_short_wakeup (body, wakeup);

  if (!take_long_task (&body, " pid=", " prio=", &wakeup->task))
    return FALSE;

  wakeup->has_success = trc_chars_take (&body, " success=");
  return (!wakeup->has_success || trc_chars_take_number (&body, &wakeup->success)) &&
         trc_chars_take (&body, " target_cpu=") && trc_chars_take_number (&body, &wakeup->cpu) &&
         trc_chars_is_empty (body);
}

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
      set_class (self, field, self->classes->hex);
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
      if (self->members.structure->length + 1 < MAX_FIELDS)
        value.end = find_key (value, body.begin, &next);

      value = trc_chars_trim (value);
      trc_chars_take_back (&value, ",");
      if (key.begin > body.begin && key.begin[-1] == '[')
        trc_chars_take_back (&value, "]");
      add_value (self, key, value);
    }
}

static void
add_task (const Writer *self, const TrcPrintedTask *task, const char *const names[3])
{
  trc_members_add_text (&self->members, names[0], task->comm);
  trc_members_add_integer (&self->members, names[1], task->pid);
  trc_members_add_integer (&self->members, names[2], task->prio);
}

static void
add_switch (const Writer *self, TrcChars body)
{
  TrcPrintedSwitch change;
  TrcField *state;

  if (!trc_parse_printed_switch (body, &change))
    return;

  add_task (self, &change.prev, (const char *const[]){ "prev_comm", "prev_pid", "prev_prio" });
  state = trc_members_add (&self->members, "prev_state");
  if (change.has_letters)
    set_class (self, state, self->classes->state);
  trc_field_set_signed (state, change.state);
  add_task (self, &change.next, (const char *const[]){ "next_comm", "next_pid", "next_prio" });
  if (!trc_chars_is_empty (change.rest))
    add_pairs (self, change.rest);
}

static void
add_wakeup (const Writer *self, TrcChars body)
{
  Wakeup wakeup;

  if (!parse_wakeup (body, &wakeup))
    {
      add_pairs (self, body);
      return;
    }

  add_task (self, &wakeup.task, (const char *const[]){ "comm", "pid", "prio" });
  if (wakeup.has_success)
    trc_members_add_integer (&self->members, "success", wakeup.success);
  trc_members_add_integer (&self->members, "target_cpu", wakeup.cpu);
}

/* Since Linux 6.19 an address may be followed by what it points to, in brackets or quotes. That is
 * not escaped, so it ends at the first closing sign that the next argument, or nothing, follows. */
static TrcChars
take_pointee (TrcChars *body)
{
  for (TrcChars rest = *body; !trc_chars_is_empty (rest);)
    {
      TrcChars part = trc_chars_take_until (&rest, ", "), next = rest;
      TrcChars pointee = { body->begin, part.end };

      trc_chars_take_back (&part, "...");
      if (trc_chars_is_empty (rest) ||
          ((ends_with (part, "\"") || ends_with (part, ")")) &&
           !trc_chars_is_empty (trc_chars_take_word (&next)) && trc_chars_take (&next, ": ")))
        {
          *body = rest;
          return pointee;
        }
    }

  return *body;
}

/* A path is worth more than its address. */
static void
add_pointee (const Writer *self, TrcChars key, TrcChars pointee)
{
  TrcChars inner = pointee;

  if (trc_chars_take (&inner, "\"") && trc_chars_take_back (&inner, "\""))
    pointee = inner;
  trc_members_add_text (&self->members, keep_name (self, key), pointee);
}

/* "fd: 3, msg: 7ffe3ce41670", all in hexadecimal. */
static void
add_arguments (const Writer *self, TrcChars body)
{
  while (!trc_chars_is_empty (body))
    {
      TrcChars value = body, key = trc_chars_take_word (&value);

      if (trc_chars_is_empty (key) || !trc_chars_take (&value, ": ") ||
          self->members.structure->length + 1 == MAX_FIELDS)
        {
          trc_members_add_text (&self->members, "text", body);
          return;
        }

      body = value;
      trc_chars_take_word (&value);
      if (trc_chars_starts_with (value, " (") || trc_chars_starts_with (value, " \""))
        {
          body.begin = value.begin + 1;
          add_pointee (self, key, take_pointee (&body));
        }
      else
        set_hex (self, trc_members_add (&self->members, keep_name (self, key)),
                 trc_chars_take_until (&body, ", "));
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

void
trc_members_add_printed (const TrcMembers *self,
                         const TrcPrintedClasses *classes,
                         TrcPrintedShape shape,
                         TrcChars body)
{
  static void (*const add_body[]) (const Writer *, TrcChars) = {
    [TRC_PRINTED_PAIRS] = add_pairs,         [TRC_PRINTED_SWITCH] = add_switch,
    [TRC_PRINTED_WAKEUP] = add_wakeup,       [TRC_PRINTED_SYSCALL_ENTRY] = add_arguments,
    [TRC_PRINTED_SYSCALL_EXIT] = add_result, [TRC_PRINTED_RAW_SYSCALL] = add_raw_syscall,
  };

  add_body[shape](&(Writer){ *self, classes }, body);
}
