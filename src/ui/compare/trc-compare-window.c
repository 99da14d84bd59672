#include "ui/compare/trc-compare-window.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/compare/trc-comparison-view.h"
#include "ui/compare/trc-side-load.h"
#include "ui/statistics/trc-work-bar.h"
#include "ui/tables/trc-exportable.h"
#include "ui/trc-compat.h"
#include "ui/trc-work.h"
#include "ui/window/trc-problem-bar.h"
#include "ui/window/trc-window-private.h"

#define MAX_CHARS 400

typedef struct
{
  GPtrArray *documents; /* One for each run. */
  TrcProblems *unread;  /* May be NULL. */
  char *title;
} Side;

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

  Side sides[2]; /* By TrcSide. */

  /* What is being loaded. */
  GFile *file;
  gboolean is_of_runs;
  TrcSide loaded_side;
  GCancellable *loading;
};

G_DEFINE_FINAL_TYPE (TrcCompareWindow, trc_compare_window, ADW_TYPE_WINDOW)

static Side
new_side (TrcDocument *document, const char *title)
{
  Side side = { g_ptr_array_new_with_free_func (g_object_unref), NULL,
                trc_text_to_line (title, MAX_CHARS) };

  g_ptr_array_add (side.documents, g_object_ref (document));
  return side;
}

static void
clear_side (Side *side)
{
  trc_work_clear (&side->documents, g_ptr_array_unref);
  g_clear_pointer (&side->unread, trc_problems_free);
  g_clear_pointer (&side->title, g_free);
}

static TrcDocument *
get_first_after (TrcCompareWindow *self)
{
  return self->sides[TRC_AFTER].documents->pdata[0];
}

static void
show_problems (TrcCompareWindow *self)
{
  g_autoptr (TrcProblems) problems = trc_problems_new ();

  for (const Side *side = self->sides; side < self->sides + G_N_ELEMENTS (self->sides); side++)
    {
      if (side->unread != NULL)
        trc_problems_merge (problems, side->unread);
      for (guint i = 0; i < side->documents->len; i++)
        trc_problems_merge (problems, trc_document_get_problems (side->documents->pdata[i]));
    }

  trc_problem_bar_show (self->problem_bar, problems);
}

static void
compare (TrcCompareWindow *self)
{
  const Side *before = &self->sides[TRC_BEFORE], *after = &self->sides[TRC_AFTER];
  g_autofree char *subtitle =
      /* Translators: the names of two traces. */
      g_strdup_printf (_ ("Before: %s · After: %s"), before->title, after->title);

  adw_window_title_set_subtitle (self->title, subtitle);
  gtk_widget_set_visible (self->result_buttons, TRUE);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->view));
  show_problems (self);
  trc_comparison_view_compare (self->view, before->documents, after->documents);
}

static void
stop_loading (TrcCompareWindow *self)
{
  trc_work_cancel (&self->loading);
}

/* Takes over @runs. */
static void
choose_side (TrcCompareWindow *self, TrcSide side, Side runs)
{
  stop_loading (self);
  trc_work_bar_end (self->work_bar);

  clear_side (&self->sides[side]);
  self->sides[side] = runs;
  if (self->sides[TRC_BEFORE].documents == NULL)
    return;

  compare (self);

  /* The rows would keep all the other traces alive. */
  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (self->tab_list)); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    g_object_set_data (G_OBJECT (row), "document", NULL);
}

static void
show_error (TrcCompareWindow *self, const char *line)
{
  g_autofree char *markup = g_markup_escape_text (line, -1);

  gtk_label_set_text (self->error_label, line);
  gtk_widget_set_visible (GTK_WIDGET (self->error_label), TRUE);
  if (self->sides[TRC_BEFORE].documents != NULL)
    adw_toast_overlay_add_toast (self->toasts, adw_toast_new (markup));
}

