#include "base/trc-symbol-writer.h"

#include "base/trc-table.h"

#define HEX " %" G_GINT64_MODIFIER "x"

typedef struct
{
  guint64 key;
  gboolean is_known;
  gint64 since_ns;
  guint64 meaning;
} Known;

struct _TrcSymbolWriter
{
  GString *text;
  gboolean omits_folders;
  gboolean has_header;
  GHashTable *numbers; /* Of the texts that have been written. */
  TrcAddressHistory history;
};

gboolean
trc_address_history_update (TrcAddressHistory *self, TrcCodeAddress address, guint64 meaning)
{
  guint64 key = trc_key_add (trc_key_add (trc_key_add (0, (guint64) address.pid), address.address),
                             (guint64) address.is_caller);
  Known *known;

  if (self->addresses == NULL)
    self->addresses = trc_set_new (NULL);

  /* Only the latest meaning is kept, so what comes from before that is always passed on. */
  known = trc_set_ensure_row (self->addresses, &self->arena, sizeof *known, key);
  if (known->is_known && address.time_ns < known->since_ns)
    return TRUE;
  if (known->is_known && known->meaning == meaning)
    return FALSE;

  *known = (Known){ key, TRUE, address.time_ns, meaning };
  return TRUE;
}

void
trc_address_history_clear (TrcAddressHistory *self)
{
  g_clear_pointer (&self->addresses, trc_set_free);
  trc_arena_clear (&self->arena);
}

TrcSymbolWriter *
trc_symbol_writer_new (GString *text, gboolean omits_folders)
{
  TrcSymbolWriter *self = g_new0 (TrcSymbolWriter, 1);

  self->text = text;
  self->omits_folders = omits_folders;
  self->numbers = g_hash_table_new (NULL, NULL);
  return self;
}

void
trc_symbol_writer_free (TrcSymbolWriter *self)
{
  g_hash_table_unref (self->numbers);
  trc_address_history_clear (&self->history);
  g_free (self);
}

static guint64
define_text (TrcSymbolWriter *self, const char *text)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, text));
  g_autofree char *line = NULL;

  if (text == NULL || number != 0)
    return number;

  number = g_hash_table_size (self->numbers) + 1;
  g_hash_table_insert (self->numbers, (gpointer) text, GUINT_TO_POINTER (number));
  line = g_strdelimit (g_strdup (text), "\n", ' ');
  g_string_append_printf (self->text, "t %x %s\n", number, line);
  return number;
}

static guint64
define_path (TrcSymbolWriter *self, const char *path)
{
  gboolean is_private =
      self->omits_folders && path != NULL && trc_path_is_file (path) && !trc_path_is_system (path);

  return define_text (self, is_private ? trc_path_get_name (path) : path);
}

static guint64
hash_location (const TrcLocation *location)
{
  guint64 hash = trc_key_add (trc_key_add (0, (guintptr) location->path), location->offset);

  hash = trc_key_add (hash, (guintptr) location->build_id);
  for (guint i = 0; i < location->n_lines; i++)
    hash = trc_key_add (trc_key_add (hash, (guintptr) location->lines[i].function),
                        location->lines[i].line);

  return hash;
}

gboolean
trc_symbol_writer_add (TrcSymbolWriter *self, TrcCodeAddress address, const TrcLocation *location)
{
  g_autoptr (GString) line = NULL;
  guint64 path;

  if (!trc_address_history_update (&self->history, address, hash_location (location)))
    return FALSE;

  if (!self->has_header)
    g_string_append (self->text, TRC_SYMBOL_TABLE_HEADER "\n");
  self->has_header = TRUE;

  line = g_string_new (NULL);
  path = define_path (self, location->path);
  g_string_printf (line, "a" HEX HEX HEX " %x" HEX HEX HEX HEX, (guint64) address.pid,
                   address.address, (guint64) address.time_ns,
                   (address.is_caller ? TRC_SYMBOL_IS_CALLER : 0u) |
                       (location->is_linked ? TRC_SYMBOL_IS_LINKED : 0u) |
                       (location->is_stripped ? TRC_SYMBOL_IS_STRIPPED : 0u),
                   path, define_text (self, location->build_id), location->offset, location->start);

  for (const TrcSourceLine *source = location->lines;
       location->n_lines > 0 && source < location->lines + location->n_lines; source++)
    {
      guint64 function = define_text (self, source->function);

      g_string_append_printf (line, HEX HEX " %x", function, define_path (self, source->file),
                              source->line);
    }

  g_string_append_c (g_string_append (self->text, line->str), '\n');
  return TRUE;
}
