/* Profiles, their processes and their threads. */

#include "formats/firefox/trc-firefox.h"

#include <glib/gi18n.h>

#include "base/trc-table.h"
#include "formats/firefox/trc-firefox-private.h"
#include "formats/kit/trc-classes.h"
#include "formats/kit/trc-lines.h"
#include "ir/trc-base-time.h"

#define MAX_PROCESS_DEPTH 8

/* Of the processed format. */
#define LATEST_VERSION 76

/* The members of a profile. Those after the last are only large. */
enum
{
  META,
  LIBRARIES,
  SHARED,
  THREADS,
  COUNTERS,
  PROCESSES,
};

static const char *const profile_names[] = { "meta",         "libs",     "shared",
                                             "threads",      "counters", "processes",
                                             "pages",        "sources",  "profilerOverhead",
                                             "profilingLog", NULL };

static const char *const member_names[TRC_FIREFOX_N_MEMBERS + 1] = {
  "stringArray",   "stringTable", "stackTable", "frameTable",    "funcTable",
  "resourceTable", "libs",        "samples",    "markers",       "name",
  "processName",   "pid",         "tid",        "jsAllocations", "nativeAllocations",
};

guint64
trc_firefox_locate (const TrcFirefoxScope *self, TrcJsonValue value)
{
  return (guint64) (value.text - self->reader->source->text);
}

TrcChars
trc_firefox_get_text (const TrcFirefoxScope *self, TrcJsonValue value)
{
  return trc_json_to_chars (value, TRC_STACK_TREE_MAX_NAME, &self->reader->scratch);
}

TrcChars
trc_firefox_get_string (const TrcFirefoxScope *self, TrcJsonValue index)
{
  const TrcJsonValue *string = trc_firefox_look_up (self->strings, index);

  return trc_firefox_get_text (self, string != NULL ? *string : TRC_JSON_NOTHING);
}

gint64
trc_firefox_read_time (const TrcFirefoxScope *self,
                       TrcJsonValue time,
                       TrcJsonValue delta,
                       gint64 *last_ns)
{
  gboolean is_delta = time.kind == TRC_JSON_ABSENT;
  gint64 time_ns = trc_json_to_time (is_delta ? delta : time, TRC_FIREFOX_TIME_SCALE);

  if (time_ns == TRC_TIME_NONE)
    return TRC_TIME_NONE;

  *last_ns = is_delta ? trc_time_add (*last_ns, time_ns) : time_ns;
  return trc_time_add (*last_ns, self->shift_ns);
}

static gint64
make_text_id (guint64 key)
{
  return TRC_ID_NONE + 1 + (gint64) (key >> 3);
}

/* samply numbers the later users of an id, as in "26780.1". */
gint64
trc_firefox_read_id (TrcJsonValue id, gint64 fallback)
{
  TrcChars text = { id.text, id.text + id.length };
  gint64 number;

  if (trc_json_is_missing (id))
    return fallback;

  return trc_chars_take_number (&text, &number) && (trc_chars_is_empty (text) || *text.begin == '.')
             ? number
             : make_text_id (trc_key_add_text (0, id.text, id.length));
}

gboolean
trc_firefox_next_row (const TrcFirefoxScope *self, TrcFirefoxTable *table)
{
  TrcFirefoxReader *reader = self->reader;

  if (reader->scratch.used > 0)
    trc_arena_reset (&reader->scratch);
  if (g_cancellable_is_cancelled (reader->intake->cancellable))
    return FALSE;
  if (trc_firefox_table_next (table))
    return TRUE;

  if (table->stated_length >= 0 && table->stated_length != table->length)
    trc_problems_add (reader->intake->problems, reader->source->parent.trace->name,
                      _ ("A table does not have as many rows as it states"),
                      table->length > 0 ? (guint64) (table->columns[0].at - reader->source->text)
                                        : TRC_OFFSET_NONE,
                      0);
  return FALSE;
}

TrcSignatureKey
trc_firefox_new_key (const TrcFirefoxScope *self, TrcFirefoxClass class_index)
{
  const TrcSource *source = &self->reader->source->parent;
  TrcSignatureKey key =
      trc_signature_key_new (trc_source_get_class (source, class_index), source->stream);

  key.pid = self->pid;
  key.tid = self->tid;
  trc_signature_key_set_name (&key, key.event_class->name);
  return key;
}

static gboolean
is_profile (TrcChars text)
{
  static const char *const names[] = { "interval", "startTime", "version",
                                       "preprocessedProfileVersion", NULL };
  TrcChars meta = trc_json_peek_member (text, "meta", profile_names);
  TrcJsonValue members[G_N_ELEMENTS (names)];

  if (!trc_chars_starts_with (meta, "{"))
    return FALSE;

  trc_json_pick ((TrcJsonValue){ meta.begin, trc_chars_length (meta), TRC_JSON_OBJECT }, names,
                 members);
  return members[3].kind == TRC_JSON_WORD ||
         (members[0].kind == TRC_JSON_WORD && members[1].kind == TRC_JSON_WORD &&
          members[2].kind == TRC_JSON_WORD);
}

