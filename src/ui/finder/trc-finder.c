#include "ui/finder/trc-finder.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/finder/trc-finder-commands.h"
#include "ui/layout/trc-layout.h"
#include "ui/layout/trc-row-search.h"
#include "ui/tables/trc-index-list.h"
#include "ui/trc-work.h"

#define MAX_CHARS 120

/* A handle with this bit is the index of a command, and any other that of a row. */
#define COMMAND_BIT 0x80000000u

struct _TrcFinder
{
  GtkPopover parent_instance;

  GtkEditable *entry;
  GtkListView *list;
  GtkLabel *count_label;
  GtkWidget *show_hidden_button;

  GtkWidget *subject; /* Where the commands act. */
  GWeakRef earlier_focus;
  GPtrArray *commands;
  TrcFinderOrder order;
  TrcSession *session; /* It and the layout may be NULL. */
  TrcLayout *layout;
  TrcIndexList *found;
  GtkSingleSelection *selection;
  GCancellable *searching;
  gboolean goes_to_first; /* Enter was pressed before the search had ended. */
};

G_DEFINE_FINAL_TYPE (TrcFinder, trc_finder, GTK_TYPE_POPOVER)

static TrcItem *
get_item (TrcFinder *self, guint position)
{
  guint32 index;

  return trc_index_list_lookup (self->found, position, &index) && (index & COMMAND_BIT) == 0
             ? &trc_layout_get_outline (self->layout)->items[index]
             : NULL;
}

static const TrcFinderCommand *
get_command (TrcFinder *self, guint position)
{
  guint32 handle;

  return trc_index_list_lookup (self->found, position, &handle) && (handle & COMMAND_BIT) != 0
             ? self->commands->pdata[handle & ~COMMAND_BIT]
             : NULL;
}

typedef struct
{
  GPtrArray *commands;
  const TrcFinderCommand *command;
  GtkWidget *subject;
} Run;

static gboolean
run_cb (gpointer data)
{
  g_autofree Run *run = data;

  if (gtk_widget_get_mapped (run->subject))
    trc_finder_command_run (run->command, run->subject);
  g_object_unref (run->subject);
  g_ptr_array_unref (run->commands);
  return G_SOURCE_REMOVE;
}

static void
activate_cb (TrcFinder *self, guint position)
{
  TrcItem *item = get_item (self, position);
  const TrcFinderCommand *command = get_command (self, position);

  if (item == NULL && command == NULL)
    return;

  /* A command may do away with the finder, so it waits until this key or click is over. */
  if (command != NULL)
    trc_work_add_steps (run_cb, g_memdup2 (&(Run){ g_ptr_array_ref (self->commands), command,
                                                   g_object_ref (self->subject) },
                                           sizeof (Run)));

  gtk_popover_popdown (GTK_POPOVER (self));
  if (item == NULL)
    return;

  gtk_widget_grab_focus (self->subject);
  if (item->choices.is_hidden)
    trc_layout_set_hidden (self->layout, item, FALSE);
  trc_layout_reveal (self->layout, item);
}

/* What a line says. */
typedef struct
{
  char *name;
  char *context;
  char *key;
} Texts;

static void
clear_texts (Texts *self)
{
  g_free (self->name);
  g_free (self->context);
  g_free (self->key);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Texts, clear_texts)

static char *
take_line (char *text)
{
  g_autofree char *taken = text;

  return trc_text_to_line (taken, MAX_CHARS);
}

static char *
dup_context (const TrcItem *item)
{
  if (item->row != NULL)
    return item->row->counter != NULL ? g_strdup (item->row->counter->category)
                                      : trc_process_dup_name (item->process);

  return item->process->pid >= 0 && item->process->command_line != NULL
             ? g_strdup_printf ("%" G_GINT64_FORMAT, item->process->pid)
             : g_strdup ("");
}

static Texts
dup_texts (TrcFinder *self, guint position)
{
  const TrcItem *item = get_item (self, position);
  const TrcFinderCommand *command = get_command (self, position);
  GdkModifierType modifiers;
  guint key;

  if (item != NULL)
    return (Texts){ take_line (trc_item_dup_name (item)), take_line (dup_context (item)),
                    g_strdup ("") };
  if (command == NULL)
    return (Texts){ g_strdup (""), g_strdup (""), g_strdup ("") };

  return (Texts){ trc_text_to_line (command->title, MAX_CHARS),
                  trc_text_to_line (command->context, MAX_CHARS),
                  command->key != NULL && gtk_accelerator_parse (command->key, &key, &modifiers)
                      ? gtk_accelerator_get_label (key, modifiers)
                      : g_strdup ("") };
}

