#include "ir/trc-catalog.h"

#include "base/trc-arena.h"
#include "base/trc-hash.h"
#include "base/trc-set.h"
#include "base/trc-workers.h"

struct _TrcCatalog
{
  TrcSet *signatures; /* Read without the lock. */

  /* The rest is written often while names are new, and keeps off the readers' cache line. */
  char gap[64];

  TrcLock lock;
  TrcArena arena;
  TrcSet *names;
  TrcSet *tracks;
  GPtrArray *signatures_by_id;
};

/* A signature with the rest of its key beside it, so that finding it follows no pointers. */
typedef struct
{
  TrcSignature signature;
  gint64 pid;
  gint64 tid;
  gsize name_length;
  gsize track_name_length;
  char texts[]; /* The name, and then the track's. */
} Entry;

guint32
trc_name_hash (const char *text, gsize length)
{
  return trc_hash_finish (trc_hash_mix_text (0, text, length));
}

static gboolean
names_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcName *a = data_a, *b = data_b;

  return a->length == b->length && trc_texts_equal (a->text, b->text, a->length);
}

static gboolean
tracks_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcTrack *a = data_a, *b = data_b;

  return a->trace == b->trace && a->pid == b->pid && a->tid == b->tid && a->name == b->name;
}

/* The three parts do not wait for each other. */
static inline guint32
hash_key (const TrcSignatureKey *key)
{
  guint64 of_class = trc_key_add ((guintptr) key->event_class + key->role_variant,
                                  (guintptr) key->stream + (guint64) key->cpu);
  guint64 of_track = trc_hash_mix_text (trc_key_add ((guint64) key->pid, (guint64) key->tid),
                                        key->track_name, key->track_name_length);

  return trc_hash_finish (of_class + of_track + trc_hash_mix_text (0, key->name, key->name_length));
}

static inline gboolean
signature_is (gconstpointer data, gconstpointer key_data)
{
  const Entry *entry = data;
  const TrcSignatureKey *key = key_data;

  return entry->signature.event_class == key->event_class &&
         entry->signature.stream == key->stream &&
         entry->signature.role_variant == key->role_variant && entry->signature.cpu == key->cpu &&
         entry->pid == key->pid && entry->tid == key->tid &&
         entry->name_length == key->name_length &&
         entry->track_name_length == key->track_name_length &&
         trc_texts_equal (entry->texts, key->name, key->name_length) &&
         trc_texts_equal (entry->texts + key->name_length, key->track_name, key->track_name_length);
}

static gpointer
add_copy (TrcCatalog *self, TrcSet *set, guint32 hash, gconstpointer data, gsize size)
{
  gpointer member = memcpy (trc_arena_alloc (&self->arena, size), data, size);

  trc_set_add (set, hash, member);
  return member;
}

static const TrcName *
intern_name (TrcCatalog *self, const char *text, gsize length)
{
  TrcName probe = { self->names->length, trc_name_hash (text, length), length, text };
  const TrcName *name = trc_set_lookup (self->names, probe.hash, names_equal, &probe);

  if (name != NULL)
    return name;

  probe.text = memcpy (trc_arena_alloc (&self->arena, length + 1), length > 0 ? text : "", length);
  return add_copy (self, self->names, probe.hash, &probe, sizeof probe);
}

static const TrcTrack *
intern_track (TrcCatalog *self, const TrcSignatureKey *key)
{
  TrcTrack probe = { self->tracks->length, key->stream->trace, key->pid, key->tid,
                     intern_name (self, key->track_name, key->track_name_length) };
  guint32 hash = trc_hash_finish (
      trc_key_add (trc_key_add (probe.name->hash ^ (guintptr) probe.trace, (guint64) probe.pid),
                   (guint64) probe.tid));
  const TrcTrack *track = trc_set_lookup (self->tracks, hash, tracks_equal, &probe);

  return track != NULL ? track : add_copy (self, self->tracks, hash, &probe, sizeof probe);
}

