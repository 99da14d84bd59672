/* A sortable table of what lies in the selected range, or else in the whole trace. Choosing a row
 * shows it on the timeline, and the reverse.
 *
 * Rows are 32-bit handles, listed and sorted on a worker when the table is first shown. */

#pragma once

#include "analysis/trc-listing.h"
#include "base/trc-csv.h"
#include "ui/trc-page.h"
#include "ui/trc-session.h"

typedef struct
{
  const char *title; /* Untranslated. */
  int width_chars;   /* 0 takes the room that is left. */
  gboolean is_number;
  TrcOrder order;
  char *(*dup_text) (TrcSession *session, gconstpointer held, guint32 handle);

  /* Both hold for a column without a width. */
  gboolean expands;
  gboolean is_prose; /* It is cut at its end, where a name is cut in its middle. */
} TrcTableColumn;

typedef struct
{
  const TrcTableColumn *columns;
  guint n_columns;
  const char *empty_text;    /* Untranslated. May be NULL. */
  gboolean begins_with_time; /* That column is as wide as the latest time needs. */
  guint ranked_column;       /* If not 0, the table begins with the greatest values of this one. */

  /* GtkColumnView keeps its height in an int, so a longer list is shown in pages. */
  guint page_length;

  /* hold() takes a reference to what list() reads on its worker. The handles belong to that,
   * which in a growing trace may be older than what the session has. */
  gpointer (*hold) (TrcSession *session);
  GDestroyNotify release;
  GArray *(*list) (gconstpointer held,
                   const TrcSelection *selection,
                   TrcSortOrder sort,
                   GCancellable *cancellable);
  char *(*describe_count) (guint count, gboolean is_of_range);

  /* On a worker: writes what list() gave, with its headings. */
  void (*write_csv) (gconstpointer held,
                     const GArray *handles,
                     TrcCsv *csv,
                     GCancellable *cancellable);

  /* Between a handle and the selection. get_selected() fails if that is not one of its rows. */
  gboolean (*get_selected) (TrcSession *session, gconstpointer held, guint32 *handle);
  void (*reveal) (TrcSession *session, gconstpointer held, guint32 handle);

  /* The name that "Only These" and "Hide These" mean for a row. */
  const char *(*get_name) (TrcSession *session, gconstpointer held, guint32 handle);

  /* For trc_table_new_for_subject(), in place of the columns, hold() and list(). */
  gpointer (*hold_subject) (TrcSession *session, gpointer subject);
  char *(*dup_cell) (TrcSession *session, gpointer held, guint column, guint32 handle);
  GArray *(*list_by_column) (gconstpointer held,
                             const TrcSelection *selection,
                             guint column,
                             gboolean descending,
                             GCancellable *cancellable);
} TrcTableKind;

#define TRC_TABLE_MAX_CHARS 300

/* Fits rows up to 63 pixels high. */
#define TRC_TABLE_PAGE_LENGTH (1u << 25)

extern const TrcTableKind trc_marks_table;
extern const TrcTableKind trc_events_table;
extern const TrcTableKind trc_stalls_table;

/* For the kinds that list from the model. */
gpointer trc_table_hold_model (TrcSession *session);
void trc_table_release_model (gpointer model);

#define TRC_TYPE_TABLE (trc_table_get_type ())

G_DECLARE_FINAL_TYPE (TrcTable, trc_table, TRC, TABLE, TrcPage)

/* Its "summary" property says how many rows it has. @kind must outlast it. */
GtkWidget *trc_table_new (TrcSession *session, const TrcTableKind *kind);

/* For columns that depend on the trace. It copies @columns, whose titles are shown as they are, and
 * takes over @subject. */
GtkWidget *trc_table_new_for_subject (TrcSession *session,
                                      const TrcTableKind *kind,
                                      const TrcTableColumn *columns,
                                      guint n_columns,
                                      gpointer subject,
                                      GDestroyNotify free_subject);

/* Lists again, and stays where it is. */
void trc_table_refresh (TrcTable *self);
