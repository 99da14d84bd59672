#include "ui/search/trc-mark-menu.h"

#include <glib/gi18n.h>

#include "analysis/filter/trc-filter.h"
#include "analysis/frames/trc-cause-text.h"
#include "analysis/trc-listing.h"
#include "analysis/trc-mark-facts.h"
#include "base/trc-text.h"

#define MAX_FIELD_CHARS 10000

static void
append_filter_item (GMenu *menu, const char *label, const char *test)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, "workspace.narrow-filter", "s", test);
  g_menu_append_item (menu, item);
}

void
trc_menu_append_mark_section (GMenu *menu, const char *name)
{
  g_autoptr (GMenu) section = g_menu_new ();
  g_autofree char *test = trc_filter_write_test ("name", name);
  g_autofree char *opposite = g_strconcat ("not ", test, NULL);

  /* Translators: keeps only the marks of this name. */
  append_filter_item (section, _ ("_Only These"), test);
  /* Translators: hides the marks of this name. */
  append_filter_item (section, _ ("_Hide These"), opposite);
  g_menu_append (section, _ ("_Copy"), "win.copy");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
}

GtkWidget *
trc_show_context_menu (GtkWidget *parent, GMenuModel *items, double x, double y)
{
  GtkWidget *menu = gtk_popover_menu_new_from_model (items);

  gtk_popover_set_has_arrow (GTK_POPOVER (menu), FALSE);
  gtk_widget_set_halign (menu, GTK_ALIGN_START);
  gtk_widget_set_parent (menu, parent);

  gtk_popover_set_pointing_to (GTK_POPOVER (menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (menu));
  return menu;
}

/* Takes over @value. The text may well be pasted into a terminal. */
static void
add_line (GString *text, const char *title, char *value)
{
  g_autofree char *line = trc_text_to_line (value, G_MAXSIZE);

  if (*line != '\0')
    g_string_append_printf (text, "%s%s: %s", text->len > 0 ? "\n" : "", title, line);
  g_free (value);
}

static char *
describe_call (TrcSession *session, const TrcCall *call)
{
  GString *text = g_string_new (NULL);

  add_line (text, _ ("Name"), trc_chart_node_dup_name (call->node));
  add_line (text, _ ("Time"), trc_session_format_time (session, call->time.begin_ns, 1));
  add_line (text, _ ("Duration"), trc_format_duration (trc_range_get_length (call->time)));
  g_string_append_printf (text, "\n%s:", _ ("Stack"));

  for (const TrcCallSite *site = call->node->site; site != NULL; site = site->caller)
    {
      g_autofree char *source = trc_call_site_dup_source (site);
      g_autofree char *both =
          g_strjoin ("  ", site->function, source != NULL ? source : site->library, NULL);
      g_autofree char *line = trc_text_to_line (both, MAX_FIELD_CHARS);

      g_string_append_printf (text, "\n  %s", line);
    }

  return g_string_free (text, FALSE);
}

char *
trc_session_describe_selection (TrcSession *session)
{
  const TrcModel *model = trc_session_get_model (session);
  const TrcMark *mark = trc_session_get_mark (session);
  TrcEventId event = trc_session_get_event (session);
  g_auto (TrcEvent) buffer = { 0 };
  const char *name;
  GString *text;

  if (event == TRC_EVENT_NONE)
    return NULL;
  if (trc_session_get_call (session) != NULL)
    return describe_call (session, trc_session_get_call (session));

  text = g_string_new (NULL);
  name = mark != NULL
             ? mark->signature->name->text
             : trc_signature_get_event_name (trc_store_get_signature (model->marks.store, event));
  add_line (text, _ ("Name"), g_strdup (name != NULL ? name : ""));
  add_line (text, _ ("Time"),
            trc_session_format_time (session, trc_store_get_time (model->marks.store, event), 1));

  if (mark == NULL)
    add_line (text, _ ("Fields"), trc_summarise_event (model, event, MAX_FIELD_CHARS, &buffer));
  else
    {
      add_line (text, _ ("Duration"), trc_describe_duration (model, mark));
      add_line (text, _ ("Group"), g_strdup (trc_row_get_name (mark->row)));
      add_line (text, _ ("Process"), trc_process_dup_name (mark->row->process));
      add_line (text, _ ("Message"), trc_summarise_mark (model, mark, MAX_FIELD_CHARS, &buffer));
    }

  return g_string_free (text, FALSE);
}
