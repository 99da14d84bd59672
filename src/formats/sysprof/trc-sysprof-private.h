#pragma once

#include "capture/trc-capture-threads.h"
#include "formats/kit/trc-scan.h"
#include "formats/sysprof/trc-sysprof-counters-private.h"

/* In captures that Tracery converted: the CPU of a mark that never ended, which gets the role
 * variant 1; and the id of a metadata frame that says that the original was damaged. */
#define TRC_SYSPROF_UNFINISHED_CPU (-32000)
#define TRC_SYSPROF_DAMAGED_ID "tracery:damaged-original"

static inline gboolean
trc_capture_text_equal (TrcCaptureText text, const char *other)
{
  return text.length == strlen (other) && memcmp (text.data, other, text.length) == 0;
}

typedef struct
{
  TrcSource parent;
  TrcCaptureReader reader; /* As the capture was opened; see trc_sysprof_get_reader(). */

  /* GBytes, the latest last. The others stay because fields and counters point into them. */
  GPtrArray *mappings;
  _Atomic (const guint8 *) data;
  atomic_size_t size;

  gsize resume_offset;
  GArray *doubtful_sets; /* Offsets of the counter sets that a later definition may affect. */
  gint64 n_unfinished;   /* Recordings of Tracery's own that began in it, less those that ended. */

  TrcSysprofCounters *counters;
} TrcSysprofSource;

/* For all of the capture so far. The size is read first and written last, so the data covers it. */
static inline TrcCaptureReader
trc_sysprof_get_reader (const TrcSysprofSource *self)
{
  TrcCaptureReader reader = self->reader;

  reader.size = self->size;
  reader.data = self->data;
  return reader;
}

/* The classes that follow those of the frame types. */
enum
{
  TRC_SYSPROF_THREAD_SAMPLE = TRC_CAPTURE_N_TYPES,
  TRC_SYSPROF_STATE,
  TRC_SYSPROF_WAIT,
  TRC_SYSPROF_N_CLASSES,
};

/* The entry of the environment that holds TRC_REMARK_SAMPLER. */
#define TRC_SYSPROF_SAMPLER_KEY "sampler"

/* The class at 0 serves the types that are not known. */
static inline guint
trc_sysprof_get_class_index (const TrcCaptureFrame *frame)
{
  if (frame->type == TRC_CAPTURE_SAMPLE && trc_capture_frame_get_period (frame) > 0)
    return TRC_SYSPROF_THREAD_SAMPLE;

  return frame->type < TRC_CAPTURE_N_TYPES ? frame->type : 0;
}

/* trc-sysprof-classes.c */
TrcTraceClass *trc_sysprof_new_classes (void);
void trc_sysprof_set_roles (const TrcSysprofSource *self, TrcRoleTable *roles);
const char *trc_sysprof_get_track_name (guint class_index);
const char *trc_sysprof_get_severity_name (guint severity);

/* trc-sysprof-scan.c */
void trc_sysprof_scan (TrcSource *source, TrcIntake *intake);

/* trc-sysprof-threads.c. The locator of a state or wait is the offset of its record. */
extern const char *const trc_sysprof_state_names[TRC_CAPTURE_N_STATES];
void trc_sysprof_send_threads (TrcScanner *scanner, const TrcCaptureFrame *frame, gsize offset);

/* trc-sysprof-ending.c. The first takes each metadata frame once. */
void trc_sysprof_read_ending (TrcSysprofSource *self,
                              const TrcCaptureFrame *frame,
                              TrcProblems *problems);
void trc_sysprof_report_unfinished (const TrcSysprofSource *self, TrcProblems *problems);

/* trc-sysprof-decode.c */
void trc_sysprof_decode (const TrcSource *source, guint64 locator, TrcEvent *event);
const char *trc_sysprof_find_message (const TrcSource *source, guint64 locator, gsize *length);
guint64 trc_sysprof_hash_sample (const TrcSource *source,
                                 const TrcSignature *signature,
                                 guint64 locator,
                                 gint64 *weight);
