#include "recorder/sampler/trc-timer-private.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "recorder/preload/trc-preload-area.h"
#include "recorder/trc-preload-folder.h"
#include "recorder/trc-proc-private.h"

/* Only the slots that are needed at once take memory. */
#define N_SLOTS 1024
#define MIN_SLOTS 4

struct _TrcTimer
{
  char *library;
  int fd;
  guint64 inode;
  TrcPreloadArea *area;
  guint n_slots;
  gint64 period_ns;
};

/* It lies beside the running program: in a build folder, or where both were installed. */
static char *
find_library (void)
{
  static const char *const folders[] = { "../recorder", "../src/recorder", PRELOAD_FROM_BINDIR };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *home = g_path_get_dirname (program != NULL ? program : "/");

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *relative = g_build_filename (folders[i], TRC_PRELOAD_NAME, NULL);
      g_autofree char *path = g_canonicalize_filename (relative, home);

      if (access (path, R_OK) == 0)
        return g_steal_pointer (&path);
    }

  return NULL;
}

static gsize
get_area_size (const TrcTimer *self)
{
  return sizeof (TrcPreloadArea) + self->n_slots * sizeof (TrcPreloadSlot);
}

static gboolean
make_area (TrcTimer *self)
{
  struct stat file;
  void *area;

  self->fd = memfd_create ("tracery-samples", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (self->fd < 0 || fstat (self->fd, &file) != 0)
    return FALSE;

  /* A limit on the size of files holds for this too. */
  for (self->n_slots = N_SLOTS; ftruncate (self->fd, (off_t) get_area_size (self)) != 0;)
    if ((self->n_slots /= 2) < MIN_SLOTS)
      return FALSE;

  if (fcntl (self->fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) != 0 ||
      (area = mmap (NULL, get_area_size (self), PROT_READ | PROT_WRITE, MAP_SHARED, self->fd, 0)) ==
          MAP_FAILED)
    return FALSE;

  self->inode = file.st_ino;
  self->area = area;
  self->area->magic = TRC_PRELOAD_MAGIC;
  self->area->n_seccomp_filters = trc_proc_count_seccomp_filters (getpid ());
  return TRUE;
}

TrcTimer *
trc_timer_new (void)
{
  TrcTimer *self = g_new0 (TrcTimer, 1);
  struct timespec tick = { 0 };
  int code = 0;

  clock_getres (CLOCK_MONOTONIC_COARSE, &tick);
  self->period_ns = tick.tv_nsec;
  self->fd = -1;
  self->library = find_library ();

  if (self->library == NULL)
    code = ENOENT;
  else if (strpbrk (self->library, " :") != NULL) /* LD_PRELOAD has no way to quote them. */
    code = EINVAL;
  else if (!make_area (self))
    code = errno;

  if (code != 0)
    g_clear_pointer (&self, trc_timer_free);
  errno = code;
  return self;
}

void
trc_timer_free (TrcTimer *self)
{
  if (self->area != NULL)
    {
      self->area->is_over = TRUE;
      munmap (self->area, get_area_size (self));
    }

  if (self->fd >= 0)
    close (self->fd);
  g_free (self->library);
  g_free (self);
}

/* A path reaches children too whose parents close all files before exec, as GLib does. */
GStrv
trc_timer_extend_environment (const TrcTimer *self, GStrv environment)
{
  const char *others = g_environ_getenv (environment, "LD_PRELOAD");
  g_autofree char *libraries = others != NULL && *others != '\0'
                                   ? g_strconcat (others, ":", self->library, NULL)
                                   : g_strdup (self->library);
  g_autofree char *area =
      g_strdup_printf ("%" G_GUINT64_FORMAT ":/proc/%d/fd/%d", self->inode, getpid (), self->fd);

  /* The library gives this default too, but a program's own defaults replace those. */
  g_autofree char *asan = g_strjoin (":", "verify_asan_link_order=0",
                                     g_environ_getenv (environment, "ASAN_OPTIONS"), NULL);

  environment = g_environ_setenv (environment, "ASAN_OPTIONS", asan, TRUE);
  environment = g_environ_setenv (environment, "LD_PRELOAD", libraries, TRUE);
  return g_environ_setenv (environment, TRC_PRELOAD_VARIABLE, area, TRUE);
}

/* The program can write anything into the area. */
guint64
trc_timer_drain (TrcTimer *self, GPtrArray *observations)
{
  guint n_used = self->area->n_used;

  for (guint i = 0; i < MIN (n_used, self->n_slots); i++)
    {
      TrcPreloadSlot *slot = &self->area->slots[i];
      TrcObservation *sample;
      gint64 time_ns;
      gsize size;

      if (slot->state != TRC_SLOT_FULL)
        continue;

      time_ns = slot->time_ns;
      size = slot->size;
      sample = trc_observation_new (TRC_OBSERVED_SAMPLE, slot->pid, slot->tid,
                                    CLAMP (time_ns, 0, trc_observation_read_clock ()));
      sample->end_ns += self->period_ns;
      sample->cpu = -1;
      sample->map_version = slot->map_version;
      sample->snapshot = trc_snapshot_new (
          &(TrcSnapshot){ slot->pc, slot->sp, slot->bp, slot->bx, MIN (size, sizeof slot->stack) },
          slot->stack);
      g_ptr_array_add (observations, sample);

      /* Every recorded process can read the area. */
      memset (slot->stack, 0, MIN (size, sizeof slot->stack));
      slot->state = TRC_SLOT_FREE;
    }

  return atomic_exchange (&self->area->n_lost, 0);
}
