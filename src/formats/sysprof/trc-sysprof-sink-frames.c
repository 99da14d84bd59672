#include "formats/sysprof/trc-sysprof-sink-frames.h"

#include "base/trc-capture-symbols.h"
#include "base/trc-run.h"
#include "formats/sysprof/trc-sysprof-dbus.h"

#define HOST_IS_BIG (G_BYTE_ORDER == G_BIG_ENDIAN)

/* Of a D-Bus frame. */
#define LENGTH_AT 26
#define DBUS_MESSAGE_AT 28
#define MAX_CONTENT 65000u

/* Among the addresses that Sysprof keeps for scripts, and above those that it hands out. */
#define FIRST_MADE_UP_ADDRESS G_GUINT64_CONSTANT (0xe000000100000000)

#define MAX_ALLOCATION_DEPTH 8000u

/* An allocation frame, up to its addresses. */
typedef struct
{
  guint8 header[TRC_CAPTURE_FRAME_HEADER_SIZE];
  guint64 address;
  gint64 size;
  gint32 tid;
  guint16 depth;
  guint16 padding;
  guint64 addresses[];
} Allocation;

typedef struct
{
  gint32 pid;
  guint64 address;
} Address;

struct _TrcSysprofSymbolTable
{
  TrcCaptureSymbols *symbols;
  GHashTable *numbers; /* Of the names that have a made-up address, from 1. */
  GArray *unnamed;     /* Address. */
  GArray *maps;        /* TrcCaptureFrame. */
};

static int
compare_addresses (gconstpointer data_a, gconstpointer data_b)
{
  const Address *a = data_a, *b = data_b;

  if (a->pid != b->pid)
    return a->pid < b->pid ? -1 : 1;

  return (a->address > b->address) - (a->address < b->address);
}

TrcSysprofSymbolTable *
trc_sysprof_symbol_table_new (gboolean omits_folders)
{
  TrcSysprofSymbolTable *self = g_new (TrcSysprofSymbolTable, 1);

  self->symbols = trc_capture_symbols_new (omits_folders);
  self->numbers = g_hash_table_new (NULL, NULL);
  self->unnamed = g_array_new (FALSE, FALSE, sizeof (Address));
  self->maps = g_array_new (FALSE, FALSE, sizeof (TrcCaptureFrame));
  return self;
}

void
trc_sysprof_symbol_table_free (TrcSysprofSymbolTable *self)
{
  trc_capture_symbols_free (self->symbols);
  g_hash_table_unref (self->numbers);
  g_array_unref (self->unnamed);
  g_array_unref (self->maps);
  g_free (self);
}

static guint64
get_address (TrcSysprofSymbolTable *self, const TrcField *element, const TrcLocation *location)
{
  if (element->type == TRC_FIELD_UNSIGNED || element->type == TRC_FIELD_SIGNED)
    return element->unsigned_value;

  if (!g_hash_table_contains (self->numbers, location))
    g_hash_table_insert (self->numbers, (gpointer) location,
                         GUINT_TO_POINTER (g_hash_table_size (self->numbers) + 1));

  return FIRST_MADE_UP_ADDRESS + GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, location));
}

guint64 *
trc_sysprof_symbol_table_add_stack (TrcSysprofSymbolTable *self,
                                    gint32 pid,
                                    const TrcField *stack,
                                    const TrcStackEntry *entries)
{
  guint64 *addresses = g_new (guint64, stack->length + 1);

  for (guint i = 0; i < stack->length; i++)
    {
      const TrcLocation *location = entries[i].location;
      TrcCodeAddress address = entries[i].address;

      address.pid = pid;
      address.address = addresses[i] = get_address (self, &stack->children[i], location);
      if (location != NULL && trc_capture_symbols_add (self->symbols, address, location) &&
          location->n_lines == 0)
        g_array_append_vals (self->unnamed, &(Address){ pid, address.address }, 1);
    }

  return addresses;
}

