/* What every test includes. */

#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "document/trc-loader.h"

#define US TRC_NS_PER_US
#define MS TRC_NS_PER_MS

#define assert_contains(text, part)                                             \
  G_STMT_START                                                                  \
  {                                                                             \
    const char *whole_ = (text);                                                \
    if (whole_ == NULL || strstr (whole_, part) == NULL)                        \
      fail_msg ("“%s” is not in “%s”", part, whole_ != NULL ? whole_ : "NULL"); \
  }                                                                             \
  G_STMT_END

/* Compares and frees a string. */
#define assert_made_string(made, expected) \
  G_STMT_START                             \
  {                                        \
    g_autofree char *made_ = (made);       \
    assert_string_equal (made_, expected); \
  }                                        \
  G_STMT_END

/* Saves bytes in a folder that is removed when the test program ends, and returns the path. */
const char *trc_test_save (const char *name, const void *data, gsize size);

GBytes *trc_test_deflate (GZlibCompressorFormat format, const void *data, gsize size);

/* Returns NULL on failure if @error is given, and fails the test otherwise. */
TrcDocument *trc_test_load (const char *path, GError **error);

/* The marks by start, as "name begin+duration @depth", joined by "; ". */
char *trc_test_describe_marks (const TrcModel *model);

/* All problems, a line each. */
char *trc_test_describe_problems (TrcDocument *document);

typedef struct
{
  int status;
  char *out;
  char *err;
} TrcOutcome;

/* Runs the program that the environment variable @program names. Ends with NULL. */
TrcOutcome trc_test_run (const char *program, ...) G_GNUC_NULL_TERMINATED;

/* Runs tracery-cli with a gigabyte of memory and some seconds of CPU time. Ends with NULL. */
TrcOutcome trc_test_run_capped (const char *command, ...) G_GNUC_NULL_TERMINATED;

void trc_outcome_clear (TrcOutcome *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcOutcome, trc_outcome_clear)

/* A TrcCsvFunc that collects what is written in a GString. */
void trc_test_append (const char *text, gsize length, gpointer string);
