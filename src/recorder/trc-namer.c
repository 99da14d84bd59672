#include "recorder/trc-namer-private.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/trc-capture-symbols.h"
#include "base/trc-hash.h"
#include "base/trc-resolver.h"
#include "base/trc-symbol-writer.h"
#include "base/trc-time.h"
#include "base/trc-workers.h"
#include "recorder/trc-jit-map-private.h"

/* A runtime puts new code where old code was, so such an address is looked up again this often. */
#define JIT_INTERVAL_NS (100 * TRC_NS_PER_MS)

/* Reading a debug file should not take the CPU from the program. */
#define NICENESS 5

typedef struct
{
  TrcCodeAddress address;
  TrcMappedFile mapped; /* Its path is NULL if there is none. */
} Request;

struct _TrcNamer
{
  GThread *thread;
  gint64 start_us;

  TrcLock lock; /* For the members down to the next lock. It is never held while a file is read. */
  pthread_cond_t has_news;
  TrcAddressHistory history;
  GStringChunk *texts;
  GArray *requests;
  gboolean is_ending;

  TrcLock symbols_lock;
  TrcCaptureSymbols *symbols;

  /* The thread's own. */
  TrcResolver *resolver;
  GHashTable *jit_maps; /* By pid. */
  GArray *unlisted;     /* Request: compiled code that its map did not have yet. */
};

static gboolean
may_be_compiled (const TrcMappedFile *mapped)
{
  return mapped->path == NULL ||
         (!trc_path_is_file (mapped->path) && !trc_path_is_system (mapped->path));
}

static const char *
find_compiled (TrcNamer *self, TrcCodeAddress address, gboolean earliest)
{
  TrcJitMap *map = g_hash_table_lookup (self->jit_maps, GINT_TO_POINTER (address.pid));

  if (map == NULL)
    {
      map = trc_jit_map_new (address.pid, self->start_us);
      g_hash_table_insert (self->jit_maps, GINT_TO_POINTER (address.pid), map);
    }

  trc_jit_map_update (map);
  return trc_jit_map_find (map, address.address - (address.is_caller ? 1 : 0), earliest);
}

static gboolean
store (TrcNamer *self, TrcCodeAddress address, TrcLocation location)
{
  TRC_HOLD (&self->symbols_lock);

  return trc_capture_symbols_add (self->symbols, address, &location);
}

static void
name_compiled (TrcNamer *self, const Request *request, gboolean is_retry)
{
  TrcSourceLine line = { find_compiled (self, request->address, is_retry) };
  TrcLocation location = { .path = line.function == NULL ? request->mapped.path : NULL,
                           .n_lines = line.function != NULL,
                           .lines = &line };

  if (line.function == NULL && is_retry)
    return;

  if (store (self, request->address, trc_resolver_keep (self->resolver, location)) &&
      line.function == NULL)
    g_array_append_vals (self->unlisted, request, 1);
}

static void
name (TrcNamer *self, const Request *request)
{
  TrcCodeAddress address = request->address;
  g_autofree char *root = g_strdup_printf ("/proc/%" G_GINT64_FORMAT "/root", address.pid);

  if (may_be_compiled (&request->mapped))
    name_compiled (self, request, FALSE);
  else
    store (self, address,
           trc_resolver_locate (self->resolver, &request->mapped, root, address.address,
                                address.is_caller));
}

/* Returns none only at the end. */
static GArray *
wait_for_requests (TrcNamer *self)
{
  TRC_HOLD (&self->lock);
  GArray *requests;

  while (self->requests->len == 0 && !self->is_ending)
    pthread_cond_wait (&self->has_news, &self->lock);

  requests = self->requests;
  self->requests = g_array_new (FALSE, FALSE, sizeof (Request));
  return requests;
}

