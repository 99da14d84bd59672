#include "formats/trc-foreign.h"

#include <glib/gi18n.h>

#include "formats/kit/trc-wire.h"
#include "formats/perfetto/trc-perfetto.h"

#define N_FIELDS_TO_JUDGE 64

/* Of Perfetto's TracePacket. Few other messages have numbers as high as most of its own. */
#define PACKET_FTRACE 1
#define PACKET_PROCESS_TREE 2
#define PACKET_CLOCK_SNAPSHOT 6
#define PACKET_TIMESTAMP 8
#define PACKET_SEQUENCE 10
#define PACKET_TRACK_EVENT 11
#define LEAST_HIGH_NUMBER 33

typedef struct
{
  const char *name;    /* With its article. */
  const char *command; /* That makes something that Tracery reads, or NULL. */

  /* Either bytes at an offset, or a function. */
  gsize offset;
  const char *magic;
  gsize magic_length;
  gboolean (*matches) (const TrcInput *input);
} Foreign;

#define MAGIC(offset, bytes) offset, bytes, sizeof bytes - 1

static TrcWire
get_wire (const TrcInput *input)
{
  TrcChars bytes = trc_chars_from_bytes (input->bytes);

  return (TrcWire){ (const guint8 *) bytes.begin, (const guint8 *) bytes.end };
}

/* "SLOW", and a version of two bytes. */
static gboolean
is_streamed_method_trace (const TrcInput *input)
{
  TrcChars bytes = trc_chars_from_bytes (input->bytes);

  return trc_chars_take (&bytes, "SLOW") && trc_chars_length (bytes) >= 2 && bytes.begin[1] == '\0';
}

/* An XSpace is a list of planes. Each has an id, perhaps, and then a name such as "/host:CPU". */
static gboolean
is_xspace (const TrcInput *input)
{
  TrcWire space = get_wire (input), plane;
  TrcWireField field;
  TrcChars name;

  if (!(trc_wire_next (&space, &field) || trc_wire_take_cut (&space, &field)) ||
      field.number != 1 || field.type != TRC_WIRE_BYTES)
    return FALSE;

  plane = field.bytes;
  if (!trc_wire_next (&plane, &field) || (field.number == 1 && !trc_wire_next (&plane, &field)) ||
      field.number != 2)
    return FALSE;

  name = trc_wire_to_chars (field.bytes);
  return trc_chars_starts_with (name, "/host:") || trc_chars_starts_with (name, "/device:") ||
         trc_chars_equals (name, "Task Environment");
}

static gboolean
is_message (TrcWire bytes)
{
  TrcWireField field;

  for (guint i = 0; i < N_FIELDS_TO_JUDGE && !trc_wire_is_empty (bytes); i++)
    if (!trc_wire_next (&bytes, &field))
      return FALSE;

  return TRUE;
}

/* Returns its first field, whose number is 0 if @bytes is no message. */
static TrcWireField
get_first_field (TrcWire bytes)
{
  TrcWireField field;

  return is_message (bytes) && trc_wire_next (&bytes, &field) ? field : (TrcWireField){ 0 };
}

/* Whether a field of a packet has the type and the shape that Perfetto gives it. */
static gboolean
is_of_perfetto (TrcWireField field)
{
  TrcWireField first, inner;

  if (field.type != TRC_WIRE_BYTES)
    return field.type == TRC_WIRE_VARINT &&
           (field.number == PACKET_TIMESTAMP || field.number == PACKET_SEQUENCE);

  first = get_first_field (field.bytes);
  if (field.number >= LEAST_HIGH_NUMBER || field.number == PACKET_TRACK_EVENT)
    return field.number >= LEAST_HIGH_NUMBER || first.number != 0;
  if (field.number != PACKET_FTRACE && field.number != PACKET_PROCESS_TREE &&
      field.number != PACKET_CLOCK_SNAPSHOT)
    return FALSE;

  /* A damaged bundle still begins with the key of its CPU or of an event, as no text does. */
  if (field.number == PACKET_FTRACE && first.number == 0)
    return !trc_wire_is_empty (field.bytes) && (*field.bytes.at == 0x08 || *field.bytes.at == 0x12);

  /* A bundle begins with its CPU. An event, a process, a thread or a clock begins with a number. */
  inner = first.type == TRC_WIRE_BYTES ? get_first_field (first.bytes) : (TrcWireField){ 0 };
  return (inner.number != 0 && inner.type == TRC_WIRE_VARINT) ||
         (field.number == PACKET_FTRACE && first.number == 1 && first.type == TRC_WIRE_VARINT &&
          (get_first_field (trc_wire_find (field.bytes, 2).bytes).number != 0 ||
           get_first_field (trc_wire_find (field.bytes, 4).bytes).number != 0));
}

