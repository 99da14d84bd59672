#include "ui/stored/trc-choices.h"

#include <glib/gi18n.h>

#include "document/stored/trc-record-file.h"

#define RECORD_STORE_NAME "choices"

struct _TrcChoices
{
  TrcRecordStore *record_store;
  GArray *held;     /* TrcHeldChoice. */
  char *file_rules; /* NULL before the first load. */
};

struct _TrcRecall
{
  GTree *stored; /* NULL if the record store has not been read yet. */
  char *file_rules;
  GArray *held;
};

static void
clear_held (gpointer data)
{
  trc_choice_record_unref (((TrcHeldChoice *) data)->choice);
}

static GArray *
new_held (void)
{
  GArray *held = g_array_new (FALSE, FALSE, sizeof (TrcHeldChoice));

  g_array_set_clear_func (held, clear_held);
  return held;
}

static void
hold (GArray *held, const TrcChoiceRecord *choice, guint part)
{
  g_array_append_vals (held, &(TrcHeldChoice){ trc_choice_record_ref (choice), part }, 1);
}

static const TrcHeldChoice *
get_held (const GArray *held, guint index)
{
  return &g_array_index (held, TrcHeldChoice, index);
}

/* Finds the record for a rule by its @name, for an offset by its @part, and else by its kind. */
static const TrcHeldChoice *
find (const GArray *held, TrcChoiceKind kind, const char *name, guint part)
{
  for (guint i = 0; i < held->len; i++)
    {
      const TrcHeldChoice *other = get_held (held, i);

      if (other->choice->kind == kind &&
          (kind == TRC_CHOICE_RULE ? g_str_equal (other->choice->name, name) : other->part == part))
        return other;
    }

  return NULL;
}

static const TrcHeldChoice *
find_same (const GArray *held, const TrcHeldChoice *wanted)
{
  return find (held, wanted->choice->kind, wanted->choice->name, wanted->part);
}

static GKeyFile *
load_key_file (const char *text)
{
  GKeyFile *file = g_key_file_new ();

  g_key_file_load_from_data (file, text, strlen (text), G_KEY_FILE_KEEP_COMMENTS, NULL);
  return file;
}

static char *
dup_all_rules (const char *file_rules, const GArray *held)
{
  g_autoptr (GKeyFile) file = load_key_file (file_rules);
  GString *text = g_string_new (file_rules);

  for (guint i = 0; i < held->len; i++)
    {
      const TrcChoiceRecord *choice = get_held (held, i)->choice;

      if (choice->kind == TRC_CHOICE_RULE && !g_key_file_has_group (file, choice->name) &&
          find_same (held, get_held (held, i)) == get_held (held, i))
        g_string_append_printf (text, text->len > 0 ? "\n%s" : "%s", choice->value);
    }

  return g_string_free (text, FALSE);
}

TrcChoices *
trc_choices_new (void)
{
  static const TrcRecordStoreWording wording = {
    /* Translators: %s is one or more sentences with the reason. */
    N_ ("The file of your rules and choices is damaged. %s"),
    /* Translators: %s is one or more sentences with the reason. */
    N_ ("The file of your rules and choices cannot be used, and is left as it is. %s"),
    /* Translators: %s is one or more sentences with the reason. */
    N_ ("Your rules and choices could not be saved; copy them from Trace Details to keep them. %s"),
  };
  TrcChoices *self = g_new0 (TrcChoices, 1);

  self->record_store = trc_record_store_open (&trc_choice_record_kind, RECORD_STORE_NAME, &wording);
  self->held = new_held ();
  return self;
}

void
trc_choices_free (TrcChoices *self)
{
  g_object_unref (self->record_store);
  g_array_unref (self->held);
  g_free (self->file_rules);
  g_free (self);
}

TrcRecordStore *
trc_choices_get_record_store (TrcChoices *self)
{
  return self->record_store;
}

GArray *
trc_choices_list (TrcChoices *self)
{
  GArray *list = new_held ();

  for (guint i = 0; i < self->held->len; i++)
    if (find_same (list, get_held (self->held, i)) == NULL)
      hold (list, get_held (self->held, i)->choice, get_held (self->held, i)->part);

  return list;
}

static void
forget (TrcChoices *self, TrcChoiceKind kind, const char *name, guint part)
{
  const TrcHeldChoice *old;

  while ((old = find (self->held, kind, name, part)) != NULL)
    {
      trc_record_store_remove (self->record_store, old->choice);
      g_array_remove_index (self->held, (guint) (old - get_held (self->held, 0)));
    }
}

