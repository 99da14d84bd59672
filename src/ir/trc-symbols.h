/* Names for the addresses in a trace's stack samples. Not for sharing between threads. */

#pragma once

#include "ir/trc-tasks.h"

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

/* Returns the name that the trace gives, else that of the file's symbol, else "[file]". It is valid
 * UTF-8, "" for what is to be skipped, and lasts as long as @self. A caller's address is the one
 * after its call, which may lie in the next function. */
const char *trc_symbols_lookup (TrcSymbols *self, gint64 pid, guint64 address, gboolean is_caller);
