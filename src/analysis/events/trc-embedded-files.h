/* The files that a trace holds in parts, joined by their paths and unpacked.
 *
 * The cost grows with the trace, so the window calls these on a worker. */

#pragma once

#include "model/trc-model.h"

/* docs/events.md lists these limits. */
#define TRC_MAX_EMBEDDED_SIZE ((gsize) 256 * 1000 * 1000)
#define TRC_MAX_SHOWN_SIZE ((gsize) 1000 * 1000)
#define TRC_MAX_SHOWN_LINE 2000

typedef struct
{
  const TrcTrace *trace;
  char *path;
  GArray *parts;     /* TrcEventId. */
  guint64 size;      /* As it is stored. */
  gboolean is_whole; /* Its last part does not say that more follow. */
} TrcEmbeddedFile;

/* Lists TrcEmbeddedFile, by path. */
GPtrArray *trc_list_embedded_files (const TrcModel *model, GCancellable *cancellable);

typedef enum
{
  TRC_CONTENTS_WHOLE,
  TRC_CONTENTS_CUT,       /* The trace lacks its end. */
  TRC_CONTENTS_DAMAGED,   /* It could be unpacked only in part. */
  TRC_CONTENTS_TOO_LARGE, /* As it is stored or unpacked. */
} TrcContentsState;

typedef struct
{
  TrcContentsState state;
  char *text;            /* Valid UTF-8 without control characters, or NULL for a binary file. */
  gboolean is_shortened; /* The text is only that of the first TRC_MAX_SHOWN_SIZE bytes. */

  /* What to save, and under which name: unpacked if that worked, and else as it is stored. The
   * bytes are NULL if that is too large. */
  GBytes *bytes;
  char *name;
} TrcFileContents;

TrcFileContents *trc_embedded_file_read (const TrcEmbeddedFile *self,
                                         const TrcStore *store,
                                         GCancellable *cancellable);
void trc_file_contents_free (TrcFileContents *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcFileContents, trc_file_contents_free)
