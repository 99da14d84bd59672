/* The Marks table. A handle is a mark's number. */

#include <glib/gi18n.h>

#include "analysis/trc-listing-csv.h"
#include "analysis/trc-mark-facts.h"
#include "base/trc-text.h"
#include "ui/tables/trc-table.h"

static char *
dup_time (TrcSession *session, gconstpointer model, guint32 number)
{
  return trc_session_format_time (session, trc_model_get_mark (model, number).time.begin_ns,
                                  TRC_NS_PER_US);
}

static char *
dup_duration (TrcSession *session, gconstpointer model, guint32 number)
{
  TrcMark mark = trc_model_get_mark (model, number);

  return trc_describe_duration (model, &mark);
}

static char *
dup_process (TrcSession *session, gconstpointer model, guint32 number)
{
  return trc_process_dup_name (trc_model_get_mark (model, number).row->process);
}

static char *
dup_group (TrcSession *session, gconstpointer model, guint32 number)
{
  return g_strdup (trc_row_get_name (trc_model_get_mark (model, number).row));
}

static char *
dup_name (TrcSession *session, gconstpointer model, guint32 number)
{
  return g_strdup (trc_model_get_mark (model, number).signature->name->text);
}

static char *
dup_message (TrcSession *session, gconstpointer model, guint32 number)
{
  TrcMark mark = trc_model_get_mark (model, number);
  g_auto (TrcEvent) buffer = { 0 };

  return trc_summarise_mark (model, &mark, TRC_TABLE_MAX_CHARS, &buffer);
}

static GArray *
list (gconstpointer model,
      const TrcSelection *selection,
      TrcSortOrder sort,
      GCancellable *cancellable)
{
  return trc_list_marks (model, selection, sort, cancellable);
}

static void
write_csv (gconstpointer model, const GArray *handles, TrcCsv *csv, GCancellable *cancellable)
{
  trc_csv_add_marks (csv, model, handles, cancellable);
}

static char *
describe_count (guint count, gboolean is_of_range)
{
  g_autofree char *number = trc_format_count (count);

  return g_strdup_printf (is_of_range ? ngettext ("%s mark in the selected range",
                                                  "%s marks in the selected range", count)
                                      : ngettext ("%s mark", "%s marks", count),
                          number);
}

static gboolean
get_selected (TrcSession *session, gconstpointer model, guint32 *number)
{
  const TrcMark *selected = trc_session_get_mark (session);
  TrcMark mark;

  if (selected == NULL || selected->row->type != TRC_ROW_MARKS)
    return FALSE;

  mark = *selected;
  if (model != trc_session_get_model (session) &&
      (mark.event >= trc_store_get_end (((const TrcModel *) model)->marks.store) ||
       !trc_model_find_mark (model, mark.event, &mark)))
    return FALSE;

  *number = trc_model_get_mark_number (model, &mark);
  return TRUE;
}

static void
reveal (TrcSession *session, gconstpointer model, guint32 number)
{
  trc_session_reveal_mark (session, trc_model_get_mark (model, number).id);
}

static const char *
get_name (TrcSession *session, gconstpointer model, guint32 number)
{
  return trc_model_get_mark (model, number).signature->name->text;
}

static const TrcTableColumn columns[] = {
  { N_ ("Time"), 13, TRUE, TRC_ORDER_TIME, dup_time },
  { N_ ("Duration"), 9, TRUE, TRC_ORDER_DURATION, dup_duration },
  { N_ ("Name"), 28, FALSE, TRC_ORDER_NAME, dup_name },
  { N_ ("Group"), 12, FALSE, TRC_ORDER_GROUP, dup_group },
  { N_ ("Process"), 12, FALSE, TRC_ORDER_PROCESS, dup_process },
  { N_ ("Message"), 0, FALSE, TRC_ORDER_MESSAGE, dup_message },
};

const TrcTableKind trc_marks_table = {
  .columns = columns,
  .begins_with_time = TRUE,
  .n_columns = G_N_ELEMENTS (columns),
  .page_length = TRC_TABLE_PAGE_LENGTH,
  .hold = trc_table_hold_model,
  .release = trc_table_release_model,
  .list = list,
  .describe_count = describe_count,
  .write_csv = write_csv,
  .get_selected = get_selected,
  .get_name = get_name,
  .reveal = reveal,
};
