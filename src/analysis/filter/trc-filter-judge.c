/* What each key means for a mark, an event and a counter sample. A test of something that the
 * subject does not have is false, whatever its operator. */

#include "analysis/filter/trc-filter-private.h"
#include "ir/trc-tasks.h"

static TrcTruth
to_truth (gboolean value)
{
  return value ? TRC_YES : TRC_NO;
}

static const char *
get_message_path (const TrcSubject *subject, const TrcSignature *signature)
{
  return trc_role_table_lookup (subject->model->roles, signature)->message_path;
}

static gboolean
is_derived (const TrcSubject *subject)
{
  return subject->signature != NULL && subject->signature->role_variant >= TRC_DERIVED_VARIANT;
}

static gboolean
is_whole_mark (const TrcSubject *subject)
{
  return subject->row != NULL && subject->row->type == TRC_ROW_MARKS;
}

/* An event answers to the name of its class too. */
static gboolean
test_name (const TrcFilterTest *test, TrcSubject *subject)
{
  const char *name =
      subject->signature != NULL ? subject->signature->name->text : subject->row->counter->name;
  const char *other = subject->signature != NULL && subject->type == TRC_FILTER_EVENTS
                          ? trc_signature_get_event_name (subject->signature)
                          : NULL;
  gboolean holds = trc_passes_text (test, name, subject);

  if (other == NULL)
    return holds;
  if (*name == '\0')
    return trc_passes_text (test, other, subject);

  return test->op == TRC_OP_UNEQUAL ? holds && trc_passes_text (test, other, subject)
                                    : holds || trc_passes_text (test, other, subject);
}

static gboolean
test_group (const TrcFilterTest *test, TrcSubject *subject)
{
  return trc_passes_text (test,
                          subject->signature == NULL ? subject->row->counter->category
                          : subject->row != NULL     ? trc_row_get_name (subject->row)
                                                     : subject->signature->track->name->text,
                          subject);
}

static gboolean
test_process (const TrcFilterTest *test, TrcSubject *subject)
{
  const TrcProcess *process = subject->row != NULL ? subject->row->process : NULL;
  const GPtrArray *processes = subject->model->processes;
  g_autofree char *name = NULL;

  for (guint i = 0; i < processes->len && process == NULL && subject->signature != NULL; i++)
    {
      const TrcProcess *candidate = processes->pdata[i];

      if (candidate->trace == subject->signature->track->trace &&
          candidate->pid == subject->signature->track->pid)
        process = candidate;
    }

  name = process != NULL ? trc_process_dup_name (process) : NULL;
  return name != NULL && trc_passes_text (test, name, subject);
}

static gboolean
test_id (const TrcFilterTest *test, gint64 id)
{
  return trc_id_is_number (id) && trc_passes_integer (test, id);
}

static TrcTruth
judge_field_by_signature (const TrcFilterTest *test, TrcSubject *subject)
{
  if (subject->signature == NULL)
    return g_str_equal (test->path, "category") ? to_truth (test_group (test, subject)) : TRC_MAYBE;

  return is_derived (subject) || trc_signature_may_have_field (subject->signature, test->path)
             ? TRC_MAYBE
             : TRC_NO;
}

static TrcTruth
judge_by_signature (const TrcFilterTest *test, TrcSubject *subject)
{
  const TrcSignature *signature = subject->signature;

  switch (test->key)
    {
    case TRC_ABOUT_NAME:
      return to_truth (test_name (test, subject));
    case TRC_ABOUT_GROUP:
      return to_truth (test_group (test, subject));
    case TRC_ABOUT_PROCESS:
      return to_truth (test_process (test, subject));
    case TRC_ABOUT_KIND:
      return to_truth (
          is_whole_mark (subject) &&
          trc_passes_text (test,
                           trc_mark_kind_get_name (trc_model_get_kind (subject->model, signature)),
                           subject));
    case TRC_ABOUT_PID:
      return to_truth (test_id (test, subject->row != NULL ? subject->row->process->pid
                                                           : signature->track->pid));
    case TRC_ABOUT_TID:
      return to_truth (signature != NULL && test_id (test, signature->track->tid));
    case TRC_ABOUT_DEPTH:
      return subject->type == TRC_FILTER_MARKS ? TRC_MAYBE : TRC_NO;
    case TRC_ABOUT_DUR:
      return is_whole_mark (subject) ? TRC_MAYBE : TRC_NO;
    case TRC_ABOUT_TS:
      return TRC_MAYBE;
    case TRC_ABOUT_MESSAGE:
      return signature != NULL &&
                     (is_derived (subject) || get_message_path (subject, signature) != NULL)
                 ? TRC_MAYBE
                 : to_truth (signature != NULL && trc_passes_text (test, "", subject));
    case TRC_ABOUT_FIELD:
      return judge_field_by_signature (test, subject);
    default:
      return test_name (test, subject) || test_group (test, subject) ? TRC_YES
             : signature != NULL                                     ? TRC_MAYBE
                                                                     : TRC_NO;
    }
}

