#include "formats/ctf/trc-ctf-steps.h"

#include <glib/gi18n.h>

/* Bounds the matching of options to labels, and the names that are hashed. */
#define MAX_EFFORT 200000000
#define CHOICE_EFFORT 100

/* Slots are counted apart for the trace, the stream class and the event class, and interleaved.
 * So classes reuse each other's, and their number stays small. */
#define N_LEVELS 3

/* All the fields that one location names: in CTF 2 there may be one in each option of a variant.
 * They share a slot. */
typedef struct _Place Place;

typedef struct _Integer Integer;

struct _Integer
{
  guint step;
  Integer *next;
};

struct _Place
{
  Place *parent;
  const char *name;
  TrcScope scope;
  int slot;
  Integer *integers;
};

struct _TrcCtfStepper
{
  TrcCtfPlan *plan;
  TrcParsedText *input;
  gboolean is_tsdl;
  TrcArena arena;
  GHashTable *places;
  Place *roots[TRC_N_SCOPES];
  TrcScope scope;
  int n_slots[N_LEVELS];
  guint64 effort;
};

static const int levels[TRC_N_SCOPES] = { 0, 1, 1, 1, 2, 2 };

static guint
hash_place (gconstpointer data)
{
  const Place *place = data;

  return g_str_hash (place->name) * 31 + g_direct_hash (place->parent);
}

static gboolean
places_equal (gconstpointer data_a, gconstpointer data_b)
{
  const Place *a = data_a, *b = data_b;

  return a->parent == b->parent && g_str_equal (a->name, b->name);
}

TrcCtfStepper *
trc_ctf_stepper_new (TrcCtfPlan *plan)
{
  TrcCtfStepper *self = g_new0 (TrcCtfStepper, 1);

  self->plan = plan;
  self->input = &plan->layout->input;
  self->is_tsdl = plan->layout->is_tsdl;
  self->places = g_hash_table_new (hash_place, places_equal);
  return self;
}

void
trc_ctf_stepper_free (TrcCtfStepper *self)
{
  g_hash_table_unref (self->places);
  trc_arena_clear (&self->arena);
  g_free (self);
}

static gboolean
can_go_on (TrcCtfStepper *self, const TrcCtfType *type)
{
  if (self->effort > MAX_EFFORT)
    trc_parse_fail (self->input, type->text_offset,
                    ngettext ("Matching names takes more work than the limit of %'d step",
                              "Matching names takes more work than the limit of %'d steps",
                              MAX_EFFORT),
                    MAX_EFFORT);

  return self->input->error == NULL;
}

static Place *
find_place (TrcCtfStepper *self, Place *parent, const char *name)
{
  self->effort += 1 + strlen (name) / 8;
  return g_hash_table_lookup (self->places, &(Place){ parent, name });
}

static Place *
new_place (TrcCtfStepper *self, Place *parent, const char *name)
{
  Place *place = trc_arena_alloc (&self->arena, sizeof *place);

  *place = (Place){ parent, name, self->scope, TRC_CTF_NO_SLOT, NULL };
  return place;
}

static Place *
enter_place (TrcCtfStepper *self, Place *parent, const char *name)
{
  Place *place = find_place (self, parent, name);

  if (place == NULL)
    {
      place = new_place (self, parent, name);
      g_hash_table_add (self->places, place);
    }

  return place;
}

/* In TSDL, a name and its use need not agree on the underscore that escapes it. */
static Place *
find_member (TrcCtfStepper *self, Place *parent, const char *name)
{
  Place *place = find_place (self, parent, name);
  g_autofree char *escaped = NULL;

  if (place != NULL || !self->is_tsdl)
    return place;
  if (*name == '_')
    return find_place (self, parent, name + 1);

  escaped = g_strconcat ("_", name, NULL);
  return find_place (self, parent, escaped);
}

/* Returns NULL unless an integer that was read earlier is there. */
static Place *
follow (TrcCtfStepper *self, Place *place, const TrcCtfLocation *location)
{
  for (guint i = 0; i < location->n_names && place != NULL; i++)
    place =
        location->names[i] != NULL ? find_member (self, place, location->names[i]) : place->parent;

  return place != NULL && place->integers != NULL ? place : NULL;
}

