#include "ui/layout/trc-layout.h"

#include <glib/gi18n.h>

#include "ui/layout/trc-row-keys.h"
#include "ui/trc-work.h"

/* The keys of the items that there were in one state of the model. */
typedef struct
{
  TrcModel *model;
  GTree *known;
  TrcItem *items; /* Copies, which point into that state. */
  guint n_items;
  TrcRowKeys *keys;
} Naming;

struct _TrcLayout
{
  GObject parent_instance;

  TrcModel *model;
  TrcOutline *outline;
  TrcItem *current;
  const TrcItem *uncovered;

  TrcRecordStore *record_store;
  Naming *named; /* Empty until the record store is read and the keys are worked out. */
  GCancellable *naming;
  GHashTable *unsaved; /* A set of TrcItem. */
};

enum
{
  CHANGED,
  CURRENT_CHANGED,
  REVEAL,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TrcLayout, trc_layout, G_TYPE_OBJECT)

static TrcRowRecord *
new_record (TrcLayout *self, const TrcItem *current)
{
  const TrcItem *item = &self->named->items[current - self->outline->items];
  const TrcRowKeys *keys = self->named->keys;
  g_autofree char *place =
      item->row == NULL        ? trc_row_keys_dup_heading (keys, item->process, item->section)
      : item->chart.number > 0 ? trc_row_keys_dup_chart (keys, item->row, item->chart.number)
                               : g_strdup (trc_row_keys_get_row (keys, item->row));

  return trc_row_record_new (trc_row_keys_get_program (keys, item->process), place,
                             current->choices);
}

