#include "ui/calls/trc-functions-view.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/statistics/trc-report-table.h"
#include "ui/trc-work.h"

#define MAX_CHARS 200

/* In pixels. */
#define DETAILS_WIDTH 300
#define NARROW_LIST_HEIGHT 110

struct _TrcFunctionsView
{
  GtkBox parent_instance;

  TrcReportTable *table;
  GtkWidget *details;
  GtkLabel *name_label;
  GtkLabel *place_label;
  GtkOrientable *calls_box;
  TrcReportTable *callers_table;
  TrcReportTable *callees_table;

  GCancellable *summing;
};

static guint activated_signal;

G_DEFINE_FINAL_TYPE (TrcFunctionsView, trc_functions_view, GTK_TYPE_BOX)

typedef struct
{
  TrcFunctions *list;
  const TrcFunction *function;
  TrcReport *callers;
  TrcReport *callees;
} Job;

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->callers = trc_report_calls (job->function, TRC_CALLERS);
  job->callees = trc_report_calls (job->function, TRC_CALLEES);
}

static void
set_line (GtkLabel *label, const char *text)
{
  g_autofree char *line = trc_text_to_line (text != NULL ? text : "", MAX_CHARS);

  gtk_label_set_text (label, line);
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcFunctionsView *self = owner;
  const Job *job = data;
  g_autofree char *place =
      trc_flame_node_dup_place (&job->list->flame->nodes[job->function->heaviest]);

  set_line (self->name_label, job->function->name);
  set_line (self->place_label, place);
  trc_report_table_show (self->callers_table, job->callers, _ ("No callers"));
  trc_report_table_show (self->callees_table, job->callees, _ ("No callees"));
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->callers, trc_report_unref);
  g_clear_pointer (&job->callees, trc_report_unref);
  trc_functions_unref (job->list);
  g_free (job);
}

static void
function_chosen_cb (TrcFunctionsView *self)
{
  static const TrcWork work = { "Sum calls", run_job, finish_job, free_job };
  const TrcFunction *function = trc_report_table_get_line (self->table);

  if (function != NULL)
    {
      trc_work_start (
          &work, &self->summing, self,
          g_memdup2 (&(Job){ trc_functions_ref (function->list), function }, sizeof (Job)));
      return;
    }

  trc_work_cancel (&self->summing);
  set_line (self->name_label, NULL);
  set_line (self->place_label, NULL);
  trc_report_table_show (self->callers_table, NULL, "");
  trc_report_table_show (self->callees_table, NULL, "");
}

static void
function_activated_cb (TrcFunctionsView *self)
{
  g_signal_emit (self, activated_signal, 0);
}

static void
call_activated_cb (TrcFunctionsView *self, TrcReportTable *table)
{
  const TrcFunction *function = trc_report_table_get_line (table);

  if (function == NULL)
    return;

  /* The row that has the focus is about to go, at which GTK 4.8 would warn. */
  gtk_root_set_focus (gtk_widget_get_root (GTK_WIDGET (self)), NULL);
  trc_report_table_choose (self->table, function->name, TRUE);
}

static void
trc_functions_view_dispose (GObject *object)
{
  trc_work_cancel (&TRC_FUNCTIONS_VIEW (object)->summing);

  G_OBJECT_CLASS (trc_functions_view_parent_class)->dispose (object);
}

static void
trc_functions_view_class_init (TrcFunctionsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_functions_view_dispose;

  activated_signal = g_signal_new ("activated", TRC_TYPE_FUNCTIONS_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (TRC_TYPE_REPORT_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/calls/trc-functions-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcFunctionsView, table);
  gtk_widget_class_bind_template_child (widget_class, TrcFunctionsView, details);
  gtk_widget_class_bind_template_child (widget_class, TrcFunctionsView, name_label);
  gtk_widget_class_bind_template_child (widget_class, TrcFunctionsView, place_label);
  gtk_widget_class_bind_template_child (widget_class, TrcFunctionsView, calls_box);
  gtk_widget_class_bind_template_child (widget_class, TrcFunctionsView, callers_table);
  gtk_widget_class_bind_template_child (widget_class, TrcFunctionsView, callees_table);
  gtk_widget_class_bind_template_callback (widget_class, function_chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, function_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, call_activated_cb);
}

static void
trc_functions_view_init (TrcFunctionsView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  trc_functions_view_set_narrow (self, FALSE);
  trc_report_table_set_label (self->table, _ ("Functions"));
  trc_report_table_set_label (self->callers_table, _ ("Callers"));
  trc_report_table_set_label (self->callees_table, _ ("Callees"));
  trc_report_table_start_unchosen (self->callers_table);
  trc_report_table_start_unchosen (self->callees_table);
}

void
trc_functions_view_show (TrcFunctionsView *self, TrcReport *functions, gboolean keeps_place)
{
  trc_report_table_show (self->table, functions, "");
  if (keeps_place)
    trc_report_table_keep_place (self->table);
  gtk_widget_set_visible (self->details, functions != NULL && functions->lines->len > 0);
}

void
trc_functions_view_choose (TrcFunctionsView *self, const char *name)
{
  trc_report_table_choose (self->table, name, FALSE);
}

const char *
trc_functions_view_get_chosen (TrcFunctionsView *self)
{
  const TrcFunction *function = trc_report_table_get_line (self->table);

  return function != NULL ? function->name : NULL;
}

void
trc_functions_view_set_narrow (TrcFunctionsView *self, gboolean is_narrow)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), is_narrow ? GTK_ORIENTATION_VERTICAL
                                                                   : GTK_ORIENTATION_HORIZONTAL);
  gtk_orientable_set_orientation (self->calls_box, is_narrow ? GTK_ORIENTATION_HORIZONTAL
                                                             : GTK_ORIENTATION_VERTICAL);
  gtk_widget_set_size_request (self->details, is_narrow ? -1 : DETAILS_WIDTH, -1);
  gtk_widget_set_size_request (GTK_WIDGET (self->table), -1, is_narrow ? NARROW_LIST_HEIGHT : -1);
}
