#include "recorder/sampler/trc-unwinder-private.h"

#include <sys/stat.h>

#include "base/trc-cfi.h"
#include "base/trc-run.h"
#include "recorder/trc-proc-private.h"

#define MAX_DEPTH TRC_CAPTURE_MAX_WAIT_DEPTH

/* For one stack. It bounds the search for a frame pointer. */
#define MAX_STEPS (8 * MAX_DEPTH)

typedef struct
{
  TrcMappedFile file;
  gboolean is_opened;
  TrcCfi *cfi; /* May be NULL. */
  gboolean is_passed_on;
} Map;

typedef struct
{
  GPid pid;
  GPtrArray *maps;  /* Of code, by address. */
  gint64 listed_ns; /* When they were last read from /proc. */
} Process;

struct _TrcUnwinder
{
  TrcObservationQueue *output;
  TrcNamer *namer;
  GHashTable *processes;
  GHashTable *files; /* TrcCfi, shared by all processes. */
};

typedef struct
{
  TrcUnwinder *unwinder;
  Process *process;
  const TrcObservation *observation;
  guint n_steps;
  guint depth;
  guint64 addresses[MAX_DEPTH];
} Walk;

static void
free_process (gpointer data)
{
  g_ptr_array_unref (((Process *) data)->maps);
  g_free (data);
}

TrcUnwinder *
trc_unwinder_new (TrcObservationQueue *output, TrcNamer *namer)
{
  TrcUnwinder *self = g_new (TrcUnwinder, 1);

  self->output = output;
  self->namer = namer;
  self->processes = g_hash_table_new_full (NULL, NULL, NULL, free_process);
  self->files =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) trc_cfi_free);
  return self;
}

void
trc_unwinder_free (TrcUnwinder *self)
{
  g_hash_table_unref (self->processes);
  g_hash_table_unref (self->files);
  g_free (self);
}

static Process *
ensure_process (TrcUnwinder *self, GPid pid)
{
  Process *process = g_hash_table_lookup (self->processes, GINT_TO_POINTER (pid));

  if (process == NULL)
    {
      process = g_new (Process, 1);
      *process = (Process){ pid, g_ptr_array_new_with_free_func (g_free) };
      g_hash_table_insert (self->processes, GINT_TO_POINTER (pid), process);
    }

  return process;
}

/* Returns the index of the first map that ends after @address. */
static guint
search_maps (const Process *process, guint64 address)
{
  return TRC_COUNT_WHILE (i, process->maps->len,
                          ((Map *) process->maps->pdata[i])->file.end <= address);
}

static Map *
find_map (const Process *process, guint64 address)
{
  guint index = search_maps (process, address);
  Map *map = index < process->maps->len ? process->maps->pdata[index] : NULL;

  return map != NULL && map->file.begin <= address ? map : NULL;
}

/* A map replaces those that it overlaps. Where they went on beyond it, /proc is asked again. */
static Map *
add_map (Process *process, const TrcMappedFile *file)
{
  guint index = search_maps (process, file->begin);
  struct stat info;
  Map *map;

  while (index < process->maps->len && (map = process->maps->pdata[index])->file.begin < file->end)
    {
      if (map->file.begin == file->begin && map->file.end == file->end &&
          map->file.offset == file->offset && map->file.inode == file->inode)
        return map;
      g_ptr_array_remove_index (process->maps, index);
    }

  map = g_new (Map, 1);
  *map = (Map){ *file };
  if (file->changed_ns == 0 && stat (file->path, &info) == 0)
    map->file.changed_ns = info.st_ctim.tv_sec * TRC_NS_PER_S + info.st_ctim.tv_nsec;
  g_ptr_array_insert (process->maps, (int) index, map);
  return map;
}

/* A line is "BEGIN-END rwxp OFFSET DEVICE INODE PATH". Returns FALSE unless it is of code. */
static gboolean
parse_map (const char *line, TrcMappedFile *file)
{
  g_auto (GStrv) words = g_strsplit (line, " ", 6);
  char *rest;

  if (g_strv_length (words) < 5 || strchr (words[1], 'x') == NULL)
    return FALSE;

  *file = (TrcMappedFile){ .begin = g_ascii_strtoull (words[0], &rest, 16), .build_id = "" };
  file->end = g_ascii_strtoull (rest + (*rest == '-'), NULL, 16);
  file->offset = g_ascii_strtoull (words[2], NULL, 16);
  file->inode = g_ascii_strtoull (words[4], NULL, 10);
  file->path = g_intern_string (words[5] != NULL ? g_strchug (words[5]) : "");
  return TRUE;
}