static void
save (TrcLayout *self)
{
  GHashTableIter iter;
  gpointer item;

  g_hash_table_iter_init (&iter, self->unsaved);
  while (g_hash_table_iter_next (&iter, &item, NULL))
    {
      g_autoptr (TrcRowRecord) record = NULL;

      if ((TrcItem *) item >= self->outline->items + self->named->n_items)
        continue;

      record = new_record (self, item);
      (trc_row_choices_are_empty (&record->choices)
           ? trc_record_store_remove
           : trc_record_store_put) (self->record_store, record);
      g_hash_table_iter_remove (&iter);
    }

  trc_record_store_commit (self->record_store);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
recall (TrcLayout *self, GTree *records, guint first_item)
{
  TrcOutline *outline = self->outline;

  for (guint i = first_item; i < self->named->n_items && g_tree_nnodes (records) > 0; i++)
    {
      TrcItem *item = &outline->items[i];
      g_autoptr (TrcRowRecord) probe = new_record (self, item);
      const TrcRowRecord *record = g_tree_lookup (records, probe);

      if (record != NULL && !g_hash_table_contains (self->unsaved, item))
        item->choices = record->choices;
    }

  trc_outline_arrange (outline);
  save (self);
}

static void
run_naming (gpointer data, GCancellable *cancellable)
{
  Naming *job = data;

  job->keys = trc_row_keys_new (job->model, job->known);
}

static void name_new_items (TrcLayout *self);

static void
finish_naming (gpointer owner, gpointer data)
{
  TrcLayout *self = owner;
  Naming *fresh = data;
  Naming old = *self->named;
  GTree *records = trc_record_store_get_records (self->record_store);

  *self->named = *fresh;
  *fresh = old;

  /* Arranging 100,000 rows takes a frame or two. */
  if (g_tree_nnodes (records) > 0 || g_hash_table_size (self->unsaved) > 0)
    recall (self, records, old.n_items);
  name_new_items (self);
}

static void
free_naming (gpointer data)
{
  Naming *job = data;

  g_clear_pointer (&job->keys, trc_row_keys_free);
  g_clear_pointer (&job->known, g_tree_unref);
  g_clear_pointer (&job->model, trc_model_unref);
  g_free (job->items);
  g_free (job);
}

/* Only new items are recalled: a tab is not rearranged by what is done in another. */
static void
name_new_items (TrcLayout *self)
{
  static const TrcWork work = { "Name rows", run_naming, finish_naming, free_naming };
  Naming *job;

  if ((self->named->keys != NULL && self->named->n_items == self->outline->n_items) ||
      self->naming != NULL || !trc_record_store_is_read (self->record_store))
    return;

  job = g_new (Naming, 1);
  *job = (Naming){ trc_model_ref (self->model), trc_records_new (&trc_row_record_kind),
                   g_memdup2 (self->outline->items, self->outline->n_items * sizeof (TrcItem)),
                   self->outline->n_items };
  trc_records_apply (job->known, trc_record_store_get_records (self->record_store));
  trc_work_start (&work, &self->naming, self, job);
}

static void
selection_changed_cb (TrcLayout *self, TrcSession *session)
{
  const TrcMark *mark = trc_session_get_mark (session);

  trc_layout_set_current (
      self, mark != NULL ? trc_outline_find_mark (self->outline, self->model, mark) : NULL);
}

static void
trc_layout_finalize (GObject *object)
{
  TrcLayout *self = TRC_LAYOUT (object);

  trc_work_cancel (&self->naming);
  trc_work_clear (&self->named, free_naming);
  g_hash_table_unref (self->unsaved);
  g_object_unref (self->record_store);
  trc_work_clear (&self->outline, trc_outline_free);
  trc_work_clear (&self->model, trc_model_unref);

  G_OBJECT_CLASS (trc_layout_parent_class)->finalize (object);
}

static void
trc_layout_class_init (TrcLayoutClass *klass)
{
  static const char *const names[] = { "changed", "current-changed", "reveal" };

  G_OBJECT_CLASS (klass)->finalize = trc_layout_finalize;

  for (int i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (names[i], TRC_TYPE_LAYOUT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
}

static void
trc_layout_init (TrcLayout *self)
{
  static const TrcRecordStoreWording wording = {
    /* Translators: %s is one or more sentences with the reason. */
    N_ ("The file of row layouts is damaged. %s"),
    /* Translators: %s is one or more sentences with the reason. */
    N_ ("The file of row layouts cannot be used, and is left as it is. %s"),
    /* Translators: %s is one or more sentences with the reason. */
    N_ ("The layout of the rows could not be saved. %s"),
  };

  self->named = g_new0 (Naming, 1);
  self->unsaved = g_hash_table_new (NULL, NULL);
  self->record_store = trc_record_store_open (&trc_row_record_kind, "layouts", &wording);
}

TrcLayout *
trc_layout_new (TrcSession *session, TrcOutline *outline)
{
  TrcLayout *self = g_object_new (TRC_TYPE_LAYOUT, NULL);

  self->model = trc_model_ref (trc_session_get_model (session));
  self->outline = outline;

  g_signal_connect_object (self->record_store, "changed", G_CALLBACK (name_new_items), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "catch-up", G_CALLBACK (name_new_items), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "selection-changed", G_CALLBACK (selection_changed_cb), self,
                           G_CONNECT_SWAPPED);
  return self;
}

gboolean
trc_layout_grow (TrcLayout *self, TrcModel *model)
{
  if (!trc_outline_grow (self->outline, model))
    return FALSE;

  trc_work_clear (&self->model, trc_model_unref);
  self->model = trc_model_ref (model);
  return TRUE;
}

void
trc_layout_take_in_charts (TrcLayout *self, TrcItem **items, const GPtrArray *charts)
{
  gboolean has_changed = FALSE;

  for (guint i = 0; i < charts->len; i++)
    has_changed |= trc_outline_take_in_chart (self->outline, items[i], charts->pdata[i]);

  if (has_changed)
    {
      name_new_items (self);
      g_signal_emit (self, signals[CHANGED], 0);
    }
}

const TrcOutline *
trc_layout_get_outline (TrcLayout *self)
{
  return self->outline;
}

TrcRecordStore *
trc_layout_get_record_store (TrcLayout *self)
{
  return self->record_store;
}

static void
fold_part (TrcLayout *self, TrcItem *item, gboolean is_folded)
{
  item->is_opened = FALSE;
  item->choices.fold = is_folded ? TRC_FOLD_SHUT : TRC_FOLD_OPEN;
  g_hash_table_add (self->unsaved, item);
}

void
trc_layout_set_folded (TrcLayout *self, TrcItem *item, gboolean is_folded)
{
  for (TrcItem *part = item->first_part; part != NULL; part = part->next_part)
    if (part == item || trc_item_can_fold (part))
      {
        if (!is_folded && part->choices.height == 1)
          part->choices.height = 0;
        fold_part (self, part, is_folded);
      }

  save (self);
}

void
trc_layout_set_hidden (TrcLayout *self, TrcItem *item, gboolean is_hidden)
{
  for (TrcItem *part = item->first_part; part != NULL; part = part->next_part)
    {
      part->choices.is_hidden = is_hidden;
      g_hash_table_add (self->unsaved, part);
    }

  self->uncovered = NULL;
  save (self);
}

void
trc_layout_hide_part (TrcLayout *self, TrcItem *item)
{
  item->choices.is_hidden = TRUE;
  self->uncovered = NULL;
  g_hash_table_add (self->unsaved, item);
  save (self);
}

void
trc_layout_set_pinned (TrcLayout *self, TrcItem *item, gboolean is_pinned)
{
  GPtrArray *pinned = self->outline->pinned;

  g_return_if_fail (item->row != NULL);

  if (is_pinned && item->choices.is_hidden)
    trc_layout_set_hidden (self, item, FALSE);

  for (TrcItem *part = item->first_part; part != NULL; part = part->next_part)
    {
      g_ptr_array_remove (pinned, part);
      part->choices.pin = 0;
      g_hash_table_add (self->unsaved, part);

      if (is_pinned)
        {
          part->choices.pin =
              pinned->len > 0 ? ((TrcItem *) pinned->pdata[pinned->len - 1])->choices.pin + 1 : 1;
          g_ptr_array_add (pinned, part);
        }
    }

  save (self);
}

void
trc_layout_set_height (TrcLayout *self, TrcItem *item, guint height)
{
  guint most = trc_item_get_max_height (item);
  gboolean has_lanes = item->section != TRC_SECTION_COUNTERS && !trc_item_is_chart (item);

  height = has_lanes && height >= most ? TRC_ALL_LANES : MIN (height, most);
  if (most == 1 ||
      (height == item->choices.height && !trc_item_is_folded (item) && !item->is_opened))
    return;

  item->choices.height = height;
  fold_part (self, item, FALSE);
  save (self);
}

void
trc_layout_move (TrcLayout *self, TrcItem *item, const TrcItem *target)
{
  trc_outline_move (self->outline, item, target, self->unsaved);
  save (self);
}

void
trc_layout_show_hidden (TrcLayout *self)
{
  for (guint i = 0; i < self->outline->n_items; i++)
    if (self->outline->items[i].choices.is_hidden)
      {
        self->outline->items[i].choices.is_hidden = FALSE;
        g_hash_table_add (self->unsaved, &self->outline->items[i]);
      }

  save (self);
}

static void
forget_raised (TrcOutline *outline)
{
  for (guint i = 0; i < outline->raised->len; i++)
    ((TrcItem *) outline->raised->pdata[i])->is_raised = FALSE;

  g_ptr_array_set_size (outline->raised, 0);
}

GTree *
trc_layout_reset (TrcLayout *self)
{
  g_autoptr (GHashTable) programs = g_hash_table_new (g_str_hash, g_str_equal);
  GTree *forgotten = trc_records_new (&trc_row_record_kind);

  for (guint i = 0; self->named->keys != NULL && i < self->named->model->processes->len; i++)
    g_hash_table_add (programs, (gpointer) trc_row_keys_get_program (
                                    self->named->keys, self->named->model->processes->pdata[i]));

  trc_records_foreach (node, trc_record_store_get_records (self->record_store))
    {
      const TrcRowRecord *record = g_tree_node_key (node);

      if (g_hash_table_contains (programs, record->program))
        {
          trc_records_put (forgotten, record);
          trc_record_store_remove (self->record_store, record);
        }
    }

  for (guint i = 0; i < self->outline->n_items; i++)
    {
      self->outline->items[i].choices = (TrcRowChoices){ 0 };
      self->outline->items[i].is_opened = FALSE;
    }

  forget_raised (self->outline);
  trc_outline_arrange (self->outline);
  save (self);
  return forgotten;
}

void
trc_layout_restore (TrcLayout *self, GTree *records)
{
  trc_records_foreach (node, records)
    {
      trc_record_store_put (self->record_store, g_tree_node_key (node));
    }

  recall (self, records, 0);
}

void
trc_layout_start_with (TrcLayout *self, TrcItem *item)
{
  self->outline->lead = item;
  item->heading->starts_folded = FALSE;
  for (TrcItem *part = item->first_part; part != NULL; part = part->next_part)
    part->starts_folded = FALSE;

  trc_outline_arrange (self->outline);
  g_signal_emit (self, signals[CHANGED], 0);
}

void
trc_layout_raise (TrcLayout *self, const GPtrArray *items)
{
  forget_raised (self->outline);

  for (guint i = 0; i < items->len; i++)
    for (TrcItem *part = ((TrcItem *) items->pdata[i])->first_part; part != NULL;
         part = part->next_part)
      {
        part->is_raised = TRUE;
        g_ptr_array_add (self->outline->raised, part);
      }

  g_signal_emit (self, signals[CHANGED], 0);
}

gboolean
trc_layout_lower (TrcLayout *self)
{
  if (self->outline->raised->len == 0)
    return FALSE;

  forget_raised (self->outline);
  g_signal_emit (self, signals[CHANGED], 0);
  return TRUE;
}

void
trc_layout_uncover (TrcLayout *self, TrcItem *item, guint depth)
{
  gboolean opens_heading =
      item->row != NULL && trc_item_is_at_home (item) && trc_item_is_folded (item->heading);
  gboolean opens_row = !trc_item_is_chart (item) && depth >= trc_item_get_height (item) &&
                       trc_item_get_max_height (item) > 1;
  const TrcItem *before = self->uncovered;
  guint n_needed = item->fit.n_needed;

  trc_item_need_lane (item, depth);

  self->uncovered = NULL;
  if (trc_layout_is_hidden (self, item))
    self->uncovered = item;

  if (opens_heading)
    item->heading->is_opened = TRUE;
  item->is_opened |= opens_row;

  if (opens_heading || opens_row || self->uncovered != before || item->fit.n_needed != n_needed)
    g_signal_emit (self, signals[CHANGED], 0);
}

gboolean
trc_layout_is_hidden (TrcLayout *self, const TrcItem *item)
{
  const TrcItem *heading = item->choices.pin == 0 ? item->heading : NULL;
  const TrcItem *uncovered = self->uncovered;

  if (uncovered != NULL && trc_items_are_one_row (item, uncovered))
    return FALSE;

  return item->choices.is_hidden ||
         (heading != NULL && heading != uncovered && heading->choices.is_hidden);
}

TrcItem *
trc_layout_get_current (TrcLayout *self)
{
  return self->current;
}

void
trc_layout_set_current (TrcLayout *self, TrcItem *item)
{
  self->current = item;
  g_signal_emit (self, signals[CURRENT_CHANGED], 0);
}

void
trc_layout_reveal (TrcLayout *self, TrcItem *item)
{
  trc_layout_uncover (self, item, 0);
  trc_layout_set_current (self, item);
  g_signal_emit (self, signals[REVEAL], 0);
}
