#include "formats/ctf/trc-ctf-program.h"

/* These keep sums of sizes far from overflowing. */
#define MAX_FOLDED_LENGTH 4096
#define MAX_FOLDED_BITS G_MAXUINT32

#define NO_OP G_MAXUINT
#define NOT_PLAIN G_MAXUINT64

typedef enum
{
  OP_END,
  OP_RUN,     /* Aligns, and moves on by @n_bits. */
  OP_READ,    /* These four look at the field that is @n_bits into the last run. */
  OP_READ_ID, /* Such as a thread's: it has one role, which is @operand, and nothing to work out. */
  OP_NOTE_TEXT,
  OP_CHECK_ORDER,
  OP_VARINT,
  OP_STRING,
  OP_BYTES,
  OP_PLAIN_ARRAY, /* Its elements have @n_bits each. */
  OP_LOOP,        /* Its element follows, up to an end; then comes operation @operand. */
  OP_CHOOSE,      /* An absent option goes on at @operand. */
  OP_JUMP,
} OpCode;

typedef struct
{
  OpCode code;
  guint operand; /* The alignment of a run; else an operation. */
  guint64 n_bits;
  const TrcCtfStep *step;

  /* Of an id. */
  guint width;
  gboolean is_big_endian;
  guint64 sign; /* Its highest bit if it is signed; else 0. */
} Op;

typedef struct
{
  TrcCtfPlan *plan;
  gboolean checks_order;
  guint64 *plain_sizes; /* For each step: its bits if it can be skipped unseen; else NOT_PLAIN. */
  guint *first_ops;     /* For each step that is an option. */
  guint open_run;
} Compiler;

static Op *
get_op (const TrcCtfPlan *plan, guint index)
{
  return &g_array_index (plan->ops, Op, index);
}

static gboolean
can_share_a_byte (const TrcCtfStep *step)
{
  return step->type->kind == TRC_CTF_FIXED &&
         (step->type->alignment < 8 || step->type->length % 8 != 0);
}

/* Byte orders can only meet inside a byte if there are bit fields of both. */
static gboolean
mixes_byte_orders (const TrcCtfPlan *plan)
{
  gboolean has_order[2] = { FALSE, FALSE };

  for (guint i = 0; i < plan->steps->len; i++)
    if (can_share_a_byte (trc_ctf_plan_get_step (plan, i)))
      has_order[trc_ctf_plan_get_step (plan, i)->is_big_endian] = TRUE;

  return has_order[FALSE] && has_order[TRUE];
}

static guint64
measure_array (const TrcCtfStep *element, guint64 element_bits, guint64 length)
{
  return length > 0
             ? (length - 1) * trc_ctf_align (element_bits, element->type->alignment) + element_bits
             : 0;
}

/* The steps inside must have been measured. */
static guint64
measure (const Compiler *self, guint index)
{
  const TrcCtfStep *step = trc_ctf_plan_get_step (self->plan, index);
  const TrcCtfType *type = step->type;
  guint64 n_bits = 0;

  if (step->roles != 0 || step->slot != TRC_CTF_NO_SLOT || step->source != TRC_CTF_NO_SLOT)
    return NOT_PLAIN;

  switch (type->kind)
    {
    case TRC_CTF_FIXED:
      return self->checks_order && can_share_a_byte (step) ? NOT_PLAIN : type->length;
    case TRC_CTF_BYTES:
      return type->length <= MAX_FOLDED_BITS / 8 ? 8 * type->length : NOT_PLAIN;
    case TRC_CTF_ARRAY:
      if (type->length > MAX_FOLDED_LENGTH || step[1].may_be_empty ||
          self->plain_sizes[index + 1] == NOT_PLAIN)
        return NOT_PLAIN;
      n_bits = measure_array (step + 1, self->plain_sizes[index + 1], type->length);
      break;
    case TRC_CTF_STRUCTURE:
      for (guint i = 1; i < step->size; i += step[i].size)
        {
          if (self->plain_sizes[index + i] == NOT_PLAIN)
            return NOT_PLAIN;
          n_bits = trc_ctf_align (n_bits, step[i].type->alignment) + self->plain_sizes[index + i];
        }
      break;
    default:
      return NOT_PLAIN;
    }

  return n_bits <= MAX_FOLDED_BITS ? n_bits : NOT_PLAIN;
}

