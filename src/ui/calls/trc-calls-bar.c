#include "ui/calls/trc-calls-bar.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"

#define MAX_TYPE_CHARS 24

static const struct
{
  TrcWeight weight;
  const char *title;
} choices[] = {
  { TRC_WEIGHT_CPU, N_ ("CPU Time") },
  /* Translators: the time in which threads slept or waited. */
  { TRC_WEIGHT_BLOCKED, N_ ("Time Blocked") },
  { TRC_WEIGHT_BYTES, N_ ("Allocations") },
  /* Translators: memory that was allocated, and is not freed in the trace. */
  { TRC_WEIGHT_UNFREED, N_ ("Never Freed") },
  { TRC_WEIGHT_MARKS, N_ ("Marks") },
};

struct _TrcCallsBar
{
  AdwBin parent_instance;

  GtkScrolledWindow *scroller;
  GtkOrientable *box;
  GtkToggleButton *flame_button;
  GtkToggleButton *tree_button;
  GtkToggleButton *functions_button;
  GtkDropDown *weight_chooser;
  GtkCheckButton *bottom_up_button;
  GtkCheckButton *frame_button;

  guint weights;
  TrcWeight weight;
  TrcWeight listed[G_N_ELEMENTS (choices)];
  const char *cpu_title; /* Or NULL. */
  GArray *types;         /* TrcSampleType, or NULL if weights are offered. */
  gboolean is_setting;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TrcCallsBar, trc_calls_bar, ADW_TYPE_BIN)

static void
emit_changed (TrcCallsBar *self)
{
  if (!self->is_setting)
    g_signal_emit (self, changed_signal, 0);
}

static void
view_toggled_cb (TrcCallsBar *self, GtkToggleButton *button)
{
  if (gtk_toggle_button_get_active (button))
    emit_changed (self);
}

static void
weight_chosen_cb (TrcCallsBar *self)
{
  guint position = gtk_drop_down_get_selected (self->weight_chooser);

  if (self->is_setting || position == GTK_INVALID_LIST_POSITION)
    return;

  if (self->types == NULL)
    self->weight = self->listed[position];
  emit_changed (self);
}

static void
list_weights (TrcCallsBar *self)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);
  guint length = 0, position = 0;

  if (self->types != NULL)
    return;

  for (gsize i = 0; i < G_N_ELEMENTS (choices); i++)
    {
      if ((self->weights & 1u << choices[i].weight) == 0)
        continue;

      gtk_string_list_append (titles, choices[i].weight == TRC_WEIGHT_CPU && self->cpu_title != NULL
                                          ? self->cpu_title
                                          : _ (choices[i].title));
      position = choices[i].weight == self->weight ? length : position;
      self->listed[length++] = choices[i].weight;
    }

  self->is_setting = TRUE;
  gtk_drop_down_set_model (self->weight_chooser, G_LIST_MODEL (titles));
  gtk_drop_down_set_selected (self->weight_chooser, position);
  self->is_setting = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->weight_chooser), length > 1);
}

static void
trc_calls_bar_finalize (GObject *object)
{
  g_clear_pointer (&TRC_CALLS_BAR (object)->types, g_array_unref);

  G_OBJECT_CLASS (trc_calls_bar_parent_class)->finalize (object);
}

static void
trc_calls_bar_class_init (TrcCallsBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = trc_calls_bar_finalize;
  changed_signal = g_signal_new ("changed", TRC_TYPE_CALLS_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/calls/trc-calls-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcCallsBar, scroller);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsBar, box);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsBar, flame_button);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsBar, tree_button);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsBar, functions_button);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsBar, weight_chooser);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsBar, bottom_up_button);
  gtk_widget_class_bind_template_child (widget_class, TrcCallsBar, frame_button);
  gtk_widget_class_bind_template_callback (widget_class, emit_changed);
  gtk_widget_class_bind_template_callback (widget_class, view_toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, weight_chosen_cb);
  gtk_widget_class_set_css_name (widget_class, "callsbar");
}

