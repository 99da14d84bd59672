#include "formats/trace-dat/trc-dat-names.h"

#include "base/trc-table.h"

/* Symbols have no sizes. An address that is further from one belongs to something unlisted. */
#define MAX_FUNCTION_SIZE (1u << 20)

#define MAX_TEXT_LENGTH 4096
#define MAX_WIDTH 256

typedef struct
{
  guint64 key;
  TrcChars text;
} Row;

/* The name that comes first in the file counts, and a search finds the last. */
static int
compare_rows (gconstpointer data_a, gconstpointer data_b)
{
  const Row *a = data_a, *b = data_b;

  return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                          : (a->text.begin < b->text.begin) - (a->text.begin > b->text.begin);
}

static guint64
take_hex (TrcChars *text)
{
  guint64 number = 0;

  trc_chars_take (text, "0x");
  for (; text->begin < text->end && g_ascii_isxdigit (*text->begin); text->begin++)
    number = number << 4 | (guint64) ((*text->begin & 0xf) + (*text->begin > '9' ? 9 : 0));

  return number;
}

/* "ffffffff81000000 T name", and perhaps a tab and a module. Hidden addresses are all zero. */
static gboolean
parse_symbol (TrcChars line, Row *row)
{
  row->key = take_hex (&line);
  if (row->key == 0 || trc_chars_length (line) <= strlen (" T ") || line.begin[1] == 'A' ||
      line.begin[1] == 'a')
    return FALSE;

  line.begin += strlen (" T ");
  row->text = trc_chars_take_until (&line, "\t");

  /* Arm's kernels mark where code and data begin. */
  return !trc_chars_starts_with (row->text, "$");
}

/* 0xc0891188 : "format" */
static gboolean
parse_printk_format (TrcChars line, Row *row)
{
  row->key = take_hex (&line);
  row->text = line;
  return trc_chars_take (&row->text, " : \"") && trc_chars_take_back (&row->text, "\"");
}

/* "106 name" */
static gboolean
parse_comm (TrcChars line, Row *row)
{
  gint64 tid;

  if (!trc_chars_take_number (&line, &tid) || !trc_chars_take (&line, " "))
    return FALSE;

  *row = (Row){ (guint64) tid, line };
  return !trc_chars_equals (line, "<...>");
}

static GArray *
read_table (TrcChars text, gboolean (*parse) (TrcChars line, Row *row))
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (Row));
  gboolean is_sorted = TRUE;
  guint64 last = 0;
  Row row;

  while (!trc_chars_is_empty (text))
    if (parse (trc_chars_take_until (&text, "\n"), &row) && (rows->len == 0 || row.key != last))
      {
        is_sorted &= row.key >= last;
        last = row.key;
        g_array_append_val (rows, row);
      }

  if (!is_sorted)
    g_array_sort (rows, compare_rows);
  return rows;
}

void
trc_dat_names_init (TrcDatNames *self, const TrcDatFile *file)
{
  self->symbols = read_table (file->symbols, parse_symbol);
  self->printk_formats = read_table (file->printk_formats, parse_printk_format);
  self->comms = read_table (file->comms, parse_comm);
}

void
trc_dat_names_clear (TrcDatNames *self)
{
  g_clear_pointer (&self->symbols, g_array_unref);
  g_clear_pointer (&self->printk_formats, g_array_unref);
  g_clear_pointer (&self->comms, g_array_unref);
}

static TrcChars
find (const GArray *rows, guint64 key, guint64 size)
{
  const Row *row = TRC_FIND_LATEST (rows, Row, key);

  return row != NULL && key - row->key < size ? row->text : trc_chars_from_string ("");
}

TrcChars
trc_dat_names_find_function (const TrcDatNames *self, guint64 address)
{
  return find (self->symbols, address, MAX_FUNCTION_SIZE);
}

TrcChars
trc_dat_names_find_comm (const TrcDatNames *self, gint64 tid)
{
  return tid == 0 ? trc_chars_from_string ("<idle>") : find (self->comms, (guint64) tid, 1);
}

typedef struct
{
  const TrcDatNames *names;
  TrcChars format;
  TrcCursor *arguments;
  const char *origin; /* Of the arguments, whose alignment counts from there. */
  guint long_size;
  GString *text;
} Printer;

/* As vbin_printf() packs it: aligned to its size, but to no more than four bytes. */
static guint64
take_argument (Printer *self, guint size)
{
  trc_cursor_take (self->arguments,
                   (gsize) (self->origin - self->arguments->rest.begin) % MIN (size, 4));
  return trc_cursor_take_number (self->arguments, size);
}

static gint64
take_width (Printer *self)
{
  gint64 width = 0;

  if (trc_chars_take (&self->format, "*"))
    width = (gint32) take_argument (self, sizeof (gint32));
  else
    trc_chars_take_number (&self->format, &width);

  return CLAMP (width, -MAX_WIDTH, MAX_WIDTH);
}

static guint
take_size (Printer *self)
{
  TrcChars *format = &self->format;

  if (trc_chars_take (format, "ll") || trc_chars_take (format, "L"))
    return 8;
  if (trc_chars_take (format, "l") || trc_chars_take (format, "z") ||
      trc_chars_take (format, "Z") || trc_chars_take (format, "t"))
    return self->long_size;

  return trc_chars_take (format, "hh") ? 1 : trc_chars_take (format, "h") ? 2 : 4;
}

