/* The virtual table behind all four tables.
 *
 * Conditions on id, time, duration and name are used to pass over rows, but SQLite still checks
 * each row that it gets. So a condition needs only to keep enough, and one whose meaning depends on
 * a conversion or a collation is simply not used. */

#include <math.h>

#include "analysis/sql/trc-sql-private.h"

#define CANCEL_INTERVAL 65536
#define EVERYTHING ((TrcRange){ G_MININT64, G_MAXINT64 })

/* A plan is a string with one of these for each of its arguments. */
enum
{
  ID_IS = 'i',
  TS_IS = 't',
  TS_ABOVE = 'a',
  TS_BELOW = 'b',
  DUR_IS = 'T',
  DUR_ABOVE = 'A',
  DUR_BELOW = 'B',
  NAME_IS = 'n',
  NAME_LIKE = 'l',
  NAME_GLOB = 'g',
};

typedef struct
{
  sqlite3_vtab parent;
  const TrcSqlTable *kind;
  TrcSqlContext *context;
} Table;

typedef struct
{
  sqlite3_vtab_cursor parent;
  const TrcSqlTable *kind;
  TrcSqlContext *context;

  TrcRange begins;
  TrcRange durations;

  /* The letter and the text of the condition that the two arrays are for. A join asks for the same
   * name again and again. */
  char *name_condition;
  gboolean is_by_name;
  guint8 *kept_names;
  guint8 *kept_parts;

  TrcSqlPosition at;
  guint end_index;
  TrcRun parts_left;
  gboolean is_at_end;
  TrcSqlKey key;
  guint n_visited;
} Cursor;

static int
connect_table (sqlite3 *database,
               void *prototype,
               int argc,
               const char *const *argv,
               sqlite3_vtab **table,
               char **message)
{
  g_autofree char *schema =
      g_strdup_printf ("CREATE TABLE t (%s)", ((Table *) prototype)->kind->columns);
  int status = sqlite3_declare_vtab (database, schema);

  if (status == SQLITE_OK)
    *table = g_memdup2 (prototype, sizeof (Table));
  return status;
}

static int
disconnect_table (sqlite3_vtab *table)
{
  g_free (table);
  return SQLITE_OK;
}

/* Returns 0 if the constraint is of no use. */
static int
choose_letter (const TrcSqlTable *kind, sqlite3_index_info *info, int index)
{
  int column = info->aConstraint[index].iColumn;
  int op = info->aConstraint[index].op;
  gboolean is_equal = op == SQLITE_INDEX_CONSTRAINT_EQ;
  gboolean is_time = column == TRC_SQL_TS;

  if (column == kind->name_column)
    {
      if (is_equal)
        return g_ascii_strcasecmp (sqlite3_vtab_collation (info, index), "BINARY") == 0 ? NAME_IS
                                                                                        : 0;
      return op == SQLITE_INDEX_CONSTRAINT_LIKE   ? NAME_LIKE
             : op == SQLITE_INDEX_CONSTRAINT_GLOB ? NAME_GLOB
                                                  : 0;
    }

  if (column == TRC_SQL_ID)
    return is_equal && kind->locate != NULL ? ID_IS : 0;
  if (!is_time && (column != TRC_SQL_DUR || !kind->has_duration))
    return 0;

  if (op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE)
    return is_time ? TS_ABOVE : DUR_ABOVE;
  if (op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE)
    return is_time ? TS_BELOW : DUR_BELOW;
  return !is_equal ? 0 : is_time ? TS_IS : DUR_IS;
}

/* How many times less work a scan is with such a condition. */
static double
guess_saving (int letter)
{
  switch (letter)
    {
    case ID_IS:
      return 1e7;
    case TS_IS:
      return 1e4;
    case TS_ABOVE:
    case TS_BELOW:
      return 10;
    default:
      return 3;
    }
}

static int
plan (sqlite3_vtab *table, sqlite3_index_info *info)
{
  g_autoptr (GString) letters = g_string_new (NULL);
  double n_rows = 1e7;

  for (int i = 0; i < info->nConstraint; i++)
    {
      int letter =
          info->aConstraint[i].usable ? choose_letter (((Table *) table)->kind, info, i) : 0;

      if (letter == 0)
        continue;

      g_string_append_c (letters, (char) letter);
      info->aConstraintUsage[i].argvIndex = (int) letters->len;
      n_rows /= guess_saving (letter);
    }

  info->estimatedCost = 1 + n_rows;
  info->estimatedRows = 1 + (sqlite3_int64) n_rows;
  info->idxStr = sqlite3_mprintf ("%s", letters->str);
  info->needToFreeIdxStr = TRUE;
  return info->idxStr != NULL ? SQLITE_OK : SQLITE_NOMEM;
}

