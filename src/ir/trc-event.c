#include "ir/trc-event.h"

void
trc_event_clear (TrcEvent *self)
{
  trc_arena_clear (&self->arena);
  *self = (TrcEvent){ 0 };
}

void
trc_event_forget_fields (TrcEvent *self)
{
  trc_arena_reset (&self->arena);
  for (int scope = 0; scope < TRC_N_SCOPES; scope++)
    self->scopes[scope] = NULL;
}

const TrcField *
trc_event_find_field (const TrcEvent *self, const char *path)
{
  return path != NULL ? trc_field_find (self->scopes[TRC_SCOPE_PAYLOAD], path) : NULL;
}

const TrcField *
trc_event_lookup (const TrcEvent *self, const char *path)
{
  static const char *const prefixes[] = {
    "packet_header.",    "packet_context.", "event_header.", "common_context.",
    "specific_context.", "payload.",        "args.",
  };
  const TrcField *field = NULL;

  for (int scope = TRC_N_SCOPES - 1; scope >= 0 && field == NULL; scope--)
    field = trc_field_find (self->scopes[scope], path);

  if (field != NULL || strchr (path, '.') == NULL)
    return field;

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes) && field == NULL; i++)
    if (g_str_has_prefix (path, prefixes[i]))
      field =
          trc_field_find (self->scopes[MIN (i, TRC_SCOPE_PAYLOAD)], path + strlen (prefixes[i]));

  return field;
}

const TrcField *
trc_event_find_member (const TrcEvent *self, const char *const *names)
{
  const TrcField *field = NULL;

  for (; *names != NULL && field == NULL; names++)
    for (int scope = TRC_N_SCOPES - 1; scope >= 0 && field == NULL; scope--)
      field = trc_field_get_member (self->scopes[scope], *names);

  return field;
}

TrcField *
trc_event_add_scope (TrcEvent *self, TrcScope scope)
{
  const TrcFieldClass *field_class =
      trc_event_class_get_scope (self->signature->event_class, scope);

  g_assert (field_class != NULL);

  self->scopes[scope] = trc_arena_alloc (&self->arena, sizeof (TrcField));
  trc_field_init (self->scopes[scope], &self->arena, field_class);
  return self->scopes[scope];
}
