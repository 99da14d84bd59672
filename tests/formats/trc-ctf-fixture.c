#include "trc-ctf-fixture.h"

#include <ftw.h>
#include <stdio.h>

#include "analysis/trc-listing.h"
#include "ir/trc-field-text.h"

TrcFolder *
trc_folder_new (void)
{
  TrcFolder *self = g_dir_make_tmp ("tracery-ctf-XXXXXX", NULL);

  assert_non_null (self);
  return self;
}

static int
remove_entry (const char *path, const struct stat *info, int type, struct FTW *position)
{
  return remove (path);
}

void
trc_folder_free (TrcFolder *self)
{
  nftw (self, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  g_free (self);
}

void
trc_folder_write (const TrcFolder *self, const char *name, const void *data, gssize size)
{
  g_autofree char *path = g_build_filename (self, name, NULL);
  g_autofree char *parent = g_path_get_dirname (path);

  assert_int_equal (g_mkdir_with_parents (parent, 0700), 0);

  /* Overwriting in place does not truncate in GLib 2.74. */
  remove (path);
  assert_true (g_file_set_contents_full (path, data, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

GByteArray *
trc_parse_bytes (const char *listing)
{
  GByteArray *bytes = g_byte_array_new ();
  gboolean is_text = FALSE;

  for (const char *at = listing; *at != '\0'; at++)
    {
      if (*at == '\'')
        is_text = !is_text;
      else if (is_text)
        g_byte_array_append (bytes, (const guint8 *) at, 1);
      else if (*at != ' ')
        {
          guint8 byte = g_ascii_xdigit_value (at[0]) * 16 + g_ascii_xdigit_value (at[1]);

          assert_true (g_ascii_isxdigit (at[0]) && g_ascii_isxdigit (at[1]));
          g_byte_array_append (bytes, &byte, 1);
          at++;
        }
    }

  return bytes;
}

void
trc_folder_write_bytes (const TrcFolder *self, const char *name, const char *listing)
{
  g_autoptr (GByteArray) bytes = trc_parse_bytes (listing);

  trc_folder_write (self, name, bytes->data, bytes->len);
}

char *
trc_ctf_expand_metadata (const char *metadata)
{
  char *text = g_strdup (metadata);

  return *text == '@' ? g_strdelimit (g_strdelimit (text, "'", '"'), "@", '\x1e') : text;
}

TrcDocument *
trc_ctf_load (const char *metadata, const char *listing, GError **error)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autofree char *text = trc_ctf_expand_metadata (metadata);

  trc_folder_write (folder, "metadata", text, -1);
  trc_folder_write_bytes (folder, "stream", listing);
  return trc_test_load (folder, error);
}

const TrcStore *
trc_ctf_get_store (TrcDocument *document)
{
  return trc_document_get_model (document)->marks.store;
}

static GArray *
list_events (TrcDocument *document)
{
  return trc_list_events (trc_document_get_model (document), TRC_SELECT_ALL, TRC_BY_TIME, NULL);
}

void
trc_ctf_read_event (TrcDocument *document, guint index, TrcEvent *event)
{
  g_autoptr (GArray) ids = list_events (document);

  assert_true (index < ids->len);
  trc_store_read_event (trc_ctf_get_store (document), g_array_index (ids, TrcEventId, index),
                        event);
}

char *
trc_ctf_describe_events (TrcDocument *document)
{
  g_autoptr (GArray) ids = list_events (document);
  GString *text = g_string_new (NULL);
  g_auto (TrcEvent) event = { 0 };

  for (guint i = 0; i < ids->len; i++)
    {
      g_autofree char *payload = NULL;

      trc_store_read_event (trc_ctf_get_store (document), g_array_index (ids, TrcEventId, i),
                            &event);
      g_string_append_printf (text, "%s%s", i > 0 ? "; " : "", event.signature->name->text);
      if (event.clock.time_ns != TRC_TIME_NONE)
        g_string_append_printf (text, "@%" G_GINT64_FORMAT, event.clock.time_ns);
      if (event.scopes[TRC_SCOPE_PAYLOAD] == NULL)
        continue;

      payload = trc_field_to_line (event.scopes[TRC_SCOPE_PAYLOAD], 1000);
      g_string_append_printf (text, " %s", payload);
    }

  return g_string_free (text, FALSE);
}
