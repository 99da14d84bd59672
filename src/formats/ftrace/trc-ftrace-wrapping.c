/* What the lines come in: a plain file, atrace's zlib stream, or a systrace page. */

#include <glib/gi18n.h>

#include "formats/ftrace/trc-ftrace-private.h"

#define HEAD_SIZE ((gsize) 64 * 1024)
#define MAX_CHATTER_LINES 20

typedef enum
{
  NO_TRACE,
  PLAIN,
  DEFLATED,
  PAGE,
} Wrapping;

static gboolean
take_any_case (TrcChars *text, const char *word)
{
  gboolean is_there = trc_chars_length (*text) >= strlen (word) &&
                      g_ascii_strncasecmp (text->begin, word, strlen (word)) == 0;

  text->begin += is_there ? strlen (word) : 0;
  return is_there;
}

/* Moves past @tag and returns where it begins; or moves to the end and returns that. */
static const char *
pass_tag (TrcChars *page, const char *tag)
{
  for (const char *at; (at = memchr (page->begin, *tag, trc_chars_length (*page))) != NULL;
       page->begin++)
    {
      page->begin = at;
      if (take_any_case (page, tag))
        return at;
    }

  return page->begin = page->end;
}

/* Other scripts are passed whole: the viewer's own code has trace text in it. */
static gboolean
take_data_element (TrcChars *page, TrcChars *content)
{
  while (pass_tag (page, "<script") != page->end)
    {
      TrcChars attributes = { page->begin };

      attributes.end = pass_tag (page, ">");
      content->begin = page->begin;
      content->end = pass_tag (page, "</script");
      if (trc_chars_find (attributes, "trace-data") != NULL)
        return TRUE;
    }

  return FALSE;
}

static gboolean
is_json (TrcChars text)
{
  text = trc_chars_trim (text);
  if (trc_chars_take (&text, "["))
    text = trc_chars_trim (text);

  return trc_chars_starts_with (text, "{");
}

static gboolean
is_zlib (TrcChars text)
{
  return trc_chars_length (text) >= 2 && text.begin[0] == 0x78 &&
         (0x7800 + (guchar) text.begin[1]) % 31 == 0;
}

/* Without its columns, a line of function_graph could be one of any program. */
static gboolean
is_graph_line (TrcChars text)
{
  TrcGraphLine line;

  return trc_graph_parse_line (text, &line) && line.has_columns &&
         (line.head.cpu != TRC_CPU_NONE || line.duration_ns >= 0);
}

static gboolean
has_graph_layout (TrcChars text)
{
  TrcChars head = trc_chars_clip (text, HEAD_SIZE);
  TrcFtraceLine event;

  while (!trc_chars_is_empty (head))
    {
      TrcChars line = trc_chars_trim (trc_chars_take_line (&head));

      if (trc_chars_starts_with (line, "# tracer: function_graph") || is_graph_line (line))
        return TRUE;
      if (trc_ftrace_parse_line (line, &event))
        break;
    }

  return FALSE;
}

/* Moves @text to where its trace begins. */
static Wrapping
find_wrapping (TrcChars *text)
{
  TrcChars head = trc_chars_clip (*text, HEAD_SIZE);

  if (is_json (head))
    return NO_TRACE;

  for (guint n_chatter = 0; !trc_chars_is_empty (head) && n_chatter <= MAX_CHATTER_LINES;)
    {
      TrcChars line = trc_chars_trim (trc_chars_take_line (&head)), page = *text;
      TrcFtraceLine event;

      /* An archive has its members' text after a header. */
      if (memchr (line.begin, '\0', trc_chars_length (line)) != NULL)
        return NO_TRACE;
      if (take_any_case (&line, "<!DOCTYPE html") || take_any_case (&line, "<html"))
        return take_data_element (&page, &line) ? PAGE : NO_TRACE;
      if (trc_chars_starts_with (line, "# tracer:") || trc_ftrace_parse_line (line, &event) ||
          is_graph_line (line))
        return PLAIN;

      if (trc_chars_take_back (&line, "TRACE:") && is_zlib (head))
        {
          text->begin = head.begin;
          return DEFLATED;
        }

      /* trace-cmd says "CPU 7 is empty" of each that is. */
      n_chatter += !trc_chars_is_empty (line) && !trc_chars_starts_with (line, "#") &&
                   !trc_chars_starts_with (line, "CPU");
    }

  return NO_TRACE;
}

gboolean
trc_ftrace_recognise (const TrcInput *input)
{
  TrcChars text = trc_get_file_text (input->bytes);

  return find_wrapping (&text) != NO_TRACE;
}

static void
report (TrcFtraceSource *self, TrcIntake *intake, const char *description, TrcChars lost)
{
  trc_problems_add (intake->problems, self->parent.trace->name, description,
                    trc_ftrace_get_offset (self, lost.begin), trc_chars_length (lost));
}

static GBytes *
inflate_text (TrcFtraceSource *self, TrcIntake *intake, TrcChars rest)
{
  TrcInflation inflation = { TRC_ZLIB, (const guint8 *) rest.begin, trc_chars_length (rest) };
  GBytes *text = trc_inflate_to_memory (&inflation, trc_get_memory_inflation_limit (inflation.size),
                                        intake->cancellable);

  trc_problems_add_inflation (intake->problems, self->parent.trace->name, &inflation,
                              trc_ftrace_get_offset (self, rest.begin));
  return text;
}

/* systrace adds a log of its own run, on the clock of the host and not of the device. */
static gboolean
is_log_of_recorder (TrcChars json)
{
  return trc_chars_find (json, "\"clock-domain\": \"SYSTRACE\"") != NULL;
}

static void
unwrap_page (TrcFtraceSource *self, TrcIntake *intake, TrcChars page)
{
  TrcChars content;

  for (guint i = 0; take_data_element (&page, &content); i++)
    {
      if (i == TRC_FTRACE_MAX_ELEMENTS)
        {
          report (self, intake, TRC_FTRACE_MANY_ELEMENTS, (TrcChars){ content.begin, page.end });
          return;
        }

      if (content.end == page.end)
        report (self, intake, _ ("The page is cut off"), page);

      if (!is_json (content))
        g_array_append_val (self->sections, content);
      else if (!is_log_of_recorder (content))
        g_ptr_array_add (
            intake->embedded,
            trc_input_new (self->parent.trace->name,
                           g_bytes_new_from_bytes (self->parent.bytes,
                                                   trc_ftrace_get_offset (self, content.begin),
                                                   trc_chars_length (content))));
    }
}

void
trc_ftrace_unwrap (TrcFtraceSource *self, TrcIntake *intake)
{
  TrcChars text = trc_get_file_text (self->parent.bytes);
  Wrapping wrapping = find_wrapping (&text);

  if (wrapping == DEFLATED)
    {
      GBytes *inflated = inflate_text (self, intake, text);

      g_bytes_unref (self->parent.bytes);
      self->parent.bytes = inflated;
      text = trc_chars_from_bytes (inflated);
      trc_progress_begin_stage (intake->progress, TRC_STAGE_READING, trc_chars_length (text));
    }

  if (wrapping == PAGE)
    unwrap_page (self, intake, text);
  else
    g_array_append_val (self->sections, text);

  for (guint i = 0; i < self->sections->len; i++)
    self->has_graph_layout |= has_graph_layout (g_array_index (self->sections, TrcChars, i));
}
