/* What describes a recording: its events, their names and formats, and the machine. A file has it
 * around its records, and a pipe among them. */

#include <glib/gi18n.h>

#include "base/trc-elf.h"
#include "base/trc-kernel-symbols.h"
#include "formats/perf/trc-perf-private.h"
#include "ir/trc-same-run.h"

#define PIPE_HEADER_SIZE 16
#define MIN_FILE_HEADER_SIZE 72
#define MIN_ATTR_SIZE 64
#define SECTION_SIZE 16
#define N_FEATURE_WORDS 4
#define BUILD_ID_SIZE 20
#define HAS_BUILD_ID_SIZE 0x8000

/* An event has an id on each CPU, or for each thread on each CPU. */
#define MAX_IDS 4000000u
#define MAX_NAME_LENGTH 256

enum
{
  TYPE_HARDWARE,
  TYPE_SOFTWARE,
  TYPE_TRACEPOINT,
};

enum
{
  FLAG_FREQUENCY = 10,
  FLAG_SAMPLE_ID_ALL = 18,
  FLAG_USE_CLOCKID = 25,
};

#define LINUX_CLOCK_MONOTONIC 1

enum
{
  FEATURE_TRACING_DATA = 1,
  FEATURE_BUILD_ID = 2,
  FEATURE_HOSTNAME = 3,
  FEATURE_RELEASE = 4,
  FEATURE_VERSION = 5,
  FEATURE_ARCH = 6,
  FEATURE_CPU = 8,
  FEATURE_EVENT_DESC = 12,
  FEATURE_DIRECTORY = 24,
};

#define UPDATE_NAME 2

static void
report (TrcPerfData *self, const char *description, guint64 offset)
{
  trc_problems_add (self->header_problems, self->parent.parent.trace->name, description, offset, 0);
}

void
trc_perf_attr_free (gpointer attr)
{
  g_free (((TrcPerfAttr *) attr)->name);
  g_free (attr);
}

/* A big-endian compiler fills a word of flags from its top. */
static gboolean
has_flag (const TrcPerfData *self, guint64 flags, guint bit)
{
  return (flags >> (self->is_big_endian ? 63 - bit : bit) & 1) != 0;
}

/* An older perf wrote fewer members, and the rest then read as zeros. */
static void
add_attr (TrcPerfData *self, TrcCursor cursor, TrcCursor ids, guint64 offset)
{
  TrcPerfAttr *attr;
  guint64 flags;

  if (self->attrs->len == TRC_PERF_MAX_KINDS)
    {
      report (
          self,
          _ ("There are more kinds of event than the limit of 4,096, and the rest were left out"),
          offset);
      return;
    }

  attr = g_new0 (TrcPerfAttr, 1);
  attr->type = trc_cursor_take_u32 (&cursor);
  trc_cursor_take (&cursor, 4);
  attr->config = trc_cursor_take_u64 (&cursor);
  attr->period = trc_cursor_take_u64 (&cursor);
  attr->sample_type = trc_cursor_take_u64 (&cursor);
  attr->read_format = trc_cursor_take_u64 (&cursor);
  flags = trc_cursor_take_u64 (&cursor);
  attr->is_frequency = has_flag (self, flags, FLAG_FREQUENCY);
  attr->has_sample_id = has_flag (self, flags, FLAG_SAMPLE_ID_ALL);
  trc_cursor_take (&cursor, 24);
  attr->branch_sample_type = trc_cursor_take_u64 (&cursor);
  attr->user_registers = trc_cursor_take_u64 (&cursor);
  trc_cursor_take (&cursor, 4);

  /* The kernel lets only events with one clock share a buffer. */
  if (has_flag (self, flags, FLAG_USE_CLOCKID) &&
      trc_cursor_take_u32 (&cursor) == LINUX_CLOCK_MONOTONIC)
    trc_trace_offer_samples (self->parent.parent.trace, TRUE);

  g_ptr_array_add (self->attrs, attr);
  for (; trc_chars_length (ids.rest) >= sizeof (guint64) && self->n_ids < MAX_IDS; self->n_ids++)
    g_hash_table_insert (self->attrs_by_id, GSIZE_TO_POINTER (trc_cursor_take_u64 (&ids)), attr);

  if (trc_chars_length (ids.rest) >= sizeof (guint64))
    report (self, _ ("The events have more ids than the limit of 4,000,000"), offset);
}