static void
add_listed_maps (Process *process, const char *text, gboolean drops_others)
{
  g_auto (GStrv) lines = g_strsplit (text != NULL ? text : "", "\n", -1);
  g_autoptr (GHashTable) listed = g_hash_table_new (NULL, NULL);
  TrcMappedFile file;

  for (char **line = lines; *line != NULL; line++)
    if (parse_map (*line, &file))
      g_hash_table_add (listed, add_map (process, &file));

  for (guint i = process->maps->len; drops_others && i-- > 0;)
    if (!g_hash_table_contains (listed, process->maps->pdata[i]))
      g_ptr_array_remove_index (process->maps, i);
}

void
trc_unwinder_update_maps (TrcUnwinder *self, const TrcObservation *change)
{
  Process *process = ensure_process (self, change->pid);

  if (change->type == TRC_OBSERVED_FORK)
    {
      const Process *parent = ensure_process (self, change->parent_pid);

      for (guint i = 0; i < parent->maps->len; i++)
        add_map (process, &((Map *) parent->maps->pdata[i])->file);
    }
  else if (change->type == TRC_OBSERVED_MAP)
    {
      add_map (process, &change->map);
    }
  else if (change->type == TRC_OBSERVED_MAP_LIST)
    {
      add_listed_maps (process, change->text, TRUE);
    }
  else
    {
      g_hash_table_remove (self->processes, GINT_TO_POINTER (change->pid));
    }
}

/* Code may have been loaded since the maps were listed. */
static Map *
find_map_or_list (Walk *walk, guint64 address)
{
  Process *process = walk->process;
  Map *map = find_map (process, address);
  g_autofree char *text = NULL;

  if (map != NULL || process->listed_ns > walk->observation->time_ns)
    return map;

  process->listed_ns = trc_observation_read_clock ();
  text = trc_proc_dup_maps (process->pid, walk->observation->tid);
  add_listed_maps (process, text, FALSE);
  return find_map (process, address);
}

/* The path holds in the process's own root. Its program is there even after it was deleted. */
static TrcCfi *
open_cfi (GPid pid, const TrcMappedFile *map)
{
  g_autofree char *in_root = g_strdup_printf ("/proc/%d/root%s", pid, map->path);
  g_autofree char *program = g_strdup_printf ("/proc/%d/exe", pid);
  const char *paths[] = { map->path, in_root, program };
  TrcElf *file = NULL;

  if (g_str_equal (map->path, "[vdso]"))
    return trc_cfi_new_for_vdso ();

  for (gsize i = 0; i < G_N_ELEMENTS (paths) && file == NULL && map->inode != 0; i++)
    file = trc_elf_open (paths[i], map->inode);

  return trc_cfi_new (file);
}

static TrcCfi *
ensure_cfi (Walk *walk, Map *map)
{
  g_autofree char *key = NULL;

  if (map->is_opened)
    return map->cfi;

  key = g_strdup_printf ("%" G_GUINT64_FORMAT " %" G_GINT64_FORMAT " %s", map->file.inode,
                         map->file.changed_ns, map->file.path);
  map->is_opened = TRUE;
  map->cfi = g_hash_table_lookup (walk->unwinder->files, key);
  if (map->cfi == NULL && (map->cfi = open_cfi (walk->process->pid, &map->file)) != NULL)
    g_hash_table_insert (walk->unwinder->files, g_steal_pointer (&key), map->cfi);
  if (map->cfi != NULL)
    map->file.build_id = g_intern_string (trc_cfi_get_build_id (map->cfi));

  return map->cfi;
}

/* Adds frames while rules or frame pointers lead on. Returns why they do not. */
static TrcUnwound
follow_rules (Walk *walk, TrcRegisters *registers)
{
  const TrcSnapshot *snapshot = walk->observation->snapshot;

  while (walk->depth < MAX_DEPTH && walk->n_steps++ < MAX_STEPS)
    {
      Map *map = find_map_or_list (walk, registers->pc);
      TrcUnwound result = TRC_UNWOUND_NO_RULE;

      if (map == NULL && walk->depth > 0)
        break;

      walk->addresses[walk->depth++] = registers->pc;
      if (map != NULL && ensure_cfi (walk, map) != NULL)
        result = trc_cfi_step (map->cfi, &map->file, snapshot, registers);

      /* Each process begins in the dynamic linker, whose entry has no rule. */
      if (result == TRC_UNWOUND_NO_RULE && map != NULL && map->cfi != NULL &&
          strstr (map->file.path, "/ld-") != NULL)
        return TRC_UNWOUND_OUTERMOST;

      if (result == TRC_UNWOUND_NO_RULE)
        {
          result = trc_step_without_rule (snapshot, registers);
          if (result == TRC_UNWOUND_CALLER && find_map (walk->process, registers->pc) == NULL)
            break;
        }

      if (result != TRC_UNWOUND_CALLER)
        return result;
    }

  return TRC_UNWOUND_CUT;
}

