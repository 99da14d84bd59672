/* How much time slow frames lost, and to what. */

#include <glib/gi18n.h>

#include "analysis/findings/trc-findings-private.h"
#include "analysis/frames/trc-frame-summary.h"
#include "analysis/frames/trc-frame-text.h"
#include "analysis/frames/trc-function-kinds.h"
#include "analysis/frames/trc-stalls.h"

#define MAX_CAUSES 3
#define MAX_OTHER_PROGRAMS 2
#define MAX_LOAD_SAMPLES 1000u

/* Fewer say too little to call a program smooth. */
#define MIN_FRAMES 5

/* A smaller share of the time lost is not worth a sentence. */
#define MIN_SHARE 0.05

/* The shares of the time lost from which the headline says "partly" and "mainly" of a cause, and
 * from which its amount would only repeat the headline. */
#define PARTLY 0.25
#define MAINLY 0.5
#define NEARLY_ALL 0.9

/* Who ended less of a wait does not explain it. */
#define MIN_HOLDER_SHARE 0.25
#define MAIN_HOLDER_SHARE 0.5

#define BUSY_PERCENT 50

typedef struct
{
  gint64 lost_ns;
  guint n_stalls;
  guint n_frames;
  const TrcStall *worst;
} Loss;

typedef struct
{
  const TrcFrameSource *source;
  TrcFrameSummary *summary;
  Loss later;
  Loss startup;
} Account;

static void
clear_account (gpointer account)
{
  trc_frame_summary_free (((Account *) account)->summary);
}

static Account
draw_up_account (TrcInquiry *self, const TrcFrameSource *source)
{
  Account account = { source, trc_frame_summary_new (source, &self->selection, self->cancellable) };
  gint64 reach_ns = -TRC_TIME_LIMIT;
  const TrcStall *previous = NULL;

  for (guint i = 0; i < account.summary->matching->len; i++)
    {
      guint position = g_array_index (account.summary->matching, guint32, i);
      const TrcStall *stall =
          trc_frame_source_get_stall (source, trc_frame_source_find_stall (source, position));
      Loss *loss = stall->is_startup ? &account.startup : &account.later;

      loss->lost_ns += trc_slow_frame_measure_lost (trc_frame_source_get_slow (source, position),
                                                    source, &reach_ns);
      loss->n_frames++;
      loss->n_stalls += stall != previous;
      if (loss->worst == NULL || stall->lost_ns > loss->worst->lost_ns)
        loss->worst = stall;
      previous = stall;
    }

  return account;
}

static gboolean
has_long_startup (const Account *account)
{
  return account->startup.lost_ns >= TRC_LONG_STARTUP_NS;
}

static gboolean
has_lost_time (const Account *account)
{
  return account->later.lost_ns > 0 || has_long_startup (account);
}

static const char *
get_program (TrcInquiry *self, const TrcFrameSource *source)
{
  char *name = trc_process_dup_program (source->row->process);

  if (name == NULL)
    return _ ("The program");

  /* Translators: the name of a program, in a sentence. */
  return trc_inquiry_keep (
      self,
      g_strdup_printf (_ ("“%s”"), trc_inquiry_shorten (self, trc_inquiry_keep (self, name))));
}

static const TrcCallSite *
find_named_caller (const TrcCallSite *site)
{
  while (site != NULL &&
         (!site->is_named || trc_call_site_get_kind (site) >= TRC_FUNCTION_PRIMITIVE))
    site = site->caller;

  return site;
}

/* The outermost named call below the function, in its commonest stack. */
static const TrcCallSite *
find_named_callee (const TrcLead *lead)
{
  const TrcCallSite *found = NULL;

  for (const TrcCallSite *site = lead->stack; site != NULL && site->depth > lead->function->depth;
       site = site->caller)
    if (site->is_named)
      found = site;

  return lead->callee != NULL && lead->callee->is_named ? lead->callee : found;
}

