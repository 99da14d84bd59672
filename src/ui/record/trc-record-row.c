#include "ui/record/trc-record-row.h"

#include "base/trc-text.h"

#define MAX_CHARS 300
#define SEARCHED_KEY "searched-text"

static GtkWidget *
new_label (const char *text, const char *const *classes)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *line = trc_text_to_line (valid, MAX_CHARS);

  return g_object_new (GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "ellipsize",
                       PANGO_ELLIPSIZE_END, "css-classes", classes, NULL);
}

GtkListBoxRow *
trc_record_row_new (GIcon *icon,
                    const char *title,
                    const char *detail,
                    const char *keywords,
                    GtkWidget *suffix)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "spacing", 12, "margin-start", 12, "margin-end", 12,
                              "margin-top", 6, "margin-bottom", 6, "height-request", 34, NULL);
  GtkBox *texts = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                GTK_ALIGN_CENTER, "hexpand", TRUE, NULL);
  GtkListBoxRow *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  g_autofree char *joined = g_strjoin (" ", title, keywords, detail, NULL);
  g_autofree char *searched = g_utf8_make_valid (joined, -1);
  GtkWidget *label = new_label (title, (const char *[]){ NULL });

  if (icon != NULL)
    gtk_box_append (box,
                    g_object_new (GTK_TYPE_IMAGE, "gicon", icon, "icon-size", GTK_ICON_SIZE_LARGE,
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_append (box, GTK_WIDGET (texts));
  if (suffix != NULL)
    gtk_box_append (box, suffix);

  gtk_box_append (texts, label);
  if (detail != NULL)
    gtk_box_append (texts, new_label (detail, (const char *[]){ "caption", "dim-label", NULL }));

  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  gtk_label_get_label (GTK_LABEL (label)), -1);
  g_object_set_data_full (G_OBJECT (row), SEARCHED_KEY, g_utf8_casefold (searched, -1), g_free);
  return row;
}

GtkListBoxRow *
trc_record_rows_filter (GtkListBox *list, const char *text)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);
  g_auto (GStrv) words = g_strsplit (folded, " ", -1);
  GtkListBoxRow *row, *first = NULL;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (list, i)) != NULL; i++)
    {
      const char *searched = g_object_get_data (G_OBJECT (row), SEARCHED_KEY);
      char **word = words;

      while (*word != NULL && strstr (searched, *word) != NULL)
        word++;

      gtk_widget_set_visible (GTK_WIDGET (row), *word == NULL);
      if (*word == NULL && first == NULL)
        first = row;
    }

  return first;
}

void
trc_record_rows_clear (GtkListBox *list)
{
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (list, 0)) != NULL)
    gtk_list_box_remove (list, GTK_WIDGET (row));
}
