#include "analysis/calls/trc-sample-types.h"

#include "ir/trc-sample-values.h"

/* Looks in the payload. May return NULL. */
static const TrcFieldClass *
find_member (const TrcEventClass *event_class, const char *name)
{
  const TrcFieldClass *payload = trc_event_class_get_scope (event_class, TRC_SCOPE_PAYLOAD);

  for (guint i = 0; payload != NULL && payload->members != NULL && i < payload->members->len; i++)
    if (g_str_equal (g_array_index (payload->members, TrcMemberClass, i).name, name))
      return g_array_index (payload->members, TrcMemberClass, i).field_class;

  return NULL;
}

static TrcWeight
find_weight (const TrcMemberClass *value)
{
  TrcSampleUnit unit = trc_sample_value_get_unit (value);

  if (unit == TRC_UNIT_BYTES)
    return g_str_has_prefix (value->name, "inuse") ? TRC_WEIGHT_UNFREED : TRC_WEIGHT_BYTES;
  if (unit == TRC_UNIT_BLOCKED)
    return TRC_WEIGHT_BLOCKED;
  if (trc_sample_value_is_running_time (value))
    return TRC_WEIGHT_CPU;

  return g_str_has_prefix (value->name, "sample") ? TRC_WEIGHT_SAMPLES : TRC_WEIGHT_COUNT;
}

/* CTF keeps the values, but not their units. */
static gboolean
has_lost_units (const TrcEventClass *event_class, const GArray *values, const TrcRole *role)
{
  for (guint i = 0; i < values->len; i++)
    if (!trc_sample_value_has_unit (&g_array_index (values, TrcMemberClass, i), NULL))
      return FALSE;

  return role->unit != TRC_UNIT_SAMPLES || find_member (event_class, "period_ns") != NULL;
}

static void
add_types (GArray *types, const GArray *values, const TrcRole *role)
{
  for (guint i = 0; i < values->len && types->len < TRC_MAX_SAMPLE_TYPES; i++)
    {
      const TrcMemberClass *value = &g_array_index (values, TrcMemberClass, i);
      g_autofree char *path = g_strconcat (TRC_SAMPLE_VALUES_KEY ".", value->name, NULL);
      TrcSampleType type = { value->name, find_weight (value),
                             g_strcmp0 (path, role->weight_path) == 0 };

      if (trc_sample_types_find (types, type.name) == NULL)
        g_array_append_val (types, type);
    }
}

GArray *
trc_list_sample_types (const TrcModel *model)
{
  const GPtrArray *signatures = model->marks.store->signatures;
  GArray *types = g_array_new (FALSE, FALSE, sizeof (TrcSampleType));

  /* Such a profile has hardly any signatures, and this runs on the main thread. */
  for (guint i = 0; i < signatures->len && model->n_marks == 0; i++)
    {
      const TrcSignature *signature = signatures->pdata[i];
      const TrcRole *role = trc_role_table_lookup (model->roles, signature);
      const TrcFieldClass *values = find_member (signature->event_class, TRC_SAMPLE_VALUES_KEY);

      if (role->stack_path == NULL || values == NULL || values->members == NULL ||
          has_lost_units (signature->event_class, values->members, role))
        return g_array_set_size (types, 0);
      add_types (types, values->members, role);
    }

  return types;
}

const TrcSampleType *
trc_sample_types_find (const GArray *types, const char *name)
{
  for (guint i = 0; i < types->len; i++)
    {
      const TrcSampleType *type = &g_array_index (types, TrcSampleType, i);

      if (name != NULL ? g_str_equal (type->name, name) : type->is_default)
        return type;
    }

  return NULL;
}

const TrcSampleType *
trc_sample_types_find_weight (const GArray *types, TrcWeight weight)
{
  const TrcSampleType *found = NULL;

  for (guint i = 0; i < types->len; i++)
    {
      const TrcSampleType *type = &g_array_index (types, TrcSampleType, i);

      if (type->weight == weight && (found == NULL || type->is_default))
        found = type;
    }

  return found;
}

gint64
trc_read_sample_value (const TrcStore *store, TrcEventId sample, const char *type)
{
  g_auto (TrcEvent) event = { 0 };
  gint64 value;

  trc_store_read_event (store, sample, &event);
  value = trc_field_get_integer (
      trc_field_get_member (trc_event_find_field (&event, TRC_SAMPLE_VALUES_KEY), type), 0);
  return CLAMP (value, 0, TRC_TIME_LIMIT);
}
