#include "ui/calls/trc-tree-view.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/tables/trc-cells.h"
#include "ui/tables/trc-exportable.h"
#include "ui/tables/trc-table.h"
#include "ui/trc-compat.h"
#include "ui/trc-work.h"

#define FIGURE_CHARS 8
#define NAME_CHARS 18

/* In pixels. Past the limit, deeper rows are not indented further. */
#define INDENT 10
#define MAX_INDENT 2000

/* No more levels than this unfold at once by themselves. */
#define MAX_UNFOLDED_AT_ONCE 1000

typedef enum
{
  COLUMN_SHARE,
  COLUMN_TOTAL,
  COLUMN_SELF,
} Column;

struct _TrcTreeView
{
  AdwBin parent_instance;

  GtkColumnView *view;
  TrcIndexList *rows;

  TrcFlame *flame;
  GHashTable *unfolded; /* The set of the indexes of such nodes. */
  GArray *shown;        /* The index of each row's node, rising. NULL until it has been listed. */
  guint selected;
  guint sought; /* The node to scroll to once it has a row, or 0. */
  gboolean wants_focus;
  GCancellable *listing;
};

static guint selected_signal;

static void exportable_init (TrcExportableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TrcTreeView,
                               trc_tree_view,
                               ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (TRC_TYPE_EXPORTABLE, exportable_init))

typedef struct
{
  TrcFlame *flame;
  GHashTable *unfolded;
  GArray *shown;
} Job;

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->shown = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 i = 1; i < job->flame->n_nodes && job->shown->len < TRC_TABLE_PAGE_LENGTH;
       i = g_hash_table_contains (job->unfolded, GUINT_TO_POINTER (i)) ? i + 1
                                                                       : job->flame->nodes[i].end)
    g_array_append_val (job->shown, i);
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcTreeView *self = owner;
  const Job *job = data;

  trc_work_clear (&self->shown, g_array_unref);
  self->shown = g_array_ref (job->shown);
  trc_index_list_update (self->rows, self->shown, self->shown->len);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->shown, g_array_unref);
  g_hash_table_unref (job->unfolded);
  trc_flame_unref (job->flame);
  g_free (job);
}

/* One node may have millions of children. */
static void
list_rows (TrcTreeView *self)
{
  static const TrcWork work = { "List calls", run_job, finish_job, free_job };
  Job job = { trc_flame_ref (self->flame), g_hash_table_new (NULL, NULL) };
  GHashTableIter iter;
  gpointer index;

  g_hash_table_iter_init (&iter, self->unfolded);
  while (g_hash_table_iter_next (&iter, &index, NULL))
    g_hash_table_add (job.unfolded, index);
  trc_work_start (&work, &self->listing, self, g_memdup2 (&job, sizeof job));
}

static int
compare_indexes (gconstpointer a, gconstpointer b)
{
  return (*(const guint32 *) a > *(const guint32 *) b) -
         (*(const guint32 *) a < *(const guint32 *) b);
}

static guint
find_row (TrcTreeView *self, guint32 index)
{
  guint position;

  return self->shown != NULL &&
                 g_array_binary_search (self->shown, &index, compare_indexes, &position)
             ? position
             : GTK_INVALID_LIST_POSITION;
}

static gboolean
has_children (TrcTreeView *self, guint index)
{
  return self->flame->nodes[index].end > index + 1;
}

static gboolean
is_unfolded (TrcTreeView *self, guint index)
{
  return g_hash_table_contains (self->unfolded, GUINT_TO_POINTER (index));
}

/* Goes on down for as long as one child has more than half of the weight. */
static void
unfold (TrcTreeView *self, guint index)
{
  const TrcFlameNode *nodes = self->flame->nodes;

  for (guint i = index; i < index + MAX_UNFOLDED_AT_ONCE && has_children (self, i) &&
                        (i == index || nodes[i].total > nodes[index].total / 2);
       i++)
    g_hash_table_add (self->unfolded, GUINT_TO_POINTER (i));
}

