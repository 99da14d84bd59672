/* By recursive descent:
 *
 *   any     = all ("or" all)*
 *   all     = operand ("and"? operand)*
 *   operand = "not" operand | "(" any ")" | (key operator)? value
 */

#include <glib/gi18n.h>

#include "analysis/filter/trc-filter-private.h"

#define MAX_LENGTH 65536
#define MAX_NESTING 64
#define MAX_TESTS 1000

typedef struct
{
  TrcFilter *filter;
  const char *text;
  const char *at;
  guint nesting;
  TrcFilterPlace *mistake;
  GError **error;
} Parser;

static const struct
{
  const char *text;
  TrcOperator op;
} operators[] = {
  { "<=", TRC_OP_LESS | TRC_OP_EQUAL },
  { ">=", TRC_OP_GREATER | TRC_OP_EQUAL },
  { "!=", TRC_OP_UNEQUAL },
  { "==", TRC_OP_EQUAL },
  { "=", TRC_OP_EQUAL },
  { "<", TRC_OP_LESS },
  { ">", TRC_OP_GREATER },
  { ":", TRC_OP_CONTAINS },
  { "~", TRC_OP_PATTERN },
};

static TrcFilterNode *parse_list (Parser *self, TrcNodeType type);

static TrcFilterPlace
place_from (const Parser *self, const char *begin, const char *end)
{
  return (TrcFilterPlace){ (gsize) (begin - self->text), (gsize) (end - self->text) };
}

static gpointer
fail (Parser *self, const char *begin, const char *end, const char *message)
{
  *self->mistake = place_from (self, begin, end);
  g_set_error_literal (self->error, TRC_FILTER_ERROR, TRC_FILTER_ERROR_SYNTAX, message);
  return NULL;
}

/* Points at the character at @at. @format takes @limit. */
static gpointer
fail_at_limit (Parser *self, const char *at, const char *format, int limit)
{
  g_autofree char *message = g_strdup_printf (format, limit);

  return fail (self, at, g_utf8_next_char (at), message);
}

static gboolean
is_space (const char *at)
{
  return g_unichar_isspace (g_utf8_get_char (at));
}

static const char *
skip_spaces (const char *at)
{
  while (is_space (at))
    at = g_utf8_next_char (at);
  return at;
}

static gboolean
ends_word (const char *at)
{
  return *at == '\0' || *at == ')' || is_space (at);
}

static gboolean
is_at_keyword (const Parser *self, const char *keyword)
{
  gsize length = strlen (keyword);

  return g_ascii_strncasecmp (self->at, keyword, length) == 0 &&
         (ends_word (self->at + length) || self->at[length] == '(' || self->at[length] == '"');
}

static gboolean
take_keyword (Parser *self, const char *keyword)
{
  if (!is_at_keyword (self, keyword))
    return FALSE;

  self->at = skip_spaces (self->at + strlen (keyword));
  return TRUE;
}

/* Returns the length of the operator at @at, or 0. The "::" of C++ names is none. */
static gsize
find_operator (const char *at, TrcOperator *op)
{
  for (gsize i = 0; i < G_N_ELEMENTS (operators) && !g_str_has_prefix (at, "::"); i++)
    if (g_str_has_prefix (at, operators[i].text))
      {
        *op = operators[i].op;
        return strlen (operators[i].text);
      }

  return 0;
}

static char *
read_quoted (Parser *self)
{
  static const char escapes[] = "nrt\\\"'", meanings[] = "\n\r\t\\\"'";
  g_autoptr (GString) text = g_string_new (NULL);
  const char *quote = self->at;

  for (self->at++; *self->at != *quote; self->at++)
    {
      const char *escape =
          *self->at == '\\' && self->at[1] != '\0' ? strchr (escapes, self->at[1]) : NULL;

      if (*self->at == '\0')
        return fail (self, quote, self->at, _ ("This quotation mark is never closed"));

      g_string_append_c (text, escape != NULL ? meanings[escape - escapes] : *self->at);
      self->at += escape != NULL;
    }

  self->at++;
  return g_string_free (g_steal_pointer (&text), FALSE);
}

/* Returns NULL for what only starts like a pattern, as a path does. */
static char *
read_between_slashes (Parser *self)
{
  const char *begin = self->at + 1, *end = begin;

  if (*self->at != '/')
    return NULL;

  while (*end != '\0' && *end != '/')
    end += *end == '\\' && end[1] != '\0' ? 2 : 1;
  if (*end != '/' || end == begin || !ends_word (end + 1))
    return NULL;

  self->at = end + 1;
  return g_strndup (begin, (gsize) (end - begin));
}

