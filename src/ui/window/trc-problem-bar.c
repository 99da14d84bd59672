#include "ui/window/trc-problem-bar.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"

#define MAX_LISTED 100u
#define MAX_ON_PAGE 10
#define MAX_CHARS 400

struct _TrcProblemBar
{
  AdwBin parent_instance;

  GtkImage *icon;
  GtkLabel *label;
  GtkBox *details;

  char *listed;          /* The text of all that is in the details. */
  GHashTable *announced; /* The descriptions for which it has been shown. */
};

G_DEFINE_FINAL_TYPE (TrcProblemBar, trc_problem_bar, ADW_TYPE_BIN)

static void
dismiss_cb (TrcProblemBar *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
trc_problem_bar_finalize (GObject *object)
{
  g_free (TRC_PROBLEM_BAR (object)->listed);
  g_hash_table_unref (TRC_PROBLEM_BAR (object)->announced);

  G_OBJECT_CLASS (trc_problem_bar_parent_class)->finalize (object);
}

static void
trc_problem_bar_class_init (TrcProblemBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = trc_problem_bar_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/window/trc-problem-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcProblemBar, icon);
  gtk_widget_class_bind_template_child (widget_class, TrcProblemBar, label);
  gtk_widget_class_bind_template_child (widget_class, TrcProblemBar, details);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_cb);
  gtk_widget_class_set_css_name (widget_class, "problembar");
}

static void
trc_problem_bar_init (TrcProblemBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->announced = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static void
add_detail (GtkBox *box, const char *text, const char *css_class)
{
  g_autofree char *line = trc_text_to_line (text, MAX_CHARS);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                    PANGO_WRAP_WORD_CHAR, "width-chars", 40, "max-width-chars", 50, NULL);

  gtk_widget_add_css_class (label, css_class);
  gtk_box_append (box, label);
}

typedef enum
{
  DAMAGE,
  NOTICE,
  MINOR_NOTICE,
} Severity;

static Severity
get_severity (const TrcProblem *problem)
{
  return problem->is_minor ? MINOR_NOTICE : problem->is_notice ? NOTICE : DAMAGE;
}

/* Returns the problems from @gravest to @least, in that order. */
static GPtrArray *
select_problems (const TrcProblems *problems, Severity gravest, Severity least)
{
  GPtrArray *selected = g_ptr_array_new ();

  for (Severity severity = gravest; severity <= least; severity++)
    for (guint i = 0; i < trc_problems_get_length (problems); i++)
      if (get_severity (trc_problems_get (problems, i)) == severity)
        g_ptr_array_add (selected, (gpointer) trc_problems_get (problems, i));

  return selected;
}

static char *
describe_rest (guint n_left_out)
{
  return g_strdup_printf (ngettext ("And %'u more", "And %'u more", n_left_out), n_left_out);
}

void
trc_problems_fill_box (const TrcProblems *problems, GtkBox *box)
{
  g_autoptr (GPtrArray) all = select_problems (problems, DAMAGE, MINOR_NOTICE);
  g_autofree char *rest = all->len > MAX_LISTED ? describe_rest (all->len - MAX_LISTED) : NULL;
  GtkWidget *old;

  while ((old = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL)
    gtk_box_remove (box, old);

  for (guint i = 0; i < MIN (all->len, MAX_LISTED); i++)
    {
      const TrcProblem *problem = all->pdata[i];
      g_autofree char *place = trc_problem_describe_place (problem);
      g_autofree char *where = g_strjoin (", ", problem->file, *place != '\0' ? place : NULL, NULL);

      add_detail (box, problem->description, "problem");
      add_detail (box, where, "dim-label");
    }

  if (rest != NULL)
    add_detail (box, rest, "problem");
}

char *
trc_problems_dup_notice_markup (const TrcProblems *problems)
{
  g_autoptr (GPtrArray) notices = select_problems (problems, NOTICE, NOTICE);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < MIN (notices->len, MAX_ON_PAGE + 1); i++)
    {
      g_autofree char *line =
          i < MAX_ON_PAGE
              ? trc_text_to_line (((TrcProblem *) notices->pdata[i])->description, MAX_CHARS)
              : describe_rest (notices->len - i);

      g_string_append_printf (text, i > 0 ? "\n%s" : "%s", line);
    }

  return notices->len > 0 ? g_markup_escape_text (text->str, -1) : NULL;
}

/* @shown is not empty. */
static char *
summarise (const GPtrArray *shown)
{
  const TrcProblem *problem = shown->pdata[0];
  g_autofree char *place =
      problem->is_notice ? g_strdup ("") : trc_problem_describe_place (problem);
  g_autofree char *first =
      g_strdup_printf (*place != '\0' ? "%s (%s)" : "%s", problem->description, place);
  guint n_more = shown->len - 1;

  if (n_more == 0)
    return g_steal_pointer (&first);
  if (problem->is_notice)
    /* Translators: %s is the first notice. */
    return g_strdup_printf (
        ngettext ("%s, and %'u more notice", "%s, and %'u more notices", n_more), first, n_more);

  /* Translators: %s describes the first problem. */
  return g_strdup_printf (
      ngettext ("%s, and %'u more problem", "%s, and %'u more problems", n_more), first, n_more);
}

/* A live capture brings the same problems several times a second, and the details may be open. */
static void
list_details (TrcProblemBar *self, const TrcProblems *problems)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < trc_problems_get_length (problems); i++)
    {
      g_autofree char *line = trc_problem_to_string (trc_problems_get (problems, i));

      g_string_append (text, line);
    }

  if (g_strcmp0 (text->str, self->listed) != 0)
    trc_problems_fill_box (problems, self->details);

  g_free (self->listed);
  self->listed = g_string_free (text, FALSE);
}

void
trc_problem_bar_update (TrcProblemBar *self, const TrcProblems *problems)
{
  g_autoptr (GPtrArray) shown = select_problems (problems, DAMAGE, NOTICE);
  g_autofree char *summary = shown->len > 0 ? summarise (shown) : g_strdup ("");
  g_autofree char *line = trc_text_to_line (summary, MAX_CHARS);
  gboolean has_damage = trc_problems_has_damage (problems), has_news = FALSE;
  g_autoptr (GHashTable) earlier = self->announced;

  self->announced = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < shown->len; i++)
    {
      const char *description = ((const TrcProblem *) shown->pdata[i])->description;

      has_news |= !g_hash_table_contains (earlier, description);
      g_hash_table_add (self->announced, g_strdup (description));
    }

  list_details (self, problems);
  gtk_label_set_text (self->label, line);
  gtk_image_set_from_icon_name (self->icon, has_damage ? "dialog-warning-symbolic"
                                                       : "dialog-information-symbolic");
  (has_damage ? gtk_widget_remove_css_class : gtk_widget_add_css_class) (GTK_WIDGET (self), "calm");
  if (has_news || shown->len == 0)
    gtk_widget_set_visible (GTK_WIDGET (self), has_news);
}

void
trc_problem_bar_show (TrcProblemBar *self, const TrcProblems *problems)
{
  g_hash_table_remove_all (self->announced);
  trc_problem_bar_update (self, problems);
}
