#include "formats/trace-dat/trc-trace-dat.h"

#include <glib/gi18n.h>

#include "formats/kit/trc-atrace.h"
#include "formats/kit/trc-classes.h"
#include "formats/trace-dat/trc-dat-private.h"

static gboolean
recognise (const TrcInput *input)
{
  return trc_chars_starts_with (trc_chars_from_bytes (input->bytes), TRC_DAT_MAGIC);
}

static void
set_environment (TrcDatSource *self, const char *key, TrcChars text)
{
  if (!trc_chars_is_empty (text))
    trc_attributes_set (&self->parent.trace->environment, key,
                        g_variant_new_take_string (
                            g_utf8_make_valid (text.begin, (gssize) trc_chars_length (text))));
}

/* "Linux HOST RELEASE MACHINE" */
static void
read_uname (TrcDatSource *self)
{
  TrcChars rest = self->file.uname, release;
  gint64 major, minor;

  set_environment (self, "sysname", trc_chars_take_until (&rest, " "));
  set_environment (self, "hostname", trc_chars_take_until (&rest, " "));
  release = trc_chars_take_until (&rest, " ");
  set_environment (self, "kernel_release", release);
  set_environment (self, "machine", rest);

  self->has_current_states =
      trc_chars_take_number (&release, &major) && trc_chars_take (&release, ".") &&
      trc_chars_take_number (&release, &minor) && (major > 4 || (major == 4 && minor >= 14));
}

static TrcSource *
open_source (const TrcInput *input, GError **error)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new_with_clock ("trace_clock");
  TrcStreamClass *stream_class = trace_class->stream_classes->pdata[0];
  TrcPrintedClasses printed = trc_printed_classes_add (trace_class);
  TrcDatSource *self;

  trc_stream_class_set_scope (stream_class, TRC_SCOPE_COMMON_CONTEXT,
                              trc_field_class_new (TRC_FIELD_DYNAMIC));

  self = trc_source_new (&trc_trace_dat_format, trace_class, input->name, input->bytes);
  self->printed = printed;
  self->marker_class = trc_atrace_add_class (stream_class);
  self->pieces = g_array_new (FALSE, FALSE, sizeof (TrcDatPiece));
  if (!trc_dat_file_read (&self->file, self->parent.trace->name, input->bytes, error))
    {
      trc_source_free (&self->parent);
      return NULL;
    }

  read_uname (self);
  set_environment (self, "trace_clock", self->file.clock);
  return &self->parent;
}

static gboolean
is_in_ticks (const TrcDatFile *file)
{
  return file->multiplier == 0 &&
         (trc_chars_equals (file->clock, "counter") || trc_chars_equals (file->clock, "uptime") ||
          trc_chars_equals (file->clock, "x86-tsc") || trc_chars_equals (file->clock, "ppc-tb"));
}

static TrcDatKind
classify (const TrcDatSource *self, const TrcTracepoint *tracepoint)
{
  static const struct
  {
    const char *system;
    const char *name;
    const char *subject;
    TrcDatShape shape;
  } shapes[] = {
    { "sched", "sched_switch", "prev_state", TRC_DAT_SWITCH },
    { "ftrace", "print", "buf", TRC_DAT_MARKER },
    { "ftrace", "bprint", "fmt", TRC_DAT_PRINTK },
    { "ftrace", "bputs", "str", TRC_DAT_PRINTK },
    { "ftrace", "kernel_stack", "caller", TRC_DAT_STACK },
    { "ftrace", "user_stack", "caller", TRC_DAT_STACK },
    { "ftrace", "function", "ip", TRC_DAT_FUNCTION },
    { "ftrace", "funcgraph_entry", "func", TRC_DAT_CALL },
    { "ftrace", "fgraph_retaddr_entry", "func", TRC_DAT_CALL },
    { "ftrace", "funcgraph_exit", "func", TRC_DAT_RETURN },
  };
  TrcDatKind kind = { tracepoint, .is_of_cpu = trc_tracepoint_is_of_cpu (tracepoint->name) };

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    if (g_str_equal (tracepoint->name, shapes[i].name) &&
        g_str_equal (tracepoint->system, shapes[i].system))
      {
        kind.subject = trc_tracepoint_find_field (tracepoint, shapes[i].subject);
        kind.shape = kind.subject != NULL ? shapes[i].shape : TRC_DAT_PLAIN;
      }

  kind.syscall_number = trc_tracepoint_find_field (tracepoint, "__syscall_nr");
  if (kind.shape == TRC_DAT_RETURN && !is_in_ticks (&self->file))
    {
      kind.calltime = trc_tracepoint_find_field (tracepoint, "calltime");
      kind.rettime = trc_tracepoint_find_field (tracepoint, "rettime");
    }

  for (guint i = 0; i < tracepoint->fields->len; i++)
    kind.has_code |= trc_dat_is_code (self, &g_array_index (tracepoint->fields, TrcRawField, i));

  return kind;
}

