/* Says which of the user's rules found nothing, and what was missing. */

#include <glib/gi18n.h>

#include "model/rules/trc-story-private.h"

/* A list of fields that a rule asks of the events on one of its sides. */
typedef struct
{
  char *const *paths;
  gboolean is_end;
  gboolean must_be_number;
} Wish;

struct _TrcRuleRecord
{
  gboolean is_bound[2]; /* By is_end: whether any signature has a step of the rule. */
  gboolean has_paired;
  GArray *wishes; /* Those that no event has met so far. */
};

static void
free_record (gpointer data)
{
  g_array_unref (((TrcRuleRecord *) data)->wishes);
  g_free (data);
}

GHashTable *
trc_rule_records_new (void)
{
  return g_hash_table_new_full (NULL, NULL, NULL, free_record);
}

void
trc_story_watch_step (TrcStory *self, TrcStep *step)
{
  const TrcRule *rule = step->rule;
  g_autoptr (GPtrArray) lists = NULL;

  step->record = g_hash_table_lookup (self->records, rule);
  if (step->record == NULL)
    {
      step->record = g_new0 (TrcRuleRecord, 1);
      step->record->wishes = g_array_new (FALSE, FALSE, sizeof (Wish));
      g_hash_table_insert (self->records, (gpointer) rule, step->record);
    }

  if (step->record->is_bound[step->is_end])
    return;

  step->record->is_bound[step->is_end] = TRUE;
  lists = trc_step_list_paths (step);
  for (guint i = 0; i < lists->len; i++)
    g_array_append_vals (
        step->record->wishes,
        &(Wish){ lists->pdata[i], step->is_end, lists->pdata[i] == rule->values[TRC_KEY_FIELD] },
        1);
}

void
trc_story_note_fields (TrcStory *self, const TrcStep *step)
{
  GArray *wishes = step->record->wishes;

  for (guint i = wishes->len; i-- > 0;)
    {
      const Wish *wish = &g_array_index (wishes, Wish, i);
      const TrcField *field =
          wish->is_end == step->is_end ? trc_story_find_field (self, wish->paths) : NULL;

      if (field != NULL && (!wish->must_be_number || trc_field_is_number (field)))
        g_array_remove_index (wishes, i);
    }
}

void
trc_step_note_pair (const TrcStep *step)
{
  if (step->record != NULL)
    step->record->has_paired = TRUE;
}

gboolean
trc_step_awaits_pair (const TrcStep *step)
{
  return step->record != NULL && !step->record->has_paired;
}

static void
add_notice (const TrcStory *self, const TrcRule *rule, char *text)
{
  trc_problems_add_notice (self->builder->model->problems, rule->heading, text, TRC_OFFSET_NONE);
  g_free (text);
}

static char *
join (char *const *names)
{
  return g_strjoinv (";", (char **) names);
}

static gboolean
has_name (TrcStory *self, const GPtrArray *signatures, char *const *patterns)
{
  const char *stem;

  for (guint i = 0; i < signatures->len; i++)
    if (trc_story_match_name (self, patterns, ((const TrcSignature *) signatures->pdata[i])->name,
                              &stem))
      return TRUE;

  return FALSE;
}

/* Returns whether it reported any. A summary may be a mark that another rule made. */
static gboolean
report_missing_events (TrcStory *self, const TrcRule *rule)
{
  const TrcStore *store = self->builder->store;
  g_autoptr (GPtrArray) signatures = rule->type == TRC_RULE_SUMMARY
                                         ? trc_catalog_list_signatures (store->catalog)
                                         : g_ptr_array_ref (store->signatures);
  gboolean is_missing = FALSE;

  for (int key = TRC_KEY_EVENT; key <= TRC_KEY_END; key++)
    if (rule->values[key] != NULL && !has_name (self, signatures, rule->values[key]))
      {
        g_autofree char *names = join (rule->values[key]);

        add_notice (self, rule,
                    g_strdup_printf (_ ("A rule matched nothing: no event is called “%s”"), names));
        is_missing = TRUE;
      }

  return is_missing;
}

static void
report_wish (const TrcStory *self, const TrcRule *rule, const Wish *wish)
{
  TrcRuleKey side = wish->is_end ? TRC_KEY_END : TRC_KEY_BEGIN;
  g_autofree char *events = join (rule->values[rule->type == TRC_RULE_SPAN ? side : TRC_KEY_EVENT]);
  g_autofree char *fields = join (wish->paths);

  add_notice (
      self, rule,
      g_strdup_printf (wish->must_be_number
                           /* Translators: the names of a field and of an event. */
                           ? _ ("A rule needs a number in the field “%s”, which no event “%s” has")
                           /* Translators: the names of a field and of an event. */
                           : _ ("A rule names the field “%s”, which no event “%s” has"),
                       fields, events));
}

static void
report_rule (TrcStory *self, const TrcRule *rule)
{
  const TrcRuleRecord *record = g_hash_table_lookup (self->records, rule);
  gboolean is_span = rule->type == TRC_RULE_SPAN;

  if (record == NULL && (report_missing_events (self, rule) || rule->type == TRC_RULE_SUMMARY))
    return;

  if (record == NULL || (is_span && !(record->is_bound[FALSE] && record->is_bound[TRUE])))
    add_notice (
        self, rule,
        g_strdup (_ ("A rule matched nothing: the trace or an earlier rule gives its events "
                     "another meaning, or their stars stand for different texts")));
  else if (is_span && !record->has_paired && record->wishes->len == 0)
    /* Translators: do not translate the quoted words. */
    add_notice (
        self, rule,
        g_strdup (_ (
            "A rule matched nothing: no end follows a begin with the same “scope” and “match”")));

  for (guint i = 0; record != NULL && i < record->wishes->len; i++)
    report_wish (self, rule, &g_array_index (record->wishes, Wish, i));
}

void
trc_story_report_misses (TrcStory *self)
{
  const GPtrArray *rules = self->builder->model->rules->rules;

  for (guint i = 0; i < rules->len; i++)
    if (!((const TrcRule *) rules->pdata[i])->is_built_in)
      report_rule (self, rules->pdata[i]);
}