static const TrcEvent *
read_event (TrcSubject *subject)
{
  const TrcMarks *marks = &subject->model->marks;

  if (!subject->has_read)
    trc_store_read_event (marks->store, trc_marks_get_event (marks, subject->id), &subject->buffer);
  subject->has_read = TRUE;
  return &subject->buffer;
}

static const char *
read_message (TrcSubject *subject)
{
  const TrcEvent *event;

  if (subject->id & TRC_MARK_DERIVED)
    {
      subject->has_read = FALSE;
      return trc_model_read_mark_message (subject->model, subject->id, &subject->buffer);
    }

  event = read_event (subject);
  return trc_field_get_string (
      trc_event_find_field (event, get_message_path (subject, event->signature)), "");
}

static gboolean
test_texts_inside (const TrcFilterTest *test, const TrcField *field, TrcSubject *subject)
{
  if (field == NULL)
    return FALSE;
  if (field->type == TRC_FIELD_STRING)
    return trc_passes_text (test, field->string, subject);

  for (guint i = 0; trc_field_has_children (field) && i < field->length; i++)
    if (test_texts_inside (test, &field->children[i], subject))
      return TRUE;

  return FALSE;
}

/* Where events have no message, the tables show their fields instead. */
static gboolean
test_word (const TrcFilterTest *test, TrcSubject *subject)
{
  const TrcMarks *marks = &subject->model->marks;
  TrcEventId event = trc_marks_get_event (marks, subject->id);
  const TrcSignature *signature = trc_store_get_signature (marks->store, event);

  if (subject->in_stacks != NULL && trc_bits_get (subject->in_stacks->pdata[test->index], event))
    return TRUE;

  if (get_message_path (subject, signature) != NULL ||
      (subject->row != NULL && subject->row->kind == TRC_ROW_KIND_STATES))
    return trc_passes_text (test, read_message (subject), subject);

  return test_texts_inside (test, read_event (subject)->scopes[TRC_SCOPE_PAYLOAD], subject);
}

static gboolean
test_field (const TrcFilterTest *test, TrcSubject *subject)
{
  const TrcCounterSample *sample = subject->sample;

  if (sample != NULL && g_str_equal (test->path, "value"))
    return sample->is_real ? trc_passes_real (test, sample->real)
                           : trc_passes_signed (test, sample->integer);

  if ((subject->id & TRC_MARK_DERIVED) == 0)
    return trc_passes_field (test, trc_event_lookup (read_event (subject), test->path), subject);

  subject->has_read = FALSE;
  return subject->id != TRC_EVENT_NONE &&
         trc_passes_field (
             test,
             trc_model_read_mark_field (subject->model, subject->id, test->path, &subject->buffer),
             subject);
}

static gboolean
judge_by_item (const TrcFilterTest *test, TrcSubject *subject)
{
  const TrcMarks *marks = &subject->model->marks;
  gint64 time_ns;

  switch (test->key)
    {
    case TRC_ABOUT_DEPTH:
      return trc_passes_integer (test, subject->depth);
    case TRC_ABOUT_DUR:
      return !trc_marks_is_open (marks, subject->id) &&
             trc_passes_integer (test,
                                 trc_range_get_length (trc_marks_get_time (marks, subject->id)));
    case TRC_ABOUT_TS:
      time_ns = subject->sample != NULL ? subject->sample->time_ns
                                        : trc_marks_get_time (marks, subject->id).begin_ns;
      return time_ns != TRC_TIME_NONE && trc_model_has_time (subject->model) &&
             trc_passes_integer (test, time_ns - subject->model->time.begin_ns);
    case TRC_ABOUT_MESSAGE:
      return trc_passes_text (test, read_message (subject), subject);
    case TRC_ABOUT_FIELD:
      return test_field (test, subject);
    default:
      return test_word (test, subject);
    }
}

