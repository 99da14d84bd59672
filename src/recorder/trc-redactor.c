#include "recorder/trc-redactor-private.h"

#include "recorder/trc-secrets.h"

#define ELLIPSIS "…"

/* A shorter value, such as 1, is hidden only where it is a whole word. */
#define MIN_EMBEDDED_LENGTH 4

/* How far scripts that are quoted inside scripts are searched for values. */
#define MAX_QUOTING_DEPTH 4

/* An inherited value that is shorter is hidden only if its name suggests a secret. */
#define MIN_INHERITED_LENGTH 8

/* What goes before a secret in a message, and then the secret. */
#define SECRET_PATTERN                                     \
  "(?:" TRC_SECRET_NAME "\\w*[\"']?\\s*=|" TRC_SECRET_NAME \
  "s?[\"']?:|\\b[A-Z][A-Z0-9_]+=|\\bBearer )\\s*\\K"       \
  "(?:(?:Bearer |Basic )?(?:\"[^\"]*\"?|'[^']*'?|[^\\s&]+))|://[^/@:\\s]*:\\K[^/@\\s]+(?=@)"

struct _TrcRedactor
{
  GHashTable *values;
  GHashTable *inherited; /* Only messages lose these. */
  GRegex *secret;
};

static void
add_inherited (TrcRedactor *self)
{
  g_auto (GStrv) names = g_listenv ();

  for (char **name = names; *name != NULL; name++)
    {
      const char *value = g_getenv (*name);

      if (g_regex_match_simple (TRC_SECRET_NAME "|KEY|PASS", *name, G_REGEX_RAW, 0) ||
          (strlen (value) >= MIN_INHERITED_LENGTH && *value != '/' &&
           !g_regex_match_simple ("^" TRC_DESKTOP_VARIABLE "$", *name, G_REGEX_RAW, 0)))
        g_hash_table_add (self->inherited, g_strdup (value));
    }
}

TrcRedactor *
trc_redactor_new (void)
{
  TrcRedactor *self = g_new (TrcRedactor, 1);

  self->values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->inherited = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->secret = g_regex_new (SECRET_PATTERN, G_REGEX_RAW, 0, NULL);
  add_inherited (self);
  return self;
}

void
trc_redactor_free (TrcRedactor *self)
{
  g_hash_table_unref (self->values);
  g_hash_table_unref (self->inherited);
  g_regex_unref (self->secret);
  g_free (self);
}

static void
add_value (TrcRedactor *self, const char *value, gsize length)
{
  if (length > 0)
    g_hash_table_add (self->values, g_strndup (value, length));
}

void
trc_redactor_add_environment (TrcRedactor *self, const char *const *environment)
{
  static const char *const set_by_shells[] = { "_", "PWD", "OLDPWD", "SHLVL", NULL };

  for (; *environment != NULL; environment++)
    {
      g_auto (GStrv) pair = g_strsplit (*environment, "=", 2);

      if (g_strv_length (pair) == 2 && !g_strv_contains (set_by_shells, pair[0]) &&
          g_strcmp0 (g_getenv (pair[0]), pair[1]) != 0)
        add_value (self, pair[1], strlen (pair[1]));
    }
}

/* Returns what follows the first assignment in @argument, or NULL. The argument may be a whole
 * script, whose quoting only its shell knows, so all the rest of it counts as the value. The first
 * equals sign of an option such as --size=2 assigns nothing. */
static const char *
find_value (const char *argument)
{
  gboolean is_option = FALSE;

  for (const char *at = argument; *at != '\0'; at++)
    {
      if (*at == '=' && !is_option)
        return at + 1;

      if (at == argument || g_ascii_isspace (at[-1]))
        is_option = g_str_has_prefix (at, "--");
      else if (!g_ascii_isalnum (*at) && *at != '-' && *at != '_')
        is_option = FALSE;
    }

  return NULL;
}

static void
add_argument (TrcRedactor *self, const char *argument, int depth)
{
  const char *value = find_value (argument);
  g_auto (GStrv) words = NULL;

  if (value == NULL)
    return;

  add_value (self, value, strlen (value));
  add_value (self, value, strcspn (value, ";&|)"));

  if (depth < MAX_QUOTING_DEPTH && g_shell_parse_argv (argument, NULL, &words, NULL))
    for (char **word = words; *word != NULL; word++)
      if (!g_str_equal (*word, argument))
        add_argument (self, *word, depth + 1);
}

/* Sets the bytes of @is_hidden at which @text has @value. */
static void
hide_value (const char *text, const char *value, guint8 *is_hidden)
{
  gsize length = strlen (value);

  for (const char *at = text; (at = strstr (at, value)) != NULL; at++)
    if (length >= MIN_EMBEDDED_LENGTH ||
        ((at == text || !g_ascii_isalnum (at[-1])) && !g_ascii_isalnum (at[length])))
      memset (is_hidden + (at - text), TRUE, length);
}

static void
hide_all (const char *text, GHashTable *values, gsize least_length, guint8 *is_hidden)
{
  GHashTableIter iter;
  gpointer value;

  g_hash_table_iter_init (&iter, values);
  while (g_hash_table_iter_next (&iter, &value, NULL))
    if (strlen (value) >= least_length)
      hide_value (text, value, is_hidden);
}

static char *
dup_rest (const char *line, const guint8 *is_hidden)
{
  GString *result = g_string_new (NULL);

  for (gsize i = 0; line[i] != '\0'; i++)
    if (!is_hidden[i])
      g_string_append_c (result, line[i]);
    else if (!is_hidden[i + 1])
      g_string_append (result, ELLIPSIS);

  return g_string_free (result, FALSE);
}

static char *
hide_values (const TrcRedactor *self, const char *line)
{
  g_autofree guint8 *is_hidden = g_new0 (guint8, strlen (line) + 1);
  gsize program_length = strcspn (line, " "); /* It names the process, and so stays. */

  hide_all (line + program_length, self->values, 1, is_hidden + program_length);
  return dup_rest (line, is_hidden);
}

char *
trc_redactor_dup_message (const TrcRedactor *self, const char *message)
{
  g_autofree guint8 *is_hidden = g_new0 (guint8, strlen (message) + 1);
  g_autoptr (GMatchInfo) match = NULL;
  int begin, end;

  /* A value such as 1 is no secret, and would take the numbers out of every message. */
  hide_all (message, self->values, MIN_EMBEDDED_LENGTH, is_hidden);
  hide_all (message, self->inherited, MIN_EMBEDDED_LENGTH, is_hidden);

  for (g_regex_match (self->secret, message, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    if (g_match_info_fetch_pos (match, 0, &begin, &end))
      memset (is_hidden + begin, TRUE, (gsize) (end - begin));

  return dup_rest (message, is_hidden);
}

char *
trc_redactor_dup_command_line (TrcRedactor *self, const char *const *argv)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint i = 0; argv[i] != NULL; i++)
    {
      /* A folder on the way to the program may have an equals sign in its name. */
      const char *value =
          find_value (argv[i] + (*argv[i] == '/' && i == 0 ? strcspn (argv[i], " ") : 0));

      g_string_append (line, i > 0 ? " " : "");
      g_string_append_len (line, argv[i], value != NULL ? value - argv[i] : -1);
      if (value == NULL)
        continue;

      g_string_append (line, ELLIPSIS);
      add_argument (self, argv[i], 0);
    }

  return hide_values (self, g_strchomp (line->str));
}
