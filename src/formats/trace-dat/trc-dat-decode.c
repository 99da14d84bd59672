/* Turns a record into fields, when someone asks for them. They have the names that ftrace's text
 * gives them, so the same rules and filters serve both. */

#include "formats/kit/trc-atrace.h"
#include "formats/trace-dat/trc-dat-private.h"

/* Up to here, the bits of a task's state have never changed. */
#define LAST_LASTING_STATE 8

#define MAX_STACK_DEPTH 1024

gboolean
trc_dat_is_code (const TrcDatSource *self, const TrcRawField *field)
{
  static const char *const names[] = { "ip",     "parent_ip", "func",    "function",
                                       "caller", "call_site", "retaddr", NULL };

  return field->element_size == 0 && field->size == self->file.long_size &&
         g_strv_contains (names, field->name);
}

static void
set_function (const TrcDatSource *self, TrcField *field, TrcArena *arena, guint64 address)
{
  TrcChars name = trc_dat_names_find_function (&self->names, address);

  if (trc_chars_is_empty (name))
    {
      *field = (TrcField){ self->printed.hex, field->name, TRC_FIELD_UNSIGNED };
      trc_field_set_unsigned (field, address);
    }
  else
    trc_field_set_string (field, arena, name.begin, trc_chars_length (name));
}

static void
add_fields (const TrcDatSource *self,
            const TrcDatKind *kind,
            TrcCursor record,
            const TrcMembers *payload)
{
  const GArray *fields = kind->tracepoint->fields;

  for (guint i = 0; i < fields->len; i++)
    {
      const TrcRawField *raw = &g_array_index (fields, TrcRawField, i);
      TrcField *field;
      gint64 number;

      if (raw->is_common || raw == kind->syscall_number)
        continue;

      field = trc_members_add (payload, raw->name);
      if (kind->has_code && trc_dat_is_code (self, raw) &&
          trc_raw_field_read_number (raw, record, &number))
        set_function (self, field, payload->arena, (guint64) number);
      else if (kind->shape == TRC_DAT_SWITCH && raw == kind->subject &&
               trc_raw_field_read_number (raw, record, &number) &&
               (self->has_current_states || number <= LAST_LASTING_STATE))
        {
          *field = (TrcField){ self->printed.state, field->name, TRC_FIELD_SIGNED };
          trc_field_set_signed (field, number);
        }
      else
        trc_raw_field_decode (raw, record, self->printed.hex, payload->arena, field);
    }
}

/* The format declares eight callers or none, however many the record has. */
static void
add_stack (const TrcDatSource *self,
           const TrcDatKind *kind,
           TrcCursor record,
           const TrcMembers *payload)
{
  guint size = self->file.long_size, depth = 0;
  guint64 last = G_MAXUINT64 >> (64 - 8 * size), address;
  gint64 max_depth = MAX_STACK_DEPTH;
  TrcField *callers;

  trc_raw_field_read_number (trc_tracepoint_find_field (kind->tracepoint, "size"), record,
                             &max_depth);
  max_depth = max_depth > 0 ? MIN (max_depth, MAX_STACK_DEPTH) : MAX_STACK_DEPTH;
  trc_cursor_take (&record, kind->subject->offset);
  for (TrcCursor rest = record; depth < max_depth; depth++)
    {
      address = trc_cursor_take_number (&rest, size);
      if (address == 0 || address == last)
        break;
    }

  callers = trc_members_add_array (payload, "caller", depth);
  for (guint i = 0; i < depth; i++)
    set_function (self, &callers[i], payload->arena, trc_cursor_take_number (&record, size));
}

/* Without its format, a message has only its raw fields. */
static void
add_printk (const TrcDatSource *self,
            const TrcDatKind *kind,
            TrcCursor record,
            const TrcMembers *payload)
{
  const TrcRawField *packed = trc_tracepoint_find_field (kind->tracepoint, "buf");
  g_autoptr (GString) text = NULL;
  TrcCursor arguments = record;
  gint64 format = 0, ip;

  trc_cursor_take (&arguments, packed != NULL ? packed->offset : 0);
  trc_raw_field_read_number (kind->subject, record, &format);
  text = trc_dat_names_print (&self->names,
                              (guint64) format & G_MAXUINT64 >> (64 - 8 * self->file.long_size),
                              packed != NULL ? &arguments : NULL, self->file.long_size);
  if (text == NULL)
    {
      add_fields (self, kind, record, payload);
      return;
    }

  if (trc_raw_field_read_number (trc_tracepoint_find_field (kind->tracepoint, "ip"), record, &ip))
    set_function (self, trc_members_add (payload, "ip"), payload->arena, (guint64) ip);
  trc_members_add_text (payload, "text",
                        trc_chars_trim ((TrcChars){ text->str, text->str + text->len }));
}

/* @common is just past the id. */
static void
add_context (const TrcDatSource *self,
             const TrcDatBuffer *buffer,
             TrcCursor common,
             TrcEvent *event)
{
  TrcMembers context = trc_members_begin (event, TRC_SCOPE_COMMON_CONTEXT);
  guint64 flags = trc_cursor_take_number (&common, 1);
  guint64 preempt_count = trc_cursor_take_number (&common, 1);
  gint32 tid = (gint32) trc_cursor_take_u32 (&common);
  TrcChars comm = trc_dat_names_find_comm (&self->names, tid);

  if (!trc_chars_is_empty (comm))
    trc_members_add_text (&context, "common_comm", comm);
  trc_members_add_integer (&context, "common_pid", tid);
  trc_members_add_integer (&context, "common_cpu", buffer->cpu);
  trc_members_add_integer (&context, "common_flags", (gint64) flags);
  trc_members_add_integer (&context, "common_preempt_count", (gint64) preempt_count);
  if (!trc_chars_is_empty (buffer->instance))
    trc_members_add_text (&context, "instance", buffer->instance);
}

void
trc_dat_decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  const TrcDatSource *self = (const TrcDatSource *) source;
  const TrcDatPiece *piece = &g_array_index (self->pieces, TrcDatPiece, locator >> 32);
  TrcCursor page = { { piece->pages.begin + (locator & G_MAXUINT32), piece->pages.end },
                     self->file.is_big_endian };
  TrcCursor record = trc_dat_take_record (&page).data, common = record;
  const TrcDatKind *kind = trc_dat_get_kind (self, trc_cursor_take_u16 (&common));
  TrcMembers payload;

  /* The file may have changed since the scan. */
  if (kind == NULL || trc_chars_length (record.rest) < TRC_DAT_COMMON_SIZE)
    return;

  add_context (self, piece->buffer, common, event);
  if (kind->shape == TRC_DAT_MARKER)
    {
      trc_cursor_take (&record, kind->subject->offset);
      trc_atrace_decode (record.rest.begin, trc_chars_length (trc_chars_until_nul (record.rest)),
                         event);
      return;
    }

  payload = trc_members_begin (event, TRC_SCOPE_PAYLOAD);
  if (kind->shape == TRC_DAT_STACK)
    add_stack (self, kind, record, &payload);
  else if (kind->shape == TRC_DAT_PRINTK)
    add_printk (self, kind, record, &payload);
  else
    add_fields (self, kind, record, &payload);
}
