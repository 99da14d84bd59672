#include "ir/trc-wait.h"

static gboolean
get_flag (const TrcEvent *event, const char *name)
{
  const TrcField *field = trc_event_find_field (event, name);

  return field != NULL && field->type == TRC_FIELD_BOOLEAN ? field->boolean
                                                           : trc_field_get_integer (field, 0) != 0;
}

TrcWait
trc_event_get_wait (const TrcEvent *self)
{
  const char *syscall = trc_field_get_string (trc_event_find_field (self, "syscall"), ""), *end;
  gint64 tid = trc_field_get_integer (trc_event_find_field (self, "holder_tid"), 0);
  TrcWait wait = { "", get_flag (self, "is_idle"), TRC_ID_NONE, TRC_ID_NONE };

  g_utf8_validate_len (syscall, strnlen (syscall, sizeof wait.syscall - 1), &end);
  memcpy (wait.syscall, syscall, (gsize) (end - syscall));

  if (tid > 0)
    {
      wait.holder_pid = trc_field_get_integer (trc_event_find_field (self, "holder_pid"),
                                               self->signature->track->pid);
      wait.holder_tid = tid;
      wait.holder_is_guess = get_flag (self, "holder_is_guess");
    }

  return wait;
}

TrcWait
trc_store_read_wait (const TrcStore *self, TrcEventId id)
{
  g_auto (TrcEvent) event = { 0 };

  trc_store_read_event (self, id, &event);
  return trc_event_get_wait (&event);
}