static void
append (Printer *self, TrcChars text)
{
  g_string_append_len (self->text, text.begin, (gssize) trc_chars_length (text));
}

/* The kernel keeps addresses of code as they are, and what other kinds point to as text. */
static void
print_pointer (Printer *self)
{
  const char *kind = self->format.begin;
  TrcChars name = trc_chars_from_string ("");
  guint64 address;

  while (!trc_chars_is_empty (self->format) && g_ascii_isalnum (*self->format.begin))
    self->format.begin++;
  if (kind < self->format.begin && strchr ("sSfFxKe", *kind) == NULL)
    {
      append (self, trc_cursor_take_string (self->arguments));
      return;
    }

  address = take_argument (self, self->long_size);
  if (kind < self->format.begin && strchr ("sSfF", *kind) != NULL)
    name = trc_dat_names_find_function (self->names, address);
  if (trc_chars_is_empty (name))
    g_string_append_printf (self->text, "0x%" G_GINT64_MODIFIER "x", address);
  append (self, name);
}

static void
print_integer (Printer *self, char letter, guint size, int n_digits, gboolean has_prefix)
{
  guint64 value = take_argument (self, size), sign = G_GUINT64_CONSTANT (1) << (8 * size - 1);

  if (letter == 'd' || letter == 'i')
    g_string_append_printf (self->text, "%0*" G_GINT64_FORMAT, n_digits,
                            (gint64) ((value ^ sign) - sign));
  else if (letter == 'u')
    g_string_append_printf (self->text, "%0*" G_GUINT64_FORMAT, n_digits, value);
  else if (letter == 'o')
    g_string_append_printf (self->text, "%s%0*" G_GINT64_MODIFIER "o", has_prefix ? "0" : "",
                            n_digits, value);
  else
    g_string_append_printf (
        self->text, letter == 'x' ? "%s%0*" G_GINT64_MODIFIER "x" : "%s%0*" G_GINT64_MODIFIER "X",
        has_prefix ? "0x" : "", MAX (n_digits - (has_prefix ? 2 : 0), 0), value);
}

/* The format is just past a percent sign. */
static void
print_conversion (Printer *self)
{
  TrcChars *format = &self->format, flags = { format->begin };
  gsize begin = self->text->len;
  gint64 width, precision, n_digits;
  guint size;
  char letter;

  while (!trc_chars_is_empty (*format) &&
         (*format->begin != '\0' && strchr ("-+ #0", *format->begin) != NULL))
    format->begin++;
  flags.end = format->begin;
  width = take_width (self);
  width = trc_chars_find (flags, "-") != NULL ? -ABS (width) : width;
  precision = trc_chars_take (format, ".") ? take_width (self) : -1;
  n_digits = precision < 0 && trc_chars_find (flags, "0") != NULL ? width : precision;
  size = take_size (self);
  letter = trc_chars_is_empty (*format) ? '%' : *format->begin++;

  if (letter == 's')
    append (self, trc_chars_clip (trc_cursor_take_string (self->arguments),
                                  precision >= 0 ? (gsize) precision : G_MAXSIZE));
  else if (letter == 'p')
    print_pointer (self);
  else if (letter == 'c')
    g_string_append_c (self->text, (char) take_argument (self, 1));
  else if (letter != '\0' && strchr ("diuoxX", letter) != NULL)
    print_integer (self, letter, size, (int) MAX (n_digits, 0),
                   trc_chars_find (flags, "#") != NULL);
  else
    g_string_append_c (self->text, letter);

  /* A value that the record lacks is not made up. */
  if (self->arguments->has_overrun)
    g_string_append_c (g_string_truncate (self->text, begin), '?');
  while (self->text->len - begin < (gsize) ABS (width))
    g_string_insert_c (self->text, width > 0 ? (gssize) begin : -1, ' ');
}

GString *
trc_dat_names_print (const TrcDatNames *self,
                     guint64 address,
                     TrcCursor *arguments,
                     guint long_size)
{
  Printer printer = { self,
                      trc_chars_clip (find (self->printk_formats, address, 1), MAX_TEXT_LENGTH),
                      arguments, arguments != NULL ? arguments->rest.begin : NULL, long_size };

  if (trc_chars_is_empty (printer.format))
    return NULL;

  printer.text = g_string_new (NULL);
  while (!trc_chars_is_empty (printer.format) && printer.text->len < MAX_TEXT_LENGTH)
    if (trc_chars_take (&printer.format, "\\n"))
      g_string_append_c (printer.text, '\n');
    else if (trc_chars_take (&printer.format, "\\t"))
      g_string_append_c (printer.text, '\t');
    else if (trc_chars_take (&printer.format, "\\\""))
      g_string_append_c (printer.text, '"');
    else if (arguments != NULL && trc_chars_take (&printer.format, "%%"))
      g_string_append_c (printer.text, '%');
    else if (arguments != NULL && trc_chars_take (&printer.format, "%"))
      print_conversion (&printer);
    else
      g_string_append_c (printer.text, *printer.format.begin++);

  return printer.text;
}
