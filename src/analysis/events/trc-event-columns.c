/* Finds the columns of a kind of event. */

#include "analysis/events/trc-event-columns.h"

#include <glib/gi18n.h>

#include "analysis/events/trc-field-words.h"
#include "base/trc-text.h"

#define SAMPLE_SIZE 2000
#define MAX_DEPTH 4
#define MAX_CHARS 80

/* The message is long, so it follows the first fields, but it must not be far out of sight. */
#define FIELDS_BEFORE_MESSAGE 3

typedef struct
{
  TrcEventColumn column;
  gboolean has_value;
  gboolean says_something; /* More than that it is false, or how many bytes it has. */
} Candidate;

typedef struct
{
  GArray *candidates;
  const char *path[MAX_DEPTH + 1];
  const TrcField *message;
  gboolean varies;    /* Another event of the kind may have other fields. */
  gboolean overflows; /* A field found no column. */
} Survey;

static void
clear_column (gpointer data)
{
  TrcEventColumn *column = data;

  g_free (column->title);
  g_strfreev (column->path);
}

static Candidate *
ensure_candidate (Survey *self)
{
  Candidate added = { { TRC_COLUMN_FIELD, .is_number = TRUE } };

  for (guint i = 0; i < self->candidates->len; i++)
    {
      Candidate *candidate = &g_array_index (self->candidates, Candidate, i);

      if (g_strv_equal ((const char *const *) candidate->column.path, self->path))
        return candidate;
    }

  if (self->candidates->len == TRC_MAX_FIELD_COLUMNS)
    {
      self->overflows = TRUE;
      return NULL;
    }

  added.column.path = g_strdupv ((char **) self->path);
  g_array_append_val (self->candidates, added);
  return &g_array_index (self->candidates, Candidate, self->candidates->len - 1);
}

static void
note_value (Survey *self, const TrcField *value)
{
  Candidate *candidate = ensure_candidate (self);
  g_autofree char *text = candidate != NULL ? trc_field_to_words (value, MAX_CHARS) : NULL;
  TrcEventColumn *column;

  if (candidate == NULL || value->type == TRC_FIELD_NULL)
    return;

  column = &candidate->column;
  column->n_chars = MAX (column->n_chars, (guint) MIN (g_utf8_strlen (text, -1), MAX_CHARS));
  column->is_message |= value == self->message;
  column->is_number &= trc_field_is_number (value) && value->field_class->mappings == NULL;
  column->number_type = value->field_class->type == TRC_FIELD_DYNAMIC ||
                                (candidate->has_value && column->number_type != value->type)
                            ? TRC_FIELD_REAL
                            : value->type;

  candidate->has_value = TRUE;
  candidate->says_something |= value->type == TRC_FIELD_BOOLEAN ? value->boolean
                               : value->type == TRC_FIELD_BLOB
                                   ? trc_is_text (value->blob, MIN (value->length, MAX_CHARS))
                                   : *text != '\0';
}

static void
survey (Survey *self, const TrcField *structure, guint depth)
{
  self->varies |= structure->field_class->type == TRC_FIELD_DYNAMIC;

  for (guint i = 0; i < structure->length; i++)
    {
      const TrcField *member = &structure->children[i], *value = trc_field_unwrap (member);

      self->varies |= value != member;
      self->path[depth] = member->name != NULL ? member->name : "";
      self->path[depth + 1] = NULL;

      if (value != NULL && value->type == TRC_FIELD_STRUCTURE && depth + 1 < MAX_DEPTH)
        survey (self, value, depth + 1);
      else if (value != NULL)
        note_value (self, value);
    }
}

static const char *
get_last_name (const TrcEventColumn *column)
{
  return column->path[g_strv_length (column->path) - 1];
}

/* A field goes by its own name, unless another has that too. */
static char *
dup_title (const GArray *candidates, const TrcEventColumn *column)
{
  g_autofree char *path = g_strjoinv (".", column->path);
  guint n_namesakes = 0;

  for (guint i = 0; i < candidates->len; i++)
    n_namesakes += g_str_equal (get_last_name (&g_array_index (candidates, Candidate, i).column),
                                get_last_name (column));

  return trc_text_to_line (n_namesakes > 1 ? path : get_last_name (column), MAX_CHARS);
}

