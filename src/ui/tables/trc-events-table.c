/* The table of all events. A handle is an event's id. */

#include <glib/gi18n.h>

#include "analysis/events/trc-field-words.h"
#include "analysis/trc-listing-csv.h"
#include "base/trc-text.h"
#include "ui/tables/trc-table.h"

static const TrcStore *
get_store (TrcSession *session)
{
  return trc_session_get_model (session)->marks.store;
}

static char *
dup_time (TrcSession *session, gconstpointer model, guint32 event)
{
  return trc_session_format_time (session, trc_store_get_time (get_store (session), event),
                                  TRC_NS_PER_US);
}

static char *
dup_pid (TrcSession *session, gconstpointer model, guint32 event)
{
  gint64 pid = trc_store_get_signature (get_store (session), event)->track->pid;

  return pid >= 0 ? g_strdup_printf ("%" G_GINT64_FORMAT, pid) : g_strdup ("");
}

static char *
dup_type (TrcSession *session, gconstpointer model, guint32 event)
{
  const char *name =
      trc_signature_get_event_name (trc_store_get_signature (get_store (session), event));

  return g_strdup (name != NULL ? name : "");
}

static char *
dup_fields (TrcSession *session, gconstpointer model, guint32 event)
{
  g_auto (TrcEvent) buffer = { 0 };

  trc_store_read_event (get_store (session), event, &buffer);
  return trc_field_to_words (buffer.scopes[TRC_SCOPE_PAYLOAD], TRC_TABLE_MAX_CHARS);
}

static GArray *
list (gconstpointer model,
      const TrcSelection *selection,
      TrcSortOrder sort,
      GCancellable *cancellable)
{
  return trc_list_events (model, selection, sort, cancellable);
}

static void
write_csv (gconstpointer model, const GArray *handles, TrcCsv *csv, GCancellable *cancellable)
{
  trc_csv_add_events (csv, model, handles, cancellable);
}

static char *
describe_count (guint count, gboolean is_of_range)
{
  g_autofree char *number = trc_format_count (count);

  return g_strdup_printf (is_of_range ? ngettext ("%s event in the selected range",
                                                  "%s events in the selected range", count)
                                      : ngettext ("%s event", "%s events", count),
                          number);
}

static gboolean
get_selected (TrcSession *session, gconstpointer model, guint32 *event)
{
  *event = trc_session_get_event (session);
  return *event != TRC_EVENT_NONE;
}

static void
reveal (TrcSession *session, gconstpointer model, guint32 event)
{
  trc_session_reveal_event (session, event);
}

static const char *
get_name (TrcSession *session, gconstpointer model, guint32 event)
{
  const TrcSignature *signature = trc_store_get_signature (get_store (session), event);

  return signature->name->length == 0 && trc_signature_get_event_name (signature) != NULL
             ? trc_signature_get_event_name (signature)
             : signature->name->text;
}

static const TrcTableColumn columns[] = {
  { N_ ("Time"), 13, TRUE, TRC_ORDER_TIME, dup_time },
  { N_ ("PID"), 7, TRUE, TRC_ORDER_PROCESS, dup_pid },
  { N_ ("Event"), 16, FALSE, TRC_ORDER_TYPE, dup_type },
  { N_ ("Fields"), 0, FALSE, TRC_ORDER_MESSAGE, dup_fields },
};

const TrcTableKind trc_events_table = {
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
