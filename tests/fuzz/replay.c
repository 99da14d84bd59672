/* replay TARGET FOLDER…: runs a fuzz target once on each file of the folders, without libFuzzer. */

#include "trc-fuzz.h"

static guint
replay_folder (const TrcFuzzTarget *target, const char *folder)
{
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);
  const char *name;
  guint n_files = 0;

  for (; files != NULL && (name = g_dir_read_name (files)) != NULL; n_files++)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      g_autofree char *data = NULL;
      g_autoptr (GError) error = NULL;
      gsize size;

      /* So that the last line before a crash names its input. */
      g_printerr ("%s\n", path);
      g_file_get_contents (path, &data, &size, &error);
      g_assert_no_error (error);
      target->run (target, data, size);
    }

  return n_files;
}

int
main (int argc, char **argv)
{
  const TrcFuzzTarget *target = trc_fuzz_find_target (argv[1]);
  guint n_files = 0;

  for (int i = 2; i < argc; i++)
    n_files += replay_folder (target, argv[i]);

  g_print ("%u inputs\n", n_files);
  return n_files > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
