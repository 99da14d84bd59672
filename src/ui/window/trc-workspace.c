#include "ui/window/trc-workspace.h"

#include <glib/gi18n.h>

#include "analysis/calls/trc-weight.h"
#include "analysis/trc-first-view.h"
#include "base/trc-self-marks.h"
#include "ui/calls/trc-calls-page.h"
#include "ui/events/trc-events-page.h"
#include "ui/frames/trc-frames-page.h"
#include "ui/inspector/trc-inspector.h"
#include "ui/layout/trc-layout.h"
#include "ui/notes/trc-notes-page.h"
#include "ui/path/trc-path-row.h"
#include "ui/query/trc-query-page.h"
#include "ui/search/trc-filter-entry.h"
#include "ui/search/trc-search-bar.h"
#include "ui/statistics/trc-statistics-page.h"
#include "ui/tables/trc-exportable.h"
#include "ui/tables/trc-table.h"
#include "ui/timeline/trc-overview.h"
#include "ui/timeline/trc-ruler.h"
#include "ui/timeline/trc-timeline.h"
#include "ui/trc-compat.h"
#include "ui/trc-feedback.h"
#include "ui/trc-settings.h"
#include "ui/window/trc-page-bar.h"
#include "ui/window/trc-pages-split.h"
#include "ui/window/trc-rows-bar.h"
#include "ui/window/trc-side-panel.h"

struct _TrcWorkspace
{
  AdwBin parent_instance;

  TrcPagesSplit *split;
  GtkPaned *paned;
  AdwFlap *flap;
  GtkBox *time_box;
  GtkScrolledWindow *scroller;
  GtkWidget *pages_box;
  GtkStack *pages;
  GtkBox *frame_controls;
  GtkLabel *summary_label;
  GtkWidget *switcher;
  TrcFilterEntry *filter_entry;
  GtkLabel *complaint_label;
  GtkWidget *search_bar;

  TrcSession *session;
  const TrcFrames *shown_frames;
  const char *first_page; /* The one that was chosen for the user. */
  GBinding *summary_binding;
  char *earlier_query; /* For the Query page, until that is built. */
};

enum
{
  PROP_0,
  PROP_SHOW_INSPECTOR,
  PROP_SHOW_PAGES,
  PROP_SHOW_SEARCH,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

G_DEFINE_FINAL_TYPE (TrcWorkspace, trc_workspace, ADW_TYPE_BIN)

static GtkTextBuffer *
get_query_buffer (GtkWidget *page)
{
  return gtk_text_view_get_buffer (trc_find_descendant (page, GTK_TYPE_TEXT_VIEW));
}

static GtkWidget *
new_query_page (TrcWorkspace *self)
{
  GtkWidget *page = trc_query_page_new (self->session);

  if (self->earlier_query != NULL)
    gtk_text_buffer_set_text (get_query_buffer (page), self->earlier_query, -1);

  return page;
}

static GtkWidget *
new_page (TrcWorkspace *self, const char *name)
{
  TRC_MARK_BLOCK ("Build page");

  if (g_str_equal (name, "frames"))
    return trc_frames_page_new (self->session, self->frame_controls);
  if (g_str_equal (name, "marks"))
    return trc_table_new (self->session, &trc_marks_table);
  if (g_str_equal (name, "events"))
    return trc_events_page_new (self->session);
  if (g_str_equal (name, "statistics"))
    return trc_statistics_page_new (self->session);
  if (g_str_equal (name, "calls"))
    return trc_calls_page_new (self->session);
  if (g_str_equal (name, "query"))
    return new_query_page (self);

  return trc_notes_page_new (self->session);
}

/* A page is built when it is first chosen: building all would hold up the trace's first frame. */
static GtkWidget *
ensure_page (TrcWorkspace *self)
{
  AdwBin *bin = ADW_BIN (gtk_stack_get_visible_child (self->pages));

  if (bin != NULL && adw_bin_get_child (bin) == NULL)
    adw_bin_set_child (bin, new_page (self, gtk_stack_get_visible_child_name (self->pages)));

  return bin != NULL ? adw_bin_get_child (bin) : NULL;
}

static void
add_page (TrcWorkspace *self, const char *name, const char *title)
{
  gtk_stack_add_titled (self->pages, adw_bin_new (), name, title);
}

/* With large text in a narrow window, the last pages would else be out of sight. The switcher
 * makes all its buttons anew for each page, so this comes after the last. */
static void
let_titles_shrink (TrcWorkspace *self)
{
  for (GtkWidget *button = gtk_widget_get_first_child (self->switcher); button != NULL;
       button = gtk_widget_get_next_sibling (button))
    gtk_label_set_ellipsize (trc_find_descendant (button, GTK_TYPE_LABEL), PANGO_ELLIPSIZE_END);
}

static void
page_changed_cb (TrcWorkspace *self)
{
  GtkWidget *page = ensure_page (self);

  gtk_widget_set_visible (GTK_WIDGET (self->frame_controls), TRC_IS_FRAMES_PAGE (page));

  if (self->summary_binding != NULL)
    g_binding_unbind (self->summary_binding);
  g_clear_object (&self->summary_binding);

  if (page != NULL && self->session != NULL)
    self->summary_binding = g_object_ref (g_object_bind_property (
        page, "summary", self->summary_label, "label", G_BINDING_SYNC_CREATE));
}

static const char *
choose_first_page (const TrcFrames *frames)
{
  if (frames->sources->len > 0 && trc_frame_source_is_judged (frames->sources->pdata[0]))
    return "frames";

  return trc_is_profile (frames->model) ? "calls" : "statistics";
}

/* The first analysis decides the first page. A recording gets its frames only later, so that page
 * follows it until the user leaves it. Any other analysis was asked for, so its result is shown. */
static void
frames_changed_cb (TrcWorkspace *self, TrcFrameFocus *focus)
{
  const TrcFrames *frames = trc_frame_focus_get_frames (focus);
  gboolean is_refreshing = trc_frame_focus_is_refreshing (focus);
  const char *page = choose_first_page (frames);

  if (self->shown_frames == NULL
          ? !g_str_equal (page, "frames")
          : is_refreshing &&
                g_strcmp0 (gtk_stack_get_visible_child_name (self->pages), self->first_page) == 0)
    gtk_stack_set_visible_child_name (self->pages, page);
  else if (self->shown_frames != NULL && frames != self->shown_frames && !is_refreshing)
    gtk_stack_set_visible_child_name (self->pages, "frames");

  self->first_page = page;
  self->shown_frames = frames;
}

static void
inspector_toggled_cb (TrcWorkspace *self)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SHOW_INSPECTOR]);
}

