#include "model/rules/trc-rules.h"

#include <glib/gi18n.h>

#include "base/trc-key-file.h"
#include "base/trc-small-file.h"
#include "model/trc-rules-resources.h"

#define MAX_FILE_MIB 1

/* Each rule is tried on each name of a trace, and a template is filled for each event. */
#define MAX_RULES 1000
#define MAX_VALUE_LENGTH 4096

#define KEY(name) (G_GUINT64_CONSTANT (1) << TRC_KEY_##name)

static const char *const key_names[] = {
  "event",
  "begin",
  "end",
  "until",
  "idle",
  "table",
  "name",
  "row",
  "message",
  "unit",
  "scope",
  "kind",
  "nests",
  "match",
  "end-match",
  "field",
  "pointer",
  "freed",
  "size",
  "count",
  "tid",
  "pid",
  "thread-name",
  "previous-tid",
  "previous-name",
  "previous-state",
  "cpu",
  "parent-tid",
  "clone-flags",
  "base",
  "path",
  "relocated",
  "build-id",
  "reply",
  "flags",
  "index",
  NULL,
};

G_STATIC_ASSERT (G_N_ELEMENTS (key_names) == TRC_N_KEYS + 1);

static const char *const type_names[] = { "span",    "names",       "counter",   "heap",
                                          "switch",  "wakeup",      "migration", "reason",
                                          "thread",  "birth",       "exit",      "binary",
                                          "summary", "transaction", "delivery",  "request",
                                          NULL };
static const char *const scope_names[] = { "thread", "cpu", "process", "all", NULL };
static const char *const kind_names[] = { "program", "scheduler", "syscall", "interrupt",
                                          "kernel",  "display",   NULL };
static const char *const truth_names[] = { "false", "true", NULL };

static const struct
{
  guint64 needed;
  guint64 optional;
} type_keys[TRC_N_RULE_TYPES] = {
  [TRC_RULE_SPAN] = { KEY (BEGIN) | KEY (END), KEY (NAME) | KEY (ROW) | KEY (MESSAGE) |
                                                   KEY (SCOPE) | KEY (KIND) | KEY (NESTS) |
                                                   KEY (MATCH) | KEY (END_MATCH) },
  [TRC_RULE_NAMES] = { KEY (EVENT) | KEY (MATCH), KEY (NAME) | KEY (FIELD) | KEY (TABLE) },
  [TRC_RULE_COUNTER] = { KEY (EVENT) | KEY (FIELD), KEY (NAME) | KEY (UNIT) | KEY (PID) },
  [TRC_RULE_HEAP] = { KEY (EVENT), KEY (POINTER) | KEY (FREED) | KEY (SIZE) | KEY (COUNT) },
  [TRC_RULE_SWITCH] = { KEY (EVENT), KEY (TID) | KEY (PREVIOUS_TID) | KEY (IDLE) |
                                         KEY (THREAD_NAME) | KEY (PREVIOUS_NAME) |
                                         KEY (PREVIOUS_STATE) },
  [TRC_RULE_WAKEUP] = { KEY (EVENT) | KEY (TID), KEY (CPU) },
  [TRC_RULE_MIGRATION] = { KEY (EVENT) | KEY (TID) | KEY (CPU), 0 },
  [TRC_RULE_REASON] = { KEY (EVENT) | KEY (TID), 0 },
  [TRC_RULE_THREAD] = { KEY (EVENT) | KEY (TID), KEY (PID) | KEY (THREAD_NAME) },
  [TRC_RULE_BIRTH] = { KEY (EVENT) | KEY (TID),
                       KEY (PID) | KEY (THREAD_NAME) | KEY (PARENT_TID) | KEY (CLONE_FLAGS) },
  [TRC_RULE_EXIT] = { KEY (EVENT) | KEY (TID), 0 },
  [TRC_RULE_BINARY] = { KEY (EVENT) | KEY (BASE),
                        KEY (SIZE) | KEY (PATH) | KEY (RELOCATED) | KEY (BUILD_ID) },
  [TRC_RULE_SUMMARY] = { KEY (EVENT), 0 },
  [TRC_RULE_TRANSACTION] = { KEY (BEGIN) | KEY (END) | KEY (MATCH) | KEY (REPLY),
                             KEY (FLAGS) | KEY (TID) | KEY (EVENT) | KEY (FIELD) },
  [TRC_RULE_DELIVERY] = { KEY (BEGIN) | KEY (END) | KEY (MATCH) | KEY (NAME),
                          KEY (END_MATCH) | KEY (INDEX) | KEY (EVENT) | KEY (UNTIL) },
  [TRC_RULE_REQUEST] = { KEY (EVENT) | KEY (MATCH) | KEY (END_MATCH), 0 },
};

const char *
trc_mark_kind_get_name (TrcMarkKind kind)
{
  return kind_names[kind];
}

