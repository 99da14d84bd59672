/* Stack samples that are no records of their own, but refer to the nodes of a call tree, as those
 * of most profilers do. The tree is kept, and each sample becomes an event. */

#pragma once

#include "formats/kit/trc-chars.h"
#include "ir/trc-source.h"

/* A deeper stack keeps its innermost functions. */
#define TRC_STACK_TREE_MAX_DEPTH 1024
#define TRC_STACK_TREE_MAX_NAME 4096

/* The member of a decoded sample that has its stack. Its weight is under the word for its unit. */
#define TRC_STACK_TREE_STACK_KEY "functions"

/* It exists from when it is first referred to, so it may be defined after it is used. */
typedef struct _TrcStackNode
{
  guint64 key;
  const struct _TrcStackNode *parent;
  const char *function; /* NULL until it is defined, and "" for a node that stacks leave out. */
  guint64 address;      /* If not 0, stacks have this in place of the function. */
  guint depth;          /* 0 until a sample has it. */
} TrcStackNode;

typedef struct
{
  guint64 locator;    /* The offset of what states it, which no other event may have. */
  TrcStackNode *node; /* May be NULL. */
  const TrcSignature *signature;
  gint64 time_ns;
  gint64 weight;
  guint32 period_ns; /* The time that it stands for, or 0 to have that measured. */
  guint unit : 8;    /* A TrcSampleUnit. */
  guint is_sum : 1;  /* It stands for many samples, so it needs no time. */
  guint is_idle : 1; /* Its thread was not running. Its stack then lies under "(idle)". */
} TrcTreeSample;

/* One thread fills it. */
typedef struct _TrcStackTree TrcStackTree;

TrcStackTree *trc_stack_tree_new (void);
void trc_stack_tree_free (TrcStackTree *self);

TrcStackNode *trc_stack_tree_get_node (TrcStackTree *self, guint64 key);

/* Returns a valid copy of @name within the limit, for the function of a node. */
const char *trc_stack_tree_keep_name (TrcStackTree *self, TrcChars name);

void trc_stack_tree_add_sample (TrcStackTree *self, const TrcTreeSample *sample);

/* Gives the samples of a class their role. They do not show that their thread was running, since
 * many profilers also sample one that sleeps. */
void trc_stack_tree_set_role (TrcRoleTable *roles,
                              const TrcEventClass *event_class,
                              guint variant,
                              TrcSampleUnit unit);

/* Ends the filling. It sends the samples, and reports those with a faulty stack or no time. */
void trc_stack_tree_send (TrcStackTree *self, const TrcTrace *trace, TrcIntake *intake);

/* Adds the payload of the sample at @locator. Returns FALSE if there is none. @self may be NULL. */
gboolean trc_stack_tree_decode (const TrcStackTree *self, guint64 locator, TrcEvent *event);

/* For the hash_sample() of a format. */
guint64 trc_stack_tree_hash (const TrcStackTree *self, guint64 locator, gint64 *weight);
