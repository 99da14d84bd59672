/* The columns of one kind of event: its time, duration and ids, and a column for each field of its
 * payload.
 *
 * Fields may differ from event to event, as in JSON, so the columns come from a sample. Where that
 * may have missed some, a last column holds the rest. Columns never change once they are found. */

#pragma once

#include "analysis/events/trc-event-kinds.h"
#include "base/trc-csv.h"

#define TRC_MAX_FIELD_COLUMNS 20

typedef enum
{
  TRC_COLUMN_TIME,
  TRC_COLUMN_DURATION,
  TRC_COLUMN_PID,
  TRC_COLUMN_TID,
  TRC_COLUMN_FIELD,
  TRC_COLUMN_REST,
} TrcEventColumnType;

typedef struct
{
  TrcEventColumnType type;
  char *title;
  char **path;   /* Of a field: the names of the members that lead to it. */
  guint n_chars; /* Of the longest value in the sample. */
  gboolean is_number;
  gboolean is_message;      /* It is the field that the role calls the message. */
  TrcFieldType number_type; /* Of all its values, or else TRC_FIELD_REAL. */
} TrcEventColumn;

typedef struct
{
  TrcEventKind kind;
  GArray *all; /* TrcEventColumn. The first is the time. */
} TrcEventColumns;

/* It decodes up to 2,000 events, so the window calls it on a worker. */
TrcEventColumns *
trc_event_columns_new (const TrcModel *model, const TrcEventKind *kind, GCancellable *cancellable);
TrcEventColumns *trc_event_columns_ref (TrcEventColumns *self);
void trc_event_columns_unref (TrcEventColumns *self);

static inline const TrcEventColumn *
trc_event_columns_get (const TrcEventColumns *self, guint index)
{
  return &g_array_index (self->all, TrcEventColumn, index);
}

/* The cell of @event in any column but the time and the duration, as trc_field_to_words() has it.
 */
char *trc_event_columns_dup_text (const TrcEventColumns *self,
                                  guint index,
                                  const TrcEvent *event,
                                  gsize max_chars);

/* Lists the selected events of the kind by one column, with ties in time order. An event without
 * that field comes first. Returns NULL if cancelled. */
GArray *trc_event_columns_list (const TrcEventColumns *self,
                                const TrcModel *model,
                                const TrcSelection *selection,
                                guint index,
                                gboolean descending,
                                GCancellable *cancellable);

/* Writes the headings, which are the paths of the fields, and then @events. */
void trc_event_columns_write_csv (const TrcEventColumns *self,
                                  const TrcModel *model,
                                  const GArray *events,
                                  TrcCsv *csv,
                                  GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcEventColumns, trc_event_columns_unref)
