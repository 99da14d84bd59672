#include "ir/trc-catalog.h"

#include "base/trc-arena.h"
#include "base/trc-hash.h"
#include "base/trc-workers.h"

#define CACHE_BITS 11

struct _TrcCatalog
{
  TrcLock lock;
  TrcArena arena;
  GHashTable *names;
  GHashTable *tracks;
  GHashTable *tags;
  GPtrArray *tags_by_id;
};

struct _TrcTagCache
{
  TrcCatalog *catalog;

  /* Two to a slot, so that two busy tags with one hash do not keep evicting each other. */
  const TrcTag *slots[1 << CACHE_BITS][2];
};

guint32
trc_name_hash (const char *text, gsize length)
{
  return (guint32) (trc_hash_mix (trc_hash_mix_text (0, text, length), 0) >> 32);
}

static inline gboolean
name_is (const TrcName *name, const char *text, gsize length)
{
  return name->length == length && (length == 0 || memcmp (name->text, text, length) == 0);
}

static guint
hash_name (gconstpointer name)
{
  return ((const TrcName *) name)->hash;
}

static gboolean
names_equal (gconstpointer a, gconstpointer b)
{
  const TrcName *other = b;

  return name_is (a, other->text, other->length);
}

static guint
hash_track (gconstpointer data)
{
  const TrcTrack *track = data;

  return (
      guint) (trc_hash_mix (trc_hash_mix (track->name->hash ^ (guintptr) track->trace, track->pid),
                            track->tid) >>
              32);
}

static gboolean
tracks_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcTrack *a = data_a, *b = data_b;

  return a->trace == b->trace && a->pid == b->pid && a->tid == b->tid && a->name == b->name;
}

static guint
hash_tag (gconstpointer data)
{
  const TrcTag *tag = data;
  guint64 hash = trc_hash_mix ((guintptr) tag->event_class, tag->track->id);

  return (guint) (trc_hash_mix (trc_hash_mix (hash, (guintptr) tag->stream), tag->name->id) >> 32);
}

static gboolean
tags_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcTag *a = data_a, *b = data_b;

  return a->event_class == b->event_class && a->stream == b->stream && a->track == b->track &&
         a->name == b->name && a->role_variant == b->role_variant && a->cpu == b->cpu;
}

static gpointer
copy_to_arena (TrcCatalog *self, gconstpointer data, gsize size)
{
  return memcpy (trc_arena_alloc (&self->arena, size), data, size);
}

/* Returns the member of @set that equals @probe, adding a copy of @probe if there is none. */
static gpointer
intern (TrcCatalog *self, GHashTable *set, gconstpointer probe, gsize size)
{
  gpointer member = g_hash_table_lookup (set, probe);

  if (member == NULL)
    {
      member = copy_to_arena (self, probe, size);
      g_hash_table_add (set, member);
    }

  return member;
}

static const TrcName *
intern_name (TrcCatalog *self, const char *text, gsize length)
{
  g_autofree char *valid = g_utf8_make_valid (length > 0 ? text : "", (gssize) length);
  TrcName probe = { g_hash_table_size (self->names), 0, strlen (valid), valid };
  TrcName *name;

  probe.hash = trc_name_hash (valid, probe.length);
  name = intern (self, self->names, &probe, sizeof probe);
  if (name->text == valid)
    name->text = copy_to_arena (self, valid, probe.length + 1);

  return name;
}

const TrcTag *
trc_catalog_intern_tag (TrcCatalog *self, const TrcTagKey *key)
{
  TRC_HOLD (&self->lock);
  TrcTrack track = {
    .id = g_hash_table_size (self->tracks),
    .trace = key->stream->trace,
    .pid = key->pid,
    .tid = key->tid,
    .name = intern_name (self, key->track_name, key->track_name_length),
  };
  TrcTag probe = {
    .id = self->tags_by_id->len,
    .role_variant = key->role_variant,
    .cpu = key->cpu,
    .event_class = key->event_class,
    .stream = key->stream,
    .track = intern (self, self->tracks, &track, sizeof track),
    .name = intern_name (self, key->name, key->name_length),
  };
  TrcTag *tag = intern (self, self->tags, &probe, sizeof probe);

  if (tag->id == self->tags_by_id->len)
    {
      trc_class_base_freeze (&key->event_class->base);
      g_ptr_array_add (self->tags_by_id, tag);
    }

  return tag;
}

static void
finalize (gpointer data)
{
  TrcCatalog *self = data;

  g_hash_table_unref (self->names);
  g_hash_table_unref (self->tracks);
  g_hash_table_unref (self->tags);
  g_ptr_array_unref (self->tags_by_id);
  trc_arena_clear (&self->arena);
  trc_lock_clear (&self->lock);
}

TrcCatalog *
trc_catalog_new (void)
{
  TrcCatalog *self = g_atomic_rc_box_new0 (TrcCatalog);

  trc_lock_init (&self->lock);
  self->names = g_hash_table_new (hash_name, names_equal);
  self->tracks = g_hash_table_new (hash_track, tracks_equal);
  self->tags = g_hash_table_new (hash_tag, tags_equal);
  self->tags_by_id = g_ptr_array_new ();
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
trc_catalog_list_tags (TrcCatalog *self)
{
  TRC_HOLD (&self->lock);

  return g_ptr_array_copy (self->tags_by_id, NULL, NULL);
}

guint
trc_catalog_get_n_names (TrcCatalog *self)
{
  TRC_HOLD (&self->lock);

  return g_hash_table_size (self->names);
}

TrcTagCache *
trc_tag_cache_new (TrcCatalog *catalog)
{
  TrcTagCache *self = g_new0 (TrcTagCache, 1);

  self->catalog = catalog;
  return self;
}

void
trc_tag_cache_free (TrcTagCache *self)
{
  g_free (self);
}

static inline gboolean
tag_is (const TrcTag *tag, const TrcTagKey *key)
{
  return tag != NULL && tag->event_class == key->event_class && tag->stream == key->stream &&
         tag->role_variant == key->role_variant && tag->cpu == key->cpu &&
         tag->track->pid == key->pid && tag->track->tid == key->tid &&
         name_is (tag->name, key->name, key->name_length) &&
         name_is (tag->track->name, key->track_name, key->track_name_length);
}

const TrcTag *
trc_tag_cache_intern (TrcTagCache *self, const TrcTagKey *key)
{
  guint64 hash = trc_hash_mix ((guintptr) key->event_class + key->role_variant,
                               (guint64) key->pid * 31 + (guint64) key->tid);
  const TrcTag **slot;

  hash = trc_hash_mix_text (trc_hash_mix_text (hash, key->track_name, key->track_name_length),
                            key->name, key->name_length);
  slot = self->slots[hash >> (64 - CACHE_BITS)];

  if (G_LIKELY (tag_is (slot[0], key)))
    return slot[0];
  if (tag_is (slot[1], key))
    return slot[1];

  slot[1] = slot[0];
  slot[0] = trc_catalog_intern_tag (self->catalog, key);
  return slot[0];
}
