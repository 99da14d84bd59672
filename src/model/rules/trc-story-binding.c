/* Works out, once for each signature, which rules apply to its events. */

#include "model/rules/trc-story-private.h"

/* Events whose source says that they begin or end a mark follow this rule. */
static const TrcRule role_rule = { TRC_RULE_SPAN, .kind = -1, .nests = TRUE };

/* Which sides of a span rule a trace has. */
typedef struct
{
  TrcStoryKey key;
  gboolean has[2];
} Sides;

typedef struct
{
  TrcStory *story;
  const GPtrArray *rules;
  TrcSet *sides;
  GHashTable *closed_by_any; /* The rules that have an end without a stem. */
  GHashTable *closed_by_stem;
  GHashTable *scheduled_traces;
  GHashTable *scheduled_tracks; /* Those with switches that name no CPU. */
  guint n_own_rules;
} Binder;

gboolean
trc_story_match_name (TrcStory *story,
                      char *const *patterns,
                      const TrcName *name,
                      const char **stem)
{
  for (; *patterns != NULL; patterns++)
    {
      const char *star = strchr (*patterns, '*');
      gsize n_before = star != NULL ? (gsize) (star - *patterns) : 0;
      gsize n_after = star != NULL ? strlen (star + 1) : 0;
      g_autofree char *middle = NULL;

      *stem = NULL;
      if (g_str_equal (*patterns, name->text))
        return TRUE;
      if (star == NULL || name->length < n_before + n_after ||
          strncmp (name->text, *patterns, n_before) != 0 ||
          !g_str_has_suffix (name->text, star + 1))
        continue;

      middle = g_strndup (name->text + n_before, name->length - n_before - n_after);
      *stem = g_string_chunk_insert_const (story->strings, middle);
      return TRUE;
    }

  return FALSE;
}

/* The built-in rules, which come last, are about the names of event classes. A format that names
 * each mark itself has already said what is a span. */
static guint
count_rules (const Binder *self, const TrcSignature *signature)
{
  if (self->story->builder->roles[signature->id]->is_settled)
    return self->n_own_rules;

  return g_strcmp0 (signature->name->text, signature->event_class->name) == 0 ? self->rules->len
                                                                              : self->n_own_rules;
}

static gboolean
match_rule (const Binder *self, const TrcRule *rule, const TrcSignature *signature, TrcStep *step)
{
  const TrcBuilder *builder = self->story->builder;
  TrcRoleType role = builder->roles[signature->id]->type;

  *step = (TrcStep){ .rule = rule };

  if (builder->counts[signature->id] == 0 || rule->type == TRC_RULE_SUMMARY ||
      (role != TRC_ROLE_SPAN && (role != TRC_ROLE_NONE || rule->type == TRC_RULE_SPAN)))
    return FALSE;
  if (rule->type != TRC_RULE_SPAN)
    return trc_story_match_name (self->story, rule->values[TRC_KEY_EVENT], signature->name,
                                 &step->stem);
  if (trc_story_match_name (self->story, rule->values[TRC_KEY_BEGIN], signature->name, &step->stem))
    return TRUE;

  step->is_end = TRUE;
  return trc_story_match_name (self->story, rule->values[TRC_KEY_END], signature->name,
                               &step->stem);
}

static Sides *
get_sides (const Binder *self, const TrcStep *step, const char *stem)
{
  return trc_story_get_entry (self->story, self->sides,
                              (TrcStoryKey){ step->rule, step->rule->nests ? stem : NULL },
                              sizeof (Sides));
}

static void
note_sides (const Binder *self, const TrcSignature *signature)
{
  TrcStep step;

  for (guint i = 0, n_rules = count_rules (self, signature); i < n_rules; i++)
    {
      if (!match_rule (self, self->rules->pdata[i], signature, &step))
        continue;

      if (step.rule->type == TRC_RULE_SWITCH)
        g_hash_table_add (self->scheduled_traces, signature->stream->trace);
      if (step.rule->type == TRC_RULE_SWITCH && signature->cpu == TRC_CPU_NONE &&
          signature->track->tid == TRC_ID_NONE)
        g_hash_table_add (self->scheduled_tracks, (gpointer) signature->track);
      get_sides (self, &step, step.stem)->has[step.is_end] = TRUE;

      /* An end without a stem goes with a begin of any. */
      if (step.stem != NULL && !step.is_end)
        get_sides (self, &step, NULL)->has[FALSE] = TRUE;
    }
}

