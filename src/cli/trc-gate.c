#include "cli/trc-gate.h"

/* Some tracers say where they lost events but not how many, and some the reverse. */
static gboolean
has_losses (TrcDocument *document, TrcRange range)
{
  const TrcRange *loss = trc_model_find_loss (trc_document_get_model (document), range.begin_ns);

  return (loss != NULL && loss->begin_ns <= range.end_ns) ||
         trc_document_count_discarded_events (document, range) > 0;
}

static const char *
find_objection (TrcDocument *document, TrcRange range)
{
  if (trc_problems_has_damage (trc_document_get_problems (document)))
    /* Translators: %s is a file. */
    return _ ("%s is damaged or unfinished, so the limit cannot be checked");
  if (has_losses (document, range))
    /* Translators: %s is a file. */
    return _ ("%s lost events while it was recorded, so the limit cannot be checked");

  return NULL;
}

gboolean
trc_gate_can_pass (TrcDocument *document, TrcRange range)
{
  const GPtrArray *parts = trc_document_get_parts (document);
  const char *objection = find_objection (document, range);
  g_autoptr (GString) names = g_string_new (NULL);

  if (objection == NULL)
    return TRUE;

  for (guint i = 0; i < parts->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? " + " : "", ((TrcPart *) parts->pdata[i])->name);

  trc_complain (objection, names->str);
  return FALSE;
}
