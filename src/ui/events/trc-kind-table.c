#include "ui/events/trc-kind-table.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/tables/trc-table.h"

#define MAX_NAME_CHARS 26
#define MAX_MESSAGE_CHARS 40

typedef struct
{
  TrcModel *model;
  TrcEventColumns *columns;

  /* Only for the main thread, where the cells of a row are filled one after another. */
  TrcEventId decoded;
  TrcEvent event;
} Held;

static gpointer
hold (TrcSession *session, gpointer columns)
{
  return g_memdup2 (&(Held){ trc_model_ref (trc_session_get_model (session)),
                             trc_event_columns_ref (columns), TRC_EVENT_NONE },
                    sizeof (Held));
}

static void
release (gpointer data)
{
  Held *held = data;

  trc_event_clear (&held->event);
  trc_event_columns_unref (held->columns);
  trc_model_unref (held->model);
  g_free (held);
}

static char *
dup_cell (TrcSession *session, gpointer data, guint column, guint32 id)
{
  Held *held = data;
  const TrcStore *store = held->model->marks.store;

  if (column == 0)
    return trc_session_format_time (session, trc_store_get_time (store, id), TRC_NS_PER_US);
  if (trc_event_columns_get (held->columns, column)->type == TRC_COLUMN_DURATION)
    return trc_format_duration (trc_store_get_duration (store, id));

  if (held->decoded != id)
    trc_store_read_event (store, id, &held->event);
  held->decoded = id;

  return trc_event_columns_dup_text (held->columns, column, &held->event, TRC_TABLE_MAX_CHARS);
}

/* A process outlasts the event that names it, so the range does not apply. */
static GArray *
list (gconstpointer data,
      const TrcSelection *selection,
      guint column,
      gboolean descending,
      GCancellable *cancellable)
{
  const Held *held = data;
  TrcSelection unlimited = trc_selection_with_range (selection, TRC_RANGE_ALL);

  return trc_event_columns_list (held->columns, held->model,
                                 held->columns->kind.topic == TRC_TOPIC_PROCESSES ? &unlimited
                                                                                  : selection,
                                 column, descending, cancellable);
}

static void
write_csv (gconstpointer data, const GArray *events, TrcCsv *csv, GCancellable *cancellable)
{
  const Held *held = data;

  trc_event_columns_write_csv (held->columns, held->model, events, csv, cancellable);
}

static char *
describe_without_range (guint count, gboolean is_of_range)
{
  return trc_events_table.describe_count (count, FALSE);
}

/* Rows are chosen and named as in the table of all events. */
static const TrcTableKind *
get_kind (TrcTopic topic)
{
  static TrcTableKind kinds[2];
  TrcTableKind *kind = &kinds[topic == TRC_TOPIC_PROCESSES];

  if (kind->release != NULL)
    return kind;

  *kind = (TrcTableKind){
    .begins_with_time = TRUE,
    .page_length = TRC_TABLE_PAGE_LENGTH,
    .hold_subject = hold,
    .release = release,
    .dup_cell = dup_cell,
    .list_by_column = list,
    .write_csv = write_csv,
    .describe_count =
        topic == TRC_TOPIC_PROCESSES ? describe_without_range : trc_events_table.describe_count,
    .get_selected = trc_events_table.get_selected,
    .reveal = trc_events_table.reveal,
    .get_name = trc_events_table.get_name,
  };
  return kind;
}

GtkWidget *
trc_kind_table_new (TrcSession *session, TrcEventColumns *columns)
{
  g_autofree TrcTableColumn *specs = g_new0 (TrcTableColumn, columns->all->len);

  for (guint i = 0; i < columns->all->len; i++)
    {
      const TrcEventColumn *column = trc_event_columns_get (columns, i);
      guint most = column->is_message ? MAX_MESSAGE_CHARS : MAX_NAME_CHARS;

      specs[i] = (TrcTableColumn){
        .title = column->title,
        .width_chars = (int) CLAMP (column->n_chars, 1, most),
        .is_number = column->is_number,
        .order = column->type == TRC_COLUMN_DURATION ? TRC_ORDER_DURATION : TRC_ORDER_TIME,
        .is_prose = column->is_message || column->path == NULL,
        .expands = column->n_chars > most || (i + 1 == columns->all->len && !column->is_number)
      };
    }

  return trc_table_new_for_subject (session, get_kind (columns->kind.topic), specs,
                                    columns->all->len, trc_event_columns_ref (columns),
                                    (GDestroyNotify) trc_event_columns_unref);
}