static char *
dup_function (const TrcLead *lead)
{
  g_autofree char *words = trc_dup_function_words (lead->function);
  g_autofree char *source = trc_call_site_dup_source (lead->function);
  const TrcCallSite *caller = find_named_caller (lead->function);
  const TrcCallSite *callee = find_named_callee (lead);

  /* Translators: in both, "an unnamed function of libz.so.1", and a function's name. */
  if (!lead->function->is_named && callee != NULL)
    return g_strdup_printf (_ ("%s that calls %s"), words, callee->function);
  if (!lead->function->is_named && caller != NULL)
    return g_strdup_printf (_ ("%s under %s"), words, caller->function);

  return source != NULL ? g_strdup_printf ("%s (%s)", words, source) : g_steal_pointer (&words);
}

/* What a cause is called, or NULL if the trace does not show. */
static char *
dup_name (const TrcCause *cause, const TrcModel *model)
{
  if (cause->lead.function != NULL)
    return cause->lead.function->is_named || cause->lead.function->library == NULL
               ? g_strdup (cause->lead.function->function)
               : g_strdup (cause->lead.function->library);
  if (cause->is_rest || cause->type == TRC_CAUSE_UNMARKED || cause->type == TRC_CAUSE_WAITING)
    return NULL;

  return g_strdup (trc_marks_get_signature (&model->marks, cause->mark)->name->text);
}

/* A browser has one name for all calls into a script, and says in a field which it was. */
static char *
dup_script_function (const TrcCause *cause, const TrcModel *model)
{
  g_auto (TrcEvent) buffer = { 0 };
  const char *function;

  if (cause->lead.function != NULL || cause->is_rest ||
      (cause->type != TRC_CAUSE_MARK && cause->type != TRC_CAUSE_PEER))
    return NULL;

  function = trc_field_get_string (
      trc_model_read_mark_field (model, cause->mark, "data.functionName", &buffer), "");
  return *function != '\0' ? g_strconcat (function, "()", NULL) : NULL;
}

static char *
dup_own_words (const TrcCause *cause, const TrcModel *model)
{
  static const char *const state_words[TRC_N_THREAD_STATES] = {
    /* Translators: these and the next ones end sentences such as "80 ms went to …". */
    [TRC_THREAD_RUNNING] = N_ ("running code that the trace cannot name"),
    [TRC_THREAD_RUNNABLE] = N_ ("waiting for a CPU"),
    [TRC_THREAD_SLEEPING] = N_ ("sleeping"),
    [TRC_THREAD_BLOCKED] = N_ ("a blocking wait"),
  };
  g_autofree char *name =
      cause->lead.function != NULL ? dup_function (&cause->lead) : dup_name (cause, model);
  g_autofree char *script = dup_script_function (cause, model);
  g_autofree char *peer = NULL;
  TrcThreadState state;

  if (cause->lead.function != NULL && cause->state == TRC_THREAD_RUNNING &&
      cause->times.runnable_ns > cause->times.running_ns)
    /* Translators: %s is a function. */
    return g_strdup_printf (_ ("%s and its waits for a CPU"), name);
  if (cause->lead.function != NULL)
    return cause->state == TRC_THREAD_BLOCKED ? g_strdup_printf (_ ("a wait in %s"), name)
                                              : g_steal_pointer (&name);
  if (cause->is_rest)
    return g_strdup (_ ("many small functions"));
  if (cause->type == TRC_CAUSE_WAITING)
    return g_strdup (_ ("a wait for something outside the trace"));
  if (cause->type == TRC_CAUSE_UNMARKED)
    return g_strdup (cause->state != TRC_THREAD_UNKNOWN
                         ? _ (state_words[cause->state])
                         : _ ("something that the trace does not mark"));

  state = trc_model_get_state (model, trc_marks_get_signature_id (&model->marks, cause->mark));
  if (state != TRC_THREAD_UNKNOWN)
    return g_strdup (_ (state_words[state]));
  if (cause->type == TRC_CAUSE_INSIDE)
    return g_strdup_printf (_ ("an unmarked part of %s"), name);

  if (script != NULL)
    {
      g_free (name);
      /* Translators: %s is the function that the longest of some calls into a script called. */
      name = g_strdup_printf (_ ("script functions such as %s"), script);
    }

  peer = cause->type == TRC_CAUSE_PEER ? trc_process_dup_program (trc_cause_get_peer (cause, model))
                                       : NULL;
  if (peer != NULL)
    return g_strdup_printf (_ ("%s in %s"), name, peer);
  if (cause->state == TRC_THREAD_RUNNABLE)
    return g_strdup_printf (_ ("waiting for a CPU in %s"), name);

  return cause->state == TRC_THREAD_BLOCKED ? g_strdup_printf (_ ("a wait in %s"), name)
                                            : g_steal_pointer (&name);
}

