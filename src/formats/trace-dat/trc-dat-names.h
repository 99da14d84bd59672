/* The tables that turn the numbers in a record into text. */

#pragma once

#include "formats/trace-dat/trc-dat-file.h"

/* Each is sorted by its key. The texts are those of the file. */
typedef struct
{
  GArray *symbols;
  GArray *printk_formats;
  GArray *comms;
} TrcDatNames;

void trc_dat_names_init (TrcDatNames *self, const TrcDatFile *file);
void trc_dat_names_clear (TrcDatNames *self);

/* Each returns an empty text for what it does not know. */
TrcChars trc_dat_names_find_function (const TrcDatNames *self, guint64 address);
TrcChars trc_dat_names_find_comm (const TrcDatNames *self, gint64 tid);

/* Writes what trace_printk() would have, from the address of its format and its packed arguments.
 * Without @arguments the format is the whole text. Returns NULL if the file lacks the format. */
GString *trc_dat_names_print (const TrcDatNames *self,
                              guint64 address,
                              TrcCursor *arguments,
                              guint long_size);
