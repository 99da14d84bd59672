#include "document/stored/trc-choice-record.h"

#include <glib/gi18n.h>

#include "base/trc-key-file.h"

static const char *const kind_names[TRC_N_CHOICE_KINDS] = { "rule", "frame-mark", "frame-budget",
                                                            "offset" };

TrcChoiceRecord *
trc_choice_record_new (TrcChoiceKind kind, const char *name, const char *value, const TrcPart *part)
{
  TrcChoiceRecord choice = { kind, g_strdup (name), g_strdup (value), g_file_get_uri (part->file),
                             g_strdup (trc_content_get_prefix (part->content)) };

  return g_atomic_rc_box_dup (sizeof choice, &choice);
}

TrcChoiceRecord *
trc_choice_record_ref (const TrcChoiceRecord *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

static void
clear_choice (gpointer data)
{
  TrcChoiceRecord *self = data;

  g_free (self->name);
  g_free (self->value);
  g_free (self->location);
  g_free (self->prefix);
}

void
trc_choice_record_unref (TrcChoiceRecord *self)
{
  g_atomic_rc_box_release_full (self, clear_choice);
}

gint64
trc_choice_record_get_ns (const TrcChoiceRecord *self)
{
  return g_ascii_strtoll (self->value, NULL, 10);
}

gboolean
trc_choice_record_holds_for (const TrcChoiceRecord *self, const GPtrArray *parts, guint index)
{
  const TrcPart *part = parts->pdata[index], *first = parts->pdata[0];
  g_autofree char *location = self->kind == TRC_CHOICE_RULE ? g_file_get_uri (part->file) : NULL;

  if (self->kind == TRC_CHOICE_RULE)
    return g_str_equal (self->location, location) ||
           trc_content_begins_with (part->content, self->prefix);

  if (self->kind == TRC_CHOICE_OFFSET)
    return index > 0 && trc_content_begins_with (part->content, self->prefix) &&
           trc_content_begins_with (first->content, self->name);

  return index == 0 && trc_content_begins_with (part->content, self->prefix);
}

static TrcChoiceKind
read_kind (GKeyFile *file, const char *group, GError **error)
{
  g_autofree char *name = trc_record_dup_text (file, group, "kind", error);

  for (int kind = 0; kind < TRC_N_CHOICE_KINDS; kind++)
    if (name == NULL || g_str_equal (name, kind_names[kind]))
      return (TrcChoiceKind) kind;

  g_set_error (error, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_DAMAGED,
               _ ("“%s” is not a kind of choice"), name);
  return TRC_CHOICE_RULE;
}

static gpointer
read_choice (GKeyFile *file, const char *group, GError **error)
{
  g_autoptr (TrcChoiceRecord) self = g_atomic_rc_box_new0 (TrcChoiceRecord);
  g_autoptr (TrcRules) rules = NULL;

  self->kind = read_kind (file, group, error);
  self->name = trc_record_dup_text (file, group, "name", error);
  self->location = trc_record_dup_text (file, group, "location", error);
  self->prefix = trc_record_dup_text (file, group, "prefix", error);

  /* The name of a mark may end in a space. */
  if (*error == NULL && trc_key_file_check_end (file, group, "value", error))
    self->value = g_key_file_get_string (file, group, "value", error);

  if (self->kind == TRC_CHOICE_FRAME_BUDGET || self->kind == TRC_CHOICE_OFFSET)
    trc_record_get_number (file, group, "value",
                           self->kind == TRC_CHOICE_OFFSET ? -TRC_TIME_LIMIT : 1, TRC_TIME_LIMIT,
                           error);
  else if (self->kind == TRC_CHOICE_RULE && *error == NULL)
    rules = trc_rules_new (self->value, error);

  return *error == NULL ? g_steal_pointer (&self) : NULL;
}

static void
write_choice (gconstpointer record, GKeyFile *file, const char *group)
{
  const TrcChoiceRecord *self = record;

  g_key_file_set_string (file, group, "kind", kind_names[self->kind]);
  g_key_file_set_string (file, group, "name", self->name);
  g_key_file_set_string (file, group, "value", self->value);
  g_key_file_set_string (file, group, "location", self->location);
  g_key_file_set_string (file, group, "prefix", self->prefix);
}

static int
compare_choices (gconstpointer data_a, gconstpointer data_b, gpointer user_data)
{
  const TrcChoiceRecord *a = data_a, *b = data_b;
  int order = (int) a->kind - (int) b->kind;

  if (order == 0)
    order = strcmp (a->name, b->name);
  if (order == 0)
    order = strcmp (a->location, b->location);

  return order != 0 ? order : strcmp (a->prefix, b->prefix);
}

const TrcRecordKind trc_choice_record_kind = {
  "Tracery Choices", "choice",        read_choice,
  write_choice,      compare_choices, (GDestroyNotify) trc_choice_record_unref,
};
