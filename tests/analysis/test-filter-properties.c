/* Random filters and orders on random traces, against brute force over the marks. */

#include "analysis/filter/trc-filter.h"
#include "analysis/filter/trc-hits.h"
#include "analysis/trc-listing.h"
#include "support/trc-script.h"
#include "support/trc-syscap.h"

static const char *const words[] = { "layout", "Layout pass", "paint", "or", "a \"b\"", "" };
static const char *const parts[] = { "lay", "PASS", "t", "or", "\"b", "a" };
static const char *const comparisons[] = { "=", "!=", "<", "<=", ">", ">=" };

#define pick(rand, array) (array)[g_rand_int_range (rand, 0, G_N_ELEMENTS (array))]

/* What `marks` prints of a mark, and one field. */
typedef struct
{
  TrcMark mark;
  char *texts[3]; /* Name, group and message. */
  gint64 numbers[5];
} Facts;

typedef struct
{
  GRand *rand;
  const TrcModel *model;
  const char *field;
  Facts *facts;
} Oracle;

static Facts
read_facts (const TrcModel *model, guint number, const char *field)
{
  TrcMark mark = trc_model_get_mark (model, number);
  g_auto (TrcEvent) buffer = { 0 };
  gint64 value =
      trc_field_get_integer (trc_model_read_mark_field (model, mark.id, field, &buffer), -1);

  return (Facts){
    mark,
    { g_strdup (mark.signature->name->text), g_strdup (trc_row_get_name (mark.row)),
      g_strdup (trc_model_read_mark_message (model, mark.id, &buffer)) },
    { mark.is_open ? TRC_TIME_NONE : trc_range_get_length (mark.time),
      mark.time.begin_ns - model->time.begin_ns, mark.row->process->pid, mark.depth, value },
  };
}

/* Each of these appends a filter to @text, and returns a byte for each mark: whether it is kept. */

static guint8 *
write_comparison (const Oracle *self, GString *text)
{
  const char *const keys[] = { "dur", "ts", "pid", "depth", self->field };
  int key = g_rand_int_range (self->rand, 0, G_N_ELEMENTS (keys));
  const char *op = pick (self->rand, comparisons);
  const Facts *example = &self->facts[g_rand_int (self->rand) % self->model->n_marks];
  gint64 limit = MAX (0, example->numbers[key]);
  guint8 *kept = g_new0 (guint8, self->model->n_marks);

  g_string_append_printf (text, "%s%s%" G_GINT64_FORMAT "%s", keys[key], op, limit,
                          key < 2 ? "ns" : "");

  for (guint i = 0; i < self->model->n_marks; i++)
    {
      gint64 value = self->facts[i].numbers[key];

      kept[i] = value != TRC_TIME_NONE && (*op == '!' ? value != limit
                                                      : strchr (op, value < limit   ? '<'
                                                                    : value > limit ? '>'
                                                                                    : '=') != NULL);
    }

  return kept;
}

static guint8 *
write_text_test (const Oracle *self, GString *text)
{
  static const char *const keys[] = { "name", "group", "message" };
  int key = g_rand_int_range (self->rand, 0, 3);
  char op = ":=~ "[g_rand_int_range (self->rand, 0, 4)];
  const char *value = op == '=' ? pick (self->rand, words) : pick (self->rand, parts);
  g_autofree char *quoted = g_strescape (value, NULL);
  guint8 *kept = g_new0 (guint8, self->model->n_marks);

  g_string_append_printf (text, "%s%c\"%s%s\"", op != ' ' ? keys[key] : "", op,
                          op == '~' ? "^" : "", quoted);

  for (guint i = 0; i < self->model->n_marks; i++)
    for (int k = 0; k < 3; k++)
      if (k == key || op == ' ')
        kept[i] |= op == '='   ? g_str_equal (self->facts[i].texts[k], value)
                   : op == '~' ? g_str_has_prefix (self->facts[i].texts[k], value)
                               : strcasestr (self->facts[i].texts[k], value) != NULL;

  return kept;
}

