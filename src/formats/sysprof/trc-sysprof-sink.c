/* Writes a Sysprof capture. Marks and counters are written anew; any other frame of a capture is
 * copied, so that samples keep their symbols. An output without private parts copies only what was
 * chosen, and gets the symbols that this needs. */

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "capture/trc-capture-ending.h"
#include "capture/trc-capture-writer.h"
#include "formats/sysprof/trc-sysprof-private.h"
#include "formats/sysprof/trc-sysprof-sink-frames.h"
#include "formats/sysprof/trc-sysprof.h"
#include "ir/trc-field-text.h"
#include "ir/trc-wait.h"

#define WALL_CLOCK_KEY "capture_time"
#define MAX_NAME 39
#define MAX_GROUP 23
#define MAX_MESSAGE 65431
#define MAX_COUNTER_TEXT 31
#define MAX_DESCRIPTION 51
#define MAX_FIELD_CHARS 1000
#define MAX_EXACT_REAL (G_GINT64_CONSTANT (1) << 53)

typedef struct
{
  TrcFileSink parent;
  int fd;
  TraceryCaptureWriter *writer;
  gint64 begin_ns;
  gint64 end_ns;
  GHashTable *counter_ids;        /* By TrcSinkCounter. */
  GHashTable *process_names;      /* By pid, until a frame names the process. */
  GHashTable *thread_names;       /* By get_thread_key(). */
  TrcSysprofSymbolTable *symbols; /* NULL if the capture's own symbols are copied instead. */
} Sink;

static void
check (Sink *self, int status)
{
  if (status != 0)
    trc_file_sink_fail (&self->parent, status);
}

static gboolean
is_longer (const char *text, gsize limit)
{
  return text != NULL && strnlen (text, limit + 1) > limit;
}

static const TrcSysprofSource *
get_own_source (const TrcEvent *event)
{
  const TrcSource *source = event->signature->stream->trace->source;

  return source->format == &trc_sysprof_format ? (const TrcSysprofSource *) source : NULL;
}

static int
get_cpu (const TrcEvent *event)
{
  gint64 cpu = trc_field_get_integer (
      trc_field_get_member (event->scopes[TRC_SCOPE_COMMON_CONTEXT], "cpu"), event->signature->cpu);

  return cpu >= 0 && cpu <= G_MAXINT16 ? (int) cpu : -1;
}

/* Whether the payload says more than a mark's frame does. */
static gboolean
has_other_fields (const TrcEvent *event, const char *message)
{
  static const char *const of_frame[] = { "name", "group", "duration", "message", NULL };
  const TrcField *payload = event != NULL ? event->scopes[TRC_SCOPE_PAYLOAD] : NULL;
  const TrcField *member;

  for (guint i = 0; (member = trc_field_get_child (payload, i)) != NULL; i++)

    if (member->name != NULL && !g_strv_contains (of_frame, member->name) &&
        g_strcmp0 (trc_field_get_string (member, NULL), message) != 0)
      return TRUE;

  return FALSE;
}

/* A thread's group is cut before its id, which is all that tells it from its namesakes. */
static char *
shorten_group (const TrcSinkRow *row)
{
  g_autofree char *id = NULL;
  const char *end;

  if (row->tid == TRC_ID_NONE || !is_longer (row->name, MAX_GROUP))
    return NULL;

  id = g_strdup_printf (" %" G_GINT64_FORMAT, row->tid);
  g_utf8_validate_len (row->name, MAX_GROUP - strlen (id), &end);
  return g_strdup_printf ("%.*s%s", (int) (end - row->name), row->name, id);
}

static gint64
get_thread_key (gint64 pid, gint64 tid)
{
  return (gint64) ((guint64) pid << 32 | (guint32) tid);
}

static TrcCaptureThread
get_thread (const Sink *self, gint64 pid, gint64 tid)
{
  gint64 key = get_thread_key (pid, tid);

  return (TrcCaptureThread){ (gint32) pid, (gint32) tid,
                             g_hash_table_lookup (self->thread_names, &key) };
}