static void
search_toggled_cb (TrcWorkspace *self)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SHOW_SEARCH]);
  if (self->session != NULL)
    gtk_widget_grab_focus (gtk_widget_get_visible (self->search_bar) ? self->search_bar
                                                                     : GTK_WIDGET (self));
}

static void
filter_matched_cb (TrcWorkspace *self)
{
  trc_session_set_matches (self->session, trc_filter_entry_get_matches (self->filter_entry));
}

/* The pages come into sight, since the entry that undoes it is with them. */
static void
narrow_filter_cb (GtkWidget *widget, const char *action, GVariant *test)
{
  g_object_set (widget, "show-pages", TRUE, NULL);
  trc_filter_entry_narrow (TRC_WORKSPACE (widget)->filter_entry, g_variant_get_string (test, NULL));
}

/* Returns NULL if the trace has no such page. */
static GtkWidget *
show_page (TrcWorkspace *self, const char *name)
{
  if (gtk_stack_get_child_by_name (self->pages, name) == NULL)
    return NULL;

  g_object_set (self, "show-pages", TRUE, NULL);
  gtk_stack_set_visible_child_name (self->pages, name);
  return ensure_page (self);
}

static void
show_page_cb (GtkWidget *widget, const char *action, GVariant *name)
{
  show_page (TRC_WORKSPACE (widget), g_variant_get_string (name, NULL));
}

static void
show_topic_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TrcWorkspace *self = TRC_WORKSPACE (widget);
  g_autoptr (GArray) topics = trc_list_topics (trc_session_get_model (self->session));
  TrcEventKind wanted;
  int topic;

  g_variant_get (parameter, "(i&s)", &topic, &wanted.name);
  wanted.topic = (TrcTopic) topic;

  for (guint i = 0; i < topics->len; i++)
    if (trc_event_kind_equal (&g_array_index (topics, TrcEventKind, i), &wanted))
      trc_events_page_show_kind (TRC_EVENTS_PAGE (show_page (self, "events")),
                                 &g_array_index (topics, TrcEventKind, i));
}

static void
show_calls_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkWidget *page = show_page (TRC_WORKSPACE (widget), "calls");
  g_autofree const char **stack = NULL;
  const char *weight;

  g_variant_get (parameter, "(&s^a&s)", &weight, &stack);
  if (page != NULL)
    trc_calls_page_show_stack (TRC_CALLS_PAGE (page), weight, stack);
}

