#include "ir/trc-source.h"

TrcInput *
trc_input_new (const char *name, GBytes *bytes)
{
  return g_memdup2 (&(TrcInput){ g_strdup (name), bytes }, sizeof (TrcInput));
}

void
trc_input_free (TrcInput *self)
{
  g_free (self->name);
  g_bytes_unref (self->bytes);
  g_free (self);
}
