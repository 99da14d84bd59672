/* Takes out of kept marks and events what they say about things that were not chosen: a context
 * switch names two threads, and a message on a bus carries the arguments of a call. */

#include <glib/gi18n.h>

#include "analysis/convert/trc-conversion-private.h"

/* In the message of a wait for a CPU, the name and id of a thread follow. */
#define HELD_BY " was held by "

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

/* A CPU's slice is called after its thread: "name 123". */
static gboolean
is_cpu_slice (const TrcModel *model, const TrcSignature *signature, gint64 *tid)
{
  const char *space = strrchr (signature->name->text, ' ');

  return trc_model_get_kind (model, signature) == TRC_MARK_SCHEDULER && space != NULL &&
         g_ascii_string_to_signed (space + 1, 10, 1, G_MAXINT64, tid, NULL);
}

static void
allow_thread (TrcRedactor *self, gint64 tid, const char *label)
{
  g_autofree char *id = g_strdup_printf (" %" G_GINT64_FORMAT, tid);
  const char *end = g_strrstr (label, id);

  g_hash_table_add (self->named_tids, trc_id_to_pointer (tid));
  g_hash_table_add (self->names,
                    end != NULL ? g_strndup (label, (gsize) (end - label)) : g_strdup (label));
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
      if (is_cpu_slice (self->model, mark.signature, &tid))
        allow_thread (self, tid, mark.signature->name->text);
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

  self->named_tids = g_hash_table_new (NULL, NULL);
  self->names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      if (choice->rows[i] == TRC_ROW_CHOSEN && row->track != NULL && row->track->tid != TRC_ID_NONE)
        allow_thread (self, row->track->tid, row->name);
    }

  if (g_hash_table_size (self->named_tids) == 0)
    allow_threads_of_slices (self, choice);
}

void
trc_redactor_clear (TrcRedactor *self)
{
  g_clear_pointer (&self->named_tids, g_hash_table_unref);
  g_clear_pointer (&self->names, g_hash_table_unref);
  g_string_free (self->name, TRUE);
  g_string_free (self->message, TRUE);
}

static gboolean
may_name (const TrcRedactor *self, gint64 tid)
{
  return self->named_tids == NULL || tid == 0 ||
         g_hash_table_contains (self->named_tids, trc_id_to_pointer (tid));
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
names_hidden_thread (const TrcRedactor *self, const TrcField *scope, const TrcField *member)
{
  gboolean is_comm = g_str_has_suffix (member->name, "comm");
  int n_before = is_comm ? (int) (strlen (member->name) - strlen ("comm")) : 0;

  if (self->named_tids == NULL || member->type != TRC_FIELD_STRING ||
      (!is_comm && !g_str_equal (member->name, "procname")))
    return FALSE;

  for (const char *letter = "tp"; *letter != '\0'; letter++)
    {
      g_autofree char *name = g_strdup_printf ("%.*s%cid", n_before, member->name, *letter);
      gint64 tid = trc_field_get_integer (trc_field_get_member (scope, name), TRC_ID_NONE);

      if (tid != TRC_ID_NONE)
        return !may_name (self, tid);
    }

  return !g_hash_table_contains (self->names, member->string);
}

static void
clean_members (TrcRedactor *self, TrcField *scope, const TrcRole *role)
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
      else if (*name != '\0' &&
               (role->mark_kind != TRC_MARK_PROGRAM || g_str_equal (name, "common_comm")) &&
               names_hidden_thread (self, scope, member))
        trc_file_sink_withhold (self->sink, N_ ("Mentions of hidden threads"), blank (member));
      else
        clean_members (self, member, role);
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
    clean_members (self, event->scopes[scope], role);

  if (!trc_id_is_number (event->signature->track->pid))
    clean_text_id (event, "pid");
  if (!trc_id_is_number (event->signature->track->tid))
    clean_text_id (event, "tid");
}

const char *
trc_redactor_get_name (TrcRedactor *self, const TrcSignature *mark_signature)
{
  gint64 tid;

  if (self->named_tids == NULL || !is_cpu_slice (self->model, mark_signature, &tid) ||
      may_name (self, tid))
    return mark_signature->name->text;

  trc_file_sink_withhold (self->sink, N_ ("Mentions of hidden threads"), 1);
  g_string_printf (self->name, "Thread %" G_GINT64_FORMAT, tid);
  return self->name->str;
}

const char *
trc_redactor_get_message (TrcRedactor *self, const TrcMark *mark, const char *message)
{
  const char *holder = strstr (message, HELD_BY);
  const char *space = strrchr (message, ' ');
  gint64 tid;

  if (self->named_tids == NULL || mark->row->kind != TRC_ROW_KIND_STATES || holder == NULL ||
      !g_ascii_string_to_signed (space + 1, 10, 1, G_MAXINT64, &tid, NULL) || may_name (self, tid))
    return message;

  trc_file_sink_withhold (self->sink, N_ ("Mentions of hidden threads"), 1);
  g_string_printf (self->message, "%.*s" HELD_BY "Thread%s", (int) (holder - message), message,
                   space);
  return self->message->str;
}
