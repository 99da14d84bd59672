#include <glib/gi18n.h>

#include "analysis/convert/trc-conversion-private.h"
#include "analysis/findings/trc-findings-private.h"
#include "base/trc-text.h"

#define MAX_FINDINGS 8u
#define MAX_NAME_CHARS 64
#define MAX_DOTTED_CHARS 32
#define MAX_READ_CHARS 256

#define NO_TIME ((TrcRange){ TRC_TIME_NONE, TRC_TIME_NONE })

gboolean
trc_process_is_profiler (const TrcProcess *self)
{
  static const char *const names[] = {
    "traced", "traced_probes", "traced_perf", "perfetto", "heapprofd", "atrace",      "simpleperf",
    "perf",   "trace-cmd",     "lttng",       "sysprofd", "sysprof",   "tracery-cli", NULL
  };
  g_autofree char *name = trc_process_dup_program (self);

  return name != NULL && (g_strv_contains (names, name) || g_str_has_prefix (name, "lttng-") ||
                          g_str_has_prefix (name, "sysprof-"));
}

char *
trc_process_dup_program (const TrcProcess *self)
{
  if (self->command_line != NULL)
    return trc_dup_shareable_process_name (self->command_line, !self->is_named_by_thread);

  return self->pid >= 0 && trc_id_is_number (self->pid) ? trc_process_dup_name (self) : NULL;
}

char *
trc_dup_function_words (const TrcCallSite *site)
{
  if (site->is_named || site->library == NULL)
    return g_strdup (site->function);

  /* Translators: %s is a program or library. */
  return g_strdup_printf (_ ("an unnamed function of %s"), site->library);
}

const char *
trc_inquiry_keep (TrcInquiry *self, char *text)
{
  g_ptr_array_add (self->texts, text);
  return text;
}

/* The names of packages begin alike, so a long one keeps its class, or its last two parts. */
static char *
dup_short_name (const char *name)
{
  g_autofree char *line = trc_text_to_line (name, MAX_READ_CHARS);
  g_autoptr (GRegex) start =
      g_regex_new ("(?<![\\w./-])([a-z]\\w*\\.){2,}(?=[A-Z]|\\w+\\.[a-z])", 0, 0, NULL);
  g_autofree char *end = g_utf8_strlen (line, -1) > MAX_DOTTED_CHARS
                             ? g_regex_replace_literal (start, line, -1, 0, "…", 0, NULL)
                             : NULL;

  return trc_text_to_line (end != NULL ? end : line, MAX_NAME_CHARS);
}

const char *
trc_inquiry_shorten (TrcInquiry *self, const char *name)
{
  return trc_inquiry_keep (self, dup_short_name (name));
}

const char *
trc_inquiry_format_duration (TrcInquiry *self, gint64 duration_ns)
{
  return trc_inquiry_keep (self, trc_format_duration (duration_ns));
}

/* Rounding never makes a part look like nothing, or like the whole. */
const char *
trc_inquiry_format_share (TrcInquiry *self, double part, double whole)
{
  double percent = 100 * part / MAX (whole, 1);
  gboolean is_near_end = (percent > 0 && percent < 1) || (percent > 99 && percent < 100);

  /* Translators: a percentage, with as many decimals as it needs. */
  return trc_inquiry_keep (self,
                           g_strdup_printf (_ ("%.*f%%"), is_near_end ? 1 : 0,
                                            is_near_end ? CLAMP (percent, 0.1, 99.9) : percent));
}

TrcFinding *
trc_inquiry_add (TrcInquiry *self,
                 TrcFindingType type,
                 const char *name,
                 gint64 cost_ns,
                 const char *format,
                 ...)
{
  GArray *findings = self->result->findings;
  TrcFinding finding = { type, .name = g_strdup (name), .cost_ns = cost_ns, .mark = TRC_MARK_NONE,
                         .time = NO_TIME };
  va_list arguments;

  va_start (arguments, format);
  finding.text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  finding.subject = name != NULL ? dup_short_name (name) : NULL;
  g_array_append_val (findings, finding);
  return &g_array_index (findings, TrcFinding, findings->len - 1);
}

gboolean
trc_inquiry_offer_headline (TrcInquiry *self, TrcConclusion conclusion, const char *format, ...)
{
  va_list arguments;

  if (self->result->headline != NULL)
    return FALSE;

  va_start (arguments, format);
  self->result->headline = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  self->result->conclusion = conclusion;
  return TRUE;
}

gboolean
trc_inquiry_is_whole (const TrcInquiry *self)
{
  const TrcRange *loss = trc_model_find_loss (self->model, self->result->range.begin_ns);

  return !trc_problems_has_damage (trc_document_get_problems (self->result->document)) &&
         (loss == NULL || loss->begin_ns > self->result->range.end_ns);
}

char *
trc_row_dup_thread_words (const TrcRow *row)
{
  const char *name = row->thread != NULL ? row->thread->name : trc_row_get_name (row);

  /* A main thread is only named after its program. */
  if (name == NULL || g_strcmp0 (name, row->process->command_line) == 0 ||
      (row->thread != NULL && row->thread->tid == row->process->pid))
    return NULL;

  return trc_dup_shareable_thread_name (name);
}

void
trc_finding_set_subject (TrcFinding *self, const char *name)
{
  g_free (self->subject);
  self->subject = dup_short_name (name);
}

void
trc_finding_set_row (TrcFinding *self, const TrcRow *row)
{
  g_autofree char *whole = trc_process_dup_program (row->process);
  g_autofree char *program = whole != NULL ? dup_short_name (whole) : NULL;
  g_autofree char *thread = trc_row_dup_thread_words (row);

  self->row = row;
  g_free (self->where);
  self->where = program != NULL ? g_strjoin (" · ", program, thread, NULL) : g_strdup (thread);
}

