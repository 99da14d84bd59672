/* Finds the function at an address: first among the names that a trace gives, then in the file that
 * was mapped there. Not for sharing between threads. */

#pragma once

#include "ir/trc-tasks.h"

/* For the names that one trace gives. */
#define TRC_SYMBOLS_MAX_BYTES ((gsize) 128 * 1000 * 1000)

/* The end does not belong to it. A pid of TRC_ID_NONE stands for every process. */
typedef struct
{
  gint64 pid;
  guint64 begin;
  guint64 end;
} TrcAddresses;

/* A file as a process has mapped it. */
typedef struct
{
  const char *path;
  guint64 offset;
  const char *build_id; /* In hexadecimal; or "", and then the inode tells the file. */
  guint64 inode;
  gboolean
      offset_is_address; /* It is an address that the file was linked for, not a place in it. */
} TrcMappedFile;

/* The texts last as long as the symbols. */
typedef struct
{
  const char *function; /* Valid UTF-8, or NULL if it is not known. */
  const char *path;     /* Of the mapped file, if it was looked at; else NULL. */
  guint64 offset;       /* Counted as the file's own offset is. */
} TrcLocation;

typedef struct _TrcSymbols TrcSymbols;

TrcSymbols *trc_symbols_new (void);
void trc_symbols_free (TrcSymbols *self);

/* @name may be any bytes. */
void
trc_symbols_add_name (TrcSymbols *self, TrcAddresses addresses, const char *name, gsize length);
void trc_symbols_add_file (TrcSymbols *self, TrcAddresses addresses, TrcMappedFile file);

/* For a trace that gives the build id, in hexadecimal, after the file that holds @address. */
void trc_symbols_set_build_id (TrcSymbols *self, gint64 pid, guint64 address, const char *build_id);

/* For when names were left out, since they were more than the limit. */
void trc_symbols_note_past_limit (TrcSymbols *self);
gboolean trc_symbols_is_past_limit (const TrcSymbols *self);

/* A caller's address is the one after its call, which may lie in the next function. It may read a
 * file, so keep the answer. */
TrcLocation trc_symbols_locate (TrcSymbols *self, gint64 pid, guint64 address, gboolean is_caller);
