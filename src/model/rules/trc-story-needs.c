/* The fields that a signature's steps will ask for, so that other cores can read them beforehand.
 */

#include "model/rules/trc-story-private.h"

/* Any more are read when they are asked for. */
#define MAX_NEEDS 16

const TrcField *
trc_story_look_up (const TrcEvent *event, char *const *paths)
{
  const TrcField *field = NULL;

  for (; *paths != NULL && field == NULL; paths++)
    field = trc_event_lookup (event, *paths);

  return field;
}

/* Searches as trc_story_look_up() does, but in classes, for as long as they decide the matter. */
static TrcNeed
locate (const TrcEventClass *event_class, char *const *paths)
{
  for (char *const *path = paths; *path != NULL; path++)
    for (int scope = TRC_N_SCOPES - 1; scope >= 0; scope--)
      {
        const TrcFieldClass *parent = trc_event_class_get_scope (event_class, scope);

        if (parent == NULL)
          continue;
        if (parent->type != TRC_FIELD_STRUCTURE || **path == '\0' || strchr (*path, '.') != NULL)
          return (TrcNeed){ paths, FALSE, TRC_N_SCOPES };

        for (guint i = 0; i < parent->members->len; i++)
          if (g_str_equal (g_array_index (parent->members, TrcMemberClass, i).name, *path))
            return (TrcNeed){ paths, FALSE, scope, i };
      }

  return (TrcNeed){ paths, TRUE };
}

GPtrArray *
trc_step_list_paths (const TrcStep *step)
{
  GPtrArray *lists = g_ptr_array_new ();
  char **const *values = step->rule->values;

  if (trc_step_get_match_paths (step) != NULL)
    g_ptr_array_add (lists, (gpointer) trc_step_get_match_paths (step));
  for (int key = TRC_KEY_FIELD; key < TRC_N_KEYS; key++)
    if (values[key] != NULL)
      g_ptr_array_add (lists, values[key]);

  if (!step->is_end)
    trc_template_list_needs (step->name, lists);
  if (step->is_end == (step->rule->scope == TRC_WITHIN_ALL))
    trc_template_list_needs (step->row, lists);

  return lists;
}

void
trc_script_add_needs (TrcScript *script, const TrcSignature *signature, const TrcStep *step)
{
  g_autoptr (GPtrArray) lists = trc_step_list_paths (step);

  for (guint i = 0; i < lists->len; i++)
    {
      TrcNeed need = locate (signature->event_class, lists->pdata[i]);

      if (script->needs == NULL)
        script->needs = g_array_new (FALSE, FALSE, sizeof need);
      if (script->needs->len < MAX_NEEDS)
        g_array_append_val (script->needs, need);
    }
}

static const TrcField *
find (const TrcNeed *need, const TrcEvent *event)
{
  const TrcField *field = NULL;

  if (need->is_absent)
    return NULL;
  if (need->scope != TRC_N_SCOPES)
    field = trc_field_unwrap (trc_field_get_child (event->scopes[need->scope], need->member));

  return field != NULL ? field : trc_story_look_up (event, need->paths);
}

const TrcField *
trc_needs_copy_fields (const GArray *needs, const TrcEvent *event, TrcArena *arena)
{
  TrcField *copies = trc_arena_alloc (arena, needs->len * sizeof *copies);

  for (guint i = 0; i < needs->len; i++)
    {
      const TrcField *field = find (&g_array_index (needs, TrcNeed, i), event);

      if (field == NULL)
        continue;

      copies[i] = *field;
      copies[i].name = NULL;
      if (field->type == TRC_FIELD_STRING)
        copies[i].string = memcpy (trc_arena_alloc (arena, (gsize) field->length + 1),
                                   field->string, field->length);
    }

  return copies;
}
