/* Finds the sequences of frames in a trace, and the budget of each. */

#include "analysis/frames/trc-frame-statement.h"
#include "analysis/frames/trc-frames-private.h"
#include "analysis/trc-mark-facts.h"
#include "analysis/trc-series.h"
#include "model/trc-pyramid.h"

/* For a mark that only has "frame" in its name. */
#define MIN_FRAMES 5
#define MIN_REGULARITY 0.4

/* Reading messages is slow, and this many are enough to find an interval. */
#define MAX_PRESENTATIONS 4096u
#define MAX_OUTPUTS 64

/* Each source looks at all the others, and at all rows of its process. */
#define MAX_SOURCES 1000

/* Callbacks inside one mark that are no further apart than this are one frame. */
#define CALLBACK_GAP_NS TRC_NS_PER_MS

/* Finding a parent takes a step for each lane. */
#define MAX_CALLBACK_LANES 256

typedef struct
{
  TrcFrames *analysis;
  const TrcModel *model;
  TrcFrameOptions options;
  GHashTable *timing_names; /* Of the marks that the trace's producers present or tick with. */
  GPtrArray *series;
  TrcEvent buffer;
} Finder;

static gboolean
mentions_frames (const TrcName *name)
{
  return strcasestr (name->text, "frame") != NULL;
}

/* With or without a provider before it. Such a mark is the frame, however badly it stutters. */
static gboolean
is_called_frame (const TrcName *name)
{
  const char *colon = strrchr (name->text, ':');

  return g_ascii_strcasecmp (colon != NULL ? colon + 1 : name->text, "frame") == 0;
}

static gboolean
may_be_frames (const Finder *self, const TrcSignature *signature)
{
  const TrcProducer *producer = trc_find_producer (signature);

  if (self->options.mark != NULL)
    return producer != NULL ? trc_producer_has_frame_mark (producer, self->options.mark)
                            : g_str_equal (signature->name->text, self->options.mark);

  return producer != NULL || (trc_model_get_kind (self->model, signature) == TRC_MARK_PROGRAM &&
                              mentions_frames (signature->name) &&
                              !trc_meaning_is_wait (self->analysis->meanings[signature->id]));
}

typedef struct
{
  const Finder *finder;
  GHashTable *producer_tracks; /* Also the traces of those that say "frame" often. */
} Wish;

/* On a known producer's row, all else with "frame" in its name is a part of its frames. */
static gboolean
is_frames_signature (const Wish *wish, const TrcSignature *signature)
{
  return may_be_frames (wish->finder, signature) &&
         (wish->finder->options.mark != NULL || trc_find_producer (signature) != NULL ||
          !(g_hash_table_contains (wish->producer_tracks, signature->track) ||
            g_hash_table_contains (wish->producer_tracks, signature->track->trace)));
}

static const char *
name_series (const TrcSignature *signature, gpointer user_data)
{
  const Wish *wish = user_data;

  if (!is_frames_signature (wish, signature) &&
      !g_hash_table_contains (wish->finder->timing_names, signature->name->text) &&
      !trc_may_state_refresh_interval (signature->name))
    return NULL;

  return trc_find_producer (signature) != NULL ? trc_find_producer (signature)->frame_mark
                                               : signature->name->text;
}

static void
add_timing_name (Finder *self, const char *name)
{
  if (name != NULL)
    g_hash_table_add (self->timing_names, (gpointer) name);
}

static void
note_producers (Finder *self, GHashTable *producer_tracks)
{
  const GPtrArray *signatures = self->model->marks.store->signatures;

  for (guint i = 0; i < signatures->len; i++)
    {
      const TrcSignature *signature = signatures->pdata[i];
      const TrcProducer *producer =
          self->model->rows_by_signature[i] != NULL ? trc_find_producer (signature) : NULL;

      if (producer == NULL)
        continue;

      g_hash_table_add (producer_tracks, (gpointer) signature->track);
      if (producer->says_frame_often)
        g_hash_table_add (producer_tracks, (gpointer) signature->track->trace);
      add_timing_name (self, producer->tick_mark);
      add_timing_name (self, producer->presentation_mark);
      add_timing_name (self, producer->drop_mark);
    }
}

