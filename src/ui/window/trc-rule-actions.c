#include "ui/window/trc-rule-actions.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ir/trc-source.h"
#include "ui/trc-feedback.h"
#include "ui/trc-work.h"

#define MAX_CHOICES 2000
#define MAX_CHARS 80

/* The dialog that pairs events, and what its choices stand for. */
typedef struct
{
  TrcTab *tab;
  TrcModel *model;
  TrcEventId begin;
  GArray *ends; /* TrcEventId: an event of each other name. */
  GtkDropDown *end_chooser;
  GtkDropDown *match_chooser;
  GtkDropDown *end_match_chooser;
  GtkDropDown *scope_chooser;
  GCancellable *listing;
} Pairing;

static TrcSession *
get_session (TrcTab *tab)
{
  return trc_workspace_get_session (trc_tab_get_workspace (tab));
}

void
trc_tab_load_rules (TrcTab *self, GFile *file)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TrcRules) rules = trc_rules_new_from_file (file, &error);

  if (rules == NULL)
    {
      trc_tab_show_error (self, error);
      return;
    }

  trc_choices_set_file_rules (trc_tab_get_choices (self), rules->text);
  trc_tab_derive_again (self);
}

static void
undo_removal_cb (TrcTab *self, GObject *toast)
{
  const GArray *removed = g_object_get_data (toast, "choices");
  const char *file_rules = g_object_get_data (toast, "file-rules");

  if (trc_tab_get_document (self) == NULL)
    return;

  if (file_rules != NULL)
    trc_choices_set_file_rules (trc_tab_get_choices (self), file_rules);
  for (guint i = 0; i < removed->len; i++)
    trc_choices_put (trc_tab_get_choices (self), &g_array_index (removed, TrcHeldChoice, i));
  trc_tab_derive_again (self);
}

/* Removes the rule with @heading, or all rules if that is NULL. */
static void
remove_rules (TrcTab *self, const char *heading)
{
  TrcChoices *choices = trc_tab_get_choices (self);
  GArray *removed = trc_choices_list (choices);
  AdwToast *toast =
      trc_show_toast (GTK_WIDGET (trc_tab_get_toasts (self)),
                      heading != NULL ? _ ("Rule removed") : _ ("Rules cleared"), _ ("_Undo"));

  for (guint i = removed->len; i > 0; i--)
    {
      const TrcHeldChoice *held = &g_array_index (removed, TrcHeldChoice, i - 1);

      if (held->choice->kind == TRC_CHOICE_RULE &&
          (heading == NULL || g_str_equal (held->choice->name, heading)))
        trc_choices_remove (choices, held);
      else
        g_array_remove_index (removed, i - 1);
    }

  if (heading == NULL)
    {
      g_object_set_data_full (G_OBJECT (toast), "file-rules",
                              g_strdup (trc_choices_get_file_rules (choices)), g_free);
      trc_choices_set_file_rules (choices, "");
    }

  g_object_set_data_full (G_OBJECT (toast), "choices", removed, (GDestroyNotify) g_array_unref);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_removal_cb), self,
                           G_CONNECT_SWAPPED);
  trc_tab_derive_again (self);
}

void
trc_tab_clear_rules (TrcTab *self)
{
  remove_rules (self, NULL);
}

void
trc_tab_remove_choice (TrcTab *self, const TrcHeldChoice *held)
{
  if (trc_tab_get_workspace (self) == NULL)
    return;

  if (held->choice->kind == TRC_CHOICE_RULE)
    remove_rules (self, held->choice->name);
  else if (held->choice->kind == TRC_CHOICE_OFFSET)
    trc_tab_set_offset (self, held->part, 0);
  else if (held->choice->kind == TRC_CHOICE_FRAME_MARK)
    trc_frame_focus_choose_mark (trc_session_get_frame_focus (get_session (self)), NULL);
  else
    trc_frame_focus_choose_budget (trc_session_get_frame_focus (get_session (self)), 0);
}

/* The part that @trace is in, or the first. */
static guint
find_part (TrcDocument *document, const TrcTrace *trace)
{
  const GPtrArray *parts = trc_document_get_parts (document);
  guint source, part = parts->len - 1;

  if (!g_ptr_array_find (trc_document_get_model (document)->marks.store->sources, trace->source,
                         &source))
    return 0;

  while (((const TrcPart *) parts->pdata[part])->first_source > source)
    part--;

  return part;
}

