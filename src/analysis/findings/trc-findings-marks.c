/* Where the time of marks went, which of them were far longer than usual, and the marks by which a
 * producer says what mattered. */

#include <glib/gi18n.h>

#include "analysis/findings/trc-findings-private.h"
#include "analysis/findings/trc-mark-survey.h"
#include "analysis/trc-thread-times.h"
#include "base/trc-sort.h"

/* Work is the headline with this share of the range, and this share of all work. */
#define DOMINANT_SHARE 0.1

/* Below these shares of the range, nothing is worth a sentence. */
#define MIN_WORK_SHARE 0.002
#define MIN_WAIT_SHARE 0.01
#define MIN_OUTLIER_SHARE 0.001

/* Work after the first must have this share of that. */
#define MIN_FURTHER_SHARE 0.05

/* An outlier has so many namesakes, and is so much longer than their median and 90th percentile. */
#define MIN_NAMESAKES 10
#define MEDIAN_FACTOR 10
#define P90_FACTOR 4
#define MAX_OUTLIERS 2

/* The start of a trace is this share of it, and a second at most. */
#define START_SHARE 0.02

/* With a smaller share of its marks' length, self time must be called so. */
#define WHOLE_SHARE 0.95

/* Android puts the package after this, from the intent to its first frame. */
#define LAUNCH_PREFIX "launching: "

#define MOSTLY 0.75
#define MAX_MILESTONES 10000u

typedef struct
{
  const TrcSurveyLine *line;
  gint64 median_ns;
} Outlier;

static const char *
get_name (const TrcInquiry *self, TrcMarkId mark)
{
  return trc_marks_get_signature (&self->model->marks, mark)->name->text;
}

/* A slow mark makes all those around it slow. Whether @outer is explained by @inner. */
static gboolean
is_explained_by (const TrcModel *model, TrcMarkId outer, TrcMarkId inner)
{
  TrcRange time = trc_marks_get_time (&model->marks, outer);

  return inner != TRC_MARK_NONE &&
         model->rows_by_signature[trc_marks_get_signature_id (&model->marks, outer)] ==
             model->rows_by_signature[trc_marks_get_signature_id (&model->marks, inner)] &&
         trc_measure_time_in (trc_marks_get_time (&model->marks, inner), time) >
             trc_range_get_length (time) / 2;
}

static gboolean
is_told (const TrcInquiry *self, TrcMarkId mark)
{
  for (guint i = 0; i < self->result->findings->len; i++)
    if (is_explained_by (self->model, mark, trc_findings_get (self->result, i)->mark))
      return TRUE;

  return FALSE;
}

static gint64
get_work (const TrcSurveyLine *line)
{
  return (gint64) MIN (line->work_ns, (double) TRC_TIME_LIMIT);
}

static gboolean
is_part_of_length (const TrcSurveyLine *line)
{
  return line->work_ns < WHOLE_SHARE * line->length_ns;
}

static gboolean
is_mostly_one_call (const TrcSurveyLine *line)
{
  return (double) line->most_work.time_ns >= MOSTLY * line->work_ns;
}

static char *
describe_work (TrcInquiry *self, const TrcSurveyLine *line, guint count)
{
  const char *name = trc_inquiry_shorten (self, line->name);
  const char *time = trc_inquiry_format_duration (self, get_work (line));
  gboolean is_part = is_part_of_length (line);

  if (count == 1 && is_part)
    /* Translators: a mark's name, and two durations. */
    return g_strdup_printf (
        _ ("%s lasted %s, of which %s was its own work"), name,
        trc_inquiry_format_duration (self, (gint64) MIN (line->length_ns, (double) TRC_TIME_LIMIT)),
        time);

  if (count == 1)
    return g_strdup_printf (_ ("%s took %s"), name, time);
  if (is_mostly_one_call (line))
    /* Translators: in both, a mark's name and a duration. */
    return g_strdup_printf (is_part ? _ ("%s took %s for its own work, mostly in one call")
                                    : _ ("%s took %s, mostly in one call"),
                            name, time);

  return g_strdup_printf (
      /* Translators: in both, a count, a mark's name and a duration. */
      is_part ? ngettext ("%'u call of %s took %s for its own work",
                          "%'u calls of %s took %s for their own work", count)
              : ngettext ("%'u call of %s took %s in all", "%'u calls of %s took %s in all", count),
      count, name, time);
}

