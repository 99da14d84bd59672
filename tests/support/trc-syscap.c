#include "support/trc-syscap.h"

#define JUNK 0xa5

/* Among the addresses that Sysprof looks up in a jitmap. */
#define FIRST_NAMED_ADDRESS G_GUINT64_CONSTANT (0xe000000000001000)

TrcSyscap
trc_syscap_new (gint64 begin_ns, gboolean big_endian)
{
  static const guint8 header[256] = { 0x5e, 0x97, 0xca, 0xfd, 1 };
  TrcSyscap self = { g_byte_array_append (g_byte_array_new (), header, sizeof header),
                     big_endian,
                     7,
                     "app",
                     0,
                     7,
                     "main",
                     MS,
                     g_ptr_array_new_with_free_func (g_free) };

  trc_syscap_put (&self, 5, 1, big_endian ? 0 : 1);
  trc_syscap_put_text (&self, 8, "2026-01-01T00:00:00Z");
  trc_syscap_put (&self, 72, 8, (guint64) begin_ns);
  return self;
}

void
trc_syscap_clear (TrcSyscap *self)
{
  g_byte_array_unref (self->bytes);
  g_clear_pointer (&self->functions, g_ptr_array_unref);
}

void
trc_syscap_put (TrcSyscap *self, gsize offset, guint size, guint64 value)
{
  for (guint i = 0; i < size; i++)
    self->bytes->data[self->frame + offset + (self->big_endian ? size - 1 - i : i)] =
        (guint8) (value >> 8 * i);
}

static void
put_cut_text (TrcSyscap *self, gsize offset, gsize capacity, const char *text)
{
  g_strlcpy ((char *) self->bytes->data + self->frame + offset, text, capacity);
}

void
trc_syscap_put_text (TrcSyscap *self, gsize offset, const char *text)
{
  put_cut_text (self, offset, strlen (text) + 1, text);
}

guint
trc_syscap_add_frame (TrcSyscap *self, guint type, gint64 time_ns, gsize length)
{
  length = (length + 7) / 8 * 8;
  self->frame = self->bytes->len;
  g_byte_array_set_size (self->bytes, self->frame + (guint) length);
  memset (self->bytes->data + self->frame, JUNK, length);

  trc_syscap_put (self, 0, 2, length);
  trc_syscap_put (self, 2, 2, 3);
  trc_syscap_put (self, 4, 4, (guint32) self->pid);
  trc_syscap_put (self, 8, 8, (guint64) time_ns);
  trc_syscap_put (self, 16, 1, type);
  return self->frame;
}

guint
trc_syscap_add_mark (TrcSyscap *self,
                     gint64 time_ns,
                     gint64 duration_ns,
                     const char *name,
                     const char *message)
{
  trc_syscap_add_frame (self, 10, time_ns, 96 + strlen (message) + 1);
  trc_syscap_put (self, 24, 8, (guint64) duration_ns);
  put_cut_text (self, 32, 24, self->group);
  put_cut_text (self, 56, 40, name);
  trc_syscap_put_text (self, 96, message);
  return self->frame;
}

void
trc_syscap_add_process (TrcSyscap *self, gint64 time_ns, const char *command_line)
{
  trc_syscap_add_frame (self, 4, time_ns, 24 + strlen (command_line) + 1);
  trc_syscap_put_text (self, 24, command_line);
}

void
trc_syscap_add_log (TrcSyscap *self, gint64 time_ns, guint severity, const char *message)
{
  trc_syscap_add_frame (self, 12, time_ns, 64 + strlen (message) + 1);
  trc_syscap_put (self, 24, 2, severity);
  trc_syscap_put_text (self, 32, "Domain");
  trc_syscap_put_text (self, 64, message);
}