/* Stores @rule with the trace of @event, and takes it over. If it is NULL, *@error is shown. */
static void
add_rule (TrcTab *self, const TrcModel *model, TrcEventId event, TrcRules *rule, GError **error)
{
  TrcDocument *document = trc_tab_get_document (self);
  guint part =
      find_part (document, trc_store_get_signature (model->marks.store, event)->stream->trace);

  if (rule != NULL &&
      trc_choices_add_rule (trc_tab_get_choices (self), document, part, rule, error))
    trc_tab_derive_again (self);
  else
    trc_tab_show_error (self, *error);

  g_clear_pointer (&rule, trc_rules_unref);
}

static const char *
get_name (const TrcModel *model, TrcEventId event)
{
  return trc_store_get_signature (model->marks.store, event)->name->text;
}

static void
plot_field_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TrcSession *session = get_session (TRC_TAB (widget));
  const TrcModel *model = trc_session_get_model (session);
  const char *event = get_name (model, trc_session_get_event (session));
  const char *field = g_variant_get_string (parameter, NULL);
  g_autofree char *title = g_strconcat (event, " ", field, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (TrcRules) none = trc_rules_new ("", NULL);
  TrcRules *rule =
      trc_rules_add (none, &error, "counter", title, "event", event, "field", field, NULL);

  add_rule (TRC_TAB (widget), model, trc_session_get_event (session), rule, &error);
}

static void
free_pairing (gpointer data)
{
  Pairing *self = data;

  trc_work_cancel (&self->listing);
  g_clear_weak_pointer (&self->tab);
  g_clear_pointer (&self->ends, g_array_unref);
  trc_work_clear (&self->model, trc_model_unref);
  g_free (self);
}

static void
offer_fields (Pairing *self, GtkDropDown *chooser, TrcEventId id, const char *none)
{
  g_autoptr (GtkStringList) labels = gtk_string_list_new ((const char *[]){ none, NULL });
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  g_auto (TrcEvent) event = { 0 };
  const TrcField *field;

  trc_store_read_event (self->model->marks.store, id, &event);
  for (guint i = 0; i < MAX_CHOICES &&
                    (field = trc_field_get_child (event.scopes[TRC_SCOPE_PAYLOAD], i)) != NULL;
       i++)
    {
      gtk_string_list_take (labels, trc_text_to_line (field->name, MAX_CHARS));
      g_ptr_array_add (names, g_strdup (field->name));
    }

  g_object_set_data_full (G_OBJECT (labels), "names", names, (GDestroyNotify) g_ptr_array_unref);
  gtk_drop_down_set_model (chooser, G_LIST_MODEL (labels));
}

static void
end_chosen_cb (Pairing *self)
{
  guint position = gtk_drop_down_get_selected (self->end_chooser);

  if (position < self->ends->len)
    offer_fields (self, self->end_match_chooser, g_array_index (self->ends, TrcEventId, position),
                  _ ("The same field"));
}

static const char *
get_field (GtkDropDown *chooser)
{
  guint position = gtk_drop_down_get_selected (chooser);
  const GPtrArray *names;

  if (position == 0 || position == GTK_INVALID_LIST_POSITION)
    return NULL;

  names = g_object_get_data (G_OBJECT (gtk_drop_down_get_model (chooser)), "names");
  return names->pdata[position - 1];
}

static void
response_cb (Pairing *self, const char *response)
{
  static const char *const scopes[] = { NULL, "process", "all" };
  guint position = gtk_drop_down_get_selected (self->end_chooser);
  const char *begin = get_name (self->model, self->begin);
  const char *match = get_field (self->match_chooser);
  g_autoptr (GError) error = NULL;
  g_autoptr (TrcRules) none = trc_rules_new ("", NULL);
  TrcRules *rule;

  if (!g_str_equal (response, "pair") || self->tab == NULL || self->ends == NULL ||
      position >= self->ends->len)
    return;

  rule = trc_rules_add (none, &error, "span", begin, "begin", begin, "end",
                        get_name (self->model, g_array_index (self->ends, TrcEventId, position)),
                        "match", match, "end-match",
                        match != NULL ? get_field (self->end_match_chooser) : NULL, "scope",
                        scopes[gtk_drop_down_get_selected (self->scope_chooser)], NULL);
  add_rule (self->tab, self->model, self->begin, rule, &error);
}

typedef struct
{
  TrcModel *model;
  TrcEventId begin;
  GArray *ends;
} Listing;

static int
compare_names (gconstpointer a, gconstpointer b, gpointer model)
{
  return strcmp (get_name (model, *(const TrcEventId *) a),
                 get_name (model, *(const TrcEventId *) b));
}

