#include "ui/window/trc-record-store-watch.h"

#include "ui/layout/trc-layout.h"
#include "ui/notes/trc-notes.h"

struct _TrcRecordStoreWatch
{
  GObject parent_instance;

  TrcProblemBar *bar;
  GPtrArray *record_stores; /* The first is the permanent one. */
  TrcNoteStore *note_store; /* May be NULL. */
};

G_DEFINE_FINAL_TYPE (TrcRecordStoreWatch, trc_record_store_watch, G_TYPE_OBJECT)

static void
show_trouble (TrcRecordStoreWatch *self)
{
  g_autoptr (TrcProblems) problems = trc_problems_new ();

  /* From the last, so that notes come first. */
  for (guint i = self->record_stores->len; i > 0; i--)
    trc_record_store_describe_trouble (self->record_stores->pdata[i - 1], problems);
  trc_problem_bar_show (self->bar, problems);
}

/* Returns FALSE if it was watched already. */
static gboolean
add_record_store (TrcRecordStoreWatch *self, TrcRecordStore *record_store)
{
  if (g_ptr_array_find (self->record_stores, record_store, NULL))
    return FALSE;

  g_ptr_array_add (self->record_stores, g_object_ref (record_store));
  g_signal_connect_object (record_store, "trouble-changed", G_CALLBACK (show_trouble), self,
                           G_CONNECT_SWAPPED);
  return TRUE;
}

static void
add_note_record_stores (TrcRecordStoreWatch *self)
{
  const GPtrArray *record_stores = trc_note_store_get_record_stores (self->note_store);

  for (guint i = 0; i < record_stores->len; i++)
    if (add_record_store (self, record_stores->pdata[i]) &&
        trc_record_store_get_failure (record_stores->pdata[i]) != NULL)
      show_trouble (self);
}

static void
trc_record_store_watch_finalize (GObject *object)
{
  TrcRecordStoreWatch *self = TRC_RECORD_STORE_WATCH (object);

  g_ptr_array_unref (self->record_stores);
  g_clear_object (&self->note_store);

  G_OBJECT_CLASS (trc_record_store_watch_parent_class)->finalize (object);
}

static void
trc_record_store_watch_class_init (TrcRecordStoreWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_record_store_watch_finalize;
}

static void
trc_record_store_watch_init (TrcRecordStoreWatch *self)
{
  self->record_stores = g_ptr_array_new_with_free_func (g_object_unref);
}

TrcRecordStoreWatch *
trc_record_store_watch_new (TrcProblemBar *bar, TrcRecordStore *permanent)
{
  TrcRecordStoreWatch *self = g_object_new (TRC_TYPE_RECORD_STORE_WATCH, NULL);

  self->bar = bar;
  add_record_store (self, permanent);
  return self;
}

void
trc_record_store_watch_set_session (TrcRecordStoreWatch *self, TrcSession *session)
{
  for (guint i = self->record_stores->len - 1; i > 0; i--)
    if (trc_record_store_get_save_state (self->record_stores->pdata[i]) == TRC_SAVE_DONE)
      {
        g_signal_handlers_disconnect_by_data (self->record_stores->pdata[i], self);
        g_ptr_array_remove_index (self->record_stores, i);
      }

  if (self->note_store != NULL)
    g_signal_handlers_disconnect_by_data (self->note_store, self);
  g_clear_object (&self->note_store);
  if (session == NULL)
    return;

  self->note_store = g_object_ref (trc_notes_get_store (trc_session_get_notes (session)));
  g_signal_connect_object (self->note_store, "changed", G_CALLBACK (add_note_record_stores), self,
                           G_CONNECT_SWAPPED);
  add_record_store (self, trc_layout_get_record_store (trc_session_get_layout (session)));
  add_note_record_stores (self);
}

GPtrArray *
trc_record_store_watch_get_record_stores (TrcRecordStoreWatch *self)
{
  return self->record_stores;
}
