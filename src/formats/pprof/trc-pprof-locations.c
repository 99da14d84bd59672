/* Locations, with their functions and mappings. */

#include <glib/gi18n.h>

#include "base/trc-table.h"
#include "formats/kit/trc-location-table.h"
#include "formats/pprof/trc-pprof-private.h"

/* The fields of the messages. Each has its id in the first. */
enum
{
  ID = 1,
  MAPPING_START = 2,
  MAPPING_OFFSET = 4,
  MAPPING_FILE = 5,
  MAPPING_BUILD_ID = 6,
  LOCATION_MAPPING = 2,
  LOCATION_ADDRESS = 3,
  LOCATION_LINE = 4,
  LINE_FUNCTION = 1,
  LINE_NUMBER = 2,
  FUNCTION_NAME = 2,
  FUNCTION_SYSTEM_NAME = 3,
  FUNCTION_FILE = 4,
};

typedef struct
{
  guint64 id;
  const char *name;
  const char *file;
} Function;

typedef struct
{
  guint64 id;
  const char *path;
  const char *build_id;
  guint64 bias; /* From an address to its offset in the file. */
} Mapping;

typedef struct
{
  const TrcPprofSource *source;
  TrcProblems *problems;
  TrcLocationTable *table;
  TrcSet *functions;
  TrcSet *mappings;
  TrcArena arena;
} Reader;

static const char *
keep (const Reader *self, TrcWire message, guint32 number)
{
  guint64 index = trc_wire_find (message, number).value;

  if (index > 0 && index >= self->source->strings->len)
    trc_problems_add (self->problems, self->source->parent.trace->name,
                      _ ("A name is missing from the table of strings"),
                      (guint64) (message.at - self->source->file.at), 0);

  return trc_location_table_keep (self->table, trc_pprof_get_string (self->source, index));
}

static void
read_function (Reader *self, TrcWire message)
{
  Function *function = trc_set_ensure_row (self->functions, &self->arena, sizeof *function,
                                           trc_wire_find (message, ID).value);

  function->name = keep (self, message, FUNCTION_NAME);
  if (function->name == NULL)
    function->name = keep (self, message, FUNCTION_SYSTEM_NAME);
  function->file = keep (self, message, FUNCTION_FILE);
}

static void
read_mapping (Reader *self, TrcWire message)
{
  Mapping *mapping = trc_set_ensure_row (self->mappings, &self->arena, sizeof *mapping,
                                         trc_wire_find (message, ID).value);

  mapping->path = keep (self, message, MAPPING_FILE);
  mapping->build_id = keep (self, message, MAPPING_BUILD_ID);
  mapping->bias =
      trc_wire_find (message, MAPPING_OFFSET).value - trc_wire_find (message, MAPPING_START).value;
}

/* The file has the innermost line first, so they fill the array from its end. */
static void
read_location (const Reader *self, TrcWire message)
{
  const Mapping *mapping =
      trc_set_lookup_row (self->mappings, trc_wire_find (message, LOCATION_MAPPING).value);
  guint64 address = trc_wire_find (message, LOCATION_ADDRESS).value;
  guint n_left = trc_wire_count (message, LOCATION_LINE);
  TrcSourceLine lines[TRC_MAX_INLINED];
  TrcLocation location = { .lines = lines + TRC_MAX_INLINED };
  TrcWire rest = message;

  for (TrcWireField field; trc_wire_next (&rest, &field);)
    {
      const Function *function;

      if (field.number != LOCATION_LINE || n_left-- > TRC_MAX_INLINED)
        continue;

      function =
          trc_set_lookup_row (self->functions, trc_wire_find (field.bytes, LINE_FUNCTION).value);
      if (function == NULL)
        trc_problems_add_notice (self->problems, self->source->parent.trace->name,
                                 _ ("A stack refers to a function that was never defined"),
                                 (guint64) (message.at - self->source->file.at));
      if (function == NULL || function->name == NULL || location.n_lines == TRC_MAX_INLINED)
        continue;

      location.lines--;
      lines[TRC_MAX_INLINED - ++location.n_lines] =
          (TrcSourceLine){ function->name, function->file,
                           (guint) trc_wire_find (field.bytes, LINE_NUMBER).value };
    }

  if (mapping != NULL)
    {
      location.path = mapping->path;
      location.build_id = mapping->build_id;
      location.offset = address + mapping->bias;
      location.start = location.offset;
      location.is_stripped = location.n_lines == 0;
    }

  /* With no file to ask, only its address tells it from the others. */
  if (location.n_lines == 0 && location.path == NULL && address != 0)
    {
      g_autofree char *name = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);

      lines[0] =
          (TrcSourceLine){ trc_location_table_keep (self->table, trc_chars_from_string (name)) };
      location = (TrcLocation){ .n_lines = 1, .lines = lines };
    }

  trc_location_table_add (self->table, trc_wire_find (message, ID).value, &location);
}

void
trc_pprof_read_locations (TrcPprofSource *source, TrcIntake *intake)
{
  Reader self = { source, intake->problems, trc_location_table_new (), trc_set_new (NULL),
                  trc_set_new (NULL) };
  TrcWireField field;

  for (TrcWire rest = source->file; trc_wire_next (&rest, &field);)
    if (field.number == TRC_PPROF_FUNCTION)
      read_function (&self, field.bytes);
    else if (field.number == TRC_PPROF_MAPPING)
      read_mapping (&self, field.bytes);

  for (TrcWire rest = source->file; trc_wire_next (&rest, &field);)
    if (field.number == TRC_PPROF_LOCATION && !g_cancellable_is_cancelled (intake->cancellable))
      read_location (&self, field.bytes);

  trc_location_table_finish (self.table, source->parent.trace);
  trc_set_free (self.functions);
  trc_set_free (self.mappings);
  trc_arena_clear (&self.arena);
}
