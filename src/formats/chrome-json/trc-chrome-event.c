/* Turns the members of an event into messages. */

#include <glib/gi18n.h>
#include <math.h>

#include "base/trc-hash.h"
#include "formats/chrome-json/trc-chrome-limits.h"

#define NS_DIGITS 3

typedef struct
{
  TrcChromeScanner *scanner;
  const TrcChromeRecord *record;
  const char *at;
  char phase;
  TrcChromeClass kind;
  TrcSignatureKey key;
  gint64 time_ns;
  gint64 duration_ns;
} Event;

void
trc_chrome_report (TrcChromeScanner *self, const char *description, const char *at, gsize n_lost)
{
  trc_scanner_report (&self->parent, description, (guint64) (at - self->source->text), n_lost);
}

static void
report (const Event *self, const char *description)
{
  trc_chrome_report (self->scanner, description, self->at, 0);
}

static guint64
get_locator (const Event *self)
{
  return (guint64) (self->at - self->scanner->source->text);
}

static void
notice (const Event *self, const char *description)
{
  trc_scanner_notice (&self->scanner->parent, description, get_locator (self));
}

static inline TrcJsonValue
get_text (const Event *self, TrcChromeMember member)
{
  TrcJsonValue value = trc_chrome_record_get (self->record, member);

  trc_chrome_make_text (&value, &self->scanner->scratch);
  return value;
}

static inline char
get_letter (const Event *self, TrcChromeMember member)
{
  TrcJsonValue value = get_text (self, member);

  return value.length == 1 && value.kind == TRC_JSON_STRING ? *value.text : '\0';
}

/* Its samples are read once all events are known. */
static void
take_profile (const Event *self)
{
  TrcJsonValue whole = { self->at, (gsize) (self->scanner->source->end - self->at),
                         TRC_JSON_OBJECT };

  if (trc_chrome_names_profile (trc_chrome_record_get (self->record, TRC_MEMBER_NAME)) ||
      trc_json_get (&whole, "sf").kind != TRC_JSON_ABSENT)
    trc_chrome_defer (self->scanner, TRC_CHROME_PROFILE, self->at);
  else
    notice (self, _ ("Some samples are in an unknown form, and are only listed"));
}

/* Older versions of V8 put a whole profile into an instant, which is then no mark. */
static gboolean
is_whole_profile (const Event *self, TrcJsonValue name)
{
  TrcJsonValue value;

  if (G_LIKELY (self->kind != TRC_CHROME_INSTANT || !trc_json_is (&name, "CpuProfile")))
    return FALSE;

  value = trc_chrome_record_get (self->record, TRC_MEMBER_ARGS);
  value = trc_json_get (&value, "data");
  return trc_json_get (&value, "cpuProfile").kind == TRC_JSON_OBJECT;
}

static void
notice_listed_phase (const Event *self)
{
  if (self->phase == 'P')
    take_profile (self);
  else if (strchr ("vV", self->phase) != NULL)
    notice (self, _ ("Memory dumps are only listed among the events"));
  else if (strchr ("NODc()=Tp", self->phase) != NULL)
    trc_problems_add_minor_notice (self->scanner->parent.problems, self->scanner->parent.file,
                                   _ ("Objects, contexts, clock syncs and steps of async spans are "
                                      "only listed among the events"),
                                   get_locator (self));
  else
    notice (self, _ ("An event has an unknown phase, and is only listed"));
}

static TrcChromeClass
classify (const Event *self)
{
  switch (self->phase)
    {
    case 'X':
      return TRC_CHROME_COMPLETE;
    case 'B':
      return TRC_CHROME_BEGIN;
    case 'E':
      return TRC_CHROME_END;
    case 'i':
    case 'I':
    case 'R':
      return TRC_CHROME_INSTANT;
    case 'C':
      return TRC_CHROME_COUNTER;
    case 'b':
    case 'S':
      return TRC_CHROME_ASYNC_BEGIN;
    case 'e':
    case 'F':
      return TRC_CHROME_ASYNC_END;
    case 'n':
      return TRC_CHROME_ASYNC_INSTANT;
    case 's':
    case 't':
    case 'f':
      return TRC_CHROME_FLOW;
    case 'M':
      return TRC_CHROME_METADATA;
    case '\0':
      /* Translators: a phase is the type of an event in Chrome JSON. */
      report (self, _ ("An event has no phase letter in “ph”, and is only listed"));
      return TRC_CHROME_OTHER;
    default:
      notice_listed_phase (self);
      return TRC_CHROME_OTHER;
    }
}

