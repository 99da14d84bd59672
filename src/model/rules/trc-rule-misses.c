#include "model/rules/trc-rule-misses.h"

#include <glib/gi18n.h>

/* A field that a rule asks of the events on one of its sides. */
typedef struct
{
  char *const *paths;
  gboolean is_end;
  gboolean must_be_number;
} WantedField;

/* What has come of one rule. */
typedef struct
{
  gboolean is_bound[2]; /* By is_end: whether it acts on any signature. */
  GArray *missing;      /* WantedField, for those that no event has had so far. */
} Outcome;

typedef struct
{
  const TrcBindings *bindings;
  const TrcStore *store;
  GHashTable *paired_rules;
  TrcProblems *problems;
  GHashTable *outcomes; /* By TrcRule. */
  guint n_missing;
} Audit;

static void
free_outcome (gpointer data)
{
  g_array_unref (((Outcome *) data)->missing);
  g_free (data);
}

static GPtrArray *
list_fields (const TrcAction *action)
{
  GPtrArray *lists = g_ptr_array_new ();
  char **const *values = action->rule->values;

  /* These take each field from only some of their events. */
  if (action->rule->type == TRC_RULE_TRANSACTION || action->rule->type == TRC_RULE_DELIVERY)
    return lists;

  if (values[trc_action_get_match_key (action)] != NULL)
    g_ptr_array_add (lists, values[trc_action_get_match_key (action)]);
  for (int key = TRC_KEY_FIELD; key < TRC_N_KEYS; key++)
    if (values[key] != NULL)
      g_ptr_array_add (lists, values[key]);

  trc_template_list_fields (trc_action_get_own_name (action), lists);
  trc_template_list_fields (trc_action_get_own_row (action), lists);
  trc_template_list_fields (action->is_end ? NULL : action->message, lists);
  return lists;
}

static void
note_action (Audit *self, const TrcAction *action)
{
  const TrcRule *rule = action->rule;
  Outcome *outcome = g_hash_table_lookup (self->outcomes, rule);
  g_autoptr (GPtrArray) lists = NULL;

  if (outcome == NULL)
    {
      outcome = g_new0 (Outcome, 1);
      outcome->missing = g_array_new (FALSE, FALSE, sizeof (WantedField));
      g_hash_table_insert (self->outcomes, (gpointer) rule, outcome);
    }

  if (outcome->is_bound[action->is_end])
    return;

  outcome->is_bound[action->is_end] = TRUE;
  lists = list_fields (action);
  self->n_missing += lists->len;
  for (guint i = 0; i < lists->len; i++)
    g_array_append_vals (outcome->missing,
                         &(WantedField){ lists->pdata[i], action->is_end,
                                         lists->pdata[i] == rule->values[TRC_KEY_FIELD] },
                         1);
}

/* Strikes the fields that an event has off the lists. It is decoded only if one is asked of it. */
static void
look_for_fields (Audit *self, TrcEventId id, TrcEvent *event)
{
  const TrcBinding *binding =
      trc_bindings_get (self->bindings, trc_store_get_signature_id (self->store, id));
  gboolean is_read = FALSE;

  for (const TrcAction *action = binding->actions; action != NULL; action = action->next)
    {
      const Outcome *outcome = g_hash_table_lookup (self->outcomes, action->rule);

      for (guint i = outcome != NULL ? outcome->missing->len : 0; i-- > 0;)
        {
          const WantedField *wanted = &g_array_index (outcome->missing, WantedField, i);
          const TrcField *field;

          if (wanted->is_end != action->is_end)
            continue;

          if (!is_read)
            trc_store_read_event (self->store, id, event);
          is_read = TRUE;

          field = trc_find_first_field (event, wanted->paths);
          if (field != NULL && (!wanted->must_be_number || trc_field_is_number (field)))
            {
              g_array_remove_index (outcome->missing, i);
              self->n_missing--;
            }
        }
    }
}

/* The first event of each rule usually has all its fields, and the search then ends. */
static void
find_missing_fields (Audit *self, GCancellable *cancellable)
{
  g_auto (TrcEvent) event = { 0 };

  for (guint i = 0; i < self->store->n_chunks && !g_cancellable_is_cancelled (cancellable); i++)
    for (guint slot = 0; slot < self->store->chunks[i].length && self->n_missing > 0; slot++)
      if (self->store->chunks[i].times_ns[slot] != TRC_TIME_NONE)
        look_for_fields (self, trc_event_id_new (i, slot), &event);
}

