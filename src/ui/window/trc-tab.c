#include "ui/window/trc-tab.h"

#include <glib/gi18n.h>

#include "analysis/trc-first-view.h"
#include "base/trc-text.h"
#include "ui/layout/trc-layout.h"
#include "ui/notes/trc-note-editor.h"
#include "ui/tables/trc-dismantle.h"
#include "ui/trc-compat.h"
#include "ui/trc-feedback.h"
#include "ui/trc-load.h"
#include "ui/trc-session-area.h"
#include "ui/trc-work.h"
#include "ui/window/trc-change-bar.h"
#include "ui/window/trc-choice-list.h"
#include "ui/window/trc-live-bar.h"
#include "ui/window/trc-preview.h"
#include "ui/window/trc-problem-bar.h"
#include "ui/window/trc-record-store-watch.h"
#include "ui/window/trc-rule-actions.h"
#include "ui/window/trc-symbol-bar.h"

/* Also how long a load may take before its progress is shown at all. */
#define PROGRESS_INTERVAL_MS 100
#define MAX_CHARS 400

struct _TrcTab
{
  AdwBin parent_instance;

  AdwToastOverlay *toasts;
  TrcLiveBar *live_bar;
  TrcChangeBar *change_bar;
  TrcProblemBar *problem_bar;
  TrcProblemBar *storage_bar;
  TrcSymbolBar *symbol_bar;
  GtkWidget *clock_bar;
  GtkWidget *choice_bar;
  GtkLabel *choice_label;
  GtkStack *stack;
  AdwStatusPage *loading_page;
  GtkProgressBar *progress_bar;
  AdwStatusPage *error_page;
  AdwStatusPage *empty_page;

  char *title;
  TrcRange offsets;
  TrcLoader *loader; /* Only while there is a load, which owns it. */
  GCancellable *loading;
  guint progress_source;
  GError *error;
  TrcDocument *document; /* What is shown, or NULL. */
  TrcWorkspace *workspace;
  TrcPreview *preview; /* Only during the first load. */
  TrcChoices *choices;
  TrcRecordStoreWatch *record_stores; /* NULL once it is cleared. */
};

enum
{
  PREVIEWED,
  LOADED,
  CANCELLED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TrcTab, trc_tab, ADW_TYPE_BIN)

static void
set_description (AdwStatusPage *page, const char *text)
{
  g_autofree char *line = trc_text_to_line (text, MAX_CHARS);
  g_autofree char *markup = g_markup_escape_text (line, -1);

  adw_status_page_set_description (page, markup);
}

static gboolean
shows_preview (TrcTab *self)
{
  return self->preview != NULL && trc_preview_get_session (self->preview) != NULL;
}

static void
preview_ready_cb (TrcTab *self)
{
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->preview));
  g_signal_emit (self, signals[PREVIEWED], 0);
}

static gboolean
show_progress_cb (gpointer user_data)
{
  TrcTab *self = user_data;
  TrcProgress *progress = trc_loader_get_progress (self->loader);

  if (!shows_preview (self))
    gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->loading_page));
  gtk_progress_bar_set_fraction (self->progress_bar,
                                 MAX (trc_progress_get_fraction (progress),
                                      gtk_progress_bar_get_fraction (self->progress_bar)));
  set_description (self->loading_page, trc_progress_get_label (progress));
  return G_SOURCE_CONTINUE;
}

/* New rules or symbols, or a later state of the trace, keep the view, the selected rows and the
 * choices about frames. Fails for another recording, in which they would mean nothing. */
