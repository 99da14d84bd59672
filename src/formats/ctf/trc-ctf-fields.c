#include "formats/ctf/trc-ctf-fields.h"

#include <math.h>

#define REPLACEMENT_CHARACTER 0xfffd

/* A field's length has 32 bits, and mending a string may triple it. */
#define MAX_SHOWN_BYTES ((gsize) 1 << 30)

static gboolean
read_field (TrcCtfCursor *cursor, const TrcCtfStep *step, TrcArena *arena, TrcField *field);

static double
widen_half (guint64 bits)
{
  int exponent = (int) (bits >> 10 & 0x1f), fraction = (int) (bits & 0x3ff);
  double magnitude;

  if (exponent == 0x1f)
    magnitude = fraction == 0 ? INFINITY : NAN;
  else
    magnitude = exponent == 0 ? ldexp (fraction, -24) : ldexp (fraction + 0x400, exponent - 25);

  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

static double
to_real (guint64 bits, guint64 n_bits)
{
  guint32 word = (guint32) bits;
  double wide;
  float narrow;

  if (n_bits == 16)
    return widen_half (bits);

  memcpy (&wide, &bits, sizeof wide);
  memcpy (&narrow, &word, sizeof narrow);
  return n_bits == 32 ? narrow : wide;
}

static inline gboolean
read_fixed (TrcCtfCursor *cursor, const TrcCtfStep *step, TrcField *field)
{
  guint64 n_bits = step->type->length, value;

  if (!trc_ctf_cursor_skip (cursor, step->type->alignment, n_bits))
    return FALSE;

  value = trc_ctf_cursor_read_fixed (cursor, step, cursor->position - n_bits);
  if (field->type == TRC_FIELD_REAL)
    field->real = to_real (value, n_bits);
  else if (field->type == TRC_FIELD_BOOLEAN)
    field->boolean = value != 0;
  else
    field->unsigned_value = value;

  return TRUE;
}

static void
set_wide_string (const TrcCtfStep *step,
                 const guint8 *data,
                 gsize size,
                 TrcArena *arena,
                 TrcField *field)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_bits = 8 * step->type->unit_size;
  guint64 end = 8 * (guint64) size;

  for (guint64 at = 0; at + n_bits <= end; at += n_bits)
    {
      gunichar code = (gunichar) trc_ctf_read_bits (data, size, at, n_bits, step->is_big_endian);
      gunichar low =
          n_bits == 16 && at + 32 <= end
              ? (gunichar) trc_ctf_read_bits (data, size, at + 16, 16, step->is_big_endian)
              : 0;

      if ((code & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00)
        {
          code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
          at += n_bits;
        }
      g_string_append_unichar (text, g_unichar_validate (code) ? code : REPLACEMENT_CHARACTER);
    }

  trc_field_set_string (field, arena, text->str, text->len);
}

static gboolean
read_bytes (TrcCtfCursor *cursor, const TrcCtfStep *step, TrcArena *arena, TrcField *field)
{
  const guint8 *data = cursor->data + cursor->position / 8;
  guint unit_size = step->type->unit_size;
  gsize size;

  if (step->type->kind == TRC_CTF_TERMINATED_STRING)
    {
      if (!trc_ctf_cursor_skip_string (cursor, unit_size, &size))
        return FALSE;
    }
  else
    {
      if (!trc_ctf_cursor_skip_bytes (cursor, 8, trc_ctf_cursor_get_length (cursor, step)))
        return FALSE;
      size = trc_ctf_cursor_get_length (cursor, step);
      if (field->type == TRC_FIELD_STRING)
        size = trc_ctf_measure_text (data, size, unit_size);
    }

  size = MIN (size, MAX_SHOWN_BYTES);
  if (field->type == TRC_FIELD_BLOB)
    trc_field_set_blob (field, data, size);
  else if (unit_size == 1)
    trc_field_set_string (field, arena, (const char *) data, size);
  else
    set_wide_string (step, data, size, arena, field);

  return TRUE;
}

static gboolean
read_around_hidden (TrcCtfCursor *cursor, const TrcCtfStep *step, TrcArena *arena, TrcField *field)
{
  TrcField *member = step->type->is_wrapper ? field : field->children;
  guint index = 0;

  for (const TrcCtfStep *at = step + 1; at < step + step->size; at += at->size)
    {
      gboolean is_hidden = trc_ctf_type_get_member (step->type, index++)->is_hidden;
      TrcField unseen = { 0 };

      if (is_hidden)
        trc_field_init (&unseen, arena, at->type->field_class);
      if (!read_field (cursor, at, arena, is_hidden ? &unseen : member++))
        return FALSE;
    }

  return TRUE;
}

static gboolean
read_structure (TrcCtfCursor *cursor, const TrcCtfStep *step, TrcArena *arena, TrcField *field)
{
  TrcField *member = field->children;

  for (const TrcCtfStep *at = step + 1; at < step + step->size; at += at->size, member++)
    if (!(at->type->kind == TRC_CTF_FIXED ? read_fixed (cursor, at, member)
                                          : read_field (cursor, at, arena, member)))
      return FALSE;

  return TRUE;
}

static gboolean
read_array (TrcCtfCursor *cursor, const TrcCtfStep *step, TrcArena *arena, TrcField *field)
{
  guint64 length = trc_ctf_cursor_get_length (cursor, step);
  TrcField *elements;

  if (!trc_ctf_cursor_admit (cursor, step + 1, length))
    return FALSE;

  elements = trc_field_set_elements (field, arena, (guint) length);
  for (guint i = 0; i < length; i++)
    if (!read_field (cursor, step + 1, arena, &elements[i]))
      return FALSE;

  return TRUE;
}

static gboolean
read_choice (TrcCtfCursor *cursor, const TrcCtfStep *step, TrcArena *arena, TrcField *field)
{
  const TrcCtfChoice *choice =
      trc_ctf_plan_choose (cursor->plan, step, cursor->slots[step->source]);
  gboolean is_option = step->type->kind == TRC_CTF_OPTION;
  const TrcCtfStep *chosen;

  if (choice == NULL)
    return is_option || trc_ctf_cursor_fail (cursor, TRC_CTF_FAULT_NO_OPTION);

  /* In an array, an option's members would otherwise multiply without being counted. */
  chosen = trc_ctf_plan_get_step (cursor->plan, choice->step);
  if (chosen->weight > cursor->n_elements_left)
    return trc_ctf_cursor_fail (cursor, TRC_CTF_FAULT_MANY_ELEMENTS);
  cursor->n_elements_left -= chosen->weight - 1;

  return read_field (cursor, chosen, arena,
                     is_option ? trc_field_set_elements (field, arena, 1)
                               : trc_field_select_option (field, arena, choice->index));
}

static gboolean
read_field (TrcCtfCursor *cursor, const TrcCtfStep *step, TrcArena *arena, TrcField *field)
{
  if (!trc_ctf_cursor_skip (cursor, step->type->alignment, 0))
    return FALSE;

  switch (step->type->kind)
    {
    case TRC_CTF_FIXED:
      return read_fixed (cursor, step, field);
    case TRC_CTF_VARINT:
      return trc_ctf_cursor_read_varint (cursor, step, &field->unsigned_value);
    case TRC_CTF_TERMINATED_STRING:
    case TRC_CTF_BYTES:
      return read_bytes (cursor, step, arena, field);
    case TRC_CTF_STRUCTURE:
      return G_UNLIKELY (step->type->has_hidden_members)
                 ? read_around_hidden (cursor, step, arena, field)
                 : read_structure (cursor, step, arena, field);
    case TRC_CTF_ARRAY:
      return read_array (cursor, step, arena, field);
    default:
      return read_choice (cursor, step, arena, field);
    }
}

gboolean
trc_ctf_read_scope (TrcCtfCursor *cursor, guint step, TrcArena *arena, TrcField **scope)
{
  const TrcCtfStep *root;
  TrcField *field;

  *scope = NULL;
  if (step == TRC_CTF_NO_STEP)
    return TRUE;

  root = trc_ctf_plan_get_step (cursor->plan, step);
  field = trc_arena_alloc (arena, sizeof *field);
  trc_field_init (field, arena, root->type->field_class);
  if (!read_field (cursor, root, arena, field))
    return FALSE;

  *scope = field;
  return TRUE;
}
