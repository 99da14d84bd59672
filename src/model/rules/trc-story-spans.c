/* Pairs begin and end events into marks, for every format. */

#include "model/rules/trc-story-private.h"

/* An open mark is on the stack of its stem, and on a second one if its rule has ends that close a
 * mark of any stem. A mark that one of them closed is dropped from the other when it comes to the
 * top, which keeps every step O(1). */
typedef struct _TrcOpenMark
{
  struct _TrcOpenMark *below;
  guint32 index;
} OpenMark;

struct _TrcStack
{
  TrcStoryKey key;
  OpenMark *top;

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

char *const *
trc_step_get_match_paths (const TrcStep *step)
{
  char **const *values = step->rule->values;

  return step->is_end && values[TRC_KEY_END_MATCH] != NULL ? values[TRC_KEY_END_MATCH]
                                                           : values[TRC_KEY_MATCH];
}

/* Whether all the signature's events happen in one place. */
static gboolean
has_fixed_place (const TrcStory *self, const TrcRule *rule)
{
  return (trc_story_get_cpu (self) == TRC_CPU_NONE || rule->scope != TRC_WITHIN_THREAD) &&
         !self->role->is_async;
}

static gint64
get_scope_key (TrcStory *self, const TrcRule *rule)
{
  TrcPlace place = trc_story_get_place (self);

  if (rule->scope == TRC_WITHIN_ALL || rule->scope == TRC_WITHIN_PROCESS)
    return rule->scope == TRC_WITHIN_ALL ? 0 : trc_story_get_process_key (self);

  if (self->role->is_async)
    return (gint64) self->track_key;

  /* A thread that is renamed gets another track, so its ids are what counts. */
  return rule->scope == TRC_WITHIN_THREAD && place.tid != TRC_ID_NONE
             ? (gint64) trc_key_add ((guint64) place.pid +
                                         ((guint64) self->signature->stream->machine << 32),
                                     (guint64) place.tid)
             : -1 - (gint64) self->signature->track->id;
}

G_GNUC_NO_INLINE static TrcStack *
find_stack (TrcStory *self, TrcStep *step, gboolean of_any)
{
  const TrcRule *rule = step->rule;
  char *const *paths = trc_step_get_match_paths (step);
  const TrcField *field = trc_story_find_field (self, paths);
  TrcStack *family, *stack;

  if (paths != NULL && field == NULL)
    return NULL;

  family = trc_story_get_entry (
      self, self->stacks,
      (TrcStoryKey){
          rule, of_any || step->shares_stack ? NULL : step->stem,
          rule->scope != TRC_WITHIN_ALL ? (gint64) (guintptr) self->signature->stream->trace : 0,
          self->role->is_async },
      sizeof *family);
  stack = trc_story_get_entry (self, self->stacks,
                               (TrcStoryKey){ family, NULL, get_scope_key (self, rule),
                                              trc_story_get_match_key (self, field) },
                               sizeof *stack);

  if (paths == NULL && has_fixed_place (self, rule))
    step->stacks[of_any] = stack;
  return stack;
}

/* Returns NULL if the event lacks the field to match on. */
static inline TrcStack *
get_stack (TrcStory *self, TrcStep *step, gboolean of_any)
{
  return step->stacks[of_any] != NULL ? step->stacks[of_any] : find_stack (self, step, of_any);
}

static const char *
get_name (TrcStory *self, const TrcStep *step)
{
  const TrcRule *rule = step->rule;

  if (step->name != NULL)
    return trc_story_expand (self, step, step->name);

  return step->stem != NULL     ? step->stem
         : *rule->title != '\0' ? rule->title
                                : self->signature->name->text;
}

static const TrcSignature *
make_signature (TrcStory *self, const TrcStep *step, const char *name)
{
  const TrcRule *rule = step->rule;
  const TrcTrack *track = self->signature->track;
  TrcPlace place =
      rule->scope == TRC_WITHIN_THREAD
          ? trc_story_get_place (self)
          : (TrcPlace){ track->pid, TRC_ID_NONE,
                        rule->scope == TRC_WITHIN_CPU ? track->name->text : rule->title };
  g_autofree char *kept_name = NULL;

  if (step->row != NULL)
    {
      name = kept_name = g_strdup (name);
      place = (TrcPlace){ track->pid, TRC_ID_NONE, trc_story_expand (self, step, step->row) };
    }

  return trc_story_make_signature (
      self, place, name, rule->kind >= 0 ? (TrcMarkKind) rule->kind : trc_story_get_kind (self));
}

static inline void
drop_closed (TrcStory *self, TrcStack *stack)
{
  while (stack->top != NULL &&
         trc_story_get_mark (self, stack->top->index)->end_event != TRC_EVENT_NONE)
    {
      OpenMark *closed = stack->top;

      stack->top = closed->below;
      closed->below = self->spare_open_marks;
      self->spare_open_marks = closed;
    }
}

static inline void
push (TrcStory *self, TrcStack *stack, guint32 index)
{
  OpenMark *open;

  drop_closed (self, stack);

  open = self->spare_open_marks;
  if (open != NULL)
    self->spare_open_marks = open->below;
  else
    open = trc_arena_alloc (&self->arena, sizeof *open);

  *open = (OpenMark){ stack->top, index };
  stack->top = open;
}

static inline gboolean
close_top (TrcStory *self, TrcStack *stack)
{
  drop_closed (self, stack);
  if (stack->top == NULL)
    return FALSE;

  trc_story_end_mark (self, stack->top->index);
  drop_closed (self, stack);
  return TRUE;
}

static AsyncTrack *
get_async_track (TrcStory *self)
{
  return trc_story_get_entry (
      self, self->stacks,
      (TrcStoryKey){ self->signature->stream->trace, .a = (gint64) self->track_key },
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
      track->row = self->signature->track;
    }
  track->n_open += stays_open;

  index = trc_story_begin_mark (
      self, trc_story_make_signature (
                self, (TrcPlace){ track->row->pid, TRC_ID_NONE, track->row->name->text, TRUE },
                self->signature->name->text, trc_story_get_kind (self))
                ->id);
  trc_story_get_mark (self, index)->root = track->root;
  return index;
}

static guint32
begin_mark (TrcStory *self, TrcStep *step)
{
  const TrcSignature *signature = step->mark_signature;

  if (self->role->is_async)
    return begin_async_mark (self, self->role->type == TRC_ROLE_BEGIN);

  if (signature == NULL)
    {
      signature = make_signature (self, step, get_name (self, step));
      if (step->name == NULL && step->row == NULL && has_fixed_place (self, step->rule))
        step->mark_signature = signature;
    }

  return trc_story_begin_mark (self, signature->id);
}

static void
begin (TrcStory *self, TrcStep *step, TrcStack *stack)
{
  guint32 index;

  /* The end of the one before must have been lost. */
  if (!step->rule->nests)
    close_top (self, stack);

  index = begin_mark (self, step);
  push (self, stack, index);
  if (step->is_closed_by_any)
    push (self, get_stack (self, step, TRUE), index);
}

static void
tell_across (TrcStory *self, const TrcStep *step, TrcStack *stack)
{
  guint32 index;

  if (!step->is_end)
    {
      stack->begin = self->event;
      stack->name = g_string_chunk_insert_const (self->strings, get_name (self, step));
      return;
    }

  if (stack->name == NULL)
    return;

  trc_step_note_pair (step);
  index = trc_story_begin_mark (self, make_signature (self, step, stack->name)->id);
  trc_story_end_mark (self, index);
  trc_story_get_mark (self, index)->event = stack->begin;
  g_array_append_vals (self->builder->model->flows,
                       &(TrcFlow){ { { stack->begin }, { self->event } } }, 1);
}

static void
end (TrcStory *self, const TrcStep *step, TrcStack *stack)
{
  const TrcRole *role = self->role;

  if (stack != NULL && close_top (self, stack))
    {
      trc_step_note_pair (step);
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

static gboolean
is_routine (const TrcStory *self, const TrcStep *step)
{
  gboolean is_alone = self->scripts[self->signature->id].steps == step && step->next == NULL;

  if (!is_alone || step->stacks[FALSE] == NULL || step->rule->scope == TRC_WITHIN_ALL ||
      trc_step_awaits_pair (step))
    return FALSE;

  return step->is_end || (step->mark_signature != NULL && step->rule->nests);
}

void
trc_story_tell_span (TrcStory *self, TrcStep *step)
{
  const TrcRole *role = self->role;
  TrcStack *stack;

  if (role->type == TRC_ROLE_UNFINISHED)
    {
      begin_mark (self, step);
      return;
    }

  if (role->type == TRC_ROLE_SPAN && role->is_async)
    {
      trc_story_end_mark (self, begin_mark (self, step));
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

  if (is_routine (self, step))
    self->routines[self->signature->id] =
        (TrcRoutine){ { step->stacks[FALSE],
                        step->is_closed_by_any && !step->is_end ? step->stacks[TRUE] : NULL },
                      step->is_end ? 0 : step->mark_signature->id,
                      step->is_end };
}

guint
trc_story_tell_routine (TrcStory *self, const TrcReplayed *events, guint n_events)
{
  const TrcStore *store = self->builder->store;
  const TrcRoutine *routines = self->routines;

  for (guint i = 0; i < n_events; i++)
    {
      const TrcRoutine *routine = &routines[events[i].signature_id];

      if (i + TRC_LOOK_AHEAD < n_events)
        __builtin_prefetch (&routines[events[i + TRC_LOOK_AHEAD].signature_id]);

      self->event = events[i].event;
      if (routine->stacks[FALSE] == NULL || trc_store_get_duration (store, events[i].event) != 0)
        return i;

      if (!routine->is_end)
        {
          guint32 index = trc_story_begin_mark (self, routine->mark_signature_id);

          push (self, routine->stacks[FALSE], index);
          if (routine->stacks[TRUE] != NULL)
            push (self, routine->stacks[TRUE], index);
        }
      else if (!close_top (self, routine->stacks[FALSE]))
        return i;
    }

  return n_events;
}
