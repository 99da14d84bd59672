/* Pairs begin and end events into marks, for every format. */

#include "model/rules/trc-story-private.h"

/* An open mark is on the stack of its stem, and on a second one if its rule has ends that close a
 * mark of any stem. A mark that one of them closed is dropped from the other when it comes to the
 * top, which keeps every step O(1). */
enum
{
  OF_STEM,
  OF_ANY
};

struct _TrcStack
{
  TrcStoryKey key;
  guint32 top; /* The index of a mark, plus one. */

  /* For spans between processes, which any number of ends may share, the begin itself. */
  TrcEventId begin;
  const char *name;
};

/* An async track, while any of its marks is open. */
typedef struct
{
  TrcStoryKey key;
  guint n_open;
  TrcEventId root;
  const TrcTrack *row;
} AsyncTrack;

static guint32 *
get_link (TrcStory *self, guint32 index, int which)
{
  return &g_array_index (self->links, guint32, 2 * (gsize) index + which);
}

static char *const *
get_match_paths (const TrcStep *step)
{
  char **const *values = step->rule->values;

  return step->is_end && values[TRC_KEY_END_MATCH] != NULL ? values[TRC_KEY_END_MATCH]
                                                           : values[TRC_KEY_MATCH];
}

/* Whether all the tag's events happen in one place. */
static gboolean
has_fixed_place (const TrcStory *self, const TrcRule *rule)
{
  return (self->tag->cpu == TRC_CPU_NONE || rule->scope != TRC_WITHIN_THREAD) &&
         !self->builder->roles[self->tag->id]->is_async;
}

static gint64
get_scope_key (TrcStory *self, const TrcRule *rule)
{
  TrcPlace place = trc_story_get_place (self);

  if (rule->scope == TRC_WITHIN_ALL || rule->scope == TRC_WITHIN_PROCESS)
    return rule->scope == TRC_WITHIN_ALL ? 0 : trc_story_get_process_key (self);

  if (self->builder->roles[self->tag->id]->is_async)
    return (gint64) trc_store_get_track_key (self->builder->store, self->event);

  /* A thread that is renamed gets another track, so its ids are what counts. */
  return rule->scope == TRC_WITHIN_THREAD && place.tid != TRC_ID_NONE
             ? (gint64) trc_key_add ((guint64) place.pid, (guint64) place.tid)
             : -1 - (gint64) self->tag->track->id;
}

/* Returns NULL if the event lacks the field to match on. */
static TrcStack *
get_stack (TrcStory *self, TrcStep *step, gboolean of_any)
{
  const TrcRule *rule = step->rule;
  char *const *paths = get_match_paths (step);
  gboolean is_own = !of_any || step->stem == NULL || !rule->nests;
  const TrcField *field;
  TrcStack *family, *stack;

  if (is_own && step->stack != NULL)
    return step->stack;

  field = trc_story_find_field (self, paths);
  if (paths != NULL && field == NULL)
    return NULL;

  family = trc_story_get_entry (self, self->stacks,
                                (TrcStoryKey){ rule, of_any || !rule->nests ? NULL : step->stem,
                                               rule->scope != TRC_WITHIN_ALL
                                                   ? (gint64) (guintptr) self->tag->stream->trace
                                                   : 0,
                                               self->builder->roles[self->tag->id]->is_async },
                                sizeof *family);
  stack = trc_story_get_entry (self, self->stacks,
                               (TrcStoryKey){ family, NULL, get_scope_key (self, rule),
                                              trc_story_get_match_key (self, field) },
                               sizeof *stack);

  if (is_own && paths == NULL && has_fixed_place (self, rule))
    step->stack = stack;
  return stack;
}

static const char *
get_name (TrcStory *self, const TrcStep *step)
{
  const TrcRule *rule = step->rule;

  if (rule->values[TRC_KEY_NAME] != NULL)
    return trc_story_expand (self, step, rule->values[TRC_KEY_NAME][0]);

  return step->stem != NULL     ? step->stem
         : *rule->title != '\0' ? rule->title
                                : self->tag->name->text;
}

static const TrcTag *
make_tag (TrcStory *self, const TrcStep *step, const char *name)
{
  const TrcRule *rule = step->rule;
  const TrcTrack *track = self->tag->track;
  TrcPlace place =
      rule->scope == TRC_WITHIN_THREAD
          ? trc_story_get_place (self)
          : (TrcPlace){ track->pid, TRC_ID_NONE,
                        rule->scope == TRC_WITHIN_CPU ? track->name->text : rule->title };
  g_autofree char *kept_name = NULL;

  if (rule->values[TRC_KEY_ROW] != NULL)
    {
      name = kept_name = g_strdup (name);
      place = (TrcPlace){ track->pid, TRC_ID_NONE,
                          trc_story_expand (self, step, rule->values[TRC_KEY_ROW][0]) };
    }

  return trc_story_make_tag (
      self, place, name, rule->kind >= 0 ? (TrcMarkKind) rule->kind : trc_story_get_kind (self));
}

static void
push (TrcStory *self, TrcStack *stack, guint32 index, int which)
{
  *get_link (self, index, which) = stack->top;
  stack->top = index + 1;
}

