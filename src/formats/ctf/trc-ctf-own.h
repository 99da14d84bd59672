/* What Tracery adds to the CTF that it writes, so that it reads events back as they were. All of it
 * is plain CTF 1.8 to other readers. docs/convert.md describes it.
 *
 * A trace that was not CTF has signatures. After an event's id and timestamp, its context then
 * begins with this, little-endian and without padding:
 *
 *   u16  its signature, numbered within the packet
 *   u8   0 or 1 definitions of that signature: i64 pid, i64 tid, i32 cpu, u8 has_time, track, name
 *   u8   0 or 1 durations: i64
 *   u16  links: u8 type, u64 key */

#pragma once

#include "formats/ctf/trc-ctf-private.h"

/* Members and environment entries with this prefix are for Tracery, and are not shown. */
#define TRC_CTF_OWN_PREFIX "tracery_"
#define TRC_CTF_OWN_VERSION_KEY TRC_CTF_OWN_PREFIX "layout"
#define TRC_CTF_OWN_TASKS_KEY TRC_CTF_OWN_PREFIX "tasks"
#define TRC_CTF_OWN_BEGIN_KEY TRC_CTF_OWN_PREFIX "begin"
#define TRC_CTF_OWN_SIGNATURES_KEY TRC_CTF_OWN_PREFIX "tags"
#define TRC_CTF_OWN_FILES_KEY TRC_CTF_OWN_PREFIX "files"
#define TRC_CTF_OWN_SYMBOLS_KEY TRC_CTF_OWN_PREFIX "symbols"
#define TRC_CTF_OWN_BASE_TIME_KEY TRC_CTF_OWN_PREFIX "base_time"
#define TRC_CTF_OWN_DAMAGED_KEY TRC_CTF_OWN_PREFIX "damaged_original"
#define TRC_CTF_OWN_VERSION 1

/* A structure with this member stands for that member. */
#define TRC_CTF_OWN_VALUE TRC_CTF_OWN_PREFIX "value"

/* Of the tasks: pid, tid, name, rank, owner. */
#define TRC_CTF_OWN_TASKS_TYPE "a(xxsxx)"

/* In a name, this and two hexadecimal digits stand for a byte that TSDL does not allow. */
#define TRC_CTF_OWN_ESCAPE "__x"

char *trc_ctf_own_escape_name (const char *name);
char *trc_ctf_own_unescape_name (const char *name);

/* An event class states its role as its model's URI. */
char *trc_ctf_own_describe_role (const TrcRole *role, gboolean is_generic);

/* Leaves @role as it is unless @event_class states one. */
void trc_ctf_own_read_role (TrcCtfLayout *layout, TrcEventClass *event_class, TrcRole *role);

/* Gives @trace the tasks, times and symbols that @layout states, and reports a damaged original. */
void
trc_ctf_own_describe_trace (const TrcCtfLayout *layout, TrcTrace *trace, TrcProblems *problems);

/* Calls the streams of @trace what their files were once called, since rows may go by that. */
void trc_ctf_own_name_streams (const TrcCtfLayout *layout, TrcTrace *trace);

gboolean trc_ctf_own_has_signatures (const TrcCtfLayout *layout);

/* Reads the signatures of one stream, on one thread. */
typedef struct _TrcCtfOwnReader TrcCtfOwnReader;

TrcCtfOwnReader *trc_ctf_own_reader_new (TrcCatalog *catalog, const TrcStream *stream);
void trc_ctf_own_reader_free (TrcCtfOwnReader *self);
void trc_ctf_own_reader_begin_packet (TrcCtfOwnReader *self);

/* Sends @message, which has its time and locator, for the event in @bytes. Returns FALSE, and sends
 * nothing, if the header is damaged. */
gboolean trc_ctf_own_reader_send (TrcCtfOwnReader *self,
                                  TrcEventClass *event_class,
                                  const guint8 *bytes,
                                  gsize size,
                                  TrcMessage message,
                                  TrcBatch *batch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcCtfOwnReader, trc_ctf_own_reader_free)
