#include "model/rules/trc-template.h"

#include "ir/trc-field-text.h"
#include "model/rules/trc-pass.h"
#include "model/rules/trc-rule-field.h"
#include "model/rules/trc-system-calls.h"

#define MAX_NAME_CHARS 400

/* A table of names may refer to itself, and its names would then double with each event. */
#define MAX_EXPANSION_BYTES 4096

typedef enum
{
  SHOW_VALUE,
  SHOW_SYMBOL,
  SHOW_CHOICE,
  SHOW_NAME,
  SHOW_MILLISECONDS,
  SHOW_FOLDER,
} Showing;

/* A piece of text and the placeholder after it, which the last part lacks. */
struct _TrcTemplate
{
  TrcTemplate *next;
  const char *text;
  gsize length;

  char **paths; /* NULL for the stem. */
  Showing showing;
  char **choices;
  gint64 title;            /* Of a table of names. */
  gint64 second_title;     /* Of the table that is tried next, or 0. */
  gboolean is_system_call; /* The names of the architecture are tried last. */
};

/* It holds one byte more than the limit, which shows whether the limit falls inside a character. */
typedef struct
{
  gsize length;
  char bytes[MAX_EXPANSION_BYTES + 1];
} Expansion;

/* @inside is what stands between the braces, and is cut up. */
static void
parse_placeholder (TrcTemplate *part, char *inside)
{
  char *table = strchr (inside, '|');

  if (g_str_equal (inside, "*"))
    return;

  if (table != NULL)
    {
      char *second = strchr (table + 1, '|');

      *table++ = '\0';
      part->is_system_call = g_str_equal (second != NULL ? second + 1 : table, ":syscall");
      if (second != NULL)
        {
          *second++ = '\0';
          part->second_title = trc_hash_title (second);
        }

      part->showing = g_str_equal (table, "symbol")    ? SHOW_SYMBOL
                      : g_str_equal (table, ":ms")     ? SHOW_MILLISECONDS
                      : g_str_equal (table, ":folder") ? SHOW_FOLDER
                      : strchr (table, ',') != NULL    ? SHOW_CHOICE
                                                       : SHOW_NAME;
      part->choices = g_strsplit (table, ",", -1);
      part->title = trc_hash_title (table);
    }

  part->paths = g_strsplit (inside, ";", -1);
}

TrcTemplate *
trc_template_new (const char *text)
{
  TrcTemplate *first = g_new (TrcTemplate, 1), *part = first;
  const char *open, *close;

  while ((open = strchr (text, '{')) != NULL && (close = strchr (open, '}')) != NULL)
    {
      g_autofree char *inside = g_strndup (open + 1, (gsize) (close - open - 1));

      *part = (TrcTemplate){ g_new (TrcTemplate, 1), text, (gsize) (open - text) };
      parse_placeholder (part, inside);
      part = part->next;
      text = close + 1;
    }

  *part = (TrcTemplate){ NULL, text, strlen (text) };
  return first;
}

void
trc_template_free (TrcTemplate *self)
{
  while (self != NULL)
    {
      g_autofree TrcTemplate *part = self;

      self = part->next;
      g_strfreev (part->paths);
      g_strfreev (part->choices);
    }
}

void
trc_template_list_fields (const TrcTemplate *self, GPtrArray *lists)
{
  for (const TrcTemplate *part = self; part != NULL; part = part->next)
    if (part->paths != NULL)
      g_ptr_array_add (lists, part->paths);
}

static void
append (Expansion *self, const char *text, gsize length)
{
  length = MIN (length, sizeof self->bytes - self->length);
  memcpy (self->bytes + self->length, text, length);
  self->length += length;
}

/* Returns NULL if the placeholder has no name for @field. */
static const char *
find_name (const TrcTemplate *part, const TrcField *field, TrcNameTable *names, const TrcMoment *at)
{
  const char *name;
  guint64 index;

  switch (part->showing)
    {
    case SHOW_SYMBOL:
      return trc_name_table_find_symbol (names, at, (guint64) trc_field_get_integer (field, 0));
    case SHOW_CHOICE:
      index = (guint64) trc_field_get_integer (field, -1);
      return index < g_strv_length (part->choices) ? part->choices[index] : NULL;
    case SHOW_NAME:
      name = trc_name_table_find (names, at, part->title, trc_field_to_match_key (field));
      if (name == NULL && part->is_system_call)
        return trc_find_system_call (at->signature->stream, trc_field_get_integer (field, -1));
      return name != NULL || part->second_title == 0
                 ? name
                 : trc_name_table_find (names, at, part->second_title,
                                        trc_field_to_match_key (field));
    default:
      return NULL;
    }
}

static char *
dup_value (const TrcTemplate *part, const TrcField *field)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *line = NULL;

  if (part->showing == SHOW_MILLISECONDS && trc_field_is_number (field))
    return g_strconcat (
        g_ascii_formatd (digits, sizeof digits, "%g", trc_field_get_real (field) / 1e6), " ms",
        NULL);

  line = trc_field_to_line (field, MAX_NAME_CHARS);
  return part->showing == SHOW_FOLDER && !g_str_has_suffix (line, "/")
             ? g_strconcat (line, "/", NULL)
             : g_steal_pointer (&line);
}

const char *
trc_template_expand (const TrcTemplate *self,
                     const char *stem,
                     const TrcEvent *event,
                     TrcNameTable *names,
                     const TrcMoment *at,
                     TrcArena *arena)
{
  Expansion out;

  out.length = 0;
  for (const TrcTemplate *part = self; part != NULL && out.length <= MAX_EXPANSION_BYTES;
       part = part->next)
    {
      const TrcField *field =
          part->paths != NULL ? trc_find_first_field (event, part->paths) : NULL;
      const char *name = field != NULL ? find_name (part, field, names, at) : NULL;
      g_autofree char *value = NULL;

      if (field != NULL && name == NULL)
        name = value = dup_value (part, field);
      else if (part->paths == NULL && part->next != NULL)
        name = stem;

      append (&out, part->text, part->length);
      if (name != NULL)
        append (&out, name, strlen (name));
    }

  if (out.length > MAX_EXPANSION_BYTES)
    {
      const char *cut = g_utf8_find_prev_char (out.bytes, out.bytes + out.length);

      out.length = cut != NULL ? (gsize) (cut - out.bytes) : 0;
    }

  while (out.length > 0 && g_ascii_isspace (out.bytes[out.length - 1]))
    out.length--;
  return trc_pass_keep_text (arena, out.bytes, out.length);
}
