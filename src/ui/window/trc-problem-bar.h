/* A bar that says what was lost from a trace, and leads to the details. */

#pragma once

#include <adwaita.h>

#include "ir/trc-problems.h"

#define TRC_TYPE_PROBLEM_BAR (trc_problem_bar_get_type ())

G_DECLARE_FINAL_TYPE (TrcProblemBar, trc_problem_bar, TRC, PROBLEM_BAR, AdwBin)

/* Shows the bar if there is damage. */
void trc_problem_bar_show (TrcProblemBar *self, const TrcProblems *problems);
