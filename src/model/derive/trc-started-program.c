#include "model/derive/trc-started-program.h"

#include "ir/trc-source.h"

/* These run the rest of their arguments. */
static const char *const launchers[] = {
  "chrt", "dbus-run-session", "env",  "ionice",  "nice",     "nohup", "setsid", "stdbuf",
  "sudo", "taskset",          "time", "timeout", "xvfb-run", NULL
};

/* These write no marks, and their arguments do not tell which program does. */
static const char *const runners[] = { "bash",        "cargo",   "ctest",      "dash",    "fish",
                                       "flatpak",     "gdb",     "gtk-launch", "jhbuild", "make",
                                       "meson",       "ninja",   "npm",        "sh",      "strace",
                                       "systemd-run", "toolbox", "xdg-open",   "zsh",     NULL };

/* An option, a setting, or a number such as a time limit. */
static gboolean
is_for_launcher (const char *word)
{
  return *word == '-' || g_ascii_isdigit (*word) || strchr (word, '=') != NULL;
}

static gboolean
may_take_value (const char *word)
{
  return *word == '-' && !g_str_equal (word, "--") && strchr (word, '=') == NULL;
}

char *
trc_trace_dup_started_program (const TrcTrace *trace)
{
  GVariant *command = trc_attributes_lookup (&trace->attributes, "command_line");
  g_auto (GStrv) words = NULL;

  if (command == NULL || !g_variant_is_of_type (command, G_VARIANT_TYPE_STRING) ||
      !g_shell_parse_argv (g_variant_get_string (command, NULL), NULL, &words, NULL))
    return NULL;

  for (guint i = 0; words[i] != NULL; i++)
    {
      g_autofree char *name = g_path_get_basename (words[i]);

      if ((i > 0 && is_for_launcher (words[i])) || g_strv_contains (launchers, name))
        continue;
      if (*words[i] == '\0' || (i > 0 && may_take_value (words[i - 1])) ||
          g_strv_contains (runners, name) || g_str_has_suffix (name, ".sh"))
        return NULL;

      return g_steal_pointer (&name);
    }

  return NULL;
}

/* A mark that claims to begin before the recording counts from its end. */
static gint64
find_first_time (const TrcModel *model, const TrcProcess *process)
{
  gint64 first_ns = G_MAXINT64;

  for (guint i = 0; i < process->rows->len; i++)
    {
      const TrcRow *row = process->rows->pdata[i];
      TrcRange time;

      if (row->type != TRC_ROW_MARKS || row->n_lanes == 0)
        continue;

      time = trc_model_get_mark_at (model, row, 0, 0).time;
      first_ns = MIN (first_ns, time.begin_ns < process->trace->capture_begin_ns ? time.end_ns
                                                                                 : time.begin_ns);
    }

  return first_ns;
}

static gboolean
lists_processes (const TrcModel *model, const TrcTrace *trace)
{
  for (guint i = 0; i < model->process_names->len; i++)
    if (trc_store_get_signature (model->marks.store,
                                 g_array_index (model->process_names, TrcEventId, i))
            ->track->trace == trace)
      return TRUE;

  return FALSE;
}

static void
name_started_program (TrcModel *model, const TrcTrace *trace)
{
  g_autofree char *name = trc_trace_dup_started_program (trace);
  TrcProcess *first = NULL;
  gint64 first_ns = G_MAXINT64;

  if (name == NULL || !lists_processes (model, trace))
    return;

  for (guint i = 0; i < model->processes->len; i++)
    {
      TrcProcess *process = model->processes->pdata[i];
      g_autofree char *known = NULL;

      if (process->trace != trace || process->pid < 0)
        continue;

      /* A process that has the name already is the program. */
      known = trc_process_dup_name (process);
      known[strcspn (known, " ")] = '\0';
      if (g_str_equal (known, name))
        return;

      if (process->command_line == NULL && find_first_time (model, process) < first_ns)
        {
          first = process;
          first_ns = find_first_time (model, process);
        }
    }

  if (first != NULL)
    {
      first->command_line = g_steal_pointer (&name);
      first->is_named_by_thread = TRUE;
    }
}

void
trc_name_started_programs (TrcModel *model)
{
  const GPtrArray *sources = model->marks.store->sources;

  for (guint i = 0; i < sources->len; i++)
    name_started_program (model, ((const TrcSource *) sources->pdata[i])->trace);
}

gboolean
trc_process_is_named_by_command (const TrcProcess *process)
{
  g_autofree char *name =
      process->is_named_by_thread ? trc_trace_dup_started_program (process->trace) : NULL;

  return name != NULL && g_str_equal (name, process->command_line);
}
