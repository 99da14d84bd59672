/* V8's CPU profiles, which lie in legacy events as JSON: a start, and then chunks. */

#include <glib/gi18n.h>

#include "formats/kit/trc-v8.h"
#include "formats/perfetto/trc-perfetto-probes.h"
#include "formats/perfetto/trc-perfetto-track-event.h"

typedef struct
{
  guint64 key;
  TrcV8Profile profile;
} Row;

static TrcJsonValue
get_data (const TrcPerfettoLater *part)
{
  TrcWire rest = part->message;

  for (TrcWireField field; trc_wire_next (&rest, &field);)
    if (field.number == TRC_EVENT_ANNOTATION)
      {
        TrcWire json = trc_wire_find (field.bytes, TRC_ANNOTATION_JSON).bytes;

        if (!trc_wire_is_empty (json) && *json.at == '{')
          return (TrcJsonValue){ trc_wire_get_text (json), trc_wire_get_length (json),
                                 TRC_JSON_OBJECT };
      }

  return TRC_JSON_NOTHING;
}

static gboolean
is_chunk (const TrcPerfettoLater *part)
{
  return g_str_equal (part->signature->name->text, "ProfileChunk");
}

static int
compare_parts (gconstpointer data_a, gconstpointer data_b, gpointer user_data)
{
  const TrcPerfettoLater *a = data_a, *b = data_b;

  return a->time_ns != b->time_ns ? (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns)
                                  : is_chunk (a) - is_chunk (b);
}

/* Chunks come on another thread, so without its start a profile has no thread and no times. */
static void
begin_profile (TrcPerfettoScanner *scanner,
               TrcV8Profile *profile,
               const TrcPerfettoLater *part,
               TrcJsonValue data)
{
  TrcSignatureKey key = trc_probe_make_key (scanner, TRC_PROBE_V8_SAMPLE);
  gint64 start_ns = trc_json_to_time (trc_json_get_part (data, "startTime"), TRC_V8_TIME_SCALE);

  if (start_ns != TRC_TIME_NONE)
    start_ns = trc_perfetto_clock_convert (scanner->monotonic, (guint64) start_ns);

  key.pid = part->signature->track->pid;
  key.tid = is_chunk (part) ? TRC_ID_NONE : part->signature->track->tid;
  trc_signature_key_set_track (&key, key.tid == TRC_ID_NONE ? "Stack samples" : "");
  *profile =
      (TrcV8Profile){ scanner->source->v8_samples, .tree = trc_key_add (1, part->entry.position),
                      .signature = trc_scanner_intern (&scanner->parent, key),
                      .time_ns =
                          start_ns != TRC_TIME_NONE || is_chunk (part) ? start_ns : part->time_ns };
}

/* Each chunk counts on from the one before, which need not come before it in the file. */
void
trc_perfetto_read_v8_profiles (TrcPerfettoScanner *scanner, TrcPerfettoLater *parts, guint n_parts)
{
  g_autoptr (TrcSet) profiles = trc_set_new (NULL);
  TrcArena scratch = { 0 };

  scanner->source->v8_samples = trc_stack_tree_new ();
  g_qsort_with_data (parts, (int) n_parts, sizeof *parts, compare_parts, NULL);

  for (const TrcPerfettoLater *part = parts;
       part < parts + n_parts && !g_cancellable_is_cancelled (scanner->parent.intake->cancellable);
       part++)
    {
      TrcV8Profile *profile =
          &((Row *) trc_set_ensure_row (profiles, &scanner->arena, sizeof (Row), part->key))
               ->profile;
      TrcJsonValue data = get_data (part), inner = trc_json_get_part (data, "cpuProfile");

      if (data.kind != TRC_JSON_OBJECT && is_chunk (part))
        trc_scanner_notice (&scanner->parent,
                            _ ("Some samples are in an unknown form, and are only listed"),
                            trc_perfetto_get_offset (scanner->source, part->entry.position));
      if (profile->stacks == NULL || !is_chunk (part))
        begin_profile (scanner, profile, part, data);

      /* Locators are then positions. */
      profile->text = (const char *) part->entry.start - part->entry.position;
      profile->scratch = &scratch;
      trc_v8_read_nodes (profile, trc_json_get_part (inner, "nodes"));
      trc_v8_read_samples (profile, trc_json_get_part (inner, "samples"),
                           trc_json_get_part (data, "timeDeltas"), TRUE);
      trc_arena_reset (&scratch);
    }

  trc_arena_clear (&scratch);
}