static char *
dup_spoken (const Texts *texts)
{
  return g_strconcat (texts->name, *texts->context != '\0' ? ", " : "", texts->context,
                      *texts->key != '\0' ? ", " : "", texts->key, NULL);
}

/* The focus stays in the entry, so that is where a screen reader learns what Enter would do. */
static void
describe_choice (TrcFinder *self, guint position)
{
  g_auto (Texts) texts = dup_texts (self, position);
  g_autofree char *spoken = dup_spoken (&texts);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  *spoken != '\0' ? spoken : gtk_label_get_text (self->count_label),
                                  -1);
}

static void
enter_cb (TrcFinder *self)
{
  guint position = gtk_single_selection_get_selected (self->selection);

  self->goes_to_first = self->searching != NULL;
  if (!self->goes_to_first)
    activate_cb (self, position != GTK_INVALID_LIST_POSITION ? position : 0);
}

typedef struct
{
  TrcModel *model;
  TrcItem *items; /* A copy, since the choices in them change. */
  guint n_items;
  GPtrArray *commands;
  TrcFinderOrder order;
  char *text;
  GArray *found;
} Search;

static void
run_search (gpointer data, GCancellable *cancellable)
{
  Search *job = data;
  g_autoptr (GArray) commands = trc_search_finder_commands (job->commands, job->text);

  for (guint i = 0; i < commands->len; i++)
    g_array_index (commands, guint32, i) |= COMMAND_BIT;

  job->found = trc_search_rows (job->items, job->n_items, job->text, cancellable);
  g_array_insert_vals (job->found, job->order == TRC_FIND_ROWS_FIRST ? job->found->len : 0,
                       commands->data, commands->len);
}

static void
finish_search (gpointer owner, gpointer data)
{
  TrcFinder *self = owner;
  GArray *found = ((Search *) data)->found;
  g_autofree char *count = trc_format_count (found->len);
  g_autofree char *text = g_strdup_printf (ngettext ("%s match", "%s matches", found->len), count);

  trc_index_list_show (self->found, found, 0, found->len);
  trc_index_list_select (self->found, 0);
  gtk_label_set_text (self->count_label, *((Search *) data)->text != '\0' ? text : "");
  describe_choice (self, 0);
  if (self->goes_to_first)
    enter_cb (self);
}

static void
free_search (gpointer data)
{
  Search *job = data;

  g_clear_pointer (&job->found, g_array_unref);
  g_clear_pointer (&job->model, trc_model_unref);
  g_ptr_array_unref (job->commands);
  g_free (job->items);
  g_free (job->text);
  g_free (job);
}

static void
search_cb (TrcFinder *self)
{
  static const TrcWork work = { "Find commands and rows", run_search, finish_search, free_search };
  Search job = { .commands = g_ptr_array_ref (self->commands),
                 .order = self->order,
                 .text = g_strdup (gtk_editable_get_text (self->entry)) };

  if (self->session != NULL)
    {
      const TrcOutline *outline = trc_layout_get_outline (self->layout);

      job.model = trc_model_ref (trc_session_get_model (self->session));
      job.items = g_memdup2 (outline->items, outline->n_items * sizeof (TrcItem));
      job.n_items = outline->n_items;
    }

  self->goes_to_first = FALSE;
  trc_work_start (&work, &self->searching, self, g_memdup2 (&job, sizeof job));
}

/* The entry keeps the focus, and its arrow keys walk the list. */
static gboolean
key_pressed_cb (TrcFinder *self, guint key)
{
  guint position =
      gtk_single_selection_get_selected (self->selection) + (key == GDK_KEY_Up ? -1 : 1);

  if (key != GDK_KEY_Up && key != GDK_KEY_Down)
    return GDK_EVENT_PROPAGATE;

  if (position < g_list_model_get_n_items (G_LIST_MODEL (self->selection)))
    {
      gtk_single_selection_set_selected (self->selection, position);
      gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", position);
      describe_choice (self, position);
    }

  return GDK_EVENT_STOP;
}

/* The widgets of one line of the list. */
typedef struct
{
  TrcFinder *finder;
  TrcItem *item; /* NULL unless it shows a row. */
  GtkWidget *name;
  GtkWidget *context;
  GtkWidget *key;
  GtkWidget *pin_button;
  GtkWidget *hide_button;
} Line;

