#include "analysis/filter/trc-filter-private.h"

G_DEFINE_QUARK (trc_filter_error, trc_filter_error)

static void
finalize (gpointer data)
{
  TrcFilter *self = data;

  g_ptr_array_unref (self->nodes);
  g_ptr_array_unref (self->tests);
}

TrcFilter *
trc_filter_ref (const TrcFilter *self)
{
  return g_atomic_rc_box_acquire ((TrcFilter *) self);
}

void
trc_filter_unref (TrcFilter *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

gboolean
trc_filter_is_blank (const TrcFilter *self)
{
  return self->tests->len == 0;
}

char *
trc_filter_write_test (const char *key, const char *value)
{
  g_autoptr (GString) text = g_string_new (value);

  g_string_replace (text, "\\", "\\\\", 0);
  g_string_replace (text, "\"", "\\\"", 0);
  g_string_replace (text, "\n", "\\n", 0);
  g_string_replace (text, "\r", "\\r", 0);
  g_string_replace (text, "\t", "\\t", 0);
  return g_strdup_printf ("%s=\"%s\"", key, text->str);
}

char *
trc_filter_write_both (const char *text, const char *test)
{
  TrcFilterPlace mistake;
  g_autoptr (TrcFilter) filter = trc_filter_parse (text, &mistake, NULL);
  g_autofree char *stripped = g_strstrip (g_strdup (text));

  if (filter != NULL && trc_filter_is_blank (filter))
    return g_strdup (test);

  return g_strdup_printf (filter == NULL || filter->root->type == TRC_NODE_OR ? "(%s) and %s"
                                                                              : "%s and %s",
                          stripped, test);
}
