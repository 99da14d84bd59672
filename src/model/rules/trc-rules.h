/* Rules that give plain events a meaning: "these two are a span", "plot this field". The user's and
 * the built-in ones have one form, which docs/rules.md describes. A set of rules never changes. */

#pragma once

#include <gio/gio.h>

#include "ir/trc-role.h"

typedef enum
{
  TRC_RULE_SPAN,
  TRC_RULE_NAMES,
  TRC_RULE_COUNTER,
  TRC_RULE_HEAP,
  TRC_RULE_SWITCH,
  TRC_RULE_WAKEUP,
  TRC_RULE_MIGRATION,
  TRC_RULE_REASON,
  TRC_RULE_THREAD,
  TRC_RULE_BIRTH,
  TRC_RULE_EXIT,
  TRC_RULE_BINARY,
  TRC_RULE_SUMMARY,
  TRC_RULE_TRANSACTION,
  TRC_RULE_DELIVERY,
  TRC_RULE_REQUEST,
  TRC_N_RULE_TYPES,
} TrcRuleType;

typedef enum
{
  /* Lists of event names, each with at most one star. */
  TRC_KEY_EVENT,
  TRC_KEY_BEGIN,
  TRC_KEY_END,
  TRC_KEY_UNTIL,

  /* Lists of the names of threads, and of tables. */
  TRC_KEY_IDLE,
  TRC_KEY_TABLE,

  /* Templates. */
  TRC_KEY_NAME,
  TRC_KEY_ROW,
  TRC_KEY_MESSAGE,
  TRC_KEY_UNIT,

  /* Words. */
  TRC_KEY_SCOPE,
  TRC_KEY_KIND,
  TRC_KEY_NESTS,

  /* Lists of fields, of which the first that an event has is taken. */
  TRC_KEY_MATCH,
  TRC_KEY_END_MATCH,
  TRC_KEY_FIELD,
  TRC_KEY_POINTER,
  TRC_KEY_FREED,
  TRC_KEY_SIZE,
  TRC_KEY_COUNT,
  TRC_KEY_TID,
  TRC_KEY_PID,
  TRC_KEY_THREAD_NAME,
  TRC_KEY_PREVIOUS_TID,
  TRC_KEY_PREVIOUS_NAME,
  TRC_KEY_PREVIOUS_STATE,
  TRC_KEY_CPU,
  TRC_KEY_PARENT_TID,
  TRC_KEY_CLONE_FLAGS,
  TRC_KEY_BASE,
  TRC_KEY_PATH,
  TRC_KEY_RELOCATED,
  TRC_KEY_BUILD_ID,
  TRC_KEY_REPLY,
  TRC_KEY_FLAGS,
  TRC_KEY_INDEX,
  TRC_N_KEYS,
} TrcRuleKey;

/* Among which events a begin and its end are looked for. */
typedef enum
{
  TRC_WITHIN_THREAD,
  TRC_WITHIN_CPU,
  TRC_WITHIN_PROCESS,
  TRC_WITHIN_ALL,
} TrcRuleScope;

typedef struct
{
  TrcRuleType type;
  char *heading; /* As in its file, with the brackets. */
  char *title;
  gboolean is_built_in;
  char **values[TRC_N_KEYS]; /* NULL where a key is not given. A template is one string. */
  TrcRuleScope scope;
  int kind; /* A TrcMarkKind, or -1 for that of its events. */
  gboolean nests;
} TrcRule;

typedef struct
{
  char *text;       /* The user's rules, as given. */
  GPtrArray *rules; /* TrcRule: the user's, and then the built-in ones. */
} TrcRules;

/* @text may be "" for the built-in rules alone. Fails with a G_KEY_FILE_ERROR that names the rule.
 */
TrcRules *trc_rules_new (const char *text, GError **error);
TrcRules *trc_rules_new_from_file (GFile *file, GError **error);
TrcRules *trc_rules_ref (TrcRules *self);
void trc_rules_unref (TrcRules *self);

/* Returns the user's rules with one more. The arguments after @title are pairs of a key and a value
 * that is taken literally, and end with NULL; a pair whose value is NULL is left out. */
TrcRules *trc_rules_add (const TrcRules *self,
                         GError **error,
                         const char *type,
                         const char *title,
                         ...) G_GNUC_NULL_TERMINATED;

/* Whether a rule says that a mark of this name only sums up others. */
gboolean trc_rules_is_summary (const TrcRules *self, const char *name);

/* The word for a kind of mark, in rules and in JSON. */
const char *trc_mark_kind_get_name (TrcMarkKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcRules, trc_rules_unref)
