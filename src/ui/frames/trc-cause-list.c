#include "ui/frames/trc-cause-list.h"

#include "analysis/frames/trc-frame-text.h"
#include "base/trc-text.h"
#include "ui/frames/trc-frame-navigation.h"

#define MAX_CHARS 200

/* The list lasts only as long as the analysis, so the source needs no reference. */
typedef struct
{
  const TrcFrameSource *source;
  guint index;
  TrcCause cause;
} Target;

static void
row_activated_cb (TrcSession *session, GtkListBoxRow *row)
{
  /* A copy, since a new selection may destroy the list. */
  Target target = *(Target *) g_object_get_data (G_OBJECT (row), "target");

  trc_session_show_frame (session, target.source, target.index);
  if (target.cause.type != TRC_CAUSE_UNMARKED)
    trc_session_show_cause (session, &target.cause);
}

GtkListBox *
trc_cause_list_new (TrcSession *session)
{
  GtkListBox *self = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (self), "causes");
  g_signal_connect_object (self, "row-activated", G_CALLBACK (row_activated_cb), session,
                           G_CONNECT_SWAPPED);
  return self;
}

static void
add_line (GtkBox *lines, const char *text, const char *css_class, int n_lines)
{
  g_autofree char *line = trc_text_to_line (text, MAX_CHARS);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                    "wrap", n_lines > 1, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", n_lines,
                    "max-width-chars", 10, "hexpand", TRUE, "visible", *line != '\0', NULL);

  gtk_widget_add_css_class (label, css_class);
  gtk_box_append (lines, label);
}

void
trc_cause_list_add (GtkListBox *self,
                    const TrcFrameSource *source,
                    guint index,
                    const TrcCause *cause,
                    const char *detail)
{
  g_autofree char *title = trc_cause_dup_title (cause, source->analysis->model);
  g_autofree char *message = trc_cause_dup_message (cause, source->analysis->model);
  GtkBox *contents = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  GtkBox *lines = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", contents, NULL);

  add_line (lines, title, "heading", 2);
  add_line (lines, detail, "numeric", 1);
  add_line (lines, message, "dim-label", 2);
  gtk_box_append (contents, GTK_WIDGET (lines));
  gtk_box_append (contents, gtk_image_new_from_icon_name ("go-next-symbolic"));

  g_object_set_data_full (G_OBJECT (row), "target",
                          g_memdup2 (&(Target){ source, index, *cause }, sizeof (Target)), g_free);
  gtk_list_box_append (self, row);
}
