/* What the events of a class mean. The model acts on roles and knows no format.
 *
 * Roles are a table beside the frozen classes, so another table gives another model of the same
 * events without the file being parsed again. An event's row and name are in its signature; all
 * else is read from the payload fields that its role names. */

#pragma once

#include "ir/trc-catalog.h"

typedef enum
{
  TRC_ROLE_NONE,         /* Only listed among the events. Rules may still read it. */
  TRC_ROLE_SPAN,         /* A whole mark; an instant if its duration is zero. */
  TRC_ROLE_BEGIN,        /* Opens a mark on its track. */
  TRC_ROLE_END,          /* Closes the innermost open mark of its name, or any if it has none. */
  TRC_ROLE_UNFINISHED,   /* Opens a mark that nothing closes. */
  TRC_ROLE_COUNTER,      /* Holds counter samples. */
  TRC_ROLE_LOG,          /* A log message; its name is its severity. */
  TRC_ROLE_STACK_SAMPLE, /* Has a stack, and shows that its thread was running. */
  TRC_ROLE_OCCURRENCE,   /* Anything else that is worth a place on the timeline. */
  TRC_ROLE_PROCESS_NAME, /* Its message is the command line of its track's process. */
} TrcRoleType;

/* Who wrote a mark. */
typedef enum
{
  TRC_MARK_PROGRAM,
  TRC_MARK_SCHEDULER,
  TRC_MARK_SYSCALL,
  TRC_MARK_INTERRUPT,
  TRC_MARK_KERNEL,
  TRC_MARK_DISPLAY,
} TrcMarkKind;

#define TRC_N_MARK_KINDS (TRC_MARK_DISPLAY + 1)

/* Written traces hold these words, so they never change. */
extern const char *const trc_mark_kind_words[TRC_N_MARK_KINDS];

/* The names of the scheduler's marks on a thread's track. They too never change. */
#define TRC_STATE_NAME_RUNNING "Running"
#define TRC_STATE_NAME_RUNNABLE "Waiting for CPU"
#define TRC_STATE_NAME_SLEEPING "Sleeping"
#define TRC_STATE_NAME_BLOCKED "Blocked"

/* What the weight of a stack sample counts. */
typedef enum
{
  TRC_UNIT_SAMPLES,
  TRC_UNIT_BYTES,
  TRC_UNIT_BLOCKED, /* Nanoseconds off the CPU: see trc-wait.h. */
  TRC_N_SAMPLE_UNITS,
} TrcSampleUnit;

/* These too are in written traces. */
extern const char *const trc_sample_unit_words[TRC_N_SAMPLE_UNITS];

/* What an event says about the addresses in its trace, and in which members of its payload. */
typedef enum
{
  TRC_SYMBOLS_NONE,
  TRC_SYMBOLS_MAPPING, /* `path`, `start`, `end`, `offset`, and `build_id` or `inode`. */
  TRC_SYMBOLS_NAMES,   /* `symbols`, an array of structures with `address` and `name`. */
  TRC_SYMBOLS_FILE,    /* `path` and `data`: the next part of a file, which may list symbols. */
  TRC_SYMBOLS_START, /* Its process drops its mappings, for those of `parent_pid` if it has that. */
} TrcSymbolsRole;

/* The paths are as for trc_field_find(), may be NULL, and must outlast the table. */
typedef struct
{
  TrcRoleType type;
  TrcMarkKind mark_kind;
  const char *message_path;

  /* For counters: a number, which is a sample of the counter that the event's signature names; or a
   * structure of numbers, a series each; or an array of structures, a sample each, with `value`,
   * `name` and `category`, and optionally `id`, `pid`, `unit` and `description`. */
  const char *value_path;

  /* With a stack, an event of any role is a sample too: see trc-profile.h. The stack is an array of
   * addresses or of names, the innermost first. A sample without a weight counts once. Its thread
   * is that of its track, or else its member `tid`. A member `period_ns` says how long it stands
   * for. */
  const char *stack_path;
  const char *weight_path;
  TrcSampleUnit unit;

  TrcSymbolsRole symbols;

  /* For a span, begin or end: it is on the async track that its link names, and pairs there. A mark
   * that begins inside another of that track joins the other's row. */
  gboolean is_async;

  gboolean message_is_label; /* The name alone says too little. */

  /* The trace already holds what the built-in rules made of its events, so they pass these by. */
  gboolean is_settled;
} TrcRole;

typedef struct _TrcRoleTable TrcRoleTable; /* It must not change once a model uses it. */

TrcRoleTable *trc_role_table_new (void);
TrcRoleTable *trc_role_table_ref (TrcRoleTable *self);
void trc_role_table_unref (TrcRoleTable *self);

/* Most classes have only variant 0. Where the meaning depends on a field, as in atrace's marks,
 * the source sets a role for each case and puts the case's number into the signature. */
void trc_role_table_set (TrcRoleTable *self,
                         const TrcEventClass *event_class,
                         guint variant,
                         const TrcRole *role);

/* Never returns NULL: the role is then TRC_ROLE_NONE. */
const TrcRole *trc_role_table_lookup (const TrcRoleTable *self, const TrcSignature *signature);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcRoleTable, trc_role_table_unref)