void
trc_sysprof_symbol_table_offer_map (TrcSysprofSymbolTable *self, const TrcCaptureFrame *frame)
{
  g_array_append_vals (self->maps, frame, 1);
}

/* @unnamed is sorted. */
static gboolean
is_needed (const TrcCaptureFrame *frame, const GArray *unnamed)
{
  TrcCaptureMap map = trc_capture_frame_get_map (frame);
  Address start = { frame->pid, map.start };
  guint low = TRC_COUNT_WHILE (
      i, unnamed->len, compare_addresses (&g_array_index (unnamed, Address, i), &start) < 0);

  return low < unnamed->len && compare_addresses (&g_array_index (unnamed, Address, low),
                                                  &(Address){ frame->pid, map.end }) < 0;
}

/* Writes @frame, whose bytes are @head and then @content. */
static int
write_frame (TraceryCaptureWriter *writer,
             TrcCaptureFrame frame,
             const guint8 *head,
             gsize head_size,
             TrcCaptureBytes content)
{
  gsize length = (head_size + content.length + 7) / 8 * 8;
  g_autofree guint8 *bytes = memcpy (g_malloc0 (length), head, head_size);

  bytes[LENGTH_AT + frame.big_endian] = (guint8) content.length;
  bytes[LENGTH_AT + !frame.big_endian] = (guint8) (content.length >> 8);
  if (content.length > 0)
    memcpy (bytes + head_size, content.data, content.length);

  frame.data = bytes;
  frame.length = (guint16) length;
  return trc_capture_writer_copy_frame (writer, &frame);
}

int
trc_sysprof_symbol_table_write (TrcSysprofSymbolTable *self,
                                TraceryCaptureWriter *writer,
                                gint64 time_ns)
{
  int status = 0;

  g_array_sort (self->unnamed, compare_addresses);
  for (guint i = 0; i < self->maps->len && status == 0; i++)
    if (is_needed (&g_array_index (self->maps, TrcCaptureFrame, i), self->unnamed))
      status =
          trc_capture_writer_copy_frame (writer, &g_array_index (self->maps, TrcCaptureFrame, i));

  return status != 0 ? status : trc_capture_symbols_finish (self->symbols, writer, time_ns);
}

int
trc_sysprof_write_allocation (TraceryCaptureWriter *writer,
                              TrcCaptureFrame frame,
                              TrcCaptureStack stack,
                              const guint64 *addresses)
{
  guint16 depth = (guint16) MIN (stack.depth, MAX_ALLOCATION_DEPTH);
  gsize length = sizeof (Allocation) + depth * sizeof *addresses;
  g_autofree Allocation *allocation = g_malloc (length);

  *allocation = (Allocation){ { 0 }, stack.address, stack.size, stack.tid, depth };
  for (guint i = 0; i < depth; i++)
    allocation->addresses[i] = addresses[i];

  frame.data = (const guint8 *) allocation;
  frame.length = (guint16) length;
  frame.type = TRC_CAPTURE_ALLOCATION;
  frame.big_endian = HOST_IS_BIG;
  return trc_capture_writer_copy_frame (writer, &frame);
}

int
trc_sysprof_write_dbus_header (TraceryCaptureWriter *writer, const TrcCaptureFrame *frame)
{
  g_autoptr (GDBusMessage) message =
      trc_dbus_message_parse (trc_capture_frame_get_dbus_message (frame).message);
  g_autofree guchar *header = NULL;
  gsize length = 0;

  if (message != NULL)
    {
      g_dbus_message_set_body (message, NULL);
      header =
          g_dbus_message_to_blob (message, &length, G_DBUS_CAPABILITY_FLAGS_UNIX_FD_PASSING, NULL);
    }

  return write_frame (
      writer, *frame, frame->data, DBUS_MESSAGE_AT,
      (TrcCaptureBytes){ header, header != NULL && length <= MAX_CONTENT ? length : 0 });
}
