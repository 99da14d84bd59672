#include "document/stored/trc-note.h"

#include <glib/gi18n.h>

#include "document/trc-fingerprint.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

TrcNote *
trc_note_dup (const TrcNote *fields)
{
  TrcNote note = {
    .trace = g_ascii_strdown (fields->trace, -1),
    .trace_name = g_strdup (fields->trace_name),
    .time = fields->time,
    .text = g_strstrip (g_strdup (fields->text)),
    .prefix = g_strdup (fields->prefix),
    .checksum = g_strdup (fields->checksum),
  };

  return g_atomic_rc_box_dup (sizeof note, &note);
}

TrcNote *
trc_note_ref (const TrcNote *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

static void
clear_note (gpointer data)
{
  TrcNote *self = data;

  g_free (self->trace);
  g_free (self->trace_name);
  g_free (self->text);
  g_free (self->prefix);
  g_free (self->checksum);
}

void
trc_note_unref (TrcNote *self)
{
  g_atomic_rc_box_release_full (self, clear_note);
}

gboolean
trc_note_is_on_trace (const TrcNote *self, const char *fingerprint, const char *checksum)
{
  if (checksum == NULL)
    return g_str_equal (self->trace, fingerprint);

  return self->checksum == NULL || g_str_equal (self->checksum, TRC_CHECKSUM_UNKNOWN) ||
         g_str_equal (self->checksum, checksum);
}

static char *
dup_optional (GKeyFile *file, const char *group, const char *key, GError **error)
{
  return g_key_file_has_key (file, group, key, NULL) ? trc_record_dup_text (file, group, key, error)
                                                     : NULL;
}

static gpointer
read_note (GKeyFile *file, const char *group, GError **error)
{
  g_autofree char *text = trc_record_dup_text (file, group, "text", error);
  g_autofree char *name = trc_record_dup_text (file, group, "trace-name", error);
  gint64 begin_ns =
      trc_record_get_number (file, group, "begin-ns", -TRC_TIME_LIMIT, TRC_TIME_LIMIT, error);
  gint64 end_ns = trc_record_get_number (file, group, "end-ns", begin_ns, TRC_TIME_LIMIT, error);
  g_autofree char *trace = trc_record_dup_text (file, group, "trace", error);
  g_autofree char *prefix = dup_optional (file, group, "prefix", error);
  g_autofree char *checksum = dup_optional (file, group, "checksum", error);

  if (*error != NULL)
    return NULL;

  if (*text == '\0')
    {
      g_set_error_literal (error, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_DAMAGED,
                           _ ("The note has no text"));
      return NULL;
    }

  if (strlen (trace) != TRC_FINGERPRINT_LENGTH ||
      strspn (trace, "0123456789abcdefABCDEF") != TRC_FINGERPRINT_LENGTH)
    {
      g_set_error (error, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_DAMAGED,
                   _ ("“%s” is not the fingerprint of a trace"), trace);
      return NULL;
    }

  return trc_note_dup (&(TrcNote){ trace, name, { begin_ns, end_ns }, text, prefix, checksum });
}

/* The fingerprint comes last: its length is known, so a note that is cut short is noticed. */
static void
write_note (gconstpointer record, GKeyFile *file, const char *group)
{
  const TrcNote *self = record;

  g_key_file_set_string (file, group, "text", self->text);
  g_key_file_set_int64 (file, group, "begin-ns", self->time.begin_ns);
  g_key_file_set_int64 (file, group, "end-ns", self->time.end_ns);
  g_key_file_set_string (file, group, "trace-name", self->trace_name);
  if (self->prefix != NULL)
    g_key_file_set_string (file, group, "prefix", self->prefix);
  if (self->checksum != NULL)
    g_key_file_set_string (file, group, "checksum", self->checksum);
  g_key_file_set_string (file, group, "trace", self->trace);
}

static int
compare_notes (gconstpointer data_a, gconstpointer data_b, gpointer user_data)
{
  const TrcNote *a = data_a, *b = data_b;
  int order = strcmp (a->trace, b->trace);

  if (order != 0)
    return order;
  if (a->time.begin_ns != b->time.begin_ns)
    return COMPARE (a->time.begin_ns, b->time.begin_ns);
  if (a->time.end_ns != b->time.end_ns)
    return COMPARE (a->time.end_ns, b->time.end_ns);

  return strcmp (a->text, b->text);
}

const TrcRecordKind trc_note_kind = {
  "Tracery Notes", "note", read_note, write_note, compare_notes, (GDestroyNotify) trc_note_unref,
};
