#include "ui/events/trc-files-view.h"

#include <glib/gi18n.h>

#include "analysis/events/trc-embedded-files.h"
#include "base/trc-text.h"
#include "ui/events/trc-name-list.h"
#include "ui/export/trc-save.h"
#include "ui/trc-compat.h"
#include "ui/trc-work.h"

#define MAX_NAME_CHARS 60

struct _TrcFilesView
{
  TrcPage parent_instance;

  GtkWidget *content;
  GtkTextView *text_view;
  GtkLabel *empty_label;
  GtkLabel *note_label;

  TrcSession *session;
  TrcIndexList *rows;
  GPtrArray *files;
  guint chosen;
  TrcFileContents *contents;
  GCancellable *listing;
  GCancellable *reading;
};

G_DEFINE_FINAL_TYPE (TrcFilesView, trc_files_view, TRC_TYPE_PAGE)

/* It lists the files, or reads one of them. */
typedef struct
{
  TrcModel *model;
  GPtrArray *files;
  guint index;
  TrcFileContents *contents;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->contents, trc_file_contents_free);
  g_clear_pointer (&job->files, g_ptr_array_unref);
  trc_model_unref (job->model);
  g_free (job);
}

static void
start_job (TrcFilesView *self, const TrcWork *work, GCancellable **slot, Job job)
{
  job.model = trc_model_ref (trc_session_get_model (self->session));
  trc_work_start (work, slot, self, g_memdup2 (&job, sizeof job));
}

static char *
describe_limits (const TrcFileContents *contents)
{
  static const char *const states[] = {
    [TRC_CONTENTS_CUT] = N_ ("The trace holds only the beginning of this file."),
    [TRC_CONTENTS_DAMAGED] = N_ ("This file is damaged, and could be unpacked only in part."),
    [TRC_CONTENTS_TOO_LARGE] = N_ ("This file is too large to be read whole."),
  };
  GString *text = g_string_new (states[contents->state] != NULL ? _ (states[contents->state]) : "");
  g_autofree char *size = g_format_size (TRC_MAX_SHOWN_SIZE);

  if (contents->is_shortened)
    {
      g_string_append (text, text->len > 0 ? " " : "");
      /* Translators: %s is a size, such as "1.0 MB". */
      g_string_append_printf (text, _ ("Only the first %s is shown."), size);
    }

  return g_string_free (text, FALSE);
}

static void
run_reading (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->contents =
      trc_embedded_file_read (job->files->pdata[job->index], job->model->marks.store, cancellable);
}

static void
finish_reading (gpointer owner, gpointer data)
{
  TrcFilesView *self = owner;
  TrcFileContents *contents = g_steal_pointer (&((Job *) data)->contents);
  g_autoptr (GtkTextBuffer) buffer =
      g_object_new (GTK_TYPE_TEXT_BUFFER, "enable-undo", FALSE, NULL);
  g_autofree char *note = describe_limits (contents);
  GtkTextIter start;

  trc_work_clear (&self->contents, trc_file_contents_free);
  self->contents = contents;

  gtk_text_buffer_set_text (buffer, contents->text != NULL ? contents->text : "", -1);
  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_place_cursor (buffer, &start);
  gtk_text_view_set_buffer (self->text_view, buffer);
  gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->text_view)), 0);

  gtk_label_set_text (self->empty_label, contents->text == NULL    ? _ ("This file is not text")
                                         : *contents->text == '\0' ? _ ("This file is empty")
                                                                   : "");
  gtk_label_set_text (self->note_label, note);
  gtk_widget_set_visible (GTK_WIDGET (self->note_label), *note != '\0');
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "files.save", contents->bytes != NULL);
}

static void
choose (TrcFilesView *self, guint index)
{
  static const TrcWork work = { "Read embedded file", run_reading, finish_reading, free_job };

  self->chosen = index;
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "files.save", FALSE);
  start_job (self, &work, &self->reading,
             (Job){ .files = g_ptr_array_ref (self->files), .index = index });
}

static void
chosen_cb (TrcFilesView *self)
{
  guint32 index;

  if (trc_index_list_lookup_selected (self->rows, &index))
    choose (self, index);
}

static void
filled_cb (TrcFilesView *self)
{
  trc_index_list_select (self->rows, self->chosen);
}

static void
run_listing (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->files = trc_list_embedded_files (job->model, cancellable);
}