static void
add_plain_mark (Sink *self, const TrcSinkMark *mark, gboolean has_fields)
{
  TrcFileSink *sink = &self->parent;
  g_autofree char *group = shorten_group (mark->row);
  g_autofree char *fields =
      has_fields && *mark->message == '\0'
          ? trc_field_to_line (mark->event->scopes[TRC_SCOPE_PAYLOAD], MAX_FIELD_CHARS)
          : NULL;

  trc_file_sink_omit (sink, N_ ("Names of marks, cut at 39 bytes"),
                      is_longer (mark->name, MAX_NAME));
  trc_file_sink_omit (sink, N_ ("Marks whose row’s name is cut at 23 bytes"),
                      is_longer (mark->row->name, MAX_GROUP));
  trc_file_sink_omit (sink, N_ ("Messages, cut at 65,431 bytes"),
                      is_longer (mark->message, MAX_MESSAGE));
  trc_file_sink_omit (sink, N_ ("Marks whose fields are now the text of their message"),
                      fields != NULL);
  trc_file_sink_omit (sink, N_ ("Marks with fields that are left out"),
                      (has_fields && fields == NULL) ||
                          has_other_fields (mark->end_event, mark->message));
  trc_file_sink_omit (sink, N_ ("Open marks, which other viewers show as ending with the trace"),
                      mark->is_open);
  trc_file_sink_omit (sink, N_ ("Marks of a kernel or display, now like a program’s"),
                      mark->kind != TRC_MARK_PROGRAM);

  check (self, tracery_capture_writer_add_mark (
                   self->writer, mark->time.begin_ns,
                   mark->is_open ? TRC_SYSPROF_UNFINISHED_CPU : get_cpu (mark->event),
                   (gint32) mark->row->pid, trc_range_get_length (mark->time),
                   group != NULL ? group : mark->row->name, mark->name,
                   fields != NULL ? fields : mark->message));
}

/* Returns 0 unless @mark is the state of a thread, and says no more than that. */
static TrcCaptureState
find_bare_state (const TrcSinkMark *mark)
{
  gint64 tid = mark->row->tid_of_states;

  if (tid < 0 || tid > G_MAXINT32 || mark->is_open || mark->end_event != NULL ||
      *mark->message != '\0')
    return 0;

  for (TrcCaptureState state = TRC_CAPTURE_RUNNING; state < TRC_CAPTURE_N_STATES; state++)
    if (g_str_equal (mark->name, trc_sysprof_state_names[state]))
      return state;

  return 0;
}

static void
add_mark (TrcFileSink *sink, const TrcSinkMark *mark)
{
  Sink *self = (Sink *) sink;
  gboolean has_fields = has_other_fields (mark->event, mark->message);
  TrcCaptureState state = has_fields ? 0 : find_bare_state (mark);

  self->end_ns = MAX (self->end_ns, mark->time.end_ns);
  if (state != 0)
    check (self, trc_capture_writer_add_state (
                     self->writer, get_thread (self, mark->row->pid, mark->row->tid_of_states),
                     mark->time.begin_ns, mark->time.end_ns, state));
  else
    add_plain_mark (self, mark, has_fields);
}

static guint32
define_counter (Sink *self, const TrcSinkCounter *counter, gint64 time_ns)
{
  guint32 id = g_hash_table_size (self->counter_ids) + 1;
  TrcCaptureCounter named = { .category = { counter->category, strlen (counter->category) },
                              .name = { counter->row.name, strlen (counter->row.name) } };

  trc_file_sink_omit (&self->parent, N_ ("Counters whose name, category or description is cut"),
                      is_longer (counter->row.name, MAX_COUNTER_TEXT) ||
                          is_longer (counter->category, MAX_COUNTER_TEXT) ||
                          is_longer (counter->description, MAX_DESCRIPTION));
  trc_file_sink_omit (&self->parent, N_ ("Counters that lose their unit"),
                      counter->unit != NULL &&
                          !g_str_equal (counter->unit, trc_sysprof_counter_get_unit (&named)));

  g_hash_table_insert (self->counter_ids, (gpointer) counter, GUINT_TO_POINTER (id));
  check (self, tracery_capture_writer_define_counter (
                   self->writer, time_ns, (gint32) counter->row.pid, id, counter->has_reals,
                   counter->category, counter->row.name, counter->description));
  return id;
}

