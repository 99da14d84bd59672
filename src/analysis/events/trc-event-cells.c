/* The values in the columns of a kind of event: as text, as keys to sort by, and as CSV. */

#include "analysis/events/trc-event-columns.h"
#include "analysis/events/trc-field-words.h"
#include "base/trc-sort.h"
#include "ir/trc-field-text.h"

#define SORTED_CHARS 256
#define MAX_UTF8_BYTES 4

static const TrcField *
find_value (const TrcEventColumn *column, const TrcEvent *event)
{
  const TrcField *field = event->scopes[TRC_SCOPE_PAYLOAD];

  for (char **name = column->path; *name != NULL; name++)
    field = trc_field_get_member (field, *name);

  return field;
}

/* Returns TRC_TIME_NONE if the event has no such id. */
static gint64
get_id (const TrcEventColumn *column, const TrcSignature *signature)
{
  gint64 id = column->type == TRC_COLUMN_PID ? signature->track->pid : signature->track->tid;

  return id >= 0 ? id : TRC_TIME_NONE;
}

/* @within has a bit for each column whose path leads through @structure, which is at @depth. */
static void
append_rest (GString *text,
             const TrcEventColumns *self,
             const TrcField *structure,
             guint depth,
             guint32 within,
             gsize max_bytes)
{
  G_STATIC_ASSERT (TRC_MAX_FIELD_COLUMNS + TRC_COLUMN_REST <= 32);

  for (guint i = 0; i < structure->length; i++)
    {
      const TrcField *member = &structure->children[i], *value = trc_field_unwrap (member);
      gboolean has_column = FALSE;
      guint32 deeper = 0;

      for (guint index = 0; index < self->all->len; index++)
        {
          char **path = trc_event_columns_get (self, index)->path;

          if (path == NULL || (within >> index & 1) == 0 ||
              g_strcmp0 (path[depth], member->name) != 0)
            continue;
          has_column |= path[depth + 1] == NULL;
          deeper |= 1u << index;
        }

      if (has_column || value == NULL)
        continue;
      if (deeper != 0 && value->type == TRC_FIELD_STRUCTURE)
        append_rest (text, self, value, depth + 1, deeper, max_bytes);
      else
        trc_append_member_words (text, member, max_bytes);
    }
}

char *
trc_event_columns_dup_text (const TrcEventColumns *self,
                            guint index,
                            const TrcEvent *event,
                            gsize max_chars)
{
  const TrcEventColumn *column = trc_event_columns_get (self, index);
  const TrcField *payload = event->scopes[TRC_SCOPE_PAYLOAD];
  GString *text;

  if (column->type == TRC_COLUMN_FIELD)
    return trc_field_to_words (find_value (column, event), max_chars);

  text = g_string_new (NULL);
  if (column->type != TRC_COLUMN_REST && get_id (column, event->signature) != TRC_TIME_NONE)
    g_string_printf (text, "%" G_GINT64_FORMAT, get_id (column, event->signature));
  if (column->type == TRC_COLUMN_REST && payload != NULL && payload->type == TRC_FIELD_STRUCTURE)
    append_rest (text, self, payload, 0, G_MAXUINT32, max_chars * MAX_UTF8_BYTES);

  return g_string_free (text, FALSE);
}

typedef struct
{
  const TrcEventColumns *columns;
  guint index;
  const TrcStore *store;
  TrcEvent event;
  char *text;
} Sorting;

/* The bits of a real, changed so that they are in the order of its value. */
static guint64
get_real_key (double value)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits >> 63 ? ~bits : bits | G_GUINT64_CONSTANT (1) << 63;
}

static guint64
get_key (guint32 id, gpointer sorting)
{
  Sorting *self = sorting;
  const TrcEventColumn *column = trc_event_columns_get (self->columns, self->index);
  const TrcField *value;

  if (column->type == TRC_COLUMN_DURATION)
    return (guint64) trc_store_get_duration (self->store, id);
  if (column->type != TRC_COLUMN_FIELD)
    return trc_key_from_signed (get_id (column, trc_store_get_signature (self->store, id)));

  trc_store_read_event (self->store, id, &self->event);
  value = find_value (column, &self->event);

  if (!trc_field_is_number (value))
    return 0;
  if (column->number_type == TRC_FIELD_REAL)
    return get_real_key (trc_field_get_real (value));

  return column->number_type == TRC_FIELD_SIGNED ? trc_key_from_signed (value->signed_value)
                                                 : value->unsigned_value;
}

