#include "document/trc-tripwire.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
gboolean __real_g_cancellable_is_cancelled (GCancellable *cancellable);
gboolean __wrap_g_cancellable_is_cancelled (GCancellable *cancellable);
gboolean __wrap_g_cancellable_set_error_if_cancelled (GCancellable *cancellable, GError **error);

static atomic_uint n_looks;
static guint fatal_look;

gboolean
__wrap_g_cancellable_is_cancelled (GCancellable *cancellable)
{
  /* Relaxed, so that counting does not order the threads and hide their races. */
  if (cancellable != NULL &&
      atomic_fetch_add_explicit (&n_looks, 1, memory_order_relaxed) == fatal_look)
    g_cancellable_cancel (cancellable);

  return __real_g_cancellable_is_cancelled (cancellable);
}

gboolean
__wrap_g_cancellable_set_error_if_cancelled (GCancellable *cancellable, GError **error)
{
  if (!g_cancellable_is_cancelled (cancellable))
    return FALSE;

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "Cancelled");
  return TRUE;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* LeakSanitizer sees neither. Files are the only shared mappings that a load makes. */
static guint
count_descriptors_and_mappings (void)
{
  g_autoptr (GDir) descriptors = g_dir_open ("/proc/self/fd", 0, NULL);
  g_autofree char *maps = NULL;
  guint count = 0;

  while (g_dir_read_name (descriptors) != NULL)
    count++;

  assert_true (g_file_get_contents ("/proc/self/maps", &maps, NULL, NULL));
  for (const char *at = maps; (at = strstr (at, " r--s ")) != NULL; at++)
    count++;

  return count;
}

/* Returns NULL if the load was cancelled. */
static TrcDocument *
load_until (GFile *file, guint look)
{
  g_autoptr (TrcLoader) loader = trc_loader_new (&file, 1);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  TrcDocument *document;

  n_looks = 0;
  fatal_look = look;
  trc_loader_allow_following (loader);
  document = trc_loader_load (loader, cancellable, &error);

  assert_true (document != NULL || g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
  return document;
}

TrcDocument *
trc_load_and_cancel (const TrcFolder *folder, const char *name, guint max_moments)
{
  g_autoptr (GFile) file = g_file_new_build_filename (folder, name, NULL);
  TrcDocument *whole = load_until (file, G_MAXUINT);
  g_autofree char *summary = trc_summarise_document (whole);
  guint n_held = count_descriptors_and_mappings ();
  guint n_all_looks = n_looks, n_moments = MIN (n_all_looks, max_moments), n_cancelled = 0;

  for (guint i = 0; i < n_moments; i++)
    {
      TrcDocument *document = load_until (file, (2 * i + 1) * n_all_looks / (2 * n_moments));

      /* It may come too late to matter, but never gives half a document. */
      if (document != NULL)
        assert_made_string (trc_summarise_document (document), summary);
      n_cancelled += document == NULL;

      g_clear_object (&document);
      assert_int_equal (count_descriptors_and_mappings (), n_held);
    }

  assert_true (n_cancelled > n_moments / 2);
  return whole;
}
