/* The assignments in TSDL's braces, and the words that their values may be. */

#include <glib/gi18n.h>

#include "formats/ctf/trc-tsdl-private.h"

typedef struct
{
  const char *spelling;
  guint meaning;
} Choice;

const char *
trc_tsdl_take_path (TrcTsdlParser *self)
{
  g_autoptr (GString) path = g_string_new (NULL);

  trc_tsdl_take_text (&self->lexer, path);
  while (trc_tsdl_accept (&self->lexer, "."))
    trc_tsdl_take_text (&self->lexer, g_string_append_c (path, '.'));

  return trc_ctf_layout_keep (self->layout, path->str, -1);
}

gboolean
trc_tsdl_next_setting (TrcTsdlParser *self, TrcTsdlSetting *setting)
{
  TrcTsdlLexer *lexer = &self->lexer;

  do
    if (!trc_tsdl_continues_block (lexer))
      return FALSE;
  while (trc_tsdl_accept_declaration (self));

  *setting = (TrcTsdlSetting){ .offset = lexer->offset };
  setting->name = trc_tsdl_take_path (self);

  if (trc_tsdl_accept (lexer, ":="))
    setting->type = trc_tsdl_take_type (self);
  else
    {
      trc_tsdl_expect (lexer, "=");
      if (lexer->kind == TRC_TSDL_WORD || lexer->kind == TRC_TSDL_STRING)
        setting->text = trc_tsdl_take_path (self);
      else
        setting->number = trc_tsdl_take_number (lexer, &setting->is_negative);
    }

  trc_tsdl_expect (lexer, ";");
  return lexer->input->error == NULL;
}

static void
refuse (TrcTsdlParser *self, const TrcTsdlSetting *setting)
{
  trc_parse_fail (self->lexer.input, setting->offset, _ ("“%s” cannot have this value"),
                  setting->name);
}

gint64
trc_tsdl_get_signed (TrcTsdlParser *self, const TrcTsdlSetting *setting)
{
  if (setting->text != NULL || setting->type != NULL)
    refuse (self, setting);

  return (gint64) setting->number;
}

guint64
trc_tsdl_get_unsigned (TrcTsdlParser *self, const TrcTsdlSetting *setting)
{
  if (setting->is_negative)
    refuse (self, setting);

  return (guint64) trc_tsdl_get_signed (self, setting);
}

const char *
trc_tsdl_get_text (TrcTsdlParser *self, const TrcTsdlSetting *setting)
{
  if (setting->text != NULL)
    return setting->text;

  refuse (self, setting);
  return "";
}

static guint
choose (TrcTsdlParser *self, const TrcTsdlSetting *setting, const Choice *choices, gsize n_choices)
{
  g_autofree char *digits = g_strdup_printf ("%" G_GUINT64_FORMAT, setting->number);

  for (gsize i = 0; i < n_choices && setting->type == NULL; i++)
    if (g_ascii_strcasecmp (choices[i].spelling, setting->text != NULL ? setting->text : digits) ==
        0)
      return choices[i].meaning;

  refuse (self, setting);
  return choices[0].meaning;
}

gboolean
trc_tsdl_get_boolean (TrcTsdlParser *self, const TrcTsdlSetting *setting)
{
  static const Choice choices[] = {
    { "false", FALSE }, { "0", FALSE }, { "true", TRUE }, { "1", TRUE }
  };

  return choose (self, setting, choices, G_N_ELEMENTS (choices));
}

guint
trc_tsdl_get_base (TrcTsdlParser *self, const TrcTsdlSetting *setting)
{
  static const Choice choices[] = {
    { "10", 10 }, { "decimal", 10 }, { "dec", 10 },         { "d", 10 },   { "i", 10 },
    { "u", 10 },  { "16", 16 },      { "hexadecimal", 16 }, { "hex", 16 }, { "x", 16 },
    { "p", 16 },  { "8", 8 },        { "octal", 8 },        { "oct", 8 },  { "o", 8 },
    { "2", 2 },   { "binary", 2 },   { "bin", 2 },          { "b", 2 },
  };

  return choose (self, setting, choices, G_N_ELEMENTS (choices));
}

TrcCtfByteOrder
trc_tsdl_get_byte_order (TrcTsdlParser *self, const TrcTsdlSetting *setting)
{
  static const Choice choices[] = {
    { "native", TRC_CTF_ORDER_OF_TRACE },
    { "le", TRC_CTF_LITTLE_ENDIAN },
    { "be", TRC_CTF_BIG_ENDIAN },
    { "network", TRC_CTF_BIG_ENDIAN },
  };

  return choose (self, setting, choices, G_N_ELEMENTS (choices));
}

gboolean
trc_tsdl_get_is_encoded (TrcTsdlParser *self, const TrcTsdlSetting *setting)
{
  static const Choice choices[] = {
    { "none", FALSE }, { "utf8", TRUE }, { "utf-8", TRUE }, { "ascii", TRUE }
  };

  return choose (self, setting, choices, G_N_ELEMENTS (choices));
}
