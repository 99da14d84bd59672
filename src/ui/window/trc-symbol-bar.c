#include "ui/window/trc-symbol-bar.h"

#include <glib/gi18n.h>

#include "analysis/trc-unnamed.h"
#include "base/trc-debuginfod.h"
#include "ui/trc-feedback.h"
#include "ui/trc-work.h"

struct _TrcSymbolBar
{
  AdwBin parent_instance;

  GtkLabel *label;
  GtkWidget *spinner;
  GtkWidget *offers;
  GtkWidget *download_button;
  GtkWidget *cancel_button;

  GCancellable *checking;
  char *notice; /* NULL if nothing is missing. */
  gboolean is_dismissed;
  TrcProfile *profile; /* Holds the texts of the libraries. */
  GArray *libraries;   /* TrcUnnamedLibrary that a server may have. */

  GCancellable *downloading;
  guint position;  /* In the libraries. */
  GArray *refused; /* Those that no server had. */
};

static guint found_signal;

G_DEFINE_FINAL_TYPE (TrcSymbolBar, trc_symbol_bar, ADW_TYPE_BIN)

typedef struct
{
  TrcProfile *profile;
  const TrcStackSamples *samples; /* What a check finds. */
  TrcUnnamedLibrary library;      /* What a download asks for. */
  GError *error;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  trc_profile_unref (job->profile);
  g_clear_error (&job->error);
  g_free (job);
}

static const TrcUnnamedLibrary *
get_library (TrcSymbolBar *self)
{
  return &g_array_index (self->libraries, TrcUnnamedLibrary, self->position);
}

static char *
describe_download (TrcSymbolBar *self)
{
  g_autofree char *name = trc_list_unnamed_libraries (get_library (self), 1);
  g_autofree char *servers = trc_debuginfod_dup_servers ();

  /* Translators: a library, a server, and which of how many libraries it is. */
  return g_strdup_printf (_ ("Downloading the symbols of %s from %s (%u of %u)"), name, servers,
                          self->position + 1, self->libraries->len);
}

static void
update (TrcSymbolBar *self)
{
  gboolean is_busy = self->downloading != NULL;
  g_autofree char *text = is_busy ? describe_download (self) : g_strdup (self->notice);

  gtk_label_set_text (self->label, text != NULL ? text : "");
  gtk_widget_set_visible (self->spinner, is_busy);
  gtk_widget_set_visible (self->cancel_button, is_busy);
  gtk_widget_set_visible (self->offers, !is_busy);
  gtk_widget_set_visible (self->download_button,
                          self->libraries != NULL && self->libraries->len > 0);
  gtk_widget_set_visible (GTK_WIDGET (self), text != NULL && (is_busy || !self->is_dismissed));
}

static void
end_download (TrcSymbolBar *self)
{
  g_autofree char *names =
      trc_list_unnamed_libraries ((TrcUnnamedLibrary *) self->refused->data, self->refused->len);
  g_autofree char *text = g_strdup_printf (_ ("The server has no symbols for %s"), names);

  trc_work_cancel (&self->downloading);
  update (self);

  if (self->refused->len > 0)
    trc_show_toast (GTK_WIDGET (self), text, NULL);
  if (self->position > self->refused->len)
    g_signal_emit (self, found_signal, 0);
}

static void download_next (TrcSymbolBar *self);

static void
run_download (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  trc_debuginfod_download (job->library.build_id, job->library.path, cancellable, &job->error);
}

