/* One test: what its key and value mean, and whether a value passes it. */

#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>

#include "analysis/filter/trc-filter-private.h"
#include "ir/trc-field-text.h"

/* Of a structure or array, as text. */
#define MAX_CHARS 65536

static gboolean
is_ordering (TrcOperator op)
{
  return (op & TRC_OP_UNEQUAL) != 0 && op != TRC_OP_UNEQUAL;
}

static double
parse_real (const char *text)
{
  char *end;
  double value = g_ascii_strtod (text, &end);

  return end != text && *end == '\0' && isfinite (value) ? value : NAN;
}

/* A whole number is also kept exactly, since a double would spoil ids and addresses. */
static void
parse_number (TrcFilterTest *self)
{
  const char *digits = self->text + (*self->text == '-' || *self->text == '+');
  char *end;

  self->real = parse_real (self->text);

  errno = 0;
  self->magnitude =
      g_ascii_strtoull (digits, &end, g_ascii_strncasecmp (digits, "0x", 2) == 0 ? 16 : 10);
  self->is_whole = !isnan (self->real) && *end == '\0' && errno == 0;
  self->is_negative = self->real < 0;
}

static gboolean
matches_some_kind (const TrcFilterTest *self)
{
  for (int kind = TRC_MARK_PROGRAM; kind <= TRC_MARK_DISPLAY; kind++)
    if (trc_passes_text (self, trc_mark_kind_get_name (kind), &(TrcSubject){ 0 }) !=
        (self->op == TRC_OP_UNEQUAL))
      return TRUE;

  return FALSE;
}

/* Returns what is wrong with the value, or NULL. */
static char *
check_value (TrcFilterTest *self)
{
  g_autoptr (GError) error = NULL;
  gboolean is_time = self->key == TRC_ABOUT_DUR || self->key == TRC_ABOUT_TS;
  gboolean is_id = self->key >= TRC_ABOUT_PID && self->key <= TRC_ABOUT_DEPTH;

  if (self->op == TRC_OP_PATTERN && (is_time || is_id))
    return g_strdup_printf (_ ("“%s” is a number, and takes no regular expression"), self->path);

  if (self->op == TRC_OP_PATTERN)
    self->pattern = g_regex_new (self->text, 0, 0, &error);
  else if (is_time && self->real != 0)
    trc_time_parse (self->text, &self->integer, &error);
  else if (is_id &&
           !g_ascii_string_to_signed (self->text, 10, G_MININT64, G_MAXINT64, &self->integer, NULL))
    return g_strdup_printf (_ ("“%s” takes a whole number"), self->path);

  if (error != NULL)
    return g_strdup (error->message);

  if (is_ordering (self->op) && self->key == TRC_ABOUT_FIELD && isnan (self->real))
    /* Translators: do not translate "dur>2ms". */
    return g_strdup (_ ("A field is compared with a plain number; for a duration, write dur>2ms"));
  if (is_ordering (self->op) && self->key != TRC_ABOUT_FIELD && !is_time && !is_id)
    return g_strdup_printf (_ ("“%s” is text; compare it with :, =, != or ~"), self->path);
  if (self->key == TRC_ABOUT_KIND && !matches_some_kind (self))
    return g_strdup (
        /* Translators: do not translate the kinds. */
        _ ("The kinds are program, scheduler, syscall, interrupt, kernel and display"));

  return NULL;
}

gboolean
trc_filter_test_prepare (TrcFilterTest *self,
                         gboolean may_be_key,
                         TrcFilterPlace *mistake,
                         GError **error)
{
  g_autofree char *complaint = NULL;

  self->key = self->path == NULL ? TRC_ABOUT_WORD
              : may_be_key       ? trc_filter_key_parse (self->path)
                                 : TRC_ABOUT_FIELD;

  self->folded = g_utf8_casefold (self->text, -1);
  self->is_ascii = g_str_is_ascii (self->text);
  parse_number (self);

  complaint = check_value (self);
  if (complaint == NULL)
    return TRUE;

  *mistake = self->value_place;
  g_set_error_literal (error, TRC_FILTER_ERROR, TRC_FILTER_ERROR_SYNTAX, complaint);
  return FALSE;
}

