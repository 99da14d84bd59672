#include "ir/trc-file-sink.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

void
trc_file_sink_clear (TrcFileSink *self)
{
  for (guint i = 0; i < self->traces->len; i++)
    trc_attributes_clear (&self->environments[i]);
  g_clear_pointer (&self->environments, g_free);
  g_clear_pointer (&self->profile, trc_profile_unref);
}

static void
count_omission (TrcFileSink *self, const char *description, guint64 count, gboolean is_private)
{
  for (guint i = 0; i < self->omissions->len && count > 0; i++)
    {
      TrcOmission *omission = &g_array_index (self->omissions, TrcOmission, i);

      if (omission->description == description || g_str_equal (omission->description, description))
        {
          omission->count += count;
          return;
        }
    }

  if (count > 0)
    g_array_append_vals (self->omissions, &(TrcOmission){ description, count, is_private }, 1);
}

void
trc_file_sink_omit (TrcFileSink *self, const char *description, guint64 count)
{
  count_omission (self, description, count, FALSE);
}

void
trc_file_sink_withhold (TrcFileSink *self, const char *description, guint64 count)
{
  count_omission (self, description, count, TRUE);
}

void
trc_file_sink_omit_losses (TrcFileSink *self, guint64 count)
{
  /* Translators: a colon and a count follow. */
  trc_file_sink_omit (self, N_ ("Gaps where the tracer dropped events, no longer marked"), count);
  self->is_damaged |= count > 0;
}

char *
trc_attribute_dup_text (const TrcAttribute *self)
{
  return g_variant_is_of_type (self->value, G_VARIANT_TYPE_STRING)
             ? g_variant_dup_string (self->value, NULL)
             : g_variant_print (self->value, FALSE);
}

void
trc_file_sink_fail (TrcFileSink *self, int error_number)
{
  if (self->error == NULL)
    self->error = g_error_new_literal (G_IO_ERROR, g_io_error_from_errno (error_number),
                                       g_strerror (error_number));
}

void
trc_report_damaged_original (TrcProblems *problems, const TrcTrace *trace)
{
  trc_problems_add (problems, trace->name,
                    _ ("This is a copy of a trace that was damaged or unfinished"), TRC_OFFSET_NONE,
                    0);
}

/* No file stays open, since a trace may have more streams than a process has descriptors. */
void
trc_file_sink_append (TrcFileSink *self, const char *path, const void *data, gsize size)
{
  FILE *file;

  if (self->error != NULL)
    return;

  file = fopen (path, "abe");
  if (file == NULL || fwrite (data, 1, size, file) != size)
    trc_file_sink_fail (self, errno);
  if (file != NULL && fclose (file) != 0)
    trc_file_sink_fail (self, errno);
}
