/* V8's .cpuprofile, and its .heapprofile, which has the same tree. A locator is the offset of a
 * sample's id, or of the sum in a node. */

#include "formats/cpuprofile/trc-cpuprofile.h"

#include "formats/kit/trc-classes.h"
#include "formats/kit/trc-lines.h"
#include "formats/kit/trc-lone-thread.h"
#include "formats/kit/trc-v8.h"

/* The first node shows its function within so many bytes, unless its children come first. */
#define NODE_REACH 4096

/* Those of the sample classes are their units. */
enum
{
  SAMPLE_CLASS = TRC_UNIT_SAMPLES,
  ALLOCATION_CLASS = TRC_UNIT_BYTES,
};

enum
{
  NODES,
  HEAD,
  START_TIME,
  SAMPLES,
  TIME_DELTAS,
  TIMESTAMPS,
  N_MEMBERS
};

static const char *const member_names[] = { "nodes",      "head",       "startTime", "samples",
                                            "timeDeltas", "timestamps", NULL };

typedef struct
{
  TrcSource parent;
  TrcStackTree *stacks;
} Source;

typedef struct
{
  TrcV8Profile profile;
  TrcSource *source;
  TrcIntake *intake;
  gboolean has_samples; /* The counts in the nodes then disagree with them. */
} Reader;

/* The protocol's answer has the profile in a member. */
static TrcChars
find_profile (GBytes *bytes)
{
  TrcChars text = trc_get_file_text (bytes);
  TrcChars inner = trc_json_peek_member (text, "profile", member_names + N_MEMBERS);

  return trc_chars_starts_with (inner, "{") ? inner : text;
}

static gboolean
recognise (const TrcInput *input)
{
  for (int member = NODES; member <= HEAD; member++)
    {
      TrcChars tree = trc_chars_clip (
          trc_json_peek_member (find_profile (input->bytes), member_names[member], member_names),
          NODE_REACH);

      if (trc_chars_find (tree, "\"functionName\"") != NULL ||
          trc_chars_find (tree, "\"callFrame\"") != NULL)
        return TRUE;
    }

  return FALSE;
}

static TrcSource *
open_source (const TrcInput *input, GError **error)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new_with_clock ("monotonic");
  Source *self;

  trc_stream_class_add_dynamic_class (trace_class->stream_classes->pdata[0], "sample");
  trc_stream_class_add_dynamic_class (trace_class->stream_classes->pdata[0], "allocation");
  self = trc_source_new (&trc_cpuprofile_format, trace_class, input->name, input->bytes);
  self->stacks = trc_stack_tree_new ();
  return &self->parent;
}

static void
add_sum (const Reader *self, TrcStackNode *node, TrcJsonValue sum, TrcSampleUnit unit)
{
  gint64 weight = trc_json_to_integer (sum, 0);

  if (weight > 0)
    trc_stack_tree_add_sample (
        self->profile.stacks,
        &(TrcTreeSample){ (guint64) (sum.text - self->profile.text), node,
                          trc_intern_lone_thread (self->source, self->intake,
                                                  trc_source_get_class (self->source, unit)),
                          TRC_TIME_NONE, weight, .unit = unit, .is_sum = TRUE });
}

/* Reads a node that holds its children, in one pass however deep they are. Its id may come last, so
 * it is known by its place, and the id gets a node that adds nothing to the stack. */
static void
read_nested_node (const Reader *self, TrcJsonReader *reader, TrcStackNode *parent, guint depth)
{
  const TrcV8Profile *profile = &self->profile;
  TrcStackNode *node =
      trc_stack_tree_get_node (profile->stacks, (guint64) (reader->at - profile->text));
  TrcJsonValue key, value;

  node->parent = parent;
  reader->at++;
  while (!reader->has_failed && trc_json_next_key (reader, &key))
    if (trc_json_is (&key, "children") && trc_json_peek (reader) == '[' &&
        depth < TRC_JSON_MAX_DEPTH)
      {
        for (reader->at++; !reader->has_failed && trc_json_peek_past_commas (reader) == '{';)
          read_nested_node (self, reader, node, depth + 2);
        reader->at += trc_json_peek (reader) == ']';
      }
    else if (!trc_json_read_value (reader, &value, TRUE, 0) || reader->at == reader->end)
      trc_json_fail (reader);
    else if (trc_json_is (&key, "functionName"))
      node->function = trc_v8_keep_function (profile, value);
    else if (trc_json_is (&key, "callFrame"))
      node->function = trc_v8_keep_function (profile, trc_json_get (&value, "functionName"));
    else if (trc_json_is (&key, "selfSize"))
      add_sum (self, node, value, TRC_UNIT_BYTES);
    else if (trc_json_is (&key, "hitCount") && !self->has_samples)
      add_sum (self, node, value, TRC_UNIT_SAMPLES);
    else if (trc_json_is (&key, "id") && !trc_json_is_missing (value))
      {
        trc_v8_get_node (profile, value)->parent = node;
        trc_v8_get_node (profile, value)->function = "";
      }
}

