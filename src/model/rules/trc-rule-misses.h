/* Says which of the user's rules found nothing, and what was missing. */

#pragma once

#include "model/rules/trc-bindings.h"

/* @paired_rules holds each TrcRule that has paired two events. */
void trc_report_rule_misses (const TrcRules *rules,
                             const TrcBindings *bindings,
                             GHashTable *paired_rules,
                             TrcProblems *problems,
                             GCancellable *cancellable);