/* What there is to add to a headline that has the name and the time. */
static char *
describe_calls (const TrcSurveyLine *line, guint count)
{
  if (count > 1 && is_mostly_one_call (line))
    return g_strdup (_ ("That was mostly one call"));

  return g_strdup_printf (ngettext ("That was %'u call", "That was %'u calls in all", count),
                          count);
}

static void
add_work (TrcInquiry *self,
          const TrcSurvey *survey,
          const TrcSurveyLine *line,
          double range_ns,
          gboolean is_headline)
{
  guint count = (guint) CLAMP (line->count, 1, G_MAXUINT);
  const char *lead = trc_inquiry_keep (self, is_headline ? describe_calls (line, count)
                                                         : describe_work (self, line, count));

  /* A large share of very little work would alarm for nothing. */
  gboolean is_idle = survey->work_ns < DOMINANT_SHARE * range_ns;
  const char *share =
      trc_inquiry_format_share (self, line->work_ns, is_idle ? range_ns : survey->work_ns);
  TrcFinding *finding;

  if (line->has_other_threads && !is_mostly_one_call (line))
    /* Translators: %s is "20 calls of load took 3 s in all". */
    lead = trc_inquiry_keep (self, g_strdup_printf (_ ("%s, summed over threads"), lead));

  if (is_idle)
    finding = trc_inquiry_add (
        self, TRC_FINDING_WORK, line->name, get_work (line),
        /* Translators: "load took 3 s", a percentage, and the length of the trace. */
        _ ("%s: only %s of the whole %s."), lead, share,
        trc_inquiry_format_duration (self, (gint64) MIN (range_ns, (double) TRC_TIME_LIMIT)));
  else
    finding = trc_inquiry_add (self, TRC_FINDING_WORK, line->name, get_work (line),
                               /* Translators: "load took 3 s", and a percentage. */
                               _ ("%s: %s of all marked work."), lead, share);
  trc_finding_set_mark (finding, self->model, line->most_work.mark);
  finding->is_worst_case = count > 1;
}

static gboolean
is_outlier_told (const TrcInquiry *self, const TrcSurveyLine *line)
{
  for (guint i = 0; i < self->result->findings->len; i++)
    if (trc_findings_get (self->result, i)->mark == line->most_work.mark)
      return TRUE;

  return FALSE;
}

static void
add_all_work (TrcInquiry *self,
              const TrcSurvey *survey,
              guint max_work,
              double range_ns,
              gboolean has_headline)
{
  for (guint i = 0; i < MIN (survey->lines->len, max_work); i++)
    {
      const TrcSurveyLine *line = survey->lines->pdata[i], *first = survey->lines->pdata[0];

      if (line->work_ns <= MIN_WORK_SHARE * range_ns ||
          line->work_ns < MIN_FURTHER_SHARE * first->work_ns)
        break;

      if (!is_mostly_one_call (line) || !is_outlier_told (self, line))
        add_work (self, survey, line, range_ns, has_headline && i == 0);
    }
}

static int
compare_outliers (gconstpointer data_a, gconstpointer data_b)
{
  const Outlier *a = data_a, *b = data_b;

  return (a->line->longest.time_ns < b->line->longest.time_ns) -
         (a->line->longest.time_ns > b->line->longest.time_ns);
}

static GArray *
list_outliers (const TrcSurvey *survey, double range_ns)
{
  static const guint percents[] = { 50, 90 };
  GArray *outliers = g_array_new (FALSE, FALSE, sizeof (Outlier));

  for (guint i = 0; i < survey->lines->len; i++)
    {
      const TrcSurveyLine *line = survey->lines->pdata[i];
      gint64 found_ns[G_N_ELEMENTS (percents)], longest_ns = line->longest.time_ns;

      if (line->durations_ns->len < MIN_NAMESAKES ||
          (double) longest_ns < MIN_OUTLIER_SHARE * range_ns)
        continue;

      trc_select_percentiles ((gint64 *) line->durations_ns->data, line->durations_ns->len,
                              percents, found_ns, G_N_ELEMENTS (percents));
      if (longest_ns / MEDIAN_FACTOR >= found_ns[0] && longest_ns / P90_FACTOR >= found_ns[1])
        g_array_append_vals (outliers, &(Outlier){ line, found_ns[0] }, 1);
    }

  g_array_sort (outliers, compare_outliers);
  return outliers;
}

