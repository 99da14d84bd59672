/* The markers of display, GPU and camera drivers. They are atrace's marks, with their parts in
 * fields, so they are spelt as text and then read as any other. */

#include "formats/perfetto/trc-perfetto-ftrace.h"

#define ZERO_EVENT 331
#define MDP_COUNTER_EVENT 88

/* The numbers of the fields, or 0 for one that the event lacks. */
typedef struct
{
  guint16 number;
  guint8 pid, name, letter, value;
  guint8 old_name, begins; /* Of drivers that have only spans. */
} Layout;

static const Layout layouts[] = {
  { 80, 1, .old_name = 2, .begins = 3 }, /* mdss */
  { MDP_COUNTER_EVENT, 1, 2, .value = 3 },
  { ZERO_EVENT, 3, 2, 1, 4 },
  { 333, 1, 2, 3, 4, .begins = 5 }, /* sde */
  { 348, 1, 4, 5, 6, 2, 3 },        /* dpu */
  { 349, 1, 4, 5, 6 },              /* g2d */
  { 350, 2, 1, 3, 4 },              /* mali */
  { 467, 3, 4, 2, 5 },              /* lwis */
  { 484, 1, 2, 4, 5, .begins = 3 }, /* samsung */
  { 490, 1, 4, 5, 6, 2, 3 },        /* panel */
};

static const Layout *
find_layout (guint32 number)
{
  for (guint i = 0; i < G_N_ELEMENTS (layouts) && layouts[i].number <= number; i++)
    if (layouts[i].number == number)
      return &layouts[i];

  return NULL;
}

static char
get_letter (const Layout *layout, TrcWire body)
{
  guint64 stated = trc_wire_find (body, layout->letter).value;
  TrcWireField begins = trc_wire_find (body, layout->begins);

  if (layout->number == MDP_COUNTER_EVENT)
    return 'C';
  if (layout->number == ZERO_EVENT)
    return stated & 1 ? 'B' : stated & 2 ? 'E' : stated & 4 ? 'C' : '?';
  if (stated == 0 && begins.number != 0)
    return begins.value != 0 ? 'B' : 'E';

  return stated == 'B' || stated == 'E' || stated == 'C' || stated == 'I' ? (char) stated : '?';
}

gboolean
trc_perfetto_spell_driver_mark (const TrcWireField *event, GString *text)
{
  const Layout *layout = find_layout (event->number);
  TrcWire name;
  char letter;

  if (layout == NULL)
    return FALSE;

  letter = get_letter (layout, event->bytes);
  name = trc_wire_find (event->bytes, layout->name).bytes;
  if (name.at == NULL)
    name = trc_wire_find (event->bytes, layout->old_name).bytes;

  g_string_printf (
      text, "%c|%d|%.*s", letter, MAX ((int) trc_wire_find (event->bytes, layout->pid).value, 0),
      (int) MIN (trc_wire_get_length (name), TRC_MAX_NAME_LENGTH), trc_wire_get_text (name));
  if (letter == 'C')
    g_string_append_printf (text, "|%" G_GINT64_FORMAT,
                            (gint64) trc_wire_find (event->bytes, layout->value).value);
  return TRUE;
}
