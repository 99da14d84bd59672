#include "ui/statistics/trc-grouping-chooser.h"

#include <glib/gi18n.h>

struct _TrcGroupingChooser
{
  GtkBox parent_instance;

  GtkDropDown *list;
  GtkEditable *field_entry;

  TrcGrouping offered[TRC_GROUPING_COUNTERS + 1];
  guint n_offered;
};

static const struct
{
  const char *title;
  const char *by;
} groupings[] = {
  [TRC_GROUPING_NAME] = { N_ ("By Name"), "name" },
  [TRC_GROUPING_GROUP] = { N_ ("By Group"), "group" },
  [TRC_GROUPING_PROCESS] = { N_ ("By Process"), "process" },
  [TRC_GROUPING_PID] = { N_ ("By Process ID"), "pid" },
  [TRC_GROUPING_TID] = { N_ ("By Thread ID"), "tid" },
  [TRC_GROUPING_KIND] = { N_ ("By Kind"), "kind" },
  [TRC_GROUPING_DEPTH] = { N_ ("By Depth"), "depth" },
  [TRC_GROUPING_MESSAGE] = { N_ ("By Message"), "message" },
  [TRC_GROUPING_FIELD] = { N_ ("By Field"), NULL },
  [TRC_GROUPING_STATES] = { N_ ("Thread States"), "name" },
  [TRC_GROUPING_THREAD_TIME] = { N_ ("CPU Time by Thread"), "name" },
  [TRC_GROUPING_PROCESS_TIME] = { N_ ("CPU Time by Process"), "name" },
  /* Translators: how long threads waited for a CPU. */
  [TRC_GROUPING_THREAD_LATENCY] = { N_ ("CPU Latency by Thread"), "name" },
  [TRC_GROUPING_PROCESS_LATENCY] = { N_ ("CPU Latency by Process"), "name" },
  [TRC_GROUPING_REQUESTS] = { N_ ("D-Bus and Other Requests"), "name" },
  [TRC_GROUPING_COUNTERS] = { N_ ("Counters"), "name" },
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TrcGroupingChooser, trc_grouping_chooser, GTK_TYPE_BOX)

static void
emit_changed (TrcGroupingChooser *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
selected_cb (TrcGroupingChooser *self)
{
  gboolean is_by_field = trc_grouping_chooser_get (self) == TRC_GROUPING_FIELD;

  gtk_widget_set_visible (GTK_WIDGET (self->field_entry), is_by_field);
  gtk_widget_set_hexpand (GTK_WIDGET (self->list), !is_by_field);
  if (is_by_field)
    gtk_widget_grab_focus (GTK_WIDGET (self->field_entry));
  emit_changed (self);
}

static void
trc_grouping_chooser_class_init (TrcGroupingChooserClass *klass)
{
  changed_signal = g_signal_new ("changed", TRC_TYPE_GROUPING_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "groupingchooser");
}

static void
trc_grouping_chooser_init (TrcGroupingChooser *self)
{
  self->list = GTK_DROP_DOWN (gtk_drop_down_new_from_strings ((const char *[]){ NULL }));
  self->field_entry =
      g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Field"), "visible", FALSE, "hexpand",
                    TRUE, "width-chars", 6, "max-width-chars", 12, NULL);

  for (TrcGrouping grouping = 0; grouping <= TRC_GROUPING_FIELD; grouping++)
    trc_grouping_chooser_offer (self, grouping);

  g_object_set (self->list, "tooltip-text", _ ("Grouping"), "hexpand", TRUE, NULL);
  g_object_set (self, "spacing", 6, "hexpand", FALSE, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->list));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->field_entry));

  g_signal_connect_object (self->list, "notify::selected", G_CALLBACK (selected_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->field_entry, "activate", G_CALLBACK (emit_changed), self);
}

void
trc_grouping_chooser_offer (TrcGroupingChooser *self, TrcGrouping grouping)
{
  g_return_if_fail (self->n_offered < G_N_ELEMENTS (self->offered));

  self->offered[self->n_offered++] = grouping;
  gtk_string_list_append (GTK_STRING_LIST (gtk_drop_down_get_model (self->list)),
                          _ (groupings[grouping].title));
}

TrcGrouping
trc_grouping_chooser_get (TrcGroupingChooser *self)
{
  return self->offered[MIN (gtk_drop_down_get_selected (self->list), self->n_offered - 1)];
}

void
trc_grouping_chooser_set (TrcGroupingChooser *self, TrcGrouping grouping)
{
  for (guint i = 0; i < self->n_offered; i++)
    if (self->offered[i] == grouping)
      gtk_drop_down_set_selected (self->list, i);
}

char *
trc_grouping_chooser_dup_by (TrcGroupingChooser *self)
{
  const char *key = groupings[trc_grouping_chooser_get (self)].by;
  g_autofree char *by = g_strdup (key != NULL ? key : gtk_editable_get_text (self->field_entry));

  return *g_strstrip (by) != '\0' ? g_steal_pointer (&by) : NULL;
}

char *
trc_grouping_chooser_explain_empty (TrcGroupingChooser *self, gboolean marks_lack_field)
{
  g_autofree char *by = trc_grouping_chooser_dup_by (self);

  if (by == NULL)
    return g_strdup (
        _ ("Type a key of the filter, or a field as the inspector shows it, and press Enter"));

  return marks_lack_field ? g_strdup_printf (_ ("No mark has a field “%s”"), by)
                          : g_strdup (_ ("Nothing to list here"));
}