static guint
emit (Compiler *self, OpCode code, const TrcCtfStep *step, guint64 n_bits)
{
  if (code > OP_CHECK_ORDER || code == OP_END)
    self->open_run = NO_OP;

  g_array_append_vals (self->plan->ops, &(Op){ code, 0, n_bits, step }, 1);
  return self->plan->ops->len - 1;
}

/* Returns how far into the run the added bits start. */
static guint64
extend_run (Compiler *self, guint alignment, guint64 n_bits)
{
  Op *run;

  /* Padding is known beforehand only if the run starts at least as well aligned. */
  if (self->open_run == NO_OP || get_op (self->plan, self->open_run)->operand < alignment)
    {
      self->open_run = emit (self, OP_RUN, NULL, 0);
      get_op (self->plan, self->open_run)->operand = alignment;
    }

  run = get_op (self->plan, self->open_run);
  run->n_bits = trc_ctf_align (run->n_bits, alignment) + n_bits;
  return run->n_bits - n_bits;
}

static void compile_step (Compiler *self, guint index);

static gboolean
is_id (const TrcCtfStep *step)
{
  return __builtin_popcount (step->roles) == 1 && step->roles != TRC_CTF_BIT (TRC_CTF_TIMESTAMP) &&
         step->slot == TRC_CTF_NO_SLOT && !step->type->has_reversed_bits;
}

static void
compile_fixed (Compiler *self, const TrcCtfStep *step)
{
  guint64 offset = extend_run (self, step->type->alignment, step->type->length);

  if (self->checks_order && can_share_a_byte (step))
    emit (self, OP_CHECK_ORDER, step, offset);

  if (is_id (step))
    {
      Op *op = get_op (self->plan, emit (self, OP_READ_ID, step, offset));

      op->operand = (guint) __builtin_ctz (step->roles);
      op->width = (guint) step->type->length;
      op->is_big_endian = step->is_big_endian;
      op->sign = (guint64) (step->type->field_class->type == TRC_FIELD_SIGNED)
                 << (op->width - 1) % 64;
    }
  else if (step->roles != 0 || step->slot != TRC_CTF_NO_SLOT)
    emit (self, OP_READ, step, offset);
}

static void
compile_array (Compiler *self, guint index)
{
  const TrcCtfStep *step = trc_ctf_plan_get_step (self->plan, index);
  guint loop;

  if (self->plain_sizes[index + 1] != NOT_PLAIN)
    {
      emit (self, OP_PLAIN_ARRAY, step, self->plain_sizes[index + 1]);
      return;
    }

  loop = emit (self, OP_LOOP, step, 0);
  compile_step (self, index + 1);
  emit (self, OP_END, NULL, 0);
  get_op (self->plan, loop)->operand = self->plan->ops->len;
}

static void
compile_choices (Compiler *self, guint index)
{
  TrcCtfPlan *plan = self->plan;
  const TrcCtfStep *step = trc_ctf_plan_get_step (plan, index);
  guint exit = emit (self, OP_CHOOSE, step, 0);

  /* Until the end is known, each way out holds the one before it. */
  get_op (plan, exit)->operand = NO_OP;
  for (guint i = 1; i < step->size; i += step[i].size)
    {
      guint earlier = exit;

      self->first_ops[index + i] = plan->ops->len;
      compile_step (self, index + i);
      exit = emit (self, OP_JUMP, NULL, 0);
      get_op (plan, exit)->operand = earlier;
    }

  while (exit != NO_OP)
    {
      Op *op = get_op (plan, exit);

      exit = op->operand;
      op->operand = plan->ops->len;
    }
}