static inline gboolean
has_prefix (TrcJsonValue value, const char *prefix)
{
  return value.length >= strlen (prefix) && memcmp (value.text, prefix, strlen (prefix)) == 0;
}

/* An instant that is no mark may be a stack sample. */
static void
read_own_event (Event *self)
{
  TrcJsonValue args = trc_chrome_record_get (self->record, TRC_MEMBER_ARGS);

  self->kind = TRC_CHROME_OTHER;
  if (trc_json_get (&args, TRC_CHROME_FUNCTIONS_KEY).kind != TRC_JSON_ARRAY)
    return;

  self->kind = TRC_CHROME_SAMPLE;
  self->key.role_variant = TRC_UNIT_SAMPLES;
  for (TrcSampleUnit unit = 0; unit < TRC_N_SAMPLE_UNITS; unit++)
    if (trc_json_get (&args, trc_sample_unit_words[unit]).kind != TRC_JSON_ABSENT)
      self->key.role_variant = unit;
}

/* Tracery writes some events in another phase than they have, for the sake of other viewers, and
 * says what kind a mark is of. */
static void
read_own_category (Event *self)
{
  TrcJsonValue category = trc_chrome_record_get (self->record, TRC_MEMBER_CAT);
  const char *dot = memrchr (category.text, '.', category.length);
  TrcJsonValue word = { dot + 1, (gsize) (category.text + category.length - dot - 1) };

  if (self->kind == TRC_CHROME_INSTANT && trc_json_is (&category, TRC_CHROME_EVENT_CATEGORY))
    read_own_event (self);
  else if (has_prefix (category, TRC_CHROME_OVERLAP_CATEGORY) &&
           (self->kind == TRC_CHROME_ASYNC_BEGIN || self->kind == TRC_CHROME_ASYNC_END))
    self->kind = self->kind == TRC_CHROME_ASYNC_BEGIN ? TRC_CHROME_COMPLETE : TRC_CHROME_OTHER;

  for (guint kind = 0; kind < TRC_N_MARK_KINDS && self->kind < TRC_CHROME_FLOW; kind++)
    if (trc_json_is (&word, trc_mark_kind_words[kind]))
      self->key.role_variant += kind * TRC_CHROME_KIND_UNIT;
}

static void
read_duration (Event *self)
{
  TrcJsonValue value = trc_chrome_record_get (self->record, TRC_MEMBER_DUR);
  gint64 duration_ns = -1;

  if (value.kind != TRC_JSON_ABSENT &&
      (!trc_json_to_scaled (&value, NS_DIGITS, &duration_ns, NULL) ||
       duration_ns > TRC_TIME_LIMIT - self->time_ns))
    {
      report (self, _ ("A duration is no number or out of range; its span is shown as unfinished"));
      duration_ns = -1;
    }

  if (duration_ns < 0)
    self->key.role_variant |= TRC_CHROME_IS_UNFINISHED;
  else
    self->duration_ns = duration_ns;
}

/* A wait is written as an instant, since other viewers would take a span for work. */
static void
read_wait_duration (Event *self)
{
  TrcJsonValue args = trc_chrome_record_get (self->record, TRC_MEMBER_ARGS);
  TrcJsonValue value = trc_json_get (&args, trc_sample_unit_words[TRC_UNIT_BLOCKED]);
  gint64 duration_ns;

  if (trc_json_to_scaled (&value, 0, &duration_ns, NULL))
    self->duration_ns = CLAMP (duration_ns, 0, TRC_TIME_LIMIT - self->time_ns);
}

