/* A result as a table, described once for the window, the terminal, JSON and CSV.
 *
 * A report never changes, and any thread that holds a reference may read it. */

#pragma once

#include <gio/gio.h>

#include "base/trc-csv.h"

typedef enum
{
  TRC_CELL_TEXT,
  TRC_CELL_INTEGER, /* TRC_TIME_NONE if there is none. */
  TRC_CELL_REAL,    /* Not finite if there is none. */
} TrcCellType;

typedef union
{
  const char *text; /* May be NULL. */
  gint64 integer;
  double real;
} TrcCell;

typedef struct
{
  const char *key;   /* For scripts. */
  const char *title; /* For people and untranslated, or NULL if it is only for scripts. */
  TrcCellType type;

  /* Both are handed @detail, so that columns can share them. */
  TrcCell (*get) (gconstpointer line, int detail);
  char *(*describe) (gconstpointer line, int detail);
  int detail;

  gboolean is_name; /* Its texts can be of any length. */
} TrcReportColumn;

typedef struct
{
  const TrcReportColumn *columns;
  guint n_columns;
  GPtrArray *lines;
  const TrcReportColumn *ranked_by; /* If the lines fall by one column, else NULL. */
  gpointer result;                  /* What the lines belong to. */
  GDestroyNotify free_result;
} TrcReport;

/* Takes over @result. The caller adds the lines. */
TrcReport *trc_report_new (const TrcReportColumn *columns,
                           guint n_columns,
                           gpointer result,
                           GDestroyNotify free_result);
TrcReport *trc_report_ref (TrcReport *self);
void trc_report_unref (TrcReport *self);

/* Lists the indexes of the lines by @column, or as they are if it is NULL. Ties keep their order,
 * and numbers that are missing come last. */
GArray *trc_report_sort (const TrcReport *self,
                         const TrcReportColumn *column,
                         gboolean descending,
                         GCancellable *cancellable);

/* @order is from trc_report_sort(). */
void trc_report_write_csv (const TrcReport *self,
                           const GArray *order,
                           TrcCsv *csv,
                           GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcReport, trc_report_unref)
