#include "ui/frames/trc-frame-comparison.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/frames/trc-frame-text.h"
#include "ui/canvas/trc-theme.h"
#include "ui/trc-work.h"

#define N_LINES 5
#define MAX_PARTS 200u

struct _TrcFrameComparison
{
  GtkWidget parent_instance;

  TrcFrames *analysis;
  gint64 budget_ns;
  GArray *bars[2];
  gint64 totals_ns[2];
  double scales[2]; /* The medians of the parts need not add up to the median frame. */
  gboolean is_late;
  TrcTheme *theme;
};

G_DEFINE_FINAL_TYPE (TrcFrameComparison, trc_frame_comparison, GTK_TYPE_WIDGET)

static guint
get_color (const TrcCause *part, const TrcModel *model)
{
  const char *function = trc_lead_get_name (&part->lead);

  /* A cause counts sleep as blocked, but where it is named "Sleeping" it has that state's colour.
   */
  if (function == NULL && part->type != TRC_CAUSE_UNMARKED &&
      trc_model_get_state (model, trc_marks_get_signature_id (&model->marks, part->mark)) ==
          TRC_THREAD_SLEEPING)
    return trc_color_for_state (TRC_THREAD_SLEEPING);
  if (part->state == TRC_THREAD_RUNNABLE || part->state == TRC_THREAD_BLOCKED)
    return trc_color_for_state (part->state);
  if (function != NULL)
    return trc_name_hash (function, strlen (function)) % TRC_N_NAME_COLORS;
  if (part->type == TRC_CAUSE_WAITING || part->type == TRC_CAUSE_UNMARKED)
    return TRC_COLOR_NEUTRAL;

  return trc_color_for_name (trc_marks_get_signature (&model->marks, part->mark)->name);
}

static void
draw_bar (TrcFrameComparison *self,
          GtkSnapshot *snapshot,
          const GArray *parts,
          double pixels_per_ns,
          double y)
{
  const TrcModel *model = self->analysis->model;
  TrcTheme *theme = self->theme;
  double x = 0;

  for (guint i = 0; i < MIN (parts->len, MAX_PARTS); i++)
    {
      const TrcCause *part = &g_array_index (parts, TrcCause, i);
      guint color = get_color (part, model);
      double width = (double) part->time_ns * pixels_per_ns;
      g_autofree char *title = trc_cause_dup_label (part, model);

      trc_fill (snapshot, theme->palette[color],
                trc_rect (round (x), y, MAX (round (x + width) - round (x) - (width > 4), i == 0),
                          theme->lane_height));
      trc_pen_draw (trc_theme_get_label_pen (theme, color), snapshot, title,
                    trc_rect (x + 4, y, width - 6, theme->lane_height));
      x += width;
    }
}

static void
trc_frame_comparison_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TrcFrameComparison *self = TRC_FRAME_COMPARISON (widget);
  TrcTheme *theme = trc_theme_ensure (&self->theme, widget);
  const char *const titles[] = { _ ("This frame"), self->is_late ? _ ("Typical frame and pause")
                                                                 : _ ("Median frame") };
  int width = gtk_widget_get_width (widget), line = theme->lane_height;
  double pixels_per_ns = (width - 1) / (double) MAX (MAX (self->totals_ns[0], self->totals_ns[1]),
                                                     MAX (self->budget_ns, 1));
  double budget_x = round ((double) self->budget_ns * pixels_per_ns);
  int label_width = trc_pen_measure (theme->dim_text, _ ("Budget"));

  for (int i = 0; i < 2; i++)
    {
      g_autofree char *total = trc_format_duration (self->totals_ns[i]);
      int total_width = trc_pen_measure (theme->text, total);
      int y = i * (2 * line + 2);

      trc_pen_draw (theme->dim_text, snapshot, titles[i],
                    trc_rect (0, y, width - total_width, line));
      if (self->totals_ns[i] > 0)
        trc_pen_draw (theme->text, snapshot, total,
                      trc_rect (width - total_width, y, total_width, line));

      trc_fill (snapshot, theme->band, trc_rect (0, y + line, width, line));
      if (i > 0)
        trc_fill (
            snapshot, theme->palette[TRC_COLOR_NEUTRAL],
            trc_rect (0, y + line, round ((double) self->totals_ns[i] * pixels_per_ns), line));
      draw_bar (self, snapshot, self->bars[i], pixels_per_ns * self->scales[i], y + line);

      /* As notches, so that the line crosses no label. */
      trc_fill (snapshot, theme->foreground, trc_rect (budget_x, y + line - 1, 1, 3));
      trc_fill (snapshot, theme->foreground, trc_rect (budget_x, y + 2 * line - 2, 1, 3 + 2 * i));
    }

  trc_pen_draw (theme->dim_text, snapshot, _ ("Budget"),
                trc_rect (MAX (0, MIN (budget_x - label_width / 2.0, width - label_width)),
                          4 * line + 4, width, line));
}

static void
trc_frame_comparison_measure (GtkWidget *widget,
                              GtkOrientation orientation,
                              int for_size,
                              int *minimum,
                              int *natural,
                              int *minimum_baseline,
                              int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = *natural =
        N_LINES * trc_theme_ensure (&TRC_FRAME_COMPARISON (widget)->theme, widget)->lane_height + 4;
}

static void
trc_frame_comparison_finalize (GObject *object)
{
  TrcFrameComparison *self = TRC_FRAME_COMPARISON (object);

  g_clear_pointer (&self->theme, trc_theme_free);
  g_array_unref (self->bars[0]);
  g_array_unref (self->bars[1]);
  trc_work_clear (&self->analysis, trc_frames_unref);

  G_OBJECT_CLASS (trc_frame_comparison_parent_class)->finalize (object);
}

static void
trc_frame_comparison_class_init (TrcFrameComparisonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = trc_frame_comparison_finalize;
  widget_class->snapshot = trc_frame_comparison_snapshot;
  widget_class->measure = trc_frame_comparison_measure;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
trc_frame_comparison_init (TrcFrameComparison *self)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("This frame beside a typical one"), -1);
}

GtkWidget *
trc_frame_comparison_new (const TrcFrameSource *source,
                          GArray *parts,
                          gint64 median_ns,
                          gboolean is_late)
{
  TrcFrameComparison *self = g_object_new (TRC_TYPE_FRAME_COMPARISON, NULL);

  self->analysis = trc_frames_ref (source->analysis);
  self->budget_ns = source->budget_ns;
  self->bars[0] = g_array_ref (parts);
  self->bars[1] = g_array_ref (source->typical[is_late]);

  for (int i = 0; i < 2; i++)
    for (guint k = 0; k < self->bars[i]->len; k++)
      self->totals_ns[i] =
          trc_time_add (self->totals_ns[i], g_array_index (self->bars[i], TrcCause, k).time_ns);

  self->is_late = is_late;
  self->scales[0] = self->scales[1] = 1;
  if (is_late)
    median_ns = source->cadence_ns > 0 ? source->cadence_ns : source->pace_ns;
  if (median_ns > 0)
    {
      self->scales[1] = MIN ((double) median_ns / (double) MAX (self->totals_ns[1], 1), 1);
      self->totals_ns[1] = median_ns;
    }

  return GTK_WIDGET (self);
}
