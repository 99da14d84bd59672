/* What the lines come in: a plain file, atrace's zlib stream, or a systrace page. */

#include <glib/gi18n.h>

#include "formats/ftrace/trc-ftrace-private.h"

#define HEAD_SIZE ((gsize) 64 * 1024)
#define MAX_CHATTER_LINES 20

/* The converter loses the output of a call that fails, so it is asked for a little at a time. */
#define STEP_SIZE ((gsize) 16 * 1024)
#define CHECKSUM_SIZE 4

typedef enum
{
  NO_TRACE,
  PLAIN,
  DEFLATED,
  PAGE,
} Wrapping;

static gboolean
take_any_case (TrcFtraceText *text, const char *word)
{
  gboolean is_there = trc_ftrace_length (*text) >= strlen (word) &&
                      g_ascii_strncasecmp (text->begin, word, strlen (word)) == 0;

  text->begin += is_there ? strlen (word) : 0;
  return is_there;
}

/* Moves past @tag and returns where it begins; or moves to the end and returns that. */
static const char *
pass_tag (TrcFtraceText *page, const char *tag)
{
  for (const char *at; (at = memchr (page->begin, *tag, trc_ftrace_length (*page))) != NULL;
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
take_data_element (TrcFtraceText *page, TrcFtraceText *content)
{
  while (pass_tag (page, "<script") != page->end)
    {
      TrcFtraceText attributes = { page->begin };

      attributes.end = pass_tag (page, ">");
      content->begin = page->begin;
      content->end = pass_tag (page, "</script");
      if (trc_ftrace_find (attributes, "trace-data") != NULL)
        return TRUE;
    }

  return FALSE;
}

static gboolean
is_json (TrcFtraceText text)
{
  text = trc_ftrace_trim (text);
  if (trc_ftrace_take (&text, "["))
    text = trc_ftrace_trim (text);

  return trc_ftrace_starts_with (text, "{");
}

static gboolean
is_zlib (TrcFtraceText text)
{
  return trc_ftrace_length (text) >= 2 && text.begin[0] == 0x78 &&
         (0x7800 + (guchar) text.begin[1]) % 31 == 0;
}

/* Moves @text to where its trace begins. */
static Wrapping
find_wrapping (TrcFtraceText *text)
{
  TrcFtraceText head;

  trc_ftrace_take (text, "\xef\xbb\xbf");
  head = (TrcFtraceText){ text->begin, text->begin + MIN (trc_ftrace_length (*text), HEAD_SIZE) };

  if (is_json (head))
    return NO_TRACE;

  for (guint n_chatter = 0; !trc_ftrace_is_empty (head) && n_chatter <= MAX_CHATTER_LINES;)
    {
      TrcFtraceText line = trc_ftrace_trim (trc_ftrace_take_line (&head)), page = *text;
      TrcFtraceLine event;

      /* An archive has its members' text after a header. */
      if (memchr (line.begin, '\0', trc_ftrace_length (line)) != NULL)
        return NO_TRACE;
      if (take_any_case (&line, "<!DOCTYPE html") || take_any_case (&line, "<html"))
        return take_data_element (&page, &line) ? PAGE : NO_TRACE;
      if (trc_ftrace_starts_with (line, "# tracer:") || trc_ftrace_parse_line (line, &event))
        return PLAIN;

      if (trc_ftrace_take_back (&line, "TRACE:") && is_zlib (head))
        {
          text->begin = head.begin;
          return DEFLATED;
        }

      /* trace-cmd says "CPU 7 is empty" of each that is. */
      n_chatter += !trc_ftrace_is_empty (line) && !trc_ftrace_starts_with (line, "#") &&
                   !trc_ftrace_starts_with (line, "CPU");
    }

  return NO_TRACE;
}

gboolean
trc_ftrace_recognise (const TrcInput *input)
{
  TrcFtraceText text = trc_ftrace_text_of_bytes (input->bytes);

  return find_wrapping (&text) != NO_TRACE;
}

static void
report (TrcFtraceSource *self, TrcIntake *intake, const char *description, TrcFtraceText lost)
{
  trc_problems_add (intake->problems, self->parent.trace->name, description,
                    trc_ftrace_get_offset (self, lost.begin), trc_ftrace_length (lost));
}

static GBytes *
inflate_text (TrcFtraceSource *self, TrcIntake *intake, TrcFtraceText rest)
{
  g_autoptr (GConverter) converter =
      G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB));
  guint64 limit = CLAMP (TRC_FTRACE_MAX_INFLATION * (guint64) trc_ftrace_length (rest),
                         TRC_FTRACE_MIN_INFLATED_LIMIT, TRC_FTRACE_MAX_INFLATED_LIMIT);
  GByteArray *text = g_byte_array_new ();
  GConverterResult result = G_CONVERTER_CONVERTED;
  g_autoptr (GError) error = NULL;

  while (result == G_CONVERTER_CONVERTED && text->len < limit &&
         !g_cancellable_is_cancelled (intake->cancellable))
    {
      gsize n_left = trc_ftrace_length (rest), n_read = 0, n_written = 0;
      guint8 buffer[STEP_SIZE];

      /* The checksum goes in alone: if it is wrong, all before it is still kept. */
      result = g_converter_convert (
          converter, rest.begin,
          n_left > CHECKSUM_SIZE ? MIN (n_left - CHECKSUM_SIZE, STEP_SIZE) : n_left, buffer,
          sizeof buffer, G_CONVERTER_NO_FLAGS, &n_read, &n_written, &error);
      g_byte_array_append (text, buffer, (guint) n_written);
      rest.begin += n_read;
    }

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    report (self, intake, _ ("The compressed file is cut off"), rest);
  else if (error != NULL)
    report (self, intake, _ ("The compressed data is damaged"), rest);
  else if (result != G_CONVERTER_FINISHED)
    report (self, intake, TRC_FTRACE_INFLATES_TOO_FAR, rest);

  return g_byte_array_free_to_bytes (text);
}

/* systrace adds a log of its own run, on the clock of the host and not of the device. */
static gboolean
is_log_of_recorder (TrcFtraceText json)
{
  return trc_ftrace_find (json, "\"clock-domain\": \"SYSTRACE\"") != NULL;
}

static void
unwrap_page (TrcFtraceSource *self, TrcIntake *intake, TrcFtraceText page)
{
  TrcFtraceText content;

  for (guint i = 0; take_data_element (&page, &content); i++)
    {
      if (i == TRC_FTRACE_MAX_ELEMENTS)
        {
          report (self, intake, TRC_FTRACE_MANY_ELEMENTS,
                  (TrcFtraceText){ content.begin, page.end });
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
                           g_bytes_new_from_bytes (self->bytes,
                                                   trc_ftrace_get_offset (self, content.begin),
                                                   trc_ftrace_length (content))));
    }
}

void
trc_ftrace_unwrap (TrcFtraceSource *self, TrcIntake *intake)
{
  TrcFtraceText text = self->text;
  Wrapping wrapping = find_wrapping (&text);

  if (wrapping == DEFLATED)
    {
      GBytes *inflated = inflate_text (self, intake, text);

      g_bytes_unref (self->bytes);
      self->bytes = inflated;
      text = self->text = trc_ftrace_text_of_bytes (inflated);
      trc_progress_begin_stage (intake->progress, TRC_STAGE_READING, trc_ftrace_length (text));
    }

  if (wrapping == PAGE)
    unwrap_page (self, intake, text);
  else
    g_array_append_val (self->sections, text);
}
