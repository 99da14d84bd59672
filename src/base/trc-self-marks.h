/* Tracery's marks of its own work, which "tracery-cli record -- tracery" collects. */

#pragma once

#include <glib.h>

#include "capture/tracery-capture.h"

typedef struct
{
  const char *name;
  gint64 begin_ns;
} TrcSelfMark;

static inline void
trc_self_mark_end (TrcSelfMark *self)
{
  tracery_capture_span (self->begin_ns, NULL, self->name, NULL);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcSelfMark, trc_self_mark_end)

/* A declaration that marks the rest of the block, on the row of the calling thread. */
#define TRC_MARK_BLOCK(name) \
  G_GNUC_UNUSED g_auto (TrcSelfMark) self_mark_ = { name, tracery_capture_begin () }
