#include "cli/trc-symbol-options.h"

#include "analysis/trc-unnamed.h"
#include "base/trc-debug-files.h"
#include "base/trc-debuginfod.h"
#include "cli/trc-command.h"

gboolean
trc_apply_symbol_options (char **folders, gboolean downloads)
{
  g_autofree char *servers = trc_debuginfod_dup_servers ();

  for (char **folder = folders; folder != NULL && *folder != NULL; folder++)
    {
      if (!g_file_test (*folder, G_FILE_TEST_IS_DIR))
        {
          trc_complain (_ ("--symbols: “%s” is not a folder"), *folder);
          return FALSE;
        }

      trc_add_symbol_folder (*folder);
    }

  if (downloads && servers == NULL)
    trc_complain ("%s", _ ("No server is set for --download-symbols; name one in DEBUGINFOD_URLS"));

  return !downloads || servers != NULL;
}

gboolean
trc_download_symbols (const TrcModel *model)
{
  g_autoptr (GArray) libraries =
      trc_list_downloadable (trc_profile_load (model->profile, NULL, NULL));
  g_autofree char *servers = trc_debuginfod_dup_servers ();
  gboolean has_news = FALSE;

  for (guint i = 0; i < libraries->len; i++)
    {
      const TrcUnnamedLibrary *library = &g_array_index (libraries, TrcUnnamedLibrary, i);
      const char *name = trc_path_get_name (library->path);
      g_autoptr (GError) error = NULL;

      /* Translators: a server, and a library. */
      trc_complain (_ ("Asking %s for the symbols of %s"), servers, name);
      if (trc_debuginfod_download (library->build_id, library->path, NULL, &error))
        {
          has_news = TRUE;
        }
      else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        {
          trc_complain (_ ("The server has no symbols for %s"), name);
        }
      else
        {
          trc_complain (_ ("Could not download symbols: %s"), error->message);
          break;
        }
    }

  return has_news;
}

void
trc_complain_of_unnamed (const TrcModel *model, gboolean has_downloaded)
{
  g_autoptr (GCancellable) at_once = g_cancellable_new ();
  g_autofree char *servers = trc_debuginfod_dup_servers ();
  g_autoptr (GArray) downloadable = NULL;
  g_autofree char *text = NULL;
  const TrcStackSamples *samples;

  /* A profile that is loaded already answers even then. */
  g_cancellable_cancel (at_once);
  samples = trc_profile_load (model->profile, NULL, at_once);
  text = samples != NULL ? trc_describe_unnamed (samples) : NULL;
  if (text == NULL)
    return;

  downloadable = trc_list_downloadable (samples);
  if (downloadable->len > 0 && servers != NULL && !has_downloaded)
    /* Translators: "Function names are missing for …", and a server. */
    trc_complain (
        _ ("%s; --symbols names a folder with debug files, and --download-symbols asks %s"), text,
        servers);
  else
    /* Translators: %s is "Function names are missing for …". */
    trc_complain (_ ("%s; --symbols names a folder with debug files"), text);
}