static TrcRange
get_time (const Finder *self, const GArray *marks, guint index)
{
  return trc_marks_get_time (&self->model->marks, g_array_index (marks, TrcMarkId, index));
}

static const char *
read_message (Finder *self, const GArray *marks, guint index)
{
  return trc_model_read_message (
      self->model,
      trc_marks_get_event (&self->model->marks, g_array_index (marks, TrcMarkId, index)),
      &self->buffer);
}

static gint64
sum_durations (const Finder *self, const GArray *marks)
{
  gint64 total_ns = 0;

  for (guint i = 0; i < marks->len; i++)
    if (!trc_marks_is_open (&self->model->marks, g_array_index (marks, TrcMarkId, i)))
      total_ns = trc_time_add (total_ns, trc_range_get_length (get_time (self, marks, i)));

  return total_ns;
}

/* Takes the marks of a source's own output, or all if they name none. */
static gint64
time_presentations (Finder *self, TrcFrameSource *source, const GArray *marks)
{
  g_autoptr (GArray) times_ns = g_array_new (FALSE, FALSE, sizeof (gint64));
  gboolean has_messages = *read_message (self, marks, 0) != '\0';

  for (guint i = 0; i < MIN (marks->len, MAX_PRESENTATIONS); i++)
    {
      const char *message = has_messages ? read_message (self, marks, i) : "";
      g_autofree char *output = trc_parse_output (source->producer, message);
      gint64 time_ns = trc_time_add (get_time (self, marks, i).begin_ns,
                                     trc_parse_presentation_offset (message));

      if (*output != '\0' && *source->output != '\0' && !g_str_equal (output, source->output))
        continue;

      if (trc_parse_refresh_interval (message) > 0)
        {
          source->budget_origin = TRC_BUDGET_STATED;
          return trc_parse_refresh_interval (message);
        }

      g_array_append_val (times_ns, time_ns);
    }

  source->budget_origin = TRC_BUDGET_FROM_PRESENTATIONS;
  return trc_estimate_interval (times_ns);
}

static gboolean
times_source (const TrcSeries *series, const TrcFrameSource *source)
{
  const TrcSignature *signature = series->signature;
  const TrcTrack *track = source->row->track;

  if (source->producer == NULL || signature->track->trace != track->trace)
    return FALSE;
  if (source->producer->tick_mark != NULL)
    return g_str_equal (signature->name->text, source->producer->tick_mark);

  return signature->track->pid == track->pid &&
         (g_strcmp0 (signature->name->text, source->producer->presentation_mark) == 0 ||
          trc_may_state_refresh_interval (signature->name));
}

static void
set_budget (Finder *self, TrcFrameSource *source, const GArray *marks)
{
  source->budget_ns = trc_parse_refresh_interval (read_message (self, marks, 0));
  if (source->budget_ns == 0)
    source->budget_ns = trc_find_stated_interval (source->row->track->trace);
  source->budget_origin = TRC_BUDGET_STATED;

  if (source->budget_ns == 0 && source->producer != NULL && source->producer->tick_counter != NULL)
    {
      source->budget_ns = trc_estimate_counter_interval (self->model, source->row->track->trace,
                                                         source->producer->tick_counter);
      source->budget_origin = TRC_BUDGET_FROM_PRESENTATIONS;
    }

  /* Backwards, so that by name the mark that states the interval is tried first. */
  for (guint i = self->series->len; i-- > 0 && source->budget_ns == 0;)
    if (times_source (self->series->pdata[i], source))
      source->budget_ns =
          time_presentations (self, source, ((TrcSeries *) self->series->pdata[i])->marks);

  trc_frame_source_settle_budget (source, marks, self->options.budget_ns);
}

