#include "ir/trc-sample-periods.h"

#include "base/trc-hash.h"
#include "base/trc-sort.h"

/* The median of so many is exact enough. */
#define MAX_GAPS 4096

/* The samples of one trace, class and name. */
typedef struct
{
  GHashTable *latest; /* By process and thread: the latest TrcStackSample. */
  GArray *gaps_ns;
  gint64 period_ns; /* 0 until it is measured. */
} Kind;

typedef struct
{
  const TrcStore *store;
  const TrcRoleTable *roles;
  GHashTable *kinds;
  Kind **kinds_by_signature;
} Survey;

/* Stands for the samples that no timer took. */
static Kind untimed;

static void
free_kind (gpointer data)
{
  Kind *kind = data;

  g_hash_table_unref (kind->latest);
  g_array_unref (kind->gaps_ns);
  g_free (kind);
}

static Kind *
ensure_kind (Survey *self, const TrcSignature *signature)
{
  TrcRoleType type = trc_role_table_lookup (self->roles, signature)->type;
  gpointer key = GSIZE_TO_POINTER (trc_key_add (
      trc_key_add ((guintptr) signature->track->trace, (guintptr) signature->event_class),
      (guintptr) signature->name));
  Kind *kind = g_hash_table_lookup (self->kinds, key);

  if (type != TRC_ROLE_STACK_SAMPLE && type != TRC_ROLE_OCCURRENCE)
    return &untimed;

  if (kind == NULL)
    {
      kind = g_new (Kind, 1);
      *kind = (Kind){ g_hash_table_new (NULL, NULL), g_array_new (FALSE, FALSE, sizeof (gint64)) };
      g_hash_table_insert (self->kinds, key, kind);
    }

  return kind;
}

/* Returns NULL if @sample needs no period. */
static inline Kind *
get_kind (Survey *self, const TrcStackSample *sample)
{
  Kind **kind;

  if (sample->unit != TRC_UNIT_SAMPLES || sample->duration_ns != 0 ||
      trc_store_get_time (self->store, sample->event) == TRC_TIME_NONE)
    return NULL;

  kind = &self->kinds_by_signature[trc_store_get_signature_id (self->store, sample->event)];
  if (*kind == NULL)
    *kind = ensure_kind (self, trc_store_get_signature (self->store, sample->event));

  return *kind != &untimed ? *kind : NULL;
}

static void
note_gap (const TrcStore *store, Kind *kind, TrcStackSample *sample)
{
  gint64 pid = trc_store_get_signature (store, sample->event)->track->pid;
  gpointer key =
      GSIZE_TO_POINTER (trc_key_add (trc_key_add (0, (guint64) pid), (guint64) sample->tid));
  const TrcStackSample *before = g_hash_table_lookup (kind->latest, key);
  gint64 gap_ns = before != NULL ? trc_store_get_time (store, sample->event) -
                                       trc_store_get_time (store, before->event)
                                 : 0;

  if (gap_ns > 0)
    g_array_append_val (kind->gaps_ns, gap_ns);
  g_hash_table_insert (kind->latest, key, sample);
}

void
trc_measure_sample_periods (const TrcStore *store,
                            const TrcRoleTable *roles,
                            TrcStackSample *samples,
                            guint n_samples)
{
  g_autoptr (GHashTable) kinds = g_hash_table_new_full (NULL, NULL, NULL, free_kind);
  g_autofree Kind **kinds_by_signature = g_new0 (Kind *, store->signatures->len + 1);
  Survey survey = { store, roles, kinds, kinds_by_signature };
  Kind *kind;

  for (guint i = 0; i < n_samples; i++)
    if ((kind = get_kind (&survey, &samples[i])) != NULL && kind->gaps_ns->len < MAX_GAPS)
      note_gap (store, kind, &samples[i]);

  for (guint i = 0; i < n_samples; i++)
    if ((kind = get_kind (&survey, &samples[i])) != NULL && kind->gaps_ns->len > 0)
      {
        if (kind->period_ns == 0)
          kind->period_ns =
              trc_select_percentile ((gint64 *) kind->gaps_ns->data, kind->gaps_ns->len, 50);
        samples[i].duration_ns = kind->period_ns;
      }
}
