/* What the user has chosen for one row or heading of a program. */

#pragma once

#include "document/stored/trc-records.h"

typedef enum
{
  TRC_FOLD_UNCHOSEN,
  TRC_FOLD_OPEN,
  TRC_FOLD_SHUT,
} TrcFold;

/* Zero always means that nothing was chosen. */
typedef struct
{
  TrcFold fold;
  gboolean is_hidden;
  guint pin;      /* Orders the pinned rows. */
  guint position; /* Those that have one trade places among themselves, to be in this order. */
  guint height;   /* In lanes. */
} TrcRowChoices;

typedef struct
{
  char *program;
  char *place; /* Of the row, within the program. */
  TrcRowChoices choices;
} TrcRowRecord;

/* Records are equal if their programs and places are. */
extern const TrcRecordKind trc_row_record_kind;

TrcRowRecord *trc_row_record_new (const char *program, const char *place, TrcRowChoices choices);
void trc_row_record_unref (TrcRowRecord *self);

gboolean trc_row_choices_are_empty (const TrcRowChoices *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcRowRecord, trc_row_record_unref)
