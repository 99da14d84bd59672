/* Student's t distribution. */

#pragma once

#include <glib.h>

/* The chance of a value of at least @t. @dof, the degrees of freedom, must be at least 1. */
double trc_get_t_tail (double t, guint dof);