static void
trc_calls_bar_init (TrcCallsBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
trc_calls_bar_set_orientation (TrcCallsBar *self, GtkOrientation orientation)
{
  gboolean is_row = orientation == GTK_ORIENTATION_HORIZONTAL;

  gtk_orientable_set_orientation (self->box, orientation);
  gtk_scrolled_window_set_policy (self->scroller, is_row ? GTK_POLICY_EXTERNAL : GTK_POLICY_NEVER,
                                  is_row ? GTK_POLICY_NEVER : GTK_POLICY_AUTOMATIC);
}

void
trc_calls_bar_offer_weights (TrcCallsBar *self, guint weights)
{
  if (weights == self->weights)
    return;

  if ((self->weights & weights & 1u << self->weight) == 0)
    self->weight = trc_choose_weight (weights);
  self->weights = weights;
  list_weights (self);
}

void
trc_calls_bar_offer_sample_types (TrcCallsBar *self, GArray *types)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);
  g_autoptr (GArray) offered = types;
  guint position = 0;

  if (types->len == 0)
    return;

  for (guint i = 0; i < types->len; i++)
    {
      const TrcSampleType *type = &g_array_index (types, TrcSampleType, i);

      gtk_string_list_take (titles, trc_text_to_line (type->name, MAX_TYPE_CHARS));
      position = type == trc_sample_types_find (types, NULL) ? i : position;
    }

  self->types = g_steal_pointer (&offered);
  self->is_setting = TRUE;
  gtk_drop_down_set_model (self->weight_chooser, G_LIST_MODEL (titles));
  gtk_drop_down_set_selected (self->weight_chooser, position);
  self->is_setting = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->weight_chooser), TRUE);
}

const TrcSampleType *
trc_calls_bar_get_sample_type (TrcCallsBar *self)
{
  return self->types != NULL ? &g_array_index (self->types, TrcSampleType,
                                               gtk_drop_down_get_selected (self->weight_chooser))
                             : NULL;
}

void
trc_calls_bar_set_cpu_title (TrcCallsBar *self, const char *title)
{
  if (title == self->cpu_title)
    return;

  self->cpu_title = title;
  list_weights (self);
}

TrcWeight
trc_calls_bar_get_weight (TrcCallsBar *self)
{
  return self->weight;
}

void
trc_calls_bar_set_weight (TrcCallsBar *self, TrcWeight weight)
{
  if ((self->weights & 1u << weight) == 0)
    return;

  self->weight = weight == TRC_WEIGHT_SAMPLES ? TRC_WEIGHT_CPU : weight;
  list_weights (self);
}

TrcCallsView
trc_calls_bar_get_view (TrcCallsBar *self)
{
  return gtk_toggle_button_get_active (self->functions_button) ? TRC_CALLS_FUNCTIONS
         : gtk_toggle_button_get_active (self->tree_button)    ? TRC_CALLS_TREE
                                                               : TRC_CALLS_FLAME_GRAPH;
}

void
trc_calls_bar_set_view (TrcCallsBar *self, TrcCallsView view)
{
  GtkToggleButton *const buttons[TRC_N_CALLS_VIEWS] = { self->flame_button, self->tree_button,
                                                        self->functions_button };

  self->is_setting = TRUE;
  gtk_toggle_button_set_active (buttons[view], TRUE);
  self->is_setting = FALSE;
}

gboolean
trc_calls_bar_is_bottom_up (TrcCallsBar *self)
{
  return gtk_check_button_get_active (self->bottom_up_button) &&
         trc_calls_bar_get_view (self) != TRC_CALLS_FUNCTIONS;
}

void
trc_calls_bar_offer_frame (TrcCallsBar *self, const char *title)
{
  self->is_setting = TRUE;
  gtk_check_button_set_active (self->frame_button, title != NULL);
  self->is_setting = FALSE;
  gtk_check_button_set_label (self->frame_button, title);
  gtk_widget_set_visible (GTK_WIDGET (self->frame_button), title != NULL);
}

gboolean
trc_calls_bar_is_of_frame (TrcCallsBar *self)
{
  return gtk_check_button_get_active (self->frame_button);
}
