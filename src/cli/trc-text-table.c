#include "cli/trc-text-table.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#include "base/trc-text.h"
#include "base/trc-time.h"
#include "ir/trc-tasks.h"

/* Columns fit the rows so far and this many more, so that a long table can stream. */
#define ROWS_AHEAD 4096

struct _TrcTextTable
{
  const TrcTextColumn *columns;
  guint n_columns;
  int *widths;
  GPtrArray *cells;

  TrcCsv *csv; /* Or NULL. */
  guint n_csv_cells;
};

int
trc_measure_columns (const char *text)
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
      int padding = MAX (0, self->widths[column] - trc_measure_columns (text));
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

  *self = (TrcTextTable){ .columns = columns,
                          .n_columns = n_columns,
                          .widths = g_new0 (int, n_columns),
                          .cells = g_ptr_array_new_with_free_func (g_free) };
  for (guint i = 0; i < n_columns; i++)
    if (columns[i].title != NULL)
      trc_text_table_add (self, *columns[i].title != '\0' ? _ (columns[i].title) : "");
    else if (columns[i].key != NULL)
      trc_text_table_add (self, columns[i].key);

  return self;
}

static void
print_cb (const char *text, gsize length, gpointer user_data)
{
  fwrite (text, 1, length, stdout);
}

TrcCsv *
trc_csv_new_for_stdout (void)
{
  TrcCsv *csv = trc_csv_new (print_cb, NULL);

  if (isatty (STDOUT_FILENO))
    trc_csv_guard_terminal (csv);
  return csv;
}

TrcTextTable *
trc_text_table_new_csv (const TrcTextColumn *columns, guint n_columns)
{
  TrcTextTable *self = g_new (TrcTextTable, 1);

  *self = (TrcTextTable){ .n_columns = n_columns, .csv = trc_csv_new_for_stdout () };
  for (guint i = 0; i < n_columns; i++)
    trc_csv_add_text (self->csv, columns[i].key != NULL ? columns[i].key : columns[i].title);
  trc_csv_end_row (self->csv);

  return self;
}

void
trc_text_table_finish (TrcTextTable *self)
{
  if (self->csv == NULL)
    print_rows (self);

  g_clear_pointer (&self->csv, trc_csv_finish);
  g_clear_pointer (&self->cells, g_ptr_array_unref);
  g_free (self->widths);
  g_free (self);
}

static void
add_for_people (TrcTextTable *self, const char *text)
{
  guint column = self->cells->len % self->n_columns;
  char *cell = trc_text_to_line (text, G_MAXSIZE);

  /* One long cell at the end of a row need not widen anything. */
  if (column + 1 < self->n_columns || self->columns[column].is_number)
    self->widths[column] = MAX (self->widths[column], trc_measure_columns (cell));

  g_ptr_array_add (self->cells, cell);
  if (self->cells->len == ROWS_AHEAD * self->n_columns)
    print_rows (self);
}

static void
end_csv_cell (TrcTextTable *self)
{
  self->n_csv_cells = (self->n_csv_cells + 1) % self->n_columns;
  if (self->n_csv_cells == 0)
    trc_csv_end_row (self->csv);
}

void
trc_text_table_add (TrcTextTable *self, const char *text)
{
  if (self->csv == NULL)
    {
      add_for_people (self, text != NULL ? text : "");
      return;
    }

  trc_csv_add_text (self->csv, text);
  end_csv_cell (self);
}

void
trc_text_table_take (TrcTextTable *self, char *text)
{
  trc_text_table_add (self, text);
  g_free (text);
}

void
trc_text_table_add_count (TrcTextTable *self, guint64 count)
{
  if (self->csv == NULL)
    {
      trc_text_table_take (self, trc_format_count (count));
      return;
    }

  trc_csv_add_unsigned (self->csv, count);
  end_csv_cell (self);
}

void
trc_text_table_add_duration (TrcTextTable *self, gint64 duration_ns)
{
  if (duration_ns == TRC_TIME_NONE)
    trc_text_table_add (self, "");
  else
    trc_text_table_take_integer (self, duration_ns, trc_format_duration (duration_ns));
}

void
trc_text_table_add_id (TrcTextTable *self, gint64 id)
{
  if (trc_id_is_number (id))
    trc_text_table_take_integer (self, id, g_strdup_printf ("%" G_GINT64_FORMAT, id));
  else
    trc_text_table_add (self, "");
}

void
trc_text_table_take_integer (TrcTextTable *self, gint64 value, char *text)
{
  if (self->csv == NULL)
    {
      trc_text_table_take (self, text);
      return;
    }

  trc_csv_add_integer (self->csv, value);
  end_csv_cell (self);
  g_free (text);
}

void
trc_text_table_take_real (TrcTextTable *self, double value, char *text)
{
  if (self->csv == NULL)
    {
      trc_text_table_take (self, text);
      return;
    }

  trc_csv_add_real (self->csv, value);
  end_csv_cell (self);
  g_free (text);
}
