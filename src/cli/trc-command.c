#include "config.h"

#include "cli/trc-command.h"

#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/trc-shortage.h"
#include "cli/trc-symbol-options.h"
#include "document/trc-loader.h"

#define PROGRESS_INTERVAL_MS 200

typedef struct
{
  TrcLoader *loader;
  GAsyncResult *result;
  gboolean shows_progress;
} Load;

/* The common options that say how to load, and what to select. */
typedef struct _TrcLoading
{
  char *rules_path;
  char **offsets;
  gboolean strict;
  char **symbol_folders;
  gboolean downloads_symbols;
  char *filter_text;
  TrcFilter *filter;
  TrcRange relative_range; /* From the start of the trace. */
  TrcFilterTargets filtered;
} Loading;

static void
clear_loading (Loading *self)
{
  g_free (self->rules_path);
  g_strfreev (self->offsets);
  g_strfreev (self->symbol_folders);
  g_free (self->filter_text);
  g_clear_pointer (&self->filter, trc_filter_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Loading, clear_loading)

void
trc_complain (const char *format, ...)
{
  g_autofree char *message = NULL;
  g_autofree char *valid = NULL;
  g_autofree char *line = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  valid = g_utf8_make_valid (message, -1);
  line = trc_text_to_line (valid, G_MAXSIZE);
  fflush (stdout);
  fprintf (stderr, "tracery-cli: %s\n", line);
}

TrcTextTable *
trc_request_new_table (const TrcRequest *self, const TrcTextColumn *columns, guint n_columns)
{
  return self->csv ? trc_text_table_new_csv (columns, n_columns)
                   : trc_text_table_new (columns, n_columns);
}

void
trc_request_add_time (const TrcRequest *self, TrcTextTable *table, gint64 time_ns)
{
  if (time_ns == TRC_TIME_NONE)
    trc_text_table_add (table, "");
  else
    trc_text_table_take_integer (table, time_ns,
                                 trc_format_time (time_ns - self->model->time.begin_ns, 1));
}

static gboolean
show_progress_cb (gpointer user_data)
{
  Load *load = user_data;
  TrcProgress *progress = trc_loader_get_progress (load->loader);

  fprintf (stderr, "\r%3.0f%% %s\033[K", 100 * trc_progress_get_fraction (progress),
           trc_progress_get_label (progress));
  load->shows_progress = TRUE;
  return G_SOURCE_CONTINUE;
}

static void
loaded_cb (GObject *loader, GAsyncResult *result, gpointer user_data)
{
  ((Load *) user_data)->result = g_object_ref (result);
}

static TrcDocument *
load_with_progress (TrcLoader *loader, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;
  Load load = { .loader = loader };
  guint timeout = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress_cb, &load);

  trc_loader_load_async (loader, NULL, loaded_cb, &load);
  while (load.result == NULL)
    g_main_context_iteration (NULL, TRUE);

  g_source_remove (timeout);
  if (load.shows_progress)
    fputs ("\r\033[K", stderr);

  result = load.result;
  return trc_loader_load_finish (loader, result, error);
}

static gboolean
set_offset (TrcLoader *loader, guint n_files, const char *text, GError **error)
{
  char *rest;
  guint64 position = g_ascii_strtoull (text, &rest, 10);
  gint64 offset_ns;

  if (*rest != '=' || position < 1 || position > n_files)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   /* Translators: keep the decimal point and the units. */
                   _ ("“%s” is no offset; write the number of a trace and a time, such as 2=-1.5s"),
                   text);
      return FALSE;
    }

  if (!trc_time_parse (rest + 1, &offset_ns, error))
    return FALSE;

  trc_loader_set_offset (loader, (guint) position - 1, offset_ns);
  return TRUE;
}