/* Many kinds of protobuf begin with a list of messages, as a Perfetto trace does. A damaged trace
 * has broken packets or true ones; another kind is sound, and has neither. */
static gboolean
is_other_protobuf (const TrcInput *input)
{
  TrcWire rest = get_wire (input);
  TrcWireField field, member;
  guint n_fields = 0;

  if (!trc_perfetto_format.recognise (input))
    return FALSE;

  for (; n_fields < N_FIELDS_TO_JUDGE && trc_wire_next (&rest, &field); n_fields++)
    {
      if (field.number != 1)
        continue;
      if (field.type != TRC_WIRE_BYTES || !is_message (field.bytes))
        return FALSE;

      for (guint i = 0; i < N_FIELDS_TO_JUDGE && trc_wire_next (&field.bytes, &member); i++)
        if (is_of_perfetto (member))
          return FALSE;
    }

  return n_fields == N_FIELDS_TO_JUDGE || (n_fields > 0 && trc_wire_is_empty (rest));
}

#define GO N_ ("an execution trace of Go"), "go tool trace -pprof=sync FILE > waits.pprof"
#define ETL N_ ("an event trace log of Windows (ETL)"), NULL
#define ART N_ ("a method trace of Android’s runtime (ART)"), NULL
#define TRACY N_ ("a capture of Tracy"), NULL

/* docs/files.md lists them. */
static const Foreign foreigns[] = {
  { GO, MAGIC (6, " trace\0\0\0\0") },
  { GO, MAGIC (7, " trace\0\0\0") },
  { ETL, MAGIC (0x48, "\x02\0\x01\xc0") },
  { ETL, MAGIC (0x48, "\x02\0\x02\xc0") },
  { N_ ("a trace of .NET (nettrace)"), "dotnet-trace convert --format Chromium FILE",
    MAGIC (0, "Nettrace") },
  { N_ ("a recording of Java Flight Recorder (JFR)"), "jfrconv -o collapsed FILE stacks.folded",
    MAGIC (0, "FLR\0") },
  { ART, MAGIC (0, "*version\n") },
  { ART, .matches = is_streamed_method_trace },
  { TRACY, MAGIC (0, "tr\xfdP") },
  { TRACY, MAGIC (0, "tlZ\x04") },
  { TRACY, MAGIC (0, "tZst") },
  { N_ ("a trace of Fuchsia (FXT)"), "trace2json < FILE > trace.json",
    MAGIC (0, "\x10\0\x04\x46\x78\x54\x16\0") },
  { N_ ("the log of a build with ninja"), "ninjatracing FILE > trace.json",
    MAGIC (0, "# ninja log v") },
  { N_ ("a part of a recording of uftrace"), "uftrace dump --chrome > trace.json",
    MAGIC (0, "Ftrace!\0") },
  { N_ ("a binary profile of samply or the Firefox Profiler (JSLB)"), NULL,
    MAGIC (0, "\xdc\xdfJSLB") },
  { N_ ("a profile of XLA, TensorFlow or JAX (XPlane)"), NULL, .matches = is_xspace },
  { N_ ("a protobuf message of an unknown kind"), NULL, .matches = is_other_protobuf },
};

static const Foreign *
find (const TrcInput *input)
{
  for (const Foreign *foreign = foreigns; foreign < foreigns + G_N_ELEMENTS (foreigns); foreign++)
    {
      const void *bytes =
          foreign->magic != NULL
              ? g_bytes_get_region (input->bytes, 1, foreign->offset, foreign->magic_length)
              : NULL;

      if (bytes != NULL ? memcmp (bytes, foreign->magic, foreign->magic_length) == 0
                        : foreign->matches != NULL && foreign->matches (input))
        return foreign;
    }

  return NULL;
}

static gboolean
recognise (const TrcInput *input)
{
  return find (input) != NULL;
}

static TrcSource *
refuse (const TrcInput *input, GError **error)
{
  const Foreign *foreign = find (input);

  if (foreign == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         _ ("This is not a trace in a format that Tracery reads"));
  else if (foreign->command == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 /* Translators: %s is a kind of file, such as “a capture of Tracy”. */
                 _ ("This is %s, which Tracery does not read"), _ (foreign->name));
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 /* Translators: a kind of file, such as “a capture of Tracy”, and a command. */
                 _ ("This is %s, which Tracery does not read. Convert it with “%s”"),
                 _ (foreign->name), foreign->command);

  return NULL;
}

const TrcFormat trc_foreign_format = { .name = "foreign", .recognise = recognise, .open = refuse };