static void
add_sample (TrcFileSink *sink, const TrcSinkSample *sample)
{
  Sink *self = (Sink *) sink;
  const TrcSinkCounter *counter = sample->counter;
  guint32 id = GPOINTER_TO_UINT (g_hash_table_lookup (self->counter_ids, counter));
  gint32 pid = (gint32) counter->row.pid;

  if (id == 0)
    id = define_counter (self, counter, sample->time_ns);

  trc_file_sink_omit (sink, N_ ("Large integers in a counter of reals, rounded"),
                      counter->has_reals && !sample->is_real &&
                          (sample->integer > MAX_EXACT_REAL || sample->integer < -MAX_EXACT_REAL));

  self->end_ns = MAX (self->end_ns, sample->time_ns);
  check (self, counter->has_reals ? tracery_capture_writer_set_real (self->writer, sample->time_ns,
                                                                     pid, id, sample->real)
                                  : tracery_capture_writer_set_integer (
                                        self->writer, sample->time_ns, pid, id, sample->integer));
}

static void
add_flow (TrcFileSink *sink, const TrcSinkFlow *flow)
{
  trc_file_sink_omit (sink, N_ ("Flows, left out"), 1);
}

static void
add_task (TrcFileSink *sink, const TrcTrace *trace, const TrcTask *task)
{
  Sink *self = (Sink *) sink;
  gint64 key = get_thread_key (task->pid, task->tid);

  if (task->tid != TRC_ID_NONE)
    g_hash_table_insert (self->thread_names, g_memdup2 (&key, sizeof key), g_strdup (task->name));
  else if (task->name != NULL)
    g_hash_table_insert (self->process_names, GINT_TO_POINTER (task->pid), g_strdup (task->name));
}

/* The others are written anew. */
static gboolean
is_worth_copying (const TrcCaptureFrame *frame, gboolean is_background)
{
  switch (frame->type)
    {
    case TRC_CAPTURE_COUNTER_DEFINE:
    case TRC_CAPTURE_COUNTER_SET:
    case TRC_CAPTURE_MARK:
      return FALSE;
    case TRC_CAPTURE_METADATA:
      return !trc_capture_text_equal (trc_capture_frame_get_metadata_id (frame),
                                      TRC_REMARK_SAMPLER) &&
             !trc_capture_text_equal (trc_capture_frame_get_metadata_id (frame),
                                      TRC_FRAME_STATEMENT_KEY) &&
             !trc_capture_text_equal (trc_capture_frame_get_metadata_id (frame),
                                      TRC_SYSPROF_DAMAGED_ID);
    case TRC_CAPTURE_MAP:
    case TRC_CAPTURE_PROCESS:
    case TRC_CAPTURE_JITMAP:
    case TRC_CAPTURE_FILE_CHUNK:
    case TRC_CAPTURE_OVERLAY:
      return TRUE;
    default:
      return !is_background;
    }
}

/* Those of several captures would run together into one file. */
static gboolean
is_symbols_file (const TrcCaptureFrame *frame)
{
  return frame->type == TRC_CAPTURE_FILE_CHUNK &&
         (trc_capture_text_equal (trc_capture_frame_get_file_chunk (frame).path,
                                  TRC_OWN_SYMBOLS_PATH) ||
          trc_capture_text_equal (trc_capture_frame_get_file_chunk (frame).path,
                                  TRC_SYSPROF_SYMBOLS_PATH) ||
          trc_capture_text_equal (trc_capture_frame_get_file_chunk (frame).path,
                                  TRC_SYSPROF_SYMBOLS_PATH ".gz"));
}

/* Returns its addresses, or NULL if it has none or the capture's own symbols are copied. */
static guint64 *
note_stack (Sink *self, const TrcSinkEvent *event, const TrcField *stack)
{
  g_autofree TrcStackEntry *entries =
      self->symbols != NULL ? trc_profile_locate_stack (self->parent.profile, event->event, stack)
                            : NULL;

  return entries != NULL ? trc_sysprof_symbol_table_add_stack (
                               self->symbols, (gint32) event->row->pid, stack, entries)
                         : NULL;
}