/* Firefox's old developer tools put the profile in a member, after their own lists. */
static gboolean
recognise (const TrcInput *input)
{
  static const char *const lists[] = {
    "markers", "frames", "memory", "ticks", "allocations", NULL
  };
  TrcChars text = trc_get_file_text (input->bytes);

  return is_profile (text) || is_profile (trc_json_peek_member (text, "profile", lists));
}

static TrcSource *
open_source (const TrcInput *input, GError **error)
{
  static const char *const class_names[TRC_FIREFOX_N_CLASSES] = { "sample", "marker", "counter" };
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new_with_clock ("profile");
  TrcFirefoxSource *self;

  for (guint i = 0; i < TRC_FIREFOX_N_CLASSES; i++)
    trc_stream_class_add_dynamic_class (trace_class->stream_classes->pdata[0], class_names[i])
        ->is_generic = TRUE;

  self = trc_source_new (&trc_firefox_format, trace_class, input->name, input->bytes);
  self->text = trc_chars_from_bytes (input->bytes).begin;
  self->samples = trc_stack_tree_new ();
  self->markers = trc_firefox_new_marker_list ();
  self->counter_samples = trc_firefox_new_counter_list ();
  self->kept_arrays = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->string_fields = g_hash_table_new (NULL, NULL);
  return &self->parent;
}

/* Lists the elements of @list, or their members called @name if that is not NULL. */
static const GArray *
keep_list (const TrcFirefoxScope *self, TrcJsonValue list, const char *name)
{
  GArray *values = g_array_new (FALSE, FALSE, sizeof (TrcJsonValue));
  TrcJsonValue value;

  for (TrcJsonReader reader = trc_json_enter_kind (list, TRC_JSON_ARRAY);
       trc_json_next_part (&reader, NULL, &value);)
    {
      if (name != NULL)
        value = trc_json_get_part (value, name);
      g_array_append_val (values, value);
    }

  g_ptr_array_add (self->reader->source->kept_arrays, values);
  return values;
}

/* Gives @self the tables that are among @members. Returns its new @idles, or NULL. */
static GArray *
read_tables (TrcFirefoxScope *self, const TrcJsonValue *members)
{
  g_autoptr (GArray) libraries =
      trc_firefox_list_libraries (self, members[TRC_FIREFOX_LIBRARIES], FALSE);
  const GArray *outer_libraries = self->libraries;
  GArray *idles = NULL;

  for (int i = TRC_FIREFOX_STRING_ARRAY; i <= TRC_FIREFOX_STRING_TABLE; i++)
    if (members[i].kind == TRC_JSON_ARRAY)
      self->strings = keep_list (self, members[i], NULL);

  if (libraries->len > 0)
    self->libraries = libraries;
  if (members[TRC_FIREFOX_STACKS].kind == TRC_JSON_OBJECT)
    idles = trc_firefox_read_stacks (self, members);

  self->libraries = outer_libraries;
  return idles;
}

static gboolean
has_rows (TrcJsonValue table, const char *column)
{
  TrcFirefoxTable rows;

  trc_firefox_table_init (&rows, table, (const char *const[]){ column, NULL });
  return trc_firefox_table_next (&rows);
}

/* samply writes only zeros where its input does not tell. */
static gboolean
has_cpu_use (TrcJsonValue threads)
{
  TrcFirefoxTable rows;
  TrcJsonValue thread;

  for (TrcJsonReader list = trc_json_enter_kind (threads, TRC_JSON_ARRAY);
       trc_json_next_part (&list, NULL, &thread);)
    for (trc_firefox_table_init (&rows, trc_json_get_part (thread, "samples"),
                                 (const char *const[]){ "stack", "threadCPUDelta", NULL });
         trc_firefox_table_next (&rows);)
      if (trc_json_to_integer (rows.cells[1], 0) > 0)
        return TRUE;

  return FALSE;
}

static void
name_task (const TrcFirefoxScope *self, gint64 tid, TrcJsonValue name)
{
  TrcChars text = trc_firefox_get_text (self, name);

  trc_task_set_name (trc_tasks_ensure (self->reader->source->parent.trace->tasks, self->pid, tid),
                     text.begin, trc_chars_length (text));
}