static gboolean
close_top (TrcStory *self, TrcStack *stack, int which)
{
  while (stack->top != 0 && trc_story_get_mark (self, stack->top - 1)->end_event != TRC_EVENT_NONE)
    stack->top = *get_link (self, stack->top - 1, which);

  if (stack->top != 0)
    trc_story_end_mark (self, stack->top - 1);
  return stack->top != 0;
}

static AsyncTrack *
get_async_track (TrcStory *self)
{
  return trc_story_get_entry (
      self, self->stacks,
      (TrcStoryKey){ self->tag->stream->trace,
                     .a = (gint64) trc_store_get_track_key (self->builder->store, self->event) },
      sizeof (AsyncTrack));
}

static guint32
begin_async_mark (TrcStory *self, gboolean stays_open)
{
  AsyncTrack *track = get_async_track (self);
  guint32 index;

  if (track->n_open == 0)
    {
      track->root = self->event;
      track->row = self->tag->track;
    }
  track->n_open += stays_open;

  index = trc_story_begin_mark (
      self, trc_story_make_tag (
                self, (TrcPlace){ track->row->pid, TRC_ID_NONE, track->row->name->text, TRUE },
                self->tag->name->text, trc_story_get_kind (self)));
  trc_story_get_mark (self, index)->root = track->root;
  return index;
}

static guint32
begin_mark (TrcStory *self, TrcStep *step)
{
  const TrcRule *rule = step->rule;
  const TrcRole *role = self->builder->roles[self->tag->id];
  const TrcTag *tag;

  if (role->is_async)
    return begin_async_mark (self, role->type == TRC_ROLE_BEGIN);

  tag = step->mark_tag != NULL ? step->mark_tag : make_tag (self, step, get_name (self, step));
  if (rule->values[TRC_KEY_NAME] == NULL && rule->values[TRC_KEY_ROW] == NULL &&
      has_fixed_place (self, rule))
    step->mark_tag = tag;

  return trc_story_begin_mark (self, tag);
}

static void
begin (TrcStory *self, TrcStep *step, TrcStack *stack)
{
  const TrcRule *rule = step->rule;
  guint32 index;

  /* The end of the one before must have been lost. */
  if (!rule->nests)
    close_top (self, stack, OF_STEM);

  index = begin_mark (self, step);

  if (self->links->len <= index)
    g_array_set_size (self->links, index + 1024);
  push (self, stack, index, OF_STEM);

  if (rule->nests && step->stem != NULL && g_hash_table_contains (self->closed_by_any, rule))
    push (self, get_stack (self, step, TRUE), index, OF_ANY);
  else
    *get_link (self, index, OF_ANY) = *get_link (self, index, OF_STEM);
}

static void
tell_across (TrcStory *self, const TrcStep *step, TrcStack *stack)
{
  TrcDerivedMark *mark;

  if (!step->is_end)
    {
      stack->begin = self->event;
      stack->name = g_string_chunk_insert_const (self->strings, get_name (self, step));
      return;
    }

  if (stack->name == NULL)
    return;

  trc_story_end_mark (self, trc_story_begin_mark (self, make_tag (self, step, stack->name)));
  mark = trc_story_get_mark (self, self->marks->len - 1);
  mark->event = stack->begin;
  mark->time.begin_ns = trc_store_get_time (self->builder->store, stack->begin);
  g_array_append_vals (self->builder->model->flows,
                       &(TrcFlow){ { { stack->begin }, { self->event } } }, 1);
}

static void
end (TrcStory *self, const TrcStep *step, TrcStack *stack)
{
  const TrcRole *role = self->builder->roles[self->tag->id];

  if (stack != NULL && close_top (self, stack, step->stem != NULL ? OF_STEM : OF_ANY))
    {
      if (role->is_async)
        get_async_track (self)->n_open--;
      return;
    }

  /* An end without a begin is usual where a recording starts. What a source calls an end is then
   * only an event; what a rule took for one stays the instant that it was. */
  if (role->type == TRC_ROLE_SPAN)
    trc_story_add_instant (self);
  else
    g_array_append_val (self->builder->model->stray_ends, self->event);
}

void
trc_story_tell_span (TrcStory *self, TrcStep *step)
{
  const TrcRole *role = self->builder->roles[self->tag->id];
  TrcStack *stack;

  if (role->type == TRC_ROLE_UNFINISHED)
    {
      begin_mark (self, step);
      return;
    }

  if (role->type == TRC_ROLE_SPAN && role->is_async)
    {
      guint32 index = begin_mark (self, step);

      trc_story_end_mark (self, index);
      trc_story_get_mark (self, index)->time.end_ns +=
          trc_store_get_duration (self->builder->store, self->event);
      return;
    }

  stack = get_stack (self, step, FALSE);

  if (step->rule->scope == TRC_WITHIN_ALL)
    {
      if (stack != NULL)
        tell_across (self, step, stack);
    }
  else if (stack != NULL && !step->is_end)
    begin (self, step, stack);
  else
    end (self, step, stack);
}