/* Escape gives the letters back to the timeline. */
static gboolean
leave_entry_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  return GTK_IS_TEXT (gtk_root_get_focus (gtk_widget_get_root (widget))) &&
         gtk_widget_grab_focus (widget);
}

static gboolean
trc_workspace_grab_focus (GtkWidget *widget)
{
  TrcWorkspace *self = TRC_WORKSPACE (widget);

  if (gtk_widget_get_visible (GTK_WIDGET (self->time_box)))
    return gtk_widget_grab_focus (gtk_scrolled_window_get_child (self->scroller));

  return gtk_widget_child_focus (self->pages_box, GTK_DIR_TAB_FORWARD);
}

static void
trc_workspace_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TrcWorkspace *self = TRC_WORKSPACE (object);

  g_value_set_boolean (value, id == PROP_SHOW_PAGES    ? gtk_widget_get_visible (self->pages_box)
                              : id == PROP_SHOW_SEARCH ? gtk_widget_get_visible (self->search_bar)
                                                       : adw_flap_get_reveal_flap (self->flap));
}

/* Opening a trace sets each property to its stored value, which is no reason to write. */
static void
remember (const char *key, gboolean value)
{
  if (g_settings_get_boolean (trc_settings_get (), key) != value)
    g_settings_set_boolean (trc_settings_get (), key, value);
}

static void
trc_workspace_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  TrcWorkspace *self = TRC_WORKSPACE (object);

  if (id == PROP_SHOW_PAGES)
    gtk_widget_set_visible (self->pages_box,
                            g_value_get_boolean (value) ||
                                !gtk_widget_get_visible (GTK_WIDGET (self->time_box)));
  else if (id == PROP_SHOW_SEARCH)
    gtk_widget_set_visible (self->search_bar,
                            g_value_get_boolean (value) &&
                                gtk_widget_get_visible (GTK_WIDGET (self->time_box)));
  else
    adw_flap_set_reveal_flap (self->flap, g_value_get_boolean (value));

  /* In a narrow window the inspector covers the trace, so it is only ever shown for a moment. */
  if (id == PROP_SHOW_PAGES || (id == PROP_SHOW_INSPECTOR && !adw_flap_get_folded (self->flap)))
    remember (pspec->name, g_value_get_boolean (value));
}

static void
trc_workspace_dispose (GObject *object)
{
  TrcWorkspace *self = TRC_WORKSPACE (object);

  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->pages, self);
      g_signal_handlers_disconnect_by_data (self->search_bar, self);
    }
  g_clear_object (&self->summary_binding);
  g_clear_object (&self->session);
  g_clear_pointer (&self->earlier_query, g_free);

  G_OBJECT_CLASS (trc_workspace_parent_class)->dispose (object);
}

static void
trc_workspace_class_init (TrcWorkspaceClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = trc_workspace_get_property;
  object_class->set_property = trc_workspace_set_property;
  object_class->dispose = trc_workspace_dispose;
  widget_class->focus = trc_compat_focus_child;
  widget_class->grab_focus = trc_workspace_grab_focus;

  properties[PROP_SHOW_INSPECTOR] = g_param_spec_boolean (
      "show-inspector", NULL, NULL, TRUE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
  properties[PROP_SHOW_PAGES] = g_param_spec_boolean ("show-pages", NULL, NULL, TRUE,
                                                      G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
  properties[PROP_SHOW_SEARCH] = g_param_spec_boolean ("show-search", NULL, NULL, FALSE,
                                                       G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  g_type_ensure (TRC_TYPE_FILTER_ENTRY);
  g_type_ensure (TRC_TYPE_PAGE_BAR);
  g_type_ensure (TRC_TYPE_PAGES_SPLIT);
  g_type_ensure (TRC_TYPE_SEARCH_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/window/trc-workspace.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, split);
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, paned);
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, flap);
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, time_box);
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, scroller);
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, pages_box);
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, pages);
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, frame_controls);
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, summary_label);
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, switcher);
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, filter_entry);
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, complaint_label);
  gtk_widget_class_bind_template_child (widget_class, TrcWorkspace, search_bar);
  gtk_widget_class_bind_template_callback (widget_class, page_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, inspector_toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, search_toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, filter_matched_cb);

  gtk_widget_class_install_action (widget_class, "workspace.narrow-filter", "s", narrow_filter_cb);
  gtk_widget_class_install_action (widget_class, "workspace.show-page", "s", show_page_cb);
  gtk_widget_class_install_action (widget_class, "workspace.show-topic", "(is)", show_topic_cb);
  gtk_widget_class_install_action (widget_class, "workspace.show-calls", "(sas)", show_calls_cb);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, leave_entry_cb, NULL);
}