static gboolean
carry_over (TrcSession *from, TrcSession *to)
{
  TrcFrameOptions options = trc_frame_focus_get_options (trc_session_get_frame_focus (from));
  const TrcStore *earlier = trc_session_get_model (from)->marks.store,
                 *later = trc_session_get_model (to)->marks.store;
  gboolean has_grown = earlier->catalog == later->catalog && earlier->n_events < later->n_events;
  gboolean has_same_marks =
      earlier == later && g_str_equal (trc_session_get_model (from)->rules->text,
                                       trc_session_get_model (to)->rules->text);

  if (!has_grown && !trc_range_equal (trc_session_get_bounds (from), trc_session_get_bounds (to)))
    return FALSE;

  if (has_grown && trc_session_is_at_end (from))
    trc_session_show_end (to);
  else
    trc_session_show_range (to, trc_view_to_range (trc_session_get_view (from)));

  if (!trc_session_has_area (from))
    trc_session_select_rows (to, trc_session_get_selection (from)->rows);

  if (has_grown || has_same_marks)
    {
      if (trc_session_has_area (from))
        trc_session_select_area (to, *trc_session_get_range (from),
                                 trc_session_get_selection (from)->rows);
      else
        trc_session_select_range (to, trc_session_get_range (from));
      trc_session_select_event (to, trc_session_get_event (from));
    }

  trc_frame_focus_choose_mark (trc_session_get_frame_focus (to), options.mark);
  trc_frame_focus_choose_budget (trc_session_get_frame_focus (to), options.budget_ns);
  return TRUE;
}

/* The bar tells what was recalled, so it goes when the user changes that. */
static void
describe_choices (TrcTab *self)
{
  g_autofree char *text = trc_describe_choices (self->choices);

  if (g_strcmp0 (text, gtk_label_get_text (self->choice_label)) != 0)
    gtk_widget_set_visible (self->choice_bar, FALSE);
  gtk_label_set_text (self->choice_label, text);
}

static void
dismiss_choices_cb (TrcTab *self)
{
  gtk_widget_set_visible (self->choice_bar, FALSE);
}

static void
store_frame_options (TrcTab *self)
{
  TrcSession *session =
      self->workspace != NULL ? trc_workspace_get_session (self->workspace) : NULL;

  if (session == NULL)
    return;

  trc_choices_set_frame_options (
      self->choices, self->document,
      trc_frame_focus_get_options (trc_session_get_frame_focus (session)));
  describe_choices (self);
}

static void
apply_frame_options (TrcTab *self, TrcFrameFocus *focus)
{
  TrcFrameOptions options = trc_choices_get_frame_options (self->choices);

  if (options.mark != NULL)
    trc_frame_focus_choose_mark (focus, options.mark);
  if (options.budget_ns != 0)
    trc_frame_focus_choose_budget (focus, options.budget_ns);

  g_signal_connect_object (focus, "changed", G_CALLBACK (store_frame_options), self,
                           G_CONNECT_SWAPPED);
}

/* A trace without events may well hold something, which its notices name. */
static void
show_emptiness (TrcTab *self)
{
  const TrcProblems *problems = trc_document_get_problems (self->document);
  g_autofree char *notices = trc_problems_dup_notice_markup (problems);

  adw_status_page_set_title (self->empty_page,
                             notices != NULL ? _ ("Nothing to Show") : _ ("Empty Trace"));
  adw_status_page_set_description (
      self->empty_page,
      notices != NULL ? notices
      : trc_problems_has_damage (problems)
          ? _ ("It holds no events that can be read.")
          : _ ("It holds no events. The recording may have ended before it began."));
  gtk_stack_set_visible_child_name (self->stack, "empty");

  if (!trc_problems_has_damage (problems))
    gtk_widget_set_visible (GTK_WIDGET (self->problem_bar), FALSE);
}

static void
set_document (TrcTab *self, TrcDocument *document)
{
  trc_work_clear (&self->document, g_object_unref);
  self->document = document != NULL ? g_object_ref (document) : NULL;
  trc_symbol_bar_check (self->symbol_bar, document);
}

static void
show_first_view (TrcTab *self, TrcSession *session)
{
  if (!trc_range_equal (self->offsets, TRC_RANGE_ALL))
    trc_session_show_range (
        session, trc_range_resolve (self->offsets, trc_session_get_bounds (session).begin_ns));
  else if (trc_document_is_growing (trc_session_get_document (session)))
    trc_session_show_end (session);
  else if (trc_model_has_time (trc_session_get_model (session)))
    trc_session_show_range (session, trc_choose_first_view (trc_session_get_model (session)));
}

static void
remove_workspace (TrcTab *self)
{
  trc_retire_from_stack (GTK_WIDGET (g_steal_pointer (&self->workspace)));
  if (self->record_stores != NULL)
    trc_record_store_watch_set_session (self->record_stores, NULL);
}

