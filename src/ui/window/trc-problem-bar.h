/* A bar that says what was lost from a trace or is not shown, and leads to the details. */

#pragma once

#include <adwaita.h>

#include "ir/trc-problems.h"

#define TRC_TYPE_PROBLEM_BAR (trc_problem_bar_get_type ())

G_DECLARE_FINAL_TYPE (TrcProblemBar, trc_problem_bar, TRC, PROBLEM_BAR, AdwBin)

/* Shows the bar if there is more than minor notices: as a warning for damage, and else calmly. */
void trc_problem_bar_show (TrcProblemBar *self, const TrcProblems *problems);

/* The same, but a bar that was dismissed comes back only for something new. */
void trc_problem_bar_update (TrcProblemBar *self, const TrcProblems *problems);

/* Puts labels for all problems in place of the children of @box, the gravest first. */
void trc_problems_fill_box (const TrcProblems *problems, GtkBox *box);

/* A line for each notice that is not minor, or NULL if there is none. */
char *trc_problems_dup_notice_markup (const TrcProblems *problems);
