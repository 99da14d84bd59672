#include "analysis/frames/trc-cause-text.h"

#include <glib/gi18n.h>

/* A smaller share of a cause's time is not worth a remark. */
#define MIN_NOTED_SHARE 0.2
#define MOSTLY 0.75

static const char *
get_mark_name (const TrcCause *self, const TrcModel *model)
{
  return trc_marks_get_signature (&model->marks, self->mark)->name->text;
}

char *
trc_cause_dup_name (const TrcCause *self, const TrcModel *model)
{
  switch (self->type)
    {
    case TRC_CAUSE_UNMARKED:
      return g_strdup ("not marked");
    case TRC_CAUSE_WAITING:
      return g_strdup ("waiting");
    case TRC_CAUSE_INSIDE:
      return g_strdup_printf ("inside %s, not marked", get_mark_name (self, model));
    default:
      return g_strdup (get_mark_name (self, model));
    }
}

const char *
trc_cause_get_state_word (const TrcCause *self)
{
  static const char *const words[TRC_N_THREAD_STATES] = { [TRC_THREAD_RUNNING] = "running",
                                                          [TRC_THREAD_RUNNABLE] = "runnable",
                                                          [TRC_THREAD_BLOCKED] = "blocked" };

  return words[self->state];
}

const char *
trc_lead_get_name (const TrcLead *self)
{
  return self->function != NULL ? self->function->function : NULL;
}

char *
trc_cause_dup_message (const TrcCause *self, const TrcModel *model)
{
  g_auto (TrcEvent) buffer = { 0 };

  if (self->type == TRC_CAUSE_UNMARKED || self->type == TRC_CAUSE_WAITING)
    return g_strdup ("");

  return g_strdup (trc_model_read_mark_message (model, self->mark, &buffer));
}

const TrcProcess *
trc_cause_get_peer (const TrcCause *self, const TrcModel *model)
{
  return self->type == TRC_CAUSE_PEER
             ? model->rows_by_signature[trc_marks_get_signature_id (&model->marks, self->mark)]
                   ->process
             : NULL;
}

char *
trc_call_site_dup_source (const TrcCallSite *self)
{
  g_autofree char *file = self->file != NULL ? g_path_get_basename (self->file) : NULL;

  return file != NULL && self->line > 0 ? g_strdup_printf ("%s:%u", file, self->line)
                                        : g_steal_pointer (&file);
}

static char *
dup_thread_name (const TrcThread *thread)
{
  return thread->name != NULL ? g_strdup (thread->name)
                              : g_strdup_printf ("%" G_GINT64_FORMAT, thread->tid);
}

char *
trc_holder_dup_name (const TrcHolder *self)
{
  return self->thread != NULL ? dup_thread_name (self->thread) : g_strdup ("");
}

char *
trc_cause_dup_label (const TrcCause *self, const TrcModel *model)
{
  g_autofree char *process = NULL;

  if (self->lead.function != NULL)
    return g_strdup (trc_lead_get_name (&self->lead));
  if (self->is_rest)
    /* Translators: a cause of a slow frame, below those that name a function. */
    return g_strdup (_ ("Other functions"));

  switch (self->type)
    {
    case TRC_CAUSE_UNMARKED:
      /* Translators: the cause of a slow frame, where no mark covers the time. */
      return g_strdup (_ ("Not marked"));
    case TRC_CAUSE_WAITING:
      /* Translators: the cause of a slow frame. */
      return g_strdup (_ ("Waiting"));
    case TRC_CAUSE_INSIDE:
      /* Translators: %s is a mark's name. */
      return g_strdup_printf (_ ("Inside %s, not marked"), get_mark_name (self, model));
    case TRC_CAUSE_PEER:
      process = trc_process_dup_name (trc_cause_get_peer (self, model));

      /* Translators: a mark's name, and the process that wrote it. */
      return g_strdup_printf (_ ("%s in %s"), get_mark_name (self, model), process);
    default:
      return g_strdup (get_mark_name (self, model));
    }
}

