/* Replays the events that rules and roles give a meaning over time, and derives marks, flows and
 * counter samples from them. This is what its parts share. */

#pragma once

#include "base/trc-set.h"
#include "ir/trc-replay.h"
#include "model/trc-builder-private.h"

#define TRC_NO_MARK G_MAXUINT32

typedef struct _TrcRuleRecord TrcRuleRecord;
typedef struct _TrcScheduler TrcScheduler;
typedef struct _TrcStack TrcStack;
typedef struct _TrcTemplate TrcTemplate;

/* What one rule makes of the events of one signature. */
typedef struct _TrcStep
{
  struct _TrcStep *next;
  const TrcRule *rule;
  gboolean is_end;
  const char *stem;        /* What the star stood for, interned; or NULL. */
  const TrcTemplate *name; /* These are NULL where the rule has none. */
  const TrcTemplate *row;
  gboolean shares_stack;     /* No end tells its stem from another. */
  gboolean is_closed_by_any; /* Else: whether an end without a stem may close its marks too. */
  TrcRuleRecord *record;     /* What has come of its rule. NULL unless that is the user's. */

  /* Kept where they depend on the signature alone. */
  TrcStack *stacks[2]; /* That of its stem, and that of any. */
  const TrcSignature *mark_signature;
} TrcStep;

/* A field that steps will ask for. */
typedef struct
{
  char *const *paths;

  /* What the event's class tells beforehand: that it has no such field, or where to look first. */
  gboolean is_absent;
  TrcScope scope; /* TRC_N_SCOPES if that is not known. */
  guint member;
} TrcNeed;

/* What the story makes of the events of one signature. */
typedef struct
{
  TrcStep *steps;
  GArray *needs; /* TrcNeed; or NULL. */
  gint32 cpu;    /* That of its events, or TRC_CPU_NONE. */
} TrcScript;

/* All that there is to do for a signature whose one step begins or ends marks in one place. */
typedef struct
{
  TrcStack *stacks[2]; /* The first is NULL until the signature is known to be such. */
  guint32 mark_signature_id;
  gboolean is_end;
} TrcRoutine;

