#include "analysis/events/trc-embedded-files.h"

#include "analysis/events/trc-event-kinds.h"
#include "analysis/events/trc-field-words.h"
#include "base/trc-controls.h"
#include "base/trc-inflate.h"

static void
free_file (gpointer data)
{
  TrcEmbeddedFile *self = data;

  g_free (self->path);
  g_array_unref (self->parts);
  g_free (self);
}

static guint
hash_file (gconstpointer file)
{
  return g_str_hash (((const TrcEmbeddedFile *) file)->path);
}

static gboolean
files_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcEmbeddedFile *a = data_a, *b = data_b;

  return a->trace == b->trace && g_str_equal (a->path, b->path);
}

static int
compare_files (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(TrcEmbeddedFile *const *) a)->path, (*(TrcEmbeddedFile *const *) b)->path);
}

static const TrcField *
find_data (const TrcEvent *part)
{
  const TrcField *data = trc_event_find_field (part, "data");

  return data != NULL && data->type == TRC_FIELD_BLOB ? data : NULL;
}

GPtrArray *
trc_list_embedded_files (const TrcModel *model, GCancellable *cancellable)
{
  g_autoptr (GArray) parts = trc_list_events_of_kind (
      model, TRC_SELECT_ALL, &(TrcEventKind){ TRC_TOPIC_FILES, "" }, cancellable);
  g_autoptr (GHashTable) known = g_hash_table_new (hash_file, files_equal);
  GPtrArray *files = g_ptr_array_new_with_free_func (free_file);
  g_auto (TrcEvent) part = { 0 };

  for (guint i = 0; i < parts->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TrcEventId id = g_array_index (parts, TrcEventId, i);
      const TrcField *is_last;
      TrcEmbeddedFile key, *file;

      trc_store_read_event (model->marks.store, id, &part);
      key = (TrcEmbeddedFile){ part.signature->track->trace,
                               (char *) trc_field_get_string (trc_event_find_field (&part, "path"),
                                                              "") };
      file = g_hash_table_lookup (known, &key);
      if (file == NULL)
        {
          file = g_memdup2 (&key, sizeof key);
          file->path = g_strdup (key.path);
          file->parts = g_array_new (FALSE, FALSE, sizeof (TrcEventId));
          g_hash_table_add (known, file);
          g_ptr_array_add (files, file);
        }

      is_last = trc_event_find_field (&part, "is_last");
      g_array_append_val (file->parts, id);
      file->size += find_data (&part) != NULL ? find_data (&part)->length : 0;
      file->is_whole = is_last == NULL || is_last->type != TRC_FIELD_BOOLEAN || is_last->boolean;
    }

  g_ptr_array_sort (files, compare_files);
  return files;
}

static GBytes *
join (const TrcEmbeddedFile *self, const TrcStore *store, gsize limit, GCancellable *cancellable)
{
  GByteArray *bytes = g_byte_array_new ();
  g_auto (TrcEvent) part = { 0 };

  for (guint i = 0;
       i < self->parts->len && bytes->len <= limit && !g_cancellable_is_cancelled (cancellable);
       i++)
    {
      trc_store_read_event (store, g_array_index (self->parts, TrcEventId, i), &part);
      if (find_data (&part) != NULL)
        g_byte_array_append (bytes, find_data (&part)->blob, find_data (&part)->length);
    }

  return g_byte_array_free_to_bytes (bytes);
}

/* A long line is broken, since a text view lays each out as a whole. */
static char *
make_text (const char *data, gsize size)
{
  g_autofree char *valid = g_utf8_make_valid (size > 0 ? data : "", (gssize) size);
  GString *text = g_string_sized_new (size);
  guint column = 0;

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      if (c == '\r' && at[1] == '\n')
        continue;

      column = c == '\n' ? 0 : column + 1;
      if (column > TRC_MAX_SHOWN_LINE)
        {
          g_string_append_c (text, '\n');
          column = 1;
        }

      g_string_append_unichar (text, c != '\n' && c != '\t' && trc_measure_control (at) > 0
                                         ? trc_picture_control (c)
                                         : c);
    }

  return g_string_free (text, FALSE);
}

static void
set_text (TrcFileContents *self, GBytes *bytes)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);

  if (!trc_is_text (data, MIN (size, TRC_MAX_SHOWN_SIZE)))
    return;

  self->text = make_text ((const char *) data, MIN (size, TRC_MAX_SHOWN_SIZE));
  self->is_shortened = size > TRC_MAX_SHOWN_SIZE;
}

static void
unpack (TrcFileContents *self, GBytes *stored, GCancellable *cancellable)
{
  TrcInflation inflation = { trc_find_compression (stored), g_bytes_get_data (stored, NULL),
                             g_bytes_get_size (stored) };
  g_autoptr (GBytes) unpacked = trc_inflate_to_memory (
      &inflation, MIN (TRC_MAX_EMBEDDED_SIZE, trc_get_memory_inflation_limit (inflation.size)),
      cancellable);

  set_text (self, unpacked);
  if (self->state != TRC_CONTENTS_WHOLE)
    return;

  if (inflation.outcome == TRC_INFLATED_WHOLE)
    {
      g_bytes_unref (self->bytes);
      self->bytes = g_steal_pointer (&unpacked);
      self->name[trc_measure_uncompressed_name (self->name)] = '\0';
    }
  else if (inflation.outcome == TRC_INFLATED_CUT || inflation.outcome == TRC_INFLATED_DAMAGED)
    self->state = TRC_CONTENTS_DAMAGED;
  else
    self->state = TRC_CONTENTS_TOO_LARGE;
}

TrcFileContents *
trc_embedded_file_read (const TrcEmbeddedFile *self,
                        const TrcStore *store,
                        GCancellable *cancellable)
{
  gboolean fits = self->size <= TRC_MAX_EMBEDDED_SIZE;
  g_autoptr (GBytes) stored =
      join (self, store, fits ? TRC_MAX_EMBEDDED_SIZE : TRC_MAX_SHOWN_SIZE, cancellable);
  TrcFileContents *contents = g_new0 (TrcFileContents, 1);

  contents->name = g_path_get_basename (self->path);
  contents->bytes = fits ? g_bytes_ref (stored) : NULL;
  if (!fits)
    contents->state = TRC_CONTENTS_TOO_LARGE;
  else if (!self->is_whole || g_bytes_get_size (stored) != self->size)
    contents->state = TRC_CONTENTS_CUT;

  if (trc_find_compression (stored) != TRC_UNCOMPRESSED)
    unpack (contents, stored, cancellable);
  else
    set_text (contents, stored);

  return contents;
}

void
trc_file_contents_free (TrcFileContents *self)
{
  g_free (self->text);
  g_free (self->name);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  g_free (self);
}