/* Adds to @own who or what held the thread up, as far as that is known. */
static char *
add_holder (const char *own, const TrcCause *cause)
{
  const TrcHolder *holder = &cause->holder;
  const TrcThread *rival = cause->state == TRC_THREAD_RUNNABLE ? cause->rivals[0].thread : NULL;
  g_autofree char *thread = trc_holder_dup_name (holder);
  g_autofree char *function = holder->lead.function != NULL
                                  ? trc_dup_function_words (holder->lead.function)
                                  : g_strdup (holder->mark_name);

  /* Translators: in these, the first is a cause such as "a wait in flush". */
  if (rival != NULL && rival->name != NULL &&
      cause->rivals[0].held_ns > cause->times.runnable_ns / 2)
    return g_strdup_printf (_ ("%s, held up by thread %s"), own, rival->name);
  if (rival != NULL && rival->name != NULL)
    return g_strdup_printf (_ ("%s, while other threads such as %s ran"), own, rival->name);
  if (!holder->is_known || holder->share < MIN_HOLDER_SHARE)
    return g_strdup (own);
  if (holder->share < MAIN_HOLDER_SHARE)
    return holder->thread != NULL
               ? g_strdup_printf (_ ("%s, partly held up by thread %s"), own, thread)
               : g_strdup (own);
  if (holder->thread == NULL)
    return g_strdup_printf (holder->end == TRC_PATH_END_TIMER ? _ ("%s, until a timer ran out")
                                                              : _ ("%s, until an interrupt came"),
                            own);

  return function == NULL
             ? g_strdup_printf (_ ("%s, held up by thread %s"), own, thread)
             : g_strdup_printf (_ ("%s, held up by thread %s in %s"), own, thread, function);
}

char *
trc_cause_dup_shareable (const TrcCause *self, const TrcModel *model)
{
  g_autofree char *own = dup_own_words (self, model);
  g_autofree char *words = add_holder (own, self);

  /* Translators: %s is a cause that rests on few samples. */
  return trc_cause_has_guess (self) ? g_strdup_printf (_ ("%s (a guess)"), words)
                                    : g_steal_pointer (&words);
}

/* Whether the load that a process states shows that it worked through @time. */
static gboolean
was_busy (const TrcProcess *process, TrcRange time)
{
  double sum = 0;
  guint count = 0;

  for (guint i = 0; i < process->rows->len && count == 0; i++)
    {
      const TrcCounter *counter = ((const TrcRow *) process->rows->pdata[i])->counter;

      if (counter == NULL || !trc_is_process_load (counter))
        continue;

      for (guint k = trc_counter_find_after (counter, time.begin_ns),
                 end = trc_counter_find_after (counter, time.end_ns);
           k < end && count < MAX_LOAD_SAMPLES; k++, count++)
        sum += trc_counter_sample_get_value (trc_counter_get_sample (counter, k));
    }

  return count > 1 && sum / count >= BUSY_PERCENT;
}

static gboolean
is_busy_without_marks (const TrcFrameSource *source, guint frame, const TrcCause *cause)
{
  return cause->type == TRC_CAUSE_UNMARKED && cause->lead.function == NULL &&
         cause->state == TRC_THREAD_UNKNOWN &&
         was_busy (source->row->process, trc_frame_source_get_time (source, frame));
}

/* Takes over @text. */
static const char *
shorten_words (TrcInquiry *self,
               const TrcFrameSource *source,
               guint frame,
               const TrcCause *cause,
               char *text)
{
  g_autofree char *name = dup_name (cause, source->analysis->model);
  GString *words = g_string_new (is_busy_without_marks (source, frame, cause)
                                     ? _ ("running code that the trace cannot name")
                                     : text);

  g_free (text);
  if (name != NULL && *name != '\0')
    g_string_replace (words, name, trc_inquiry_shorten (self, name), 1);
  return trc_inquiry_keep (self, g_string_free (words, FALSE));
}