static void
read_time (Event *self)
{
  TrcJsonValue value = trc_chrome_record_get (self->record, TRC_MEMBER_TS);
  gint64 time_ns;

  if (self->kind == TRC_CHROME_METADATA)
    return;

  if (G_UNLIKELY (!trc_json_to_scaled (&value, NS_DIGITS, &time_ns, NULL) ||
                  !trc_time_is_valid (time_ns)))
    {
      if (self->kind != TRC_CHROME_OTHER)
        report (self, value.kind == TRC_JSON_ABSENT
                          ? _ ("An event has no time, and is only listed")
                          : _ ("A time is no number or out of range; its event is only listed"));
      return;
    }

  /* Producers stamp what has no time of its own with zero. */
  if (self->kind != TRC_CHROME_OTHER || time_ns != 0)
    self->time_ns = time_ns;
  if (self->kind == TRC_CHROME_COMPLETE)
    read_duration (self);
  else if (self->kind == TRC_CHROME_SAMPLE && self->key.role_variant == TRC_UNIT_BLOCKED)
    read_wait_duration (self);
}

static void
read_thread (Event *self)
{
  TrcChromeScanner *scanner = self->scanner;
  TrcSignatureKey *key = &self->key;
  gboolean has_text_id;

  key->pid = trc_chrome_read_id (self->record, TRC_MEMBER_PID, &scanner->scratch);
  key->tid = trc_chrome_record_has (self->record, TRC_MEMBER_TID)
                 ? trc_chrome_read_id (self->record, TRC_MEMBER_TID, &scanner->scratch)
                 : key->pid;
  has_text_id = (key->pid != TRC_ID_NONE && !trc_id_is_number (key->pid)) ||
                (key->tid != TRC_ID_NONE && !trc_id_is_number (key->tid));

  /* An id that is text is also a name. */
  if (G_UNLIKELY (self->kind == TRC_CHROME_METADATA ||
                  (has_text_id && g_hash_table_add (scanner->named_by_ids,
                                                    GSIZE_TO_POINTER (trc_key_add (
                                                        (guint64) key->pid, (guint64) key->tid))))))
    trc_chrome_defer (scanner, TRC_CHROME_DESCRIPTION, self->at);
}

/* Moves the event from its thread to a row of its process. */
static void
set_row (Event *self, const char *name, gsize length)
{
  self->key.tid = TRC_ID_NONE;
  self->key.track_name = name;
  self->key.track_name_length = length;
}

/* An id is the same however its number is spelt, and in quotes or not. */
static guint64
add_id_to_key (const Event *self, guint64 key, TrcJsonValue id)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  gboolean is_whole, is_plain = TRUE;
  gint64 number;

  for (gsize i = 0; i < id.length && id.kind == TRC_JSON_WORD; i++)
    is_plain &= g_ascii_isdigit (id.text[i]);

  if (!is_plain && trc_json_to_scaled (&id, 0, &number, &is_whole) && is_whole)
    return trc_key_add_text (
        key, digits, (gsize) g_snprintf (digits, sizeof digits, "%" G_GINT64_FORMAT, number));

  trc_json_unescape (&id, &self->scanner->scratch);
  return trc_key_add_text (key, id.text, id.length);
}

static TrcJsonValue
find_id (const Event *self, gboolean *is_local)
{
  TrcJsonValue both = trc_chrome_record_get (self->record, TRC_MEMBER_ID2);
  TrcJsonValue id = trc_json_get (&both, "local");

  *is_local = id.kind != TRC_JSON_ABSENT;
  if (!*is_local)
    id = trc_json_get (&both, "global");

  return id.kind != TRC_JSON_ABSENT ? id : trc_chrome_record_get (self->record, TRC_MEMBER_ID);
}

/* The key of its category, its id and @qualifier. An event without an id is only listed. */
static guint64
make_key (Event *self, TrcChromeMember qualifier)
{
  TrcJsonValue category = get_text (self, TRC_MEMBER_CAT), other = get_text (self, qualifier);
  gboolean is_local;
  TrcJsonValue id = find_id (self, &is_local);
  guint64 key = trc_key_add (is_local, is_local ? (guint64) self->key.pid : 0);

  if (id.kind == TRC_JSON_ABSENT)
    {
      report (self, _ ("An async or flow event has no id, and is only listed"));
      self->kind = TRC_CHROME_OTHER;
    }

  key = trc_key_add_text (trc_key_add_text (key, category.text, category.length), other.text,
                          other.length);
  return add_id_to_key (self, key, id);
}

