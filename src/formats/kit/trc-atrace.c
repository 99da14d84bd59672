#include "formats/kit/trc-atrace.h"

#include "formats/kit/trc-classes.h"
#include "formats/kit/trc-members.h"

#include <math.h>

#include "base/trc-hash.h"

#define CLOCK_SYNC_PREFIX "trace_event_clock_sync:"
#define MAX_NUMBER_LENGTH 63
#define MAX_DIGITS 18

typedef struct
{
  const char *text;
  gsize length;
} Slice;

/* Each takes one part, and its bar, off @rest. */

static Slice
take_first (Slice *rest)
{
  Slice part = { rest->text, 0 };
  gsize n_taken;

  /* Most parts are too short for memchr() to pay. */
  while (part.length < rest->length && part.text[part.length] != '|')
    part.length++;

  n_taken = MIN (part.length + 1, rest->length);
  rest->text += n_taken;
  rest->length -= n_taken;
  return part;
}

static Slice
take_last (Slice *rest)
{
  const char *bar = memrchr (rest->text, '|', rest->length);
  const char *from = bar != NULL ? bar + 1 : rest->text;
  Slice part = { from, (gsize) (rest->text + rest->length - from) };

  rest->length -= part.length + (bar != NULL);
  return part;
}

/* At most as many as always fit. */
static gboolean
parse_digits (Slice digits, gint64 *number)
{
  *number = 0;
  if (digits.length == 0 || digits.length > MAX_DIGITS)
    return FALSE;

  for (gsize i = 0; i < digits.length; i++)
    {
      if (digits.text[i] < '0' || digits.text[i] > '9')
        return FALSE;
      *number = 10 * *number + (digits.text[i] - '0');
    }

  return TRUE;
}

static gboolean
parse_number (Slice digits, TrcAtraceMark *mark)
{
  char text[MAX_NUMBER_LENGTH + 1] = "";
  char *end;

  if (digits.length == 0 || digits.length > MAX_NUMBER_LENGTH)
    return FALSE;

  mark->is_real = FALSE;
  if (parse_digits (digits, &mark->integer))
    return TRUE;

  memcpy (text, digits.text, digits.length);
  mark->is_real =
      !g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &mark->integer, NULL);
  if (!mark->is_real)
    return TRUE;

  mark->real = g_ascii_strtod (text, &end);
  return *end == '\0' && isfinite (mark->real);
}

static gint64
parse_pid (Slice digits)
{
  gint64 pid;

  return parse_digits (digits, &pid) && pid <= G_MAXUINT32 ? pid : TRC_ID_NONE;
}

static void
set_row (TrcAtraceMark *mark, Slice row)
{
  mark->row = row.text;
  mark->row_length = row.length;
}

static void
set_async (TrcAtraceMark *mark, gboolean begins, gboolean has_own_row, Slice row, Slice cookie)
{
  guint64 key = trc_key_add (has_own_row, (guint64) mark->pid);

  mark->type = begins ? TRC_ATRACE_ASYNC_BEGIN : TRC_ATRACE_ASYNC_END;
  mark->key =
      trc_key_add_text (trc_key_add_text (key, row.text, row.length), cookie.text, cookie.length);
  set_row (mark, row);
}

/* Leaves the name in @rest. */
static void
parse_body (TrcAtraceMark *mark, char letter, Slice *rest)
{
  Slice row, cookie;

  switch (letter)
    {
    case 'B':
      mark->type = TRC_ATRACE_BEGIN;
      break;
    case 'N':
      set_row (mark, take_first (rest));
      G_GNUC_FALLTHROUGH;
    case 'I':
      mark->type = TRC_ATRACE_INSTANT;
      break;
    case 'C':
      /* Chromium adds its category after the value. */
      for (int i = 0; i < 2 && mark->type == TRC_ATRACE_TEXT; i++)
        if (parse_number (take_last (rest), mark) && rest->length > 0)
          mark->type = TRC_ATRACE_COUNTER;
      break;
    case 'S':
    case 'F':
      cookie = take_last (rest);
      if (rest->length > 0)
        set_async (mark, letter == 'S', FALSE, *rest, cookie);
      break;
    case 'G':
    case 'H':
      row = take_first (rest);
      if (rest->length > 0)
        set_async (mark, letter == 'G', TRUE, row, take_last (rest));
      rest->length = letter == 'G' ? rest->length : 0;
      break;
    default:
      break;
    }
}

