/* What is known about an address in a program. docs/symbols.md says where it comes from. */

#pragma once

#include <glib.h>

/* Longer names and paths are cut. */
#define TRC_MAX_SYMBOL_LENGTH 4096

/* For one address. The innermost of any more are left out. */
#define TRC_MAX_INLINED 64

/* An address as a stack has it. */
typedef struct
{
  gint64 pid;
  guint64 address;
  gboolean is_caller; /* It is then the one after a call, which may lie in the next function. */
  gint64 time_ns;
} TrcCodeAddress;

/* A file as a process has mapped it. */
typedef struct
{
  guint64 begin;
  guint64 end;
  const char *path;
  guint64 offset;       /* Of @begin in the file. */
  const char *build_id; /* In hexadecimal; or "", and then the inode tells the file. */
  guint64 inode;        /* 0 if any file at @path will do. */
  gboolean is_linked;   /* @offset is an address that the file was linked for, not a place in it. */

  /* Its ctime, while recording: a program that is built anew often gets the inode that it had. */
  gint64 changed_ns;
} TrcMappedFile;

/* The inode of a file that can only be told by its build id, or by a folder that the user named. */
#define TRC_NO_INODE G_MAXUINT64

typedef struct
{
  const char *function; /* Demangled. */
  const char *file;     /* Or NULL. */
  guint line;           /* Or 0. */
} TrcSourceLine;

/* All its texts are valid UTF-8. */
typedef struct
{
  const char *path;     /* Of the mapped file, or NULL. */
  const char *build_id; /* Or NULL. */
  guint64 offset;
  guint64 start;        /* Where its function starts, or @offset if that is not known. */
  gboolean is_linked;   /* Both are as in TrcMappedFile. */
  gboolean is_stripped; /* The file's full symbol table was not at hand. */

  /* The function, and then each that is inlined into the one before. None if it has no name. */
  guint n_lines;
  const TrcSourceLine *lines;
} TrcLocation;

/* Whether a mapping at @path is of a file, and not of memory that the process or kernel filled. */
gboolean trc_path_is_file (const char *path);

/* Whether @path, which may be NULL, is the kernel, a system library or a standard source file. */
gboolean trc_path_is_system (const char *path);

/* @path without its folders. */
const char *trc_path_get_name (const char *path);

/* The times, both included, for which an answer about an address holds. */
typedef struct
{
  gint64 first_ns;
  gint64 last_ns;
} TrcValidity;

#define TRC_ALWAYS_VALID ((TrcValidity){ G_MININT64, G_MAXINT64 })

static inline gboolean
trc_validity_holds (TrcValidity self, gint64 time_ns)
{
  return time_ns >= self.first_ns && time_ns <= self.last_ns;
}

/* Narrows the answer for @time_ns, given that another holds from @change_ns on. */
static inline void
trc_validity_cut (TrcValidity *self, gint64 time_ns, gint64 change_ns)
{
  if (change_ns <= time_ns)
    self->first_ns = MAX (self->first_ns, change_ns);
  else
    self->last_ns = MIN (self->last_ns, change_ns - 1);
}