static void
trc_workspace_init (TrcWorkspace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  trc_pages_split_set_up (self->split, GTK_WIDGET (self->scroller));

  /* Six buttons as wide as the widest would not fit a narrow window. */
  gtk_box_layout_set_homogeneous (GTK_BOX_LAYOUT (gtk_widget_get_layout_manager (self->switcher)),
                                  FALSE);
}

/* The pages take the place of the timeline, beside the inspector. */
static void
hide_timeline (TrcWorkspace *self)
{
  GtkWidget *both =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", FALSE, NULL);

  g_object_bind_property (self->time_box, "width-request", both, "width-request",
                          G_BINDING_SYNC_CREATE);
  gtk_widget_set_visible (GTK_WIDGET (self->time_box), FALSE);
  gtk_paned_set_end_child (self->paned, NULL);
  adw_flap_set_content (self->flap, both);
  gtk_box_append (GTK_BOX (both), GTK_WIDGET (self->time_box));
  gtk_box_append (GTK_BOX (both), self->pages_box);
}

TrcWorkspace *
trc_workspace_new (TrcSession *session)
{
  TRC_MARK_BLOCK ("Build workspace");
  TrcWorkspace *self = g_object_new (TRC_TYPE_WORKSPACE, NULL);
  const TrcModel *model = trc_session_get_model (session);
  GSettings *settings = trc_settings_get ();

  self->session = g_object_ref (session);

  trc_filter_entry_set_up (self->filter_entry, trc_session_get_model (session), TRUE,
                           self->complaint_label);
  trc_search_bar_set_session (TRC_SEARCH_BAR (self->search_bar), session);

  gtk_box_insert_child_after (self->time_box, trc_path_row_new (session), self->search_bar);
  gtk_box_insert_child_after (self->time_box, trc_ruler_new (session), self->search_bar);
  gtk_box_insert_child_after (self->time_box, trc_overview_new (session), self->search_bar);
  gtk_scrolled_window_set_child (self->scroller, trc_timeline_new (session));
  if (model->rows->len == 0)
    hide_timeline (self);
  gtk_box_insert_child_after (GTK_BOX (self->pages_box), trc_rows_bar_new (session),
                              GTK_WIDGET (self->complaint_label));
  adw_flap_set_flap (self->flap, trc_side_panel_new (trc_inspector_new (session)));

  g_object_set (self, "show-inspector", g_settings_get_boolean (settings, "show-inspector"),
                "show-pages", g_settings_get_boolean (settings, "show-pages"), NULL);

  if (model->n_marks > 0)
    {
      add_page (self, "frames", _ ("Frames"));
      add_page (self, "marks", _ ("Marks"));
      g_signal_connect_object (trc_session_get_frame_focus (session), "changed",
                               G_CALLBACK (frames_changed_cb), self, G_CONNECT_SWAPPED);
    }

  add_page (self, "events", _ ("Events"));
  if (model->n_marks > 0 || model->n_samples > 0)
    add_page (self, "statistics", _ ("Statistics"));
  if (trc_find_weights (model) != 0)
    add_page (self, "calls", _ ("Calls"));
  add_page (self, "query", _ ("Query"));
  add_page (self, "notes", _ ("Notes"));
  if (model->n_marks == 0 && trc_is_profile (model))
    gtk_stack_set_visible_child_name (self->pages, "calls");
  let_titles_shrink (self);
  return self;
}

/* A bit for each condition that decides, above, which parts there are. */
static guint
get_parts (const TrcModel *model)
{
  return (model->rows->len > 0) | (model->n_marks > 0) << 1 |
         (model->n_marks > 0 || model->n_samples > 0) << 2 | (trc_find_weights (model) != 0) << 3;
}

gboolean
trc_workspace_grow (TrcWorkspace *self, TrcDocument *document, TrcMatches *const *matches)
{
  TrcModel *model = trc_document_get_model (document);

  if (get_parts (model) != get_parts (trc_session_get_model (self->session)) ||
      !trc_layout_grow (trc_session_get_layout (self->session), model))
    return FALSE;

  for (int i = 0; i < TRC_N_ENTRIES; i++)
    trc_filter_entry_grow (trc_workspace_get_entry (self, i), model, matches[i]);
  trc_session_grow (self->session, document, matches[TRC_ENTRY_FILTER]);
  return TRUE;
}