/* A thread without a tid of its own gets one that is no number. */
static void
identify_thread (TrcFirefoxScope *self, const TrcJsonValue *members, guint64 offset)
{
  gint64 own_id = make_text_id (trc_key_add (1, offset));

  self->tid = trc_firefox_read_id (members[TRC_FIREFOX_TID], own_id);
  if (!g_hash_table_add (self->reader->threads,
                         GSIZE_TO_POINTER (trc_key_add (trc_key_add (0, (guint64) self->pid),
                                                        (guint64) self->tid))))
    self->tid = own_id;

  name_task (self, self->tid, members[TRC_FIREFOX_NAME]);
  name_task (self, TRC_ID_NONE, members[TRC_FIREFOX_PROCESS_NAME]);
}

/* Returns its pid. */
static gint64
read_thread (TrcFirefoxScope self, TrcJsonValue thread)
{
  TrcJsonValue members[TRC_FIREFOX_N_MEMBERS];
  g_autoptr (GArray) idles = NULL;

  trc_json_pick (thread, member_names, members);
  self.pid = trc_firefox_read_id (members[TRC_FIREFOX_PID], self.pid);

  for (int i = TRC_FIREFOX_JS_ALLOCATIONS; i <= TRC_FIREFOX_NATIVE_ALLOCATIONS; i++)
    if (has_rows (members[i], "stack"))
      trc_problems_add_notice (
          self.reader->intake->problems, self.reader->source->parent.trace->name,
          _ ("The tables of allocations are not read"), trc_firefox_locate (&self, members[i]));

  /* samply keeps a thread for what ran before an exec, with the same tid. */
  if (!has_rows (members[TRC_FIREFOX_SAMPLES], "stack") &&
      !has_rows (members[TRC_FIREFOX_MARKERS], "name"))
    return self.pid;

  identify_thread (&self, members, trc_firefox_locate (&self, thread));
  idles = read_tables (&self, members);
  trc_firefox_read_samples (&self, members[TRC_FIREFOX_SAMPLES]);
  trc_firefox_read_markers (&self, members[TRC_FIREFOX_MARKERS], members[TRC_FIREFOX_NAME]);
  return self.pid;
}

/* Before version 5, the profile of a child process is a string among the threads. */
static void
embed_profile (const TrcFirefoxScope *self, TrcJsonValue string)
{
  TrcChars text = trc_json_to_chars (string, G_MAXSIZE, &self->reader->scratch);

  g_ptr_array_add (self->reader->intake->embedded,
                   trc_input_new (self->reader->source->parent.trace->name,
                                  g_bytes_new (text.begin, trc_chars_length (text))));
}

static void
read_meta (TrcFirefoxScope *self, TrcJsonValue meta, gboolean is_outermost)
{
  enum
  {
    START_TIME,
    INTERVAL,
    CATEGORIES,
    SCHEMAS,
    UNITS,
    PRODUCT,
    SYSTEM,
    VERSION,
    N_MEMBERS
  };
  static const char *const names[] = { "startTime",   "interval",
                                       "categories",  "markerSchema",
                                       "sampleUnits", "product",
                                       "oscpu",       "preprocessedProfileVersion",
                                       NULL };
  TrcFirefoxReader *reader = self->reader;
  TrcTrace *trace = reader->source->parent.trace;
  TrcJsonValue members[N_MEMBERS];
  gint64 start_ns;

  trc_json_pick (meta, names, members);
  start_ns = trc_json_to_time (members[START_TIME], TRC_FIREFOX_TIME_SCALE);
  self->interval_ns = MAX (trc_json_to_time (members[INTERVAL], TRC_FIREFOX_TIME_SCALE), 0);
  self->states_cpu_use = members[UNITS].kind == TRC_JSON_OBJECT;
  if (members[CATEGORIES].kind == TRC_JSON_ARRAY)
    self->categories = keep_list (self, members[CATEGORIES], "name");
  trc_firefox_read_marker_schemas (reader->source, members[SCHEMAS]);

  if (trc_json_to_integer (members[VERSION], 0) > LATEST_VERSION)
    trc_problems_add_notice (
        reader->intake->problems, trace->name,
        _ ("This version of the format is newer than Tracery knows, so parts may be misread"),
        trc_firefox_locate (self, members[VERSION]));

  /* An embedded profile is on the clock of the one that holds it. */
  if (is_outermost && trace->outermost == trace && start_ns > 0)
    trc_trace_set_base_time (trace, start_ns);
  if (is_outermost)
    reader->start_ns = trc_trace_get_base_time (trace);
  if (start_ns > 0 && reader->start_ns > 0)
    self->shift_ns = start_ns - reader->start_ns;

  for (int i = PRODUCT; i <= SYSTEM && is_outermost; i++)
    {
      TrcChars text = trc_firefox_get_text (self, members[i]);

      if (!trc_chars_is_empty (text))
        trc_attributes_set_text (&trace->environment, names[i], text.begin,
                                 trc_chars_length (text));
    }
}

