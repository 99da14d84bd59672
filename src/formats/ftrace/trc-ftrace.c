#include "formats/ftrace/trc-ftrace-private.h"

static void
read_source (TrcSource *source, TrcIntake *intake)
{
  TrcFtraceSource *self = (TrcFtraceSource *) source;

  trc_ftrace_unwrap (self, intake);
  trc_ftrace_scan (self, intake);
  trc_ftrace_set_roles (self, intake->roles);
}

static void
clear_source (TrcSource *source)
{
  TrcFtraceSource *self = (TrcFtraceSource *) source;

  trc_lock_clear (&self->lock);
  g_hash_table_unref (self->event_classes);
  g_array_unref (self->graph_tids);
  g_array_unref (self->sections);
}

const TrcFormat trc_ftrace_format = {
  .name = "ftrace",
  .size = sizeof (TrcFtraceSource),
  .locates_by_offset = TRUE,
  .recognise = trc_ftrace_recognise,
  .open = trc_ftrace_open,
  .read = read_source,
  .decode = trc_ftrace_decode,
  .clear = clear_source,
};
