#include "document/trc-loader.h"

#include <glib/gi18n.h>

#include "base/trc-mapping.h"
#include "base/trc-self-marks.h"
#include "document/trc-fingerprint.h"
#include "document/trc-follower.h"
#include "document/trc-growing-file.h"
#include "document/trc-start.h"
#include "document/trc-unpack.h"
#include "formats/trc-formats.h"
#include "ir/trc-base-time.h"
#include "ir/trc-same-run.h"

/* Enough of any file that can be followed to open it. */
#define HEADER_SIZE 256

struct _TrcLoader
{
  GObject parent_instance;

  GPtrArray *parts;
  TrcRules *rules;
  TrcDocument *earlier; /* If its events can serve again. */
  TrcProgress progress;
  gboolean may_follow;
  gboolean awaits_header;
  gsize start_size; /* 0 for the whole. */
  TrcFollower *follower;
};

G_DEFINE_FINAL_TYPE (TrcLoader, trc_loader, G_TYPE_OBJECT)

static void
trc_loader_finalize (GObject *object)
{
  TrcLoader *self = TRC_LOADER (object);

  g_ptr_array_unref (self->parts);
  g_clear_pointer (&self->rules, trc_rules_unref);
  g_clear_pointer (&self->follower, trc_follower_unref);
  g_clear_object (&self->earlier);

  G_OBJECT_CLASS (trc_loader_parent_class)->finalize (object);
}

static void
trc_loader_class_init (TrcLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_loader_finalize;
}

static void
trc_loader_init (TrcLoader *self)
{
  self->parts = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_part_free);
}

TrcLoader *
trc_loader_new (GFile *const *files, guint n_files)
{
  TrcLoader *self;

  g_return_val_if_fail (n_files > 0, NULL);

  self = g_object_new (TRC_TYPE_LOADER, NULL);
  for (guint i = 0; i < n_files; i++)
    trc_loader_add_file (self, files[i]);

  return self;
}

TrcLoader *
trc_loader_new_from_document (TrcDocument *document)
{
  TrcLoader *self = g_object_new (TRC_TYPE_LOADER, NULL);
  const GPtrArray *parts = trc_document_get_parts (document);

  for (guint i = 0; i < parts->len; i++)
    g_ptr_array_add (self->parts, trc_part_new (((TrcPart *) parts->pdata[i])->file,
                                                ((TrcPart *) parts->pdata[i])->offset_ns));

  self->rules = trc_rules_ref (trc_document_get_model (document)->rules);
  self->earlier = g_object_ref (document);
  return self;
}

void
trc_loader_add_file (TrcLoader *self, GFile *file)
{
  g_ptr_array_add (self->parts, trc_part_new (file, 0));
  g_clear_object (&self->earlier);
}

void
trc_loader_set_offset (TrcLoader *self, guint file_index, gint64 offset_ns)
{
  g_return_if_fail (file_index < self->parts->len);

  ((TrcPart *) self->parts->pdata[file_index])->offset_ns = offset_ns;
  g_clear_object (&self->earlier);
}

void
trc_loader_set_rules (TrcLoader *self, TrcRules *rules)
{
  g_clear_pointer (&self->rules, trc_rules_unref);
  self->rules = trc_rules_ref (rules);
}

void
trc_loader_allow_following (TrcLoader *self)
{
  self->may_follow = TRUE;
}

void
trc_loader_await_header (TrcLoader *self)
{
  self->awaits_header = TRUE;
}

TrcLoader *
trc_loader_new_for_start (TrcLoader *self, gsize size)
{
  TrcLoader *start;

  if (self->earlier != NULL || self->awaits_header)
    return NULL;

  start = trc_loader_new (&((TrcPart *) self->parts->pdata[0])->file, 1);
  start->start_size = size;
  if (self->rules != NULL)
    trc_loader_set_rules (start, self->rules);
  return start;
}

char *
trc_loader_dup_title (TrcLoader *self)
{
  g_autofree char *first = NULL;
  guint n_more;

  g_return_val_if_fail (TRC_IS_LOADER (self), NULL);

  first = g_strdup (((TrcPart *) self->parts->pdata[0])->name);
  n_more = self->parts->len - 1;
  if (n_more == 0)
    return g_steal_pointer (&first);

  /* Translators: the title of merged traces; %s is the name of the first file. */
  return g_strdup_printf (ngettext ("%s and %'u more", "%s and %'u more", n_more), first, n_more);
}

TrcProgress *
trc_loader_get_progress (TrcLoader *self)
{
  g_return_val_if_fail (TRC_IS_LOADER (self), NULL);

  return &self->progress;
}