static void
copy_frame (Sink *self, const TrcSysprofSource *source, const TrcSinkEvent *event)
{
  TrcCaptureFrame frame;
  int status;

  if (trc_capture_reader_read (&source->reader, event->message.locator, &frame) != TRC_CAPTURE_OK ||
      !is_worth_copying (&frame, event->is_background) ||
      (self->symbols != NULL && is_symbols_file (&frame)))
    return;

  frame.time_ns = event->event->clock.time_ns;
  frame.pid = (gint32) event->row->pid;

  if (self->parent.omits_private && event->is_background)
    {
      if (frame.type == TRC_CAPTURE_MAP)
        trc_sysprof_symbol_table_offer_map (self->symbols, &frame);
      return;
    }

  g_free (note_stack (self, event, trc_event_find_field (event->event, "stack")));
  if (frame.type == TRC_CAPTURE_PROCESS)
    g_hash_table_remove (self->process_names, GINT_TO_POINTER (frame.pid));

  status = self->parent.omits_private && frame.type == TRC_CAPTURE_DBUS_MESSAGE
               ? trc_sysprof_write_dbus_header (self->writer, &frame)
               : trc_capture_writer_copy_frame (self->writer, &frame);
  if (status == ENOTSUP)
    /* Translators: these frames are records in a Sysprof file, not pictures. */
    trc_file_sink_omit (&self->parent, N_ ("Frames of an unknown type, left out"), 1);
  else
    check (self, status);
}

static void
add_wait (Sink *self, const TrcSinkEvent *given, TrcCaptureStack stack, const guint64 *addresses)
{
  TrcWait wait = trc_event_get_wait (given->event);
  gboolean has_holder = wait.holder_tid > 0 && wait.holder_tid <= G_MAXINT32;
  gint64 begin_ns = given->event->clock.time_ns;
  gint64 end_ns = begin_ns + MIN (stack.size, TRC_TIME_LIMIT - begin_ns);

  /* Its process may have been given another id. */
  if (wait.holder_pid == given->event->signature->track->pid)
    wait.holder_pid = given->row->pid;

  self->end_ns = MAX (self->end_ns, end_ns);
  check (self,
         trc_capture_writer_add_wait (
             self->writer, get_thread (self, given->row->pid, stack.tid), begin_ns, end_ns,
             &(TrcCaptureWait){ wait.syscall, addresses, stack.depth, wait.is_idle,
                                has_holder ? (gint32) wait.holder_pid : 0,
                                has_holder ? (gint32) wait.holder_tid : 0, wait.holder_is_guess }));
}

/* Where the capture's own symbols are copied, its addresses stay as they are. */
static guint64 *
list_addresses (Sink *self, const TrcSinkEvent *given, const TrcField *stack)
{
  guint64 *addresses;

  if (self->symbols != NULL || stack == NULL)
    return note_stack (self, given, stack);

  addresses = g_new (guint64, stack->length + 1);
  for (guint i = 0; i < stack->length; i++)
    addresses[i] = stack->children[i].unsigned_value;
  return addresses;
}