static void
add_outlier (TrcInquiry *self, const Outlier *outlier)
{
  const TrcSurveyLine *line = outlier->line;
  const char *name = trc_inquiry_shorten (self, line->name);
  const char *time = trc_inquiry_format_duration (self, line->longest.time_ns);
  const char *usual = trc_inquiry_format_duration (self, outlier->median_ns);
  TrcRange traced = self->model->time;
  gboolean is_at_start =
      trc_marks_get_time (&self->model->marks, line->longest.mark).begin_ns - traced.begin_ns <=
      MIN (TRC_NS_PER_S, (gint64) (START_SHARE * (double) trc_range_get_length (traced)));
  TrcFinding *finding;

  if (trc_inquiry_offer_headline (
          self, TRC_CONCLUSION_TIME,
          /* Translators: headlines; a mark's name, and a duration. */
          is_at_start ? _ ("%s took %s once, at the start") : _ ("%s once took %s"), name, time))
    finding = trc_inquiry_add (self, TRC_FINDING_OUTLIER, line->name, line->longest.time_ns,
                               /* Translators: "it" is a mark. */
                               _ ("It usually takes %s."), usual);
  else
    finding = trc_inquiry_add (self, TRC_FINDING_OUTLIER, line->name, line->longest.time_ns,
                               /* Translators: in both, a mark's name and two durations. */
                               is_at_start ? _ ("%s took %s at the start, and usually takes %s.")
                                           : _ ("%s once took %s, and usually takes %s."),
                               name, time, usual);

  trc_finding_set_mark (finding, self->model, line->longest.mark);
}

static void
add_outliers (TrcInquiry *self, const TrcSurvey *survey, double range_ns, guint max_outliers)
{
  static const guint max_considered = 200;
  g_autoptr (GArray) outliers = list_outliers (survey, range_ns);
  guint length = MIN (outliers->len, max_considered);

  for (guint i = 0; i < length && max_outliers > 0; i++)
    {
      const Outlier *outlier = &g_array_index (outliers, Outlier, i);
      TrcLongest longest = outlier->line->longest;
      gboolean is_explained = is_told (self, longest.mark) ||
                              is_explained_by (self->model, longest.mark, survey->wrapper.mark) ||
                              is_explained_by (self->model, longest.mark, survey->wait.mark);

      for (guint k = i + 1; k < length && !is_explained; k++)
        is_explained = is_explained_by (self->model, longest.mark,
                                        g_array_index (outliers, Outlier, k).line->longest.mark);
      if (is_explained)
        continue;

      add_outlier (self, outlier);
      max_outliers--;
    }
}

/* Whether a wait of about that length or more is told. A sleep is a little shorter than its mark.
 */
static gboolean
is_wait_outdone (const TrcFindings *findings, gint64 length_ns)
{
  for (guint i = 0; i < findings->findings->len; i++)
    if (trc_findings_get (findings, i)->type == TRC_FINDING_WAIT &&
        (double) trc_findings_get (findings, i)->cost_ns >= MOSTLY * (double) length_ns)
      return TRUE;

  return FALSE;
}

static void
add_waits (TrcInquiry *self, const TrcSurvey *survey, double range_ns)
{
  TrcLongest wait = survey->wait, wrapper = survey->wrapper;

  if (wait.mark != TRC_MARK_NONE && (double) wait.time_ns >= MIN_WAIT_SHARE * range_ns &&
      !is_wait_outdone (self->result, wait.time_ns))
    trc_finding_set_mark (trc_inquiry_add (self, TRC_FINDING_WAIT, get_name (self, wait.mark),
                                           wait.time_ns,
                                           /* Translators: a duration, and a mark's name. */
                                           _ ("The longest marked wait was %s, in %s."),
                                           trc_inquiry_format_duration (self, wait.time_ns),
                                           trc_inquiry_shorten (self, get_name (self, wait.mark))),
                          self->model, wait.mark);

  if (wrapper.mark != TRC_MARK_NONE)
    trc_finding_set_mark (
        trc_inquiry_add (
            self, TRC_FINDING_WAIT, get_name (self, wrapper.mark), wrapper.time_ns,
            /* Translators: a mark's name, and a duration. */
            _ ("%s lasted %s while other threads worked, and may have waited for them."),
            trc_inquiry_shorten (self, get_name (self, wrapper.mark)),
            trc_inquiry_format_duration (self, wrapper.time_ns)),
        self->model, wrapper.mark);
}

