/* Names for the addresses in a trace's stack samples. Not for sharing between threads. */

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
} TrcMappedFile;

typedef struct _TrcSymbols TrcSymbols;

TrcSymbols *trc_symbols_new (void);
void trc_symbols_free (TrcSymbols *self);

/* For sources, before any lookup. @name may be any bytes; if empty, it marks what stands in a stack
 * but is no address. */
void
trc_symbols_add_name (TrcSymbols *self, TrcAddresses addresses, const char *name, gsize length);
void trc_symbols_add_file (TrcSymbols *self, TrcAddresses addresses, TrcMappedFile file);

/* For a source that has left names out, since they were more than the limit. */
void trc_symbols_note_past_limit (TrcSymbols *self);
gboolean trc_symbols_is_past_limit (const TrcSymbols *self);

/* Returns the name that the trace gives, else that of the file's symbol, else "[file]". It is valid
 * UTF-8, "" for what is to be skipped, and lasts as long as @self. A caller's address is the one
 * after its call, which may lie in the next function. */
const char *trc_symbols_lookup (TrcSymbols *self, gint64 pid, guint64 address, gboolean is_caller);