/* For a wait, or a sample that comes from another format. */
static void
add_stack_sample (Sink *self, const TrcSinkEvent *given)
{
  const TrcEvent *event = given->event;
  const TrcField *stack = trc_event_find_field (event, given->role->stack_path);
  g_autofree guint64 *addresses = list_addresses (self, given, stack);
  gint64 period_ns = trc_event_get_sample_period (event);
  gint64 tid = trc_event_get_sample_tid (event);
  TrcCaptureFrame frame = { .time_ns = event->clock.time_ns,
                            .pid = (gint32) given->row->pid,
                            .cpu = (gint16) get_cpu (event) };
  TrcCaptureStack sample = {
    .depth = addresses != NULL ? stack->length : 0,
    .tid = tid >= G_MININT32 && tid <= G_MAXINT32 ? (gint32) tid : frame.pid,
    .address = (guint64) trc_field_get_integer (trc_event_find_field (event, "address"), 0),
    .size = trc_event_get_sample_weight (event, given->role),
  };

  trc_file_sink_omit (&self->parent, N_ ("Stack samples that lose their weight"),
                      given->role->unit == TRC_UNIT_SAMPLES && sample.size != 1);

  if (given->role->unit == TRC_UNIT_BYTES)
    check (self, trc_sysprof_write_allocation (self->writer, frame, sample, addresses));
  else if (given->role->unit == TRC_UNIT_BLOCKED)
    add_wait (self, given, sample, addresses);
  else if (period_ns > 0)
    check (self, trc_capture_writer_add_thread_sample (self->writer, frame.time_ns, frame.cpu,
                                                       (TrcCaptureThread){ frame.pid, sample.tid },
                                                       period_ns, addresses, sample.depth));
  else
    check (self,
           tracery_capture_writer_add_sample (self->writer, frame.time_ns, frame.cpu, frame.pid,
                                              sample.tid, addresses, sample.depth));
}

static int
get_severity (const char *name)
{
  for (int level = G_LOG_LEVEL_ERROR; level <= G_LOG_LEVEL_DEBUG; level *= 2)
    if (g_ascii_strcasecmp (name, trc_sysprof_get_severity_name ((guint) level)) == 0)
      return level;

  return G_LOG_LEVEL_MESSAGE;
}

static void
add_event (TrcFileSink *sink, const TrcSinkEvent *given)
{
  Sink *self = (Sink *) sink;
  const TrcEvent *event = given->event;
  gint64 time_ns = event->clock.time_ns;

  self->end_ns = MAX (self->end_ns, time_ns);

  /* A state or wait is no frame that could be copied. */
  if (time_ns != TRC_TIME_NONE && get_own_source (event) != NULL &&
      event->signature->event_class->id < TRC_SYSPROF_STATE)
    copy_frame (self, get_own_source (event), given);
  else if (time_ns != TRC_TIME_NONE && given->role->type == TRC_ROLE_LOG)
    check (self, tracery_capture_writer_add_log (
                     self->writer, time_ns, get_cpu (event), (gint32) given->row->pid,
                     get_severity (event->signature->name->text),
                     trc_field_get_string (trc_event_find_field (event, "domain"), ""),
                     trc_sink_event_get_message (given)));
  else if (time_ns != TRC_TIME_NONE && given->role->stack_path != NULL)
    add_stack_sample (self, given);
  else if (given->role->type == TRC_ROLE_PROCESS_NAME)
    g_hash_table_insert (self->process_names, GINT_TO_POINTER (given->row->pid),
                         g_strdup (trc_sink_event_get_message (given)));
  else if (!given->is_background &&
           !(time_ns == TRC_TIME_NONE && event->signature->event_class->is_generic &&
             given->role->type == TRC_ROLE_NONE))
    trc_file_sink_omit (sink, N_ ("Events that are no mark, sample or log, left out"), 1);
}

/* The date at which the output starts, if the first trace has one. */
static char *
dup_wall_clock (const Sink *self)
{
  const TrcTrace *trace = self->parent.traces->pdata[0];
  GVariant *stated = trc_attributes_lookup (&self->parent.environments[0], WALL_CLOCK_KEY);
  g_autoptr (GDateTime) start =
      stated != NULL && g_variant_is_of_type (stated, G_VARIANT_TYPE_STRING) &&
              trace->capture_begin_ns != TRC_TIME_NONE
          ? g_date_time_new_from_iso8601 (g_variant_get_string (stated, NULL), NULL)
          : NULL;
  g_autoptr (GDateTime) moved =
      start != NULL
          ? g_date_time_add (start, (self->begin_ns - trace->capture_begin_ns) / TRC_NS_PER_US)
          : NULL;

  return moved != NULL ? g_date_time_format (moved, "%Y-%m-%dT%H:%M:%S%:z") : NULL;
}