static void
compile_step (Compiler *self, guint index)
{
  const TrcCtfStep *step = trc_ctf_plan_get_step (self->plan, index);
  const TrcCtfType *type = step->type;
  gboolean is_sized = type->kind == TRC_CTF_BYTES || type->kind == TRC_CTF_ARRAY;

  if (self->plain_sizes[index] != NOT_PLAIN)
    extend_run (self, type->alignment, self->plain_sizes[index]);
  else if (is_sized && step->roles != 0 && type->length <= MAX_FOLDED_LENGTH)
    emit (self, OP_NOTE_TEXT, step, extend_run (self, type->alignment, 8 * type->length));
  else if (type->kind == TRC_CTF_FIXED)
    compile_fixed (self, step);
  else if (type->kind == TRC_CTF_VARINT)
    emit (self, OP_VARINT, step, 0);
  else if (type->kind == TRC_CTF_TERMINATED_STRING)
    emit (self, OP_STRING, step, 0);
  else if (type->kind == TRC_CTF_BYTES)
    emit (self, OP_BYTES, step, 0);
  else if (type->kind == TRC_CTF_ARRAY)
    compile_array (self, index);
  else if (type->kind != TRC_CTF_STRUCTURE)
    compile_choices (self, index);
  else
    {
      extend_run (self, type->alignment, 0);
      for (guint i = 1; i < step->size; i += step[i].size)
        compile_step (self, index + i);
    }
}

/* Compiles up to two scopes as one, and returns their first operation. */
static guint
compile_scopes (Compiler *self, guint first_step, guint second_step)
{
  guint first_op = self->plan->ops->len;

  if (first_step != TRC_CTF_NO_STEP)
    compile_step (self, first_step);
  if (second_step != TRC_CTF_NO_STEP)
    compile_step (self, second_step);

  emit (self, OP_END, NULL, 0);
  return first_op;
}

/* Of the scopes that were compiled last, from @first_op on. */
static TrcCtfShape
find_shape (const TrcCtfPlan *plan, guint first_op)
{
  TrcCtfShape shape = { .is_fixed = TRUE, .alignment = 1 };

  for (guint i = first_op; i + 1 < plan->ops->len; i++)
    {
      const Op *op = get_op (plan, i);

      shape.has_roles |= op->step != NULL && op->step->roles != 0;
      if (op->code == OP_RUN && i == first_op)
        {
          shape.alignment = op->operand;
          shape.n_bits = op->n_bits;
        }
      else if (op->code != OP_READ_ID && op->code != OP_NOTE_TEXT)
        shape.is_fixed = FALSE;
    }

  return shape;
}

static gboolean
is_only (const TrcCtfStep *step, TrcCtfRole role)
{
  return step->roles == TRC_CTF_BIT (role) && step->type->kind == TRC_CTF_FIXED &&
         step->type->field_class->type == TRC_FIELD_UNSIGNED && !step->type->has_reversed_bits;
}

/* Looks for: struct { id; variant <id> { struct { timestamp; }; … }; }. */
static TrcCtfShortHeader
find_short_header (const TrcCtfPlan *plan, const TrcCtfStep *header)
{
  const TrcCtfStep *id, *variant, *option, *timestamp;
  const TrcCtfChoice *choice;

  if (header->size < 5)
    return (TrcCtfShortHeader){ 0 };

  id = header + 1;
  variant = header + 2;
  option = header + 3;
  timestamp = header + 4;

  if (!is_only (id, TRC_CTF_EVENT_CLASS_ID) || variant->type->kind != TRC_CTF_VARIANT ||
      variant->size != header->size - 2 || variant->source != id->slot || variant->n_choices == 0 ||
      option->type->kind != TRC_CTF_STRUCTURE || option->size != 2 ||
      option->type->alignment > header->type->alignment ||
      !is_only (timestamp, TRC_CTF_TIMESTAMP) || timestamp->slot != TRC_CTF_NO_SLOT ||
      timestamp->is_big_endian != id->is_big_endian)
    return (TrcCtfShortHeader){ 0 };

  choice = &g_array_index (plan->choices, TrcCtfChoice, variant->first_choice);
  if (choice->index != 0 || choice->range.low != 0)
    return (TrcCtfShortHeader){ 0 };

  return (TrcCtfShortHeader){
    .n_bits = (guint) (trc_ctf_align (id->type->length, option->type->alignment) +
                       timestamp->type->length),
    .alignment = header->type->alignment,
    .id_bits = (guint) id->type->length,
    .timestamp_bits = (guint) timestamp->type->length,
    .is_big_endian = id->is_big_endian,
    .last_id = choice->range.high,
    .id_slot = id->slot,
  };
}

