#include "ir/trc-places.h"

#include "base/trc-table.h"
#include "ir/trc-trace-symbols.h"

/* perf's markers between the kernel's and the program's part of a stack. */
#define FIRST_CONTEXT_MARKER ((guint64) -4095)

typedef struct
{
  const TrcTrace *trace;
  TrcCodeAddress address;
  const TrcPlace *place;
} Known;

struct _TrcPlaces
{
  const TrcStore *store;
  const TrcRoleTable *roles;
  TrcResolver *resolver;
  GHashTable *symbols; /* TrcSymbols, by trace. */
  TrcSet *addresses;   /* Known. An address has one for each stretch of time. */
  GHashTable *names;   /* TrcPlace, by the text in a stack. */
  TrcArena arena;
};

TrcPlaces *
trc_places_new (const TrcStore *store, const TrcRoleTable *roles)
{
  TrcPlaces *self = g_new0 (TrcPlaces, 1);

  self->store = store;
  self->roles = roles;
  self->resolver = trc_resolver_new ();
  self->symbols = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) trc_symbols_free);
  self->addresses = trc_set_new (NULL);
  self->names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
trc_places_free (TrcPlaces *self)
{
  g_hash_table_unref (self->names);
  trc_set_free (self->addresses);
  g_hash_table_unref (self->symbols);
  trc_resolver_free (self->resolver);
  trc_arena_clear (&self->arena);
  g_free (self);
}

static TrcSymbols *
get_symbols (TrcPlaces *self, const TrcTrace *trace)
{
  TrcSymbols *symbols = g_hash_table_lookup (self->symbols, trace);

  if (symbols == NULL)
    {
      symbols = trc_trace_read_symbols (trace, self->store, self->roles, self->resolver);
      g_hash_table_insert (self->symbols, (gpointer) trace, symbols);
    }

  return symbols;
}

static char *
dup_stand_in (const TrcLocation *location)
{
  if (location->path == NULL)
    return g_strdup (TRC_UNKNOWN_FUNCTION);
  if (trc_path_is_file (location->path))
    return g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", trc_path_get_name (location->path),
                            location->start);

  return g_strdup (*location->path == '[' && strchr (location->path, ' ') == NULL ? location->path
                                                                                  : "[anonymous]");
}

/* A converted trace may have the stand-in in place of the address. */
static gboolean
is_stand_in (const char *name)
{
  const char *offset = g_strrstr (name, "+0x");

  if (offset != NULL && offset[3] != '\0')
    return offset[3 + strspn (offset + 3, "0123456789abcdef")] == '\0';

  return *name == '[' && g_str_has_suffix (name, "]") && strchr (name, ' ') == NULL;
}

/* Templates and generics are compiled into the programs that use them. */
static gboolean
is_standard (const char *name)
{
  static const char *const prefixes[] = { "std::", "__gnu_cxx::", "core::", "alloc::" };

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (name + (*name == '<'), prefixes[i]))
      return TRUE;

  return FALSE;
}

static const TrcPlace *
new_place (TrcPlaces *self, TrcLocation location, TrcValidity validity)
{
  guint n_functions = MAX (location.n_lines, 1);
  TrcPlace *place =
      trc_arena_alloc (&self->arena, sizeof *place + n_functions * sizeof (TrcCallSite));
  gboolean has_library = location.path != NULL &&
                         (trc_path_is_file (location.path) || trc_path_is_system (location.path));
  const char *library =
      has_library ? trc_resolver_intern (self->resolver, trc_path_get_name (location.path)) : NULL;
  g_autofree char *stand_in = location.n_lines == 0 ? dup_stand_in (&location) : NULL;

  *place = (TrcPlace){ location, validity, n_functions };
  for (guint i = 0; i < n_functions; i++)
    {
      TrcSourceLine line = stand_in != NULL
                               ? (TrcSourceLine){ trc_resolver_intern (self->resolver, stand_in) }
                               : location.lines[i];

      place->functions[i] = (TrcCallSite){
        .function = line.function,
        .library = library,
        .file = line.file,
        .line = line.line,
        .is_named = stand_in == NULL && !is_stand_in (line.function),
        .is_inlined = i > 0,
        .is_system = trc_path_is_system (location.path) || trc_path_is_system (line.file) ||
                     (line.file == NULL && is_standard (line.function)),
      };
    }

  return place;
}

