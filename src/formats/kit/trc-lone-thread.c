#include "formats/kit/trc-lone-thread.h"

#define LONE_ID (TRC_ID_NONE + 1)

const TrcSignature *
trc_intern_lone_thread (TrcSource *source, TrcIntake *intake, TrcEventClass *event_class)
{
  const char *name = trc_input_get_basename (&(TrcInput){ source->trace->name });
  TrcSignatureKey key = trc_signature_key_new (event_class, source->stream);

  key.pid = key.tid = LONE_ID;
  trc_signature_key_set_name (&key, event_class->name);
  trc_task_set_name (trc_tasks_ensure (source->trace->tasks, LONE_ID, TRC_ID_NONE), name,
                     strlen (name));
  trc_task_set_name (trc_tasks_ensure (source->trace->tasks, LONE_ID, LONE_ID), name,
                     strlen (name));
  return trc_catalog_intern_signature (intake->catalog, &key);
}
