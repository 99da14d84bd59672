#include "formats/chrome-json/trc-chrome.h"

#include <glib/gi18n.h>

#include "formats/chrome-json/trc-chrome-search.h"
#include "formats/kit/trc-classes.h"
#include "formats/kit/trc-lines.h"

/* How far in the first event is looked for: of a file whose beginning is lost, and of any JSON. */
#define HEADLESS_REACH 4096
#define REACH (4 << 20)

static const struct
{
  const char *name;
  TrcRole role;
} classes[TRC_CHROME_N_CLASSES] = {
  [TRC_CHROME_COMPLETE] = { "complete", { TRC_ROLE_SPAN } },
  [TRC_CHROME_BEGIN] = { "begin", { TRC_ROLE_BEGIN } },
  [TRC_CHROME_END] = { "end", { TRC_ROLE_END } },
  [TRC_CHROME_INSTANT] = { "instant", { TRC_ROLE_SPAN } },
  [TRC_CHROME_COUNTER] = { "counter", { TRC_ROLE_COUNTER, .value_path = "" } },
  [TRC_CHROME_ASYNC_BEGIN] = { "async begin", { TRC_ROLE_BEGIN, .is_async = TRUE } },
  [TRC_CHROME_ASYNC_END] = { "async end", { TRC_ROLE_END, .is_async = TRUE } },
  [TRC_CHROME_ASYNC_INSTANT] = { "async instant", { TRC_ROLE_SPAN, .is_async = TRUE } },
  [TRC_CHROME_FLOW] = { "flow" },
  [TRC_CHROME_METADATA] = { "metadata" },
  [TRC_CHROME_OTHER] = { "other" },
  [TRC_CHROME_SAMPLE] = { "sample" },
};

void
trc_chrome_set_roles (const TrcChromeSource *self, TrcRoleTable *roles)
{
  for (int i = 0; i < TRC_CHROME_SAMPLE; i++)
    for (guint variant = 0; variant < TRC_CHROME_N_VARIANTS; variant++)
      {
        TrcRole role = classes[i].role;

        role.mark_kind = variant / TRC_CHROME_KIND_UNIT;
        role.message_is_label = (variant & TRC_CHROME_HAS_DETAIL) != 0;
        role.message_path = role.message_is_label ? "detail" : NULL;
        if ((variant & TRC_CHROME_IS_UNFINISHED) != 0)
          role.type = TRC_ROLE_UNFINISHED;
        trc_role_table_set (roles, trc_source_get_class (&self->parent, i), variant, &role);
      }

  for (TrcSampleUnit unit = 0; unit < TRC_N_SAMPLE_UNITS; unit++)
    trc_stack_tree_set_role (roles, trc_source_get_class (&self->parent, TRC_CHROME_SAMPLE), unit,
                             unit);
}

static TrcJsonReader
get_reader (const TrcInput *input)
{
  TrcChars text = trc_get_file_text (input->bytes);

  return (TrcJsonReader){ text.begin, text.end };
}

/* Returns NULL if none begins within @reach. */
static const char *
find_early_event (TrcJsonReader reader, gssize reach)
{
  const char *limit = reader.at + MIN (reach, reader.end - reader.at);
  TrcChromeCredit credit = { reader.at, REACH + 2 * (gint64) (reader.end - reader.at) };
  const char *event = trc_chrome_find_event (reader.at, limit, reader.end, &credit);

  return event < limit ? event : NULL;
}

static gboolean
recognise (const TrcInput *input)
{
  TrcJsonReader reader = get_reader (input);
  char first = trc_json_peek (&reader);
  const char *event;

  if (first == '{' || first == '[')
    {
      TrcJsonReader inside = { reader.at + 1, reader.end };
      char second = trc_json_peek (&inside);

      if (second == '\0' ? inside.at == inside.end : strchr ("{}[]\",-0123456789", second) != NULL)
        return TRUE;
    }

  /* What stands before the event must be text, or this is an archive; and no web page. */
  event = first != '<' ? find_early_event (reader, HEADLESS_REACH) : NULL;
  return event != NULL && g_utf8_validate_len (reader.at, (gsize) (event - reader.at), NULL);
}

/* Whether the list ends, is cut off or nests too deeply before it shows what it is a list of. */
static gboolean
is_blank_list (TrcJsonReader reader)
{
  TrcChromeRecord record;

  for (reader.at++; trc_json_peek_past_commas (&reader) == '{';)
    if (!trc_chrome_record_read (&record, &reader) || record.present != 0)
      return record.is_wrapper || reader.is_too_deep ||
             (reader.has_failed && reader.at == reader.end);

  return reader.at == reader.end || *reader.at == ']';
}