static int
open_cursor (sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
  *cursor = g_memdup2 (
      &(Cursor){ .kind = ((Table *) table)->kind, .context = ((Table *) table)->context },
      sizeof (Cursor));
  return SQLITE_OK;
}

static int
close_cursor (sqlite3_vtab_cursor *cursor)
{
  Cursor *self = (Cursor *) cursor;

  g_free (self->name_condition);
  g_free (self->kept_names);
  g_free (self->kept_parts);
  g_free (self);
  return SQLITE_OK;
}

static gboolean
is_kept (Cursor *self)
{
  return self->kind->read_key (self->context, self->at, &self->key) &&
         (!self->is_by_name || self->kept_names[self->key.name]) &&
         trc_range_contains (self->begins, self->key.time_ns) &&
         trc_range_contains (self->durations, self->key.duration_ns);
}

static void
enter_next_part (Cursor *self)
{
  guint part = self->parts_left.first++;
  TrcRange begins = { CLAMP (self->begins.begin_ns, -TRC_TIME_LIMIT, TRC_TIME_LIMIT),
                      CLAMP (self->begins.end_ns, -TRC_TIME_LIMIT, TRC_TIME_LIMIT) };
  TrcRun rows = !self->is_by_name || self->kept_parts[part]
                    ? self->kind->find_rows (self->context, part, begins)
                    : (TrcRun){ 0, 0 };

  self->at = (TrcSqlPosition){ part, rows.first };
  self->end_index = rows.end;
}

/* Stays on a row that is kept, or moves on to one. */
static int
settle (Cursor *self)
{
  for (;;)
    {
      if (++self->n_visited % CANCEL_INTERVAL == 0 &&
          g_cancellable_is_cancelled (self->context->cancellable))
        return SQLITE_INTERRUPT;

      if (self->at.index < self->end_index)
        {
          if (is_kept (self))
            return SQLITE_OK;
          self->at.index++;
        }
      else if (self->parts_left.first < self->parts_left.end)
        enter_next_part (self);
      else
        {
          self->is_at_end = TRUE;
          return SQLITE_OK;
        }
    }
}

static gint64
to_integer (double whole)
{
  return whole <= -0x1p63 ? G_MININT64 : whole >= 0x1p63 ? G_MAXINT64 : (gint64) whole;
}

static void
narrow (TrcRange *range, sqlite3_value *value, gboolean from_below, gboolean from_above)
{
  int type = sqlite3_value_type (value);
  TrcRange bounds = EVERYTHING;

  if (type == SQLITE_INTEGER)
    bounds = (TrcRange){ sqlite3_value_int64 (value), sqlite3_value_int64 (value) };
  else if (type == SQLITE_FLOAT)
    bounds = (TrcRange){ to_integer (floor (sqlite3_value_double (value))),
                         to_integer (ceil (sqlite3_value_double (value))) };

  if (from_below)
    range->begin_ns = MAX (range->begin_ns, bounds.begin_ns);
  if (from_above)
    range->end_ns = MIN (range->end_ns, bounds.end_ns);
}

static gboolean
name_may_fit (const char *name, char letter, const char *text)
{
  if (name == NULL)
    return FALSE;

  /* Where SQLite is built with ICU, LIKE folds more letters than sqlite3_strlike() does. */
  if (letter == NAME_LIKE && !(g_str_is_ascii (name) && g_str_is_ascii (text)))
    return TRUE;

  return (letter == NAME_IS     ? strcmp (text, name)
          : letter == NAME_LIKE ? sqlite3_strlike (text, name, 0)
                                : sqlite3_strglob (text, name)) == 0;
}

/* Each name is tried once, not once for each of its rows. */
static void
keep_names (Cursor *self, char letter, const char *text)
{
  const TrcSqlTable *kind = self->kind;
  guint n_parts = kind->count_parts (self->context);
  guint n_names = kind->count_names != NULL ? kind->count_names (self->context) : n_parts;

  self->is_by_name = TRUE;
  if (self->name_condition != NULL && *self->name_condition == letter &&
      g_str_equal (self->name_condition + 1, text))
    return;

  g_free (self->name_condition);
  g_free (self->kept_names);
  g_free (self->kept_parts);
  self->name_condition = g_strdup_printf ("%c%s", letter, text);
  self->kept_names = g_new0 (guint8, n_names + 1);
  self->kept_parts = g_new0 (guint8, n_parts + 1);

  if (kind->count_names != NULL && kind->find_parts == NULL)
    memset (self->kept_parts, TRUE, n_parts);

  for (guint name = 0; name < n_names; name++)
    {
      self->kept_names[name] =
          (guint8) name_may_fit (kind->get_name (self->context, name), letter, text);
      if (kind->count_names == NULL)
        self->kept_parts[name] = self->kept_names[name];
      else if (self->kept_names[name] && kind->find_parts != NULL)
        {
          TrcRun parts = kind->find_parts (self->context, name);

          memset (self->kept_parts + parts.first, TRUE, parts.end - parts.first);
        }
    }
}

