/* Reads a table row by row, in either of its shapes: Gecko's, with a schema and rows, or the
 * processed one, with an array for each column. */

#pragma once

#include "formats/kit/trc-json-parts.h"

#define TRC_FIREFOX_MAX_COLUMNS 8

typedef struct
{
  guint n_columns;
  gboolean has_schema;
  TrcJsonReader rows;
  gint64 positions[TRC_FIREFOX_MAX_COLUMNS]; /* In a row. */
  TrcJsonReader columns[TRC_FIREFOX_MAX_COLUMNS];
  gint64 stated_length; /* Or -1. */

  guint length; /* The rows so far. */
  TrcJsonValue cells[TRC_FIREFOX_MAX_COLUMNS];
} TrcFirefoxTable;

/* @names are the wanted columns, and end with NULL. Every row has the first of them. */
void trc_firefox_table_init (TrcFirefoxTable *self, TrcJsonValue table, const char *const *names);

/* Fills the cells with the next row. Those that it lacks are absent. */
gboolean trc_firefox_table_next (TrcFirefoxTable *self);

/* Returns NULL unless @index is the number of an element of @array. */
gpointer trc_firefox_look_up (const GArray *array, TrcJsonValue index);
