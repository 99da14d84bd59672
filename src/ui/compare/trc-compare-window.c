#include "ui/compare/trc-compare-window.h"

#include <glib/gi18n.h>

#include "analysis/compare/trc-comparison.h"
#include "base/trc-text.h"
#include "ui/compare/trc-comparison-view.h"
#include "ui/statistics/trc-work-bar.h"
#include "ui/tables/trc-exportable.h"
#include "ui/trc-compat.h"
#include "ui/trc-load.h"
#include "ui/trc-work.h"
#include "ui/window/trc-problem-bar.h"
#include "ui/window/trc-window-private.h"

#define MAX_CHARS 400

typedef struct
{
  TrcDocument *document;
  char *title;
} Trace;

struct _TrcCompareWindow
{
  AdwWindow parent_instance;

  AdwWindowTitle *title;
  GtkWidget *result_buttons;
  AdwToastOverlay *toasts;
  TrcProblemBar *problem_bar;
  GtkStack *stack;
  AdwStatusPage *choice_page;
  GtkListBox *tab_list;
  GtkLabel *error_label;
  TrcWorkBar *work_bar;
  TrcComparisonView *view;

  Trace traces[2]; /* By TrcSide. */
  char *frame_mark;
  GFile *file;
  GCancellable *loading;
};

G_DEFINE_FINAL_TYPE (TrcCompareWindow, trc_compare_window, ADW_TYPE_WINDOW)

static void
clear_trace (Trace *trace)
{
  g_clear_pointer (&trace->document, trc_work_release_object);
  g_clear_pointer (&trace->title, g_free);
}

static void
compare (TrcCompareWindow *self)
{
  const Trace *before = &self->traces[TRC_BEFORE], *after = &self->traces[TRC_AFTER];
  g_autofree char *subtitle =
      /* Translators: the names of two traces. */
      g_strdup_printf (_ ("Before: %s · After: %s"), before->title, after->title);

  adw_window_title_set_subtitle (self->title, subtitle);
  gtk_widget_set_visible (self->result_buttons, TRUE);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->view));
  trc_comparison_view_compare (self->view, trc_document_get_model (before->document),
                               trc_document_get_model (after->document), self->frame_mark);
}

static void
stop_loading (TrcCompareWindow *self)
{
  trc_work_cancel (&self->loading);
}

static void
choose_before (TrcCompareWindow *self, TrcDocument *document, const char *title)
{
  stop_loading (self);
  trc_work_bar_end (self->work_bar);

  clear_trace (&self->traces[TRC_BEFORE]);
  self->traces[TRC_BEFORE] =
      (Trace){ g_object_ref (document), trc_text_to_line (title, MAX_CHARS) };
  compare (self);

  /* The rows would keep all the other traces alive. */
  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (self->tab_list)); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    g_object_set_data (G_OBJECT (row), "document", NULL);
}

static void
finish_load (gpointer owner, gpointer data)
{
  TrcCompareWindow *self = owner;
  const TrcLoad *load = data;
  g_autofree char *text = load->document != NULL ? trc_loader_dup_title (load->loader)
                                                 : g_utf8_make_valid (load->error->message, -1);
  g_autofree char *line = trc_text_to_line (text, MAX_CHARS);

  if (load->document != NULL)
    {
      trc_problem_bar_show (self->problem_bar, trc_document_get_problems (load->document));
      choose_before (self, load->document, text);
      return;
    }

  trc_work_bar_end (self->work_bar);
  gtk_label_set_text (self->error_label, line);
  gtk_widget_set_visible (GTK_WIDGET (self->error_label), TRUE);
}

static void
start_loading (TrcCompareWindow *self)
{
  static const TrcWork work = { "Open to compare", trc_load_run, finish_load, trc_load_free };
  g_autoptr (TrcLoader) loader = trc_loader_new (&self->file, 1);

  trc_loader_set_rules (loader, trc_document_get_model (self->traces[TRC_AFTER].document)->rules);

  gtk_widget_set_visible (GTK_WIDGET (self->error_label), FALSE);
  trc_work_bar_begin (self->work_bar, NULL, trc_loader_get_progress (loader));
  trc_work_start (&work, &self->loading, self, trc_load_new (loader));
}

static void
files_chosen_cb (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  if (file != NULL)
    trc_compare_window_load (TRC_COMPARE_WINDOW (window), file);
}

static void
open_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  trc_compat_choose_files (
      GTK_WINDOW (widget), _ ("Compare With"),
      g_str_equal (action, "compare.open") ? TRC_CHOOSE_FILE : TRC_CHOOSE_FOLDER, files_chosen_cb);
}

static void
swap_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TrcCompareWindow *self = TRC_COMPARE_WINDOW (widget);
  Trace before = self->traces[TRC_BEFORE];

  self->traces[TRC_BEFORE] = self->traces[TRC_AFTER];
  self->traces[TRC_AFTER] = before;
  compare (self);
}

static void
export_chosen_cb (GtkWidget *table, GFile *file)
{
  trc_exportable_save (TRC_EXPORTABLE (table), file,
                       TRC_COMPARE_WINDOW (gtk_widget_get_root (table))->toasts);
}

