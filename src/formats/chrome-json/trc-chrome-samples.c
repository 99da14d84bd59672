#include "formats/chrome-json/trc-chrome-samples.h"

#include <glib/gi18n.h>

#include "base/trc-hash.h"
#include "formats/chrome-json/trc-chrome-limits.h"
#include "ir/trc-profile.h"

#define NS_DIGITS 3

/* Of a call tree. It exists from when it is first referred to. */
typedef struct _Node
{
  guint64 key;
  const struct _Node *parent;
  const char *function; /* NULL until it is defined, and "" for V8's root. */
  guint depth;          /* 0 until a sample has it. */
} Node;

typedef struct
{
  guint64 locator;
  Node *node;
  const TrcSignature *signature;
  gint64 time_ns;
  gint64 weight;
} Sample;

struct _TrcChromeSamples
{
  GArray *samples; /* By locator. */
  GStringChunk *functions;
  TrcArena nodes;
};

/* One of V8's, which comes in chunks. */
typedef struct
{
  guint64 tree; /* What the keys of its nodes begin with. */
  const TrcSignature *signature;
  gint64 time_ns; /* Of the last sample so far. */
} Profile;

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
  TrcChromeSamples *result;
  GHashTable *nodes;    /* Node, by its key. */
  GHashTable *profiles; /* Profile, by a key of its pid and id. */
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
to_time (TrcLooseValue value)
{
  gint64 time_ns;

  return trc_loose_to_scaled (&value, NS_DIGITS, &time_ns, NULL) && trc_time_is_valid (time_ns)
             ? time_ns
             : TRC_TIME_NONE;
}

static gboolean
is_missing (TrcLooseValue value)
{
  return value.kind == TRC_LOOSE_ABSENT || trc_loose_is_null (&value);
}

/* A reader of nothing, unless @value is of that kind. */
static TrcLooseReader
enter (TrcLooseValue value, TrcLooseKind kind)
{
  return trc_loose_enter (value.kind == kind
                              ? &value
                              : &(TrcLooseValue){ kind == TRC_LOOSE_ARRAY ? "[]" : "{}", 2, kind });
}

/* An id is the same in quotes and without. */
static Node *
get_node (Reader *self, guint64 tree, TrcLooseValue id)
{
  guint64 key;
  Node *node;

  if (is_missing (id))
    return NULL;

  key = trc_key_add_text (tree, id.text, id.length);
  node = g_hash_table_lookup (self->nodes, &key);
  if (node == NULL)
    {
      node = trc_arena_alloc (&self->result->nodes, sizeof *node);
      *node = (Node){ key };
      g_hash_table_add (self->nodes, node);
    }

  return node;
}

static const char *
keep_function (Reader *self, TrcLooseValue name)
{
  g_autofree char *valid = NULL;

  if (is_missing (name) || name.length == 0)
    return "(anonymous)";

  name.length = MIN (name.length, TRC_CHROME_MAX_FUNCTION_NAME);
  trc_chrome_make_text (&name, &self->scratch);
  valid = g_utf8_make_valid (name.text, (gssize) name.length);
  return g_string_chunk_insert_const (self->result->functions, valid);
}

static const TrcSignature *
make_signature (const Reader *self, gint64 pid, gint64 tid, TrcLooseValue name)
{
  const char *row = tid == TRC_ID_NONE ? "Stack samples" : "";

  if (name.length == 0)
    name = (TrcLooseValue){ "sample", strlen ("sample") };

  return trc_catalog_intern_signature (self->intake->catalog,
                                       &(TrcSignatureKey){ self->source->classes[TRC_CHROME_SAMPLE],
                                                           self->source->stream, TRC_UNIT_SAMPLES,
                                                           TRC_CPU_NONE, pid, tid, row,
                                                           strlen (row), name.text, name.length });
}

