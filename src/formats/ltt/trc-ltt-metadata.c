/* Turns the events of the metadata channel into markers. Damage is passed over in silence here,
 * because the scan reads the same files and reports it. */

#include <glib/gi18n.h>

#include "formats/ltt/trc-ltt-private.h"

/* Many markers can share one format, and each has its own classes. */
#define MAX_MARKERS 10000
#define MAX_FIELDS 256
#define MAX_TEXT_LENGTH 4096
#define MAX_FIELDS_IN_ALL 200000

enum
{
  CORE_MARKER_ID,
  CORE_MARKER_FORMAT,
};

typedef struct
{
  TrcLttChannel *channel;
  char *name;
  guint id;
  TrcLttAbi abi;
  const TrcLttFile *file;
  gsize offset;
} Declaration;

/* A marker's id and format are separate events, which may be in the files of different CPUs. */
typedef struct
{
  TrcLttSource *source;
  GArray *declarations;
  GHashTable *formats; /* By "channel.marker". */
  TrcProblems *problems;
} Definitions;

static void
clear_declaration (gpointer data)
{
  g_free (((Declaration *) data)->name);
}

static void
add_marker (const Declaration *declaration, const char *format)
{
  TrcLttChannel *channel = declaration->channel;
  TrcEventClass *event_class;

  event_class = trc_stream_class_add_event_class (channel->stream_class, declaration->id,
                                                  declaration->name, TRC_LOG_LEVEL_NONE);
  g_hash_table_insert (channel->markers, GUINT_TO_POINTER (declaration->id),
                       trc_ltt_marker_new (event_class, &declaration->abi, format));
}

static void
add_core_markers (TrcLttChannel *channel, guint alignment)
{
  TrcLttAbi abi = { .alignment = (guint8) alignment };

  add_marker (&(Declaration){ channel, (char *) "metadata.core_marker_id", CORE_MARKER_ID, abi },
              "channel %s name %s event_id %hu int %hhu long %hhu pointer %hhu size_t %hhu "
              "alignment %hhu");
  add_marker (
      &(Declaration){ channel, (char *) "metadata.core_marker_format", CORE_MARKER_FORMAT, abi },
      "channel %s name %s format %s");
}

static char *
dup_string (TrcLttCursor *cursor)
{
  gsize length;
  const char *text = trc_ltt_cursor_read_string (cursor, &length);

  return g_utf8_make_valid (text, (gssize) length);
}

/* Returns whether @amount is past @limit, which @complaint then names. */
static gboolean
exceeds (Definitions *self,
         const Declaration *declaration,
         gsize amount,
         guint limit,
         const char *complaint)
{
  g_autofree char *description = amount > limit ? g_strdup_printf (complaint, limit) : NULL;

  if (description != NULL)
    trc_problems_add (self->problems, declaration->file->name, description, declaration->offset, 0);

  return description != NULL;
}

static gboolean
is_too_long (Definitions *self, const Declaration *declaration, const char *text)
{
  return exceeds (self, declaration, strlen (text), MAX_TEXT_LENGTH,
                  /* Translators: a marker is a type of event in LTT. */
                  ngettext ("The name or format of a marker is longer than the limit of %'u byte",
                            "The name or format of a marker is longer than the limit of %'u bytes",
                            MAX_TEXT_LENGTH));
}

static void
note_format (Definitions *self, const Declaration *declaration, char *name, TrcLttCursor *payload)
{
  char *format = dup_string (payload);

  if (is_too_long (self, declaration, format) ||
      exceeds (self, declaration, trc_ltt_count_conversions (format), MAX_FIELDS,
               _ ("A marker has more fields than the limit of %'u")))
    g_clear_pointer (&format, g_free);

  g_hash_table_insert (self->formats, name, format);
}

static void
note_definition (Definitions *self, TrcLttEvent *event, const TrcLttFile *file, gsize offset)
{
  TrcLttCursor *payload = &event->payload;
  g_autofree char *channel_name = dup_string (payload);
  g_autofree char *marker_name = dup_string (payload);
  Declaration declaration = { g_hash_table_lookup (self->source->channels, channel_name),
                              .file = file, .offset = offset };

  if (declaration.channel == NULL || is_too_long (self, &declaration, marker_name))
    return;

  declaration.name = g_strconcat (channel_name, ".", marker_name, NULL);
  if (event->id == CORE_MARKER_FORMAT)
    {
      note_format (self, &declaration, declaration.name, payload);
      return;
    }

  declaration.id = (guint) trc_ltt_cursor_read (payload, 2);
  declaration.abi.int_size = (guint8) trc_ltt_cursor_read (payload, 1);
  declaration.abi.long_size = (guint8) trc_ltt_cursor_read (payload, 1);
  declaration.abi.pointer_size = (guint8) trc_ltt_cursor_read (payload, 1);
  declaration.abi.size_t_size = (guint8) trc_ltt_cursor_read (payload, 1);
  declaration.abi.alignment = (guint8) trc_ltt_cursor_read (payload, 1);
  g_array_append_val (self->declarations, declaration);
}

static void
read_definitions (Definitions *self, const TrcLttFile *file)
{
  TrcLttBuffer buffer;
  TrcLttEvent event;

  for (gsize offset = 0; trc_ltt_buffer_find (&buffer, file->bytes, offset);
       offset = trc_ltt_buffer_get_end (&buffer))
    while (buffer.events.position < buffer.events.end)
      {
        gsize at = buffer.offset + buffer.events.position;

        if (trc_ltt_event_read (&event, &buffer.events, file->channel->markers) == TRC_LTT_EVENT_OK)
          note_definition (self, &event, file, at);
      }
}

static void
add_declared_markers (Definitions *self)
{
  gsize n_markers = 0, n_fields = 0;

  for (guint i = 0; i < self->declarations->len; i++)
    {
      const Declaration *declaration = &g_array_index (self->declarations, Declaration, i);
      const char *format = g_hash_table_lookup (self->formats, declaration->name);

      if (g_hash_table_contains (declaration->channel->markers, GUINT_TO_POINTER (declaration->id)))
        continue;

      n_fields += format != NULL ? trc_ltt_count_conversions (format) : 0;
      if (exceeds (self, declaration, ++n_markers, MAX_MARKERS,
                   _ ("There are more markers than the limit of %'u")) ||
          exceeds (self, declaration, n_fields, MAX_FIELDS_IN_ALL,
                   _ ("The markers have more fields than the limit of %'u")))
        return;

      add_marker (declaration, format);
    }
}

void
trc_ltt_define_markers (TrcLttSource *self, guint metadata_alignment, TrcProblems *problems)
{
  g_autoptr (GArray) declarations = g_array_new (FALSE, FALSE, sizeof (Declaration));
  g_autoptr (GHashTable) formats = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  Definitions definitions = { self, declarations, formats, problems };

  g_array_set_clear_func (declarations, clear_declaration);
  add_core_markers (g_hash_table_lookup (self->channels, TRC_LTT_METADATA), metadata_alignment);

  for (guint i = 0; i < self->files->len; i++)
    {
      const TrcLttFile *file = self->files->pdata[i];

      if (file->channel->is_metadata)
        read_definitions (&definitions, file);
    }

  add_declared_markers (&definitions);
}
