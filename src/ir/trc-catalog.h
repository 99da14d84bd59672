/* What events have in common, stored once.
 *
 * An event points to one signature, which gives its class, stream, track and name. So these cost
 * four bytes an event together, and whatever depends on them alone is worked out once for each
 * signature.
 *
 * Everything here is interned: equal things have equal pointers, never move or change, and last as
 * long as the catalog. Ids are dense, but their order depends on how threads ran and must not show
 * in any result. Any thread may intern. */

#pragma once

#include "ir/trc-trace.h"

#define TRC_CPU_NONE (-1)

typedef struct
{
  guint32 id;
  guint32 hash; /* The same in every run. */
  gsize length;
  const char *text; /* Valid UTF-8. */
} TrcName;

guint32 trc_name_hash (const char *text, gsize length);

/* Where events happen: a group of marks, a thread, a CPU. */
typedef struct
{
  guint32 id;
  const TrcTrace *trace;
  gint64 pid;
  gint64 tid;
  const TrcName *name;
} TrcTrack;

typedef struct
{
  guint32 id;
  guint32 role_variant; /* Chooses among the roles of the class: see trc-role.h. */
  gint32 cpu;
  const TrcEventClass *event_class;
  const TrcStream *stream;
  const TrcTrack *track;
  const TrcName *name;
} TrcSignature;

/* What its events are called: the name of their class, unless that is generic. May be NULL. */
static inline const char *
trc_signature_get_event_name (const TrcSignature *self)
{
  return self->event_class->is_generic && self->name->length > 0 ? self->name->text
                                                                 : self->event_class->name;
}

/* A signature as a source finds it in a file. The texts are not terminated and may be any bytes. */
typedef struct
{
  TrcEventClass *event_class;
  const TrcStream *stream;
  guint32 role_variant;
  gint32 cpu; /* Where the model needs it, as for a kernel's events; else TRC_CPU_NONE. */
  gint64 pid;
  gint64 tid;
  const char *track_name;
  gsize track_name_length;
  const char *name;
  gsize name_length;
} TrcSignatureKey;

/* A key without a CPU, a process, a thread or any texts. */
static inline TrcSignatureKey
trc_signature_key_new (TrcEventClass *event_class, const TrcStream *stream)
{
  return (TrcSignatureKey){ event_class, stream, 0, TRC_CPU_NONE, TRC_ID_NONE, TRC_ID_NONE };
}

static inline void
trc_signature_key_set_name (TrcSignatureKey *self, const char *name)
{
  self->name = name;
  self->name_length = strlen (name);
}

static inline void
trc_signature_key_set_track (TrcSignatureKey *self, const char *name)
{
  self->track_name = name;
  self->track_name_length = strlen (name);
}

typedef struct _TrcCatalog TrcCatalog;

TrcCatalog *trc_catalog_new (void);
TrcCatalog *trc_catalog_ref (TrcCatalog *self);
void trc_catalog_unref (TrcCatalog *self);

/* Freezes the event class. Only a signature that is new takes a lock. */
const TrcSignature *trc_catalog_intern_signature (TrcCatalog *self, const TrcSignatureKey *key);

/* The same in three steps, each of which starts to fetch what the next will read. */
guint32 trc_catalog_hash_key (TrcCatalog *self, const TrcSignatureKey *key);
void trc_catalog_prefetch_signature (TrcCatalog *self, guint32 hash);
const TrcSignature *
trc_catalog_intern_hashed (TrcCatalog *self, const TrcSignatureKey *key, guint32 hash);

/* Lists the signatures so far, by id. */
GPtrArray *trc_catalog_list_signatures (TrcCatalog *self);

guint trc_catalog_get_n_names (TrcCatalog *self);
guint trc_catalog_get_n_tracks (TrcCatalog *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcCatalog, trc_catalog_unref)