static const char *
describe_cause (TrcInquiry *self, const TrcFrameSource *source, guint frame, const TrcCause *cause)
{
  return shorten_words (self, source, frame, cause,
                        trc_cause_dup_shareable (cause, source->analysis->model));
}

/* Without who held it up. */
static const char *
name_cause (TrcInquiry *self, const TrcFrameSource *source, guint frame, const TrcCause *cause)
{
  g_autofree char *own = dup_own_words (cause, source->analysis->model);

  return shorten_words (self, source, frame, cause,
                        trc_cause_has_guess (cause) ? g_strdup_printf (_ ("%s (a guess)"), own)
                                                    : g_steal_pointer (&own));
}

static void
place (TrcFinding *finding, const TrcFrameSource *source, guint frame, const TrcCause *cause)
{
  const TrcModel *model = source->analysis->model;
  const TrcStall *stall = trc_frame_source_lookup_stall (source, frame);
  g_autofree char *script = cause != NULL ? dup_script_function (cause, model) : NULL;

  if (script != NULL)
    trc_finding_set_subject (finding, script);

  finding->source = source;
  finding->frame = frame;
  finding->time = stall != NULL ? stall->time : trc_frame_source_get_time (source, frame);
  trc_finding_set_row (
      finding,
      cause != NULL && cause->type != TRC_CAUSE_UNMARKED && cause->mark != TRC_MARK_NONE
          ? model->rows_by_signature[trc_marks_get_signature_id (&model->marks, cause->mark)]
          : source->row);

  /* The sentence or the summary has named the program. */
  if (finding->row->process == source->row->process)
    {
      g_free (finding->where);
      finding->where = trc_row_dup_thread_words (finding->row);
    }

  if (cause != NULL &&
      (finding->subject == NULL || strstr (finding->text, finding->subject) == NULL))
    finding->phrase = is_busy_without_marks (source, frame, cause)
                          ? g_strdup (_ ("running code that the trace cannot name"))
                          : dup_own_words (cause, model);
}

/* @lead is the first part of the sentence. It leaves the cause out if that reads as @told. */
static void
add_loss (TrcInquiry *self,
          const TrcFrameSource *source,
          guint frame,
          const TrcCause *cause,
          gint64 lost_ns,
          const char *lead,
          const char *told)
{
  g_autofree char *name = cause != NULL ? dup_name (cause, self->result->frames->model) : NULL;
  const char *words = cause != NULL ? describe_cause (self, source, frame, cause) : NULL;
  TrcFinding *finding;

  if (cause == NULL)
    finding =
        trc_inquiry_add (self, TRC_FINDING_STALL, NULL, lost_ns,
                         /* Translators: in both, the first is "The worst stall lost 80 ms". */
                         _ ("%s, and the trace does not show why."), lead);
  else if (g_strcmp0 (words, told) != 0)
    finding = trc_inquiry_add (self, TRC_FINDING_STALL, name, lost_ns, _ ("%s, mainly to %s."),
                               lead, words);
  else
    finding = trc_inquiry_add (self, TRC_FINDING_STALL, name, lost_ns, "%s.", lead);

  place (finding, source, frame, cause);
}

/* @subject is "The worst stall". */
static void
add_stall (TrcInquiry *self,
           const TrcFrameSource *source,
           const TrcStall *stall,
           const char *subject,
           const char *told)
{
  guint n_frames = stall->slow.end - stall->slow.first;
  /* Translators: "The worst stall", a duration and a count. */
  g_autofree char *lead =
      g_strdup_printf (ngettext ("%s lost %s in %'u frame", "%s lost %s in %'u frames", n_frames),
                       subject, trc_inquiry_format_duration (self, stall->lost_ns), n_frames);

  add_loss (self, source, trc_frame_source_get_slow (source, stall->worst)->index,
            trc_stall_get_cause (stall, source), stall->lost_ns, lead, told);
}

static gboolean
is_unnamed_in_same_library (const TrcCause *a, const TrcCause *b)
{
  const TrcCallSite *of_a = a->lead.function, *of_b = b->lead.function;

  return of_a != NULL && of_b != NULL && !of_a->is_named && !of_b->is_named &&
         g_strcmp0 (of_a->library, of_b->library) == 0;
}