/* Brackets are written only where "or" stands inside "and", or either inside "not". */
static guint8 *
write_filter (const Oracle *self, GString *text, int depth, int binding)
{
  enum
  {
    OR,
    AND,
    NOT,
    COMPARISON,
    TEXT
  };
  int type =
      g_rand_int_range (self->rand, depth > 0 ? OR : COMPARISON, depth > 2 ? COMPARISON : TEXT + 1);
  g_autofree guint8 *other = NULL;
  guint8 *kept;

  if (type >= COMPARISON)
    return type == TEXT ? write_text_test (self, text) : write_comparison (self, text);

  g_string_append (text, type == NOT ? "not " : type < binding ? "(" : "");
  kept = write_filter (self, text, depth - 1, type);
  if (type != NOT)
    {
      g_string_append (text, type == OR ? " or " : g_rand_boolean (self->rand) ? " and " : " ");
      other = write_filter (self, text, depth - 1, type);
    }
  g_string_append (text, type < binding ? ")" : "");

  for (guint i = 0; i < self->model->n_marks; i++)
    kept[i] = type == NOT ? !kept[i] : type == OR ? kept[i] | other[i] : kept[i] & other[i];
  return kept;
}

static void
check_lanes_and_hits (const Oracle *self, const TrcMatches *matches, const guint8 *kept)
{
  g_autoptr (GArray) hits = trc_list_hits (self->model, matches, TRC_SELECT_ALL, NULL);
  guint n_in_lane = 0, n_kept = 0, index;

  for (guint i = 0; i < self->model->n_marks; i++)
    {
      const TrcMark *mark = &self->facts[i].mark;
      const TrcLane *lane = trc_matches_get_lane (matches, mark->row, mark->depth);

      n_in_lane = mark->index == 0 ? 0 : n_in_lane;
      n_kept += kept[i];
      if (kept[i])
        assert_int_equal (trc_lane_get_mark (lane, n_in_lane++), mark->id);
      if (mark->index + 1 == mark->row->lanes[mark->depth].length)
        assert_int_equal (lane->length, n_in_lane);
      assert_int_equal (trc_hits_find_mark (hits, self->model, mark->id, &index), kept[i]);
    }

  assert_int_equal (hits->len, n_kept);
}

static int
compare (const Facts *a, const Facts *b, TrcOrder order)
{
  if (order == TRC_ORDER_DURATION && a->numbers[0] != b->numbers[0])
    return a->numbers[0] < b->numbers[0] ? -1 : 1;
  if (order == TRC_ORDER_NAME && g_ascii_strcasecmp (a->texts[0], b->texts[0]) != 0)
    return g_ascii_strcasecmp (a->texts[0], b->texts[0]);
  if (a->numbers[1] != b->numbers[1])
    return a->numbers[1] < b->numbers[1] ? -1 : 1;

  return (a > b) - (a < b);
}

static gboolean
overlaps (TrcRange time, TrcRange range)
{
  return time.begin_ns <= range.end_ns &&
         (time.end_ns > range.begin_ns || time.begin_ns >= range.begin_ns);
}

static void
check_listing (const Oracle *self, const TrcMatches *matches, const guint8 *kept)
{
  static const TrcOrder orders[] = { TRC_ORDER_TIME, TRC_ORDER_DURATION, TRC_ORDER_NAME };
  TrcSelection selection = { TRC_RANGE_ALL, (TrcMatches *) matches };
  TrcSortOrder sort = { pick (self->rand, orders) };
  g_autoptr (GArray) numbers = NULL;
  guint n_kept = 0;

  if (g_rand_boolean (self->rand))
    selection.range = (TrcRange){ g_rand_int_range (self->rand, 0, 9000),
                                  g_rand_int_range (self->rand, 9000, 400000) };
  numbers = trc_list_marks (self->model, &selection, sort, NULL);

  for (guint i = 0; i < self->model->n_marks; i++)
    n_kept += kept[i] && overlaps (self->facts[i].mark.time, selection.range);
  assert_int_equal (numbers->len, n_kept);

  for (guint i = 0; i < numbers->len; i++)
    {
      const guint32 *number = &g_array_index (numbers, guint32, i);

      assert_true (kept[*number] && overlaps (self->facts[*number].mark.time, selection.range));
      assert_true (i == 0 ||
                   compare (&self->facts[number[-1]], &self->facts[*number], sort.order) < 0);
    }
}

