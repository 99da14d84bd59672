/* Writes the Trace Event Format, an event to a line. */

#include <glib/gi18n.h>
#include <math.h>

#include "formats/chrome-json/trc-chrome-private.h"
#include "formats/chrome-json/trc-chrome.h"
#include "ir/trc-json.h"

#define BUFFER_SIZE (1 << 20)

typedef struct
{
  TrcFileSink parent;
  TrcJson json;
  GString *buffer;
  gboolean has_events;
  gboolean has_early_marks;
  guint64 last_id;
  GArray *losses;            /* TrcMessage. */
  GHashTable *open_ends;     /* TrcSinkRow to the ends of the spans that are open there. */
  GHashTable *counter_ids;   /* TrcSinkCounter to how many namesakes came before it. */
  GHashTable *counter_names; /* Text that joins pid, category and name, to how many have it. */
} Sink;

static void
flush (Sink *self)
{
  trc_file_sink_append (&self->parent, self->parent.path, self->buffer->str, self->buffer->len);
  g_string_truncate (self->buffer, 0);
}

static void
begin_object (Sink *self, const char *phase, const char *name, const char *category)
{
  trc_json_begin_object (&self->json, NULL);
  trc_json_add_string (&self->json, "ph", phase);
  trc_json_add_string (&self->json, "name", name);
  if (category != NULL)
    trc_json_add_string (&self->json, "cat", category);
}

/* A row that is no thread has its name for a tid. */
static void
add_place (Sink *self, const TrcSinkRow *row, gint64 time_ns)
{
  trc_json_add_thousandths (&self->json, "ts", time_ns);
  trc_json_add_signed (&self->json, "pid", row->pid);
  if (row->tid != TRC_ID_NONE)
    trc_json_add_signed (&self->json, "tid", row->tid);
  else
    trc_json_add_string (&self->json, "tid", row->name);
}

static void
end_object (Sink *self)
{
  trc_json_end_object (&self->json);
  g_string_append (self->buffer, self->has_events ? ",\n" : "\n");
  g_string_append_len (self->buffer, self->json.line->str, (gssize) self->json.line->len);
  g_string_truncate (self->json.line, 0);
  self->has_events = TRUE;

  if (self->buffer->len >= BUFFER_SIZE)
    flush (self);
}

static void
add_metadata (Sink *self, const char *topic, const TrcTask *task, const char *name)
{
  begin_object (self, "M", topic, NULL);
  trc_json_add_signed (&self->json, "pid", task->pid);
  trc_json_add_signed (&self->json, "tid", task->tid != TRC_ID_NONE ? task->tid : 0);
  trc_json_begin_object (&self->json, "args");
  if (name != NULL)
    trc_json_add_string (&self->json, "name", name);
  else
    trc_json_add_signed (&self->json, "sort_index", task->rank);
  trc_json_end_object (&self->json);
  end_object (self);
}

static void
add_task (TrcFileSink *sink, const TrcTrace *trace, const TrcTask *task)
{
  gboolean is_thread = task->tid != TRC_ID_NONE;

  if (task->name != NULL)
    add_metadata ((Sink *) sink, is_thread ? "thread_name" : "process_name", task, task->name);
  if (task->rank != 0)
    add_metadata ((Sink *) sink, is_thread ? "thread_sort_index" : "process_sort_index", task,
                  NULL);
}

static gboolean
is_ours (const TrcEvent *event)
{
  return event->signature->stream->trace->source->format == &trc_chrome_format;
}

/* Whether a member only says again what the event's own members say. */
static gboolean
is_repeat (const TrcField *member, const TrcSinkMark *mark)
{
  const char *name = member->name, *text = trc_field_get_string (member, NULL);
  gint64 number = trc_field_get_integer (member, G_MININT64);

  if (text != NULL)
    return (g_str_equal (name, "name") && g_str_equal (text, mark->name)) ||
           (g_str_equal (name, "group") && g_str_equal (text, mark->row->name)) ||
           (g_str_equal (name, "message") && g_str_equal (text, mark->message));

  if (g_str_equal (name, "duration"))
    return number == trc_range_get_length (mark->time);
  if (g_str_equal (name, "pid") || g_str_equal (name, "vpid"))
    return number == mark->row->pid;

  return (g_str_equal (name, "vtid") && number == mark->row->tid) ||
         (g_str_equal (name, "cpu") && number == -1);
}

