/* Takes out of kept marks and events what they say about things that were not chosen: a context
 * switch names two threads, and a message on a bus carries the arguments of a call. */

#include <glib/gi18n.h>

#include "analysis/convert/trc-conversion-private.h"
#include "model/trc-cpu-holders.h"

/* Converted traces may also have this form of a wait's message, in which the holder comes last. */
#define HELD_BY " was held by "

#define IDLE_TID 0

/* Fields that hold a command or its environment, whatever their event is. In any letter case. */
static const char *const command_fields[] = {
  "argv",     "cmdline", "cmd_line", "command_line", "commandline", "env",
  "env_vars", "envvars", "environ",  "environment",  "envp",        NULL,
};

/* These may also be a number or a verb, such as that of an ioctl, which then stays. */
static const char *const verb_fields[] = { "cmd", "command", NULL };

static gboolean
is_any_of (const char *const *names, const char *name)
{
  while (*names != NULL && g_ascii_strcasecmp (*names, name) != 0)
    names++;

  return *names != NULL;
}

static gboolean
holds_command (const TrcField *member, const char *name)
{
  return is_any_of (command_fields, name) ||
         (is_any_of (verb_fields, name) &&
          (trc_field_has_children (member) ||
           strchr (trc_field_get_string (member, ""), ' ') != NULL));
}

static const GPtrArray *
get_named (const TrcRedactor *self, gint64 tid)
{
  return g_hash_table_lookup (self->named, trc_id_to_pointer (tid));
}

static gboolean
may_name_thread (const TrcRedactor *self, const TrcThread *thread)
{
  const GPtrArray *threads = get_named (self, thread->tid);

  return threads != NULL && g_ptr_array_find ((GPtrArray *) threads, thread, NULL);
}

/* Whether @tid, in @event, stands for a thread that may be named. Another may have had the id
 * earlier or later, or on another machine. */
static gboolean
may_name_tid (const TrcRedactor *self, gint64 tid, const TrcEvent *event)
{
  const GPtrArray *threads = get_named (self, tid);
  gint64 time_ns = event->clock.time_ns;

  for (guint i = 0; threads != NULL && i < threads->len; i++)
    {
      const TrcThread *thread = threads->pdata[i];

      if (thread->process->machine == event->signature->stream->machine &&
          (thread->generation == 0 || time_ns >= thread->life.begin_ns) &&
          (time_ns <= thread->life.end_ns || !g_hash_table_contains (self->succeeded, thread)))
        return TRUE;
    }

  return tid == IDLE_TID;
}

static void
allow_thread (TrcRedactor *self, const TrcThread *thread)
{
  GPtrArray *threads = (GPtrArray *) get_named (self, thread->tid);

  if (may_name_thread (self, thread))
    return;

  if (threads == NULL)
    g_hash_table_insert (self->named, trc_id_to_pointer (thread->tid),
                         threads = g_ptr_array_new ());

  g_ptr_array_add (threads, (gpointer) thread);
  if (thread->name != NULL)
    g_hash_table_add (self->names, thread->name);
}

static gboolean
is_cpu_slice (const TrcModel *model, const TrcSignature *signature)
{
  return trc_model_get_kind (model, signature) == TRC_MARK_SCHEDULER &&
         signature->track->tid == TRC_ID_NONE;
}

/* Notes whose slice the marks of one event hold: a switch begins both a slice and its thread's
 * running state. Where threads with one id and name share a signature, one that may be named wins.
 */
static void
find_slice_thread (TrcRedactor *self, const TrcDerivedMark *marks, guint n_marks)
{
  const TrcModel *model = self->model;
  const TrcThread *thread = NULL, **slot = NULL;

  for (guint i = 0; i < n_marks; i++)
    {
      guint32 id = marks[i].signature_id;

      if (trc_model_get_state (model, id) == TRC_THREAD_RUNNING)
        thread = model->rows_by_signature[id]->thread;
      else if (is_cpu_slice (model, model->marks.store->signatures->pdata[id]))
        slot = &self->slice_threads[id];
    }

  if (thread != NULL && slot != NULL && *slot != thread &&
      (*slot == NULL || may_name_thread (self, thread)))
    *slot = thread;
}

static void
find_slice_threads (TrcRedactor *self)
{
  const GArray *derived = self->model->marks.derived;
  const TrcDerivedMark *marks = (const TrcDerivedMark *) derived->data;

  self->slice_threads = g_new0 (const TrcThread *, self->model->marks.store->signatures->len);

  for (guint first = 0, end = 0; first < derived->len; first = end)
    {
      while (end < derived->len && marks[end].event == marks[first].event)
        end++;
      find_slice_thread (self, marks + first, end - first);
    }
}

/* A filter that keeps the row of no thread is not about threads, so it hides none that it keeps a
 * slice of. */
