#include "ui/window/trc-page-bar.h"

#define SPACING 9
#define ROW_SPACING 4

/* Not the natural width of the tools, or the entry would jump as the summary beside it changes. */
#define TOOLS_WIDTH 460
#define SUMMARY_WIDTH 100

struct _TrcPageBar
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (TrcPageBar, trc_page_bar, GTK_TYPE_WIDGET)

typedef struct
{
  int least_width;
  int width;
  int height;
} Size;

static Size
measure_child (GtkWidget *child)
{
  Size size;

  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &size.least_width, &size.width, NULL,
                      NULL);
  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, -1, NULL, &size.height, NULL, NULL);
  return size;
}

static gboolean
fits_one_row (Size switcher, Size tools, int width)
{
  return switcher.width + SPACING + MAX (tools.least_width + SUMMARY_WIDTH, TOOLS_WIDTH) <= width;
}

static GtkSizeRequestMode
trc_page_bar_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
trc_page_bar_measure (GtkWidget *widget,
                      GtkOrientation orientation,
                      int for_size,
                      int *minimum,
                      int *natural,
                      int *minimum_baseline,
                      int *natural_baseline)
{
  Size switcher = measure_child (gtk_widget_get_first_child (widget));
  Size tools = measure_child (gtk_widget_get_last_child (widget));

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum = *natural = MAX (switcher.least_width, tools.least_width);
  else if (for_size < 0 || fits_one_row (switcher, tools, for_size))
    *minimum = *natural = MAX (switcher.height, tools.height);
  else
    *minimum = *natural = switcher.height + ROW_SPACING + tools.height;
}

static void
place (GtkWidget *child, int bar_width, GtkAllocation box)
{
  if (gtk_widget_get_direction (child) == GTK_TEXT_DIR_RTL)
    box.x = bar_width - box.x - box.width;
  gtk_widget_size_allocate (child, &box, -1);
}

static void
trc_page_bar_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GtkWidget *first = gtk_widget_get_first_child (widget),
            *last = gtk_widget_get_last_child (widget);
  Size switcher = measure_child (first), tools = measure_child (last);
  int x = switcher.width + SPACING;

  if (fits_one_row (switcher, tools, width))
    {
      place (first, width, (GtkAllocation){ 0, 0, switcher.width, height });
      place (last, width, (GtkAllocation){ x, 0, width - x, height });
    }
  else
    {
      place (first, width, (GtkAllocation){ 0, 0, MIN (switcher.width, width), switcher.height });
      place (last, width, (GtkAllocation){ 0, switcher.height + ROW_SPACING, width, tools.height });
    }
}

static void
trc_page_bar_dispose (GObject *object)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (trc_page_bar_parent_class)->dispose (object);
}

static void
trc_page_bar_class_init (TrcPageBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_page_bar_dispose;
  widget_class->get_request_mode = trc_page_bar_get_request_mode;
  widget_class->measure = trc_page_bar_measure;
  widget_class->size_allocate = trc_page_bar_size_allocate;
}

static void
trc_page_bar_init (TrcPageBar *self)
{
}
