#include "analysis/trc-row-set.h"

#include <pthread.h>

#include "analysis/trc-matches.h"

struct _TrcRowSet
{
  GHashTable *keys; /* Shared with the sets that it was carried over from or to. */
  TrcModel *model;
  guint8 *has_row; /* By the index of a row of the model. */

  pthread_mutex_t lock;
  guint64 *_Atomic events; /* From find_events(), once it is needed. */
};

/* A key has no pointers and no ids of the catalog, which differ from load to load. It leaves out a
 * thread's name, which can change. @pid stands for the row's process. */
static char *
dup_key (const TrcModel *model, const TrcRow *row, gint64 pid)
{
  const TrcTrace *trace = row->process->trace->outermost;
  GString *key = g_string_new (NULL);
  guint source = 0;

  g_ptr_array_find (model->marks.store->sources, trace->source, &source);
  g_string_printf (key, "%u %s\n%u %" G_GINT64_FORMAT " %d %d %d\n", source, trace->name,
                   row->process->machine, pid, row->type, row->kind == TRC_ROW_KIND_STATES,
                   row->is_async);

  if (row->type == TRC_ROW_COUNTER)
    g_string_append_printf (key, "counter %" G_GUINT64_FORMAT " %s\n%s", (guint64) row->counter->id,
                            row->counter->category, row->name);
  else if (row->thread != NULL)
    g_string_append_printf (key, "thread %" G_GINT64_FORMAT " %u", row->thread->tid,
                            row->thread->generation);
  else
    g_string_append_printf (key, "track %s", row->track->name->text);

  return g_string_free (key, FALSE);
}

static gboolean
has_key (const TrcRowSet *self, const TrcRow *row, gint64 pid)
{
  g_autofree char *key = dup_key (self->model, row, pid);

  return g_hash_table_contains (self->keys, key);
}

/* A thread may have been selected before the trace showed which process it is in. */
static gboolean
has_key_of (const TrcRowSet *self, const TrcRow *row)
{
  return has_key (self, row, row->process->pid) ||
         (row->thread != NULL && has_key (self, row, TRC_ID_NONE));
}

static TrcRowSet *
new_from_keys (GHashTable *keys, TrcModel *model)
{
  TrcRowSet *self = g_atomic_rc_box_new0 (TrcRowSet);

  self->keys = g_hash_table_ref (keys);
  self->model = trc_model_ref (model);
  self->has_row = g_new0 (guint8, model->rows->len);
  pthread_mutex_init (&self->lock, NULL);
  return self;
}

TrcRowSet *
trc_row_set_new (TrcModel *model, const TrcRow *const *rows, guint n_rows)
{
  g_autoptr (GHashTable) keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  TrcRowSet *self = new_from_keys (keys, model);

  for (guint i = 0; i < n_rows; i++)
    {
      g_hash_table_add (keys, dup_key (model, rows[i], rows[i]->process->pid));
      self->has_row[rows[i]->index] = TRUE;
    }

  return self;
}

TrcRowSet *
trc_row_set_carry_over (const TrcRowSet *self, TrcModel *model)
{
  TrcRowSet *later;

  if (model == self->model)
    return trc_row_set_ref (self);

  later = new_from_keys (self->keys, model);
  for (guint i = 0; i < model->rows->len; i++)
    later->has_row[i] = (guint8) has_key_of (later, model->rows->pdata[i]);

  return later;
}

TrcRowSet *
trc_row_set_ref (const TrcRowSet *self)
{
  return self != NULL ? g_atomic_rc_box_acquire ((TrcRowSet *) self) : NULL;
}

static void
finalize (gpointer data)
{
  TrcRowSet *self = data;

  g_free (self->events);
  pthread_mutex_destroy (&self->lock);
  g_free (self->has_row);
  trc_model_unref (self->model);
  g_hash_table_unref (self->keys);
}

void
trc_row_set_unref (TrcRowSet *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, finalize);
}

gboolean
trc_row_set_has_row (const TrcRowSet *self, const TrcRow *row)
{
  const GPtrArray *rows = self->model->rows;

  return row->index < rows->len && rows->pdata[row->index] == row ? self->has_row[row->index]
                                                                  : has_key_of (self, row);
}

static gboolean
has_signature (const TrcRowSet *self, guint32 signature_id)
{
  const TrcRow *row = self->model->rows_by_signature[signature_id];

  return row != NULL && self->has_row[row->index];
}

static void
add_event (guint64 *bits, TrcEventId event)
{
  if (event != TRC_EVENT_NONE)
    trc_bits_set (bits, event);
}

/* Sets a bit for each event that a derived mark or a counter sample of the rows was made from. The
 * signature of such an event does not lead to the row. */
static guint64 *
find_events (const TrcRowSet *self)
{
  const TrcModel *model = self->model;
  guint64 *bits = trc_event_bits_new (model->marks.store);

  for (guint i = 0; i < model->marks.derived->len; i++)
    {
      const TrcDerivedMark *mark = trc_marks_get_derived (&model->marks, TRC_MARK_DERIVED + i);

      if (has_signature (self, mark->signature_id))
        {
          add_event (bits, mark->event);
          add_event (bits, mark->end_event);
        }
    }

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      for (guint k = 0;
           self->has_row[i] && row->type == TRC_ROW_COUNTER && k < row->counter->length; k++)
        add_event (bits, trc_counter_get_sample (row->counter, k)->event);
    }

  return bits;
}

gboolean
trc_row_set_has_event (const TrcRowSet *self, TrcEventId event)
{
  if (self->events == NULL)
    {
      TrcRowSet *cache = (TrcRowSet *) self;

      pthread_mutex_lock (&cache->lock);
      if (cache->events == NULL)
        cache->events = find_events (self);
      pthread_mutex_unlock (&cache->lock);
    }

  return trc_bits_get (self->events, event) ||
         has_signature (self, trc_store_get_signature_id (self->model->marks.store, event));
}
