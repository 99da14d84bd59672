#include "config.h"

#include "ui/trc-application.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "base/trc-text.h"
#include "ui/stored/trc-record-store.h"
#include "ui/trc-compat.h"
#include "ui/trc-screenshot.h"
#include "ui/trc-settings.h"
#include "ui/trc-work.h"
#include "ui/window/trc-closing.h"
#include "ui/window/trc-shortage.h"

#define EXIT_USAGE 2
#define GO_ON (-1)

struct _TrcApplication
{
  AdwApplication parent_instance;

  gboolean has_parsed;
  gboolean is_for_screenshot;
};

G_DEFINE_FINAL_TYPE (TrcApplication, trc_application, ADW_TYPE_APPLICATION)

static const GOptionEntry options[] = {
  { "merge", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Show all traces on one time axis"), NULL },
  { "begin", 0, 0, G_OPTION_ARG_STRING, NULL,
    N_ ("Show from this time after the start, such as 1.5s"), N_ ("TIME") },
  { "end", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("Show up to this time"), N_ ("TIME") },
  { "rules", 0, 0, G_OPTION_ARG_FILENAME, NULL,
    N_ ("Pair events and plot fields as this file says"), N_ ("FILE") },
  { "screenshot", 0, 0, G_OPTION_ARG_FILENAME, NULL,
    N_ ("Load fully, save a picture of the window, and exit"), N_ ("FILE.png") },
  { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version and exit"), NULL },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_ ("[TRACE…]") },
  { NULL },
};

static void
complain (const GError *error)
{
  g_autofree char *valid = g_utf8_make_valid (error->message, -1);
  g_autofree char *line = trc_text_to_line (valid, G_MAXSIZE);

  fprintf (stderr, "tracery: %s\n", line);
}

static gboolean
get_offsets (GVariantDict *values, TrcRange *offsets, GError **error)
{
  const char *begin = NULL, *end = NULL;

  g_variant_dict_lookup (values, "begin", "&s", &begin);
  g_variant_dict_lookup (values, "end", "&s", &end);
  return trc_range_parse (begin, end, offsets, error);
}

static gboolean
trc_application_local_command_line (GApplication *application, char ***arguments, int *status)
{
  gboolean handled = G_APPLICATION_CLASS (trc_application_parent_class)
                         ->local_command_line (application, arguments, status);

  /* GApplication gives 1 for options that it cannot parse. */
  if (*status == EXIT_FAILURE && !TRC_APPLICATION (application)->has_parsed)
    *status = EXIT_USAGE;

  return handled;
}

static int
trc_application_handle_local_options (GApplication *application, GVariantDict *values)
{
  g_autoptr (GError) error = NULL;
  const char *rules_path;
  TrcRange offsets;

  TRC_APPLICATION (application)->has_parsed = TRUE;

  if (g_variant_dict_contains (values, "version"))
    {
      puts ("tracery " PACKAGE_VERSION);
      return EXIT_SUCCESS;
    }

  if (!get_offsets (values, &offsets, &error))
    {
      complain (error);
      return EXIT_USAGE;
    }

  /* Read here, so that a mistake is reported by the process that was started. */
  if (g_variant_dict_lookup (values, "rules", "^&ay", &rules_path))
    {
      g_autoptr (GFile) file = g_file_new_for_commandline_arg (rules_path);
      g_autoptr (TrcRules) rules = trc_rules_new_from_file (file, &error);

      if (rules == NULL)
        {
          complain (error);
          return error->domain == G_IO_ERROR ? EXIT_FAILURE : EXIT_USAGE;
        }

      g_variant_dict_insert (values, "rules-text", "s", rules->text);
    }

  /* A picture needs a window of its own, whatever else is open. */
  TRC_APPLICATION (application)->is_for_screenshot = g_variant_dict_contains (values, "screenshot");
  if (TRC_APPLICATION (application)->is_for_screenshot)
    g_application_set_flags (application,
                             g_application_get_flags (application) | G_APPLICATION_NON_UNIQUE);

  return GO_ON;
}

static GPtrArray *
open_traces (TrcWindow *window, GApplicationCommandLine *command_line)
{
  GVariantDict *values = g_application_command_line_get_options_dict (command_line);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  GPtrArray *tabs = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree const char **paths = NULL;
  g_autoptr (TrcRules) rules = NULL;
  const char *rules_text;
  TrcRange offsets;
  guint per_tab;

  if (!g_variant_dict_lookup (values, G_OPTION_REMAINING, "^a&ay", &paths) ||
      !get_offsets (values, &offsets, NULL))
    return tabs;

  for (const char **path = paths; *path != NULL; path++)
    g_ptr_array_add (files, g_application_command_line_create_file_for_arg (command_line, *path));

  if (g_variant_dict_lookup (values, "rules-text", "&s", &rules_text))
    rules = trc_rules_new (rules_text, NULL);

  per_tab = g_variant_dict_contains (values, "merge") ? files->len : 1;
  for (guint i = 0; i < files->len; i += per_tab)
    {
      g_autoptr (TrcLoader) loader = trc_loader_new ((GFile **) files->pdata + i, per_tab);

      if (rules != NULL)
        trc_loader_set_rules (loader, rules);
      g_ptr_array_add (tabs, g_object_ref (trc_window_load (
                                 window, loader, per_tab == 1 ? files->pdata[i] : NULL, offsets)));
    }

  return tabs;
}

static int
take_screenshot (TrcWindow *window, const GPtrArray *tabs, GFile *file)
{
  g_autoptr (GError) error = NULL;
  int status = EXIT_SUCCESS;

  trc_record_store_forbid_writing ();
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE,
                "gtk-recent-files-enabled", FALSE, NULL);

  if (!trc_save_screenshot (window, file, &error))
    {
      complain (error);
      status = EXIT_FAILURE;
    }

  for (guint i = 0; i < tabs->len; i++)
    if (trc_tab_get_error (tabs->pdata[i]) != NULL)
      {
        complain (trc_tab_get_error (tabs->pdata[i]));
        status = EXIT_FAILURE;
      }

  return status;
}

static int
trc_application_command_line (GApplication *application, GApplicationCommandLine *command_line)
{
  GtkWindow *active = gtk_application_get_active_window (GTK_APPLICATION (application));
  g_autoptr (TrcWindow) window =
      g_object_ref (TRC_IS_WINDOW (active) ? TRC_WINDOW (active)
                                           : trc_window_new (GTK_APPLICATION (application)));
  g_autoptr (GPtrArray) tabs = open_traces (window, command_line);
  g_autoptr (GFile) picture = NULL;
  const char *path;
  int status;

  gtk_window_present (GTK_WINDOW (window));

  if (!g_variant_dict_lookup (g_application_command_line_get_options_dict (command_line),
                              "screenshot", "^&ay", &path))
    return EXIT_SUCCESS;

  picture = g_application_command_line_create_file_for_arg (command_line, path);
  status = take_screenshot (window, tabs, picture);
  gtk_window_destroy (GTK_WINDOW (window));
  return status;
}

static void
new_window_cb (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  gtk_window_present (GTK_WINDOW (trc_window_new (application)));
}

static void
about_cb (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  adw_show_about_window (
      gtk_application_get_active_window (application), "application-name", _ ("Tracery"),
      "application-icon", APPLICATION_ID, "version", PACKAGE_VERSION, "developer-name",
      _ ("The Tracery authors"), "copyright", _ ("© 2026 The Tracery authors"),
      /* Translators: put your names here, one on each line. */
      "translator-credits", _ ("translator-credits"), "license-type", GTK_LICENSE_MIT_X11, NULL);
}

static void
help_cb (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  trc_compat_show_help (gtk_application_get_active_window (application));
}

static void
quit (gpointer application, gboolean may_quit)
{
  GList *windows;

  while (may_quit && (windows = gtk_application_get_windows (application)) != NULL)
    gtk_window_destroy (windows->data);
}

/* The question comes over the window that was used last. */
static void
quit_cb (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  const GList *link = gtk_application_get_windows (application);

  while (link != NULL && !TRC_IS_WINDOW (link->data))
    link = link->next;

  if (link != NULL)
    trc_confirm_closing (link->data, application, quit);
  else
    quit (application, TRUE);
}

static void
trc_application_activate (GApplication *application)
{
  new_window_cb (NULL, NULL, application);
}

/* GTK would exit too, with a warning that does not say what to do. */
static void
require_display (void)
{
  if (gtk_init_check ())
    return;

  fprintf (stderr, "tracery: %s\n",
           /* Translators: do not translate the command. */
           _ ("There is no display to open a window on. To read traces in a terminal, see "
              "“tracery-cli --help”."));
  exit (EXIT_FAILURE);
}

static void
require_settings (gboolean in_memory)
{
  if (trc_settings_open (in_memory))
    return;

  fprintf (stderr, "tracery: %s\n",
           /* Translators: do not translate the command. */
           _ ("The schema of the settings is not installed. To run Tracery from its build folder, "
              "use “meson devenv”."));
  exit (EXIT_FAILURE);
}

static void
trc_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { "new-window", new_window_cb }, { "about", about_cb }, { "help", help_cb }, { "quit", quit_cb }
  };
  g_autoptr (GAction) time_origin = NULL;

  require_display ();
  G_APPLICATION_CLASS (trc_application_parent_class)->startup (application);

  /* A picture is to look the same for everyone, and to change nothing. */
  require_settings (TRC_APPLICATION (application)->is_for_screenshot);
  time_origin = g_settings_create_action (trc_settings_get (), "time-origin");

  trc_work_init ();
  trc_watch_for_shortage ();
  gtk_window_set_default_icon_name (APPLICATION_ID);
  g_action_map_add_action (G_ACTION_MAP (application), time_origin);
  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  gtk_application_set_accels_for_action (GTK_APPLICATION (application), "app.new-window",
                                         (const char *[]){ "<Control>n", NULL });
  gtk_application_set_accels_for_action (GTK_APPLICATION (application), "app.quit",
                                         (const char *[]){ "<Control>q", NULL });
  gtk_application_set_accels_for_action (GTK_APPLICATION (application), "app.help",
                                         (const char *[]){ "F1", NULL });
}

static void
trc_application_class_init (TrcApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->local_command_line = trc_application_local_command_line;
  application_class->handle_local_options = trc_application_handle_local_options;
  application_class->command_line = trc_application_command_line;
  application_class->activate = trc_application_activate;
  application_class->startup = trc_application_startup;
}

static void
trc_application_init (TrcApplication *self)
{
  g_application_add_main_option_entries (G_APPLICATION (self), options);
}

TrcApplication *
trc_application_new (void)
{
  return g_object_new (TRC_TYPE_APPLICATION, "application-id", APPLICATION_ID, "flags",
                       G_APPLICATION_HANDLES_COMMAND_LINE, NULL);
}
