#include "formats/sysprof/trc-sysprof-sink-frames.h"

#include "base/trc-hash.h"

#define HOST_IS_BIG (G_BYTE_ORDER == G_BIG_ENDIAN)

/* Of a D-Bus frame. */
#define LENGTH_AT 26
#define DBUS_MESSAGE_AT 28
#define MAX_CONTENT 65000u

#define DBUS_FIXED_HEADER 16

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
  const char *name; /* NULL if it is left to a map. */
} Symbol;

/* As the embedded file has it. */
typedef struct
{
  guint64 begin;
  guint64 end;
  gint32 pid;
  guint32 name_offset;
  guint32 signature_offset;
  guint32 padding;
} Record;

struct _TrcSysprofSymbolTable
{
  GHashTable *symbols;
  GHashTable *numbers; /* Of the names that have a made-up address, from 1. */
  GArray *maps;        /* TrcCaptureFrame. */
};

static guint
hash_symbol (gconstpointer data)
{
  const Symbol *symbol = data;

  return trc_hash_finish (trc_key_add ((guint64) symbol->pid, symbol->address));
}

static int
compare_symbols (gconstpointer data_a, gconstpointer data_b)
{
  const Symbol *a = data_a, *b = data_b;

  if (a->pid != b->pid)
    return a->pid < b->pid ? -1 : 1;

  return (a->address > b->address) - (a->address < b->address);
}

static gboolean
symbols_equal (gconstpointer a, gconstpointer b)
{
  return compare_symbols (a, b) == 0;
}

TrcSysprofSymbolTable *
trc_sysprof_symbol_table_new (void)
{
  TrcSysprofSymbolTable *self = g_new (TrcSysprofSymbolTable, 1);

  self->symbols = g_hash_table_new_full (hash_symbol, symbols_equal, g_free, NULL);
  self->numbers = g_hash_table_new (NULL, NULL);
  self->maps = g_array_new (FALSE, FALSE, sizeof (TrcCaptureFrame));
  return self;
}

void
trc_sysprof_symbol_table_free (TrcSysprofSymbolTable *self)
{
  g_hash_table_unref (self->symbols);
  g_hash_table_unref (self->numbers);
  g_array_unref (self->maps);
  g_free (self);
}

static guint64
get_address (TrcSysprofSymbolTable *self, const TrcField *element, const char *name)
{
  if (element->type == TRC_FIELD_UNSIGNED || element->type == TRC_FIELD_SIGNED)
    return element->unsigned_value;

  if (!g_hash_table_contains (self->numbers, name))
    g_hash_table_insert (self->numbers, (gpointer) name,
                         GUINT_TO_POINTER (g_hash_table_size (self->numbers) + 1));

  return FIRST_MADE_UP_ADDRESS + GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, name));
}

guint64 *
trc_sysprof_symbol_table_add_stack (TrcSysprofSymbolTable *self,
                                    gint32 pid,
                                    const TrcField *stack,
                                    const char *const *names,
                                    gboolean has_maps)
{
  guint64 *addresses = g_new (guint64, stack->length + 1);

  for (guint i = 0; i < stack->length; i++)
    {
      Symbol symbol = { pid, get_address (self, &stack->children[i], names[i]),
                        has_maps && *names[i] == '[' && g_str_has_suffix (names[i], "]") &&
                                strchr (names[i], ' ') == NULL
                            ? NULL
                            : names[i] };

      addresses[i] = symbol.address;
      if (*names[i] != '\0' && !g_hash_table_contains (self->symbols, &symbol))
        g_hash_table_add (self->symbols, g_memdup2 (&symbol, sizeof symbol));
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
  guint low = 0, high = unnamed->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (compare_symbols (&g_array_index (unnamed, Symbol, middle),
                           &(Symbol){ frame->pid, map.start }) < 0)
        low = middle + 1;
      else
        high = middle;
    }

  return low < unnamed->len && compare_symbols (&g_array_index (unnamed, Symbol, low),
                                                &(Symbol){ frame->pid, map.end }) < 0;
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

/* Records, an empty record, and then each name once. */
static GString *
pack_symbols (const GArray *named)
{
  g_autoptr (GHashTable) offsets = g_hash_table_new (g_str_hash, g_str_equal);
  GString *file = g_string_set_size (g_string_new (NULL), (named->len + 1) * sizeof (Record));

  memset (file->str, 0, file->len);

  for (guint i = 0; i < named->len; i++)
    {
      const Symbol *symbol = &g_array_index (named, Symbol, i);
      Record record = { symbol->address, symbol->address + 1, symbol->pid,
                        GPOINTER_TO_UINT (g_hash_table_lookup (offsets, symbol->name)) };

      if (record.name_offset == 0)
        {
          record.name_offset = (guint32) file->len;
          g_hash_table_insert (offsets, (gpointer) symbol->name,
                               GUINT_TO_POINTER (record.name_offset));
          g_string_append_len (file, symbol->name, (gssize) strlen (symbol->name) + 1);
        }

      memcpy (file->str + i * sizeof record, &record, sizeof record);
    }

  return file;
}

int
trc_sysprof_symbol_table_write (TrcSysprofSymbolTable *self,
                                TraceryCaptureWriter *writer,
                                gint64 time_ns)
{
  g_autoptr (GArray) named = g_array_new (FALSE, FALSE, sizeof (Symbol));
  g_autoptr (GArray) unnamed = g_array_new (FALSE, FALSE, sizeof (Symbol));
  g_autoptr (GString) file = NULL;
  GHashTableIter iter;
  Symbol *symbol;
  int status = 0;

  g_hash_table_iter_init (&iter, self->symbols);
  while (g_hash_table_iter_next (&iter, (gpointer *) &symbol, NULL))
    g_array_append_vals (symbol->name != NULL ? named : unnamed, symbol, 1);
  g_array_sort (named, compare_symbols);
  g_array_sort (unnamed, compare_symbols);

  for (guint i = 0; i < self->maps->len && status == 0; i++)
    if (is_needed (&g_array_index (self->maps, TrcCaptureFrame, i), unnamed))
      status =
          trc_capture_writer_copy_frame (writer, &g_array_index (self->maps, TrcCaptureFrame, i));

  if (status != 0 || named->len == 0)
    return status;

  file = pack_symbols (named);
  return trc_capture_writer_add_file (writer, time_ns, TRC_SYMBOL_TABLE_PATH, file->str, file->len);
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
  TrcCaptureBytes whole = trc_capture_frame_get_dbus_message (frame).message;
  g_autoptr (GDBusMessage) message =
      whole.length >= DBUS_FIXED_HEADER
          ? g_dbus_message_new_from_blob ((guchar *) whole.data, whole.length,
                                          G_DBUS_CAPABILITY_FLAGS_UNIX_FD_PASSING, NULL)
          : NULL;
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
