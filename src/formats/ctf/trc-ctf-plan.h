/* A layout, compiled once for reading many events.
 *
 * Every use of a type becomes a step. The steps of a scope lie side by side, each before those
 * that it holds, and are walked to build an event's fields. A length or selector is handed from
 * its step to those that need it through a numbered slot. Loading wants no fields, so it runs the
 * shorter program that trc-ctf-program.h makes of the steps. A plan never changes once made. */

#pragma once

#include "formats/ctf/trc-ctf-layout.h"

#define TRC_CTF_MAX_SLOTS 3000

#define TRC_CTF_NO_STEP G_MAXUINT
#define TRC_CTF_NO_SLOT (-1)

typedef struct
{
  const TrcCtfType *type;
  guint size;   /* In steps: itself and all that it holds. */
  guint weight; /* Fields that one such field starts with: itself and a structure's members. */
  guint roles;
  int slot;   /* Where its value goes. */
  int source; /* Where its length or selector is. */
  guint first_choice;
  guint n_choices;
  guint8 is_big_endian;
  guint8 may_be_empty;
} TrcCtfStep;

/* Values of a selector that lead into a variant or option. */
typedef struct
{
  TrcCtfRange range;
  guint index; /* Of the option. */
  guint step;
  guint op;
} TrcCtfChoice;

/* Finds things by an id that is nearly always small. */
typedef struct
{
  GPtrArray *all;
  GPtrArray *by_small_id;
  GHashTable *by_large_id;
} TrcCtfIdTable;

/* What is known beforehand of some scopes. */
typedef struct
{
  gboolean has_roles;
  gboolean is_fixed; /* They always take @n_bits, after @alignment, and hold no length or time. */
  guint alignment;
  guint64 n_bits;
} TrcCtfShape;

typedef struct
{
  guint64 id;
  TrcEventClass *event_class;
  guint index; /* Among those of its stream. */
  guint context_step;
  guint payload_step;
  guint op; /* These two are for both scopes. */
  TrcCtfShape shape;
} TrcCtfEventPlan;

/* An event header that, for most ids, is only the id and a timestamp, as both of LTTng's are. */
typedef struct
{
  guint n_bits; /* Zero if the header is of another kind. */
  guint alignment;
  guint id_bits;
  guint timestamp_bits;
  gboolean is_big_endian;
  guint64 last_id;
  int id_slot;
} TrcCtfShortHeader;

typedef struct
{
  guint64 id;
  TrcStreamClass *stream_class;
  guint steps[TRC_N_SCOPES]; /* Of the first four scopes. */
  guint ops[TRC_N_SCOPES];
  TrcCtfShortHeader short_header;
  TrcCtfShape common_context;
  TrcCtfIdTable events; /* TrcCtfEventPlan. */
} TrcCtfStreamPlan;

typedef struct
{
  TrcCtfLayout *layout;
  GArray *steps;   /* TrcCtfStep. */
  GArray *choices; /* TrcCtfChoice. */
  GArray *ops;     /* Private to the program. */
  guint n_slots;
  gboolean events_depend_on_packet;
  guint header_step;
  guint header_op;
  TrcCtfIdTable streams; /* TrcCtfStreamPlan. */
} TrcCtfPlan;

/* Takes over @layout, and completes its trace class. */
TrcCtfPlan *trc_ctf_plan_new (TrcCtfLayout *layout, GError **error);
void trc_ctf_plan_free (TrcCtfPlan *self);

static inline TrcCtfStep *
trc_ctf_plan_get_step (const TrcCtfPlan *self, guint index)
{
  return &g_array_index (self->steps, TrcCtfStep, index);
}

/* Returns NULL if @selector leads nowhere. */
static inline const TrcCtfChoice *
trc_ctf_plan_choose (const TrcCtfPlan *self, const TrcCtfStep *step, guint64 selector)
{
  for (guint i = 0; i < step->n_choices; i++)
    {
      const TrcCtfChoice *choice =
          &g_array_index (self->choices, TrcCtfChoice, step->first_choice + i);

      /* Distances wrap around, which makes one test serve signed and unsigned ranges. */
      if (selector - choice->range.low <= choice->range.high - choice->range.low)
        return choice;
    }

  return NULL;
}

static inline gpointer
trc_ctf_id_table_lookup (const TrcCtfIdTable *self, guint64 id)
{
  if (G_LIKELY (id < self->by_small_id->len && self->by_small_id->pdata[id] != NULL))
    return self->by_small_id->pdata[id];

  return g_hash_table_lookup (self->by_large_id, &(guint64){ id });
}

/* For data that gives no id: the only entry, or else that with id 0. */
static inline gpointer
trc_ctf_id_table_get_default (const TrcCtfIdTable *self)
{
  return self->all->len == 1 ? self->all->pdata[0] : trc_ctf_id_table_lookup (self, 0);
}
