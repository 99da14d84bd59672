#include <glib/gi18n.h>

#include "analysis/filter/trc-filter.h"
#include "analysis/trc-listing.h"
#include "base/trc-debug-files.h"
#include "document/trc-loader.h"
#include "libtracery/tracery-private.h"

/**
 * TraceryDocument:
 *
 * One or more traces on one time axis. It never changes, and any thread may read it.
 */
struct _TraceryDocument
{
  GObject parent_instance;
  TrcDocument *document;
  TrcModel *model;
};

static void
tracery_document_clear (TraceryDocument *self)
{
  g_clear_object (&self->document);
}

G_DEFINE_FINAL_TYPE (TraceryDocument, tracery_document, G_TYPE_OBJECT)
TRC_DEFINE_WRAPPER (TraceryDocument, tracery_document)

/* One that was made with g_object_new() holds nothing. */
#define IS_OPEN(self) (TRACERY_IS_DOCUMENT (self) && (self)->document != NULL)

/**
 * tracery_add_symbol_folder:
 * @path: (type filename): a folder with programs or debug files
 *
 * Documents that are opened afterwards also look there to name their functions: by build id, or
 * else by file name.
 */
void
tracery_add_symbol_folder (const char *path)
{
  g_return_if_fail (path != NULL);

  trc_add_symbol_folder (path);
}

/**
 * tracery_document_open: (constructor)
 * @paths: (array zero-terminated=1) (element-type filename): files, folders or archives
 * @cancellable: (nullable): to stop the load from another thread
 * @error: for a path that cannot be read or holds no trace
 *
 * Loads traces of any format and merges them. Damage is no error: see
 * tracery_document_dup_problems().
 *
 * Returns: (transfer full): the document
 */
TraceryDocument *
tracery_document_open (const char *const *paths, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (TrcLoader) loader = NULL;
  TrcDocument *document;
  TraceryDocument *self;

  g_return_val_if_fail (paths != NULL, NULL);

  for (; *paths != NULL; paths++)
    g_ptr_array_add (files, g_file_new_for_path (*paths));

  if (files->len == 0)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                           _ ("No trace was named"));
      return NULL;
    }

  loader = trc_loader_new ((GFile **) files->pdata, files->len);
  document = trc_loader_load (loader, cancellable, error);
  if (document == NULL)
    return NULL;

  self = g_object_new (TRACERY_TYPE_DOCUMENT, NULL);
  self->document = document;
  self->model = trc_document_get_model (document);
  return self;
}

/**
 * tracery_document_get_begin:
 * @self: a document
 *
 * Returns: its earliest time, or 0 if no event has one
 */
gint64
tracery_document_get_begin (TraceryDocument *self)
{
  g_return_val_if_fail (IS_OPEN (self), 0);

  return trc_model_has_time (self->model) ? self->model->time.begin_ns : 0;
}

/**
 * tracery_document_get_end:
 * @self: a document
 *
 * Returns: its latest time, or 0 if no event has one
 */
gint64
tracery_document_get_end (TraceryDocument *self)
{
  g_return_val_if_fail (IS_OPEN (self), 0);

  return trc_model_has_time (self->model) ? self->model->time.end_ns : 0;
}

/**
 * tracery_document_dup_problems:
 * @self: a document
 *
 * Returns: (transfer full): a line for people on each kind of fault in the files
 */
char **
tracery_document_dup_problems (TraceryDocument *self)
{
  const TrcProblems *problems;
  char **lines;

  g_return_val_if_fail (IS_OPEN (self), NULL);

  problems = trc_document_get_problems (self->document);
  lines = g_new0 (char *, trc_problems_get_length (problems) + 1);
  for (guint i = 0; i < trc_problems_get_length (problems); i++)
    lines[i] = trc_problem_to_string (trc_problems_get (problems, i));

  return lines;
}

/* Selects what the filter @text keeps, or everything if that is NULL. */
static gboolean
make_selection (TraceryDocument *self,
                const char *text,
                TrcFilterTargets targets,
                TrcSelection *selection,
                GCancellable *cancellable,
                GError **error)
{
  TrcFilterPlace mistake;
  g_autoptr (TrcFilter) filter = text != NULL ? trc_filter_parse (text, &mistake, error) : NULL;

  *selection = *TRC_SELECT_ALL;
  if (filter != NULL)
    selection->matches =
        trc_filter_apply (filter, self->model, targets, NULL, cancellable, &mistake, error);

  return text == NULL || selection->matches != NULL;
}

static TraceryList *
list (TraceryDocument *self,
      gboolean of_marks,
      const char *text,
      GCancellable *cancellable,
      GError **error)
{
  g_auto (TrcSelection) selection = { 0 };
  GArray *handles;

  if (!make_selection (self, text, of_marks ? TRC_FILTER_MARKS : TRC_FILTER_EVENTS, &selection,
                       cancellable, error))
    return NULL;

  handles = (of_marks ? trc_list_marks : trc_list_events) (self->model, &selection, TRC_BY_TIME,
                                                           cancellable);
  if (handles == NULL)
    {
      g_cancellable_set_error_if_cancelled (cancellable, error);
      return NULL;
    }

  return trc_wrap_list (self->document, of_marks ? TRACERY_TYPE_MARK : TRACERY_TYPE_EVENT,
                        of_marks ? trc_wrap_mark : trc_wrap_event, handles, handles->len);
}

