/* What the commands of tracery-cli share. docs/command-line.md is their contract. */

#pragma once

#include <glib/gi18n.h>
#include <stdio.h>

#include "analysis/filter/trc-filter.h"
#include "analysis/trc-listing.h"
#include "analysis/trc-mark-facts.h"
#include "base/trc-text.h"
#include "cli/trc-text-table.h"
#include "document/trc-document.h"
#include "ir/trc-json.h"

typedef enum
{
  TRC_EXIT_DONE = 0,
  TRC_EXIT_FAILED = 1,
  TRC_EXIT_USAGE = 2,
  TRC_EXIT_OVER_LIMIT = 3,
} TrcExitStatus;

typedef struct _TrcLoading TrcLoading;

/* The loaded traces, and what the common options ask for. */
typedef struct
{
  TrcDocument *document;
  const TrcModel *model;
  TrcSelection selection; /* From --begin, --end and --filter. */
  char **arguments;       /* Those before the traces. */
  gboolean json;
  gboolean csv;
  const TrcLoading *loading;
} TrcRequest;

typedef struct
{
  const char *name;
  const char *summary; /* Untranslated. */
  TrcExitStatus (*run) (const TrcRequest *request);
  const GOptionEntry *options;      /* Its own, or NULL. */
  gboolean (*check_options) (void); /* Complains before anything is loaded. May be NULL. */

  const char *usage; /* Untranslated: what follows the options, if not "TRACE…". */
  guint n_arguments; /* How many come before the traces. */

  /* If not 0, it takes just this many paths. They are in the request's arguments, and run() loads
   * what it needs with trc_request_load(). */
  guint n_traces;

  TrcFilterTargets filtered;           /* What it needs of the matches; 0 for everything. */
  const gboolean *also_filters_events; /* An option that adds those, or NULL. */

  /* For a command that reads no trace, in place of all the above: it parses its own options. */
  TrcExitStatus (*execute) (int argc, char **argv);
} TrcCommand;

extern const TrcCommand trc_info_command;
extern const TrcCommand trc_report_command;
extern const TrcCommand trc_events_command;
extern const TrcCommand trc_marks_command;
extern const TrcCommand trc_counters_command;
extern const TrcCommand trc_samples_command;
extern const TrcCommand trc_threads_command;
extern const TrcCommand trc_path_command;
extern const TrcCommand trc_frames_command;
extern const TrcCommand trc_query_command;
extern const TrcCommand trc_record_command;
extern const TrcCommand trc_stats_command;
extern const TrcCommand trc_flame_command;
extern const TrcCommand trc_compare_command;
extern const TrcCommand trc_convert_command;

/* Parses the options in @argv, which begins with the command's name, loads the traces and runs. */
TrcExitStatus trc_command_execute (const TrcCommand *self, int argc, char **argv);

/* Loads @paths, merged, into a copy of the request that nothing was loaded for, and applies the
 * filter. It complains if that fails. */
TrcExitStatus trc_request_load (TrcRequest *self, char **paths);

/* It first says which function names were missing, if stacks were looked at. */
void trc_request_clear (TrcRequest *self);

/* Prints a line to standard error, after the program's name. It may hold text from a trace. */
void trc_complain (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* A table for people, or CSV if that was asked for. CSV has room for only one table. */
TrcTextTable *
trc_request_new_table (const TrcRequest *self, const TrcTextColumn *columns, guint n_columns);

/* People see a time as measured from the start of the trace. CSV has it as the JSON does. */
void trc_request_add_time (const TrcRequest *self, TrcTextTable *table, gint64 time_ns);