/* Damage says more than a notice does. Returns NULL if there is neither. */
static const TrcProblem *
find_cause (const TrcProblems *faults)
{
  for (guint i = 0; i < trc_problems_get_length (faults); i++)
    if (!trc_problems_get (faults, i)->is_notice)
      return trc_problems_get (faults, i);

  return trc_problems_get_length (faults) > 0 ? trc_problems_get (faults, 0) : NULL;
}

/* Says why none of @inputs is a trace. @faults is what went wrong in unpacking or opening them. */
static void
explain_refusal (const TrcPart *part,
                 const GPtrArray *inputs,
                 const TrcProblems *faults,
                 GError **error)
{
  const char *reason = _ ("This is not a trace in a format that Tracery reads");
  const TrcProblem *cause = find_cause (faults);
  const char *name = cause != NULL ? cause->file : part->name;

  if (cause != NULL)
    reason = cause->description;
  else if (inputs->len == 0 || g_file_query_file_type (part->file, G_FILE_QUERY_INFO_NONE, NULL) ==
                                   G_FILE_TYPE_DIRECTORY)
    reason = _ ("The folder holds no trace in a format that Tracery reads");
  else if (inputs->len > 1)
    reason = _ ("The archive holds no trace in a format that Tracery reads");
  else if (g_bytes_get_size (((const TrcInput *) inputs->pdata[0])->bytes) == 0)
    reason = _ ("The file is empty");

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s: %s", name, reason);
}

/* A trace saved among the streams of a folder is none of them. A stream without a magic number may
 * look like anything, but has no suffix. */
static gboolean
is_separate_trace (const TrcInput *input)
{
  g_autofree char *name = g_path_get_basename (input->name);
  const TrcFormat *format = strchr (name, '.') != NULL ? trc_formats_recognise (input) : NULL;

  return format != NULL && format->open != NULL;
}

/* One bad trace in an archive or folder does not cost the others. */
static void
open_sources (const GPtrArray *inputs, GPtrArray *sources, TrcProblems *faults)
{
  TRC_MARK_BLOCK ("Open");
  g_autoptr (GPtrArray) folder_formats = g_ptr_array_new ();
  g_autoptr (GPtrArray) of_folders = g_ptr_array_new ();

  for (guint i = 0; i < inputs->len; i++)
    if (!is_separate_trace (inputs->pdata[i]))
      g_ptr_array_add (of_folders, inputs->pdata[i]);

  for (guint i = 0; i < inputs->len; i++)
    {
      const TrcInput *input = inputs->pdata[i];
      const TrcFormat *format = trc_formats_recognise (input);
      g_autoptr (GError) error = NULL;
      TrcSource *source =
          format != NULL && format->open != NULL ? format->open (input, &error) : NULL;

      if (source != NULL)
        g_ptr_array_add (sources, source);
      else if (error != NULL && g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        trc_problems_add_notice (faults, input->name, error->message, TRC_OFFSET_NONE);
      else if (error != NULL)
        trc_problems_add (faults, input->name, error->message, TRC_OFFSET_NONE, 0);
      else if (format != NULL && !g_ptr_array_find (folder_formats, format, NULL))
        {
          g_ptr_array_add (folder_formats, (gpointer) format);
          format->open_folders (of_folders, sources, faults);
        }
    }
}

/* A trace that is a folder may have files of any kind, such as an index. */
static void
report_unknown_inputs (const TrcPart *part, const GPtrArray *inputs, TrcProblems *faults)
{
  g_autoptr (GHashTable) folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < inputs->len; i++)
    if (trc_formats_is_folder_part (inputs->pdata[i]))
      g_hash_table_add (folders, g_path_get_dirname (((const TrcInput *) inputs->pdata[i])->name));

  for (guint i = 0; i < inputs->len; i++)
    {
      const TrcInput *input = inputs->pdata[i];

      if (trc_formats_recognise (input) == NULL && g_bytes_get_size (input->bytes) > 0 &&
          !trc_is_part_of_any (input->name, folders))
        g_ptr_array_add (names, input->name);
    }

  trc_report_unknown_files (faults, part->name, names);
}

