/* What an output for sharing may hold besides the marks and samples that were chosen. Whatever is
 * not allowed here is left out, so a format that gains a new kind of record leaks nothing. */

#include "analysis/convert/trc-conversion-private.h"

#define SPACES " \t\r\n"

/* The entries of an environment that a reader needs, with the values that they may have. */
static const struct
{
  const char *name;
  const char *pattern;
} shareable_entries[] = {
  { "domain", "^(kernel|ust)$" },
  { "tracer_name", "^(lttng-modules|lttng-ust|perf|ltt|barectf)$" },
  { "tracer_major", "^[0-9]+$" },
  { "tracer_minor", "^[0-9]+$" },
  { "vpid", "^[0-9]+$" },
  { "capture_time", "^[0-9][-+:.0-9TZ ]*$" },
  { TRC_REFRESH_RATE_KEY, "^[.0-9]+$" },
  { TRC_FRAME_STATEMENT_KEY, "" }, /* A part of a trace gets a new one. */
};

/* The event classes with which LTTng and LTT list processes, open files, libraries and the like. */
static const char *const state_dumps[] = { "lttng_statedump_*", "lttng_ust_statedump:*",
                                           "*_state.*" };

static gboolean
holds_only_numbers (const TrcFieldClass *field_class)
{
  if (field_class == NULL || field_class->type <= TRC_FIELD_REAL)
    return TRUE;
  if (field_class->element != NULL)
    return field_class->type == TRC_FIELD_OPTION && holds_only_numbers (field_class->element);

  for (guint i = 0; field_class->members != NULL && i < field_class->members->len; i++)
    if (!holds_only_numbers (g_array_index (field_class->members, TrcMemberClass, i).field_class))
      return FALSE;

  return field_class->type == TRC_FIELD_STRUCTURE;
}

gboolean
trc_is_shareable (const TrcSignature *signature, const TrcRole *role)
{
  if (role->type != TRC_ROLE_NONE)
    return role->type != TRC_ROLE_PROCESS_NAME;

  /* Of what is not on the timeline: a kernel's events, and such as a fork or an exit. */
  return role->mark_kind == TRC_MARK_KERNEL ||
         (!signature->event_class->is_generic && holds_only_numbers (trc_event_class_get_scope (
                                                     signature->event_class, TRC_SCOPE_PAYLOAD)));
}

gboolean
trc_is_state_dump (const TrcSignature *signature)
{
  const char *name = signature->event_class->name;

  for (gsize i = 0; i < G_N_ELEMENTS (state_dumps) && name != NULL; i++)
    if (strstr (name, "state") != NULL && g_pattern_match_simple (state_dumps[i], name) &&
        (*state_dumps[i] != '*' || signature->cpu != TRC_CPU_NONE))
      return TRUE;

  return FALSE;
}

static gboolean
is_path (const char *word)
{
  return strchr ("/.~", *word) != NULL || strchr (word, '\\') != NULL;
}

static const char *
get_program (const char *word)
{
  const char *start = word + strlen (word);

  if (!is_path (word))
    return word;

  while (start > word && start[-1] != '/' && start[-1] != '\\')
    start--;
  return start;
}

/* A label in brackets is a device, as in "python (GPU 0)", or else the title of a page. */
static const char *
find_device_label (const char *name)
{
  const char *label = strstr (name, " (");

  return label != NULL && g_regex_match_simple ("^ \\([CGNTX]PU( [0-9]+)?\\)$", label, 0, 0) ? label
                                                                                             : "";
}

static gboolean
is_title_word (const char *word)
{
  return g_regex_match_simple ("^([A-Z][A-Za-z]*:?|[0-9]{1,3})$", word, 0, 0);
}

/* Nothing marks where a name ends and arguments begin. A title, such as "GPU Process", goes on
 * as long as its words are capitalised. Any other name is one word. */
char *
trc_dup_shareable_process_name (const char *name, gboolean is_command_line)
{
  g_auto (GStrv) words = g_strsplit_set (name, SPACES, -1);
  char **word = words;
  gboolean is_title;
  GString *kept;

  while (*word != NULL && (**word == '\0' || **word == '-' || strchr (*word, '=') != NULL))
    word++;
  if (*word == NULL || (word != words && !is_command_line))
    return NULL;

  is_title = !is_command_line && g_ascii_isupper (**word) && !is_path (*word) &&
             strchr (name, '=') == NULL && strstr (name, " -") == NULL;
  kept = g_string_new (is_command_line && strchr (*word, '/') != NULL ? strrchr (*word, '/') + 1
                                                                      : get_program (*word));

  while (is_title && *++word != NULL && is_title_word (*word))
    g_string_append_printf (kept, " %s", *word);

  return g_string_free (g_string_append (kept, find_device_label (name)), FALSE);
}

char *
trc_dup_shareable_thread_name (const char *name)
{
  gboolean has_arguments =
      *name == '/' || strchr (name, '=') != NULL ||
      g_regex_match_simple ("\\s(-[-[:alpha:]]|\\S*/\\S|\\w+\\.[a-z]{1,4}(\\s|$))", name, 0, 0);
  char *program = has_arguments ? trc_dup_shareable_process_name (name, TRUE) : g_strdup (name);

  return program != NULL ? program : g_strdup ("Thread");
}

static gboolean
is_shareable_entry (const TrcAttribute *entry)
{
  for (gsize i = 0; i < G_N_ELEMENTS (shareable_entries); i++)
    if (g_str_equal (entry->name, shareable_entries[i].name))
      {
        g_autofree char *text = trc_attribute_dup_text (entry);

        return g_regex_match_simple (shareable_entries[i].pattern, text, 0, 0);
      }

  return FALSE;
}

guint
trc_copy_shareable_environment (TrcAttributes *to, const TrcAttributes *from)
{
  guint n_left_out = 0;

  for (guint i = 0; i < trc_attributes_get_length (from); i++)
    {
      const TrcAttribute *entry = trc_attributes_get (from, i);

      if (is_shareable_entry (entry))
        trc_attributes_set (to, entry->name, entry->value);
      else
        n_left_out++;
    }

  return n_left_out;
}
