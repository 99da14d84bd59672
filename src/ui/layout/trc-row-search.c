#include "ui/layout/trc-row-search.h"

enum
{
  HIDDEN,
  BY_NAME,
  BY_CONTEXT,
  N_RANKS
};

static char *
dup_folded (char *text)
{
  g_autofree char *taken = text;

  return g_str_is_ascii (taken) ? g_ascii_strdown (taken, -1) : g_utf8_casefold (taken, -1);
}

static gboolean
has_words (char **words, const char *name, const char *context)
{
  for (char **word = words; *word != NULL; word++)
    if (strstr (name, *word) == NULL && strstr (context, *word) == NULL)
      return FALSE;

  return TRUE;
}

GArray *
trc_search_rows (const TrcItem *items, guint n_items, const char *text, GCancellable *cancellable)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);
  g_auto (GStrv) words = g_strsplit (folded, " ", -1);
  g_autofree char *context = g_strdup ("");
  GArray *found[N_RANKS];

  for (int i = 0; i < N_RANKS; i++)
    found[i] = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < n_items && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcItem *item = &items[i];
      g_autofree char *name =
          dup_folded (item->row != NULL && item->row->counter != NULL
                          ? g_strjoin (" ", item->row->counter->category, item->row->name, NULL)
                          : trc_item_dup_name (item));

      /* A heading comes just before its rows. */
      if (item->row == NULL)
        {
          g_free (context);
          context = item->process->pid >= 0
                        ? g_strdup_printf ("%s %" G_GINT64_FORMAT, name, item->process->pid)
                        : g_strdup (name);
        }

      /* A thread is listed once. A group of marks has a name of its own. */
      if (item->is_later_part && item->row != NULL && item->row->thread != NULL &&
          !item->choices.is_hidden)
        continue;

      if (has_words (words, name, context))
        g_array_append_val (found[item->choices.is_hidden       ? HIDDEN
                                  : has_words (words, name, "") ? BY_NAME
                                                                : BY_CONTEXT],
                            i);
    }

  for (int i = 1; i < N_RANKS; i++)
    {
      g_array_append_vals (found[0], found[i]->data, found[i]->len);
      g_array_unref (found[i]);
    }

  return found[0];
}
