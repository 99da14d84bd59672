/* Fields as SQL values, and the functions that a query may call beside SQLite's own. */

#include <math.h>

#include "analysis/sql/trc-sql-private.h"

/* A query can compute a path for each row. */
#define MAX_NOTED_PATHS 256
#define MAX_NOTED_LENGTH 4096

static void
append_quoted (sqlite3_str *json, const char *text)
{
  sqlite3_str_appendchar (json, 1, '"');

  for (; *text != '\0'; text++)
    if ((guchar) *text < ' ' || *text == '"' || *text == '\\')
      sqlite3_str_appendf (json, (guchar) *text < ' ' ? "\\u%04x" : "\\%c", *text);
    else
      sqlite3_str_appendchar (json, 1, *text);

  sqlite3_str_appendchar (json, 1, '"');
}

static void
append_json (sqlite3_str *json, const TrcField *field)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  TrcFieldType type;

  field = trc_field_unwrap (field);
  type = field != NULL ? field->type : TRC_FIELD_NULL;

  if (type == TRC_FIELD_BOOLEAN)
    sqlite3_str_appendall (json, field->boolean ? "true" : "false");
  else if (type == TRC_FIELD_SIGNED || type == TRC_FIELD_UNSIGNED || type == TRC_FIELD_BIT_ARRAY)
    sqlite3_str_appendf (json, type == TRC_FIELD_SIGNED ? "%lld" : "%llu",
                         (sqlite3_int64) field->signed_value);
  else if (type == TRC_FIELD_REAL && isfinite (field->real))
    sqlite3_str_appendall (json, g_ascii_dtostr (digits, sizeof digits, field->real));
  else if (type == TRC_FIELD_STRING)
    append_quoted (json, field->string);
  else if (type == TRC_FIELD_STRUCTURE || type == TRC_FIELD_ARRAY || type == TRC_FIELD_BLOB)
    {
      sqlite3_str_appendall (json, type == TRC_FIELD_STRUCTURE ? "{" : "[");
      for (guint i = 0; i < field->length; i++)
        {
          sqlite3_str_appendall (json, i > 0 ? "," : "");
          if (type == TRC_FIELD_STRUCTURE)
            {
              append_quoted (json, field->children[i].name);
              sqlite3_str_appendall (json, ":");
            }

          if (type == TRC_FIELD_BLOB)
            sqlite3_str_appendf (json, "%u", field->blob[i]);
          else
            append_json (json, &field->children[i]);
        }
      sqlite3_str_appendall (json, type == TRC_FIELD_STRUCTURE ? "}" : "]");
    }
  else
    sqlite3_str_appendall (json, "null");
}

static void
give_json (sqlite3_context *result, const TrcField *field)
{
  sqlite3_str *json = sqlite3_str_new (sqlite3_context_db_handle (result));
  int status;

  append_json (json, field);
  status = sqlite3_str_errcode (json);
  sqlite3_result_text (result, sqlite3_str_finish (json), -1, sqlite3_free);
  if (status != SQLITE_OK)
    sqlite3_result_error_code (result, status);
}

void
trc_sql_give_unsigned (sqlite3_context *result, guint64 value)
{
  if (value <= G_MAXINT64)
    sqlite3_result_int64 (result, (gint64) value);
  else
    sqlite3_result_double (result, (double) value);
}

void
trc_sql_give_field (sqlite3_context *result, const TrcField *field)
{
  field = trc_field_unwrap (field);

  switch (field != NULL ? field->type : TRC_FIELD_NULL)
    {
    case TRC_FIELD_BOOLEAN:
      sqlite3_result_int (result, field->boolean != 0);
      break;
    case TRC_FIELD_BIT_ARRAY:
    case TRC_FIELD_SIGNED:
    case TRC_FIELD_UNSIGNED:
      /* An address keeps its bits, as SQLite's own 0xffffffff81000000 does. */
      if (field->type == TRC_FIELD_UNSIGNED && field->field_class->base == 10)
        trc_sql_give_unsigned (result, field->unsigned_value);
      else
        sqlite3_result_int64 (result, field->signed_value);
      break;
    case TRC_FIELD_REAL:
      sqlite3_result_double (result, field->real);
      break;
    case TRC_FIELD_STRING:
      sqlite3_result_text (result, field->string, -1, SQLITE_TRANSIENT);
      break;
    case TRC_FIELD_BLOB:
      sqlite3_result_blob64 (result, field->length > 0 ? (const void *) field->blob : "",
                             field->length, SQLITE_TRANSIENT);
      break;
    case TRC_FIELD_STRUCTURE:
    case TRC_FIELD_ARRAY:
      give_json (result, field);
      break;
    default:
      sqlite3_result_null (result);
      break;
    }
}

gboolean
trc_query_id_is_valid (const TrcModel *model, gint64 id)
{
  const TrcStore *store = model->marks.store;

  if (id >= TRC_MARK_DERIVED)
    return id - TRC_MARK_DERIVED < model->marks.derived->len;

  return id >= 0 && id >> TRC_CHUNK_BITS < store->n_chunks &&
         id % TRC_CHUNK_CAPACITY < store->chunks[id >> TRC_CHUNK_BITS].length;
}

static void
note_path (GHashTable *paths, const char *path, gboolean is_found)
{
  gpointer was_found;

  if (g_hash_table_lookup_extended (paths, path, NULL, &was_found)
          ? is_found && was_found == NULL
          : g_hash_table_size (paths) < MAX_NOTED_PATHS && strlen (path) <= MAX_NOTED_LENGTH)
    g_hash_table_insert (paths, g_strdup (path), GINT_TO_POINTER (is_found));
}

static void
read_field (sqlite3_context *result, int argc, sqlite3_value **argv)
{
  TrcSqlContext *context = sqlite3_user_data (result);
  gboolean is_integer = sqlite3_value_numeric_type (argv[0]) == SQLITE_INTEGER;
  gint64 id = sqlite3_value_int64 (argv[0]);
  const char *path = (const char *) sqlite3_value_text (argv[1]);
  const TrcField *field;

  if (!is_integer || path == NULL || !trc_query_id_is_valid (context->scope.model, id))
    return;

  field = trc_model_read_mark_field (context->scope.model, (TrcMarkId) id, path, &context->buffer);
  note_path (context->field_paths, path, field != NULL);
  trc_sql_give_field (result, field);
}

static void
read_trace_begin (sqlite3_context *result, int argc, sqlite3_value **argv)
{
  const TrcModel *model = ((TrcSqlContext *) sqlite3_user_data (result))->scope.model;

  trc_sql_give_if (result, trc_model_has_time (model), model->time.begin_ns);
}

int
trc_sql_add_functions (sqlite3 *database, TrcSqlContext *context)
{
  int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
  int status =
      sqlite3_create_function (database, "field", 2, flags, context, read_field, NULL, NULL);

  return status != SQLITE_OK ? status
                             : sqlite3_create_function (database, "trace_begin", 0, flags, context,
                                                        read_trace_begin, NULL, NULL);
}
