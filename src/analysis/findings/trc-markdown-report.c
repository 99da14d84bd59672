#include "analysis/findings/trc-markdown-report.h"

#include <glib/gi18n.h>

#include "analysis/findings/trc-findings-private.h"
#include "analysis/findings/trc-recording.h"
#include "analysis/frames/trc-frame-text.h"
#include "base/trc-text.h"

#define MAX_CHARS 1000
#define MAX_CALLS 30u
#define MAX_PROBLEMS 10u

static char *
format_start (TrcRange time, gint64 origin_ns)
{
  return trc_format_time (time.begin_ns - origin_ns,
                          trc_range_get_length (time) < 10 * TRC_NS_PER_MS &&
                                  time.begin_ns - origin_ns < TRC_NS_PER_S / 10
                              ? TRC_NS_PER_US
                              : TRC_NS_PER_MS);
}

char *
trc_finding_describe_place (const TrcFinding *self, gint64 origin_ns)
{
  g_autofree char *time = NULL, *at = NULL;

  if (self->time.begin_ns == TRC_TIME_NONE || self->type == TRC_FINDING_CPU)
    return g_strdup (self->where != NULL ? self->where : "");

  time = format_start (self->time, origin_ns);
  /* Translators: %s is a time. In the last two, it is that of the worst of several cases. */
  at = g_strdup_printf (!self->is_worst_case   ? _ ("At %s")
                        : self->source != NULL ? _ ("Worst frame at %s")
                                               : _ ("Worst at %s"),
                        time);
  return g_strjoin (" · ", at, self->where, NULL);
}

char *
trc_stall_describe (const TrcStall *self, gint64 origin_ns)
{
  guint n_frames = self->slow.end - self->slow.first;
  g_autofree char *time = format_start (self->time, origin_ns);
  g_autofree char *lost = trc_format_duration (self->lost_ns);

  /* Translators: a count, a time and a duration. */
  return g_strdup_printf (ngettext ("A stall of %'u frame at %s lost %s.",
                                    "A stall of %'u frames at %s lost %s.", n_frames),
                          n_frames, time, lost);
}

/* A backslash keeps Markdown from seeing punctuation. Trackers find mentions, references and
 * addresses after that, which only a code span prevents. */
static gboolean
needs_code_span (const char *word)
{
  return strpbrk (word, "@#!$") != NULL || strstr (word, "://") != NULL ||
         strstr (word, "www.") != NULL;
}

static void
append_code (GString *out, const char *text)
{
  gsize longest = 0;
  g_autofree char *fence = NULL;

  for (const char *c = text; *c != '\0'; c++)
    longest = MAX (longest, strspn (c, "`"));

  fence = g_strnfill (longest + 1, '`');
  g_string_append_printf (out, longest > 0 ? "%s %s %s" : "%s%s%s", fence, text, fence);
}

static void
append_words (GString *out, const char *line)
{
  g_auto (GStrv) words = g_strsplit (line, " ", -1);

  for (char **word = words; *word != NULL; word++)
    {
      if (word != words)
        g_string_append_c (out, ' ');

      if (needs_code_span (*word))
        append_code (out, *word);
      else
        for (const char *c = *word; *c != '\0'; c++)
          {
            /* At its start, a line could also become a list or a rule. */
            gboolean is_marker = word == words && strchr ("-+=.)", *c) != NULL &&
                                 c == *word + strspn (*word, "0123456789") &&
                                 !g_ascii_isalnum (c[1]);

            if (is_marker || strchr ("\\`*_[]<>&|~", *c) != NULL)
              g_string_append_c (out, '\\');
            g_string_append_c (out, *c);
          }
    }
}

/* @name, if @text has it, is set as code. */
static void
append_text (GString *out, const char *text, const char *name)
{
  g_autofree char *whole = trc_text_to_line (text, MAX_CHARS);
  char *line = g_strchug (whole);
  char *found = name != NULL && *name != '\0' ? strstr (line, name) : NULL;

  /* Two code spans that touch would run into one another. */
  if (found == NULL || (found > line && found[-1] != ' ') ||
      strchr (" ,.", found[strlen (name)]) == NULL)
    {
      append_words (out, line);
      return;
    }

  *found = '\0';
  append_words (out, line);
  append_code (out, name);
  found += strlen (name);
  if (strchr (",.", *found) != NULL && *found != '\0')
    g_string_append_c (out, *found++);
  if (*found != '\0' && *found != ' ')
    g_string_append_c (out, ' ');
  append_words (out, found);
}

static void
append_line (GString *out, const char *before, const char *text, const char *after)
{
  g_string_append (out, before);
  append_text (out, text, NULL);
  g_string_append (out, after);
}