static void
free_rule (gpointer data)
{
  TrcRule *rule = data;

  for (int key = 0; key < TRC_N_KEYS; key++)
    g_strfreev (rule->values[key]);
  g_free (rule->heading);
  g_free (rule->title);
  g_free (rule);
}

/* Finds @word among those of @words that have their bit in @allowed. */
static gboolean
find_word (const char *word, const char *const *words, guint64 allowed, int *index, GError **error)
{
  g_autoptr (GString) choices = g_string_new (NULL);

  for (int i = 0; words[i] != NULL; i++)
    {
      if ((allowed >> i & 1) == 0)
        continue;

      if (g_ascii_strcasecmp (word, words[i]) == 0)
        {
          *index = i;
          return TRUE;
        }
      g_string_append_printf (choices, choices->len > 0 ? ", %s" : "%s", words[i]);
    }

  g_set_error (error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_INVALID_VALUE,
               /* Translators: a word, and the list of those allowed. */
               _ ("“%s” is not one of: %s"), word, choices->str);
  return FALSE;
}

static gboolean
read_word (const TrcRule *rule,
           TrcRuleKey key,
           const char *const *words,
           int *index,
           GError **error)
{
  return rule->values[key] == NULL ||
         find_word (rule->values[key][0], words, G_MAXUINT, index, error);
}

static gboolean
read_value (TrcRule *rule, GKeyFile *file, const char *group, const char *name, GError **error)
{
  g_autofree char *written = g_key_file_get_value (file, group, name, NULL);
  char **values;
  int key;

  if (!find_word (name, key_names, type_keys[rule->type].needed | type_keys[rule->type].optional,
                  &key, error))
    return FALSE;

  if (strlen (written) > MAX_VALUE_LENGTH)
    {
      g_set_error (error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_INVALID_VALUE,
                   ngettext ("“%s” is longer than the limit of %'d byte",
                             "“%s” is longer than the limit of %'d bytes", MAX_VALUE_LENGTH),
                   name, MAX_VALUE_LENGTH);
      return FALSE;
    }

  if (!trc_key_file_check_end (file, group, name, error))
    return FALSE;

  if (key >= TRC_KEY_NAME && key <= TRC_KEY_NESTS)
    {
      values = g_new0 (char *, 2);
      values[0] = g_key_file_get_string (file, group, name, error);
    }
  else
    values = g_key_file_get_string_list (file, group, name, NULL, error);

  g_strfreev (rule->values[key]);
  rule->values[key] = values;
  if (error != NULL && *error != NULL)
    return FALSE;

  for (char **value = values; *value != NULL; value++)
    {
      /* A key file takes it as part of the value, which would then match nothing. */
      if (strstr (*value, " # ") != NULL)
        {
          g_set_error (error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_INVALID_VALUE,
                       _ ("The comment after “%s” needs a line of its own"), name);
          return FALSE;
        }
      g_strstrip (*value);
    }

  if (values[0] == NULL || *values[0] == '\0')
    g_clear_pointer (&rule->values[key], g_strfreev);
  return TRUE;
}

static gboolean
read_rule (TrcRule *rule, GKeyFile *file, const char *group, GError **error)
{
  g_auto (GStrv) keys = g_key_file_get_keys (file, group, NULL, NULL);
  g_autofree char *type_name = g_strndup (group, strcspn (group, " "));
  int type, scope = TRC_WITHIN_THREAD, nests = TRUE;
  guint64 needed;

  if (!find_word (type_name, type_names, G_MAXUINT, &type, error))
    return FALSE;

  rule->type = (TrcRuleType) type;
  rule->title = g_strstrip (g_strdup (group + strlen (type_name)));
  rule->heading = g_strdup_printf ("[%s]", group);
  rule->kind = -1;

  for (char **key = keys; *key != NULL; key++)
    if (!read_value (rule, file, group, *key, error))
      return FALSE;

  /* A switch names the thread that comes, the one that leaves, or both. */
  needed = type_keys[type].needed;
  if (type == TRC_RULE_SWITCH && rule->values[TRC_KEY_PREVIOUS_TID] == NULL)
    needed |= KEY (TID);
  if (type == TRC_RULE_NAMES && rule->values[TRC_KEY_FIELD] == NULL)
    needed |= KEY (NAME);

  for (int key = 0; key < TRC_N_KEYS; key++)
    if ((needed >> key & 1) != 0 && rule->values[key] == NULL)
      {
        g_set_error (error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_KEY_NOT_FOUND, _ ("“%s” is missing"),
                     key_names[key]);
        return FALSE;
      }

  if (!read_word (rule, TRC_KEY_SCOPE, scope_names, &scope, error) ||
      !read_word (rule, TRC_KEY_KIND, kind_names, &rule->kind, error) ||
      !read_word (rule, TRC_KEY_NESTS, truth_names, &nests, error))
    return FALSE;

  rule->scope = (TrcRuleScope) scope;
  rule->nests = nests;
  return TRUE;
}

