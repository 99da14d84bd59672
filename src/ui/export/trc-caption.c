#include "ui/export/trc-caption.h"

#include <glib/gi18n.h>

#include "analysis/findings/trc-markdown-report.h"
#include "analysis/frames/trc-frame-text.h"
#include "base/trc-text.h"
#include "ui/canvas/trc-theme.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/inspector/trc-summary.h"
#include "ui/notes/trc-notes.h"
#include "ui/trc-compat.h"

/* More would make a picture too tall for a texture. */
#define MAX_NOTE_BYTES 20000

#define MARGIN 12
#define MAX_LINE_WIDTH 780

typedef struct
{
  GtkSnapshot *snapshot;
  PangoLayout *layout;
  TrcPen *plain;
  TrcPen *bold;
  int width;
  int y;
} Caption;

/* Pens draw single lines, which are what an SVG can keep as text. */
static void
draw_paragraph (Caption *self, TrcPen *pen, const char *before, const char *text)
{
  g_autofree char *inert = trc_text_to_line (text, G_MAXSIZE);
  g_autofree char *whole = g_strconcat (before, inert, NULL);
  int height = trc_pen_get_height (pen) + 2;

  pango_layout_set_text (self->layout, whole, -1);
  for (GSList *lines = pango_layout_get_lines_readonly (self->layout); lines != NULL;
       lines = lines->next)
    {
      const PangoLayoutLine *line = lines->data;
      g_autofree char *part = g_strndup (whole + line->start_index, (gsize) line->length);

      trc_pen_draw (pen, self->snapshot, part,
                    trc_rect (MARGIN, self->y, self->width - MARGIN, height));
      self->y += height;
    }
}

static void
add_line (Caption *self, const char *before, const char *text)
{
  draw_paragraph (self, self->plain, before, text);
}

static void
add_heading (Caption *self, const char *text)
{
  self->y += MARGIN;
  draw_paragraph (self, self->bold, "", text);
}

static void
add_causes (Caption *self, const TrcFrameSource *source, const TrcSlowFrame *frame)
{
  g_autofree char *title = g_strdup_printf (_ ("Frame %u"), frame->index);
  g_autofree char *verdict = trc_frame_source_describe_frame (source, frame->index);
  g_autofree char *heading = g_strconcat (title, " · ", verdict, NULL);

  add_heading (self, heading);
  for (guint rank = 0; rank < frame->n_causes; rank++)
    {
      const TrcCause *cause = trc_frame_source_get_cause (source, frame, rank);
      g_autofree char *what = trc_cause_dup_title (cause, source->analysis->model);
      g_autofree char *time = trc_cause_describe_time (cause);
      g_autofree char *line = g_strconcat (what, ": ", time, NULL);

      add_line (self, "• ", line);
    }
}

static void
add_verdict (Caption *self, TrcSession *session, TrcRange view)
{
  const TrcFindings *findings = trc_summary_get_findings (trc_session_get_summary (session));
  gboolean has_heading = FALSE;

  for (guint i = 0; findings != NULL && i < findings->findings->len; i++)
    {
      const TrcFinding *finding = trc_findings_get (findings, i);
      g_autofree char *place =
          trc_finding_describe_place (finding, trc_session_get_time_origin (session));
      g_autofree char *line =
          g_strdup_printf (*place != '\0' ? "%s (%s)" : "%s%s", finding->text, place);

      if (finding->time.begin_ns != TRC_TIME_NONE && trc_measure_time_in (finding->time, view) == 0)
        continue;

      if (!has_heading)
        add_heading (self, findings->headline);
      has_heading = TRUE;
      add_line (self, "• ", line);
    }
}

static void
add_notes (Caption *self, TrcSession *session, TrcRange view)
{
  const GArray *notes = trc_notes_get_all (trc_session_get_notes (session));
  gsize n_bytes = 0;
  guint n_left_out = 0;

  for (guint i = 0; i < notes->len; i++)
    {
      const TrcPlacedNote *placed = &g_array_index (notes, TrcPlacedNote, i);
      g_autofree char *time = NULL, *before = NULL;

      if (placed->time.end_ns < view.begin_ns || placed->time.begin_ns > view.end_ns ||
          *placed->note->text == '\0')
        continue;
      if (n_bytes + strlen (placed->note->text) > MAX_NOTE_BYTES)
        {
          n_left_out++;
          continue;
        }

      if (n_bytes == 0)
        add_heading (self, _ ("Notes"));
      n_bytes += strlen (placed->note->text);

      time = trc_session_format_time (session, placed->time.begin_ns, TRC_NS_PER_US);
      before = g_strconcat ("• ", time, ": ", NULL);
      add_line (self, before, placed->note->text);
    }

  if (n_left_out > 0)
    {
      g_autofree char *rest = g_strdup_printf (
          ngettext ("%'u note does not fit", "%'u notes do not fit", n_left_out), n_left_out);

      add_line (self, "", rest);
    }
}

int
trc_draw_caption (GtkWidget *widget, TrcSession *session, GtkSnapshot *snapshot, int width)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, NULL);
  g_autoptr (GskRenderNode) text = NULL;
  GdkRGBA color = trc_compat_get_foreground (widget);
  Caption self = { gtk_snapshot_new (), layout, trc_pen_new (widget, color, PANGO_WEIGHT_NORMAL),
                   trc_pen_new (widget, color, PANGO_WEIGHT_BOLD), width };
  TrcRange view = trc_view_to_range (trc_session_get_view (session));
  guint index;
  const TrcFrameSource *source = trc_session_get_frame (session, &index);
  const TrcSlowFrame *frame = source != NULL ? trc_frame_source_lookup_slow (source, index) : NULL;

  /* It leaves room for a heading, which is wider than the layout's font. */
  pango_layout_set_width (layout, MAX (CLAMP (width * 9 / 10, 0, MAX_LINE_WIDTH) - 2 * MARGIN, 1) *
                                      PANGO_SCALE);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);

  if (frame != NULL)
    add_causes (&self, source, frame);
  else
    add_verdict (&self, session, view);
  add_notes (&self, session, view);

  trc_pen_free (self.plain);
  trc_pen_free (self.bold);
  text = gtk_snapshot_free_to_node (self.snapshot);
  if (text == NULL)
    return 0;

  trc_fill (snapshot, trc_compat_get_named_color (widget, "view_bg_color"),
            trc_rect (0, 0, width, self.y + MARGIN));
  trc_fill (snapshot, trc_compat_get_named_color (widget, "borders"), trc_rect (0, 0, width, 1));
  gtk_snapshot_append_node (snapshot, text);
  return self.y + MARGIN;
}
