/* The stacks that nested marks make. */

#include "analysis/calls/trc-call-tree-private.h"
#include "analysis/frames/trc-producers.h"
#include "base/trc-sort.h"

#define CANCEL_INTERVAL 65536

typedef struct
{
  TrcRange time;
  TrcMarkId id;
  guint32 signature_id;
} Span;

/* A span that later ones may lie inside. */
typedef struct
{
  gint64 end_ns;
  gint64 covered_until_ns;
  guint node;
} Container;

typedef struct
{
  TrcCallTree *tree;
  const TrcModel *model;
  const TrcSelection *selection;
  const TrcRow *thread_of;
  GCancellable *cancellable;
  const char **names; /* By signature id. */
  GArray *spans;
  GArray *containers;
  guint8 *is_in_loop; /* By row. */
  guint8 *is_pacing;  /* By signature id. */
} Builder;

static void
collect_lane (Builder *self, const TrcLaneEntry *entry, gboolean with_pacing)
{
  const TrcLane *lane = &entry->row->lanes[entry->depth];
  const TrcMarks *marks = &self->model->marks;
  TrcRange range = self->selection->range;
  guint end = trc_lane_find_after (lane, marks, range.end_ns - 1);

  for (guint i = trc_lane_find_first (lane, marks, range.begin_ns); i < end; i++)
    {
      TrcMarkId id = trc_lane_get_mark (lane, i);
      TrcRange time = trc_marks_get_time (marks, id);

      if (!trc_matches_has_mark (self->selection->matches, entry->first_number + i) ||
          (!with_pacing && self->is_pacing[trc_marks_get_signature_id (marks, id)]))
        continue;

      /* The length of an open or early mark is not known. */
      if (trc_marks_is_open (marks, id))
        self->tree->n_open++;
      else if (time.end_ns > time.begin_ns &&
               !trc_model_is_early (self->model, &(TrcMark){ .time = time }))
        g_array_append_vals (self->spans,
                             &(Span){ time, id, trc_marks_get_signature_id (marks, id) }, 1);
    }
}

static guint
enter (Builder *self, guint parent, guint32 signature_id)
{
  const TrcName *name =
      ((const TrcSignature *) self->model->marks.store->signatures->pdata[signature_id])->name;

  if (G_UNLIKELY (self->names[signature_id] == NULL))
    self->names[signature_id] = g_string_chunk_insert_const (self->tree->names, name->text);

  return trc_call_tree_enter (self->tree, parent, self->names[signature_id], name->hash);
}

/* Its parent is the latest to begin of those that contain it. One that it outlasts can be the
 * parent of nothing later, since this one would then contain that too. */
static void
add_span (Builder *self, const Span *span)
{
  TrcRange range = self->selection->range;
  TrcRange time = { MAX (span->time.begin_ns, range.begin_ns),
                    MIN (span->time.end_ns, range.end_ns) };
  Container *parent = &g_array_index (self->containers, Container, self->containers->len - 1);
  Container own = { span->time.end_ns, time.begin_ns };
  TrcFlameNode *node;

  for (; parent->end_ns < span->time.end_ns; parent--)
    self->containers->len--;

  /* Sums saturate at TRC_TIME_LIMIT, so the parent may have less self time than this. */
  node = trc_call_tree_get (self->tree, parent->node);
  if (parent->node != TRC_CALL_TREE_ROOT)
    node->self -=
        CLAMP (time.end_ns - MAX (time.begin_ns, parent->covered_until_ns), 0, node->self);
  parent->covered_until_ns = MAX (parent->covered_until_ns, time.end_ns);

  own.node = enter (self, parent->node, span->signature_id);
  node = trc_call_tree_get (self->tree, own.node);
  node->self = trc_time_add (node->self, trc_range_get_length (time));
  node->count++;
  trc_flame_node_offer_example (node, span->id, trc_range_get_length (time));
  g_array_append_val (self->containers, own);
}

static guint64
get_begin_key (guint32 index, gpointer spans)
{
  return trc_key_from_signed (g_array_index ((GArray *) spans, Span, index).time.begin_ns);
}

/* The spans came lane by lane, so of those that begin together the outer stays first. */
static void
add_stack (Builder *self)
{
  guint length = self->spans->len;
  g_autofree guint32 *order = g_new (guint32, length);

  for (guint i = 0; i < length; i++)
    order[i] = i;
  trc_sort_by_key (order, length, get_begin_key, self->spans, self->cancellable);

  g_array_set_size (self->containers, 0);
  g_array_append_vals (self->containers, &(Container){ G_MAXINT64, 0, TRC_CALL_TREE_ROOT }, 1);

  for (guint i = 0;
       i < length && (i % CANCEL_INTERVAL != 0 || !g_cancellable_is_cancelled (self->cancellable));
       i++)
    add_span (self, &g_array_index (self->spans, Span, order[i]));

  g_array_set_size (self->spans, 0);
}

