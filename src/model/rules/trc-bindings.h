/* Which rules act on the events of each signature. This is worked out once, before the passes, and
 * never changes. */

#pragma once

#include "model/derive/trc-event-summary.h"
#include "model/rules/trc-pass.h"
#include "model/rules/trc-rule-field.h"
#include "model/rules/trc-rules.h"
#include "model/rules/trc-template.h"

/* One rule, as it applies to one signature. */
typedef struct _TrcAction
{
  struct _TrcAction *next;
  const TrcRule *rule;
  const char *stem;        /* What the star stood for, interned; or NULL. */
  const TrcTemplate *name; /* These are NULL where the rule has none. */
  const TrcTemplate *row;
  const TrcTemplate *message;
  const TrcRuleField
      *fields;    /* By TrcRuleKey. NULL for the rule that pairs events by their roles. */
  guint index;    /* Among all actions. It rises along a signature's list. */
  TrcRuleKey key; /* The list of events that it is on. */

  /* Of a span rule. */
  guint is_end : 1;
  guint shares_stack : 1;     /* No end tells its stem from another. */
  guint is_closed_by_any : 1; /* It has its own stack, but an end without a stem closes it too. */
} TrcAction;

typedef struct
{
  TrcAction *actions;   /* In the order of the rules. */
  gint32 cpu;           /* That of the events, or TRC_CPU_NONE. */
  gboolean is_replaced; /* The engine makes the marks of the events, so they are none themselves. */
} TrcBinding;

typedef struct _TrcBindings TrcBindings;

/* @rules and @events must outlast it. */
TrcBindings *trc_bindings_new (const TrcRules *rules, const TrcEventSummary *events);
void trc_bindings_free (TrcBindings *self);

const TrcEventSummary *trc_bindings_get_events (const TrcBindings *self);
const TrcBinding *trc_bindings_get (const TrcBindings *self, guint32 signature_id);
guint trc_bindings_count_actions (const TrcBindings *self);

/* The first action of a signature whose rule is of @type, or NULL. */
const TrcAction *
trc_bindings_find (const TrcBindings *self, guint32 signature_id, TrcRuleType type);

/* Whether a rule of @type acts on any event. */
gboolean trc_bindings_has (const TrcBindings *self, TrcRuleType type);

/* Whether there is nothing for the passes to do. */
gboolean trc_bindings_is_empty (const TrcBindings *self);

/* Returns is_replaced, as a byte for each signature. */
guint8 *trc_bindings_list_replaced (const TrcBindings *self);

#define TRC_RULE_BIT(type) (1u << (type))

/* Returns a TrcPassUse for each signature: @use if a rule acts on it whose type is among the bits
 * of @types. */
guint8 *trc_bindings_list_uses (const TrcBindings *self, guint types, TrcPassUse use);

/* The field that the rule names under @key, or NULL. */
static inline const TrcField *
trc_action_find_field (const TrcAction *self, TrcRuleKey key, const TrcEvent *event)
{
  return self->fields[key].paths != NULL ? trc_rule_field_find (&self->fields[key], event) : NULL;
}

static inline gint64
trc_action_read_integer (const TrcAction *self,
                         TrcRuleKey key,
                         const TrcEvent *event,
                         gint64 fallback)
{
  return trc_field_get_integer (trc_action_find_field (self, key, event), fallback);
}

static inline TrcMoment
trc_action_get_moment (const TrcAction *self, const TrcReplayed *at, const TrcEvent *event)
{
  return (TrcMoment){ event->signature, at->time_ns, at->event, self->index };
}

/* The key of the field that must be equal in both events of a span. */
static inline TrcRuleKey
trc_action_get_match_key (const TrcAction *self)
{
  return self->is_end && self->rule->values[TRC_KEY_END_MATCH] != NULL ? TRC_KEY_END_MATCH
                                                                       : TRC_KEY_MATCH;
}

/* The templates that are filled from this side of a span, or NULL. */
static inline const TrcTemplate *
trc_action_get_own_name (const TrcAction *self)
{
  return self->is_end ? NULL : self->name;
}

static inline const TrcTemplate *
trc_action_get_own_row (const TrcAction *self)
{
  return self->is_end == (self->rule->scope == TRC_WITHIN_ALL) ? self->row : NULL;
}

/* Whether @name fits one of @patterns. If @stem is not NULL, it is set to a copy of what the star
 * stood for, or to NULL. */
gboolean trc_match_event_name (char *const *patterns, const TrcName *name, char **stem);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcBindings, trc_bindings_free)