static void
check_filters (const TrcModel *model, GRand *rand, const char *field, int n_filters)
{
  Oracle self = { rand, model, field, g_new0 (Facts, model->n_marks) };

  for (guint i = 0; i < model->n_marks; i++)
    self.facts[i] = read_facts (model, i, field);

  for (int round = 0; round < n_filters; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autofree guint8 *kept = write_filter (&self, text, round % 5, 0);
      TrcFilterPlace mistake;
      g_autoptr (TrcFilter) filter = trc_filter_parse (text->str, &mistake, NULL);
      g_autoptr (TrcMatches) matches = NULL;

      if (filter == NULL)
        fail_msg ("%s is refused at byte %zu", text->str, mistake.begin);

      matches = trc_filter_apply (filter, model, TRC_FILTER_ALL, NULL, NULL, &mistake, NULL);
      assert_non_null (matches);
      for (guint i = 0; i < model->n_marks; i++)
        if (trc_matches_has_mark (matches, i) != kept[i])
          fail_msg ("%s is wrong about mark %u", text->str, i);

      trc_matches_add_lanes (matches, model, NULL);
      check_lanes_and_hits (&self, matches, kept);
      check_listing (&self, matches, kept);
    }

  for (guint i = 0; i < model->n_marks; i++)
    for (int k = 0; k < 3; k++)
      g_free (self.facts[i].texts[k]);
  g_free (self.facts);
}

/* The last few marks are longer than 32 bits of nanoseconds. */
static void
check_capture (guint32 seed, int n_marks, int n_filters)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (TrcDocument) document = NULL;

  for (int i = 0; i < n_marks; i++)
    {
      gint64 time_ns = (gint64) g_rand_int_range (rand, 0, n_marks) * 20;
      gint64 duration_ns = (gint64) g_rand_int_range (rand, 0, 100)
                           << (i + 40 < n_marks ? 0 : i % 36);
      const char *name = words[g_rand_int_range (rand, 0, 5)];

      capture.pid = g_rand_int_range (rand, 1, 4);
      capture.group = words[g_rand_int_range (rand, 2, 4)];
      trc_syscap_add_mark (&capture, time_ns, duration_ns, name, pick (rand, words));
    }

  document = trc_syscap_load (&capture);
  check_filters (trc_document_get_model (document), rand, "duration", n_filters);
}

static void
test_many_filters_on_whole_marks (void **state)
{
  check_capture (1, 400, 600);
}

static void
test_a_trace_that_is_split_into_many_jobs (void **state)
{
  check_capture (2, 40000, 10);
}

static void
test_marks_that_are_paired_or_open (void **state)
{
  static const TrcRoleType roles[] = { TRC_ROLE_SPAN, TRC_ROLE_BEGIN, TRC_ROLE_BEGIN, TRC_ROLE_END,
                                       TRC_ROLE_END };
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (TrcModel) model = NULL;

  for (gint64 i = 0; i < 600; i++)
    {
      TrcRoleType role = pick (rand, roles);
      const char *name = words[g_rand_int_range (rand, 0, 5)];

      script.track = words[g_rand_int_range (rand, 0, 3)];
      trc_script_add (&script, role, name, i * 30,
                      role == TRC_ROLE_SPAN ? g_rand_int_range (rand, 0, 90) : 0);
    }

  model = trc_script_derive (&script);
  check_filters (model, rand, "value", 400);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_many_filters_on_whole_marks),
    cmocka_unit_test (test_a_trace_that_is_split_into_many_jobs),
    cmocka_unit_test (test_marks_that_are_paired_or_open),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
