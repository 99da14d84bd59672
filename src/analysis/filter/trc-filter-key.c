#include "analysis/filter/trc-filter-key.h"

#include "ir/trc-field-text.h"
#include "ir/trc-tasks.h"

/* Of a structure or array, as text. */
#define MAX_VALUE_CHARS 4096

TrcFilterKey
trc_filter_key_parse (const char *word)
{
  static const char *const names[TRC_ABOUT_FIELD] = {
    [TRC_ABOUT_NAME] = "name",       [TRC_ABOUT_GROUP] = "group", [TRC_ABOUT_PROCESS] = "process",
    [TRC_ABOUT_KIND] = "kind",       [TRC_ABOUT_PID] = "pid",     [TRC_ABOUT_TID] = "tid",
    [TRC_ABOUT_DEPTH] = "depth",     [TRC_ABOUT_DUR] = "dur",     [TRC_ABOUT_TS] = "ts",
    [TRC_ABOUT_MESSAGE] = "message",
  };

  for (TrcFilterKey key = 0; key < TRC_ABOUT_FIELD; key++)
    if (g_ascii_strcasecmp (word, names[key]) == 0)
      return key;

  return TRC_ABOUT_FIELD;
}

static char *
format_id (gint64 id)
{
  return trc_id_is_number (id) ? g_strdup_printf ("%" G_GINT64_FORMAT, id) : NULL;
}

static char *
format_field (const TrcField *field)
{
  if (field == NULL)
    return NULL;

  return field->type == TRC_FIELD_STRING ? g_strdup (field->string)
                                         : trc_field_to_line (field, MAX_VALUE_CHARS);
}

char *
trc_filter_key_dup_value (TrcFilterKey key,
                          const char *path,
                          const TrcModel *model,
                          const TrcMark *mark,
                          TrcEvent *buffer)
{
  switch (key)
    {
    case TRC_ABOUT_NAME:
      return g_strdup (mark->signature->name->text);
    case TRC_ABOUT_GROUP:
      return g_strdup (trc_row_get_name (mark->row));
    case TRC_ABOUT_PROCESS:
      return trc_process_dup_name (mark->row->process);
    case TRC_ABOUT_KIND:
      return g_strdup (trc_mark_kind_get_name (trc_model_get_kind (model, mark->signature)));
    case TRC_ABOUT_PID:
      return format_id (mark->row->process->pid);
    case TRC_ABOUT_TID:
      return format_id (mark->signature->track->tid);
    case TRC_ABOUT_DEPTH:
      return format_id (mark->depth);
    case TRC_ABOUT_DUR:
      return mark->is_open ? NULL : trc_time_to_option (trc_range_get_length (mark->time));
    case TRC_ABOUT_TS:
      return trc_model_has_time (model)
                 ? trc_time_to_option (mark->time.begin_ns - model->time.begin_ns)
                 : NULL;
    case TRC_ABOUT_MESSAGE:
      return g_strdup (trc_model_read_mark_message (model, mark->id, buffer));
    default:
      return format_field (
          trc_field_unwrap (trc_model_read_mark_field (model, mark->id, path, buffer)));
    }
}
