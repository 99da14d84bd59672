#include "ui/tables/trc-dismantle.h"

#include "base/trc-self-marks.h"
#include "ui/trc-work.h"

typedef struct
{
  GtkWidget *widget;
  void (*remove) (GtkWidget *widget);
} Dismantling;

/* Fails if there is none left. */
static gboolean
remove_a_column (GtkWidget *widget)
{
  if (GTK_IS_COLUMN_VIEW (widget))
    {
      GtkColumnView *view = GTK_COLUMN_VIEW (widget);
      g_autoptr (GtkColumnViewColumn) column =
          g_list_model_get_item (gtk_column_view_get_columns (view), 0);

      if (column != NULL)
        gtk_column_view_remove_column (view, column);
      return column != NULL;
    }

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (remove_a_column (child))
      return TRUE;

  return FALSE;
}

static gboolean
step_cb (gpointer user_data)
{
  TRC_MARK_BLOCK ("Dismantle");
  Dismantling *self = user_data;

  if (gtk_widget_get_root (self->widget) != NULL)
    {
      if (remove_a_column (self->widget))
        return G_SOURCE_CONTINUE;
      self->remove (self->widget);
    }

  g_object_unref (self->widget);
  g_free (self);
  return G_SOURCE_REMOVE;
}

void
trc_dismantle (GtkWidget *widget, void (*remove) (GtkWidget *widget))
{
  trc_work_add_steps (
      step_cb, g_memdup2 (&(Dismantling){ g_object_ref (widget), remove }, sizeof (Dismantling)));
}

static void
remove_from_stack (GtkWidget *child)
{
  gtk_stack_remove (GTK_STACK (gtk_widget_get_parent (child)), child);
}

void
trc_retire_from_stack (GtkWidget *child)
{
  GtkRoot *root = child != NULL ? gtk_widget_get_root (child) : NULL;
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;

  if (child == NULL)
    return;

  /* GTK 4.8 leaks a widget that is hidden with the focus in it and then soon removed. */
  if (focus != NULL && gtk_widget_is_ancestor (focus, child))
    gtk_root_set_focus (root, NULL);

  gtk_widget_set_visible (child, FALSE);
  trc_dismantle (child, remove_from_stack);
}
