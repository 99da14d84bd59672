/* Libraries, frames, stacks and samples. A frame is one function of a stack. */

#include <glib/gi18n.h>

#include "base/trc-binary.h"
#include "base/trc-table.h"
#include "formats/firefox/trc-firefox-private.h"

/* A stack knows native code by the number of its library, above so many bits of its address there.
 */
#define ADDRESS_BITS 32

/* From version 71 on, a frame has flags where it had nulls. */
#define HAS_CATEGORY (1 << 2)

typedef struct
{
  guint64 start; /* Gecko's addresses are absolute, and it has its libraries in this order. */
  guint64 end;
  guint64 offset;
  guint number;
  const char *path;
  const char *build_id;
} Library;

typedef enum
{
  AS_ITS_CALLER,
  BUSY,
  IDLE,
} Activity;

typedef struct
{
  const char *function; /* NULL if it is not known. */
  guint64 address;
  const Library *library;
  Activity activity;
} Frame;

GArray *
trc_firefox_list_libraries (const TrcFirefoxScope *self, TrcJsonValue libraries, gboolean may_sort)
{
  enum
  {
    START,
    END,
    OFFSET,
    PATH,
    NAME,
    CODE_ID,
    N_MEMBERS
  };
  static const char *const names[] = { "start", "end", "offset", "path", "name", "codeId", NULL };
  GArray *list = g_array_new (FALSE, TRUE, sizeof (Library));
  TrcLocationTable *table = self->reader->locations;
  TrcJsonValue stated, members[N_MEMBERS];

  for (TrcJsonReader reader = trc_json_enter_kind (libraries, TRC_JSON_ARRAY);
       trc_json_next_part (&reader, NULL, &stated);)
    {
      Library library = { .number = ++self->reader->n_libraries };

      trc_json_pick (stated, names, members);
      library.start = (guint64) trc_json_to_integer (members[START], 0);
      library.end = (guint64) trc_json_to_integer (members[END], 0);
      library.offset = (guint64) trc_json_to_integer (members[OFFSET], 0);
      library.path = trc_location_table_keep (
          table, trc_firefox_get_text (self, members[members[PATH].length > 0 ? PATH : NAME]));
      library.build_id =
          trc_location_table_keep (table, trc_firefox_get_text (self, members[CODE_ID]));
      g_array_append_val (list, library);
    }

  if (may_sort && list->len > 0 && g_array_index (list, Library, 0).end > 0)
    g_array_sort (list, trc_table_compare_rows);
  return list;
}

/* Leaves the naming of @frame to its library, of which @address counts from the start. */
static void
set_address (const TrcFirefoxScope *self, Frame *frame, guint64 address)
{
  const Library *library = frame->library;

  if (library == NULL || library->path == NULL || address >> ADDRESS_BITS != 0)
    return;

  frame->address = (guint64) library->number << ADDRESS_BITS | address;
  trc_location_table_add (self->reader->locations, frame->address,
                          &(TrcLocation){ library->path, library->build_id,
                                          TRC_FROM_IMAGE_BASE + address, address, .is_linked = TRUE,
                                          .is_stripped = TRUE });
}

static const char *
keep_function (const TrcFirefoxScope *self, TrcJsonValue index, TrcChars name)
{
  if (trc_firefox_look_up (self->strings, index) == NULL)
    return NULL;

  return trc_chars_is_empty (name) ? "(anonymous)"
                                   : trc_stack_tree_keep_name (self->reader->source->samples, name);
}

/* Gecko writes "name (url:line:column)[source]", and "name (in library) + offset". */
static TrcChars
strip_place (TrcChars whole)
{
  TrcChars text = whole;
  const char *place = trc_chars_find (text, " (in ");
  gint64 number;

  if (!(trc_chars_take_back (&text, "]") && trc_chars_take_number_back (&text, &number) &&
        trc_chars_take_back (&text, "[") &&
        trc_chars_take_back (&(TrcChars){ text.begin, text.end }, ")")))
    text = whole;

  if (place == NULL && trc_chars_take_back (&text, ")") &&
      trc_chars_take_number_back (&text, &number) && trc_chars_take_back (&text, ":"))
    place = trc_chars_find (text, " (");

  return place != NULL ? (TrcChars){ whole.begin, place } : whole;
}

