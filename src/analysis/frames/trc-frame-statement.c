#include "analysis/frames/trc-frame-statement.h"

enum
{
  IS_LATE = 1,
  IS_RESPONSE = 2,
  IS_STARTUP = 4,
  IS_FREEZE = 8,
};

/* The numbers that a line begins with. Those before HEAD_BEGIN survive an offset. */
enum
{
  HEAD_FRAMES,
  HEAD_SPAN,
  HEAD_WORK,
  HEAD_BEGIN,
  HEAD_BUDGET,
  HEAD_IS_ASSUMED,
  HEAD_N_SLOW,
  HEAD_LENGTH,
};

enum
{
  SLOW_INDEX,
  SLOW_FLAGS,
  SLOW_LEAD,
  SLOW_DURATION,
  SLOW_LENGTH,
};

static TrcRange
get_mark_time (const TrcFrameSource *self, guint index)
{
  return trc_marks_get_time (&self->analysis->model->marks,
                             trc_frame_source_get_mark (self, index));
}

static void
add_to_head (gint64 *head, const TrcFrameSource *self, guint index)
{
  TrcRange time = get_mark_time (self, index);

  if (head[HEAD_FRAMES]++ == 0)
    head[HEAD_BEGIN] = time.begin_ns;
  head[HEAD_SPAN] = trc_time_add (time.begin_ns, -head[HEAD_BEGIN]);
  if (!trc_frame_source_is_unfinished (self, index))
    head[HEAD_WORK] = trc_time_add (head[HEAD_WORK], trc_range_get_length (time));
}

static void
append_numbers (GString *text, const gint64 *numbers, guint length)
{
  for (guint i = 0; i < length; i++)
    g_string_append_printf (text, "%" G_GINT64_FORMAT " ", numbers[i]);
}

void
trc_frame_source_append_statement (const TrcFrameSource *self,
                                   TrcMarkTest is_kept,
                                   gconstpointer user_data,
                                   GString *statement)
{
  gint64 head[HEAD_LENGTH] = {
    [HEAD_BUDGET] = self->budget_ns, [HEAD_IS_ASSUMED] = self->budget_origin == TRC_BUDGET_ASSUMED
  };
  g_autoptr (GString) slow_frames = g_string_new (NULL);

  if (!trc_frame_source_is_judged (self) || strchr (self->mark->text, '\n') != NULL)
    return;

  for (guint i = 0; i < self->frames->length; i++)
    {
      const TrcSlowFrame *slow;

      if (!is_kept (trc_frame_source_get_mark (self, i), user_data))
        continue;

      slow = trc_frame_source_lookup_slow (self, i);
      if (slow != NULL)
        append_numbers (
            slow_frames,
            (gint64[]){ head[HEAD_FRAMES],
                        (slow->is_late ? IS_LATE : 0) | (slow->is_response ? IS_RESPONSE : 0) |
                            (slow->is_startup ? IS_STARTUP : 0) | (slow->is_freeze ? IS_FREEZE : 0),
                        get_mark_time (self, i).begin_ns - slow->time.begin_ns,
                        trc_range_get_length (slow->time) },
            SLOW_LENGTH);
      head[HEAD_N_SLOW] += slow != NULL;
      add_to_head (head, self, i);
    }

  if (head[HEAD_FRAMES] == 0)
    return;

  append_numbers (statement, head, HEAD_LENGTH);
  g_string_append_printf (statement, "%s%s\n", slow_frames->str, self->mark->text);
}

static const char *
get_statement (const TrcTrace *trace)
{
  GVariant *text = trc_attributes_lookup (&trace->outermost->environment, TRC_FRAME_STATEMENT_KEY);

  return text != NULL && g_variant_is_of_type (text, G_VARIANT_TYPE_STRING)
             ? g_variant_get_string (text, NULL)
             : "";
}

gboolean
trc_has_stated_frames (const TrcSignature *signature)
{
  g_autofree char *ending = g_strconcat (" ", signature->name->text, "\n", NULL);

  return strstr (get_statement (signature->track->trace), ending) != NULL;
}

