#include "model/rules/trc-rule-field.h"

#include "base/trc-hash.h"
#include "ir/trc-field-text.h"

const TrcField *
trc_find_first_field (const TrcEvent *event, char *const *paths)
{
  const TrcField *field = NULL;

  for (; *paths != NULL && field == NULL; paths++)
    field = trc_event_lookup (event, *paths);

  return field;
}

static gboolean
are_plain (char *const *paths)
{
  for (; *paths != NULL; paths++)
    if (**paths == '\0' || strchr (*paths, '.') != NULL)
      return FALSE;

  return TRUE;
}

/* Searches in the same order, but in the class, for as long as that decides the matter. */
TrcRuleField
trc_rule_field_locate (const TrcEventClass *event_class, char *const *paths)
{
  for (char *const *path = paths; path != NULL && *path != NULL; path++)
    for (int scope = TRC_N_SCOPES - 1; scope >= 0; scope--)
      {
        const TrcFieldClass *parent = trc_event_class_get_scope (event_class, scope);

        if (parent == NULL)
          continue;
        if (parent->type != TRC_FIELD_STRUCTURE || **path == '\0' || strchr (*path, '.') != NULL)
          return (TrcRuleField){ paths, TRC_N_SCOPES, .is_plain = are_plain (paths) };

        for (guint i = 0; i < parent->members->len; i++)
          if (g_str_equal (g_array_index (parent->members, TrcMemberClass, i).name, *path))
            return (TrcRuleField){ paths, scope, i };
      }

  return (TrcRuleField){ NULL };
}

const TrcField *
trc_rule_field_find (const TrcRuleField *self, const TrcEvent *event)
{
  const TrcField *field = NULL;

  if (self->paths == NULL)
    return NULL;
  if (self->is_plain)
    return trc_event_find_member (event, (const char *const *) self->paths);
  if (self->scope != TRC_N_SCOPES)
    field = trc_field_unwrap (trc_field_get_child (event->scopes[self->scope], self->member));

  return field != NULL ? field : trc_find_first_field (event, self->paths);
}

gint64
trc_field_to_match_key (const TrcField *field)
{
  g_autofree char *text = NULL;

  if (field == NULL || field->type == TRC_FIELD_SIGNED || field->type == TRC_FIELD_UNSIGNED)
    return trc_field_get_integer (field, 0);

  text = trc_field_to_line (field, G_MAXUINT16);
  return (gint64) trc_key_add_text (1, text, strlen (text));
}
