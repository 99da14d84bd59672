/* The user's own running processes: those that can be recorded, or that a program may hand its work
 * over to. */

#pragma once

#include <glib.h>

typedef struct
{
  GPid pid;
  GStrv argv;    /* Not empty, and not always UTF-8. */
  char *program; /* As from trc_dup_program_name(). */
} TrcRunningProcess;

/* Lists a TrcRunningProcess for each that the user owns and may look into, the highest id first. */
GPtrArray *trc_list_own_processes (void);

/* The name of what a command runs, without folders and in valid UTF-8. It looks past wrappers and
 * interpreters, so it is "app.py" for "env A=1 python3 -u ./app.py". */
char *trc_dup_program_name (const char *const *argv);

/* The processes that were running a program before it was started once more. */
typedef struct _TrcEarlierInstances TrcEarlierInstances;

/* Call it just before @argv is run. */
TrcEarlierInstances *trc_earlier_instances_new (const char *const *argv);
void trc_earlier_instances_free (TrcEarlierInstances *self);

/* Once the program has ended without an error: the instance that it seems to have handed its work
 * to, or 0. */
GPid trc_earlier_instances_find_successor (const TrcEarlierInstances *self, gboolean wrote_marks);