/* Takes over @outline, which may be NULL. */
static void
show_document (TrcTab *self, TrcDocument *document, TrcOutline *outline)
{
  g_autoptr (TrcSession) session = trc_session_new (document);
  TrcWorkspace *workspace;

  if (outline != NULL)
    trc_session_set_up_layout (session, outline);

  trc_live_bar_stop (self->live_bar);
  set_document (self, document);
  trc_problem_bar_update (self->problem_bar, trc_document_get_problems (document));
  gtk_widget_set_visible (
      self->clock_bar,
      trc_document_has_unrelated_clocks (document) &&
          ((TrcPart *) trc_document_get_parts (document)->pdata[1])->offset_ns == 0);

  if (trc_document_get_model (document)->marks.store->n_events == 0)
    {
      remove_workspace (self);
      if (trc_document_is_growing (document))
        gtk_stack_set_visible_child_name (self->stack, "waiting");
      else
        show_emptiness (self);
      trc_live_bar_follow (self->live_bar, document, NULL);
      return;
    }

  /* Before the old workspace goes, so that notes that could not be saved stay. */
  trc_session_get_notes (session);

  if (self->workspace == NULL || !carry_over (trc_workspace_get_session (self->workspace), session))
    show_first_view (self, session);

  apply_frame_options (self, trc_session_get_frame_focus (session));

  workspace = trc_workspace_new (session);
  if (self->workspace != NULL)
    trc_workspace_take_over_texts (workspace, self->workspace);

  remove_workspace (self);
  self->workspace = workspace;
  if (shows_preview (self))
    trc_preview_hand_over (self->preview, workspace);
  trc_record_store_watch_set_session (self->record_stores, session);
  gtk_stack_add_child (self->stack, GTK_WIDGET (self->workspace));
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->workspace));
  trc_live_bar_follow (self->live_bar, document, self->workspace);
}

static void
updated_cb (TrcTab *self, TrcDocument *document, gboolean is_shown)
{
  if (!is_shown)
    {
      show_document (self, document, NULL);
      if (self->loader == NULL)
        g_signal_emit (self, signals[LOADED], 0);
      return;
    }

  trc_problem_bar_update (self->problem_bar, trc_document_get_problems (document));
  set_document (self, document);
}

static void
following_failed_cb (TrcTab *self, const GError *error)
{
  g_autoptr (TrcProblems) problems = trc_problems_new ();

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
    trc_change_bar_report_rewriting (self->change_bar);
  else
    {
      trc_problems_add (problems, self->title, error->message, TRC_OFFSET_NONE, 0);
      trc_problems_merge (problems, trc_document_get_problems (self->document));
      trc_problem_bar_show (self->problem_bar, problems);
    }

  if (self->workspace == NULL)
    show_emptiness (self);
}

static gboolean
show_end_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  trc_live_bar_show_end (TRC_TAB (widget)->live_bar);
  return TRUE;
}

void
trc_tab_show_error (TrcTab *self, const GError *error)
{
  trc_show_alert (GTK_WIDGET (self), _ ("Nothing Was Changed"), error->message);
}

static void
stop_loading (TrcTab *self)
{
  trc_work_cancel (&self->loading);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  self->loader = NULL;

  if (self->preview != NULL)
    gtk_stack_remove (self->stack, GTK_WIDGET (g_steal_pointer (&self->preview)));
}

static const TrcCatalog *
get_catalog (TrcDocument *document)
{
  return document != NULL ? trc_document_get_model (document)->marks.store->catalog : NULL;
}

static void
show_earlier_document (TrcTab *self)
{
  if (self->workspace != NULL)
    gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->workspace));
  else
    show_emptiness (self);
}

static void
show_failure (TrcTab *self, const GError *error)
{
  if (self->document != NULL)
    {
      show_earlier_document (self);
      trc_tab_show_error (self, error);
      return;
    }

  set_description (self->error_page, error->message);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->error_page));
  g_clear_error (&self->error);
  self->error = g_error_copy (error);
}