/* Adds the traces that lie inside @source. One level is enough for every producer. */
static void
read_source (TrcSource *source, GPtrArray *sources, TrcIntake *intake)
{
  g_autoptr (GPtrArray) embedded = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_input_free);
  guint first = sources->len, first_segment = intake->segments->len;

  intake->embedded = embedded;
  intake->late_segment = NULL;
  source->format->read (source, intake);
  trc_move_to_shared_clock (source, sources, intake->segments, first_segment);
  intake->embedded = NULL;
  if (embedded->len == 0)
    return;

  if (source->trace->outermost == source->trace)
    open_sources (embedded, sources, intake->problems);
  else
    trc_problems_add (intake->problems, source->trace->name,
                      _ ("A trace inside this embedded one was left out"), TRC_OFFSET_NONE, 0);

  for (guint i = first; i < sources->len; i++)
    ((TrcSource *) sources->pdata[i])->trace->outermost = source->trace;
}

static void
read_sources (const GPtrArray *inputs, GPtrArray *sources, guint first, TrcIntake *intake)
{
  TRC_MARK_BLOCK ("Read");
  guint64 size = 0;

  for (guint i = 0; i < inputs->len; i++)
    size += g_bytes_get_size (((const TrcInput *) inputs->pdata[i])->bytes);
  trc_progress_begin_stage (intake->progress, TRC_STAGE_READING, size);

  for (guint i = first; i < sources->len && !g_cancellable_is_cancelled (intake->cancellable); i++)
    read_source (sources->pdata[i], sources, intake);

  for (guint i = 0; i < inputs->len; i++)
    {
      const TrcInput *input = inputs->pdata[i];

      if (trc_mapping_is_stale (input->bytes))
        trc_problems_add (intake->problems, input->name,
                          _ ("The file became shorter while it was read"), TRC_OFFSET_NONE, 0);
    }
}

typedef struct
{
  TrcIntake intake; /* With problems of its own, which are to follow those of unpacking. */
  GPtrArray *sources;
} EarlyReading;

static void
read_early (const TrcInput *beginning, TrcArrival *arrival, gpointer user_data)
{
  TRC_MARK_BLOCK ("Read");
  EarlyReading *self = user_data;
  const TrcFormat *format = trc_formats_recognise (beginning);
  TrcSource *source =
      format != NULL && format->can_read_early != NULL && format->can_read_early (beginning)
          ? format->open (beginning, NULL)
          : NULL;
  guint first = self->sources->len;

  if (source == NULL)
    return;

  g_ptr_array_add (self->sources, source);
  for (guint i = first;
       i < self->sources->len && !g_cancellable_is_cancelled (self->intake.cancellable); i++)
    {
      self->intake.arrival = i == first ? arrival : NULL;
      read_source (self->sources->pdata[i], self->sources, &self->intake);
    }
}

static gboolean
read_file (TrcLoader *self, TrcPart *part, TrcIntake *intake, GPtrArray *sources, GError **error)
{
  const char *name = part->name;
  g_autoptr (TrcProblems) faults = trc_problems_new ();
  g_autoptr (TrcProblems) early_problems = trc_problems_new ();
  g_autoptr (GPtrArray) inputs = NULL;
  EarlyReading early = { *intake, sources };
  guint first = sources->len;

  early.intake.problems = early_problems;
  inputs = self->start_size > 0
               ? trc_unpack_start (part->file, name, self->start_size, intake->cancellable, error)
               : trc_unpack_file (
                     part->file, name,
                     (TrcUnpackOptions){ .early_reader = &(TrcEarlyReader){ read_early, &early } },
                     faults, intake->progress, intake->cancellable, error);
  if (inputs == NULL)
    {
      g_prefix_error (error, "%s: ", name);
      return FALSE;
    }

  if (sources->len > first)
    {
      trc_part_identify (part, inputs);
      trc_problems_merge (intake->problems, faults);
      trc_problems_merge (intake->problems, early_problems);
      return !g_cancellable_set_error_if_cancelled (intake->cancellable, error);
    }

  open_sources (inputs, sources, faults);
  if (sources->len == first)
    {
      explain_refusal (part, inputs, faults, error);
      return FALSE;
    }

  if (inputs->len > 1)
    report_unknown_inputs (part, inputs, faults);
  if (self->may_follow && self->parts->len == 1 && part->offset_ns == 0 && inputs->len == 1)
    self->follower = trc_follower_new (part->file, inputs->pdata[0], sources->pdata[0]);
  if (self->follower != NULL)
    trc_follower_prepare (self->follower, intake);

  trc_part_identify (part, inputs);
  trc_problems_merge (intake->problems, faults);
  read_sources (inputs, sources, first, intake);
  if (intake->failure != NULL)
    {
      g_propagate_prefixed_error (error, intake->failure, "%s: ", name);
      return FALSE;
    }

  return !g_cancellable_set_error_if_cancelled (intake->cancellable, error);
}