/* The unnamed functions of a library cannot be told apart by a reader, so they are one cause. */
static void
merge_unnamed (GArray *totals)
{
  static const guint max_merged = 100;

  for (guint i = 0; i < MIN (totals->len, max_merged); i++)
    for (guint k = MIN (totals->len, max_merged); k-- > i + 1;)
      {
        TrcCauseTotal *kept = &g_array_index (totals, TrcCauseTotal, i);
        const TrcCauseTotal *other = &g_array_index (totals, TrcCauseTotal, k);

        if (!is_unnamed_in_same_library (&kept->worst, &other->worst))
          continue;

        kept->total_excess_ns = trc_time_add (kept->total_excess_ns, other->total_excess_ns);
        kept->lost_ns += other->lost_ns;
        g_array_remove_index (totals, k);
      }

  g_array_sort (totals, trc_cause_total_compare);
}

static void
add_causes (TrcInquiry *self, const Account *account, guint first)
{
  const GArray *totals = account->summary->causes;

  for (guint i = first; i < MIN (totals->len, MAX_CAUSES); i++)
    {
      const TrcCauseTotal *total = &g_array_index (totals, TrcCauseTotal, i);
      g_autofree char *name = dup_name (&total->worst, self->result->frames->model);
      TrcFinding *finding;

      if (i > 0 && (double) total->lost_ns <= MIN_SHARE * (double) account->later.lost_ns)
        break;

      finding = trc_inquiry_add (
          self, TRC_FINDING_CAUSE, name, total->lost_ns,
          /* Translators: a duration, and a cause such as "waiting for a CPU". */
          _ ("%s went to %s."), trc_inquiry_format_duration (self, total->lost_ns),
          describe_cause (self, account->source, total->worst_frame, &total->worst));
      place (finding, account->source, total->worst_frame, &total->worst);
      finding->is_worst_case = total->n_frames > 1;
    }
}

static void
add_startup (TrcInquiry *self, const Account *account)
{
  add_stall (self, account->source, account->startup.worst, _ ("A stall during start-up"), NULL);
}

/* @cause has @share of the time lost, and may be NULL if that is 0. */
static void
offer_loss (TrcInquiry *self, const char *cause, double share)
{
  const TrcFindings *result = self->result;
  g_autofree char *loss = g_strdup_printf (
      /* Translators: a duration, and a count. A stall is a run of slow frames. */
      ngettext ("%s lost in %'u stall", "%s lost in %'u stalls", result->n_stalls),
      trc_inquiry_format_duration (self, result->lost_ns), result->n_stalls);

  if (share < PARTLY)
    trc_inquiry_offer_headline (self, TRC_CONCLUSION_STALLS, "%s", loss);
  else
    trc_inquiry_offer_headline (self, TRC_CONCLUSION_STALLS,
                                /* Translators: headlines; "80 ms lost in 2 stalls", and a cause. */
                                share < MAINLY ? _ ("%s, partly to %s") : _ ("%s, mainly to %s"),
                                loss, cause);
}

/* Adds the worst stall after start-up and the causes, so that none repeats another or the headline,
 * whose cause is @headed and has @share. */
static void
add_later_losses (TrcInquiry *self,
                  const Account *account,
                  const char *subject,
                  const char *headed,
                  double share)
{
  const GArray *totals = account->summary->causes;
  const TrcCauseTotal *top = totals->len > 0 ? &g_array_index (totals, TrcCauseTotal, 0) : NULL;
  const Loss *later = &account->later;
  const char *words =
      top != NULL ? describe_cause (self, account->source, top->worst_frame, &top->worst) : NULL;

  if (top == NULL || share < NEARLY_ALL)
    {
      if (later->n_stalls > 1 || top == NULL)
        add_stall (self, account->source, later->worst, subject, words);
      add_causes (self, account, 0);
      return;
    }

  if (self->result->n_stalls > 1)
    add_stall (self, account->source, later->worst, subject, headed);
  else
    {
      g_autofree char *lead =
          g_strdup_printf (ngettext ("That time was lost in %'u frame",
                                     "That time was lost in %'u frames", later->n_frames),
                           later->n_frames);

      add_loss (self, account->source, top->worst_frame, &top->worst, later->lost_ns, lead, headed);
    }

  add_causes (self, account, 1);
}

