#include "ui/timeline/trc-finding-pointer.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/trc-text.h"
#include "ui/inspector/trc-summary.h"
#include "ui/timeline/trc-draw-pass.h"

/* In pixels. */
#define CLEARANCE 3
#define LINE_WIDTH 2
#define RADIUS 5

#define MAX_NAME_CHARS 36

/* A launch fills the view, so it is what took its time that needs pointing out. How busy a
 * processor was has no one place. */
static const TrcFinding *
choose_finding (const TrcFindings *findings)
{
  for (guint i = 0; i < findings->findings->len; i++)
    {
      const TrcFinding *finding = trc_findings_get (findings, i);

      if (finding->type != TRC_FINDING_LAUNCH)
        return finding->type != TRC_FINDING_CPU && finding->type != TRC_FINDING_GPU &&
                       finding->row != NULL && finding->time.begin_ns != TRC_TIME_NONE
                   ? finding
                   : NULL;
    }

  return NULL;
}

static TrcMarkId
find_guilty_mark (const TrcFinding *finding)
{
  const TrcSlowFrame *slow;
  const TrcCause *cause;

  if (finding->source == NULL)
    return finding->mark;

  slow = trc_frame_source_lookup_slow (finding->source, finding->frame);
  cause = slow != NULL ? trc_frame_source_get_cause (finding->source, slow, 0) : NULL;

  /* A thread's state recurs all through a stall, so no one mark of it is to blame. */
  return cause != NULL && cause->type != TRC_CAUSE_UNMARKED &&
                 finding->row->kind != TRC_ROW_KIND_STATES
             ? cause->mark
             : TRC_MARK_NONE;
}

/* The findings of a growing trace lag behind it, and their place would jump about. */
static const TrcFinding *
get_finding (TrcSession *session)
{
  const TrcFindings *findings = trc_summary_get_findings (trc_session_get_summary (session));
  TrcDocument *document = trc_session_get_document (session);

  if (findings == NULL || findings->document != document || trc_document_is_growing (document) ||
      findings->frames->model != trc_session_get_model (session) ||
      trc_session_get_mark (session) != NULL || trc_session_get_range (session) != NULL ||
      trc_session_get_event (session) != TRC_EVENT_NONE)
    return NULL;

  return choose_finding (findings);
}

gboolean
trc_locate_main_finding (TrcViewport *viewport, graphene_rect_t *box)
{
  const TrcDrawPass pass = trc_draw_pass_new (viewport, NULL);
  const TrcFinding *finding = get_finding (pass.session);
  TrcMarkId id = finding != NULL ? find_guilty_mark (finding) : TRC_MARK_NONE;
  const TrcBand *band;
  TrcMark mark;

  if (finding == NULL)
    return FALSE;

  mark = id != TRC_MARK_NONE ? trc_model_locate_mark (pass.model, id)
                             : (TrcMark){ .row = finding->row, .time = finding->time };
  band = id != TRC_MARK_NONE ? trc_viewport_find_band (viewport, &mark)
                             : trc_bands_find_row (pass.bands, mark.row);
  if (band == NULL)
    return FALSE;

  /* Without a bar of its own, it is that stretch of its row. */
  if (id == TRC_MARK_NONE || !trc_viewport_locate_mark (viewport, &mark, box))
    {
      double left = round (trc_plot_get_x (&pass.plot, mark.time.begin_ns));
      const TrcBand *last = trc_bands_get_last_part (pass.bands, band);

      *box = trc_rect (left, band->y + band->padding - pass.scroll,
                       MAX (round (trc_plot_get_x (&pass.plot, mark.time.end_ns)) - left, 1),
                       last->y + last->height - band->y - 2 * band->padding);
    }

  return (band->is_stuck || box->origin.y >= pass.top) && box->origin.y < (float) pass.height &&
         box->origin.x + box->size.width >= (float) pass.plot.left &&
         box->origin.x <= (float) (pass.plot.left + pass.plot.width);
}

/* It names a mark whose bar of @width has no room for that. */
static char *
dup_label (const TrcDrawPass *pass, float width)
{
  TrcMarkId id = find_guilty_mark (get_finding (pass->session));
  g_autofree char *name =
      id != TRC_MARK_NONE
          ? trc_text_to_line (trc_marks_get_signature (&pass->model->marks, id)->name->text,
                              MAX_NAME_CHARS)
          : NULL;

  /* Translators: a label on the timeline, at the place that the verdict is about. */
  return name != NULL && width < trc_pen_measure (pass->theme->accent_text, name)
             ? g_strdup_printf (_ ("Main finding: %s"), name)
             : g_strdup (_ ("Main finding"));
}

void
trc_draw_finding_pointer (TrcViewport *viewport, GtkSnapshot *snapshot)
{
  const TrcDrawPass pass = trc_draw_pass_new (viewport, snapshot);
  graphene_rect_t box,
      room = trc_rect (pass.plot.left, 0, pass.plot.width, pass.theme->lane_height);
  g_autofree char *label = NULL;
  float left, right;

  if (!trc_locate_main_finding (viewport, &box))
    return;

  label = dup_label (&pass, box.size.width);
  graphene_rect_inset (&box, -CLEARANCE, -CLEARANCE);
  left = MAX (box.origin.x, room.origin.x);
  right = MIN (box.origin.x + box.size.width, room.origin.x + room.size.width);

  /* The lanes below a mark that took the time itself are mostly empty. Below a whole row
   * comes the thread that it waited for, and above it most often a heading. */
  room.origin.y = box.origin.y + box.size.height - 1;
  if (room.origin.y + room.size.height > (float) pass.height ||
      (box.size.height > 2 * room.size.height && box.origin.y > room.size.height))
    room.origin.y = box.origin.y - room.size.height + 1;

  trc_draw_pass_push_plot_clip (&pass);
  trc_outline (snapshot, pass.theme->background, box, RADIUS, CLEARANCE);
  trc_outline (snapshot, pass.theme->accent_fill, box, RADIUS, LINE_WIDTH);
  trc_draw_pill (snapshot, pass.theme->accent_text, pass.theme->accent_fill, label,
                 (left + right) / 2, room);
  gtk_snapshot_pop (snapshot);
}
