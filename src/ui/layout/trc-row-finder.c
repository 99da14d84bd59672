#include "ui/layout/trc-row-finder.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/layout/trc-layout.h"
#include "ui/layout/trc-row-search.h"
#include "ui/tables/trc-index-list.h"
#include "ui/trc-work.h"

#define MAX_CHARS 120

struct _TrcRowFinder
{
  GtkPopover parent_instance;

  GtkEditable *entry;
  GtkListView *list;
  GtkLabel *count_label;
  GtkWidget *show_hidden_button;

  TrcSession *session;
  TrcLayout *layout;
  TrcIndexList *found;
  GtkSingleSelection *selection;
  GCancellable *searching;
  gboolean goes_to_first; /* Enter was pressed before the search had ended. */
};

G_DEFINE_FINAL_TYPE (TrcRowFinder, trc_row_finder, GTK_TYPE_POPOVER)

static TrcItem *
get_item (TrcRowFinder *self, guint position)
{
  guint32 index;

  return trc_index_list_lookup (self->found, position, &index)
             ? &trc_layout_get_outline (self->layout)->items[index]
             : NULL;
}

static void
activate_cb (TrcRowFinder *self, guint position)
{
  TrcItem *item = get_item (self, position);

  if (item == NULL)
    return;

  gtk_popover_popdown (GTK_POPOVER (self));
  if (item->choices.is_hidden)
    trc_layout_set_hidden (self->layout, item, FALSE);
  trc_layout_reveal (self->layout, item);
}

static void
enter_cb (TrcRowFinder *self)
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
  char *text;
  GArray *found;
} Search;

static void
run_search (gpointer data, GCancellable *cancellable)
{
  Search *job = data;

  job->found = trc_search_rows (job->items, job->n_items, job->text, cancellable);
}

static void
finish_search (gpointer owner, gpointer data)
{
  TrcRowFinder *self = owner;
  GArray *found = ((Search *) data)->found;
  g_autofree char *count = trc_format_count (found->len);
  g_autofree char *text = g_strdup_printf (ngettext ("%s match", "%s matches", found->len), count);

  trc_index_list_show (self->found, found, 0, found->len);
  trc_index_list_select (self->found, 0);
  gtk_label_set_text (self->count_label, *((Search *) data)->text != '\0' ? text : "");
  if (self->goes_to_first)
    enter_cb (self);
}

static void
free_search (gpointer data)
{
  Search *job = data;

  g_clear_pointer (&job->found, g_array_unref);
  trc_model_unref (job->model);
  g_free (job->items);
  g_free (job->text);
  g_free (job);
}

static void
search_cb (TrcRowFinder *self)
{
  static const TrcWork work = { "Find rows", run_search, finish_search, free_search };
  const TrcOutline *outline = trc_layout_get_outline (self->layout);
  Search job = { trc_model_ref (trc_session_get_model (self->session)),
                 g_memdup2 (outline->items, outline->n_items * sizeof (TrcItem)), outline->n_items,
                 g_strdup (gtk_editable_get_text (self->entry)) };

  self->goes_to_first = FALSE;
  trc_work_start (&work, &self->searching, self, g_memdup2 (&job, sizeof job));
}

/* The entry keeps the focus, and its arrow keys walk the list. */
static gboolean
key_pressed_cb (TrcRowFinder *self, guint key)
{
  guint position =
      gtk_single_selection_get_selected (self->selection) + (key == GDK_KEY_Up ? -1 : 1);

  if (key != GDK_KEY_Up && key != GDK_KEY_Down)
    return GDK_EVENT_PROPAGATE;

  if (position < g_list_model_get_n_items (G_LIST_MODEL (self->selection)))
    {
      gtk_single_selection_set_selected (self->selection, position);
      gtk_widget_activate_action (GTK_WIDGET (self->list), "list.scroll-to-item", "u", position);
    }

  return GDK_EVENT_STOP;
}

/* The widgets of one line of the list. */
typedef struct
{
  TrcRowFinder *finder;
  TrcItem *item; /* NULL while it is unbound. */
  GtkWidget *name;
  GtkWidget *context;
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

  if (choices == NULL)
    return;

  gtk_widget_set_visible (line->pin_button, line->item->row != NULL);
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (line->pin_button), choices->pin > 0);
  update_tooltip (line->pin_button, choices->pin > 0 ? _ ("Unpin") : _ ("Pin to Top"));
  gtk_button_set_icon_name (GTK_BUTTON (line->hide_button),
                            choices->is_hidden ? "view-conceal-symbolic" : "view-reveal-symbolic");
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (line->hide_button), choices->is_hidden);
  /* Translators: a verb; shows a hidden row. */
  update_tooltip (line->hide_button, choices->is_hidden ? _ ("Show") : _ ("Hide"));
  gtk_widget_set_opacity (line->name, choices->is_hidden ? 0.55 : 1);
}