static TrcMarkId
find_parent (const Finder *self, const GArray *marks, guint index)
{
  TrcMark mark = trc_model_locate_mark (self->model, g_array_index (marks, TrcMarkId, index));

  return trc_find_parent (self->model, &mark, &mark) ? mark.id : TRC_MARK_NONE;
}

static gboolean
continues_frame (const Finder *self, const TrcFrameSource *source, const GArray *marks, guint index)
{
  return source->producer != NULL && source->producer->is_callback &&
         source->row->n_lanes <= MAX_CALLBACK_LANES && index < marks->len &&
         !trc_marks_is_open (&self->model->marks, g_array_index (marks, TrcMarkId, index)) &&
         get_time (self, marks, index).begin_ns - get_time (self, marks, index - 1).end_ns <
             CALLBACK_GAP_NS &&
         find_parent (self, marks, index) == find_parent (self, marks, index - 1);
}

/* Only the last frame can hang. An earlier one without an end has merely lost it, and so has any of
 * a producer that writes both ends together with its verdict. */
static gboolean
may_hang (const TrcFrameSource *source, const GArray *marks, guint index)
{
  return index + 1 == marks->len &&
         (source->producer == NULL || source->producer->report_type == TRC_REPORT_NONE);
}

static void
add_frames (Finder *self, TrcFrameSource *source, const GArray *marks)
{
  g_autofree TrcCounterSample *page = g_new (TrcCounterSample, MIN (marks->len, TRC_PAGE_LENGTH));
  guint length = 0;

  for (guint i = 0; i < marks->len; i++)
    {
      TrcMarkId mark = g_array_index (marks, TrcMarkId, i);
      TrcRange time = get_time (self, marks, i);

      trc_marks_look_ahead (&self->model->marks, (TrcMarkId *) marks->data, i, marks->len);
      if (source->is_instants && i > 0)
        time.begin_ns = get_time (self, marks, i - 1).begin_ns;
      if (G_UNLIKELY (trc_marks_is_open (&self->model->marks, mark)))
        time.end_ns = may_hang (source, marks, i)
                          ? MAX (trc_frame_source_get_trace_end (source), time.begin_ns)
                          : time.begin_ns;
      for (; continues_frame (self, source, marks, i + 1); i++)
        time.end_ns = MAX (time.end_ns, get_time (self, marks, i + 1).end_ns);

      page[length++] = (TrcCounterSample){ time.begin_ns, { trc_range_get_length (time) }, mark };
      if (length == TRC_PAGE_LENGTH || i + 1 == marks->len)
        {
          trc_counter_add_page (source->frames, page, length);
          length = 0;
        }
    }
}

static void
add_source (Finder *self, const TrcSeries *series, const char *output, const GArray *marks)
{
  TrcFrameSource *source;

  if (self->analysis->sources->len == MAX_SOURCES)
    {
      self->analysis->n_left_out++;
      return;
    }

  source = trc_frames_add_source (self->analysis, series->signature, output);
  source->n_strays = series->n_strays;
  source->is_instants = TRUE;
  for (guint i = 0; i < marks->len && source->is_instants; i++)
    source->is_instants =
        trc_range_get_length (get_time (self, marks, i)) == 0 &&
        !trc_marks_is_open (&self->model->marks, g_array_index (marks, TrcMarkId, i));

  add_frames (self, source, marks);
  trc_frame_source_read_reports (source);

  for (guint i = 0; source->producer != NULL && source->is_instants && i < self->series->len; i++)
    {
      const TrcSeries *other = self->series->pdata[i];

      if (other->row == source->row && g_strcmp0 (other->name, source->producer->drop_mark) == 0)
        trc_frame_source_count_drops (source, other->marks);
    }

  set_budget (self, source, marks);
}

