#include "benchmarks/trc-subjects.h"

#include <stdio.h>

#include "support/trc-workload.h"

/* Enough to fill the height of the screen. */
#define N_PROGRAMS 12

static TrcLoader *
new_loader (const char *subject)
{
  g_autoptr (GFile) file = NULL;
  const char *path = subject;
  guint64 millions;

  if (g_ascii_string_to_unsigned (subject, 10, 1, 2000, &millions, NULL))
    {
      g_autoptr (TrcDocument) document = trc_workload_make (N_PROGRAMS, (guint) millions * 1000000);

      return trc_loader_new_from_document (document);
    }

  for (const TrcHardShape *shape = trc_hard_shapes; shape->name != NULL; shape++)
    if (g_str_equal (subject, shape->name))
      path = trc_hard_shape_save (shape);

  file = g_file_new_for_path (path);
  return trc_loader_new (&file, 1);
}

int
trc_subjects_run (char **arguments, TrcSubjectFunc func)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new_null_terminated (0, NULL, TRUE);
  void *window;

  g_ptr_array_add (all, (gpointer) "100");
  for (const TrcHardShape *shape = trc_hard_shapes; shape->name != NULL; shape++)
    g_ptr_array_add (all, (gpointer) shape->name);

  setlinebuf (stdout);
  trc_driver_open_window (&window);
  for (char **subject = *arguments != NULL ? arguments : (char **) all->pdata; *subject != NULL;
       subject++)
    func (window, *subject, new_loader (*subject));

  return trc_driver_close_window (&window);
}