static void
write_entry (Sink *self, const char *key, const char *id)
{
  GVariant *value = trc_attributes_lookup (&self->parent.environments[0], key);

  if (value != NULL && g_variant_is_of_type (value, G_VARIANT_TYPE_STRING))
    check (self, tracery_capture_writer_add_metadata (self->writer, self->begin_ns, id,
                                                      g_variant_get_string (value, NULL)));
}

static void
describe_original (Sink *self)
{
  write_entry (self, TRC_FRAME_STATEMENT_KEY, TRC_FRAME_STATEMENT_KEY);
  write_entry (self, TRC_SYSPROF_SAMPLER_KEY, TRC_REMARK_SAMPLER);
  if (self->parent.is_damaged)
    check (self, tracery_capture_writer_add_metadata (self->writer, self->begin_ns,
                                                      TRC_SYSPROF_DAMAGED_ID, "1"));
}

static void
begin (TrcFileSink *sink)
{
  Sink *self = (Sink *) sink;
  g_autofree char *wall_clock = NULL;

  for (guint i = 0; i < sink->traces->len; i++)
    {
      const TrcAttributes *entries = &sink->environments[i];

      trc_file_sink_omit (sink, N_ ("Entries of the trace’s environment, left out"),
                          trc_attributes_get_length (entries) -
                              (trc_attributes_lookup (entries, WALL_CLOCK_KEY) != NULL) -
                              (trc_attributes_lookup (entries, TRC_SYSPROF_SAMPLER_KEY) != NULL) -
                              (trc_attributes_lookup (entries, TRC_FRAME_STATEMENT_KEY) != NULL));
    }

  self->begin_ns = self->end_ns = sink->begin_ns != TRC_TIME_NONE ? sink->begin_ns : 0;
  self->counter_ids = g_hash_table_new (NULL, NULL);
  self->process_names = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->thread_names = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);

  if (sink->omits_private || sink->traces->len != 1 ||
      ((const TrcTrace *) sink->traces->pdata[0])->shift_ns != 0 ||
      ((const TrcTrace *) sink->traces->pdata[0])->source->format != &trc_sysprof_format)
    self->symbols = trc_sysprof_symbol_table_new (sink->omits_private);

  if (sink->traces->len > 0)
    wall_clock = dup_wall_clock (self);

  self->fd = open (sink->path, O_WRONLY | O_CLOEXEC);
  if (self->fd >= 0)
    self->writer = tracery_capture_writer_new (self->fd, self->begin_ns, wall_clock);
  if (self->writer == NULL)
    trc_file_sink_fail (sink, errno);
}

static void
name_process (gpointer pid, gpointer name, gpointer user_data)
{
  Sink *self = user_data;

  check (self, tracery_capture_writer_add_process (self->writer, self->begin_ns,
                                                   GPOINTER_TO_INT (pid), name));
}

static void
end (TrcFileSink *sink)
{
  Sink *self = (Sink *) sink;

  if (self->writer != NULL)
    {
      describe_original (self);
      g_hash_table_foreach (self->process_names, name_process, self);
      if (self->symbols != NULL)
        check (self, trc_sysprof_symbol_table_write (self->symbols, self->writer, self->begin_ns));
      check (self, tracery_capture_writer_finish (self->writer, self->end_ns));
      tracery_capture_writer_unref (self->writer);
    }

  if (self->fd >= 0 && close (self->fd) != 0)
    trc_file_sink_fail (sink, errno);

  g_clear_pointer (&self->symbols, trc_sysprof_symbol_table_free);
  g_hash_table_unref (self->counter_ids);
  g_hash_table_unref (self->process_names);
  g_hash_table_unref (self->thread_names);
}

const TrcSinkFormat trc_sysprof_sink_format = {
  .name = "sysprof",
  .title = N_ ("Sysprof Capture"),
  .summary = N_ ("Marks with short names, counters and logs, for Sysprof"),
  .suffix = ".syscap",
  .size = sizeof (Sink),
  .loses_fields = TRUE,
  .copies_records = TRUE,
  .begin = begin,
  .add_mark = add_mark,
  .add_sample = add_sample,
  .add_flow = add_flow,
  .add_task = add_task,
  .add_event = add_event,
  .end = end,
};
