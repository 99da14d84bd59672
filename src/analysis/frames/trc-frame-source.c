/* One sequence of frames, and finding a frame in it. */

#include "analysis/frames/trc-frames-private.h"

void
trc_frame_source_free (TrcFrameSource *self)
{
  g_free (self->name);
  g_free (self->output);
  g_free (self->reports);
  g_clear_pointer (&self->stated_frames, g_array_unref);
  g_string_chunk_free (self->texts);
  trc_counter_free (self->frames);
  trc_counter_free (self->slow_index);
  g_array_unref (self->slow_frames);
  g_array_unref (self->causes);
  g_clear_pointer (&self->stalls, g_array_unref);
  g_array_unref (self->doubts);
  trc_counter_free (self->doubt_index);
  g_array_unref (self->typical[0]);
  g_array_unref (self->typical[1]);
  g_array_unref (self->good_frames);
  g_free (self);
}

static char *
dup_source_name (const TrcFrameSource *self)
{
  g_autofree char *process = trc_process_dup_name (self->row->process);
  const char *detail = *self->output != '\0'    ? self->output
                       : self->producer != NULL ? self->producer->label
                                                : self->mark->text;

  return g_strconcat (process, " · ", detail, NULL);
}

TrcFrameSource *
trc_frames_add_source (TrcFrames *self, const TrcSignature *signature, const char *output)
{
  TrcFrameSource *source = g_new (TrcFrameSource, 1);

  *source = (TrcFrameSource){
    .analysis = self,
    .mark = signature->name,
    .row = self->model->rows_by_signature[signature->id],
    .producer = trc_find_producer (signature),
    .output = g_strdup (output),
    .texts = g_string_chunk_new (64),
    .frames = trc_counter_new ("", "", NULL, NULL),
    .slow_index = trc_counter_new ("", "", NULL, NULL),
    .slow_frames = g_array_new (FALSE, FALSE, sizeof (TrcSlowFrame)),
    .causes = g_array_new (FALSE, FALSE, sizeof (TrcCause)),
    .doubts = g_array_new (FALSE, FALSE, sizeof (TrcDoubt)),
    .doubt_index = trc_counter_new ("", "", NULL, NULL),
    .good_frames = g_array_new (FALSE, FALSE, sizeof (guint)),
    .typical = { g_array_new (FALSE, FALSE, sizeof (TrcCause)),
                 g_array_new (FALSE, FALSE, sizeof (TrcCause)) },
  };
  source->name = dup_source_name (source);

  if (source->producer != NULL && source->producer->is_numbered)
    {
      source->unnumbered_mark =
          (TrcName){ signature->name->id, signature->name->hash,
                     strlen (source->producer->frame_mark), source->producer->frame_mark };
      source->mark = &source->unnumbered_mark;
    }

  g_ptr_array_add (self->sources, source);
  return source;
}

gint64
trc_frame_source_get_trace_end (const TrcFrameSource *self)
{
  const TrcModel *model = self->analysis->model;
  const TrcRange *time = g_hash_table_lookup (model->trace_times, self->row->track->trace);

  return time != NULL ? time->end_ns : model->time.end_ns;
}

guint
trc_frame_source_find_slow (const TrcFrameSource *self, guint index)
{
  return TRC_COUNT_WHILE (i, self->slow_frames->len,
                          trc_frame_source_get_slow (self, i)->index < index);
}

const TrcSlowFrame *
trc_frame_source_lookup_slow (const TrcFrameSource *self, guint index)
{
  guint position = trc_frame_source_find_slow (self, index);

  if (position == self->slow_frames->len ||
      trc_frame_source_get_slow (self, position)->index != index)
    return NULL;

  return trc_frame_source_get_slow (self, position);
}

TrcRange
trc_frame_source_get_time (const TrcFrameSource *self, guint index)
{
  const TrcSlowFrame *slow = trc_frame_source_lookup_slow (self, index);

  return slow != NULL ? slow->time : trc_frame_source_get_work (self, index);
}

gboolean
trc_frame_source_find_frame (const TrcFrameSource *self, const TrcMark *mark, guint *index)
{
  /* More than one, for instants and for frames that start together. */
  static const guint n_tries = 64;
  guint after;

  if (!trc_row_equal (mark->row, self->row) ||
      !trc_frame_source_has_frame_mark (self, mark->signature->name))
    return FALSE;

  after = trc_counter_find_after (self->frames, mark->time.begin_ns);
  for (*index = after; *index > 0 && after - *index < n_tries;)
    if (trc_frame_source_get_mark (self, --*index) == mark->id)
      return TRUE;

  return FALSE;
}