static TrcTruth
sum_up (const TrcFilterNode *node, const guint8 *truths)
{
  TrcTruth sum = node->type == TRC_NODE_OR ? TRC_NO : TRC_YES;

  if (node->type == TRC_NODE_TEST)
    return truths[node->test->index];

  for (guint i = 0; i < node->operands->len; i++)
    {
      TrcTruth truth = sum_up (node->operands->pdata[i], truths);

      sum = node->type == TRC_NODE_OR ? MAX (sum, truth) : MIN (sum, truth);
    }

  return node->type == TRC_NODE_NOT ? TRC_YES - sum : sum;
}

TrcTruth
trc_filter_judge_signature (const TrcFilter *self, TrcSubject *subject, guint8 *truths)
{
  for (guint i = 0; i < self->tests->len; i++)
    truths[i] = (guint8) judge_by_signature (self->tests->pdata[i], subject);

  return sum_up (self->root, truths);
}

gboolean
trc_filter_node_judge_item (const TrcFilterNode *self, TrcSubject *subject, const guint8 *truths)
{
  gboolean decisive = self->type == TRC_NODE_OR;

  if (self->type == TRC_NODE_TEST)
    return truths[self->test->index] == TRC_MAYBE ? judge_by_item (self->test, subject)
                                                  : truths[self->test->index] == TRC_YES;
  if (self->type == TRC_NODE_NOT)
    return !trc_filter_node_judge_item (self->operands->pdata[0], subject, truths);

  for (guint i = 0; i < self->operands->len; i++)
    if (trc_filter_node_judge_item (self->operands->pdata[i], subject, truths) == decisive)
      return decisive;

  return !decisive;
}

static gboolean
holds_of_mark (const TrcFilterTest *test, const TrcModel *model, TrcMarkId id)
{
  const TrcSignature *signature = trc_marks_get_signature (&model->marks, id);
  TrcSubject subject = { model, TRC_FILTER_MARKS, signature,
                         model->rows_by_signature[signature->id], id };
  TrcTruth truth = judge_by_signature (test, &subject);

  if (test->key == TRC_ABOUT_DEPTH)
    subject.depth = trc_model_locate_mark (model, id).depth;
  if (truth == TRC_MAYBE)
    truth = to_truth (judge_by_item (test, &subject));

  trc_event_clear (&subject.buffer);
  return truth == TRC_YES;
}

gboolean
trc_filter_keeps_frame (const TrcFilter *self,
                        const TrcModel *model,
                        TrcMarkId a,
                        TrcMarkId b,
                        const TrcCallSite *stack)
{
  g_autofree guint8 *truths = g_new0 (guint8, self->tests->len + 1);

  for (guint i = 0; i < self->tests->len; i++)
    {
      const TrcFilterTest *test = self->tests->pdata[i];
      gboolean of_a = holds_of_mark (test, model, a), of_b = holds_of_mark (test, model, b);

      of_b = of_b || (test->key == TRC_ABOUT_WORD && trc_passes_stack (test, stack));

      /* So that "!=" stays the opposite of "=". */
      truths[i] = (guint8) to_truth (test->op == TRC_OP_UNEQUAL ? of_a && of_b : of_a || of_b);
    }

  return sum_up (self->root, truths) == TRC_YES;
}

gboolean
trc_filter_keeps_process (const TrcFilter *self, const TrcModel *model, const TrcRow *row)
{
  g_autofree guint8 *truths = g_new0 (guint8, self->tests->len + 1);
  TrcSubject subject = { model, TRC_FILTER_MARKS, .row = row };

  for (guint i = 0; i < self->tests->len; i++)
    {
      const TrcFilterTest *test = self->tests->pdata[i];

      truths[i] =
          (guint8) (test->key == TRC_ABOUT_PID       ? to_truth (test_id (test, row->process->pid))
                    : test->key == TRC_ABOUT_PROCESS ? to_truth (test_process (test, &subject))
                                                     : TRC_MAYBE);
    }

  return sum_up (self->root, truths) != TRC_NO;
}
