/* Turns the events of the metadata channel into markers. Damage is passed over in silence here,
 * because the scan reads the same files and reports it. */

#include "formats/ltt/trc-ltt-private.h"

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
} Declaration;

/* A marker's id and format are separate events, which may be in the files of different CPUs. */
typedef struct
{
  TrcLttSource *source;
  GArray *declarations;
  GHashTable *formats; /* By "channel.marker". */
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
  gpointer key = GUINT_TO_POINTER (declaration->id);
  TrcEventClass *event_class;

  if (g_hash_table_contains (channel->markers, key))
    return;

  event_class = trc_stream_class_add_event_class (channel->stream_class, declaration->id,
                                                  declaration->name, TRC_LOG_LEVEL_NONE);
  g_hash_table_insert (channel->markers, key,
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

static void
note_definition (Definitions *self, TrcLttEvent *event)
{
  TrcLttCursor *payload = &event->payload;
  g_autofree char *channel_name = dup_string (payload);
  g_autofree char *marker_name = dup_string (payload);
  Declaration declaration = { .channel =
                                  g_hash_table_lookup (self->source->channels, channel_name) };

  if (declaration.channel == NULL)
    return;

  declaration.name = g_strconcat (channel_name, ".", marker_name, NULL);
  if (event->id == CORE_MARKER_FORMAT)
    {
      g_hash_table_insert (self->formats, declaration.name, dup_string (payload));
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
      if (trc_ltt_event_read (&event, &buffer.events, file->channel->markers) == TRC_LTT_EVENT_OK)
        note_definition (self, &event);
}

void
trc_ltt_define_markers (TrcLttSource *self, guint metadata_alignment)
{
  g_autoptr (GArray) declarations = g_array_new (FALSE, FALSE, sizeof (Declaration));
  g_autoptr (GHashTable) formats = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  g_array_set_clear_func (declarations, clear_declaration);
  add_core_markers (g_hash_table_lookup (self->channels, TRC_LTT_METADATA), metadata_alignment);

  for (guint i = 0; i < self->files->len; i++)
    {
      const TrcLttFile *file = self->files->pdata[i];

      if (file->channel->is_metadata)
        read_definitions (&(Definitions){ self, declarations, formats }, file);
    }

  for (guint i = 0; i < declarations->len; i++)
    {
      const Declaration *declaration = &g_array_index (declarations, Declaration, i);

      add_marker (declaration, g_hash_table_lookup (formats, declaration->name));
    }
}
