#include "ui/record/trc-commands.h"

#include <fcntl.h>
#include <gio/gdesktopappinfo.h>
#include <gtk/gtk.h>
#include <unistd.h>
#include <wordexp.h>

#include "recorder/trc-secrets.h"
#include "ui/trc-settings.h"

#define HISTORY_KEY "recent-commands"
#define MAX_RECENT 5

TrcLaunchCommand *
trc_launch_command_new (const char *line, const char *folder)
{
  return g_memdup2 (&(TrcLaunchCommand){ g_strdup (line), g_strdup (folder) },
                    sizeof (TrcLaunchCommand));
}

void
trc_launch_command_free (TrcLaunchCommand *self)
{
  g_free (self->line);
  g_free (self->folder);
  g_free (self->name);
  g_free (self->keywords);
  g_clear_object (&self->icon);
  g_free (self);
}

/* wordexp() looks for files in the working folder. Nothing else here depends on that, since the
 * window opens files by their whole paths. */
static int
expand_words (const char *line, const char *folder, wordexp_t *words)
{
  int own_fd = folder != NULL ? open (".", O_PATH | O_CLOEXEC) : -1;
  gboolean has_moved = own_fd >= 0 && chdir (folder) == 0;
  int status = wordexp (line, words, WRDE_NOCMD);

  if (has_moved && fchdir (own_fd) != 0)
    g_warning ("The working folder could not be entered again");
  if (own_fd >= 0)
    close (own_fd);
  return status;
}

GStrv
trc_split_command_line (const char *line, const char *folder)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  wordexp_t words;
  GStrv argv;

  if (expand_words (line, folder, &words) != 0)
    return NULL;

  if (words.we_wordc > 0 && words.we_wordv[0][strcspn (words.we_wordv[0], "=/")] == '=')
    g_strv_builder_add (builder, "env");
  for (gsize i = 0; i < words.we_wordc; i++)
    g_strv_builder_add (builder, words.we_wordv[i]);

  argv = words.we_wordc > 0 ? g_strv_builder_end (builder) : NULL;
  wordfree (&words);
  return argv;
}

/* Applications */

/* An application whose entry only asks the bus to start it has its command in the bus's file. */
static char *
dup_service_command (const char *bus_name)
{
  g_autofree char *path = g_strdup_printf ("dbus-1/services/%s.service", bus_name);
  g_autoptr (GKeyFile) file = g_key_file_new ();

  return g_key_file_load_from_data_dirs (file, path, NULL, G_KEY_FILE_NONE, NULL)
             ? g_key_file_get_string (file, "D-BUS Service", "Exec", NULL)
             : NULL;
}

static void
append_word (GString *line, const char *word)
{
  g_autofree char *quoted =
      g_regex_match_simple ("^[-\\w@%+=:,./]+$", word, G_REGEX_DOLLAR_ENDONLY, 0)
          ? g_strdup (word)
          : g_shell_quote (word);

  g_string_append_printf (line, "%s%s", line->len > 0 ? " " : "", quoted);
}

/* Writes the Exec entry of an application as it would be typed, without its places for files.
 * Returns NULL if it is no command. */
static char *
dup_typed_line (const char *entry)
{
  g_autofree char *of_service = NULL;
  g_auto (GStrv) words = NULL;
  GString *line;

  if (entry == NULL || !g_shell_parse_argv (entry, NULL, &words, NULL))
    return NULL;

  if (g_strv_length (words) > 2 && g_str_has_suffix (words[0], "gapplication") &&
      (of_service = dup_service_command (words[2])) != NULL &&
      strstr (of_service, "gapplication ") == NULL)
    return dup_typed_line (of_service);

  line = g_string_new (NULL);
  for (char **word = words; *word != NULL; word++)
    {
      g_autoptr (GString) plain = g_string_new (*word);

      if (g_regex_match_simple ("^(?:[^%]|%%)*%[A-Za-z]|^--gapplication-service$", *word, 0, 0))
        continue;

      g_string_replace (plain, "%%", "%", 0);
      append_word (line, plain->str);
    }

  return g_string_free (line, line->len == 0);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  g_autofree char *name_a = g_utf8_casefold ((*(TrcLaunchCommand *const *) a)->name, -1);
  g_autofree char *name_b = g_utf8_casefold ((*(TrcLaunchCommand *const *) b)->name, -1);

  return g_utf8_collate (name_a, name_b);
}

