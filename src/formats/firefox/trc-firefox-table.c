#include "formats/firefox/trc-firefox-table.h"

void
trc_firefox_table_init (TrcFirefoxTable *self, TrcJsonValue table, const char *const *names)
{
  static const char *const part_names[] = { "schema", "data", "length", NULL };
  TrcJsonValue parts[3], columns[TRC_FIREFOX_MAX_COLUMNS];

  trc_json_pick (table, part_names, parts);
  *self = (TrcFirefoxTable){ g_strv_length ((char **) names), parts[0].kind == TRC_JSON_OBJECT,
                             trc_json_enter_kind (parts[1], TRC_JSON_ARRAY),
                             .stated_length = trc_json_to_integer (parts[2], -1) };
  g_assert (self->n_columns <= TRC_FIREFOX_MAX_COLUMNS);

  trc_json_pick (self->has_schema ? parts[0] : table, names, columns);
  for (guint i = 0; i < self->n_columns; i++)
    {
      self->positions[i] = trc_json_to_integer (columns[i], -1);
      self->columns[i] = trc_json_enter_kind (columns[i], TRC_JSON_ARRAY);
    }
}

static gboolean
read_row (TrcFirefoxTable *self)
{
  TrcJsonValue row, cell;
  TrcJsonReader cells;

  /* A row that is cut would look like one that leaves out its last cells. */
  if (!trc_json_next_part (&self->rows, NULL, &row) || self->rows.has_failed)
    return FALSE;

  cells = trc_json_enter_kind (row, TRC_JSON_ARRAY);
  for (gint64 position = 0; trc_json_next_part (&cells, NULL, &cell); position++)
    for (guint i = 0; i < self->n_columns; i++)
      if (self->positions[i] == position)
        self->cells[i] = cell;

  return TRUE;
}

static gboolean
read_columns (TrcFirefoxTable *self)
{
  for (guint i = 0; i < self->n_columns; i++)
    if (!trc_json_next_part (&self->columns[i], NULL, &self->cells[i]))
      self->cells[i] = TRC_JSON_NOTHING;

  return self->cells[0].kind != TRC_JSON_ABSENT;
}

gboolean
trc_firefox_table_next (TrcFirefoxTable *self)
{
  for (guint i = 0; i < self->n_columns; i++)
    self->cells[i] = TRC_JSON_NOTHING;

  if (self->has_schema ? !read_row (self) : !read_columns (self))
    return FALSE;

  self->length++;
  return TRUE;
}

gpointer
trc_firefox_look_up (const GArray *array, TrcJsonValue index)
{
  gint64 number = trc_json_to_integer (index, -1);

  return array != NULL && number >= 0 && number < array->len
             ? array->data + number * g_array_get_element_size ((GArray *) array)
             : NULL;
}
