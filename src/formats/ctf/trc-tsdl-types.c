/* TSDL's types and their declarations, which follow C's. */

#include <glib/gi18n.h>

#include "formats/ctf/trc-tsdl-private.h"

static const TrcCtfType *take_specifier (TrcTsdlParser *self, gboolean name_follows);

void
trc_tsdl_open_scope (TrcTsdlParser *self)
{
  /* Every recursion of the parser passes through a brace. */
  if (self->scopes->len > TRC_CTF_MAX_DEPTH)
    trc_parse_fail (self->lexer.input, self->lexer.offset,
                    _ ("Types nest deeper than the limit of %'d"), TRC_CTF_MAX_DEPTH);

  trc_tsdl_expect (&self->lexer, "{");
  g_ptr_array_add (self->scopes, g_hash_table_new (g_str_hash, g_str_equal));
}

void
trc_tsdl_close_scope (TrcTsdlParser *self)
{
  g_ptr_array_remove_index (self->scopes, self->scopes->len - 1);
}

static const TrcCtfType *
look_up (TrcTsdlParser *self, gsize offset, const char *name)
{
  for (guint i = self->scopes->len; i > 0; i--)
    {
      const TrcCtfType *type = g_hash_table_lookup (self->scopes->pdata[i - 1], name);

      if (type != NULL)
        return type;
    }

  return trc_parse_fail (self->lexer.input, offset, _ ("The type “%s” is not declared"), name);
}

/* @name may be NULL, for a type that has none. */
static const TrcCtfType *
define (TrcTsdlParser *self, const char *name, const TrcCtfType *type)
{
  if (name == NULL || type == NULL)
    return type;

  trc_ctf_layout_count_parts (self->layout, self->lexer.offset, 1);
  g_hash_table_insert (self->scopes->pdata[self->scopes->len - 1], (gpointer) name,
                       (gpointer) type);
  if (self->scopes->len == 1)
    trc_trace_class_name_field_class (self->layout->trace_class, name,
                                      trc_field_class_ref (type->field_class));

  return type;
}

/* Takes the words and stars that name a type, and leaves the last word if @name_follows. */
static const char *
take_type_name (TrcTsdlParser *self, gboolean name_follows)
{
  g_autoptr (GString) name = g_string_new (NULL);
  TrcTsdlLexer *lexer = &self->lexer;

  while (lexer->kind == TRC_TSDL_WORD || trc_tsdl_is (lexer, "*"))
    {
      TrcTsdlLexer next = *lexer;

      trc_tsdl_advance (&next);
      if (name_follows && name->len > 0 && lexer->kind == TRC_TSDL_WORD &&
          next.kind != TRC_TSDL_WORD && !trc_tsdl_is (&next, "*"))
        break;

      if (name->len > 0)
        g_string_append_c (name, ' ');
      g_string_append_len (name, lexer->input->text + lexer->offset, (gssize) lexer->length);
      *lexer = next;
    }

  if (name->len == 0)
    trc_parse_fail (lexer->input, lexer->offset, _ ("Expected the name of a type"));

  return trc_ctf_layout_keep (self->layout, name->str, -1);
}

/* Takes the name after "struct", "variant" or "enum", if there is one, and prefixes @keyword. */
static const char *
accept_tag (TrcTsdlParser *self, const char *keyword)
{
  g_autoptr (GString) name = g_string_new (keyword);

  if (self->lexer.kind != TRC_TSDL_WORD)
    return NULL;

  trc_tsdl_take_text (&self->lexer, g_string_append_c (name, ' '));
  return trc_ctf_layout_keep (self->layout, name->str, -1);
}

static const TrcCtfLocation *
take_location (TrcTsdlParser *self)
{
  static const char *const origins[TRC_N_SCOPES] = {
    "trace.packet.header.",  "stream.packet.context.", "stream.event.header.",
    "stream.event.context.", "event.context.",         "event.fields.",
  };
  TrcCtfLocation *location = trc_arena_alloc (&self->layout->arena, sizeof *location);
  const char *path = trc_tsdl_take_path (self);
  g_auto (GStrv) names = NULL;

  for (int scope = 0; scope < TRC_N_SCOPES && !location->is_absolute; scope++)
    if (g_str_has_prefix (path, origins[scope]))
      {
        location->is_absolute = TRUE;
        location->origin = scope;
        path += strlen (origins[scope]);
      }

  names = g_strsplit (path, ".", TRC_CTF_MAX_DEPTH + 1);
  location->n_names = g_strv_length (names);
  trc_ctf_layout_count_parts (self->layout, self->lexer.offset, location->n_names);
  location->names = trc_arena_alloc (&self->layout->arena, location->n_names * sizeof (char *));
  for (guint i = 0; i < location->n_names; i++)
    location->names[i] = trc_ctf_layout_keep (self->layout, names[i], -1);

  return location;
}

