#include "analysis/findings/trc-mark-survey.h"

#include "analysis/findings/trc-findings.h"
#include "analysis/statistics/trc-self-times.h"
#include "base/trc-hash.h"
#include "base/trc-sort.h"

/* A stretch with an allowance this small is not split further, but halved by chance. */
#define STRETCH_MARKS 512u

/* Into how many parts a row is cut to find its longest marks, where not all are looked at. */
#define N_WALK_PARTS 64

/* A mark of a main thread is taken to wait for the other threads if it has this share of the range,
 * and their marks inside it add up to this share of its time. */
#define WRAPPER_SHARE 0.2
#define WRAPPED_SHARE 0.75

/* Thousands of threads that are all called "main" would each be held against all the others. */
#define MAX_COMPARED_ROWS 1000000u

typedef enum
{
  ROLE_UNDECIDED,
  ROLE_WORK,
  ROLE_SYSCALL, /* Work only for as long as its thread is known to run. */
  ROLE_LATENCY, /* Can be compared with its namesakes, but nobody works during it. */
  ROLE_WAIT,
  ROLE_IDLE,
} Role;

typedef struct
{
  TrcMarkId id;
  TrcRange time;
  guint number;
  gboolean is_nested;
} Item;

/* A time in which a thread did not run. */
typedef struct
{
  TrcRange time;
  gint64 before_ns; /* The length of all earlier ones. */
} Pause;

typedef struct
{
  const TrcModel *model;
  const TrcSelection *selection;
  GCancellable *cancellable;
  TrcSurvey *result;

  GHashTable *lines;
  TrcSurveyLine **lines_by_signature;
  guint8 *roles; /* Role, by signature. */
  GArray *items;
  GArray *pauses;

  /* The stack of lanes that is being surveyed. */
  const TrcRow *row;
  TrcRun depths;
  const TrcRow *states;
  TrcMarkId last_judged;
  gboolean last_was_wrapper;
  guint n_compared_rows;
} Surveyor;

static gboolean
matches_any (const char *name, const char *const *patterns)
{
  /* GLib's patterns read past the end of a text that is cut inside a character. */
  g_assert (g_utf8_validate (name, -1, NULL));

  while (*patterns != NULL && !g_pattern_match_simple (*patterns, name))
    patterns++;

  return *patterns != NULL;
}

/* PyTorch repeats a program's annotations on a GPU's stream, around the kernels. */
static gboolean
is_gpu_annotation (const TrcModel *model, TrcMarkId id)
{
  const TrcRow *row = model->rows_by_signature[trc_marks_get_signature_id (&model->marks, id)];
  g_auto (TrcEvent) buffer = { 0 };

  return g_str_has_prefix (trc_row_get_name (row), "stream") &&
         g_str_equal (
             trc_field_get_string (trc_model_read_mark_field (model, id, "cat", &buffer), ""),
             "gpu_user_annotation");
}

static Role
decide_role (const TrcModel *model, TrcMarkId id)
{
  const TrcSignature *signature = trc_marks_get_signature (&model->marks, id);
  static const char *const idle[] = { "idle",    "* idle",  "idle *", "sleep",  "*sleep",
                                      "sleep *", "poll",    "ppoll",  "select", "epoll_*",
                                      "(idle)",  "*::idle", "park",   NULL };
  static const char *const waits[] = { "*synchronize",
                                       "* sync",
                                       "*::wait*",
                                       "*.wait",
                                       "* wait *",
                                       "* wait",
                                       "waiting*",
                                       "*contention*",
                                       "futex*",
                                       "join",
                                       "*.join",
                                       "binder transaction",
                                       "*scopedblockingcall*",
                                       NULL };
  TrcMeaning meaning = trc_get_meaning (signature->name);
  TrcMarkKind kind = trc_model_get_kind (model, signature);
  g_autofree char *name = NULL;
  const char *end;

  g_utf8_validate_len (signature->name->text, MIN (signature->name->length, 200), &end);
  name = g_ascii_strdown (signature->name->text, end - signature->name->text);

  if (kind == TRC_MARK_SYSCALL)
    return ROLE_SYSCALL;
  if (kind == TRC_MARK_SCHEDULER || kind == TRC_MARK_DISPLAY || meaning > TRC_MEANING_WAIT ||
      matches_any (name, idle) || is_gpu_annotation (model, id))
    return ROLE_IDLE;
  if (model->rows_by_signature[signature->id]->is_async || g_str_has_prefix (name, "delivery "))
    return meaning == TRC_MEANING_WAIT || matches_any (name, waits) ? ROLE_IDLE : ROLE_LATENCY;

  return meaning == TRC_MEANING_WAIT || matches_any (name, waits) ? ROLE_WAIT : ROLE_WORK;
}