static Line *
get_line (gpointer box)
{
  return g_object_get_data (box, "line");
}

/* Setting a tooltip asks the display where the pointer is, which is too slow for every line. */
static void
update_tooltip (GtkWidget *button, const char *text)
{
  if (g_strcmp0 (gtk_widget_get_tooltip_text (button), text) != 0)
    gtk_widget_set_tooltip_text (button, text);
}

static void
update_buttons_cb (GtkWidget *box)
{
  const Line *line = get_line (box);
  const TrcRowChoices *choices = line->item != NULL ? &line->item->choices : NULL;

  gtk_widget_set_visible (line->pin_button, choices != NULL && line->item->row != NULL);
  gtk_widget_set_visible (line->hide_button, choices != NULL);
  gtk_widget_set_opacity (line->name, choices != NULL && choices->is_hidden ? 0.55 : 1);
  if (choices == NULL)
    return;

  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (line->pin_button), choices->pin > 0);
  update_tooltip (line->pin_button, choices->pin > 0 ? _ ("Unpin") : _ ("Pin to Top"));
  gtk_button_set_icon_name (GTK_BUTTON (line->hide_button),
                            choices->is_hidden ? "view-conceal-symbolic" : "view-reveal-symbolic");
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (line->hide_button), choices->is_hidden);
  /* Translators: a verb; shows a hidden row. */
  update_tooltip (line->hide_button, choices->is_hidden ? _ ("Show") : _ ("Hide"));
}

static void
button_clicked_cb (Line *line, GtkWidget *button)
{
  TrcLayout *layout = line->finder->layout;

  gtk_widget_grab_focus (GTK_WIDGET (line->finder->entry));
  if (button == line->pin_button)
    trc_layout_set_pinned (layout, line->item, line->item->choices.pin == 0);
  else
    trc_layout_set_hidden (layout, line->item, !line->item->choices.is_hidden);
}

static GtkWidget *
add_button (GtkWidget *box, const char *icon_name)
{
  GtkWidget *button = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "icon-name", icon_name, "has-frame",
                                    FALSE, "focus-on-click", FALSE, NULL);

  g_signal_connect_swapped (button, "clicked", G_CALLBACK (button_clicked_cb), get_line (box));
  gtk_box_append (GTK_BOX (box), button);
  return button;
}

static GtkWidget *
add_label (GtkWidget *box, gboolean expands)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "hexpand", expands, NULL);

  gtk_box_append (GTK_BOX (box), label);
  return label;
}

/* The list's own single click would also select the line under a resting pointer, and Enter would
 * then run that in place of the best match. */
static void
line_clicked_cb (GtkWidget *box)
{
  activate_cb (get_line (box)->finder, trc_index_list_locate_child (box));
}

static void
setup_cb (TrcFinder *self, GtkListItem *list_item, GtkListItemFactory *factory)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkGesture *click = gtk_gesture_click_new ();
  Line *line = g_new0 (Line, 1);

  g_object_set_data_full (G_OBJECT (box), "line", line, g_free);
  line->finder = self;
  line->name = add_label (box, FALSE);
  line->context = add_label (box, TRUE);
  line->key = add_label (box, FALSE);
  line->pin_button = add_button (box, "view-pin-symbolic");
  line->hide_button = add_button (box, "view-reveal-symbolic");
  gtk_widget_add_css_class (line->context, "dim-label");
  gtk_widget_add_css_class (line->key, "dim-label");
  gtk_widget_add_css_class (line->key, "key");

  if (self->layout != NULL)
    g_signal_connect_object (self->layout, "changed", G_CALLBACK (update_buttons_cb), box,
                             G_CONNECT_SWAPPED);
  g_signal_connect_swapped (click, "released", G_CALLBACK (line_clicked_cb), box);
  gtk_widget_add_controller (box, GTK_EVENT_CONTROLLER (click));
  trc_index_list_set_child (factory, list_item, box);
}

