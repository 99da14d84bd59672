#include "analysis/findings/trc-recording.h"

#include <glib/gi18n.h>

#include "analysis/convert/trc-conversion-private.h"
#include "analysis/findings/trc-findings-private.h"
#include "base/trc-text.h"
#include "ir/trc-source.h"
#include "model/derive/trc-started-program.h"

static void
clear_fact (gpointer fact)
{
  g_free (((TrcRecordingFact *) fact)->value);
}

/* Takes over @value, which may be NULL. */
static void
add_fact (GArray *facts, const char *key, const char *title, char *value)
{
  if (value != NULL && *value != '\0')
    g_array_append_vals (facts, &(TrcRecordingFact){ key, title, value }, 1);
  else
    g_free (value);
}

/* Returns the value of the first of @keys that @trace has, or NULL. */
static const char *
look_up (const TrcTrace *trace, const char *const *keys)
{
  for (; trace != NULL && *keys != NULL; keys++)
    {
      GVariant *value = trc_attributes_lookup (&trace->environment, *keys);

      if (value != NULL && g_variant_is_of_type (value, G_VARIANT_TYPE_STRING))
        return g_variant_get_string (value, NULL);
    }

  return NULL;
}

static char *
dup_system (const TrcTrace *trace)
{
  const char *name = look_up (trace, (const char *[]){ "sysname", "os-name", NULL });
  const char *release = look_up (trace, (const char *[]){ "kernel_release", "os-version", NULL });

  return name != NULL ? g_strjoin (" ", name, release, NULL) : g_strdup (release);
}

static char *
dup_date (const TrcTrace *trace, const TrcModel *model)
{
  /* No machine has been up for 30 years, so a clock that reads so much counts from 1970. */
  static const gint64 least_epoch_s = 946684800;
  const char *stated = look_up (trace, (const char *[]){ "capture_time", "trace_creation_datetime",
                                                         "trace-capture-datetime", "date", NULL });
  g_autoptr (GDateTime) date = stated != NULL ? g_date_time_new_from_iso8601 (stated, NULL) : NULL;

  if (stated == NULL && model->time.begin_ns / TRC_NS_PER_S >= least_epoch_s)
    date = g_date_time_new_from_unix_utc (model->time.begin_ns / TRC_NS_PER_S);

  return date != NULL ? g_date_time_format (
                            date, g_date_time_get_utc_offset (date) == 0 ? "%F %R UTC" : "%F %R %z")
                      : g_strdup (stated);
}

/* A trace of a whole machine is of no one program. */
static const TrcProcess *
find_program (const TrcFindings *findings, const TrcModel *model)
{
  const TrcProcess *process = findings->process != NULL    ? findings->process
                              : model->processes->len == 1 ? model->processes->pdata[0]
                                                           : NULL;

  for (guint i = 0; i < findings->findings->len; i++)
    if (trc_findings_get (findings, i)->type == TRC_FINDING_CPU)
      return NULL;

  return process != NULL && process->command_line != NULL ? process : NULL;
}

/* The program that was recorded comes before the one that the findings are about. */
static char *
dup_program (const TrcTrace *trace, const TrcProcess *process)
{
  const char *command = look_up (trace, (const char *[]){ "command_line", NULL });
  char *name = trace != NULL ? trc_trace_dup_started_program (trace) : NULL;

  if (name == NULL && command != NULL)
    name = trc_dup_shareable_process_name (command, TRUE);

  return name == NULL && process != NULL ? trc_process_dup_program (process) : name;
}

static const char *
find_command (const TrcTrace *trace, const TrcProcess *process)
{
  GVariant *stated =
      trace != NULL ? trc_attributes_lookup (&trace->attributes, "command_line") : NULL;

  if (stated != NULL && g_variant_is_of_type (stated, G_VARIANT_TYPE_STRING))
    return g_variant_get_string (stated, NULL);
  if (process != NULL && !process->is_named_by_thread &&
      strpbrk (process->command_line, " /") != NULL)
    return process->command_line;

  return look_up (trace, (const char *[]){ "command_line", NULL });
}

GArray *
trc_list_recording_facts (const TrcFindings *findings, gboolean with_private)
{
  const TrcModel *model = trc_document_get_model (findings->document);
  const GPtrArray *sources = model->marks.store->sources;
  const TrcProcess *process = find_program (findings, model);
  const TrcTrace *trace = sources->len > 0 ? ((TrcSource *) sources->pdata[0])->trace : NULL;
  GArray *facts = g_array_new (FALSE, FALSE, sizeof (TrcRecordingFact));
  guint64 n_discarded = trc_document_count_discarded_events (findings->document, TRC_RANGE_ALL);

  g_array_set_clear_func (facts, clear_fact);
  add_fact (facts, "program", _ ("Program"), dup_program (trace, process));
  if (with_private)
    add_fact (facts, "command", _ ("Command"), g_strdup (find_command (trace, process)));
  if (with_private)
    add_fact (facts, "machine", _ ("Machine"),
              g_strdup (look_up (trace, (const char *[]){ "hostname", "host_name", NULL })));

  add_fact (facts, "system", _ ("System"), dup_system (trace));
  add_fact (facts, "date", _ ("Date"), dup_date (trace, model));
  if (trc_model_has_time (model))
    add_fact (facts, "duration", _ ("Duration"),
              trc_format_duration (trc_range_get_length (model->time)));
  add_fact (facts, "format", _ ("Format"), trc_document_dup_format (findings->document));
  if (n_discarded > 0)
    add_fact (facts, "discarded_events", _ ("Discarded events"), trc_format_count (n_discarded));

  return facts;
}