static void
run_listing (gpointer data, GCancellable *cancellable)
{
  Listing *job = data;
  const TrcStore *store = job->model->marks.store;
  g_autofree guint8 *is_seen = g_new0 (guint8, trc_catalog_get_n_names (store->catalog));

  is_seen[trc_store_get_signature (store, job->begin)->name->id] = TRUE;

  for (guint i = 0; i < store->n_chunks && !g_cancellable_is_cancelled (cancellable); i++)
    for (guint slot = 0; slot < store->chunks[i].length && job->ends->len < MAX_CHOICES; slot++)
      {
        TrcEventId event = trc_event_id_new (i, slot);
        const TrcSignature *signature = trc_store_get_signature (store, event);

        if (!is_seen[signature->name->id] &&
            trc_role_table_lookup (job->model->roles, signature)->type == TRC_ROLE_SPAN)
          g_array_append_val (job->ends, event);
        is_seen[signature->name->id] = TRUE;
      }

  g_array_sort_with_data (job->ends, compare_names, job->model);
}

static void
finish_listing (gpointer owner, gpointer data)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  Pairing *self = owner;

  self->ends = g_array_ref (((Listing *) data)->ends);
  for (guint i = 0; i < self->ends->len; i++)
    gtk_string_list_take (
        names, trc_text_to_line (get_name (self->model, g_array_index (self->ends, TrcEventId, i)),
                                 MAX_CHARS));

  g_signal_connect_swapped (self->end_chooser, "notify::selected", G_CALLBACK (end_chosen_cb),
                            self);
  gtk_drop_down_set_model (self->end_chooser, G_LIST_MODEL (names));
}

static void
free_listing (gpointer data)
{
  g_array_unref (((Listing *) data)->ends);
  trc_model_unref (((Listing *) data)->model);
  g_free (data);
}

static void
dialog_closed_cb (Pairing *self)
{
  trc_work_cancel (&self->listing);
  g_signal_handlers_disconnect_by_data (self->end_chooser, self);
}

static void
set_up_choice_cb (GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                    "width-chars", 16, "max-width-chars", 16, NULL);
  GtkExpression *choice = gtk_property_expression_new (GTK_TYPE_LIST_ITEM, NULL, "item");

  gtk_expression_bind (gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, choice, "string"),
                       label, "label", item);
  gtk_list_item_set_child (item, label);
}

/* Its button has one width, so that the dialog does not change its size with each choice. */
static GtkDropDown *
get_chooser (GtkBuilder *builder, const char *id)
{
  GtkDropDown *chooser = GTK_DROP_DOWN (gtk_builder_get_object (builder, id));
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  g_signal_connect (factory, "setup", G_CALLBACK (set_up_choice_cb), NULL);
  gtk_drop_down_set_list_factory (chooser, gtk_drop_down_get_factory (chooser));
  gtk_drop_down_set_factory (chooser, factory);
  return chooser;
}

static void
pair_events_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  static const TrcWork work = { "List names", run_listing, finish_listing, free_listing };
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/app/tracery/Tracery/window/trc-pair-dialog.ui");
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (gtk_builder_get_object (builder, "dialog"));
  TrcSession *session = get_session (TRC_TAB (widget));
  Pairing *self = g_new (Pairing, 1);
  g_autofree char *name = NULL;

  *self = (Pairing){
    .model = trc_model_ref (trc_session_get_model (session)),
    .begin = trc_session_get_event (session),
    .end_chooser = get_chooser (builder, "end_chooser"),
    .match_chooser = get_chooser (builder, "match_chooser"),
    .end_match_chooser = get_chooser (builder, "end_match_chooser"),
    .scope_chooser = get_chooser (builder, "scope_chooser"),
  };
  g_set_weak_pointer (&self->tab, TRC_TAB (widget));
  g_object_set_data_full (G_OBJECT (dialog), "pairing", self, free_pairing);

  name = trc_text_to_line (get_name (self->model, self->begin), MAX_CHARS);
  /* Translators: %s is the name of an event. */
  adw_message_dialog_format_body (dialog, _ ("Each “%s” will begin a span."), name);
  offer_fields (self, self->match_chooser, self->begin, _ ("No field"));
  trc_work_start (&work, &self->listing, self,
                  g_memdup2 (&(Listing){ trc_model_ref (self->model), self->begin,
                                         g_array_new (FALSE, FALSE, sizeof (TrcEventId)) },
                             sizeof (Listing)));

  g_signal_connect_swapped (dialog, "response", G_CALLBACK (response_cb), self);
  g_signal_connect_swapped (dialog, "unmap", G_CALLBACK (dialog_closed_cb), self);
  gtk_window_set_transient_for (GTK_WINDOW (dialog), GTK_WINDOW (gtk_widget_get_root (widget)));
  gtk_window_present (GTK_WINDOW (dialog));
}

void
trc_tab_class_add_rule_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "tab.plot-field", "s", plot_field_cb);
  gtk_widget_class_install_action (widget_class, "tab.pair-events", NULL, pair_events_cb);
}
