#include "document/stored/trc-records.h"

#include <glib/gi18n.h>

#include "base/trc-key-file.h"
#include "base/trc-small-file.h"

#define MAX_FILE_MIB 64
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

G_DEFINE_QUARK (trc_records_error, trc_records_error)

GTree *
trc_records_new (const TrcRecordKind *kind)
{
  return g_tree_new_full (kind->compare, NULL, kind->unref, NULL);
}

void
trc_records_put_change (GTree *changes, gconstpointer record, gboolean removes)
{
  gpointer held = g_atomic_rc_box_acquire ((gpointer) record);

  g_tree_replace (changes, held, removes ? NULL : held);
}

void
trc_records_put (GTree *records, gconstpointer record)
{
  trc_records_put_change (records, record, FALSE);
}

void
trc_records_apply (GTree *records, GTree *changes)
{
  trc_records_foreach (node, changes)
    {
      if (g_tree_node_value (node) != NULL)
        trc_records_put (records, g_tree_node_key (node));
      else
        g_tree_remove (records, g_tree_node_key (node));
    }
}

char *
trc_record_dup_text (GKeyFile *file, const char *group, const char *key, GError **error)
{
  char *text = *error == NULL && trc_key_file_check_end (file, group, key, error)
                   ? g_key_file_get_string (file, group, key, error)
                   : NULL;

  /* After an invalid escape, GLib gives both a text and an error. */
  if (*error != NULL)
    g_clear_pointer (&text, g_free);

  return text != NULL ? g_strchomp (text) : NULL;
}

gint64
trc_record_get_number (GKeyFile *file,
                       const char *group,
                       const char *key,
                       gint64 least,
                       gint64 greatest,
                       GError **error)
{
  g_autofree char *text = trc_record_dup_text (file, group, key, error);
  gint64 number = 0;

  if (*error == NULL)
    g_ascii_string_to_signed (text, 10, least, greatest, &number, error);

  return number;
}

/* The lines of one group, with any comments before the first. */
typedef struct
{
  const char *begin;
  const char *end;
  guint line;
  guint n_lines;
} Stretch;

static gboolean
next_stretch (Stretch *self, const char *limit)
{
  gboolean has_group = FALSE;

  *self = (Stretch){ self->end, self->end, self->line + self->n_lines };

  while (self->end < limit)
    {
      const char *first = self->end;
      const char *newline = memchr (first, '\n', (gsize) (limit - first));

      while (first + 1 < limit && (*first == ' ' || *first == '\t'))
        first++;
      if (*first == '[' && has_group)
        break;

      has_group |= *first == '[';
      self->end = newline != NULL ? newline + 1 : limit;
      self->n_lines++;
    }

  return self->end > self->begin;
}

/* Returns the name of its group. */
static char *
load_stretch (const Stretch *self, GKeyFile *file, GError **error)
{
  gsize length = (gsize) (self->end - self->begin);

  if (!g_utf8_validate_len (self->begin, length, NULL))
    {
      g_set_error_literal (error, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_DAMAGED,
                           _ ("The text is not UTF-8"));
      return NULL;
    }

  return g_key_file_load_from_data (file, self->begin, length, G_KEY_FILE_NONE, error)
             ? g_key_file_get_start_group (file)
             : NULL;
}

static gboolean
check_heading (const TrcRecordKind *kind, const Stretch *stretch, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GError) fault = NULL;
  g_autofree char *group = load_stretch (stretch, file, &fault);
  gint64 version = trc_record_get_number (file, kind->heading, "version", 1, G_MAXINT64, &fault);

  if (fault != NULL && g_strcmp0 (group, kind->heading) == 0)
    g_set_error (error, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_FOREIGN,
                 /* Translators: "it" is a file; %s is the reason. */
                 _ ("Its version cannot be read: %s"), fault->message);
  else if (fault != NULL)
    g_set_error (error, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_FOREIGN,
                 /* Translators: "it" is a file; %s is a heading in it. */
                 _ ("It must begin with [%s], and be UTF-8 with lines that end in LF or CRLF"),
                 kind->heading);
  else if (version > TRC_RECORDS_VERSION)
    g_set_error_literal (error, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_NEWER,
                         _ ("It was written by a newer version of Tracery"));

  return fault == NULL && version <= TRC_RECORDS_VERSION;
}

static void
read_stretch (const TrcRecordKind *kind, const Stretch *stretch, GTree *records, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autofree char *group = load_stretch (stretch, file, error);
  gpointer record;

  if (group == NULL)
    return;

  /* Files that were joined have a heading each. */
  if (g_str_equal (group, kind->heading))
    check_heading (kind, stretch, error);
  else if ((record = kind->read (file, group, error)) != NULL)
    g_tree_replace (records, record, record);
}

GTree *
trc_records_parse (const TrcRecordKind *kind, const char *text, gsize length, GError **error)
{
  gsize mark_length = strlen (BYTE_ORDER_MARK);
  gboolean has_mark = length >= mark_length && memcmp (text, BYTE_ORDER_MARK, mark_length) == 0;
  Stretch stretch = { .end = text + (has_mark ? mark_length : 0), .line = 1 };
  GTree *records = trc_records_new (kind);
  g_autofree char *first_fault = NULL;
  guint n_faults = 0, first_line = 0;

  next_stretch (&stretch, text + length);
  if (!check_heading (kind, &stretch, error))
    return records;

  while (next_stretch (&stretch, text + length))
    {
      g_autoptr (GError) fault = NULL;

      read_stretch (kind, &stretch, records, &fault);
      if (fault != NULL && n_faults++ == 0)
        {
          first_fault = g_utf8_make_valid (fault->message, -1);
          first_line = stretch.line;
        }
    }

  if (n_faults > 0)
    g_set_error (error, TRC_RECORDS_ERROR, TRC_RECORDS_ERROR_DAMAGED,
                 /* Translators: a count, the number of a line, and the reason. */
                 ngettext ("%'u entry cannot be read, at line %u: %s",
                           "%'u entries cannot be read, the first at line %u: %s", n_faults),
                 n_faults, first_line, first_fault);

  return records;
}

GTree *
trc_records_load (const TrcRecordKind *kind, GFile *file, GCancellable *cancellable, GError **error)
{
  gsize length;
  g_autofree char *text = trc_read_small_file (file, MAX_FILE_MIB, &length, cancellable, error);

  return text != NULL ? trc_records_parse (kind, text, length, error) : NULL;
}

GBytes *
trc_records_serialize (const TrcRecordKind *kind, GTree *records)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  guint number = 0;
  gsize length;
  char *text;

  g_key_file_set_integer (file, kind->heading, "version", TRC_RECORDS_VERSION);

  trc_records_foreach (node, records)
    {
      g_autofree char *group = g_strdup_printf ("%s %u", kind->group, ++number);

      kind->write (g_tree_node_key (node), file, group);
    }

  text = g_key_file_to_data (file, &length, NULL);
  return g_bytes_new_take (text, length);
}
