#include "base/trc-csv.h"

#include <math.h>

#include "base/trc-controls.h"
#include "base/trc-text.h"
#include "base/trc-time.h"

#define BUFFER_SIZE 65536

struct _TrcCsv
{
  TrcCsvFunc write;
  gpointer user_data;
  GString *rows;
  gsize row_start;
  guint n_cells;
  gboolean guards_terminal;
};

TrcCsv *
trc_csv_new (TrcCsvFunc write, gpointer user_data)
{
  return g_memdup2 (&(TrcCsv){ write, user_data, .rows = g_string_new (NULL) }, sizeof (TrcCsv));
}

static void
flush (TrcCsv *self)
{
  self->write (self->rows->str, self->rows->len, self->user_data);
  g_string_truncate (self->rows, 0);
}

void
trc_csv_finish (TrcCsv *self)
{
  flush (self);
  g_string_free (self->rows, TRUE);
  g_free (self);
}

void
trc_csv_guard_terminal (TrcCsv *self)
{
  self->guards_terminal = TRUE;
}

static GString *
begin_cell (TrcCsv *self)
{
  return self->n_cells++ > 0 ? g_string_append_c (self->rows, ',') : self->rows;
}

void
trc_csv_add_headings (TrcCsv *self, const char *first, ...)
{
  va_list arguments;

  va_start (arguments, first);
  for (const char *text = first; text != NULL; text = va_arg (arguments, const char *))
    trc_csv_add_text (self, text);
  va_end (arguments);

  trc_csv_end_row (self);
}

/* Some spreadsheets trim a cell before they look at it. */
static gboolean
looks_like_formula (const char *text)
{
  char first = text[strspn (text, " \n")];

  return first != '\0' && strchr ("=+-@\t\r", first) != NULL;
}

/* CSV has no escapes, and is often piped to a terminal, so controls are replaced. */
static void
append_inert (GString *rows, const char *text)
{
  for (const char *at = text; *at != '\0'; at++)
    {
      guint control_length = trc_measure_control (at);
      gboolean is_line_end = *at == '\n' || (at[0] == '\r' && at[1] == '\n');

      if (*at == '"')
        g_string_append_c (rows, '"');

      if (control_length > 0 && *at != '\t' && !is_line_end)
        {
          g_string_append_unichar (rows, trc_picture_control (g_utf8_get_char (at)));
          at += control_length - 1;
        }
      else
        g_string_append_c (rows, *at);
    }
}

void
trc_csv_add_text (TrcCsv *self, const char *text)
{
  GString *rows = begin_cell (self);
  g_autofree char *line = NULL;
  gboolean is_quoted;

  if (text == NULL || *text == '\0')
    return;

  if (self->guards_terminal)
    text = line = trc_text_to_line (text, G_MAXSIZE);

  /* Some spreadsheets also split at semicolons and tabs. */
  is_quoted = strpbrk (text, ",\"\r\n;\t") != NULL;

  if (is_quoted)
    g_string_append_c (rows, '"');
  if (looks_like_formula (text))
    g_string_append_c (rows, '\'');
  append_inert (rows, text);

  if (is_quoted)
    g_string_append_c (rows, '"');
}

void
trc_csv_take_text (TrcCsv *self, char *text)
{
  trc_csv_add_text (self, text);
  g_free (text);
}

void
trc_csv_add_integer (TrcCsv *self, gint64 value)
{
  char text[24];

  g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT, value);
  g_string_append (begin_cell (self), text);
}

void
trc_csv_add_unsigned (TrcCsv *self, guint64 value)
{
  char text[24];

  g_snprintf (text, sizeof text, "%" G_GUINT64_FORMAT, value);
  g_string_append (begin_cell (self), text);
}

void
trc_csv_add_optional (TrcCsv *self, gint64 value)
{
  if (value != TRC_TIME_NONE)
    trc_csv_add_integer (self, value);
  else
    begin_cell (self);
}

void
trc_csv_add_real (TrcCsv *self, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (begin_cell (self),
                   isfinite (value) ? g_ascii_dtostr (text, sizeof text, value) : "");
}

void
trc_csv_end_row (TrcCsv *self)
{
  /* Readers skip a blank line, which would lose a row of one empty cell. */
  g_string_append (self->rows, self->rows->len == self->row_start ? "\"\"\r\n" : "\r\n");

  if (self->rows->len >= BUFFER_SIZE)
    flush (self);

  self->row_start = self->rows->len;
  self->n_cells = 0;
}
