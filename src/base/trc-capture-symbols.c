#include "base/trc-capture-symbols.h"

#include "base/trc-symbol-writer.h"
#include "capture/trc-capture-writer.h"

/* So much fits into one frame. */
#define MAX_CHUNK 60000

typedef struct
{
  guint32 pid;
  guint64 address;
  const char *name; /* Or NULL. */
} Symbol;

/* As Sysprof's table has it. */
typedef struct
{
  guint64 begin;
  guint64 end;
  guint32 pid;
  guint32 name_offset;
  guint32 tag_offset;
  guint32 padding;
} Record;

struct _TrcCaptureSymbols
{
  GString *text;
  TrcSymbolWriter *table;
  GArray *symbols;
};

TrcCaptureSymbols *
trc_capture_symbols_new (gboolean omits_folders)
{
  TrcCaptureSymbols *self = g_new (TrcCaptureSymbols, 1);

  self->text = g_string_new (NULL);
  self->table = trc_symbol_writer_new (self->text, omits_folders);
  self->symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
  return self;
}

void
trc_capture_symbols_free (TrcCaptureSymbols *self)
{
  trc_symbol_writer_free (self->table);
  g_string_free (self->text, TRUE);
  g_array_unref (self->symbols);
  g_free (self);
}

gboolean
trc_capture_symbols_add (TrcCaptureSymbols *self,
                         TrcCodeAddress address,
                         const TrcLocation *location)
{
  Symbol symbol = { (guint32) address.pid, address.address,
                    location->n_lines > 0 ? location->lines[0].function : NULL };

  if (!trc_symbol_writer_add (self->table, address, location))
    return FALSE;

  g_array_append_val (self->symbols, symbol);
  return TRUE;
}

/* Each frame holds whole lines, so that the loss of one cannot join two halves. */
int
trc_capture_symbols_write (TrcCaptureSymbols *self, TraceryCaptureWriter *writer, gint64 time_ns)
{
  const char *at = self->text->str, *end = at + self->text->len;
  int status = 0;

  while (status == 0 && at < end)
    {
      const char *last = memrchr (at, '\n', (gsize) MIN (end - at, MAX_CHUNK));

      status = trc_capture_writer_add_file (writer, time_ns, TRC_OWN_SYMBOLS_PATH, at,
                                            (gsize) (last + 1 - at));
      at = last + 1;
    }

  g_string_truncate (self->text, 0);
  return status;
}

static int
compare_symbols (gconstpointer data_a, gconstpointer data_b)
{
  const Symbol *a = data_a, *b = data_b;

  if (a->pid != b->pid)
    return a->pid < b->pid ? -1 : 1;

  return (a->address > b->address) - (a->address < b->address);
}

/* Sysprof's table knows no time, so an address that had two meanings is left out of it. */
static GArray *
list_unambiguous (GArray *symbols)
{
  GArray *named = g_array_new (FALSE, FALSE, sizeof (Symbol));

  g_array_sort (symbols, compare_symbols);
  for (guint i = 0; i < symbols->len;)
    {
      Symbol symbol = g_array_index (symbols, Symbol, i);

      while (++i < symbols->len &&
             compare_symbols (&symbol, &g_array_index (symbols, Symbol, i)) == 0)
        if (symbol.name != g_array_index (symbols, Symbol, i).name)
          symbol.name = NULL;

      if (symbol.name != NULL)
        g_array_append_val (named, symbol);
    }

  return named;
}

/* Records, an empty record, and then each name once. */
static GString *
pack_symbols (const GArray *named)
{
  g_autoptr (GHashTable) offsets = g_hash_table_new (NULL, NULL);
  GString *file = g_string_set_size (g_string_new (NULL), (named->len + 1) * sizeof (Record));

  memset (file->str, 0, file->len);

  for (guint i = 0; i < named->len; i++)
    {
      const Symbol *symbol = &g_array_index (named, Symbol, i);
      Record record = { symbol->address, symbol->address + 1, symbol->pid,
                        GPOINTER_TO_UINT (g_hash_table_lookup (offsets, symbol->name)) };

      if (record.name_offset == 0)
        {
          record.name_offset = (guint32) file->len;
          g_hash_table_insert (offsets, (gpointer) symbol->name,
                               GUINT_TO_POINTER (record.name_offset));
          g_string_append_len (file, symbol->name, (gssize) strlen (symbol->name) + 1);
        }

      memcpy (file->str + i * sizeof record, &record, sizeof record);
    }

  return file;
}

int
trc_capture_symbols_finish (TrcCaptureSymbols *self, TraceryCaptureWriter *writer, gint64 time_ns)
{
  g_autoptr (GArray) named = list_unambiguous (self->symbols);
  g_autoptr (GString) file = pack_symbols (named);
  int status = trc_capture_symbols_write (self, writer, time_ns);

  if (status != 0 || named->len == 0)
    return status;

  return trc_capture_writer_add_file (writer, time_ns, TRC_SYSPROF_SYMBOLS_PATH, file->str,
                                      file->len);
}
