/* What a file says besides its events: the names and order of tasks, and the members around the
 * list. */

#include "formats/chrome-json/trc-chrome-limits.h"
#include "ir/trc-base-time.h"

#define MAX_ENVIRONMENT 256
#define MAX_ENVIRONMENT_TEXT 4096

static void
set_name (TrcTask *task, TrcLooseValue name, TrcArena *scratch)
{
  trc_chrome_make_text (&name, scratch);
  trc_task_set_name (task, name.text, name.length);
}

static void
name_by_id (TrcTask *task, gint64 id, TrcLooseValue text, TrcArena *scratch)
{
  if (!trc_id_is_number (id) && task->name == NULL)
    set_name (task, text, scratch);
}

static void
describe (TrcTasks *tasks, const TrcChromeRecord *record, GHashTable *labels, TrcArena *scratch)
{
  TrcLooseValue pid_text = trc_chrome_record_get (record, TRC_MEMBER_PID);
  TrcChromeMember tid_member =
      trc_chrome_record_has (record, TRC_MEMBER_TID) ? TRC_MEMBER_TID : TRC_MEMBER_PID;
  TrcLooseValue tid_text = trc_chrome_record_get (record, tid_member);
  TrcLooseValue phase = trc_chrome_record_get (record, TRC_MEMBER_PH);
  TrcLooseValue topic = trc_chrome_record_get (record, TRC_MEMBER_NAME);
  TrcLooseValue args = trc_chrome_record_get (record, TRC_MEMBER_ARGS), value;
  gint64 pid = trc_chrome_read_id (record, TRC_MEMBER_PID, scratch);
  gint64 tid = trc_chrome_read_id (record, tid_member, scratch);
  TrcTask *process = trc_tasks_ensure (tasks, pid, TRC_ID_NONE);
  TrcTask *thread = trc_tasks_ensure (tasks, pid, tid);

  name_by_id (process, pid, pid_text, scratch);
  name_by_id (thread, tid, tid_text, scratch);
  if (!trc_loose_is (&phase, "M"))
    return;

  if (trc_loose_is (&topic, "process_name") || trc_loose_is (&topic, "thread_name"))
    set_name (*topic.text == 'p' ? process : thread, trc_loose_get (&args, "name"), scratch);
  else if (trc_loose_is (&topic, "process_sort_index") ||
           trc_loose_is (&topic, "thread_sort_index"))
    {
      value = trc_loose_get (&args, "sort_index");
      trc_loose_to_scaled (&value, 0, *topic.text == 'p' ? &process->rank : &thread->rank, NULL);
    }
  else if (trc_loose_is (&topic, "process_labels"))
    {
      value = trc_loose_get (&args, "labels");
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

      if (trc_chrome_record_read (&record, &(TrcLooseReader){ descriptions->pdata[i], self->end }))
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

static void
add_to_environment (TrcTrace *trace, TrcLooseValue key, TrcLooseValue value, TrcArena *scratch)
{
  g_autofree char *name = NULL;
  gint64 begin_ns, base_ns;

  if (trc_loose_is (&key, TRC_CHROME_BASE_TIME_KEY) &&
      trc_loose_to_scaled (&value, 0, &base_ns, NULL) && trc_time_is_valid (base_ns))
    {
      trc_trace_set_base_time (trace, base_ns);
      return;
    }

  if (trc_loose_is (&key, TRC_CHROME_BEGIN_KEY) &&
      trc_loose_to_scaled (&value, 0, &begin_ns, NULL) && trc_time_is_valid (begin_ns))
    {
      trace->capture_begin_ns = begin_ns;
      return;
    }

  if (MAX (key.length, value.length) > MAX_ENVIRONMENT_TEXT ||
      trc_attributes_get_length (&trace->environment) >= MAX_ENVIRONMENT)
    return;

  trc_loose_unescape (&key, scratch);
  trc_loose_unescape (&value, scratch);
  name = g_utf8_make_valid (key.text, (gssize) key.length);
  trc_attributes_set (
      &trace->environment, name,
      g_variant_new_take_string (g_utf8_make_valid (value.text, (gssize) value.length)));
}

static void
embed_ftrace (const TrcTrace *trace, TrcLooseValue text, TrcIntake *intake, TrcArena *scratch)
{
  g_autofree char *name = g_strconcat (trace->name, "/" TRC_CHROME_FTRACE_KEY, NULL);

  trc_loose_unescape (&text, scratch);
  g_ptr_array_add (intake->embedded, trc_input_new (name, g_bytes_new (text.text, text.length)));
}

void
trc_chrome_read_surroundings (TrcChromeSource *self, const GPtrArray *keys, TrcIntake *intake)
{
  TrcArena scratch = { 0 };

  for (guint i = 0; i < keys->len; i++)
    {
      TrcLooseReader reader = { keys->pdata[i], self->end };
      TrcLooseValue key, value;

      if (!trc_loose_next_member (&reader, &key, &value, 0))
        continue;

      if (trc_loose_is (&key, TRC_CHROME_FTRACE_KEY) && value.kind == TRC_LOOSE_STRING)
        embed_ftrace (self->parent.trace, value, intake, &scratch);
      else if (value.kind == TRC_LOOSE_OBJECT &&
               (trc_loose_is (&key, "metadata") || trc_loose_is (&key, "otherData")))
        for (reader = trc_loose_enter (&value); trc_loose_next_member (&reader, &key, &value, 0);)
          add_to_environment (self->parent.trace, key, value, &scratch);
      else if (value.kind <= TRC_LOOSE_STRING)
        add_to_environment (self->parent.trace, key, value, &scratch);
    }

  trc_arena_clear (&scratch);
}