static Place *
locate (TrcCtfStepper *self, const Place *user, const TrcCtfLocation *location)
{
  Place *found = NULL;

  if (location->is_absolute)
    return location->origin <= self->scope ? follow (self, self->roots[location->origin], location)
                                           : NULL;
  if (!self->is_tsdl)
    return follow (self, user->parent, location);

  for (Place *around = user->parent; around != NULL && found == NULL; around = around->parent)
    found = follow (self, around, location);
  for (int scope = (int) self->scope - 1; scope >= 0 && found == NULL; scope--)
    found = follow (self, self->roots[scope], location);

  return found;
}

/* Gives @step its source, and returns the type of the field there. */
static const TrcCtfType *
tie_to_source (TrcCtfStepper *self, const Place *user, TrcCtfStep *step)
{
  const TrcCtfType *type = step->type;
  Place *place = type->location != NULL ? locate (self, user, type->location) : NULL;
  TrcCtfPlan *plan = self->plan;

  if (place == NULL || place->integers == NULL)
    return trc_parse_fail (
        self->input, type->text_offset,
        _ ("The length or selector of “%s” is not an integer that comes before it"), user->name);

  if (place->slot == TRC_CTF_NO_SLOT)
    {
      int level = levels[place->scope];

      place->slot = self->n_slots[level]++ * N_LEVELS + level;
      plan->n_slots = MAX (plan->n_slots, (guint) place->slot + 1);
      for (const Integer *integer = place->integers; integer != NULL; integer = integer->next)
        trc_ctf_plan_get_step (plan, integer->step)->slot = place->slot;
    }

  if (plan->n_slots > TRC_CTF_MAX_SLOTS)
    return trc_parse_fail (self->input, type->text_offset,
                           _ ("A class has more lengths and selectors than the limit of %'d"),
                           TRC_CTF_MAX_SLOTS / N_LEVELS);

  if (place->scope <= TRC_SCOPE_PACKET_CONTEXT && self->scope > TRC_SCOPE_PACKET_CONTEXT)
    plan->events_depend_on_packet = TRUE;

  step->source = place->slot;
  return trc_ctf_plan_get_step (plan, place->integers->step)->type;
}

static void
add_choice (TrcCtfStepper *self, guint64 low, guint64 high, guint index, guint step)
{
  self->effort += CHOICE_EFFORT;
  g_array_append_vals (self->plan->choices, &(TrcCtfChoice){ { low, high }, index, step }, 1);
}

/* Returns whether @selector has such a label. */
static gboolean
add_choices_of_label (TrcCtfStepper *self,
                      const TrcCtfType *selector,
                      const char *label,
                      guint index,
                      guint step)
{
  const GArray *mappings = selector->field_class->mappings;
  guint n_before = self->plan->choices->len;
  gsize cost = 1 + strlen (label) / 8;

  for (guint i = 0; mappings != NULL && i < mappings->len; i++)
    {
      const TrcMapping *mapping = &g_array_index (mappings, TrcMapping, i);

      self->effort += cost;
      if (g_str_equal (mapping->label, label))
        add_choice (self, mapping->low, mapping->high, index, step);
    }

  return self->plan->choices->len > n_before;
}

static void
add_choices (TrcCtfStepper *self, guint parent, const TrcCtfType *selector)
{
  TrcCtfStep *step = trc_ctf_plan_get_step (self->plan, parent);
  const TrcCtfType *type = step->type;
  guint child = parent + 1;

  if (self->is_tsdl && selector->field_class->mappings == NULL)
    trc_parse_fail (self->input, type->text_offset,
                    _ ("The tag of a variant is not an enumeration"));

  step->first_choice = self->plan->choices->len;
  for (guint i = 0; i < type->members->len && can_go_on (self, type); i++)
    {
      const TrcCtfMember *member = trc_ctf_type_get_member (type, i);

      if (member->ranges != NULL)
        for (guint j = 0; j < member->ranges->len; j++)
          add_choice (self, g_array_index (member->ranges, TrcCtfRange, j).low,
                      g_array_index (member->ranges, TrcCtfRange, j).high, i, child);
      else if (type->kind == TRC_CTF_OPTION)
        add_choice (self, 1, G_MAXUINT64, i, child);
      else if (!add_choices_of_label (self, selector, member->name, i, child) &&
               *member->name == '_')
        add_choices_of_label (self, selector, member->name + 1, i, child);

      child += trc_ctf_plan_get_step (self->plan, child)->size;
    }
  step->n_choices = self->plan->choices->len - step->first_choice;
}