static void
read_profile (TrcFirefoxReader *reader, TrcJsonValue profile, guint depth)
{
  TrcJsonValue members[G_N_ELEMENTS (profile_names)], shared[TRC_FIREFOX_N_MEMBERS], part;
  TrcFirefoxScope self = { reader, .tid = TRC_ID_NONE };
  g_autoptr (GArray) libraries = NULL;
  g_autoptr (GArray) idles = NULL;

  trc_json_pick (profile, profile_names, members);
  trc_json_pick (members[SHARED], member_names, shared);
  self.pid = make_text_id (trc_key_add (2, trc_firefox_locate (&self, profile)));
  read_meta (&self, members[META], depth == 0);
  self.states_cpu_use = self.states_cpu_use && (depth > 0 || has_cpu_use (members[THREADS]));
  self.libraries = libraries = trc_firefox_list_libraries (&self, members[LIBRARIES], TRUE);
  idles = read_tables (&self, shared);

  /* Gecko's counters name no process, and are of that of the threads. */
  for (TrcJsonReader list = trc_json_enter_kind (members[THREADS], TRC_JSON_ARRAY);
       trc_json_next_part (&list, NULL, &part); trc_arena_reset (&reader->scratch))
    if (part.kind == TRC_JSON_STRING)
      embed_profile (&self, part);
    else
      self.pid = read_thread (self, part);
  trc_firefox_read_counters (&self, members[COUNTERS]);

  for (TrcJsonReader list = trc_json_enter_kind (members[PROCESSES], TRC_JSON_ARRAY);
       trc_json_next_part (&list, NULL, &part);)
    if (depth < MAX_PROCESS_DEPTH)
      read_profile (reader, part, depth + 1);
    else
      trc_problems_add (reader->intake->problems, reader->source->parent.trace->name,
                        _ ("Processes nest deeper than the limit of 8, and were left out"),
                        trc_firefox_locate (&self, part), part.length);
}

static void
read_source (TrcSource *source, TrcIntake *intake)
{
  TrcFirefoxSource *self = (TrcFirefoxSource *) source;
  TrcJsonValue profile =
      trc_json_read_document (source->bytes, source->trace->name, intake->problems);
  g_autoptr (GHashTable) threads = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) requests = g_hash_table_new (NULL, NULL);
  TrcFirefoxReader reader = { self,    intake,  { trc_segment_new () }, trc_location_table_new (),
                              threads, requests };

  if (!is_profile (trc_get_file_text (source->bytes)))
    profile = trc_json_get_part (profile, "profile");
  if (profile.kind == TRC_JSON_OBJECT)
    read_profile (&reader, profile, 0);

  trc_batch_flush (&reader.batch);
  g_ptr_array_add (intake->segments, reader.batch.segment);
  trc_stack_tree_send (self->samples, source->trace, intake);
  g_array_sort (self->markers, trc_table_compare_rows);
  g_array_sort (self->counter_samples, trc_table_compare_rows);

  for (TrcSampleUnit unit = 0; unit < TRC_N_SAMPLE_UNITS; unit++)
    trc_stack_tree_set_role (intake->roles, trc_source_get_class (source, TRC_FIREFOX_SAMPLE), unit,
                             unit);
  trc_firefox_set_marker_roles (self, intake->roles);
  trc_firefox_set_counter_role (self, intake->roles);

  trc_location_table_finish (reader.locations, source->trace);
  trc_arena_clear (&reader.scratch);
  trc_progress_advance (intake->progress, g_bytes_get_size (source->bytes));
}

static void
decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  const TrcFirefoxSource *self = (const TrcFirefoxSource *) source;

  if (event->signature->event_class->id == TRC_FIREFOX_SAMPLE)
    trc_stack_tree_decode (self->samples, locator, event);
  else if (event->signature->event_class->id == TRC_FIREFOX_MARKER)
    trc_firefox_decode_marker (self, locator, event);
  else
    trc_firefox_decode_counter (self, locator, event);
}

static guint64
hash_sample (const TrcSource *source,
             const TrcSignature *signature,
             guint64 locator,
             gint64 *weight)
{
  return trc_stack_tree_hash (((const TrcFirefoxSource *) source)->samples, locator, weight);
}

static void
clear_source (TrcSource *source)
{
  TrcFirefoxSource *self = (TrcFirefoxSource *) source;

  trc_stack_tree_free (self->samples);
  g_array_unref (self->markers);
  g_array_unref (self->counter_samples);
  g_ptr_array_unref (self->kept_arrays);
  g_hash_table_unref (self->string_fields);
  trc_arena_clear (&self->arena);
}

const TrcFormat trc_firefox_format = {
  .name = "firefox",
  .size = sizeof (TrcFirefoxSource),
  .locates_by_offset = TRUE,
  .recognise = recognise,
  .open = open_source,
  .read = read_source,
  .decode = decode,
  .hash_sample = hash_sample,
  .clear = clear_source,
};
