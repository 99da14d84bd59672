#include "ui/search/trc-search-bar.h"

#include <glib/gi18n.h>

#include "analysis/filter/trc-hits.h"
#include "base/trc-text.h"
#include "ui/search/trc-filter-entry.h"
#include "ui/trc-compat.h"
#include "ui/trc-work.h"

struct _TrcSearchBar
{
  AdwBin parent_instance;

  TrcFilterEntry *entry;
  GtkLabel *count_label;
  GtkLabel *complaint_label;

  TrcSession *session;
  GCancellable *listing;
  int waiting_step;
};

G_DEFINE_FINAL_TYPE (TrcSearchBar, trc_search_bar, ADW_TYPE_BIN)

typedef struct
{
  TrcModel *model;
  TrcMatches *sought;
  TrcSelection selection; /* The search goes over all time, whatever its range. */
  GArray *hits;
} Job;

static gboolean
find_selected (TrcSearchBar *self, const GArray *hits, guint *index)
{
  const TrcMark *mark = trc_session_get_mark (self->session);

  return mark != NULL &&
         trc_hits_find_mark (hits, trc_session_get_model (self->session), mark->id, index);
}

static char *
describe_count (TrcSearchBar *self, const GArray *hits)
{
  g_autofree char *total = trc_format_count (hits->len);
  g_autofree char *place = NULL;
  guint index;

  if (hits->len == 0)
    /* Translators: the filter hides every match, if there is any. */
    return g_strdup (trc_session_get_matches (self->session) != NULL ? _ ("None in the filter")
                     : trc_session_get_selection (self->session)->rows != NULL
                         ? _ ("None on these rows")
                         : _ ("No matches"));
  if (!find_selected (self, hits, &index))
    return g_strdup_printf (ngettext ("%s match", "%s matches", hits->len), total);

  place = trc_format_count ((guint64) index + 1);
  /* Translators: which match is selected, as in "3 of 12". */
  return g_strdup_printf (_ ("%s of %s"), place, total);
}

static void
show_count (TrcSearchBar *self)
{
  const GArray *hits = trc_session_get_hits (self->session);
  g_autofree char *count = hits != NULL ? describe_count (self, hits) : NULL;

  gtk_label_set_text (self->count_label, count != NULL ? count : "");
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "search.next", hits != NULL && hits->len > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "search.previous",
                                 hits != NULL && hits->len > 0);
}

/* From the selected mark if that is in sight, else from the edge of the view. */
static guint
find_next (TrcSearchBar *self, const GArray *hits, int step)
{
  const TrcModel *model = trc_session_get_model (self->session);
  const TrcMark *mark = trc_session_get_mark (self->session);
  TrcRange view = trc_view_to_range (trc_session_get_view (self->session));
  guint index = 0;

  if (find_selected (self, hits, &index))
    index += step > 0;
  else if (mark == NULL || mark->time.end_ns < view.begin_ns || mark->time.begin_ns > view.end_ns)
    index = trc_hits_find_first (hits, model, step > 0 ? view.begin_ns : view.end_ns + 1);

  return step > 0 ? index % hits->len : (index > 0 ? index : hits->len) - 1;
}

void
trc_search_bar_step (TrcSearchBar *self, int step)
{
  const GArray *hits = trc_session_get_hits (self->session);

  self->waiting_step = 0;

  if (trc_filter_entry_is_pending (self->entry) || self->listing != NULL)
    self->waiting_step = step;
  else if (hits != NULL && hits->len > 0)
    trc_session_reveal_mark (self->session,
                             g_array_index (hits, TrcMarkId, find_next (self, hits, step)));
  else
    gtk_widget_error_bell (GTK_WIDGET (self));
}

static void
run (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->selection.range = TRC_RANGE_ALL;
  job->hits = trc_list_hits (job->model, job->sought, &job->selection, cancellable);
}

static void
finish (gpointer owner, gpointer data)
{
  TrcSearchBar *self = owner;

  trc_session_set_hits (self->session, ((Job *) data)->hits);
  if (self->waiting_step != 0)
    trc_search_bar_step (self, self->waiting_step);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->hits, g_array_unref);
  trc_selection_clear (&job->selection);
  trc_matches_unref (job->sought);
  trc_model_unref (job->model);
  g_free (job);
}

static void
list_hits (TrcSearchBar *self)
{
  static const TrcWork work = { "List hits", run, finish, free_job };
  TrcMatches *sought = trc_filter_entry_get_matches (self->entry);

  if (self->session == NULL)
    return;

  trc_work_cancel (&self->listing);
  if (sought == NULL || !gtk_widget_get_visible (GTK_WIDGET (self)))
    {
      self->waiting_step = 0;
      trc_session_set_hits (self->session, NULL);
      return;
    }

  trc_work_start (
      &work, &self->listing, self,
      g_memdup2 (&(Job){ trc_model_ref (trc_session_get_model (self->session)),
                         trc_matches_ref (sought),
                         trc_selection_copy (trc_session_get_selection (self->session)) },
                 sizeof (Job)));
}

static void
text_changed_cb (TrcSearchBar *self)
{
  self->waiting_step = 0;
}

static void
activate_cb (TrcSearchBar *self)
{
  trc_search_bar_step (self, 1);
}

static void
step_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  trc_search_bar_step (TRC_SEARCH_BAR (widget), g_str_equal (action, "search.next") ? 1 : -1);
}

static gboolean
step_back_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  trc_search_bar_step (TRC_SEARCH_BAR (widget), -1);
  return TRUE;
}

static gboolean
close_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  gtk_widget_set_visible (widget, FALSE);
  return TRUE;
}

static gboolean
trc_search_bar_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (TRC_SEARCH_BAR (widget)->entry));
}

static void
trc_search_bar_dispose (GObject *object)
{
  TrcSearchBar *self = TRC_SEARCH_BAR (object);

  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (self->session, self);
  trc_work_cancel (&self->listing);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_search_bar_parent_class)->dispose (object);
}

static void
trc_search_bar_class_init (TrcSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_search_bar_dispose;
  widget_class->focus = trc_compat_focus_child;
  widget_class->grab_focus = trc_search_bar_grab_focus;

  g_type_ensure (TRC_TYPE_FILTER_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/search/trc-search-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcSearchBar, entry);
  gtk_widget_class_bind_template_child (widget_class, TrcSearchBar, count_label);
  gtk_widget_class_bind_template_child (widget_class, TrcSearchBar, complaint_label);
  gtk_widget_class_bind_template_callback (widget_class, list_hits);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
  gtk_widget_class_bind_template_callback (widget_class, text_changed_cb);

  gtk_widget_class_install_action (widget_class, "search.next", NULL, step_cb);
  gtk_widget_class_install_action (widget_class, "search.previous", NULL, step_cb);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, step_back_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_KP_Enter, GDK_SHIFT_MASK, step_back_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, close_cb, NULL);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_SEARCH);
}

static void
trc_search_bar_init (TrcSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
trc_search_bar_set_session (TrcSearchBar *self, TrcSession *session)
{
  self->session = g_object_ref (session);
  trc_filter_entry_set_up (self->entry, trc_session_get_model (session), FALSE,
                           self->complaint_label);

  g_signal_connect (self, "notify::visible", G_CALLBACK (list_hits), NULL);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (list_hits), self);
  g_signal_connect_swapped (session, "catch-up", G_CALLBACK (list_hits), self);
  g_signal_connect_swapped (session, "hits-changed", G_CALLBACK (show_count), self);
  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (show_count), self);
  show_count (self);
}