/* Returns how many there are. */
static gsize
check_values (const Event *self)
{
  TrcJsonValue args = trc_chrome_record_get (self->record, TRC_MEMBER_ARGS), name, value;
  gboolean are_numbers = args.kind == TRC_JSON_OBJECT;
  TrcJsonReader reader = trc_json_enter (&args);
  gsize n_values = 0;
  gint64 integer;
  double real;

  for (; args.kind == TRC_JSON_OBJECT && trc_json_next_member (&reader, &name, &value, 0);
       n_values++)
    are_numbers &= trc_json_to_scaled (&value, 0, &integer, NULL) ||
                   (trc_json_to_real (&value, &real) && isfinite (real));

  if (!are_numbers)
    report (self, _ ("A counter’s value is no number, and was left out"));
  return n_values;
}

static void
place_counter (Event *self)
{
  TrcJsonValue category = get_text (self, TRC_MEMBER_CAT);
  gboolean is_local;
  TrcJsonValue id = find_id (self, &is_local);
  char *name;

  if (!trc_chrome_check_counter (self->scanner, self->at, self->key.name_length + id.length,
                                 check_values (self)))
    {
      self->kind = TRC_CHROME_OTHER;
      return;
    }

  set_row (self, category.text, category.length);
  if (id.kind == TRC_JSON_ABSENT)
    return;

  trc_json_unescape (&id, &self->scanner->scratch);
  name = trc_arena_alloc (&self->scanner->scratch, self->key.name_length + 1 + id.length);
  memcpy (name, self->key.name, self->key.name_length);
  name[self->key.name_length] = ' ';
  memcpy (name + self->key.name_length + 1, id.text, id.length);
  self->key.name = name;
  self->key.name_length += 1 + id.length;
}

static void
place_instant (Event *self)
{
  char reach = get_letter (self, TRC_MEMBER_S);

  if (reach == 'p' || reach == 'g')
    set_row (self, "Instants", strlen ("Instants"));
  if (reach == 'g')
    self->key.pid = TRC_ID_NONE;
}

static void
place_async (Event *self)
{
  TrcJsonValue scope = get_text (self, TRC_MEMBER_SCOPE);
  gsize n_skipped = strlen (TRC_CHROME_ROW_SCOPE);

  if (has_prefix (scope, TRC_CHROME_ROW_SCOPE))
    set_row (self, scope.text + n_skipped, scope.length - n_skipped);
  else
    set_row (self, self->key.name, self->key.name_length);
}

/* Tracery gives a text for a tid to the rows of a CPU, of samples, and of a thread's states. The id
 * of such a state is its thread's. */
static void
undo_text_tid (Event *self)
{
  TrcJsonValue row = get_text (self, TRC_MEMBER_TID);
  TrcJsonValue id = trc_chrome_record_get (self->record, TRC_MEMBER_ID);
  gint64 tid;

  if (row.kind != TRC_JSON_STRING)
    return;

  if (id.kind == TRC_JSON_WORD && trc_json_to_scaled (&id, 0, &tid, NULL) && trc_id_is_number (tid))
    self->key.tid = tid;
  else
    set_row (self, row.text, row.length);
}

static gboolean
is_true (const Event *self, TrcChromeMember member)
{
  TrcJsonValue value = trc_chrome_record_get (self->record, member);

  return value.length > 0 && !trc_json_is (&value, "false") && !trc_json_is (&value, "0");
}