static void
button_clicked_cb (Line *line, GtkWidget *button)
{
  TrcLayout *layout = line->finder->layout;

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

static void
setup_cb (TrcRowFinder *self, GtkListItem *list_item, GtkListItemFactory *factory)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  Line *line = g_new0 (Line, 1);

  g_object_set_data_full (G_OBJECT (box), "line", line, g_free);
  line->finder = self;
  line->name = add_label (box, FALSE);
  line->context = add_label (box, TRUE);
  line->pin_button = add_button (box, "view-pin-symbolic");
  line->hide_button = add_button (box, "view-reveal-symbolic");
  gtk_widget_add_css_class (line->context, "dim-label");

  g_signal_connect_object (self->layout, "changed", G_CALLBACK (update_buttons_cb), box,
                           G_CONNECT_SWAPPED);
  trc_index_list_set_child (factory, list_item, box);
}

static void
set_text (GtkWidget *label, char *text)
{
  g_autofree char *taken = text;
  g_autofree char *line = trc_text_to_line (taken, MAX_CHARS);

  gtk_label_set_text (GTK_LABEL (label), line);
}

static void
bind_cb (TrcRowFinder *self, GtkListItem *list_item)
{
  GtkWidget *box = gtk_list_item_get_child (list_item);
  TrcItem *item = get_item (self, gtk_list_item_get_position (list_item));
  Line *line = get_line (box);

  line->item = item;
  gtk_widget_set_child_visible (box, item != NULL);
  if (item == NULL)
    return;

  set_text (line->name, trc_item_dup_name (item));

  if (item->row != NULL)
    set_text (line->context, item->row->counter != NULL ? g_strdup (item->row->counter->category)
                                                        : trc_process_dup_name (item->process));
  else
    set_text (line->context, item->process->pid >= 0 && item->process->command_line != NULL
                                 ? g_strdup_printf ("%" G_GINT64_FORMAT, item->process->pid)
                                 : g_strdup (""));

  (item->row == NULL ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (line->name,
                                                                                "heading");
  update_buttons_cb (box);
}

static void
layout_changed_cb (TrcRowFinder *self)
{
  const TrcOutline *outline = trc_layout_get_outline (self->layout);
  gboolean has_hidden = FALSE;

  for (guint i = 0; i < outline->n_items && gtk_widget_get_visible (GTK_WIDGET (self)); i++)
    has_hidden |= outline->items[i].choices.is_hidden;

  gtk_widget_set_sensitive (self->show_hidden_button, has_hidden);
}

static void
show_hidden_cb (TrcRowFinder *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  trc_layout_show_hidden (self->layout);
}

static void
trc_row_finder_show (GtkWidget *widget)
{
  TrcRowFinder *self = TRC_ROW_FINDER (widget);

  GTK_WIDGET_CLASS (trc_row_finder_parent_class)->show (widget);

  gtk_editable_set_text (self->entry, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  layout_changed_cb (self);
  search_cb (self);
}

static void
trc_row_finder_closed (GtkPopover *popover)
{
  TrcRowFinder *self = TRC_ROW_FINDER (popover);

  trc_work_cancel (&self->searching);
  if (self->found != NULL)
    trc_index_list_show (self->found, NULL, 0, 0);
}

static void
trc_row_finder_dispose (GObject *object)
{
  trc_work_cancel (&TRC_ROW_FINDER (object)->searching);
  g_clear_pointer (&TRC_ROW_FINDER (object)->found, trc_index_list_detach);

  G_OBJECT_CLASS (trc_row_finder_parent_class)->dispose (object);
}

static void
trc_row_finder_finalize (GObject *object)
{
  g_object_unref (TRC_ROW_FINDER (object)->session);

  G_OBJECT_CLASS (trc_row_finder_parent_class)->finalize (object);
}

static void
trc_row_finder_class_init (TrcRowFinderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_row_finder_dispose;
  G_OBJECT_CLASS (klass)->finalize = trc_row_finder_finalize;
  widget_class->show = trc_row_finder_show;
  GTK_POPOVER_CLASS (klass)->closed = trc_row_finder_closed;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/layout/trc-row-finder.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcRowFinder, entry);
  gtk_widget_class_bind_template_child (widget_class, TrcRowFinder, list);
  gtk_widget_class_bind_template_child (widget_class, TrcRowFinder, count_label);
  gtk_widget_class_bind_template_child (widget_class, TrcRowFinder, show_hidden_button);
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
trc_row_finder_init (TrcRowFinder *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->found = trc_index_list_attach (self->list);
  self->selection = GTK_SINGLE_SELECTION (gtk_list_view_get_model (self->list));
  g_object_set (self->selection, "autoselect", TRUE, "can-unselect", FALSE, NULL);
}

GtkWidget *
trc_row_finder_new (TrcSession *session)
{
  TrcRowFinder *self = g_object_new (TRC_TYPE_ROW_FINDER, NULL);

  self->session = g_object_ref (session);
  self->layout = trc_session_get_layout (session);
  g_signal_connect_object (self->layout, "changed", G_CALLBACK (layout_changed_cb), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
