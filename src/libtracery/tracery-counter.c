#include "libtracery/tracery-private.h"

/**
 * TraceryCounter:
 *
 * A series of samples in time order.
 */
struct _TraceryCounter
{
  GObject parent_instance;
  TrcDocument *document;
  const TrcRow *row;
};

static void
tracery_counter_clear (TraceryCounter *self)
{
  g_clear_object (&self->document);
}

G_DEFINE_FINAL_TYPE (TraceryCounter, tracery_counter, G_TYPE_OBJECT)
TRC_DEFINE_WRAPPER (TraceryCounter, tracery_counter)

GObject *
trc_wrap_counter (GObject *owner, guint32 handle)
{
  TraceryCounter *self = g_object_new (TRACERY_TYPE_COUNTER, NULL);

  self->document = TRC_DOCUMENT (g_object_ref (owner));
  self->row = trc_document_get_model (self->document)->rows->pdata[handle];
  return G_OBJECT (self);
}

/**
 * tracery_counter_get_name:
 * @self: a counter
 *
 * Returns: its name
 */
const char *
tracery_counter_get_name (TraceryCounter *self)
{
  g_return_val_if_fail (TRACERY_IS_COUNTER (self), NULL);

  return self->row->counter->name;
}

/**
 * tracery_counter_get_category:
 * @self: a counter
 *
 * Returns: its category, which may be empty
 */
const char *
tracery_counter_get_category (TraceryCounter *self)
{
  g_return_val_if_fail (TRACERY_IS_COUNTER (self), NULL);

  return self->row->counter->category;
}

/**
 * tracery_counter_get_unit:
 * @self: a counter
 *
 * Returns: (nullable): its unit, if that is known
 */
const char *
tracery_counter_get_unit (TraceryCounter *self)
{
  g_return_val_if_fail (TRACERY_IS_COUNTER (self), NULL);

  return self->row->counter->unit;
}

/**
 * tracery_counter_get_pid:
 * @self: a counter
 *
 * Returns: the id of its process, or -1 if the trace gives no number
 */
gint64
tracery_counter_get_pid (TraceryCounter *self)
{
  g_return_val_if_fail (TRACERY_IS_COUNTER (self), -1);

  return trc_export_id (self->row->process->pid);
}

/**
 * tracery_counter_get_n_samples:
 * @self: a counter
 *
 * Returns: how many samples it has
 */
guint
tracery_counter_get_n_samples (TraceryCounter *self)
{
  g_return_val_if_fail (TRACERY_IS_COUNTER (self), 0);

  return self->row->counter->length;
}

/**
 * tracery_counter_get_time:
 * @self: a counter
 * @index: below its number of samples
 *
 * Returns: the time of that sample
 */
gint64
tracery_counter_get_time (TraceryCounter *self, guint index)
{
  g_return_val_if_fail (index < tracery_counter_get_n_samples (self), 0);

  return trc_counter_get_sample (self->row->counter, index)->time_ns;
}

/**
 * tracery_counter_get_value:
 * @self: a counter
 * @index: below its number of samples
 *
 * Returns: the value of that sample
 */
double
tracery_counter_get_value (TraceryCounter *self, guint index)
{
  g_return_val_if_fail (index < tracery_counter_get_n_samples (self), 0);

  return trc_counter_sample_get_value (trc_counter_get_sample (self->row->counter, index));
}
