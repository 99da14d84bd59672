/* Counters. Each sample says what was counted since the one before. */

#include <glib/gi18n.h>
#include <math.h>

#include "base/trc-table.h"
#include "formats/firefox/trc-firefox-private.h"
#include "formats/kit/trc-members.h"

/* Up to here, a double holds every whole number. */
#define MAX_EXACT 9e15

enum
{
  NAME,
  CATEGORY,
  DESCRIPTION,
  PID,
  DISPLAY,
  SAMPLES,
  GECKO_GROUPS,
  PROCESSED_GROUPS,
  N_MEMBERS
};

typedef struct
{
  TrcChars description;
  const char *unit; /* May be NULL. */
  gboolean is_summed;
  const TrcSignature *signature;
} Counter;

typedef struct
{
  guint64 locator;
  const Counter *counter;
  double value;
} Sample;

GArray *
trc_firefox_new_counter_list (void)
{
  return g_array_new (FALSE, FALSE, sizeof (Sample));
}

void
trc_firefox_set_counter_role (TrcFirefoxSource *self, TrcRoleTable *roles)
{
  trc_role_table_set (roles, trc_source_get_class (&self->parent, TRC_FIREFOX_COUNTER), 0,
                      &(TrcRole){ TRC_ROLE_COUNTER, .value_path = "samples" });
}

static void
read_samples (const TrcFirefoxScope *self, const Counter *counter, TrcJsonValue samples)
{
  TrcFirefoxReader *reader = self->reader;
  TrcFirefoxTable table;
  gint64 last_ns = 0;
  double sum = 0, count;

  trc_firefox_table_init (&table, samples,
                          (const char *const[]){ "count", "time", "timeDeltas", NULL });
  while (trc_firefox_next_row (self, &table))
    {
      gint64 time_ns = trc_firefox_read_time (self, table.cells[1], table.cells[2], &last_ns);
      Sample sample = { trc_firefox_locate (self, table.cells[0]), counter };

      if (trc_json_is_missing (table.cells[0]))
        continue;
      if (!trc_json_to_real (&table.cells[0], &count) || !isfinite (sum + count) ||
          time_ns == TRC_TIME_NONE)
        {
          trc_problems_add (reader->intake->problems, reader->source->parent.trace->name,
                            _ ("A sample is damaged, and was left out"), sample.locator, 0);
          continue;
        }

      sum += count;
      sample.value = counter->is_summed ? sum : count;
      g_array_append_val (reader->source->counter_samples, sample);
      trc_batch_add_event (&reader->batch, counter->signature, time_ns, 0, sample.locator);
    }
}

/* The profiler adds up the changes of memory, and shows the other counts as they are. */
static const Counter *
keep_counter (const TrcFirefoxScope *self, const TrcJsonValue *members)
{
  TrcArena *arena = &self->reader->source->arena;
  Counter *counter = trc_arena_alloc (arena, sizeof *counter);
  TrcSignatureKey key = trc_firefox_new_key (self, TRC_FIREFOX_COUNTER);
  TrcChars name = trc_firefox_get_text (self, members[NAME]);
  TrcChars category = trc_firefox_get_text (self, members[CATEGORY]);
  TrcJsonValue graph = trc_json_get_part (members[DISPLAY], "graphType");
  gboolean is_memory = trc_chars_equals (category, "Memory");

  key.pid = trc_firefox_read_id (members[PID], self->pid);
  key.name = name.begin;
  key.name_length = trc_chars_length (name);
  key.track_name = category.begin;
  key.track_name_length = trc_chars_length (category);

  counter->description = trc_json_to_chars (members[DESCRIPTION], TRC_STACK_TREE_MAX_NAME, arena);
  counter->unit = is_memory || trc_chars_equals (category, "Bandwidth") ? "bytes"
                  : trc_chars_equals (category, "power")                ? "pWh"
                                                                        : NULL;
  counter->is_summed =
      graph.kind == TRC_JSON_STRING ? trc_json_is (&graph, "line-accumulated") : is_memory;
  counter->signature = trc_catalog_intern_signature (self->reader->intake->catalog, &key);
  return counter;
}

void
trc_firefox_read_counters (const TrcFirefoxScope *self, TrcJsonValue counters)
{
  static const char *const names[] = { "name",    "category",      "description",  "pid", "display",
                                       "samples", "sample_groups", "sampleGroups", NULL };
  TrcJsonValue stated, members[N_MEMBERS], group;

  for (TrcJsonReader list = trc_json_enter_kind (counters, TRC_JSON_ARRAY);
       trc_json_next_part (&list, NULL, &stated);)
    {
      const Counter *counter;

      trc_json_pick (stated, names, members);
      counter = keep_counter (self, members);
      read_samples (self, counter, members[SAMPLES]);

      /* Older versions have the samples in a group, or in a list of groups. */
      for (int i = GECKO_GROUPS; i <= PROCESSED_GROUPS; i++)
        {
          read_samples (self, counter, trc_json_get_part (members[i], "samples"));
          for (TrcJsonReader groups = trc_json_enter_kind (members[i], TRC_JSON_ARRAY);
               trc_json_next_part (&groups, NULL, &group);)
            read_samples (self, counter, trc_json_get_part (group, "samples"));
        }
    }
}

void
trc_firefox_decode_counter (const TrcFirefoxSource *self, guint64 locator, TrcEvent *event)
{
  const Sample *sample = TRC_FIND_LATEST (self->counter_samples, Sample, locator);
  TrcMembers payload = trc_members_begin (event, TRC_SCOPE_PAYLOAD);
  TrcMembers details = { payload.arena, trc_members_add_array (&payload, "samples", 1) };

  details.structure->type = TRC_FIELD_STRUCTURE;
  if (fabs (sample->value) < MAX_EXACT && sample->value == floor (sample->value))
    trc_members_add_integer (&details, "value", (gint64) sample->value);
  else
    trc_field_set_real (trc_members_add (&details, "value"), sample->value);

  if (sample->counter->unit != NULL)
    trc_members_add_text (&details, "unit", trc_chars_from_string (sample->counter->unit));
  trc_members_add_text (&details, "description", sample->counter->description);
}
