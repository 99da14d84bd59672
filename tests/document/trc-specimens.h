/* A sound trace of each format, of any length, for tests that are to hold for all of them. */

#pragma once

#include "formats/trc-ctf-fixture.h"

#define TRC_N_SPECIMENS 9

typedef struct
{
  const char *format;
  gboolean is_folder;
  void (*write) (const TrcFolder *folder, guint n_steps, const char *text);
} TrcSpecimen;

extern const TrcSpecimen trc_specimens[TRC_N_SPECIMENS];

/* Returns a new folder that holds only the trace, which is called "t". Each step is a mark or two
 * on one of several threads. @text, which has no apostrophe or line break, goes into their names
 * and fields. */
TrcFolder *trc_specimen_save (const TrcSpecimen *self, guint n_steps, const char *text);

/* Loads @name in @folder, as trc_test_load() does. */
TrcDocument *trc_folder_load (const TrcFolder *folder, const char *name, GError **error);

/* Runs a bash @script in @folder. */
TrcOutcome trc_folder_run (const TrcFolder *folder, const char *script);

/* The same, for one that must succeed. Returns its output. */
char *trc_folder_run_ok (const TrcFolder *folder, const char *script);

/* The format, the counts, the extent and any damage. */
char *trc_summarise_document (TrcDocument *document);