static TrcLoader *
new_loader (char **paths, char **offsets, const char *rules_path, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GFile) rules_file = rules_path != NULL ? g_file_new_for_path (rules_path) : NULL;
  g_autoptr (TrcRules) rules =
      rules_file != NULL ? trc_rules_new_from_file (rules_file, error) : trc_rules_new ("", error);
  g_autoptr (TrcLoader) loader = NULL;

  if (rules == NULL)
    return NULL;

  for (char **path = paths; *path != NULL; path++)
    g_ptr_array_add (files, g_file_new_for_path (g_str_equal (*path, "-") ? "/dev/stdin" : *path));

  loader = trc_loader_new ((GFile **) files->pdata, files->len);
  trc_loader_set_rules (loader, rules);

  for (char **offset = offsets; offset != NULL && *offset != NULL; offset++)
    if (!set_offset (loader, files->len, *offset, error))
      return NULL;

  return g_steal_pointer (&loader);
}

static void
report_unrelated_clocks (TrcDocument *document)
{
  const GPtrArray *parts = trc_document_get_parts (document);

  for (guint i = 1; i < parts->len && trc_document_has_unrelated_clocks (document); i++)
    {
      const TrcPart *part = parts->pdata[i];
      g_autofree char *offset = trc_time_to_option (trc_document_get_aligning_offset (document, i));

      if (part->offset_ns == 0)
        /* Translators: a trace's name, its number, and a time. */
        trc_complain (_ ("%s: The clocks have no common origin; --offset %u=%s would start this "
                         "trace with the first"),
                      part->name, i + 1, offset);
    }
}

static void
report_problems (const TrcProblems *problems)
{
  for (guint i = 0; i < trc_problems_get_length (problems); i++)
    {
      g_autofree char *text = trc_problem_to_string (trc_problems_get (problems, i));

      trc_complain ("%s", text);
    }
}

/* Takes over @document. */
static TrcDocument *
derive_again (TrcDocument *document)
{
  g_autoptr (TrcLoader) loader = trc_loader_new_from_document (document);

  g_object_unref (document);
  return trc_loader_load (loader, NULL, NULL);
}

static TrcExitStatus
load_request (TrcRequest *request, char **paths, const Loading *loading)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TrcLoader) loader = new_loader (paths, loading->offsets, loading->rules_path, &error);
  TrcDocument *document;

  if (loader == NULL)
    {
      trc_complain ("%s", error->message);
      return error->domain == G_IO_ERROR ? TRC_EXIT_FAILED : TRC_EXIT_USAGE;
    }

  document = isatty (STDERR_FILENO) ? load_with_progress (loader, &error)
                                    : trc_loader_load (loader, NULL, &error);
  if (document == NULL)
    {
      trc_complain ("%s", error->message);
      return TRC_EXIT_FAILED;
    }

  if (loading->downloads_symbols && trc_download_symbols (trc_document_get_model (document)))
    document = derive_again (document);

  request->document = document;
  request->model = trc_document_get_model (document);

  report_problems (trc_document_get_problems (document));
  if (loading->strict && trc_problems_has_damage (trc_document_get_problems (document)))
    return TRC_EXIT_FAILED;

  report_unrelated_clocks (document);
  if (request->model->marks.store->n_events == 0 && !request->json)
    trc_complain ("%s", _ ("The trace is empty: it holds no events"));

  return TRC_EXIT_DONE;
}

static void
point_at_mistake (const char *text, TrcFilterPlace place, const GError *error)
{
  g_autofree char *line = trc_text_to_line (text, G_MAXSIZE);
  g_autofree char *before = trc_text_to_line (text, G_MAXSIZE);
  g_autofree char *through = trc_text_to_line (text, G_MAXSIZE);
  g_autofree char *carets = NULL;
  int indent;

  /* A line has a character for each of the text. */
  *g_utf8_offset_to_pointer (before, g_utf8_strlen (text, (gssize) place.begin)) = '\0';
  *g_utf8_offset_to_pointer (through, g_utf8_strlen (text, (gssize) place.end)) = '\0';
  indent = trc_measure_columns (before);
  carets = g_strnfill ((gsize) MAX (trc_measure_columns (through) - indent, 1), '^');

  trc_complain ("--filter: %s", error->message);
  fprintf (stderr, "  %s\n  %*s%s\n", line, indent, "", carets);
}

