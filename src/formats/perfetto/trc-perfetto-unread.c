/* Says what else a trace holds, lest it seem to be empty or complete. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-ftrace.h"
#include "formats/perfetto/trc-perfetto-names.h"
#include "formats/perfetto/trc-perfetto-survey-private.h"

/* Fields of TracePacket and ChromeEventBundle. The last ends the range for extensions. */
#define CHROME_BUNDLE 5
#define CHROME_BUNDLE_METADATA 2
#define LAST_PACKET_FIELD 1999

#define MAX_NAMED_EVENTS 40

/* Whether the unread message only describes the session or the machine. */
static gboolean
is_bookkeeping (const TrcPerfettoPacket *packet)
{
  static const guint8 numbers[] = { 4,  33, 34, 35, 36,  47,  48,  51,  67,  69,  70, 78,
                                    83, 86, 89, 90, 123, 124, 126, 127, 128, 130, 138 };
  TrcWire rest = packet->fields;

  if (packet->data_number != CHROME_BUNDLE)
    return packet->data_number <= G_MAXUINT8 &&
           memchr (numbers, (int) packet->data_number, sizeof numbers) != NULL;

  for (TrcWireField bundle, member; trc_wire_next (&rest, &bundle);)
    while (bundle.number == CHROME_BUNDLE && bundle.type == TRC_WIRE_BYTES &&
           trc_wire_next (&bundle.bytes, &member))
      if (member.number != CHROME_BUNDLE_METADATA)
        return FALSE;

  return TRUE;
}

void
trc_perfetto_survey_note_unread (const TrcPerfettoSurvey *self, const TrcPerfettoPacket *packet)
{
  const char *name = trc_perfetto_find_name (TRC_NAMES_PACKETS, packet->data_number);
  g_autofree char *text = NULL;

  if (is_bookkeeping (packet))
    return;

  if (name != NULL)
    /* Translators: %s is the name of a field in Perfetto's message TracePacket. */
    text = g_strdup_printf (_ ("Packets of the kind “%s” are not read"), name);
  else if (packet->data_number <= LAST_PACKET_FIELD)
    /* Translators: %u is the number of a field in Perfetto's message TracePacket. */
    text = g_strdup_printf (_ ("Packets with field %u of TracePacket are not read"),
                            packet->data_number);
  else
    text = g_strdup (_ ("Packets of an unknown kind are not read"));

  trc_problems_add_notice (self->intake->problems, self->source->parent.trace->name, text,
                           TRC_OFFSET_NONE);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

void
trc_perfetto_note_unknown_kernel_events (TrcPerfettoScanner *scanner,
                                         TrcPerfettoLater *events,
                                         guint n_events)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GString) list = g_string_new (NULL);
  g_autofree char *text = NULL;
  guint n_named = 0;

  for (guint i = 0; i < n_events; i++)
    g_ptr_array_add (names, (gpointer) events[i].signature->name->text);
  g_ptr_array_sort (names, compare_names);

  for (guint i = 0; i < names->len && n_named <= MAX_NAMED_EVENTS; i++)
    if (i == 0 || names->pdata[i] != names->pdata[i - 1])
      g_string_append_printf (list, "%s%s", i > 0 ? ", " : "",
                              n_named++ < MAX_NAMED_EVENTS ? (const char *) names->pdata[i] : "…");

  /* Translators: %s is a list of names. */
  text = g_strdup_printf (
      _ ("These kernel events are only listed, with their fields by number: %s"), list->str);
  trc_problems_add_minor_notice (scanner->parent.problems, scanner->parent.file, text,
                                 TRC_OFFSET_NONE);
}
