/* Names the addresses of functions, from the binaries that a trace says were loaded. */

#include "base/trc-binary.h"
#include "model/rules/trc-story-private.h"

#define MAX_BUILD_ID 64

typedef struct
{
  guint64 base;
  guint64 size;
  const char *path;
  gboolean is_relocated;
  guint8 build_id[MAX_BUILD_ID];
  guint build_id_length;

  gboolean was_tried;
  TrcBinary *file; /* NULL if the file is not at hand, or is another build. */
} Binary;

typedef struct
{
  TrcStoryKey key;
  GArray *binaries;
  gint64 generation; /* Rises with each change, which outdates the names found before. */
} AddressSpace;

typedef struct
{
  TrcStoryKey key;
  gint64 generation;
  const char *name;
} Symbol;

static void
clear_binary (gpointer data)
{
  g_clear_pointer (&((Binary *) data)->file, trc_binary_free);
}

static void
clear_space (gpointer data)
{
  g_array_unref (((AddressSpace *) data)->binaries);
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
      (TrcStoryKey){ self->tag->stream->trace, .a = trc_story_get_process_key (self) },
      sizeof *space);

  if (space->binaries == NULL)
    {
      space->binaries = g_array_new (FALSE, TRUE, sizeof (Binary));
      g_array_set_clear_func (space->binaries, clear_binary);
    }

  return space;
}

/* The latest wins, as a library may be loaded where another was. */
static Binary *
find_binary (const AddressSpace *space, guint64 address)
{
  for (guint i = space->binaries->len; i-- > 0;)
    {
      Binary *binary = &g_array_index (space->binaries, Binary, i);

      if (address - binary->base < binary->size)
        return binary;
    }

  return NULL;
}

static void
read_build_id (Binary *binary, const TrcField *field)
{
  binary->build_id_length = MIN (field->length, MAX_BUILD_ID);

  for (guint i = 0; i < binary->build_id_length; i++)
    binary->build_id[i] = field->type == TRC_FIELD_BLOB
                              ? field->blob[i]
                              : (guint8) trc_field_get_integer (trc_field_get_child (field, i), 0);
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
      Binary binary = {
        .base = base,
        .size = (guint64) trc_field_get_integer (
            trc_story_find_field (self, rule->values[TRC_KEY_SIZE]), 0),
        .path = g_string_chunk_insert_const (self->strings, path),
        .is_relocated = trc_field_get_integer (
                            trc_story_find_field (self, rule->values[TRC_KEY_RELOCATED]), 1) != 0,
      };

      g_array_append_val (space->binaries, binary);
      space->generation++;
    }

  if (build_id != NULL && find_binary (space, base) != NULL)
    read_build_id (find_binary (space, base), build_id);
}

static char *
dup_name (Binary *binary, guint64 address)
{
  g_autofree char *file = NULL;
  const char *name;

  if (binary == NULL)
    return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);

  if (!binary->was_tried)
    binary->file = trc_binary_open (binary->path, binary->build_id, binary->build_id_length, 0);
  binary->was_tried = TRUE;

  address -= binary->is_relocated ? binary->base : 0;
  name = binary->file != NULL ? trc_binary_name_address (binary->file, address) : NULL;
  file = g_path_get_basename (binary->path);
  return name != NULL ? g_utf8_make_valid (name, -1)
                      : g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", file, address);
}

const char *
trc_story_find_symbol (TrcStory *self, guint64 address)
{
  AddressSpace *space = get_space (self);
  Symbol *symbol = trc_story_get_entry (
      self, self->symbols, (TrcStoryKey){ space, .a = (gint64) address }, sizeof *symbol);

  if (symbol->name == NULL || symbol->generation != space->generation)
    {
      g_autofree char *name = dup_name (find_binary (space, address), address);

      symbol->name = g_string_chunk_insert_const (self->strings, name);
      symbol->generation = space->generation;
    }

  return symbol->name;
}