static void
compile_stream (Compiler *self, TrcCtfStreamPlan *stream)
{
  guint header = stream->steps[TRC_SCOPE_EVENT_HEADER];

  for (int scope = TRC_SCOPE_PACKET_CONTEXT; scope <= TRC_SCOPE_COMMON_CONTEXT; scope++)
    stream->ops[scope] = compile_scopes (self, stream->steps[scope], TRC_CTF_NO_STEP);
  stream->common_context = find_shape (self->plan, stream->ops[TRC_SCOPE_COMMON_CONTEXT]);

  for (guint i = 0; i < stream->events.all->len; i++)
    {
      TrcCtfEventPlan *event = stream->events.all->pdata[i];

      event->op = compile_scopes (self, event->context_step, event->payload_step);
      event->shape = find_shape (self->plan, event->op);
    }

  if (header != TRC_CTF_NO_STEP && !self->checks_order)
    stream->short_header =
        find_short_header (self->plan, trc_ctf_plan_get_step (self->plan, header));
}

void
trc_ctf_program_compile (TrcCtfPlan *plan)
{
  g_autofree guint64 *plain_sizes = g_new0 (guint64, plan->steps->len);
  g_autofree guint *first_ops = g_new0 (guint, plan->steps->len);
  Compiler self = { plan, mixes_byte_orders (plan), plain_sizes, first_ops, NO_OP };

  for (guint i = plan->steps->len; i > 0; i--)
    plain_sizes[i - 1] = measure (&self, i - 1);

  plan->ops = g_array_new (FALSE, FALSE, sizeof (Op));
  plan->header_op = compile_scopes (&self, plan->header_step, TRC_CTF_NO_STEP);
  for (guint i = 0; i < plan->streams.all->len; i++)
    compile_stream (&self, plan->streams.all->pdata[i]);

  for (guint i = 0; i < plan->choices->len; i++)
    {
      TrcCtfChoice *choice = &g_array_index (plan->choices, TrcCtfChoice, i);

      choice->op = first_ops[choice->step];
    }
}

static inline void
note_text (TrcCtfCursor *cursor, const TrcCtfStep *step, guint64 position, gsize length)
{
  cursor->text = cursor->data + position / 8;
  cursor->values[__builtin_ctz (step->roles)] = length;
  cursor->seen |= step->roles;
}

static gboolean
check_order (TrcCtfCursor *cursor, const TrcCtfStep *step, guint64 position)
{
  if (position % 8 != 0 && step->is_big_endian != cursor->was_big_endian)
    return trc_ctf_cursor_fail (cursor, TRC_CTF_FAULT_BYTE_ORDER);

  cursor->was_big_endian = step->is_big_endian;
  return TRUE;
}

static gboolean
skip_string (TrcCtfCursor *cursor, const TrcCtfStep *step)
{
  guint64 start = trc_ctf_align (cursor->position, 8);
  gsize length;

  if (!trc_ctf_cursor_skip (cursor, 8, 0) ||
      !trc_ctf_cursor_skip_string (cursor, step->type->unit_size, &length))
    return FALSE;

  if (step->roles != 0)
    note_text (cursor, step, start, length);
  return TRUE;
}

