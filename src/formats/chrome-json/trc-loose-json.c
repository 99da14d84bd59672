#include "formats/chrome-json/trc-loose-json.h"

#include "formats/common/trc-json-scanner.h"

void
trc_loose_walk (TrcLooseReader *self, guint depth)
{
  gboolean is_object = *self->at++ == '{';
  TrcLooseValue key, value;

  if (depth > TRC_LOOSE_MAX_DEPTH)
    self->has_failed = self->is_too_deep = TRUE;
  else if (is_object)
    while (trc_loose_next_member (self, &key, &value, depth))
      continue;
  else
    while (trc_loose_next_element (self, &value, depth))
      continue;
}

TrcLooseValue
trc_loose_get (const TrcLooseValue *self, const char *name)
{
  TrcLooseValue key, value, found = { "" };
  TrcLooseReader reader;

  if (self->kind != TRC_LOOSE_OBJECT)
    return found;

  reader = trc_loose_enter (self);
  while (trc_loose_next_member (&reader, &key, &value, 0))
    if (trc_loose_is (&key, name))
      found = value;

  return found;
}

void
trc_loose_unescape (TrcLooseValue *self, TrcArena *arena)
{
  char *buffer;

  if (G_LIKELY (!self->has_escapes))
    return;

  buffer = trc_arena_alloc (arena, self->length);
  self->length = trc_json_token_unescape (
      &(TrcJsonToken){ .text = self->text, .length = self->length }, buffer);
  self->text = buffer;
  self->has_escapes = FALSE;
}
