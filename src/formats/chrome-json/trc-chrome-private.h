#pragma once

#include "formats/kit/trc-json-number.h"
#include "formats/kit/trc-scan.h"
#include "formats/kit/trc-stack-tree.h"

#define TRC_CHROME_EVENTS_KEY "traceEvents"
#define TRC_CHROME_FTRACE_KEY "systemTraceEvents"
#define TRC_CHROME_BASE_TIME_KEY "baseTimeNanoseconds"

/* Flutter's DevTools keep their events, or a Perfetto trace, in this member of a snapshot. */
#define TRC_CHROME_SNAPSHOT_KEY "devToolsSnapshot"
#define TRC_CHROME_SNAPSHOT_PART_KEY "performance"

/* In files that Tracery wrote: when the capture began, in nanoseconds; whether the original was
 * damaged; and where its tracer lost events, as arrays of a time, a duration and a count. */
#define TRC_CHROME_BEGIN_KEY "traceryCaptureBegin"
#define TRC_CHROME_DAMAGED_KEY "traceryDamagedOriginal"
#define TRC_CHROME_LOSSES_KEY "traceryLostEvents"

/* Their categories: that of an async pair that stands for a span on its thread, and that of an
 * instant that is no mark. The prefix and a word give the kind of a mark, in the last category. */
#define TRC_CHROME_OWN_PREFIX "tracery."
#define TRC_CHROME_OVERLAP_CATEGORY TRC_CHROME_OWN_PREFIX "overlap"
#define TRC_CHROME_EVENT_CATEGORY TRC_CHROME_OWN_PREFIX "event"

/* The args that make such an instant a stack sample: its functions, the innermost first, and its
 * weight under the word for its unit. */
#define TRC_CHROME_FUNCTIONS_KEY TRC_STACK_TREE_STACK_KEY

/* The scope of their async spans: this, and the name of the row. */
#define TRC_CHROME_ROW_SCOPE TRC_CHROME_OWN_PREFIX "row:"

typedef enum
{
  TRC_CHROME_COMPLETE,
  TRC_CHROME_BEGIN,
  TRC_CHROME_END,
  TRC_CHROME_INSTANT,
  TRC_CHROME_COUNTER,
  TRC_CHROME_ASYNC_BEGIN,
  TRC_CHROME_ASYNC_END,
  TRC_CHROME_ASYNC_INSTANT,
  TRC_CHROME_FLOW,
  TRC_CHROME_METADATA,
  TRC_CHROME_OTHER,
  TRC_CHROME_SAMPLE, /* Its role variant is a TrcSampleUnit. */
  TRC_CHROME_N_CLASSES,
} TrcChromeClass;

/* The bits of a role variant. */
enum
{
  TRC_CHROME_HAS_DETAIL = 1,
  TRC_CHROME_IS_UNFINISHED = 2,
  TRC_CHROME_KIND_UNIT = 4, /* Times a TrcMarkKind. */
  TRC_CHROME_N_VARIANTS = TRC_CHROME_KIND_UNIT * TRC_N_MARK_KINDS,
};

/* How the events stand in the file. */
typedef enum
{
  TRC_CHROME_IN_ARRAY,
  TRC_CHROME_IN_OBJECT,
  TRC_CHROME_IN_SEQUENCE, /* Without brackets around them, as in JSON Lines. */
} TrcChromeForm;

/* A locator is the offset of an event's opening brace, or as in trc-chrome-samples.h. */
typedef struct
{
  TrcSource parent;
  const char *text;
  const char *begin; /* After a byte-order mark, and any lines of other JSON. */
  const char *end;
  TrcChromeForm form;
  TrcStackTree *samples; /* May be NULL. */
} TrcChromeSource;

typedef enum
{
  TRC_MEMBER_PH,
  TRC_MEMBER_NAME,
  TRC_MEMBER_CAT,
  TRC_MEMBER_TS,
  TRC_MEMBER_DUR,
  TRC_MEMBER_PID,
  TRC_MEMBER_TID,
  TRC_MEMBER_ARGS,
  TRC_MEMBER_ID,
  TRC_MEMBER_ID2,
  TRC_MEMBER_SCOPE,
  TRC_MEMBER_S,
  TRC_MEMBER_BP,
  TRC_MEMBER_BIND_ID,
  TRC_MEMBER_FLOW_IN,
  TRC_MEMBER_FLOW_OUT,
  TRC_MEMBER_DETAIL, /* It only matters in args. */
  TRC_MEMBER_OTHER,
  TRC_N_MEMBERS,

  /* What ends an event, or shows that an object is none. */
  TRC_MEMBER_END = TRC_N_MEMBERS,
  TRC_MEMBER_OF_WRAPPER,
} TrcChromeMember;

