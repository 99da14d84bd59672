/* A lead is the text from one value of an object to the next, such as `, "ts": `, or to the closing
 * brace. A producer writes its keys in few orders and always spaces them alike. So the leads that
 * last followed each lead are kept, and one comparison mostly stands in for reading a key. New
 * leads, and all values but plain strings and numbers, go through the ordinary reader. */

#include "formats/chrome-json/trc-chrome-fast-path.h"

#include "formats/kit/trc-json-vectors.h"

#define CONTEXT_BITS 8
#define N_FOLLOWERS 4

/* What may be looked at from the beginning of a lead: itself, a value, and the bytes after that. */
#define MARGIN (2 * TRC_VECTOR_SIZE + 2)

typedef struct _Context Context;

typedef struct
{
  char text[TRC_VECTOR_SIZE];
  guint64 mask; /* A bit for each byte of it. */
  gsize length;
  Context *next;
  TrcChromeMember member;
} Lead;

/* The leads that came after some lead, the latest first. Leads may share a context. */
struct _Context
{
  Lead followers[N_FOLLOWERS];
};

struct _TrcChromeFastPath
{
  Context of_event;
  Context of_args;
  Context contexts[1 << CONTEXT_BITS];
  Lead passing; /* One that is too long to keep. */
};

static void
init_context (Context *self)
{
  /* No comparison has this bit. */
  for (int i = 0; i < N_FOLLOWERS; i++)
    self->followers[i].mask = G_GUINT64_CONSTANT (1) << TRC_VECTOR_SIZE;
}

TrcChromeFastPath *
trc_chrome_fast_path_new (void)
{
  TrcChromeFastPath *self = g_new0 (TrcChromeFastPath, 1);

  init_context (&self->of_event);
  init_context (&self->of_args);
  for (gsize i = 0; i < G_N_ELEMENTS (self->contexts); i++)
    init_context (&self->contexts[i]);

  return self;
}

void
trc_chrome_fast_path_free (TrcChromeFastPath *self)
{
  g_free (self);
}

#ifdef TRC_HAVE_VECTORS

G_GNUC_NO_INLINE static const Lead *
learn_lead (TrcChromeFastPath *self, Context *context, const char *at, const char *end)
{
  TrcJsonReader reader = { at, end };
  TrcChromeMember member = trc_chrome_read_key (&reader);
  Lead *lead = &self->passing;
  gsize length;

  if (member != TRC_MEMBER_END)
    trc_json_peek (&reader);
  if (reader.has_failed || end - reader.at < MARGIN)
    return NULL;

  length = (gsize) (reader.at - at);
  if (length <= TRC_VECTOR_SIZE)
    {
      lead = context->followers;
      memmove (lead + 1, lead, (N_FOLLOWERS - 1) * sizeof *lead);
      memcpy (lead->text, at, TRC_VECTOR_SIZE);
      lead->mask = (G_GUINT64_CONSTANT (1) << length) - 1;
    }

  lead->length = length;
  lead->next = &self->contexts[trc_hash_mix_text (0, at, length) >> (64 - CONTEXT_BITS)];
  lead->member = member;
  return lead;
}

/* The lead lasts until the next call. Returns NULL if there is none, or too little after it. */
TRC_VECTORISED G_ALWAYS_INLINE static inline const Lead *
find_lead (TrcChromeFastPath *self, Context *context, const char *at, const char *end)
{
  if (G_UNLIKELY (end - at < MARGIN))
    return NULL;

  for (int i = 0; i < N_FOLLOWERS; i++)
    {
      const Lead *lead = &context->followers[i];
      guint64 same = TRC_VECTOR_TO_MASK (TRC_VECTOR_LOAD (at) == TRC_VECTOR_LOAD (lead->text));

      if (G_LIKELY ((lead->mask & ~same) == 0))
        return lead;
    }

  return learn_lead (self, context, at, end);
}

/* Each of these returns what follows the value, or NULL. */

G_GNUC_NO_INLINE static const char *
read_any_value (const char *at, const char *end, TrcJsonValue *value, guint depth)
{
  TrcJsonReader reader = { at, end };

  return trc_json_read_value (&reader, value, TRUE, depth) && !reader.met_decimal_comma ? reader.at
                                                                                        : NULL;
}

