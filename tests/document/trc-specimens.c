#include "document/trc-specimens.h"

#include "formats/trc-dat-writer.h"
#include "formats/trc-ltt-writer.h"
#include "formats/trc-perf-writer.h"
#include "formats/trc-perfetto-writer.h"
#include "support/trc-syscap.h"

#define N_THREADS 4
#define STEPS_PER_PACKET 500

static gint64
get_time (guint step)
{
  return 10 * US * (step + 1);
}

static char *
dup_escaped (const char *text, const char *control_format)
{
  GString *escaped = g_string_new (NULL);

  for (; *text != '\0'; text++)
    if ((guchar) *text < ' ')
      g_string_append_printf (escaped, control_format, *text);
    else
      g_string_append_printf (escaped, "%s%c", strchr ("\"\\", *text) != NULL ? "\\" : "", *text);

  return g_string_free (escaped, FALSE);
}

static void
write_sysprof (const TrcFolder *folder, guint n_steps, const char *text)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  capture.group = text;
  trc_syscap_add_process (&capture, 0, text);
  trc_syscap_define_counter (&capture, 0, 1, text, TRUE);
  trc_syscap_set_counter (&capture, 1, 1, G_GUINT64_CONSTANT (0x3ff8000000000000));
  for (guint i = 0; i < n_steps; i++)
    {
      capture.pid = 7 + (gint32) (i % N_THREADS);
      trc_syscap_add_mark (&capture, get_time (i), 1500, text, text);
    }

  trc_folder_write (folder, "t", capture.bytes->data, capture.bytes->len);
}

static void
write_json (const TrcFolder *folder, guint n_steps, const char *text)
{
  g_autofree char *escaped = dup_escaped (text, "\\u%04x");
  g_autoptr (GString) json = g_string_new ("[\n");

  g_string_append_printf (json,
                          "{\"ph\":\"M\",\"pid\":7,\"tid\":0,\"name\":\"thread_name\","
                          "\"args\":{\"name\":\"%s\"}},\n"
                          "{\"ph\":\"C\",\"pid\":7,\"ts\":1,\"name\":\"%s\",\"args\":{\"%s\":1.5}}",
                          escaped, escaped, escaped);
  for (guint i = 0; i < n_steps; i++)
    g_string_append_printf (json,
                            ",\n{\"ph\":\"X\",\"pid\":7,\"tid\":%u,\"ts\":%u,\"dur\":1.5,"
                            "\"name\":\"%s\",\"args\":{\"share\":0.25}}",
                            i % N_THREADS, (guint) (get_time (i) / US), escaped);

  trc_folder_write (folder, "t", g_string_append (json, "\n]\n")->str, -1);
}

static void
write_ftrace (const TrcFolder *folder, guint n_steps, const char *text)
{
  g_autoptr (GString) lines = g_string_new ("# tracer: nop\n");

  for (guint i = 0; i < n_steps; i++)
    {
      guint thread = i % N_THREADS, time_us = (guint) (get_time (i) / US);

      g_string_append_printf (lines,
                              "app-%u [00%u] d..2 %u.%06u: tracing_mark_write: B|7|%s\n"
                              "app-%u [00%u] d..2 %u.%06u: tracing_mark_write: E|7\n",
                              7 + thread, thread, time_us / 1000000, time_us % 1000000, text,
                              7 + thread, thread, time_us / 1000000, time_us % 1000000 + 2);
    }

  trc_folder_write (folder, "t", lines->str, -1);
}

static void
add_packets (GByteArray *trace, char *description)
{
  g_autoptr (GByteArray) packets = trc_perfetto_write (description);

  g_byte_array_append (trace, packets->data, packets->len);
  g_free (description);
}

/* Times are steps of an incremental clock, so that one round of packets can be repeated. A few
 * rounds are compressed. */