static gboolean
is_unexplained (const Account *account)
{
  const GArray *totals = account->summary->causes;

  return totals->len > 0 && !account->source->analysis->knows_threads &&
         g_array_index (totals, TrcCauseTotal, 0).worst.type == TRC_CAUSE_UNMARKED;
}

static void
add_losses (TrcInquiry *self, const Account *account)
{
  TrcFindings *result = self->result;
  const Loss *later = &account->later, *startup = &account->startup;
  gboolean is_startup_first =
      has_long_startup (account) &&
      (later->worst == NULL || startup->worst->lost_ns > later->worst->lost_ns);
  guint n_frames = account->summary->frames.end - account->summary->frames.first;
  guint n_slow = later->n_frames + startup->n_frames;
  GArray *totals = account->summary->causes;
  GString *summary = g_string_new (NULL);
  const char *cause = NULL;
  double share = 0;

  result->lost_ns = later->lost_ns + startup->lost_ns;
  result->n_stalls = later->n_stalls + startup->n_stalls;

  merge_unnamed (totals);
  if (totals->len > 0)
    {
      const TrcCauseTotal *top = &g_array_index (totals, TrcCauseTotal, 0);

      cause = name_cause (self, account->source, top->worst_frame, &top->worst);
      share = (double) top->lost_ns / (double) result->lost_ns;
    }
  offer_loss (self, cause, share);

  /* Translators: a program, and two counts. */
  g_string_printf (
      summary,
      ngettext ("%s was slow in %'u of %'u frame.", "%s was slow in %'u of %'u frames.", n_frames),
      get_program (self, account->source), n_slow, n_frames);
  if (startup->lost_ns > 0)
    {
      g_string_append_c (summary, ' ');
      g_string_append_printf (summary, _ ("Start-up accounts for %s."),
                              trc_inquiry_format_duration (self, startup->lost_ns));
    }
  if (is_unexplained (account))
    g_string_append_printf (summary, " %s", _ ("A recording with stack samples would show more."));
  result->summary = g_string_free (summary, FALSE);

  if (is_startup_first)
    add_startup (self, account);
  if (later->lost_ns > 0)
    add_later_losses (self, account,
                      is_startup_first ? _ ("The worst later stall") : _ ("The worst stall"), cause,
                      share);
  if (!is_startup_first && has_long_startup (account))
    add_startup (self, account);
}

static void
add_other_program (TrcInquiry *self, const Account *account)
{
  const Loss *later = &account->later;
  const GArray *totals = account->summary->causes;
  const TrcCauseTotal *top = totals->len > 0 ? &g_array_index (totals, TrcCauseTotal, 0) : NULL;

  add_loss (self, account->source,
            top != NULL ? top->worst_frame
                        : trc_frame_source_get_slow (account->source, later->worst->worst)->index,
            top != NULL ? &top->worst : NULL, later->lost_ns,
            trc_inquiry_keep (self, g_strdup_printf (
                                        /* Translators: a program, a duration and a count. */
                                        ngettext ("%s also lost %s in %'u stall",
                                                  "%s also lost %s in %'u stalls", later->n_stalls),
                                        get_program (self, account->source),
                                        trc_inquiry_format_duration (self, later->lost_ns),
                                        later->n_stalls)),
            NULL);
}

static void
add_other_programs (TrcInquiry *self, const GArray *accounts, const Account *lead)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  g_hash_table_add (seen, lead->source->row->process);
  for (guint i = 0; i < accounts->len && g_hash_table_size (seen) <= MAX_OTHER_PROGRAMS; i++)
    {
      const Account *account = &g_array_index (accounts, Account, i);

      if (account->later.worst != NULL &&
          (double) account->later.lost_ns > MIN_SHARE * (double) self->result->lost_ns &&
          g_hash_table_add (seen, account->source->row->process))
        add_other_program (self, account);
    }
}

