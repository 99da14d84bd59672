#include "ui/layout/trc-involved.h"

#include "ui/frames/trc-frame-navigation.h"
#include "ui/layout/trc-thread-parts.h"
#include "ui/trc-session-private.h"

#define MAX_CAUSES 3

/* Beside the main thread, these make the frames that a display accounts for. */
static const char *const drawing_threads[] = { "RenderThread", "Compositor", NULL };

typedef struct
{
  const TrcOutline *outline;
  TrcInvolved result;
} List;

static void
add (List *self, TrcItem *item, guint lane)
{
  GPtrArray *items = self->result.items;

  for (guint i = 0; item != NULL && i < items->len; i++)
    if (trc_items_are_one_row (items->pdata[i], item))
      return;

  if (item != NULL && items->len == 0)
    self->result.lane = lane;
  if (item != NULL)
    g_ptr_array_add (items, item);
}

/* The sampled stacks that go with @item. Marks of no thread count as the main thread's. */
static TrcItem *
find_chart (const TrcItem *item)
{
  const GPtrArray *rows = item->heading->rows;
  gboolean has_thread = item->first_part->row->thread != NULL;

  for (TrcItem *part = item->first_part; part != NULL; part = part->next_part)
    if (trc_item_is_chart (part))
      return part;

  for (guint i = 0; !has_thread && i < rows->len; i++)
    {
      TrcItem *each = rows->pdata[i];

      if (each->chart.main == each && trc_row_is_of_main_thread (each->row))
        return each;
    }

  return NULL;
}

static TrcItem *
find_thread (List *self, const TrcThread *thread)
{
  return thread != NULL ? trc_outline_find_row (self->outline, thread->rows->pdata[0]) : NULL;
}

static void
add_cause (List *self, const TrcFrameSource *source, const TrcCause *cause, TrcItem *own)
{
  const TrcModel *model = source->analysis->model;
  TrcMark mark = cause->type != TRC_CAUSE_UNMARKED ? trc_model_locate_mark (model, cause->mark)
                                                   : (TrcMark){ 0 };
  TrcItem *item = mark.row != NULL ? trc_outline_find_row (self->outline, mark.row) : NULL;

  /* A display's account of a frame does not show what its thread did. */
  if (item == NULL || item->row->kind == TRC_ROW_KIND_DISPLAY)
    {
      item = own;
      mark.depth = 0;
    }

  if (cause->lead.function != NULL)
    add (self, find_chart (item), TRC_LAST_LANE);
  add (self, item, mark.depth);
  add (self, find_thread (self, cause->holder.thread), 0);
}

static void
add_drawing_threads (List *self, const TrcItem *heading)
{
  for (guint i = 0; i < heading->rows->len; i++)
    {
      TrcItem *item = heading->rows->pdata[i];
      const TrcThread *thread = item->row->thread;

      if (thread != NULL && thread->name != NULL && g_strv_contains (drawing_threads, thread->name))
        add (self, item, 0);
    }
}

static void
add_frame (List *self, const TrcFrameSource *source, guint index, TrcItem *item, guint depth)
{
  const TrcSlowFrame *slow = trc_frame_source_lookup_slow (source, index);
  gboolean is_display = item->row->kind == TRC_ROW_KIND_DISPLAY;
  TrcItem *main_thread = is_display ? trc_find_main_thread (item->heading) : NULL;
  TrcItem *own = main_thread != NULL ? main_thread : item;

  for (guint rank = 0; slow != NULL && rank < MIN (slow->n_causes, MAX_CAUSES); rank++)
    {
      const TrcCause *cause = trc_frame_source_get_cause (source, slow, rank);

      if (rank == 0 || trc_cause_is_notable (cause, trc_range_get_length (slow->time)))
        add_cause (self, source, cause, own);
    }

  add (self, item, depth);
  add (self, own, 0);
  add (self, find_chart (own), 0);
  if (is_display)
    add_drawing_threads (self, item->heading);
}

/* The other end of the flow that led to the selected mark. */
static void
add_flow (List *self, TrcSession *session)
{
  const TrcFlowEnd *ends = session->last_flow.ends;
  TrcMark other;

  for (int side = TRC_FLOW_FROM; session->has_last_flow && side <= TRC_FLOW_TO; side++)
    if (ends[side].mark == session->mark.id && ends[!side].mark != TRC_MARK_NONE &&
        ends[!side].mark < TRC_MARK_DERIVED + session->model->marks.derived->len)
      {
        other = trc_model_locate_mark (session->model, ends[!side].mark);
        add (self, trc_outline_find_mark (self->outline, session->model, &other), 0);
      }
}

/* Each process then needs only one heading. */
static void
gather_processes (GPtrArray *items)
{
  for (guint i = 0; i < items->len; i++)
    for (guint k = i + 1; k < items->len; k++)
      if (((TrcItem *) items->pdata[k])->process == ((TrcItem *) items->pdata[i])->process)
        g_ptr_array_insert (items, (int) ++i, g_ptr_array_steal_index (items, k));
}

TrcInvolved
trc_session_list_involved (TrcSession *session)
{
  List self = { trc_layout_get_outline (trc_session_get_layout (session)), { g_ptr_array_new () } };
  const TrcMark *mark = trc_session_get_mark (session);
  const TrcCall *call = trc_session_get_call (session);
  TrcItem *item = trc_outline_find_mark (self.outline, session->model, mark);
  guint index;
  const TrcFrameSource *source = trc_session_get_frame (session, &index);

  if (source != NULL)
    add_frame (&self, source, index, item, mark->depth);
  else
    add (&self, item, call != NULL ? call->node->lane : mark->depth);

  add_flow (&self, session);
  gather_processes (self.result.items);
  return self.result;
}