void
trc_inquire_into_marks (TrcInquiry *self, guint max_work)
{
  TrcSelection selection =
      trc_selection_with_range (&self->selection, trc_inquiry_get_range (self));
  g_autoptr (TrcSurvey) survey =
      trc_survey_new (self->model, &selection, TRC_MAX_SURVEYED_MARKS, self->cancellable);
  const TrcSurveyLine *top = survey->lines->len > 0 ? survey->lines->pdata[0] : NULL;
  double range_ns = (double) trc_range_get_length (selection.range);
  gboolean is_dominant =
      top != NULL && top->work_ns > DOMINANT_SHARE * MAX (range_ns, survey->work_ns);

  /* Where the frames kept their budget, a mark that was long for its kind did no harm. */
  guint max_outliers = self->result->conclusion == TRC_CONCLUSION_HEALTHY ? 0 : MAX_OUTLIERS;

  gboolean has_headline =
      is_dominant &&
      trc_inquiry_offer_headline (self, TRC_CONCLUSION_TIME,
                                  /* Translators: headlines; a mark's name, and a duration. */
                                  is_part_of_length (top) ? _ ("%s took %s for its own work")
                                                          : _ ("%s took %s"),
                                  trc_inquiry_shorten (self, top->name),
                                  trc_inquiry_format_duration (self, get_work (top)));

  self->result->is_estimate |= survey->is_estimate;
  if (self->result->headline != NULL)
    {
      add_all_work (self, survey, max_work, range_ns, has_headline);
      trc_inquire_into_gpus (self);
      add_outliers (self, survey, range_ns, MIN (max_outliers, 1));
    }
  else
    {
      trc_inquire_into_gpus (self);
      trc_inquire_into_cpus (self);
      add_outliers (self, survey, range_ns, max_outliers);
      add_all_work (self, survey, max_work, range_ns, has_headline);
    }

  add_waits (self, survey, range_ns);
}

/* Offers each selected mark of the top lane of @row whose name begins with @prefix. */
static void
find_longest (const TrcInquiry *self, const TrcRow *row, const char *prefix, TrcLongest *longest)
{
  TrcRun run = trc_selection_find_marks (&self->selection, self->model, row, 0);
  guint first_number = trc_model_get_lane_entry (self->model, row, 0).first_number;

  for (guint i = run.first; i < MIN (run.end, run.first + MAX_MILESTONES); i++)
    {
      TrcMarkId id = trc_lane_get_mark (&row->lanes[0], i);
      gint64 length_ns = trc_range_get_length (trc_marks_get_time (&self->model->marks, id));

      if (length_ns > longest->time_ns && !trc_marks_is_open (&self->model->marks, id) &&
          trc_matches_has_mark (self->selection.matches, first_number + i) &&
          g_str_has_prefix (get_name (self, id), prefix))
        *longest = (TrcLongest){ id, length_ns };
    }
}

/* Of several processes of one package, the one that ran most during @time was launched. */
static const TrcThread *
find_launched (const TrcInquiry *self, const char *package, TrcRange time, TrcThreadTimes *times)
{
  const TrcThread *found = NULL;

  for (guint i = 0; i < self->model->threads->len; i++)
    {
      const TrcThread *thread = self->model->threads->pdata[i];
      TrcThreadTimes each;

      if (thread->tid != thread->process->pid ||
          g_strcmp0 (thread->process->command_line, package) != 0)
        continue;

      each = trc_measure_thread (self->model, thread, &(TrcSelection){ time });
      if (found == NULL || each.times_ns[TRC_THREAD_RUNNING] > times->times_ns[TRC_THREAD_RUNNING])
        {
          found = thread;
          *times = each;
        }
    }

  return found;
}

