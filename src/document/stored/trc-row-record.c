#include "document/stored/trc-row-record.h"

TrcRowRecord *
trc_row_record_new (const char *program, const char *place, TrcRowChoices choices)
{
  TrcRowRecord record = { g_strdup (program), g_strdup (place), choices };

  return g_atomic_rc_box_dup (sizeof record, &record);
}

static void
clear_record (gpointer data)
{
  g_free (((TrcRowRecord *) data)->program);
  g_free (((TrcRowRecord *) data)->place);
}

void
trc_row_record_unref (TrcRowRecord *self)
{
  g_atomic_rc_box_release_full (self, clear_record);
}

gboolean
trc_row_choices_are_empty (const TrcRowChoices *self)
{
  return self->fold == TRC_FOLD_UNCHOSEN && !self->is_hidden && self->pin == 0 &&
         self->position == 0 && self->height == 0;
}

static guint
read_number (GKeyFile *file, const char *group, const char *key, GError **error)
{
  return g_key_file_has_key (file, group, key, NULL)
             ? (guint) trc_record_get_number (file, group, key, 0, G_MAXINT, error)
             : 0;
}

static gboolean
read_flag (GKeyFile *file, const char *group, const char *key, GError **error)
{
  return *error == NULL && g_key_file_has_key (file, group, key, NULL) &&
         g_key_file_get_boolean (file, group, key, error);
}

static gpointer
read_record (GKeyFile *file, const char *group, GError **error)
{
  g_autofree char *program = trc_record_dup_text (file, group, "program", error);
  g_autofree char *place = trc_record_dup_text (file, group, "place", error);
  TrcRowChoices choices = { 0 };

  if (g_key_file_has_key (file, group, "folded", NULL))
    choices.fold = read_flag (file, group, "folded", error) ? TRC_FOLD_SHUT : TRC_FOLD_OPEN;
  choices.is_hidden = read_flag (file, group, "hidden", error);
  choices.pin = read_number (file, group, "pin", error);
  choices.position = read_number (file, group, "position", error);
  choices.height = read_number (file, group, "height", error);

  return *error == NULL ? trc_row_record_new (program, place, choices) : NULL;
}

static void
write_number (GKeyFile *file, const char *group, const char *key, guint number)
{
  if (number != 0)
    g_key_file_set_uint64 (file, group, key, MIN (number, G_MAXINT));
}

static void
write_record (gconstpointer record, GKeyFile *file, const char *group)
{
  const TrcRowRecord *self = record;

  g_key_file_set_string (file, group, "program", self->program);
  g_key_file_set_string (file, group, "place", self->place);
  if (self->choices.fold != TRC_FOLD_UNCHOSEN)
    g_key_file_set_boolean (file, group, "folded", self->choices.fold == TRC_FOLD_SHUT);
  if (self->choices.is_hidden)
    g_key_file_set_boolean (file, group, "hidden", TRUE);
  write_number (file, group, "pin", self->choices.pin);
  write_number (file, group, "position", self->choices.position);
  write_number (file, group, "height", self->choices.height);
}

static int
compare_records (gconstpointer data_a, gconstpointer data_b, gpointer user_data)
{
  const TrcRowRecord *a = data_a, *b = data_b;
  int order = strcmp (a->program, b->program);

  return order != 0 ? order : strcmp (a->place, b->place);
}

const TrcRecordKind trc_row_record_kind = {
  "Tracery Layouts", "row",           read_record,
  write_record,      compare_records, (GDestroyNotify) trc_row_record_unref,
};
