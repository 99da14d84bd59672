#include "ir/trc-role.h"

const char *const trc_mark_kind_words[TRC_N_MARK_KINDS] = {
  [TRC_MARK_PROGRAM] = "program", [TRC_MARK_SCHEDULER] = "scheduler",
  [TRC_MARK_SYSCALL] = "syscall", [TRC_MARK_INTERRUPT] = "interrupt",
  [TRC_MARK_KERNEL] = "kernel",   [TRC_MARK_DISPLAY] = "display",
};

const char *const trc_sample_unit_words[TRC_N_SAMPLE_UNITS] = {
  [TRC_UNIT_SAMPLES] = "samples",
  [TRC_UNIT_BYTES] = "bytes",
  [TRC_UNIT_BLOCKED] = "blocked_ns",
};

struct _TrcRoleTable
{
  GHashTable *variants_by_class; /* TrcEventClass to GArray of TrcRole. */
};

static void
finalize (gpointer data)
{
  g_hash_table_unref (((TrcRoleTable *) data)->variants_by_class);
}

TrcRoleTable *
trc_role_table_new (void)
{
  TrcRoleTable *self = g_atomic_rc_box_new0 (TrcRoleTable);

  self->variants_by_class =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  return self;
}

TrcRoleTable *
trc_role_table_ref (TrcRoleTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
trc_role_table_unref (TrcRoleTable *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

void
trc_role_table_set (TrcRoleTable *self,
                    const TrcEventClass *event_class,
                    guint variant,
                    const TrcRole *role)
{
  GArray *variants = g_hash_table_lookup (self->variants_by_class, event_class);

  if (variants == NULL)
    {
      variants = g_array_new (FALSE, TRUE, sizeof (TrcRole));
      g_hash_table_insert (self->variants_by_class, (gpointer) event_class, variants);
    }

  g_array_set_size (variants, MAX (variants->len, variant + 1));
  g_array_index (variants, TrcRole, variant) = *role;
}

const TrcRole *
trc_role_table_lookup (const TrcRoleTable *self, const TrcSignature *signature)
{
  static const TrcRole none = { .type = TRC_ROLE_NONE };
  GArray *variants = g_hash_table_lookup (self->variants_by_class, signature->event_class);

  if (variants == NULL || signature->role_variant >= variants->len)
    return &none;

  return &g_array_index (variants, TrcRole, signature->role_variant);
}