static gboolean
has_member (const TrcField *const *scopes, gsize n_scopes, const char *name)
{
  for (gsize i = 0; i < n_scopes; i++)
    if (trc_field_get_member (scopes[i], name) != NULL)
      return TRUE;

  return FALSE;
}

/* The args are the fields of the begin and then of the end. A name that comes again is prefixed. */
static void
add_args (Sink *self, const TrcSinkMark *mark)
{
  static const char *const prefixes[] = { "", "context.", "common.", "end." };
  gboolean is_foreign = !is_ours (mark->event);
  const TrcField *member;
  const TrcField *const scopes[] = {
    mark->event->scopes[TRC_SCOPE_PAYLOAD],
    mark->event->scopes[TRC_SCOPE_SPECIFIC_CONTEXT],
    is_foreign ? mark->event->scopes[TRC_SCOPE_COMMON_CONTEXT] : NULL,
    mark->end_event != NULL ? mark->end_event->scopes[TRC_SCOPE_PAYLOAD] : NULL,
  };

  trc_json_begin_object (&self->json, "args");
  if (*mark->message != '\0' && !has_member (scopes, G_N_ELEMENTS (scopes), "detail"))
    trc_json_add_string (&self->json, "detail", mark->message);

  for (gsize i = 0; i < G_N_ELEMENTS (scopes); i++)
    for (guint k = 0; (member = trc_field_get_child (scopes[i], k)) != NULL; k++)
      {
        g_autofree char *longer = NULL;

        if (member->name == NULL || (is_foreign && is_repeat (member, mark)))
          continue;
        if (has_member (scopes, i, member->name))
          longer = g_strconcat (prefixes[i], member->name, NULL);
        trc_json_add_field (&self->json, longer != NULL ? longer : member->name, member);
      }

  trc_json_end_object (&self->json);
}

/* Keeps what an event of this format has besides, such as its colour or thread time. */
static void
add_other_members (Sink *self, const TrcEvent *event)
{
  static const char *const rewritten[] = { "ph",    "cat", "pid",     "tid",     "dur",      "id",
                                           "id2",   "s",   "bind_id", "flow_in", "flow_out", "bp",
                                           "scope", "sf",  "esf",     NULL };
  const TrcField *context = is_ours (event) ? event->scopes[TRC_SCOPE_COMMON_CONTEXT] : NULL;
  const TrcField *member;

  for (guint i = 0; (member = trc_field_get_child (context, i)) != NULL; i++)
    if (!g_strv_contains (rewritten, member->name))
      trc_json_add_field (&self->json, member->name, member);
}

/* Other viewers drop a span that overlaps another of its thread without being inside it. */
static gboolean
nests (Sink *self, const TrcSinkMark *mark)
{
  GArray *ends = g_hash_table_lookup (self->open_ends, mark->row);

  if (ends == NULL)
    {
      ends = g_array_new (FALSE, FALSE, sizeof (gint64));
      g_hash_table_insert (self->open_ends, (gpointer) mark->row, ends);
    }

  while (ends->len > 0 && g_array_index (ends, gint64, ends->len - 1) <= mark->time.begin_ns)
    g_array_set_size (ends, ends->len - 1);

  if (ends->len > 0 && g_array_index (ends, gint64, ends->len - 1) < mark->time.end_ns)
    return FALSE;

  g_array_append_val (ends, mark->time.end_ns);
  return TRUE;
}

static const char *
get_context_text (const TrcSinkMark *mark, const char *member, const char *fallback)
{
  return trc_field_get_string (
      trc_field_get_member (mark->event->scopes[TRC_SCOPE_COMMON_CONTEXT], member), fallback);
}