TrcAtraceMark
trc_atrace_parse (const char *text, gsize length)
{
  TrcAtraceMark mark = { TRC_ATRACE_TEXT, TRC_ID_NONE, "" };
  Slice rest = { text, length }, letter;

  while (rest.length > 0 &&
         (g_ascii_isspace (text[rest.length - 1]) || text[rest.length - 1] == '\0'))
    rest.length--;

  if (length >= strlen (CLOCK_SYNC_PREFIX) &&
      memcmp (text, CLOCK_SYNC_PREFIX, strlen (CLOCK_SYNC_PREFIX)) == 0)
    return (TrcAtraceMark){ TRC_ATRACE_CLOCK_SYNC, TRC_ID_NONE, "" };

  letter = take_first (&rest);
  if (letter.length != 1)
    return mark;

  mark.pid = parse_pid (take_first (&rest));
  if (*letter.text == 'E')
    return (TrcAtraceMark){ TRC_ATRACE_END, mark.pid, "" };
  if (mark.pid != TRC_ID_NONE)
    parse_body (&mark, *letter.text, &rest);
  if (mark.type == TRC_ATRACE_TEXT)
    return (TrcAtraceMark){ TRC_ATRACE_TEXT, TRC_ID_NONE, "" };

  mark.name = rest.text;
  mark.name_length = rest.length;
  return mark;
}

TrcEventClass *
trc_atrace_add_class (TrcStreamClass *stream_class)
{
  return trc_stream_class_add_dynamic_class (stream_class, "tracing_mark_write");
}

void
trc_atrace_set_roles (const TrcEventClass *event_class, TrcRoleTable *roles)
{
  /* The fields of a mark only repeat its name, so its message is one that it does not have. */
  static const TrcRole by_type[] = {
    [TRC_ATRACE_TEXT] = { TRC_ROLE_LOG, .message_path = "text" },
    [TRC_ATRACE_BEGIN] = { TRC_ROLE_BEGIN, .message_path = "message" },
    [TRC_ATRACE_END] = { TRC_ROLE_END },
    [TRC_ATRACE_INSTANT] = { TRC_ROLE_SPAN, .message_path = "message" },
    [TRC_ATRACE_COUNTER] = { TRC_ROLE_COUNTER, .value_path = "value" },
    [TRC_ATRACE_ASYNC_BEGIN] = { TRC_ROLE_BEGIN, .is_async = TRUE },
    [TRC_ATRACE_ASYNC_END] = { TRC_ROLE_END, .is_async = TRUE },
  };

  for (guint type = 0; type < G_N_ELEMENTS (by_type); type++)
    trc_role_table_set (roles, event_class, type, &by_type[type]);
}

void
trc_atrace_note_process (const TrcAtraceMark *self, TrcTaskNote *thread)
{
  /* In a container the kernel knows another pid. And marks other than a begin may be written on
   * behalf of another process. */
  if (self->pid > 0 && (thread->likely_pid == TRC_ID_NONE || self->type == TRC_ATRACE_BEGIN))
    thread->likely_pid = self->pid;
}

void
trc_atrace_send (const TrcAtraceMark *self,
                 TrcScanner *scanner,
                 TrcSignatureKey key,
                 gint64 time_ns,
                 guint64 locator)
{
  gboolean is_of_process = self->row != NULL || self->type == TRC_ATRACE_COUNTER;

  key = (TrcSignatureKey){ key.event_class,
                           key.stream,
                           self->type,
                           TRC_CPU_NONE,
                           is_of_process ? self->pid : TRC_ID_NONE,
                           is_of_process ? TRC_ID_NONE : key.tid,
                           self->row,
                           self->row_length,
                           self->name,
                           self->name_length };

  if (self->type == TRC_ATRACE_TEXT)
    {
      key.tid = TRC_ID_NONE;
      trc_signature_key_set_track (&key, "Markers");
      trc_signature_key_set_name (&key, key.event_class->name);
    }

  trc_batch_add_event (&scanner->batch,
                       trc_catalog_intern_signature (scanner->intake->catalog, &key), time_ns, 0,
                       locator);
  if (self->type == TRC_ATRACE_ASYNC_BEGIN || self->type == TRC_ATRACE_ASYNC_END)
    trc_batch_add_link (&scanner->batch, TRC_LINK_TRACK, self->key);
}

void
trc_atrace_decode (const char *text, gsize length, TrcEvent *event)
{
  TrcAtraceMark mark = trc_atrace_parse (text, length);
  TrcMembers payload = trc_members_begin (event, TRC_SCOPE_PAYLOAD);

  while (length > 0 && (text[length - 1] == '\n' || text[length - 1] == '\0'))
    length--;

  trc_field_set_string (trc_members_add (&payload, "text"), payload.arena, text, length);
  if (mark.type == TRC_ATRACE_COUNTER && mark.is_real)
    trc_field_set_real (trc_members_add (&payload, "value"), mark.real);
  else if (mark.type == TRC_ATRACE_COUNTER)
    trc_members_add_integer (&payload, "value", mark.integer);
}