static gboolean
is_state_mark (const TrcCause *self, const TrcModel *model)
{
  return self->type != TRC_CAUSE_UNMARKED &&
         trc_model_get_state (model, trc_marks_get_signature_id (&model->marks, self->mark)) !=
             TRC_THREAD_UNKNOWN;
}

static char *
describe_mark (const TrcCause *self, const TrcModel *model)
{
  g_autofree char *label = trc_cause_dup_label (self, model);

  if (self->state == TRC_THREAD_RUNNABLE && !is_state_mark (self, model))
    /* Translators: %s is a mark's name. */
    return g_strdup_printf (_ ("%s, waiting for a CPU"), label);
  if (self->state == TRC_THREAD_BLOCKED && !is_state_mark (self, model) &&
      self->type != TRC_CAUSE_WAITING && self->type != TRC_CAUSE_PEER)
    /* Translators: %s is a mark's name. Its thread waited for a lock, a file or the like. */
    return g_strdup_printf (_ ("%s, blocked"), label);

  return g_steal_pointer (&label);
}

static char *
describe_function (const TrcCause *self, gboolean with_source)
{
  g_autofree char *source = with_source ? trc_call_site_dup_source (self->lead.function) : NULL;
  g_autofree char *place =
      source != NULL ? g_strdup_printf ("%s (%s)", trc_lead_get_name (&self->lead), source)
                     : g_strdup (trc_lead_get_name (&self->lead));

  if (self->state == TRC_THREAD_BLOCKED)
    /* Translators: %s is a function. Its thread waited for a lock, a file or the like. */
    return g_strdup_printf (
        self->lead.is_guess ? _ ("probably blocked in %s") : _ ("blocked in %s"), place);

  /* Translators: %s is a function. Its thread was on a CPU. */
  return g_strdup_printf (self->lead.is_guess ? _ ("probably running in %s") : _ ("running in %s"),
                          place);
}

static char *
describe_holding_thread (const TrcHolder *self)
{
  g_autofree char *thread = trc_holder_dup_name (self);
  const char *function =
      self->lead.function != NULL ? trc_lead_get_name (&self->lead) : self->mark_name;

  if (function == NULL)
    /* Translators: %s is a thread's name or number. */
    return g_strdup_printf (self->is_guess ? _ ("probably waiting for thread %s")
                                           : _ ("waiting for thread %s"),
                            thread);

  return g_strdup_printf (self->is_guess || self->lead.is_guess
                              /* Translators: a function, and a thread's name or number. */
                              ? _ ("probably waiting for %s on thread %s")
                              : _ ("waiting for %s on thread %s"),
                          function, thread);
}

/* Returns NULL if its thread and function say it all. */
static const char *
get_chain_end (const TrcHolder *self)
{
  if (self->end == TRC_PATH_END_TIMER)
    /* Translators: what begins with "which" follows "waiting for thread X, ". */
    return self->thread == NULL ? _ ("waiting for a timer") : _ ("which waited for a timer");
  if (self->end == TRC_PATH_END_INTERRUPT)
    return self->thread == NULL ? _ ("waiting for an interrupt")
                                : _ ("which waited for an interrupt");
  if (self->lead.function != NULL || self->state == TRC_THREAD_RUNNING)
    return NULL;

  return self->state == TRC_THREAD_RUNNABLE  ? _ ("which waited for a CPU")
         : self->state == TRC_THREAD_UNKNOWN ? _ ("whose state is unknown")
                                             : _ ("which waited for something unknown");
}

static char *
describe_holder (const TrcHolder *self)
{
  g_autofree char *thread = self->thread != NULL ? describe_holding_thread (self) : NULL;
  GString *text = g_string_new (thread);
  const char *end = get_chain_end (self);

  if (end != NULL)
    g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", end);
  if (self->source != NULL)
    g_string_append_printf (text, " (%s)", self->source);
  if (self->share < MOSTLY)
    /* Translators: it follows what was waited for. Keep the space before it. */
    g_string_append_printf (text, _ (" (%.0f%% of the wait)"), 100.0 * self->share);

  return g_string_free (text, FALSE);
}

