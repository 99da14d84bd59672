#include "base/trc-symbol-table.h"
#include "base/trc-run.h"

#include "base/trc-time.h"

/* What an address's line has before its functions. */
enum
{
  PID,
  ADDRESS,
  TIME,
  FLAGS,
  PATH,
  BUILD_ID,
  OFFSET,
  START,
  N_NUMBERS
};

/* A line of an address, which is read in full only when it is asked for. */
typedef struct
{
  TrcCodeAddress address;
  const char *line;
  guint part; /* Each header begins a part, which numbers its texts anew. 0 for a bare name. */
} Record;

struct _TrcSymbolTable
{
  GString *text;
  GArray *records;  /* Sorted. */
  GPtrArray *parts; /* For each, a table of its texts by their number. */
  guint n_damaged;
  gboolean is_past_limit;
};

static gboolean
take_number (const char **rest, guint64 *number)
{
  guint n_digits = 0;

  if (**rest != ' ')
    return FALSE;

  for (*number = 0, ++*rest; g_ascii_isxdigit (**rest); ++*rest, n_digits++)
    *number = *number << 4 | (guint) g_ascii_xdigit_value (**rest);

  return n_digits > 0 && n_digits <= 2 * sizeof *number;
}

/* Fails for a text that is not defined, as when the line for it was lost. */
static gboolean
find_text (GHashTable *texts, guint64 number, const char **text)
{
  *text = number <= G_MAXUINT32 ? g_hash_table_lookup (texts, GUINT_TO_POINTER (number)) : NULL;
  return number == 0 || *text != NULL;
}

static gboolean
read_address (GHashTable *texts, const char *line, TrcCodeAddress *address, TrcSymbolEntry *entry)
{
  TrcLocation *location = &entry->location;
  const char *rest = line + 1;
  guint64 numbers[N_NUMBERS];

  for (int i = 0; i < N_NUMBERS; i++)
    if (!take_number (&rest, &numbers[i]))
      return FALSE;

  *address =
      (TrcCodeAddress){ (gint64) numbers[PID], numbers[ADDRESS],
                        (numbers[FLAGS] & TRC_SYMBOL_IS_CALLER) != 0, (gint64) numbers[TIME] };
  *location = (TrcLocation){ .offset = numbers[OFFSET],
                             .start = numbers[START],
                             .is_linked = (numbers[FLAGS] & TRC_SYMBOL_IS_LINKED) != 0,
                             .is_stripped = (numbers[FLAGS] & TRC_SYMBOL_IS_STRIPPED) != 0,
                             .lines = entry->lines };

  while (*rest != '\0' && location->n_lines < TRC_MAX_INLINED)
    {
      TrcSourceLine *source = &entry->lines[location->n_lines++];
      guint64 function, file, number;

      if (!take_number (&rest, &function) || !take_number (&rest, &file) ||
          !take_number (&rest, &number) || function == 0 || number > G_MAXUINT ||
          !find_text (texts, function, &source->function) ||
          !find_text (texts, file, &source->file))
        return FALSE;
      source->line = (guint) number;
    }

  return *rest == '\0' && find_text (texts, numbers[PATH], &location->path) &&
         find_text (texts, numbers[BUILD_ID], &location->build_id);
}

static gboolean
add_address (TrcSymbolTable *self, const char *line, gint64 shift_ns)
{
  Record record = { .line = line, .part = self->parts->len };
  TrcSymbolEntry entry;

  if (!read_address (self->parts->pdata[record.part - 1], line, &record.address, &entry))
    return FALSE;

  if (trc_time_is_valid (record.address.time_ns))
    record.address.time_ns = trc_time_add (record.address.time_ns, shift_ns);
  g_array_append_val (self->records, record);
  return TRUE;
}

static gboolean
add_text (TrcSymbolTable *self, const char *line)
{
  GHashTable *texts = self->parts->pdata[self->parts->len - 1];
  const char *rest = line + 1;
  guint64 number;

  if (!take_number (&rest, &number) || *rest != ' ' || number == 0 || number > G_MAXUINT32 ||
      g_hash_table_contains (texts, GUINT_TO_POINTER (number)))
    return FALSE;

  g_hash_table_insert (texts, GUINT_TO_POINTER (number), (gpointer) (rest + 1));
  return TRUE;
}

