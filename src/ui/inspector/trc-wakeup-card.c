#include "ui/inspector/trc-wakeup-card.h"

#include <glib/gi18n.h>

#include "analysis/path/trc-bystanders.h"
#include "analysis/trc-wakeups.h"
#include "model/trc-cpu-holders.h"
#include "model/trc-sleep-reason.h"
#include "ui/flows/trc-flow-navigation.h"
#include "ui/inspector/trc-facts.h"
#include "ui/trc-link-list.h"

#define MAX_WOKEN 6u

static void say (GString *text, const char *format, ...) G_GNUC_PRINTF (2, 3);

static void
say (GString *text, const char *format, ...)
{
  va_list args;

  if (text->len > 0)
    g_string_append_c (text, ' ');

  va_start (args, format);
  g_string_append_vprintf (text, format, args);
  va_end (args);
}

static void
describe_sleep (GString *text, const TrcModel *model, const TrcMark *sleep)
{
  g_auto (TrcEvent) buffer = { 0 };
  TrcSleepReason reason = trc_find_sleep_reason (model, sleep->id, &buffer);

  if (*reason.syscall != '\0')
    say (text, _ ("It was in the system call %s."), reason.syscall);
  if (reason.is_for_io)
    say (text, _ ("It waited for I/O."));
  if (*reason.function != '\0')
    /* Translators: %s is a function. */
    say (text, _ ("The kernel stopped it in %s."), reason.function);
}

static void
describe_wait (GString *text, const TrcModel *model, const TrcMark *wait, gint32 cpu)
{
  gint32 earlier = trc_find_unseen_move (model, wait->id);

  if (earlier != TRC_CPU_NONE)
    say (text, _ ("It was queued on CPU %d, and the trace does not show when it moved to CPU %d."),
         earlier, cpu);
  else
    say (text, wait->is_open ? _ ("It was queued on CPU %d.") : _ ("It then ran on CPU %d."), cpu);
}

static gboolean
find_selected_state (TrcSession *session, TrcMark *state)
{
  const TrcMark *mark = trc_session_get_mark (session);

  return mark != NULL && trc_find_own_state (trc_session_get_model (session), mark, state);
}

gboolean
trc_add_state_sentences (GtkBox *box, TrcSession *session)
{
  const TrcModel *model = trc_session_get_model (session);
  g_autoptr (GString) text = g_string_new (NULL);
  TrcThreadState type;
  TrcMark state;
  gint32 cpu;

  if (!find_selected_state (session, &state))
    return FALSE;

  type = trc_model_get_state (model, state.signature->id);
  cpu = trc_get_state_cpu (model, state.id);
  if (type == TRC_THREAD_SLEEPING || type == TRC_THREAD_BLOCKED)
    describe_sleep (text, model, &state);
  else if (cpu != TRC_CPU_NONE && type == TRC_THREAD_RUNNABLE)
    describe_wait (text, model, &state, cpu);
  else if (cpu != TRC_CPU_NONE)
    say (text, _ ("It ran on CPU %d."), cpu);

  if (text->len > 0)
    gtk_label_set_selectable (trc_facts_add_text (box, text->str, "message"), TRUE);
  return text->len > 0;
}

static const char *
get_name (const TrcThread *thread)
{
  return trc_row_get_name (thread->states != NULL ? thread->states : thread->rows->pdata[0]);
}

static char *
name_waker (const TrcWaker *waker)
{
  switch (waker->kind)
    {
    case TRC_WAKER_NOBODY:
      return g_strdup (_ ("Preempted"));
    case TRC_WAKER_THREAD:
      /* Translators: %s is the name of a thread. */
      return g_strdup_printf (waker->is_guess ? _ ("Probably woken by %s") : _ ("Woken by %s"),
                              get_name (waker->thread));
    case TRC_WAKER_PARENT:
      /* Translators: %s is the name of a thread. */
      return g_strdup_printf (_ ("Created by %s"), get_name (waker->thread));
    case TRC_WAKER_TIMER:
      return g_strdup (waker->is_guess ? _ ("Probably woken by a timer") : _ ("Woken by a timer"));
    case TRC_WAKER_INTERRUPT:
      return g_strdup (_ ("Woken by an interrupt"));
    default:
      return g_strdup (_ ("The trace does not show who woke it."));
    }
}

static char *
locate_waker (const TrcWaker *waker)
{
  g_autofree char *process =
      waker->thread != NULL ? trc_process_dup_name (waker->thread->process) : NULL;
  const char *place = process != NULL ? process : waker->name;

  if (waker->kind == TRC_WAKER_NOBODY)
    return g_strdup (_ ("It lost its CPU without having slept."));
  if (waker->cpu == TRC_CPU_NONE)
    return g_strdup (place != NULL ? place : "");

  /* Translators: %s is the name of a process or an interrupt. */
  return place != NULL ? g_strdup_printf (_ ("%s, on CPU %d"), place, waker->cpu)
                       : g_strdup_printf (_ ("On CPU %d"), waker->cpu);
}

