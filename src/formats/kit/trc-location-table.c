#include "formats/kit/trc-location-table.h"

#include "base/trc-symbol-writer.h"
#include "ir/trc-symbols.h"

struct _TrcLocationTable
{
  GString *text;
  TrcSymbolWriter *writer;
  GStringChunk *names;
};

TrcLocationTable *
trc_location_table_new (void)
{
  TrcLocationTable *self = g_new (TrcLocationTable, 1);

  self->text = g_string_new (NULL);
  self->writer = trc_symbol_writer_new (self->text, FALSE);
  self->names = g_string_chunk_new (4096);
  return self;
}

const char *
trc_location_table_keep (TrcLocationTable *self, TrcChars text)
{
  g_autofree char *valid = NULL;

  if (trc_chars_is_empty (text))
    return NULL;

  valid =
      g_utf8_make_valid (text.begin, (gssize) MIN (trc_chars_length (text), TRC_MAX_SYMBOL_LENGTH));
  return g_string_chunk_insert_const (self->names, valid);
}

/* Whoever reads the table reports that it is past the limit. */
void
trc_location_table_add (TrcLocationTable *self, guint64 address, const TrcLocation *location)
{
  for (int is_caller = 0; is_caller < 2 && self->text->len <= TRC_SYMBOLS_MAX_BYTES; is_caller++)
    trc_symbol_writer_add (
        self->writer, (TrcCodeAddress){ TRC_ID_NONE, address, is_caller, G_MININT64 }, location);
}

void
trc_location_table_finish (TrcLocationTable *self, TrcTrace *trace)
{
  trc_symbol_writer_free (self->writer);
  trace->symbols = g_string_free (self->text, self->text->len == 0);
  g_string_chunk_free (self->names);
  g_free (self);
}