/* Returns the NAME of "clock.NAME.value". */
static const char *
get_clock_name (TrcTsdlParser *self, const TrcTsdlSetting *setting)
{
  g_auto (GStrv) parts = g_strsplit (trc_tsdl_get_text (self, setting), ".", 4);

  if (g_strv_length (parts) != 3 || !g_str_equal (parts[0], "clock"))
    return trc_parse_fail (self->lexer.input, setting->offset, _ ("Expected “%s”"),
                           "clock.NAME.value");

  return trc_ctf_layout_keep (self->layout, parts[1], -1);
}

static guint64
add_sizes (guint64 a, guint64 b)
{
  return a + MIN (b, G_MAXUINT64 - a);
}

/* Takes the braces of an integer or a floating-point number. */
static const TrcCtfType *
take_number (TrcTsdlParser *self, gsize offset, TrcFieldType meaning)
{
  TrcCtfByteOrder byte_order = TRC_CTF_ORDER_OF_TRACE;
  gboolean is_real = meaning == TRC_FIELD_REAL, has_alignment = FALSE, is_character = FALSE;
  guint64 n_bits = 0, alignment = 0;
  const char *clock_name = NULL;
  TrcTsdlSetting setting;
  TrcCtfType *type;
  guint base = 10;

  trc_tsdl_open_scope (self);
  while (trc_tsdl_next_setting (self, &setting))
    {
      if (g_str_equal (setting.name, "align"))
        {
          alignment = trc_tsdl_get_unsigned (self, &setting);
          has_alignment = TRUE;
        }
      else if (g_str_equal (setting.name, "byte_order"))
        byte_order = trc_tsdl_get_byte_order (self, &setting);
      else if (is_real)
        {
          if (g_str_equal (setting.name, "exp_dig") || g_str_equal (setting.name, "mant_dig"))
            n_bits = add_sizes (n_bits, trc_tsdl_get_unsigned (self, &setting));
        }
      else if (g_str_equal (setting.name, "size"))
        n_bits = trc_tsdl_get_unsigned (self, &setting);
      else if (g_str_equal (setting.name, "signed"))
        meaning = trc_tsdl_get_boolean (self, &setting) ? TRC_FIELD_SIGNED : TRC_FIELD_UNSIGNED;
      else if (g_str_equal (setting.name, "base"))
        base = trc_tsdl_get_base (self, &setting);
      else if (g_str_equal (setting.name, "encoding"))
        is_character = trc_tsdl_get_is_encoded (self, &setting);
      else if (g_str_equal (setting.name, "map"))
        clock_name = get_clock_name (self, &setting);
    }
  trc_tsdl_close_scope (self);

  if (!has_alignment)
    alignment = n_bits % 8 == 0 ? 8 : 1;

  type = trc_ctf_layout_add_fixed (self->layout, offset, meaning, n_bits, alignment);
  type->byte_order = byte_order;
  type->unit_size = is_character && n_bits == 8 && alignment == 8;
  type->clock_name = clock_name;
  type->field_class->base = base;
  return type;
}

static const TrcCtfType *
take_string (TrcTsdlParser *self, gsize offset)
{
  TrcTsdlSetting setting;

  if (trc_tsdl_is (&self->lexer, "{"))
    {
      /* ASCII is UTF-8 too, so the encoding is only checked. */
      trc_tsdl_open_scope (self);
      while (trc_tsdl_next_setting (self, &setting))
        if (g_str_equal (setting.name, "encoding"))
          trc_tsdl_get_is_encoded (self, &setting);
      trc_tsdl_close_scope (self);
    }

  return trc_ctf_layout_add_type (self->layout, offset, TRC_CTF_TERMINATED_STRING,
                                  TRC_FIELD_STRING);
}

static void
take_labels (TrcTsdlParser *self, TrcFieldClass *field_class)
{
  TrcTsdlLexer *lexer = &self->lexer;
  guint64 next = 0;

  trc_tsdl_expect (lexer, "{");
  while (trc_tsdl_continues_block (lexer))
    {
      gsize offset = lexer->offset;
      const char *label = trc_tsdl_take_path (self);
      gboolean is_negative;
      guint64 low =
          trc_tsdl_accept (lexer, "=") ? trc_tsdl_take_number (lexer, &is_negative) : next;
      guint64 high =
          trc_tsdl_accept (lexer, "...") ? trc_tsdl_take_number (lexer, &is_negative) : low;

      if (field_class->type == TRC_FIELD_SIGNED ? (gint64) low > (gint64) high : low > high)
        trc_parse_fail (lexer->input, offset, _ ("A range ends before it begins"));

      trc_ctf_layout_count_parts (self->layout, offset, 1);
      trc_ctf_layout_check_name (self->layout, offset, label);
      trc_field_class_add_mapping (field_class, label, low, high);
      next = high + 1;
      if (!trc_tsdl_is (lexer, "}"))
        trc_tsdl_expect (lexer, ",");
    }
}

