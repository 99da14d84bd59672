/* One SQL query over a model. docs/sql.md describes the tables.
 *
 * A query is used by one thread at a time, and its cost grows with the trace. It can only read. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "analysis/trc-selection.h"

#define TRC_QUERY_ERROR (trc_query_error_quark ())

typedef enum
{
  TRC_QUERY_ERROR_MISTAKE, /* The text is no query, or not one that is allowed. */
  TRC_QUERY_ERROR_FAILED,  /* It went wrong while it ran. */
} TrcQueryError;

GQuark trc_query_error_quark (void);

/* What the tables hold. All of it must outlast the query. */
typedef struct
{
  TrcModel *model;
  TrcSelection selection;
  const TrcFrames *frames; /* If NULL, they are found when the query needs them. */
} TrcQueryScope;

typedef enum
{
  TRC_VALUE_NULL,
  TRC_VALUE_INTEGER,
  TRC_VALUE_REAL,
  TRC_VALUE_TEXT, /* A blob comes as its hexadecimal digits. */
} TrcValueType;

typedef struct
{
  TrcValueType type;
  union
  {
    gint64 integer;
    double real;
    const char *text; /* Valid UTF-8. */
  };
} TrcValue;

/* For people. NULL is "". */
char *trc_value_to_string (const TrcValue *self);

static inline gboolean
trc_value_is_number (const TrcValue *self)
{
  return self->type == TRC_VALUE_INTEGER || self->type == TRC_VALUE_REAL;
}

/* Where a mistake is, in bytes of the query. It is empty if no place is known. */
typedef struct
{
  gsize begin;
  gsize end;
} TrcQueryPlace;

typedef struct _TrcQuery TrcQuery;

/* @sql must be valid UTF-8. @cancellable may be NULL, and must outlast the query. */
TrcQuery *trc_query_new (TrcQueryScope scope,
                         const char *sql,
                         GCancellable *cancellable,
                         TrcQueryPlace *mistake,
                         GError **error);
void trc_query_free (TrcQuery *self);

/* At least one, no two alike, and then NULL. */
const char *const *trc_query_get_columns (const TrcQuery *self);
guint trc_query_get_n_columns (const TrcQuery *self);

/* Returns the values of the next row, which last until the next call; or NULL after the last row,
 * and on an error. */
const TrcValue *trc_query_step (TrcQuery *self, GError **error);

/* Once rows have been read: a sentence that names the paths which field() was asked for and never
 * found, or NULL if there are none. */
char *trc_query_dup_notice (const TrcQuery *self);

/* The `id` of a row is a TrcMarkId, or the TrcEventId of an event that need not be a mark. */
gboolean trc_query_id_is_valid (const TrcModel *model, gint64 id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcQuery, trc_query_free)
