/* The interface of a format. A source is one opened trace of that format. */

#pragma once

#include "base/trc-arrival.h"
#include "ir/trc-problems.h"
#include "ir/trc-role.h"
#include "ir/trc-store.h"

/* A file, already unpacked. */
typedef struct
{
  char *name; /* For people, in valid UTF-8. A path, with slashes, for a file in a folder or
                 archive. */
  GBytes *bytes;
} TrcInput;

/* Takes over @bytes. */
TrcInput *trc_input_new (const char *name, GBytes *bytes);
void trc_input_free (TrcInput *self);

/* Its name without the folders. */
const char *trc_input_get_basename (const TrcInput *self);

/* What a source reads into. */
typedef struct
{
  TrcCatalog *catalog;
  TrcRoleTable *roles;
  GPtrArray *segments; /* TrcSegment. Sources append theirs in file order. */
  TrcProblems *problems;
  TrcProgress *progress; /* Advanced by the bytes read. */
  GCancellable *cancellable;

  /* TrcInput, from trc_input_new(). A source may add traces of other formats that lie inside its
   * own, and these are then read too. */
  GPtrArray *embedded;

  /* For a source that can resume. While its file is growing, it leaves an unfinished tail alone. */
  gboolean is_growing;
  TrcProblems *mendable; /* If not NULL, it takes the problems that more bytes may mend. */
  gboolean revises;      /* Set by the source: earlier events now decode differently. */

  /* For a source that reads early: its file, of which its bytes are the beginning. Else NULL. */
  TrcArrival *arrival;

  /* If not 0, only the start is wanted: about so many bytes of events, once they are unpacked. */
  gsize start_size;

  _Atomic (GError *) failure; /* See trc_intake_fail(). */

  TrcSegment *late_segment; /* For trc_intake_add(). NULL when a source begins to read. */
} TrcIntake;

/* How much may be inflated of what is inside a trace, if @limit may for a whole one. */
static inline guint64
trc_intake_limit_inflation (const TrcIntake *self, guint64 limit)
{
  return self->start_size > 0 ? MIN (limit, self->start_size) : limit;
}

/* Makes the load fail, for a fault of the machine and not of the trace, such as a full disk. Any
 * thread may call it. It takes over @error. */
void trc_intake_fail (TrcIntake *self, GError *error);

/* Adds a message that is found only when the scan has ended, such as a loss. */
void trc_intake_add (TrcIntake *self, TrcMessage message);

typedef struct
{
  const char *name;
  gsize size;                 /* Of its own structure, or 0 if a TrcSource is enough. */
  gboolean locates_by_offset; /* A locator is a position in the file, fit to be shown. */

  /* Its start cannot be had by cutting the file off, so it keeps to the intake's start_size. */
  gboolean finds_own_start;

  /* Judges by content, and quickly. A format whose traces are folders recognises any file that
   * shows its folder to be one. */
  gboolean (*recognise) (const TrcInput *input);

  /* Reads the metadata of a recognised input. Fails only if no event of it can be read, and with
   * G_IO_ERROR_NOT_FOUND if it proves to be no trace at all. */
  TrcSource *(*open) (const TrcInput *input, GError **error);

  /* Instead of open(), for a format whose traces are folders. @inputs is every TrcInput of a folder
   * or archive, sorted by name. It adds a source for each trace among them, and a problem for each
   * that it cannot open. */
  void (*open_folders) (const GPtrArray *inputs, GPtrArray *sources, TrcProblems *problems);

  /* Sets the roles of its classes and delivers all events, in any order of time and on as many
   * threads as it likes. Damage goes into the problems. Stops early when cancelled. */
  void (*read) (TrcSource *self, TrcIntake *intake);

  /* Whether a file that begins so would be opened the same way whatever follows, so that it can be
   * read while the rest arrives. May be NULL. */
  gboolean (*can_read_early) (const TrcInput *beginning);

  /* Reads on from the last whole record. @bytes is the whole file as it is now. Other threads may
   * decode meanwhile. NULL for a format that cannot be followed. */
  void (*resume) (TrcSource *self, GBytes *bytes, TrcIntake *intake);

  /* Adds the scopes to @event, whose signature and time are set, and corrects its cycles if those
   * are not nanoseconds. Any thread may call it once reading has ended. */
  void (*decode) (const TrcSource *self, guint64 locator, TrcEvent *event);

  /* Finds the message of an event without decoding it, if that lies in the file as it is. Returns
   * NULL if not. It is not terminated, and may be any bytes. May be NULL. */
  const char *(*find_message) (const TrcSource *self, guint64 locator, gsize *length);

  /* Returns a hash that stands for the payload of a stack sample, or 0 if it cannot tell, so that
   * samples which repeat need not be decoded. If the hash leaves out the weight, it sets @weight,
   * and else leaves that alone. May be NULL. */
  guint64 (*hash_sample) (const TrcSource *self,
                          const TrcSignature *signature,
                          guint64 locator,
                          gint64 *weight);

  /* Frees what its own structure holds. May be NULL. */
  void (*clear) (TrcSource *self);
} TrcFormat;

/* The first member of each format's own structure. */
struct _TrcSource
{
  const TrcFormat *format;
  TrcTrace *trace;

  /* Of a trace that is one file; else NULL. */
  GBytes *bytes;
  TrcStream *stream; /* The first. */
};

/* Makes the structure of @format, zeroed, with a trace called @name. With @bytes, which may be
 * NULL, the trace also gets a stream of each class. It takes references of its own to both. */
gpointer trc_source_new (const TrcFormat *format,
                         TrcTraceClass *trace_class,
                         const char *name,
                         GBytes *bytes);
void trc_source_free (TrcSource *self);

/* The event class of its first stream that was added as number @index. */
static inline TrcEventClass *
trc_source_get_class (const TrcSource *self, guint index)
{
  return self->stream->stream_class->event_classes->pdata[index];
}
