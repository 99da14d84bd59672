#include "cli/trc-report-printer.h"

static void
print_json (const TrcReport *report, gconstpointer line, TrcJson *json)
{
  trc_json_begin_object (json, NULL);

  for (guint i = 0; i < report->n_columns; i++)
    {
      const TrcReportColumn *column = &report->columns[i];
      TrcCell cell = column->get (line, column->detail);

      if (column->type == TRC_CELL_TEXT)
        trc_json_add_string (json, column->key, cell.text);
      else if (column->type == TRC_CELL_INTEGER)
        trc_json_add_optional (json, column->key, cell.integer);
      else
        trc_json_add_real (json, column->key, cell.real);
    }

  trc_json_end_object (json);
}

/* The first column goes last, where a long name pushes nothing aside. */
static void
print_table (const TrcReport *report)
{
  g_autofree TrcTextColumn *headings = g_new (TrcTextColumn, report->n_columns);
  g_autofree const TrcReportColumn **shown = g_new (const TrcReportColumn *, report->n_columns);
  g_autoptr (TrcTextTable) table = NULL;
  guint n_shown = 0;

  for (guint i = 1; i <= report->n_columns; i++)
    {
      const TrcReportColumn *column = &report->columns[i % report->n_columns];

      if (column->title == NULL)
        continue;

      headings[n_shown] =
          (TrcTextColumn){ column->title, column->type != TRC_CELL_TEXT && !column->is_name };
      shown[n_shown++] = column;
    }

  table = trc_text_table_new (headings, n_shown);
  for (guint i = 0; i < report->lines->len; i++)
    for (guint k = 0; k < n_shown; k++)
      trc_text_table_take (table, shown[k]->describe (report->lines->pdata[i], shown[k]->detail));
}

void
trc_request_print_report (const TrcRequest *self, const TrcReport *report)
{
  if (self->json)
    {
      g_auto (TrcJson) json = { 0 };

      for (guint i = 0; i < report->lines->len; i++)
        print_json (report, report->lines->pdata[i], &json);
    }
  else if (self->csv)
    {
      g_autoptr (GArray) order = trc_report_sort (report, NULL, FALSE, NULL);
      g_autoptr (TrcCsv) csv = trc_csv_new_for_stdout ();

      trc_report_write_csv (report, order, csv, NULL);
    }
  else
    print_table (report);
}

TrcStatistics *
trc_request_count_marks (const TrcRequest *self, const char *by, TrcCounted counted)
{
  return trc_statistics_new (self->model, &self->selection,
                             (TrcStatisticsOptions){ by, counted, by == NULL }, NULL, NULL);
}

void
trc_complain_of_open_marks (guint n_open)
{
  if (n_open > 0)
    trc_complain (ngettext ("%'u mark never ended, and is in no total",
                            "%'u marks never ended, and are in no total", n_open),
                  n_open);
}

void
trc_complain_of_stacks (gboolean is_truncated, gboolean lacks_symbols)
{
  if (is_truncated)
    trc_complain ("%s", _ ("There are too many different stacks, so some are cut short"));
  if (lacks_symbols)
    trc_complain ("%s", _ ("Symbols past the limit of 128 MB are left out"));
}

void
trc_complain_of_no_samples (TrcSampleUnit unit)
{
  trc_complain ("%s", unit == TRC_UNIT_BYTES ? _ ("The trace has no allocations")
                                             : _ ("The trace has no stack samples"));
}

gboolean
trc_check_field (const char *by, guint64 n_with, guint64 n_without)
{
  g_autofree char *count = trc_format_count (n_without);

  if (n_without > 0 && n_with == 0)
    trc_complain (_ ("No mark has a field “%s”; “tracery-cli events” shows the fields"), by);
  else if (n_without > 0)
    /* Translators: a count, and a field's name. */
    trc_complain (ngettext ("%s mark without “%s” is left out",
                            "%s marks without “%s” are left out", n_without),
                  count, by);

  return n_without == 0 || n_with > 0;
}
