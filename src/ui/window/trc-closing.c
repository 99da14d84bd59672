#include "ui/window/trc-closing.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "document/stored/trc-note.h"
#include "ui/export/trc-running-export.h"
#include "ui/notes/trc-note-files.h"
#include "ui/trc-compat.h"

/* What ends sooner than this is waited for without a word. */
#define PATIENCE_MS 300
#define MAX_CHARS 400

#define TRC_TYPE_CLOSING (trc_closing_get_type ())

G_DECLARE_FINAL_TYPE (TrcClosing, trc_closing, TRC, CLOSING, GObject)

struct _TrcClosing
{
  GObject parent_instance;

  TrcWindow *window; /* Owns this. */
  gpointer subject;
  TrcClosingFunc func;

  GPtrArray *watched; /* The record stores and exports whose signals are connected. */
  gboolean has_news;  /* An export has ended with something for the user to read. */
  guint review_source;
  guint patience_source;
  AdwMessageDialog *dialog;
};

G_DEFINE_FINAL_TYPE (TrcClosing, trc_closing, G_TYPE_OBJECT)

/* What closing now would lose. */
typedef struct
{
  GPtrArray *exports;
  GPtrArray *failed; /* TrcRecordStore. */
  GPtrArray *saving; /* TrcRecordStore. */
} Stakes;

static void
clear_stakes (Stakes *self)
{
  g_ptr_array_unref (self->exports);
  g_ptr_array_unref (self->failed);
  g_ptr_array_unref (self->saving);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Stakes, clear_stakes)

static GPtrArray *
list_tabs (TrcClosing *self, gboolean closing)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (self->window));
  GPtrArray *tabs = g_ptr_array_new ();

  for (const GList *link = gtk_application_get_windows (application); link != NULL;
       link = link->next)
    for (guint i = 0; TRC_IS_WINDOW (link->data) && i < trc_window_get_n_tabs (link->data); i++)
      {
        TrcTab *tab = trc_window_get_nth_tab (link->data, i);

        if (closing ==
            (self->subject == tab || self->subject == link->data || self->subject == application))
          g_ptr_array_add (tabs, tab);
      }

  return tabs;
}

static void
add_record_stores (GHashTable *record_stores, const GPtrArray *tabs)
{
  for (guint i = 0; i < tabs->len; i++)
    {
      g_autoptr (GPtrArray) own = trc_tab_list_record_stores (tabs->pdata[i]);

      for (guint k = 0; k < own->len; k++)
        g_hash_table_add (record_stores, own->pdata[k]);
    }
}

static Stakes
find_stakes (TrcClosing *self)
{
  Stakes stakes = { g_ptr_array_new (), g_ptr_array_new_with_free_func (g_object_unref),
                    g_ptr_array_new () };
  g_autoptr (GPtrArray) closing = list_tabs (self, TRUE);
  g_autoptr (GPtrArray) staying = list_tabs (self, FALSE);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  /* A tab that stays keeps the changes of its record stores. */
  add_record_stores (seen, staying);

  for (guint i = 0; i < closing->len; i++)
    {
      g_autoptr (GPtrArray) record_stores = trc_tab_list_record_stores (closing->pdata[i]);

      g_ptr_array_extend_and_steal (
          stakes.exports, trc_running_export_list (trc_tab_get_toasts (closing->pdata[i])));

      for (guint k = 0; k < record_stores->len; k++)
        {
          TrcRecordStore *record_store = record_stores->pdata[k];
          TrcSaveState state = g_hash_table_add (seen, record_store)
                                   ? trc_record_store_get_save_state (record_store)
                                   : TRC_SAVE_DONE;

          if (state == TRC_SAVE_FAILED)
            g_ptr_array_add (stakes.failed, g_object_ref (record_store));
          else if (state == TRC_SAVE_RUNNING)
            g_ptr_array_add (stakes.saving, record_store);
        }
    }

  return stakes;
}

static void
finish (TrcClosing *self, gboolean may_close)
{
  g_autoptr (GObject) subject = g_object_ref (self->subject);
  TrcClosingFunc func = self->func;

  /* A signal that is being emitted would keep it, and its dialog, until the window is gone. */
  g_object_run_dispose (G_OBJECT (self));
  g_object_set_data (G_OBJECT (self->window), "closing", NULL);
  func (subject, may_close);
}

