#include "formats/kit/trc-json-number.h"

#define MAX_EXPONENT 1000000

/* The parts of a number as it is written. */
typedef struct
{
  gboolean is_negative;
  const char *whole;
  gssize n_whole;
  const char *fraction;
  gssize n_fraction;
  gssize exponent;
} Decimal;

static gssize
take_digits (TrcJsonReader *reader)
{
  const char *first = reader->at;

  while (reader->at < reader->end && g_ascii_isdigit (*reader->at))
    reader->at++;

  return reader->at - first;
}

static gboolean
take (TrcJsonReader *reader, char one, char other)
{
  gboolean is_there = reader->at < reader->end && (*reader->at == one || *reader->at == other);

  reader->at += is_there;
  return is_there;
}

/* Returns whether it is a minus. */
static gboolean
take_sign (TrcJsonReader *reader)
{
  return take (reader, '-', '+') && reader->at[-1] == '-';
}

static gboolean
split_decimal (const TrcJsonValue *value, Decimal *decimal)
{
  TrcJsonReader reader = { value->text, value->text + value->length };

  trc_json_peek (&reader);
  *decimal = (Decimal){ .is_negative = take_sign (&reader) };
  decimal->whole = reader.at;
  decimal->n_whole = take_digits (&reader);

  if (take (&reader, '.', value->kind == TRC_JSON_WORD ? ',' : '.'))
    {
      decimal->fraction = reader.at;
      decimal->n_fraction = take_digits (&reader);
    }

  if (take (&reader, 'e', 'E'))
    {
      gboolean is_negative = take_sign (&reader);
      const char *digit = reader.at;

      if (take_digits (&reader) == 0)
        return FALSE;
      for (; digit < reader.at; digit++)
        decimal->exponent = MIN (10 * decimal->exponent + (*digit - '0'), MAX_EXPONENT);
      decimal->exponent *= is_negative ? -1 : 1;
    }

  trc_json_peek (&reader);
  return decimal->n_whole + decimal->n_fraction > 0 && reader.at == reader.end;
}

static int
get_digit (const Decimal *self, gssize index)
{
  if (index < 0 || index >= self->n_whole + self->n_fraction)
    return 0;

  return (index < self->n_whole ? self->whole[index] : self->fraction[index - self->n_whole]) - '0';
}

static gboolean
scale_decimal (const Decimal *self, int scale, gint64 *result, gboolean *is_whole)
{
  gssize n_digits = self->n_whole + self->n_fraction;
  gssize n_kept = self->n_whole + self->exponent + scale;
  gint64 value = 0;

  for (gssize i = 0; i < n_kept && (i < n_digits || value != 0); i++)
    if (__builtin_mul_overflow (value, 10, &value) ||
        __builtin_add_overflow (value, get_digit (self, i), &value))
      return FALSE;

  if (__builtin_add_overflow (value, get_digit (self, n_kept) >= 5, &value))
    return FALSE;

  for (gssize i = MAX (n_kept, 0); is_whole != NULL && i < n_digits; i++)
    *is_whole &= get_digit (self, i) == 0;

  *result = self->is_negative ? -value : value;
  return TRUE;
}

gboolean
trc_json_to_scaled_slowly (const TrcJsonValue *self, int scale, gint64 *result, gboolean *is_whole)
{
  Decimal decimal;

  if (is_whole != NULL)
    *is_whole = TRUE;

  return self->length > 0 && split_decimal (self, &decimal) &&
         scale_decimal (&decimal, scale, result, is_whole);
}

gboolean
trc_json_to_real (const TrcJsonValue *self, double *result)
{
  g_autofree char *text = NULL;
  char *end;

  if (self->length == 0 || self->kind > TRC_JSON_STRING)
    return FALSE;

  text = g_strstrip (g_strndup (self->text, self->length));
  if (self->kind == TRC_JSON_WORD)
    g_strdelimit (text, ",", '.');

  /* strtod() would take hexadecimal too, which in a string is an id or an address. */
  *result = g_ascii_strtod (text, &end);
  return end > text && *end == '\0' && strpbrk (text, "xX") == NULL;
}

static gboolean
read_magnitude (const TrcJsonValue *self, guint64 *magnitude)
{
  *magnitude = 0;
  if (self->kind > TRC_JSON_STRING || self->length <= (self->length > 0 && *self->text == '-'))
    return FALSE;

  for (gsize i = self->text[0] == '-'; i < self->length; i++)
    if (!g_ascii_isdigit (self->text[i]) || !g_uint64_checked_mul (magnitude, *magnitude, 10) ||
        !g_uint64_checked_add (magnitude, *magnitude, self->text[i] - '0'))
      return FALSE;

  return TRUE;
}

gboolean
trc_json_to_unsigned (const TrcJsonValue *self, guint64 *value)
{
  return read_magnitude (self, value) && (self->text[0] != '-' || *value == 0);
}

gboolean
trc_json_to_signed (const TrcJsonValue *self, gint64 *value)
{
  guint64 magnitude;
  gboolean is_negative;

  if (!read_magnitude (self, &magnitude))
    return FALSE;

  is_negative = self->text[0] == '-';
  *value = (gint64) (is_negative ? -magnitude : magnitude);
  return magnitude <= (guint64) G_MAXINT64 + is_negative;
}
