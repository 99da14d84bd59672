/* Blocks are never split or joined: a free one waits for the next of its class. That costs only
 * addresses, of which there are plenty, since a large one gives its room on the disk back. */

#include "base/trc-spill.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/trc-spool.h"

#define CAPACITY ((gsize) 1 << (GLIB_SIZEOF_SIZE_T >= 8 ? 40 : 30))
#define GRAIN 16
#define CLASS_BITS 3
#define GROWTH ((gsize) 4 << 20)

#define HOLE_GRAIN ((gsize) getpagesize ())

/* Scratch that is taken again and again would else fault in each time. */
#define MAX_IDLE ((gsize) 64 << 20)

/* Notes must still be saved, and other programs go on. */
#define DISK_RESERVE ((guint64) 128 << 20)

/* It stands before the memory of each block, and again before memory that was moved up to be
 * aligned. */
struct _TrcSpillBlock
{
  _Alignas(GRAIN) union
  {
    TrcSpillBlock *next_free;
    gsize shift; /* From the block's first header to this one. */
  };
  guint size_class;
  gboolean is_hollow;
};

static guint
get_class (gsize size)
{
  gsize last = MAX (size - 1, 1) / GRAIN;
  guint exponent = MAX (g_bit_storage (last), CLASS_BITS + 1) - CLASS_BITS - 1;

  return (exponent << CLASS_BITS) + (guint) (last >> exponent);
}

static gsize
get_class_size (guint size_class)
{
  guint exponent = MAX (size_class >> CLASS_BITS, 1) - 1;

  return ((gsize) (size_class - (exponent << CLASS_BITS) + 1) << exponent) * GRAIN;
}

static gboolean
open_file (TrcSpill *self)
{
  struct statfs disk;
  char *start;

  if (self->start != NULL)
    return TRUE;
  if (self->fd < 0)
    self->fd = trc_open_unnamed_file ();

  start = mmap (NULL, CAPACITY, PROT_READ | PROT_WRITE, MAP_SHARED, self->fd, 0);
  if (start == MAP_FAILED)
    return FALSE;

  madvise (start, CAPACITY, MADV_DONTDUMP);
  self->is_in_memory = fstatfs (self->fd, &disk) == 0 && disk.f_type == TMPFS_MAGIC;
  self->start = start;
  self->capacity = CAPACITY;
  return TRUE;
}

/* Without this, a full disk would be a SIGBUS at the first write. */
static gboolean
reserve (TrcSpill *self, gsize offset, gsize size)
{
  struct statfs disk;

  /* The file system of a memfd states no size. */
  if (fstatfs (self->fd, &disk) == 0 && disk.f_blocks > 0 &&
      (guint64) disk.f_bavail * (guint64) disk.f_bsize < size + DISK_RESERVE)
    return FALSE;

  return posix_fallocate (self->fd, (off_t) offset, (off_t) size) == 0;
}

/* The whole pages of a block, but for the one with its header. */
static gsize
get_hole (TrcSpill *self, const TrcSpillBlock *block, gsize *offset)
{
  gsize begin = (gsize) ((const char *) (block + 1) - self->start);
  gsize end = (begin + get_class_size (block->size_class)) / HOLE_GRAIN * HOLE_GRAIN;

  *offset = (begin + HOLE_GRAIN - 1) / HOLE_GRAIN * HOLE_GRAIN;
  return end - MIN (*offset, end);
}

static void
add_free_block (TrcSpill *self, TrcSpillBlock *block)
{
  TRC_HOLD (&self->lock);

  block->next_free = self->free_blocks[block->size_class];
  self->free_blocks[block->size_class] = block;
}

static TrcSpillBlock *
take_block (TrcSpill *self, guint size_class, gboolean *is_new)
{
  TRC_HOLD (&self->lock);
  TrcSpillBlock *block = self->free_blocks[size_class];
  gsize end = self->top + sizeof *block + get_class_size (size_class), offset;
  gsize backed = (end + GROWTH - 1) / GROWTH * GROWTH;

  *is_new = block == NULL;
  if (block != NULL)
    {
      self->free_blocks[size_class] = block->next_free;
      self->n_idle -= block->is_hollow ? 0 : get_hole (self, block, &offset);
      return block;
    }

  if (!open_file (self) || backed > CAPACITY ||
      (backed > self->backed && !reserve (self, self->backed, backed - self->backed)))
    return NULL;

  block = (TrcSpillBlock *) (self->start + self->top);
  block->size_class = size_class;
  self->top = end;
  self->backed = backed;
  return block;
}

gpointer
trc_spill_alloc (TrcSpill *self, gsize size, gsize alignment, gboolean *is_zeroed)
{
  gsize slack = alignment > GRAIN ? alignment : 0, offset, hole, shift;
  TrcSpillBlock *block;
  gboolean is_new;

  if (size > TRC_SPILL_MAX_SIZE / 2 || slack > TRC_SPILL_MAX_SIZE / 2)
    return NULL;

  block = take_block (self, get_class (MAX (size, 1) + slack), &is_new);
  if (block == NULL)
    return NULL;

  hole = block->is_hollow ? get_hole (self, block, &offset) : 0;
  if (hole > 0 && !reserve (self, offset, hole))
    {
      add_free_block (self, block);
      return NULL;
    }

  if (is_zeroed != NULL)
    *is_zeroed = is_new;

  shift = -(guintptr) (block + 1) % MAX (alignment, GRAIN);
  block->is_hollow = FALSE;
  block[shift / sizeof *block] = (TrcSpillBlock){ .shift = shift, block->size_class };
  return block + shift / sizeof *block + 1;
}

static gboolean
may_keep_idle (TrcSpill *self, gsize size)
{
  TRC_HOLD (&self->lock);

  if (self->n_idle + size > MAX_IDLE)
    return FALSE;

  self->n_idle += size;
  return TRUE;
}

void
trc_spill_free (TrcSpill *self, gpointer memory)
{
  TrcSpillBlock *header = (TrcSpillBlock *) memory - 1;
  TrcSpillBlock *block = header - header->shift / sizeof *header;
  gsize offset, hole = get_hole (self, block, &offset);

  block->is_hollow = hole > 0 && !may_keep_idle (self, hole);
  if (block->is_hollow)
    fallocate (self->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t) offset, (off_t) hole);

  add_free_block (self, block);
}

gsize
trc_spill_get_size (gconstpointer memory)
{
  const TrcSpillBlock *header = (const TrcSpillBlock *) memory - 1;

  return get_class_size (header->size_class) - header->shift;
}
