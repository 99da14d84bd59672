#include "support/trc-plain-events.h"

#include "analysis/trc-listing.h"
#include "ir/trc-source.h"
#include "support/trc-seeds.h"

#define FIRST_FIELD 3

typedef struct
{
  TrcSource parent;
  GPtrArray *lines; /* The words of each. */
  TrcFieldClass *millivolts;
  GHashTable *classes; /* By place and name. */
} Source;

static void
decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  const Source *self = (const Source *) source;
  char **words = (char **) self->lines->pdata[locator] + FIRST_FIELD;
  TrcField *field = trc_field_set_members (trc_event_add_scope (event, TRC_SCOPE_PAYLOAD),
                                           &event->arena, g_strv_length (words));

  for (; *words != NULL; words++, field++)
    {
      gsize length = strcspn (*words, "=");
      const char *value = *words + length + 1;

      if (g_str_has_prefix (*words, "millivolts="))
        trc_field_init (field, &event->arena, self->millivolts);
      field->name = memcpy (trc_arena_alloc (&event->arena, length + 1), *words, length);

      if (g_ascii_isdigit (*value))
        trc_field_set_unsigned (field, g_ascii_strtoull (value, NULL, 10));
      else
        trc_field_set_string (field, &event->arena, value, strlen (value));
    }
}

static void
clear_source (TrcSource *source)
{
  g_ptr_array_unref (((Source *) source)->lines);
  trc_field_class_unref (((Source *) source)->millivolts);
  g_hash_table_unref (((Source *) source)->classes);
}

static const TrcFormat format = { .name = "plain",
                                  .decode = decode,
                                  .size = sizeof (Source),
                                  .clear = clear_source };

static TrcEventClass *
get_class (Source *self, TrcIntake *intake, char **words)
{
  TrcStream *stream = self->parent.trace->streams->pdata[0];
  g_autofree char *key = g_strjoin (" ", words[1], words[2], NULL);
  TrcEventClass *event_class = g_hash_table_lookup (self->classes, key);

  if (event_class != NULL)
    return event_class;

  event_class = trc_stream_class_add_event_class (stream->stream_class, self->lines->len, words[2],
                                                  TRC_LOG_LEVEL_NONE);
  trc_event_class_set_scope (event_class, TRC_SCOPE_PAYLOAD,
                             trc_field_class_new (TRC_FIELD_DYNAMIC));
  trc_role_table_set (
      intake->roles, event_class, 0,
      &(TrcRole){ TRC_ROLE_SPAN, words[1][0] == 'c' ? TRC_MARK_KERNEL : TRC_MARK_PROGRAM });
  g_hash_table_insert (self->classes, g_steal_pointer (&key), event_class);
  return event_class;
}

static void
add_line (Source *self, TrcIntake *intake, const char *line)
{
  char **words = g_strsplit (line, " ", -1);
  TrcStream *stream = self->parent.trace->streams->pdata[0];
  TrcEventClass *event_class = get_class (self, intake, words);
  gboolean is_kernel = words[1][0] == 'c';
  gint32 number = (gint32) g_ascii_strtoll (words[1] + 1, NULL, 10);
  g_autofree char *track = is_kernel ? g_strdup_printf ("CPU %d", number) : g_strdup ("main");
  TrcSignatureKey key = { event_class,
                          stream,
                          0,
                          is_kernel ? number : TRC_CPU_NONE,
                          is_kernel ? TRC_ID_NONE : number - number % 100,
                          is_kernel ? TRC_ID_NONE : number,
                          track,
                          strlen (track),
                          words[2],
                          strlen (words[2]) };

  trc_segment_add (intake->segments->pdata[0],
                   &(TrcMessage){ TRC_MESSAGE_EVENT,
                                  { trc_catalog_intern_signature (intake->catalog, &key) },
                                  g_ascii_strtoll (words[0], NULL, 10),
                                  0,
                                  { self->lines->len } },
                   1);
  g_ptr_array_add (self->lines, words);
}

TrcModel *
trc_derive_from_text (const char *rules_text, const char *trace_text)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_source_free);
  g_autoptr (GPtrArray) segments =
      g_ptr_array_new_with_free_func ((GDestroyNotify) trc_segment_free);
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new ();
  g_autoptr (TrcCatalog) catalog = trc_catalog_new ();
  g_autoptr (TrcRoleTable) roles = trc_role_table_new ();
  g_autoptr (TrcRules) rules = trc_rules_new (rules_text, NULL);
  g_auto (GStrv) lines = g_strsplit_set (trace_text, "\n", -1);
  g_autoptr (TrcStore) store = NULL;
  Source *self = trc_source_new (&format, trace_class, "plain", NULL);

  assert_non_null (rules);
  trc_seed_save_text ("rules", rules_text);
  *self = (Source){ self->parent, g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev),
                    trc_field_class_new (TRC_FIELD_UNSIGNED),
                    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  trc_attributes_set (&self->millivolts->attributes, "unit", g_variant_new_string ("V"));
  trc_attributes_set (&self->millivolts->attributes, "multiplier", g_variant_new_double (0.001));
  trc_trace_add_stream (self->parent.trace, trc_trace_class_add_stream_class (trace_class, 0, NULL),
                        0);
  g_ptr_array_add (sources, self);
  g_ptr_array_add (segments, trc_segment_new ());

  for (char **line = lines; *line != NULL && **line != '\0'; line++)
    add_line (self, &(TrcIntake){ catalog, roles, segments }, g_strchomp (*line));

  store = trc_store_new (NULL, catalog, sources, segments, NULL);
  return trc_model_derive (store, roles, rules, &(TrcProgress){ 0 }, NULL);
}

char *
trc_describe_rows (const TrcModel *model)
{
  g_autoptr (GArray) numbers = trc_list_marks (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];
      guint n_seen = 0;

      for (guint k = 0; k < numbers->len; k++)
        {
          TrcMark mark = trc_model_get_mark (model, g_array_index (numbers, guint32, k));
          g_autofree char *duration =
              mark.is_open
                  ? g_strdup ("open")
                  : g_strdup_printf ("%" G_GINT64_FORMAT, trc_range_get_length (mark.time));

          if (mark.row != row)
            continue;

          g_string_append_printf (text, "%s%s %s %" G_GINT64_FORMAT "+%s",
                                  n_seen == 0 ? row->name : "", n_seen == 0 ? ":" : ",",
                                  mark.signature->name->text, mark.time.begin_ns, duration);
          if (++n_seen == row->length)
            g_string_append_c (text, '\n');
        }
    }

  return g_string_free (text, FALSE);
}