static const TrcCtfType *
take_enumeration (TrcTsdlParser *self, gsize offset)
{
  const char *tag = accept_tag (self, "enum");
  TrcTsdlLexer *lexer = &self->lexer;
  const TrcCtfType *integer;
  TrcCtfType *type;

  if (tag != NULL && !trc_tsdl_is (lexer, ":") && !trc_tsdl_is (lexer, "{"))
    return look_up (self, offset, tag);

  if (!trc_tsdl_accept (lexer, ":"))
    integer = look_up (self, offset, "int");
  else if (trc_tsdl_accept (lexer, "integer"))
    integer = take_number (self, offset, TRC_FIELD_UNSIGNED);
  else
    integer = look_up (self, offset, take_type_name (self, FALSE));

  if (integer == NULL || !trc_ctf_type_is_integer (integer))
    return trc_parse_fail (lexer->input, offset, _ ("An enumeration must be based on an integer"));

  type = trc_ctf_layout_add_fixed (self->layout, offset, integer->field_class->type,
                                   integer->length, integer->alignment);
  type->byte_order = integer->byte_order;
  type->clock_name = integer->clock_name;
  type->field_class->base = integer->field_class->base;
  take_labels (self, type->field_class);
  return define (self, tag, type);
}

/* Takes a length, which may be a constant of the environment, or else where to find it. */
static const TrcCtfLocation *
take_length (TrcTsdlParser *self, guint64 *length)
{
  const TrcCtfLocation *location;
  GVariant *constant = NULL;

  if (self->lexer.kind == TRC_TSDL_NUMBER)
    {
      *length = self->lexer.number;
      trc_tsdl_advance (&self->lexer);
      return NULL;
    }

  location = take_location (self);
  if (location->n_names == 2 && g_str_equal (location->names[0], "env"))
    constant = trc_attributes_lookup (&self->layout->environment, location->names[1]);
  if (constant == NULL || !g_variant_is_of_type (constant, G_VARIANT_TYPE_INT64))
    return location;

  *length = (guint64) g_variant_get_int64 (constant);
  return NULL;
}

/* Takes any number of "[length]". The first is the outermost. */
static const TrcCtfType *
take_dimensions (TrcTsdlParser *self, const TrcCtfType *element, guint depth)
{
  gsize offset = self->lexer.offset;
  const TrcCtfLocation *location;
  guint64 length = 0;
  TrcCtfType *type;

  if (element == NULL || !trc_tsdl_accept (&self->lexer, "["))
    return element;
  if (depth > TRC_CTF_MAX_DEPTH)
    return trc_parse_fail (self->lexer.input, offset, _ ("Types nest deeper than the limit of %'d"),
                           TRC_CTF_MAX_DEPTH);

  location = take_length (self, &length);
  trc_tsdl_expect (&self->lexer, "]");
  element = take_dimensions (self, element, depth + 1);

  if (element != NULL && element->kind == TRC_CTF_FIXED && element->unit_size > 0)
    type = trc_ctf_layout_add_type (self->layout, offset, TRC_CTF_BYTES, TRC_FIELD_STRING);
  else
    type = trc_ctf_layout_add_container (self->layout, offset, TRC_CTF_ARRAY,
                                         &(TrcCtfMember){ .type = element });

  if (type != NULL)
    {
      type->length = length;
      type->location = location;
    }

  return type;
}

/* Takes "type a, b[2];". The names become @members, or names of types if that is NULL. */
static void
take_declarators (TrcTsdlParser *self, GArray *members)
{
  const TrcCtfType *type = take_specifier (self, TRUE);

  if (trc_tsdl_accept (&self->lexer, ";"))
    return;

  do
    {
      TrcCtfMember member = { .name = trc_tsdl_take_path (self) };

      member.type = take_dimensions (self, type, 0);
      if (members != NULL)
        {
          trc_ctf_layout_count_parts (self->layout, self->lexer.offset, 1);
          g_array_append_val (members, member);
        }
      else
        define (self, member.name, member.type);
    }
  while (trc_tsdl_accept (&self->lexer, ","));

  trc_tsdl_expect (&self->lexer, ";");
}

static gboolean
accept_alias (TrcTsdlParser *self)
{
  const TrcCtfType *type;

  if (trc_tsdl_accept (&self->lexer, "typedef"))
    {
      take_declarators (self, NULL);
      return TRUE;
    }

  if (!trc_tsdl_accept (&self->lexer, "typealias"))
    return FALSE;

  type = trc_tsdl_take_type (self);
  trc_tsdl_expect (&self->lexer, ":=");
  define (self, take_type_name (self, FALSE), type);
  trc_tsdl_expect (&self->lexer, ";");
  return TRUE;
}