static const TrcSignature *
add_signature (TrcCatalog *self, const TrcSignatureKey *key, guint32 hash)
{
  TRC_HOLD (&self->lock);

  /* Another thread may have been quicker. */
  Entry *entry = trc_set_lookup (self->signatures, hash, signature_is, key);

  if (entry != NULL)
    return &entry->signature;

  trc_class_base_freeze (&key->event_class->base);
  entry = trc_arena_alloc (&self->arena, sizeof *entry + key->name_length + key->track_name_length);
  *entry = (Entry){ { self->signatures->length, key->role_variant, key->cpu, key->event_class,
                      key->stream, intern_track (self, key),
                      intern_name (self, key->name, key->name_length) },
                    key->pid,
                    key->tid,
                    key->name_length,
                    key->track_name_length };
  memcpy (entry->texts, entry->signature.name->text, key->name_length);
  memcpy (entry->texts + key->name_length, entry->signature.track->name->text,
          key->track_name_length);

  trc_set_add (self->signatures, hash, entry);
  g_ptr_array_add (self->signatures_by_id, &entry->signature);
  return &entry->signature;
}

/* Returns the text to free, if it had to make one. */
static char *
mend_text (const char **text, gsize *length)
{
  char *valid;

  if (*length == 0 || g_utf8_validate_len (*text, *length, NULL))
    return NULL;

  *text = valid = g_utf8_make_valid (*text, (gssize) *length);
  *length = strlen (valid);
  return valid;
}

G_GNUC_NO_INLINE static const TrcSignature *
intern_unknown_signature (TrcCatalog *self, TrcSignatureKey key, guint32 hash)
{
  g_autofree char *track_name = mend_text (&key.track_name, &key.track_name_length);
  g_autofree char *name = mend_text (&key.name, &key.name_length);

  return track_name != NULL || name != NULL ? trc_catalog_intern_signature (self, &key)
                                            : add_signature (self, &key, hash);
}

guint32
trc_catalog_hash_key (TrcCatalog *self, const TrcSignatureKey *key)
{
  guint32 hash = hash_key (key);

  trc_set_prefetch_slot (self->signatures, hash);
  return hash;
}

void
trc_catalog_prefetch_signature (TrcCatalog *self, guint32 hash)
{
  trc_set_prefetch_member (self->signatures, hash);
}

const TrcSignature *
trc_catalog_intern_hashed (TrcCatalog *self, const TrcSignatureKey *key, guint32 hash)
{
  const TrcSignature *signature = trc_set_lookup (self->signatures, hash, signature_is, key);

  return G_LIKELY (signature != NULL) ? signature : intern_unknown_signature (self, *key, hash);
}

const TrcSignature *
trc_catalog_intern_signature (TrcCatalog *self, const TrcSignatureKey *key)
{
  return trc_catalog_intern_hashed (self, key, hash_key (key));
}

static void
finalize (gpointer data)
{
  TrcCatalog *self = data;

  trc_set_free (self->names);
  trc_set_free (self->tracks);
  trc_set_free (self->signatures);
  g_ptr_array_unref (self->signatures_by_id);
  trc_arena_clear (&self->arena);
  trc_lock_clear (&self->lock);
}

TrcCatalog *
trc_catalog_new (void)
{
  TrcCatalog *self = g_atomic_rc_box_new0 (TrcCatalog);

  trc_lock_init (&self->lock);
  self->names = trc_set_new (NULL);
  self->tracks = trc_set_new (NULL);
  self->signatures = trc_set_new_shared ();
  self->signatures_by_id = g_ptr_array_new ();
  return self;
}

TrcCatalog *
trc_catalog_ref (TrcCatalog *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
trc_catalog_unref (TrcCatalog *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

GPtrArray *
trc_catalog_list_signatures (TrcCatalog *self)
{
  TRC_HOLD (&self->lock);

  return g_ptr_array_copy (self->signatures_by_id, NULL, NULL);
}

guint
trc_catalog_get_n_names (TrcCatalog *self)
{
  TRC_HOLD (&self->lock);

  return self->names->length;
}

guint
trc_catalog_get_n_tracks (TrcCatalog *self)
{
  TRC_HOLD (&self->lock);

  return self->tracks->length;
}