/* Whether the call before @address can have been one of the function at @entry. A stack is strewn
 * with the return addresses of earlier calls. */
static gboolean
may_return_to (const Walk *walk, guint64 address, guint64 entry)
{
  GPid tid = walk->observation->tid;
  guint8 code[7];
  gint32 distance;

  if (trc_proc_read_memory (tid, address - sizeof code, code, sizeof code) != sizeof code)
    return TRUE;

  /* An indirect call is 0xff, and then a byte that has 2 in its middle bits. */
  if (code[2] != 0xe8)
    {
      for (gsize i = 0; i + 1 < sizeof code; i++)
        if (code[i] == 0xff && (code[i + 1] & 0x38) == 0x10)
          return TRUE;
      return FALSE;
    }

  /* A call to another file goes to a stub, which is an indirect jump. */
  memcpy (&distance, code + 3, sizeof distance);
  return entry == 0 || address + distance == entry ||
         (trc_proc_read_memory (tid, address + distance, code, sizeof code) == sizeof code &&
          memmem (code, sizeof code, "\xff\x25", 2) != NULL);
}

/* /proc does not tell the frame pointer. It points just below the function's return address, so
 * this tries each such address on the stack, until one leads to the outermost frame. */
static TrcUnwound
search_frame_pointer (Walk *walk, const TrcRegisters *stuck)
{
  const TrcSnapshot *snapshot = walk->observation->snapshot;
  const Map *map = find_map (walk->process, stuck->pc);
  guint64 entry = trc_cfi_find_entry (map->cfi, &map->file, stuck->pc - stuck->is_caller);
  guint depth = walk->depth;

  for (gsize at = stuck->sp - snapshot->sp; at + 16 <= snapshot->size && walk->n_steps < MAX_STEPS;
       at += 8)
    {
      TrcRegisters registers = *stuck;
      guint64 address;

      memcpy (&address, snapshot->stack + at + 8, sizeof address);
      if (find_map (walk->process, address) == NULL || !may_return_to (walk, address, entry))
        continue;

      registers.bp = snapshot->sp + at;
      walk->depth = depth - 1;
      if (follow_rules (walk, &registers) == TRC_UNWOUND_OUTERMOST)
        return TRC_UNWOUND_OUTERMOST;
    }

  walk->depth = depth;
  return TRC_UNWOUND_CUT;
}

static void
pass_on_address (Walk *walk, guint64 address, gboolean is_caller)
{
  const TrcObservation *origin = walk->observation;
  Map *map = find_map (walk->process, address);

  if (map != NULL && !map->is_passed_on)
    {
      TrcObservation *news =
          trc_observation_new (TRC_OBSERVED_MAP, origin->pid, origin->tid, origin->time_ns);

      news->map = map->file;
      map->is_passed_on = TRUE;
      trc_observation_queue_push (walk->unwinder->output, news);
    }

  trc_namer_add (walk->unwinder->namer,
                 (TrcCodeAddress){ origin->pid, address, is_caller, origin->time_ns },
                 map != NULL ? &map->file : NULL);
}

gboolean
trc_unwinder_unwind (TrcUnwinder *self, TrcObservation *observation)
{
  const TrcSnapshot *snapshot = observation->snapshot;
  TrcRegisters registers = { snapshot->pc, snapshot->sp, snapshot->bp, snapshot->bx };
  Walk walk = { self, ensure_process (self, observation->pid), observation };
  TrcUnwound result = follow_rules (&walk, &registers);

  if (result == TRC_UNWOUND_NEEDS_BP)
    result = search_frame_pointer (&walk, &registers);

  for (guint i = 0; i < walk.depth; i++)
    pass_on_address (&walk, walk.addresses[i], i > 0);

  observation->stack = g_bytes_new (walk.addresses, walk.depth * sizeof (guint64));
  g_clear_pointer (&observation->snapshot, g_free);
  return result == TRC_UNWOUND_OUTERMOST;
}