GPtrArray *
trc_list_application_commands (void)
{
  GPtrArray *commands = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_launch_command_free);
  g_autolist (GAppInfo) applications = g_app_info_get_all ();

  for (const GList *link = applications; link != NULL; link = link->next)
    {
      GAppInfo *info = link->data;
      GDesktopAppInfo *entry = G_DESKTOP_APP_INFO (info);
      const char *const *keywords = g_desktop_app_info_get_keywords (entry);
      TrcLaunchCommand command = { 0 };

      /* A recorded program has no terminal to read from. */
      if (!g_app_info_should_show (info) ||
          g_desktop_app_info_get_boolean (entry, G_KEY_FILE_DESKTOP_KEY_TERMINAL) ||
          (command.line = dup_typed_line (g_app_info_get_commandline (info))) == NULL)
        continue;

      command.folder = g_desktop_app_info_get_string (entry, G_KEY_FILE_DESKTOP_KEY_PATH);
      if (command.folder != NULL && !g_path_is_absolute (command.folder))
        g_clear_pointer (&command.folder, g_free);

      command.name = g_strdup (g_app_info_get_display_name (info));
      command.keywords = keywords != NULL ? g_strjoinv (" ", (char **) keywords) : g_strdup ("");
      g_set_object (&command.icon, g_app_info_get_icon (info));
      g_ptr_array_add (commands, g_memdup2 (&command, sizeof command));
    }

  g_ptr_array_sort (commands, compare_names);
  return commands;
}

/* History */

/* The list stays with the settings, since it holds more than they do. */
static GPtrArray *
ensure_history (void)
{
  GObject *settings = G_OBJECT (trc_settings_get ());
  GPtrArray *history = g_object_get_data (settings, HISTORY_KEY);
  g_autoptr (GVariantIter) saved = NULL;
  const char *line, *folder;

  if (history != NULL)
    return history;

  history = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_launch_command_free);
  g_settings_get (trc_settings_get (), HISTORY_KEY, "a(ss)", &saved);
  while (history->len < MAX_RECENT && g_variant_iter_next (saved, "(&s&s)", &line, &folder))
    g_ptr_array_add (history, trc_launch_command_new (line, folder));

  g_object_set_data_full (settings, HISTORY_KEY, history, (GDestroyNotify) g_ptr_array_unref);
  return history;
}

const GPtrArray *
trc_get_recent_commands (void)
{
  return ensure_history ();
}

static void
save_history (void)
{
  const GPtrArray *history = ensure_history ();
  GVariantBuilder builder = G_VARIANT_BUILDER_INIT ((const GVariantType *) "a(ss)");
  gboolean is_enabled;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &is_enabled, NULL);
  for (guint i = 0; i < history->len && is_enabled; i++)
    {
      const TrcLaunchCommand *command = history->pdata[i];

      if (!trc_may_hold_secret (command->line) && g_utf8_validate (command->folder, -1, NULL))
        g_variant_builder_add (&builder, "(ss)", command->line, command->folder);
    }

  g_settings_set_value (trc_settings_get (), HISTORY_KEY, g_variant_builder_end (&builder));
}

static void
remove_line (GPtrArray *history, const char *line)
{
  for (guint i = 0; i < history->len; i++)
    if (g_str_equal (((const TrcLaunchCommand *) history->pdata[i])->line, line))
      {
        g_ptr_array_remove_index (history, i);
        return;
      }
}

void
trc_remember_command (const char *line, const char *folder)
{
  TrcLaunchCommand *command = trc_launch_command_new (line, folder);
  GPtrArray *history = ensure_history ();

  remove_line (history, command->line);
  g_ptr_array_insert (history, 0, command);
  g_ptr_array_set_size (history, (int) MIN (history->len, MAX_RECENT));
  save_history ();
}

void
trc_forget_command (const char *line)
{
  remove_line (ensure_history (), line);
  save_history ();
}