/* A record has two bytes for its id. */
static void
list_kinds (TrcDatSource *self)
{
  g_autoptr (GList) tracepoints = g_hash_table_get_values (self->file.tracepoints->by_id);

  for (const GList *link = tracepoints; link != NULL; link = link->next)
    self->n_kinds = MAX (self->n_kinds, ((const TrcTracepoint *) link->data)->id + 1);

  self->n_kinds = MIN (self->n_kinds, G_MAXUINT16 + 1);
  self->kinds = g_new0 (TrcDatKind, self->n_kinds);
  for (const GList *link = tracepoints; link != NULL; link = link->next)
    {
      const TrcTracepoint *tracepoint = link->data;

      if (tracepoint->id < self->n_kinds)
        self->kinds[tracepoint->id] = classify (self, tracepoint);
    }
}

static TrcRole
choose_role (const TrcDatKind *kind)
{
  /* The fields of a call only repeat its name, so its message is one that it does not have. */
  if (kind->shape == TRC_DAT_CALL)
    return (TrcRole){ TRC_ROLE_BEGIN, TRC_MARK_KERNEL, "message" };
  if (kind->shape == TRC_DAT_RETURN)
    return (TrcRole){ TRC_ROLE_END, TRC_MARK_KERNEL };
  if (kind->shape == TRC_DAT_PRINTK)
    return (TrcRole){ TRC_ROLE_SPAN, TRC_MARK_KERNEL, "text" };
  if (kind->shape == TRC_DAT_STACK)
    return (TrcRole){ TRC_ROLE_SPAN, TRC_MARK_KERNEL, .stack_path = "caller" };

  return (TrcRole){ trc_tracepoint_is_only_listed (kind->tracepoint->name) ? TRC_ROLE_NONE
                                                                           : TRC_ROLE_SPAN,
                    TRC_MARK_KERNEL };
}

/* The classes were added in the order in which the threads happened to run. */
static void
set_roles (TrcDatSource *self, TrcRoleTable *roles)
{
  GPtrArray *classes = self->parent.stream->stream_class->event_classes;
  guint index = 1;

  trc_atrace_set_roles (self->marker_class, roles);
  for (const TrcDatKind *kind = self->kinds; index < classes->len; kind++)
    if (kind->event_class != NULL)
      {
        TrcRole role = choose_role (kind);

        kind->event_class->id = index;
        classes->pdata[index++] = kind->event_class;
        trc_role_table_set (roles, kind->event_class, 0, &role);
      }
}

static void
read_source (TrcSource *source, TrcIntake *intake)
{
  TrcDatSource *self = (TrcDatSource *) source;

  trc_problems_merge (intake->problems, self->file.problems);
  if (is_in_ticks (&self->file))
    trc_problems_add_notice (intake->problems, source->trace->name,
                             _ ("A time has no unit, and is shown as nanoseconds"),
                             TRC_OFFSET_NONE);

  trc_dat_names_init (&self->names, &self->file);
  list_kinds (self);
  trc_progress_advance (intake->progress,
                        trc_chars_length (self->file.bytes) - self->file.buffered_size);
  trc_dat_scan (self, intake);
  set_roles (self, intake->roles);
}

static void
clear_source (TrcSource *source)
{
  TrcDatSource *self = (TrcDatSource *) source;

  for (guint i = 0; i < self->pieces->len; i++)
    g_clear_pointer (&g_array_index (self->pieces, TrcDatPiece, i).unpacked, g_bytes_unref);

  g_array_unref (self->pieces);
  g_free (self->kinds);
  trc_dat_names_clear (&self->names);
  trc_dat_file_clear (&self->file);
}

const TrcFormat trc_trace_dat_format = {
  .name = "trace-dat",
  .size = sizeof (TrcDatSource),
  .finds_own_start = TRUE,
  .recognise = recognise,
  .open = open_source,
  .read = read_source,
  .decode = trc_dat_decode,
  .clear = clear_source,
};
