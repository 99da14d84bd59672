#include "ui/export/trc-svg.h"

#include <cairo-svg.h>

#include "ui/canvas/trc-vector.h"
#include "ui/export/trc-pixel-paths.h"

typedef struct
{
  GString *text;
  guint n_ids;
} Svg;

static void add_node (Svg *self, GskRenderNode *node);

static void
add_number (Svg *self, const char *before, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (self->text, before);
  g_string_append (self->text, g_ascii_formatd (digits, sizeof digits, "%.6g", number));
}

static void
add_attribute (Svg *self, const char *name, double number)
{
  g_string_append_printf (self->text, " %s=", name);
  add_number (self, "\"", number);
  g_string_append_c (self->text, '"');
}

/* @kind is "fill", "stroke" or "stop". */
static void
add_paint (Svg *self, const char *kind, const GdkRGBA *color)
{
  g_autofree char *opacity = g_strconcat (kind, "-opacity", NULL);

  g_string_append_printf (self->text, " %s=\"#%02x%02x%02x\"",
                          g_str_equal (kind, "stop") ? "stop-color" : kind,
                          (guint) (color->red * 255 + 0.5), (guint) (color->green * 255 + 0.5),
                          (guint) (color->blue * 255 + 0.5));
  if (color->alpha < 1)
    add_attribute (self, opacity, color->alpha);
}

static void
add_escaped (Svg *self, const char *text)
{
  g_autoptr (GString) escaped = g_string_new (text);
  g_autofree char *markup = NULL;

  /* XML has no way to write these two. */
  g_string_replace (escaped, "\xef\xbf\xbe", "�", 0);
  g_string_replace (escaped, "\xef\xbf\xbf", "�", 0);
  markup = g_markup_escape_text (escaped->str, -1);
  g_string_append (self->text, markup);
}

static void
begin_rect (Svg *self, const graphene_rect_t *box, double radius)
{
  g_string_append (self->text, "<rect");
  add_attribute (self, "x", box->origin.x);
  add_attribute (self, "y", box->origin.y);
  add_attribute (self, "width", box->size.width);
  add_attribute (self, "height", box->size.height);
  if (radius > 0)
    add_attribute (self, "rx", radius);
}

static void
add_filled (Svg *self, const graphene_rect_t *box, double radius, const GdkRGBA *color)
{
  begin_rect (self, box, radius);
  add_paint (self, "fill", color);
  g_string_append (self->text, "/>\n");
}

static void
add_in_group (Svg *self, GskRenderNode *child)
{
  g_string_append (self->text, ">\n");
  add_node (self, child);
  g_string_append (self->text, "</g>\n");
}

static void
add_clipped (Svg *self, GskRenderNode *child, const graphene_rect_t *clip, double radius)
{
  graphene_rect_t bounds;

  gsk_render_node_get_bounds (child, &bounds);
  if (gsk_render_node_get_node_type (child) == GSK_COLOR_NODE &&
      graphene_rect_equal (&bounds, clip))
    {
      add_filled (self, clip, radius, gsk_color_node_get_color (child));
      return;
    }

  g_string_append_printf (self->text, "<clipPath id=\"c%u\">", ++self->n_ids);
  begin_rect (self, clip, radius);
  g_string_append_printf (self->text, "/></clipPath>\n<g clip-path=\"url(#c%u)\"", self->n_ids);
  add_in_group (self, child);
}

static void
add_matrix (Svg *self, const float m[6])
{
  for (int i = 0; i < 6; i++)
    add_number (self, i == 0 ? " transform=\"matrix(" : " ", m[i]);
  g_string_append (self->text, ")\"");
}

static void
add_transformed (Svg *self, GskRenderNode *node)
{
  float m[6];

  gsk_transform_to_2d (gsk_transform_node_get_transform (node), m, m + 1, m + 2, m + 3, m + 4,
                       m + 5);
  g_string_append (self->text, "<g");
  add_matrix (self, m);
  add_in_group (self, gsk_transform_node_get_child (node));
}

static void
add_border (Svg *self, GskRenderNode *node)
{
  const GskRoundedRect *outline = gsk_border_node_get_outline (node);
  float width = gsk_border_node_get_widths (node)[0];
  graphene_rect_t box;

  graphene_rect_inset_r (&outline->bounds, width / 2, width / 2, &box);
  begin_rect (self, &box, outline->corner[0].width - width / 2);
  add_paint (self, "stroke", gsk_border_node_get_colors (node));
  add_attribute (self, "stroke-width", width);
  g_string_append (self->text, " fill=\"none\"/>\n");
}

