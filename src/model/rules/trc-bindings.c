#include "model/rules/trc-bindings.h"

#include "model/rules/trc-tuple-map.h"

/* Events whose source says that they begin or end a mark follow this rule. */
static const TrcRule role_rule = { TRC_RULE_SPAN, .is_built_in = TRUE, .kind = -1, .nests = TRUE };

struct _TrcBindings
{
  const TrcEventSummary *events;
  TrcBinding *by_signature;
  guint n_actions;
  guint types; /* The TRC_RULE_BIT of each action. */
  TrcArena actions;
  GStringChunk *stems;
  GHashTable *templates; /* By their text's address. */
  TrcTupleMap fields;
};

/* The fields of one rule in one event class. */
typedef struct
{
  TrcTuple key;
  gboolean are_located;
  TrcRuleField by_key[TRC_N_KEYS];
} Fields;

/* Which sides of a span rule a trace has. */
typedef struct
{
  TrcTuple key;
  gboolean has[2];
} Sides;

typedef struct
{
  TrcBindings *bindings;
  const TrcEventSummary *events;
  const GPtrArray *rules;
  TrcTupleMap *sides;
  GHashTable *closed_by_any; /* The rules that have an end without a stem. */
  GHashTable *closed_by_stem;
  GHashTable *scheduled_traces;
  GHashTable *scheduled_tracks; /* Those with switches that name no CPU. */
  guint n_own_rules;
} Binder;

gboolean
trc_match_event_name (char *const *patterns, const TrcName *name, char **stem)
{
  for (; *patterns != NULL; patterns++)
    {
      const char *star = strchr (*patterns, '*');
      gsize n_before = star != NULL ? (gsize) (star - *patterns) : 0;
      gsize n_after = star != NULL ? strlen (star + 1) : 0;
      gboolean is_equal = g_str_equal (*patterns, name->text);

      if (!is_equal && (star == NULL || name->length < n_before + n_after ||
                        strncmp (name->text, *patterns, n_before) != 0 ||
                        !g_str_has_suffix (name->text, star + 1)))
        continue;

      if (stem != NULL)
        *stem =
            is_equal ? NULL : g_strndup (name->text + n_before, name->length - n_before - n_after);
      return TRUE;
    }

  return FALSE;
}

static gboolean
match_name (const Binder *self, TrcRuleKey key, const TrcSignature *signature, TrcAction *action)
{
  g_autofree char *stem = NULL;

  if (action->rule->values[key] == NULL ||
      !trc_match_event_name (action->rule->values[key], signature->name, &stem))
    return FALSE;

  action->key = key;
  action->is_end = key == TRC_KEY_END;
  action->stem = stem != NULL ? g_string_chunk_insert_const (self->bindings->stems, stem) : NULL;
  return TRUE;
}

/* The built-in rules, which come last, are about the names of event classes. A format that names
 * each mark itself has already said what is a span. Requests are no marks, so no trace has. */
static guint
count_rules (const Binder *self, const TrcSignature *signature)
{
  if (self->events->roles[signature->id]->type == TRC_ROLE_OCCURRENCE)
    return self->rules->len;
  if (self->events->roles[signature->id]->is_settled)
    return self->n_own_rules;

  return g_strcmp0 (signature->name->text, signature->event_class->name) == 0 ? self->rules->len
                                                                              : self->n_own_rules;
}

static gboolean
match_rule (const Binder *self,
            const TrcRule *rule,
            const TrcSignature *signature,
            TrcAction *action)
{
  TrcRoleType role = self->events->roles[signature->id]->type;

  *action = (TrcAction){ .rule = rule };

  if (self->events->counts[signature->id] == 0 || rule->type == TRC_RULE_SUMMARY)
    return FALSE;
  if (rule->type == TRC_RULE_REQUEST)
    return role == TRC_ROLE_OCCURRENCE && signature->event_class->name != NULL &&
           g_strv_contains ((const char *const *) rule->values[TRC_KEY_EVENT],
                            signature->event_class->name);
  if ((role != TRC_ROLE_SPAN && (role != TRC_ROLE_NONE || rule->type == TRC_RULE_SPAN)) ||
      (rule->type == TRC_RULE_TRANSACTION && signature->track->tid == TRC_ID_NONE))
    return FALSE;

  return match_name (self, TRC_KEY_EVENT, signature, action) ||
         match_name (self, TRC_KEY_BEGIN, signature, action) ||
         match_name (self, TRC_KEY_END, signature, action) ||
         match_name (self, TRC_KEY_UNTIL, signature, action);
}

static Sides *
get_sides (const Binder *self, const TrcAction *action, const char *stem)
{
  return trc_tuple_map_get (
      self->sides, (TrcTuple){ action->rule, action->rule->nests ? (gint64) (guintptr) stem : 0 },
      sizeof (Sides));
}

