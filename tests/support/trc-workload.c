#include "support/trc-workload.h"

#include <stdio.h>

#include "support/trc-script.h"

#define PERIOD_NS 16666667
#define MARKS_PER_FRAME 10
#define FIRST_PID 100
#define GROUP "GTK"
#define BUFFER_SIZE (1u << 20)

typedef struct _Writer Writer;

struct _Writer
{
  void (*add_mark) (const Writer *self, gint64 time_ns, gint64 duration_ns, const char *name);
  gpointer target;
  gint32 pid;
};

static gint64
add_frame (const Writer *writer, GRand *rand, gint64 begin_ns)
{
  static const char *const phases[][2] = {
    { "Frameclock update", "Validate CSS" },
    { "Frameclock layout", "Allocate" },
    { "Frameclock paint", "Widget snapshot" },
    { "Flush events", "Dispatch event" },
  };
  int slow_phase = g_rand_int_range (rand, 0, 50 * (int) G_N_ELEMENTS (phases));
  gint64 now_ns = begin_ns + 2 * US;

  for (int i = 0; i < (int) G_N_ELEMENTS (phases); i++)
    {
      gint64 length_ns = g_rand_int_range (rand, 500, 2000) * US + (i == slow_phase ? 30 * MS : 0);

      writer->add_mark (writer, now_ns + 100 * US, length_ns - 300 * US, phases[i][1]);
      writer->add_mark (writer, now_ns, length_ns, phases[i][0]);
      now_ns += length_ns + 5 * US;
    }

  writer->add_mark (writer, begin_ns, now_ns - begin_ns, "Frameclock cycle");
  writer->add_mark (writer, now_ns + MS, 0, "Queue draw");
  return now_ns + MS;
}

static void
add_frames (Writer writer, guint n_programs, guint n_marks)
{
  g_autofree gint64 *busy_until_ns = g_new0 (gint64, n_programs);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (gint64 tick_ns = 0, n_left = n_marks; n_left > 0; tick_ns += PERIOD_NS)
    for (guint i = 0; i < n_programs && n_left > 0; i++)
      if (busy_until_ns[i] <= tick_ns)
        {
          writer.pid = FIRST_PID + (gint32) i;
          busy_until_ns[i] =
              add_frame (&writer, rand, tick_ns + g_rand_int_range (rand, 0, 300) * US);
          n_left -= MARKS_PER_FRAME;
        }
}

/* The file may be larger than memory. */
typedef struct
{
  TrcSyscap capture;
  FILE *file;
} Saving;

static void
flush (Saving *self)
{
  assert_int_equal (fwrite (self->capture.bytes->data, self->capture.bytes->len, 1, self->file), 1);
  g_byte_array_set_size (self->capture.bytes, 0);
}

static void
add_to_capture (const Writer *self, gint64 time_ns, gint64 duration_ns, const char *name)
{
  Saving *saving = self->target;

  if (saving->capture.bytes->len > BUFFER_SIZE)
    flush (saving);
  saving->capture.pid = self->pid;
  trc_syscap_add_mark (&saving->capture, time_ns, duration_ns, name, "");
}

const char *
trc_workload_save (guint n_programs, guint n_marks)
{
  const char *path = trc_test_save ("workload.syscap", "", 0);
  Saving saving = { trc_syscap_new (0, FALSE), fopen (path, "we") };

  saving.capture.group = GROUP;
  add_frames ((Writer){ add_to_capture, &saving }, n_programs, n_marks);
  flush (&saving);
  trc_syscap_clear (&saving.capture);
  assert_int_equal (fclose (saving.file), 0);
  return path;
}

static void
add_to_json (const Writer *self, gint64 time_ns, gint64 duration_ns, const char *name)
{
  fprintf (self->target,
           "{\"args\":{\"src_file\":\"gtk/gtkwidget.c\",\"id\":%d},\"cat\":\"toplevel\",\"dur\":%d,"
           "\"name\":\"%s\",\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":%" G_GINT64_FORMAT "},\n",
           (int) (time_ns / US % 9973), (int) (duration_ns / US), name, self->pid, self->pid,
           time_ns / US);
}

const char *
trc_workload_save_json (guint n_programs, guint n_marks)
{
  g_autofree char *name = g_strdup_printf ("workload-%u.json", n_marks);
  const char *path = trc_test_save (name, "[", 1);
  FILE *file = fopen (path, "ae");

  add_frames ((Writer){ add_to_json, file }, n_programs, n_marks);
  assert_int_equal (fclose (file), 0);
  return path;
}