/* In a trace that grows, the chosen file stays, and is read again only if it has grown. */
static void
finish_listing (gpointer owner, gpointer data)
{
  TrcFilesView *self = owner;
  GPtrArray *earlier = self->files, *files = ((Job *) data)->files;
  const TrcEmbeddedFile *shown =
      earlier != NULL && earlier->len > 0 ? earlier->pdata[self->chosen] : NULL;
  g_autofree char *count = trc_format_count (files->len);

  self->files = files;
  ((Job *) data)->files = earlier;

  self->chosen = 0;
  for (guint i = 0; i < files->len && shown != NULL; i++)
    if (g_str_equal (((TrcEmbeddedFile *) files->pdata[i])->path, shown->path))
      self->chosen = i;

  trc_index_list_update (self->rows, NULL, files->len);
  trc_page_take_summary (TRC_PAGE (self),
                         g_strdup_printf (ngettext ("%s file", "%s files", files->len), count));
  if (files->len > 0 &&
      (shown == NULL || shown->size != ((TrcEmbeddedFile *) files->pdata[self->chosen])->size))
    choose (self, self->chosen);
}

static void
trc_files_view_update (TrcPage *page)
{
  static const TrcWork work = { "List embedded files", run_listing, finish_listing, free_job };
  TrcFilesView *self = TRC_FILES_VIEW (page);

  if (trc_page_begin_update (page))
    start_job (self, &work, &self->listing, (Job){ 0 });
}

static void
destination_chosen_cb (GtkWidget *widget, GFile *file)
{
  GBytes *bytes = g_object_steal_data (G_OBJECT (widget), "bytes-to-save");

  if (bytes != NULL)
    trc_save_export (widget, TRC_FILES_VIEW (widget)->session, file, bytes,
                     _ ("Could Not Save File"));
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const TrcFileContents *contents = TRC_FILES_VIEW (widget)->contents;
  g_autofree char *name = trc_text_to_line (contents->name, MAX_NAME_CHARS);

  g_object_set_data_full (G_OBJECT (widget), "bytes-to-save", g_bytes_ref (contents->bytes),
                          (GDestroyNotify) g_bytes_unref);
  trc_compat_choose_save_file (widget, _ ("Save Embedded File"), name, destination_chosen_cb);
}

static char *
dup_path (gpointer self, guint32 index)
{
  return g_strdup (((TrcEmbeddedFile *) TRC_FILES_VIEW (self)->files->pdata[index])->path);
}

static char *
dup_size (gpointer self, guint32 index)
{
  return g_format_size (((TrcEmbeddedFile *) TRC_FILES_VIEW (self)->files->pdata[index])->size);
}

static void
trc_files_view_dispose (GObject *object)
{
  TrcFilesView *self = TRC_FILES_VIEW (object);

  trc_work_cancel (&self->listing);
  trc_work_cancel (&self->reading);
  g_clear_pointer (&self->rows, trc_index_list_detach);
  trc_work_clear (&self->files, g_ptr_array_unref);
  trc_work_clear (&self->contents, trc_file_contents_free);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_files_view_parent_class)->dispose (object);
}

static void
trc_files_view_class_init (TrcFilesViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_files_view_dispose;
  TRC_PAGE_CLASS (klass)->update = trc_files_view_update;

  gtk_widget_class_set_css_name (widget_class, "filesview");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/events/trc-files-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcFilesView, content);
  gtk_widget_class_bind_template_child (widget_class, TrcFilesView, text_view);
  gtk_widget_class_bind_template_child (widget_class, TrcFilesView, empty_label);
  gtk_widget_class_bind_template_child (widget_class, TrcFilesView, note_label);
  gtk_widget_class_install_action (widget_class, "files.save", NULL, save_cb);
}

static void
trc_files_view_init (TrcFilesView *self)
{
  static const TrcNameListKind kind = { N_ ("File"), N_ ("Size"), 240, dup_path, dup_size };

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "files.save", FALSE);
  gtk_widget_set_direction (GTK_WIDGET (self->text_view), GTK_TEXT_DIR_LTR);

  adw_bin_set_child (ADW_BIN (self), trc_name_list_new (&kind, self, self->content, &self->rows));
  g_signal_connect_swapped (self->rows, "chosen", G_CALLBACK (chosen_cb), self);
  g_signal_connect_swapped (self->rows, "filled", G_CALLBACK (filled_cb), self);
}

GtkWidget *
trc_files_view_new (TrcSession *session)
{
  TrcFilesView *self = g_object_new (TRC_TYPE_FILES_VIEW, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "catch-up", G_CALLBACK (trc_files_view_update), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