static void
allow_threads_of_slices (TrcRedactor *self, const TrcChoice *choice)
{
  const TrcMarks *marks = &self->model->marks;
  g_autofree guint8 *is_seen = g_new0 (guint8, marks->store->signatures->len + 1);
  gint64 tid;

  for (guint i = 0; i < self->model->n_marks; i++)
    {
      TrcMark mark = trc_model_get_mark (self->model, i);

      if (is_seen[mark.signature->id] || !trc_choice_has_mark (choice, mark.id))
        continue;

      is_seen[mark.signature->id] = TRUE;
      if (self->slice_threads[mark.signature->id] != NULL)
        allow_thread (self, self->slice_threads[mark.signature->id]);
      else if (is_cpu_slice (self->model, mark.signature) &&
               trc_read_labelled_tid (mark.signature->name->text, &tid) &&
               get_named (self, tid) == NULL)
        g_hash_table_insert (self->named, trc_id_to_pointer (tid), g_ptr_array_new ());
    }
}

/* A kernel still mentions a thread after its exit, so it keeps its id until another gets that. */
static void
find_succeeded (TrcRedactor *self)
{
  self->succeeded = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->model->threads->len; i++)
    {
      const TrcThread *later = self->model->threads->pdata[i];
      const GPtrArray *named = later->generation > 0 ? get_named (self, later->tid) : NULL;

      for (guint k = 0; named != NULL && k < named->len; k++)
        if (((const TrcThread *) named->pdata[k])->generation < later->generation)
          g_hash_table_add (self->succeeded, named->pdata[k]);
    }
}

void
trc_redactor_init (TrcRedactor *self,
                   const TrcConversion *conversion,
                   const TrcChoice *choice,
                   TrcFileSink *sink)
{
  const TrcModel *model = trc_document_get_model (conversion->document);

  *self = (TrcRedactor){ model, sink, .name = g_string_new (NULL), .message = g_string_new (NULL) };
  if (!sink->omits_private || !choice->is_partial)
    return;

  self->named = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  self->names = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      if (choice->rows[i] == TRC_ROW_CHOSEN && row->thread != NULL)
        allow_thread (self, row->thread);
    }

  find_slice_threads (self);

  if (g_hash_table_size (self->named) == 0)
    allow_threads_of_slices (self, choice);
  find_succeeded (self);
}

void
trc_redactor_clear (TrcRedactor *self)
{
  g_clear_pointer (&self->named, g_hash_table_unref);
  g_clear_pointer (&self->names, g_hash_table_unref);
  g_clear_pointer (&self->succeeded, g_hash_table_unref);
  g_free (self->slice_threads);
  g_string_free (self->name, TRUE);
  g_string_free (self->message, TRUE);
}

/* Whether @signature is that of a CPU's slice whose thread may not be named. Sets @tid if so. */
static gboolean
is_hidden_slice (const TrcRedactor *self, const TrcSignature *signature, gint64 *tid)
{
  const TrcThread *thread = self->slice_threads[signature->id];

  if (thread == NULL)
    return is_cpu_slice (self->model, signature) &&
           trc_read_labelled_tid (signature->name->text, tid) && get_named (self, *tid) == NULL;

  *tid = thread->tid;
  return !may_name_thread (self, thread);
}

/* Writes a stand-in for a thread's label to @buffer, between @n_kept bytes of @text and @rest. */
static const char *
replace_label (TrcRedactor *self,
               GString *buffer,
               const char *text,
               gsize n_kept,
               gint64 tid,
               const char *rest)
{
  trc_file_sink_withhold (self->sink, N_ ("Mentions of hidden threads"), 1);
  g_string_printf (buffer, "%.*sThread %" G_GINT64_FORMAT "%s", (int) n_kept, text, tid, rest);
  return buffer->str;
}

const char *
trc_redactor_get_name (TrcRedactor *self, const TrcSignature *mark_signature)
{
  gint64 tid;

  return self->named != NULL && is_hidden_slice (self, mark_signature, &tid)
             ? replace_label (self, self->name, "", 0, tid, "")
             : mark_signature->name->text;
}

/* @holder is the thread that @message speaks of, or NULL if only the message tells. */
static const char *
hide_holder (TrcRedactor *self, const char *message, const TrcThread *holder)
{
  const char *rest = g_strrstr (message, TRC_HELD_THE_CPU), *held_by = strstr (message, HELD_BY);
  g_autofree char *label =
      rest != NULL ? g_strndup (message, (gsize) (rest - message)) : g_strdup (held_by);
  gint64 tid;

  if (label == NULL || !trc_read_labelled_tid (label, &tid) ||
      (holder != NULL ? may_name_thread (self, holder) : get_named (self, tid) != NULL))
    return message;

  return rest != NULL ? replace_label (self, self->message, "", 0, tid, rest)
                      : replace_label (self, self->message, message,
                                       (gsize) (held_by - message) + strlen (HELD_BY), tid, "");
}

const char *
trc_redactor_get_message (TrcRedactor *self, const TrcMark *mark, const char *message)
{
  /* A message that is a field of the event has been cleaned with that. */
  if (self->named == NULL || mark->row->kind != TRC_ROW_KIND_STATES ||
      (mark->id & TRC_MARK_DERIVED) == 0)
    return message;

  return hide_holder (self, message, trc_find_longest_holder (self->model, mark->id));
}

