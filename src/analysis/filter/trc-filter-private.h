/* A filter is a tree with tests for leaves. Most tests depend on the signature alone, so each is
 * first asked about a signature, and may answer "maybe". Only where that leaves the whole tree
 * undecided are single marks looked at, and then the cheapest tests come first. */

#pragma once

#include "analysis/filter/trc-filter-key.h"
#include "analysis/filter/trc-filter.h"

/* In this order, "and" is the least of its operands and "or" the greatest. */
typedef enum
{
  TRC_NO,
  TRC_MAYBE,
  TRC_YES,
} TrcTruth;

/* A comparison is the set of outcomes that it accepts. */
typedef enum
{
  TRC_OP_LESS = 1 << 0,
  TRC_OP_EQUAL = 1 << 1,
  TRC_OP_GREATER = 1 << 2,
  TRC_OP_UNEQUAL = TRC_OP_LESS | TRC_OP_GREATER,
  TRC_OP_CONTAINS = 1 << 3 | TRC_OP_EQUAL,
  TRC_OP_PATTERN = 1 << 4,
} TrcOperator;

typedef struct
{
  guint index; /* Among the tests of its filter. */
  TrcFilterKey key;
  char *path; /* Of a field. */
  TrcOperator op;
  char *text;
  TrcFilterPlace key_place;
  TrcFilterPlace value_place;

  char *folded; /* The text without case. */
  gboolean is_ascii;
  GRegex *pattern;
  gint64 integer; /* For the keys that are numbers. */

  /* For fields. NaN if the text is no number. */
  double real;
  gboolean is_whole;
  gboolean is_negative;
  guint64 magnitude;
} TrcFilterTest;

typedef enum
{
  TRC_NODE_TEST,
  TRC_NODE_NOT,
  TRC_NODE_AND,
  TRC_NODE_OR,
} TrcNodeType;

typedef struct
{
  TrcNodeType type;
  TrcFilterKey dearest;
  const TrcFilterTest *test;
  GPtrArray *operands;
} TrcFilterNode;

struct _TrcFilter
{
  GPtrArray *tests;
  GPtrArray *nodes;
  const TrcFilterNode *root;
};

/* What is being judged. One thread keeps it from item to item, for its buffer. */
typedef struct
{
  const TrcModel *model;
  TrcFilterTargets type;
  const TrcSignature *signature; /* NULL for samples. */
  const TrcRow *row;             /* May be NULL for events. */

  TrcMarkId id; /* Of a sample: its event. */
  guint depth;
  const TrcCounterSample *sample;

  const GPtrArray *in_stacks; /* From trc_filter_search_stacks(). */

  TrcEvent buffer;
  gboolean has_read;              /* The buffer holds the event that @id begins with. */
  const TrcFilterTest *abandoned; /* A pattern that gave up. */
} TrcSubject;

/* trc-filter-values.c */

/* Works out the rest of a test from its path, operator and text. Without @may_be_key, the path is
 * that of a field whatever it says. */
gboolean trc_filter_test_prepare (TrcFilterTest *self,
                                  gboolean may_be_key,
                                  TrcFilterPlace *mistake,
                                  GError **error);
void trc_filter_test_free (TrcFilterTest *self);

gboolean trc_passes_text (const TrcFilterTest *self, const char *text, TrcSubject *subject);
gboolean trc_passes_field (const TrcFilterTest *self, const TrcField *field, TrcSubject *subject);
gboolean trc_passes_signed (const TrcFilterTest *self, gint64 value);
gboolean trc_passes_real (const TrcFilterTest *self, double value);

static inline gboolean
trc_passes_integer (const TrcFilterTest *self, gint64 value)
{
  return (self->op >> (1 + (value > self->integer) - (value < self->integer)) & 1) != 0;
}

/* trc-filter-judge.c */

/* Fills @truths, a byte for each test, from the signature and row of @subject, and gives their sum.
 */
TrcTruth trc_filter_judge_signature (const TrcFilter *self, TrcSubject *subject, guint8 *truths);

/* Decides on one item, where that sum was TRC_MAYBE. */
gboolean
trc_filter_node_judge_item (const TrcFilterNode *self, TrcSubject *subject, const guint8 *truths);

/* trc-filter-stacks.c */

/* Gives, by the index of each test that is a word, a bit for each TrcEventId that has the word in
 * its stack. Returns NULL, and decodes nothing, if there are no words or no stack samples. */
GPtrArray *trc_filter_search_stacks (const TrcFilter *self,
                                     const TrcModel *model,
                                     _Atomic (const TrcFilterTest *) *abandoned,
                                     GCancellable *cancellable);

gboolean trc_passes_stack (const TrcFilterTest *self, const TrcCallSite *stack);

/* trc-filter-fields.c */

/* FALSE if the classes alone show that no event of @signature has the field. */
gboolean trc_signature_may_have_field (const TrcSignature *signature, const char *path);

gboolean trc_model_has_field (const TrcModel *model,
                              const char *path,
                              TrcProgress *progress,
                              GCancellable *cancellable);