static void
add_notice (const Audit *self, const TrcRule *rule, char *text)
{
  trc_problems_add_notice (self->problems, rule->heading, text, TRC_OFFSET_NONE);
  g_free (text);
}

static char *
join (char *const *names)
{
  return g_strjoinv (";", (char **) names);
}

static gboolean
has_name (const GPtrArray *signatures, char *const *patterns)
{

  for (guint i = 0; i < signatures->len; i++)
    if (trc_match_event_name (patterns, ((const TrcSignature *) signatures->pdata[i])->name, NULL))
      return TRUE;

  return FALSE;
}

/* Returns whether it reported any. A summary may be a mark that another rule made. */
static gboolean
report_missing_events (const Audit *self, const TrcRule *rule)
{
  const TrcStore *store = self->store;
  g_autoptr (GPtrArray) signatures = rule->type == TRC_RULE_SUMMARY
                                         ? trc_catalog_list_signatures (store->catalog)
                                         : g_ptr_array_ref (store->signatures);
  gboolean is_missing = FALSE;

  for (int key = TRC_KEY_EVENT; key <= TRC_KEY_END; key++)
    if (rule->values[key] != NULL && !has_name (signatures, rule->values[key]))
      {
        g_autofree char *names = join (rule->values[key]);

        add_notice (self, rule,
                    g_strdup_printf (_ ("A rule matched nothing: no event is called “%s”"), names));
        is_missing = TRUE;
      }

  return is_missing;
}

static void
report_field (const Audit *self, const TrcRule *rule, const WantedField *wanted)
{
  TrcRuleKey side = wanted->is_end ? TRC_KEY_END : TRC_KEY_BEGIN;
  g_autofree char *events = join (rule->values[rule->type == TRC_RULE_SPAN ? side : TRC_KEY_EVENT]);
  g_autofree char *fields = join (wanted->paths);

  add_notice (
      self, rule,
      g_strdup_printf (wanted->must_be_number
                           /* Translators: the names of a field and of an event. */
                           ? _ ("A rule needs a number in the field “%s”, which no event “%s” has")
                           /* Translators: the names of a field and of an event. */
                           : _ ("A rule names the field “%s”, which no event “%s” has"),
                       fields, events));
}

static void
report_rule (const Audit *self, const TrcRule *rule)
{
  const Outcome *outcome = g_hash_table_lookup (self->outcomes, rule);
  gboolean is_span = rule->type == TRC_RULE_SPAN;

  if (outcome == NULL && (report_missing_events (self, rule) || rule->type == TRC_RULE_SUMMARY))
    return;

  if (outcome == NULL || (is_span && !(outcome->is_bound[FALSE] && outcome->is_bound[TRUE])))
    add_notice (
        self, rule,
        g_strdup (_ ("A rule matched nothing: the trace or an earlier rule gives its events "
                     "another meaning, or their stars stand for different texts")));
  else if (is_span && !g_hash_table_contains (self->paired_rules, rule) &&
           outcome->missing->len == 0)
    /* Translators: do not translate the quoted words. */
    add_notice (
        self, rule,
        g_strdup (_ (
            "A rule matched nothing: no end follows a begin with the same “scope” and “match”")));

  for (guint i = 0; outcome != NULL && i < outcome->missing->len; i++)
    report_field (self, rule, &g_array_index (outcome->missing, WantedField, i));
}

void
trc_report_rule_misses (const TrcRules *rules,
                        const TrcBindings *bindings,
                        GHashTable *paired_rules,
                        TrcProblems *problems,
                        GCancellable *cancellable)
{
  g_autoptr (GHashTable) outcomes = g_hash_table_new_full (NULL, NULL, NULL, free_outcome);
  Audit self = { bindings, trc_bindings_get_events (bindings)->store, paired_rules, problems,
                 outcomes };

  for (guint i = 0; i < self.store->signatures->len; i++)
    for (const TrcAction *action = trc_bindings_get (bindings, i)->actions; action != NULL;
         action = action->next)
      if (!action->rule->is_built_in)
        note_action (&self, action);

  find_missing_fields (&self, cancellable);

  for (guint i = 0; i < rules->rules->len; i++)
    if (!((const TrcRule *) rules->rules->pdata[i])->is_built_in)
      report_rule (&self, rules->rules->pdata[i]);
}