static void
add_async_id (Sink *self, const TrcSinkMark *mark)
{
  char id[sizeof "0x" + 16];

  g_snprintf (id, sizeof id, "0x%" G_GINT64_MODIFIER "x", mark->async_key);
  trc_json_add_string (&self->json, "id", id);

  /* Without this, a row is called after its outermost span. */
  if (mark->row->is_async &&
      (!is_ours (mark->event) ||
       g_str_has_prefix (get_context_text (mark, "scope", ""), TRC_CHROME_ROW_SCOPE)))
    {
      g_autofree char *scope = g_strconcat (TRC_CHROME_ROW_SCOPE, mark->row->name, NULL);

      trc_json_add_string (&self->json, "scope", scope);
    }
}

/* May return NULL for a mark on a thread. */
static char *
dup_category (const TrcSinkMark *mark, gboolean overlaps)
{
  if (mark->kind != TRC_MARK_PROGRAM)
    return g_strconcat (overlaps ? TRC_CHROME_OVERLAP_CATEGORY "," : "", TRC_CHROME_OWN_PREFIX,
                        trc_mark_kind_words[mark->kind], NULL);

  return g_strdup (
      overlaps
          ? TRC_CHROME_OVERLAP_CATEGORY
          : get_context_text (mark, "cat", mark->row->tid == TRC_ID_NONE ? mark->row->name : NULL));
}

static void
add_mark (TrcFileSink *sink, const TrcSinkMark *mark)
{
  Sink *self = (Sink *) sink;
  gboolean is_instant = !mark->is_open && trc_range_get_length (mark->time) == 0;
  gboolean overlaps = !mark->row->is_async && !is_instant && !mark->is_open && !nests (self, mark);
  gboolean is_async = mark->row->is_async || overlaps;
  g_autofree char *category = dup_category (mark, overlaps);
  const char *phase = is_async        ? (is_instant ? "n" : "b")
                      : is_instant    ? "i"
                      : mark->is_open ? "B"
                                      : "X";
  TrcSinkMark paired = *mark;

  /* One event may begin several marks, so it cannot stand for this one. */
  if (overlaps)
    paired.async_key = ++self->last_id;

  self->has_early_marks |= mark->time.begin_ns < sink->begin_ns;
  /* Translators: what a conversion changed. A colon and a count follow. */
  trc_file_sink_omit (sink, N_ ("Spans that overlap without nesting, written as async spans"),
                      overlaps);

  begin_object (self, phase, mark->name, category);
  add_place (self, mark->row, mark->time.begin_ns);
  if (*phase == 'X' || overlaps)
    trc_json_add_thousandths (&self->json, "dur", trc_range_get_length (mark->time));
  if (*phase == 'i')
    trc_json_add_string (&self->json, "s", "t");
  if (is_async)
    add_async_id (self, &paired);
  else if (mark->row->tid_of_states != TRC_ID_NONE)
    trc_json_add_signed (&self->json, "id", mark->row->tid_of_states);
  add_other_members (self, mark->event);
  add_args (self, mark);
  end_object (self);

  if (*phase != 'b' || mark->is_open)
    return;

  begin_object (self, "e", mark->name, category);
  add_place (self, mark->row, mark->time.end_ns);
  add_async_id (self, &paired);
  end_object (self);
}

/* Counters that differ in nothing but their id would otherwise become one. */
static guint
get_counter_id (Sink *self, const TrcSinkCounter *counter)
{
  gpointer id;
  char *key;

  if (g_hash_table_lookup_extended (self->counter_ids, counter, NULL, &id))
    return GPOINTER_TO_UINT (id);

  key = g_strdup_printf ("%" G_GINT64_FORMAT "\n%s\n%s", counter->row.pid, counter->category,
                         counter->row.name);
  id = g_hash_table_lookup (self->counter_names, key);
  g_hash_table_insert (self->counter_names, key, GUINT_TO_POINTER (GPOINTER_TO_UINT (id) + 1));
  g_hash_table_insert (self->counter_ids, (gpointer) counter, id);

  trc_file_sink_omit (&self->parent, N_ ("Counters that lose their unit or description"),
                      counter->unit != NULL || counter->description != NULL);
  return GPOINTER_TO_UINT (id);
}

