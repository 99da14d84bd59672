#include "ui/trc-link-list.h"

#include "base/trc-text.h"

#define MAX_CHARS 300

GtkListBox *
trc_link_list_new (void)
{
  GtkListBox *self = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (self), "links");
  return self;
}

static GtkLabel *
add_line (GtkBox *lines, const char *text, const char *css_class, int n_lines)
{
  g_autofree char *line = trc_text_to_line (text, MAX_CHARS);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                    "wrap", n_lines > 1, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", n_lines,
                    "max-width-chars", 10, "hexpand", TRUE, "visible", *line != '\0', NULL);

  /* A hyphen would pass for a part of an identifier. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (GTK_LABEL (label), attributes);
  gtk_widget_add_css_class (label, css_class);
  gtk_box_append (lines, label);
  return GTK_LABEL (label);
}

GtkListBoxRow *
trc_link_list_add (GtkListBox *self, const char *title, const char *figure, const char *detail)
{
  GtkBox *contents = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  GtkBox *lines = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", contents, NULL);

  add_line (lines, title, "heading", 3);
  add_line (lines, figure, "numeric", 2);
  add_line (lines, detail, "dim-label", 2);
  gtk_box_append (contents, GTK_WIDGET (lines));
  gtk_box_append (contents, gtk_image_new_from_icon_name ("go-next-symbolic"));
  gtk_list_box_append (self, row);
  return GTK_LIST_BOX_ROW (row);
}

void
trc_link_list_add_detail (GtkListBoxRow *row, const char *detail)
{
  add_line (GTK_BOX (gtk_widget_get_first_child (gtk_list_box_row_get_child (row))), detail,
            "dim-label", 3);
}

GtkListBoxRow *
trc_link_list_add_sentence (GtkListBox *self,
                            const char *sentence,
                            const char *subject,
                            const char *detail)
{
  GtkListBoxRow *row = trc_link_list_add (self, "", "", "");
  GtkBox *lines = GTK_BOX (gtk_widget_get_first_child (gtk_list_box_row_get_child (row)));
  GtkLabel *label = add_line (lines, sentence, "sentence", 8);
  const char *text = gtk_label_get_text (label);
  const char *found = subject != NULL ? strstr (text, subject) : NULL;

  if (found != NULL)
    {
      g_autoptr (PangoAttrList) attributes =
          pango_attr_list_copy (gtk_label_get_attributes (label));
      PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);

      bold->start_index = (guint) (found - text);
      bold->end_index = bold->start_index + (guint) strlen (subject);
      pango_attr_list_insert (attributes, bold);
      gtk_label_set_attributes (label, attributes);
    }

  add_line (lines, detail, "dim-label", 1);
  return row;
}
