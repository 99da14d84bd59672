#include "ui/search/trc-filter-entry.h"

#include <glib/gi18n.h>

#include "analysis/filter/trc-filter.h"
#include "base/trc-text.h"
#include "ui/trc-compat.h"
#include "ui/trc-work.h"

#define TYPING_PAUSE_MS 250

/* Also how long the work may take before its progress is shown at all. */
#define PROGRESS_INTERVAL_MS 120
#define MAX_CHARS 300

typedef struct
{
  TrcModel *model;
  char *text;
  gboolean wants_lanes;
  TrcProgress progress;

  TrcMatches *matches;
  TrcFilterPlace mistake;
  GError *error;
} Job;

struct _TrcFilterEntry
{
  GtkEntry parent_instance;

  TrcModel *model;
  gboolean wants_lanes;
  GtkLabel *complaint_label;

  char *applied_text;
  TrcMatches *matches;

  guint pause_source;
  guint progress_source;
  GCancellable *work;
  Job *job; /* Only while there is work. */
};

static guint matched_signal;

G_DEFINE_FINAL_TYPE (TrcFilterEntry, trc_filter_entry, GTK_TYPE_ENTRY)

static const char *
get_text (TrcFilterEntry *self)
{
  return gtk_editable_get_text (GTK_EDITABLE (self));
}

static void
show_icon (TrcFilterEntry *self, const char *name, const char *tooltip)
{
  gtk_entry_set_icon_from_icon_name (GTK_ENTRY (self), GTK_ENTRY_ICON_SECONDARY, name);
  if (name != NULL)
    gtk_entry_set_icon_tooltip_text (GTK_ENTRY (self), GTK_ENTRY_ICON_SECONDARY, tooltip);
}

static void
stop (TrcFilterEntry *self)
{
  trc_work_cancel (&self->work);
  g_clear_handle_id (&self->pause_source, g_source_remove);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  if (gtk_entry_get_progress_fraction (GTK_ENTRY (self)) > 0)
    gtk_entry_set_progress_fraction (GTK_ENTRY (self), 0);
  show_icon (self, *get_text (self) != '\0' ? "edit-clear-symbolic" : NULL,
             C_ ("empty an entry", "Clear"));
}

static void
complain (TrcFilterEntry *self, const char *complaint)
{
  g_autofree char *line = trc_text_to_line (complaint, MAX_CHARS);

  gtk_label_set_text (self->complaint_label, line);
  gtk_widget_set_visible (GTK_WIDGET (self->complaint_label), *line != '\0');
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, line,
                                  -1);
}

static void
unmark (TrcFilterEntry *self)
{
  g_autoptr (PangoAttrList) none = pango_attr_list_new ();

  gtk_entry_set_attributes (GTK_ENTRY (self), none);
}

static void
mark (TrcFilterEntry *self, TrcFilterPlace place)
{
  GdkRGBA red = trc_compat_get_named_color (GTK_WIDGET (self), "error_color");
  guint16 r = (guint16) (red.red * G_MAXUINT16), g = (guint16) (red.green * G_MAXUINT16),
          b = (guint16) (red.blue * G_MAXUINT16);
  g_autoptr (PangoAttrList) list = pango_attr_list_new ();
  const char *text = get_text (self);
  PangoAttribute *attributes[] = {
    pango_attr_foreground_new (r, g, b),
    pango_attr_background_new (r, g, b),
    pango_attr_background_alpha_new (G_MAXUINT16 / 6),
    pango_attr_underline_new (PANGO_UNDERLINE_ERROR),
  };

  /* What is missing at the end cannot be marked, so what comes before it is. */
  if (place.begin == place.end && place.begin > 0)
    place.begin = (gsize) (g_utf8_prev_char (text + place.begin) - text);

  for (gsize i = 0; i < G_N_ELEMENTS (attributes); i++)
    {
      attributes[i]->start_index = (guint) place.begin;
      attributes[i]->end_index = (guint) place.end;
      pango_attr_list_insert (list, attributes[i]);
    }

  gtk_entry_set_attributes (GTK_ENTRY (self), list);
}

static void
run (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (TrcFilter) filter = trc_filter_parse (job->text, &job->mistake, &job->error);

  if (filter == NULL || trc_filter_is_blank (filter))
    return;

  job->matches = trc_filter_apply (filter, job->model, TRC_FILTER_ALL, &job->progress, cancellable,
                                   &job->mistake, &job->error);
  if (job->matches != NULL && job->wants_lanes)
    trc_matches_add_lanes (job->matches, job->model, cancellable);
}

static void
finish (gpointer owner, gpointer data)
{
  TrcFilterEntry *self = owner;
  Job *job = data;
  TrcMatches *old = self->matches;

  stop (self);
  complain (self, job->error != NULL ? job->error->message : "");
  if (job->error != NULL)
    {
      mark (self, job->mistake);
      return;
    }

  /* The job takes the old matches away with it, to be freed on a worker. */
  self->matches = job->matches;
  job->matches = old;
  g_free (self->applied_text);
  self->applied_text = g_steal_pointer (&job->text);
  g_signal_emit (self, matched_signal, 0);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  trc_matches_unref (job->matches);
  trc_model_unref (job->model);
  g_clear_error (&job->error);
  g_free (job->text);
  g_free (job);
}

