/* On a state track each event lasts until the next, and one without a name only ends a state. */

#include "formats/perfetto/trc-perfetto-track-event.h"

static int
compare_times (gconstpointer data_a, gconstpointer data_b, gpointer user_data)
{
  const TrcPerfettoLater *a = data_a, *b = data_b;

  if (a->key != b->key)
    return a->key < b->key ? -1 : 1;

  return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

static const TrcSignature *
make_unfinished (TrcPerfettoScanner *scanner, const TrcSignature *signature)
{
  const TrcTrack *track = signature->track;

  return trc_catalog_intern_signature (
      scanner->parent.intake->catalog,
      &(TrcSignatureKey){
          trc_perfetto_get_class (scanner->source, TRC_PERFETTO_TRACK_EVENTS, TRC_TRACK_STATE),
          signature->stream, signature->role_variant | TRC_TRACK_IS_UNFINISHED, TRC_CPU_NONE,
          track->pid, track->tid, track->name->text, track->name->length, signature->name->text,
          signature->name->length });
}

void
trc_perfetto_send_states (TrcPerfettoScanner *scanner, TrcPerfettoLater *states, guint n_states)
{
  g_qsort_with_data (states, (int) n_states, sizeof *states, compare_times, NULL);

  for (const TrcPerfettoLater *state = states; state < states + n_states; state++)
    {
      gboolean lasts =
          state->signature->event_class->id == TRC_TRACK_STATE && state->time_ns != TRC_TIME_NONE;
      gboolean has_next = state + 1 < states + n_states && state[1].key == state->key;

      trc_track_event_send (
          scanner,
          lasts && !has_next ? make_unfinished (scanner, state->signature) : state->signature,
          state->time_ns, lasts && has_next ? state[1].time_ns - state->time_ns : 0,
          state->entry.position, state->key);
      trc_track_event_send_flows (state->message, &scanner->parent.batch);
    }
}