static const TrcThread *
add_launch (TrcInquiry *self, TrcLongest launch, TrcRange *time)
{
  TrcFindings *result = self->result;
  const char *package = get_name (self, launch.mark) + strlen (LAUNCH_PREFIX);
  const char *app = trc_inquiry_shorten (self, package);
  const char *length = trc_inquiry_format_duration (self, launch.time_ns);
  TrcThreadTimes times = { 0 };
  const TrcThread *thread;
  TrcFinding *finding;

  *time = trc_marks_get_time (&self->model->marks, launch.mark);
  thread = find_launched (self, package, *time, &times);

  /* Unless frames were slow, a trace of a launch was made for the launch. */
  if (result->conclusion != TRC_CONCLUSION_STALLS)
    {
      g_clear_pointer (&result->headline, g_free);
      g_clear_pointer (&result->summary, g_free);
    }

  if (!trc_inquiry_offer_headline (self, TRC_CONCLUSION_TIME, _ ("The app took %s to launch"),
                                   length))
    finding = trc_inquiry_add (self, TRC_FINDING_LAUNCH, package, launch.time_ns,
                               /* Translators: an app's name, and a duration. */
                               _ ("Launching %s took %s."), app, length);
  else if (thread == NULL || thread->states == NULL)
    finding = trc_inquiry_add (self, TRC_FINDING_LAUNCH, package, launch.time_ns,
                               _ ("The app is %s."), app);
  else
    finding = trc_inquiry_add (
        self, TRC_FINDING_LAUNCH, package, launch.time_ns,
        /* Translators: an app's name, and three durations. */
        _ ("The main thread of %s ran for %s, waited %s for a CPU, and slept or was blocked for %s "
           "in all."),
        app, trc_inquiry_format_duration (self, times.times_ns[TRC_THREAD_RUNNING]),
        trc_inquiry_format_duration (self, times.times_ns[TRC_THREAD_RUNNABLE]),
        trc_inquiry_format_duration (self, times.times_ns[TRC_THREAD_SLEEPING] +
                                               times.times_ns[TRC_THREAD_BLOCKED]));

  trc_finding_set_mark (finding, self->model, launch.mark);
  g_clear_pointer (&finding->where, g_free);
  if (thread != NULL)
    finding->row = thread->rows->pdata[thread->rows->len - 1];

  return thread;
}

static void
add_critical_step (TrcInquiry *self, TrcLongest step)
{
  const char *length = trc_inquiry_format_duration (self, step.time_ns);
  const char *name = get_name (self, step.mark);
  TrcFinding *finding;

  if (trc_inquiry_offer_headline (
          self, TRC_CONCLUSION_TIME, _ ("One step held up the build for %s of %s"), length,
          trc_inquiry_format_duration (self, trc_range_get_length (self->model->time))))
    finding = trc_inquiry_add (self, TRC_FINDING_CRITICAL_PATH, name, step.time_ns,
                               /* Translators: %s is a mark's name. */
                               _ ("That step is %s, the longest of the critical path."),
                               trc_inquiry_shorten (self, name));
  else
    finding = trc_inquiry_add (self, TRC_FINDING_CRITICAL_PATH, name, step.time_ns,
                               /* Translators: a mark's name, and a duration. */
                               _ ("The longest step of the critical path, %s, took %s."),
                               trc_inquiry_shorten (self, name), length);

  trc_finding_set_mark (finding, self->model, step.mark);
}

const TrcThread *
trc_inquire_into_milestones (TrcInquiry *self, TrcRange *time)
{
  TrcLongest launch = { TRC_MARK_NONE }, step = { TRC_MARK_NONE };

  for (guint i = 0; i < self->model->rows->len; i++)
    {
      const TrcRow *row = self->model->rows->pdata[i];

      if (row->type != TRC_ROW_MARKS || row->n_lanes == 0)
        continue;

      if (g_str_has_prefix (trc_row_get_name (row), LAUNCH_PREFIX))
        find_longest (self, row, LAUNCH_PREFIX, &launch);
      else if (g_str_has_prefix (trc_row_get_name (row), TRC_CRITICAL_PATH_ROW))
        find_longest (self, row, "", &step);
    }

  if (step.mark != TRC_MARK_NONE)
    add_critical_step (self, step);

  return launch.mark != TRC_MARK_NONE ? add_launch (self, launch, time) : NULL;
}
