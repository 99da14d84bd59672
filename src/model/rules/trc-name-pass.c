/* A name may be made of earlier names, so here the events are decoded as they are applied. */

#include "model/rules/trc-name-pass.h"

#define MAX_BUILD_ID 64

typedef struct
{
  const TrcBindings *bindings;
  TrcNameTable *names;
} NamePass;

static void
add_name (TrcNameTable *names,
          const TrcAction *action,
          const TrcEvent *event,
          const TrcMoment *at,
          TrcArena *arena)
{
  const TrcField *field = trc_action_find_field (action, TRC_KEY_MATCH, event);
  const TrcField *other = trc_action_find_field (action, TRC_KEY_FIELD, event);
  char *const *tables = action->rule->values[TRC_KEY_TABLE];
  char *own_table[] = { action->rule->title, NULL };

  if (field == NULL)
    return;

  for (char *const *table = tables != NULL ? tables : own_table; *table != NULL; table++)
    if (other != NULL)
      trc_name_table_add_alias (names, at, trc_hash_title (*table), trc_field_to_match_key (field),
                                trc_field_to_match_key (other));
    else if (action->name != NULL)
      trc_name_table_add (
          names, at, trc_hash_title (*table), trc_field_to_match_key (field),
          trc_template_expand (action->name, action->stem, event, names, at, arena));
}

static char *
dup_build_id (const TrcField *field)
{
  GString *digits = g_string_new (NULL);

  for (guint i = 0; i < MIN (field->length, MAX_BUILD_ID); i++)
    g_string_append_printf (digits, "%02x",
                            field->type == TRC_FIELD_BLOB ? field->blob[i]
                                                          : (guint8) trc_field_get_integer (
                                                                trc_field_get_child (field, i), 0));

  return g_string_free (digits, FALSE);
}

static void
add_binary (TrcNameTable *names,
            const TrcAction *action,
            const TrcEvent *event,
            const TrcMoment *at)
{
  guint64 base = (guint64) trc_action_read_integer (action, TRC_KEY_BASE, event, 0);
  const char *path =
      trc_field_get_string (trc_action_find_field (action, TRC_KEY_PATH, event), NULL);
  const TrcField *build_id = trc_action_find_field (action, TRC_KEY_BUILD_ID, event);

  if (path != NULL)
    trc_name_table_add_binary (names, at, path, base,
                               (guint64) trc_action_read_integer (action, TRC_KEY_SIZE, event, 0),
                               trc_action_read_integer (action, TRC_KEY_RELOCATED, event, 1) != 0);

  if (build_id != NULL)
    {
      g_autofree char *digits = dup_build_id (build_id);

      trc_name_table_set_build_id (names, at, base, digits);
    }
}

static void
apply (gpointer state, const TrcReplayed *events, const gconstpointer *records, guint n_events)
{
  const NamePass *self = state;
  g_auto (TrcEvent) event = { 0 };

  for (const TrcReplayed *at = events; at < events + n_events; at++)
    {
      trc_store_read_event (trc_bindings_get_events (self->bindings)->store, at->event, &event);

      for (const TrcAction *action = trc_bindings_get (self->bindings, at->signature_id)->actions;
           action != NULL; action = action->next)
        {
          TrcMoment moment = trc_action_get_moment (action, at, &event);

          if (action->rule->type == TRC_RULE_NAMES)
            add_name (self->names, action, &event, &moment, &event.arena);
          else if (action->rule->type == TRC_RULE_BINARY)
            add_binary (self->names, action, &event, &moment);
        }
    }
}

TrcNameTable *
trc_run_name_pass (const TrcBindings *bindings, GCancellable *cancellable)
{
  g_autofree guint8 *uses = trc_bindings_list_uses (
      bindings, TRC_RULE_BIT (TRC_RULE_NAMES) | TRC_RULE_BIT (TRC_RULE_BINARY), TRC_PASS_APPLY);
  NamePass self = { bindings, trc_name_table_new () };

  trc_pass_run (
      &(TrcPass){ trc_bindings_get_events (bindings)->store, uses, .apply = apply, .state = &self },
      cancellable);
  return self.names;
}