void
trc_choices_put (TrcChoices *self, const TrcHeldChoice *held)
{
  forget (self, held->choice->kind, held->choice->name, held->part);
  hold (self->held, held->choice, held->part);
  trc_record_store_put (self->record_store, held->choice);
  trc_record_store_commit (self->record_store);
}

void
trc_choices_remove (TrcChoices *self, const TrcHeldChoice *held)
{
  forget (self, held->choice->kind, held->choice->name, held->part);
  trc_record_store_commit (self->record_store);
}

/* A @value of NULL removes the choice. */
static void
set (TrcChoices *self,
     TrcDocument *document,
     guint part,
     TrcChoiceKind kind,
     const char *name,
     const char *value)
{
  const TrcHeldChoice *old = find (self->held, kind, name, part);
  g_autoptr (TrcChoiceRecord) choice = NULL;

  if (g_strcmp0 (value, old != NULL ? old->choice->value : NULL) == 0)
    return;

  choice =
      trc_choice_record_new (kind, name, value, trc_document_get_parts (document)->pdata[part]);
  (value != NULL ? trc_choices_put : trc_choices_remove) (self, &(TrcHeldChoice){ choice, part });
}

static char *
dup_ns (gint64 time_ns)
{
  return time_ns != 0 ? g_strdup_printf ("%" G_GINT64_FORMAT, time_ns) : NULL;
}

TrcFrameOptions
trc_choices_get_frame_options (TrcChoices *self)
{
  const TrcHeldChoice *mark = find (self->held, TRC_CHOICE_FRAME_MARK, "", 0);
  const TrcHeldChoice *budget = find (self->held, TRC_CHOICE_FRAME_BUDGET, "", 0);

  return (TrcFrameOptions){ .mark = mark != NULL ? mark->choice->value : NULL,
                            .budget_ns =
                                budget != NULL ? trc_choice_record_get_ns (budget->choice) : 0 };
}

void
trc_choices_set_frame_options (TrcChoices *self, TrcDocument *document, TrcFrameOptions options)
{
  g_autofree char *budget = dup_ns (options.budget_ns);

  set (self, document, 0, TRC_CHOICE_FRAME_MARK, "", options.mark);
  set (self, document, 0, TRC_CHOICE_FRAME_BUDGET, "", budget);
}

void
trc_choices_set_offset (TrcChoices *self, TrcDocument *document, guint part, gint64 offset_ns)
{
  const TrcPart *first = trc_document_get_parts (document)->pdata[0];
  g_autofree char *offset = dup_ns (offset_ns);

  set (self, document, part, TRC_CHOICE_OFFSET, trc_content_get_prefix (first->content), offset);
}

gboolean
trc_choices_add_rule (TrcChoices *self,
                      TrcDocument *document,
                      guint part,
                      const TrcRules *rule,
                      GError **error)
{
  g_autoptr (GKeyFile) own = load_key_file (rule->text);
  g_autoptr (GKeyFile) file = load_key_file (self->file_rules);
  g_autofree char *heading = g_key_file_get_start_group (own);
  g_autofree char *text =
      g_strconcat (trc_document_get_model (document)->rules->text, "\n", rule->text, NULL);
  g_autoptr (TrcRules) within_limits = trc_rules_new (text, error);

  if (within_limits == NULL)
    return FALSE;

  if (g_key_file_remove_group (file, heading, NULL))
    {
      g_free (self->file_rules);
      self->file_rules = g_key_file_to_data (file, NULL, NULL);
    }

  set (self, document, part, TRC_CHOICE_RULE, heading, rule->text);
  return TRUE;
}

const char *
trc_choices_get_file_rules (TrcChoices *self)
{
  return self->file_rules;
}

void
trc_choices_set_file_rules (TrcChoices *self, const char *text)
{
  g_free (self->file_rules);
  self->file_rules = g_strdup (text);
}

TrcRecall *
trc_recall_new (TrcChoices *choices, TrcLoader *loader)
{
  TrcRecall *self = g_new0 (TrcRecall, 1);

  self->file_rules = g_strdup (choices->file_rules);
  self->held = new_held ();
  if (trc_record_store_is_read (choices->record_store))
    {
      self->stored = trc_records_new (&trc_choice_record_kind);
      trc_records_apply (self->stored, trc_record_store_get_records (choices->record_store));
    }

  /* Starting with the rules of the last load usually saves deriving the model twice. */
  if (self->file_rules != NULL)
    {
      g_autofree char *text = dup_all_rules (self->file_rules, choices->held);
      g_autoptr (TrcRules) rules = trc_rules_new (text, NULL);

      if (rules != NULL)
        trc_loader_set_rules (loader, rules);
    }

  return self;
}

