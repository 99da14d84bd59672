#include "cli/trc-text-table.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "base/trc-text.h"

/* Columns fit the rows so far and this many more, so that a long table can stream. */
#define ROWS_AHEAD 4096

struct _TrcTextTable
{
  const TrcTextColumn *columns;
  guint n_columns;
  int *widths;
  GPtrArray *cells;
};

static int
measure (const char *text)
{
  int width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      width += c < 0x80 ? 1 : g_unichar_iszerowidth (c) ? 0 : g_unichar_iswide (c) ? 2 : 1;
    }

  return width;
}

static void
print_rows (TrcTextTable *self)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint i = 0; i < self->cells->len; i++)
    {
      guint column = i % self->n_columns;
      const char *text = self->cells->pdata[i];
      int padding = MAX (0, self->widths[column] - measure (text));
      int before = self->columns[column].is_number ? padding : 0;

      g_string_append_printf (line, "%*s%s%*s", before, "", text, padding - before + 2, "");

      if (column + 1 == self->n_columns)
        {
          puts (g_strchomp (line->str));
          g_string_truncate (line, 0);
        }
    }

  g_ptr_array_set_size (self->cells, 0);
}

TrcTextTable *
trc_text_table_new (const TrcTextColumn *columns, guint n_columns)
{
  TrcTextTable *self = g_new (TrcTextTable, 1);

  *self = (TrcTextTable){ columns, n_columns, g_new0 (int, n_columns),
                          g_ptr_array_new_with_free_func (g_free) };
  for (guint i = 0; i < n_columns && columns[i].title != NULL; i++)
    trc_text_table_add (self, *columns[i].title != '\0' ? _ (columns[i].title) : "");

  return self;
}

void
trc_text_table_finish (TrcTextTable *self)
{
  print_rows (self);
  g_ptr_array_unref (self->cells);
  g_free (self->widths);
  g_free (self);
}

void
trc_text_table_add (TrcTextTable *self, const char *text)
{
  guint column = self->cells->len % self->n_columns;
  char *cell = trc_text_to_line (text, G_MAXSIZE);

  /* One long cell at the end of a row need not widen anything. */
  if (column + 1 < self->n_columns || self->columns[column].is_number)
    self->widths[column] = MAX (self->widths[column], measure (cell));

  g_ptr_array_add (self->cells, cell);
  if (self->cells->len == ROWS_AHEAD * self->n_columns)
    print_rows (self);
}

void
trc_text_table_take (TrcTextTable *self, char *text)
{
  trc_text_table_add (self, text);
  g_free (text);
}