static gboolean
can_have_role (const TrcCtfType *type, TrcCtfRole role)
{
  gboolean has_static_length = type->location == NULL;

  if (role == TRC_CTF_THREAD_NAME)
    return type->field_class->type == TRC_FIELD_STRING && type->unit_size == 1 && has_static_length;
  if (role != TRC_CTF_UUID)
    return trc_ctf_type_is_integer (type);

  if (type->kind == TRC_CTF_ARRAY)
    {
      const TrcCtfType *element = trc_ctf_type_get_member (type, 0)->type;

      if (element->kind != TRC_CTF_FIXED || element->length != 8 || element->alignment != 8)
        return FALSE;
    }

  return (type->kind == TRC_CTF_ARRAY || type->kind == TRC_CTF_BYTES) && has_static_length &&
         type->length == TRC_CTF_UUID_SIZE;
}

static guint
find_roles (const TrcCtfStepper *self, const Place *place, const TrcCtfType *type)
{
  enum
  {
    PACKET_HEADER = TRC_CTF_BIT (TRC_SCOPE_PACKET_HEADER),
    PACKET_CONTEXT = TRC_CTF_BIT (TRC_SCOPE_PACKET_CONTEXT),
    EVENT_HEADER = TRC_CTF_BIT (TRC_SCOPE_EVENT_HEADER),
    CONTEXTS = TRC_CTF_BIT (TRC_SCOPE_COMMON_CONTEXT) | TRC_CTF_BIT (TRC_SCOPE_SPECIFIC_CONTEXT),
    PAYLOAD = TRC_CTF_BIT (TRC_SCOPE_PAYLOAD),
  };
  static const struct
  {
    TrcCtfRole role;
    guint scopes;
    const char *name;
  } rules[] = {
    { TRC_CTF_MAGIC, PACKET_HEADER, "magic" },
    { TRC_CTF_UUID, PACKET_HEADER, "uuid" },
    { TRC_CTF_STREAM_CLASS_ID, PACKET_HEADER, "stream_id" },
    { TRC_CTF_STREAM_ID, PACKET_HEADER, "stream_instance_id" },
    { TRC_CTF_TOTAL_LENGTH, PACKET_CONTEXT, "packet_size" },
    { TRC_CTF_CONTENT_LENGTH, PACKET_CONTEXT, "content_size" },
    { TRC_CTF_TIMESTAMP, PACKET_CONTEXT, "timestamp_begin" },
    { TRC_CTF_END_TIMESTAMP, PACKET_CONTEXT, "timestamp_end" },
    { TRC_CTF_N_DISCARDED, PACKET_CONTEXT, "events_discarded" },
    { TRC_CTF_SEQUENCE_NUMBER, PACKET_CONTEXT, "packet_seq_num" },
    { TRC_CTF_TIMESTAMP, EVENT_HEADER, "timestamp" },
    { TRC_CTF_EVENT_CLASS_ID, EVENT_HEADER, "id" },
    { TRC_CTF_CPU, PACKET_CONTEXT, "cpu_id" },
    { TRC_CTF_PERF_CPU, PAYLOAD, "perf_cpu" },
    { TRC_CTF_VPID, CONTEXTS, "vpid" },
    { TRC_CTF_PID, CONTEXTS, "pid" },
    { TRC_CTF_VTID, CONTEXTS, "vtid" },
    { TRC_CTF_TID, CONTEXTS, "tid" },
    { TRC_CTF_THREAD_NAME, CONTEXTS, "procname" },
  };
  const char *name = place->name + (self->is_tsdl && *place->name == '_');
  gboolean is_in_header = self->scope == TRC_SCOPE_EVENT_HEADER;
  gboolean name_counts = is_in_header || place->parent == self->roots[self->scope];
  guint declared = type->roles, roles = 0;

  if (is_in_header && type->clock_name != NULL)
    declared |= TRC_CTF_BIT (TRC_CTF_TIMESTAMP);

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      TrcCtfRole role = rules[i].role;

      /* CTF 2 declares the roles that it knows; threads and CPUs are a convention in both. */
      gboolean goes_by_name = name_counts && (self->is_tsdl || role >= TRC_CTF_CPU);

      if ((rules[i].scopes & TRC_CTF_BIT (self->scope)) != 0 && can_have_role (type, role) &&
          ((declared & TRC_CTF_BIT (role)) != 0 ||
           (goes_by_name && g_str_equal (name, rules[i].name))))
        roles |= TRC_CTF_BIT (role);
    }

  return roles;
}