static void
add_column (GArray *columns, TrcEventColumnType type, const char *title, guint n_chars)
{
  TrcEventColumn column = { type, g_strdup (title), NULL, n_chars, type != TRC_COLUMN_REST };

  g_array_append_val (columns, column);
}

static void
insert_field (GArray *columns, guint index, const GArray *candidates, const Candidate *candidate)
{
  TrcEventColumn column = candidate->column;

  column.title = dup_title (candidates, &column);
  column.is_number &= candidate->has_value;
  g_array_insert_val (columns, index, column);
}

static void
add_fields (GArray *columns, const GArray *candidates)
{
  const Candidate *all = (const Candidate *) candidates->data;
  guint message_index = columns->len + FIELDS_BEFORE_MESSAGE;

  for (guint i = 0; i < candidates->len; i++)
    if (all[i].says_something && !all[i].column.is_message)
      insert_field (columns, columns->len, candidates, &all[i]);
  for (guint i = 0; i < candidates->len; i++)
    if (all[i].says_something && all[i].column.is_message)
      insert_field (columns, MIN (columns->len, message_index), candidates, &all[i]);
  for (guint i = 0; i < candidates->len; i++)
    if (!all[i].says_something)
      insert_field (columns, columns->len, candidates, &all[i]);
}

/* It also notes whether @events are of several classes. */
static void
add_common_columns (GArray *columns, const TrcStore *store, const GArray *events, Survey *found)
{
  const TrcEventClass *first = NULL;
  gboolean has_pid = FALSE, has_tid = FALSE, has_duration = FALSE;

  for (guint i = 0; i < events->len; i++)
    {
      const TrcSignature *signature =
          trc_store_get_signature (store, g_array_index (events, TrcEventId, i));

      first = first != NULL ? first : signature->event_class;
      found->varies |= signature->event_class != first;
      has_duration |= trc_store_get_duration (store, g_array_index (events, TrcEventId, i)) > 0;
      has_pid |= signature->track->pid >= 0;
      has_tid |= signature->track->tid >= 0;
    }

  if (has_duration)
    add_column (columns, TRC_COLUMN_DURATION, _ ("Duration"), 9);
  if (has_pid)
    add_column (columns, TRC_COLUMN_PID, _ ("PID"), 7);
  if (has_tid)
    add_column (columns, TRC_COLUMN_TID, _ ("TID"), 7);
}

TrcEventColumns *
trc_event_columns_new (const TrcModel *model, const TrcEventKind *kind, GCancellable *cancellable)
{
  g_autoptr (GArray) events = trc_list_events_of_kind (model, TRC_SELECT_ALL, kind, cancellable);
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  g_auto (TrcEvent) event = { 0 };
  TrcEventColumns *self = g_atomic_rc_box_new0 (TrcEventColumns);
  guint n_sampled = MIN (events->len, SAMPLE_SIZE);
  Survey found = { candidates };

  for (guint i = 0; i < n_sampled && !g_cancellable_is_cancelled (cancellable); i++)
    {
      trc_store_read_event (
          model->marks.store,
          g_array_index (events, TrcEventId, (guint64) i * events->len / n_sampled), &event);
      found.message = trc_event_find_field (
          &event, trc_role_table_lookup (model->roles, event.signature)->message_path);

      if (event.scopes[TRC_SCOPE_PAYLOAD] != NULL &&
          event.scopes[TRC_SCOPE_PAYLOAD]->type == TRC_FIELD_STRUCTURE)
        survey (&found, event.scopes[TRC_SCOPE_PAYLOAD], 0);
    }

  self->kind = *kind;
  self->all = g_array_new (FALSE, FALSE, sizeof (TrcEventColumn));
  g_array_set_clear_func (self->all, clear_column);

  add_column (self->all, TRC_COLUMN_TIME, _ ("Time"), 13);
  add_common_columns (self->all, model->marks.store, events, &found);
  add_fields (self->all, candidates);
  if (found.overflows || (found.varies && n_sampled < events->len))
    add_column (self->all, TRC_COLUMN_REST, _ ("Other Fields"), found.overflows ? MAX_CHARS : 0);

  return self;
}

TrcEventColumns *
trc_event_columns_ref (TrcEventColumns *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer self)
{
  g_array_unref (((TrcEventColumns *) self)->all);
}

void
trc_event_columns_unref (TrcEventColumns *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
