/* Templates, and the tables of names that earlier events fill. */

#include "ir/trc-field-text.h"
#include "model/rules/trc-story-private.h"

#define MAX_NAME_CHARS 400

typedef struct
{
  TrcStoryKey key;
  const char *name;
} Entry;

gint64
trc_story_get_match_key (TrcStory *self, const TrcField *field)
{
  g_autofree char *text = NULL;

  if (field == NULL || field->type == TRC_FIELD_SIGNED || field->type == TRC_FIELD_UNSIGNED)
    return trc_field_get_integer (field, 0);

  /* Equal texts are one string in the chunk, so its address can stand for any other value. */
  text = trc_field_to_line (field, G_MAXUINT16);
  return (gint64) (guintptr) g_string_chunk_insert_const (self->strings, text);
}

static TrcStoryKey
get_name_key (TrcStory *self, const char *table, const TrcField *field)
{
  return (TrcStoryKey){ self->tag->stream->trace,
                        g_string_chunk_insert_const (self->strings, table),
                        trc_story_get_process_key (self), trc_story_get_match_key (self, field) };
}

void
trc_story_tell_name (TrcStory *self, const TrcStep *step)
{
  const TrcField *field = trc_story_find_field (self, step->rule->values[TRC_KEY_MATCH]);
  Entry *entry;

  if (field == NULL)
    return;

  entry = trc_story_get_entry (self, self->names, get_name_key (self, step->rule->title, field),
                               sizeof *entry);
  entry->name = g_string_chunk_insert_const (
      self->strings, trc_story_expand (self, step, step->rule->values[TRC_KEY_NAME][0]));
}

/* Returns whether @table has a name for @field. */
static gboolean
append_looked_up (TrcStory *self, const TrcField *field, const char *table)
{
  TrcStoryKey key;
  const Entry *entry;

  if (g_str_equal (table, "symbol"))
    {
      g_string_append (self->text,
                       trc_story_find_symbol (self, (guint64) trc_field_get_integer (field, 0)));
      return TRUE;
    }

  if (strchr (table, ',') != NULL)
    {
      g_auto (GStrv) names = g_strsplit (table, ",", -1);
      guint64 index = (guint64) trc_field_get_integer (field, -1);

      if (index < g_strv_length (names))
        g_string_append (self->text, names[index]);
      return index < g_strv_length (names);
    }

  key = get_name_key (self, table, field);
  entry = g_hash_table_lookup (self->names, &key);
  if (entry != NULL)
    g_string_append (self->text, entry->name);
  return entry != NULL;
}

/* @inside is what stands between the braces, and is cut up. */
static void
append_placeholder (TrcStory *self, const TrcStep *step, char *inside)
{
  char *table = strchr (inside, '|');
  g_auto (GStrv) paths = NULL;
  g_autofree char *text = NULL;
  const TrcField *field;

  if (g_str_equal (inside, "*"))
    {
      g_string_append (self->text, step->stem != NULL ? step->stem : "");
      return;
    }

  if (table != NULL)
    *table++ = '\0';

  paths = g_strsplit (inside, ";", -1);
  field = trc_story_find_field (self, paths);
  if (field == NULL || (table != NULL && append_looked_up (self, field, table)))
    return;

  text = trc_field_to_line (field, MAX_NAME_CHARS);
  g_string_append (self->text, text);
}

const char *
trc_story_expand (TrcStory *self, const TrcStep *step, const char *template)
{
  const char *open, *close;

  g_string_truncate (self->text, 0);

  while ((open = strchr (template, '{')) != NULL && (close = strchr (open, '}')) != NULL)
    {
      g_autofree char *inside = g_strndup (open + 1, (gsize) (close - open - 1));

      g_string_append_len (self->text, template, open - template);
      append_placeholder (self, step, inside);
      template = close + 1;
    }

  g_string_append (self->text, template);
  return g_strchomp (self->text->str);
}