/* Each is followed by one space. Returns FALSE if there are too few, or one is no valid time. */
static gboolean
take_numbers (const char **at, gint64 *numbers, guint length)
{
  for (guint i = 0; i < length; i++)
    {
      char *end;

      if (!g_ascii_isdigit (**at) && **at != '-')
        return FALSE;

      numbers[i] = g_ascii_strtoll (*at, &end, 10);
      if (*end != ' ' || !trc_time_is_valid (numbers[i]))
        return FALSE;
      *at = end + 1;
    }

  return TRUE;
}

/* Reads the rest of a line. Returns NULL if it is about another mark, or cannot be right. */
static GArray *
take_slow_frames (const TrcFrameSource *self, const char *at, gint64 n_slow)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (TrcSlowFrame));
  gint64 numbers[SLOW_LENGTH], least_index = 0, begin_ns = -TRC_TIME_LIMIT;

  for (gint64 i = 0; i < n_slow; i++)
    {
      TrcSlowFrame frame = { 0 };

      if (!take_numbers (&at, numbers, SLOW_LENGTH) || numbers[SLOW_INDEX] < least_index ||
          numbers[SLOW_INDEX] >= self->frames->length || numbers[SLOW_LEAD] < 0 ||
          numbers[SLOW_DURATION] < (numbers[SLOW_FLAGS] & IS_FREEZE ? 0 : numbers[SLOW_LEAD]))
        return NULL;

      frame.index = (guint) numbers[SLOW_INDEX];
      frame.time.begin_ns =
          trc_time_add (get_mark_time (self, frame.index).begin_ns, -numbers[SLOW_LEAD]);
      frame.time.end_ns = trc_time_add (frame.time.begin_ns, numbers[SLOW_DURATION]);
      frame.is_late = (numbers[SLOW_FLAGS] & IS_LATE) != 0;
      frame.is_response = (numbers[SLOW_FLAGS] & IS_RESPONSE) != 0;
      frame.is_startup = (numbers[SLOW_FLAGS] & IS_STARTUP) != 0;
      frame.is_freeze = (numbers[SLOW_FLAGS] & IS_FREEZE) != 0;
      if (frame.time.begin_ns < begin_ns)
        return NULL;

      g_array_append_val (frames, frame);
      least_index = numbers[SLOW_INDEX] + 1;
      begin_ns = frame.time.begin_ns;
    }

  return g_str_has_prefix (at, self->mark->text) && at[strlen (self->mark->text)] == '\n'
             ? g_steal_pointer (&frames)
             : NULL;
}

void
trc_frame_source_read_statement (TrcFrameSource *self)
{
  const char *line = get_statement (self->row->track->trace);
  gint64 own[HEAD_LENGTH] = { 0 }, head[HEAD_LENGTH];

  for (guint i = 0; i < self->frames->length && *line != '\0'; i++)
    add_to_head (own, self, i);

  for (const char *end; (end = strchr (line, '\n')) != NULL; line = end + 1)
    {
      GArray *frames;

      if (!take_numbers (&line, head, HEAD_LENGTH) ||
          memcmp (head, own, HEAD_BEGIN * sizeof *head) != 0 || head[HEAD_BUDGET] < 0 ||
          head[HEAD_BUDGET] > TRC_NS_PER_S ||
          (self->stated_frames != NULL && head[HEAD_BEGIN] != own[HEAD_BEGIN]))
        continue;

      frames = take_slow_frames (self, line, head[HEAD_N_SLOW]);
      if (frames == NULL)
        continue;

      g_clear_pointer (&self->stated_frames, g_array_unref);
      self->stated_frames = frames;
      if (head[HEAD_BUDGET] > 0)
        {
          self->budget_ns = head[HEAD_BUDGET];
          self->budget_origin = head[HEAD_IS_ASSUMED] ? TRC_BUDGET_ASSUMED : TRC_BUDGET_STATED;
        }
    }
}
