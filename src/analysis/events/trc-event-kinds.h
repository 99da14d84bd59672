/* The kinds of event in a trace. A kind is a topic, which roles and attributes decide, or else the
 * events of one name. */

#pragma once

#include "analysis/trc-selection.h"

/* In the order in which they are listed. */
typedef enum
{
  TRC_TOPIC_LOGS,
  TRC_TOPIC_MESSAGES, /* Their class has the attribute "protocol". */
  TRC_TOPIC_PROCESSES,
  TRC_TOPIC_FILES,
  TRC_TOPIC_NONE,
} TrcTopic;

typedef struct
{
  TrcTopic topic;
  const char *name; /* Of the protocol or the events, or "". Later states of the model keep it. */
  guint count;      /* Set only by trc_list_event_kinds(). */
} TrcEventKind;

TrcEventKind trc_get_event_kind (const TrcModel *model, const TrcSignature *signature);

static inline gboolean
trc_event_kind_equal (const TrcEventKind *a, const TrcEventKind *b)
{
  return a->topic == b->topic && g_str_equal (a->name, b->name);
}

char *trc_event_kind_dup_title (const TrcEventKind *self);

/* Lists TrcEventKind: the topics, and then the others by name, or by count if they are many. It
 * reads the whole store. */
GArray *trc_list_event_kinds (const TrcModel *model, GCancellable *cancellable);

/* Lists only the topics, without reading any event. */
GArray *trc_list_topics (const TrcModel *model);

/* Lists the TrcEventId of the selected events of @kind, in file order. */
GArray *trc_list_events_of_kind (const TrcModel *model,
                                 const TrcSelection *selection,
                                 const TrcEventKind *kind,
                                 GCancellable *cancellable);
