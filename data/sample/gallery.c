/* A photo gallery that scrolls by itself and stutters, for the usual reasons. Like most programs it
 * has no marks of its own. A recording of it is what Open Sample shows; README.md beside this file
 * says how to make one. */
#undef G_LOG_DOMAIN
#define G_LOG_DOMAIN "Gallery"

#include <gtk/gtk.h>
#include <math.h>

#define N_FRAMES 300
#define N_PHOTOS 300000
#define COLUMNS 4
#define TILE 72
#define SPEED 2

G_DECLARE_FINAL_TYPE (Gallery, gallery, SAMPLE, GALLERY, GtkWidget)

struct _Gallery
{
  GtkWidget parent_instance;

  int frame;
  int n_thumbnails;
  guint32 *dates;

  GMutex cache_lock;
  guint32 cache; /* Stands for the thumbnails. */
  GThread *compressor;
};

G_DEFINE_FINAL_TYPE (Gallery, gallery, GTK_TYPE_WIDGET)

static guint32
decode_image (int width, int height)
{
  guint32 sum = 1;

  for (int pixel = 0; pixel < width * height; pixel++)
    sum = (sum ^ sum >> 7) * 1664525 + (guint32) pixel;

  return sum;
}

static void
load_thumbnail (Gallery *self)
{
  gboolean is_panorama = ++self->n_thumbnails == 19 || self->n_thumbnails == 39;

  if (is_panorama)
    g_warning ("panorama-%04d.jpg has no thumbnail", 2000 + self->n_thumbnails);

  self->dates[self->n_thumbnails] =
      is_panorama ? decode_image (9000, 3000) : decode_image (512, 384);
}

static gpointer
compress_cache (gpointer data)
{
  Gallery *self = data;

  g_mutex_lock (&self->cache_lock);
  for (guint32 block = 0; block < 50000000; block++)
    self->cache = (self->cache ^ self->cache >> 5) * 22695477 + block;
  g_mutex_unlock (&self->cache_lock);
  return NULL;
}

static guint32
look_up_thumbnail (Gallery *self, int index)
{
  guint32 thumbnail;

  g_mutex_lock (&self->cache_lock);
  thumbnail = self->cache + (guint32) index;
  g_mutex_unlock (&self->cache_lock);
  return thumbnail;
}

static gboolean
prefetch_cb (gpointer user_data)
{
  Gallery *self = user_data;

  self->dates[0] = look_up_thumbnail (self, self->n_thumbnails);
  return G_SOURCE_REMOVE;
}

static void
sort_photos (Gallery *self)
{
  for (int i = 0; i < N_PHOTOS; i++)
    self->dates[i] = (guint32) i * 2654435761u;

  /* Shell's sort. */
  for (int gap = N_PHOTOS / 2; gap > 0; gap /= 2)
    for (int i = gap; i < N_PHOTOS; i++)
      for (int at = i; at >= gap && self->dates[at - gap] > self->dates[at]; at -= gap)
        {
          guint32 date = self->dates[at];

          self->dates[at] = self->dates[at - gap];
          self->dates[at - gap] = date;
        }
}

static gboolean
tick_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  Gallery *self = SAMPLE_GALLERY (widget);

  if (++self->frame == 170)
    self->compressor = g_thread_new ("cache", compress_cache, self);
  if (self->frame == 171)
    g_idle_add (prefetch_cb, self);

  gtk_widget_queue_allocate (widget);
  gtk_widget_queue_draw (widget);
  return G_SOURCE_CONTINUE;
}

static void
gallery_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  if (SAMPLE_GALLERY (widget)->frame == 120)
    sort_photos (SAMPLE_GALLERY (widget));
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
  self->dates = g_new0 (guint32, N_PHOTOS);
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

  g_thread_join (gallery->compressor);
  gtk_window_destroy (window);
  return 0;
}