/* A word may hold brackets in pairs, as "draw()" does. A key ends at its operator. */
static char *
read_word (Parser *self, gboolean may_be_key)
{
  const char *begin = self->at;
  guint n_open = 0;
  TrcOperator op;

  while (*self->at != '\0' && !is_space (self->at) && (*self->at != ')' || n_open > 0))
    {
      if (may_be_key && n_open == 0 && find_operator (self->at, &op) > 0)
        break;

      if (g_str_has_prefix (self->at, "::"))
        {
          may_be_key = FALSE;
          self->at++;
        }
      n_open += (guint) ((*self->at == '(') - (*self->at == ')'));
      self->at = g_utf8_next_char (self->at);
    }

  if (n_open > 0)
    return fail (self, begin, self->at, _ ("A text with a lone bracket needs quotation marks"));

  return g_strndup (begin, (gsize) (self->at - begin));
}

static gboolean
is_quote (char c)
{
  return c == '"' || c == '\'';
}

/* "2 ms" is how the tables show a time. */
static void
join_unit (Parser *self, TrcFilterTest *test)
{
  const char *unit = skip_spaces (self->at), *end = unit;
  g_autofree char *joined = NULL;
  gint64 time_ns;

  while (!ends_word (end))
    end = g_utf8_next_char (end);

  joined = g_strdup_printf ("%s %.*s", test->text, (int) (end - unit), unit);
  if (trc_time_parse (joined, &time_ns, NULL))
    {
      g_free (test->text);
      test->text = g_steal_pointer (&joined);
      self->at = end;
    }
}

static gboolean
read_value (Parser *self, TrcFilterTest *test, const char *operator)
{
  const char *begin = self->at;

  if (ends_word (begin))
    {
      fail (self, operator, begin, _ ("A value is missing after this"));
      return FALSE;
    }

  if (test->op == TRC_OP_CONTAINS || test->op == TRC_OP_PATTERN)
    test->text = read_between_slashes (self);

  if (test->text != NULL)
    test->op = TRC_OP_PATTERN;
  else if (is_quote (*begin))
    test->text = read_quoted (self);
  else if (test->op != TRC_OP_PATTERN && strchr ("=<>~", *begin) != NULL)
    fail (self, operator, begin + 1, _ ("The comparisons are :, =, !=, <, <=, >, >= and ~"));
  else
    test->text = read_word (self, FALSE);

  if (test->text != NULL &&
      (g_ascii_strcasecmp (test->path, "dur") == 0 || g_ascii_strcasecmp (test->path, "ts") == 0))
    join_unit (self, test);

  test->value_place = place_from (self, begin, self->at);
  return test->text != NULL;
}

static TrcFilterNode *
add_node (Parser *self, TrcNodeType type)
{
  TrcFilterNode *node =
      g_memdup2 (&(TrcFilterNode){ type, .operands = g_ptr_array_new () }, sizeof *node);

  g_ptr_array_add (self->filter->nodes, node);
  return node;
}

static void
add_operand (TrcFilterNode *node, TrcFilterNode *operand)
{
  g_ptr_array_add (node->operands, operand);
  node->dearest = MAX (node->dearest, operand->dearest);
}

static TrcFilterNode *
parse_test (Parser *self)
{
  TrcFilterTest *test = g_new0 (TrcFilterTest, 1);
  const char *begin = self->at, *operator;
  TrcFilterNode *node;
  gsize length;

  test->index = self->filter->tests->len;
  g_ptr_array_add (self->filter->tests, test);

  test->text = read_between_slashes (self);
  test->op = test->text != NULL ? TRC_OP_PATTERN : TRC_OP_CONTAINS;
  if (test->text == NULL)
    test->text = is_quote (*begin) ? read_quoted (self) : read_word (self, TRUE);
  if (test->text == NULL)
    return NULL;

  test->key_place = test->value_place = place_from (self, begin, self->at);
  operator= skip_spaces (self->at);
  length = find_operator (operator, & test->op);

  if (length > 0 && self->at == begin)
    return fail (self, operator, operator+ length, _ ("A key is missing before this"));

  if (length > 0)
    {
      test->path = g_steal_pointer (&test->text);
      self->at = skip_spaces (operator+ length);
      if (!read_value (self, test, operator))
        return NULL;
    }

  if (!trc_filter_test_prepare (test, !is_quote (*begin), self->mistake, self->error))
    return NULL;

  self->at = skip_spaces (self->at);
  node = add_node (self, TRC_NODE_TEST);
  node->test = test;
  node->dearest = test->key;
  return node;
}