static gboolean
show_progress_cb (gpointer user_data)
{
  TrcFilterEntry *self = user_data;
  double total = (double) self->job->progress.total, done = (double) self->job->progress.done;

  gtk_entry_set_progress_fraction (GTK_ENTRY (self), CLAMP (done / MAX (total, 1), 0.02, 1));
  show_icon (self, "process-stop-symbolic", _ ("Cancel"));
  return G_SOURCE_CONTINUE;
}

static void
apply (TrcFilterEntry *self)
{
  static const TrcWork work = { "Filter", run, finish, free_job };

  stop (self);
  if (g_str_equal (get_text (self), self->applied_text))
    {
      complain (self, "");
      return;
    }

  self->job = g_new0 (Job, 1);
  self->job->model = trc_model_ref (self->model);
  self->job->text = g_strdup (get_text (self));
  self->job->wants_lanes = self->wants_lanes;
  self->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress_cb, self);
  trc_work_start (&work, &self->work, self, self->job);
}

static void
paused_cb (gpointer user_data)
{
  TrcFilterEntry *self = user_data;

  self->pause_source = 0;
  apply (self);
}

static void
changed_cb (TrcFilterEntry *self)
{
  stop (self);
  unmark (self);
  self->pause_source = g_timeout_add_once (TYPING_PAUSE_MS, paused_cb, self);
}

static void
activate_cb (TrcFilterEntry *self)
{
  if (self->work == NULL)
    apply (self);
}

/* Only work that is seen to go on can be cancelled; otherwise the key or click is for more. */
static gboolean
cancel_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TrcFilterEntry *self = TRC_FILTER_ENTRY (widget);

  if (gtk_entry_get_progress_fraction (GTK_ENTRY (self)) == 0)
    return FALSE;

  stop (self);
  complain (self, _ ("Cancelled, so the last result stays. Press Enter to try again"));
  return TRUE;
}

static void
icon_released_cb (TrcFilterEntry *self, GtkEntryIconPosition position)
{
  if (position == GTK_ENTRY_ICON_SECONDARY && !cancel_cb (GTK_WIDGET (self), NULL, NULL))
    trc_filter_entry_apply_text (self, "");
}

static void
trc_filter_entry_dispose (GObject *object)
{
  TrcFilterEntry *self = TRC_FILTER_ENTRY (object);

  g_signal_handlers_disconnect_by_func (self, changed_cb, NULL);
  trc_work_cancel (&self->work);
  g_clear_handle_id (&self->pause_source, g_source_remove);
  g_clear_handle_id (&self->progress_source, g_source_remove);
  trc_work_clear (&self->matches, trc_matches_unref);
  g_clear_pointer (&self->applied_text, g_free);
  g_clear_object (&self->complaint_label);

  trc_work_clear (&self->model, trc_model_unref);

  G_OBJECT_CLASS (trc_filter_entry_parent_class)->dispose (object);
}

static void
trc_filter_entry_class_init (TrcFilterEntryClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_filter_entry_dispose;

  matched_signal = g_signal_new ("matched", TRC_TYPE_FILTER_ENTRY, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  gtk_widget_class_add_binding (GTK_WIDGET_CLASS (klass), GDK_KEY_Escape, 0, cancel_cb, NULL);
}

static void
trc_filter_entry_init (TrcFilterEntry *self)
{
  self->applied_text = g_strdup ("");
  gtk_entry_set_input_hints (GTK_ENTRY (self),
                             GTK_INPUT_HINT_NO_SPELLCHECK | GTK_INPUT_HINT_NO_EMOJI);

  g_signal_connect (self, "changed", G_CALLBACK (changed_cb), NULL);
  g_signal_connect (self, "activate", G_CALLBACK (activate_cb), NULL);
  g_signal_connect (self, "icon-release", G_CALLBACK (icon_released_cb), NULL);
}

void
trc_filter_entry_set_up (TrcFilterEntry *self,
                         TrcModel *model,
                         gboolean wants_lanes,
                         GtkLabel *complaint_label)
{
  self->model = trc_model_ref (model);
  self->wants_lanes = wants_lanes;
  self->complaint_label = g_object_ref (complaint_label);
}

void
trc_filter_entry_grow (TrcFilterEntry *self, TrcModel *model, TrcMatches *matches)
{
  g_return_if_fail (self->work == NULL);

  trc_work_clear (&self->model, trc_model_unref);
  trc_work_clear (&self->matches, trc_matches_unref);

  self->model = trc_model_ref (model);
  self->matches = trc_matches_ref (matches);
}

TrcMatches *
trc_filter_entry_get_matches (TrcFilterEntry *self)
{
  return self->matches;
}

gboolean
trc_filter_entry_is_pending (TrcFilterEntry *self)
{
  return self->work != NULL || self->pause_source != 0;
}

void
trc_filter_entry_apply_text (TrcFilterEntry *self, const char *text)
{
  gtk_editable_set_text (GTK_EDITABLE (self), text);
  gtk_editable_set_position (GTK_EDITABLE (self), -1);
  apply (self);
}

void
trc_filter_entry_narrow (TrcFilterEntry *self, const char *test)
{
  g_autofree char *text =
      trc_filter_write_both (self->work != NULL ? self->job->text : self->applied_text, test);

  trc_filter_entry_apply_text (self, text);
}
