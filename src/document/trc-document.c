#include "document/trc-document.h"

#include "ir/trc-source.h"

struct _TrcDocument
{
  GObject parent_instance;

  TrcModel *model;
  TrcProblems *problems;
};

G_DEFINE_FINAL_TYPE (TrcDocument, trc_document, G_TYPE_OBJECT)

static void
trc_document_finalize (GObject *object)
{
  TrcDocument *self = TRC_DOCUMENT (object);

  g_clear_pointer (&self->model, trc_model_unref);
  g_clear_pointer (&self->problems, trc_problems_free);

  G_OBJECT_CLASS (trc_document_parent_class)->finalize (object);
}

static void
trc_document_class_init (TrcDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_document_finalize;
}

static void
trc_document_init (TrcDocument *self)
{
}

TrcDocument *
trc_document_new (TrcModel *model, TrcProblems *problems)
{
  TrcDocument *self = g_object_new (TRC_TYPE_DOCUMENT, NULL);

  self->model = model;
  self->problems = problems;
  return self;
}

TrcModel *
trc_document_get_model (TrcDocument *self)
{
  g_return_val_if_fail (TRC_IS_DOCUMENT (self), NULL);

  return self->model;
}

const TrcProblems *
trc_document_get_problems (TrcDocument *self)
{
  g_return_val_if_fail (TRC_IS_DOCUMENT (self), NULL);

  return self->problems;
}

char *
trc_document_dup_format (TrcDocument *self)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  const GPtrArray *sources;

  g_return_val_if_fail (TRC_IS_DOCUMENT (self), NULL);

  sources = self->model->marks.store->sources;
  for (guint i = 0; i < sources->len; i++)
    {
      const char *name = ((const TrcSource *) sources->pdata[i])->format->name;

      if (!g_ptr_array_find (names, name, NULL))
        g_ptr_array_add (names, (gpointer) name);
    }

  g_ptr_array_add (names, NULL);
  return g_strjoinv ("+", (char **) names->pdata);
}

guint64
trc_document_count_discarded_events (TrcDocument *self, TrcRange range)
{
  const GArray *losses;
  guint64 count = 0;

  g_return_val_if_fail (TRC_IS_DOCUMENT (self), 0);

  losses = self->model->marks.store->losses;
  for (guint i = 0; i < losses->len; i++)
    {
      const TrcMessage *loss = &g_array_index (losses, TrcMessage, i);
      gboolean overlaps =
          loss->time_ns == TRC_TIME_NONE ||
          (loss->time_ns <= range.end_ns && loss->time_ns + loss->duration_ns >= range.begin_ns);

      if (loss->type == TRC_MESSAGE_DISCARDED_EVENTS && overlaps)
        count += loss->count;
    }

  return count;
}
