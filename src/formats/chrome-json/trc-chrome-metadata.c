/* What a file says besides its events: the names and order of tasks, and the members around the
 * list. */

#include <glib/gi18n.h>

#include "formats/chrome-json/trc-chrome-limits.h"
#include "formats/chrome-json/trc-chrome-mend.h"
#include "formats/chrome-json/trc-chrome-samples.h"
#include "ir/trc-base-time.h"
#include "ir/trc-file-sink.h"

#define MAX_ENVIRONMENT 500
#define MAX_ENVIRONMENT_TEXT 4096
#define BINARY_KEY "traceBinary"

static void
set_name (TrcTask *task, TrcJsonValue name, TrcArena *scratch)
{
  trc_chrome_make_text (&name, scratch);
  trc_task_set_name (task, name.text, name.length);
}

static void
name_by_id (TrcTask *task, gint64 id, TrcJsonValue text, TrcArena *scratch)
{
  if (!trc_id_is_number (id) && task->name == NULL)
    set_name (task, text, scratch);
}

static void
describe (TrcTasks *tasks, const TrcChromeRecord *record, GHashTable *labels, TrcArena *scratch)
{
  TrcJsonValue pid_text = trc_chrome_record_get (record, TRC_MEMBER_PID);
  TrcChromeMember tid_member =
      trc_chrome_record_has (record, TRC_MEMBER_TID) ? TRC_MEMBER_TID : TRC_MEMBER_PID;
  TrcJsonValue tid_text = trc_chrome_record_get (record, tid_member);
  TrcJsonValue phase = trc_chrome_record_get (record, TRC_MEMBER_PH);
  TrcJsonValue topic = trc_chrome_record_get (record, TRC_MEMBER_NAME);
  TrcJsonValue args = trc_chrome_record_get (record, TRC_MEMBER_ARGS), value;
  gint64 pid = trc_chrome_read_id (record, TRC_MEMBER_PID, scratch);
  gint64 tid = trc_chrome_read_id (record, tid_member, scratch);
  TrcTask *process = trc_tasks_ensure (tasks, pid, TRC_ID_NONE);
  TrcTask *thread = trc_tasks_ensure (tasks, pid, tid);

  name_by_id (process, pid, pid_text, scratch);
  name_by_id (thread, tid, tid_text, scratch);
  if (!trc_json_is (&phase, "M"))
    return;

  if (trc_json_is (&topic, "process_name") || trc_json_is (&topic, "thread_name"))
    set_name (*topic.text == 'p' ? process : thread, trc_json_get (&args, "name"), scratch);
  else if (trc_json_is (&topic, "process_sort_index") || trc_json_is (&topic, "thread_sort_index"))
    {
      value = trc_json_get (&args, "sort_index");
      trc_json_to_scaled (&value, 0, *topic.text == 'p' ? &process->rank : &thread->rank, NULL);
    }
  else if (trc_json_is (&topic, "process_labels"))
    {
      value = trc_json_get (&args, "labels");
      trc_chrome_make_text (&value, scratch);
      if (value.length > 0)
        g_hash_table_insert (labels, process,
                             g_utf8_make_valid (value.text, (gssize) value.length));
    }
}

void
trc_chrome_describe_tasks (TrcChromeSource *self, const GPtrArray *descriptions)
{
  g_autoptr (GHashTable) labels = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  TrcArena scratch = { 0 };
  GHashTableIter iter;
  TrcTask *process;
  const char *label;

  for (guint i = 0; i < descriptions->len; i++)
    {
      TrcChromeRecord record;

      if (trc_chrome_record_read_mended (&record, descriptions->pdata[i], self->end, &scratch))
        describe (self->parent.trace->tasks, &record, labels, &scratch);
      trc_arena_reset (&scratch);
    }

  /* A label tells a browser's tabs apart, and PyTorch's devices. */
  g_hash_table_iter_init (&iter, labels);
  while (g_hash_table_iter_next (&iter, (gpointer *) &process, (gpointer *) &label))
    {
      g_autofree char *name = process->name != NULL
                                  ? g_strdup_printf ("%s (%s)", process->name, label)
                                  : g_strdup (label);

      trc_task_set_name (process, name, strlen (name));
    }

  trc_arena_clear (&scratch);
}

/* What lies beside the events, while it is read. */
typedef struct
{
  const TrcChromeSource *source;
  TrcTrace *trace;
  TrcIntake *intake;
  TrcArena scratch;
} Surroundings;

static void
notice (const Surroundings *self, const char *description, TrcJsonValue key)
{
  trc_problems_add_notice (self->intake->problems, self->trace->name, description,
                           (guint64) (key.text - self->source->text));
}

/* An ellipsis shows where a long text is cut. */
static char *
dup_environment_text (Surroundings *self, TrcJsonValue value, gsize limit)
{
  gboolean is_cut = value.length > limit;
  g_autofree char *text = NULL;

  value.length = MIN (value.length, limit);
  trc_json_unescape (&value, &self->scratch);
  text = g_utf8_make_valid (value.text, (gssize) value.length);
  trc_arena_reset (&self->scratch);
  return g_strconcat (text, is_cut ? "…" : "", NULL);
}

static gint64
take_number (TrcJsonReader *reader, gint64 fallback)
{
  TrcJsonValue value;
  gint64 number;

  return trc_json_next_element (reader, &value, 0) &&
                 trc_json_to_scaled (&value, 0, &number, NULL) && trc_time_is_valid (number)
             ? number
             : fallback;
}

