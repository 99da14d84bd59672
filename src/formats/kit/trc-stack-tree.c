#include "formats/kit/trc-stack-tree.h"

#include <glib/gi18n.h>

#include "base/trc-table.h"
#include "formats/kit/trc-members.h"
#include "ir/trc-profile.h"

#define IDLE_FUNCTION "(idle)"

struct _TrcStackTree
{
  GArray *samples; /* By locator, once they are sent. */
  GStringChunk *functions;
  TrcSet *by_key; /* Until then. */
  TrcArena nodes;
};

TrcStackTree *
trc_stack_tree_new (void)
{
  return g_memdup2 (&(TrcStackTree){ g_array_new (FALSE, FALSE, sizeof (TrcTreeSample)),
                                     g_string_chunk_new (4096), trc_set_new (NULL) },
                    sizeof (TrcStackTree));
}

void
trc_stack_tree_free (TrcStackTree *self)
{
  g_array_unref (self->samples);
  g_string_chunk_free (self->functions);
  g_clear_pointer (&self->by_key, trc_set_free);
  trc_arena_clear (&self->nodes);
  g_free (self);
}

TrcStackNode *
trc_stack_tree_get_node (TrcStackTree *self, guint64 key)
{
  return trc_set_ensure_row (self->by_key, &self->nodes, sizeof (TrcStackNode), key);
}

const char *
trc_stack_tree_keep_name (TrcStackTree *self, TrcChars name)
{
  g_autofree char *valid = g_utf8_make_valid (
      name.begin, (gssize) MIN (trc_chars_length (name), TRC_STACK_TREE_MAX_NAME));

  return g_string_chunk_insert_const (self->functions, valid);
}

void
trc_stack_tree_add_sample (TrcStackTree *self, const TrcTreeSample *sample)
{
  g_array_append_vals (self->samples, sample, 1);
}

void
trc_stack_tree_set_role (TrcRoleTable *roles,
                         const TrcEventClass *event_class,
                         guint variant,
                         TrcSampleUnit unit)
{
  trc_role_table_set (roles, event_class, variant,
                      &(TrcRole){ TRC_ROLE_OCCURRENCE, .stack_path = TRC_STACK_TREE_STACK_KEY,
                                  .weight_path = trc_sample_unit_words[unit], .unit = unit });
}

/* Each node is looked at for the first sample that has it. The limit also ends a circle. */
static void
check_stack (const TrcTreeSample *sample, const char *file, TrcProblems *problems)
{
  gboolean is_defined = TRUE;
  const TrcStackNode *node = sample->node;
  guint depth = 0;

  if (node == NULL || node->depth > 0)
    return;

  for (; node != NULL && node->depth == 0 && depth <= TRC_STACK_TREE_MAX_DEPTH;
       node = node->parent, depth++)
    is_defined &= node->function != NULL;

  sample->node->depth = depth + (node != NULL ? node->depth : 0);
  if (!is_defined)
    trc_problems_add_notice (
        problems, file, _ ("A stack refers to a function that was never defined"), sample->locator);
  if (sample->node->depth > TRC_STACK_TREE_MAX_DEPTH)
    trc_problems_add_notice (
        problems, file,
        _ ("A stack is deeper than the limit of 1,024, and has lost its outermost functions"),
        sample->locator);
}

static int
compare_samples (gconstpointer data_a, gconstpointer data_b)
{
  const TrcTreeSample *a = data_a, *b = data_b;

  return (a->locator > b->locator) - (a->locator < b->locator);
}

void
trc_stack_tree_send (TrcStackTree *self, const TrcTrace *trace, TrcIntake *intake)
{
  TrcBatch batch = { trc_segment_new () };

  g_clear_pointer (&self->by_key, trc_set_free);
  g_array_sort (self->samples, compare_samples);
  for (guint i = 0; i < self->samples->len; i++)
    {
      const TrcTreeSample *sample = &g_array_index (self->samples, TrcTreeSample, i);

      check_stack (sample, trace->name, intake->problems);
      if (sample->time_ns == TRC_TIME_NONE && !sample->is_sum)
        trc_problems_add_notice (intake->problems, trace->name,
                                 _ ("Some stack samples have no time, and are in no range"),
                                 sample->locator);
      trc_batch_add_event (&batch, sample->signature, sample->time_ns, 0, sample->locator);
    }

  trc_batch_flush (&batch);
  g_ptr_array_add (intake->segments, batch.segment);
}

static const TrcTreeSample *
find_sample (const TrcStackTree *self, guint64 locator)
{
  const TrcTreeSample *sample =
      self != NULL ? TRC_FIND_LATEST (self->samples, TrcTreeSample, locator) : NULL;

  return sample != NULL && sample->locator == locator ? sample : NULL;
}

gboolean
trc_stack_tree_decode (const TrcStackTree *self, guint64 locator, TrcEvent *event)
{
  const TrcTreeSample *sample = find_sample (self, locator);
  const TrcStackNode *node;
  TrcField *functions;
  TrcMembers payload;
  guint depth, length = 0;

  if (sample == NULL)
    return FALSE;

  node = sample->node;
  depth = node != NULL ? MIN (node->depth, TRC_STACK_TREE_MAX_DEPTH) : 0;
  payload = trc_members_begin (event, TRC_SCOPE_PAYLOAD);
  functions = trc_members_add_array (&payload, TRC_STACK_TREE_STACK_KEY, depth + sample->is_idle);
  for (guint i = 0; i < depth; i++, node = node->parent)
    {
      const char *function = node->function != NULL ? node->function : TRC_UNKNOWN_FUNCTION;

      if (node->address != 0)
        trc_field_set_unsigned (&functions[length++], node->address);
      else if (*function != '\0')
        trc_field_set_string (&functions[length++], payload.arena, function, strlen (function));
    }

  if (sample->is_idle)
    trc_field_set_string (&functions[length++], payload.arena, IDLE_FUNCTION,
                          strlen (IDLE_FUNCTION));

  payload.structure->children[0].length = length;
  trc_members_add_integer (&payload, trc_sample_unit_words[sample->unit], sample->weight);
  if (sample->period_ns > 0)
    trc_members_add_integer (&payload, "period_ns", sample->period_ns);
  return TRUE;
}

guint64
trc_stack_tree_hash (const TrcStackTree *self, guint64 locator, gint64 *weight)
{
  const TrcTreeSample *sample = find_sample (self, locator);

  if (sample == NULL || sample->weight <= 0)
    return 0;

  *weight = sample->weight;
  return trc_key_add (trc_key_add (1, (guintptr) sample->node),
                      (guint64) sample->period_ns << 1 | sample->is_idle);
}
