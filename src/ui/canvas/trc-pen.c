#include "ui/canvas/trc-pen.h"

#include <math.h>

#include "base/trc-self-marks.h"
#include "base/trc-text.h"
#include "ui/canvas/trc-vector.h"

#define MAX_TEXTS 4096
#define MAX_CHARS 200

/* Text is cut in steps of this many pixels, so that zooming finds most cuts already made. */
#define CUT_STEP 8
#define MIN_CUT_WIDTH 24

typedef struct
{
  int width;
  GskRenderNode *nodes[]; /* By width over CUT_STEP, made on demand. The last is the whole text. */
} Text;

struct _TrcPen
{
  PangoLayout *layout;
  GdkRGBA color;
  int height;
  GHashTable *texts;
};

static int
count_nodes (int width)
{
  return width / CUT_STEP + 2;
}

static void
free_text (gpointer data)
{
  Text *text = data;

  for (int i = 0; i < count_nodes (text->width); i++)
    g_clear_pointer (&text->nodes[i], gsk_render_node_unref);
  g_free (text);
}

TrcPen *
trc_pen_new (GtkWidget *widget, GdkRGBA color, PangoWeight weight)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoContext *context = gtk_widget_create_pango_context (widget);
  TrcPen *self = g_new0 (TrcPen, 1);

  /* Time runs to the right in every language, and "1 – 44" must not turn into "44 – 1". */
  pango_context_set_base_dir (context, PANGO_DIRECTION_LTR);
  pango_attr_list_insert (attributes, pango_attr_weight_new (weight));
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));

  self->layout = pango_layout_new (context);
  self->color = color;
  self->texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_text);
  pango_layout_set_text (self->layout, "0", -1);
  pango_layout_set_attributes (self->layout, attributes);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_auto_dir (self->layout, FALSE);
  pango_layout_get_pixel_size (self->layout, NULL, &self->height);
  g_object_unref (context);
  return self;
}

void
trc_pen_free (TrcPen *self)
{
  g_hash_table_unref (self->texts);
  g_object_unref (self->layout);
  g_free (self);
}

int
trc_pen_get_height (TrcPen *self)
{
  return self->height;
}

static void
lay_out (TrcPen *self, const char *string, int max_width)
{
  g_autofree char *line = trc_text_to_line (string, MAX_CHARS);

  pango_layout_set_text (self->layout, line, -1);
  pango_layout_set_width (self->layout, max_width < 0 ? -1 : max_width * PANGO_SCALE);
}

/* The text as it shows, which may end in an ellipsis. */
static char *
dup_shown_text (TrcPen *self)
{
  const char *text = pango_layout_get_text (self->layout);

  for (const GSList *link = pango_layout_get_line_readonly (self->layout, 0)->runs; link != NULL;
       link = link->next)
    {
      const PangoItem *item = ((const PangoGlyphItem *) link->data)->item;

      if (item->analysis.flags & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS)
        return g_strdup_printf ("%.*s…", item->offset, text);
    }

  return g_strdup (text);
}

static GskRenderNode *
render (TrcPen *self)
{
  TRC_MARK_BLOCK ("Lay out text");
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  GskRenderNode *node;

  gtk_snapshot_append_layout (snapshot, self->layout, &self->color);
  node = gtk_snapshot_free_to_node (snapshot);
  return node != NULL ? trc_text_node_new (node, dup_shown_text (self))
                      : gsk_container_node_new (NULL, 0);
}

static Text *
get_text (TrcPen *self, const char *string)
{
  Text *text = g_hash_table_lookup (self->texts, string);
  int width;

  if (text != NULL)
    return text;

  if (g_hash_table_size (self->texts) == MAX_TEXTS)
    g_hash_table_remove_all (self->texts);

  lay_out (self, string, -1);
  pango_layout_get_pixel_size (self->layout, &width, NULL);

  text = g_malloc0 (sizeof *text + (gsize) count_nodes (width) * sizeof (gpointer));
  text->width = width;
  text->nodes[count_nodes (width) - 1] = render (self);
  g_hash_table_insert (self->texts, g_strdup (string), text);
  return text;
}

int
trc_pen_measure (TrcPen *self, const char *text)
{
  return get_text (self, text)->width;
}

int
trc_pen_draw (TrcPen *self, GtkSnapshot *snapshot, const char *string, graphene_rect_t box)
{
  Text *text = get_text (self, string);
  gboolean fits = (float) text->width <= box.size.width;
  int index = fits ? count_nodes (text->width) - 1 : (int) box.size.width / CUT_STEP;
  graphene_point_t origin = {
    roundf (box.origin.x), roundf (box.origin.y + (box.size.height - (float) self->height) / 2)
  };
  g_autoptr (GskTransform) transform = NULL;
  g_autoptr (GskRenderNode) placed = NULL;

  if (!fits && box.size.width < MIN_CUT_WIDTH)
    return 0;

  if (text->nodes[index] == NULL)
    {
      lay_out (self, string, index * CUT_STEP);
      text->nodes[index] = render (self);
    }

  /* Adding nothing would give no transform at all. */
  transform = gsk_transform_translate (gsk_transform_new (), &origin);
  placed = gsk_transform_node_new (text->nodes[index], transform);
  gtk_snapshot_append_node (snapshot, placed);
  return fits ? text->width : index * CUT_STEP;
}
