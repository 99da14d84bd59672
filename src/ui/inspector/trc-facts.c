#include "ui/inspector/trc-facts.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ir/trc-field-text.h"

#define MAX_CHARS 2000
#define MAX_BLOB_CHARS 96
#define MAX_CHILDREN 128
#define MAX_OPEN_CHILDREN 8

static GtkLabel *
new_label (const char *text, float xalign)
{
  g_autofree char *line = trc_text_to_line (text, MAX_CHARS);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  /* A hyphen would pass for a part of an identifier. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  return g_object_new (GTK_TYPE_LABEL, "label", line, "attributes", attributes, "xalign", xalign,
                       "yalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                       "max-width-chars", 20, NULL);
}

GtkLabel *
trc_facts_add_text (GtkBox *box, const char *text, const char *css_class)
{
  GtkLabel *label = new_label (text, 0);

  if (css_class != NULL)
    gtk_widget_add_css_class (GTK_WIDGET (label), css_class);
  gtk_box_append (box, GTK_WIDGET (label));
  return label;
}

void
trc_facts_add_heading (GtkBox *box, const char *title)
{
  gtk_widget_add_css_class (GTK_WIDGET (trc_facts_add_text (box, title, "heading")), "section");
}

GtkBox *
trc_facts_add_card (GtkBox *box, const char *title)
{
  GtkWidget *card = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  if (title != NULL)
    trc_facts_add_heading (box, title);

  gtk_widget_add_css_class (card, "card");
  gtk_widget_add_css_class (card, "facts");
  gtk_box_append (box, card);
  return GTK_BOX (card);
}

GtkLabel *
trc_facts_add (GtkBox *card, const char *name, const char *value)
{
  g_autofree char *line = trc_text_to_line (name, MAX_CHARS);
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *name_label =
      g_object_new (GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "yalign", 0.0, NULL);
  GtkLabel *value_label = new_label (value, 1);

  /* Only a long name gives way to its value. */
  if (g_utf8_strlen (line, -1) > 16)
    g_object_set (name_label, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 12, "tooltip-text",
                  line, NULL);

  g_object_set (value_label, "selectable", TRUE, "hexpand", TRUE, "justify", GTK_JUSTIFY_RIGHT,
                NULL);
  gtk_widget_add_css_class (name_label, "dim-label");
  gtk_widget_add_css_class (GTK_WIDGET (value_label), "numeric");
  gtk_widget_add_css_class (row, "fact");
  gtk_box_append (GTK_BOX (row), name_label);
  gtk_box_append (GTK_BOX (row), GTK_WIDGET (value_label));
  gtk_box_append (card, row);
  return value_label;
}

GtkLabel *
trc_facts_take (GtkBox *card, const char *name, char *value)
{
  GtkLabel *label = trc_facts_add (card, name, value);

  g_free (value);
  return label;
}

static void
fill_branch_cb (GtkExpander *expander, GParamSpec *pspec, const TrcField *field)
{
  GtkWidget *box;

  if (gtk_expander_get_child (expander) != NULL)
    return;

  box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_widget_add_css_class (box, "branch");
  trc_facts_add_fields (GTK_BOX (box), field);
  gtk_expander_set_child (expander, box);
}

static void
add_branch (GtkBox *card, const char *name, const TrcField *field, gboolean is_open)
{
  g_autofree char *line = trc_text_to_line (name, MAX_CHARS);
  g_autofree char *title = field->type == TRC_FIELD_ARRAY
                               ? g_strdup_printf ("%s (%u)", line, field->length)
                               : g_strdup (line);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", title, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *expander = g_object_new (GTK_TYPE_EXPANDER, "label-widget", label, NULL);

  g_signal_connect (expander, "notify::expanded", G_CALLBACK (fill_branch_cb), (gpointer) field);
  gtk_expander_set_expanded (GTK_EXPANDER (expander), is_open);
  gtk_box_append (card, expander);
}

void
trc_facts_add_fields (GtkBox *card, const TrcField *field)
{
  guint n_shown = MIN (field->length, MAX_CHILDREN);

  for (guint i = 0; i < n_shown; i++)
    {
      const TrcField *child = trc_field_unwrap (&field->children[i]);
      g_autofree char *index = g_strdup_printf ("%u", i);
      const char *name = field->children[i].name != NULL ? field->children[i].name : index;

      if (trc_field_has_children (child) && child->length > 0)
        add_branch (card, name, child,
                    child->length <= MAX_OPEN_CHILDREN &&
                        (field->type != TRC_FIELD_ARRAY || field->length == 1));
      else
        trc_facts_take (card, name,
                        trc_field_to_line (child, child != NULL && child->type == TRC_FIELD_BLOB
                                                      ? MAX_BLOB_CHARS
                                                      : MAX_CHARS));
    }

  trc_facts_add_rest (card, field->length, n_shown);
}

void
trc_facts_add_rest (GtkBox *card, guint n_all, guint n_shown)
{
  if (n_shown < n_all)
    trc_facts_take (
        card, "…",
        /* Translators: counts fields or entries that are not shown. */
        g_strdup_printf (ngettext ("%'u more", "%'u more", n_all - n_shown), n_all - n_shown));
}

void
trc_facts_add_attributes (GtkBox *card, const TrcAttributes *attributes)
{
  guint length = MIN (trc_attributes_get_length (attributes), MAX_CHILDREN);

  for (guint i = 0; i < length; i++)
    {
      const TrcAttribute *attribute = trc_attributes_get (attributes, i);
      gboolean is_string = g_variant_is_of_type (attribute->value, G_VARIANT_TYPE_STRING);

      trc_facts_take (card, attribute->name,
                      is_string ? g_variant_dup_string (attribute->value, NULL)
                                : g_variant_print (attribute->value, FALSE));
    }
}