static void
add_sample (TrcFileSink *sink, const TrcSinkSample *sample)
{
  Sink *self = (Sink *) sink;
  const TrcSinkCounter *counter = sample->counter;
  guint id = get_counter_id (self, counter);

  if (!isfinite (sample->real))
    {
      trc_file_sink_omit (sink, N_ ("Samples that are not finite, left out"), 1);
      return;
    }

  begin_object (self, "C", counter->row.name, counter->category);
  trc_json_add_thousandths (&self->json, "ts", sample->time_ns);
  trc_json_add_signed (&self->json, "pid", counter->row.pid);
  trc_json_add_signed (&self->json, "tid", 0);
  if (id > 0)
    trc_json_add_unsigned (&self->json, "id", id + 1);

  trc_json_begin_object (&self->json, "args");
  if (sample->is_real)
    trc_json_add_real (&self->json, "value", sample->real);
  else
    trc_json_add_signed (&self->json, "value", sample->integer);
  trc_json_end_object (&self->json);
  end_object (self);
}

static void
add_flow (TrcFileSink *sink, const TrcSinkFlow *flow)
{
  Sink *self = (Sink *) sink;

  if (flow->rows[0]->is_async || flow->rows[1]->is_async)
    {
      trc_file_sink_omit (sink, N_ ("Flows from or to an async span, left out"), 1);
      return;
    }

  self->last_id++;
  for (int side = 0; side < 2; side++)
    {
      begin_object (self, side == 0 ? "s" : "f", "flow", "flow");
      add_place (self, flow->rows[side], flow->times_ns[side]);
      trc_json_add_unsigned (&self->json, "id", self->last_id);
      if (side == 1 && !flow->leads_to_next)
        trc_json_add_string (&self->json, "bp", "e");
      end_object (self);
    }
}

static void
add_stack (Sink *self, const TrcSinkEvent *sample)
{
  const TrcEvent *event = sample->event;
  g_autofree const char **functions = trc_profile_name_stack (
      self->parent.profile, event, trc_event_find_field (event, sample->role->stack_path));

  trc_json_add_signed (&self->json, trc_sample_unit_words[sample->role->unit],
                       trc_event_get_sample_weight (event, sample->role));
  trc_json_begin_array (&self->json, TRC_CHROME_FUNCTIONS_KEY);
  for (const char **name = functions; name != NULL && *name != NULL; name++)
    if (**name != '\0')
      trc_json_add_string (&self->json, NULL, *name);
  trc_json_end_array (&self->json);
}

static void
add_event_args (Sink *self, const TrcSinkEvent *event)
{
  const TrcField *payload = event->event->scopes[TRC_SCOPE_PAYLOAD], *member;
  const char *const of_stack[] = { TRC_CHROME_FUNCTIONS_KEY,
                                   trc_sample_unit_words[TRC_UNIT_SAMPLES],
                                   trc_sample_unit_words[TRC_UNIT_BYTES],
                                   trc_sample_unit_words[TRC_UNIT_BLOCKED], NULL };
  gboolean is_sample = event->role->stack_path != NULL;

  trc_json_begin_object (&self->json, "args");
  for (guint i = 0; (member = trc_field_get_child (payload, i)) != NULL; i++)
    if (member->name != NULL && !(is_sample && g_strv_contains (of_stack, member->name)))
      trc_json_add_field (&self->json, member->name, member);

  if (is_sample)
    add_stack (self, event);
  trc_json_end_object (&self->json);
}

static void
add_event (TrcFileSink *sink, const TrcSinkEvent *event)
{
  Sink *self = (Sink *) sink;
  const TrcSignature *signature = event->event->signature;
  gint64 time_ns = event->event->clock.time_ns;
  const char *name =
      signature->name->length > 0 ? signature->name->text : signature->event_class->name;

  if (event->role->type == TRC_ROLE_PROCESS_NAME)
    {
      add_metadata (self, "process_command_line", &(TrcTask){ event->row->pid, TRC_ID_NONE },
                    trc_sink_event_get_message (event));
      return;
    }

  /* What names a task has come as that task. */
  if (event->is_background ||
      (is_ours (event->event) && signature->event_class->id == TRC_CHROME_METADATA))
    return;

  if (time_ns == TRC_TIME_NONE || event->row->name == NULL)
    {
      trc_file_sink_omit (sink, N_ ("Events that are not on the timeline, left out"), 1);
      return;
    }

  trc_file_sink_omit (sink, N_ ("Logs, stack samples and the like, written as plain instants"), 1);
  begin_object (self, "i", name != NULL ? name : "", TRC_CHROME_EVENT_CATEGORY);
  add_place (self, event->row, time_ns);
  trc_json_add_string (&self->json, "s", "t");
  add_event_args (self, event);
  end_object (self);
}

