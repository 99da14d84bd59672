#include "ui/tables/trc-index-list.h"

#include "base/trc-self-marks.h"
#include "ui/tables/trc-column-keys.h"
#include "ui/trc-compat.h"
#include "ui/trc-work.h"

/* Beyond this many, more rows bring no more widgets. */
#define MAX_ROWS_WITH_WIDGETS 210u
#define CELLS_PER_STEP 96

/* What a row of labels and buttons costs about as much as. */
#define CELLS_PER_LIST_ROW 8

struct _TrcIndexList
{
  GObject parent_instance;

  gpointer view;
  GtkSingleSelection *selection;

  GArray *handles;
  guint first;
  guint length;

  guint n_rows; /* What the view has been told, on its way to @length. */
  guint step_source;
  gboolean is_selecting;
};

enum
{
  FILLED,
  CHOSEN,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return TRC_INDEX_LIST (model)->n_rows;
}

/* A row is known by its position alone. */
static gpointer
get_item (GListModel *model, guint position)
{
  return position < get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (TrcIndexList,
                               trc_index_list,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static void
empty (TrcIndexList *self)
{
  g_clear_handle_id (&self->step_source, g_source_remove);
  trc_work_clear (&self->handles, g_array_unref);
  self->length = 0;
}

static void
trc_index_list_finalize (GObject *object)
{
  empty (TRC_INDEX_LIST (object));

  G_OBJECT_CLASS (trc_index_list_parent_class)->finalize (object);
}

static void
trc_index_list_class_init (TrcIndexListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_index_list_finalize;

  signals[FILLED] = g_signal_new ("filled", TRC_TYPE_INDEX_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
  signals[CHOSEN] = g_signal_new ("chosen", TRC_TYPE_INDEX_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void
trc_index_list_init (TrcIndexList *self)
{
}

static void
selected_cb (TrcIndexList *self)
{
  if (!self->is_selecting)
    g_signal_emit (self, signals[CHOSEN], 0);
}

TrcIndexList *
trc_index_list_attach (gpointer view)
{
  g_autoptr (TrcIndexList) self = g_object_new (TRC_TYPE_INDEX_LIST, NULL);
  g_autoptr (GtkSingleSelection) selection = g_object_new (
      GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE, "model", self, NULL);

  self->view = view;
  self->selection = selection;
  g_signal_connect_object (selection, "notify::selected", G_CALLBACK (selected_cb), self,
                           G_CONNECT_SWAPPED);
  g_object_set (view, "model", selection, NULL);
  if (GTK_IS_COLUMN_VIEW (view))
    {
      trc_compat_keep_left_to_right (view);
      trc_add_column_keys (view);
    }
  return self;
}

static guint
count_next_rows (TrcIndexList *self)
{
  guint n_columns = GTK_IS_COLUMN_VIEW (self->view)
                        ? g_list_model_get_n_items (gtk_column_view_get_columns (self->view))
                        : CELLS_PER_LIST_ROW;
  guint step = CELLS_PER_STEP / CLAMP (n_columns, 1, CELLS_PER_STEP);
  guint n_costly = MIN (self->n_rows, MAX_ROWS_WITH_WIDGETS);

  if (self->n_rows > self->length)
    return MAX (self->length, n_costly - MIN (step, n_costly));

  return n_costly < MAX_ROWS_WITH_WIDGETS ? MIN (self->length, n_costly + step) : self->length;
}

/* Rows are only added or only removed, or GTK would search the list for those that it had. */
static gboolean
step_cb (gpointer user_data)
{
  TRC_MARK_BLOCK ("Add or remove table rows");
  TrcIndexList *self = user_data;
  guint before = self->n_rows, after = count_next_rows (self), n_kept = MIN (before, after);

  self->n_rows = after;
  self->is_selecting = TRUE;
  if (after != before)
    g_list_model_items_changed (G_LIST_MODEL (self), n_kept, before - n_kept, after - n_kept);
  self->is_selecting = FALSE;

  if (after != self->length)
    return G_SOURCE_CONTINUE;

  g_clear_handle_id (&self->step_source, g_source_remove);
  g_signal_emit (self, signals[FILLED], 0);
  return G_SOURCE_REMOVE;
}

static void
bind_again (GtkWidget *widget)
{
  GtkListItem *item = g_object_get_data (G_OBJECT (widget), "list-item");

  if (item != NULL && gtk_list_item_get_item (item) != NULL)
    g_signal_emit_by_name (g_object_get_data (G_OBJECT (widget), "factory"), "bind", item);

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    bind_again (child);
}

static void
set_handles (TrcIndexList *self, GArray *handles, guint first, guint length)
{
  g_return_if_fail (handles == NULL || (first <= handles->len && length <= handles->len - first));

  empty (self);
  self->handles = handles != NULL ? g_array_ref (handles) : NULL;
  self->first = first;
  self->length = length;
  self->step_source = trc_work_add_steps (step_cb, self);
  bind_again (GTK_WIDGET (self->view));
}

void
trc_index_list_show (TrcIndexList *self, GArray *handles, guint first, guint length)
{
  /* Emptied first, so that the rows that scrolling brings are not filled twice. */
  empty (self);
  trc_index_list_select (self, GTK_INVALID_LIST_POSITION);
  gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)), 0);
  set_handles (self, handles, first, length);
}

void
trc_index_list_update (TrcIndexList *self, GArray *handles, guint length)
{
  set_handles (self, handles, self->first, length);
}

gboolean
trc_index_list_is_filled (TrcIndexList *self)
{
  return self->step_source == 0;
}

gboolean
trc_index_list_lookup (TrcIndexList *self, guint position, guint32 *handle)
{
  if (position >= self->length)
    return FALSE;

  position += self->first;
  *handle = self->handles != NULL ? g_array_index (self->handles, guint32, position) : position;
  return TRUE;
}

gboolean
trc_index_list_lookup_selected (TrcIndexList *self, guint32 *handle)
{
  return trc_index_list_lookup (self, gtk_single_selection_get_selected (self->selection), handle);
}

void
trc_index_list_select (TrcIndexList *self, guint position)
{
  self->is_selecting = TRUE;
  gtk_single_selection_set_selected (self->selection, position);
  self->is_selecting = FALSE;
}

static GtkWidget *
find_child (GtkWidget *widget, guint position)
{
  GtkListItem *item = g_object_get_data (G_OBJECT (widget), "list-item");
  GtkWidget *found = item != NULL && gtk_list_item_get_position (item) == position ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_child (child, position);

  return found;
}

void
trc_index_list_focus (TrcIndexList *self, guint position)
{
  GtkWidget *row = find_child (GTK_WIDGET (self->view), position);

  while (row != NULL && !GTK_IS_LIST_VIEW (gtk_widget_get_parent (row)))
    row = gtk_widget_get_parent (row);
  if (row != NULL)
    gtk_widget_grab_focus (row);
}

void
trc_index_list_set_child (GtkListItemFactory *factory, GtkListItem *item, GtkWidget *child)
{
  g_object_set_data (G_OBJECT (child), "factory", factory);
  g_object_set_data (G_OBJECT (child), "list-item", item);
  gtk_list_item_set_child (item, child);
}

guint
trc_index_list_locate_child (GtkWidget *child)
{
  return gtk_list_item_get_position (g_object_get_data (G_OBJECT (child), "list-item"));
}

void
trc_index_list_detach (TrcIndexList *self)
{
  empty (self);
  g_signal_handlers_disconnect_by_data (self->selection, self);
}