static void
add_losses (const Surroundings *self, TrcJsonValue list)
{
  TrcJsonReader reader = trc_json_enter (&list);
  TrcJsonValue numbers;

  while (trc_json_next_element (&reader, &numbers, 0) && numbers.kind == TRC_JSON_ARRAY)
    {
      TrcJsonReader inside = trc_json_enter (&numbers);
      gint64 time_ns = take_number (&inside, TRC_TIME_NONE);
      gint64 duration_ns = take_number (&inside, 0), count = take_number (&inside, 0);

      trc_intake_add (self->intake, trc_message_new_loss (self->source->parent.stream,
                                                          (guint64) MAX (count, 0), time_ns,
                                                          time_ns != TRC_TIME_NONE
                                                              ? trc_time_add (time_ns, duration_ns)
                                                              : time_ns));
    }
}

static void
add_to_environment (Surroundings *self, TrcJsonValue key, TrcJsonValue value)
{
  TrcTrace *trace = self->trace;
  gint64 time_ns;
  gboolean is_time = value.kind <= TRC_JSON_STRING &&
                     trc_json_to_scaled (&value, 0, &time_ns, NULL) && trc_time_is_valid (time_ns);
  g_autofree char *text = NULL;

  if (is_time && trc_json_is (&key, TRC_CHROME_BASE_TIME_KEY))
    trc_trace_set_base_time (trace, time_ns);
  else if (is_time && trc_json_is (&key, TRC_CHROME_BEGIN_KEY))
    trace->capture_begin_ns = time_ns;
  else if (value.kind == TRC_JSON_ARRAY && trc_json_is (&key, TRC_CHROME_LOSSES_KEY))
    add_losses (self, value);
  else if (trc_json_is (&key, TRC_CHROME_DAMAGED_KEY))
    trc_report_damaged_original (self->intake->problems, trace);
  else if (trc_attributes_get_length (&trace->environment) < MAX_ENVIRONMENT)
    {
      text = dup_environment_text (self, key, MAX_ENVIRONMENT_TEXT);
      trc_attributes_set (&trace->environment, text,
                          g_variant_new_take_string (dup_environment_text (
                              self, value,
                              g_str_equal (text, TRC_FRAME_STATEMENT_KEY) ? TRC_CHROME_MAX_STRING
                                                                          : MAX_ENVIRONMENT_TEXT)));
    }
  else
    {
      text = g_strdup_printf (
          _ ("The environment has more entries than the limit of %'d; the rest are left out"),
          MAX_ENVIRONMENT);
      notice (self, text, key);
    }
}

static void
embed (const Surroundings *self, const char *key, GBytes *bytes)
{
  g_autofree char *name = g_strconcat (self->trace->name, "/", key, NULL);

  g_ptr_array_add (self->intake->embedded, trc_input_new (name, bytes));
}

/* The array has a number for each byte of a Perfetto trace. */
static void
embed_binary (const Surroundings *self, TrcJsonValue key, TrcJsonValue array)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  TrcJsonReader reader = trc_json_enter (&array);
  gboolean is_sound = array.kind == TRC_JSON_ARRAY;
  TrcJsonValue element;
  gint64 number;

  while (is_sound && trc_json_next_element (&reader, &element, 0))
    {
      is_sound = trc_json_to_scaled (&element, 0, &number, NULL) && number >= 0 &&
                 number <= G_MAXUINT8 && bytes->len < G_MAXINT;
      if (is_sound)
        g_byte_array_append (bytes, &(guint8){ (guint8) number }, 1);
    }

  if (!is_sound)
    notice (self, _ ("“traceBinary” is no list of bytes, and was left out"), key);
  else if (bytes->len > 0)
    embed (self, BINARY_KEY, g_byte_array_free_to_bytes (g_steal_pointer (&bytes)));
}

static gboolean
holds_samples (TrcJsonValue key, TrcJsonValue value)
{
  return (trc_json_is (&key, TRC_CHROME_SAMPLES_KEY) && value.kind == TRC_JSON_ARRAY) ||
         (trc_json_is (&key, TRC_CHROME_STACK_FRAMES_KEY) && value.kind == TRC_JSON_OBJECT);
}

static void
read_member (Surroundings *self, TrcJsonValue key, TrcJsonValue value)
{
  if (trc_json_is (&key, TRC_CHROME_FTRACE_KEY) && value.kind == TRC_JSON_STRING)
    {
      trc_json_unescape (&value, &self->scratch);
      embed (self, TRC_CHROME_FTRACE_KEY, g_bytes_new (value.text, value.length));
    }
  else if (trc_json_is (&key, TRC_CHROME_FTRACE_KEY) && !trc_json_is_null (&value))
    notice (self, _ ("“systemTraceEvents” is no ftrace text, and was left out"), key);
  else if (trc_json_is (&key, BINARY_KEY) && !trc_json_is_null (&value))
    embed_binary (self, key, value);
  else if (trc_json_is (&key, "powerTraceAsString") && value.length > 0)
    notice (self, _ ("The power samples in “powerTraceAsString” are not shown"), key);
  else if (value.kind == TRC_JSON_OBJECT &&
           (trc_json_is (&key, "metadata") || trc_json_is (&key, "otherData")))
    for (TrcJsonReader reader = trc_json_enter (&value);
         trc_json_next_member (&reader, &key, &value, 0);)
      add_to_environment (self, key, value);
  else if (!holds_samples (key, value))
    add_to_environment (self, key, value);
}

void
trc_chrome_read_surroundings (TrcChromeSource *self, const GPtrArray *keys, TrcIntake *intake)
{
  Surroundings surroundings = { self, self->parent.trace, intake };

  for (guint i = 0; i < keys->len; i++)
    {
      TrcJsonReader reader = { keys->pdata[i], self->end };
      TrcJsonValue key, value;

      if (trc_json_next_member (&reader, &key, &value, 0))
        read_member (&surroundings, key, value);
    }

  trc_arena_clear (&surroundings.scratch);
}