static void
finish_load (gpointer owner, gpointer data)
{
  TrcTab *self = owner;
  TrcLoad *load = data;

  if (load->document != NULL)
    {
      g_autofree char *title = trc_loader_dup_title (load->loader);
      gboolean has_recalled = trc_recall_finish (load->recall, self->choices, load->document);

      describe_choices (self);
      if (has_recalled)
        gtk_widget_set_visible (self->choice_bar, TRUE);

      /* With only the rules changed, the files have not been read again. */
      if (get_catalog (load->document) != get_catalog (self->document))
        {
          trc_change_bar_watch (self->change_bar, load->document, load->begin_us);
          trc_problem_bar_show (self->problem_bar, trc_document_get_problems (load->document));
        }

      g_free (self->title);
      self->title = trc_text_to_line (title, MAX_CHARS);
      show_document (self, load->document, g_steal_pointer (&load->outline));
    }
  else
    show_failure (self, load->error);

  stop_loading (self);
  g_signal_emit (self, signals[LOADED], 0);
}

static void
cancel_clicked_cb (TrcTab *self)
{
  stop_loading (self);

  if (self->document != NULL)
    show_earlier_document (self);
  else
    g_signal_emit (self, signals[CANCELLED], 0);
}

void
trc_tab_reload (TrcTab *self, TrcLoader *loader)
{
  static const TrcWork work = { "Open", trc_load_run, finish_load, trc_load_free };
  TrcLoad *load = trc_load_new (loader);

  stop_loading (self);

  load->recall = trc_recall_new (self->choices, loader);
  self->loader = loader;
  trc_loader_allow_following (loader);
  self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress_cb, self);
  gtk_progress_bar_set_fraction (self->progress_bar, 0);
  trc_work_start (&work, &self->loading, self, load);
}

void
trc_tab_derive_again (TrcTab *self)
{
  g_autoptr (TrcLoader) loader = trc_loader_new_from_document (self->document);

  trc_tab_reload (self, loader);
}

void
trc_tab_read_again (TrcTab *self)
{
  const GPtrArray *parts = trc_document_get_parts (self->document);
  g_autoptr (TrcLoader) loader = trc_loader_new_from_document (self->document);

  /* An offset, even the same one, makes it parse the files. */
  trc_loader_set_offset (loader, 0, ((const TrcPart *) parts->pdata[0])->offset_ns);
  trc_tab_reload (self, loader);
}

void
trc_tab_set_offset (TrcTab *self, guint part, gint64 offset_ns)
{
  g_autoptr (TrcLoader) loader = trc_loader_new_from_document (self->document);

  trc_choices_set_offset (self->choices, self->document, part, offset_ns);
  trc_loader_set_offset (loader, part, offset_ns);
  trc_tab_reload (self, loader);
}

void
trc_tab_save (TrcTab *self)
{
  GtkWidget *editor = trc_find_descendant (GTK_WIDGET (self), TRC_TYPE_NOTE_EDITOR);
  g_autoptr (GPtrArray) record_stores = trc_tab_list_record_stores (self);

  if (editor != NULL)
    gtk_popover_popdown (GTK_POPOVER (editor));
  store_frame_options (self);

  for (guint i = 0; i < record_stores->len; i++)
    if (trc_record_store_get_save_state (record_stores->pdata[i]) == TRC_SAVE_FAILED)
      trc_record_store_commit (record_stores->pdata[i]);
}

void
trc_tab_give_up (TrcTab *self, const GError *error)
{
  if (self->loader == NULL)
    {
      trc_tab_save (self);
      trc_live_bar_stop (self->live_bar);
      set_document (self, NULL);
      remove_workspace (self);
    }

  show_failure (self, error);
  stop_loading (self);
  g_signal_emit (self, signals[LOADED], 0);
}

void
trc_tab_clear (TrcTab *self)
{
  stop_loading (self);
  trc_live_bar_stop (self->live_bar);
  set_document (self, NULL);
  g_clear_object (&self->record_stores);
  remove_workspace (self);
}

static gboolean
trc_tab_grab_focus (GtkWidget *widget)
{
  GtkWidget *page = gtk_stack_get_visible_child (TRC_TAB (widget)->stack);

  return page != NULL && gtk_widget_grab_focus (page);
}

