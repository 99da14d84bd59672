/* What the user has chosen about how one trace is read: a rule, the frame mark, the frame budget or
 * an offset. A choice holds for every trace that begins with the same bytes. A rule also holds for
 * the next recording under the same name. */

#pragma once

#include "document/stored/trc-records.h"
#include "document/trc-document.h"

typedef enum
{
  TRC_CHOICE_RULE,         /* The name is its heading, and the value its text. */
  TRC_CHOICE_FRAME_MARK,   /* It has no name. */
  TRC_CHOICE_FRAME_BUDGET, /* It has no name. The value is in nanoseconds. */
  TRC_CHOICE_OFFSET,       /* The name is the prefix of the first trace. In nanoseconds. */
  TRC_N_CHOICE_KINDS,
} TrcChoiceKind;

typedef struct
{
  TrcChoiceKind kind;
  char *name;
  char *value;
  char *location; /* A URI. */
  char *prefix;   /* See trc-content.h. */
} TrcChoiceRecord;

/* Records are equal if all but their values are. */
extern const TrcRecordKind trc_choice_record_kind;

TrcChoiceRecord *trc_choice_record_new (TrcChoiceKind kind,
                                        const char *name,
                                        const char *value,
                                        const TrcPart *part);
TrcChoiceRecord *trc_choice_record_ref (const TrcChoiceRecord *self);
void trc_choice_record_unref (TrcChoiceRecord *self);

gint64 trc_choice_record_get_ns (const TrcChoiceRecord *self);

/* Whether it holds for the part at @index of @parts. It reads samples of their files. */
gboolean
trc_choice_record_holds_for (const TrcChoiceRecord *self, const GPtrArray *parts, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcChoiceRecord, trc_choice_record_unref)
