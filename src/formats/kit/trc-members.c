#include "formats/kit/trc-members.h"

#define MEMBERS_AT_A_TIME 8

TrcMembers
trc_members_begin (TrcEvent *event, TrcScope scope)
{
  TrcMembers self = { &event->arena, trc_event_add_scope (event, scope) };

  self.structure->type = TRC_FIELD_STRUCTURE;
  return self;
}

TrcField *
trc_members_add (const TrcMembers *self, const char *name)
{
  TrcField *structure = self->structure, *member;

  if (structure->length % MEMBERS_AT_A_TIME == 0)
    {
      member =
          trc_arena_alloc (self->arena, (structure->length + MEMBERS_AT_A_TIME) * sizeof *member);
      for (guint i = 0; i < structure->length; i++)
        member[i] = structure->children[i];
      structure->children = member;
    }

  member = &structure->children[structure->length++];
  *member = (TrcField){ structure->field_class, name, TRC_FIELD_NULL };
  return member;
}

void
trc_members_add_integer (const TrcMembers *self, const char *name, gint64 value)
{
  TrcField *member = trc_members_add (self, name);

  member->type = TRC_FIELD_SIGNED;
  member->signed_value = value;
}

void
trc_members_add_text (const TrcMembers *self, const char *name, TrcChars text)
{
  trc_field_set_string (trc_members_add (self, name), self->arena, text.begin,
                        trc_chars_length (text));
}

TrcField *
trc_members_add_array (const TrcMembers *self, const char *name, guint length)
{
  return trc_field_set_elements (trc_members_add (self, name), self->arena, length);
}