static Role
get_role (Surveyor *self, TrcMarkId id)
{
  guint8 *role = &self->roles[trc_marks_get_signature_id (&self->model->marks, id)];

  if (*role == ROLE_UNDECIDED)
    *role = (guint8) decide_role (self->model, id);
  return *role;
}

static TrcSurveyLine *
get_line (Surveyor *self, TrcMarkId id)
{
  const TrcSignature *signature = trc_marks_get_signature (&self->model->marks, id);
  TrcSurveyLine **line = &self->lines_by_signature[signature->id];

  if (*line == NULL)
    *line = g_hash_table_lookup (self->lines, signature->name);

  if (*line == NULL)
    {
      *line = g_new (TrcSurveyLine, 1);
      **line = (TrcSurveyLine){ g_strdup (signature->name->text), .most_work.mark = TRC_MARK_NONE,
                                .longest.mark = TRC_MARK_NONE,
                                .durations_ns = g_array_new (FALSE, FALSE, sizeof (gint64)) };
      g_hash_table_insert (self->lines, (gpointer) signature->name, *line);
      g_ptr_array_add (self->result->lines, *line);
    }

  return *line;
}

static void
offer (TrcLongest *longest, TrcMarkId mark, gint64 time_ns)
{
  if (time_ns > longest->time_ns)
    *longest = (TrcLongest){ mark, time_ns };
}

/* The length of an open mark is not known, and that of an early one is not to be trusted. */
static gboolean
is_timed (const TrcModel *model, TrcMarkId id, TrcRange time)
{
  return !trc_marks_is_open (&model->marks, id) &&
         !trc_model_is_early (model, &(TrcMark){ .time = time });
}

static TrcRun
find_marks (const Surveyor *self, const TrcRow *row, guint depth, TrcRange range)
{
  TrcRun run = trc_selection_find_marks (&(TrcSelection){ range }, self->model, row, depth);

  return (TrcRun){ run.first, MAX (run.first, run.end) };
}

static guint
count_marks (const Surveyor *self, TrcRange range)
{
  TrcRun run = self->states != NULL ? find_marks (self, self->states, 0, range) : (TrcRun){ 0 };
  guint count = run.end - run.first;

  for (guint depth = self->depths.first; depth < self->depths.end; depth++)
    {
      run = find_marks (self, self->row, depth, range);
      count += run.end - run.first;
    }

  return count;
}

static void
list_items (Surveyor *self, TrcRange range)
{
  g_array_set_size (self->items, 0);

  for (guint depth = self->depths.first; depth < self->depths.end; depth++)
    {
      TrcRun run = find_marks (self, self->row, depth, range);
      guint first_number = trc_model_get_lane_entry (self->model, self->row, depth).first_number;

      for (guint i = run.first; i < run.end; i++)
        {
          TrcMarkId id = trc_lane_get_mark (&self->row->lanes[depth], i);
          Item item = { id, trc_marks_get_time (&self->model->marks, id), first_number + i,
                        depth > self->depths.first };

          if (is_timed (self->model, id, item.time))
            g_array_append_val (self->items, item);
        }
    }
}

static void
list_pauses (Surveyor *self, TrcRange range)
{
  TrcRun run = self->states != NULL ? find_marks (self, self->states, 0, range) : (TrcRun){ 0 };
  Pause pause = { 0 };

  g_array_set_size (self->pauses, 0);
  for (guint i = run.first; i < run.end; i++)
    {
      TrcMarkId id = trc_lane_get_mark (&self->states->lanes[0], i);

      if (trc_model_get_state (self->model, trc_marks_get_signature_id (&self->model->marks, id)) ==
          TRC_THREAD_RUNNING)
        continue;

      pause.before_ns += trc_range_get_length (pause.time);
      pause.time = trc_marks_get_time (&self->model->marks, id);
      g_array_append_val (self->pauses, pause);
    }
}