static gboolean
is_devtools_snapshot (TrcJsonReader reader)
{
  TrcJsonValue key, value;

  for (reader.at++; trc_json_next_member (&reader, &key, &value, 0);)
    if (trc_json_is (&key, TRC_CHROME_SNAPSHOT_KEY))
      return TRUE;

  return FALSE;
}

static gboolean
find_form (TrcJsonReader reader, TrcChromeForm *form)
{
  char first = trc_json_peek (&reader);
  TrcJsonReader inside = reader;
  TrcChromeRecord record = { 0 };

  if (first == '{')
    trc_chrome_record_read (&record, &inside);
  if (first == '{' && !record.is_wrapper && !trc_chrome_record_is_event (&record))
    record.is_wrapper = is_devtools_snapshot (reader);

  *form = first == '['        ? TRC_CHROME_IN_ARRAY
          : record.is_wrapper ? TRC_CHROME_IN_OBJECT
                              : TRC_CHROME_IN_SEQUENCE;

  /* Events that are merely somewhere inside another kind of document make no trace. */
  if (first == '{' && !record.is_wrapper && !inside.has_failed && record.present != 0)
    return trc_chrome_record_is_event (&record);

  return record.is_wrapper || (first == '[' && is_blank_list (reader)) ||
         find_early_event (reader, REACH) != NULL;
}

/* A program may print lines of JSON before its trace. Steps over those until one begins. */
static gboolean
find_trace (TrcJsonReader *reader, TrcChromeForm *form)
{
  TrcJsonValue line;

  if (find_form (*reader, form))
    return TRUE;

  for (const char *first = reader->at; reader->at - first < REACH &&
                                       trc_json_peek (reader) == '{' &&
                                       trc_json_read_value (reader, &line, FALSE, 0);)
    {
      TrcJsonReader next = *reader;
      TrcChromeRecord record;

      if (trc_json_peek (&next) != '{')
        return next.at < next.end && find_early_event (next, HEADLESS_REACH) != NULL &&
               find_form (next, form);

      trc_chrome_record_read (&record, &next);
      if (record.is_wrapper || trc_chrome_record_is_event (&record))
        return find_form (*reader, form);
    }

  return FALSE;
}

static gboolean
can_read_early (const TrcInput *beginning)
{
  TrcJsonReader reader = get_reader (beginning);
  TrcChromeRecord record;

  if (trc_json_peek (&reader) != '{')
    return trc_json_peek (&reader) == '[' && find_early_event (reader, REACH) != NULL;

  return trc_chrome_record_read (&record, &reader) ? trc_chrome_record_is_event (&record)
                                                   : record.is_wrapper;
}

static TrcSource *
open_source (const TrcInput *input, GError **error)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new_with_clock ("trace");
  TrcStreamClass *stream_class = trace_class->stream_classes->pdata[0];
  TrcJsonReader reader = get_reader (input);
  TrcChromeSource *self;
  TrcChromeForm form;

  if (!find_trace (&reader, &form))
    {
      g_set_error_literal (
          error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
          _ ("This is JSON, but not a trace: it has no “traceEvents”, and no events with “ph”"));
      return NULL;
    }

  trc_stream_class_set_scope (stream_class, TRC_SCOPE_COMMON_CONTEXT,
                              trc_field_class_new (TRC_FIELD_DYNAMIC));
  for (guint i = 0; i < TRC_CHROME_N_CLASSES; i++)
    trc_stream_class_add_dynamic_class (stream_class, classes[i].name)->is_generic = TRUE;

  self = trc_source_new (&trc_chrome_format, trace_class, input->name, input->bytes);
  self->text = trc_chars_from_bytes (input->bytes).begin;
  self->begin = reader.at;
  self->end = reader.end;
  self->form = form;
  return &self->parent;
}

static void
clear_source (TrcSource *source)
{
  g_clear_pointer (&((TrcChromeSource *) source)->samples, trc_stack_tree_free);
}

const TrcFormat trc_chrome_format = {
  .name = "chrome-json",
  .size = sizeof (TrcChromeSource),
  .locates_by_offset = TRUE,
  .recognise = recognise,
  .open = open_source,
  .read = trc_chrome_scan,
  .can_read_early = can_read_early,
  .decode = trc_chrome_decode,
  .clear = clear_source,
};