/* The option is taken as bytes, so that it means the same in every locale. */
static gboolean
parse_filter (Loading *loading, char **texts)
{
  g_autoptr (GError) error = NULL;
  TrcFilterPlace mistake;

  if (texts == NULL)
    return TRUE;

  if (texts[1] != NULL)
    {
      /* Translators: do not translate the quoted words. */
      trc_complain ("%s", _ ("Give --filter once, and join its parts with “and” or “or”"));
      return FALSE;
    }

  loading->filter_text = g_utf8_make_valid (texts[0], -1);
  loading->filter = trc_filter_parse (loading->filter_text, &mistake, &error);

  if (loading->filter == NULL)
    point_at_mistake (loading->filter_text, mistake, error);
  else if (trc_filter_is_blank (loading->filter))
    g_clear_pointer (&loading->filter, trc_filter_unref);

  return error == NULL;
}

static TrcExitStatus
make_selection (TrcRequest *request, const Loading *loading)
{
  const TrcModel *model = request->model;
  g_autoptr (GError) error = NULL;
  TrcFilterPlace mistake;

  request->selection.range = trc_range_resolve (
      loading->relative_range, trc_model_has_time (model) ? model->time.begin_ns : 0);
  if (!trc_model_has_time (model) && model->marks.store->n_events > 0 &&
      !trc_range_equal (request->selection.range, TRC_RANGE_ALL))
    trc_complain ("%s", _ ("The trace has no times, so --begin and --end select nothing"));
  if (loading->filter != NULL)
    request->selection.matches =
        trc_filter_apply (loading->filter, model, loading->filtered, NULL, NULL, &mistake, &error);
  if (error == NULL)
    return TRC_EXIT_DONE;

  point_at_mistake (loading->filter_text, mistake, error);
  return TRC_EXIT_USAGE;
}

TrcExitStatus
trc_request_load (TrcRequest *self, char **paths)
{
  TrcExitStatus status = load_request (self, paths, self->loading);

  return status == TRC_EXIT_DONE ? make_selection (self, self->loading) : status;
}

static void
report_unnamed (const TrcRequest *request)
{
  if (request->document != NULL)
    trc_complain_of_unnamed (request->model, request->loading->downloads_symbols);
}

void
trc_request_clear (TrcRequest *self)
{
  report_unnamed (self);
  trc_selection_clear (&self->selection);
  g_clear_object (&self->document);
}

static TrcExitStatus
load_and_run (const TrcCommand *self, TrcRequest request, char **paths)
{
  TrcExitStatus status = self->n_traces > 0 ? TRC_EXIT_DONE : trc_request_load (&request, paths);

  if (status == TRC_EXIT_DONE)
    status = self->run (&request);

  /* The program ends next, and the system takes a huge document back faster than it can be freed.
   * A sanitizer has to see it freed. */
  if (TRC_IS_SANITIZED)
    trc_request_clear (&request);
  else
    report_unnamed (&request);

  return status;
}

static gboolean
check_usage (const TrcCommand *self, const TrcRequest *request, const Loading *loading)
{
  guint n_given = request->arguments != NULL ? g_strv_length (request->arguments) : 0;

  if (request->json && request->csv)
    trc_complain ("%s", _ ("Choose either --json or --csv"));
  else if (self->n_traces > 0 && loading->offsets != NULL)
    trc_complain ("%s", _ ("--offset is for traces that are merged, and these are not"));
  else if (self->n_traces > 0 ? n_given == self->n_arguments + self->n_traces
                              : n_given > self->n_arguments)
    return TRUE;
  else if (self->usage != NULL)
    /* Translators: the command, and its arguments. */
    trc_complain (_ ("Usage: %s [OPTION…] %s"), g_get_prgname (), _ (self->usage));
  else
    trc_complain (_ ("Name a trace to read; see “%s --help”"), g_get_prgname ());

  return FALSE;
}