static void
add_source_for_each_output (Finder *self, const TrcSeries *series)
{
  g_autoptr (GHashTable) by_output =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  const TrcProducer *producer = trc_find_producer (series->signature);
  g_autofree char *first = trc_parse_output (producer, read_message (self, series->marks, 0));
  gpointer output, marks;
  GHashTableIter iter;

  for (guint i = 0;
       *first != '\0' && i < series->marks->len && g_hash_table_size (by_output) <= MAX_OUTPUTS;
       i++)
    {
      g_autofree char *name = trc_parse_output (producer, read_message (self, series->marks, i));

      marks = g_hash_table_lookup (by_output, name);
      if (marks == NULL)
        {
          marks = g_array_new (FALSE, FALSE, sizeof (TrcMarkId));
          g_hash_table_insert (by_output, g_steal_pointer (&name), marks);
        }
      g_array_append_vals (marks, &g_array_index (series->marks, TrcMarkId, i), 1);
    }

  if (*first == '\0' || g_hash_table_size (by_output) > MAX_OUTPUTS)
    {
      add_source (self, series, "", series->marks);
      return;
    }

  g_hash_table_iter_init (&iter, by_output);
  while (g_hash_table_iter_next (&iter, &output, &marks))
    add_source (self, series, output, marks);
}

typedef struct
{
  const TrcSeries *series;
  gint64 total_ns;
} Guess;

static int
compare_guesses (gconstpointer data_a, gconstpointer data_b)
{
  const Guess *a = data_a, *b = data_b;

  if (a->series->signature->track != b->series->signature->track)
    return a->series->signature->track->id < b->series->signature->track->id ? -1 : 1;

  return (a->total_ns < b->total_ns) - (a->total_ns > b->total_ns);
}

/* Marks on one row that come about equally often are a frame and its phases. The frame is the one
 * that takes longest. */
static void
add_guessed_sources (Finder *self, GArray *guesses)
{
  g_array_sort (guesses, compare_guesses);

  for (guint i = 0; i < guesses->len; i++)
    {
      const TrcSeries *series = g_array_index (guesses, Guess, i).series;
      gboolean is_phase = FALSE;

      for (guint k = i;
           k-- > 0 && !is_phase &&
           g_array_index (guesses, Guess, k).series->signature->track == series->signature->track;)
        {
          double ratio =
              (double) series->marks->len / g_array_index (guesses, Guess, k).series->marks->len;

          is_phase = ratio > 0.8 && ratio < 1.25;
        }

      if (!is_phase)
        add_source (self, series, "", series->marks);
    }
}

/* Where one thread or process has such frames, another that hangs in its first few has them too. */
static GHashTable *
list_names_called_frame (const Finder *self)
{
  GHashTable *names = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->series->len; i++)
    {
      const TrcSeries *series = self->series->pdata[i];

      if (series->marks->len >= MIN_FRAMES && is_called_frame (series->signature->name))
        g_hash_table_add (names, (gpointer) series->signature->name);
    }

  return names;
}

void
trc_frames_find_sources (TrcFrames *analysis, TrcFrameOptions options, GCancellable *cancellable)
{
  g_autoptr (GHashTable) timing_names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) producer_tracks = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) guesses = g_array_new (FALSE, FALSE, sizeof (Guess));
  g_autoptr (GHashTable) called_frame = NULL;
  Finder self = { analysis, analysis->model, options, timing_names };
  Wish wish = { &self, producer_tracks };

  note_producers (&self, producer_tracks);
  self.series = trc_list_series_with_open (self.model, name_series, &wish, cancellable);
  called_frame = list_names_called_frame (&self);

  for (guint i = 0; i < self.series->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcSeries *series = self.series->pdata[i];

      if (!is_frames_signature (&wish, series->signature))
        continue;

      if (options.mark != NULL || trc_find_producer (series->signature) != NULL ||
          trc_has_stated_frames (series->signature))
        add_source_for_each_output (&self, series);
      else if (g_hash_table_contains (called_frame, series->signature->name) ||
               (series->marks->len >= MIN_FRAMES &&
                trc_measure_regularity (self.model, series->marks) >= MIN_REGULARITY))
        g_array_append_vals (guesses, &(Guess){ series, sum_durations (&self, series->marks) }, 1);
    }

  add_guessed_sources (&self, guesses);
  g_ptr_array_unref (self.series);
  trc_event_clear (&self.buffer);
}
