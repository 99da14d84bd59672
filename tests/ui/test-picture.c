#include "support/trc-driver.h"
#include "support/trc-syscap.h"
#include "ui/export/trc-picture.h"
#include "ui/timeline/trc-ruler.h"

/* Bars, a label that is cut, dense marks, an instant and a counter. */
static const char *
save_trace (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  trc_syscap_define_counter (&capture, 0, 1, "load", FALSE);
  trc_syscap_add_mark (&capture, 0, 400 * MS, "</text><b>&\x01\xef\xbf\xbf", "");
  trc_syscap_add_mark (&capture, 410 * MS, 80 * MS, "much too long for its bar", "");
  trc_syscap_add_mark (&capture, 550 * MS, 0, "instant", "");
  for (gint64 i = 0; i < 400; i++)
    {
      trc_syscap_add_mark (&capture, (600 + i) * MS, i * 2 * US + 1, i % 50 < 25 ? "a" : "b", "");
      trc_syscap_set_counter (&capture, i * 2 * MS, 1, (guint64) (i % 37));
    }

  return trc_syscap_save (&capture, "run");
}

static const char *
export_to (TrcWindow *window, const char *path, TrcPictureFormat format)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  trc_export_picture (GTK_WIDGET (trc_tab_get_workspace (trc_window_get_tab (window))),
                      trc_window_get_session (window), file, format);
  trc_driver_settle (window);
  return path;
}

static void
open_with_note (TrcWindow *window)
{
  trc_session_select_range (trc_driver_open (window, save_trace ()),
                            &(TrcRange){ 100 * MS, 300 * MS });
  trc_driver_send (window, "key m");
  trc_driver_send (window, "key w h y Return");
}

static void
collect_text_cb (GMarkupParseContext *context,
                 const char *text,
                 gsize length,
                 gpointer texts,
                 GError **error)
{
  if (g_str_equal (g_markup_parse_context_get_element (context), "text"))
    g_string_append_printf (texts, "|%.*s|", (int) length, text);
}

static void
test_svg_has_text_and_no_images (void **state)
{
  static const GMarkupParser callbacks = { .text = collect_text_cb };
  g_autoptr (GString) texts = g_string_new (NULL);
  g_autoptr (GMarkupParseContext) parser = g_markup_parse_context_new (&callbacks, 0, texts, NULL);
  g_autofree char *svg = NULL;

  open_with_note (*state);
  assert_true (g_file_get_contents (
      export_to (*state, trc_test_save ("view.SVG", "", 0), TRC_PICTURE_PNG), &svg, NULL, NULL));

  assert_true (g_markup_parse_context_parse (parser, svg, -1, NULL));
  assert_true (g_markup_parse_context_end_parse (parser, NULL));
  assert_contains (texts->str, "|</text><b>&␁�|");
  assert_contains (texts->str, "|why|");
  assert_contains (texts->str, "|much");
  assert_contains (texts->str, "…|");
  assert_null (strstr (texts->str, "its bar|"));
  assert_contains (texts->str, "|• much too long for its bar took 80.0");
  assert_contains (texts->str, "s: why|");
  assert_null (strstr (svg, "<image"));
}

/* The SVG is rendered by librsvg, which differs in the edges of letters. */
static void
test_svg_and_png_look_the_same (void **state)
{
  const char *rendered = trc_test_save ("rendered.png", "", 0);
  g_auto (TrcOutcome) outcome = { 0 };
  g_autoptr (GdkPixbuf) png = NULL;
  g_autoptr (GdkPixbuf) svg = NULL;
  g_autoptr (GdkPixbuf) opaque = NULL;
  int width, height, n_inked = 0, n_different = 0;

  open_with_note (*state);
  png = gdk_pixbuf_new_from_file (
      export_to (*state, trc_test_save ("a.png", "", 0), TRC_PICTURE_PNG), NULL);
  outcome =
      trc_test_run ("RSVG_CONVERT", "--output", rendered,
                    export_to (*state, trc_test_save ("a.svg", "", 0), TRC_PICTURE_SVG), NULL);
  assert_string_equal (outcome.err, "");
  opaque = gdk_pixbuf_new_from_file (rendered, NULL);
  assert_non_null (png);
  assert_non_null (opaque);
  svg = gdk_pixbuf_add_alpha (opaque, FALSE, 0, 0, 0);

  width = gdk_pixbuf_get_width (png);
  height = gdk_pixbuf_get_height (png);
  assert_int_equal (width, gtk_widget_get_width (trc_driver_find (*state, TRC_TYPE_TIMELINE)));
  assert_int_equal (gdk_pixbuf_get_byte_length (svg), (gsize) width * (gsize) height * 4);
  assert_int_equal (gdk_pixbuf_get_byte_length (png), gdk_pixbuf_get_byte_length (svg));

  /* The caption is all letters, so only the ruler and the rows are compared. */
  height = gtk_widget_get_height (trc_driver_find (*state, TRC_TYPE_RULER)) +
           (int) trc_viewport_get_filled_height (trc_driver_get_viewport (*state));
  for (int i = 0; i < width * height * 4; i++)
    {
      n_inked += gdk_pixbuf_read_pixels (png)[i] < 230;
      n_different += abs (gdk_pixbuf_read_pixels (png)[i] - gdk_pixbuf_read_pixels (svg)[i]) > 25;
    }

  assert_in_range (n_different, 0, n_inked / 6);
  assert_true (n_inked > width * 20);
}

static void
test_failures_are_shown_and_spare_the_trace (void **state)
{
  const char *path = save_trace ();
  g_autofree char *below_file = g_build_filename (path, "a.png", NULL);
  g_autoptr (TrcDocument) document = NULL;

  trc_driver_open (*state, path);
  export_to (*state, below_file, TRC_PICTURE_PNG);
  trc_driver_dismiss_alert (*state, "Not a directory");

  export_to (*state, path, TRC_PICTURE_PNG);
  trc_driver_dismiss_alert (*state, "the trace itself");
  document = trc_test_load (path, NULL);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_svg_has_text_and_no_images),
    WINDOW_TEST (test_svg_and_png_look_the_same),
    WINDOW_TEST (test_failures_are_shown_and_spare_the_trace),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
