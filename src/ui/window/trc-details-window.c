#include "ui/window/trc-details-window.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ir/trc-source.h"
#include "ui/inspector/trc-facts.h"
#include "ui/trc-work.h"
#include "ui/window/trc-choice-list.h"
#include "ui/window/trc-problem-bar.h"

#define MAX_TRACES 32u
#define MAX_LISTED 500u
#define MAX_CHARS 200

typedef void (*FillFunc) (GtkBox *box, const TrcTrace *trace);

static void
add_clocks (GtkBox *box, const TrcTrace *trace)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < MIN (trace->trace_class->stream_classes->len, MAX_LISTED); i++)
    {
      TrcClockClass *clock =
          ((TrcStreamClass *) trace->trace_class->stream_classes->pdata[i])->clock_class;

      if (clock == NULL || !g_hash_table_add (seen, clock))
        continue;

      trc_facts_add (box, _ ("Name"), clock->name != NULL ? clock->name : "");
      trc_facts_take (box, _ ("Frequency"),
                      trc_format_quantity ((double) clock->frequency_hz, "Hz"));
      /* Translators: the moment that a clock counts from. */
      trc_facts_add (box, _ ("Origin"),
                     clock->origin != NULL ? clock->origin : C_ ("time", "unknown"));
      if (trc_clock_class_take_snapshot (clock, 0).time_ns != TRC_TIME_NONE)
        trc_facts_take (box, _ ("Offset from origin"),
                        trc_format_time (trc_clock_class_take_snapshot (clock, 0).time_ns, 1));
    }
}

static void
add_environment (GtkBox *box, const TrcTrace *trace)
{
  trc_facts_add_attributes (box, &trace->environment);
  trc_facts_add_attributes (box, &trace->attributes);
  trc_facts_add_attributes (box, &trace->trace_class->base.attributes);
}

static void
add_streams (GtkBox *box, const TrcTrace *trace)
{
  for (guint i = 0; i < MIN (trace->streams->len, MAX_LISTED); i++)
    {
      const TrcStream *stream = trace->streams->pdata[i];
      GVariant *file = trc_attributes_lookup (&stream->attributes, "file");
      g_autofree char *id = g_strdup_printf ("%" G_GUINT64_FORMAT, stream->id);

      trc_facts_add (box, id, file != NULL ? g_variant_get_string (file, NULL) : trace->name);
    }

  trc_facts_add_rest (box, trace->streams->len, MAX_LISTED);
}

static char *
list_members (const TrcFieldClass *structure)
{
  GString *names = g_string_new (NULL);

  for (guint i = 0; structure != NULL && structure->members != NULL && i < structure->members->len;
       i++)
    g_string_append_printf (names, i > 0 ? ", %s" : "%s",
                            g_array_index (structure->members, TrcMemberClass, i).name);

  return g_string_free (names, FALSE);
}

static void
add_event_classes (GtkBox *box, const TrcTrace *trace)
{
  guint n_classes = 0;

  for (guint i = 0; i < trace->trace_class->stream_classes->len; i++)
    {
      const GPtrArray *classes =
          ((TrcStreamClass *) trace->trace_class->stream_classes->pdata[i])->event_classes;

      for (guint k = 0; k < classes->len && n_classes + k < MAX_LISTED; k++)
        {
          const TrcEventClass *event_class = classes->pdata[k];
          g_autofree char *members =
              list_members (trc_event_class_get_scope (event_class, TRC_SCOPE_PAYLOAD));

          trc_facts_add_text (box, event_class->name != NULL ? event_class->name : "", "fact");
          if (*members != '\0')
            trc_facts_add_text (box, members, "dim-label");
        }
      n_classes += classes->len;
    }

  trc_facts_add_rest (box, n_classes, MAX_LISTED);
}

static const struct
{
  const char *title;
  FillFunc fill;
} sections[] = {
  { N_ ("Environment"), add_environment },
  { N_ ("Clocks"), add_clocks },
  /* Translators: the files or channels that a trace has its events in. */
  { N_ ("Streams"), add_streams },
  { N_ ("Event Classes"), add_event_classes },
};

static void
fill_section_cb (GtkExpander *expander, GParamSpec *pspec, const TrcTrace *trace)
{
  GtkWidget *box;

  if (gtk_expander_get_child (expander) != NULL)
    return;

  box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  gtk_widget_add_css_class (box, "branch");
  sections[GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (expander), "section"))].fill (
      GTK_BOX (box), trace);
  gtk_expander_set_child (expander, box);
}

static void
add_trace (GtkBox *sheet, const TrcSource *source, gboolean is_open)
{
  GtkBox *card = trc_facts_add_card (sheet, source->trace->name);

  trc_facts_add (card, _ ("Format"), source->format->name);

  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      GtkWidget *expander = gtk_expander_new (_ (sections[i].title));

      g_object_set_data (G_OBJECT (expander), "section", GUINT_TO_POINTER (i));
      g_signal_connect (expander, "notify::expanded", G_CALLBACK (fill_section_cb), source->trace);
      gtk_expander_set_expanded (GTK_EXPANDER (expander), is_open && i < 2);
      gtk_box_append (card, expander);
    }
}

static TrcDocument *
get_document (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (gtk_widget_get_root (widget)), "document");
}

