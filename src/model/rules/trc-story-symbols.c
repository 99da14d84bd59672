/* Names the addresses of functions, from the binaries that a trace says were loaded. */

#include "ir/trc-symbols.h"
#include "model/rules/trc-story-private.h"

#define MAX_BUILD_ID 64

typedef struct
{
  TrcStoryKey key;
  TrcSymbols *symbols;
  gint64 generation; /* Rises with each change, which outdates the names found before. */
} AddressSpace;

typedef struct
{
  TrcStoryKey key;
  gint64 generation;
  const char *name;
} Symbol;

static void
clear_space (gpointer data)
{
  trc_symbols_free (((AddressSpace *) data)->symbols);
}

TrcSet *
trc_story_binaries_new (void)
{
  return trc_set_new (clear_space);
}

static AddressSpace *
get_space (TrcStory *self)
{
  AddressSpace *space = trc_story_get_entry (
      self, self->binaries,
      (TrcStoryKey){ self->signature->stream->trace, .a = trc_story_get_process_key (self) },
      sizeof *space);

  if (space->symbols == NULL)
    space->symbols = trc_symbols_new ();

  return space;
}

static char *
dup_build_id (const TrcField *field)
{
  GString *digits = g_string_new (NULL);

  for (guint i = 0; i < MIN (field->length, MAX_BUILD_ID); i++)
    g_string_append_printf (digits, "%02x",
                            field->type == TRC_FIELD_BLOB ? field->blob[i]
                                                          : (guint8) trc_field_get_integer (
                                                                trc_field_get_child (field, i), 0));

  return g_string_free (digits, FALSE);
}

void
trc_story_tell_binary (TrcStory *self, const TrcRule *rule)
{
  guint64 base =
      (guint64) trc_field_get_integer (trc_story_find_field (self, rule->values[TRC_KEY_BASE]), 0);
  const char *path =
      trc_field_get_string (trc_story_find_field (self, rule->values[TRC_KEY_PATH]), NULL);
  const TrcField *build_id = trc_story_find_field (self, rule->values[TRC_KEY_BUILD_ID]);
  AddressSpace *space = get_space (self);

  if (path != NULL)
    {
      guint64 size = (guint64) trc_field_get_integer (
          trc_story_find_field (self, rule->values[TRC_KEY_SIZE]), 0);
      gboolean is_relocated =
          trc_field_get_integer (trc_story_find_field (self, rule->values[TRC_KEY_RELOCATED]), 1) !=
          0;

      trc_symbols_add_file (
          space->symbols, (TrcAddresses){ TRC_ID_NONE, base, base + size },
          (TrcMappedFile){ path, is_relocated ? 0 : base, "", .offset_is_address = TRUE });
      space->generation++;
    }

  if (build_id != NULL)
    {
      g_autofree char *digits = dup_build_id (build_id);

      trc_symbols_set_build_id (space->symbols, TRC_ID_NONE, base, digits);
    }
}

static char *
dup_name (TrcSymbols *symbols, guint64 address)
{
  TrcLocation location = trc_symbols_locate (symbols, TRC_ID_NONE, address, FALSE);
  g_autofree char *file = NULL;

  if (location.function != NULL)
    return g_strdup (location.function);
  if (location.path == NULL)
    return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);

  file = g_path_get_basename (location.path);
  return g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", file, location.offset);
}

const char *
trc_story_find_symbol (TrcStory *self, guint64 address)
{
  AddressSpace *space = get_space (self);
  Symbol *symbol = trc_story_get_entry (
      self, self->symbols, (TrcStoryKey){ space, .a = (gint64) address }, sizeof *symbol);

  if (symbol->name == NULL || symbol->generation != space->generation)
    {
      g_autofree char *name = dup_name (space->symbols, address);

      symbol->name = g_string_chunk_insert_const (self->strings, name);
      symbol->generation = space->generation;
    }

  return symbol->name;
}