TRC_VECTORISED G_ALWAYS_INLINE static inline const char *
read_plain_string (const char *text, const char *end, TrcJsonValue *value)
{
  const char *at = text;
  guint64 stops;

  while ((stops = TRC_VECTOR_TO_MASK ((TRC_VECTOR_LOAD (at) == '"') |
                                      (TRC_VECTOR_LOAD (at) == '\\'))) == 0)
    {
      at += TRC_VECTOR_SIZE;
      if (G_UNLIKELY (end - at < TRC_VECTOR_SIZE))
        return NULL;
    }

  at += __builtin_ctzll (stops);
  *value = (TrcJsonValue){ text, (gsize) (at - text), TRC_JSON_STRING };
  return G_LIKELY (*at == '"') ? at + 1 : NULL;
}

TRC_VECTORISED G_ALWAYS_INLINE static inline const char *
read_plain_number (const char *text, TrcJsonValue *value)
{
  TrcVector bytes = TRC_VECTOR_LOAD (text);
  const char *at =
      text + __builtin_ctzll (~TRC_VECTOR_TO_MASK ((bytes - '0' <= 9) | (bytes == '.')));
  gboolean ends_here = *at == ',' ? !trc_json_is_digit (at[1]) : *at == '}' || *at == '\n';

  *value = (TrcJsonValue){ text, (gsize) (at - text), TRC_JSON_WORD };
  return G_LIKELY (at > text && ends_here) ? at : NULL;
}

TRC_VECTORISED G_ALWAYS_INLINE static inline const char *
read_value (const char *at, const char *end, TrcJsonValue *value, guint depth)
{
  const char *after =
      *at == '"' ? read_plain_string (at + 1, end, value) : read_plain_number (at, value);

  return G_LIKELY (after != NULL) ? after : read_any_value (at, end, value, depth);
}

TRC_VECTORISED G_ALWAYS_INLINE static inline const char *
read_args (TrcChromeFastPath *self, TrcChromeRecord *record, const char *text, const char *end)
{
  Context *context = &self->of_args;
  const char *at = text + 1;
  const Lead *lead;

  while (at != NULL && (lead = find_lead (self, context, at, end)) != NULL)
    {
      TrcJsonValue value;

      at += lead->length;
      if (lead->member == TRC_MEMBER_END)
        {
          record->members[TRC_MEMBER_ARGS] =
              (TrcJsonValue){ text, (gsize) (at - text), TRC_JSON_OBJECT };
          return at;
        }

      at = read_value (at, end, &value, 1);
      context = lead->next;
      if (G_UNLIKELY (lead->member == TRC_MEMBER_DETAIL) && at != NULL)
        record->has_detail |= value.kind == TRC_JSON_STRING;
    }

  return NULL;
}

TRC_VECTORISED static const char *
read_event (TrcChromeFastPath *self, TrcChromeRecord *record, const char *at, const char *end)
{
  Context *context = &self->of_event;
  guint present = 0;
  const Lead *lead;

  record->has_detail = record->is_wrapper = FALSE;
  at++;

  while (at != NULL && (lead = find_lead (self, context, at, end)) != NULL)
    {
      TrcJsonReader ahead = { at + lead->length, end };
      TrcChromeMember member = lead->member;

      context = lead->next;
      if (member >= TRC_N_MEMBERS)
        {
          record->present = present;
          return member == TRC_MEMBER_END ? ahead.at : NULL;
        }

      if (member == TRC_MEMBER_ARGS && trc_json_peek (&ahead) == '{')
        at = read_args (self, record, ahead.at, end);
      else
        at = read_value (at + lead->length, end, &record->members[member], 0);

      if (G_LIKELY (at != NULL && !trc_json_is_null (&record->members[member])))
        present |= 1u << member;
    }

  return NULL;
}

#endif

gboolean
trc_chrome_fast_path_read (TrcChromeFastPath *self, TrcChromeRecord *record, TrcJsonReader *reader)
{
  const char *after = NULL;

#ifdef TRC_HAVE_VECTORS
  if (trc_vectors_are_available ())
    after = read_event (self, record, reader->at, reader->end);
#endif

  if (after != NULL)
    reader->at = after;
  return after != NULL;
}