static TrcCtfType *
take_members (TrcTsdlParser *self, gsize offset, TrcCtfKind kind)
{
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (TrcCtfMember));

  trc_tsdl_open_scope (self);
  while (trc_tsdl_continues_block (&self->lexer))
    if (!accept_alias (self))
      take_declarators (self, members);
  trc_tsdl_close_scope (self);

  return trc_ctf_layout_add_compound (self->layout, offset, kind, members);
}

/* Returns a type that lies in the file as @type does, for the caller to change. */
static TrcCtfType *
copy_compound (TrcTsdlParser *self, gsize offset, const TrcCtfType *type)
{
  TrcCtfType *copy = trc_ctf_layout_add_type (self->layout, offset, type->kind, TRC_FIELD_NULL);

  trc_field_class_unref (copy->field_class);
  *copy = *type;
  copy->text_offset = offset;
  trc_field_class_ref (copy->field_class);
  if (copy->members != NULL)
    g_array_ref (copy->members);

  return copy;
}

static const TrcCtfType *
take_structure (TrcTsdlParser *self, gsize offset)
{
  const char *tag = accept_tag (self, "struct");
  TrcTsdlLexer *lexer = &self->lexer;
  TrcTsdlLexer next;
  TrcCtfType *type;
  gboolean is_negative;

  if (tag != NULL && !trc_tsdl_is (lexer, "{"))
    return look_up (self, offset, tag);

  type = take_members (self, offset, TRC_CTF_STRUCTURE);

  /* Without a parenthesis, "align" is the name of a field. */
  next = *lexer;
  if (trc_tsdl_accept (&next, "align") && trc_tsdl_accept (&next, "("))
    {
      *lexer = next;
      trc_ctf_layout_align (self->layout, type, trc_tsdl_take_number (lexer, &is_negative));
      trc_tsdl_expect (lexer, ")");
    }

  return define (self, tag, type);
}

static const TrcCtfType *
take_variant (TrcTsdlParser *self, gsize offset)
{
  const char *tag = accept_tag (self, "variant");
  const TrcCtfLocation *selector = NULL;
  const TrcCtfType *declared;
  TrcCtfType *type;

  if (trc_tsdl_accept (&self->lexer, "<"))
    {
      selector = take_location (self);
      trc_tsdl_expect (&self->lexer, ">");
    }

  if (tag == NULL || trc_tsdl_is (&self->lexer, "{"))
    {
      type = take_members (self, offset, TRC_CTF_VARIANT);
      if (type != NULL)
        type->location = selector;
      return define (self, tag, type);
    }

  declared = look_up (self, offset, tag);
  if (declared == NULL || selector == NULL || declared->kind != TRC_CTF_VARIANT)
    return declared;

  type = copy_compound (self, offset, declared);
  type->location = selector;
  return type;
}

static const TrcCtfType *
take_specifier (TrcTsdlParser *self, gboolean name_follows)
{
  TrcTsdlLexer *lexer = &self->lexer;
  gsize offset = lexer->offset;

  if (trc_tsdl_accept (lexer, "integer"))
    return take_number (self, offset, TRC_FIELD_UNSIGNED);
  if (trc_tsdl_accept (lexer, "floating_point"))
    return take_number (self, offset, TRC_FIELD_REAL);
  if (trc_tsdl_accept (lexer, "string"))
    return take_string (self, offset);
  if (trc_tsdl_accept (lexer, "enum"))
    return take_enumeration (self, offset);
  if (trc_tsdl_accept (lexer, "struct"))
    return take_structure (self, offset);
  if (trc_tsdl_accept (lexer, "variant"))
    return take_variant (self, offset);

  return look_up (self, offset, take_type_name (self, name_follows));
}

const TrcCtfType *
trc_tsdl_take_type (TrcTsdlParser *self)
{
  return take_dimensions (self, take_specifier (self, FALSE), 0);
}

static gboolean
is_at_tagged_type (const TrcTsdlLexer *lexer)
{
  return trc_tsdl_is (lexer, "struct") || trc_tsdl_is (lexer, "enum") ||
         trc_tsdl_is (lexer, "variant");
}

gboolean
trc_tsdl_accept_declaration (TrcTsdlParser *self)
{
  if (!is_at_tagged_type (&self->lexer))
    return accept_alias (self);

  /* As in C's grammar, several may share one semicolon. */
  while (is_at_tagged_type (&self->lexer))
    take_specifier (self, FALSE);
  trc_tsdl_expect (&self->lexer, ";");
  return TRUE;
}