static void
add_to_memory (const Writer *self, gint64 time_ns, gint64 duration_ns, const char *name)
{
  TrcScript *script = self->target;
  TrcSignatureKey key = { script->classes[TRC_ROLE_SPAN],
                          script->stream,
                          0,
                          TRC_CPU_NONE,
                          self->pid,
                          TRC_ID_NONE,
                          GROUP,
                          strlen (GROUP),
                          name,
                          strlen (name) };

  trc_script_send (script, (TrcMessage){ TRC_MESSAGE_EVENT,
                                         { trc_catalog_intern_signature (script->catalog, &key) },
                                         time_ns,
                                         duration_ns,
                                         { script->locator++ } });
}

TrcDocument *
trc_workload_make (guint n_programs, guint n_marks)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (GFile) file = g_file_new_for_uri ("memory:///workload");
  GPtrArray *parts = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_part_free);
  TrcPart *part = trc_part_new (file, 0);

  add_frames ((Writer){ add_to_memory, &script }, n_programs, n_marks);
  part->n_sources = 1;
  part->fingerprint = g_strdup ("workload");
  g_ptr_array_add (parts, part);
  return trc_document_new (trc_script_derive (&script), trc_problems_new (), parts);
}

static void
add_threads (TrcSyscap *capture, guint n_events)
{
  char group[24];

  capture->group = group;
  for (gint64 i = 0; i < n_events; i++)
    {
      g_snprintf (group, sizeof group, "worker %d", (int) (i % (n_events / 10)));
      trc_syscap_add_mark (capture, i * US, 30 * MS, "work", "");
    }
  capture->group = NULL;
}

static void
add_processes (TrcSyscap *capture, guint n_events)
{
  for (gint64 i = 0; i < n_events; i++)
    {
      capture->pid = FIRST_PID + (gint32) (i % (n_events / 10));
      trc_syscap_add_mark (capture, i * US, 30 * MS, "work", "");
    }
}

static void
add_nests (TrcSyscap *capture, guint n_events)
{
  for (gint64 nest = 0; nest < 100; nest++)
    for (gint64 depth = 0; depth < n_events / 100; depth++)
      trc_syscap_add_mark (capture, nest * 21 * MS + depth * US, 20 * MS - 2 * depth * US, "work",
                           "");
}

static void
add_overlaps (TrcSyscap *capture, guint n_events)
{
  for (gint64 i = 0; i < n_events; i++)
    trc_syscap_add_mark (capture, i * US, 2000 * MS, "work", "");
}

static void
add_names (TrcSyscap *capture, guint n_events)
{
  for (gint64 i = 0; i < n_events; i++)
    {
      g_autofree char *name = g_strdup_printf ("work %d", (int) i);

      trc_syscap_add_mark (capture, i * 10 * US, 9 * US, name, "");
    }
}

static void
add_counters (TrcSyscap *capture, guint n_events)
{
  guint n_counters = MAX (n_events / 100, 1);

  for (guint id = 1; id <= n_counters; id++)
    {
      g_autofree char *name = g_strdup_printf ("work %u", id);

      trc_syscap_define_counter (capture, 0, id, name, FALSE);
    }

  for (guint i = 0; i < n_events; i++)
    trc_syscap_set_counter (capture, i * US, i % n_counters + 1, i * 7919u % 1009);
}

static void
add_instants_at_one_time (TrcSyscap *capture, guint n_events)
{
  for (guint i = 0; i < n_events; i++)
    trc_syscap_add_mark (capture, MS, 0, "work", "");
}

static void
add_in_reverse (TrcSyscap *capture, guint n_events)
{
  for (gint64 i = n_events; i > 0; i--)
    trc_syscap_add_mark (capture, i * 10 * US, 9 * US, "work", "");
}

const TrcHardShape trc_hard_shapes[] = {
  { "threads", add_threads },
  { "processes", add_processes },
  { "nesting", add_nests },
  { "overlaps", add_overlaps },
  { "names", add_names },
  { "counters", add_counters },
  { "one-time", add_instants_at_one_time },
  { "reverse", add_in_reverse },
  { NULL },
};

const char *
trc_hard_shape_save (const TrcHardShape *shape, guint n_events)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  shape->fill (&capture, n_events);
  return trc_syscap_save (&capture, shape->name);
}