static void
offer_as_source (TrcCtfStepper *self, Place *place, guint step)
{
  Integer *integer = trc_arena_alloc (&self->arena, sizeof *integer);

  *integer = (Integer){ step, place->integers };
  place->integers = integer;
  trc_ctf_plan_get_step (self->plan, step)->slot = place->slot;
}

static void
add_steps (TrcCtfStepper *self, Place *place, const TrcCtfType *type, gboolean is_element);

static void
add_member_steps (TrcCtfStepper *self, Place *place, guint parent, gboolean is_element)
{
  const TrcCtfType *type = trc_ctf_plan_get_step (self->plan, parent)->type;
  gboolean has_names =
      type->kind == TRC_CTF_STRUCTURE || (type->kind == TRC_CTF_VARIANT && self->is_tsdl);

  for (guint i = 0; i < type->members->len; i++)
    {
      const TrcCtfMember *member = trc_ctf_type_get_member (type, i);
      guint child = self->plan->steps->len;
      TrcCtfStep *step;

      add_steps (self, has_names ? enter_place (self, place, member->name) : place, member->type,
                 !has_names && (is_element || type->kind == TRC_CTF_ARRAY));
      if (self->input->error != NULL)
        return;

      step = trc_ctf_plan_get_step (self->plan, parent);
      if (type->kind == TRC_CTF_STRUCTURE)
        step->weight += trc_ctf_plan_get_step (self->plan, child)->weight;
      if (type->kind == TRC_CTF_STRUCTURE || (type->kind == TRC_CTF_ARRAY && type->length > 0))
        step->may_be_empty &= trc_ctf_plan_get_step (self->plan, child)->may_be_empty;
      else if (type->kind == TRC_CTF_VARIANT)
        step->may_be_empty = (i > 0 && step->may_be_empty) ||
                             trc_ctf_plan_get_step (self->plan, child)->may_be_empty;
    }
}

/* An element shares the place of its array, but is not what the array's name stands for. */
static void
add_steps (TrcCtfStepper *self, Place *place, const TrcCtfType *type, gboolean is_element)
{
  TrcCtfPlan *plan = self->plan;
  TrcCtfByteOrder order =
      type->byte_order != TRC_CTF_ORDER_OF_TRACE ? type->byte_order : plan->layout->byte_order;
  gboolean has_choices = type->kind == TRC_CTF_OPTION || type->kind == TRC_CTF_VARIANT;
  guint index = plan->steps->len;
  const TrcCtfType *source = NULL;
  TrcCtfStep step = {
    .type = type,
    .weight = 1,
    .roles = is_element ? 0 : find_roles (self, place, type),
    .slot = TRC_CTF_NO_SLOT,
    .source = TRC_CTF_NO_SLOT,
    .is_big_endian = order == TRC_CTF_BIG_ENDIAN,
    .may_be_empty =
        type->kind > TRC_CTF_BYTES || (type->kind == TRC_CTF_BYTES && type->length == 0),
  };

  if (has_choices || type->location != NULL)
    source = tie_to_source (self, place, &step);
  if (!can_go_on (self, type))
    return;

  g_array_append_val (plan->steps, step);
  if (type->members != NULL)
    add_member_steps (self, place, index, is_element);
  else if (!is_element &&
           (trc_ctf_type_is_integer (type) || type->field_class->type == TRC_FIELD_BOOLEAN))
    offer_as_source (self, place, index);

  trc_ctf_plan_get_step (plan, index)->size = plan->steps->len - index;
  if (has_choices && source != NULL)
    add_choices (self, index, source);
}

guint
trc_ctf_stepper_add_scope (TrcCtfStepper *self, TrcScope scope, const TrcCtfType *type)
{
  guint first = self->plan->steps->len;

  if (scope == TRC_SCOPE_PACKET_CONTEXT || scope == TRC_SCOPE_SPECIFIC_CONTEXT)
    self->n_slots[levels[scope]] = 0;
  self->scope = scope;
  self->roots[scope] = NULL;

  if (type == NULL)
    return TRC_CTF_NO_STEP;
  if (type->kind != TRC_CTF_STRUCTURE || type->is_wrapper)
    trc_parse_fail (self->input, type->text_offset,
                    _ ("A header, context or payload must be a structure"));

  self->roots[scope] = new_place (self, NULL, "");
  add_steps (self, self->roots[scope], type, FALSE);
  return self->input->error == NULL ? first : TRC_CTF_NO_STEP;
}