/**
 * tracery_document_list_events:
 * @self: a document
 * @filter: (nullable): an expression as for `tracery-cli --filter`
 * @cancellable: (nullable): to stop the work from another thread
 * @error: for a mistake in the filter
 *
 * Returns: (transfer full): a #TraceryEvent for each event by time, and then those without one
 */
TraceryList *
tracery_document_list_events (TraceryDocument *self,
                              const char *filter,
                              GCancellable *cancellable,
                              GError **error)
{
  g_return_val_if_fail (IS_OPEN (self), NULL);

  return list (self, FALSE, filter, cancellable, error);
}

/**
 * tracery_document_list_marks:
 * @self: a document
 * @filter: (nullable): an expression as for `tracery-cli --filter`
 * @cancellable: (nullable): to stop the work from another thread
 * @error: for a mistake in the filter
 *
 * Returns: (transfer full): a #TraceryMark for each span and instant by start, the outer first
 */
TraceryList *
tracery_document_list_marks (TraceryDocument *self,
                             const char *filter,
                             GCancellable *cancellable,
                             GError **error)
{
  g_return_val_if_fail (IS_OPEN (self), NULL);

  return list (self, TRUE, filter, cancellable, error);
}

/**
 * tracery_document_list_samples:
 * @self: a document
 * @filter: (nullable): an expression as for `tracery-cli --filter`
 * @cancellable: (nullable): to stop the work from another thread
 * @error: for a mistake in the filter
 *
 * Returns: (transfer full): a #TracerySample for each stack sample by time, and then those without
 *   one
 */
TraceryList *
tracery_document_list_samples (TraceryDocument *self,
                               const char *filter,
                               GCancellable *cancellable,
                               GError **error)
{
  g_auto (TrcSelection) selection = { 0 };
  TraceryList *samples;

  g_return_val_if_fail (IS_OPEN (self), NULL);

  if (!make_selection (self, filter, TRC_FILTER_EVENTS, &selection, cancellable, error))
    return NULL;

  samples = trc_wrap_samples (self->document, &selection, cancellable);
  if (samples == NULL)
    g_cancellable_set_error_if_cancelled (cancellable, error);
  return samples;
}

/**
 * tracery_document_list_threads:
 * @self: a document
 *
 * Returns: (transfer full): a #TraceryThread for each thread
 */
TraceryList *
tracery_document_list_threads (TraceryDocument *self)
{
  g_return_val_if_fail (IS_OPEN (self), NULL);

  return trc_wrap_list (self->document, TRACERY_TYPE_THREAD, trc_wrap_thread, NULL,
                        self->model->threads->len);
}

/**
 * tracery_document_list_flows:
 * @self: a document
 *
 * Returns: (transfer full): a #TraceryFlow for each flow
 */
TraceryList *
tracery_document_list_flows (TraceryDocument *self)
{
  g_return_val_if_fail (IS_OPEN (self), NULL);

  return trc_wrap_list (self->document, TRACERY_TYPE_FLOW, trc_wrap_flow, NULL,
                        self->model->flows->len);
}

/**
 * tracery_document_list_counters:
 * @self: a document
 *
 * Returns: (transfer full): a #TraceryCounter for each counter
 */
TraceryList *
tracery_document_list_counters (TraceryDocument *self)
{
  GArray *rows;

  g_return_val_if_fail (IS_OPEN (self), NULL);

  rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 i = 0; i < self->model->rows->len; i++)
    if (((const TrcRow *) self->model->rows->pdata[i])->type == TRC_ROW_COUNTER)
      g_array_append_val (rows, i);

  return trc_wrap_list (self->document, TRACERY_TYPE_COUNTER, trc_wrap_counter, rows, rows->len);
}

/**
 * tracery_document_list_frame_sources:
 * @self: a document
 * @mark: (nullable): the name of the marks to take as frames, instead of finding them
 * @cancellable: (nullable): to stop the work from another thread
 * @error: for a cancellation
 *
 * Returns: (transfer full): a #TraceryFrameSource for each sequence of frames, the best first
 */
TraceryList *
tracery_document_list_frame_sources (TraceryDocument *self,
                                     const char *mark,
                                     GCancellable *cancellable,
                                     GError **error)
{
  TraceryList *sources;

  g_return_val_if_fail (IS_OPEN (self), NULL);

  sources = trc_wrap_frame_sources (self->model, mark, cancellable);
  if (sources == NULL)
    g_cancellable_set_error_if_cancelled (cancellable, error);

  return sources;
}
