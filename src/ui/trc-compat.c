#include "ui/trc-compat.h"

#include <glib/gi18n.h>

#include "ui/trc-feedback.h"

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

static void
help_shown_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWindow) parent = user_data;
  g_autoptr (GError) error = NULL;

  if (gtk_show_uri_full_finish (parent, result, &error) ||
      !gtk_widget_get_visible (GTK_WIDGET (parent)))
    return;

  trc_show_alert (GTK_WIDGET (parent), _ ("Could Not Open Help"),
                  g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED)
                      ? _ ("The manual needs a help viewer, such as Yelp.")
                      : error->message);
}

void
trc_compat_show_help (GtkWindow *parent)
{
  if (parent != NULL)
    gtk_show_uri_full (parent, "help:tracery", GDK_CURRENT_TIME, NULL, help_shown_cb,
                       g_object_ref (parent));
}

gboolean
trc_compat_focus_child (GtkWidget *widget, GtkDirectionType direction)
{
  return gtk_widget_child_focus (gtk_widget_get_first_child (widget), direction);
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

  /* Since libadwaita 1.6, some lie outside sRGB. */
  return (GdkRGBA){ CLAMP (color.red, 0, 1), CLAMP (color.green, 0, 1), CLAMP (color.blue, 0, 1),
                    color.alpha };
}

static void
scroll_to_row (GtkColumnView *view, guint position)
{
  /* Before GTK 4.12 only the list inside the view can do it. */
  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (view)); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_LIST_VIEW (child))
      gtk_widget_activate_action (child, "list.scroll-to-item", "u", position);
}

typedef struct
{
  guint position;
  gboolean is_laid_out;
} Scroll;

static gboolean
scroll_again_cb (GtkWidget *view, GdkFrameClock *clock, gpointer user_data)
{
  Scroll *scroll = user_data;

  if (g_object_get_data (G_OBJECT (view), "last-scroll") != scroll)
    return G_SOURCE_REMOVE;
  if (!scroll->is_laid_out)
    {
      scroll->is_laid_out = TRUE;
      return G_SOURCE_CONTINUE;
    }

  scroll_to_row (GTK_COLUMN_VIEW (view), scroll->position);
  return G_SOURCE_REMOVE;
}

/* GTK 4.22 stops one short of a row whose height it does not know yet, so this goes twice. */
void
trc_compat_scroll_to_row (GtkColumnView *view, guint position)
{
  Scroll *scroll = g_memdup2 (&(Scroll){ position }, sizeof *scroll);

  scroll_to_row (view, position);
  g_object_set_data (G_OBJECT (view), "last-scroll", scroll);
  gtk_widget_add_tick_callback (GTK_WIDGET (view), scroll_again_cb, scroll, g_free);
}

static void
turn_left_to_right (GtkWidget *widget)
{
  gtk_widget_set_direction (widget, GTK_TEXT_DIR_LTR);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    turn_left_to_right (child);
}

static void
turn_view_cb (GtkWidget *view)
{
  GtkWidget *scroller = gtk_widget_get_parent (view);

  if (scroller != NULL && gtk_widget_get_default_direction () == GTK_TEXT_DIR_RTL)
    turn_left_to_right (scroller);
}

void
trc_compat_keep_left_to_right (GtkColumnView *view)
{
  turn_view_cb (GTK_WIDGET (view));
  g_signal_connect (view, "realize", G_CALLBACK (turn_view_cb), NULL);
  g_signal_connect_object (gtk_column_view_get_columns (view), "items-changed",
                           G_CALLBACK (turn_view_cb), view, G_CONNECT_SWAPPED);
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
