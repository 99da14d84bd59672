#include "ir/trc-event.h"

void
trc_event_clear (TrcEvent *self)
{
  trc_arena_clear (&self->arena);
  *self = (TrcEvent){ 0 };
}

const TrcField *
trc_event_find_field (const TrcEvent *self, const char *path)
{
  return path != NULL ? trc_field_find (self->scopes[TRC_SCOPE_PAYLOAD], path) : NULL;
}

TrcField *
trc_event_add_scope (TrcEvent *self, TrcScope scope)
{
  const TrcFieldClass *field_class = trc_event_class_get_scope (self->tag->event_class, scope);

  g_assert (field_class != NULL);

  self->scopes[scope] = trc_arena_alloc (&self->arena, sizeof (TrcField));
  trc_field_init (self->scopes[scope], &self->arena, field_class);
  return self->scopes[scope];
}