static const char *
get_text (guint32 id, gpointer sorting)
{
  Sorting *self = sorting;

  trc_store_read_event (self->store, id, &self->event);
  g_free (self->text);
  self->text = trc_event_columns_dup_text (self->columns, self->index, &self->event, SORTED_CHARS);
  return self->text;
}

GArray *
trc_event_columns_list (const TrcEventColumns *self,
                        const TrcModel *model,
                        const TrcSelection *selection,
                        guint index,
                        gboolean descending,
                        GCancellable *cancellable)
{
  g_autoptr (GArray) events = trc_list_events_of_kind (model, selection, &self->kind, cancellable);
  const TrcEventColumn *column = trc_event_columns_get (self, index);
  Sorting sorting = { self, index, model->marks.store };
  TrcEventId *ids = (TrcEventId *) events->data;

  trc_store_sort_by_time (sorting.store, ids, events->len, cancellable);

  if (!column->is_number)
    trc_sort_by_text (ids, events->len, get_text, &sorting, cancellable);
  else if (column->type != TRC_COLUMN_TIME)
    trc_sort_by_key (ids, events->len, get_key, &sorting, cancellable);
  if (descending)
    trc_reverse (ids, events->len);

  trc_event_clear (&sorting.event);
  g_free (sorting.text);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&events);
}

/* Numbers are raw, and bytes that are no text are all there, in hex. */
static void
add_value (TrcCsv *csv, const TrcField *value)
{
  TrcFieldType type = value != NULL ? value->type : TRC_FIELD_NULL;
  gboolean is_plain = (type == TRC_FIELD_SIGNED || type == TRC_FIELD_UNSIGNED) &&
                      value->field_class->mappings == NULL && value->field_class->base != 16;

  if (is_plain && type == TRC_FIELD_SIGNED)
    trc_csv_add_integer (csv, value->signed_value);
  else if (is_plain && type == TRC_FIELD_UNSIGNED)
    trc_csv_add_unsigned (csv, value->unsigned_value);
  else if (type == TRC_FIELD_REAL)
    trc_csv_add_real (csv, value->real);
  else if (type == TRC_FIELD_BLOB && !trc_is_text (value->blob, value->length))
    trc_csv_take_text (csv, trc_field_to_line (value, G_MAXINT / MAX_UTF8_BYTES));
  else
    trc_csv_take_text (csv, trc_field_to_words (value, G_MAXINT / MAX_UTF8_BYTES));
}

static void
add_headings (const TrcEventColumns *self, TrcCsv *csv)
{
  static const char *const names[] = { [TRC_COLUMN_TIME] = "ts",
                                       [TRC_COLUMN_DURATION] = "dur",
                                       [TRC_COLUMN_PID] = "pid",
                                       [TRC_COLUMN_TID] = "tid",
                                       [TRC_COLUMN_REST] = "fields" };

  for (guint i = 0; i < self->all->len; i++)
    {
      const TrcEventColumn *column = trc_event_columns_get (self, i);

      trc_csv_take_text (csv, column->path != NULL ? g_strjoinv (".", column->path)
                                                   : g_strdup (names[column->type]));
    }

  trc_csv_end_row (csv);
}

void
trc_event_columns_write_csv (const TrcEventColumns *self,
                             const TrcModel *model,
                             const GArray *events,
                             TrcCsv *csv,
                             GCancellable *cancellable)
{
  g_auto (TrcEvent) event = { 0 };

  add_headings (self, csv);

  for (guint i = 0; i < events->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TrcEventId id = g_array_index (events, TrcEventId, i);

      trc_store_read_event (model->marks.store, id, &event);
      trc_csv_add_optional (csv, trc_store_get_time (model->marks.store, id));

      for (guint index = 1; index < self->all->len; index++)
        {
          const TrcEventColumn *column = trc_event_columns_get (self, index);

          if (column->type == TRC_COLUMN_DURATION)
            trc_csv_add_integer (csv, trc_store_get_duration (model->marks.store, id));
          else if (column->type == TRC_COLUMN_FIELD)
            add_value (csv, find_value (column, &event));
          else
            trc_csv_take_text (
                csv, trc_event_columns_dup_text (self, index, &event, G_MAXINT / MAX_UTF8_BYTES));
        }

      trc_csv_end_row (csv);
    }
}
