#include "ui/window/trc-shelf-watch.h"

#include "ui/layout/trc-layout.h"
#include "ui/notes/trc-notes.h"

struct _TrcShelfWatch
{
  GObject parent_instance;

  TrcProblemBar *bar;
  GPtrArray *shelves;  /* The lasting one is the first. */
  TrcNoteStore *store; /* May be NULL. */
};

G_DEFINE_FINAL_TYPE (TrcShelfWatch, trc_shelf_watch, G_TYPE_OBJECT)

static void
show_trouble (TrcShelfWatch *self)
{
  g_autoptr (TrcProblems) problems = trc_problems_new ();

  /* From the last, so that notes come first. */
  for (guint i = self->shelves->len; i > 0; i--)
    trc_shelf_describe_trouble (self->shelves->pdata[i - 1], problems);
  trc_problem_bar_show (self->bar, problems);
}

/* Returns whether it is new. */
static gboolean
add_shelf (TrcShelfWatch *self, TrcShelf *shelf)
{
  if (g_ptr_array_find (self->shelves, shelf, NULL))
    return FALSE;

  g_ptr_array_add (self->shelves, g_object_ref (shelf));
  g_signal_connect_object (shelf, "trouble-changed", G_CALLBACK (show_trouble), self,
                           G_CONNECT_SWAPPED);
  return TRUE;
}

static void
add_note_shelves (TrcShelfWatch *self)
{
  const GPtrArray *shelves = trc_note_store_get_shelves (self->store);

  for (guint i = 0; i < shelves->len; i++)
    if (add_shelf (self, shelves->pdata[i]) && trc_shelf_get_failure (shelves->pdata[i]) != NULL)
      show_trouble (self);
}

static void
trc_shelf_watch_finalize (GObject *object)
{
  TrcShelfWatch *self = TRC_SHELF_WATCH (object);

  g_ptr_array_unref (self->shelves);
  g_clear_object (&self->store);

  G_OBJECT_CLASS (trc_shelf_watch_parent_class)->finalize (object);
}

static void
trc_shelf_watch_class_init (TrcShelfWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_shelf_watch_finalize;
}

static void
trc_shelf_watch_init (TrcShelfWatch *self)
{
  self->shelves = g_ptr_array_new_with_free_func (g_object_unref);
}

TrcShelfWatch *
trc_shelf_watch_new (TrcProblemBar *bar, TrcShelf *lasting)
{
  TrcShelfWatch *self = g_object_new (TRC_TYPE_SHELF_WATCH, NULL);

  self->bar = bar;
  add_shelf (self, lasting);
  return self;
}

void
trc_shelf_watch_set_session (TrcShelfWatch *self, TrcSession *session)
{
  for (guint i = self->shelves->len - 1; i > 0; i--)
    if (trc_shelf_get_save_state (self->shelves->pdata[i]) == TRC_SAVE_DONE)
      {
        g_signal_handlers_disconnect_by_data (self->shelves->pdata[i], self);
        g_ptr_array_remove_index (self->shelves, i);
      }

  if (self->store != NULL)
    g_signal_handlers_disconnect_by_data (self->store, self);
  g_clear_object (&self->store);
  if (session == NULL)
    return;

  self->store = g_object_ref (trc_notes_get_store (trc_session_get_notes (session)));
  g_signal_connect_object (self->store, "changed", G_CALLBACK (add_note_shelves), self,
                           G_CONNECT_SWAPPED);
  add_shelf (self, trc_layout_get_shelf (trc_session_get_layout (session)));
  add_note_shelves (self);
}

GPtrArray *
trc_shelf_watch_get_shelves (TrcShelfWatch *self)
{
  return self->shelves;
}