static void
find_choices (TrcRecall *self, const GPtrArray *parts)
{
  g_autofree char *path = trc_record_store_dup_path (RECORD_STORE_NAME);
  g_autoptr (GError) damage = NULL;

  /* The record store reports what is wrong with the file. */
  if (self->stored == NULL)
    self->stored = trc_record_file_read (&trc_choice_record_kind, path, &damage, NULL);
  if (self->stored == NULL)
    return;

  trc_records_foreach (node, self->stored)
    for (guint i = 0; i < parts->len; i++)
      if (trc_choice_record_holds_for (g_tree_node_key (node), parts, i))
        hold (self->held, g_tree_node_key (node), i);
}

/* Returns whether @loader has been changed. */
static gboolean
apply_choices (TrcRecall *self, TrcDocument *document, TrcLoader *loader, GError **error)
{
  const GPtrArray *parts = trc_document_get_parts (document);
  const char *present = trc_document_get_model (document)->rules->text;
  g_autofree char *text = NULL;
  g_autoptr (TrcRules) rules = NULL;
  gboolean has_moved = FALSE;

  for (guint i = 1; i < parts->len; i++)
    {
      const TrcHeldChoice *offset = find (self->held, TRC_CHOICE_OFFSET, "", i);

      if (offset != NULL && ((const TrcPart *) parts->pdata[i])->offset_ns == 0)
        {
          trc_loader_set_offset (loader, i, trc_choice_record_get_ns (offset->choice));
          has_moved = TRUE;
        }
    }

  if (self->file_rules == NULL)
    self->file_rules = g_strdup (present);

  text = dup_all_rules (self->file_rules, self->held);
  rules = !g_str_equal (text, present) ? trc_rules_new (text, error) : NULL;
  if (rules != NULL)
    trc_loader_set_rules (loader, rules);

  return has_moved || rules != NULL;
}

TrcDocument *
trc_recall_load (TrcRecall *self, TrcLoader *loader, GCancellable *cancellable, GError **error)
{
  g_autoptr (TrcDocument) document = trc_loader_load (loader, cancellable, error);
  g_autoptr (TrcLoader) again = NULL;
  g_autoptr (GError) fault = NULL;
  gboolean has_changed;

  if (document == NULL)
    return NULL;

  again = trc_loader_new_from_document (document);
  find_choices (self, trc_document_get_parts (document));
  has_changed = apply_choices (self, document, again, &fault);
  if (fault != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return NULL;
    }

  if (!has_changed)
    return g_steal_pointer (&document);

  g_clear_object (&document);
  return trc_loader_load (again, cancellable, error);
}

/* Stores the rules of a trace that has moved under its new location, so that they also apply to the
 * next recording there. */
static void
follow_moves (TrcChoices *self, const GPtrArray *parts)
{
  guint n_found = self->held->len;

  for (guint i = 0; i < n_found; i++)
    {
      TrcHeldChoice old = *get_held (self->held, i);
      g_autoptr (TrcChoiceRecord) moved = trc_choice_record_new (
          old.choice->kind, old.choice->name, old.choice->value, parts->pdata[old.part]);

      if (moved->kind == TRC_CHOICE_RULE && !g_str_equal (moved->location, old.choice->location) &&
          g_tree_lookup (trc_record_store_get_records (self->record_store), moved) == NULL)
        {
          trc_record_store_amend (self->record_store, moved);
          hold (self->held, moved, old.part);
        }
    }

  if (self->held->len > n_found)
    trc_record_store_commit (self->record_store);
}

gboolean
trc_recall_finish (TrcRecall *self, TrcChoices *choices, TrcDocument *document)
{
  gboolean has_news = FALSE;

  for (guint i = 0; i < self->held->len; i++)
    has_news |= find_same (choices->held, get_held (self->held, i)) == NULL;

  g_array_unref (choices->held);
  choices->held = g_array_ref (self->held);
  trc_choices_set_file_rules (choices, self->file_rules);
  follow_moves (choices, trc_document_get_parts (document));
  return has_news;
}

void
trc_recall_free (TrcRecall *self)
{
  g_clear_pointer (&self->stored, g_tree_unref);
  g_array_unref (self->held);
  g_free (self->file_rules);
  g_free (self);
}
