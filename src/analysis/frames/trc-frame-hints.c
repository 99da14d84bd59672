#include "analysis/frames/trc-frame-hints.h"

#include <math.h>

#include "analysis/frames/trc-frames-private.h"
#include "analysis/trc-series.h"

#define MAX_HINTS 5
#define MIN_MARKS 3
#define MAX_COMPARED 64

typedef struct
{
  const char *name;
  double score;
} Hint;

static int
compare_hints (gconstpointer data_a, gconstpointer data_b)
{
  const Hint *a = data_a, *b = data_b;

  return a->score != b->score ? (a->score < b->score) - (a->score > b->score)
                              : strcmp (a->name, b->name);
}

static GPtrArray *
list_best (GArray *hints)
{
  GPtrArray *names = g_ptr_array_new ();

  g_array_sort (hints, compare_hints);
  for (guint i = 0; i < hints->len && names->len < MAX_HINTS; i++)
    if (!g_ptr_array_find (names, g_array_index (hints, Hint, i).name, NULL))
      g_ptr_array_add (names, (gpointer) g_array_index (hints, Hint, i).name);

  return names;
}

static const char *
name_work (const TrcSignature *signature, gpointer user_data)
{
  return trc_meaning_is_wait (trc_get_meaning (signature->name)) ? NULL : signature->name->text;
}

GPtrArray *
trc_list_regular_names (const TrcModel *model, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) all = trc_list_series (model, name_work, NULL, cancellable);
  g_autoptr (GArray) hints = g_array_new (FALSE, FALSE, sizeof (Hint));

  for (guint i = 0; i < all->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcSeries *series = all->pdata[i];
      const GArray *marks = series->marks;
      double regularity = marks->len >= MIN_MARKS ? trc_measure_regularity (model, marks) : 0;
      gint64 length_ns = trc_range_get_length (
          trc_marks_get_time (&model->marks, g_array_index (marks, TrcMarkId, marks->len / 2)));

      /* Few marks are regular by chance; and of a loop and its phases, the loop is the longest. */
      if (regularity > 0)
        g_array_append_vals (
            hints,
            &(Hint){ series->signature->name->text, regularity * marks->len / (marks->len + 5.0) +
                                                        log1p ((double) length_ns) / 100 },
            1);
    }

  return list_best (hints);
}

/* The edit distance in bytes, ignoring case. */
static guint
measure_distance (const char *a, const char *b)
{
  gsize length_a = strnlen (a, MAX_COMPARED), length_b = strnlen (b, MAX_COMPARED);
  guint row[MAX_COMPARED + 1];

  for (guint k = 0; k <= length_b; k++)
    row[k] = k;

  for (guint i = 0; i < length_a; i++)
    {
      guint diagonal = row[0]++;

      for (guint k = 0; k < length_b; k++)
        {
          guint replaced = diagonal + (g_ascii_tolower (a[i]) != g_ascii_tolower (b[k]));

          diagonal = row[k + 1];
          row[k + 1] = MIN (replaced, MIN (row[k], row[k + 1]) + 1);
        }
    }

  return row[length_b];
}

GPtrArray *
trc_list_similar_names (const TrcModel *model, const char *text)
{
  g_autoptr (GArray) hints = g_array_new (FALSE, FALSE, sizeof (Hint));
  const GPtrArray *signatures = model->marks.store->signatures;

  for (guint i = 0; i < signatures->len; i++)
    {
      const TrcName *name = ((const TrcSignature *) signatures->pdata[i])->name;
      double likeness;

      if (model->rows_by_signature[i] == NULL ||
          model->rows_by_signature[i]->type != TRC_ROW_MARKS || name->length == 0)
        continue;

      likeness = 1 - measure_distance (name->text, text) /
                         (double) MIN (MAX (name->length, strlen (text)), MAX_COMPARED);
      if (strcasestr (name->text, text) != NULL || strcasestr (text, name->text) != NULL)
        likeness = MAX (likeness, 0.5 + likeness / 2);
      if (likeness >= 0.5)
        g_array_append_vals (hints, &(Hint){ name->text, likeness }, 1);
    }

  return list_best (hints);
}
