/* A photo gallery that scrolls by itself and stutters, for the usual reasons. A recording of it is
 * what Open Sample shows; README.md beside this file says how to make one. */

#include <gtk/gtk.h>
#include <math.h>
#include <tracery-capture.h>

#define N_FRAMES 300
#define COLUMNS 4
#define TILE 72
#define SPEED 2

G_DECLARE_FINAL_TYPE (Gallery, gallery, SAMPLE, GALLERY, GtkWidget)

struct _Gallery
{
  GtkWidget parent_instance;

  int frame;
  int n_thumbnails;
};

G_DEFINE_FINAL_TYPE (Gallery, gallery, GTK_TYPE_WIDGET)

/* Stands in for real work, and marks it as a real application would. */
static void
work (const char *name, const char *message, double duration_ms)
{
  gint64 begin_ns = tracery_capture_begin ();
  gint64 end_us =
      g_get_monotonic_time () + (gint64) (duration_ms * g_random_double_range (900, 1100));

  while (g_get_monotonic_time () < end_us)
    continue;

  tracery_capture_span (begin_ns, "Gallery", name, message);
}

static void
load_thumbnail (Gallery *self)
{
  gboolean is_panorama = ++self->n_thumbnails == 19 || self->n_thumbnails == 39;
  g_autofree char *file = g_strdup_printf ("%s-%04d.jpg", is_panorama ? "panorama" : "photo",
                                           2000 + self->n_thumbnails);
  g_autofree char *warning = g_strdup_printf ("%s has no thumbnail", file);

  if (is_panorama)
    tracery_capture_log (G_LOG_LEVEL_WARNING, "Gallery", warning);

  work ("Decode image", file, is_panorama ? 58 : 0.8);
  tracery_capture_counter ("Gallery", "thumbnails", self->n_thumbnails);
}

static gboolean
save_index_cb (gpointer user_data)
{
  gint64 begin_ns = tracery_capture_begin ();

  /* Unlike the other stalls, this one waits for the disk, and uses no CPU. */
  g_usleep (85000);
  tracery_capture_span (begin_ns, "Gallery", "Save index", "index.db");
  tracery_capture_log (G_LOG_LEVEL_INFO, "Gallery", "Index saved");
  return G_SOURCE_REMOVE;
}

static gboolean
tick_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  Gallery *self = SAMPLE_GALLERY (widget);

  self->frame++;
  work ("Scroll", "", 0.6);

  if (self->frame == 170)
    g_idle_add_full (G_PRIORITY_HIGH, save_index_cb, NULL, NULL);

  gtk_widget_queue_allocate (widget);
  gtk_widget_queue_draw (widget);
  return G_SOURCE_CONTINUE;
}

static void
gallery_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  if (SAMPLE_GALLERY (widget)->frame == 120)
    work ("Sort photos", "by date", 34);

  work ("Place tiles", "", 1.5);
}

static void
gallery_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  Gallery *self = SAMPLE_GALLERY (widget);
  int scroll = self->frame * SPEED;
  int n_rows = (scroll + gtk_widget_get_height (widget)) / TILE + 1;

  while (self->n_thumbnails < n_rows * COLUMNS)
    load_thumbnail (self);

  for (int row = scroll / TILE; row < n_rows; row++)
    for (int column = 0; column < COLUMNS; column++)
      {
        float shade = 0.5f + 0.4f * sinf ((float) (row * COLUMNS + column));

        gtk_snapshot_append_color (snapshot, &(GdkRGBA){ shade, 0.5f, 1 - shade, 1 },
                                   &GRAPHENE_RECT_INIT ((float) (column * TILE),
                                                        (float) (row * TILE - scroll), TILE - 4,
                                                        TILE - 4));
      }

  work ("Draw tiles", "", 2);
}

static void
gallery_class_init (GalleryClass *klass)
{
  GTK_WIDGET_CLASS (klass)->size_allocate = gallery_size_allocate;
  GTK_WIDGET_CLASS (klass)->snapshot = gallery_snapshot;
}

static void
gallery_init (Gallery *self)
{
  gtk_widget_add_tick_callback (GTK_WIDGET (self), tick_cb, NULL, NULL);
}

int
main (void)
{
  GtkWindow *window;
  Gallery *gallery;

  gtk_init ();

  gallery = g_object_new (gallery_get_type (), NULL);
  window = g_object_new (GTK_TYPE_WINDOW, "default-width", COLUMNS * TILE, "default-height",
                         2 * TILE, "child", gallery, NULL);
  gtk_window_present (window);

  while (gallery->frame < N_FRAMES)
    g_main_context_iteration (NULL, TRUE);

  gtk_window_destroy (window);
  return 0;
}
