#include "ir/trc-sample-periods.h"

#include "base/trc-hash.h"
#include "base/trc-sort.h"

/* The median of so many is exact enough. */
#define MAX_GAPS 4096

/* The samples of one trace and name. Converting may have split their class by the shapes of its
 * fields. */
typedef struct
{
  GHashTable *latest; /* By process and thread: the latest event, plus one. */
  GArray *gaps_ns;
  gint64 period_ns; /* 0 until it is measured. */
} Kind;

static void
free_kind (gpointer data)
{
  Kind *kind = data;

  g_hash_table_unref (kind->latest);
  g_array_unref (kind->gaps_ns);
  g_free (kind);
}

/* Returns NULL if @group needs no period. */
static Kind *
ensure_kind (GHashTable *kinds,
             const TrcSampleGroup *group,
             const TrcSignature *signature,
             const TrcRoleTable *roles)
{
  TrcRoleType type = trc_role_table_lookup (roles, signature)->type;
  gpointer key = GSIZE_TO_POINTER (trc_key_add (trc_key_add (0, (guintptr) signature->track->trace),
                                                (guintptr) signature->name));
  Kind *kind;

  if (group->unit != TRC_UNIT_SAMPLES || group->period_ns != 0 || !group->has_time ||
      (type != TRC_ROLE_STACK_SAMPLE && type != TRC_ROLE_OCCURRENCE))
    return NULL;

  kind = g_hash_table_lookup (kinds, key);
  if (kind == NULL)
    {
      kind = g_new (Kind, 1);
      *kind = (Kind){ g_hash_table_new (NULL, NULL), g_array_new (FALSE, FALSE, sizeof (gint64)) };
      g_hash_table_insert (kinds, key, kind);
    }

  return kind;
}

static void
note_gap (const TrcStore *store, Kind *kind, TrcStackSample sample)
{
  gint64 pid = trc_store_get_signature (store, sample.event)->track->pid;
  gpointer key =
      GSIZE_TO_POINTER (trc_key_add (trc_key_add (0, (guint64) pid), (guint64) sample.tid));
  guint before = GPOINTER_TO_UINT (g_hash_table_lookup (kind->latest, key));
  gint64 gap_ns = before != 0 ? trc_store_get_time (store, sample.event) -
                                    trc_store_get_time (store, before - 1)
                              : 0;

  if (gap_ns > 0)
    g_array_append_val (kind->gaps_ns, gap_ns);
  g_hash_table_insert (kind->latest, key, GUINT_TO_POINTER (sample.event + 1));
}

void
trc_measure_sample_periods (const TrcStore *store,
                            const TrcRoleTable *roles,
                            const TrcStackSamples *samples,
                            TrcSampleGroup *groups)
{
  g_autoptr (GHashTable) kinds = g_hash_table_new_full (NULL, NULL, NULL, free_kind);
  g_autofree Kind **kinds_by_group = g_new (Kind *, samples->n_groups + 1);
  guint n_full = 0;

  for (guint i = 0; i < samples->n_groups; i++)
    kinds_by_group[i] =
        ensure_kind (kinds, &groups[i], store->signatures->pdata[groups[i].signature_id], roles);

  for (guint i = 0; i < samples->length && n_full < g_hash_table_size (kinds); i++)
    {
      Kind *kind = kinds_by_group[samples->group_indexes[i]];

      if (kind != NULL && kind->gaps_ns->len < MAX_GAPS)
        {
          note_gap (store, kind, trc_stack_samples_get (samples, i));
          n_full += kind->gaps_ns->len == MAX_GAPS;
        }
    }

  for (guint i = 0; i < samples->n_groups; i++)
    {
      Kind *kind = kinds_by_group[i];

      if (kind == NULL || kind->gaps_ns->len == 0)
        continue;

      if (kind->period_ns == 0)
        kind->period_ns =
            trc_select_percentile ((gint64 *) kind->gaps_ns->data, kind->gaps_ns->len, 50);
      groups[i].period_ns = kind->period_ns;
    }
}
