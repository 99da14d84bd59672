/* The stored choices that hold for what one tab shows, and the rules that it has from a file.
 *
 * A change of a rule or an offset takes effect with the next load. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "document/stored/trc-choice-record.h"
#include "document/trc-loader.h"
#include "ui/stored/trc-record-store.h"

typedef struct
{
  TrcChoiceRecord *choice;
  guint part;
} TrcHeldChoice;

typedef struct _TrcChoices TrcChoices;

TrcChoices *trc_choices_new (void);
void trc_choices_free (TrcChoices *self);

TrcRecordStore *trc_choices_get_record_store (TrcChoices *self);

/* TrcHeldChoice, each choice once, however many records it has. */
GArray *trc_choices_list (TrcChoices *self);

TrcFrameOptions trc_choices_get_frame_options (TrcChoices *self);

/* These store a change. */
void
trc_choices_set_frame_options (TrcChoices *self, TrcDocument *document, TrcFrameOptions options);
void trc_choices_set_offset (TrcChoices *self, TrcDocument *document, guint part, gint64 offset_ns);
void trc_choices_put (TrcChoices *self, const TrcHeldChoice *held);
void trc_choices_remove (TrcChoices *self, const TrcHeldChoice *held);

/* @rule holds one rule, which takes the place of any with its heading. */
gboolean trc_choices_add_rule (TrcChoices *self,
                               TrcDocument *document,
                               guint part,
                               const TrcRules *rule,
                               GError **error);

/* The text of the rules from a file. They are not stored, and win over a choice with their heading.
 */
const char *trc_choices_get_file_rules (TrcChoices *self);
void trc_choices_set_file_rules (TrcChoices *self, const char *text);

/* A load that finds the choices for its traces, and applies their rules and offsets. */
typedef struct _TrcRecall TrcRecall;

/* Until a recall has finished, the rules of @loader count as those from a file. */
TrcRecall *trc_recall_new (TrcChoices *choices, TrcLoader *loader);

/* On a worker, in place of trc_loader_load(). */
TrcDocument *
trc_recall_load (TrcRecall *self, TrcLoader *loader, GCancellable *cancellable, GError **error);

/* Hands what it has found to @choices. Returns whether any of that is new to them. */
gboolean trc_recall_finish (TrcRecall *self, TrcChoices *choices, TrcDocument *document);
void trc_recall_free (TrcRecall *self);
