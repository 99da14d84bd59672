#include "recorder/trc-redactor-private.h"

#define ELLIPSIS "…"

/* A shorter value, such as 1, is hidden only where it is a whole word. */
#define MIN_EMBEDDED_LENGTH 4

/* How far scripts that are quoted inside scripts are searched for values. */
#define MAX_QUOTING_DEPTH 4

struct _TrcRedactor
{
  GHashTable *values;
};

TrcRedactor *
trc_redactor_new (void)
{
  TrcRedactor *self = g_new (TrcRedactor, 1);

  self->values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
trc_redactor_free (TrcRedactor *self)
{
  g_hash_table_unref (self->values);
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

static char *
hide_values (const TrcRedactor *self, const char *line)
{
  g_autofree guint8 *is_hidden = g_new0 (guint8, strlen (line) + 1);
  gsize program_length = strcspn (line, " "); /* It names the process, and so stays. */
  GString *result = g_string_new (NULL);
  GHashTableIter iter;
  gpointer value;

  g_hash_table_iter_init (&iter, self->values);
  while (g_hash_table_iter_next (&iter, &value, NULL))
    hide_value (line + program_length, value, is_hidden + program_length);

  for (gsize i = 0; line[i] != '\0'; i++)
    if (!is_hidden[i])
      g_string_append_c (result, line[i]);
    else if (!is_hidden[i + 1])
      g_string_append (result, ELLIPSIS);

  return g_string_free (result, FALSE);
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
