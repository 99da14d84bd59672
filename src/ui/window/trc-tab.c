#include "ui/window/trc-tab.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "document/trc-loader.h"
#include "ui/window/trc-problem-bar.h"

/* Also how long a load may take before its progress is shown at all. */
#define PROGRESS_INTERVAL_MS 100
#define MAX_CHARS 400

struct _TrcTab
{
  AdwBin parent_instance;

  TrcProblemBar *problem_bar;
  GtkStack *stack;
  AdwStatusPage *loading_page;
  GtkProgressBar *progress_bar;
  AdwStatusPage *error_page;

  char *title;
  TrcRange offsets;
  TrcLoader *loader;
  GCancellable *cancellable;
  guint progress_source;
  GError *error;
  TrcWorkspace *workspace;
};

enum
{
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
show_progress_cb (gpointer user_data)
{
  TrcTab *self = user_data;
  TrcProgress *progress = trc_loader_get_progress (self->loader);

  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->loading_page));
  gtk_progress_bar_set_fraction (self->progress_bar,
                                 MAX (trc_progress_get_fraction (progress),
                                      gtk_progress_bar_get_fraction (self->progress_bar)));
  set_description (self->loading_page, trc_progress_get_label (progress));
  return G_SOURCE_CONTINUE;
}

static void
show_document (TrcTab *self, TrcDocument *document)
{
  g_autoptr (TrcSession) session = trc_session_new (document);

  trc_problem_bar_show (self->problem_bar, trc_document_get_problems (document));

  if (trc_document_get_model (document)->marks.store->n_events == 0)
    {
      gtk_stack_set_visible_child_name (self->stack, "empty");
      return;
    }

  trc_session_show_range (
      session, trc_range_resolve (self->offsets, trc_session_get_bounds (session).begin_ns));
  self->workspace = trc_workspace_new (session);
  gtk_stack_add_child (self->stack, GTK_WIDGET (self->workspace));
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->workspace));
}

static void
loaded_cb (GObject *loader, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TrcDocument) document = trc_loader_load_finish (TRC_LOADER (loader), result, &error);
  TrcTab *self = user_data;

  /* The tab may be gone. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_object (&self->loader);

  if (document != NULL)
    show_document (self, document);
  else
    {
      set_description (self->error_page, error->message);
      gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->error_page));
      self->error = g_steal_pointer (&error);
    }

  g_signal_emit (self, signals[LOADED], 0);
}

static void
cancel_clicked_cb (TrcTab *self)
{
  g_signal_emit (self, signals[CANCELLED], 0);
}

void
trc_tab_cancel (TrcTab *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  g_clear_object (&self->loader);
}

static void
trc_tab_dispose (GObject *object)
{
  TrcTab *self = TRC_TAB (object);

  trc_tab_cancel (self);
  self->workspace = NULL;
  g_clear_object (&self->cancellable);
  g_clear_error (&self->error);
  g_clear_pointer (&self->title, g_free);

  G_OBJECT_CLASS (trc_tab_parent_class)->dispose (object);
}

static void
trc_tab_class_init (TrcTabClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_tab_dispose;

  signals[LOADED] =
      g_signal_new ("loaded", TRC_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[CANCELLED] = g_signal_new ("cancelled", TRC_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                     NULL, G_TYPE_NONE, 0);

  g_type_ensure (TRC_TYPE_PROBLEM_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/window/trc-tab.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcTab, problem_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, stack);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, loading_page);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, progress_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcTab, error_page);
  gtk_widget_class_bind_template_callback (widget_class, cancel_clicked_cb);
}

static void
trc_tab_init (TrcTab *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

TrcTab *
trc_tab_new (GFile *const *files, guint n_files, TrcRange offsets)
{
  TrcTab *self = g_object_new (TRC_TYPE_TAB, NULL);
  g_autofree char *title = NULL;

  self->offsets = offsets;
  self->loader = trc_loader_new (files, n_files);
  self->cancellable = g_cancellable_new ();
  self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress_cb, self);

  title = trc_loader_dup_title (self->loader);
  self->title = trc_text_to_line (title, MAX_CHARS);

  trc_loader_load_async (self->loader, self->cancellable, loaded_cb, self);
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
