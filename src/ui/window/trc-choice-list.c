#include "ui/window/trc-choice-list.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/window/trc-rule-actions.h"

#define MAX_CHARS 200

static char *
describe (const TrcChoiceRecord *choice)
{
  g_autofree char *name =
      trc_text_to_line (choice->kind == TRC_CHOICE_RULE ? choice->name : choice->value, MAX_CHARS);
  g_autofree char *time = choice->kind == TRC_CHOICE_OFFSET
                              ? trc_time_to_option (trc_choice_record_get_ns (choice))
                          : choice->kind == TRC_CHOICE_FRAME_BUDGET
                              ? trc_format_duration (trc_choice_record_get_ns (choice))
                              : NULL;

  if (choice->kind == TRC_CHOICE_RULE)
    /* Translators: %s is a heading, as in a rules file. */
    return g_strdup_printf (_ ("Rule [%s]"), name);
  if (choice->kind == TRC_CHOICE_FRAME_MARK)
    return g_strdup_printf (_ ("Frame mark “%s”"), name);
  if (choice->kind == TRC_CHOICE_FRAME_BUDGET)
    return g_strdup_printf (_ ("Frame budget of %s"), time);

  return g_strdup_printf (_ ("Offset of %s"), time);
}

char *
trc_describe_choices (TrcChoices *choices)
{
  g_autoptr (GArray) list = trc_choices_list (choices);
  g_autoptr (GString) all = g_string_new (NULL);

  for (guint i = 0; i < list->len; i++)
    {
      g_autofree char *one = describe (g_array_index (list, TrcHeldChoice, i).choice);

      g_string_append_printf (all, i > 0 ? " · %s" : "%s", one);
    }

  /* Translators: %s is a list of rules and settings that the user has made for this trace. */
  return list->len > 0 ? g_strdup_printf (_ ("Kept from last time: %s"), all->str) : NULL;
}

static void
remove_clicked_cb (TrcTab *tab, GtkWidget *button)
{
  trc_tab_remove_choice (tab, g_object_get_data (G_OBJECT (button), "choice"));
  gtk_window_close (GTK_WINDOW (gtk_widget_get_root (button)));
}

static GtkWidget *
new_row (TrcTab *tab, const TrcHeldChoice *held)
{
  const GPtrArray *parts = trc_document_get_parts (trc_tab_get_document (tab));
  g_autofree char *title = describe (held->choice);
  g_autofree char *name =
      trc_text_to_line (((const TrcPart *) parts->pdata[held->part])->name, MAX_CHARS);
  g_autofree char *markup = g_markup_escape_text (title, -1);
  g_autofree char *subtitle = g_markup_escape_text (parts->len > 1 ? name : "", -1);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", markup, "subtitle", subtitle, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("Remove"), "valign", GTK_ALIGN_CENTER, NULL);

  g_object_set_data (G_OBJECT (button), "choice", (gpointer) held);
  g_signal_connect_object (button, "clicked", G_CALLBACK (remove_clicked_cb), tab,
                           G_CONNECT_SWAPPED);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);
  return row;
}

GtkWidget *
trc_choice_list_new (TrcTab *tab)
{
  g_autoptr (GArray) list = trc_choices_list (trc_tab_get_choices (tab));
  GtkWidget *box;

  if (list->len == 0)
    return NULL;

  box =
      g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "margin-top", 9, NULL);
  gtk_widget_add_css_class (box, "boxed-list");
  for (guint i = 0; i < list->len; i++)
    gtk_list_box_append (GTK_LIST_BOX (box),
                         new_row (tab, &g_array_index (list, TrcHeldChoice, i)));

  g_object_set_data_full (G_OBJECT (box), "choices", g_steal_pointer (&list),
                          (GDestroyNotify) g_array_unref);
  return box;
}
