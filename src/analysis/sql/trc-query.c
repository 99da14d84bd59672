/* Each query has a connection of its own, to an empty database in memory. */

#include <glib/gi18n.h>

#include "analysis/sql/trc-sql-private.h"

/* For all queries together. What they sort spills to temporary files long before. */
#define HEAP_LIMIT (G_GINT64_CONSTANT (1000) * 1000 * 1000)
#define MAX_VALUE_SIZE (16 * 1000 * 1000)
#define MAX_COLUMNS 200
#define STEPS_BETWEEN_CHECKS 1000

struct _TrcQuery
{
  TrcSqlContext context;
  sqlite3 *database;
  sqlite3_stmt *statement;
  gboolean was_refused;
  char **columns;
  guint n_columns;
  TrcValue *row;
  GPtrArray *texts; /* Those of the row that are not SQLite's. */
};

G_DEFINE_QUARK (trc_query_error, trc_query_error)

char *
trc_value_to_string (const TrcValue *self)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (self->type == TRC_VALUE_INTEGER)
    return g_strdup_printf ("%" G_GINT64_FORMAT, self->integer);
  if (self->type == TRC_VALUE_REAL)
    return g_strdup (g_ascii_formatd (digits, sizeof digits, "%.15g", self->real));

  return g_strdup (self->type == TRC_VALUE_TEXT ? self->text : "");
}

static int
authorise_cb (void *user_data,
              int action,
              const char *first,
              const char *second,
              const char *database,
              const char *view)
{
  /* The second of these takes and gives addresses in memory. */
  static const char *const unsafe_functions[] = { "load_extension", "fts3_tokenizer", NULL };
  TrcQuery *self = user_data;

  if (action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE ||
      (action == SQLITE_FUNCTION && !g_strv_contains (unsafe_functions, second)))
    return SQLITE_OK;

  /* SQLite asks this for itself when it connects a virtual table, and then writes nothing. */
  if (action == SQLITE_UPDATE && g_str_equal (first, "sqlite_master"))
    return SQLITE_IGNORE;

  self->was_refused = TRUE;
  return SQLITE_DENY;
}

static int
is_cancelled_cb (void *cancellable)
{
  return g_cancellable_is_cancelled (cancellable);
}