TrcExitStatus
trc_command_execute (const TrcCommand *self, int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autofree char *program = g_strconcat ("tracery-cli ", self->name, NULL);
  g_autoptr (GError) error = NULL;
  g_autofree char *begin = NULL;
  g_autofree char *end = NULL;
  g_auto (GStrv) filters = NULL;
  g_auto (GStrv) arguments = NULL;
  g_auto (Loading) loading = { .filtered = self->filtered != 0 ? self->filtered : TRC_FILTER_ALL };
  TrcRequest request = { .loading = &loading };
  const GOptionEntry options[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &request.json, N_ ("Print JSON instead of a table"), NULL },
    { "csv", 0, 0, G_OPTION_ARG_NONE, &request.csv, N_ ("Print CSV instead of a table"), NULL },
    { "begin", 0, 0, G_OPTION_ARG_STRING, &begin,
      /* Translators: keep the decimal point and the units. */
      N_ ("Leave out what lies before this time from the start, such as 1.5s"), N_ ("TIME") },
    { "end", 0, 0, G_OPTION_ARG_STRING, &end, N_ ("Leave out what lies after this time"),
      N_ ("TIME") },
    { "filter", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &filters,
      /* Translators: do not translate the quoted filter. */
      N_ ("Keep only what matches, as in “name:layout dur>2ms”"), N_ ("EXPRESSION") },
    { "rules", 0, 0, G_OPTION_ARG_FILENAME, &loading.rules_path,
      N_ ("Pair events and plot fields as this file says"), N_ ("FILE") },
    { "offset", 0, 0, G_OPTION_ARG_STRING_ARRAY, &loading.offsets,
      /* Translators: keep the decimal point and the units. */
      N_ ("Move the Nth trace in time, as in 2=-1.5s"), N_ ("N=TIME") },
    { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &loading.symbol_folders,
      N_ ("Also look for programs and debug files in this folder"), N_ ("FOLDER") },
    { "download-symbols", 0, 0, G_OPTION_ARG_NONE, &loading.downloads_symbols,
      N_ ("Ask the servers in DEBUGINFOD_URLS for missing function names"), NULL },
    { "strict", 0, 0, G_OPTION_ARG_NONE, &loading.strict, N_ ("Fail if a trace is damaged"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments, NULL,
      self->usage != NULL ? self->usage : N_ ("TRACE…") },
    { NULL },
  };

  g_set_prgname (program);
  g_option_context_set_summary (context, _ (self->summary));
  g_option_context_add_main_entries (context, options, GETTEXT_PACKAGE);
  if (self->options != NULL)
    g_option_context_add_main_entries (context, self->options, GETTEXT_PACKAGE);

  if (!g_option_context_parse (context, &argc, &argv, &error) ||
      !trc_range_parse (begin, end, &loading.relative_range, &error))
    {
      trc_complain ("%s", error->message);
      return TRC_EXIT_USAGE;
    }

  request.arguments = arguments;
  if (!parse_filter (&loading, filters) || !check_usage (self, &request, &loading) ||
      !trc_apply_symbol_options (loading.symbol_folders, loading.downloads_symbols) ||
      (self->check_options != NULL && !self->check_options ()))
    return TRC_EXIT_USAGE;

  if (self->also_filters_events != NULL && *self->also_filters_events)
    loading.filtered |= TRC_FILTER_EVENTS;

  /* What scripts read has words and numbers for people in it too, such as those of problems. */
  if (request.json || request.csv)
    {
      setlocale (LC_MESSAGES, "C");
      setlocale (LC_NUMERIC, "C");
    }

  trc_exit_on_shortage ();
  return load_and_run (self, request, arguments + self->n_arguments);
}