static char *
describe_rivals (const TrcCause *self)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < TRC_MAX_RIVALS && self->rivals[i].thread != NULL; i++)
    {
      g_autofree char *name = dup_thread_name (self->rivals[i].thread);

      g_string_append (list, i > 0 ? ", " : "");
      /* Translators: a thread's name or number, and its share of some time. */
      g_string_append_printf (list, _ ("%s (%.0f%%)"), name,
                              100.0 * (double) self->rivals[i].held_ns /
                                  (double) MAX (self->times.runnable_ns, 1));
    }

  /* Translators: %s is a list of threads. */
  return g_strdup_printf (_ ("The CPU was held by %s"), list->str);
}

/* The middle of a sentence. */
static char *
describe (const TrcCause *self, const TrcModel *model)
{
  g_autofree char *own =
      self->lead.function != NULL ? describe_function (self, TRUE) : describe_mark (self, model);
  g_autofree char *holder = self->holder.is_known ? describe_holder (&self->holder) : NULL;

  return g_strjoin (", ", own, holder, NULL);
}

/* Frees @text. A translation may begin with a function's name, which must stay as it is. */
static char *
capitalise (char *text, const TrcLead *lead)
{
  char first[7] = { 0 };
  g_autofree char *owned = text;

  if (lead->function != NULL && g_str_has_prefix (text, trc_lead_get_name (lead)))
    return g_steal_pointer (&owned);

  g_unichar_to_utf8 (g_unichar_totitle (g_utf8_get_char (text)), first);
  return g_strconcat (first, g_utf8_next_char (text), NULL);
}

char *
trc_cause_dup_heading (const TrcCause *self, const TrcModel *model, gboolean with_source)
{
  return self->lead.function != NULL
             ? capitalise (describe_function (self, with_source), &self->lead)
             : describe_mark (self, model);
}

char *
trc_cause_dup_title (const TrcCause *self, const TrcModel *model)
{
  return self->lead.function != NULL ? capitalise (describe (self, model), &self->lead)
                                     : describe (self, model);
}

static void
note_callee (const TrcLead *lead, GPtrArray *notes)
{
  if (lead->callee != NULL && lead->callee_share >= MOSTLY)
    /* Translators: %s is a function that the cause called. */
    g_ptr_array_add (notes, g_strdup_printf (_ ("Mostly in %s"), lead->callee->function));
  else if (lead->callee != NULL)
    /* Translators: a share of the time, and a function that the cause called. */
    g_ptr_array_add (notes, g_strdup_printf (_ ("%.0f%% in %s"), 100.0 * lead->callee_share,
                                             lead->callee->function));
}

/* The states that its heading does not name. */
static void
note_states (const TrcCause *self, GPtrArray *notes)
{
  g_autofree char *running = trc_format_duration (self->times.running_ns);
  g_autofree char *runnable = trc_format_duration (self->times.runnable_ns);
  g_autofree char *blocked = trc_format_duration (self->times.blocked_ns);
  gint64 least_ns = (gint64) (MIN_NOTED_SHARE * (double) self->time_ns);

  if (self->state != TRC_THREAD_RUNNING && self->times.running_ns > least_ns)
    /* Translators: in these three, %s is a duration. */
    g_ptr_array_add (notes, g_strdup_printf (_ ("%s of it running"), running));
  if (self->state != TRC_THREAD_RUNNABLE && self->times.runnable_ns > least_ns)
    g_ptr_array_add (notes, g_strdup_printf (_ ("%s of it waiting for a CPU"), runnable));
  if (self->state != TRC_THREAD_BLOCKED && self->times.blocked_ns > least_ns)
    g_ptr_array_add (notes, g_strdup_printf (_ ("%s of it blocked"), blocked));
}