static void
add_loss (TrcFileSink *sink, const TrcMessage *loss)
{
  g_array_append_vals (((Sink *) sink)->losses, loss, 1);
}

static void
describe_losses (Sink *self)
{
  trc_json_begin_array (&self->json, TRC_CHROME_LOSSES_KEY);
  for (guint i = 0; i < self->losses->len; i++)
    {
      const TrcMessage *loss = &g_array_index (self->losses, TrcMessage, i);

      trc_json_begin_array (&self->json, NULL);
      trc_json_add_optional (&self->json, NULL, loss->time_ns);
      trc_json_add_signed (&self->json, NULL, loss->duration_ns);
      trc_json_add_unsigned (&self->json, NULL,
                             loss->type == TRC_MESSAGE_DISCARDED_EVENTS ? loss->count : 0);
      trc_json_end_array (&self->json);
    }
  trc_json_end_array (&self->json);
}

static void
begin (TrcFileSink *sink)
{
  Sink *self = (Sink *) sink;

  self->json.is_kept = TRUE;
  self->losses = g_array_new (FALSE, FALSE, sizeof (TrcMessage));
  self->buffer = g_string_new ("{\"displayTimeUnit\":\"ns\",");
  if (sink->base_time_ns != TRC_TIME_NONE && sink->base_time_ns != 0)
    g_string_append_printf (self->buffer, "\"" TRC_CHROME_BASE_TIME_KEY "\":%" G_GINT64_FORMAT ",",
                            sink->base_time_ns);
  g_string_append (self->buffer, "\"" TRC_CHROME_EVENTS_KEY "\":[");
  self->open_ends = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  self->counter_ids = g_hash_table_new (NULL, NULL);
  self->counter_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

/* Of merged traces, the first that has an entry gives it. */
static void
describe_traces (Sink *self)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree char *begin = g_strdup_printf ("%" G_GINT64_FORMAT, self->parent.begin_ns);

  trc_json_begin_object (&self->json, NULL);
  if (self->has_early_marks)
    trc_json_add_string (&self->json, TRC_CHROME_BEGIN_KEY, begin);
  if (self->losses->len > 0)
    describe_losses (self);
  if (self->parent.is_damaged)
    trc_json_add_boolean (&self->json, TRC_CHROME_DAMAGED_KEY, TRUE);

  for (guint i = 0; i < self->parent.traces->len; i++)
    {
      const TrcAttributes *entries = &self->parent.environments[i];

      for (guint k = 0; k < trc_attributes_get_length (entries); k++)
        {
          const TrcAttribute *entry = trc_attributes_get (entries, k);
          g_autofree char *text = trc_attribute_dup_text (entry);

          if (g_hash_table_add (names, entry->name))
            trc_json_add_string (&self->json, entry->name, text);
        }
    }

  trc_json_end_object (&self->json);
}

static void
end (TrcFileSink *sink)
{
  Sink *self = (Sink *) sink;

  describe_traces (self);
  g_string_append_printf (self->buffer, "\n],\"otherData\":%s}\n", self->json.line->str);
  flush (self);

  trc_json_clear (&self->json);
  g_array_unref (self->losses);
  g_string_free (self->buffer, TRUE);
  g_hash_table_unref (self->open_ends);
  g_hash_table_unref (self->counter_ids);
  g_hash_table_unref (self->counter_names);
}

const TrcSinkFormat trc_chrome_sink_format = {
  .name = "chrome-json",
  .title = N_ ("Chrome JSON"),
  .summary = N_ ("Marks, counters and flows, for Perfetto and others"),
  .suffix = ".json",
  .size = sizeof (Sink),
  .begin = begin,
  .add_mark = add_mark,
  .add_sample = add_sample,
  .add_flow = add_flow,
  .add_task = add_task,
  .add_event = add_event,
  .add_loss = add_loss,
  .end = end,
};
