#include "ui/notes/trc-notes.h"

#include <glib/gi18n.h>

#include "ir/trc-source.h"

/* Around a range that is jumped to, as a share of it. */
#define MARGIN 0.25

struct _TrcNotes
{
  GObject parent_instance;

  TrcSession *session; /* Owns this. */
  GPtrArray *parts;
  GPtrArray *shelves;
  GArray *placed;
  gboolean range_is_latest;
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
  g_clear_pointer (&self->placed, g_array_unref);
  self->placed = g_array_new (FALSE, FALSE, sizeof (TrcPlacedNote));
  g_array_set_clear_func (self->placed, clear_placed);

  for (guint i = 0; i < self->shelves->len; i++)
    trc_records_foreach (node, trc_shelf_get_records (self->shelves->pdata[i]))
      {
        const TrcPart *part = self->parts->pdata[i];
        const TrcNote *note = g_tree_node_key (node);

        if (g_str_equal (note->trace, part->fingerprint))
          g_array_append_vals (
              self->placed,
              &(TrcPlacedNote){ trc_note_ref (note), shift (note->time, part->offset_ns) }, 1);
      }

  g_array_sort (self->placed, compare_placed);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
range_changed_cb (TrcNotes *self)
{
  self->range_is_latest = TRUE;
}

static void
selection_changed_cb (TrcNotes *self)
{
  self->range_is_latest = FALSE;
}

static void
trc_notes_finalize (GObject *object)
{
  TrcNotes *self = TRC_NOTES (object);

  g_array_unref (self->placed);
  g_ptr_array_unref (self->shelves);
  g_ptr_array_unref (self->parts);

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
  self->shelves = g_ptr_array_new_with_free_func (g_object_unref);
}

static void
open_shelf (TrcNotes *self, const TrcPart *part)
{
  static const TrcShelfWording wording = {
    /* Translators: %s is one or more sentences with the reason. */
    N_ ("The file of this trace’s notes is damaged. %s"),
    /* Translators: %s is one or more sentences with the reason. */
    N_ ("The file of this trace’s notes cannot be used, and is left as it is. %s"),
    /* Translators: %s is one or more sentences with the reason. */
    N_ ("Notes could not be saved; export them to keep them. %s"),
  };
  g_autofree char *name = g_strconcat ("notes/", part->fingerprint, ".notes", NULL);
  TrcShelf *shelf = trc_shelf_open (&trc_note_kind, name, &wording);

  g_ptr_array_add (self->shelves, shelf);
  g_signal_connect_object (shelf, "changed", G_CALLBACK (place_notes), self, G_CONNECT_SWAPPED);
}

/* A capture's fingerprint changes as it grows, so its notes move when it has stopped. */
static void
grown_cb (TrcNotes *self)
{
  GPtrArray *parts = trc_document_get_parts (trc_session_get_document (self->session));
  const TrcPart *part = parts->pdata[0];
  g_autoptr (GArray) placed = NULL;
  g_autoptr (TrcShelf) old = NULL;

  if (parts == self->parts)
    return;

  placed = g_array_ref (self->placed);
  old = g_ptr_array_steal_index (self->shelves, 0);
  g_signal_handlers_disconnect_by_func (old, place_notes, self);
  g_ptr_array_unref (self->parts);
  self->parts = g_ptr_array_ref (parts);
  open_shelf (self, part);

  for (guint i = 0; i < placed->len; i++)
    {
      const TrcNote *note = g_array_index (placed, TrcPlacedNote, i).note;
      g_autoptr (TrcNote) moved =
          trc_note_new (part->fingerprint, note->trace_name, note->time, note->text);

      trc_shelf_put (self->shelves->pdata[0], moved);
    }

  trc_shelf_commit (self->shelves->pdata[0]);
  place_notes (self);
}

TrcNotes *
trc_session_get_notes (TrcSession *session)
{
  TrcNotes *self = g_object_get_data (G_OBJECT (session), "notes");

  if (self != NULL)
    return self;

  self = g_object_new (TRC_TYPE_NOTES, NULL);
  self->session = session;
  self->parts = g_ptr_array_ref (trc_document_get_parts (trc_session_get_document (session)));
  g_object_set_data_full (G_OBJECT (session), "notes", self, g_object_unref);

  for (guint i = 0; i < self->parts->len; i++)
    open_shelf (self, self->parts->pdata[i]);
  place_notes (self);

  g_signal_connect_object (session, "grown", G_CALLBACK (grown_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "range-changed", G_CALLBACK (range_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "selection-changed", G_CALLBACK (selection_changed_cb), self,
                           G_CONNECT_SWAPPED);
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

  if (range != NULL && (self->range_is_latest || time_ns == TRC_TIME_NONE))
    trc_notes_begin (self, *range, NULL);
  else if (time_ns != TRC_TIME_NONE)
    trc_notes_begin (self, mark != NULL ? mark->time : (TrcRange){ time_ns, time_ns },
                     trc_store_get_tag (store, event)->stream->trace);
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

GPtrArray *
trc_notes_get_shelves (TrcNotes *self)
{
  return self->shelves;
}

/* The part that has @trace, or failing that the first that was recording at @time_ns. */
static const TrcPart *
choose_part (TrcNotes *self, gint64 time_ns, const TrcTrace *trace)
{
  const TrcModel *model = trc_session_get_model (self->session);

  for (guint index = 0; index < self->parts->len; index++)
    {
      const TrcPart *part = self->parts->pdata[index];

      for (guint i = part->first_source; i < part->first_source + part->n_sources; i++)
        {
          const TrcTrace *own = ((const TrcSource *) model->marks.store->sources->pdata[i])->trace;
          const TrcRange *time = g_hash_table_lookup (model->trace_times, own);

          if (trace != NULL ? own == trace : time != NULL && trc_range_contains (*time, time_ns))
            return part;
        }
    }

  return self->parts->pdata[0];
}

void
trc_notes_begin (TrcNotes *self, TrcRange time, const TrcTrace *trace)
{
  const TrcPart *part = choose_part (self, time.begin_ns + trc_range_get_length (time) / 2, trace);
  g_autoptr (TrcNote) note =
      trc_note_new (part->fingerprint, part->name, shift (time, -part->offset_ns), "");

  trc_notes_edit (self, &(TrcPlacedNote){ note, time });
}

void
trc_notes_edit (TrcNotes *self, const TrcPlacedNote *placed)
{
  g_signal_emit (self, signals[EDIT], 0, placed);
}

static TrcShelf *
find_shelf (TrcNotes *self, const TrcNote *note)
{
  for (guint i = 0; i < self->parts->len; i++)
    if (g_str_equal (note->trace, ((const TrcPart *) self->parts->pdata[i])->fingerprint))
      return self->shelves->pdata[i];

  return NULL;
}

void
trc_notes_set_text (TrcNotes *self, const TrcNote *note, const char *text)
{
  /* A capture may have stopped growing, and got its last fingerprint, while the note was edited. */
  const char *trace = find_shelf (self, note) != NULL
                          ? note->trace
                          : ((const TrcPart *) self->parts->pdata[0])->fingerprint;
  g_autoptr (TrcNote) old = trc_note_new (trace, note->trace_name, note->time, note->text);
  g_autoptr (TrcNote) changed = trc_note_new (trace, note->trace_name, note->time, text);
  TrcShelf *shelf = find_shelf (self, changed);

  if (*note->text != '\0')
    trc_shelf_remove (shelf, old);
  if (*changed->text != '\0')
    trc_shelf_put (shelf, changed);
  trc_shelf_commit (shelf);
}

TrcImport
trc_notes_import (TrcNotes *self, GTree *notes)
{
  TrcImport result = { 0 };

  trc_records_foreach (node, notes)
    {
      const TrcNote *note = g_tree_node_key (node);
      TrcShelf *shelf = find_shelf (self, note);

      if (shelf == NULL)
        {
          result.n_foreign++;
          result.foreign_name = note->trace_name;
        }
      else if (g_tree_lookup (trc_shelf_get_records (shelf), note) != NULL)
        result.n_known++;
      else
        {
          result.n_added++;
          trc_shelf_put (shelf, note);
        }
    }

  for (guint i = 0; i < self->shelves->len && result.n_added > 0; i++)
    trc_shelf_commit (self->shelves->pdata[i]);

  return result;
}

GBytes *
trc_notes_export (TrcNotes *self)
{
  g_autoptr (GTree) notes = trc_records_new (&trc_note_kind);

  for (guint i = 0; i < self->placed->len; i++)
    trc_records_put (notes, g_array_index (self->placed, TrcPlacedNote, i).note);

  return trc_records_serialize (&trc_note_kind, notes);
}