static void
append_recording (GString *out, const TrcFindings *findings)
{
  g_autoptr (GArray) facts = trc_list_recording_facts (findings, FALSE);
  const TrcProblems *problems = trc_document_get_problems (findings->document);
  guint n_problems = MIN (trc_problems_get_length (problems), MAX_PROBLEMS);

  append_line (out, "\n### ", C_ ("heading", "Recording"), "\n\n");
  for (guint i = 0; i < facts->len; i++)
    {
      append_line (out, "- ", g_array_index (facts, TrcRecordingFact, i).title, ": ");
      append_line (out, "", g_array_index (facts, TrcRecordingFact, i).value, "\n");
    }

  if (n_problems > 0)
    append_line (out, "\n### ", _ ("Problems and Notices"), "\n\n");
  for (guint i = 0; i < n_problems; i++)
    append_line (out, "- ", trc_problems_get (problems, i)->description, "\n");
}

static void
append_scope (GString *out, const TrcFindings *self, const TrcModel *model)
{
  if (!trc_range_equal (self->range, model->time))
    {
      g_autofree char *begin = format_start (self->range, model->time.begin_ns);
      g_autofree char *length = trc_format_duration (trc_range_get_length (self->range));
      /* Translators: a duration, and a time. */
      g_autofree char *text = g_strdup_printf (_ ("This covers the %s from %s on."), length, begin);

      append_line (out, "\n", text, "\n");
    }

  if (self->is_filtered)
    append_line (out, "\n", _ ("A filter leaves out part of the trace."), "\n");
  if (self->is_estimate)
    append_line (out, "\n", _ ("Totals are estimated from parts of this large trace."), "\n");
}

char *
trc_findings_to_markdown (const TrcFindings *self)
{
  const TrcModel *model = trc_document_get_model (self->document);
  GString *out = g_string_new (NULL);

  g_string_append (out, "## ");
  append_text (out, self->headline,
               self->findings->len > 0 ? trc_findings_get (self, 0)->subject : NULL);
  g_string_append_c (out, '\n');
  if (self->summary != NULL)
    append_line (out, "\n", self->summary, "\n");

  for (guint i = 0; i < self->findings->len; i++)
    {
      const TrcFinding *finding = trc_findings_get (self, i);
      g_autofree char *place = trc_finding_describe_place (finding, model->time.begin_ns);

      g_string_append (out, i == 0 ? "\n- " : "- ");
      append_text (out, finding->text, finding->subject);
      if (*place != '\0')
        append_line (out, " (", place, ")");
      g_string_append_c (out, '\n');
    }

  append_scope (out, self, model);
  append_recording (out, self);
  return g_string_free (out, FALSE);
}

/* An indented block is code, and nothing in it can end it. */
static void
append_stack (GString *out, const char *title, const TrcCallSite *site)
{
  if (site != NULL)
    append_line (out, "\n### ", title, "\n\n");

  for (guint i = 0; site != NULL && i < MAX_CALLS; site = site->caller, i++)
    {
      g_autofree char *source = trc_call_site_dup_source (site);
      g_autofree char *call = g_strjoin ("  ", site->function, source, NULL);
      g_autofree char *line = trc_text_to_line (call, MAX_CHARS);

      g_string_append_printf (out, "    %s\n", line);
    }
}

static void
append_causes (GString *out, const TrcFrameSource *source, const TrcSlowFrame *frame)
{
  const TrcCause *first = trc_frame_source_get_cause (source, frame, 0);
  g_autofree char *thread = first != NULL ? trc_holder_dup_name (&first->holder) : NULL;
  g_autofree char *title = NULL;

  if (first == NULL)
    return;

  g_string_append_c (out, '\n');
  for (guint rank = 0; rank < frame->n_causes; rank++)
    {
      const TrcCause *cause = trc_frame_source_get_cause (source, frame, rank);
      g_autofree char *words = trc_cause_dup_shareable (cause, source->analysis->model);
      g_autofree char *time = trc_cause_describe_time (cause);
      g_autofree char *text = g_strconcat (words, ": ", time, NULL);

      append_line (out, "- ", text, "\n");
    }

  title = g_strdup_printf (_ ("Meanwhile on Thread %s"), thread);
  append_stack (out, _ ("Stack"), first->lead.stack);
  append_stack (out, title, first->holder.lead.stack);
}

char *
trc_stall_to_markdown (const TrcStall *stall,
                       const TrcFrameSource *source,
                       const TrcFindings *findings)
{
  const TrcSlowFrame *frame = trc_frame_source_get_slow (source, stall->worst);
  g_autofree char *heading = trc_stall_describe (stall, source->analysis->model->time.begin_ns);
  g_autofree char *program = trc_process_dup_program (source->row->process);
  g_autofree char *title = g_strdup_printf (_ ("Frame %u"), frame->index);
  g_autofree char *verdict = trc_frame_source_describe_frame (source, frame->index);
  g_autofree char *subject = g_strjoin (" · ", title, program, NULL);
  GString *out = g_string_new (NULL);

  if (g_str_has_suffix (heading, "."))
    heading[strlen (heading) - 1] = '\0';

  append_line (out, "## ", heading, "\n");
  append_line (out, "\n", subject, ". ");
  append_line (out, "", verdict, ".\n");
  append_causes (out, source, frame);
  append_recording (out, findings);
  return g_string_free (out, FALSE);
}
