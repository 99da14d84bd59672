#include "ui/export/trc-pixel-paths.h"

static void
free_string (gpointer string)
{
  g_string_free (string, TRUE);
}

static gboolean
columns_are_equal (const guint32 *a, const guint32 *b, gsize stride, int height)
{
  for (int y = 0; y < height; y++)
    if (a[(gsize) y * stride] != b[(gsize) y * stride])
      return FALSE;

  return TRUE;
}

static int
compare_pixels (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return (GPOINTER_TO_UINT (a) > GPOINTER_TO_UINT (b)) -
         (GPOINTER_TO_UINT (a) < GPOINTER_TO_UINT (b));
}

/* Lanes and graphs are painted in columns, so equal columns are joined and then cut where their
 * colour changes. */
GTree *
trc_trace_pixels (const guint32 *pixels, int width, int height)
{
  GTree *paths = g_tree_new_full (compare_pixels, NULL, NULL, free_string);
  gsize stride = (gsize) width;

  for (int left = 0, right = 1; left < width; left = right++)
    {
      while (right < width && columns_are_equal (pixels + left, pixels + right, stride, height))
        right++;

      for (int top = 0, bottom = 1; top < height; top = bottom++)
        {
          guint32 pixel = pixels[(gsize) top * stride + (gsize) left];
          GString *path = g_tree_lookup (paths, GUINT_TO_POINTER (pixel));

          while (bottom < height && pixels[(gsize) bottom * stride + (gsize) left] == pixel)
            bottom++;
          if (pixel >> 24 == 0)
            continue;

          if (path == NULL)
            g_tree_insert (paths, GUINT_TO_POINTER (pixel), path = g_string_new (NULL));
          g_string_append_printf (path, "M%d %dH%dV%dH%dz", left, top, right, bottom, left);
        }
    }

  return paths;
}
