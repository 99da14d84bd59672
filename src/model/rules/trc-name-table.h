/* The names that a trace gives to values and addresses, for each process, with the moment from
 * which each holds. One thread adds to it, in time order. After that any thread may look into it.
 */

#pragma once

#include "ir/trc-store.h"

/* When a rule acts, and in which process. */
typedef struct
{
  const TrcSignature *signature;
  gint64 time_ns;
  TrcEventId event;
  guint order; /* Among the rules that act on the event. */
} TrcMoment;

typedef struct _TrcNameTable TrcNameTable;

TrcNameTable *trc_name_table_new (void);
void trc_name_table_free (TrcNameTable *self);

/* Stands for the title of a `names` rule. */
gint64 trc_hash_title (const char *title);

void trc_name_table_add (TrcNameTable *self,
                         const TrcMoment *at,
                         gint64 title,
                         gint64 value,
                         const char *name);

/* From now on @value is called whatever @other is, which may get its name later. */
void trc_name_table_add_alias (TrcNameTable *self,
                               const TrcMoment *at,
                               gint64 title,
                               gint64 value,
                               gint64 other);

/* Returns NULL if @value had no name yet. */
const char *
trc_name_table_find (const TrcNameTable *self, const TrcMoment *at, gint64 title, gint64 value);

/* Says that the binary at @path was loaded. It hides those that were at its addresses before. */
void trc_name_table_add_binary (TrcNameTable *self,
                                const TrcMoment *at,
                                const char *path,
                                guint64 base,
                                guint64 size,
                                gboolean is_relocated);

/* @build_id is in hexadecimal, and belongs to the binary that is loaded at @address. */
void trc_name_table_set_build_id (TrcNameTable *self,
                                  const TrcMoment *at,
                                  guint64 address,
                                  const char *build_id);

/* Names an address: by its function, or else by its file and offset, or else by its digits. */
const char *trc_name_table_find_symbol (TrcNameTable *self, const TrcMoment *at, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcNameTable, trc_name_table_free)