static void
trc_tab_dispose (GObject *object)
{
  TrcTab *self = TRC_TAB (object);

  stop_loading (self);
  if (self->document != NULL)
    {
      trc_live_bar_stop (self->live_bar);
      set_document (self, NULL);
    }
  self->workspace = NULL;

  g_clear_object (&self->record_stores);
  g_clear_pointer (&self->choices, trc_choices_free);
  g_clear_error (&self->error);
  g_clear_pointer (&self->title, g_free);

  G_OBJECT_CLASS (trc_tab_parent_class)->dispose (object);
}

static void
trc_tab_class_init (TrcTabClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_tab_dispose;
  widget_class->focus = trc_compat_focus_child;
  widget_class->grab_focus = trc_tab_grab_focus;

  signals[PREVIEWED] = g_signal_new ("previewed", TRC_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                     NULL, G_TYPE_NONE, 0);
  signals[LOADED] =
      g_signal_new ("loaded", TRC_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[CANCELLED] = g_signal_new ("cancelled", TRC_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                     NULL, G_TYPE_NONE, 0);

  g_type_ensure (TRC_TYPE_CHANGE_BAR);
  g_type_ensure (TRC_TYPE_LIVE_BAR);
  g_type_ensure (TRC_TYPE_PROBLEM_BAR);
  g_type_ensure (TRC_TYPE_SYMBOL_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/window/trc-tab.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcTab, toasts);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, live_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, change_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, problem_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, storage_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, symbol_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, clock_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, choice_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, choice_label);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, stack);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, loading_page);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, error_page);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, empty_page);
  gtk_widget_class_bind_template_callback (widget_class, cancel_clicked_cb);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_choices_cb);
  gtk_widget_class_bind_template_callback (widget_class, updated_cb);
  gtk_widget_class_bind_template_callback (widget_class, trc_tab_derive_again);
  gtk_widget_class_bind_template_callback (widget_class, following_failed_cb);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_l, 0, show_end_cb, NULL);
  trc_tab_class_add_rule_actions (widget_class);
}

static void
trc_tab_init (TrcTab *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->choices = trc_choices_new ();
  self->record_stores =
      trc_record_store_watch_new (self->storage_bar, trc_choices_get_record_store (self->choices));
}

TrcTab *
trc_tab_new (TrcLoader *loader, TrcRange offsets)
{
  TrcTab *self = g_object_new (TRC_TYPE_TAB, NULL);
  g_autofree char *title = trc_loader_dup_title (loader);

  /* Whoever asks for a range is not waiting for the start. */
  TrcPreview *preview = trc_range_equal (offsets, TRC_RANGE_ALL)
                            ? trc_preview_new (loader, self->progress_bar)
                            : NULL;

  self->offsets = offsets;
  self->title = trc_text_to_line (title, MAX_CHARS);
  trc_tab_reload (self, loader);

  self->preview = preview;
  if (preview != NULL)
    {
      gtk_stack_add_child (self->stack, GTK_WIDGET (preview));
      g_signal_connect_swapped (preview, "ready", G_CALLBACK (preview_ready_cb), self);
      g_signal_connect_swapped (preview, "cancelled", G_CALLBACK (cancel_clicked_cb), self);
    }

  return self;
}

const char *
trc_tab_get_title (TrcTab *self)
{
  return self->title;
}

gboolean
trc_tab_is_loading (TrcTab *self)
{
  return self->loader != NULL;
}

const GError *
trc_tab_get_error (TrcTab *self)
{
  return self->error;
}

TrcWorkspace *
trc_tab_get_workspace (TrcTab *self)
{
  return self->workspace;
}

TrcSession *
trc_tab_get_session (TrcTab *self)
{
  if (self->workspace != NULL)
    return trc_workspace_get_session (self->workspace);

  return self->preview != NULL ? trc_preview_get_session (self->preview) : NULL;
}

TrcDocument *
trc_tab_get_document (TrcTab *self)
{
  return self->document;
}

TrcChoices *
trc_tab_get_choices (TrcTab *self)
{
  return self->choices;
}

AdwToastOverlay *
trc_tab_get_toasts (TrcTab *self)
{
  return self->toasts;
}

GPtrArray *
trc_tab_list_record_stores (TrcTab *self)
{
  return self->record_stores != NULL
             ? g_ptr_array_ref (trc_record_store_watch_get_record_stores (self->record_stores))
             : g_ptr_array_new ();
}