static void
finish_load (gpointer owner, gpointer data)
{
  TrcCompareWindow *self = owner;
  TrcSideLoad *load = data;
  g_autofree char *text = load->error == NULL ? trc_side_load_dup_title (load)
                                              : g_utf8_make_valid (load->error->message, -1);
  g_autofree char *line = trc_text_to_line (text, MAX_CHARS);

  trc_work_bar_end (self->work_bar);
  if (load->error != NULL)
    show_error (self, line);
  else
    choose_side (self, self->loaded_side,
                 (Side){ g_ptr_array_ref (load->documents), g_steal_pointer (&load->unread),
                         g_steal_pointer (&line) });
}

static void
start_loading (TrcCompareWindow *self)
{
  static const TrcWork work = { "Open to compare", trc_side_load_run, finish_load,
                                trc_side_load_free };
  TrcSideLoad *load = trc_side_load_new (self->file, self->is_of_runs,
                                         trc_document_get_model (get_first_after (self))->rules);

  gtk_widget_set_visible (GTK_WIDGET (self->error_label), FALSE);
  trc_work_bar_begin (self->work_bar, self->is_of_runs ? _ ("Opening runs…") : NULL,
                      trc_side_load_get_progress (load));
  trc_work_start (&work, &self->loading, self, load);
}

static void
load_side (TrcCompareWindow *self, TrcSide side, GFile *file, gboolean is_of_runs)
{
  if (file == NULL)
    return;

  g_set_object (&self->file, file);
  self->is_of_runs = is_of_runs;
  self->loaded_side = side;
  start_loading (self);
}

static void
runs_before_chosen_cb (GtkWindow *window, GListModel *folders)
{
  g_autoptr (GFile) folder = g_list_model_get_item (folders, 0);

  trc_compare_window_load_runs (TRC_COMPARE_WINDOW (window), TRC_BEFORE, folder);
}

static void
runs_after_chosen_cb (GtkWindow *window, GListModel *folders)
{
  g_autoptr (GFile) folder = g_list_model_get_item (folders, 0);

  trc_compare_window_load_runs (TRC_COMPARE_WINDOW (window), TRC_AFTER, folder);
}

static void
open_runs_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gboolean is_before = g_str_equal (action, "compare.runs-before");

  trc_compat_choose_files (
      GTK_WINDOW (widget), is_before ? _ ("Folder of Runs Before") : _ ("Folder of Runs After"),
      TRC_CHOOSE_FOLDER, is_before ? runs_before_chosen_cb : runs_after_chosen_cb);
}

static void
files_chosen_cb (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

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
  Side before = self->sides[TRC_BEFORE];

  self->sides[TRC_BEFORE] = self->sides[TRC_AFTER];
  self->sides[TRC_AFTER] = before;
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
  choose_side (self, TRC_BEFORE,
               new_side (g_object_get_data (G_OBJECT (row), "document"),
                         adw_preferences_row_get_title (row)));
}

static void
offer_tab (TrcCompareWindow *self, TrcTab *tab)
{
  TrcWorkspace *workspace = trc_tab_get_workspace (tab);
  TrcDocument *document =
      workspace != NULL ? trc_session_get_document (trc_workspace_get_session (workspace)) : NULL;
  GtkWidget *row;

  if (document == NULL || document == get_first_after (self))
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
  clear_side (&self->sides[TRC_BEFORE]);
  clear_side (&self->sides[TRC_AFTER]);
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
  gtk_widget_class_install_action (widget_class, "compare.runs-before", NULL, open_runs_cb);
  gtk_widget_class_install_action (widget_class, "compare.runs-after", NULL, open_runs_cb);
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
                    MIN (gtk_widget_get_width (GTK_WIDGET (parent)), 1000), NULL);
  TrcSession *session = trc_window_get_session (parent);
  const char *title = trc_tab_get_title (trc_window_get_tab (parent));
  g_autofree char *description = g_markup_printf_escaped (
      _ ("Choose an earlier run, to see what has become slower or faster in “%s”."), title);

  self->sides[TRC_AFTER] = new_side (trc_session_get_document (session), title);
  trc_comparison_view_set_session (self->view, session);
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
  load_side (self, TRC_BEFORE, file, FALSE);
}

void
trc_compare_window_load_runs (TrcCompareWindow *self, TrcSide side, GFile *folder)
{
  load_side (self, side, folder, TRUE);
}