void
trc_syscap_define_counter (TrcSyscap *self,
                           gint64 time_ns,
                           guint id,
                           const char *name,
                           gboolean is_real)
{
  trc_syscap_add_frame (self, 8, time_ns, 32 + 128);
  trc_syscap_put (self, 24, 2, 1);
  trc_syscap_put_text (self, 32, "Stats");
  trc_syscap_put_text (self, 32 + 32, name);
  trc_syscap_put_text (self, 32 + 64, "About it");
  trc_syscap_put (self, 32 + 116, 3, id);
  trc_syscap_put (self, 32 + 119, 1, is_real ? 1 : 0);
  trc_syscap_put (self, 32 + 120, 8, 0);
}

void
trc_syscap_set_counter (TrcSyscap *self, gint64 time_ns, guint id, guint64 bits)
{
  trc_syscap_add_frame (self, 9, time_ns, 32 + 96);
  trc_syscap_put (self, 24, 2, 1);
  trc_syscap_put (self, 32, 4, id);
  trc_syscap_put (self, 36, 4, 0);
  trc_syscap_put (self, 64, 8, bits);
}

void
trc_syscap_add_sample (TrcSyscap *self, gint64 time_ns, const guint64 *stack, guint depth)
{
  trc_syscap_add_frame (self, 2, time_ns, 32 + 8 * (gsize) depth);
  trc_syscap_put (self, 24, 2, depth);
  for (guint i = 0; i < depth; i++)
    trc_syscap_put (self, 32 + 8 * (gsize) i, 8, stack[i]);
}

/* Lists the addresses of @stack, the innermost first, and names those that are new. */
static GArray *
name_stack (TrcSyscap *self, gint64 time_ns, const char *stack)
{
  g_auto (GStrv) names = g_strsplit (stack, ";", -1);
  GArray *addresses = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (char **name = names; *name != NULL; name++)
    {
      guint index = self->functions->len;

      if (!g_ptr_array_find_with_equal_func (self->functions, *name, g_str_equal, &index))
        {
          g_ptr_array_add (self->functions, g_strdup (*name));
          trc_syscap_add_frame (self, 7, time_ns, 36 + strlen (*name) + 1);
          trc_syscap_put (self, 24, 4, 1);
          trc_syscap_put (self, 28, 8, FIRST_NAMED_ADDRESS + 16 * (guint64) index);
          trc_syscap_put_text (self, 36, *name);
        }

      g_array_prepend_vals (addresses, &(guint64){ FIRST_NAMED_ADDRESS + 16 * (guint64) index }, 1);
    }

  return addresses;
}

void
trc_syscap_add_thread_sample (TrcSyscap *self, gint64 time_ns, const char *stack)
{
  g_autoptr (GArray) addresses = name_stack (self, time_ns, stack);

  trc_syscap_add_sample (self, time_ns, (const guint64 *) addresses->data, addresses->len);
  trc_syscap_put_text (self, 17, "\xd4TR");
  trc_syscap_put (self, 20, 4, (guint64) self->period_ns);
  trc_syscap_put (self, 28, 4, (guint32) self->tid);
}

static void
append_number (GString *chunk, guint64 number)
{
  for (; number > 127; number /= 128)
    g_string_append_c (chunk, (char) (128 + number % 128));
  g_string_append_c (chunk, (char) number);
}

static void
append_text (GString *chunk, const char *text)
{
  append_number (chunk, text != NULL ? strlen (text) : 0);
  g_string_append (chunk, text != NULL ? text : "");
}

/* A chunk with one thread, and the start of one record at the time of the chunk. */
static GString *
begin_chunk (const TrcSyscap *self, guint tag, gint64 duration_ns)
{
  GString *chunk = g_string_new ("\x11");

  append_number (chunk, (guint32) self->pid);
  append_number (chunk, (guint32) self->tid);
  append_text (chunk, self->thread_name);
  append_number (chunk, tag);
  append_number (chunk, 0);
  append_number (chunk, 0);
  append_number (chunk, (guint64) duration_ns);
  return chunk;
}

static void
add_chunk (TrcSyscap *self, gint64 time_ns, GString *chunk)
{
  trc_syscap_add_file (self, "tracery/threads", chunk->str, chunk->len);
  trc_syscap_put (self, 8, 8, (guint64) time_ns);
  g_string_free (chunk, TRUE);
}

