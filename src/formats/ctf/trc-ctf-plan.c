/* Makes the plans of stream and event classes, and their classes in the IR. */

#include "formats/ctf/trc-ctf-plan.h"
#include "base/trc-hash.h"

#include <glib/gi18n.h>

#include "formats/ctf/trc-ctf-program.h"
#include "formats/ctf/trc-ctf-steps.h"

#define IMPLICIT_CLOCK_NAME "default"

static void
init_table (TrcCtfIdTable *table, GDestroyNotify free_entry)
{
  table->all = g_ptr_array_new_with_free_func (free_entry);
  table->by_small_id = g_ptr_array_new ();
  table->by_large_id = g_hash_table_new (trc_hash_int64, g_int64_equal);
}

static void
clear_table (TrcCtfIdTable *table)
{
  g_hash_table_unref (table->by_large_id);
  g_ptr_array_unref (table->by_small_id);
  g_ptr_array_unref (table->all);
}

/* Takes over @entry, which holds @id. */
static void
add_to_table (TrcCtfPlan *self,
              TrcCtfIdTable *table,
              gpointer entry,
              guint64 *id,
              gsize text_offset)
{
  if (trc_ctf_id_table_lookup (table, *id) != NULL)
    trc_parse_fail (&self->layout->input, text_offset, _ ("Another class has the same id"));

  g_ptr_array_add (table->all, entry);
  if (*id > 8 * (guint64) table->all->len + 64)
    {
      g_hash_table_insert (table->by_large_id, id, entry);
      return;
    }

  if (*id >= table->by_small_id->len)
    g_ptr_array_set_size (table->by_small_id, (int) *id + 1);
  table->by_small_id->pdata[*id] = entry;
}

static void
free_stream_plan (gpointer data)
{
  TrcCtfStreamPlan *stream = data;

  clear_table (&stream->events);
  g_free (stream);
}

/* In TSDL it is the fields, here the steps from @first on, that say which clock a stream has. */
static TrcClockClass *
infer_clock (TrcCtfPlan *self, guint first)
{
  TrcCtfLayout *layout = self->layout;
  gboolean has_timestamp = FALSE;
  GHashTableIter iter;
  gpointer clock;

  for (guint i = first; i < self->steps->len; i++)
    {
      const TrcCtfStep *step = trc_ctf_plan_get_step (self, i);
      const char *name = step->type->clock_name;

      if (name != NULL && g_hash_table_contains (layout->clocks, name))
        return g_hash_table_lookup (layout->clocks, name);
      if (name != NULL)
        return trc_parse_fail (&layout->input, step->type->text_offset,
                               _ ("The clock “%s” is not declared"), name);

      has_timestamp |=
          (step->roles & (TRC_CTF_BIT (TRC_CTF_TIMESTAMP) | TRC_CTF_BIT (TRC_CTF_END_TIMESTAMP))) !=
          0;
    }

  if (!has_timestamp)
    return NULL;

  g_hash_table_iter_init (&iter, layout->clocks);
  if (g_hash_table_size (layout->clocks) == 1 && g_hash_table_iter_next (&iter, NULL, &clock))
    return clock;
  if (g_hash_table_contains (layout->clocks, IMPLICIT_CLOCK_NAME))
    return g_hash_table_lookup (layout->clocks, IMPLICIT_CLOCK_NAME);

  return trc_ctf_layout_add_clock (
      layout, 0, IMPLICIT_CLOCK_NAME,
      &(TrcClockClass){ .name = (char *) IMPLICIT_CLOCK_NAME, .frequency_hz = TRC_NS_PER_S });
}

static void
move_attributes (TrcCtfDeclaration *from, TrcClassBase *to)
{
  to->attributes = from->attributes;
  from->attributes = (TrcAttributes){ 0 };
}

static void
add_event_class (TrcStreamClass *stream_class, TrcCtfDeclaration *declared, TrcCtfEventPlan *event)
{
  event->event_class = trc_stream_class_add_event_class (stream_class, declared->id, declared->name,
                                                         declared->log_level);
  move_attributes (declared, &event->event_class->base);

  for (int scope = TRC_SCOPE_SPECIFIC_CONTEXT; scope <= TRC_SCOPE_PAYLOAD; scope++)
    if (declared->scopes[scope] != NULL)
      trc_event_class_set_scope (event->event_class, scope,
                                 trc_field_class_ref (declared->scopes[scope]->field_class));
}