static void
apply_offset (TrcTab *tab, GtkWidget *row, gint64 offset_ns)
{
  trc_tab_set_offset (tab, GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (row), "part")),
                      offset_ns);
  gtk_window_close (GTK_WINDOW (gtk_widget_get_root (row)));
}

static void
offset_applied_cb (TrcTab *tab, GtkWidget *row)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (row))));
  g_autoptr (GError) error = NULL;
  gint64 offset_ns;

  if (trc_time_parse (g_strdelimit (text, ",", '.'), &offset_ns, &error))
    apply_offset (tab, row, offset_ns);
  else
    {
      gtk_widget_add_css_class (row, "error");
      gtk_widget_set_tooltip_text (row, error->message);
    }
}

static void
align_clicked_cb (TrcTab *tab, GtkWidget *button)
{
  GtkWidget *row = gtk_widget_get_ancestor (button, ADW_TYPE_ENTRY_ROW);

  apply_offset (
      tab, row,
      trc_document_get_aligning_offset (
          get_document (row), GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (row), "part"))));
}

static void
add_offsets (GtkBox *sheet, TrcTab *tab, TrcDocument *document)
{
  const GPtrArray *parts = trc_document_get_parts (document);
  GtkWidget *list =
      g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "margin-top", 9, NULL);

  trc_facts_add_heading (sheet, _ ("Offsets"));
  trc_facts_add_text (sheet,
                      trc_document_has_unrelated_clocks (document)
                          ? _ ("The clocks have no common origin. An offset, such as -1.5s, moves "
                               "a trace against the first.")
                          : _ ("The traces are aligned by their clocks. An offset, such as -1.5s, "
                               "moves one against the first."),
                      "dim-label");
  gtk_widget_add_css_class (list, "boxed-list");
  gtk_box_append (sheet, list);

  for (guint i = 1; i < parts->len; i++)
    {
      const TrcPart *part = parts->pdata[i];
      g_autofree char *line = trc_text_to_line (part->name, MAX_CHARS);
      g_autofree char *title = g_markup_escape_text (line, -1);
      g_autofree char *offset = trc_time_to_option (part->offset_ns);
      GtkWidget *row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", title, "text", offset, NULL);
      /* Translators: moves a trace so that it starts with the first one. */
      GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Start Together"), "valign",
                                        GTK_ALIGN_CENTER, NULL);

      adw_entry_row_set_show_apply_button (ADW_ENTRY_ROW (row), TRUE);
      adw_entry_row_add_suffix (ADW_ENTRY_ROW (row), button);
      g_object_set_data (G_OBJECT (row), "part", GUINT_TO_POINTER (i));
      g_signal_connect_object (row, "apply", G_CALLBACK (offset_applied_cb), tab,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (button, "clicked", G_CALLBACK (align_clicked_cb), tab,
                               G_CONNECT_SWAPPED);
      gtk_list_box_append (GTK_LIST_BOX (list), row);
    }
}

/* They may quote names from the trace. */
static char *
dup_inert_lines (const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    {
      g_autofree char *raw = *line;

      *line = trc_text_to_line (raw, G_MAXSIZE);
    }

  return g_strjoinv ("\n", lines);
}

static void
add_rules (GtkBox *sheet, const char *rules)
{
  g_autofree char *text = dup_inert_lines (rules);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "selectable", TRUE,
                                   "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  gtk_widget_add_css_class (label, "monospace");
  gtk_box_append (trc_facts_add_card (sheet, _ ("Your Rules")), label);
}

static void
add_choices (GtkBox *sheet, TrcTab *tab)
{
  GtkWidget *list = trc_choice_list_new (tab);

  if (list == NULL)
    return;

  trc_facts_add_heading (sheet, _ ("Your Choices"));
  trc_facts_add_text (sheet, _ ("These apply whenever this trace is opened."), "dim-label");
  gtk_box_append (sheet, list);
}

static void
add_problems (GtkBox *sheet, const TrcProblems *problems)
{
  GtkWidget *list = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_widget_add_css_class (list, "problem-list");
  trc_problems_fill_box (problems, GTK_BOX (list));
  gtk_box_append (trc_facts_add_card (sheet, _ ("Problems and Notices")), list);
}

void
trc_show_details (TrcTab *tab)
{
  TrcDocument *document =
      trc_session_get_document (trc_workspace_get_session (trc_tab_get_workspace (tab)));
  const TrcModel *model = trc_document_get_model (document);
  const GPtrArray *sources = model->marks.store->sources;
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/app/tracery/Tracery/window/trc-details-window.ui");
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));
  GtkBox *sheet = GTK_BOX (gtk_builder_get_object (builder, "sheet"));

  g_object_set_data_full (G_OBJECT (window), "document", g_object_ref (document),
                          trc_work_release_object);

  add_choices (sheet, tab);
  if (trc_document_get_parts (document)->len > 1)
    add_offsets (sheet, tab, document);
  if (trc_problems_get_length (trc_document_get_problems (document)) > 0)
    add_problems (sheet, trc_document_get_problems (document));
  for (guint i = 0; i < MIN (sources->len, MAX_TRACES); i++)
    add_trace (sheet, sources->pdata[i], sources->len == 1);
  trc_facts_add_rest (sheet, sources->len, MAX_TRACES);
  if (*model->rules->text != '\0')
    add_rules (sheet, model->rules->text);

  gtk_window_set_transient_for (window, GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (tab))));
  gtk_window_present (window);
  gtk_window_set_focus (window, NULL);
}
