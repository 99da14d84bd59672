/* Finds the CTF traces among a folder's files, and opens them. */

#include "formats/ctf/trc-ctf.h"

#include <glib/gi18n.h>

#include "formats/ctf/trc-ctf-own.h"

/* Aliases let a few lines declare millions of fields, and an archive can hold many such traces. */
#define MAX_FIELDS_BEYOND_TEXT 4000000

/* The folders of one trace. Metadata only grows during a session, so the fullest serves all. */
typedef struct
{
  TrcCtfLayout *layout;
  const TrcInput *metadata;
  GArray *files;
} Group;

static char *
dup_folder (const TrcInput *input)
{
  return g_strndup (input->name, trc_input_get_basename (input) - input->name);
}

static gboolean
is_metadata (const TrcInput *input)
{
  return g_str_equal (trc_input_get_basename (input), "metadata");
}

static gboolean
recognise (const TrcInput *input)
{
  return is_metadata (input) || trc_ctf_has_packet_magic (g_bytes_get_data (input->bytes, NULL),
                                                          g_bytes_get_size (input->bytes));
}

static void
clear_file (gpointer data)
{
  TrcInput *file = data;

  g_free (file->name);
  g_bytes_unref (file->bytes);
}

static void
free_group (gpointer data)
{
  Group *group = data;

  g_clear_pointer (&group->layout, trc_ctf_layout_free);
  g_array_unref (group->files);
  g_free (group);
}

static gboolean
is_same_trace (const TrcCtfLayout *a, const TrcCtfLayout *b)
{
  if (a->has_uuid != b->has_uuid || memcmp (a->uuid, b->uuid, sizeof a->uuid) != 0)
    return FALSE;

  return g_strcmp0 (a->identity, b->identity) == 0 && (a->has_uuid || a->identity != NULL);
}

static guint
count_classes (const TrcCtfLayout *layout)
{
  return layout->streams->len + layout->events->len;
}

/* Returns the group that @metadata belongs to, or NULL if it cannot be read. */
static Group *
join_group (GPtrArray *groups, const TrcInput *metadata, TrcProblems *problems)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TrcCtfLayout) layout = trc_ctf_layout_read (metadata->bytes, &error);
  Group *group = NULL;

  if (layout == NULL)
    {
      trc_problems_add (problems, metadata->name, error->message, TRC_OFFSET_NONE, 0);
      return NULL;
    }

  for (guint i = 0; i < groups->len && group == NULL; i++)
    if (is_same_trace (((Group *) groups->pdata[i])->layout, layout))
      group = groups->pdata[i];

  if (group == NULL)
    {
      group = g_new0 (Group, 1);
      group->files = g_array_new (FALSE, FALSE, sizeof (TrcInput));
      g_array_set_clear_func (group->files, clear_file);
      g_ptr_array_add (groups, group);
    }

  if (group->layout == NULL || count_classes (layout) > count_classes (group->layout))
    {
      g_clear_pointer (&group->layout, trc_ctf_layout_free);
      group->layout = g_steal_pointer (&layout);
      group->metadata = metadata;
    }

  return group;
}

static void
open_group (Group *group, GPtrArray *sources, TrcProblems *problems)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *name = g_path_get_dirname (group->metadata->name);
  TrcCtfPlan *plan = trc_ctf_plan_new (g_steal_pointer (&group->layout), &error);
  TrcCtfSource *self;
  TrcTrace *trace;

  if (plan == NULL)
    {
      trc_problems_add (problems, group->metadata->name, error->message, TRC_OFFSET_NONE, 0);
      return;
    }

  if (plan->layout->has_dropped_clock_offset)
    trc_problems_add (problems, group->metadata->name,
                      _ ("A clock has an impossible offset, so its times count from zero"),
                      TRC_OFFSET_NONE, 0);

  self = trc_source_new (&trc_ctf_format, plan->layout->trace_class, name, NULL);
  trace = self->parent.trace;
  trace->environment = plan->layout->environment;
  plan->layout->environment = (TrcAttributes){ 0 };
  trc_ctf_own_describe_trace (plan->layout, trace, problems);

  self->plan = plan;
  self->files = g_array_ref (group->files);
  self->packets = g_array_new (FALSE, FALSE, sizeof (TrcCtfPacket));
  g_array_set_clear_func (self->packets, (GDestroyNotify) trc_ctf_packet_clear);
  g_ptr_array_add (sources, self);
}

static void
open_groups (GPtrArray *groups, GPtrArray *sources, TrcProblems *problems)
{
  guint64 n_fields_left = MAX_FIELDS_BEYOND_TEXT;

  for (guint i = 0; i < groups->len; i++)
    {
      Group *group = groups->pdata[i];
      guint64 n_fields = trc_ctf_layout_count_fields (group->layout);
      g_autofree char *reason = NULL;

      n_fields_left += g_bytes_get_size (group->metadata->bytes);
      if (n_fields <= n_fields_left)
        {
          n_fields_left -= n_fields;
          open_group (group, sources, problems);
          continue;
        }

      reason = g_strdup_printf (
          _ ("The aliases of all traces together add more fields than the limit of %'d"),
          MAX_FIELDS_BEYOND_TEXT);
      trc_problems_add (problems, group->metadata->name, reason, TRC_OFFSET_NONE, 0);
    }
}

static void
open_folders (const GPtrArray *inputs, GPtrArray *sources, TrcProblems *problems)
{
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (free_group);
  g_autoptr (GHashTable) by_folder = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < inputs->len; i++)
    if (is_metadata (inputs->pdata[i]))
      g_hash_table_insert (by_folder, dup_folder (inputs->pdata[i]),
                           join_group (groups, inputs->pdata[i], problems));

  for (guint i = 0; i < inputs->len; i++)
    {
      const TrcInput *input = inputs->pdata[i];
      g_autofree char *folder = dup_folder (input);
      Group *group = g_hash_table_lookup (by_folder, folder);

      if (group != NULL && !is_metadata (input) && *trc_input_get_basename (input) != '.')
        g_array_append_vals (group->files,
                             &(TrcInput){ g_strdup (input->name), g_bytes_ref (input->bytes) }, 1);
      else if (!g_hash_table_contains (by_folder, folder) && recognise (input))
        trc_problems_add (
            problems, input->name,
            _ ("This CTF stream cannot be read without the “metadata” file of its folder"),
            TRC_OFFSET_NONE, 0);
    }

  open_groups (groups, sources, problems);
}

static void
clear_source (TrcSource *source)
{
  TrcCtfSource *self = (TrcCtfSource *) source;

  g_array_unref (self->packets);
  g_array_unref (self->files);
  trc_ctf_plan_free (self->plan);
}

const TrcFormat trc_ctf_format = {
  .name = "ctf",
  .size = sizeof (TrcCtfSource),
  .recognise = recognise,
  .open_folders = open_folders,
  .read = trc_ctf_scan,
  .decode = trc_ctf_decode,
  .clear = clear_source,
};