/* @attr may be NULL. */
static void
set_name (TrcPerfAttr *attr, TrcChars name)
{
  if (attr == NULL || trc_chars_is_empty (name))
    return;

  g_free (attr->name);
  attr->name = g_strndup (name.begin, MIN (trc_chars_length (name), MAX_NAME_LENGTH));
}

static TrcPerfAttr *
look_up_attr (const TrcPerfData *self, guint64 id)
{
  return g_hash_table_lookup (self->attrs_by_id, GSIZE_TO_POINTER (id));
}

static TrcChars
take_counted_string (TrcCursor *cursor)
{
  return trc_chars_until_nul (trc_cursor_take (cursor, trc_cursor_take_u32 (cursor)));
}

static void
read_event_names (TrcPerfData *self, TrcCursor *cursor)
{
  guint32 count = trc_cursor_take_u32 (cursor), attr_size = trc_cursor_take_u32 (cursor);

  for (guint32 i = 0; i < count && !cursor->has_overrun; i++)
    {
      TrcCursor ids;
      TrcChars name;
      guint64 n_ids;

      trc_cursor_take (cursor, attr_size);
      n_ids = trc_cursor_take_u32 (cursor);
      name = take_counted_string (cursor);
      ids = trc_cursor_take_part (cursor, n_ids * sizeof (guint64));
      set_name (n_ids > 0              ? look_up_attr (self, trc_cursor_take_u64 (&ids))
                : i < self->attrs->len ? self->attrs->pdata[i]
                                       : NULL,
                name);
    }
}

static void
read_tracing_data (TrcPerfData *self, TrcCursor *cursor, guint64 offset)
{
  TrcChars system = trc_chars_from_string ("ftrace");

  if (self->tracepoints != NULL)
    return;

  cursor->has_overrun |=
      !trc_chars_starts_with (trc_cursor_take_string (cursor), "\x17\x08\x44tracing");
  cursor->is_big_endian = trc_cursor_take_number (cursor, 1) != 0;
  self->tracepoints =
      trc_tracepoints_new (cursor->is_big_endian, (guint) trc_cursor_take_number (cursor, 1));
  trc_cursor_take (cursor, 4);

  /* The layouts of the kernel's pages and records, which perf does not use. */
  for (int i = 0; i < 2; i++)
    {
      trc_cursor_take_string (cursor);
      trc_cursor_take (cursor, trc_cursor_take_u64 (cursor));
    }

  trc_tracepoints_read_formats (self->tracepoints, cursor, system);
  trc_tracepoints_read_systems (self->tracepoints, cursor);
  if (self->tracepoints->n_left_out > 0)
    report (self, _ ("The format of a tracepoint cannot be read, so its events have no fields"),
            offset);
}

static void
add_build_id (TrcPerfData *self, TrcPerfRecord record)
{
  guint mode = record.misc & TRC_PERF_MODE_MASK;
  TrcChars id, path;
  gsize size = BUILD_ID_SIZE;
  const char *known;
  char *key, *text;

  trc_cursor_take (&record.body, 4);
  id = trc_cursor_take (&record.body, BUILD_ID_SIZE + 4);
  path = trc_chars_until_nul (record.body.rest);
  if (record.body.has_overrun || mode > TRC_PERF_MODE_USER)
    return;

  /* An older perf filled up a short id with zeros. */
  if (record.misc & HAS_BUILD_ID_SIZE)
    size = MIN ((guchar) id.begin[BUILD_ID_SIZE], size);
  else
    while (size > 0 && memcmp (id.begin + size - 4, "\0\0\0", 4) == 0)
      size -= 4;

  key = mode == TRC_PERF_MODE_KERNEL && (trc_chars_equals (path, "[kernel.kallsyms]") ||
                                         trc_chars_find (path, "vmlinux") != NULL)
            ? g_strdup (TRC_KERNEL_PATH)
            : g_strndup (path.begin, trc_chars_length (path));
  text = trc_format_build_id (id.begin, (gssize) size);

  /* Of two files that had one path, either may be the one that was mapped. */
  known = g_hash_table_lookup (self->build_ids, key);
  if (known != NULL && !g_str_equal (known, text))
    *text = '\0';
  g_hash_table_insert (self->build_ids, key, text);
}

