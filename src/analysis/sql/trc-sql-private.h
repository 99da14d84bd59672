#pragma once

#include <sqlite3.h>

#include "analysis/sql/trc-query.h"
#include "ir/trc-profile.h"
#include "model/trc-pyramid.h"

/* What the tables and functions of one connection share. */
typedef struct
{
  TrcQueryScope scope;
  GCancellable *cancellable;
  TrcEvent buffer;
  TrcFrames *own_frames;
  GArray *thread_times;    /* TrcThreadTimes, once a query needs them. */
  TrcRange *chunk_times;   /* Measured when a query first narrows the events by time. */
  GHashTable *field_paths; /* Those that field() was asked for, each with whether it found it. */
  const TrcStackSamples *samples;
} TrcSqlContext;

/* A table is made of parts, such as lanes or counters, and each part is an array of rows. */
typedef struct
{
  guint part;
  guint index;
} TrcSqlPosition;

/* The columns by which rows are passed over without SQLite seeing them. */
typedef struct
{
  guint32 id;
  gint64 time_ns;     /* Or TRC_TIME_NONE. */
  gint64 duration_ns; /* Likewise. */
  guint name;         /* For get_name(). */
} TrcSqlKey;

/* Every table begins with these columns. */
enum
{
  TRC_SQL_ID,
  TRC_SQL_TS,
  TRC_SQL_DUR,
};

typedef struct
{
  const char *name;
  const char *columns;
  gboolean has_duration;
  int name_column; /* It follows the ones above. */

  guint (*count_parts) (TrcSqlContext *context);

  /* The rows of a part that are in scope and begin in @begins, and perhaps others that read_key()
   * turns away or that begin elsewhere. */
  TrcRun (*find_rows) (TrcSqlContext *context, guint part, TrcRange begins);

  /* Returns FALSE if the row is out of scope. */
  gboolean (*read_key) (TrcSqlContext *context, TrcSqlPosition at, TrcSqlKey *key);

  /* For the columns after the name. */
  void (*read_column) (TrcSqlContext *context,
                       TrcSqlPosition at,
                       int column,
                       sqlite3_context *result);

  /* Names are numbered. If NULL, each part has one, of its own number. */
  guint (*count_names) (TrcSqlContext *context);
  const char *(*get_name) (TrcSqlContext *context, guint name);

  /* The parts that may have a name. If NULL, any may. */
  TrcRun (*find_parts) (TrcSqlContext *context, guint name);

  /* Finds the one row of a valid id. If NULL, ids are not unique. */
  gboolean (*locate) (TrcSqlContext *context, guint32 id, TrcSqlPosition *at);
} TrcSqlTable;

extern const TrcSqlTable trc_sql_events;
extern const TrcSqlTable trc_sql_marks;
extern const TrcSqlTable trc_sql_counters;
extern const TrcSqlTable trc_sql_threads;
extern const TrcSqlTable trc_sql_flows;
extern const TrcSqlTable trc_sql_frames;
extern const TrcSqlTable trc_sql_samples;

/* These return an SQLite status. */
int trc_sql_add_table (sqlite3 *database, const TrcSqlTable *table, TrcSqlContext *context);
int trc_sql_add_functions (sqlite3 *database, TrcSqlContext *context);

/* For a table whose names are numbered by signature. */
static inline guint
trc_sql_count_signatures (TrcSqlContext *context)
{
  return context->scope.model->marks.store->signatures->len;
}

static inline const char *
trc_sql_get_mark_name (TrcSqlContext *context, guint signature_id)
{
  return ((const TrcSignature *) context->scope.model->marks.store->signatures->pdata[signature_id])
      ->name->text;
}

static inline const char *
trc_sql_get_event_name (TrcSqlContext *context, guint signature_id)
{
  return trc_signature_get_event_name (
      context->scope.model->marks.store->signatures->pdata[signature_id]);
}

/* A structure or an array becomes JSON. @field may be NULL. */
void trc_sql_give_field (sqlite3_context *result, const TrcField *field);

/* One that is too large for an integer becomes a real. */
void trc_sql_give_unsigned (sqlite3_context *result, guint64 value);

/* @text lasts as long as the model. */
static inline void
trc_sql_give_constant (sqlite3_context *result, const char *text)
{
  sqlite3_result_text (result, text, -1, SQLITE_STATIC);
}

static inline void
trc_sql_give_if (sqlite3_context *result, gboolean is_known, gint64 value)
{
  if (is_known)
    sqlite3_result_int64 (result, value);
  else
    sqlite3_result_null (result);
}

static inline void
trc_sql_give_task_id (sqlite3_context *result, gint64 id)
{
  trc_sql_give_if (result, trc_id_is_number (id), id);
}
