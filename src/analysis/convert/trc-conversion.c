/* Sets a conversion up, runs it, and says how its output differs from what was chosen. */

#include <glib/gi18n.h>

#include "analysis/convert/trc-conversion-private.h"
#include "base/trc-text.h"
#include "document/trc-draft.h"
#include "ir/trc-base-time.h"
#include "ir/trc-same-run.h"

#define HOST_KEY "hostname"

void
trc_conversion_report_free (TrcConversionReport *self)
{
  g_strfreev (self->changes);
  g_strfreev (self->private_parts);
  g_free (self);
}

const TrcSinkFormat *const *
trc_conversion_get_formats (void)
{
  return trc_draft_get_formats ();
}

const TrcSinkFormat *
trc_conversion_suggest_format (TrcDocument *document)
{
  const GPtrArray *sources = trc_document_get_model (document)->marks.store->sources;
  const TrcSinkFormat *const *formats = trc_conversion_get_formats ();

  for (const TrcSinkFormat *const *format = formats; *format != NULL; format++)
    {
      gboolean is_own = TRUE;

      for (guint i = 0; i < sources->len; i++)
        {
          const TrcTrace *trace = ((TrcSource *) sources->pdata[i])->trace;

          is_own &= !trc_trace_offers_samples (trace) &&
                    g_str_equal (trace->outermost->source->format->name, (*format)->name);
        }

      if (is_own)
        return *format;
    }

  return formats[0];
}

static GPtrArray *
list_outermost_traces (const TrcStore *store)
{
  GPtrArray *traces = g_ptr_array_new ();

  for (guint i = 0; i < store->sources->len; i++)
    {
      TrcTrace *trace = ((const TrcSource *) store->sources->pdata[i])->trace;

      if (trace->outermost == trace)
        g_ptr_array_add (traces, trace);
    }

  return traces;
}

/* Traces of one machine share their processes, so a number stands in for the machine's name. */
static void
number_host (const GPtrArray *traces, guint index, TrcAttributes *environment)
{
  GVariant *host =
      trc_attributes_lookup (&((const TrcTrace *) traces->pdata[index])->environment, HOST_KEY);

  for (guint i = 0; host != NULL && traces->len > 1; i++)
    {
      GVariant *other =
          trc_attributes_lookup (&((const TrcTrace *) traces->pdata[i])->environment, HOST_KEY);

      if (other != NULL && g_variant_equal (host, other))
        {
          trc_attributes_set (environment, HOST_KEY,
                              g_variant_new_take_string (g_strdup_printf ("host-%u", i + 1)));
          return;
        }
    }
}

static void
fill_environment (TrcFileSink *sink, guint index)
{
  const TrcAttributes *from = &((const TrcTrace *) sink->traces->pdata[index])->environment;
  TrcAttributes *to = &sink->environments[index];

  for (guint i = 0; i < trc_attributes_get_length (from) && !sink->omits_private; i++)
    trc_attributes_set (to, trc_attributes_get (from, i)->name,
                        trc_attributes_get (from, i)->value);

  if (!sink->omits_private)
    return;

  /* Translators: what an excerpt leaves out. A colon and a count follow. */
  trc_file_sink_withhold (sink, N_ ("Entries of the trace’s environment"),
                          trc_copy_shareable_environment (to, from));
  if (sink->format->add_mark == NULL)
    number_host (sink->traces, index, to);
}

static void
write_output (const TrcConversion *self, TrcFileSink *sink, GCancellable *cancellable)
{
  const TrcModel *model = trc_document_get_model (self->document);
  g_auto (TrcChoice) choice = { 0 };
  g_autoptr (TrcFrames) frames = NULL;
  g_autofree char *statement = NULL;

  trc_choice_init (&choice, self, cancellable);
  frames = trc_conversion_find_frames (self, &choice, cancellable);
  sink->begin_ns = choice.begin_ns;
  sink->settles_events =
      self->format->add_mark == NULL && choice.is_partial && trc_model_has_ruled_parts (model);

  if (frames != NULL || choice.is_partial)
    statement = trc_conversion_state_frames (frames, &choice);

  for (guint i = 0; i < sink->traces->len; i++)
    {
      TrcAttributes *environment = &sink->environments[i];

      fill_environment (sink, i);
      if (statement != NULL &&
          (*statement != '\0' ||
           trc_attributes_lookup (environment, TRC_FRAME_STATEMENT_KEY) != NULL))
        trc_attributes_set (environment, TRC_FRAME_STATEMENT_KEY, g_variant_new_string (statement));
    }

  trc_file_sink_withhold (sink, N_ ("Records that are not on the timeline, such as embedded files"),
                          choice.n_private_events);
  trc_file_sink_withhold (sink, N_ ("Marks of a state dump"), choice.n_dump_marks);

  trc_conversion_feed (self, &choice, sink, cancellable);
  if (frames != NULL && sink->error == NULL)
    trc_conversion_check_frames (self, frames, &choice, sink, cancellable);
}

static GStrv
describe_omissions (const TrcFileSink *sink, gboolean are_private)
{
  g_autoptr (GStrvBuilder) lines = g_strv_builder_new ();

  if (sink->is_damaged && !are_private)
    g_strv_builder_add (lines, _ ("The trace is damaged or unfinished, and the copy says so"));

  for (guint i = 0; i < sink->omissions->len; i++)
    {
      const TrcOmission *omission = &g_array_index (sink->omissions, TrcOmission, i);
      g_autofree char *count = trc_format_count (omission->count);
      g_autofree char *line = g_strdup_printf ("%s: %s", _ (omission->description), count);

      if (omission->is_private == are_private)
        g_strv_builder_add (lines, line);
    }

  return g_strv_builder_end (lines);
}

TrcConversionReport *
trc_conversion_run (const TrcConversion *self, GCancellable *cancellable, GError **error)
{
  const TrcStore *store = trc_document_get_model (self->document)->marks.store;
  g_autoptr (GArray) omissions = g_array_new (FALSE, FALSE, sizeof (TrcOmission));
  g_autoptr (GPtrArray) traces = list_outermost_traces (store);
  g_autofree TrcFileSink *sink = g_malloc0 (self->format->size);
  g_auto (TrcDraft) draft = { 0 };
  TrcConversionReport *report;

  if (!trc_draft_begin (&draft, self->path, self->format, self->document, error))
    return NULL;

  *sink = (TrcFileSink){
    .format = self->format,
    .path = draft.path,
    .store = store,
    .traces = traces,
    .environments = g_new0 (TrcAttributes, traces->len + 1),
    .base_time_ns = trc_find_base_time ((TrcSource **) store->sources->pdata, store->sources->len),
    .omits_private = self->omits_private,
    .is_damaged = trc_document_is_growing (self->document) ||
                  trc_problems_has_damage (trc_document_get_problems (self->document)),
    .omissions = omissions,
    .profile = trc_profile_new (store, trc_document_get_model (self->document)->roles),
  };
  write_output (self, sink, cancellable);
  trc_file_sink_clear (sink);

  if (sink->error != NULL)
    {
      g_propagate_error (error, sink->error);
      return NULL;
    }

  if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
      !trc_draft_commit (&draft, self->format, error))
    return NULL;

  report = g_new (TrcConversionReport, 1);
  *report =
      (TrcConversionReport){ describe_omissions (sink, FALSE), describe_omissions (sink, TRUE) };
  return report;
}