static void
finish_download (gpointer owner, gpointer data)
{
  TrcSymbolBar *self = owner;
  const Job *job = data;

  if (job->error != NULL && !g_error_matches (job->error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    {
      trc_show_alert (GTK_WIDGET (self), _ ("Could Not Download Symbols"), job->error->message);
      end_download (self);
      return;
    }

  if (job->error != NULL)
    g_array_append_vals (self->refused, &job->library, 1);

  if (++self->position < self->libraries->len)
    download_next (self);
  else
    end_download (self);
}

static void
download_next (TrcSymbolBar *self)
{
  static const TrcWork work = { "Download symbols", run_download, finish_download, free_job };
  Job job = { trc_profile_ref (self->profile), .library = *get_library (self) };

  trc_work_start (&work, &self->downloading, self, g_memdup2 (&job, sizeof job));
  update (self);
}

static void
confirmed_cb (TrcSymbolBar *self)
{
  if (self->libraries == NULL || self->libraries->len == 0 || self->downloading != NULL)
    return;

  trc_work_cancel (&self->checking);
  self->position = 0;
  g_array_set_size (self->refused, 0);
  download_next (self);
  gtk_widget_grab_focus (self->cancel_button);
}

static void
download_cb (TrcSymbolBar *self)
{
  g_autofree char *servers = trc_debuginfod_dup_servers ();
  g_autofree char *names = trc_list_unnamed_libraries ((TrcUnnamedLibrary *) self->libraries->data,
                                                       self->libraries->len);
  AdwMessageDialog *dialog;

  if (servers == NULL)
    {
      trc_show_alert (GTK_WIDGET (self), _ ("No Symbol Server Is Set"),
                      _ ("Start Tracery with the address of your distribution’s debuginfod server "
                         "in DEBUGINFOD_URLS, or install the debug packages of these libraries."));
      return;
    }

  dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), _ ("Download Symbols?"), NULL));
  /* Translators: a server, and a list of libraries. */
  adw_message_dialog_format_body (dialog,
                                  _ ("Tracery will ask %s for the debug files of %s. The server "
                                     "learns their build ids, and nothing else from the trace."),
                                  servers, names);
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "download", _ ("_Download"),
                                    NULL);
  adw_message_dialog_set_response_appearance (dialog, "download", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "download");
  adw_message_dialog_set_close_response (dialog, "cancel");
  g_signal_connect_object (dialog, "response::download", G_CALLBACK (confirmed_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
run_check (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->samples = trc_profile_load (job->profile, NULL, cancellable);
}

static void
forget (TrcSymbolBar *self)
{
  g_clear_pointer (&self->notice, g_free);
  g_clear_pointer (&self->libraries, g_array_unref);
  trc_work_clear (&self->profile, trc_profile_unref);
}

static void
finish_check (gpointer owner, gpointer data)
{
  TrcSymbolBar *self = owner;
  const Job *job = data;

  forget (self);
  self->profile = trc_profile_ref (job->profile);
  self->notice = trc_describe_unnamed (job->samples);
  self->libraries = trc_list_downloadable (job->samples);
  update (self);
}

/* The sample lacks the names inside GTK, which is nothing for a newcomer to act on. */
static gboolean
is_built_in (TrcDocument *document)
{
  const GPtrArray *parts = trc_document_get_parts (document);

  return parts->len == 1 && g_file_has_uri_scheme (((TrcPart *) parts->pdata[0])->file, "resource");
}

void
trc_symbol_bar_check (TrcSymbolBar *self, TrcDocument *document)
{
  static const TrcWork work = { "Find missing names", run_check, finish_check, free_job };

  trc_work_cancel (&self->checking);
  if (document == NULL)
    trc_work_cancel (&self->downloading);

  if (self->downloading != NULL)
    return;

  if (document != NULL && !trc_document_is_growing (document) && !is_built_in (document))
    {
      Job job = { trc_profile_ref (trc_document_get_model (document)->profile) };

      trc_work_start (&work, &self->checking, self, g_memdup2 (&job, sizeof job));
      return;
    }

  forget (self);
  update (self);
}

static void
dismiss_cb (TrcSymbolBar *self)
{
  self->is_dismissed = TRUE;
  update (self);
}

static void
trc_symbol_bar_dispose (GObject *object)
{
  TrcSymbolBar *self = TRC_SYMBOL_BAR (object);

  trc_work_cancel (&self->checking);
  trc_work_cancel (&self->downloading);
  forget (self);
  g_clear_pointer (&self->refused, g_array_unref);

  G_OBJECT_CLASS (trc_symbol_bar_parent_class)->dispose (object);
}

static void
trc_symbol_bar_class_init (TrcSymbolBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_symbol_bar_dispose;
  found_signal = g_signal_new ("found", TRC_TYPE_SYMBOL_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/window/trc-symbol-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcSymbolBar, label);
  gtk_widget_class_bind_template_child (widget_class, TrcSymbolBar, spinner);
  gtk_widget_class_bind_template_child (widget_class, TrcSymbolBar, offers);
  gtk_widget_class_bind_template_child (widget_class, TrcSymbolBar, download_button);
  gtk_widget_class_bind_template_child (widget_class, TrcSymbolBar, cancel_button);
  gtk_widget_class_bind_template_callback (widget_class, download_cb);
  gtk_widget_class_bind_template_callback (widget_class, end_download);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_cb);
}

static void
trc_symbol_bar_init (TrcSymbolBar *self)
{
  self->refused = g_array_new (FALSE, FALSE, sizeof (TrcUnnamedLibrary));
  gtk_widget_init_template (GTK_WIDGET (self));
}