static gpointer
run (gpointer data)
{
  TrcNamer *self = data;

  setpriority (PRIO_PROCESS, (id_t) gettid (), getpriority (PRIO_PROCESS, 0) + NICENESS);

  for (guint n_requests = 1; n_requests > 0;)
    {
      g_autoptr (GArray) requests = wait_for_requests (self);

      n_requests = requests->len;
      for (guint i = 0; i < n_requests; i++)
        name (self, &g_array_index (requests, Request, i));
    }

  /* Some runtimes write their map late, or only as they end. */
  for (guint i = 0; i < self->unlisted->len; i++)
    name_compiled (self, &g_array_index (self->unlisted, Request, i), TRUE);

  return NULL;
}

TrcNamer *
trc_namer_new (void)
{
  TrcNamer *self = g_new0 (TrcNamer, 1);
  sigset_t all, before;

  self->start_us = g_get_real_time ();
  trc_lock_init (&self->lock);
  trc_lock_init (&self->symbols_lock);
  pthread_cond_init (&self->has_news, NULL);
  self->texts = g_string_chunk_new (4096);
  self->requests = g_array_new (FALSE, FALSE, sizeof (Request));
  self->symbols = trc_capture_symbols_new (FALSE);
  self->resolver = trc_resolver_new ();
  self->jit_maps = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) trc_jit_map_free);
  self->unlisted = g_array_new (FALSE, FALSE, sizeof (Request));

  /* Signals are for the threads that wait for them. */
  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  self->thread = g_thread_new ("namer", run, self);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  return self;
}

static void
end_thread (TrcNamer *self)
{
  pthread_mutex_lock (&self->lock);
  self->is_ending = TRUE;
  pthread_cond_signal (&self->has_news);
  pthread_mutex_unlock (&self->lock);

  if (self->thread != NULL)
    g_thread_join (g_steal_pointer (&self->thread));
}

void
trc_namer_free (TrcNamer *self)
{
  end_thread (self);
  g_array_unref (self->unlisted);
  g_hash_table_unref (self->jit_maps);
  trc_capture_symbols_free (self->symbols);
  trc_resolver_free (self->resolver);
  g_array_unref (self->requests);
  g_string_chunk_free (self->texts);
  trc_address_history_clear (&self->history);
  pthread_cond_destroy (&self->has_news);
  trc_lock_clear (&self->symbols_lock);
  trc_lock_clear (&self->lock);
  g_free (self);
}

static guint64
hash_meaning (const Request *request)
{
  const TrcMappedFile *mapped = &request->mapped;
  guint64 hash;

  if (may_be_compiled (mapped))
    return (guint64) (request->address.time_ns / JIT_INTERVAL_NS);

  hash = trc_key_add (trc_key_add (0, mapped->inode), mapped->begin - mapped->offset);
  hash = trc_key_add_text (hash, mapped->path, strlen (mapped->path));
  return trc_key_add_text (hash, mapped->build_id, strlen (mapped->build_id));
}

void
trc_namer_add (TrcNamer *self, TrcCodeAddress address, const TrcMappedFile *mapped)
{
  Request request = { address, mapped != NULL ? *mapped : (TrcMappedFile){ 0 } };
  guint64 meaning = hash_meaning (&request);
  TRC_HOLD (&self->lock);

  if (!trc_address_history_update (&self->history, address, meaning))
    return;

  if (request.mapped.path != NULL)
    {
      request.mapped.path = g_string_chunk_insert_const (self->texts, request.mapped.path);
      request.mapped.build_id = g_string_chunk_insert_const (self->texts, request.mapped.build_id);
    }

  g_array_append_val (self->requests, request);
  pthread_cond_signal (&self->has_news);
}

int
trc_namer_write (TrcNamer *self, TraceryCaptureWriter *writer, gint64 time_ns)
{
  TRC_HOLD (&self->symbols_lock);

  return trc_capture_symbols_write (self->symbols, writer, time_ns);
}

int
trc_namer_finish (TrcNamer *self, TraceryCaptureWriter *writer, gint64 time_ns)
{
  end_thread (self);
  return trc_capture_symbols_finish (self->symbols, writer, time_ns);
}
