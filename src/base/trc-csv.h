/* Writes CSV as RFC 4180 has it, the same in every locale. */

#pragma once

#include <glib.h>

/* Takes one or more whole rows. */
typedef void (*TrcCsvFunc) (const char *text, gsize length, gpointer user_data);

typedef struct _TrcCsv TrcCsv;

TrcCsv *trc_csv_new (TrcCsvFunc write, gpointer user_data);

/* Writes the rows that are left, and frees @self. */
void trc_csv_finish (TrcCsv *self);

/* Makes control characters visible from now on, as trc_text_to_line() does. */
void trc_csv_guard_terminal (TrcCsv *self);

/* Adds a whole row of texts, which ends with NULL. */
void trc_csv_add_headings (TrcCsv *self, const char *first, ...) G_GNUC_NULL_TERMINATED;

/* A text that a spreadsheet would take for a formula gets an apostrophe before it. NULL is an
 * empty cell. */
void trc_csv_add_text (TrcCsv *self, const char *text);

/* The same, and frees @text. */
void trc_csv_take_text (TrcCsv *self, char *text);

void trc_csv_add_integer (TrcCsv *self, gint64 value);
void trc_csv_add_unsigned (TrcCsv *self, guint64 value);

/* These leave the cell empty for TRC_TIME_NONE, and for what is not finite. */
void trc_csv_add_optional (TrcCsv *self, gint64 value);
void trc_csv_add_real (TrcCsv *self, double value);

void trc_csv_end_row (TrcCsv *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcCsv, trc_csv_finish)
