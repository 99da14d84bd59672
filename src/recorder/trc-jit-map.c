#include "recorder/trc-jit-map-private.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/trc-location.h"

/* Functions are listed under each block of addresses that they touch. */
#define BLOCK_BITS 14
#define MAX_LISTED 8000000u

/* In /proc/PID/stat, counted from the field after the name. */
#define START_TIME_FIELD 19

typedef struct
{
  guint64 begin;
  guint64 end;
  const char *name;
} Function;

struct _TrcJitMap
{
  char *path;
  gint64 start_s; /* Of the process, rounded down. */

  ino_t inode;
  off_t n_read;
  GString *line; /* The beginning of one that has not ended yet. */
  GStringChunk *names;
  GHashTable *blocks; /* An array of Function, in the order of the file. */
  guint n_listed;
};

static gint64
find_start_us (gint64 pid, gint64 seen_us)
{
  g_autofree char *path = g_strdup_printf ("/proc/%" G_GINT64_FORMAT "/stat", pid);
  g_autofree char *status = NULL;
  g_auto (GStrv) fields = NULL;
  struct timespec uptime;

  if (!g_file_get_contents (path, &status, NULL, NULL) || g_strrstr (status, ") ") == NULL)
    return seen_us;

  fields = g_strsplit (g_strrstr (status, ") ") + 2, " ", -1);
  if (g_strv_length (fields) <= START_TIME_FIELD)
    return seen_us;

  clock_gettime (CLOCK_BOOTTIME, &uptime);
  return g_get_real_time () - (uptime.tv_sec + 1) * G_USEC_PER_SEC +
         g_ascii_strtoll (fields[START_TIME_FIELD], NULL, 10) * G_USEC_PER_SEC /
             sysconf (_SC_CLK_TCK);
}

TrcJitMap *
trc_jit_map_new (gint64 pid, gint64 seen_us)
{
  TrcJitMap *self = g_new0 (TrcJitMap, 1);

  /* Runtimes write there whatever TMPDIR says. */
  self->path = g_strdup_printf ("/tmp/perf-%" G_GINT64_FORMAT ".map", pid);
  self->start_s = find_start_us (pid, seen_us) / G_USEC_PER_SEC - 1;
  self->line = g_string_new (NULL);
  self->names = g_string_chunk_new (4096);
  self->blocks = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  return self;
}

void
trc_jit_map_free (TrcJitMap *self)
{
  g_free (self->path);
  g_string_free (self->line, TRUE);
  g_string_chunk_free (self->names);
  g_hash_table_unref (self->blocks);
  g_free (self);
}

static void
add_line (TrcJitMap *self, const char *line)
{
  char *after_begin, *rest;
  guint64 begin = g_ascii_strtoull (line, &after_begin, 16);
  guint64 size = g_ascii_strtoull (after_begin, &rest, 16);
  Function function = { begin, begin + size };

  if (after_begin == line || *after_begin != ' ' || *rest != ' ' || rest[1] == '\0' ||
      size > TRC_MAX_JIT_FUNCTION_SIZE || function.end <= begin)
    return;

  function.name = g_string_chunk_insert_const (self->names, rest + 1);
  for (guint64 block = begin >> BLOCK_BITS; block <= (function.end - 1) >> BLOCK_BITS; block++)
    {
      GArray *functions = g_hash_table_lookup (self->blocks, GSIZE_TO_POINTER (block));

      if (functions == NULL)
        {
          functions = g_array_new (FALSE, FALSE, sizeof (Function));
          g_hash_table_insert (self->blocks, GSIZE_TO_POINTER (block), functions);
        }

      g_array_append_val (functions, function);
      self->n_listed++;
    }
}

static gboolean
is_past_limit (const TrcJitMap *self)
{
  return self->n_read > TRC_MAX_JIT_MAP_SIZE || self->n_listed > MAX_LISTED;
}

void
trc_jit_map_feed (TrcJitMap *self, const char *bytes, gsize length)
{
  self->n_read += (off_t) length;

  for (gsize i = 0; i < length && !is_past_limit (self); i++)
    if (bytes[i] == '\n')
      {
        add_line (self, self->line->str);
        g_string_truncate (self->line, 0);
      }
    else if (self->line->len < TRC_MAX_SYMBOL_LENGTH)
      {
        g_string_append_c (self->line, bytes[i]);
      }
}

/* Anyone can put a file of that name there, and an earlier process may have left one. */
static gboolean
is_genuine (const TrcJitMap *self, const struct stat *info)
{
  return S_ISREG (info->st_mode) && info->st_uid == geteuid () && info->st_mtime >= self->start_s;
}

static void
forget (TrcJitMap *self)
{
  g_hash_table_remove_all (self->blocks);
  g_string_chunk_clear (self->names);
  g_string_truncate (self->line, 0);
  self->n_read = 0;
  self->n_listed = 0;
}

void
trc_jit_map_update (TrcJitMap *self)
{
  char block[16384];
  struct stat info;
  gssize length;
  int fd;

  if (lstat (self->path, &info) != 0 || !is_genuine (self, &info))
    return;

  /* A runtime that a process has become through exec() begins the file anew. */
  if (info.st_ino != self->inode || info.st_size < self->n_read)
    forget (self);

  self->inode = info.st_ino;
  if (info.st_size == self->n_read)
    return;

  fd = open (self->path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (fd < 0)
    return;

  if (fstat (fd, &info) == 0 && is_genuine (self, &info))
    while (!is_past_limit (self) && (length = pread (fd, block, sizeof block, self->n_read)) > 0)
      trc_jit_map_feed (self, block, (gsize) length);
  close (fd);
}

const char *
trc_jit_map_find (const TrcJitMap *self, guint64 address, gboolean earliest)
{
  const GArray *functions =
      g_hash_table_lookup (self->blocks, GSIZE_TO_POINTER (address >> BLOCK_BITS));

  /* What was not read may have replaced any of them. */
  for (guint i = 0; functions != NULL && i < functions->len && !is_past_limit (self); i++)
    {
      const Function *function =
          &g_array_index (functions, Function, earliest ? i : functions->len - 1 - i);

      if (address >= function->begin && address < function->end)
        return function->name;
    }

  return NULL;
}