void
trc_filter_test_free (TrcFilterTest *self)
{
  g_clear_pointer (&self->pattern, g_regex_unref);
  g_free (self->folded);
  g_free (self->text);
  g_free (self->path);
  g_free (self);
}

static gboolean
contains (const TrcFilterTest *self, const char *text)
{
  g_autofree char *folded = NULL;

  if (!self->is_ascii)
    return strstr (folded = g_utf8_casefold (text, -1), self->folded) != NULL;

  /* Not strcasestr(), which follows the locale. */
  for (const char *start = text; *start != '\0'; start++)
    if ((*start | 0x20) == (*self->folded | 0x20) &&
        g_ascii_strncasecmp (start, self->folded, strlen (self->folded)) == 0)
      return TRUE;

  return *self->folded == '\0';
}

gboolean
trc_passes_text (const TrcFilterTest *self, const char *text, TrcSubject *subject)
{
  g_autoptr (GError) error = NULL;
  gboolean is_found;

  if (self->op == TRC_OP_CONTAINS)
    return contains (self, text);
  if (is_ordering (self->op))
    return trc_passes_real (self, parse_real (text));
  if (self->op != TRC_OP_PATTERN)
    return g_str_equal (text, self->text) == (self->op == TRC_OP_EQUAL);

  is_found = g_regex_match_full (self->pattern, text, -1, 0, 0, NULL, &error);
  if (error != NULL)
    subject->abandoned = self;
  return is_found;
}

/* For an @order of -1, 0 or 1. */
static gboolean
accepts (const TrcFilterTest *self, int order)
{
  return (self->op >> (1 + order) & 1) != 0;
}

gboolean
trc_passes_real (const TrcFilterTest *self, double value)
{
  if (isnan (value) || isnan (self->real))
    return self->op == TRC_OP_UNEQUAL;

  return accepts (self, (value > self->real) - (value < self->real));
}

static gboolean
test_whole (const TrcFilterTest *self, gboolean is_negative, guint64 magnitude)
{
  int sign = is_negative ? -1 : 1;

  if (!self->is_whole)
    return trc_passes_real (self, sign * (double) magnitude);
  if (is_negative != self->is_negative)
    return accepts (self, sign);

  return accepts (self, sign * ((magnitude > self->magnitude) - (magnitude < self->magnitude)));
}

gboolean
trc_passes_signed (const TrcFilterTest *self, gint64 value)
{
  return test_whole (self, value < 0, value < 0 ? -(guint64) value : (guint64) value);
}

static gboolean
test_labels (const TrcFilterTest *self, const TrcField *field, TrcSubject *subject)
{
  g_autoptr (GPtrArray) labels =
      trc_field_class_list_labels (field->field_class, field->unsigned_value);
  gboolean needs_all = self->op == TRC_OP_UNEQUAL;

  for (guint i = 0; i < labels->len; i++)
    if (trc_passes_text (self, labels->pdata[i], subject) != needs_all)
      return !needs_all;

  return needs_all;
}

static gboolean
test_number (const TrcFilterTest *self, const TrcField *field)
{
  double multiplier = trc_field_class_get_multiplier (field->field_class);

  if (multiplier != 1)
    return trc_passes_real (self, trc_field_get_real (field) * multiplier);

  /* 0.1 is another number in single precision. */
  if (field->type == TRC_FIELD_REAL)
    return field->field_class->n_bits == 32 && field->real == (float) self->real
               ? accepts (self, 0)
               : trc_passes_real (self, field->real);

  return field->type == TRC_FIELD_SIGNED ? trc_passes_signed (self, field->signed_value)
                                         : test_whole (self, FALSE, field->unsigned_value);
}

gboolean
trc_passes_field (const TrcFilterTest *self, const TrcField *field, TrcSubject *subject)
{
  g_autofree char *line = NULL;

  if (field == NULL)
    return FALSE;
  if (field->type == TRC_FIELD_STRING)
    return trc_passes_text (self, field->string, subject);

  if ((trc_field_is_number (field) || field->type == TRC_FIELD_BIT_ARRAY) && !isnan (self->real) &&
      self->op != TRC_OP_PATTERN)
    return test_number (self, field);
  if (field->field_class->mappings != NULL && *self->text != '\0')
    return test_labels (self, field, subject);

  line = trc_field_to_line (field, MAX_CHARS);
  return trc_passes_text (self, line, subject);
}