static void
toggle (TrcTreeView *self, guint index)
{
  if (!g_hash_table_remove (self->unfolded, GUINT_TO_POINTER (index)))
    unfold (self, index);
  list_rows (self);
}

static void
filled_cb (TrcTreeView *self)
{
  guint position = find_row (self, self->sought);

  trc_index_list_select (self->rows, find_row (self, self->selected));
  if (position == GTK_INVALID_LIST_POSITION)
    return;

  trc_compat_scroll_to_row (self->view, position);
  if (self->wants_focus)
    trc_index_list_focus (self->rows, position);
  self->wants_focus = FALSE;
  self->sought = 0;
}

static void
row_chosen_cb (TrcTreeView *self)
{
  guint32 index;

  if (!trc_index_list_lookup_selected (self->rows, &index))
    return;

  self->selected = index;
  g_signal_emit (self, selected_signal, 0, index);
}

static void
row_activated_cb (TrcTreeView *self, guint position)
{
  guint32 index;

  if (trc_index_list_lookup (self->rows, position, &index))
    toggle (self, index);
}

static void
select_node (TrcTreeView *self, guint index)
{
  guint position = find_row (self, index);

  if (position == GTK_INVALID_LIST_POSITION)
    return;

  trc_index_list_select (self->rows, position);
  trc_compat_scroll_to_row (self->view, position);
  trc_index_list_focus (self->rows, position);
  row_chosen_cb (self);
}

static gboolean
key_pressed_cb (TrcTreeView *self, guint key, guint code, GdkModifierType modifiers)
{
  if (self->selected == 0 || (modifiers & gtk_accelerator_get_default_mod_mask ()) != 0 ||
      (key != GDK_KEY_Left && key != GDK_KEY_Right))
    return GDK_EVENT_PROPAGATE;

  if ((key == GDK_KEY_Left) == is_unfolded (self, self->selected))
    toggle (self, self->selected);
  else if (key == GDK_KEY_Left)
    select_node (self, self->flame->nodes[self->selected].parent);

  return GDK_EVENT_STOP;
}

/* It takes the click, or a quick second one would also activate the row. */
static void
arrow_pressed_cb (TrcTreeView *self, int n_presses, double x, double y, GtkGesture *click)
{
  GtkWidget *arrow = gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (click));
  guint32 index;

  gtk_gesture_set_state (click, GTK_EVENT_SEQUENCE_CLAIMED);
  if (!trc_index_list_lookup (self->rows,
                              trc_index_list_locate_child (gtk_widget_get_parent (arrow)), &index))
    return;

  select_node (self, index);
  toggle (self, index);
}