static Frame
read_gecko_frame (const TrcFirefoxScope *self, TrcJsonValue location)
{
  TrcChars text = trc_firefox_get_string (self, location);
  Frame frame = { keep_function (self, location, strip_place (text)) };
  guint64 address;

  if (frame.function == NULL || !g_str_has_prefix (frame.function, "0x") ||
      !g_ascii_string_to_unsigned (frame.function + 2, 16, 0, G_MAXUINT64, &address, NULL))
    return frame;

  frame.library = TRC_FIND_LATEST (self->libraries, Library, address);
  if (frame.library != NULL && address < frame.library->end)
    set_address (self, &frame, address - frame.library->start + frame.library->offset);
  return frame;
}

/* Returns a Frame without an address for each function. */
static GArray *
list_functions (const TrcFirefoxScope *self, const TrcJsonValue *members)
{
  g_autoptr (GArray) resources = g_array_new (FALSE, FALSE, sizeof (const Library *));
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (Frame));
  TrcFirefoxTable table;

  trc_firefox_table_init (&table, members[TRC_FIREFOX_RESOURCES],
                          (const char *const[]){ "type", "lib", NULL });
  while (trc_firefox_next_row (self, &table))
    g_array_append_vals (
        resources, &(const Library *){ trc_firefox_look_up (self->libraries, table.cells[1]) }, 1);

  trc_firefox_table_init (&table, members[TRC_FIREFOX_FUNCTIONS],
                          (const char *const[]){ "name", "resource", NULL });
  while (trc_firefox_next_row (self, &table))
    {
      const Library **library = trc_firefox_look_up (resources, table.cells[1]);
      Frame function = {
        keep_function (self, table.cells[0], trc_firefox_get_string (self, table.cells[0])),
        .library = library != NULL ? *library : NULL,
      };

      g_array_append_val (functions, function);
    }

  return functions;
}

static GArray *
list_frames (const TrcFirefoxScope *self, const TrcJsonValue *members)
{
  enum
  {
    FUNCTION,
    CATEGORY,
    ADDRESS,
    LIBRARY,
    FLAGS,
  };
  gboolean is_gecko =
      trc_json_get_part (members[TRC_FIREFOX_FRAMES], "schema").kind == TRC_JSON_OBJECT;
  g_autoptr (GArray) functions = list_functions (self, members);
  GArray *frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  TrcFirefoxTable table;

  trc_firefox_table_init (&table, members[TRC_FIREFOX_FRAMES],
                          (const char *const[]){ is_gecko ? "location" : "func", "category",
                                                 "address", "lib", "flags", NULL });
  while (trc_firefox_next_row (self, &table))
    {
      const Frame *function = trc_firefox_look_up (functions, table.cells[FUNCTION]);
      const TrcJsonValue *category = trc_firefox_look_up (self->categories, table.cells[CATEGORY]);
      Frame frame = is_gecko           ? read_gecko_frame (self, table.cells[FUNCTION])
                    : function != NULL ? *function
                                       : (Frame){ NULL };

      /* Before version 70, the library is that of the function. */
      if (table.cells[LIBRARY].kind != TRC_JSON_ABSENT)
        frame.library = trc_firefox_look_up (self->libraries, table.cells[LIBRARY]);
      if (!is_gecko && frame.function != NULL && g_str_has_prefix (frame.function, "0x"))
        set_address (self, &frame, (guint64) trc_json_to_integer (table.cells[ADDRESS], -1));
      if (category != NULL &&
          (trc_json_to_integer (table.cells[FLAGS], HAS_CATEGORY) & HAS_CATEGORY))
        frame.activity = trc_json_is (category, "Idle") ? IDLE : BUSY;
      g_array_append_val (frames, frame);
    }

  return frames;
}

static TrcStackNode *
get_node (const TrcFirefoxScope *self, gint64 index)
{
  return trc_stack_tree_get_node (self->reader->source->samples,
                                  (guint64) self->tree << 32 | MIN ((guint64) index, G_MAXUINT32));
}

static gboolean
is_idle (const GArray *idles, gint64 stack)
{
  return idles != NULL && stack >= 0 && stack < idles->len && g_array_index (idles, guint8, stack);
}