static void
row_activated_cb (TrcSession *session, GObject *row)
{
  trc_session_show_flow_end (session, g_object_get_data (row, "flow"),
                             GPOINTER_TO_UINT (g_object_get_data (row, "side")));
}

static GtkListBox *
add_list (GtkBox *box, TrcSession *session)
{
  GtkListBox *list = trc_link_list_new ();

  gtk_widget_add_css_class (GTK_WIDGET (list), "boxed-list");
  g_signal_connect_object (list, "row-activated", G_CALLBACK (row_activated_cb), session,
                           G_CONNECT_SWAPPED);
  gtk_box_append (box, GTK_WIDGET (list));
  return list;
}

static void
link_row (GtkListBoxRow *row, TrcFlow flow, TrcFlowSide side)
{
  g_object_set_data_full (G_OBJECT (row), "flow", g_memdup2 (&flow, sizeof flow), g_free);
  g_object_set_data (G_OBJECT (row), "side", GUINT_TO_POINTER (side));
}

/* Whether a critical path would doubt the thread that ended the sleep at or just before @state. */
static gboolean
may_be_bystander (const TrcModel *model, const TrcMark *state, const TrcWaker *waker)
{
  g_autoptr (TrcBystanders) bystanders = trc_bystanders_new (model);
  TrcMark sleep = *state;

  if (waker->kind != TRC_WAKER_THREAD || waker->is_guess || waker->cpu == TRC_CPU_NONE)
    return FALSE;

  /* Back over the run and the wait for a CPU. */
  for (TrcThreadState type = TRC_THREAD_RUNNING; type <= TRC_THREAD_RUNNABLE; type++)
    if (trc_model_get_state (model, sleep.signature->id) == type && sleep.index > 0)
      sleep = trc_model_get_mark_at (model, sleep.row, sleep.depth, sleep.index - 1);

  return sleep.time.end_ns == waker->time_ns &&
         trc_bystanders_find_waker (bystanders, &sleep).is_guess;
}

static char *
describe_aside (const TrcWaker *waker, gboolean is_doubted)
{
  if (is_doubted)
    return g_strdup (_ ("Or by an interrupt, which this trace would not show."));
  if (waker->interrupted == NULL)
    return g_strdup ("");

  /* Translators: %s is the name of a thread. */
  return g_strdup_printf (_ ("It interrupted %s."), get_name (waker->interrupted));
}

static void
add_waker (GtkBox *box, TrcSession *session, const TrcMark *state)
{
  const TrcModel *model = trc_session_get_model (session);
  g_auto (TrcEvent) buffer = { 0 };
  TrcWaker waker = trc_model_find_waker (model, state, &buffer);
  TrcMarkId from = trc_find_waker_mark (model, state, &waker);
  g_autofree char *title = name_waker (&waker);
  g_autofree char *place = locate_waker (&waker);
  g_autofree char *aside = describe_aside (&waker, may_be_bystander (model, state, &waker));
  GtkBox *card;

  if (from != TRC_MARK_NONE)
    {
      link_row (trc_link_list_add (add_list (box, session), title, place, aside),
                trc_flow_between (model, from, trc_session_get_mark (session)->id), TRC_FLOW_FROM);
      return;
    }

  card = trc_facts_add_card (box, NULL);
  trc_facts_add_text (card, title, waker.kind != TRC_WAKER_UNKNOWN ? "heading" : "fact");
  if (waker.kind != TRC_WAKER_UNKNOWN && *place != '\0')
    trc_facts_add_text (card, place, NULL);
  if (*aside != '\0')
    trc_facts_add_text (card, aside, "dim-label");
}

static void
add_woken (GtkBox *box, TrcSession *session, const TrcMark *run)
{
  const TrcModel *model = trc_session_get_model (session);
  gboolean is_complete;
  g_autoptr (GArray) woken = trc_list_woken (model, run, &is_complete);
  GtkListBox *list;

  if (woken->len == 0)
    return;

  /* Translators: heads the threads that this one woke. */
  trc_facts_add_heading (box, is_complete ? _ ("It Woke") : _ ("The First That It Woke"));
  list = add_list (box, session);

  for (guint i = 0; i < MIN (woken->len, MAX_WOKEN); i++)
    {
      const TrcMark *wait = &g_array_index (woken, TrcMark, i);
      g_autofree char *delay = trc_format_duration (wait->time.begin_ns - run->time.begin_ns);
      /* Translators: %s is a duration. */
      g_autofree char *when = g_strdup_printf (_ ("After %s"), delay);

      link_row (trc_link_list_add (list, trc_row_get_name (wait->row), when, ""),
                trc_flow_between (model, trc_session_get_mark (session)->id, wait->id),
                TRC_FLOW_TO);
    }

  trc_facts_add_rest (box, woken->len, MIN (woken->len, MAX_WOKEN));
}

void
trc_add_wakeup_card (GtkBox *box, TrcSession *session)
{
  TrcMark state;

  if (!find_selected_state (session, &state))
    return;

  add_waker (box, session, &state);
  add_woken (box, session, &state);
}
