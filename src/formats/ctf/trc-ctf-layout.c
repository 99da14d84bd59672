#include "formats/ctf/trc-ctf-layout.h"

#include <glib/gi18n.h>

#include "formats/ctf/trc-ctf-own.h"

static void
clear_type (gpointer data)
{
  TrcCtfType *type = data;

  trc_field_class_unref (type->field_class);
  g_clear_pointer (&type->members, g_array_unref);
}

static void
clear_declaration (gpointer data)
{
  trc_attributes_clear (&((TrcCtfDeclaration *) data)->attributes);
}

TrcCtfLayout *
trc_ctf_layout_new (void)
{
  TrcCtfLayout *self = g_new0 (TrcCtfLayout, 1);

  self->trace_class = trc_trace_class_new ();
  self->clocks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                        (GDestroyNotify) trc_clock_class_unref);
  self->streams = g_ptr_array_new_with_free_func (clear_declaration);
  self->events = g_ptr_array_new_with_free_func (clear_declaration);
  self->types = g_ptr_array_new_with_free_func (clear_type);
  self->range_sets = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  return self;
}

void
trc_ctf_layout_free (TrcCtfLayout *self)
{
  g_clear_error (&self->input.error);
  g_free (self->owned_text);
  trc_trace_class_unref (self->trace_class);
  trc_attributes_clear (&self->environment);
  trc_attributes_clear (&self->own_entries);
  g_hash_table_unref (self->clocks);
  g_ptr_array_unref (self->streams);
  g_ptr_array_unref (self->events);
  g_ptr_array_unref (self->types);
  g_ptr_array_unref (self->range_sets);
  trc_arena_clear (&self->arena);
  g_free (self);
}

const char *
trc_ctf_layout_keep (TrcCtfLayout *self, const char *text, gssize length)
{
  g_autofree char *valid = g_utf8_make_valid (text, length);
  gsize size = strlen (valid) + 1;

  return memcpy (trc_arena_alloc (&self->arena, size), valid, size);
}

void
trc_ctf_layout_count_parts (TrcCtfLayout *self, gsize text_offset, guint64 n_parts)
{
  self->n_parts += n_parts;
  if (self->n_parts > TRC_CTF_MAX_PARTS)
    trc_parse_fail (&self->input, text_offset,
                    _ ("There are more members, labels and other parts than the limit of %'d"),
                    TRC_CTF_MAX_PARTS);
}

void
trc_ctf_layout_check_name (TrcCtfLayout *self, gsize text_offset, const char *name)
{
  if (name != NULL && strlen (name) > TRC_CTF_MAX_NAME_LENGTH)
    trc_parse_fail (&self->input, text_offset,
                    ngettext ("A name is longer than the limit of %'d byte",
                              "A name is longer than the limit of %'d bytes",
                              TRC_CTF_MAX_NAME_LENGTH),
                    TRC_CTF_MAX_NAME_LENGTH);
}

static guint64
count_declared_fields (const GPtrArray *declarations)
{
  guint64 n_fields = 0;

  for (guint i = 0; i < declarations->len; i++)
    for (int scope = 0; scope < TRC_N_SCOPES; scope++)
      {
        const TrcCtfType *type =
            ((const TrcCtfDeclaration *) declarations->pdata[i])->scopes[scope];

        n_fields += type != NULL ? type->n_fields : 0;
      }

  return n_fields;
}

guint64
trc_ctf_layout_count_fields (const TrcCtfLayout *self)
{
  return (self->packet_header != NULL ? self->packet_header->n_fields : 0) +
         count_declared_fields (self->streams) + count_declared_fields (self->events);
}

GArray *
trc_ctf_layout_add_ranges (TrcCtfLayout *self)
{
  GArray *ranges = g_array_new (FALSE, FALSE, sizeof (TrcCtfRange));

  g_ptr_array_add (self->range_sets, ranges);
  return ranges;
}

static void
check_class_count (TrcCtfLayout *self, gsize text_offset)
{
  if (self->types->len + self->streams->len + self->events->len +
          g_hash_table_size (self->clocks) >=
      TRC_CTF_MAX_CLASSES)
    trc_parse_fail (&self->input, text_offset, _ ("There are more classes than the limit of %'d"),
                    TRC_CTF_MAX_CLASSES);
}

