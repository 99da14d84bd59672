/* Which stack samples have a word in their stack. */

#include "analysis/filter/trc-filter-private.h"

#define SAMPLES_PER_JOB (1u << 18)

enum
{
  UNTESTED,
  LACKS,
  HAS,
};

typedef struct
{
  const TrcFilterTest *test;
  const TrcStackSamples *all;
  guint64 *events;
  GCancellable *cancellable;
  _Atomic (const TrcFilterTest *) *abandoned;
} Search;

/* @known holds the answer for each call site and each function that was met before. */
static gboolean
has_word (const TrcFilterTest *test,
          const TrcCallSite *innermost,
          GHashTable *known,
          TrcSubject *subject)
{
  const TrcCallSite *site = innermost;
  int answer = UNTESTED;

  for (; site != NULL; site = site->caller)
    {
      int of_function;

      answer = GPOINTER_TO_INT (g_hash_table_lookup (known, site));
      if (answer != UNTESTED)
        break;

      of_function = GPOINTER_TO_INT (g_hash_table_lookup (known, site->function));
      if (of_function == UNTESTED)
        {
          of_function = trc_passes_text (test, site->function, subject) ? HAS : LACKS;
          g_hash_table_insert (known, (gpointer) site->function, GINT_TO_POINTER (of_function));
        }

      if (of_function == HAS)
        {
          answer = HAS;
          site = site->caller;
          break;
        }
    }

  for (const TrcCallSite *inner = innermost; inner != site; inner = inner->caller)
    g_hash_table_insert (known, (gpointer) inner, GINT_TO_POINTER (answer == HAS ? HAS : LACKS));

  return answer == HAS;
}

static void
search_samples (guint job, gpointer user_data)
{
  const Search *search = user_data;
  const TrcStackSamples *all = search->all;
  guint first = job * SAMPLES_PER_JOB, end = MIN (first + SAMPLES_PER_JOB, all->length);
  g_autoptr (GHashTable) known = g_hash_table_new (NULL, NULL);
  TrcSubject subject = { 0 };

  /* One pattern on one text can take a good part of a second. */
  for (guint i = first;
       i < end && subject.abandoned == NULL && !g_cancellable_is_cancelled (search->cancellable);
       i++)
    if (has_word (search->test, trc_stack_samples_get (all, i).site, known, &subject))
      __atomic_fetch_or (&search->events[all->events[i] / 64],
                         G_GUINT64_CONSTANT (1) << (all->events[i] % 64), __ATOMIC_RELAXED);

  if (subject.abandoned != NULL)
    *search->abandoned = subject.abandoned;
}

GPtrArray *
trc_filter_search_stacks (const TrcFilter *self,
                          const TrcModel *model,
                          _Atomic (const TrcFilterTest *) *abandoned,
                          GCancellable *cancellable)
{
  const TrcStackSamples *all;
  GPtrArray *found;

  if (self->root->dearest != TRC_ABOUT_WORD ||
      trc_find_sample_units (model->marks.store, model->roles) == 0 ||
      (all = trc_profile_load (model->profile, NULL, cancellable)) == NULL)
    return NULL;

  found = g_ptr_array_new_full (self->tests->len, g_free);
  for (guint i = 0; i < self->tests->len; i++)
    {
      Search search = { self->tests->pdata[i], all, NULL, cancellable, abandoned };

      if (search.test->key == TRC_ABOUT_WORD)
        {
          search.events = trc_event_bits_new (model->marks.store);
          trc_run_jobs (all->length / SAMPLES_PER_JOB + 1, search_samples, &search, cancellable);
        }

      g_ptr_array_add (found, search.events);
    }

  return found;
}

gboolean
trc_passes_stack (const TrcFilterTest *self, const TrcCallSite *stack)
{
  TrcSubject subject = { 0 };

  for (const TrcCallSite *site = stack; site != NULL; site = site->caller)
    if (trc_passes_text (self, site->function, &subject))
      return TRUE;

  return FALSE;
}