void
trc_syscap_add_state (TrcSyscap *self, gint64 time_ns, gint64 duration_ns, TrcCaptureState state)
{
  add_chunk (self, time_ns, begin_chunk (self, state, duration_ns));
}

void
trc_syscap_add_wait (TrcSyscap *self,
                     gint64 time_ns,
                     gint64 duration_ns,
                     const char *stack,
                     TrcCaptureWait wait)
{
  g_autoptr (GArray) addresses = name_stack (self, time_ns, stack);
  GString *chunk = begin_chunk (self, 0x10, duration_ns);
  guint64 last = 0;

  append_number (chunk, wait.is_idle + 2u * wait.holder_is_guess);
  append_number (chunk, (guint32) wait.holder_pid);
  append_number (chunk, (guint32) wait.holder_tid);
  append_text (chunk, wait.syscall);
  append_number (chunk, addresses->len);
  for (guint i = 0; i < addresses->len; i++)
    {
      guint64 address = g_array_index (addresses, guint64, i);

      append_number (chunk, (gint64) (address - last) >= 0 ? 2 * (address - last)
                                                           : 2 * (last - address) - 1);
      last = address;
    }

  add_chunk (self, time_ns, chunk);
}

void
trc_syscap_run (TrcSyscap *self, gint64 time_ns, gint64 duration_ns, const char *stack)
{
  for (gint64 at_ns = self->period_ns / 2; at_ns < duration_ns; at_ns += self->period_ns)
    trc_syscap_add_thread_sample (self, time_ns + at_ns, stack);
  trc_syscap_add_state (self, time_ns, duration_ns, TRC_CAPTURE_RUNNING);
}

void
trc_syscap_sleep (TrcSyscap *self,
                  gint64 time_ns,
                  gint64 duration_ns,
                  const char *stack,
                  TrcCaptureWait wait)
{
  trc_syscap_add_wait (self, time_ns, duration_ns, stack, wait);
  trc_syscap_add_state (self, time_ns, duration_ns, TRC_CAPTURE_SLEEPING);
}

void
trc_syscap_add_metadata (TrcSyscap *self, gint64 time_ns, const char *id, const char *text)
{
  trc_syscap_add_frame (self, 11, time_ns, 64 + strlen (text) + 1);
  put_cut_text (self, 24, 40, id);
  trc_syscap_put_text (self, 64, text);
}

void
trc_syscap_add_file (TrcSyscap *self, const char *path, const void *data, gsize size)
{
  for (gsize at = 0, length; at < size; at += length)
    {
      length = MIN (size - at, 60000);
      trc_syscap_add_frame (self, 13, 0, 284 + length);
      trc_syscap_put (self, 24, 2, at + length == size);
      trc_syscap_put (self, 26, 2, length);
      trc_syscap_put_text (self, 28, path);
      memcpy (self->bytes->data + self->frame + 284, (const char *) data + at, length);
    }
}

const char *
trc_syscap_save (TrcSyscap *self, const char *name)
{
  return trc_test_save (name, self->bytes->data, self->bytes->len);
}

TrcDocument *
trc_syscap_load (TrcSyscap *self)
{
  return trc_test_load (trc_syscap_save (self, "test.syscap"), NULL);
}

guint
trc_syscap_add_message (TrcSyscap *capture, gint64 time_ns, GBusType bus, GDBusMessage *message)
{
  gsize size;
  g_autofree guchar *blob =
      g_dbus_message_to_blob (message, &size, G_DBUS_CAPABILITY_FLAGS_NONE, NULL);

  trc_syscap_add_frame (capture, 17, time_ns, 28 + size);
  trc_syscap_put (capture, 24, 2, bus);
  trc_syscap_put (capture, 26, 2, size);
  memcpy (capture->bytes->data + capture->frame + 28, blob, size);
  g_object_unref (message);
  return capture->frame + 28;
}
