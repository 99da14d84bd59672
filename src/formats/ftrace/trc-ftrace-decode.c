/* Turns the body of a line into fields, when someone asks for them. */

#include "base/trc-table.h"
#include "formats/ftrace/trc-ftrace-private.h"
#include "formats/kit/trc-atrace.h"
#include "formats/kit/trc-members.h"

/* "schedule <-do_wait" */
static void
add_function (const TrcMembers *payload, TrcChars body)
{
  const char *arrow = trc_chars_find (body, " <-");

  if (arrow == NULL)
    return;

  trc_members_add_text (payload, "ip", (TrcChars){ body.begin, arrow });
  trc_members_add_text (payload, "parent_ip", (TrcChars){ arrow + strlen (" <-"), body.end });
}

static gboolean
take_frame (TrcChars *lines, TrcChars *frame)
{
  *frame = trc_take_short_line (lines);
  return trc_chars_take (frame, "=> ");
}

static void
add_stack (const TrcMembers *payload, TrcChars lines)
{
  TrcChars frame;
  TrcField *callers;
  guint depth = 0;

  for (TrcChars rest = lines; depth < TRC_FTRACE_MAX_STACK_DEPTH && take_frame (&rest, &frame);)
    depth++;

  callers = trc_members_add_array (payload, "caller", depth);
  for (guint i = 0; i < depth && take_frame (&lines, &frame); i++)
    trc_field_set_string (&callers[i], payload->arena, frame.begin, trc_chars_length (frame));

  if (take_frame (&lines, &frame))
    trc_members_add_text (payload, "left_out", trc_chars_from_string (TRC_FTRACE_DEEP_STACK));
}

/* Named as in the kernel's own filters, which keeps them apart from the fields of a payload. */
static void
add_context (const TrcFtraceLine *line, TrcEvent *event)
{
  TrcMembers context = trc_members_begin (event, TRC_SCOPE_COMMON_CONTEXT);

  if (!trc_chars_is_empty (line->comm))
    trc_members_add_text (&context, "common_comm", line->comm);
  if (line->tid != TRC_ID_NONE)
    trc_members_add_integer (&context, "common_pid", line->tid);
  if (line->tgid != TRC_ID_NONE)
    trc_members_add_integer (&context, "common_tgid", line->tgid);
  if (line->cpu != TRC_CPU_NONE)
    trc_members_add_integer (&context, "common_cpu", line->cpu);
  if (!trc_chars_is_empty (line->flags))
    trc_members_add_text (&context, "common_flags", line->flags);
}

/* From @locator to the end of its section. */
static TrcChars
find_text (const TrcFtraceSource *self, guint64 locator)
{
  const TrcChars *section = &g_array_index (self->sections, TrcChars, 0);
  const char *begin = trc_source_get_text_from (&self->parent, locator).begin;

  for (guint length = self->sections->len; length > 1; length -= length / 2)
    section += section[length / 2].begin <= begin ? length / 2 : 0;

  return (TrcChars){ begin, section->end };
}

static void
add_call (const TrcGraphLine *line, TrcEvent *event)
{
  TrcMembers payload = trc_members_begin (event, TRC_SCOPE_PAYLOAD);

  if (!trc_chars_is_empty (line->arguments))
    trc_members_add_text (&payload, "args", line->arguments);
  if (!trc_chars_is_empty (line->result))
    trc_members_add_text (&payload, "retval", line->result);
}

/* Sets @line for any event but a call, which it decodes. */
static gboolean
parse_line (const TrcFtraceSource *self,
            TrcChars text,
            guint64 locator,
            TrcFtraceLine *line,
            TrcEvent *event)
{
  const TrcFtraceTid *thread;
  TrcGraphLine graph;

  if (self->call_class == NULL || !trc_ftrace_parse_graph (self, text, &graph))
    return trc_ftrace_parse_line (text, line) && line->shape != TRC_FTRACE_GRAPH;

  *line = graph.head;
  if (graph.type != TRC_GRAPH_COMMENT)
    {
      add_context (line, event);
      add_call (&graph, event);
      return FALSE;
    }

  thread = TRC_FIND_LATEST (self->graph_tids, TrcFtraceTid, locator);
  if (thread != NULL && thread->offset == locator)
    line->tid = thread->tid;
  return TRUE;
}

void
trc_ftrace_decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  const TrcFtraceSource *self = (const TrcFtraceSource *) source;
  TrcChars rest = find_text (self, locator);
  TrcFtraceLine line;
  TrcMembers payload;

  if (!parse_line (self, trc_take_short_line (&rest), locator, &line, event))
    return;

  add_context (&line, event);
  if (line.shape == TRC_FTRACE_MARKER)
    {
      trc_atrace_decode (line.body.begin, trc_chars_length (line.body), event);
      return;
    }

  payload = trc_members_begin (event, TRC_SCOPE_PAYLOAD);
  if (line.shape == TRC_FTRACE_STACK)
    add_stack (&payload, rest);
  else if (line.shape == TRC_FTRACE_FUNCTION)
    add_function (&payload, line.body);
  else
    trc_members_add_printed (&payload, &self->printed, (TrcPrintedShape) line.shape, line.body);
}
