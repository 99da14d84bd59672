#include "ui/window/trc-pages-split.h"

#include "ui/trc-settings.h"

#define HEIGHT_KEY "pages-height"
#define USUAL_PERCENT 32
#define DIVIDER_HEIGHT 1

struct _TrcPagesSplit
{
  GtkWidget parent_instance;

  GtkWidget *rows;
  gboolean is_allocating; /* The divider then moves, but not because the user has moved it. */
};

G_DEFINE_FINAL_TYPE (TrcPagesSplit, trc_pages_split, GTK_TYPE_WIDGET)

static int
measure_above_rows (TrcPagesSplit *self)
{
  GtkWidget *widget = self->rows;
  int sum = 0, height;

  while ((widget = gtk_widget_get_prev_sibling (widget)) != NULL)
    {
      gtk_widget_measure (widget, GTK_ORIENTATION_VERTICAL, -1, NULL, &height, NULL, NULL);
      sum += height;
    }

  return sum;
}

static int
choose_position (TrcPagesSplit *self, int height)
{
  int chosen = g_settings_get_int (trc_settings_get (), HEIGHT_KEY);
  int window = gtk_widget_get_height (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self))));

  if (chosen > 0)
    return MAX (height - chosen - DIVIDER_HEIGHT, 0);

  return MAX (height - window * USUAL_PERCENT / 100, measure_above_rows (self) + (window + 1) / 2);
}

static void
position_changed_cb (TrcPagesSplit *self, GParamSpec *pspec, GtkPaned *paned)
{
  int height =
      gtk_widget_get_height (GTK_WIDGET (paned)) - gtk_paned_get_position (paned) - DIVIDER_HEIGHT;

  if (!self->is_allocating)
    g_settings_set_int (trc_settings_get (), HEIGHT_KEY, CLAMP (height, 1, G_MAXINT16));
}

static void
trc_pages_split_measure (GtkWidget *widget,
                         GtkOrientation orientation,
                         int for_size,
                         int *minimum,
                         int *natural,
                         int *minimum_baseline,
                         int *natural_baseline)
{
  gtk_widget_measure (gtk_widget_get_first_child (widget), orientation, -1, minimum, natural, NULL,
                      NULL);
}

static void
trc_pages_split_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TrcPagesSplit *self = TRC_PAGES_SPLIT (widget);
  GtkWidget *paned = gtk_widget_get_first_child (widget);

  self->is_allocating = TRUE;
  gtk_paned_set_position (GTK_PANED (paned), choose_position (self, height));
  gtk_widget_allocate (paned, width, height, -1, NULL);
  self->is_allocating = FALSE;
}

static void
trc_pages_split_dispose (GObject *object)
{
  GtkWidget *paned = gtk_widget_get_first_child (GTK_WIDGET (object));

  g_clear_pointer (&paned, gtk_widget_unparent);

  G_OBJECT_CLASS (trc_pages_split_parent_class)->dispose (object);
}

static void
trc_pages_split_class_init (TrcPagesSplitClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_pages_split_dispose;
  GTK_WIDGET_CLASS (klass)->measure = trc_pages_split_measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = trc_pages_split_size_allocate;
}

static void
trc_pages_split_init (TrcPagesSplit *self)
{
}

void
trc_pages_split_set_up (TrcPagesSplit *self, GtkWidget *rows)
{
  self->rows = rows;
  g_signal_connect_object (gtk_widget_get_first_child (GTK_WIDGET (self)), "notify::position",
                           G_CALLBACK (position_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (trc_settings_get (), "changed::" HEIGHT_KEY,
                           G_CALLBACK (gtk_widget_queue_allocate), self, G_CONNECT_SWAPPED);
}
