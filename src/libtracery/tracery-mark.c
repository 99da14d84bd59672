#include "libtracery/tracery-private.h"
#include "model/trc-cpu-holders.h"
#include "model/trc-waker.h"

/**
 * TraceryMark:
 *
 * A span or an instant.
 */
struct _TraceryMark
{
  GObject parent_instance;
  TrcDocument *document;
  TrcMark mark;
};

static void
tracery_mark_clear (TraceryMark *self)
{
  g_clear_object (&self->document);
}

G_DEFINE_FINAL_TYPE (TraceryMark, tracery_mark, G_TYPE_OBJECT)
TRC_DEFINE_WRAPPER (TraceryMark, tracery_mark)

GObject *
trc_wrap_mark (GObject *owner, guint32 handle)
{
  TraceryMark *self = g_object_new (TRACERY_TYPE_MARK, NULL);

  self->document = TRC_DOCUMENT (g_object_ref (owner));
  self->mark = trc_model_get_mark (trc_document_get_model (self->document), handle);
  return G_OBJECT (self);
}

/**
 * tracery_mark_get_name:
 * @self: a mark
 *
 * Returns: its name
 */
const char *
tracery_mark_get_name (TraceryMark *self)
{
  g_return_val_if_fail (TRACERY_IS_MARK (self), NULL);

  return self->mark.signature->name->text;
}

/**
 * tracery_mark_get_group:
 * @self: a mark
 *
 * Returns: the name of its row
 */
const char *
tracery_mark_get_group (TraceryMark *self)
{
  g_return_val_if_fail (TRACERY_IS_MARK (self), NULL);

  return trc_row_get_name (self->mark.row);
}

/**
 * tracery_mark_dup_message:
 * @self: a mark
 *
 * Returns: (transfer full): its message, which is empty if it has none
 */
char *
tracery_mark_dup_message (TraceryMark *self)
{
  g_auto (TrcEvent) buffer = { 0 };

  g_return_val_if_fail (TRACERY_IS_MARK (self), NULL);

  return g_strdup (trc_model_read_mark_message (trc_document_get_model (self->document),
                                                self->mark.id, &buffer));
}

/**
 * tracery_mark_get_time:
 * @self: a mark
 *
 * Returns: when it begins
 */
gint64
tracery_mark_get_time (TraceryMark *self)
{
  g_return_val_if_fail (TRACERY_IS_MARK (self), 0);

  return self->mark.time.begin_ns;
}

/**
 * tracery_mark_get_duration:
 * @self: a mark
 *
 * Returns: how long it lasts: 0 for an instant, and -1 if it never ended
 */
gint64
tracery_mark_get_duration (TraceryMark *self)
{
  g_return_val_if_fail (TRACERY_IS_MARK (self), 0);

  return self->mark.is_open ? -1 : trc_range_get_length (self->mark.time);
}

/**
 * tracery_mark_get_depth:
 * @self: a mark
 *
 * Returns: its lane in its row, from 0
 */
guint
tracery_mark_get_depth (TraceryMark *self)
{
  g_return_val_if_fail (TRACERY_IS_MARK (self), 0);

  return self->mark.depth;
}

/**
 * tracery_mark_get_pid:
 * @self: a mark
 *
 * Returns: the id of its process, or -1 if the trace gives no number
 */
gint64
tracery_mark_get_pid (TraceryMark *self)
{
  g_return_val_if_fail (TRACERY_IS_MARK (self), -1);

  return trc_export_id (
      trc_model_get_mark_pid (trc_document_get_model (self->document), &self->mark));
}

/**
 * tracery_mark_get_tid:
 * @self: a mark
 *
 * Returns: the id of its thread, or -1 if the trace gives no number
 */
gint64
tracery_mark_get_tid (TraceryMark *self)
{
  g_return_val_if_fail (TRACERY_IS_MARK (self), -1);

  return trc_export_id (
      trc_model_get_mark_tid (trc_document_get_model (self->document), &self->mark));
}

/**
 * tracery_mark_get_cpu:
 * @self: a mark
 *
 * Returns: for a thread's state, the CPU that it ran on, waited for or had left; or else -1
 */
int
tracery_mark_get_cpu (TraceryMark *self)
{
  g_return_val_if_fail (TRACERY_IS_MARK (self), -1);

  return MAX (trc_get_state_cpu (trc_document_get_model (self->document), self->mark.id), -1);
}

/**
 * tracery_mark_get_waker:
 * @self: a mark
 *
 * Returns: for a wait for a CPU, the id of the thread that is known to have woken it; or else -1
 */
gint64
tracery_mark_get_waker (TraceryMark *self)
{
  g_auto (TrcEvent) buffer = { 0 };

  g_return_val_if_fail (TRACERY_IS_MARK (self), -1);

  return trc_export_id (
      trc_model_find_waker_tid (trc_document_get_model (self->document), &self->mark, &buffer));
}

/**
 * tracery_mark_dup_event:
 * @self: a mark
 *
 * Returns: (transfer full): the event that it begins with
 */
TraceryEvent *
tracery_mark_dup_event (TraceryMark *self)
{
  g_return_val_if_fail (TRACERY_IS_MARK (self), NULL);

  return TRACERY_EVENT (trc_wrap_event (G_OBJECT (self->document), self->mark.event));
}