TrcCtfDeclaration *
trc_ctf_layout_declare (TrcCtfLayout *self, GPtrArray *list, gsize text_offset)
{
  TrcCtfDeclaration *declaration = trc_arena_alloc (&self->arena, sizeof *declaration);

  check_class_count (self, text_offset);
  declaration->text_offset = text_offset;
  declaration->log_level = TRC_LOG_LEVEL_NONE;
  g_ptr_array_add (list, declaration);
  return declaration;
}

TrcClockClass *
trc_ctf_layout_add_clock (TrcCtfLayout *self,
                          gsize text_offset,
                          const char *id,
                          const TrcClockClass *model)
{
  TrcClockClass *clock;

  check_class_count (self, text_offset);
  if (model->frequency_hz == 0)
    return trc_parse_fail (&self->input, text_offset, _ ("A clock has a frequency of zero"));
  if (g_hash_table_contains (self->clocks, id))
    return trc_parse_fail (&self->input, text_offset, _ ("The clock “%s” is declared twice"), id);

  if (trc_clock_class_take_snapshot (model, 0).time_ns != TRC_TIME_NONE)
    clock = trc_clock_class_new (model->name, model->origin, model->frequency_hz, model->offset_s,
                                 model->offset_cycles);
  else
    {
      clock = trc_clock_class_new (model->name, NULL, model->frequency_hz, 0, 0);
      self->has_dropped_clock_offset = TRUE;
    }

  g_hash_table_insert (self->clocks, g_strdup (id), clock);
  return clock;
}

void
trc_ctf_layout_set_attribute (TrcCtfLayout *self,
                              gsize text_offset,
                              TrcAttributes *attributes,
                              const char *name,
                              GVariant *value)
{
  g_autoptr (GVariant) held = g_variant_ref_sink (value);

  trc_ctf_layout_count_parts (self, text_offset, 1);
  if (trc_attributes_get_length (attributes) < TRC_CTF_MAX_ATTRIBUTES)
    trc_attributes_set (attributes, name, held);
  else
    trc_parse_fail (&self->input, text_offset,
                    _ ("There are more attributes than the limit of %'d"), TRC_CTF_MAX_ATTRIBUTES);
}

static TrcCtfType *
add_type (TrcCtfLayout *self, gsize text_offset, TrcCtfKind kind, TrcFieldClass *field_class)
{
  TrcCtfType *type = trc_arena_alloc (&self->arena, sizeof *type);

  check_class_count (self, text_offset);
  type->kind = kind;
  type->n_fields = 1;
  type->field_class = field_class;
  type->text_offset = text_offset;
  type->alignment = kind >= TRC_CTF_VARINT && kind <= TRC_CTF_BYTES ? 8 : 1;
  type->unit_size = field_class->type == TRC_FIELD_STRING;
  g_ptr_array_add (self->types, type);
  return type;
}

TrcCtfType *
trc_ctf_layout_add_type (TrcCtfLayout *self,
                         gsize text_offset,
                         TrcCtfKind kind,
                         TrcFieldType meaning)
{
  return add_type (self, text_offset, kind, trc_field_class_new (meaning));
}

TrcCtfType *
trc_ctf_layout_add_fixed (TrcCtfLayout *self,
                          gsize text_offset,
                          TrcFieldType meaning,
                          guint64 n_bits,
                          guint64 alignment)
{
  TrcCtfType *type;

  if (n_bits > 64 && n_bits % 8 == 0 && alignment >= 8)
    {
      type = trc_ctf_layout_add_type (self, text_offset, TRC_CTF_BYTES, TRC_FIELD_BLOB);
      type->length = n_bits / 8;
    }
  else
    {
      if (n_bits == 0 || n_bits > 64)
        trc_parse_fail (&self->input, text_offset, _ ("A number must have from 1 to 64 bits"));
      if (meaning == TRC_FIELD_REAL && n_bits != 16 && n_bits != 32 && n_bits != 64)
        trc_parse_fail (&self->input, text_offset,
                        _ ("A floating-point number must have 16, 32 or 64 bits"));

      type = trc_ctf_layout_add_type (self, text_offset, TRC_CTF_FIXED, meaning);
      type->length = n_bits;
      type->field_class->n_bits = (guint) n_bits;
    }

  trc_ctf_layout_align (self, type, alignment);
  return type;
}