static void
read_feature (TrcPerfData *self, guint64 feature, TrcCursor cursor, guint64 offset)
{
  static const char *const keys[] = {
    [FEATURE_HOSTNAME] = "hostname", [FEATURE_RELEASE] = "release", [FEATURE_VERSION] = "version",
    [FEATURE_ARCH] = "machine",      [FEATURE_CPU] = "cpu",
  };
  TrcPerfRecord record;

  if (feature < G_N_ELEMENTS (keys) && keys[feature] != NULL)
    {
      TrcChars text = trc_chars_clip (take_counted_string (&cursor), MAX_NAME_LENGTH);

      if (!trc_chars_is_empty (text))
        trc_attributes_set_text (&self->parent.parent.trace->environment, keys[feature], text.begin,
                                 trc_chars_length (text));
    }
  else if (feature == FEATURE_TRACING_DATA)
    read_tracing_data (self, &cursor, offset);
  else if (feature == FEATURE_EVENT_DESC)
    read_event_names (self, &cursor);
  else if (feature == FEATURE_DIRECTORY)
    report (self,
            _ ("The samples of “perf record --threads” are in other files, which are not read. "
               "Open the text of “perf script” instead"),
            TRC_OFFSET_NONE);
  else if (feature == FEATURE_BUILD_ID)
    while (!trc_chars_is_empty (cursor.rest) && trc_perf_take_record (&cursor, &record))
      add_build_id (self, record);

  if (cursor.has_overrun)
    report (self,
            _ ("A description of the recording is cut off or damaged, so names and fields may be "
               "missing"),
            offset);
}

void
trc_perf_read_header_record (TrcPerfData *self,
                             TrcPerfRecord record,
                             TrcCursor payload,
                             guint64 offset)
{
  TrcCursor *body = &record.body, attr = record.body;
  guint64 number;

  switch (record.type)
    {
    case TRC_PERF_RECORD_ATTR:
      trc_cursor_take (&attr, 4);
      number = trc_cursor_take_u32 (&attr);
      attr = trc_cursor_take_part (body, MAX (number, MIN_ATTR_SIZE));
      if (!attr.has_overrun)
        add_attr (self, attr, *body, offset);
      break;
    case TRC_PERF_RECORD_TRACING_DATA:
      read_feature (self, FEATURE_TRACING_DATA, payload, offset);
      break;
    case TRC_PERF_RECORD_BUILD_ID:
      add_build_id (self, record);
      break;
    case TRC_PERF_RECORD_EVENT_UPDATE:
      if (trc_cursor_take_u64 (body) == UPDATE_NAME)
        {
          number = trc_cursor_take_u64 (body);
          set_name (look_up_attr (self, number), trc_chars_until_nul (body->rest));
        }
      break;
    case TRC_PERF_RECORD_FEATURE:
      number = trc_cursor_take_u64 (body);
      read_feature (self, number, *body, offset);
      break;
    default:
      break;
    }
}

/* Takes an offset and a size, and returns the bytes that they locate. */
static TrcCursor
take_section (const TrcPerfData *self, TrcCursor *cursor, guint64 *offset)
{
  TrcCursor file = { trc_chars_from_bytes (self->parent.parent.bytes), self->is_big_endian };

  *offset = trc_cursor_take_u64 (cursor);
  trc_cursor_take (&file, *offset);
  file = trc_cursor_take_part (&file, trc_cursor_take_u64 (cursor));
  file.has_overrun |= cursor->has_overrun;
  return file;
}

static void
read_features (TrcPerfData *self, TrcCursor header)
{
  TrcCursor table = trc_perf_seek (self, self->data_end);
  guint64 words[N_FEATURE_WORDS], offset;

  for (int i = 0; i < N_FEATURE_WORDS; i++)
    words[i] = trc_cursor_take_u64 (&header);

  /* A big-endian machine with 32 bits wrote words of that size. Every file has a host name. */
  if (self->is_big_endian && (words[0] >> FEATURE_HOSTNAME & 1) == 0 &&
      (words[0] >> (32 + FEATURE_HOSTNAME) & 1) != 0)
    for (int i = 0; i < N_FEATURE_WORDS; i++)
      words[i] = words[i] << 32 | words[i] >> 32;

  for (guint feature = 0; feature < 64 * N_FEATURE_WORDS; feature++)
    if (words[feature / 64] >> feature % 64 & 1)
      {
        TrcCursor section = take_section (self, &table, &offset);

        read_feature (self, feature, section, table.has_overrun ? self->data_end : offset);
      }
}