TrcFilterEntry *
trc_workspace_get_entry (TrcWorkspace *self, TrcEntry entry)
{
  return entry == TRC_ENTRY_FILTER ? self->filter_entry
                                   : trc_find_descendant (self->search_bar, TRC_TYPE_FILTER_ENTRY);
}

TrcSession *
trc_workspace_get_session (TrcWorkspace *self)
{
  return self->session;
}

AdwToastOverlay *
trc_workspace_get_toasts (TrcWorkspace *self)
{
  return ADW_TOAST_OVERLAY (gtk_widget_get_ancestor (GTK_WIDGET (self), ADW_TYPE_TOAST_OVERLAY));
}

static void
append_item (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

void
trc_workspace_append_pages (TrcWorkspace *self, GMenu *menu)
{
  g_autoptr (GArray) topics = trc_list_topics (trc_session_get_model (self->session));
  g_autoptr (GMenu) pages = g_menu_new ();

  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->pages)); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      GtkStackPage *page = gtk_stack_get_page (self->pages, child);

      append_item (pages, gtk_stack_page_get_title (page), "workspace.show-page",
                   g_variant_new_string (gtk_stack_page_get_name (page)));
    }

  for (guint i = 0; i < topics->len; i++)
    {
      const TrcEventKind *kind = &g_array_index (topics, TrcEventKind, i);
      g_autofree char *title = trc_event_kind_dup_title (kind);

      append_item (pages, title, "workspace.show-topic",
                   g_variant_new ("(is)", kind->topic, kind->name));
    }

  /* Translators: says of an entry in the finder that it is a page below the timeline. */
  g_menu_append_section (menu, _ ("Page"), G_MENU_MODEL (pages));
}

static void
export_chosen_cb (GtkWidget *table, GFile *file)
{
  TrcWorkspace *self = TRC_WORKSPACE (gtk_widget_get_ancestor (table, TRC_TYPE_WORKSPACE));

  trc_exportable_save (TRC_EXPORTABLE (table), file, trc_workspace_get_toasts (self));
}

void
trc_workspace_export_table (TrcWorkspace *self)
{
  TrcExportable *table = trc_exportable_find (gtk_stack_get_visible_child (self->pages));
  g_autofree char *name =
      g_strconcat (gtk_stack_get_visible_child_name (self->pages), ".csv", NULL);

  if (table != NULL)
    trc_compat_choose_save_file (GTK_WIDGET (table), _ ("Export Table as CSV"), name,
                                 export_chosen_cb);
  else
    adw_toast_overlay_add_toast (trc_workspace_get_toasts (self),
                                 adw_toast_new (_ ("This page has no table to export")));
}

const char *
trc_workspace_get_filter (TrcWorkspace *self)
{
  return gtk_editable_get_text (GTK_EDITABLE (self->filter_entry));
}

void
trc_workspace_set_filter (TrcWorkspace *self, const char *text)
{
  trc_filter_entry_apply_text (self->filter_entry, text);
}

void
trc_workspace_take_over_texts (TrcWorkspace *self, TrcWorkspace *earlier)
{
  GtkWidget *page =
      adw_bin_get_child (ADW_BIN (gtk_stack_get_child_by_name (earlier->pages, "query")));

  trc_workspace_set_filter (self, trc_workspace_get_filter (earlier));
  if (page != NULL)
    g_object_get (get_query_buffer (page), "text", &self->earlier_query, NULL);
  else
    self->earlier_query = g_strdup (earlier->earlier_query);
}

void
trc_workspace_focus_filter (TrcWorkspace *self)
{
  g_object_set (self, "show-pages", TRUE, NULL);
  gtk_widget_grab_focus (GTK_WIDGET (self->filter_entry));
}

void
trc_workspace_focus_search (TrcWorkspace *self)
{
  g_object_set (self, "show-search", TRUE, NULL);

  /* Without a timeline there are only the tables to look in. */
  if (gtk_widget_get_visible (self->search_bar))
    gtk_widget_grab_focus (self->search_bar);
  else
    trc_workspace_focus_filter (self);
}

void
trc_workspace_step_search (TrcWorkspace *self, int step)
{
  if (!gtk_widget_get_visible (self->search_bar))
    trc_workspace_focus_search (self);
  trc_search_bar_step (TRC_SEARCH_BAR (self->search_bar), step);
}
