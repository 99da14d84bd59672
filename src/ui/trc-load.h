/* A load as the data of a TrcWork, so that all that it leaves behind is freed on a worker. */

#pragma once

#include "document/trc-loader.h"
#include "ui/layout/trc-outline.h"
#include "ui/stored/trc-choices.h"

typedef struct
{
  TrcLoader *loader;
  gint64 begin_us;   /* By the wall clock. */
  TrcRecall *recall; /* Owned. NULL if no stored choices are to apply. */

  TrcDocument *document; /* NULL if there is an error. */
  TrcOutline *outline; /* Of the document: with many rows it takes too long for the main thread. */
  GError *error;
} TrcLoad;

TrcLoad *trc_load_new (TrcLoader *loader);
void trc_load_run (gpointer load, GCancellable *cancellable);
void trc_load_free (gpointer load);
