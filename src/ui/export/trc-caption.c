#include "ui/export/trc-caption.h"

#include <glib/gi18n.h>

#include "analysis/findings/trc-markdown-report.h"
#include "analysis/frames/trc-frame-text.h"
#include "base/trc-text.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/inspector/trc-summary.h"
#include "ui/notes/trc-notes.h"

/* More would make a picture too tall for a texture. */
#define MAX_NOTE_BYTES 20000

typedef struct
{
  GString *text;
  PangoAttrList *attributes;
} Caption;

static void
add_line (Caption *self, const char *before, const char *text)
{
  g_autofree char *line = trc_text_to_line (text, G_MAXSIZE);

  g_string_append_printf (self->text, "%s%s%s", self->text->len > 0 ? "\n" : "", before, line);
}

static void
add_heading (Caption *self, const char *text)
{
  PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);

  bold->start_index = (guint) self->text->len;
  add_line (self, self->text->len > 0 ? "\n" : "", text);
  bold->end_index = (guint) self->text->len;
  pango_attr_list_insert (self->attributes, bold);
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
  gsize start = self->text->len;
  guint n_left_out = 0;

  for (guint i = 0; i < notes->len; i++)
    {
      const TrcPlacedNote *placed = &g_array_index (notes, TrcPlacedNote, i);
      g_autofree char *time = NULL, *before = NULL;
      g_auto (GStrv) lines = NULL;

      if (placed->time.end_ns < view.begin_ns || placed->time.begin_ns > view.end_ns ||
          *placed->note->text == '\0')
        continue;
      if (self->text->len + strlen (placed->note->text) > start + MAX_NOTE_BYTES)
        {
          n_left_out++;
          continue;
        }

      if (self->text->len == start)
        add_heading (self, _ ("Notes"));

      time = trc_session_format_time (session, placed->time.begin_ns, TRC_NS_PER_US);
      before = g_strconcat ("• ", time, ": ", NULL);
      lines = g_strsplit (placed->note->text, "\n", -1);
      for (char **line = lines; *line != NULL; line++)
        add_line (self, line == lines ? before : "  ", *line);
    }

  if (n_left_out > 0)
    {
      g_autofree char *rest = g_strdup_printf (
          ngettext ("%'u note does not fit", "%'u notes do not fit", n_left_out), n_left_out);

      add_line (self, "", rest);
    }
}

PangoLayout *
trc_caption_new (GtkWidget *widget, TrcSession *session, int width)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  Caption self = { text, attributes };
  TrcRange view = trc_view_to_range (trc_session_get_view (session));
  guint index;
  const TrcFrameSource *source = trc_session_get_frame (session, &index);
  const TrcSlowFrame *frame = source != NULL ? trc_frame_source_lookup_slow (source, index) : NULL;
  PangoLayout *layout;

  if (frame != NULL)
    add_causes (&self, source, frame);
  else
    add_verdict (&self, session, view);
  add_notes (&self, session, view);

  if (text->len == 0)
    return NULL;

  layout = gtk_widget_create_pango_layout (widget, text->str);
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_width (layout, MAX (width, 1) * PANGO_SCALE);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  return layout;
}