static void
refuse (TrcClosing *self)
{
  finish (self, FALSE);
}

static void
rescue_chosen_cb (GtkWidget *toasts, GFile *file)
{
  g_autoptr (GPtrArray) record_stores =
      g_object_steal_data (G_OBJECT (toasts), "unsaved-record-stores");
  TrcSession *session = trc_window_get_session (TRC_WINDOW (gtk_widget_get_root (toasts)));

  trc_rescue_notes (toasts, session, record_stores, file);
}

static GPtrArray *
list_note_record_stores (const GPtrArray *record_stores)
{
  GPtrArray *found = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < record_stores->len; i++)
    if (trc_record_store_get_kind (record_stores->pdata[i]) == &trc_note_kind)
      g_ptr_array_add (found, g_object_ref (record_stores->pdata[i]));

  return found;
}

static void
ask_where_to_rescue (TrcClosing *self)
{
  g_auto (Stakes) stakes = find_stakes (self);
  GtkWidget *toasts = GTK_WIDGET (trc_tab_get_toasts (trc_window_get_tab (self->window)));

  g_object_set_data_full (G_OBJECT (toasts), "unsaved-record-stores",
                          list_note_record_stores (stakes.failed),
                          (GDestroyNotify) g_ptr_array_unref);
  /* Translators: the name of a file; keep its ending. */
  trc_compat_choose_save_file (toasts, _ ("Export Notes"), _ ("unsaved.notes"), rescue_chosen_cb);
}

static void
response_cb (TrcClosing *self, const char *response)
{
  if (g_str_equal (response, "export") && trc_window_get_tab (self->window) != NULL)
    ask_where_to_rescue (self);

  finish (self, g_str_equal (response, "close"));
}

static void
add_sentence (GString *body, char *sentence)
{
  g_autofree char *valid = g_utf8_make_valid (sentence, -1);
  g_autofree char *line = trc_text_to_line (valid, MAX_CHARS);

  g_string_append_printf (body, body->len > 0 ? "\n\n%s" : "%s", line);
  g_free (sentence);
}

static char *
describe (const Stakes *stakes)
{
  GString *body = g_string_new (NULL);

  for (guint i = 0; i < stakes->failed->len; i++)
    {
      const char *failure = trc_record_store_get_failure (stakes->failed->pdata[i]);

      if (failure != NULL && strstr (body->str, failure) == NULL)
        add_sentence (body, g_strdup (failure));
    }

  for (guint i = 0; i < stakes->exports->len; i++)
    add_sentence (body, g_strdup_printf (_ ("“%s” is still being written."),
                                         trc_running_export_get_name (stakes->exports->pdata[i])));

  if (stakes->saving->len > 0)
    add_sentence (body, g_strdup (_ ("Your changes are still being saved.")));

  add_sentence (body, g_strdup (stakes->failed->len > 0
                                    ? _ ("What is not saved will be lost.")
                                    : _ ("If you wait, Tracery goes on as soon as that is done.")));
  return g_string_free (body, FALSE);
}

static void
ask (TrcClosing *self, const Stakes *stakes)
{
  g_autoptr (GPtrArray) of_notes = list_note_record_stores (stakes->failed);
  g_autofree char *body = describe (stakes);
  gboolean quits = G_IS_APPLICATION (self->subject), is_new = self->dialog == NULL;

  if (is_new)
    {
      self->dialog = g_object_ref (
          ADW_MESSAGE_DIALOG (adw_message_dialog_new (GTK_WINDOW (self->window), NULL, NULL)));
      adw_message_dialog_add_responses (self->dialog, "cancel", _ ("_Cancel"), "close",
                                        quits ? _ ("_Quit Anyway") : _ ("Close _Anyway"), NULL);
      adw_message_dialog_set_response_appearance (self->dialog, "close", ADW_RESPONSE_DESTRUCTIVE);
      adw_message_dialog_set_default_response (self->dialog, "cancel");
      adw_message_dialog_set_close_response (self->dialog, "cancel");
      g_signal_connect_object (self->dialog, "response", G_CALLBACK (response_cb), self,
                               G_CONNECT_SWAPPED);
    }

  if (of_notes->len > 0 && !adw_message_dialog_has_response (self->dialog, "export"))
    {
      adw_message_dialog_add_response (self->dialog, "export", _ ("_Export Notes…"));
      adw_message_dialog_set_response_appearance (self->dialog, "export", ADW_RESPONSE_SUGGESTED);
    }

  adw_message_dialog_set_heading (
      self->dialog, stakes->failed->len > 0
                        ? (quits ? _ ("Quit Without Saving?") : _ ("Close Without Saving?"))
                        : (quits ? _ ("Quit While Saving?") : _ ("Close While Saving?")));
  adw_message_dialog_set_body (self->dialog, body);
  if (is_new)
    gtk_window_present (GTK_WINDOW (self->dialog));
}