/* Traces that 871a542 converted have no header, and only lines of "PID ADDRESS NAME". */
static gboolean
add_bare_name (TrcSymbolTable *self, const char *line)
{
  Record record = { .address.time_ns = G_MININT64 };
  char *rest;

  record.address.pid = g_ascii_strtoll (line, &rest, 10);
  record.line = rest;
  if (rest == line || !take_number (&record.line, &record.address.address) || *record.line++ != ' ')
    return FALSE;

  g_array_append_val (self->records, record);
  record.address.is_caller = TRUE;
  g_array_append_val (self->records, record);
  return TRUE;
}

static gboolean
add_line (TrcSymbolTable *self, const char *line, gint64 shift_ns)
{
  if (g_str_equal (line, TRC_SYMBOL_TABLE_HEADER))
    {
      g_ptr_array_add (self->parts, g_hash_table_new (NULL, NULL));
      return TRUE;
    }

  if (self->parts->len == 0)
    return add_bare_name (self, line);

  return *line == 't' ? add_text (self, line) : *line == 'a' && add_address (self, line, shift_ns);
}

static int
compare_places (const TrcCodeAddress *a, const TrcCodeAddress *b)
{
  if (a->pid != b->pid)
    return a->pid < b->pid ? -1 : 1;
  if (a->address != b->address)
    return a->address < b->address ? -1 : 1;

  return a->is_caller - b->is_caller;
}

static int
compare_records (gconstpointer data_a, gconstpointer data_b)
{
  const TrcCodeAddress *a = data_a, *b = data_b;
  int order = compare_places (a, b);

  return order != 0 ? order : (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

TrcSymbolTable *
trc_symbol_table_new (GString *text, gint64 shift_ns)
{
  TrcSymbolTable *self = g_new0 (TrcSymbolTable, 1);
  char *line = text->str, *end;

  self->text = text;
  self->records = g_array_new (FALSE, FALSE, sizeof (Record));
  self->parts = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);

  for (guint i = 0; (end = memchr (line, '\n', (gsize) (text->str + text->len - line))) != NULL;
       i++)
    {
      self->is_past_limit = i == TRC_MAX_SYMBOL_LINES;
      if (self->is_past_limit)
        break;

      *end = '\0';
      self->n_damaged += line + strlen (line) != end || !add_line (self, line, shift_ns);
      line = end + 1;
    }

  self->n_damaged += !self->is_past_limit && line < text->str + text->len;

  /* The sort is stable, so of two lines for one time the later wins. */
  g_array_sort (self->records, compare_records);
  return self;
}

void
trc_symbol_table_free (TrcSymbolTable *self)
{
  g_string_free (self->text, TRUE);
  g_array_unref (self->records);
  g_ptr_array_unref (self->parts);
  g_free (self);
}

gboolean
trc_symbol_table_is_past_limit (const TrcSymbolTable *self)
{
  return self->is_past_limit;
}

guint
trc_symbol_table_count_damaged (const TrcSymbolTable *self)
{
  return self->n_damaged;
}

/* Counts the records that are not after @address. */
static guint
count_records (const TrcSymbolTable *self, const TrcCodeAddress *address)
{
  return TRC_COUNT_WHILE (i, self->records->len,
                          compare_records (&g_array_index (self->records, Record, i), address) <=
                              0);
}

/* Returns NULL if the record at @index is of another place, or if there is none. */
static const Record *
get_record (const TrcSymbolTable *self, guint index, const TrcCodeAddress *address)
{
  const Record *record =
      index < self->records->len ? &g_array_index (self->records, Record, index) : NULL;

  return record != NULL && compare_places (&record->address, address) == 0 ? record : NULL;
}

gboolean
trc_symbol_table_find (const TrcSymbolTable *self,
                       TrcCodeAddress address,
                       TrcSymbolEntry *entry,
                       TrcValidity *validity)
{
  guint count = count_records (self, &address);
  const Record *record = get_record (self, count - 1, &address);
  const Record *next = get_record (self, count, &address);

  if (next != NULL)
    trc_validity_cut (validity, address.time_ns, next->address.time_ns);
  if (record != NULL)
    trc_validity_cut (validity, address.time_ns, record->address.time_ns);
  else if (next != NULL)
    record = get_record (self, count_records (self, &next->address) - 1, &address);
  else
    return FALSE;

  entry->since_ns = record->address.time_ns;
  if (record->part > 0)
    return read_address (self->parts->pdata[record->part - 1], record->line, &address, entry);

  entry->lines[0] = (TrcSourceLine){ record->line };
  entry->location = (TrcLocation){ .n_lines = 1, .lines = entry->lines };
  return TRUE;
}