/* Returns whether there is one. */
static gboolean
add_longest_doubt (TrcInquiry *self, const GArray *accounts, gint64 least_ns)
{
  const TrcFrameSource *source = NULL;
  const TrcDoubt *longest = NULL;
  TrcFinding *finding;

  for (guint i = 0; i < accounts->len; i++)
    {
      const Account *account = &g_array_index (accounts, Account, i);

      for (guint k = account->summary->doubts.first; k < account->summary->doubts.end; k++)
        if (trc_range_get_length (trc_frame_source_get_doubt (account->source, k)->time) >=
            least_ns)
          {
            source = account->source;
            longest = trc_frame_source_get_doubt (source, k);
            least_ns = trc_range_get_length (longest->time) + 1;
          }
    }

  if (longest == NULL)
    return FALSE;

  finding = trc_inquiry_add (self, TRC_FINDING_DOUBT, NULL, least_ns - 1,
                             /* Translators: a duration, and a sentence with the reason. */
                             _ ("A pause of %s may have been a stall. %s."),
                             trc_inquiry_format_duration (self, least_ns - 1),
                             trc_doubt_describe (longest));
  finding->time = longest->time;
  trc_finding_set_row (finding, source->row);
  return TRUE;
}

/* No program lost time. That is health only if the trace could have shown otherwise. */
static void
judge_smooth (TrcInquiry *self, const GArray *accounts)
{
  const Account *most = NULL, *faulted = NULL;
  gboolean has_doubt = add_longest_doubt (self, accounts, 0);
  const char *headline;

  for (guint i = 0; i < accounts->len; i++)
    {
      const Account *account = &g_array_index (accounts, Account, i);

      if (most == NULL && account->summary->n_measured >= MIN_FRAMES &&
          trc_frame_source_is_judged (account->source))
        most = account;
      if (faulted == NULL && account->later.n_frames > 0)
        faulted = account;
    }

  if (most == NULL)
    return;

  headline = most->summary->slow.end - most->summary->slow.first > most->summary->matching->len
                 ? _ ("No stall matches the filter")
             : has_doubt                    ? _ ("No stall is certain")
             : !trc_inquiry_is_whole (self) ? _ ("No stalls in what could be read")
             : faulted != NULL              ? _ ("No frame missed its budget")
                                            : NULL;
  trc_inquiry_offer_headline (
      self, headline != NULL ? TRC_CONCLUSION_UNKNOWN : TRC_CONCLUSION_HEALTHY, "%s",
      headline != NULL             ? headline
      : most->startup.n_frames > 0 ? _ ("Smooth after start-up")
                                   : _ ("No slow frames"));
  self->result->summary = g_strdup_printf (
      /* Translators: a program, a count and two durations. */
      ngettext ("%s drew %'u frame. The longest took %s, and the budget is %s.",
                "%s drew %'u frames. The longest took %s, and the budget is %s.",
                most->summary->n_measured),
      get_program (self, most->source), most->summary->n_measured,
      trc_inquiry_format_duration (self, most->summary->max_ns),
      trc_inquiry_format_duration (self, most->source->budget_ns));

  if (most->startup.worst != NULL)
    add_startup (self, most);
  if (faulted != NULL)
    place (trc_inquiry_add (self, TRC_FINDING_STALL, NULL, 0,
                            ngettext ("The trace reports %'u janky frame of %s.",
                                      "The trace reports %'u janky frames of %s.",
                                      faulted->later.n_frames),
                            faulted->later.n_frames, get_program (self, faulted->source)),
           faulted->source,
           trc_frame_source_get_slow (faulted->source, faulted->later.worst->worst)->index, NULL);
}

gboolean
trc_inquire_into_frames (TrcInquiry *self)
{
  const GPtrArray *sources = self->result->frames->sources;
  g_autoptr (GArray) accounts = g_array_new (FALSE, FALSE, sizeof (Account));

  g_array_set_clear_func (accounts, clear_account);
  for (guint i = 0; i < sources->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    if (trc_selection_has_frame_source (&self->selection, sources->pdata[i]))
      {
        Account account = draw_up_account (self, sources->pdata[i]);

        g_array_append_val (accounts, account);
      }

  for (guint i = 0; i < accounts->len; i++)
    {
      const Account *account = &g_array_index (accounts, Account, i);

      if (!has_lost_time (account))
        continue;

      add_losses (self, account);
      add_other_programs (self, accounts, account);
      add_longest_doubt (self, accounts, self->result->lost_ns / 2);
      return TRUE;
    }

  judge_smooth (self, accounts);
  return FALSE;
}