/* An event called "timer_start" begins nothing in a trace that has no "timer_stop". */
static gboolean
has_other_side (const Binder *self, const TrcStep *step)
{
  return get_sides (self, step, step->stem)->has[!step->is_end] ||
         (!step->is_end && get_sides (self, step, NULL)->has[TRUE]);
}

static void
add_step (const Binder *self, const TrcSignature *signature, TrcStep step)
{
  TrcScript *script = &self->story->scripts[signature->id];
  TrcStep **tail = &script->steps;

  step.name = trc_story_get_template (self->story, step.rule, TRC_KEY_NAME);
  step.row = trc_story_get_template (self->story, step.rule, TRC_KEY_ROW);
  if (step.rule != &role_rule && !step.rule->is_built_in)
    trc_story_watch_step (self->story, &step);

  while (*tail != NULL)
    tail = &(*tail)->next;
  *tail = memcpy (trc_arena_alloc (&self->story->arena, sizeof step), &step, sizeof step);

  if (step.rule != &role_rule)
    trc_script_add_needs (script, signature, &step);
  if (step.is_end)
    g_hash_table_add (step.stem != NULL ? self->closed_by_stem : self->closed_by_any,
                      (gpointer) step.rule);
}

/* Returns whether the story makes the marks of the signature's events, in their place. */
static gboolean
bind_signature (const Binder *self, const TrcSignature *signature)
{
  TrcStory *story = self->story;
  TrcRoleType role = story->builder->roles[signature->id]->type;
  gboolean is_paired = FALSE;
  TrcStep step;

  /* A small kernel, such as Zephyr, has one stream and does not number its CPU. */
  story->scripts[signature->id].cpu =
      g_hash_table_contains (self->scheduled_tracks, signature->track) ? MAX (signature->cpu, 0)
                                                                       : signature->cpu;

  if (role == TRC_ROLE_BEGIN || role == TRC_ROLE_END || role == TRC_ROLE_UNFINISHED ||
      story->builder->roles[signature->id]->is_async)
    {
      add_step (self, signature,
                (TrcStep){ .rule = &role_rule,
                           .is_end = role == TRC_ROLE_END,
                           .stem = signature->name->length > 0 || role != TRC_ROLE_END
                                       ? signature->name->text
                                       : NULL });
      return TRUE;
    }

  for (guint i = 0, n_rules = count_rules (self, signature); i < n_rules; i++)
    {
      if (!match_rule (self, self->rules->pdata[i], signature, &step))
        continue;

      if (step.rule->type == TRC_RULE_SPAN)
        {
          gboolean takes = step.rule->scope != TRC_WITHIN_ALL;

          if ((takes && is_paired) || !has_other_side (self, &step))
            continue;
          is_paired |= takes;
        }

      add_step (self, signature, step);
    }

  /* Where the scheduler is traced, an event moves from its CPU to the thread that ran there. */
  return is_paired || (role == TRC_ROLE_SPAN && story->scripts[signature->id].cpu != TRC_CPU_NONE &&
                       g_hash_table_contains (self->scheduled_traces, signature->stream->trace));
}

void
trc_story_bind (TrcStory *story, guint8 *is_told)
{
  TrcBuilder *builder = story->builder;
  const GPtrArray *signatures = builder->store->signatures;
  g_autoptr (TrcSet) sides = trc_set_new (NULL);
  g_autoptr (GHashTable) closed_by_any = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) closed_by_stem = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) scheduled_traces = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) scheduled_tracks = g_hash_table_new (NULL, NULL);
  Binder self = { story,           builder->model->rules->rules,
                  sides,           closed_by_any,
                  closed_by_stem,  scheduled_traces,
                  scheduled_tracks };

  for (guint i = 0; i < self.rules->len; i++)
    self.n_own_rules += !((const TrcRule *) self.rules->pdata[i])->is_built_in;

  for (guint i = 0; i < signatures->len; i++)
    note_sides (&self, signatures->pdata[i]);

  for (guint i = 0; i < signatures->len; i++)
    {
      builder->is_taken[i] = bind_signature (&self, signatures->pdata[i]);
      is_told[i] = builder->is_taken[i] || story->scripts[i].steps != NULL;
    }

  for (guint i = 0; i < signatures->len; i++)
    for (TrcStep *step = story->scripts[i].steps; step != NULL; step = step->next)
      {
        gboolean has_own_stack = step->rule->nests && step->stem != NULL;

        step->shares_stack = !has_own_stack || !g_hash_table_contains (closed_by_stem, step->rule);
        step->is_closed_by_any =
            !step->shares_stack && g_hash_table_contains (closed_by_any, step->rule);
      }
}