static void
note_sides (const Binder *self, const TrcSignature *signature)
{
  TrcAction action;

  for (guint i = 0, n_rules = count_rules (self, signature); i < n_rules; i++)
    {
      if (!match_rule (self, self->rules->pdata[i], signature, &action))
        continue;

      if (action.rule->type == TRC_RULE_SWITCH)
        g_hash_table_add (self->scheduled_traces, signature->stream->trace);
      if (action.rule->type == TRC_RULE_SWITCH && signature->cpu == TRC_CPU_NONE &&
          signature->track->tid == TRC_ID_NONE)
        g_hash_table_add (self->scheduled_tracks, (gpointer) signature->track);
      get_sides (self, &action, action.stem)->has[action.is_end] = TRUE;

      /* An end without a stem goes with a begin of any. */
      if (action.stem != NULL && !action.is_end)
        get_sides (self, &action, NULL)->has[FALSE] = TRUE;
    }
}

/* An event called "timer_start" begins nothing in a trace that has no "timer_stop". */
static gboolean
has_other_side (const Binder *self, const TrcAction *action)
{
  return get_sides (self, action, action->stem)->has[!action->is_end] ||
         (!action->is_end && get_sides (self, action, NULL)->has[TRUE]);
}

static const TrcTemplate *
get_template (TrcBindings *self, const TrcRule *rule, TrcRuleKey key)
{
  char *text = rule->values[key] != NULL ? rule->values[key][0] : NULL;

  if (text == NULL)
    return NULL;
  if (!g_hash_table_contains (self->templates, text))
    g_hash_table_insert (self->templates, text, trc_template_new (text));
  return g_hash_table_lookup (self->templates, text);
}

static const TrcRuleField *
get_fields (TrcBindings *self, const TrcRule *rule, const TrcEventClass *event_class)
{
  Fields *fields = trc_tuple_map_get (
      &self->fields, (TrcTuple){ rule, (gint64) (guintptr) event_class }, sizeof *fields);

  for (int key = TRC_KEY_MATCH; key < TRC_N_KEYS && !fields->are_located; key++)
    fields->by_key[key] = trc_rule_field_locate (event_class, rule->values[key]);
  fields->are_located = TRUE;
  return fields->by_key;
}

static void
add_action (const Binder *self, const TrcSignature *signature, TrcAction action)
{
  TrcBindings *bindings = self->bindings;
  TrcAction **tail = &bindings->by_signature[signature->id].actions;

  action.index = bindings->n_actions++;
  action.name = get_template (bindings, action.rule, TRC_KEY_NAME);
  action.row = get_template (bindings, action.rule, TRC_KEY_ROW);
  action.message = get_template (bindings, action.rule, TRC_KEY_MESSAGE);
  bindings->types |= TRC_RULE_BIT (action.rule->type);
  if (action.rule != &role_rule)
    action.fields = get_fields (bindings, action.rule, signature->event_class);

  while (*tail != NULL)
    tail = &(*tail)->next;
  *tail = memcpy (trc_arena_alloc (&bindings->actions, sizeof action), &action, sizeof action);

  if (action.is_end)
    g_hash_table_add (action.stem != NULL ? self->closed_by_stem : self->closed_by_any,
                      (gpointer) action.rule);
}

/* Returns whether the engine's marks replace the signature's events. */
static gboolean
bind_signature (const Binder *self, const TrcSignature *signature)
{
  TrcBinding *binding = &self->bindings->by_signature[signature->id];
  TrcRoleType role = self->events->roles[signature->id]->type;
  gboolean is_paired = FALSE;
  TrcAction action;

  /* A small kernel, such as Zephyr, has one stream and does not number its CPU. */
  binding->cpu = g_hash_table_contains (self->scheduled_tracks, signature->track)
                     ? MAX (signature->cpu, 0)
                     : signature->cpu;

  if (role == TRC_ROLE_BEGIN || role == TRC_ROLE_END || role == TRC_ROLE_UNFINISHED ||
      self->events->roles[signature->id]->is_async)
    {
      add_action (self, signature,
                  (TrcAction){ .rule = &role_rule,
                               .is_end = role == TRC_ROLE_END,
                               .stem = signature->name->length > 0 || role != TRC_ROLE_END
                                           ? signature->name->text
                                           : NULL });
      return TRUE;
    }

  for (guint i = 0, n_rules = count_rules (self, signature); i < n_rules; i++)
    {
      if (!match_rule (self, self->rules->pdata[i], signature, &action))
        continue;

      if (action.rule->type == TRC_RULE_SPAN)
        {
          gboolean takes = action.rule->scope != TRC_WITHIN_ALL;

          if ((takes && is_paired) || !has_other_side (self, &action))
            continue;
          is_paired |= takes;
        }
      else if (action.rule->type == TRC_RULE_TRANSACTION && action.key != TRC_KEY_EVENT)
        {
          if (is_paired)
            continue;
          is_paired = TRUE;
        }

      add_action (self, signature, action);
    }

  /* Where the scheduler is traced, an event moves from its CPU to the thread that ran there. */
  return is_paired || (role == TRC_ROLE_SPAN && binding->cpu != TRC_CPU_NONE &&
                       g_hash_table_contains (self->scheduled_traces, signature->stream->trace));
}

