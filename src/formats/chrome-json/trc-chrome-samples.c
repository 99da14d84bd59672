#include "formats/chrome-json/trc-chrome-samples.h"

#include <glib/gi18n.h>

#include "base/trc-hash.h"
#include "formats/chrome-json/trc-chrome-limits.h"
#include "formats/kit/trc-v8.h"

typedef struct
{
  const char *at;
  gint64 time_ns;
  gboolean is_chunk;
} Part;

typedef struct
{
  TrcChromeSource *source;
  TrcIntake *intake;
  TrcV8Profile frames;  /* Has the nodes of "stackFrames". */
  GHashTable *profiles; /* TrcV8Profile, by a key of its pid and id. */
  GHashTable *pids;     /* A TrcTrack for each tid, or NULL until a sample lacks its pid. */
  TrcArena scratch;
} Reader;

static guint64
locate (const Reader *self, const char *at)
{
  return (guint64) (at - self->source->text);
}

static void
notice (const Reader *self, const char *description, guint64 locator)
{
  trc_problems_add_notice (self->intake->problems, self->source->parent.trace->name, description,
                           locator);
}

static gint64
to_time (TrcJsonValue value)
{
  return trc_json_to_time (value, TRC_V8_TIME_SCALE);
}

static const TrcSignature *
make_signature (const Reader *self, gint64 pid, gint64 tid, TrcJsonValue name)
{
  const char *row = tid == TRC_ID_NONE ? "Stack samples" : "";

  if (name.length == 0)
    name = (TrcJsonValue){ "sample", strlen ("sample") };

  return trc_catalog_intern_signature (
      self->intake->catalog,
      &(TrcSignatureKey){ trc_source_get_class (&self->source->parent, TRC_CHROME_SAMPLE),
                          self->source->parent.stream, TRC_UNIT_SAMPLES, TRC_CPU_NONE, pid, tid,
                          row, strlen (row), name.text, name.length });
}

/* A whole profile has its deltas inside it, and a chunk has them beside it. */
static void
read_chunk (TrcV8Profile *profile, TrcJsonValue data)
{
  TrcJsonValue inner = trc_json_get (&data, "cpuProfile");
  TrcJsonValue deltas = trc_json_get (&data, "timeDeltas");

  trc_v8_read_nodes (profile, trc_json_get (&inner, "nodes"));
  trc_v8_read_samples (profile, trc_json_get (&inner, "samples"),
                       trc_json_is_missing (deltas) ? trc_json_get (&inner, "timeDeltas") : deltas,
                       TRUE);
}

static const TrcTrack *
find_thread (Reader *self, gint64 tid)
{
  if (self->pids == NULL)
    {
      g_autoptr (GPtrArray) signatures = trc_catalog_list_signatures (self->intake->catalog);

      self->pids = g_hash_table_new (trc_hash_int64, g_int64_equal);
      for (guint i = 0; i < signatures->len; i++)
        {
          const TrcTrack *track = ((const TrcSignature *) signatures->pdata[i])->track;
          const TrcTrack *other = g_hash_table_lookup (self->pids, &track->tid);

          if (track->trace == self->source->parent.trace && track->pid != TRC_ID_NONE &&
              (other == NULL || track->pid < other->pid))
            g_hash_table_insert (self->pids, (gpointer) &track->tid, (gpointer) track);
        }
    }

  return g_hash_table_lookup (self->pids, &tid);
}

static gint64
read_tid (Reader *self, const TrcChromeRecord *record)
{
  return trc_chrome_read_id (
      record, trc_chrome_record_has (record, TRC_MEMBER_TID) ? TRC_MEMBER_TID : TRC_MEMBER_PID,
      &self->scratch);
}

/* One that refers to "stackFrames". The format lets it name only its thread. */
static void
read_sample (Reader *self, const TrcChromeRecord *record, TrcJsonValue object)
{
  TrcJsonValue name = trc_chrome_record_get (record, TRC_MEMBER_NAME);
  TrcJsonValue weight = trc_json_get (&object, "weight");
  gint64 pid = trc_chrome_read_id (record, TRC_MEMBER_PID, &self->scratch);
  gint64 tid = read_tid (self, record);
  TrcTreeSample sample = { locate (self, object.text),
                           trc_v8_get_node (&self->frames, trc_json_get (&object, "sf")),
                           .time_ns = to_time (trc_chrome_record_get (record, TRC_MEMBER_TS)) };

  if (pid == TRC_ID_NONE && tid != TRC_ID_NONE && find_thread (self, tid) != NULL)
    pid = find_thread (self, tid)->pid;
  if (!trc_json_to_scaled (&weight, 0, &sample.weight, NULL))
    sample.weight = 1;

  trc_chrome_make_text (&name, &self->scratch);
  sample.signature = make_signature (self, pid, tid, name);
  trc_stack_tree_add_sample (self->source->samples, &sample);
}

