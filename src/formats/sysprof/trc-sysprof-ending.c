/* Turns what recorders and Tracery's converter say in metadata frames into problems and attributes.
 */

#include <glib/gi18n.h>

#include "capture/trc-capture-ending.h"
#include "formats/sysprof/trc-sysprof-private.h"
#include "ir/trc-file-sink.h"

#define MAX_REASON 500
#define PLAIN_CHARS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_"

static gboolean
has_id (const TrcCaptureFrame *frame, const char *id)
{
  return trc_capture_text_equal (trc_capture_frame_get_metadata_id (frame), id);
}

static guint32
read_number (const TrcCaptureFrame *frame)
{
  TrcCaptureText text = trc_capture_frame_get_text (frame);
  g_autofree char *digits = g_strndup (text.data, text.length);
  guint64 number = g_ascii_strtoull (digits, NULL, 10);

  return (guint32) MIN (number, G_MAXINT32);
}

/* Returns NULL if @frame tells of no damage. */
static char *
describe_damage (const TrcCaptureFrame *frame, guint32 number)
{
  if (has_id (frame, TRC_ENDING_EXIT_STATUS))
    return g_strdup_printf (_ ("The recorded program failed, with exit status %u"), number);
  if (has_id (frame, TRC_ENDING_SIGNAL))
    /* Translators: %s is the description of a signal. */
    return g_strdup_printf (_ ("The recorded program crashed or was killed: %s"),
                            g_strsignal ((int) MIN (number, NSIG)));
  if (has_id (frame, TRC_ENDING_DROPPED))
    return g_strdup_printf (ngettext ("%'u mark or value was dropped while recording",
                                      "%'u marks or values were dropped while recording", number),
                            number);
  if (has_id (frame, TRC_ENDING_GAPS))
    return g_strdup (_ ("An unknown number of marks was lost while recording"));

  return NULL;
}

/* Returns NULL if @frame tells of no loss that leaves the marks and frames whole.
 */
static char *
describe_notice (const TrcCaptureFrame *frame, guint32 number)
{
  TrcCaptureText text = trc_capture_frame_get_text (frame);
  g_autofree char *reason = NULL;

  if (has_id (frame, TRC_ENDING_SUCCESSOR))
    return g_strdup (_ (
        "The program seems only to have handed its work to an instance that was already running"));
  if (has_id (frame, TRC_ENDING_LOST_WARNINGS))
    return g_strdup_printf (ngettext ("The program wrote too many warnings, and %'u was left out",
                                      "The program wrote too many warnings, and %'u were left out",
                                      number),
                            number);
  if (has_id (frame, TRC_ENDING_LOST_SAMPLES))
    return g_strdup_printf (ngettext ("%'u stack sample was lost while recording",
                                      "%'u stack samples were lost while recording", number),
                            number);
  if (has_id (frame, TRC_ENDING_CUT_STACKS))
    return g_strdup_printf (ngettext ("%'u stack lacks its outer callers",
                                      "%'u stacks lack their outer callers", number),
                            number);
  if (!has_id (frame, TRC_REMARK_UNSAMPLED))
    return NULL;

  reason = g_utf8_make_valid (text.data, (gssize) MIN (text.length, MAX_REASON));
  /* Translators: %s is the reason. */
  return g_strdup_printf (_ ("Stacks were not sampled: %s"), reason);
}

/* Other threads read the environment of a capture that has grown since it was opened. */
static void
keep_entry (TrcSysprofSource *self, const char *key, const TrcCaptureFrame *frame)
{
  TrcCaptureText text = trc_capture_frame_get_text (frame);

  if (self->size == self->reader.size)
    trc_attributes_set_text (&self->parent.trace->environment, key, text.data, text.length);
}

/* Sysprof quotes every word, but people read it better with only the quotes that it needs. */
static void
keep_command (TrcSysprofSource *self, const TrcCaptureFrame *frame)
{
  TrcCaptureText text = trc_capture_frame_get_text (frame);
  g_autofree char *quoted = g_strndup (text.data, text.length);
  g_autoptr (GString) line = g_string_new (NULL);
  g_auto (GStrv) words = NULL;

  if (self->size != self->reader.size || !g_shell_parse_argv (quoted, NULL, &words, NULL))
    return;

  for (char **word = words; *word != NULL; word++)
    {
      gboolean is_plain = **word != '\0' && (*word)[strspn (*word, PLAIN_CHARS)] == '\0';
      g_autofree char *shown = is_plain ? g_strdup (*word) : g_shell_quote (*word);

      g_string_append_printf (line, "%s%s", word != words ? " " : "", shown);
    }

  trc_attributes_set_text (&self->parent.trace->attributes, "command_line", line->str, line->len);
}

void
trc_sysprof_read_ending (TrcSysprofSource *self,
                         const TrcCaptureFrame *frame,
                         TrcProblems *problems)
{
  const char *name = self->parent.trace->name;
  g_autofree char *damage = describe_damage (frame, read_number (frame));
  g_autofree char *notice = describe_notice (frame, read_number (frame));

  self->n_unfinished += has_id (frame, TRC_ENDING_BEGAN) - has_id (frame, TRC_ENDING_FINISHED);

  if (damage != NULL)
    trc_problems_add (problems, name, damage, TRC_OFFSET_NONE, 0);
  else if (has_id (frame, TRC_SYSPROF_DAMAGED_ID))
    trc_report_damaged_original (problems, self->parent.trace);
  else if (has_id (frame, TRC_FRAME_STATEMENT_KEY))
    keep_entry (self, TRC_FRAME_STATEMENT_KEY, frame);
  else if (has_id (frame, "spawnable.argv"))
    keep_command (self, frame);
  else if (has_id (frame, TRC_REMARK_SAMPLER))
    keep_entry (self, TRC_SYSPROF_SAMPLER_KEY, frame);
  else if (has_id (frame, TRC_ENDING_CUT_STACKS))
    trc_problems_add_minor_notice (problems, name, notice, TRC_OFFSET_NONE);
  else if (notice != NULL)
    trc_problems_add_notice (problems, name, notice, TRC_OFFSET_NONE);
  else if (has_id (frame, TRC_ENDING_LEFT_RUNNING))
    trc_problems_add_notice (problems, name,
                             _ ("The recording ended with its command, while processes that wrote "
                                "marks were still running"),
                             TRC_OFFSET_NONE);
}

void
trc_sysprof_report_unfinished (const TrcSysprofSource *self, TrcProblems *problems)
{
  if (self->n_unfinished > 0)
    trc_problems_add (problems, self->parent.trace->name,
                      _ ("The recording is unfinished: its recorder was killed, could not write, "
                         "or is still running"),
                      TRC_OFFSET_NONE, 0);
}