static gboolean
skip_array (TrcCtfCursor *cursor, const Op *op)
{
  guint64 length = trc_ctf_cursor_get_length (cursor, op->step);
  guint alignment = op->step->type->alignment;

  if (!trc_ctf_cursor_admit (cursor, op->step + 1, length))
    return FALSE;
  if (op->code == OP_PLAIN_ARRAY)
    return trc_ctf_cursor_skip (cursor, alignment,
                                measure_array (op->step + 1, op->n_bits, length));
  if (!trc_ctf_cursor_skip (cursor, alignment, 0))
    return FALSE;

  for (guint64 i = 0; i < length; i++)
    {
      guint64 start = cursor->position;

      if (!trc_ctf_program_run (cursor, op + 1 - get_op (cursor->plan, 0)))
        return FALSE;

      /* An empty element has changed nothing, so the rest are empty too. */
      if (cursor->position == start)
        break;
    }

  return TRUE;
}

static inline void
read_id (TrcCtfCursor *cursor, const Op *op, guint64 position)
{
  guint64 bits =
      trc_ctf_read_bits (cursor->data, cursor->size, position, op->width, op->is_big_endian);

  cursor->values[op->operand] = (bits ^ op->sign) - op->sign;
  cursor->widths[op->operand] = (guint8) op->width;
  cursor->seen |= TRC_CTF_BIT (op->operand);
}

/* Returns the next operation, or NULL after a fault. */
G_GNUC_NO_INLINE static const Op *
run_rare_op (TrcCtfCursor *cursor, const Op *op, guint64 run_start)
{
  const TrcCtfChoice *choice;
  guint64 value;

  switch (op->code)
    {
    case OP_READ:
      trc_ctf_cursor_read_fixed (cursor, op->step, run_start + op->n_bits);
      return op + 1;
    case OP_CHECK_ORDER:
      return check_order (cursor, op->step, run_start + op->n_bits) ? op + 1 : NULL;
    case OP_VARINT:
      return trc_ctf_cursor_read_varint (cursor, op->step, &value) ? op + 1 : NULL;
    case OP_BYTES:
      return trc_ctf_cursor_skip_bytes (cursor, op->step->type->alignment,
                                        trc_ctf_cursor_get_length (cursor, op->step))
                 ? op + 1
                 : NULL;
    case OP_PLAIN_ARRAY:
      return skip_array (cursor, op) ? op + 1 : NULL;
    case OP_LOOP:
      return skip_array (cursor, op) ? get_op (cursor->plan, op->operand) : NULL;
    case OP_CHOOSE:
      choice = trc_ctf_plan_choose (cursor->plan, op->step, cursor->slots[op->step->source]);
      if (choice != NULL || op->step->type->kind != TRC_CTF_VARIANT)
        return get_op (cursor->plan, choice != NULL ? choice->op : op->operand);

      trc_ctf_cursor_fail (cursor, TRC_CTF_FAULT_NO_OPTION);
      return NULL;
    default:
      return get_op (cursor->plan, op->operand);
    }
}

/* The usual operations are tested for in their usual order, which predicts far better than the one
 * indirect jump of a switch. */
gboolean
trc_ctf_program_run (TrcCtfCursor *cursor, guint first)
{
  guint64 run_start = 0;

  for (const Op *op = get_op (cursor->plan, first); op != NULL;)
    {
      if (op->code == OP_RUN)
        {
          if (!trc_ctf_cursor_skip (cursor, op->operand, op->n_bits))
            return FALSE;

          run_start = cursor->position - op->n_bits;
          op++;
        }

      for (; op->code == OP_READ_ID; op++)
        read_id (cursor, op, run_start + op->n_bits);

      if (op->code == OP_NOTE_TEXT)
        {
          note_text (cursor, op->step, run_start + op->n_bits, op->step->type->length);
          op++;
        }

      if (op->code == OP_END)
        return TRUE;

      if (op->code == OP_STRING)
        op = skip_string (cursor, op->step) ? op + 1 : NULL;
      else if (op->code != OP_RUN && op->code != OP_READ_ID && op->code != OP_NOTE_TEXT)
        op = run_rare_op (cursor, op, run_start);
    }

  return FALSE;
}
