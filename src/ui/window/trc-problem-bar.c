#include "ui/window/trc-problem-bar.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"

#define MAX_LISTED 100
#define MAX_CHARS 400

struct _TrcProblemBar
{
  AdwBin parent_instance;

  GtkLabel *label;
  GtkBox *details;
};

G_DEFINE_FINAL_TYPE (TrcProblemBar, trc_problem_bar, ADW_TYPE_BIN)

static void
dismiss_cb (TrcProblemBar *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
trc_problem_bar_class_init (TrcProblemBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/window/trc-problem-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcProblemBar, label);
  gtk_widget_class_bind_template_child (widget_class, TrcProblemBar, details);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_cb);
  gtk_widget_class_set_css_name (widget_class, "problembar");
}

static void
trc_problem_bar_init (TrcProblemBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
add_detail (TrcProblemBar *self, const char *text, const char *css_class)
{
  g_autofree char *line = trc_text_to_line (text, MAX_CHARS);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                    PANGO_WRAP_WORD_CHAR, "width-chars", 40, "max-width-chars", 50, NULL);

  gtk_widget_add_css_class (label, css_class);
  gtk_box_append (self->details, label);
}

void
trc_problem_bar_show (TrcProblemBar *self, const TrcProblems *problems)
{
  guint length = trc_problems_get_length (problems);
  g_autoptr (GString) summary = g_string_new (NULL);
  g_autofree char *line = NULL;
  GtkWidget *old;

  while ((old = gtk_widget_get_first_child (GTK_WIDGET (self->details))) != NULL)
    gtk_box_remove (self->details, old);

  for (guint i = 0; i < MIN (length, MAX_LISTED); i++)
    {
      const TrcProblem *problem = trc_problems_get (problems, i);
      g_autofree char *place = trc_problem_describe_place (problem);
      g_autofree char *where = g_strjoin (", ", problem->file, *place != '\0' ? place : NULL, NULL);

      add_detail (self, problem->description, "heading");
      add_detail (self, where, "dim-label");

      if (i == 0)
        g_string_printf (summary, *place != '\0' ? "%s (%s)" : "%s", problem->description, place);
    }

  if (length > 1)
    {
      g_autofree char *first = g_strdup (summary->str);

      /* Translators: %s describes the first problem. */
      g_string_printf (
          summary, ngettext ("%s, and %'u more problem", "%s, and %'u more problems", length - 1),
          first, length - 1);
    }

  line = trc_text_to_line (summary->str, MAX_CHARS);
  gtk_label_set_text (self->label, line);
  gtk_widget_set_visible (GTK_WIDGET (self), trc_problems_has_damage (problems));
}
