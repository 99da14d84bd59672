/* Prints a table for people to standard output. Cells are made safe for a terminal. */

#pragma once

#include <glib.h>

typedef struct
{
  const char *title; /* Untranslated. NULL for a table without a heading. */
  gboolean is_number;
} TrcTextColumn;

typedef struct _TrcTextTable TrcTextTable;

/* @columns must outlast the table. */
TrcTextTable *trc_text_table_new (const TrcTextColumn *columns, guint n_columns);

/* Prints the rows that are left. */
void trc_text_table_finish (TrcTextTable *self);

/* Adds the next cell, row by row. */
void trc_text_table_add (TrcTextTable *self, const char *text);

/* The same, and frees @text. */
void trc_text_table_take (TrcTextTable *self, char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcTextTable, trc_text_table_finish)
