/* The text declares nothing, so a class is added for each name as it turns up. */

#include "formats/ftrace/trc-ftrace-private.h"
#include "formats/kit/trc-atrace.h"
#include "formats/kit/trc-classes.h"
#include "formats/kit/trc-tracepoints.h"

TrcSource *
trc_ftrace_open (const TrcInput *input, GError **error)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new_with_clock ("trace_clock");
  TrcStreamClass *stream_class = trace_class->stream_classes->pdata[0];
  TrcPrintedClasses printed = trc_printed_classes_add (trace_class);
  TrcFtraceSource *self;

  trc_stream_class_set_scope (stream_class, TRC_SCOPE_COMMON_CONTEXT,
                              trc_field_class_new (TRC_FIELD_DYNAMIC));

  self = trc_source_new (&trc_ftrace_format, trace_class, input->name, input->bytes);
  self->sections = g_array_new (FALSE, FALSE, sizeof (TrcChars));
  self->graph_tids = g_array_new (FALSE, FALSE, sizeof (TrcFtraceTid));
  self->printed = printed;
  self->marker_class = trc_atrace_add_class (stream_class);
  self->event_classes = g_hash_table_new (g_str_hash, g_str_equal);
  trc_lock_init (&self->lock);
  return &self->parent;
}

TrcEventClass *
trc_ftrace_ensure_class (TrcFtraceSource *self, const char *name)
{
  TRC_HOLD (&self->lock);
  TrcStreamClass *stream_class = self->parent.stream->stream_class;
  TrcEventClass *event_class = g_hash_table_lookup (self->event_classes, name);

  if (event_class != NULL)
    return event_class;

  if (g_hash_table_size (self->event_classes) < TRC_FTRACE_MAX_CLASSES ||
      trc_tracepoint_is_of_cpu (name))
    {
      event_class = trc_stream_class_add_dynamic_class (stream_class, name);
      g_hash_table_insert (self->event_classes, event_class->name, event_class);
      return event_class;
    }

  /* No event can have a name with a space. */
  if (self->surplus_class == NULL)
    {
      self->surplus_class = trc_stream_class_add_dynamic_class (stream_class, "other event");
      self->surplus_class->is_generic = TRUE;
    }

  return self->surplus_class;
}

static int
compare_classes (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(TrcEventClass *const *) a)->name, (*(TrcEventClass *const *) b)->name);
}

static void
set_event_roles (const TrcEventClass *event_class, TrcRoleTable *roles)
{
  TrcRole role = { trc_tracepoint_is_only_listed (event_class->name) ? TRC_ROLE_NONE
                                                                     : TRC_ROLE_SPAN,
                   TRC_MARK_KERNEL };

  trc_role_table_set (roles, event_class, 0, &role);
  role.is_settled = TRUE;
  trc_role_table_set (roles, event_class, TRC_FTRACE_UNPLACED, &role);
}

static void
set_call_roles (const TrcEventClass *event_class, TrcRoleTable *roles)
{
  trc_role_table_set (roles, event_class, TRC_FTRACE_WHOLE_CALL,
                      &(TrcRole){ TRC_ROLE_SPAN, TRC_MARK_KERNEL });
  trc_role_table_set (roles, event_class, TRC_FTRACE_OPEN_CALL,
                      &(TrcRole){ TRC_ROLE_UNFINISHED, TRC_MARK_KERNEL });
}

void
trc_ftrace_set_roles (TrcFtraceSource *self, TrcRoleTable *roles)
{
  GPtrArray *classes = self->parent.stream->stream_class->event_classes;

  /* They were added in the order in which the threads happened to run. */
  g_ptr_array_sort (classes, compare_classes);

  for (guint i = 0; i < classes->len; i++)
    {
      TrcEventClass *event_class = classes->pdata[i];

      event_class->id = i;
      if (event_class == self->marker_class)
        trc_atrace_set_roles (event_class, roles);
      else if (event_class == self->call_class)
        set_call_roles (event_class, roles);
      else
        set_event_roles (event_class, roles);
    }
}