static gboolean
query_tooltip_cb (TrcTreeView *self,
                  int x,
                  int y,
                  gboolean by_keyboard,
                  GtkTooltip *tooltip,
                  GtkWidget *cell)
{
  g_autofree char *text = NULL;
  guint32 index;

  if (!trc_index_list_lookup (self->rows, trc_index_list_locate_child (cell), &index))
    return FALSE;

  text = trc_flame_describe_node (self->flame, index);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
set_up_name_cb (TrcTreeView *self, GtkListItem *item, GtkListItemFactory *factory)
{
  GtkWidget *cell = g_object_new (GTK_TYPE_BOX, "spacing", 2, "has-tooltip", TRUE,
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_TREE_ITEM, NULL);
  GtkWidget *arrow =
      g_object_new (GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  GtkWidget *name = g_object_new (GTK_TYPE_INSCRIPTION, "hexpand", TRUE, "min-chars", NAME_CHARS,
                                  "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE, NULL);
  GtkGesture *click = gtk_gesture_click_new ();

  g_signal_connect_swapped (click, "pressed", G_CALLBACK (arrow_pressed_cb), self);
  g_signal_connect_swapped (cell, "query-tooltip", G_CALLBACK (query_tooltip_cb), self);
  gtk_widget_add_controller (arrow, GTK_EVENT_CONTROLLER (click));
  gtk_widget_set_direction (cell, GTK_TEXT_DIR_LTR);
  gtk_widget_set_direction (arrow, GTK_TEXT_DIR_LTR);
  gtk_widget_set_direction (name, GTK_TEXT_DIR_LTR);
  gtk_box_append (GTK_BOX (cell), arrow);
  gtk_box_append (GTK_BOX (cell), name);
  trc_index_list_set_child (factory, item, cell);
}

static void
bind_name_cb (TrcTreeView *self, GtkListItem *item)
{
  GtkWidget *cell = gtk_list_item_get_child (item), *arrow = gtk_widget_get_first_child (cell);
  guint32 index = 0;
  gboolean has_node = self->rows != NULL &&
                      trc_index_list_lookup (self->rows, gtk_list_item_get_position (item), &index);
  gboolean unfolds = has_node && has_children (self, index);
  int level = has_node ? (int) self->flame->nodes[index].depth : 1;
  g_autofree char *name =
      trc_text_to_line (has_node ? self->flame->nodes[index].name : "", TRC_TABLE_MAX_CHARS);

  gtk_inscription_set_text (GTK_INSCRIPTION (gtk_widget_get_last_child (cell)), name);
  gtk_widget_set_margin_start (arrow, MIN ((level - 1) * INDENT, MAX_INDENT));
  gtk_image_set_from_icon_name (GTK_IMAGE (arrow), !unfolds ? NULL
                                                   : is_unfolded (self, index)
                                                       ? "pan-down-symbolic"
                                                       : "pan-end-symbolic");

  gtk_accessible_update_property (GTK_ACCESSIBLE (cell), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  GTK_ACCESSIBLE_PROPERTY_LEVEL, level, -1);
  gtk_accessible_update_state (GTK_ACCESSIBLE (cell), GTK_ACCESSIBLE_STATE_EXPANDED,
                               unfolds ? is_unfolded (self, index) : GTK_ACCESSIBLE_VALUE_UNDEFINED,
                               -1);
}

static void
set_up_figure (GtkInscription *cell, gconstpointer column)
{
  gtk_inscription_set_xalign (cell, 1);
  gtk_inscription_set_min_chars (cell, GPOINTER_TO_INT (column) == COLUMN_SHARE ? 6 : FIGURE_CHARS);
  gtk_inscription_set_text_overflow (cell, GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
  gtk_widget_add_css_class (GTK_WIDGET (cell), "numeric");
}

/* Most rows have no weight of their own, and those that have stand out among blanks. */
static void
fill_figure (GtkInscription *cell, gconstpointer column, guint32 index, gpointer owner)
{
  const TrcFlame *flame = TRC_TREE_VIEW (owner)->flame;
  const TrcFlameNode *node = &flame->nodes[index];
  gint64 amount = GPOINTER_TO_INT (column) == COLUMN_SELF ? node->self : node->total;
  g_autofree char *text =
      GPOINTER_TO_INT (column) == COLUMN_SHARE
          ? g_strdup_printf ("%.1f%%",
                             100.0 * (double) amount / (double) MAX (flame->nodes[0].total, 1))
          : trc_weight_format (flame->weight, amount);

  gtk_inscription_set_text (cell, amount > 0 ? text : NULL);
}

static void
add_columns (TrcTreeView *self)
{
  static const TrcCellKind figures = { set_up_figure, fill_figure };
  const char *const titles[] = { _ ("Share"), _ ("Total"), _ ("Self") };
  GtkListItemFactory *names = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) name_column = NULL;

  for (Column i = COLUMN_SHARE; i <= COLUMN_SELF; i++)
    {
      g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (
          titles[i], trc_cells_new_factory (self->rows, &figures, GINT_TO_POINTER (i), self));

      gtk_column_view_column_set_resizable (column, TRUE);
      gtk_column_view_append_column (self->view, column);
      trc_compat_align_last_title_to_end (self->view);
    }

  g_signal_connect_swapped (names, "setup", G_CALLBACK (set_up_name_cb), self);
  g_signal_connect_swapped (names, "bind", G_CALLBACK (bind_name_cb), self);
  name_column = gtk_column_view_column_new (_ ("Name"), names);
  gtk_column_view_column_set_expand (name_column, TRUE);
  gtk_column_view_append_column (self->view, name_column);
}

/* Every node, with the columns that `tracery-cli flame --csv` has. */
static void
write_export (gpointer data, TrcCsv *csv, GCancellable *cancellable)
{
  static const char *const keys[] = { "total", "self", "count", "depth", "name" };
  const TrcFlame *flame = data;

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    trc_csv_add_text (csv, keys[i]);
  trc_csv_end_row (csv);

  for (guint i = 1; i < flame->n_nodes && !g_cancellable_is_cancelled (cancellable); i++)
    {
      trc_csv_add_optional (csv, flame->nodes[i].total);
      trc_csv_add_optional (csv, flame->nodes[i].self);
      trc_csv_add_optional (csv, flame->nodes[i].count);
      trc_csv_add_optional (csv, flame->nodes[i].depth - 1);
      trc_csv_add_text (csv, flame->nodes[i].name);
      trc_csv_end_row (csv);
    }
}

static gboolean
prepare_export (TrcExportable *exportable, TrcExport *export)
{
  TrcFlame *flame = TRC_TREE_VIEW (exportable)->flame;

  if (flame != NULL)
    *export = (TrcExport){ write_export, trc_flame_ref (flame), (GDestroyNotify) trc_flame_unref };
  return flame != NULL;
}

static void
exportable_init (TrcExportableInterface *iface)
{
  iface->prepare = prepare_export;
}

static void
forget_flame (TrcTreeView *self)
{
  trc_work_cancel (&self->listing);
  trc_work_clear (&self->flame, trc_flame_unref);
  trc_work_clear (&self->shown, g_array_unref);
  g_clear_pointer (&self->unfolded, g_hash_table_unref);
  self->selected = self->sought = 0;
}

static void
trc_tree_view_dispose (GObject *object)
{
  g_clear_pointer (&TRC_TREE_VIEW (object)->rows, trc_index_list_detach);
  forget_flame (TRC_TREE_VIEW (object));

  G_OBJECT_CLASS (trc_tree_view_parent_class)->dispose (object);
}

static void
trc_tree_view_class_init (TrcTreeViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_tree_view_dispose;

  selected_signal = g_signal_new ("selected", TRC_TYPE_TREE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
trc_tree_view_init (TrcTreeView *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->view = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->view), "data-table");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Call Tree"), -1);
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL));

  self->rows = trc_index_list_attach (self->view);
  g_signal_connect_swapped (self->rows, "chosen", G_CALLBACK (row_chosen_cb), self);
  g_signal_connect_swapped (self->rows, "filled", G_CALLBACK (filled_cb), self);
  g_signal_connect_swapped (self->view, "activate", G_CALLBACK (row_activated_cb), self);
  add_columns (self);

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self->view), keys);
}

void
trc_tree_view_show (TrcTreeView *self, TrcFlame *flame, guint selected)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));

  /* GTK 4.8 warns when it has to find a new place for the focus of a row that is gone. */
  self->wants_focus |= gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL)
    gtk_root_set_focus (root, NULL);
  self->wants_focus &= flame != NULL;

  trc_index_list_show (self->rows, NULL, 0, 0);
  forget_flame (self);
  if (flame == NULL)
    return;

  self->flame = trc_flame_ref (flame);
  self->unfolded = g_hash_table_new (NULL, NULL);
  self->selected = selected;
  self->sought = selected != 0 ? selected : MAX (trc_flame_find_fork (flame), 1);

  unfold (self, selected);
  for (guint i = selected; i != 0; i = flame->nodes[i].parent)
    g_hash_table_add (self->unfolded, GUINT_TO_POINTER (flame->nodes[i].parent));
  list_rows (self);
}
