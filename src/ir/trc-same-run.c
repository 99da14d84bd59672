#include "ir/trc-same-run.h"

#include <glib/gi18n.h>

#include "base/trc-hash.h"
#include "ir/trc-base-time.h"

#define ATTRIBUTE "samples-are-monotonic"

void
trc_trace_offer_samples (TrcTrace *self, gboolean is_monotonic)
{
  trc_attributes_set (&self->attributes, ATTRIBUTE, g_variant_new_boolean (is_monotonic));
}

gboolean
trc_trace_offers_samples (const TrcTrace *self)
{
  return trc_attributes_lookup (&self->attributes, ATTRIBUTE) != NULL;
}

static gboolean
may_take_samples (const TrcStream *stream, const TrcTrace *profile)
{
  const TrcTrace *trace = stream->trace;
  const TrcClockClass *clock = stream->stream_class->clock_class;
  GVariant *host = trc_attributes_lookup (&trace->environment, "hostname");
  GVariant *own_host = trc_attributes_lookup (&profile->environment, "hostname");

  return trace->outermost == trace && trace != profile && clock != NULL &&
         g_strcmp0 (clock->name, "monotonic") == 0 &&
         trc_trace_get_base_time (trace) == TRC_TIME_NONE &&
         (host == NULL || own_host == NULL || g_variant_equal (host, own_host));
}

/* Returns NULL if there is none. */
static const TrcTrace *
find_same_run (const TrcStore *store, const TrcRoleTable *roles, const TrcTrace *profile)
{
  g_autoptr (GHashTable) pids = g_hash_table_new (trc_hash_int64, g_int64_equal);
  const TrcTrace *found = NULL;

  for (guint i = 0; i < store->signatures->len; i++)
    {
      const TrcTrack *track = ((const TrcSignature *) store->signatures->pdata[i])->track;

      if (track->trace == profile && track->pid > 0)
        g_hash_table_add (pids, (gpointer) &track->pid);
    }

  for (guint i = 0; i < store->signatures->len; i++)
    {
      const TrcSignature *signature = store->signatures->pdata[i];

      if (signature->track->trace == profile ||
          !g_hash_table_contains (pids, &signature->track->pid))
        continue;

      /* Its time would count twice. */
      if (trc_role_table_lookup (roles, signature)->type == TRC_ROLE_STACK_SAMPLE)
        return NULL;
      if (found == NULL && may_take_samples (signature->stream, profile))
        found = signature->stream->trace;
    }

  return found;
}

void
trc_join_same_runs (const TrcStore *store, const TrcRoleTable *roles, TrcProblems *problems)
{
  for (guint i = 0; i < store->sources->len && store->sources->len > 1; i++)
    {
      TrcTrace *profile = ((TrcSource *) store->sources->pdata[i])->trace;
      GVariant *is_monotonic = trc_attributes_lookup (&profile->attributes, ATTRIBUTE);
      const TrcTrace *other = is_monotonic != NULL && profile->outermost == profile
                                  ? find_same_run (store, roles, profile)
                                  : NULL;

      if (other == NULL)
        continue;

      profile->outermost = other;
      if (!g_variant_get_boolean (is_monotonic))
        trc_problems_add_notice (problems, profile->name,
                                 _ ("The samples are not known to be on the monotonic clock of the "
                                    "other trace, so they may lie beside the frames that they "
                                    "belong to. Record with “perf record -k monotonic”"),
                                 TRC_OFFSET_NONE);
    }
}