static void
add_stream (TrcCtfPlan *self,
            TrcCtfStepper *stepper,
            TrcCtfDeclaration *declared,
            const GPtrArray *events)
{
  TrcCtfStreamPlan *stream = g_new0 (TrcCtfStreamPlan, 1);
  TrcCtfLayout *layout = self->layout;
  guint first_step = self->steps->len;

  stream->id = declared->id;
  init_table (&stream->events, g_free);
  add_to_table (self, &self->streams, stream, &stream->id, declared->text_offset);

  stream->steps[TRC_SCOPE_PACKET_HEADER] = self->header_step;
  for (int scope = TRC_SCOPE_PACKET_CONTEXT; scope <= TRC_SCOPE_COMMON_CONTEXT; scope++)
    stream->steps[scope] = trc_ctf_stepper_add_scope (stepper, scope, declared->scopes[scope]);

  for (guint i = 0; i < events->len; i++)
    {
      const TrcCtfDeclaration *item = events->pdata[i];
      TrcCtfEventPlan *event = g_new0 (TrcCtfEventPlan, 1);

      event->id = item->id;
      event->index = i;
      event->context_step = trc_ctf_stepper_add_scope (stepper, TRC_SCOPE_SPECIFIC_CONTEXT,
                                                       item->scopes[TRC_SCOPE_SPECIFIC_CONTEXT]);
      event->payload_step =
          trc_ctf_stepper_add_scope (stepper, TRC_SCOPE_PAYLOAD, item->scopes[TRC_SCOPE_PAYLOAD]);
      add_to_table (self, &stream->events, event, &event->id, item->text_offset);
    }

  if (layout->input.error != NULL)
    return;

  stream->stream_class = trc_trace_class_add_stream_class (
      layout->trace_class, declared->id,
      layout->is_tsdl ? infer_clock (self, first_step) : declared->clock);
  move_attributes (declared, &stream->stream_class->base);
  for (int scope = TRC_SCOPE_PACKET_CONTEXT; scope <= TRC_SCOPE_COMMON_CONTEXT; scope++)
    if (declared->scopes[scope] != NULL)
      trc_stream_class_set_scope (stream->stream_class, scope,
                                  trc_field_class_ref (declared->scopes[scope]->field_class));

  for (guint i = 0; i < events->len; i++)
    add_event_class (stream->stream_class, events->pdata[i], stream->events.all->pdata[i]);
}

/* Returns an array of event declarations for each stream id. */
static GHashTable *
group_events (TrcCtfLayout *layout)
{
  GHashTable *groups = g_hash_table_new_full (trc_hash_int64, g_int64_equal, NULL,
                                              (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < layout->streams->len; i++)
    g_hash_table_insert (groups, &((TrcCtfDeclaration *) layout->streams->pdata[i])->id,
                         g_ptr_array_new ());

  for (guint i = 0; i < layout->events->len; i++)
    {
      TrcCtfDeclaration *event = layout->events->pdata[i];
      GPtrArray *group;

      if (!event->has_stream_id && layout->streams->len == 1)
        event->stream_id = ((TrcCtfDeclaration *) layout->streams->pdata[0])->id;

      group = g_hash_table_lookup (groups, &event->stream_id);
      if (group != NULL)
        g_ptr_array_add (group, event);
      else
        trc_parse_fail (&layout->input, event->text_offset,
                        _ ("The stream class of an event class is not declared"));
    }

  return groups;
}

static void
add_classes (TrcCtfPlan *self)
{
  TrcCtfLayout *layout = self->layout;
  g_autoptr (TrcCtfStepper) stepper = trc_ctf_stepper_new (self);
  g_autoptr (GHashTable) groups = group_events (layout);

  self->header_step =
      trc_ctf_stepper_add_scope (stepper, TRC_SCOPE_PACKET_HEADER, layout->packet_header);
  if (self->header_step != TRC_CTF_NO_STEP)
    trc_trace_class_set_packet_header (layout->trace_class,
                                       trc_field_class_ref (layout->packet_header->field_class));

  for (guint i = 0; i < layout->streams->len && layout->input.error == NULL; i++)
    {
      TrcCtfDeclaration *stream = layout->streams->pdata[i];

      add_stream (self, stepper, stream, g_hash_table_lookup (groups, &stream->id));
    }
}

TrcCtfPlan *
trc_ctf_plan_new (TrcCtfLayout *layout, GError **error)
{
  TrcCtfPlan *self = g_new0 (TrcCtfPlan, 1);

  self->layout = layout;
  self->steps = g_array_new (FALSE, FALSE, sizeof (TrcCtfStep));
  self->choices = g_array_new (FALSE, FALSE, sizeof (TrcCtfChoice));
  init_table (&self->streams, free_stream_plan);
  add_classes (self);

  if (layout->input.error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&layout->input.error));
      trc_ctf_plan_free (self);
      return NULL;
    }

  layout->input = (TrcParsedText){ "", 0, NULL };
  g_clear_pointer (&layout->owned_text, g_free);
  trc_ctf_program_compile (self);
  return self;
}

void
trc_ctf_plan_free (TrcCtfPlan *self)
{
  clear_table (&self->streams);
  g_clear_pointer (&self->ops, g_array_unref);
  g_array_unref (self->choices);
  g_array_unref (self->steps);
  trc_ctf_layout_free (self->layout);
  g_free (self);
}