/* In a converted trace, the name of a slice and the message of a wait are fields too. */
static void
clean_labels (TrcRedactor *self, TrcEvent *event, TrcField *field)
{
  const char *text;

  for (guint i = 0; field != NULL && trc_field_has_children (field) && i < field->length; i++)
    clean_labels (self, event, &field->children[i]);

  if (field == NULL || field->type != TRC_FIELD_STRING)
    return;

  text = g_str_equal (field->string, event->signature->name->text) &&
                 is_cpu_slice (self->model, event->signature)
             ? trc_redactor_get_name (self, event->signature)
             : hide_holder (self, field->string, NULL);
  if (!g_str_equal (text, field->string))
    trc_field_set_string (field, &event->arena, text, strlen (text));
}

/* Empties the texts in @field, and returns whether there were any. */
static gboolean
blank (TrcField *field)
{
  gboolean had_text = FALSE;

  if (field->type == TRC_FIELD_STRING || field->type == TRC_FIELD_BLOB)
    {
      had_text = field->length > 0;
      field->string = "";
      field->length = 0;
    }

  for (guint i = 0; trc_field_has_children (field) && i < field->length; i++)
    had_text |= blank (&field->children[i]);

  return had_text;
}

/* A kernel puts "next_tid" or "next_pid" beside "next_comm". */
static gboolean
names_hidden_thread (const TrcRedactor *self,
                     const TrcEvent *event,
                     const TrcField *scope,
                     const TrcField *member)
{
  gboolean is_comm = g_str_has_suffix (member->name, "comm");
  int n_before = is_comm ? (int) (strlen (member->name) - strlen ("comm")) : 0;

  if (self->named == NULL || member->type != TRC_FIELD_STRING ||
      (!is_comm && !g_str_equal (member->name, "procname")))
    return FALSE;

  for (const char *letter = "tp"; *letter != '\0'; letter++)
    {
      g_autofree char *name = g_strdup_printf ("%.*s%cid", n_before, member->name, *letter);
      gint64 tid = trc_field_get_integer (trc_field_get_member (scope, name), TRC_ID_NONE);

      if (tid != TRC_ID_NONE)
        return !may_name_tid (self, tid, event);
    }

  return !g_hash_table_contains (self->names, member->string);
}

static void
clean_members (TrcRedactor *self, const TrcEvent *event, TrcField *scope, const TrcRole *role)
{
  for (guint i = 0; trc_field_has_children (scope) && i < scope->length; i++)
    {
      TrcField *member = &scope->children[i];
      const char *name = member->name != NULL ? member->name : "";

      if (holds_command (member, name))
        trc_file_sink_withhold (self->sink, N_ ("Fields with a command or its environment"),
                                blank (member));
      else if (member->type == TRC_FIELD_STRING && g_str_equal (name, "snapshot"))
        trc_file_sink_withhold (self->sink, N_ ("Screenshots"), blank (member));
      else if (member->type == TRC_FIELD_BLOB && role->type == TRC_ROLE_OCCURRENCE)
        trc_file_sink_withhold (self->sink, N_ ("Bodies of messages"), blank (member));
      else if (g_str_equal (name, "body") && role->type == TRC_ROLE_OCCURRENCE)
        blank (member); /* It is counted with the bytes that it was read from. */
      else if (*name != '\0' &&
               (role->mark_kind != TRC_MARK_PROGRAM || g_str_equal (name, "common_comm")) &&
               names_hidden_thread (self, event, scope, member))
        trc_file_sink_withhold (self->sink, N_ ("Mentions of hidden threads"), blank (member));
      else
        clean_members (self, event, member, role);
    }
}

/* An id that is text is a name, and may be a whole command. */
static void
clean_text_id (TrcEvent *event, const char *member)
{
  TrcField *id =
      (TrcField *) trc_field_get_member (event->scopes[TRC_SCOPE_COMMON_CONTEXT], member);
  g_autofree char *name = NULL;

  if (id == NULL || id->type != TRC_FIELD_STRING)
    return;

  name = *member == 'p' ? trc_dup_shareable_process_name (id->string, FALSE)
                        : trc_dup_shareable_thread_name (id->string);
  trc_field_set_string (id, &event->arena, name != NULL ? name : "",
                        name != NULL ? strlen (name) : 0);
}

void
trc_redactor_clean_event (TrcRedactor *self, TrcEvent *event)
{
  const TrcRole *role;

  if (!self->sink->omits_private)
    return;

  role = trc_role_table_lookup (self->model->roles, event->signature);
  for (int scope = TRC_SCOPE_COMMON_CONTEXT; scope < TRC_N_SCOPES; scope++)
    {
      clean_members (self, event, event->scopes[scope], role);
      if (self->named != NULL && role->mark_kind == TRC_MARK_SCHEDULER)
        clean_labels (self, event, event->scopes[scope]);
    }

  if (!trc_id_is_number (event->signature->track->pid))
    clean_text_id (event, "pid");
  if (!trc_id_is_number (event->signature->track->tid))
    clean_text_id (event, "tid");
}
