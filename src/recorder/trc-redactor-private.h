/* Takes the values of environment variables out of command lines and messages. They are often
 * secrets, and captures get shared. */

#pragma once

#include <glib.h>

typedef struct _TrcRedactor TrcRedactor;

TrcRedactor *trc_redactor_new (void);
void trc_redactor_free (TrcRedactor *self);

/* Remembers the values in @environment that this process does not have, since they were given on
 * the way to the program. */
void trc_redactor_add_environment (TrcRedactor *self, const char *const *environment);

/* Joins @argv with spaces. What follows "NAME=" in an argument becomes an ellipsis, and so does
 * any value seen so far, which a shell may have put into an argument. */
char *trc_redactor_dup_command_line (TrcRedactor *self, const char *const *argv);

/* For a line that a program wrote. It loses the values seen so far, those of this process's own
 * environment that could be secrets, what is assigned to a name such as "token", and the password
 * in an address. */
char *trc_redactor_dup_message (const TrcRedactor *self, const char *message);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcRedactor, trc_redactor_free)