GArray *
trc_firefox_read_stacks (TrcFirefoxScope *self, const TrcJsonValue *members)
{
  enum
  {
    FRAME,
    PREFIX,
    PREFIX_OFFSET,
  };
  g_autoptr (GArray) frames = list_frames (self, members);
  GArray *idles = g_array_new (FALSE, FALSE, sizeof (guint8));
  TrcFirefoxTable table;

  self->tree = ++self->reader->n_trees;
  self->idles = idles;
  trc_firefox_table_init (&table, members[TRC_FIREFOX_STACKS],
                          (const char *const[]){ "frame", "prefix", "prefixOffset", NULL });
  while (trc_firefox_next_row (self, &table))
    {
      const Frame *known = trc_firefox_look_up (frames, table.cells[FRAME]);
      Frame frame = known != NULL ? *known : (Frame){ NULL };
      gint64 rows_back = trc_json_to_integer (table.cells[PREFIX_OFFSET], 0);
      gint64 prefix =
          rows_back > 0 ? idles->len - rows_back : trc_json_to_integer (table.cells[PREFIX], -1);
      TrcStackNode *node = get_node (self, idles->len);
      guint8 waits =
          frame.activity == AS_ITS_CALLER ? is_idle (idles, prefix) : frame.activity == IDLE;

      node->function = frame.function;
      node->address = frame.address;
      node->parent = prefix >= 0 ? get_node (self, prefix) : NULL;
      g_array_append_val (idles, waits);
    }

  return idles;
}

/* A weight is a number of samples, unless the table says that it is bytes or milliseconds. */
static void
set_weight (const TrcFirefoxScope *self,
            TrcTreeSample *sample,
            TrcJsonValue weight,
            gboolean is_time)
{
  gint64 period_ns = 0;

  sample->weight = trc_json_to_integer (weight, 1);
  if (is_time)
    {
      period_ns = trc_json_to_time (weight, TRC_FIREFOX_TIME_SCALE);
      sample->weight = MAX (sample->weight, period_ns > 0);
    }
  else if (sample->unit == TRC_UNIT_SAMPLES && sample->weight > 1 &&
           __builtin_mul_overflow (sample->weight, self->interval_ns, &period_ns))
    period_ns = G_MAXINT64;

  if (sample->weight < 0)
    trc_problems_add_notice (
        self->reader->intake->problems, self->reader->source->parent.trace->name,
        _ ("A value is negative, as in the difference of two profiles, and weighs nothing"),
        sample->locator);

  sample->period_ns = (guint32) CLAMP (period_ns, 0, G_MAXUINT32);
}

void
trc_firefox_read_samples (const TrcFirefoxScope *self, TrcJsonValue samples)
{
  enum
  {
    STACK,
    TIME,
    TIME_DELTA,
    WEIGHT,
    CPU_DELTA,
  };
  static const char *const names[] = { "stack",  "time",           "timeDeltas",
                                       "weight", "threadCPUDelta", NULL };
  TrcJsonValue weight_type = trc_json_get_part (samples, "weightType");
  TrcSignatureKey key = trc_firefox_new_key (self, TRC_FIREFOX_SAMPLE);
  const TrcSignature *signature = NULL;
  TrcFirefoxTable table;
  gint64 last_ns = 0;

  key.role_variant = trc_json_is (&weight_type, "bytes") ? TRC_UNIT_BYTES : TRC_UNIT_SAMPLES;
  for (trc_firefox_table_init (&table, samples, names); trc_firefox_next_row (self, &table);)
    {
      const TrcJsonValue *cells = table.cells;
      gint64 time_ns = trc_firefox_read_time (self, cells[TIME], cells[TIME_DELTA], &last_ns);
      gint64 stack = trc_json_to_integer (cells[STACK], -1);
      TrcTreeSample sample;

      if (trc_json_is_missing (cells[STACK]))
        continue;
      if (signature == NULL)
        signature = trc_catalog_intern_signature (self->reader->intake->catalog, &key);

      sample = (TrcTreeSample){ trc_firefox_locate (self, cells[STACK]), get_node (self, stack),
                                signature, time_ns, .unit = key.role_variant };
      set_weight (self, &sample, cells[WEIGHT], trc_json_is (&weight_type, "tracing-ms"));

      /* The first sample has no earlier one to measure the use of the CPU from. */
      sample.is_idle = is_idle (self->idles, stack) || (self->states_cpu_use && table.length > 1 &&
                                                        trc_json_is (&cells[CPU_DELTA], "0"));
      trc_stack_tree_add_sample (self->reader->source->samples, &sample);
    }
}