void
trc_finding_set_mark (TrcFinding *self, const TrcModel *model, TrcMarkId mark)
{
  self->mark = mark;
  self->time = trc_marks_get_time (&model->marks, mark);
  trc_finding_set_row (self,
                       model->rows_by_signature[trc_marks_get_signature_id (&model->marks, mark)]);
}

static void
clear_finding (gpointer data)
{
  TrcFinding *finding = data;

  g_free (finding->text);
  g_free (finding->name);
  g_free (finding->subject);
  g_free (finding->phrase);
  g_free (finding->where);
  g_strfreev (finding->stack);
}

/* What a program did while it was being launched. */
static void
inquire_into_launch (const TrcInquiry *self, const TrcThread *thread, TrcRange time)
{
  g_autoptr (TrcRowSet) rows =
      trc_row_set_new (self->model, (const TrcRow *const *) thread->process->rows->pdata,
                       thread->process->rows->len);
  TrcInquiry narrow = *self;

  narrow.selection.rows = rows;
  narrow.selection.range = (TrcRange){ MAX (time.begin_ns, self->selection.range.begin_ns),
                                       MIN (time.end_ns, self->selection.range.end_ns) };
  trc_inquire_into_marked_sleep (&narrow, thread, time);
  trc_inquire_into_marks (&narrow, 3);
}

static void
move_to_end (GArray *findings, guint n_first)
{
  g_autofree TrcFinding *first = g_memdup2 (findings->data, n_first * sizeof (TrcFinding));

  g_array_append_vals (findings, first, n_first);
  for (guint i = 0; i < n_first; i++)
    g_array_index (findings, TrcFinding, i) = (TrcFinding){ 0 };
  g_array_remove_range (findings, 0, n_first);
}

static void
inquire (TrcInquiry *self)
{
  gboolean has_stalls = trc_inquire_into_frames (self);
  gboolean is_judged = self->result->headline != NULL;
  guint n_of_frames = self->result->findings->len;
  TrcRange launch;
  const TrcThread *launched = trc_inquire_into_milestones (self, &launch);
  gboolean has_samples;

  if (has_stalls)
    return;

  if (launched != NULL && self->selection.rows == NULL)
    {
      inquire_into_launch (self, launched, launch);
      move_to_end (self->result->findings, n_of_frames);
      return;
    }

  has_samples = trc_inquire_into_samples (self, is_judged ? 2 : 4);
  if (!trc_model_has_time (self->model))
    return;

  trc_inquire_into_marks (self, is_judged || has_samples ? 2 : 3);
  trc_inquire_into_states (self);

  if (self->is_idle && self->result->findings->len == 1 && trc_inquiry_is_whole (self))
    {
      g_free (self->result->headline);
      self->result->headline = g_strdup (_ ("Nothing was slow: the machine was mostly idle"));
    }
}

static void
conclude_nothing (TrcInquiry *self)
{
  gboolean is_narrow = trc_selection_is_filtered (&self->selection) ||
                       !trc_range_equal (self->result->range, self->model->time);

  if (self->result->findings->len > 0)
    trc_inquiry_offer_headline (self, TRC_CONCLUSION_TIME, "%s", _ ("Nothing stands out"));
  else if (trc_inquiry_offer_headline (self, TRC_CONCLUSION_UNKNOWN, "%s", _ ("No findings")))
    self->result->summary =
        g_strdup (is_narrow ? _ ("Nothing that is selected tells what took time.")
                            : _ ("This trace has no frames, timed work or stack samples that tell "
                                 "what took time."));
}

static void
choose_focus (TrcFindings *self)
{
  for (guint i = 0; i < self->findings->len && self->row == NULL; i++)
    {
      const TrcFinding *finding = trc_findings_get (self, i);

      if (finding->row != NULL && !trc_process_is_profiler (finding->row->process))
        {
          self->row = finding->row;
          self->time = finding->time;
        }
    }

  self->process = self->row != NULL ? self->row->process : NULL;
}

TrcFindings *
trc_findings_new (TrcDocument *document,
                  const TrcFrames *frames,
                  const TrcSelection *selection,
                  GCancellable *cancellable)
{
  g_autoptr (TrcFindings) self = g_atomic_rc_box_new0 (TrcFindings);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  TrcModel *model = trc_document_get_model (document);
  TrcInquiry inquiry = { self, model, *selection, texts, cancellable };

  self->document = g_object_ref (document);
  self->frames = trc_frames_ref (frames);
  self->findings = g_array_new (FALSE, FALSE, sizeof (TrcFinding));
  self->is_filtered = trc_selection_is_filtered (selection);
  self->range = self->time = NO_TIME;
  g_array_set_clear_func (self->findings, clear_finding);

  if (trc_model_has_time (model))
    {
      self->range.begin_ns =
          CLAMP (selection->range.begin_ns, model->time.begin_ns, model->time.end_ns);
      self->range.end_ns =
          CLAMP (selection->range.end_ns, self->range.begin_ns, model->time.end_ns);
    }

  inquire (&inquiry);
  conclude_nothing (&inquiry);
  g_array_set_size (self->findings, MIN (self->findings->len, MAX_FINDINGS));
  choose_focus (self);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

TrcFindings *
trc_findings_ref (const TrcFindings *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

static void
finalize (gpointer data)
{
  TrcFindings *self = data;

  g_array_unref (self->findings);
  g_free (self->headline);
  g_free (self->summary);
  trc_frames_unref (self->frames);
  g_object_unref (self->document);
}

void
trc_findings_unref (TrcFindings *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}
