#include "base/trc-mapping.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/trc-workers.h"

/* Linux gives a process 65,530, which its heap and its threads need too. */
#define MANY_MAPPINGS 16384

/* The signal handler walks the regions without a lock, so they are reused and never freed. */
typedef struct _Region
{
  struct _Region *next;
  struct _Region *next_unused;
  _Atomic (char *) start;
  atomic_size_t size;
  atomic_bool stale;
} Region;

static _Atomic (Region *) regions;
static Region *unused_regions;
static atomic_uint n_mapped;
static atomic_uint n_stale;
static TrcLock regions_lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction previous_action;
static gsize page_size;

static Region *
find_region (const void *address)
{
  for (Region *region = regions; region != NULL; region = region->next)
    {
      guintptr start = (guintptr) region->start;

      if (start != 0 && (guintptr) address - start < region->size)
        return region;
    }

  return NULL;
}

static void
bus_error_cb (int number, siginfo_t *info, void *context)
{
  Region *region = info->si_code > 0 ? find_region (info->si_addr) : NULL;

  if (region != NULL)
    {
      gsize kept = (gsize) ((char *) info->si_addr - region->start) / page_size * page_size;

      if (!atomic_exchange (&region->stale, TRUE))
        n_stale++;
      if (mmap (region->start + kept, region->size - kept, PROT_READ,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED)
        return;
    }

  sigaction (SIGBUS, &previous_action, NULL);
  raise (SIGBUS);
}

/* Checked for each mapping, because a host program may have set a handler of its own since. */
static void
install_handler (void)
{
  struct sigaction action = { .sa_sigaction = bus_error_cb, .sa_flags = SA_SIGINFO };
  struct sigaction replaced;

  if (page_size == 0)
    page_size = (gsize) sysconf (_SC_PAGESIZE);

  if (sigaction (SIGBUS, &action, &replaced) == 0 && replaced.sa_sigaction != bus_error_cb)
    previous_action = replaced;
}

static Region *
add_region (char *start, gsize size)
{
  TRC_HOLD (&regions_lock);
  Region *region = unused_regions;

  install_handler ();

  if (region != NULL)
    unused_regions = region->next_unused;
  else
    {
      region = g_new0 (Region, 1);
      region->next = regions;
      regions = region;
    }

  region->size = size;
  region->start = start;
  n_mapped++;
  return region;
}

static void
release_region (Region *region)
{
  TRC_HOLD (&regions_lock);

  if (atomic_exchange (&region->stale, FALSE))
    n_stale--;
  n_mapped--;
  region->next_unused = unused_regions;
  unused_regions = region;
}

static void
remove_region (gpointer data)
{
  Region *region = data;

  munmap (atomic_exchange (&region->start, NULL), region->size);
  release_region (region);
}

GBytes *
trc_mapping_new (int fd, gsize size, GError **error)
{
  return trc_mapping_new_at (fd, 0, size, error);
}

GBytes *
trc_mapping_new_at (int fd, goffset offset, gsize size, GError **error)
{
  char *start;

  if (size == 0)
    return g_bytes_new (NULL, 0);

  start = mmap (NULL, size, PROT_READ, MAP_SHARED, fd, offset);
  if (start == MAP_FAILED)
    {
      int code = errno;

      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
      return NULL;
    }

  return g_bytes_new_with_free_func (start, size, remove_region, add_region (start, size));
}

gboolean
trc_mapping_has_room (void)
{
  return n_mapped < MANY_MAPPINGS;
}

gboolean
trc_mapping_is_stale (GBytes *bytes)
{
  /* It is asked of every file of a folder, and the search is linear. */
  Region *region = n_stale > 0 ? find_region (g_bytes_get_data (bytes, NULL)) : NULL;

  return region != NULL && region->stale;
}

void
trc_mapping_prefetch (GBytes *bytes, gsize offset, gsize length)
{
#ifdef MADV_POPULATE_READ
  char *start = (char *) g_bytes_get_data (bytes, NULL) + offset;
  gsize lead = (guintptr) start % (gsize) getpagesize ();

  /* Only a hint: where it fails, the pages fault in as they are read. */
  madvise (start - lead, length + lead, MADV_POPULATE_READ);
#endif
}