static void
write_perfetto (const TrcFolder *folder, guint n_steps, const char *text)
{
  g_autoptr (GByteArray) trace = g_byte_array_new ();
  g_autoptr (GString) round = g_string_new (NULL);
  g_autoptr (GByteArray) plain = NULL;

  for (guint i = 1; i <= N_THREADS; i++)
    {
      add_packets (trace,
                   g_strdup_printf ("packet { seq %u flags 1 defaults { clock_id 64 } snapshot {"
                                    " clock { id 6 reading 0 }"
                                    " clock { id 64 reading 0 incremental 1 } } }"
                                    "packet { seq %u track { uuid %u"
                                    " thread { pid 7 tid %u thread_name '%s' } } }",
                                    i, i, i, 7 + i, text));
      g_string_append_printf (round,
                              "packet { seq %u time 9000 event { type 1 on %u name '%s' } }"
                              "packet { seq %u time 1500 event { type 2 on %u } }",
                              i, i, text, i, i);
    }

  plain = trc_perfetto_write (round->str);
  for (guint i = 0; i < n_steps; i += N_THREADS)
    if (i % STEPS_PER_PACKET == N_THREADS)
      add_packets (trace, g_strdup_printf ("packet { deflated { %s } }", round->str));
    else
      g_byte_array_append (trace, plain->data, plain->len);

  trc_folder_write (folder, "t", trace->data, trace->len);
}

static void
append_word (GString *bytes, guint64 value)
{
  value = GUINT64_TO_LE (value);
  g_string_append_len (bytes, (const char *) &value, sizeof value);
}

/* The streams have no magic number, as with small tracers. */
static void
write_ctf (const TrcFolder *folder, guint n_steps, const char *text)
{
  g_autofree char *escaped = dup_escaped (text, "\\%03o");
  g_autofree char *metadata = g_strdup_printf (
      TRC_TSDL_PRELUDE
      "typealias integer { size = 64; } := u64;\n"
      "trace { major = 1; minor = 8; byte_order = le; };\n"
      "env { hostname = \"%s\"; };\n"
      "clock { name = c; freq = 1000000000; };\n"
      "stream {\n"
      "  packet.context := struct { u64 packet_size; u64 cpu_id; };\n"
      "  event.header := struct { integer { size = 64; map = clock.c.value; } timestamp; };\n"
      "};\n"
      "event { name = \"%s\"; fields := struct { enum : u8 { \"%s\" } kind; string text; }; };\n",
      escaped, escaped, escaped);
  gsize event_size = sizeof (guint64) + 1 + strlen (text) + 1;

  trc_folder_write (folder, "t/metadata", metadata, -1);

  for (guint cpu = 0; cpu < N_THREADS; cpu++)
    {
      g_autofree char *name = g_strdup_printf ("t/kernel_%u", cpu);
      g_autoptr (GString) stream = g_string_new (NULL);
      guint n_events = n_steps / N_THREADS;

      for (guint i = 0; i < n_events; i++)
        {
          if (i % STEPS_PER_PACKET == 0)
            {
              append_word (stream, 8 * (16 + MIN (n_events - i, STEPS_PER_PACKET) * event_size));
              append_word (stream, cpu);
            }
          append_word (stream, (guint64) get_time (i * N_THREADS + cpu));
          g_string_append_len (g_string_append_c (stream, 0), text, (gssize) strlen (text) + 1);
        }

      trc_folder_write (folder, name, stream->str, (gssize) stream->len);
    }
}

static void
write_ltt (const TrcFolder *folder, guint n_steps, const char *text)
{
  g_auto (TrcLttWriter) metadata = trc_ltt_writer_new ((TrcLttLayout){ 0 });

  trc_ltt_writer_define (&metadata, 0, text, "text %s");
  trc_ltt_writer_end_buffer (&metadata, 0);
  trc_folder_write (folder, "t/metadata_0", metadata.bytes->data, metadata.bytes->len);

  for (guint cpu = 0; cpu < N_THREADS; cpu++)
    {
      g_autofree char *name = g_strdup_printf ("t/kernel_%u", cpu);
      g_auto (TrcLttWriter) kernel = trc_ltt_writer_new ((TrcLttLayout){ 0 });

      for (guint i = cpu; i < n_steps; i += N_THREADS)
        {
          if (i / N_THREADS % STEPS_PER_PACKET == STEPS_PER_PACKET - 1)
            {
              trc_ltt_writer_end_buffer (&kernel, U64 (get_time (i)));
              trc_ltt_writer_begin_buffer (&kernel, U64 (get_time (i)));
            }
          trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, U64 (get_time (i)), "s", text);
        }

      trc_ltt_writer_end_buffer (&kernel, U64 (get_time (n_steps)));
      trc_folder_write (folder, name, kernel.bytes->data, kernel.bytes->len);
    }
}

