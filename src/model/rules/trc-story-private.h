/* Replays the events that rules and roles give a meaning over time, and derives marks, flows and
 * counter samples from them. This is what its parts share. */

#pragma once

#include "model/trc-builder-private.h"

#define TRC_NO_MARK G_MAXUINT32

typedef struct _TrcStack TrcStack;

/* What one rule makes of the events of one tag. */
typedef struct _TrcStep
{
  struct _TrcStep *next;
  const TrcRule *rule;
  gboolean is_end;
  const char *stem; /* What the star stood for, interned; or NULL. */

  /* Kept where they depend on the tag alone. */
  TrcStack *stack;
  const TrcTag *mark_tag;
} TrcStep;

typedef struct
{
  TrcBuilder *builder;
  GArray *marks;
  TrcArena arena;
  GStringChunk *strings;
  TrcTagCache *tags;
  TrcStep **steps; /* By tag id. */

  /* The event that is being told. */
  TrcEventId event;
  const TrcTag *tag;
  gint64 time_ns;
  TrcEvent fields;
  gboolean has_fields;
  GString *text;

  GHashTable *stacks;
  GHashTable *closed_by_any; /* The rules that have an end without a stem. */
  GArray *links;
  GHashTable *names;
  GHashTable *heaps;
  GHashTable *binaries;
  GHashTable *symbols;
  GHashTable *cpus;
} TrcStory;

/* A place for a mark. */
typedef struct
{
  gint64 pid;
  gint64 tid;
  const char *row;
  gboolean is_async;
} TrcPlace;

/* The key of all the story's tables. */
typedef struct
{
  gconstpointer owner;
  gconstpointer name;
  gint64 a;
  gint64 b;
} TrcStoryKey;

/* trc-story.c */

/* A set of structures that begin with a TrcStoryKey. @clear may be NULL. */
GHashTable *trc_story_table_new (GDestroyNotify clear);

/* Finds a member, or adds one of @size bytes that is zeroed but for its key. */
gpointer trc_story_get_entry (TrcStory *self, GHashTable *table, TrcStoryKey key, gsize size);

/* Finds the first of @paths, which may be NULL, that the event has, in any scope. */
const TrcField *trc_story_find_field (TrcStory *self, char *const *paths);

/* The thread that the event happened on, or else its own track. */
TrcPlace trc_story_get_place (TrcStory *self);

/* Stands for the event's process, in tables. */
gint64 trc_story_get_process_key (TrcStory *self);

TrcMarkKind trc_story_get_kind (TrcStory *self);
const TrcTag *
trc_story_make_tag (TrcStory *self, TrcPlace place, const char *name, TrcMarkKind kind);

/* Marks are known by their index. One is open until it is ended at the event being told. */
guint32 trc_story_begin_mark (TrcStory *self, const TrcTag *tag);
void trc_story_end_mark (TrcStory *self, guint32 index);
void trc_story_add_instant (TrcStory *self);

static inline TrcDerivedMark *
trc_story_get_mark (TrcStory *self, guint32 index)
{
  return &g_array_index (self->marks, TrcDerivedMark, index);
}

/* trc-story-binding.c: fills the steps, and says which events are told and which are taken. */
void trc_story_bind (TrcStory *story, guint8 *is_told);

/* trc-story-spans.c */
void trc_story_tell_span (TrcStory *self, TrcStep *step);

/* trc-story-names.c. An expansion lasts until the next. */
const char *trc_story_expand (TrcStory *self, const TrcStep *step, const char *template);
void trc_story_tell_name (TrcStory *self, const TrcStep *step);
gint64 trc_story_get_match_key (TrcStory *self, const TrcField *field);

/* trc-story-symbols.c */
GHashTable *trc_story_binaries_new (void);
void trc_story_tell_binary (TrcStory *self, const TrcRule *rule);
const char *trc_story_find_symbol (TrcStory *self, guint64 address);

/* trc-story-counters.c */
void trc_story_tell_counter (TrcStory *self, const TrcStep *step);
void trc_story_tell_heap (TrcStory *self, const TrcRule *rule);

/* trc-story-scheduler.c */
void trc_story_tell_switch (TrcStory *self, const TrcRule *rule);
void trc_story_tell_wakeup (TrcStory *self, const TrcRule *rule);
void trc_story_tell_thread (TrcStory *self, const TrcRule *rule);
void trc_story_finish_scheduling (TrcStory *self);

/* The thread on the event's CPU, or TRC_ID_NONE if that is idle or not known. */
gint64 trc_story_get_running_tid (TrcStory *self);
