#include "document/trc-document.h"

#include "document/trc-follower.h"
#include "document/trc-unpack.h"
#include "ir/trc-base-time.h"

struct _TrcDocument
{
  GObject parent_instance;

  TrcModel *model;
  TrcProblems *problems;
  GPtrArray *parts;
  TrcFollower *follower;
  gboolean is_growing;
  gboolean is_partial;
};

G_DEFINE_FINAL_TYPE (TrcDocument, trc_document, G_TYPE_OBJECT)

static void
trc_document_finalize (GObject *object)
{
  TrcDocument *self = TRC_DOCUMENT (object);

  g_clear_pointer (&self->model, trc_model_unref);
  g_clear_pointer (&self->problems, trc_problems_free);
  g_clear_pointer (&self->follower, trc_follower_unref);
  g_clear_pointer (&self->parts, g_ptr_array_unref);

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
trc_document_new (TrcModel *model, TrcProblems *problems, GPtrArray *parts)
{
  TrcDocument *self = g_object_new (TRC_TYPE_DOCUMENT, NULL);

  self->model = model;
  self->problems = problems;
  self->parts = parts;
  return self;
}

void
trc_document_set_follower (TrcDocument *self, TrcFollower *follower, gboolean is_growing)
{
  g_return_if_fail (TRC_IS_DOCUMENT (self) && self->follower == NULL);

  self->follower = trc_follower_ref (follower);
  self->is_growing = is_growing;
}

void
trc_document_set_partial (TrcDocument *self)
{
  g_return_if_fail (TRC_IS_DOCUMENT (self));

  self->is_partial = TRUE;
}

gboolean
trc_document_is_partial (TrcDocument *self)
{
  g_return_val_if_fail (TRC_IS_DOCUMENT (self), FALSE);

  return self->is_partial;
}

TrcFollower *
trc_document_get_follower (TrcDocument *self)
{
  g_return_val_if_fail (TRC_IS_DOCUMENT (self), NULL);

  return self->follower;
}

gboolean
trc_document_is_growing (TrcDocument *self)
{
  g_return_val_if_fail (TRC_IS_DOCUMENT (self), FALSE);

  return self->is_growing;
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

TrcPart *
trc_part_new (GFile *file, gint64 offset_ns)
{
  return g_memdup2 (&(TrcPart){ g_object_ref (file), trc_dup_display_name (file), offset_ns },
                    sizeof (TrcPart));
}

void
trc_part_free (TrcPart *self)
{
  g_object_unref (self->file);
  g_free (self->name);
  g_free (self->fingerprint);
  g_clear_pointer (&self->content, trc_content_free);
  g_free (self);
}

GPtrArray *
trc_document_get_parts (TrcDocument *self)
{
  g_return_val_if_fail (TRC_IS_DOCUMENT (self), NULL);

  return self->parts;
}

static const TrcTrace *
get_trace (TrcDocument *self, guint source)
{
  return ((const TrcSource *) self->model->marks.store->sources->pdata[source])->trace;
}

static gint64
get_base_time (TrcDocument *self, guint first_source, guint n_sources)
{
  return trc_find_base_time ((TrcSource **) self->model->marks.store->sources->pdata + first_source,
                             n_sources);
}

gint64
trc_document_get_shift (TrcDocument *self, const TrcPart *part)
{
  gint64 own_ns;

  g_return_val_if_fail (TRC_IS_DOCUMENT (self), 0);

  own_ns = get_base_time (self, part->first_source, part->n_sources);
  if (own_ns == TRC_TIME_NONE)
    return part->offset_ns;

  return trc_time_add (
      part->offset_ns,
      trc_time_add (own_ns, -get_base_time (self, 0, part->first_source + part->n_sources)));
}

static const char *
get_origin (TrcDocument *self, const TrcPart *part)
{
  const GPtrArray *streams = get_trace (self, part->first_source)->streams;
  const TrcClockClass *clock =
      streams->len > 0 ? ((const TrcStream *) streams->pdata[0])->stream_class->clock_class : NULL;

  if (trc_trace_get_base_time (get_trace (self, part->first_source)) != TRC_TIME_NONE)
    return TRC_UNIX_EPOCH;

  return clock != NULL ? clock->origin : NULL;
}

gboolean
trc_document_has_unrelated_clocks (TrcDocument *self)
{
  g_return_val_if_fail (TRC_IS_DOCUMENT (self), FALSE);

  for (guint i = 1; i < self->parts->len; i++)
    {
      const TrcPart *part = self->parts->pdata[i];
      const char *origin = get_origin (self, part);

      /* Traces of one run have a notice of their own if their clocks may differ. */
      if (get_trace (self, part->first_source)->outermost == get_trace (self, 0)->outermost)
        continue;

      if (origin == NULL || g_strcmp0 (origin, get_origin (self, self->parts->pdata[0])) != 0)
        return TRUE;
    }

  return FALSE;
}

static gint64
get_begin (TrcDocument *self, const TrcPart *part)
{
  gint64 begin_ns = TRC_TIME_NONE;

  for (guint i = part->first_source; i < part->first_source + part->n_sources; i++)
    {
      const TrcRange *time = g_hash_table_lookup (self->model->trace_times, get_trace (self, i));

      if (time != NULL && (begin_ns == TRC_TIME_NONE || time->begin_ns < begin_ns))
        begin_ns = time->begin_ns;
    }

  return begin_ns;
}

gint64
trc_document_get_aligning_offset (TrcDocument *self, guint part)
{
  gint64 first_ns, own_ns;

  g_return_val_if_fail (TRC_IS_DOCUMENT (self) && part < self->parts->len, 0);

  first_ns = get_begin (self, self->parts->pdata[0]);
  own_ns = get_begin (self, self->parts->pdata[part]);
  return trc_time_add (((const TrcPart *) self->parts->pdata[part])->offset_ns,
                       first_ns != TRC_TIME_NONE && own_ns != TRC_TIME_NONE ? first_ns - own_ns
                                                                            : 0);
}
