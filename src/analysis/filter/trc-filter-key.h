/* The keys that a filter tests and that statistics group by. docs/filter.md defines them. */

#pragma once

#include "model/trc-model.h"

/* From the cheapest to the dearest. */
typedef enum
{
  TRC_ABOUT_NAME,
  TRC_ABOUT_GROUP,
  TRC_ABOUT_PROCESS,
  TRC_ABOUT_KIND,
  TRC_ABOUT_PID,
  TRC_ABOUT_TID,
  TRC_ABOUT_DEPTH,
  TRC_ABOUT_DUR,
  TRC_ABOUT_TS,
  TRC_ABOUT_MESSAGE,
  TRC_ABOUT_FIELD,
  TRC_ABOUT_WORD, /* A value without a key. */
} TrcFilterKey;

/* Any word that names no other key is the path of a field. */
TrcFilterKey trc_filter_key_parse (const char *word);

/* Whether all the marks of a signature have the same value. */
static inline gboolean
trc_filter_key_is_of_signature (TrcFilterKey key)
{
  return key <= TRC_ABOUT_TID;
}

/* Returns what @mark has for @key, written as a filter would test for it, or NULL if it has
 * nothing. @path is that of the field, for TRC_ABOUT_FIELD. */
char *trc_filter_key_dup_value (TrcFilterKey key,
                                const char *path,
                                const TrcModel *model,
                                const TrcMark *mark,
                                TrcEvent *buffer);