static void
choose_stacks (const Binder *self, TrcBinding *binding)
{
  for (TrcAction *action = binding->actions; action != NULL; action = action->next)
    {
      gboolean has_own_stack = action->rule->nests && action->stem != NULL;

      action->shares_stack =
          !has_own_stack || !g_hash_table_contains (self->closed_by_stem, action->rule);
      action->is_closed_by_any =
          !action->shares_stack && g_hash_table_contains (self->closed_by_any, action->rule);
    }
}

TrcBindings *
trc_bindings_new (const TrcRules *rules, const TrcEventSummary *events)
{
  const GPtrArray *signatures = events->store->signatures;
  TrcBindings *self = g_new0 (TrcBindings, 1);
  g_auto (TrcTupleMap) sides = { trc_set_new (NULL) };
  g_autoptr (GHashTable) closed_by_any = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) closed_by_stem = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) scheduled_traces = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) scheduled_tracks = g_hash_table_new (NULL, NULL);
  Binder binder = { self,          events,         rules->rules,     &sides,
                    closed_by_any, closed_by_stem, scheduled_traces, scheduled_tracks };

  self->events = events;
  self->by_signature = g_new0 (TrcBinding, signatures->len);
  self->stems = g_string_chunk_new (4096);
  self->templates = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) trc_template_free);
  self->fields.set = trc_set_new (NULL);

  for (guint i = 0; i < rules->rules->len; i++)
    binder.n_own_rules += !((const TrcRule *) rules->rules->pdata[i])->is_built_in;

  for (guint i = 0; i < signatures->len; i++)
    note_sides (&binder, signatures->pdata[i]);
  for (guint i = 0; i < signatures->len; i++)
    self->by_signature[i].is_replaced = bind_signature (&binder, signatures->pdata[i]);
  for (guint i = 0; i < signatures->len; i++)
    choose_stacks (&binder, &self->by_signature[i]);

  return self;
}

void
trc_bindings_free (TrcBindings *self)
{
  trc_tuple_map_clear (&self->fields);
  g_hash_table_unref (self->templates);
  g_string_chunk_free (self->stems);
  trc_arena_clear (&self->actions);
  g_free (self->by_signature);
  g_free (self);
}

const TrcEventSummary *
trc_bindings_get_events (const TrcBindings *self)
{
  return self->events;
}

const TrcBinding *
trc_bindings_get (const TrcBindings *self, guint32 signature_id)
{
  return &self->by_signature[signature_id];
}

guint
trc_bindings_count_actions (const TrcBindings *self)
{
  return self->n_actions;
}

const TrcAction *
trc_bindings_find (const TrcBindings *self, guint32 signature_id, TrcRuleType type)
{
  const TrcAction *action = self->by_signature[signature_id].actions;

  while (action != NULL && action->rule->type != type)
    action = action->next;
  return action;
}

gboolean
trc_bindings_has (const TrcBindings *self, TrcRuleType type)
{
  return (self->types & TRC_RULE_BIT (type)) != 0;
}

/* Events are replaced only where some rule acts, if only on a switch. */
gboolean
trc_bindings_is_empty (const TrcBindings *self)
{
  return self->n_actions == 0;
}

guint8 *
trc_bindings_list_replaced (const TrcBindings *self)
{
  guint8 *is_replaced = g_new (guint8, self->events->store->signatures->len);

  for (guint i = 0; i < self->events->store->signatures->len; i++)
    is_replaced[i] = (guint8) self->by_signature[i].is_replaced;

  return is_replaced;
}

guint8 *
trc_bindings_list_uses (const TrcBindings *self, guint types, TrcPassUse use)
{
  guint8 *uses = g_new0 (guint8, self->events->store->signatures->len);

  for (guint i = 0; i < self->events->store->signatures->len; i++)
    for (const TrcAction *action = self->by_signature[i].actions; action != NULL;
         action = action->next)
      if (TRC_RULE_BIT (action->rule->type) & types)
        uses[i] = use;

  return uses;
}
