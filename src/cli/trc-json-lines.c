#include "cli/trc-json-lines.h"

#include <errno.h>
#include <stdio.h>

#include "base/trc-workers.h"

#define BATCH_LENGTH 2048

typedef struct
{
  const TrcModel *model;
  const GArray *items;
  TrcJsonLineFunc func;
  GCancellable *failure;
  int error_number;

  TrcLock lock;
  pthread_cond_t has_printed;
  guint next_batch;
} Printing;

/* Jobs start in order, so the one whose turn it is has always started. */
static void
print_in_turn (Printing *self, guint batch, const GString *text)
{
  TRC_HOLD (&self->lock);

  while (self->next_batch != batch)
    pthread_cond_wait (&self->has_printed, &self->lock);

  if (fwrite (text->str, 1, text->len, stdout) != text->len)
    {
      self->error_number = errno;
      g_cancellable_cancel (self->failure);
    }

  self->next_batch++;
  pthread_cond_broadcast (&self->has_printed);
}

static void
print_batch (guint batch, gpointer user_data)
{
  Printing *self = user_data;
  guint first = batch * BATCH_LENGTH, end = first + MIN (BATCH_LENGTH, self->items->len - first);
  g_auto (TrcJson) json = { g_string_new (NULL), .is_kept = TRUE };
  g_auto (TrcEvent) buffer = { 0 };

  for (guint i = first; i < end; i += TRC_JSON_LINES_AT_A_TIME)
    self->func (&json, self->model, &g_array_index (self->items, guint32, i),
                MIN (end - i, TRC_JSON_LINES_AT_A_TIME), &buffer);

  print_in_turn (self, batch, json.line);
}

void
trc_print_json_lines (const TrcModel *model, const GArray *items, TrcJsonLineFunc func)
{
  g_autoptr (GCancellable) failure = g_cancellable_new ();
  Printing self = {
    model, items, func, failure, 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER
  };

  trc_run_jobs ((items->len + BATCH_LENGTH - 1) / BATCH_LENGTH, print_batch, &self, failure);

  /* For the complaint at the end of the program. */
  if (self.error_number != 0)
    errno = self.error_number;
}