static void
keep_only_id (Cursor *self, gint64 id)
{
  TrcRun rows;

  self->parts_left = (TrcRun){ 0, 0 };
  self->end_index = 0;
  if (!trc_query_id_is_valid (self->context->scope.model, id) ||
      !self->kind->locate (self->context, (guint32) id, &self->at))
    return;

  rows = self->kind->find_rows (self->context, self->at.part, TRC_RANGE_ALL);
  if (self->at.index >= rows.first)
    self->end_index = MIN (self->at.index + 1, rows.end);
}

static int
start (sqlite3_vtab_cursor *cursor, int number, const char *letters, int argc, sqlite3_value **argv)
{
  Cursor *self = (Cursor *) cursor;

  self->begins = self->durations = EVERYTHING;
  self->is_by_name = self->is_at_end = FALSE;
  self->parts_left = (TrcRun){ 0, self->kind->count_parts (self->context) };
  self->end_index = 0;

  if (g_cancellable_is_cancelled (self->context->cancellable))
    return SQLITE_INTERRUPT;

  for (int i = 0; i < argc; i++)
    {
      char letter = letters[i];
      int type = sqlite3_value_type (argv[i]);

      /* None of the operators is true of NULL. */
      self->is_at_end |= type == SQLITE_NULL;

      if (letter == TS_IS || letter == TS_ABOVE || letter == TS_BELOW)
        narrow (&self->begins, argv[i], letter != TS_BELOW, letter != TS_ABOVE);
      else if (letter == DUR_IS || letter == DUR_ABOVE || letter == DUR_BELOW)
        narrow (&self->durations, argv[i], letter != DUR_BELOW, letter != DUR_ABOVE);
      else if (letter == ID_IS && type == SQLITE_INTEGER)
        keep_only_id (self, sqlite3_value_int64 (argv[i]));
      else if (letter != ID_IS && type == SQLITE_TEXT && !self->is_by_name)
        {
          const char *text = (const char *) sqlite3_value_text (argv[i]);

          if (text == NULL)
            return SQLITE_NOMEM;
          keep_names (self, letter, text);
        }
    }

  return self->is_at_end ? SQLITE_OK : settle (self);
}

static int
advance (sqlite3_vtab_cursor *cursor)
{
  ((Cursor *) cursor)->at.index++;
  return settle ((Cursor *) cursor);
}

static int
is_at_end (sqlite3_vtab_cursor *cursor)
{
  return ((Cursor *) cursor)->is_at_end;
}

static int
read_column (sqlite3_vtab_cursor *cursor, sqlite3_context *result, int column)
{
  Cursor *self = (Cursor *) cursor;
  gint64 time_ns = column == TRC_SQL_TS ? self->key.time_ns : self->key.duration_ns;

  if (column == TRC_SQL_ID)
    trc_sql_give_if (result, self->key.id != TRC_MARK_NONE, self->key.id);
  else if (column < self->kind->name_column)
    trc_sql_give_if (result, time_ns != TRC_TIME_NONE, time_ns);
  else if (column == self->kind->name_column)
    trc_sql_give_constant (result, self->kind->get_name (self->context, self->key.name));
  else
    self->kind->read_column (self->context, self->at, column, result);

  return SQLITE_OK;
}

static int
read_rowid (sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
  *rowid = (sqlite3_int64) ((Cursor *) cursor)->at.part << 32 | ((Cursor *) cursor)->at.index;
  return SQLITE_OK;
}

int
trc_sql_add_table (sqlite3 *database, const TrcSqlTable *table, TrcSqlContext *context)
{
  /* Without xCreate, it is a table by its own name. Without xUpdate, it cannot be changed. */
  static const sqlite3_module module = {
    .xConnect = connect_table,
    .xDisconnect = disconnect_table,
    .xBestIndex = plan,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = start,
    .xNext = advance,
    .xEof = is_at_end,
    .xColumn = read_column,
    .xRowid = read_rowid,
  };

  return sqlite3_create_module_v2 (
      database, table->name, &module,
      g_memdup2 (&(Table){ .kind = table, .context = context }, sizeof (Table)), g_free);
}
