#include "ir/trc-problems.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"

struct _TrcProblems
{
  GPtrArray *in_order;
  GHashTable *by_kind;
};

static void
free_problem (gpointer data)
{
  TrcProblem *problem = data;

  g_free (problem->file);
  g_free (problem->description);
  g_free (problem);
}

static guint
hash_kind (gconstpointer data)
{
  const TrcProblem *problem = data;

  return g_str_hash (problem->file) ^ g_str_hash (problem->description);
}

static gboolean
kinds_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcProblem *a = data_a, *b = data_b;

  return g_str_equal (a->file, b->file) && g_str_equal (a->description, b->description);
}

TrcProblems *
trc_problems_new (void)
{
  TrcProblems *self = g_new0 (TrcProblems, 1);

  self->in_order = g_ptr_array_new_with_free_func (free_problem);
  self->by_kind = g_hash_table_new (hash_kind, kinds_equal);
  return self;
}

void
trc_problems_free (TrcProblems *self)
{
  g_hash_table_unref (self->by_kind);
  g_ptr_array_unref (self->in_order);
  g_free (self);
}

void
trc_problems_add_copy (TrcProblems *self, const TrcProblem *more)
{
  TrcProblem *problem = g_hash_table_lookup (self->by_kind, more);

  if (problem == NULL)
    {
      problem = g_new (TrcProblem, 1);
      *problem = (TrcProblem){
        g_strdup (more->file), g_strdup (more->description), 0, TRC_OFFSET_NONE, 0, more->is_notice,
        more->is_minor
      };
      g_ptr_array_add (self->in_order, problem);
      g_hash_table_add (self->by_kind, problem);
    }

  problem->count += more->count;
  problem->first_offset = MIN (problem->first_offset, more->first_offset);
  problem->lost_bytes += more->lost_bytes;
}

void
trc_problems_add (TrcProblems *self,
                  const char *file,
                  const char *description,
                  guint64 offset,
                  guint64 lost_bytes)
{
  trc_problems_add_copy (
      self, &(TrcProblem){ (char *) file, (char *) description, 1, offset, lost_bytes });
}

void
trc_problems_add_notice (TrcProblems *self,
                         const char *file,
                         const char *description,
                         guint64 offset)
{
  trc_problems_add_copy (
      self, &(TrcProblem){ (char *) file, (char *) description, 1, offset, .is_notice = TRUE });
}

void
trc_problems_add_minor_notice (TrcProblems *self,
                               const char *file,
                               const char *description,
                               guint64 offset)
{
  trc_problems_add_copy (self, &(TrcProblem){ (char *) file, (char *) description, 1, offset,
                                              .is_notice = TRUE, .is_minor = TRUE });
}

void
trc_problems_add_inflation (TrcProblems *self,
                            const char *file,
                            const TrcInflation *inflation,
                            guint64 offset)
{
  static const char *const descriptions[] = {
    [TRC_INFLATED_CUT] = N_ ("The compressed file is cut off"),
    [TRC_INFLATED_DAMAGED] = N_ ("The compressed data is damaged"),
    [TRC_INFLATED_STOPPED] = N_ ("The compressed data unpacks to more than the limit of 100 times "
                                 "its size, or half the memory"),
    [TRC_INFLATED_NO_MEMORY] = N_ ("There is not enough memory to unpack it"),
  };

  if (inflation->outcome != TRC_INFLATED_WHOLE)
    trc_problems_add (self, file, _ (descriptions[inflation->outcome]), offset + inflation->n_read,
                      inflation->size - inflation->n_read);
}

gboolean
trc_problems_has_damage (const TrcProblems *self)
{
  for (guint i = 0; i < trc_problems_get_length (self); i++)
    if (!trc_problems_get (self, i)->is_notice)
      return TRUE;

  return FALSE;
}

void
trc_problems_merge (TrcProblems *self, const TrcProblems *other)
{
  for (guint i = 0; i < trc_problems_get_length (other); i++)
    trc_problems_add_copy (self, trc_problems_get (other, i));
}

void
trc_problems_merge_except (TrcProblems *self, const TrcProblems *other, const TrcProblems *excluded)
{
  for (guint i = 0; i < trc_problems_get_length (other); i++)
    if (!g_hash_table_contains (excluded->by_kind, trc_problems_get (other, i)))
      trc_problems_add_copy (self, trc_problems_get (other, i));
}

guint
trc_problems_get_length (const TrcProblems *self)
{
  return self->in_order->len;
}

const TrcProblem *
trc_problems_get (const TrcProblems *self, guint index)
{
  g_return_val_if_fail (index < self->in_order->len, NULL);

  return self->in_order->pdata[index];
}

char *
trc_problem_describe_place (const TrcProblem *self)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *count = trc_format_count (self->count);
  g_autofree char *lost = trc_format_count (self->lost_bytes);
  /* Translators: how often a problem occurred. */
  g_autofree char *times = g_strdup_printf (ngettext ("%s time", "%s times", self->count), count);
  g_autofree char *cost =
      g_strdup_printf (ngettext ("%s byte lost", "%s bytes lost", self->lost_bytes), lost);

  /* An offset has no digit groups, so that it can be pasted into a hex editor. */
  g_autofree char *offset = g_strdup_printf ("%" G_GUINT64_FORMAT, self->first_offset);
  g_autofree char *place =
      /* Translators: where in a file a problem first occurred. */
      g_strdup_printf (self->count > 1 ? _ ("first at byte %s") : _ ("at byte %s"), offset);
  g_auto (GStrv) parts = NULL;

  if (self->count > 1)
    g_strv_builder_add (builder, times);
  if (self->first_offset != TRC_OFFSET_NONE)
    g_strv_builder_add (builder, place);
  if (self->lost_bytes > 0)
    g_strv_builder_add (builder, cost);

  parts = g_strv_builder_end (builder);
  return g_strjoinv ("; ", parts);
}

char *
trc_problem_to_string (const TrcProblem *self)
{
  g_autofree char *place = trc_problem_describe_place (self);

  if (*place == '\0')
    return g_strdup_printf ("%s: %s", self->file, self->description);

  return g_strdup_printf ("%s: %s (%s)", self->file, self->description, place);
}