static void
add_gradient (Svg *self, GskRenderNode *node, const graphene_rect_t *box)
{
  gsize n_stops = 0;
  const GskColorStop *stops = gsk_linear_gradient_node_get_color_stops (node, &n_stops);

  g_string_append_printf (self->text, "<linearGradient id=\"g%u\" gradientUnits=\"userSpaceOnUse\"",
                          ++self->n_ids);
  add_attribute (self, "x1", gsk_linear_gradient_node_get_start (node)->x);
  add_attribute (self, "y1", gsk_linear_gradient_node_get_start (node)->y);
  add_attribute (self, "x2", gsk_linear_gradient_node_get_end (node)->x);
  add_attribute (self, "y2", gsk_linear_gradient_node_get_end (node)->y);
  g_string_append_c (self->text, '>');

  for (gsize i = 0; i < n_stops; i++)
    {
      g_string_append (self->text, "<stop");
      add_attribute (self, "offset", stops[i].offset);
      add_paint (self, "stop", &stops[i].color);
      g_string_append (self->text, "/>");
    }

  g_string_append (self->text, "</linearGradient>\n");
  begin_rect (self, box, 0);
  g_string_append_printf (self->text, " fill=\"url(#g%u)\"/>\n", self->n_ids);
}

/* Finds the first run of glyphs in a line, and adds up the widths of all. */
static void
measure_runs (GskRenderNode *node, GskRenderNode **first, double *width)
{
  if (gsk_render_node_get_node_type (node) == GSK_CONTAINER_NODE)
    for (guint i = 0; i < gsk_container_node_get_n_children (node); i++)
      measure_runs (gsk_container_node_get_child (node, i), first, width);
  else if (gsk_render_node_get_node_type (node) == GSK_TEXT_NODE)
    {
      guint n_glyphs = 0;
      const PangoGlyphInfo *glyphs = gsk_text_node_get_glyphs (node, &n_glyphs);

      *first = *first != NULL ? *first : node;
      for (guint i = 0; i < n_glyphs; i++)
        *width += (double) glyphs[i].geometry.width / PANGO_SCALE;
    }
}

static void
add_text (Svg *self, GskRenderNode *node)
{
  GskRenderNode *run = NULL;
  PangoFontDescription *font;
  double width = 0;

  measure_runs (gsk_debug_node_get_child (node), &run, &width);
  if (run == NULL)
    return;

  font = pango_font_describe_with_absolute_size (gsk_text_node_get_font (run));
  g_string_append (self->text, "<text font-family=\"'");
  add_escaped (self, pango_font_description_get_family (font));
  g_string_append (self->text, "', sans-serif\"");
  add_attribute (self, "font-size", (double) pango_font_description_get_size (font) / PANGO_SCALE);
  if (pango_font_description_get_weight (font) > PANGO_WEIGHT_MEDIUM)
    g_string_append (self->text, " font-weight=\"bold\"");
  pango_font_description_free (font);

  /* With another font, it is still to fit its bar. */
  add_attribute (self, "textLength", width);
  add_attribute (self, "y", gsk_text_node_get_offset (run)->y);
  add_paint (self, "fill", gsk_text_node_get_color (run));
  g_string_append (self->text, " xml:space=\"preserve\">");
  add_escaped (self, trc_text_node_get_text (node));
  g_string_append (self->text, "</text>\n");
}

static void
add_path (Svg *self, const char *data, const GdkRGBA *color)
{
  g_string_append_printf (self->text, "<path d=\"%s\"", data);
  add_paint (self, "fill", color);
  g_string_append (self->text, "/>\n");
}

static gboolean
add_pixels_cb (gpointer key, gpointer path, gpointer self)
{
  guint32 pixel = GPOINTER_TO_UINT (key);
  float alpha = (float) (pixel >> 24);

  add_path (self, ((GString *) path)->str,
            &(GdkRGBA){ MIN ((float) (pixel >> 16 & 0xff) / alpha, 1),
                        MIN ((float) (pixel >> 8 & 0xff) / alpha, 1),
                        MIN ((float) (pixel & 0xff) / alpha, 1), alpha / 255 });
  return FALSE;
}

