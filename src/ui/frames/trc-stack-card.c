#include "ui/frames/trc-stack-card.h"

#include <glib/gi18n.h>

#include "analysis/frames/trc-cause-text.h"
#include "base/trc-text.h"
#include "ui/inspector/trc-facts.h"

/* In sight at first, below and above the function. */
#define N_CALLEES 2u
#define N_CALLERS 3u

#define MAX_CALLS 300u
#define MAX_CHARS 400

static GtkWidget *
new_label (const char *text, const char *css_class)
{
  g_autofree char *line = trc_text_to_line (text, MAX_CHARS);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "ellipsize",
                                   PANGO_ELLIPSIZE_END, "tooltip-text", line, NULL);

  if (css_class != NULL)
    gtk_widget_add_css_class (label, css_class);
  return label;
}

static GtkWidget *
new_row (const TrcCallSite *site, gboolean is_lead)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *name = new_label (site->function, NULL);
  g_autofree char *source = is_lead || !site->is_system ? trc_call_site_dup_source (site) : NULL;

  if (is_lead)
    {
      g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

      pango_attr_list_insert (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD));
      gtk_label_set_attributes (GTK_LABEL (name), attributes);
    }
  else if (site->is_system || !site->is_named)
    gtk_widget_add_css_class (name, "dim-label");

  g_object_set (name, "hexpand", TRUE, "max-width-chars", 10, NULL);
  gtk_box_append (GTK_BOX (row), name);
  if (source != NULL)
    {
      GtkWidget *place = new_label (source, "dim-label");

      g_object_set (place, "ellipsize", PANGO_ELLIPSIZE_START, "max-width-chars", 20, NULL);
      gtk_box_append (GTK_BOX (row), place);
    }

  g_object_set (row, "margin-top", 2, "margin-bottom", 2, NULL);
  return row;
}

static void
show_all_cb (GtkWidget *button, GtkWidget *card)
{
  for (GtkWidget *row = gtk_widget_get_first_child (card); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    gtk_widget_set_visible (row, row != button);
}

void
trc_add_stack_card (GtkBox *box, const char *title, const TrcLead *lead)
{
  GtkBox *card = trc_facts_add_card (box, title);
  guint depth = lead->function->depth, n_shown = 0, n_added = 0;
  GtkWidget *button;

  for (const TrcCallSite *site = lead->stack; site != NULL && n_added < MAX_CALLS;
       site = site->caller)
    {
      gboolean is_near = site->depth <= depth + N_CALLEES && site->depth + N_CALLERS >= depth;
      GtkWidget *row;

      if (site->depth > depth + MAX_CALLS / 2)
        continue;

      row = new_row (site, site == lead->function);
      gtk_widget_set_visible (row, is_near);
      gtk_box_append (card, row);
      n_shown += is_near;
      n_added++;
    }

  if (n_shown == n_added)
    return;

  button = gtk_button_new_with_label (_ ("Show Whole Stack"));
  gtk_widget_add_css_class (button, "flat");
  g_signal_connect (button, "clicked", G_CALLBACK (show_all_cb), card);
  gtk_box_append (card, button);
  trc_facts_add_rest (card, lead->stack->depth, n_added);
}