static void review (TrcClosing *self);

static void
review_cb (gpointer user_data)
{
  TRC_CLOSING (user_data)->review_source = 0;
  review (user_data);
}

/* Not at once, since what has ended may be in the midst of saying so. */
static void
queue_review (TrcClosing *self)
{
  if (self->review_source == 0)
    self->review_source = g_idle_add_once (review_cb, self);
}

static void
export_ended_cb (TrcClosing *self, TrcRunningExport *export)
{
  self->has_news |= !trc_running_export_has_succeeded (export);
  queue_review (self);
}

static void
watch (TrcClosing *self, const GPtrArray *objects, const char *signal, GCallback callback)
{
  for (guint i = 0; i < objects->len; i++)
    if (!g_ptr_array_find (self->watched, objects->pdata[i], NULL))
      {
        g_ptr_array_add (self->watched, g_object_ref (objects->pdata[i]));
        g_signal_connect_object (objects->pdata[i], signal, callback, self, G_CONNECT_SWAPPED);
      }
}

static void
review (TrcClosing *self)
{
  g_auto (Stakes) stakes = find_stakes (self);
  gboolean is_busy = stakes.exports->len > 0 || stakes.saving->len > 0;

  if (self->has_news || (!is_busy && stakes.failed->len == 0))
    {
      finish (self, !self->has_news);
      return;
    }

  watch (self, stakes.exports, "ended", G_CALLBACK (export_ended_cb));
  watch (self, stakes.saving, "changed", G_CALLBACK (queue_review));
  if (!is_busy || self->patience_source == 0)
    ask (self, &stakes);
}

static void
patience_ended_cb (gpointer user_data)
{
  TRC_CLOSING (user_data)->patience_source = 0;
  review (user_data);
}

static void
trc_closing_dispose (GObject *object)
{
  TrcClosing *self = TRC_CLOSING (object);

  g_clear_handle_id (&self->review_source, g_source_remove);
  g_clear_handle_id (&self->patience_source, g_source_remove);
  if (self->dialog != NULL)
    {
      /* While it answers, it may outlast the window. */
      g_signal_handlers_disconnect_by_data (self->dialog, self);
      gtk_window_set_transient_for (GTK_WINDOW (self->dialog), NULL);
      gtk_window_destroy (GTK_WINDOW (self->dialog));
    }

  g_clear_object (&self->dialog);
  g_clear_pointer (&self->watched, g_ptr_array_unref);
  g_clear_object (&self->subject);

  G_OBJECT_CLASS (trc_closing_parent_class)->dispose (object);
}

static void
trc_closing_class_init (TrcClosingClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_closing_dispose;
}

static void
trc_closing_init (TrcClosing *self)
{
  self->watched = g_ptr_array_new_with_free_func (g_object_unref);
}

void
trc_confirm_closing (TrcWindow *window, gpointer subject, TrcClosingFunc func)
{
  TrcClosing *self = g_object_get_data (G_OBJECT (window), "closing");
  g_autoptr (GPtrArray) tabs = NULL;

  if (self != NULL)
    refuse (self);

  self = g_object_new (TRC_TYPE_CLOSING, NULL);
  self->window = window;
  self->subject = g_object_ref (subject);
  self->func = func;
  self->patience_source = g_timeout_add_once (PATIENCE_MS, patience_ended_cb, self);
  g_object_set_data_full (G_OBJECT (window), "closing", self, g_object_unref);
  g_signal_connect_object (window, "unmap", G_CALLBACK (refuse), self, G_CONNECT_SWAPPED);

  tabs = list_tabs (self, TRUE);
  for (guint i = 0; i < tabs->len; i++)
    trc_tab_save (tabs->pdata[i]);

  review (self);
}