/* Reads a clock that stands still while the thread does not run. */
static gint64
get_thread_time (const GArray *pauses, gint64 time_ns)
{
  guint count =
      TRC_COUNT_WHILE (i, pauses->len, g_array_index (pauses, Pause, i).time.begin_ns < time_ns);
  const Pause *last = count > 0 ? &g_array_index (pauses, Pause, count - 1) : NULL;

  return last == NULL
             ? time_ns
             : time_ns - last->before_ns - (MIN (time_ns, last->time.end_ns) - last->time.begin_ns);
}

static gboolean
is_of_main_thread (const TrcRow *row)
{
  const char *name = trc_row_get_name (row);

  return row->thread != NULL && (row->thread->tid == row->process->pid ||
                                 g_str_has_prefix (name, "main") || strstr (name, "Main") != NULL);
}

typedef struct
{
  TrcRange time;
  double covered_ns;
} Inside;

static void
add_inside_cb (const TrcCluster *cluster, gpointer user_data)
{
  Inside *inside = user_data;

  if (cluster->time.begin_ns >= inside->time.begin_ns &&
      cluster->time.end_ns <= inside->time.end_ns)
    inside->covered_ns += (double) cluster->covered_ns;
}

static gboolean
has_work (const TrcRow *row)
{
  return row->type == TRC_ROW_MARKS && row->kind == TRC_ROW_KIND_PLAIN && row->n_lanes > 0 &&
         !g_str_has_prefix (trc_row_get_name (row), TRC_CRITICAL_PATH_ROW);
}

/* Without the thread's states, this is all that tells a wait for workers from work. */
static gboolean
is_wrapper (Surveyor *self, const Item *item)
{
  const GPtrArray *rows = self->row->process->rows;
  gint64 length_ns = trc_range_get_length (item->time);
  Inside inside = { item->time };

  /* A long mark comes up in stretch after stretch. */
  if (item->id == self->last_judged)
    return self->last_was_wrapper;

  for (guint i = 0; i < rows->len && self->n_compared_rows < MAX_COMPARED_ROWS;
       i++, self->n_compared_rows++)
    {
      const TrcRow *row = rows->pdata[i];

      if (has_work (row) && !row->is_async && row->thread != NULL &&
          row->thread != self->row->thread)
        trc_lane_walk (&row->lanes[0], &self->model->marks, item->time, length_ns / N_WALK_PARTS,
                       add_inside_cb, &inside);
    }

  self->last_judged = item->id;
  self->last_was_wrapper = inside.covered_ns >= WRAPPED_SHARE * (double) length_ns;
  return self->last_was_wrapper;
}

static void
count_item (Surveyor *self, const Item *item, gint64 self_ns, TrcRange range, double weight)
{
  gint64 length_ns = trc_range_get_length (item->time);
  gint64 inside_ns = trc_measure_time_in (item->time, self->selection->range);
  Role role = get_role (self, item->id);
  TrcSurveyLine *line;

  if (role == ROLE_WAIT && item->is_nested)
    offer (&self->result->wait, item->id, inside_ns);
  if (role >= ROLE_WAIT || (role == ROLE_SYSCALL && self->states == NULL))
    return;

  if (self->states == NULL && role == ROLE_WORK && self_ns > 0 &&
      self_ns >= trc_measure_time_in (item->time, range) / 2 &&
      (double) inside_ns >=
          WRAPPER_SHARE * (double) trc_range_get_length (self->selection->range) &&
      is_of_main_thread (self->row) && is_wrapper (self, item))
    {
      offer (&self->result->wrapper, item->id, inside_ns);
      return;
    }

  line = get_line (self, item->id);

  /* A mark that reaches over several stretches counts in the one where it begins. */
  if (MAX (item->time.begin_ns, self->selection->range.begin_ns) >= range.begin_ns &&
      item->time.begin_ns < range.end_ns)
    {
      line->count += weight;
      if (role != ROLE_SYSCALL && length_ns > 0)
        {
          g_array_append_val (line->durations_ns, length_ns);
          offer (&line->longest, item->id, length_ns);
        }
    }

  if (role != ROLE_LATENCY && length_ns > 0)
    {
      if (line->thread == NULL)
        line->thread = self->row->thread;
      line->has_other_threads |= line->thread != self->row->thread;
      line->length_ns += weight * (double) trc_measure_time_in (item->time, range);
      line->work_ns += weight * (double) self_ns;
      self->result->work_ns += weight * (double) self_ns;
      offer (&line->most_work, item->id, self_ns);
    }
}