/* Summaries, a display's rows, thread states and CPU slices would count the same time again. */
static gboolean
is_of_calls (const TrcModel *model, const TrcRow *row, gboolean with_async)
{
  const TrcSignature *first =
      trc_marks_get_signature (&model->marks, trc_lane_get_mark (&row->lanes[0], 0));

  return row->kind != TRC_ROW_KIND_SUMMARY && row->kind != TRC_ROW_KIND_DISPLAY &&
         (with_async || !row->is_async) && row->kind != TRC_ROW_KIND_STATES &&
         (row->cpu == TRC_CPU_NONE || trc_model_get_kind (model, first) != TRC_MARK_SCHEDULER);
}

/* A row that names no thread may hold the marks of any thread of its process. */
static gboolean
is_of_thread (const TrcRow *row, const TrcRow *other)
{
  return other == NULL ||
         (row->process->trace == other->process->trace &&
          row->process->pid == other->process->pid &&
          (row->thread == NULL || other->thread == NULL || row->thread->tid == other->thread->tid));
}

/* A main loop and the toolkit that it runs put their marks in separate groups, which name no
 * thread. They are one thread's, and so one stack. A wait for the compositor's pace is then left
 * out: it is no call, and the loop's turns already cover its time. */
static void
find_loops (Builder *self)
{
  const GPtrArray *signatures = self->model->marks.store->signatures;
  g_autoptr (GHashTable) processes = g_hash_table_new (NULL, NULL);

  for (int pass = 0; pass < 2; pass++)
    for (guint i = 0; i < signatures->len; i++)
      {
        const TrcSignature *signature = signatures->pdata[i];
        const TrcRow *row = self->model->rows_by_signature[i];
        TrcMeaning meaning;

        if (row == NULL || row->thread != NULL || row->is_async ||
            (pass > 0 && !g_hash_table_contains (processes, row->process)))
          continue;

        meaning = trc_get_meaning (signature->name);
        if (meaning == TRC_MEANING_LOOP)
          g_hash_table_add (processes, row->process);
        if (meaning == TRC_MEANING_LOOP || (pass > 0 && trc_find_producer (signature) != NULL))
          self->is_in_loop[row->index] = TRUE;
        self->is_pacing[i] = pass > 0 && meaning == TRC_MEANING_PACING;
      }
}

static void
add_rows (Builder *self, gboolean in_loops, gboolean with_async, TrcProgress *progress)
{
  const GArray *lanes = self->model->lanes;
  const TrcRow *last = NULL;

  for (guint i = 0; i < lanes->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      const TrcLaneEntry *entry = &g_array_index (lanes, TrcLaneEntry, i);

      if (self->is_in_loop[entry->row->index] != in_loops)
        continue;

      if (in_loops ? last != NULL && entry->row->process != last->process
                   : entry->row->lanes[entry->depth].top == entry->depth)
        add_stack (self);
      last = entry->row;

      if (trc_selection_has_row (self->selection, entry->row) &&
          is_of_thread (entry->row, self->thread_of) &&
          is_of_calls (self->model, entry->row, with_async))
        collect_lane (self, entry, with_async || !in_loops);
      if (progress != NULL && !with_async)
        trc_progress_advance (progress, entry->row->lanes[entry->depth].length);
    }

  add_stack (self);
}

void
trc_call_tree_add_marks (TrcCallTree *self,
                         const TrcModel *model,
                         const TrcSelection *selection,
                         const TrcRow *thread_of,
                         TrcProgress *progress,
                         GCancellable *cancellable)
{
  g_autofree const char **names = g_new0 (const char *, model->marks.store->signatures->len);
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (Span));
  g_autoptr (GArray) containers = g_array_new (FALSE, FALSE, sizeof (Container));
  g_autofree guint8 *is_in_loop = g_new0 (guint8, model->rows->len);
  g_autofree guint8 *is_pacing = g_new0 (guint8, model->marks.store->signatures->len);
  Builder builder = { self,  model, selection,  thread_of,  cancellable,
                      names, spans, containers, is_in_loop, is_pacing };

  find_loops (&builder);
  add_rows (&builder, FALSE, FALSE, progress);
  add_rows (&builder, TRUE, FALSE, progress);

  /* Async spans and waits for the pace run beside the threads, so they count only where nothing
   * else does. */
  if (self->nodes->len == 1)
    {
      self->n_open = 0;
      add_rows (&builder, FALSE, TRUE, progress);
      add_rows (&builder, TRUE, TRUE, progress);
    }
}
