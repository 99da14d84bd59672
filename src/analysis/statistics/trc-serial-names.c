#include "analysis/statistics/trc-serial-names.h"

/* A few small numbers more likely tell things apart, as in "pass 1" and "pass 2". */
#define MIN_SHORT_NUMBERS 16
#define MIN_LONG_NUMBERS 3
#define LONG_DIGITS 4

/* A number may come twice on a row now and then, as when a frame is drawn again. */
#define MAX_MARKS_PER_NUMBER 1.25

/* The names that are the same but for one number. */
typedef struct
{
  char *name;
  guint n_signatures;
  guint64 n_marks;
  gboolean has_short_number;
  guint most_on_a_row;

  const TrcRow *row; /* The one that is being counted. */
  guint n_on_row;
} Series;

struct _TrcSerialNames
{
  GHashTable *series; /* By name. */
  Series **by_signature;
};

static void
free_series (gpointer data)
{
  g_free (((Series *) data)->name);
  g_free (data);
}

/* Finds the last number that follows a space or "#" and ends a word. Returns its length, or 0. */
static gsize
find_number (const char *name, gsize *offset)
{
  gsize found = 0;

  for (const char *at = name; (at = strpbrk (at, " #")) != NULL;)
    {
      gsize length = strspn (++at, "0123456789");

      if (length > 0 && (at[length] == '\0' || at[length] == ' '))
        {
          *offset = (gsize) (at - name);
          found = length;
        }
    }

  return found;
}

static Series *
ensure_series (TrcSerialNames *self, const char *name)
{
  gsize offset = 0, length = find_number (name, &offset);
  g_autofree char *pattern = NULL;
  Series *series;

  if (length == 0)
    return NULL;

  pattern = g_strdup_printf ("%.*s*%s", (int) offset, name, name + offset + length);
  series = g_hash_table_lookup (self->series, pattern);
  if (series == NULL)
    {
      series = g_new0 (Series, 1);
      series->name = g_steal_pointer (&pattern);
      g_hash_table_insert (self->series, series->name, series);
    }

  series->n_signatures++;
  series->has_short_number |= length < LONG_DIGITS;
  return series;
}

static guint
get_least_numbers (const Series *series)
{
  return series->has_short_number ? MIN_SHORT_NUMBERS : MIN_LONG_NUMBERS;
}

static void
count_lane (TrcSerialNames *self, const TrcModel *model, const TrcLaneEntry *entry, guint8 *is_seen)
{
  const TrcLane *lane = &entry->row->lanes[entry->depth];

  for (guint i = 0; i < lane->length; i++)
    {
      guint32 id = trc_marks_get_signature_id (&model->marks, trc_lane_get_mark (lane, i));
      Series *series = self->by_signature[id];

      if (series == NULL)
        continue;

      series->n_marks++;
      if (is_seen[id])
        continue;

      is_seen[id] = TRUE;
      series->n_on_row = series->row == entry->row ? series->n_on_row + 1 : 1;
      series->row = entry->row;
      series->most_on_a_row = MAX (series->most_on_a_row, series->n_on_row);
    }
}

TrcSerialNames *
trc_serial_names_new (const TrcModel *model, GCancellable *cancellable)
{
  const GPtrArray *signatures = model->marks.store->signatures;
  g_autofree guint8 *is_row_counted = g_new0 (guint8, model->rows->len);
  g_autofree guint8 *is_seen = g_new0 (guint8, signatures->len);
  TrcSerialNames *self = g_new (TrcSerialNames, 1);

  self->series = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_series);
  self->by_signature = g_new0 (Series *, signatures->len);

  for (guint i = 0; i < signatures->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcSignature *signature = signatures->pdata[i];
      const TrcRow *row = model->rows_by_signature[i];

      /* The number in what a CPU ran tells threads apart. */
      if (row != NULL && row->type == TRC_ROW_MARKS &&
          trc_model_get_kind (model, signature) != TRC_MARK_SCHEDULER)
        self->by_signature[i] = ensure_series (self, signature->name->text);
    }

  for (guint i = 0; i < signatures->len; i++)
    if (self->by_signature[i] != NULL &&
        self->by_signature[i]->n_signatures >= get_least_numbers (self->by_signature[i]))
      is_row_counted[model->rows_by_signature[i]->index] = TRUE;

  for (guint i = 0; i < model->lanes->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcLaneEntry *entry = &g_array_index (model->lanes, TrcLaneEntry, i);

      if (is_row_counted[entry->row->index])
        count_lane (self, model, entry, is_seen);
    }

  for (guint i = 0; i < signatures->len; i++)
    {
      const Series *series = self->by_signature[i];

      if (series != NULL &&
          (series->most_on_a_row < get_least_numbers (series) ||
           (double) series->n_marks > MAX_MARKS_PER_NUMBER * series->n_signatures))
        self->by_signature[i] = NULL;
    }

  return self;
}

void
trc_serial_names_free (TrcSerialNames *self)
{
  g_hash_table_unref (self->series);
  g_free (self->by_signature);
  g_free (self);
}

const char *
trc_serial_names_lookup (const TrcSerialNames *self, guint32 signature_id)
{
  return self->by_signature[signature_id] != NULL ? self->by_signature[signature_id]->name : NULL;
}
