#include "ui/trc-compat.h"

#include <glib/gi18n.h>

typedef struct
{
  GWeakRef owner;
  TrcFilesFunc open;
  TrcSaveFunc save;
} Choice;

static void
chooser_response_cb (GtkNativeDialog *chooser, int response, Choice *choice)
{
  g_autoptr (GtkWidget) owner = g_weak_ref_get (&choice->owner);

  if (response == GTK_RESPONSE_ACCEPT && owner != NULL && gtk_widget_get_root (owner) != NULL)
    {
      g_autoptr (GListModel) files = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser));
      g_autoptr (GFile) first = g_list_model_get_item (files, 0);

      if (choice->open != NULL)
        choice->open (GTK_WINDOW (owner), files);
      else if (first != NULL)
        choice->save (owner, first);
    }

  g_weak_ref_clear (&choice->owner);
  g_free (choice);
  g_object_unref (chooser);
}

static void
show_chooser (GtkFileChooserNative *chooser, GtkWidget *owner, TrcFilesFunc open, TrcSaveFunc save)
{
  Choice *choice = g_new (Choice, 1);

  g_weak_ref_init (&choice->owner, owner);
  choice->open = open;
  choice->save = save;

  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect (chooser, "response", G_CALLBACK (chooser_response_cb), choice);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
trc_compat_choose_files (GtkWindow *parent,
                         const char *title,
                         TrcChoiceType type,
                         TrcFilesFunc func)
{
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new (title, parent,
                                   type == TRC_CHOOSE_FOLDER ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                                             : GTK_FILE_CHOOSER_ACTION_OPEN,
                                   _ ("_Open"), _ ("_Cancel"));

  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), type == TRC_CHOOSE_FILES);
  show_chooser (chooser, GTK_WIDGET (parent), func, NULL);
}

void
trc_compat_choose_save_file (GtkWidget *owner,
                             const char *title,
                             const char *name,
                             TrcSaveFunc func)
{
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (owner)),
                                   GTK_FILE_CHOOSER_ACTION_SAVE, _ ("_Save"), _ ("_Cancel"));

  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  show_chooser (chooser, owner, NULL, func);
}

GdkRGBA
trc_compat_get_foreground (GtkWidget *widget)
{
  GdkRGBA color;

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  return color;
}

GdkRGBA
trc_compat_get_named_color (GtkWidget *widget, const char *name)
{
  GdkRGBA color = trc_compat_get_foreground (widget);

  gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), name, &color);
  return color;
}

void
trc_compat_scroll_to_row (GtkColumnView *view, guint position)
{
  /* Before GTK 4.12 only the list inside the view can do it. */
  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (view)); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_LIST_VIEW (child))
      gtk_widget_activate_action (child, "list.scroll-to-item", "u", position);
}

void
trc_compat_align_last_title_to_end (GtkColumnView *view)
{
  /* No version has a call for it. The header has a button for each column, with a box of a label
   * and an arrow. */
  GtkWidget *button = gtk_widget_get_last_child (gtk_widget_get_first_child (GTK_WIDGET (view)));
  GtkWidget *title = button != NULL ? gtk_widget_get_first_child (button) : NULL;

  if (!GTK_IS_BOX (title))
    return;

  gtk_widget_set_halign (title, GTK_ALIGN_END);
  gtk_box_reorder_child_after (GTK_BOX (title), gtk_widget_get_last_child (title), NULL);
}

/* Before GTK 4.10 a view does not tell its sort column. So its sorter is made to compare two
 * probes: the first column that it asks is the one, and the sign of the answer gives the direction.
 */
static int
note_column_cb (gconstpointer probe, gconstpointer other, gpointer column)
{
  g_object_set_data (G_OBJECT (probe), "column", column);
  return -1;
}

void
trc_compat_make_sortable (GtkColumnViewColumn *column)
{
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (note_column_cb, column, NULL));

  gtk_column_view_column_set_sorter (column, sorter);
}

GtkColumnViewColumn *
trc_compat_get_sort_column (GtkColumnView *view, gboolean *descending)
{
  g_autoptr (GObject) probe = g_object_new (G_TYPE_OBJECT, NULL);
  g_autoptr (GObject) other = g_object_new (G_TYPE_OBJECT, NULL);

  *descending =
      gtk_sorter_compare (gtk_column_view_get_sorter (view), probe, other) == GTK_ORDERING_LARGER;
  return g_object_get_data (probe, "column");
}