static const TrcPlace *
find_name (TrcPlaces *self, const char *name)
{
  const TrcPlace *place = g_hash_table_lookup (self->names, name);
  TrcLocation location = { .n_lines = 1, .lines = &(TrcSourceLine){ name } };

  if (place == NULL)
    {
      place = new_place (self, trc_resolver_keep (self->resolver, location), TRC_ALWAYS_VALID);
      g_hash_table_insert (self->names, g_strdup (name), (gpointer) place);
    }

  return place;
}

static gboolean
is_known (gconstpointer member, gconstpointer key)
{
  const Known *a = member, *b = key;

  return a->address.address == b->address.address && a->address.pid == b->address.pid &&
         a->address.is_caller == b->address.is_caller && a->trace == b->trace &&
         trc_validity_holds (a->place->validity, b->address.time_ns);
}

static const TrcPlace *
find_address (TrcPlaces *self, const TrcTrace *trace, TrcCodeAddress address)
{
  guint32 hash =
      trc_hash_finish (trc_key_add (trc_key_add (0, (guint64) address.pid), address.address));
  Known *known = trc_set_lookup (self->addresses, hash, is_known, &(Known){ trace, address });
  TrcValidity validity = TRC_ALWAYS_VALID;
  TrcLocation location;

  if (known != NULL)
    return known->place;

  location = trc_symbols_locate (get_symbols (self, trace), address, &validity);
  if (!address.is_caller &&
      trc_attributes_lookup (&trace->attributes, TRC_ENDS_AT_SYMBOL_KEY) != NULL)
    location.n_lines = MIN (location.n_lines, 1);

  known = trc_arena_alloc (&self->arena, sizeof *known);
  *known = (Known){ trace, address, new_place (self, location, validity) };
  trc_set_add (self->addresses, hash, known);
  return known->place;
}

static gboolean
is_address (const TrcField *element)
{
  return element->type == TRC_FIELD_UNSIGNED || element->type == TRC_FIELD_SIGNED;
}

static gboolean
is_marker (const TrcField *element)
{
  return is_address (element) && element->unsigned_value >= FIRST_CONTEXT_MARKER;
}

/* After a marker comes the place where the program was interrupted, which is no call. */
TrcCodeAddress
trc_stack_get_address (const TrcEvent *event, const TrcField *stack, guint index)
{
  const TrcField *element = trc_stack_get_element (stack, index);

  return (TrcCodeAddress){ event->signature->track->pid,
                           is_address (element) ? element->unsigned_value : 0,
                           index > 0 && !is_marker (trc_stack_get_element (stack, index - 1)),
                           event->clock.time_ns };
}

const TrcPlace *
trc_places_find (TrcPlaces *self, const TrcEvent *event, const TrcField *stack, guint index)
{
  const TrcField *element = trc_stack_get_element (stack, index);

  if (is_marker (element) || (element->type == TRC_FIELD_STRING && *element->string == '\0'))
    return NULL;
  if (!is_address (element))
    return find_name (self, trc_field_get_string (element, TRC_UNKNOWN_FUNCTION));

  return find_address (self, event->signature->track->trace,
                       trc_stack_get_address (event, stack, index));
}

void
trc_places_report (TrcPlaces *self, TrcStackSamples *result)
{
  GHashTableIter iter;
  TrcSymbols *symbols;

  g_hash_table_iter_init (&iter, self->symbols);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &symbols))
    {
      result->lacks_symbols |= trc_symbols_is_past_limit (symbols);
      result->n_damaged_symbols += trc_symbols_count_damaged (symbols);
    }
}
