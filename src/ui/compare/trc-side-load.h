/* Loads one side of a comparison, as the data of a TrcWork. */

#pragma once

#include "document/trc-loader.h"

typedef struct
{
  GFile *file;
  gboolean is_of_runs; /* The file is a folder, in which each trace is one run. */
  TrcRules *rules;
  TrcLoader *loader;    /* For a single trace. */
  TrcProgress progress; /* Through the runs. */

  GPtrArray *documents; /* TrcDocument. Empty if there is an error. */
  TrcProblems *unread;  /* The runs that could not be loaded. */
  GError *error;
} TrcSideLoad;

TrcSideLoad *trc_side_load_new (GFile *file, gboolean is_of_runs, TrcRules *rules);
void trc_side_load_run (gpointer load, GCancellable *cancellable);
void trc_side_load_free (gpointer load);

TrcProgress *trc_side_load_get_progress (TrcSideLoad *self);

/* A name for people, once it has run. */
char *trc_side_load_dup_title (const TrcSideLoad *self);