static void
read_nodes (Reader *self, guint64 tree, TrcLooseValue nodes)
{
  TrcLooseValue stated, id;

  for (TrcLooseReader list = enter (nodes, TRC_LOOSE_ARRAY);
       trc_loose_next_element (&list, &stated, 0);)
    {
      Node *node = get_node (self, tree, trc_loose_get (&stated, "id"));
      const Node *parent = get_node (self, tree, trc_loose_get (&stated, "parent"));
      TrcLooseValue call = trc_loose_get (&stated, "callFrame");
      TrcLooseValue name = trc_loose_get (&call, "functionName");

      if (node == NULL)
        continue;

      node->function = trc_loose_is (&name, "(root)") ? "" : keep_function (self, name);
      node->parent = parent != NULL ? parent : node->parent;
      for (TrcLooseReader children = enter (trc_loose_get (&stated, "children"), TRC_LOOSE_ARRAY);
           trc_loose_next_element (&children, &id, 0);)
        if (!is_missing (id))
          get_node (self, tree, id)->parent = node;
    }
}

/* A whole profile has its deltas inside it, and a chunk has them beside it. */
static void
read_chunk (Reader *self, Profile *profile, TrcLooseValue data)
{
  TrcLooseValue inner = trc_loose_get (&data, "cpuProfile"), id, delta;
  TrcLooseValue deltas = trc_loose_get (&data, "timeDeltas");
  TrcLooseReader times =
      enter (is_missing (deltas) ? trc_loose_get (&inner, "timeDeltas") : deltas, TRC_LOOSE_ARRAY);
  gboolean has_delta = TRUE;

  read_nodes (self, profile->tree, trc_loose_get (&inner, "nodes"));

  for (TrcLooseReader ids = enter (trc_loose_get (&inner, "samples"), TRC_LOOSE_ARRAY);
       trc_loose_next_element (&ids, &id, 0);)
    {
      Sample sample = { locate (self, id.text), get_node (self, profile->tree, id),
                        profile->signature, TRC_TIME_NONE, 1 };

      has_delta = has_delta && trc_loose_next_element (&times, &delta, 0);
      if (has_delta && to_time (delta) != TRC_TIME_NONE && profile->time_ns != TRC_TIME_NONE)
        sample.time_ns = profile->time_ns = trc_time_add (profile->time_ns, to_time (delta));
      g_array_append_val (self->result->samples, sample);
    }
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
read_sample (Reader *self, const TrcChromeRecord *record, TrcLooseValue object)
{
  TrcLooseValue name = trc_chrome_record_get (record, TRC_MEMBER_NAME);
  TrcLooseValue weight = trc_loose_get (&object, "weight");
  gint64 pid = trc_chrome_read_id (record, TRC_MEMBER_PID, &self->scratch);
  gint64 tid = read_tid (self, record);
  Sample sample = { locate (self, object.text), get_node (self, 0, trc_loose_get (&object, "sf")),
                    .time_ns = to_time (trc_chrome_record_get (record, TRC_MEMBER_TS)) };

  if (pid == TRC_ID_NONE && tid != TRC_ID_NONE && find_thread (self, tid) != NULL)
    pid = find_thread (self, tid)->pid;
  if (!trc_loose_to_scaled (&weight, 0, &sample.weight, NULL))
    sample.weight = 1;

  trc_chrome_make_text (&name, &self->scratch);
  sample.signature = make_signature (self, pid, tid, name);
  g_array_append_val (self->result->samples, sample);
}

static void
read_part (Reader *self, const Part *part)
{
  TrcLooseReader reader = { part->at, self->source->end };
  TrcLooseValue name, args, data, id, inner;
  TrcChromeRecord record;
  Profile *profile;
  gint64 pid, start_ns;
  gpointer key;

  if (!trc_chrome_record_read (&record, &reader))
    return;

  name = trc_chrome_record_get (&record, TRC_MEMBER_NAME);
  if (!trc_chrome_names_profile (name))
    {
      read_sample (self, &record,
                   (TrcLooseValue){ part->at, (gsize) (reader.at - part->at), TRC_LOOSE_OBJECT });
      return;
    }

  args = trc_chrome_record_get (&record, TRC_MEMBER_ARGS);
  data = trc_loose_get (&args, "data");
  id = trc_chrome_record_get (&record, TRC_MEMBER_ID);
  pid = trc_chrome_read_id (&record, TRC_MEMBER_PID, &self->scratch);
  key = GSIZE_TO_POINTER (trc_key_add_text (trc_key_add (0, (guint64) pid), id.text, id.length));
  profile = part->is_chunk ? g_hash_table_lookup (self->profiles, key) : NULL;

  if (profile == NULL)
    {
      inner = trc_loose_is (&name, "CpuProfile") ? trc_loose_get (&data, "cpuProfile") : data;
      start_ns = to_time (trc_loose_get (&inner, "startTime"));
      if (!is_missing (trc_loose_get (&inner, "head")))
        notice (self, _ ("Some samples are in an unknown form, and are only listed"),
                locate (self, part->at));

      /* Chunks come on another thread, so without its start a profile has no thread and no times.
       */
      profile = g_new (Profile, 1);
      *profile =
          (Profile){ trc_key_add (1, locate (self, part->at)),
                     make_signature (self, pid,
                                     part->is_chunk ? TRC_ID_NONE : read_tid (self, &record),
                                     (TrcLooseValue){ "" }),
                     start_ns != TRC_TIME_NONE || part->is_chunk ? start_ns : part->time_ns };
      g_hash_table_insert (self->profiles, key, profile);
    }

  read_chunk (self, profile, data);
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
      TrcLooseValue name;

      trc_chrome_record_read (&record, &(TrcLooseReader){ events->pdata[i], self->source->end });
      name = trc_chrome_record_get (&record, TRC_MEMBER_NAME);
      g_array_append_vals (parts,
                           &(Part){ events->pdata[i],
                                    to_time (trc_chrome_record_get (&record, TRC_MEMBER_TS)),
                                    trc_loose_is (&name, "ProfileChunk") },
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
read_stack_frames (Reader *self, TrcLooseValue frames)
{
  TrcLooseValue id, frame;

  for (TrcLooseReader list = enter (frames, TRC_LOOSE_OBJECT);
       trc_loose_next_member (&list, &id, &frame, 0); trc_arena_reset (&self->scratch))
    {
      Node *node = get_node (self, 0, id);

      node->function = keep_function (self, trc_loose_get (&frame, "name"));
      node->parent = get_node (self, 0, trc_loose_get (&frame, "parent"));
    }
}

static void
read_sample_list (Reader *self, TrcLooseValue samples)
{
  TrcChromeRecord record;
  TrcLooseValue object;

  for (TrcLooseReader list = enter (samples, TRC_LOOSE_ARRAY);
       trc_loose_next_element (&list, &object, 0) &&
       !g_cancellable_is_cancelled (self->intake->cancellable);
       trc_arena_reset (&self->scratch))
    if (object.kind == TRC_LOOSE_OBJECT &&
        trc_chrome_record_read (&record,
                                &(TrcLooseReader){ object.text, object.text + object.length }))
      read_sample (self, &record, object);
    else
      notice (self, _ ("Something in “samples” is no sample, and was left out"),
              locate (self, object.text));
}

/* Returns an absent value if there is none. */
static TrcLooseValue
find_member (const TrcChromeSource *source, const GPtrArray *keys, const char *name)
{
  for (guint i = 0; i < keys->len; i++)
    {
      TrcLooseReader reader = { keys->pdata[i], source->end };
      TrcLooseValue key, value;

      if (trc_loose_next_key (&reader, &key) && trc_loose_is (&key, name) &&
          trc_loose_read_value (&reader, &value, TRUE, 0))
        return value;
    }

  return (TrcLooseValue){ "" };
}

/* Each node is looked at for the first sample that has it. The limit also ends a circle. */
static void
check_stack (const Reader *self, const Sample *sample)
{
  gboolean is_defined = TRUE;
  const Node *node = sample->node;
  guint depth = 0;

  if (node == NULL || node->depth > 0)
    return;

  for (; node != NULL && node->depth == 0 && depth <= TRC_CHROME_MAX_STACK_DEPTH;
       node = node->parent, depth++)
    is_defined &= node->function != NULL;

  sample->node->depth = depth + (node != NULL ? node->depth : 0);
  if (!is_defined)
    notice (self, _ ("A stack refers to a function that was never defined"), sample->locator);
  if (sample->node->depth > TRC_CHROME_MAX_STACK_DEPTH)
    notice (self,
            _ ("A stack is deeper than the limit of 1,024, and has lost its outermost functions"),
            sample->locator);
}

static int
compare_samples (gconstpointer data_a, gconstpointer data_b)
{
  const Sample *a = data_a, *b = data_b;

  return (a->locator > b->locator) - (a->locator < b->locator);
}

static void
send_samples (const Reader *self)
{
  GArray *samples = self->result->samples;
  TrcSegment *segment = trc_segment_new ();
  TrcBatch batch = { trc_segment_get_sink (segment) };

  g_array_sort (samples, compare_samples);
  for (guint i = 0; i < samples->len; i++)
    {
      const Sample *sample = &g_array_index (samples, Sample, i);

      check_stack (self, sample);
      if (sample->time_ns == TRC_TIME_NONE)
        notice (self, _ ("Some stack samples have no time, and are in no range"), sample->locator);
      trc_batch_add_event (&batch, sample->signature, sample->time_ns, 0, sample->locator);
    }

  trc_batch_flush (&batch);
  g_ptr_array_add (self->intake->segments, segment);
}

void
trc_chrome_read_samples (TrcChromeSource *source,
                         const GPtrArray *profiles,
                         const GPtrArray *keys,
                         TrcIntake *intake)
{
  TrcLooseValue list = find_member (source, keys, TRC_CHROME_SAMPLES_KEY);
  Reader self = { source, intake };

  if (profiles->len == 0 && list.kind != TRC_LOOSE_ARRAY)
    return;

  source->samples = self.result = g_new0 (TrcChromeSamples, 1);
  self.result->samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  self.result->functions = g_string_chunk_new (4096);
  self.nodes = g_hash_table_new (trc_hash_int64, g_int64_equal);
  self.profiles = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  read_stack_frames (&self, find_member (source, keys, TRC_CHROME_STACK_FRAMES_KEY));
  read_sample_list (&self, list);
  read_profiles (&self, profiles);
  send_samples (&self);

  g_hash_table_unref (self.nodes);
  g_hash_table_unref (self.profiles);
  g_clear_pointer (&self.pids, g_hash_table_unref);
  trc_arena_clear (&self.scratch);
}

void
trc_chrome_samples_free (TrcChromeSamples *self)
{
  g_array_unref (self->samples);
  g_string_chunk_free (self->functions);
  trc_arena_clear (&self->nodes);
  g_free (self);
}

gboolean
trc_chrome_samples_decode (const TrcChromeSamples *self,
                           guint64 locator,
                           TrcField *payload,
                           TrcArena *arena)
{
  const Sample *sample = self != NULL && self->samples->len > 0
                             ? bsearch (&(Sample){ locator }, self->samples->data,
                                        self->samples->len, sizeof (Sample), compare_samples)
                             : NULL;
  TrcField *members, *functions;
  const Node *node;
  guint depth, length = 0;

  if (sample == NULL)
    return FALSE;

  members = trc_field_set_members (payload, arena, 2);
  members[0].name = TRC_CHROME_FUNCTIONS_KEY;
  members[1].name = trc_sample_unit_words[TRC_UNIT_SAMPLES];
  trc_field_set_signed (&members[1], sample->weight);

  node = sample->node;
  depth = node != NULL ? MIN (node->depth, TRC_CHROME_MAX_STACK_DEPTH) : 0;
  functions = trc_field_set_elements (&members[0], arena, depth);
  for (guint i = 0; i < depth; i++, node = node->parent)
    {
      const char *function = node->function != NULL ? node->function : TRC_UNKNOWN_FUNCTION;

      if (*function != '\0')
        trc_field_set_string (&functions[length++], arena, function, strlen (function));
    }

  members[0].length = length;
  return TRUE;
}