static void
read_part (Reader *self, const Part *part)
{
  TrcJsonReader reader = { part->at, self->source->end };
  TrcJsonValue name, args, data, id, inner;
  TrcChromeRecord record;
  TrcV8Profile *profile;
  gint64 pid, start_ns;
  gpointer key;

  if (!trc_chrome_record_read (&record, &reader))
    return;

  name = trc_chrome_record_get (&record, TRC_MEMBER_NAME);
  if (!trc_chrome_names_profile (name))
    {
      read_sample (self, &record,
                   (TrcJsonValue){ part->at, (gsize) (reader.at - part->at), TRC_JSON_OBJECT });
      return;
    }

  args = trc_chrome_record_get (&record, TRC_MEMBER_ARGS);
  data = trc_json_get (&args, "data");
  id = trc_chrome_record_get (&record, TRC_MEMBER_ID);
  pid = trc_chrome_read_id (&record, TRC_MEMBER_PID, &self->scratch);
  key = GSIZE_TO_POINTER (trc_key_add_text (trc_key_add (0, (guint64) pid), id.text, id.length));
  profile = part->is_chunk ? g_hash_table_lookup (self->profiles, key) : NULL;

  if (profile == NULL)
    {
      inner = trc_json_is (&name, "CpuProfile") ? trc_json_get (&data, "cpuProfile") : data;
      start_ns = to_time (trc_json_get (&inner, "startTime"));
      if (!trc_json_is_missing (trc_json_get (&inner, "head")))
        notice (self, _ ("Some samples are in an unknown form, and are only listed"),
                locate (self, part->at));

      /* Chunks come on another thread, so without its start a profile has no thread and no times.
       */
      profile = g_new (TrcV8Profile, 1);
      *profile =
          (TrcV8Profile){ self->frames.stacks,
                          self->source->text,
                          &self->scratch,
                          trc_key_add (1, locate (self, part->at)),
                          make_signature (self, pid,
                                          part->is_chunk ? TRC_ID_NONE : read_tid (self, &record),
                                          (TrcJsonValue){ "" }),
                          start_ns != TRC_TIME_NONE || part->is_chunk ? start_ns : part->time_ns };
      g_hash_table_insert (self->profiles, key, profile);
    }

  read_chunk (profile, data);
}

static int
compare_parts (gconstpointer data_a, gconstpointer data_b)
{
  const Part *a = data_a, *b = data_b;

  if (a->time_ns != b->time_ns)
    return a->time_ns < b->time_ns ? -1 : 1;

  return a->is_chunk - b->is_chunk;
}

/* Each chunk counts on from the one before, which need not come before it in the file. */
static void
read_profiles (Reader *self, const GPtrArray *events)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));

  for (guint i = 0; i < events->len; i++)
    {
      TrcChromeRecord record;
      TrcJsonValue name;

      trc_chrome_record_read (&record, &(TrcJsonReader){ events->pdata[i], self->source->end });
      name = trc_chrome_record_get (&record, TRC_MEMBER_NAME);
      g_array_append_vals (parts,
                           &(Part){ events->pdata[i],
                                    to_time (trc_chrome_record_get (&record, TRC_MEMBER_TS)),
                                    trc_json_is (&name, "ProfileChunk") },
                           1);
    }

  g_array_sort (parts, compare_parts);
  for (guint i = 0; i < parts->len && !g_cancellable_is_cancelled (self->intake->cancellable); i++)
    {
      read_part (self, &g_array_index (parts, Part, i));
      trc_arena_reset (&self->scratch);
    }
}

static void
read_stack_frames (Reader *self, TrcJsonValue frames)
{
  TrcJsonValue id, frame;

  for (TrcJsonReader list = trc_json_enter_kind (frames, TRC_JSON_OBJECT);
       trc_json_next_member (&list, &id, &frame, 0); trc_arena_reset (&self->scratch))
    {
      TrcStackNode *node = trc_v8_get_node (&self->frames, id);

      node->function = trc_v8_keep_function (&self->frames, trc_json_get (&frame, "name"));
      node->parent = trc_v8_get_node (&self->frames, trc_json_get (&frame, "parent"));
    }
}

static void
read_sample_list (Reader *self, TrcJsonValue samples)
{
  TrcChromeRecord record;
  TrcJsonValue object;

  for (TrcJsonReader list = trc_json_enter_kind (samples, TRC_JSON_ARRAY);
       trc_json_next_element (&list, &object, 0) &&
       !g_cancellable_is_cancelled (self->intake->cancellable);
       trc_arena_reset (&self->scratch))
    if (object.kind == TRC_JSON_OBJECT &&
        trc_chrome_record_read (&record,
                                &(TrcJsonReader){ object.text, object.text + object.length }))
      read_sample (self, &record, object);
    else
      notice (self, _ ("Something in “samples” is no sample, and was left out"),
              locate (self, object.text));
}

/* Returns an absent value if there is none. */
static TrcJsonValue
find_member (const TrcChromeSource *source, const GPtrArray *keys, const char *name)
{
  for (guint i = 0; i < keys->len; i++)
    {
      TrcJsonReader reader = { keys->pdata[i], source->end };
      TrcJsonValue key, value;

      if (trc_json_next_key (&reader, &key) && trc_json_is (&key, name) &&
          trc_json_read_value (&reader, &value, TRUE, 0))
        return value;
    }

  return (TrcJsonValue){ "" };
}

void
trc_chrome_read_samples (TrcChromeSource *source,
                         const GPtrArray *profiles,
                         const GPtrArray *keys,
                         TrcIntake *intake)
{
  TrcJsonValue list = find_member (source, keys, TRC_CHROME_SAMPLES_KEY);
  Reader self = { source, intake };

  if (profiles->len == 0 && list.kind != TRC_JSON_ARRAY)
    return;

  source->samples = trc_stack_tree_new ();
  self.frames = (TrcV8Profile){ source->samples, source->text, &self.scratch };
  self.profiles = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  read_stack_frames (&self, find_member (source, keys, TRC_CHROME_STACK_FRAMES_KEY));
  read_sample_list (&self, list);
  read_profiles (&self, profiles);
  trc_stack_tree_send (source->samples, source->parent.trace, intake);

  g_hash_table_unref (self.profiles);
  g_clear_pointer (&self.pids, g_hash_table_unref);
  trc_arena_clear (&self.scratch);
}
