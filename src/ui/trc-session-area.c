/* The range and the rows that a session has selected. */

#include "ui/trc-session-area.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/trc-session-private.h"
#include "ui/trc-work.h"

#define MAX_CHARS 60

static gboolean
has_rows (TrcSession *self, const TrcRowSet *rows)
{
  const GPtrArray *all = self->model->rows;

  if (rows == NULL || self->selection.rows == NULL)
    return rows == self->selection.rows;

  for (guint i = 0; i < all->len; i++)
    if (trc_row_set_has_row (rows, all->pdata[i]) !=
        trc_row_set_has_row (self->selection.rows, all->pdata[i]))
      return FALSE;

  return TRUE;
}

/* Both change before anyone hears of either. */
static void
change (TrcSession *self, const TrcRange *range, const TrcRowSet *rows, gboolean is_area)
{
  TrcRowSet *later = rows != NULL ? trc_row_set_carry_over (rows, self->model) : NULL;
  TrcRowSet *unused = later;
  gboolean are_rows_new = !has_rows (self, later);
  gboolean is_range_new =
      range == NULL ? self->has_range
                    : !self->has_range || !trc_range_equal (*range, self->selection.range);

  self->has_range = range != NULL;
  self->selection.range = range != NULL ? *range : TRC_RANGE_ALL;
  self->has_area = is_area && rows != NULL;
  if (are_rows_new)
    {
      unused = self->selection.rows;
      self->selection.rows = later;
      g_signal_emit_by_name (self, "filter-changed");
    }
  if (is_range_new)
    g_signal_emit_by_name (self, "range-changed");

  trc_work_clear (&unused, trc_row_set_unref);
}

void
trc_session_select_rows (TrcSession *self, const TrcRowSet *rows)
{
  change (self, trc_session_get_range (self), rows, FALSE);
}

const TrcRange *
trc_session_get_range (TrcSession *self)
{
  return self->has_range ? &self->selection.range : NULL;
}

void
trc_session_select_range (TrcSession *self, const TrcRange *range)
{
  if (range != NULL)
    trc_session_select_event (self, TRC_EVENT_NONE);
  change (self, range, self->has_area ? NULL : self->selection.rows, FALSE);
}

void
trc_session_select_area (TrcSession *self, TrcRange range, const TrcRowSet *rows)
{
  trc_session_select_event (self, TRC_EVENT_NONE);
  change (self, &range, rows, TRUE);
}

gboolean
trc_session_has_area (TrcSession *self)
{
  return self->has_area;
}

void
trc_session_change_range (TrcSession *self, const TrcRange *range)
{
  if (range != NULL && self->has_area)
    trc_session_select_area (self, *range, self->selection.rows);
  else
    trc_session_select_range (self, range);
}

void
trc_session_clear_selection (TrcSession *self)
{
  gboolean has_lowered = !self->has_range && trc_layout_lower (trc_session_get_layout (self));

  if (self->has_range)
    trc_session_select_range (self, NULL);
  else if (self->event != TRC_EVENT_NONE)
    trc_session_select_event (self, TRC_EVENT_NONE);
  else if (!has_lowered)
    trc_session_select_rows (self, NULL);
}

static GPtrArray *
list_rows (TrcSession *self)
{
  GPtrArray *rows = g_ptr_array_new ();

  for (guint i = 0; self->selection.rows != NULL && i < self->model->rows->len; i++)
    if (trc_selection_has_row (&self->selection, self->model->rows->pdata[i]))
      g_ptr_array_add (rows, self->model->rows->pdata[i]);

  return rows;
}

const TrcThread *
trc_session_get_only_thread (TrcSession *self)
{
  g_autoptr (GPtrArray) rows = list_rows (self);
  const TrcRow *const *all = (const TrcRow *const *) rows->pdata;

  for (guint i = 1; i < rows->len; i++)
    if (all[i]->thread != all[0]->thread)
      return NULL;

  return rows->len > 0 ? all[0]->thread : NULL;
}

char *
trc_session_describe_rows (TrcSession *self)
{
  g_autoptr (GPtrArray) rows = list_rows (self);
  const TrcThread *thread = trc_session_get_only_thread (self);
  const TrcRow *first = rows->len > 0 ? rows->pdata[0] : NULL;
  g_autofree char *raw_process = NULL, *process = NULL, *name = NULL;
  guint n_of_process = 0;

  if (self->selection.rows == NULL)
    return NULL;

  for (guint i = 0; first != NULL && i < rows->len; i++)
    n_of_process += ((const TrcRow *) rows->pdata[i])->process == first->process;
  if (first == NULL || n_of_process < rows->len)
    return g_strdup_printf (ngettext ("%'u row", "%'u rows", rows->len), rows->len);

  raw_process = trc_process_dup_name (first->process);
  process = trc_text_to_line (raw_process, MAX_CHARS);
  if (rows->len > 1 && (thread == NULL || rows->len < thread->rows->len))
    /* Translators: %s is the name of a process. */
    return g_strdup_printf (ngettext ("%'u row of %s", "%'u rows of %s", rows->len), rows->len,
                            process);

  name = trc_text_to_line (
      rows->len > 1 && thread->name != NULL ? thread->name : trc_row_get_name (first), MAX_CHARS);
  /* Translators: the names of a row or thread, and of its process. */
  return g_strdup_printf (_ ("“%s” of %s"), name, process);
}
