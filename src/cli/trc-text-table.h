/* Prints a table to standard output: for people, with cells that are safe for a terminal, or as
 * CSV. A command gets the right one from trc_request_new_table(). */

#pragma once

#include "base/trc-csv.h"

typedef struct
{
  const char *title; /* Untranslated. If NULL, people see @key; without either, no heading. */
  gboolean is_number;
  const char *key; /* The heading in CSV, as in the JSON. If NULL, it is @title. */
} TrcTextColumn;

typedef struct _TrcTextTable TrcTextTable;

/* @columns must outlast the table. */
TrcTextTable *trc_text_table_new (const TrcTextColumn *columns, guint n_columns);
TrcTextTable *trc_text_table_new_csv (const TrcTextColumn *columns, guint n_columns);

/* Prints the rows that are left. */
void trc_text_table_finish (TrcTextTable *self);

/* Adds the next cell, row by row. */
void trc_text_table_add (TrcTextTable *self, const char *text);

/* The same, and frees @text. */
void trc_text_table_take (TrcTextTable *self, char *text);

/* People see these numbers rounded and with units. CSV has them plain and whole, times in
 * nanoseconds. TRC_TIME_NONE, and an id that is no number, leave the cell empty. */
void trc_text_table_add_count (TrcTextTable *self, guint64 count);
void trc_text_table_add_duration (TrcTextTable *self, gint64 duration_ns);
void trc_text_table_add_id (TrcTextTable *self, gint64 id);

/* People see @text, which is freed, and CSV has @value. */
void trc_text_table_take_integer (TrcTextTable *self, gint64 value, char *text);
void trc_text_table_take_real (TrcTextTable *self, double value, char *text);

/* How many columns of a terminal @text takes. */
int trc_measure_columns (const char *text);

/* CSV on standard output, for what writes its own rows. */
TrcCsv *trc_csv_new_for_stdout (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcTextTable, trc_text_table_finish)