/* Takes @note. Whom a mark waited for differs from frame to frame. */
static void
note_wait (const TrcCause *self, char *note, gboolean is_of_total, GPtrArray *notes)
{
  g_autofree char *owned = note;

  g_ptr_array_add (notes, is_of_total && self->lead.function == NULL
                              /* Translators: %s says whom a cause waited for. */
                              ? g_strdup_printf (_ ("In the worst frame: %s"), note)
                              : g_steal_pointer (&owned));
}

GStrv
trc_cause_list_notes (const TrcCause *self, const TrcModel *model, gboolean is_of_total)
{
  GPtrArray *notes = g_ptr_array_new ();
  g_autofree char *message = trc_cause_dup_message (self, model);
  gboolean is_code = self->lead.function != NULL || self->is_rest;
  gboolean is_under_mark = is_code && self->type == TRC_CAUSE_MARK;

  if (self->holder.is_known)
    note_wait (self, capitalise (describe_holder (&self->holder), &self->holder.lead), is_of_total,
               notes);
  else if (self->state == TRC_THREAD_BLOCKED && !is_code && self->type != TRC_CAUSE_PEER)
    note_wait (self, g_strdup (_ ("The trace does not show what ended the wait")), is_of_total,
               notes);
  if (self->holder.thread == NULL)
    note_callee (&self->lead, notes);

  /* The message of a wait for a CPU tells the same, but of one wait only. */
  if (self->rivals[0].thread != NULL)
    note_wait (self, describe_rivals (self), is_of_total, notes);
  if (self->rivals[0].thread != NULL && is_state_mark (self, model))
    *message = '\0';

  if (self->lead.is_guess && !is_of_total)
    g_ptr_array_add (notes,
                     g_strdup_printf (ngettext ("A guess from %'u sample",
                                                "A guess from %'u samples", self->lead.n_samples),
                                      self->lead.n_samples));
  if (!is_of_total)
    note_states (self, notes);

  if (is_under_mark && *message != '\0')
    /* Translators: a mark's name, and its message. */
    g_ptr_array_add (notes,
                     g_strdup_printf (_ ("During %s: %s"), get_mark_name (self, model), message));
  else if (is_under_mark)
    /* Translators: %s is a mark's name. */
    g_ptr_array_add (notes, g_strdup_printf (_ ("During %s"), get_mark_name (self, model)));
  else if (!is_code && *message != '\0')
    g_ptr_array_add (notes, g_steal_pointer (&message));

  g_ptr_array_add (notes, NULL);
  return (GStrv) g_ptr_array_free (notes, FALSE);
}

char *
trc_cause_describe_time (const TrcCause *self)
{
  g_autofree char *time = trc_format_duration (self->time_ns);
  g_autofree char *usual = trc_format_duration (self->usual_ns);

  if (self->usual_ns > 0)
    /* Translators: how long something took in a slow frame, and in a typical one. */
    return g_strdup_printf (_ ("%s, usually %s"), time, usual);

  /* Translators: %s is a duration; a typical frame spends no time on this. */
  return g_strdup_printf (_ ("%s more than usual"), time);
}

char *
trc_slow_frame_describe (const TrcSlowFrame *self, const TrcFrameSource *source)
{
  const TrcCause *cause = trc_frame_source_get_cause (source, self, 0);
  g_autofree char *length = trc_format_duration (trc_range_get_length (self->time));
  g_autofree char *what = cause != NULL ? describe (cause, source->analysis->model) : NULL;
  g_autofree char *time = cause != NULL ? trc_cause_describe_time (cause) : NULL;

  if (cause == NULL)
    /* Translators: a frame's number, and its duration. */
    return g_strdup_printf (_ ("Frame %u took %s"), self->index, length);

  return g_strdup_printf (self->is_freeze
                              /* Translators: in both, a frame's number, a duration, a cause such as
                               * "running in draw", and its time such as "90 ms, usually 1 ms". */
                              ? _ ("Before frame %u the window froze for %s: %s for %s")
                              : _ ("Frame %u took %s: %s for %s"),
                          self->index, length, what, time);
}