static void
export_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  trc_compat_choose_save_file (GTK_WIDGET (trc_exportable_find (widget)), _ ("Export Table as CSV"),
                               "comparison.csv", export_chosen_cb);
}

static void
tab_activated_cb (TrcCompareWindow *self, AdwPreferencesRow *row)
{
  choose_before (self, g_object_get_data (G_OBJECT (row), "document"),
                 adw_preferences_row_get_title (row));
}

static void
offer_tab (TrcCompareWindow *self, TrcTab *tab)
{
  TrcWorkspace *workspace = trc_tab_get_workspace (tab);
  TrcDocument *document =
      workspace != NULL ? trc_session_get_document (trc_workspace_get_session (workspace)) : NULL;
  GtkWidget *row;

  if (document == NULL || document == self->traces[TRC_AFTER].document)
    return;

  row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE, NULL);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), trc_tab_get_title (tab));
  adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                             gtk_image_new_from_icon_name ("go-next-symbolic"));
  g_object_set_data_full (G_OBJECT (row), "document", g_object_ref (document),
                          trc_work_release_object);

  gtk_list_box_append (self->tab_list, row);
  gtk_widget_set_visible (GTK_WIDGET (self->tab_list), TRUE);
}

static void
trc_compare_window_dispose (GObject *object)
{
  TrcCompareWindow *self = TRC_COMPARE_WINDOW (object);

  if (self->loading != NULL)
    trc_work_bar_end (self->work_bar);
  stop_loading (self);
  clear_trace (&self->traces[TRC_BEFORE]);
  clear_trace (&self->traces[TRC_AFTER]);
  g_clear_pointer (&self->frame_mark, g_free);
  g_clear_object (&self->file);

  G_OBJECT_CLASS (trc_compare_window_parent_class)->dispose (object);
}

static void
trc_compare_window_class_init (TrcCompareWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_compare_window_dispose;

  g_type_ensure (TRC_TYPE_COMPARISON_VIEW);
  g_type_ensure (TRC_TYPE_PROBLEM_BAR);
  g_type_ensure (TRC_TYPE_WORK_BAR);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/app/tracery/Tracery/compare/trc-compare-window.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcCompareWindow, title);
  gtk_widget_class_bind_template_child (widget_class, TrcCompareWindow, result_buttons);
  gtk_widget_class_bind_template_child (widget_class, TrcCompareWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, TrcCompareWindow, problem_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcCompareWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, TrcCompareWindow, choice_page);
  gtk_widget_class_bind_template_child (widget_class, TrcCompareWindow, tab_list);
  gtk_widget_class_bind_template_child (widget_class, TrcCompareWindow, error_label);
  gtk_widget_class_bind_template_child (widget_class, TrcCompareWindow, work_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcCompareWindow, view);
  gtk_widget_class_bind_template_callback (widget_class, tab_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, start_loading);
  gtk_widget_class_bind_template_callback (widget_class, stop_loading);

  gtk_widget_class_install_action (widget_class, "compare.open", NULL, open_cb);
  gtk_widget_class_install_action (widget_class, "compare.open-folder", NULL, open_cb);
  gtk_widget_class_install_action (widget_class, "compare.swap", NULL, swap_cb);
  gtk_widget_class_install_action (widget_class, "compare.export", NULL, export_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_w, GDK_CONTROL_MASK, "window.close",
                                       NULL);
}

static void
trc_compare_window_init (TrcCompareWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
trc_show_compare_window (TrcWindow *parent)
{
  TrcCompareWindow *self =
      g_object_new (TRC_TYPE_COMPARE_WINDOW, "transient-for", parent, "default-width",
                    MIN (gtk_widget_get_width (GTK_WIDGET (parent)), 860), NULL);
  TrcSession *session = trc_window_get_session (parent);
  const char *title = trc_tab_get_title (trc_window_get_tab (parent));
  g_autofree char *description = g_markup_printf_escaped (
      _ ("Choose an earlier run, to see what has become slower or faster in “%s”."), title);

  self->traces[TRC_AFTER] =
      (Trace){ g_object_ref (trc_session_get_document (session)), g_strdup (title) };
  self->frame_mark =
      g_strdup (trc_frame_focus_get_options (trc_session_get_frame_focus (session)).mark);
  adw_status_page_set_description (self->choice_page, description);

  for (GList *item = gtk_application_get_windows (gtk_window_get_application (GTK_WINDOW (parent)));
       item != NULL; item = item->next)
    {
      AdwTabView *tabs = TRC_IS_WINDOW (item->data) ? TRC_WINDOW (item->data)->tabs : NULL;

      for (int i = 0; tabs != NULL && i < adw_tab_view_get_n_pages (tabs); i++)
        offer_tab (self, TRC_TAB (adw_tab_page_get_child (adw_tab_view_get_nth_page (tabs, i))));
    }

  gtk_window_present (GTK_WINDOW (self));
}

void
trc_compare_window_load (TrcCompareWindow *self, GFile *file)
{
  g_set_object (&self->file, file);
  start_loading (self);
}