static void
write_perf (const TrcFolder *folder, guint n_steps, const char *text)
{
  g_auto (TrcPerfWriter) writer = trc_perf_writer_new (FALSE);
  g_autoptr (GString) bytes = NULL;

  writer.own_name = text;
  writer.own_fields = PERF_FIELD ("char text[]", 8, 0, 1);
  for (guint i = 0; i < n_steps; i++)
    {
      writer.tid = 7 + i % N_THREADS;
      perf_begin_raw (&writer, PERF_OWN, get_time (i), (guint) strlen (text));
      g_string_append (writer.data, text);
      perf_end_raw (&writer);
    }

  bytes = trc_perf_writer_finish (&writer, FALSE);
  trc_folder_write (folder, "t", bytes->str, (gssize) bytes->len);
}

static void
write_firefox (const TrcFolder *folder, guint n_steps, const char *text)
{
  g_autofree char *escaped = dup_escaped (text, "\\u%04x");
  g_autoptr (GString) json = g_string_new (
      "{'meta':{'version':34,'interval':1,'startTime':0},'threads':[{'pid':7,'tid':7,'markers':"
      "{'schema':{'name':0,'startTime':1,'endTime':2,'phase':3},'data':[");

  for (guint i = 0; i < n_steps; i++)
    g_string_append_printf (json, "%s[0,%u,%u.5,1]", i > 0 ? "," : "", i, i);
  g_string_append_printf (json, "]},'name':'%s','stringTable':['%s']}]}", escaped, escaped);

  trc_folder_write (folder, "t", g_strdelimit (json->str, "'", '"'), -1);
}

static void
write_trace_dat (const TrcFolder *folder, guint n_steps, const char *text)
{
  TrcDatWriter writer = { "zstd", 7, FALSE, 8 };
  g_autofree char *marker = g_strconcat ("I|7|", text, NULL);
  g_autoptr (GString) bytes = NULL;

  for (guint i = 0; i < n_steps; i++)
    {
      writer.buffer = i % DAT_N_BUFFERS;
      writer.tid = 7 + i % N_THREADS;
      dat_add (&writer, DAT_PRINT, (guint64) get_time (i), &(guint64){ DAT_CODE }, 1, marker,
               strlen (marker) + 1);
    }

  bytes = trc_dat_writer_finish (&writer);
  trc_folder_write (folder, "t", bytes->str, (gssize) bytes->len);
}

const TrcSpecimen trc_specimens[TRC_N_SPECIMENS] = {
  { "sysprof", FALSE, write_sysprof },
  { "chrome-json", FALSE, write_json },
  { "ftrace", FALSE, write_ftrace },
  { "perfetto", FALSE, write_perfetto },
  { "ctf", TRUE, write_ctf },
  { "ltt", TRUE, write_ltt },
  { "perf", FALSE, write_perf },
  { "firefox", FALSE, write_firefox },
  { "trace-dat", FALSE, write_trace_dat },
};

TrcFolder *
trc_specimen_save (const TrcSpecimen *self, guint n_steps, const char *text)
{
  TrcFolder *folder = trc_folder_new ();

  self->write (folder, n_steps, text);
  return folder;
}

TrcDocument *
trc_folder_load (const TrcFolder *folder, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return trc_test_load (path, error);
}

TrcOutcome
trc_folder_run (const TrcFolder *folder, const char *script)
{
  g_autofree char *whole = g_strconcat ("cd \"$0\"\n", script, NULL);

  return trc_test_run ("BASH_PROGRAM", "-e", "-o", "pipefail", "-c", whole, folder, NULL);
}

char *
trc_folder_run_ok (const TrcFolder *folder, const char *script)
{
  g_auto (TrcOutcome) outcome = trc_folder_run (folder, script);

  if (outcome.status != 0)
    fail_msg ("“%s” exited with %d: %s", script, outcome.status, outcome.err);

  return g_steal_pointer (&outcome.out);
}

char *
trc_summarise_document (TrcDocument *document)
{
  const TrcModel *model = trc_document_get_model (document);
  g_autofree char *format = trc_document_dup_format (document);
  g_autofree char *problems = trc_test_describe_problems (document);

  return g_strdup_printf (
      "%s: %u events, %u marks, %u rows, %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT "%s", format,
      model->marks.store->n_events, (guint) model->n_marks, model->rows->len, model->time.begin_ns,
      model->time.end_ns,
      trc_problems_has_damage (trc_document_get_problems (document)) ? problems : "");
}