static void
send_links (const Event *self, guint64 key)
{
  TrcBatch *batch = &self->scanner->parent.batch;
  gboolean is_flow = self->kind == TRC_CHROME_FLOW;

  if (self->kind >= TRC_CHROME_ASYNC_BEGIN && self->kind <= TRC_CHROME_ASYNC_INSTANT)
    trc_batch_add_link (batch, TRC_LINK_TRACK, key);

  if (is_flow && self->phase != 's')
    trc_batch_add_link (batch,
                        self->phase == 'f' && get_letter (self, TRC_MEMBER_BP) != 'e'
                            ? TRC_LINK_ARRIVES_AT_NEXT
                            : TRC_LINK_ARRIVES,
                        key);
  if (is_flow && self->phase != 'f')
    trc_batch_add_link (batch, TRC_LINK_LEAVES, key);

  if (!trc_chrome_record_has (self->record, TRC_MEMBER_BIND_ID) || self->kind == TRC_CHROME_OTHER ||
      strchr ("XBbniI", self->phase) == NULL)
    return;

  key = add_id_to_key (self, 0, self->record->members[TRC_MEMBER_BIND_ID]);
  if (is_true (self, TRC_MEMBER_FLOW_IN))
    trc_batch_add_link (batch, TRC_LINK_ARRIVES, key);
  if (is_true (self, TRC_MEMBER_FLOW_OUT))
    trc_batch_add_link (batch, TRC_LINK_LEAVES, key);
}

/* Returns the key of its track or flow, if it has one. */
static guint64
place (Event *self)
{
  if (self->key.tid == TRC_ID_NONE && self->key.track_name == NULL)
    set_row (self, "Thread", strlen ("Thread"));

  switch (self->kind)
    {
    case TRC_CHROME_INSTANT:
      place_instant (self);
      return 0;
    case TRC_CHROME_COUNTER:
      place_counter (self);
      return 0;
    case TRC_CHROME_ASYNC_BEGIN:
    case TRC_CHROME_ASYNC_END:
    case TRC_CHROME_ASYNC_INSTANT:
      place_async (self);
      return make_key (self, TRC_MEMBER_SCOPE);
    case TRC_CHROME_FLOW:
      return make_key (self, TRC_MEMBER_NAME);
    default:
      return 0;
    }
}

void
trc_chrome_take_event (TrcChromeScanner *scanner, const TrcChromeRecord *record, const char *at)
{
  TrcJsonValue name;
  guint64 key;
  Event self;

  /* An initializer would clear all of it first, which is slow at this size. */
  self.scanner = scanner;
  self.record = record;
  self.at = at;
  self.time_ns = TRC_TIME_NONE;
  self.duration_ns = 0;

  if (G_UNLIKELY (record->present == 0))
    {
      notice (&self, _ ("An event is empty"));
      return;
    }

  self.phase = get_letter (&self, TRC_MEMBER_PH);
  self.kind = classify (&self);
  name = get_text (&self, TRC_MEMBER_NAME);
  if (is_whole_profile (&self, name))
    {
      self.kind = TRC_CHROME_OTHER;
      take_profile (&self);
    }

  self.key = (TrcSignatureKey){ .stream = scanner->parent.source->stream,
                                .role_variant = record->has_detail ? TRC_CHROME_HAS_DETAIL : 0,
                                .cpu = TRC_CPU_NONE,
                                .name = name.text,
                                .name_length = name.length };
  if (G_UNLIKELY (
          has_prefix (trc_chrome_record_get (record, TRC_MEMBER_CAT), TRC_CHROME_OWN_PREFIX)))
    read_own_category (&self);
  read_time (&self);
  read_thread (&self);
  if (G_UNLIKELY (self.key.role_variant >= TRC_CHROME_KIND_UNIT || self.kind == TRC_CHROME_SAMPLE))
    undo_text_tid (&self);
  key = place (&self);

  self.key.event_class = trc_source_get_class (scanner->parent.source, self.kind);
  trc_batch_add_keyed_event (&scanner->parent.batch, scanner->parent.intake->catalog, &self.key,
                             self.time_ns, self.duration_ns, get_locator (&self));
  send_links (&self, key);

  /* The key's texts may lie there. */
  if (G_UNLIKELY (scanner->scratch.used > 0))
    {
      trc_batch_flush (&scanner->parent.batch);
      trc_arena_reset (&scanner->scratch);
    }
}