static gboolean
read_rules (TrcRules *self, const char *text, gboolean are_built_in, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_auto (GStrv) groups = NULL;
  gsize n_groups;

  if (!g_key_file_load_from_data (file, text, strlen (text), G_KEY_FILE_NONE, error))
    return FALSE;

  groups = g_key_file_get_groups (file, &n_groups);
  if (n_groups > MAX_RULES)
    {
      g_set_error (error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_PARSE,
                   _ ("There are more rules than the limit of %'d"), MAX_RULES);
      return FALSE;
    }

  for (char **group = groups; *group != NULL; group++)
    {
      TrcRule *rule = g_new0 (TrcRule, 1);
      GError *rule_error = NULL;

      rule->is_built_in = are_built_in;
      g_ptr_array_add (self->rules, rule);

      if (!read_rule (rule, file, *group, &rule_error))
        {
          g_propagate_prefixed_error (error, rule_error, "[%s]: ", *group);
          return FALSE;
        }
    }

  return TRUE;
}

static void
finalize (gpointer data)
{
  TrcRules *self = data;

  g_ptr_array_unref (self->rules);
  g_free (self->text);
}

TrcRules *
trc_rules_new (const char *text, GError **error)
{
  g_autoptr (GBytes) built_in =
      g_resource_lookup_data (trc_rules_get_resource (), "/app/tracery/Tracery/built-in.rules",
                              G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_autoptr (TrcRules) self = g_atomic_rc_box_new0 (TrcRules);

  self->text = g_strdup (text);
  self->rules = g_ptr_array_new_with_free_func (free_rule);

  if (!read_rules (self, text, FALSE, error) ||
      !read_rules (self, g_bytes_get_data (built_in, NULL), TRUE, error))
    return NULL;

  return g_steal_pointer (&self);
}

TrcRules *
trc_rules_new_from_file (GFile *file, GError **error)
{
  g_autofree char *name = g_file_get_parse_name (file);
  g_autoptr (TrcRules) self = NULL;
  g_autoptr (GError) fault = NULL;
  gsize length;
  g_autofree char *text = trc_read_small_file (file, MAX_FILE_MIB, &length, NULL, &fault);

  if (text == NULL && !g_error_matches (fault, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE))
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return NULL;
    }

  if (text == NULL)
    g_set_error_literal (error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_PARSE, fault->message);
  else if (!g_utf8_validate_len (text, length, NULL))
    g_set_error_literal (error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_UNKNOWN_ENCODING,
                         _ ("Rules must be saved as UTF-8"));
  else
    self = trc_rules_new (text + (g_str_has_prefix (text, "\xef\xbb\xbf") ? 3 : 0), error);

  if (self != NULL && ((TrcRule *) self->rules->pdata[0])->is_built_in)
    {
      g_set_error_literal (error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_GROUP_NOT_FOUND,
                           /* Translators: do not translate "[span job]". */
                           _ ("There is no rule: no line starts with a heading such as [span job]. "
                              "Lines must end in LF or CRLF."));
      g_clear_pointer (&self, trc_rules_unref);
    }

  if (self == NULL)
    g_prefix_error (error, "%s: ", name);
  return g_steal_pointer (&self);
}

TrcRules *
trc_rules_ref (TrcRules *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
trc_rules_unref (TrcRules *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

TrcRules *
trc_rules_add (const TrcRules *self, GError **error, const char *type, const char *title, ...)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autofree char *group = g_strconcat (type, " ", title, NULL);
  g_autofree char *text = NULL;
  va_list pairs;

  for (char *c = group; *c != '\0'; c++)
    if (*c == '[' || *c == ']' || g_ascii_iscntrl (*c))
      *c = '_';

  g_key_file_load_from_data (file, self->text, strlen (self->text), G_KEY_FILE_KEEP_COMMENTS, NULL);
  g_key_file_remove_group (file, group, NULL);

  va_start (pairs, title);
  for (const char *key = va_arg (pairs, const char *); key != NULL;
       key = va_arg (pairs, const char *))
    {
      const char *value = va_arg (pairs, const char *);

      /* Only as a list is a semicolon escaped. */
      if (value != NULL && strchr (value, ';') != NULL)
        g_key_file_set_string_list (file, group, key, &value, 1);
      else if (value != NULL)
        g_key_file_set_string (file, group, key, value);
    }
  va_end (pairs);

  text = g_key_file_to_data (file, NULL, NULL);
  return trc_rules_new (text, error);
}

gboolean
trc_rules_is_summary (const TrcRules *self, const char *name)
{
  for (guint i = 0; i < self->rules->len; i++)
    {
      const TrcRule *rule = self->rules->pdata[i];

      for (guint k = 0; rule->type == TRC_RULE_SUMMARY && rule->values[TRC_KEY_EVENT][k] != NULL;
           k++)
        if (g_pattern_match_simple (rule->values[TRC_KEY_EVENT][k], name))
          return TRUE;
    }

  return FALSE;
}