/* One object of the file. */
typedef struct
{
  guint present; /* A bit for each member. The others hold nothing. */
  gboolean has_detail;
  gboolean is_wrapper; /* It holds the events, and was not read to its end. */
  TrcJsonValue members[TRC_N_MEMBERS];
} TrcChromeRecord;

static inline gboolean
trc_chrome_record_has (const TrcChromeRecord *self, TrcChromeMember member)
{
  return (self->present >> member & 1) != 0;
}

static inline TrcJsonValue
trc_chrome_record_get (const TrcChromeRecord *self, TrcChromeMember member)
{
  return trc_chrome_record_has (self, member) ? self->members[member] : (TrcJsonValue){ "" };
}

/* Whether an event of this name is one of V8's CPU profiles, or a part of one. */
static inline gboolean
trc_chrome_names_profile (TrcJsonValue name)
{
  return trc_json_is (&name, "Profile") || trc_json_is (&name, "ProfileChunk") ||
         trc_json_is (&name, "CpuProfile");
}

/* What is read once all events are known. */
typedef enum
{
  TRC_CHROME_DESCRIPTION, /* An event that names or ranks a task. */
  TRC_CHROME_PROFILE,     /* An event that holds stack samples. */
  TRC_CHROME_SURROUNDING, /* The key of a member beside the events. */
  TRC_CHROME_N_DEFERRALS,
} TrcChromeDeferral;

typedef struct
{
  const char *at;
  TrcChromeDeferral type;
} TrcChromeDeferred;

typedef struct
{
  TrcScanner parent;
  const TrcChromeSource *source;
  GHashTable *named_by_ids; /* Of the present piece. */
  TrcArena scratch;
} TrcChromeScanner;

static inline void
trc_chrome_defer (TrcChromeScanner *self, TrcChromeDeferral type, const char *at)
{
  g_array_append_vals (self->parent.deferred, &(TrcChromeDeferred){ at, type }, 1);
}

/* trc-chrome.c */
void trc_chrome_set_roles (const TrcChromeSource *self, TrcRoleTable *roles);

/* trc-chrome-record.c */

/* @reader must stand at the opening brace. What was read before a failure stays in @self. */
gboolean trc_chrome_record_read (TrcChromeRecord *self, TrcJsonReader *reader);

/* Steps over a key and its colon. Gives TRC_MEMBER_END after the closing brace, or a failure. */
TrcChromeMember trc_chrome_read_key (TrcJsonReader *reader);

/* Whether it has the members that hardly anything but an event has. */
gboolean trc_chrome_record_is_event (const TrcChromeRecord *self);

/* The id that a pid or tid stands for, or TRC_ID_NONE. */
static inline gint64
trc_chrome_read_id (const TrcChromeRecord *record, TrcChromeMember member, TrcArena *scratch)
{
  TrcJsonValue text;
  gboolean is_whole;
  gint64 id;

  if (!trc_chrome_record_has (record, member))
    return TRC_ID_NONE;
  if (G_LIKELY (trc_json_to_scaled (&record->members[member], 0, &id, &is_whole) && is_whole &&
                trc_id_is_number (id)))
    return id;

  text = record->members[member];
  trc_json_unescape (&text, scratch);
  return TRC_ID_NONE + 1 + (gint64) (trc_key_add_text (0, text.text, text.length) >> 3);
}

/* trc-chrome-event.c */
void
trc_chrome_report (TrcChromeScanner *self, const char *description, const char *at, gsize n_lost);
void
trc_chrome_take_event (TrcChromeScanner *scanner, const TrcChromeRecord *record, const char *at);

/* trc-chrome-scan.c */
void trc_chrome_scan (TrcSource *source, TrcIntake *intake);

/* trc-chrome-metadata.c. Each takes what was deferred for it, in file order. */
void trc_chrome_describe_tasks (TrcChromeSource *self, const GPtrArray *descriptions);
void trc_chrome_read_surroundings (TrcChromeSource *self, const GPtrArray *keys, TrcIntake *intake);

/* trc-chrome-decode.c */
void trc_chrome_decode (const TrcSource *source, guint64 locator, TrcEvent *event);
