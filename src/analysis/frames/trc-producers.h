/* All that is known about the programs that write frame marks. It is data: to teach Tracery another
 * producer, add to the tables in trc-producers.c. */

#pragma once

#include "model/trc-counter.h"

/* In a trace's environment: the rate as Flutter's DevTools write it. */
#define TRC_REFRESH_RATE_KEY "displayRefreshRate"

/* What a process is to the others that wait for it. */
typedef enum
{
  TRC_PEER_NONE,
  TRC_PEER_COMPOSITOR,
  TRC_PEER_CONTENT,
} TrcPeerType;

/* How a producer judges its own frames, in the fields of its frame marks. */
typedef enum
{
  TRC_REPORT_NONE,
  TRC_REPORT_CHROMIUM,
  TRC_REPORT_ANDROID,
} TrcReportType;

typedef struct
{
  const char *label;
  const char *frame_mark;
  const char *group; /* Only where the name alone is too common. */
  const char *presentation_mark;
  const char *tick_mark;    /* Comes at each refresh, perhaps from another process. */
  const char *tick_counter; /* Likewise; the beginning of its name. */
  const char *drop_mark;    /* Comes for each frame that was dropped. */

  /* The threads that do the work of a frame whose mark lies elsewhere, up to a NULL. "" is the main
   * thread. */
  const char *threads[4];

  TrcReportType report_type;
  TrcPeerType peer_type;
  guint fallback;       /* How many of the program's other sources tell more. */
  gboolean is_numbered; /* Its frame mark's name may end in a space and a number. */
  gboolean is_callback; /* A frame may have several of its marks, one after another. */
  gboolean
      says_frame_often;  /* Other marks of its traces with "frame" in their names are no frames. */
  gboolean names_output; /* Its messages may begin with "OUTPUT, ". */
} TrcProducer;

typedef enum
{
  TRC_MEANING_WORK,
  TRC_MEANING_CALLBACK, /* Work that a main loop dispatched, which its message names. */
  TRC_MEANING_INPUT,    /* Work for an input event, which may end an idle time. */
  TRC_MEANING_WAIT,     /* The thread is blocked. */
  TRC_MEANING_PACING,   /* No frame may start until the compositor says so. */
  TRC_MEANING_LOOP,     /* A turn of a main loop, which is asleep unless other marks say not. */
  TRC_MEANING_REQUEST,  /* An input, or a wish for a frame, waits until the frame comes. */
} TrcMeaning;

/* Returns the producer whose frame mark @signature is, or NULL. */
const TrcProducer *trc_find_producer (const TrcSignature *signature);

gboolean trc_producer_has_frame_mark (const TrcProducer *self, const char *name);

TrcMeaning trc_get_meaning (const TrcName *name);

static inline gboolean
trc_meaning_is_wait (TrcMeaning meaning)
{
  return meaning >= TRC_MEANING_WAIT;
}

/* Whether the @message of an input is that of one which comes many times a second, as motion does.
 */
gboolean trc_is_continuous_input (const char *message);

/* Whether a counter is the load of its process, or of one core of the machine, in percent. */
gboolean trc_is_process_load (const TrcCounter *counter);
gboolean trc_is_core_load (const TrcCounter *counter);

/* Whether a mark's message may state the refresh interval, though it is no frame or presentation.
 */
gboolean trc_may_state_refresh_interval (const TrcName *name);

/* What messages say. Each returns 0, or "", for one that does not say it. */
gint64 trc_parse_refresh_interval (const char *message);

/* From the mark's time to when the frame was really shown. */
gint64 trc_parse_presentation_offset (const char *message);

/* The output or frame clock that a mark belongs to. */
char *trc_parse_output (const TrcProducer *producer, const char *message);