typedef struct
{
  TrcBuilder *builder;
  GArray *marks; /* Longer than needed, until the story ends. */
  guint n_marks;
  gboolean has_withdrawn;
  TrcArena arena;
  GStringChunk *strings;
  TrcScript *scripts; /* These two by signature id. */
  TrcRoutine *routines;

  /* The event that is being told. */
  TrcEventId event;
  const TrcSignature *signature;
  const TrcRole *role;
  gint64 time_ns;
  const TrcField *found;
  guint64 track_key; /* If its role is async. */
  TrcEvent fields;
  gboolean has_fields;
  GString *text;

  TrcSet *stacks;
  struct _TrcOpenMark *spare_open_marks;
  TrcSet *templates;
  TrcSet *names;
  TrcSet *heaps;
  TrcSet *binaries;
  TrcSet *symbols;
  TrcScheduler *scheduler;
  GHashTable *records; /* TrcRuleRecord, by TrcRule. */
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

/* The story's tables are sets of structures that begin with a TrcStoryKey. The first finds a member
 * or returns NULL. The second adds one of @size bytes instead, which is zeroed but for its key. */
gpointer trc_story_find_entry (const TrcSet *table, TrcStoryKey key);
gpointer trc_story_get_entry (TrcStory *self, TrcSet *table, TrcStoryKey key, gsize size);

/* Finds the first of @paths, which may be NULL, that the event has, in any scope. */
const TrcField *trc_story_find_field (TrcStory *self, char *const *paths);

/* The thread that the event happened on, or else its own track. */
TrcPlace trc_story_get_place (TrcStory *self);

/* Stands for the event's process, in tables. */
gint64 trc_story_get_process_key (TrcStory *self);

TrcMarkKind trc_story_get_kind (TrcStory *self);
const TrcSignature *
trc_story_make_signature (TrcStory *self, TrcPlace place, const char *name, TrcMarkKind kind);

/* Marks are known by their index. One is open until it is ended at the event being told. */
guint32 trc_story_begin_mark (TrcStory *self, guint32 signature_id);
void trc_story_end_mark (TrcStory *self, guint32 index);
void trc_story_add_instant (TrcStory *self);

/* Leaves a mark out of the model. */
void trc_story_withdraw_mark (TrcStory *self, guint32 index);

static inline gint32
trc_story_get_cpu (const TrcStory *self)
{
  return self->scripts[self->signature->id].cpu;
}

static inline TrcDerivedMark *
trc_story_get_mark (TrcStory *self, guint32 index)
{
  return &g_array_index (self->marks, TrcDerivedMark, index);
}

/* @found, which is NULL if no script has needs, has for each event a field for each of its needs.
 * One without a class was not found. One with children or bytes holds none, and is read again. */
void trc_story_tell (TrcStory *self,
                     const TrcReplayed *events,
                     const TrcField *const *found,
                     guint n_events);

/* trc-story-binding.c: fills the scripts, and says which events are told and which are taken. */
void trc_story_bind (TrcStory *story, guint8 *is_told);

/* Whether @name fits one of @patterns. @stem is what the star stood for, or NULL. */
gboolean trc_story_match_name (TrcStory *story,
                               char *const *patterns,
                               const TrcName *name,
                               const char **stem);

/* trc-story-misses.c: watches the steps of the user's rules, and reports what they never found. */
GHashTable *trc_rule_records_new (void);
void trc_story_watch_step (TrcStory *self, TrcStep *step);
void trc_story_note_fields (TrcStory *self, const TrcStep *step);
void trc_step_note_pair (const TrcStep *step);
gboolean trc_step_awaits_pair (const TrcStep *step);
void trc_story_report_misses (TrcStory *self);

/* trc-story-play.c: tells the events whose signature has a byte set in @is_told, in time order. */
void trc_story_play (TrcStory *story, const guint8 *is_told);

/* trc-story-needs.c. The first lists the lists of paths that @step reads. */
GPtrArray *trc_step_list_paths (const TrcStep *step);
void trc_script_add_needs (TrcScript *script, const TrcSignature *signature, const TrcStep *step);

/* Returns a field for each of @needs, as trc_story_tell() takes them. */
const TrcField *trc_needs_copy_fields (const GArray *needs, const TrcEvent *event, TrcArena *arena);

/* The first of @paths that @event has, in any scope. */
const TrcField *trc_story_look_up (const TrcEvent *event, char *const *paths);

/* trc-story-spans.c */
char *const *trc_step_get_match_paths (const TrcStep *step);

/* Tells events for as long as they are routine, which nearly all are. Returns how many. */
guint trc_story_tell_routine (TrcStory *self, const TrcReplayed *events, guint n_events);
void trc_story_tell_span (TrcStory *self, TrcStep *step);

/* trc-story-names.c. Returns NULL if @rule has no template for @key. */
const TrcTemplate *trc_story_get_template (TrcStory *self, const TrcRule *rule, TrcRuleKey key);

/* Adds the list of paths of each placeholder. @template may be NULL. */
void trc_template_list_needs (const TrcTemplate *template, GPtrArray *needs);

/* An expansion lasts until the next. */
const char *trc_story_expand (TrcStory *self, const TrcStep *step, const TrcTemplate *template);
void trc_story_tell_name (TrcStory *self, const TrcStep *step);
gint64 trc_story_get_match_key (TrcStory *self, const TrcField *field);

/* trc-story-symbols.c */
TrcSet *trc_story_binaries_new (void);
void trc_story_tell_binary (TrcStory *self, const TrcRule *rule);
const char *trc_story_find_symbol (TrcStory *self, guint64 address);

/* trc-story-counters.c */
void trc_story_tell_counter (TrcStory *self, const TrcStep *step);
void trc_story_tell_heap (TrcStory *self, const TrcRule *rule);