gboolean
trc_perf_read_header (TrcPerfData *self, GError **error)
{
  gsize file_size = g_bytes_get_size (self->parent.parent.bytes);
  TrcCursor header = trc_perf_seek (self, strlen ("PERFILE2")), attrs;
  guint64 size = trc_cursor_take_u64 (&header), entry_size, offset, ids_offset, data_size;

  self->data_begin = PIPE_HEADER_SIZE;
  self->data_end = file_size;
  if (size == PIPE_HEADER_SIZE)
    return TRUE;

  header = trc_cursor_take_part (&header, MAX (size, MIN_FILE_HEADER_SIZE) - PIPE_HEADER_SIZE);
  entry_size = trc_cursor_take_u64 (&header);
  attrs = take_section (self, &header, &offset);
  self->data_begin = trc_cursor_take_u64 (&header);
  data_size = trc_cursor_take_u64 (&header);
  trc_cursor_take (&header, SECTION_SIZE);

  while (entry_size >= MIN_ATTR_SIZE + SECTION_SIZE && trc_chars_length (attrs.rest) >= entry_size)
    {
      TrcCursor attr = trc_cursor_take_part (&attrs, entry_size - SECTION_SIZE);

      add_attr (self, attr, take_section (self, &attrs, &ids_offset), offset);
    }

  if (self->attrs->len == 0 || self->data_begin > file_size)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                   _ ("The perf.data file is cut off or damaged inside its header, which describes "
                      "its events"));
      return FALSE;
    }

  if (data_size == 0)
    report (self,
            _ ("perf did not finish the file, so it lacks build ids, the names of events and the "
               "fields of tracepoints"),
            file_size);
  else if (data_size > file_size - self->data_begin)
    report (self,
            _ ("The file is cut off, so it lacks build ids, the names of events and the fields of "
               "tracepoints"),
            file_size);
  else
    {
      self->data_end = self->data_begin + data_size;
      read_features (self, header);
    }

  return TRUE;
}

const TrcTracepoint *
trc_perf_find_tracepoint (const TrcPerfData *self, const TrcPerfAttr *attr)
{
  return attr->type == TYPE_TRACEPOINT && self->tracepoints != NULL
             ? trc_tracepoints_lookup (self->tracepoints, attr->config)
             : NULL;
}

static char *
dup_usual_name (const TrcPerfAttr *attr)
{
  static const char *const names[][10] = {
    [TYPE_HARDWARE] = { "cycles", "instructions", "cache-references", "cache-misses", "branches",
                        "branch-misses", "bus-cycles", "stalled-cycles-frontend",
                        "stalled-cycles-backend", "ref-cycles" },
    [TYPE_SOFTWARE] = { "cpu-clock", "task-clock", "page-faults", "context-switches",
                        "cpu-migrations", "minor-faults", "major-faults", "alignment-faults",
                        "emulation-faults", "dummy" },
  };

  /* With two kinds of core, the upper half says which. */
  guint32 index = (guint32) attr->config;

  if (attr->tracepoint != NULL)
    return g_strconcat (attr->tracepoint->system, ":", attr->tracepoint->name, NULL);
  if (attr->type < G_N_ELEMENTS (names) && index < G_N_ELEMENTS (names[0]))
    return g_strdup (names[attr->type][index]);
  if (attr->type == TYPE_TRACEPOINT)
    return g_strdup_printf ("tracepoint:%" G_GUINT64_FORMAT, attr->config);

  return g_strdup_printf ("%u/config=0x%" G_GINT64_MODIFIER "x/", attr->type, attr->config);
}

void
trc_perf_name_attrs (TrcPerfData *self)
{
  for (guint i = 0; i < self->attrs->len; i++)
    {
      TrcPerfAttr *attr = self->attrs->pdata[i];
      g_autofree char *usual = NULL;
      TrcPerfMeasure measure;
      TrcChars name;

      if (attr->n_samples == 0)
        continue;

      attr->tracepoint = trc_perf_find_tracepoint (self, attr);
      usual = dup_usual_name (attr);
      name = trc_chars_from_string (attr->name != NULL && attr->tracepoint == NULL ? attr->name
                                                                                   : usual);

      /* A user can give any name. But only its name tells what a processor's own event counts. */
      if (attr->type == TYPE_TRACEPOINT)
        measure = TRC_PERF_TRACEPOINT;
      else
        measure = MAX (trc_perf_find_measure (
                           attr->type < TYPE_TRACEPOINT ? trc_chars_from_string (usual) : name),
                       TRC_PERF_COUNTER);

      attr->kind = trc_perf_source_ensure_kind (&self->parent, name, measure);
    }
}