static guint64
get_begin_key (guint32 index, gpointer items)
{
  return trc_key_from_signed (g_array_index ((GArray *) items, Item, index).time.begin_ns);
}

static void
add_up (Surveyor *self, TrcRange range, double weight)
{
  g_autofree guint32 *order = NULL;
  g_autofree TrcRange *times = NULL;
  g_autofree gint64 *self_ns = NULL;
  guint length;

  list_items (self, range);
  length = self->items->len;
  if (length == 0)
    return;

  order = g_new (guint32, length);
  times = g_new (TrcRange, length);
  self_ns = g_new (gint64, length);
  for (guint i = 0; i < length; i++)
    order[i] = i;
  trc_sort_by_key (order, length, get_begin_key, self->items, NULL);

  list_pauses (self, range);
  for (guint i = 0; i < length; i++)
    {
      TrcRange time = g_array_index (self->items, Item, order[i]).time;

      times[i] = (TrcRange){
        get_thread_time (self->pauses, CLAMP (time.begin_ns, range.begin_ns, range.end_ns)),
        get_thread_time (self->pauses, CLAMP (time.end_ns, range.begin_ns, range.end_ns))
      };
    }

  trc_measure_self_times (times, length, TRC_RANGE_ALL, self_ns, self->cancellable);
  for (guint i = 0; i < length && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      const Item *item = &g_array_index (self->items, Item, order[i]);

      if (trc_matches_has_mark (self->selection->matches, item->number))
        count_item (self, item, self_ns[i], range, weight);
    }
}

/* Looks at about @allowance marks at most. A hash chooses between halves, since a regular choice
 * could keep step with the program. */
static void
survey_stretch (Surveyor *self, TrcRange range, double weight, guint allowance)
{
  gint64 middle_ns = range.begin_ns + trc_range_get_length (range) / 2;
  TrcRange halves[] = { { range.begin_ns, middle_ns }, { middle_ns, range.end_ns } };

  if (g_cancellable_is_cancelled (self->cancellable))
    return;

  if (count_marks (self, range) <= allowance + 2 * (self->depths.end - self->depths.first))
    add_up (self, range, weight);
  else if (middle_ns == range.begin_ns)
    self->result->is_estimate = TRUE;
  else if (allowance > STRETCH_MARKS)
    for (int i = 0; i < 2; i++)
      survey_stretch (self, halves[i], weight, allowance / 2);
  else
    {
      self->result->is_estimate = TRUE;
      survey_stretch (self, halves[trc_hash_int64 (&middle_ns) >> 31], 2 * weight, allowance);
    }
}

static void
offer_longest_cb (const TrcCluster *cluster, gpointer user_data)
{
  Surveyor *self = user_data;
  TrcRange time = trc_marks_get_time (&self->model->marks, cluster->longest);
  const TrcSurveyLine *line = self->lines_by_signature[cluster->longest_signature_id];

  if (line != NULL && cluster->longest_ns <= line->longest.time_ns)
    return;

  if (is_timed (self->model, cluster->longest, time) &&
      trc_measure_time_in (time, self->selection->range) > 0 &&
      (get_role (self, cluster->longest) == ROLE_WORK ||
       get_role (self, cluster->longest) == ROLE_LATENCY) &&
      trc_selection_matches_id (self->selection, self->model, cluster->longest))
    offer (&get_line (self, cluster->longest)->longest, cluster->longest, cluster->longest_ns);
}

