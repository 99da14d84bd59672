#include "benchmarks/trc-subjects.h"

#include <stdio.h>

#include "support/trc-workload.h"

/* Enough to fill the height of the screen. */
#define N_PROGRAMS 12

/* Returns NULL for a subject that is a file. */
static TrcDocument *
make (const char *subject)
{
  guint64 millions;

  return g_ascii_string_to_unsigned (subject, 10, 1, 2000, &millions, NULL)
             ? trc_workload_make (N_PROGRAMS, (guint) millions * 1000000)
             : NULL;
}

static const char *
save (const char *subject)
{
  for (const TrcHardShape *shape = trc_hard_shapes; shape->name != NULL; shape++)
    if (g_str_equal (subject, shape->name))
      return trc_hard_shape_save (shape, 1000000);

  return subject;
}

TrcDocument *
trc_subject_load (const char *subject)
{
  TrcDocument *document = make (subject);

  return document != NULL ? document : trc_test_load (save (subject), NULL);
}

TrcLoader *
trc_subject_new_loader (const char *subject)
{
  g_autoptr (TrcDocument) document = make (subject);
  g_autoptr (GFile) file = document == NULL ? g_file_new_for_path (save (subject)) : NULL;

  return document != NULL ? trc_loader_new_from_document (document) : trc_loader_new (&file, 1);
}

int
trc_subjects_run (char **arguments, void (*measure) (TrcWindow *window, const char *subject))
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
    measure (window, *subject);

  return trc_driver_close_window (&window);
}