static gboolean
read_part (TrcLoader *self, TrcPart *part, TrcIntake *intake, GPtrArray *sources, GError **error)
{
  guint first_segment = intake->segments->len;

  part->first_source = sources->len;
  if (!read_file (self, part, intake, sources, error))
    return FALSE;
  part->n_sources = sources->len - part->first_source;

  for (guint i = first_segment; i < intake->segments->len && part->offset_ns != 0; i++)
    trc_segment_shift (intake->segments->pdata[i], part->offset_ns);

  for (guint i = part->first_source; i < sources->len; i++)
    trc_trace_shift (((TrcSource *) sources->pdata[i])->trace, part->offset_ns);

  return TRUE;
}

static TrcDocument *
derive (TrcLoader *self,
        TrcStore *store,
        TrcRoleTable *roles,
        const TrcProblems *problems,
        GPtrArray *parts,
        GCancellable *cancellable,
        GError **error)
{
  TRC_MARK_BLOCK ("Derive");
  TrcModel *model = trc_model_derive (store, roles, self->rules, &self->progress, cancellable);
  TrcFollower *follower =
      self->earlier != NULL ? trc_document_get_follower (self->earlier) : self->follower;
  TrcDocument *document;
  TrcProblems *copy;

  if (model == NULL)
    {
      g_cancellable_set_error_if_cancelled (cancellable, error);
      return NULL;
    }

  copy = trc_problems_new ();
  if (self->earlier != NULL)
    trc_problems_merge_except (copy, problems, trc_document_get_model (self->earlier)->problems);
  else
    trc_problems_merge (copy, problems);
  trc_problems_merge (copy, model->problems);

  document = trc_document_new (model, copy, g_ptr_array_ref (parts));
  if (self->start_size > 0)
    trc_document_set_partial (document);
  if (follower != NULL)
    trc_document_set_follower (document, follower,
                               self->earlier != NULL ? trc_document_is_growing (self->earlier)
                                                     : trc_follower_is_growing (follower));
  return document;
}

TrcDocument *
trc_loader_load (TrcLoader *self, GCancellable *cancellable, GError **error)
{
  TRC_MARK_BLOCK ("Load");
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_source_free);
  g_autoptr (GPtrArray) segments =
      g_ptr_array_new_with_free_func ((GDestroyNotify) trc_segment_free);
  g_autoptr (TrcCatalog) catalog = trc_catalog_new ();
  g_autoptr (TrcRoleTable) roles = trc_role_table_new ();
  g_autoptr (TrcProblems) problems = trc_problems_new ();
  g_autoptr (TrcStore) store = NULL;

  g_return_val_if_fail (TRC_IS_LOADER (self), NULL);

  if (self->earlier != NULL)
    {
      TrcModel *model = trc_document_get_model (self->earlier);

      return derive (self, model->marks.store, model->roles,
                     trc_document_get_problems (self->earlier),
                     trc_document_get_parts (self->earlier), cancellable, error);
    }

  g_clear_pointer (&self->follower, trc_follower_unref);
  if (self->awaits_header)
    trc_wait_for_file (((TrcPart *) self->parts->pdata[0])->file, HEADER_SIZE, cancellable);

  for (guint i = 0; i < self->parts->len; i++)
    if (!read_part (self, self->parts->pdata[i],
                    &(TrcIntake){ catalog, roles, segments, problems, &self->progress, cancellable,
                                  .start_size = self->start_size },
                    sources, error))
      return NULL;

  store = trc_store_new (NULL, catalog, sources, segments, error);
  if (store != NULL)
    trc_join_same_runs (store, roles, problems);
  if (store != NULL && self->follower != NULL)
    trc_follower_begin (self->follower, store, problems);

  return store != NULL ? derive (self, store, roles, problems, self->parts, cancellable, error)
                       : NULL;
}

static void
load_in_thread (GTask *task, gpointer loader, gpointer task_data, GCancellable *cancellable)
{
  GError *error = NULL;
  TrcDocument *document = trc_loader_load (loader, cancellable, &error);

  if (document != NULL)
    g_task_return_pointer (task, document, g_object_unref);
  else
    g_task_return_error (task, error);
}

void
trc_loader_load_async (TrcLoader *self,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback,
                       gpointer user_data)
{
  g_autoptr (GTask) task = NULL;

  g_return_if_fail (TRC_IS_LOADER (self));

  task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_source_tag (task, trc_loader_load_async);
  g_task_run_in_thread (task, load_in_thread);
}

TrcDocument *
trc_loader_load_finish (TrcLoader *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