static void
bind_cb (TrcFinder *self, GtkListItem *list_item)
{
  GtkWidget *box = gtk_list_item_get_child (list_item);
  guint position = gtk_list_item_get_position (list_item);
  g_auto (Texts) texts = dup_texts (self, position);
  g_autofree char *spoken = dup_spoken (&texts);
  Line *line = get_line (box);

  line->item = get_item (self, position);
  gtk_label_set_text (GTK_LABEL (line->name), texts.name);
  gtk_label_set_text (GTK_LABEL (line->context), texts.context);
  gtk_label_set_text (GTK_LABEL (line->key), texts.key);
  if (gtk_widget_get_parent (box) != NULL)
    gtk_accessible_update_property (GTK_ACCESSIBLE (gtk_widget_get_parent (box)),
                                    GTK_ACCESSIBLE_PROPERTY_LABEL, spoken, -1);

  (line->item != NULL && line->item->row == NULL
       ? gtk_widget_add_css_class
       : gtk_widget_remove_css_class) (line->name, "heading");
  update_buttons_cb (box);
}

static void
layout_changed_cb (TrcFinder *self)
{
  const TrcOutline *outline = trc_layout_get_outline (self->layout);
  gboolean has_hidden = FALSE;

  for (guint i = 0; i < outline->n_items; i++)
    has_hidden |= outline->items[i].choices.is_hidden;

  gtk_widget_set_visible (self->show_hidden_button, has_hidden);
}

static void
show_hidden_cb (TrcFinder *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  trc_layout_show_hidden (self->layout);
}

static void
trc_finder_show (GtkWidget *widget)
{
  TrcFinder *self = TRC_FINDER (widget);

  g_weak_ref_set (&self->earlier_focus, gtk_root_get_focus (gtk_widget_get_root (widget)));
  GTK_WIDGET_CLASS (trc_finder_parent_class)->show (widget);

  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  search_cb (self);
}

static void
trc_finder_closed (GtkPopover *popover)
{
  TrcFinder *self = TRC_FINDER (popover);
  g_autoptr (GtkWidget) focus = g_weak_ref_get (&self->earlier_focus);

  trc_work_cancel (&self->searching);
  if (self->found == NULL)
    return;

  trc_index_list_show (self->found, NULL, 0, 0);
  if (self->layout != NULL)
    g_signal_handlers_disconnect_by_data (self->layout, self);
  gtk_widget_grab_focus (focus != NULL && gtk_widget_get_mapped (focus) ? focus : self->subject);
}

static void
trc_finder_dispose (GObject *object)
{
  trc_work_cancel (&TRC_FINDER (object)->searching);
  g_clear_pointer (&TRC_FINDER (object)->found, trc_index_list_detach);

  G_OBJECT_CLASS (trc_finder_parent_class)->dispose (object);
}

static void
trc_finder_finalize (GObject *object)
{
  TrcFinder *self = TRC_FINDER (object);

  g_weak_ref_clear (&self->earlier_focus);
  g_ptr_array_unref (self->commands);
  g_object_unref (self->subject);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_finder_parent_class)->finalize (object);
}

static void
trc_finder_class_init (TrcFinderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_finder_dispose;
  G_OBJECT_CLASS (klass)->finalize = trc_finder_finalize;
  widget_class->show = trc_finder_show;
  GTK_POPOVER_CLASS (klass)->closed = trc_finder_closed;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/finder/trc-finder.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcFinder, entry);
  gtk_widget_class_bind_template_child (widget_class, TrcFinder, list);
  gtk_widget_class_bind_template_child (widget_class, TrcFinder, count_label);
  gtk_widget_class_bind_template_child (widget_class, TrcFinder, show_hidden_button);
  gtk_widget_class_bind_template_callback (widget_class, search_cb);
  gtk_widget_class_bind_template_callback (widget_class, enter_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, setup_cb);
  gtk_widget_class_bind_template_callback (widget_class, bind_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_hidden_cb);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
}

static void
trc_finder_init (TrcFinder *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->found = trc_index_list_attach (self->list);
  self->selection = GTK_SINGLE_SELECTION (gtk_list_view_get_model (self->list));
  g_object_set (self->selection, "autoselect", TRUE, "can-unselect", FALSE, NULL);
}

GtkWidget *
trc_finder_new (GtkWidget *widget, GMenuModel *menu, TrcSession *session, TrcFinderOrder order)
{
  TrcFinder *self = g_object_new (TRC_TYPE_FINDER, NULL);

  self->subject = g_object_ref (widget);
  self->commands = trc_list_finder_commands (widget, menu);
  self->order = order;
  if (session == NULL)
    return GTK_WIDGET (self);

  self->session = g_object_ref (session);
  self->layout = trc_session_get_layout (session);
  g_signal_connect_object (self->layout, "changed", G_CALLBACK (layout_changed_cb), self,
                           G_CONNECT_SWAPPED);
  layout_changed_cb (self);
  return GTK_WIDGET (self);
}
