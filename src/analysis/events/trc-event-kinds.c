#include "analysis/events/trc-event-kinds.h"

#include <glib/gi18n.h>

/* Among more kinds than this, nobody looks one up by its letter, and most are rare. */
#define MAX_KINDS_BY_NAME 100

TrcEventKind
trc_get_event_kind (const TrcModel *model, const TrcSignature *signature)
{
  const TrcRole *role = trc_role_table_lookup (model->roles, signature);
  GVariant *protocol = trc_attributes_lookup (&signature->event_class->base.attributes, "protocol");
  const char *name = trc_signature_get_event_name (signature);

  if (role->type == TRC_ROLE_LOG)
    return (TrcEventKind){ TRC_TOPIC_LOGS, "" };
  if (role->type == TRC_ROLE_PROCESS_NAME)
    return (TrcEventKind){ TRC_TOPIC_PROCESSES, "" };
  if (role->symbols == TRC_SYMBOLS_FILE)
    return (TrcEventKind){ TRC_TOPIC_FILES, "" };
  if (protocol != NULL && g_variant_is_of_type (protocol, G_VARIANT_TYPE_STRING))
    return (TrcEventKind){ TRC_TOPIC_MESSAGES, g_variant_get_string (protocol, NULL) };

  return (TrcEventKind){ TRC_TOPIC_NONE, name != NULL ? name : "" };
}

char *
trc_event_kind_dup_title (const TrcEventKind *self)
{
  switch (self->topic)
    {
    case TRC_TOPIC_LOGS:
      return g_strdup (_ ("Logs"));
    case TRC_TOPIC_MESSAGES:
      /* Translators: %s is a protocol, such as D-Bus. */
      return g_strdup_printf (_ ("%s Messages"), self->name);
    case TRC_TOPIC_PROCESSES:
      return g_strdup (_ ("Processes"));
    case TRC_TOPIC_FILES:
      return g_strdup (_ ("Embedded Files"));
    default:
      return g_strdup (*self->name != '\0' ? self->name : _ ("Events without a name"));
    }
}

static int
compare_kinds (gconstpointer data_a, gconstpointer data_b)
{
  const TrcEventKind *a = data_a, *b = data_b;
  int order = a->topic != b->topic ? (int) a->topic - (int) b->topic
                                   : g_ascii_strcasecmp (a->name, b->name);

  return order != 0 ? order : strcmp (a->name, b->name);
}

static int
compare_counts (gconstpointer data_a, gconstpointer data_b)
{
  const TrcEventKind *a = data_a, *b = data_b;

  if (a->topic != b->topic || a->count == b->count)
    return compare_kinds (a, b);

  return a->count > b->count ? -1 : 1;
}

/* Sorts @kinds, and makes one of those that are equal. */
static GArray *
merge (GArray *kinds)
{
  TrcEventKind *all = (TrcEventKind *) kinds->data;
  guint n_kept = 0;

  g_array_sort (kinds, compare_kinds);
  for (guint i = 0; i < kinds->len; i++)
    if (n_kept > 0 && trc_event_kind_equal (&all[n_kept - 1], &all[i]))
      all[n_kept - 1].count += all[i].count;
    else
      all[n_kept++] = all[i];

  return g_array_set_size (kinds, n_kept);
}

GArray *
trc_list_event_kinds (const TrcModel *model, GCancellable *cancellable)
{
  const TrcStore *store = model->marks.store;
  g_autofree guint *counts = g_new0 (guint, store->signatures->len + 1);
  GArray *kinds = g_array_new (FALSE, FALSE, sizeof (TrcEventKind));

  for (guint i = 0; i < store->n_chunks && !g_cancellable_is_cancelled (cancellable); i++)
    for (guint slot = 0; slot < store->chunks[i].length; slot++)
      counts[store->chunks[i].signature_ids[slot]]++;

  for (guint i = 0; i < store->signatures->len; i++)
    {
      TrcEventKind kind = trc_get_event_kind (model, store->signatures->pdata[i]);

      kind.count = counts[i];
      if (kind.count > 0)
        g_array_append_val (kinds, kind);
    }

  if (merge (kinds)->len > MAX_KINDS_BY_NAME)
    g_array_sort (kinds, compare_counts);

  return kinds;
}

GArray *
trc_list_topics (const TrcModel *model)
{
  const GPtrArray *signatures = model->marks.store->signatures;
  GArray *kinds = g_array_new (FALSE, FALSE, sizeof (TrcEventKind));

  for (guint i = 0; i < signatures->len; i++)
    {
      TrcEventKind kind = trc_get_event_kind (model, signatures->pdata[i]);

      if (kind.topic != TRC_TOPIC_NONE)
        g_array_append_val (kinds, kind);
    }

  return merge (kinds);
}

GArray *
trc_list_events_of_kind (const TrcModel *model,
                         const TrcSelection *selection,
                         const TrcEventKind *kind,
                         GCancellable *cancellable)
{
  const TrcStore *store = model->marks.store;
  g_autofree guint8 *is_of_kind = g_new0 (guint8, store->signatures->len + 1);
  GArray *events = g_array_new (FALSE, FALSE, sizeof (TrcEventId));

  for (guint i = 0; i < store->signatures->len; i++)
    {
      TrcEventKind own = trc_get_event_kind (model, store->signatures->pdata[i]);

      is_of_kind[i] = (guint8) trc_event_kind_equal (&own, kind);
    }

  for (guint i = 0; i < store->n_chunks && !g_cancellable_is_cancelled (cancellable); i++)
    for (guint slot = 0; slot < store->chunks[i].length; slot++)
      {
        TrcEventId event = trc_event_id_new (i, slot);

        if (is_of_kind[store->chunks[i].signature_ids[slot]] &&
            trc_selection_has_event (selection, store, event))
          g_array_append_val (events, event);
      }

  return events;
}