static void
read_hit_counts (const Reader *self, TrcJsonValue nodes)
{
  TrcJsonValue node;

  for (TrcJsonReader list = trc_json_enter_kind (nodes, TRC_JSON_ARRAY);
       trc_json_next_part (&list, NULL, &node);)
    add_sum (self, trc_v8_get_node (&self->profile, trc_json_get_part (node, "id")),
             trc_json_get_part (node, "hitCount"), TRC_UNIT_SAMPLES);
}

/* No node has a member of these names, so they can be found again in @rest, after a fault. */
static void
find_lost_members (TrcChars rest, TrcJsonValue *members)
{
  for (int member = START_TIME; member < N_MEMBERS; member++)
    {
      g_autofree char *quoted = g_strdup_printf ("\"%s\"", member_names[member]);
      TrcJsonReader reader = { trc_chars_find (rest, quoted), rest.end };
      TrcJsonValue key, value;

      if (reader.at != NULL && members[member].kind == TRC_JSON_ABSENT &&
          trc_json_next_part (&reader, &key, &value))
        members[member] = value;
    }
}

/* The samples of a heap profile are objects, which repeat what its nodes say. */
static gboolean
has_ids (TrcJsonValue samples)
{
  TrcJsonReader list = trc_json_enter_kind (samples, TRC_JSON_ARRAY);
  TrcJsonValue first;

  return trc_json_next_part (&list, NULL, &first) && first.kind != TRC_JSON_OBJECT;
}

static void
read_source (TrcSource *source, TrcIntake *intake)
{
  TrcStackTree *stacks = ((Source *) source)->stacks;
  TrcChars text = trc_chars_from_bytes (source->bytes);
  TrcJsonValue document =
      trc_json_read_document (source->bytes, source->trace->name, intake->problems);
  TrcJsonValue inner = trc_json_get_part (document, "profile"), members[N_MEMBERS];
  TrcArena scratch = { 0 };
  Reader self = { { stacks, text.begin, &scratch, 1 }, source, intake };
  gboolean has_deltas;

  trc_json_pick (inner.kind == TRC_JSON_OBJECT ? inner : document, member_names, members);
  if (document.kind == TRC_JSON_OBJECT)
    find_lost_members ((TrcChars){ document.text + document.length, text.end }, members);
  self.has_samples = has_ids (members[SAMPLES]);
  has_deltas = members[TIME_DELTAS].kind == TRC_JSON_ARRAY;

  trc_v8_read_nodes (&self.profile, members[NODES]);
  if (members[HEAD].kind == TRC_JSON_OBJECT)
    read_nested_node (
        &self, &(TrcJsonReader){ members[HEAD].text, members[HEAD].text + members[HEAD].length },
        NULL, 1);

  if (self.has_samples)
    {
      self.profile.signature =
          trc_intern_lone_thread (source, intake, trc_source_get_class (source, SAMPLE_CLASS));
      self.profile.time_ns = trc_json_is_missing (members[START_TIME])
                                 ? 0
                                 : trc_json_to_time (members[START_TIME], TRC_V8_TIME_SCALE);
      self.profile.is_unbroken = TRUE;
      trc_v8_read_samples (&self.profile, members[SAMPLES],
                           members[has_deltas ? TIME_DELTAS : TIMESTAMPS], has_deltas);
    }
  else
    read_hit_counts (&self, members[NODES]);

  trc_stack_tree_set_role (intake->roles, trc_source_get_class (source, SAMPLE_CLASS), 0,
                           TRC_UNIT_SAMPLES);
  trc_stack_tree_set_role (intake->roles, trc_source_get_class (source, ALLOCATION_CLASS), 0,
                           TRC_UNIT_BYTES);
  trc_stack_tree_send (stacks, source->trace, intake);
  trc_progress_advance (intake->progress, trc_chars_length (text));
  trc_arena_clear (&scratch);
}

static void
decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  trc_stack_tree_decode (((const Source *) source)->stacks, locator, event);
}

static guint64
hash_sample (const TrcSource *source,
             const TrcSignature *signature,
             guint64 locator,
             gint64 *weight)
{
  return trc_stack_tree_hash (((const Source *) source)->stacks, locator, weight);
}

static void
clear_source (TrcSource *source)
{
  trc_stack_tree_free (((Source *) source)->stacks);
}

const TrcFormat trc_cpuprofile_format = {
  .name = "cpuprofile",
  .size = sizeof (Source),
  .locates_by_offset = TRUE,
  .recognise = recognise,
  .open = open_source,
  .read = read_source,
  .decode = decode,
  .hash_sample = hash_sample,
  .clear = clear_source,
};