static TrcFilterNode *
parse_operand (Parser *self)
{
  const char *begin = self->at;
  TrcFilterNode *node, *operand;

  if (*begin == '\0' || *begin == ')' || is_at_keyword (self, "and") || is_at_keyword (self, "or"))
    return fail (self, begin, begin + (*begin != '\0'), _ ("A word or a test is missing here"));

  /* As words these would quietly match nothing. */
  if (*begin == '&' || *begin == '|' || (*begin == '!' && begin[1] != '='))
    /* Translators: do not translate the quoted words. */
    return fail (self, begin, begin + strspn (begin, "&|!"), _ ("Write “and”, “or” or “not”"));

  if (self->filter->tests->len == MAX_TESTS)
    return fail_at_limit (self, begin, _ ("There are more tests than the limit of %'d"), MAX_TESTS);

  if (*begin != '(' && !is_at_keyword (self, "not"))
    return parse_test (self);

  if (++self->nesting > MAX_NESTING)
    return fail_at_limit (self, begin, _ ("This is nested too deeply: the limit is %d"),
                          MAX_NESTING);

  if (take_keyword (self, "not"))
    {
      if ((operand = parse_operand (self)) == NULL)
        return NULL;
      node = add_node (self, TRC_NODE_NOT);
      add_operand (node, operand);
    }
  else
    {
      self->at = skip_spaces (begin + 1);
      if ((node = parse_list (self, TRC_NODE_OR)) == NULL)
        return NULL;
      if (*self->at != ')')
        return fail (self, begin, begin + 1, _ ("This bracket is never closed"));
      self->at = skip_spaces (self->at + 1);
    }

  self->nesting--;
  return node;
}

static int
compare_costs (gconstpointer a, gconstpointer b)
{
  return (int) (*(TrcFilterNode *const *) a)->dearest -
         (int) (*(TrcFilterNode *const *) b)->dearest;
}

static gboolean
list_goes_on (Parser *self, TrcNodeType type)
{
  if (type == TRC_NODE_OR)
    return take_keyword (self, "or");

  return take_keyword (self, "and") ||
         (*self->at != '\0' && *self->at != ')' && !is_at_keyword (self, "or"));
}

static TrcFilterNode *
parse_list (Parser *self, TrcNodeType type)
{
  TrcFilterNode *node = add_node (self, type);

  do
    {
      TrcFilterNode *operand =
          type == TRC_NODE_OR ? parse_list (self, TRC_NODE_AND) : parse_operand (self);

      if (operand == NULL)
        return NULL;
      add_operand (node, operand);
    }
  while (list_goes_on (self, type));

  g_ptr_array_sort (node->operands, compare_costs);
  return node->operands->len > 1 ? node : node->operands->pdata[0];
}

static void
free_node (gpointer node)
{
  g_ptr_array_unref (((TrcFilterNode *) node)->operands);
  g_free (node);
}

TrcFilter *
trc_filter_parse (const char *text, TrcFilterPlace *mistake, GError **error)
{
  g_autoptr (TrcFilter) filter = g_atomic_rc_box_new0 (TrcFilter);
  Parser self = { filter, text, skip_spaces (text), 0, mistake, error };

  filter->tests = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_filter_test_free);
  filter->nodes = g_ptr_array_new_with_free_func (free_node);
  if (strlen (text) > MAX_LENGTH)
    return fail_at_limit (&self, g_utf8_prev_char (text + MAX_LENGTH + 1),
                          ngettext ("The filter is longer than the limit of %'d byte",
                                    "The filter is longer than the limit of %'d bytes", MAX_LENGTH),
                          MAX_LENGTH);

  filter->root =
      *self.at != '\0' ? parse_list (&self, TRC_NODE_OR) : add_node (&self, TRC_NODE_AND);

  if (filter->root == NULL)
    return NULL;
  if (*self.at != '\0')
    return fail (&self, self.at, self.at + 1, _ ("This bracket was never opened"));

  return g_steal_pointer (&filter);
}
