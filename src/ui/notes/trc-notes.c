#include "ui/notes/trc-notes.h"

#include "ir/trc-source.h"
#include "ui/frames/trc-frame-navigation.h"

/* Around a range that is jumped to, as a share of it. */
#define MARGIN 0.25

struct _TrcNotes
{
  GObject parent_instance;

  TrcSession *session; /* Owns this. */
  TrcNoteStore *store;
  GArray *placed;
};

enum
{
  CHANGED,
  EDIT,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TrcNotes, trc_notes, G_TYPE_OBJECT)

static TrcRange
shift (TrcRange time, gint64 offset_ns)
{
  return (TrcRange){ trc_time_add (time.begin_ns, offset_ns),
                     trc_time_add (time.end_ns, offset_ns) };
}

static void
clear_placed (gpointer data)
{
  trc_note_unref (((TrcPlacedNote *) data)->note);
}

static int
compare_placed (gconstpointer data_a, gconstpointer data_b)
{
  const TrcPlacedNote *a = data_a, *b = data_b;

  return (a->time.begin_ns > b->time.begin_ns) - (a->time.begin_ns < b->time.begin_ns);
}

static void
place_notes (TrcNotes *self)
{
  TrcDocument *document = trc_session_get_document (self->session);
  const GPtrArray *parts = trc_document_get_parts (document);

  g_clear_pointer (&self->placed, g_array_unref);
  self->placed = g_array_new (FALSE, FALSE, sizeof (TrcPlacedNote));
  g_array_set_clear_func (self->placed, clear_placed);

  for (guint i = 0; i < parts->len; i++)
    {
      g_autoptr (GTree) notes = trc_note_store_list (self->store, i);
      gint64 shift_ns = trc_document_get_shift (document, parts->pdata[i]);

      trc_records_foreach (node, notes)
        {
          const TrcNote *note = g_tree_node_key (node);

          g_array_append_vals (
              self->placed, &(TrcPlacedNote){ trc_note_ref (note), shift (note->time, shift_ns) },
              1);
        }
    }

  g_array_sort (self->placed, compare_placed);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
trc_notes_finalize (GObject *object)
{
  TrcNotes *self = TRC_NOTES (object);

  g_array_unref (self->placed);
  g_object_unref (self->store);

  G_OBJECT_CLASS (trc_notes_parent_class)->finalize (object);
}

static void
trc_notes_class_init (TrcNotesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_notes_finalize;

  signals[CHANGED] = g_signal_new ("changed", TRC_TYPE_NOTES, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
  signals[EDIT] = g_signal_new ("edit", TRC_TYPE_NOTES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
trc_notes_init (TrcNotes *self)
{
}

static GPtrArray *
get_parts (TrcNotes *self)
{
  return trc_document_get_parts (trc_session_get_document (self->session));
}

static void
grown_cb (TrcNotes *self)
{
  trc_note_store_grow (self->store, get_parts (self));
}

TrcNotes *
trc_notes_new (TrcSession *session)
{
  TrcNotes *self = g_object_new (TRC_TYPE_NOTES, NULL);

  self->session = session;
  self->store = trc_note_store_new (get_parts (self));
  place_notes (self);

  g_signal_connect_object (self->store, "changed", G_CALLBACK (place_notes), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "grown", G_CALLBACK (grown_cb), self, G_CONNECT_SWAPPED);
  return self;
}

void
trc_session_add_note (TrcSession *session)
{
  TrcNotes *self = trc_session_get_notes (session);
  const TrcStore *store = trc_session_get_model (session)->marks.store;
  const TrcRange *range = trc_session_get_range (session);
  const TrcMark *mark = trc_session_get_mark (session);
  TrcEventId event = trc_session_get_event (session);
  gint64 time_ns = event != TRC_EVENT_NONE ? trc_store_get_time (store, event) : TRC_TIME_NONE;
  guint index;
  const TrcFrameSource *source = trc_session_get_frame (session, &index);

  if (source != NULL)
    trc_notes_begin (self, trc_frame_source_get_time (source, index),
                     trc_store_get_signature (store, event)->stream->trace);
  else if (range != NULL && time_ns == TRC_TIME_NONE)
    trc_notes_begin (self, *range, NULL);
  else if (time_ns != TRC_TIME_NONE)
    trc_notes_begin (self, mark != NULL ? mark->time : (TrcRange){ time_ns, time_ns },
                     trc_store_get_signature (store, event)->stream->trace);
  else
    {
      time_ns =
          trc_view_get_time (trc_session_get_view (session), trc_session_get_anchor (session));
      trc_notes_begin (self, (TrcRange){ time_ns, time_ns }, NULL);
    }
}

void
trc_session_show_note (TrcSession *session, TrcRange time)
{
  TrcView view = trc_session_get_view (session);
  gint64 length_ns = trc_range_get_length (time);
  gint64 margin_ns =
      (gint64) (length_ns > 0 ? (double) length_ns * MARGIN + 1 : view.length_ns / 2);

  trc_session_select_range (session, length_ns > 0 ? &time : NULL);
  trc_session_show_range (session, (TrcRange){ trc_time_add (time.begin_ns, -margin_ns),
                                               trc_time_add (time.end_ns, margin_ns) });
}

GArray *
trc_notes_get_all (TrcNotes *self)
{
  return self->placed;
}

TrcNoteStore *
trc_notes_get_store (TrcNotes *self)
{
  return self->store;
}

/* The part that has @trace, or failing that the first that was recording at @time_ns. */
static guint
choose_part (TrcNotes *self, gint64 time_ns, const TrcTrace *trace)
{
  const TrcModel *model = trc_session_get_model (self->session);

  for (guint index = 0; index < get_parts (self)->len; index++)
    {
      const TrcPart *part = get_parts (self)->pdata[index];

      for (guint i = part->first_source; i < part->first_source + part->n_sources; i++)
        {
          const TrcTrace *own = ((const TrcSource *) model->marks.store->sources->pdata[i])->trace;
          const TrcRange *time = g_hash_table_lookup (model->trace_times, own);

          if (trace != NULL ? own == trace : time != NULL && trc_range_contains (*time, time_ns))
            return index;
        }
    }

  return 0;
}

void
trc_notes_begin (TrcNotes *self, TrcRange time, const TrcTrace *trace)
{
  guint part = choose_part (self, time.begin_ns + trc_range_get_length (time) / 2, trace);
  gint64 shift_ns = trc_document_get_shift (trc_session_get_document (self->session),
                                            get_parts (self)->pdata[part]);
  g_autoptr (TrcNote) note = trc_note_store_new_note (self->store, part, shift (time, -shift_ns));

  trc_notes_edit (self, &(TrcPlacedNote){ note, time });
}

void
trc_notes_edit (TrcNotes *self, const TrcPlacedNote *placed)
{
  g_signal_emit (self, signals[EDIT], 0, placed);
}

void
trc_notes_set_text (TrcNotes *self, const TrcNote *note, const char *text)
{
  TrcNote fields = *note;
  g_autoptr (TrcNote) changed = NULL;

  fields.text = (char *) text;
  changed = trc_note_dup (&fields);

  trc_note_store_remove (self->store, note);
  if (*changed->text != '\0')
    trc_note_store_add (self->store, changed);
  trc_note_store_commit (self->store);
}

GBytes *
trc_notes_export (TrcNotes *self)
{
  g_autoptr (GTree) notes = trc_records_new (&trc_note_kind);

  for (guint i = 0; i < self->placed->len; i++)
    trc_records_put (notes, g_array_index (self->placed, TrcPlacedNote, i).note);

  return trc_records_serialize (&trc_note_kind, notes);
}