void
trc_ctf_layout_align (TrcCtfLayout *self, TrcCtfType *type, guint64 alignment)
{
  if (type == NULL)
    return;

  if (alignment == 0 || alignment > TRC_CTF_MAX_ALIGNMENT || (alignment & (alignment - 1)) != 0)
    trc_parse_fail (&self->input, type->text_offset,
                    _ ("An alignment must be a power of two, up to the limit of %'d"),
                    TRC_CTF_MAX_ALIGNMENT);
  else
    type->alignment = MAX (type->alignment, (guint) alignment);
}

/* Takes over @members. */
static TrcCtfType *
adopt_members (TrcCtfLayout *self, TrcCtfType *type, GArray *members)
{
  type->members = members;

  for (guint i = 0; i < members->len; i++)
    {
      const TrcCtfType *member = trc_ctf_type_get_member (type, i)->type;

      type->depth = MAX (type->depth, member->depth + 1);
      type->n_fields = MIN (type->n_fields + member->n_fields, TRC_CTF_MAX_FIELDS + 1);

      /* What an option or variant holds aligns itself, if it is there. */
      if (type->kind == TRC_CTF_STRUCTURE || type->kind == TRC_CTF_ARRAY)
        type->alignment = MAX (type->alignment, member->alignment);
    }

  if (type->depth > TRC_CTF_MAX_DEPTH)
    return trc_parse_fail (&self->input, type->text_offset,
                           _ ("Types nest deeper than the limit of %'d"), TRC_CTF_MAX_DEPTH);

  return type;
}

TrcCtfType *
trc_ctf_layout_add_container (TrcCtfLayout *self,
                              gsize text_offset,
                              TrcCtfKind kind,
                              const TrcCtfMember *content)
{
  TrcFieldClass *field_class;

  if (content->type == NULL)
    return NULL;

  field_class =
      trc_field_class_new_container (kind == TRC_CTF_ARRAY ? TRC_FIELD_ARRAY : TRC_FIELD_OPTION,
                                     trc_field_class_ref (content->type->field_class));
  return adopt_members (
      self, add_type (self, text_offset, kind, field_class),
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof *content), content, 1));
}

static void
hide_member (TrcCtfType *structure, TrcCtfMember *member, gboolean is_second_of_two)
{
  TrcCtfKind kind = member->type->kind;

  structure->is_wrapper = is_second_of_two && structure->has_hidden_members &&
                          (kind == TRC_CTF_ARRAY || kind == TRC_CTF_VARIANT) &&
                          g_str_equal (member->name, TRC_CTF_OWN_VALUE);
  structure->has_hidden_members = TRUE;
  member->is_hidden = !structure->is_wrapper;

  if (structure->is_wrapper)
    {
      trc_field_class_unref (structure->field_class);
      structure->field_class = trc_field_class_ref (member->type->field_class);
    }
}

TrcCtfType *
trc_ctf_layout_add_compound (TrcCtfLayout *self,
                             gsize text_offset,
                             TrcCtfKind kind,
                             GArray *members)
{
  g_autoptr (GHashTable) written = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) shown = g_hash_table_new (g_str_hash, g_str_equal);
  TrcCtfType *type;

  if (self->input.error != NULL)
    return NULL;

  type = trc_ctf_layout_add_type (
      self, text_offset, kind, kind == TRC_CTF_STRUCTURE ? TRC_FIELD_STRUCTURE : TRC_FIELD_VARIANT);

  for (guint i = 0; i < members->len; i++)
    {
      TrcCtfMember *member = &g_array_index (members, TrcCtfMember, i);
      const char *name = member->name;
      g_autofree char *unescaped = NULL;

      trc_ctf_layout_check_name (self, text_offset, name);
      if (!g_hash_table_add (written, (gpointer) name) && kind == TRC_CTF_STRUCTURE)
        return trc_parse_fail (&self->input, text_offset, _ ("Two members are called “%s”"), name);

      if (self->is_own && kind == TRC_CTF_STRUCTURE && g_str_has_prefix (name, TRC_CTF_OWN_PREFIX))
        {
          hide_member (type, member, i == 1 && members->len == 2);
          continue;
        }

      /* TSDL escapes a name with an underscore. It stays where the name would clash without it. */
      if (self->is_tsdl && *name == '_' && !g_hash_table_contains (shown, name + 1))
        name++;
      g_hash_table_add (shown, (gpointer) name);
      if (self->is_own)
        name = unescaped = trc_ctf_own_unescape_name (name);
      trc_field_class_add_member (type->field_class, name,
                                  trc_field_class_ref (member->type->field_class));
    }

  return adopt_members (self, type, g_array_ref (members));
}