static int
open_database (TrcQuery *self)
{
  static const TrcSqlTable *const tables[] = { &trc_sql_events, &trc_sql_marks,    &trc_sql_threads,
                                               &trc_sql_flows,  &trc_sql_counters, &trc_sql_frames,
                                               &trc_sql_samples };
  int status;

  sqlite3_hard_heap_limit64 (HEAP_LIMIT);
  status = sqlite3_open_v2 (":memory:", &self->database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX,
                            NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (tables) && status == SQLITE_OK; i++)
    status = trc_sql_add_table (self->database, tables[i], &self->context);
  if (status == SQLITE_OK)
    status = trc_sql_add_functions (self->database, &self->context);
  if (status != SQLITE_OK)
    return status;

  /* Else a misspelt "column" would be taken for a string. */
  sqlite3_db_config (self->database, SQLITE_DBCONFIG_DQS_DML, FALSE, NULL);
  sqlite3_db_config (self->database, SQLITE_DBCONFIG_DEFENSIVE, TRUE, NULL);
  sqlite3_limit (self->database, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_limit (self->database, SQLITE_LIMIT_LENGTH, MAX_VALUE_SIZE);
  sqlite3_limit (self->database, SQLITE_LIMIT_COLUMN, MAX_COLUMNS);
  sqlite3_progress_handler (self->database, STEPS_BETWEEN_CHECKS, is_cancelled_cb,
                            self->context.cancellable);
  return sqlite3_set_authorizer (self->database, authorise_cb, self);
}

static gboolean
is_word_byte (char byte)
{
  return g_ascii_isalnum (byte) || byte == '_' || (guchar) byte >= 0x80;
}

/* The word or sign at or after @at; or, if there is none, the last one. */
static TrcQueryPlace
find_token (const char *sql, const char *at)
{
  const char *end;

  while (g_ascii_isspace (*at))
    at++;

  if (*at == '\0')
    {
      while (at > sql && g_ascii_isspace (at[-1]))
        at--;
      return (TrcQueryPlace){ (gsize) ((at > sql ? g_utf8_prev_char (at) : at) - sql),
                              (gsize) (at - sql) };
    }

  end = g_utf8_next_char (at);
  if (*at == '"' || *at == '\'')
    end = strchr (end, *at) != NULL ? strchr (end, *at) + 1 : end + strlen (end);
  while (is_word_byte (*at) && (is_word_byte (*end) || *end == '.'))
    end++;

  return (TrcQueryPlace){ (gsize) (at - sql), (gsize) (end - sql) };
}

/* SQLite gives no offset for some mistakes, such as "no such table: NAME". */
static TrcQueryPlace
find_mistake (const TrcQuery *self, const char *sql)
{
  const char *message = sqlite3_errmsg (self->database), *name = strstr (message, ": ");
  int offset = sqlite3_error_offset (self->database);

  if (offset >= 0 && (gsize) offset <= strlen (sql))
    return find_token (sql, sql + offset);
  if (g_str_equal (message, "incomplete input"))
    return find_token (sql, sql + strlen (sql));

  for (const char *at = sql;
       name != NULL && name[2] != '\0' && (at = strstr (at, name + 2)) != NULL; at++)
    if ((at == sql || !is_word_byte (at[-1])) && !is_word_byte (at[strlen (name + 2)]))
      return find_token (sql, at);

  return (TrcQueryPlace){ 0, 0 };
}

static char *
explain (const TrcQuery *self, const char *word)
{
  g_autofree char *message = g_utf8_make_valid (sqlite3_errmsg (self->database), -1);

  if (self->was_refused)
    return g_strdup (_ ("A query can only read the trace, with SELECT"));
  if (sqlite3_errcode (self->database) == SQLITE_NOMEM)
    return g_strdup (_ ("The query needs more memory than it may take"));

  message[0] = g_ascii_toupper (message[0]);
  if (g_str_has_prefix (message, "No such table"))
    /* Translators: %s is SQLite's message. Do not translate the tables' names. */
    return g_strdup_printf (
        _ ("%s. The tables are events, marks, threads, flows, counters, frames and samples"),
        message);
  if (g_ascii_strcasecmp (word, "group") == 0 || g_ascii_strcasecmp (word, "index") == 0)
    /* Translators: SQLite's message, and a word of the query. */
    return g_strdup_printf (_ ("%s. As a column, it is written in quotes: \"%s\""), message, word);
  if (g_str_has_prefix (message, "No such column") && *word == '"')
    /* Translators: %s is SQLite's message. */
    return g_strdup_printf (_ ("%s. Text is written in single quotes"), message);

  return g_steal_pointer (&message);
}

static gboolean
has_statement (TrcQuery *self, const char *sql)
{
  sqlite3_stmt *statement = NULL;
  gboolean is_there = sqlite3_prepare_v2 (self->database, sql, -1, &statement, NULL) != SQLITE_OK ||
                      statement != NULL;

  sqlite3_finalize (statement);
  return is_there;
}

/* Returns what is wrong, or NULL. */
static char *
prepare (TrcQuery *self, const char *sql, TrcQueryPlace *place)
{
  const char *rest;

  if (sqlite3_prepare_v2 (self->database, sql, -1, &self->statement, &rest) != SQLITE_OK)
    {
      g_autofree char *word = NULL;

      *place = find_mistake (self, sql);
      word = g_strndup (sql + place->begin, place->end - place->begin);
      return explain (self, word);
    }

  if (self->statement == NULL)
    return g_strdup (_ ("The query is empty"));

  /* The authorizer is not asked about VACUUM until it runs. */
  self->was_refused =
      !sqlite3_stmt_readonly (self->statement) || sqlite3_column_count (self->statement) == 0;
  if (self->was_refused)
    return explain (self, "");

  if (sqlite3_bind_parameter_count (self->statement) > 0)
    return g_strdup (_ ("A query cannot have parameters"));

  if (has_statement (self, rest))
    {
      *place = find_token (sql, rest);
      return g_strdup (_ ("Only one query can run at a time"));
    }

  return NULL;
}

/* They become the keys of JSON objects. */
static void
name_columns (TrcQuery *self)
{
  self->n_columns = (guint) sqlite3_column_count (self->statement);
  self->columns = g_new0 (char *, self->n_columns + 1);

  for (guint i = 0; i < self->n_columns; i++)
    {
      const char *given = sqlite3_column_name (self->statement, (int) i);
      g_autofree char *base = g_utf8_make_valid (given != NULL ? given : "", -1);
      char *name = g_strdup (base);

      for (guint n = 2; g_strv_contains (trc_query_get_columns (self), name); n++)
        {
          g_free (name);
          name = g_strdup_printf ("%s:%u", base, n);
        }
      self->columns[i] = name;
    }
}

TrcQuery *
trc_query_new (TrcQueryScope scope,
               const char *sql,
               GCancellable *cancellable,
               TrcQueryPlace *mistake,
               GError **error)
{
  g_autoptr (TrcQuery) self = g_new0 (TrcQuery, 1);
  g_autofree char *message = NULL;
  int status;

  *mistake = (TrcQueryPlace){ 0, 0 };
  self->context = (TrcSqlContext){ scope, cancellable };
  self->context.field_paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->texts = g_ptr_array_new_with_free_func (g_free);

  status = open_database (self);
  message = status == SQLITE_OK ? prepare (self, sql, mistake) : g_strdup (sqlite3_errstr (status));
  if (message != NULL)
    {
      if (!g_cancellable_set_error_if_cancelled (cancellable, error))
        g_set_error_literal (error, TRC_QUERY_ERROR,
                             status == SQLITE_OK ? TRC_QUERY_ERROR_MISTAKE : TRC_QUERY_ERROR_FAILED,
                             message);
      return NULL;
    }

  name_columns (self);
  self->row = g_new0 (TrcValue, self->n_columns);
  return g_steal_pointer (&self);
}

void
trc_query_free (TrcQuery *self)
{
  sqlite3_finalize (self->statement);
  sqlite3_close (self->database);
  trc_event_clear (&self->context.buffer);
  g_clear_pointer (&self->context.thread_times, g_array_unref);
  g_clear_pointer (&self->context.own_frames, trc_frames_unref);
  g_free (self->context.chunk_times);
  g_hash_table_unref (self->context.field_paths);
  g_ptr_array_unref (self->texts);
  g_strfreev (self->columns);
  g_free (self->row);
  g_free (self);
}

const char *const *
trc_query_get_columns (const TrcQuery *self)
{
  return (const char *const *) self->columns;
}

guint
trc_query_get_n_columns (const TrcQuery *self)
{
  return self->n_columns;
}

char *
trc_query_dup_notice (const TrcQuery *self)
{
  g_autoptr (GList) paths =
      g_list_sort (g_hash_table_get_keys (self->context.field_paths), (GCompareFunc) strcmp);
  g_autoptr (GString) missing = g_string_new (NULL);
  g_autofree char *valid = NULL;
  guint count = 0;

  for (const GList *path = paths; path != NULL; path = path->next)
    if (g_hash_table_lookup (self->context.field_paths, path->data) == NULL)
      g_string_append_printf (missing, count++ > 0 ? ", '%s'" : "'%s'", (const char *) path->data);

  if (count == 0)
    return NULL;

  valid = g_utf8_make_valid (missing->str, -1);
  /* Translators: %s is a list of names. Do not translate "field()". */
  return g_strdup_printf (ngettext ("No event that field() read has the field %s",
                                    "No event that field() read has the fields %s", count),
                          valid);
}

static char *
spell_blob (const guint8 *bytes, gsize size)
{
  GString *digits = g_string_sized_new (2 * size);

  for (gsize i = 0; i < size; i++)
    g_string_append_printf (digits, "%02x", bytes[i]);

  return g_string_free (digits, FALSE);
}

static TrcValue
read_value (TrcQuery *self, int column)
{
  int type = sqlite3_column_type (self->statement, column);
  const char *text;
  gsize size;

  if (type == SQLITE_NULL)
    return (TrcValue){ TRC_VALUE_NULL };
  if (type == SQLITE_INTEGER)
    return (TrcValue){ TRC_VALUE_INTEGER,
                       .integer = sqlite3_column_int64 (self->statement, column) };
  if (type == SQLITE_FLOAT)
    return (TrcValue){ TRC_VALUE_REAL, .real = sqlite3_column_double (self->statement, column) };

  text = type == SQLITE_BLOB ? sqlite3_column_blob (self->statement, column)
                             : (const void *) sqlite3_column_text (self->statement, column);
  size = (gsize) sqlite3_column_bytes (self->statement, column);

  if (text == NULL)
    text = "";
  else if (type == SQLITE_BLOB || !g_utf8_validate_len (text, size, NULL))
    {
      g_ptr_array_add (self->texts, type == SQLITE_BLOB ? spell_blob ((const guint8 *) text, size)
                                                        : g_utf8_make_valid (text, (gssize) size));
      text = self->texts->pdata[self->texts->len - 1];
    }

  return (TrcValue){ TRC_VALUE_TEXT, .text = text };
}

const TrcValue *
trc_query_step (TrcQuery *self, GError **error)
{
  int status = sqlite3_step (self->statement);

  if (g_cancellable_set_error_if_cancelled (self->context.cancellable, error) ||
      status == SQLITE_DONE)
    return NULL;

  g_ptr_array_set_size (self->texts, 0);
  for (guint i = 0; i < self->n_columns && status == SQLITE_ROW; i++)
    self->row[i] = read_value (self, (int) i);

  /* Reading a value may run out of memory too. */
  if (status != SQLITE_ROW || sqlite3_errcode (self->database) == SQLITE_NOMEM)
    {
      g_autofree char *message = explain (self, "");

      g_set_error_literal (error, TRC_QUERY_ERROR,
                           self->was_refused ? TRC_QUERY_ERROR_MISTAKE : TRC_QUERY_ERROR_FAILED,
                           message);
      return NULL;
    }

  return self->row;
}