/* Makes the stack at @depth the one that is surveyed. */
static void
enter_stack (Surveyor *self, const TrcRow *row, guint depth)
{
  self->row = row;
  self->last_judged = TRC_MARK_NONE;
  self->states = row->thread != NULL && !row->is_async ? row->thread->states : NULL;
  if (self->states != NULL && self->states->n_lanes == 0)
    self->states = NULL;

  self->depths = (TrcRun){ depth, depth + 1 };
  while (self->depths.end < row->n_lanes && row->lanes[self->depths.end].top == depth)
    self->depths.end++;
}

static void
survey_stack (Surveyor *self, double share)
{
  TrcRange range = self->selection->range;
  guint count = count_marks (self, range);

  survey_stretch (self, range, 1, share < 1 ? (guint) (share * count) + 1 : count);

  /* The index of a lane knows its longest marks, which the stretches are likely to miss. */
  for (guint depth = self->depths.first; share < 1 && depth < self->depths.end; depth++)
    trc_lane_walk (&self->row->lanes[depth], &self->model->marks, range,
                   trc_range_get_length (range) / N_WALK_PARTS, offer_longest_cb, self);
}

static int
compare_lines (gconstpointer data_a, gconstpointer data_b)
{
  const TrcSurveyLine *a = *(TrcSurveyLine *const *) data_a, *b = *(TrcSurveyLine *const *) data_b;

  return a->work_ns != b->work_ns ? (a->work_ns < b->work_ns) - (a->work_ns > b->work_ns)
                                  : strcmp (a->name, b->name);
}

static void
free_line (gpointer data)
{
  TrcSurveyLine *line = data;

  g_array_unref (line->durations_ns);
  g_free (line->name);
  g_free (line);
}

/* The profiler's own rows count only if there are no others. */
static GPtrArray *
list_rows (const TrcModel *model, const TrcSelection *selection)
{
  GPtrArray *rows = g_ptr_array_new ();

  for (int with_profilers = FALSE; with_profilers <= TRUE && rows->len == 0; with_profilers++)
    for (guint i = 0; i < model->processes->len; i++)
      {
        const TrcProcess *process = model->processes->pdata[i];

        if (!with_profilers && trc_process_is_profiler (process))
          continue;

        for (guint k = 0; k < process->rows->len; k++)
          if (has_work (process->rows->pdata[k]) &&
              trc_selection_has_row (selection, process->rows->pdata[k]))
            g_ptr_array_add (rows, process->rows->pdata[k]);
      }

  return rows;
}

TrcSurvey *
trc_survey_new (const TrcModel *model,
                const TrcSelection *selection,
                guint max_marks,
                GCancellable *cancellable)
{
  guint n_signatures = model->marks.store->signatures->len;
  TrcSurvey *result = g_new (TrcSurvey, 1);
  g_autoptr (GPtrArray) rows = list_rows (model, selection);
  g_autoptr (GHashTable) lines = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (Item));
  g_autoptr (GArray) pauses = g_array_new (FALSE, FALSE, sizeof (Pause));
  g_autofree TrcSurveyLine **lines_by_signature = g_new0 (TrcSurveyLine *, n_signatures);
  g_autofree guint8 *roles = g_new0 (guint8, n_signatures);
  Surveyor self = { model, selection, cancellable, result, lines, lines_by_signature,
                    roles, items,     pauses };
  double n_marks = 0;

  *result = (TrcSurvey){ g_ptr_array_new_with_free_func (free_line), .wait.mark = TRC_MARK_NONE,
                         .wrapper.mark = TRC_MARK_NONE };

  for (int is_counted = FALSE; is_counted <= TRUE; is_counted++)
    for (guint i = 0; i < rows->len && !g_cancellable_is_cancelled (cancellable); i++)
      for (guint depth = 0; depth < ((TrcRow *) rows->pdata[i])->n_lanes; depth = self.depths.end)
        {
          enter_stack (&self, rows->pdata[i], depth);
          if (is_counted)
            survey_stack (&self, max_marks / MAX (n_marks, 1));
          else
            n_marks += count_marks (&self, selection->range);
        }

  g_ptr_array_sort (result->lines, compare_lines);
  return result;
}

void
trc_survey_free (TrcSurvey *self)
{
  g_ptr_array_unref (self->lines);
  g_free (self);
}
