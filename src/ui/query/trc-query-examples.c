#include "ui/query/trc-query-examples.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *title; /* Untranslated. */
  const char *sql;
} Example;

static const Example examples[] = {
  { N_ ("Longest Marks"), "SELECT name, dur / 1e6 AS ms, message, id\n"
                          "FROM marks\n"
                          "WHERE kind != 'scheduler' AND ts >= trace_begin()\n"
                          "ORDER BY dur DESC\n"
                          "LIMIT 100" },
  { N_ ("Events by Name"), "SELECT name, count(*) AS count, min(id) AS id\n"
                           "FROM events\n"
                           "GROUP BY name\n"
                           "ORDER BY count DESC" },
  /* Translators: a parent is a mark around another, its child. */
  { N_ ("Time by Parent and Child"), "SELECT p.name AS parent, c.name AS child,\n"
                                     "  count(*) AS count, sum(c.dur) / 1e6 AS ms\n"
                                     "FROM marks c JOIN marks p ON p.id = c.parent\n"
                                     "GROUP BY 1, 2\n"
                                     "ORDER BY ms DESC" },
  { N_ ("Busiest Tenths of a Second"), "SELECT (ts - trace_begin()) / 100000000 / 10.0 AS s,\n"
                                       "  count(*) AS events,\n"
                                       "  min(ts) AS ts, max(ts) - min(ts) AS dur\n"
                                       "FROM events\n"
                                       "GROUP BY s\n"
                                       "ORDER BY events DESC" },
  { N_ ("Slow Frames"), "SELECT \"index\", dur / 1e6 AS ms, cause, name, id\n"
                        "FROM frames\n"
                        "WHERE slow\n"
                        "ORDER BY dur DESC" },
  { N_ ("Peaks of Counters"), "SELECT category, name, max(value) AS peak, unit, ts\n"
                              "FROM counters\n"
                              "GROUP BY pid, category, name" },
  { N_ ("Failed System Calls"), "SELECT name, field(id, 'ret') AS ret, \"group\", id\n"
                                "FROM marks\n"
                                "WHERE kind = 'syscall' AND ret < 0\n"
                                "ORDER BY ts" },
};

static const char *const tables[] = { "marks",   "events",  "counters", "frames",
                                      "samples", "threads", "flows" };

static void
append (GMenu *menu, const char *label, const char *action, const char *sql)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, action, g_variant_new_string (sql));
  g_menu_append_item (menu, item);
}

GMenuModel *
trc_query_examples_new_menu (const char *action)
{
  g_autoptr (GMenu) section = g_menu_new ();
  GMenu *menu = g_menu_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (examples); i++)
    append (menu, _ (examples[i].title), action, examples[i].sql);

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      g_autofree char *sql = g_strdup_printf ("SELECT *\nFROM %s\nLIMIT 100", tables[i]);

      append (section, tables[i], action, sql);
    }

  g_menu_append_section (menu, C_ ("SQL", "Tables"), G_MENU_MODEL (section));
  return G_MENU_MODEL (menu);
}

const char *
trc_query_examples_get_first (gboolean has_marks)
{
  return examples[has_marks ? 0 : 1].sql;
}