static void
add_texture (Svg *self, GdkTexture *texture, const graphene_rect_t *box)
{
  const TrcShape *shape = trc_texture_get_shape (texture);
  int width = shape != NULL ? TRC_SHAPE_SIZE : gdk_texture_get_width (texture);
  int height = shape != NULL ? TRC_SHAPE_SIZE : gdk_texture_get_height (texture);

  g_string_append (self->text, shape != NULL ? "<g" : "<g shape-rendering=\"crispEdges\"");
  add_matrix (self, (float[]){ box->size.width / (float) width, 0, 0,
                               box->size.height / (float) height, box->origin.x, box->origin.y });
  g_string_append (self->text, ">\n");

  if (shape != NULL)
    add_path (self, shape->path, &shape->color);
  else
    {
      g_autofree guint32 *pixels = g_new (guint32, (gsize) width * (gsize) height);
      g_autoptr (GTree) paths = NULL;

      gdk_texture_download (texture, (guchar *) pixels, (gsize) width * sizeof *pixels);
      paths = trc_trace_pixels (pixels, width, height);
      g_tree_foreach (paths, add_pixels_cb, self);
    }

  g_string_append (self->text, "</g>\n");
}

static cairo_status_t
collect_cb (void *string, const unsigned char *data, unsigned int length)
{
  g_string_append_len (string, (const char *) data, length);
  return CAIRO_STATUS_SUCCESS;
}

/* Curves are drawn with cairo, which writes them as paths itself. */
static void
add_by_cairo (Svg *self, GskRenderNode *node, const graphene_rect_t *box)
{
  static const char *const references[] = { " id=\"", "url(#", "href=\"#" };
  g_autoptr (GString) document = g_string_new (NULL);
  cairo_surface_t *surface = cairo_svg_surface_create_for_stream (
      collect_cb, document, MAX (box->origin.x + box->size.width, 1),
      MAX (box->origin.y + box->size.height, 1));
  cairo_t *cr = cairo_create (surface);
  const char *element;

  cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  gsk_render_node_draw (node, cr);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);

  self->n_ids++;
  for (gsize i = 0; i < G_N_ELEMENTS (references); i++)
    {
      g_autofree char *unique = g_strdup_printf ("%sn%u-", references[i], self->n_ids);

      g_string_replace (document, references[i], unique, 0);
    }

  element = strstr (document->str, "<svg");
  if (element != NULL)
    g_string_append (self->text, element);
}

static void
add_node (Svg *self, GskRenderNode *node)
{
  graphene_rect_t box;

  gsk_render_node_get_bounds (node, &box);

  switch ((int) gsk_render_node_get_node_type (node))
    {
    case GSK_CONTAINER_NODE:
      for (guint i = 0; i < gsk_container_node_get_n_children (node); i++)
        add_node (self, gsk_container_node_get_child (node, i));
      break;
    case GSK_TRANSFORM_NODE:
      add_transformed (self, node);
      break;
    case GSK_CLIP_NODE:
      add_clipped (self, gsk_clip_node_get_child (node), gsk_clip_node_get_clip (node), 0);
      break;
    case GSK_ROUNDED_CLIP_NODE:
      add_clipped (self, gsk_rounded_clip_node_get_child (node),
                   &gsk_rounded_clip_node_get_clip (node)->bounds,
                   gsk_rounded_clip_node_get_clip (node)->corner[0].width);
      break;
    case GSK_OPACITY_NODE:
      g_string_append (self->text, "<g");
      add_attribute (self, "opacity", gsk_opacity_node_get_opacity (node));
      add_in_group (self, gsk_opacity_node_get_child (node));
      break;
    case GSK_COLOR_NODE:
      add_filled (self, &box, 0, gsk_color_node_get_color (node));
      break;
    case GSK_BORDER_NODE:
      add_border (self, node);
      break;
    case GSK_LINEAR_GRADIENT_NODE:
      add_gradient (self, node, &box);
      break;
    case GSK_TEXTURE_NODE:
      add_texture (self, gsk_texture_node_get_texture (node), &box);
      break;
    case GSK_DEBUG_NODE:
      add_text (self, node);
      break;
    default:
      add_by_cairo (self, node, &box);
    }
}

GBytes *
trc_render_svg (GskRenderNode *node, graphene_size_t size)
{
  Svg svg = { g_string_new ("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n") };
  int width = (int) size.width, height = (int) size.height;

  g_string_append_printf (svg.text,
                          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                          "viewBox=\"0 0 %d %d\">\n",
                          width, height, width, height);
  add_node (&svg, node);
  g_string_append (svg.text, "</svg>\n");
  return g_string_free_to_bytes (svg.text);
}
