/* The Firefox Profiler's two formats: Gecko's own, and the processed one that samply writes too.
 * Each table is taken where and as it is found, so no version needs upgrading. A locator is the
 * offset of the first cell of a row. */

#pragma once

#include "formats/firefox/trc-firefox-table.h"
#include "formats/kit/trc-location-table.h"
#include "formats/kit/trc-stack-tree.h"

/* Its times are milliseconds. */
#define TRC_FIREFOX_TIME_SCALE 6

typedef enum
{
  TRC_FIREFOX_SAMPLE, /* Its role variant is a TrcSampleUnit. */
  TRC_FIREFOX_MARKER,
  TRC_FIREFOX_COUNTER,
  TRC_FIREFOX_N_CLASSES,
} TrcFirefoxClass;

typedef struct
{
  TrcSource parent;
  const char *text;
  TrcStackTree *samples;
  GArray *markers;           /* By locator, once all is read. */
  GArray *counter_samples;   /* The same. */
  GPtrArray *kept_arrays;    /* Those that the markers and counters refer to. */
  GHashTable *string_fields; /* The keys of the markers' fields that are indexes of strings. */
  TrcArena arena;
} TrcFirefoxSource;

/* The members of a thread, or of what the threads share. */
typedef enum
{
  TRC_FIREFOX_STRING_ARRAY,
  TRC_FIREFOX_STRING_TABLE,
  TRC_FIREFOX_STACKS,
  TRC_FIREFOX_FRAMES,
  TRC_FIREFOX_FUNCTIONS,
  TRC_FIREFOX_RESOURCES,
  TRC_FIREFOX_LIBRARIES,
  TRC_FIREFOX_SAMPLES,
  TRC_FIREFOX_MARKERS,
  TRC_FIREFOX_NAME,
  TRC_FIREFOX_PROCESS_NAME,
  TRC_FIREFOX_PID,
  TRC_FIREFOX_TID,
  TRC_FIREFOX_JS_ALLOCATIONS,
  TRC_FIREFOX_NATIVE_ALLOCATIONS,
  TRC_FIREFOX_N_MEMBERS,
} TrcFirefoxMember;

typedef struct
{
  TrcFirefoxSource *source;
  TrcIntake *intake;
  TrcBatch batch;
  TrcLocationTable *locations;
  GHashTable *threads;  /* The key of each pid and tid that is taken. */
  GHashTable *requests; /* The key of each network request that has begun and not ended. */
  guint n_trees;
  guint n_libraries;
  gint64 start_ns; /* The Unix time from which the outermost profile counts. */
  TrcArena scratch;
} TrcFirefoxReader;

/* What holds for a profile or a process, and in a copy of it for a thread. It owns no array, and
 * any may be NULL. */
typedef struct
{
  TrcFirefoxReader *reader;
  gint64 shift_ns; /* From its times to those of the outermost profile. */
  gint64 interval_ns;
  gboolean states_cpu_use;
  const GArray *categories; /* TrcJsonValue: their names. */
  const GArray *strings;    /* TrcJsonValue. */
  const GArray *libraries;

  guint tree;          /* What the keys of its stacks begin with. */
  const GArray *idles; /* For each stack, a guint8 that says whether it waits for work. */

  gint64 pid;
  gint64 tid;
} TrcFirefoxScope;

/* trc-firefox.c */

guint64 trc_firefox_locate (const TrcFirefoxScope *self, TrcJsonValue value);

/* It lasts until the scratch arena is reset. */
TrcChars trc_firefox_get_text (const TrcFirefoxScope *self, TrcJsonValue value);
TrcChars trc_firefox_get_string (const TrcFirefoxScope *self, TrcJsonValue index);

/* Reads a time that is stated, or else adds @delta to *@last_ns. May return TRC_TIME_NONE. */
gint64 trc_firefox_read_time (const TrcFirefoxScope *self,
                              TrcJsonValue time,
                              TrcJsonValue delta,
                              gint64 *last_ns);

/* Returns @fallback if @id is missing. */
gint64 trc_firefox_read_id (TrcJsonValue id, gint64 fallback);

/* Takes the next row. It reports a table that has not the length that it states. */
gboolean trc_firefox_next_row (const TrcFirefoxScope *self, TrcFirefoxTable *table);

/* A key for the thread of @self. */
TrcSignatureKey trc_firefox_new_key (const TrcFirefoxScope *self, TrcFirefoxClass class_index);

/* trc-firefox-stacks.c */

/* Gecko finds a library by its address, and a processed thread by its place in the list. */
GArray *
trc_firefox_list_libraries (const TrcFirefoxScope *self, TrcJsonValue libraries, gboolean may_sort);

/* Gives @self the stacks among @members, and returns its new @idles. */
GArray *trc_firefox_read_stacks (TrcFirefoxScope *self, const TrcJsonValue *members);
void trc_firefox_read_samples (const TrcFirefoxScope *self, TrcJsonValue samples);

/* trc-firefox-markers.c */

GArray *trc_firefox_new_marker_list (void);
void trc_firefox_set_marker_roles (TrcFirefoxSource *self, TrcRoleTable *roles);
void trc_firefox_read_marker_schemas (TrcFirefoxSource *self, TrcJsonValue schemas);
void trc_firefox_read_markers (const TrcFirefoxScope *self,
                               TrcJsonValue markers,
                               TrcJsonValue thread_name);
void trc_firefox_decode_marker (const TrcFirefoxSource *self, guint64 locator, TrcEvent *event);

/* trc-firefox-counters.c */

GArray *trc_firefox_new_counter_list (void);
void trc_firefox_set_counter_role (TrcFirefoxSource *self, TrcRoleTable *roles);
void trc_firefox_read_counters (const TrcFirefoxScope *self, TrcJsonValue counters);
void trc_firefox_decode_counter (const TrcFirefoxSource *self, guint64 locator, TrcEvent *event);
