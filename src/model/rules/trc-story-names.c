/* Templates, and the tables of names that earlier events fill. */

#include "ir/trc-field-text.h"
#include "model/rules/trc-story-private.h"

#define MAX_NAME_CHARS 400

/* A table of names may refer to itself, and would then double with each event. */
#define MAX_EXPANSION_BYTES 4096

typedef struct
{
  TrcStoryKey key;
  const char *name;
} Entry;

/* A piece of text and the placeholder after it, which the last part lacks. */
struct _TrcTemplate
{
  const TrcTemplate *next;
  const char *text;
  gsize length;
  char *const *paths; /* NULL for the stem. */

  /* How the field is turned into a name, if it is. */
  gboolean is_symbol;
  const char *table;
  char *const *choices;
};

typedef struct
{
  TrcStoryKey key;
  const TrcTemplate *template;
} ParsedTemplate;

static char *const *
split (TrcStory *self, const char *text, const char *separator)
{
  g_auto (GStrv) words = g_strsplit (text, separator, -1);
  char **kept = trc_arena_alloc (&self->arena, (g_strv_length (words) + 1) * sizeof *kept);

  for (guint i = 0; words[i] != NULL; i++)
    kept[i] = g_string_chunk_insert_const (self->strings, words[i]);

  return kept;
}

/* @inside is what stands between the braces, and is cut up. */
static void
parse_placeholder (TrcStory *self, TrcTemplate *part, char *inside)
{
  char *table = strchr (inside, '|');

  if (g_str_equal (inside, "*"))
    return;

  if (table != NULL)
    {
      *table++ = '\0';
      if (g_str_equal (table, "symbol"))
        part->is_symbol = TRUE;
      else if (strchr (table, ',') != NULL)
        part->choices = split (self, table, ",");
      else
        part->table = g_string_chunk_insert_const (self->strings, table);
    }

  part->paths = split (self, inside, ";");
}

static const TrcTemplate *
parse_template (TrcStory *self, const char *text)
{
  TrcTemplate *first = trc_arena_alloc (&self->arena, sizeof *first), *part = first;
  const char *open, *close;

  while ((open = strchr (text, '{')) != NULL && (close = strchr (open, '}')) != NULL)
    {
      g_autofree char *inside = g_strndup (open + 1, (gsize) (close - open - 1));
      TrcTemplate *next = trc_arena_alloc (&self->arena, sizeof *next);

      *part = (TrcTemplate){ next, text, (gsize) (open - text) };
      parse_placeholder (self, part, inside);
      part = next;
      text = close + 1;
    }

  *part = (TrcTemplate){ NULL, text, strlen (text) };
  return first;
}

const TrcTemplate *
trc_story_get_template (TrcStory *self, const TrcRule *rule, TrcRuleKey key)
{
  ParsedTemplate *parsed;

  if (rule->values[key] == NULL)
    return NULL;

  parsed = trc_story_get_entry (self, self->templates, (TrcStoryKey){ rule->values[key] },
                                sizeof *parsed);
  if (parsed->template == NULL)
    parsed->template = parse_template (self, rule->values[key][0]);
  return parsed->template;
}

void
trc_template_list_needs (const TrcTemplate *template, GPtrArray *needs)
{
  for (const TrcTemplate *part = template; part != NULL; part = part->next)
    if (part->paths != NULL)
      g_ptr_array_add (needs, (gpointer) part->paths);
}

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

/* @table is interned. */
static TrcStoryKey
get_name_key (TrcStory *self, const char *table, const TrcField *field)
{
  return (TrcStoryKey){ self->signature->stream->trace, table, trc_story_get_process_key (self),
                        trc_story_get_match_key (self, field) };
}

void
trc_story_tell_name (TrcStory *self, const TrcStep *step)
{
  const TrcField *field = trc_story_find_field (self, step->rule->values[TRC_KEY_MATCH]);
  Entry *entry;

  if (field == NULL)
    return;

  entry = trc_story_get_entry (
      self, self->names,
      get_name_key (self, g_string_chunk_insert_const (self->strings, step->rule->title), field),
      sizeof *entry);
  entry->name =
      g_string_chunk_insert_const (self->strings, trc_story_expand (self, step, step->name));
}

/* Returns NULL if the placeholder has no name for @field. */
static const char *
look_up_name (TrcStory *self, const TrcTemplate *part, const TrcField *field)
{
  const Entry *entry;

  if (part->is_symbol)
    return trc_story_find_symbol (self, (guint64) trc_field_get_integer (field, 0));

  if (part->choices != NULL)
    {
      guint64 index = (guint64) trc_field_get_integer (field, -1);

      return index < g_strv_length ((char **) part->choices) ? part->choices[index] : NULL;
    }

  entry = part->table != NULL
              ? trc_story_find_entry (self->names, get_name_key (self, part->table, field))
              : NULL;
  return entry != NULL ? entry->name : NULL;
}

static void
append_placeholder (TrcStory *self, const TrcStep *step, const TrcTemplate *part)
{
  const TrcField *field = trc_story_find_field (self, part->paths);
  const char *name = field != NULL ? look_up_name (self, part, field) : NULL;
  g_autofree char *text =
      field != NULL && name == NULL ? trc_field_to_line (field, MAX_NAME_CHARS) : NULL;

  if (part->paths == NULL)
    name = step->stem;
  if (name != NULL || text != NULL)
    g_string_append (self->text, name != NULL ? name : text);
}

const char *
trc_story_expand (TrcStory *self, const TrcStep *step, const TrcTemplate *template)
{
  g_string_truncate (self->text, 0);

  for (const TrcTemplate *part = template; part != NULL && self->text->len <= MAX_EXPANSION_BYTES;
       part = part->next)
    {
      g_string_append_len (self->text, part->text, (gssize) part->length);
      if (part->next != NULL)
        append_placeholder (self, step, part);
    }

  if (self->text->len > MAX_EXPANSION_BYTES)
    {
      const char *cut =
          g_utf8_find_prev_char (self->text->str, self->text->str + MAX_EXPANSION_BYTES + 1);

      g_string_truncate (self->text, cut != NULL ? (gsize) (cut - self->text->str) : 0);
    }

  return g_strchomp (self->text->str);
}
