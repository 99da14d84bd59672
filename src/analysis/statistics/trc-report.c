#include "analysis/statistics/trc-report.h"

#include <math.h>

#include "base/trc-sort.h"
#include "base/trc-time.h"

typedef struct
{
  const TrcReport *report;
  const TrcReportColumn *column;
  gboolean descending;
} Sorting;

TrcReport *
trc_report_new (const TrcReportColumn *columns,
                guint n_columns,
                gpointer result,
                GDestroyNotify free_result)
{
  TrcReport *self = g_atomic_rc_box_new (TrcReport);

  *self = (TrcReport){ columns, n_columns, g_ptr_array_new (), NULL, result, free_result };
  return self;
}

TrcReport *
trc_report_ref (TrcReport *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
finalize (gpointer data)
{
  TrcReport *self = data;

  g_ptr_array_unref (self->lines);
  self->free_result (self->result);
}

void
trc_report_unref (TrcReport *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

static TrcCell
get_cell (const Sorting *self, guint32 index)
{
  return self->column->get (self->report->lines->pdata[index], self->column->detail);
}

static const char *
get_text (guint32 index, gpointer sorting)
{
  const char *text = get_cell (sorting, index).text;

  return text != NULL ? text : "";
}

static guint64
get_key (guint32 index, gpointer sorting)
{
  const Sorting *self = sorting;
  TrcCell cell = get_cell (self, index);
  gboolean is_real = self->column->type == TRC_CELL_REAL;
  guint64 key = trc_key_from_signed (cell.integer);

  if (is_real ? isnan (cell.real) : cell.integer == TRC_TIME_NONE)
    return G_MAXUINT64;

  /* The bits of a real are in its order, except that those of negative ones run backwards. */
  if (is_real && signbit (cell.real))
    key = ~(guint64) cell.integer;

  return self->descending ? ~key : key;
}

GArray *
trc_report_sort (const TrcReport *self,
                 const TrcReportColumn *column,
                 gboolean descending,
                 GCancellable *cancellable)
{
  GArray *order = g_array_sized_new (FALSE, FALSE, sizeof (guint32), self->lines->len);
  guint32 *indexes = (guint32 *) g_array_set_size (order, self->lines->len)->data;
  gboolean is_text = column != NULL && column->type == TRC_CELL_TEXT;
  Sorting sorting = { self, column, descending };

  for (guint i = 0; i < order->len; i++)
    indexes[i] = is_text && descending ? order->len - 1 - i : i;

  if (is_text)
    trc_sort_by_text (indexes, order->len, get_text, &sorting, cancellable);
  else if (column != NULL)
    trc_sort_by_key (indexes, order->len, get_key, &sorting, cancellable);

  if (is_text && descending)
    trc_reverse (indexes, order->len);

  return order;
}

static void
write_line (const TrcReport *self, gconstpointer line, TrcCsv *csv)
{
  for (guint i = 0; i < self->n_columns; i++)
    {
      const TrcReportColumn *column = &self->columns[i];

      if (column->type == TRC_CELL_TEXT)
        trc_csv_add_text (csv, column->get (line, column->detail).text);
      else if (column->type == TRC_CELL_INTEGER)
        trc_csv_add_optional (csv, column->get (line, column->detail).integer);
      else
        trc_csv_add_real (csv, column->get (line, column->detail).real);
    }

  trc_csv_end_row (csv);
}

void
trc_report_write_csv (const TrcReport *self,
                      const GArray *order,
                      TrcCsv *csv,
                      GCancellable *cancellable)
{
  for (guint i = 0; i < self->n_columns; i++)
    trc_csv_add_text (csv, self->columns[i].key);
  trc_csv_end_row (csv);

  for (guint i = 0; i < order->len && !g_cancellable_is_cancelled (cancellable); i++)
    write_line (self, self->lines->pdata[g_array_index (order, guint32, i)], csv);
}
