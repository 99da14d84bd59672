/* Reads a trace in pieces on all cores, and joins what they give in file order. The result is that
 * of one scan from the start, however the threads ran.
 *
 * A format says how to read one piece. For text with an event on each line, see trc-lines.h. */

#pragma once

#include "base/trc-hash.h"
#include "formats/kit/trc-task-notes.h"
#include "ir/trc-source.h"

#define TRC_SIGNATURE_CACHE_BITS 14

typedef struct
{
  gconstpointer owner;
  guint32 kind;
  guint64 name;
  guint64 place;
  const TrcSignature *signature;
} TrcCachedSignature;

typedef struct _TrcRecordFuncs TrcRecordFuncs;

/* What one thread reads pieces with. A format that needs more makes it the first member of a
 * structure of its own, which starts zeroed and lasts from one piece to the next. */
typedef struct
{
  TrcSource *source;
  TrcIntake *intake;
  gpointer shared; /* As in the TrcScan. */

  /* Of the present piece. */
  const char *file;  /* Where its problems are. It starts as the name of the trace. */
  gboolean is_guess; /* Its start was guessed, so it may yet be thrown away. */
  TrcProblems *problems;
  TrcTaskNotes *notes;
  GArray *deferred;
  TrcBatch batch;

  /* The kit's own. */
  const TrcRecordFuncs *funcs;
  TrcCachedSignature *cache;
} TrcScanner;

/* One scan. Only the first two members are needed. */
typedef struct
{
  TrcSource *source;
  TrcIntake *intake;
  gpointer shared;

  gsize scanner_size;
  void (*clear_scanner) (TrcScanner *scanner); /* It runs when all threads have ended. */

  /* What depends on the order of events is deferred. A scanner appends it to an array of its own,
   * like this one, which then takes those of all pieces in file order. May be NULL. */
  GArray *deferred;
} TrcScan;

typedef void (*TrcPieceFunc) (TrcScanner *scanner, guint index);

/* Reads pieces that the format has found itself. @read advances the progress. */
void trc_scan_pieces (const TrcScan *self, guint n_pieces, TrcPieceFunc read);

#define TRC_SCAN_GAVE_UP G_MAXSIZE

/* For a file of records that can be recognised, though not with certainty, from any offset. */
struct _TrcRecordFuncs
{
  gsize piece_size;

  /* Guesses where the first record from @from on begins. Returns @limit if none does before. */
  gsize (*find) (TrcScanner *scanner, gsize from, gsize limit);

  /* Reads the records that begin from @begin to before @limit, and returns where the next one does.
   * An offset before @limit ends the scan. If the scanner is guessing, it may also return
   * TRC_SCAN_GAVE_UP. */
  gsize (*read) (TrcScanner *scanner, gsize begin, gsize limit);

  /* These two are for a file that is still arriving. A guess looks no further than so far beyond
   * its limit. The function is called once the source has all its bytes, before any but guesses. */
  gsize reach;
  void (*take_whole) (TrcSource *source, gpointer shared);
};

/* Reads @bytes from *@offset to @end, and sets *@offset to where reading stopped. A guess is right
 * if the piece before ends on it; any other piece is read again from the true place. If the
 * intake has an arrival, @bytes is its room, and the scan ends where the file turns out to. */
void trc_scan_records (const TrcScan *self,
                       const TrcRecordFuncs *funcs,
                       GBytes *bytes,
                       gsize *offset,
                       gsize end);

/* As trc_problems_add() and trc_problems_add_notice(). */
void
trc_scanner_report (TrcScanner *self, const char *description, guint64 offset, guint64 lost_bytes);
void trc_scanner_notice (TrcScanner *self, const char *description, guint64 offset);

/* Interns @key. Without a name it takes that of its class. With a CPU, but no thread and no name
 * for its track, it goes on the track of that CPU. */
const TrcSignature *trc_scanner_intern (TrcScanner *self, TrcSignatureKey key);

/* A cache in front of the catalog, for a signature that a few numbers decide. Returns where it is
 * kept; if that holds NULL, set it. @owner must not be NULL. */
static inline const TrcSignature **
trc_scanner_recall (TrcScanner *self,
                    gconstpointer owner,
                    guint32 kind,
                    guint64 name,
                    guint64 place)
{
  /* The owner comes last, so that a loop over owners works the rest out once. */
  guint64 hash =
      trc_hash_mix (0, trc_hash_mix (trc_hash_mix (kind, name), place) + (guintptr) owner);
  TrcCachedSignature *entry = &self->cache[hash >> (64 - TRC_SIGNATURE_CACHE_BITS)];

  if (G_UNLIKELY (entry->owner != owner || entry->kind != kind || entry->name != name ||
                  entry->place != place))
    *entry = (TrcCachedSignature){ owner, kind, name, place };

  return &entry->signature;
}
