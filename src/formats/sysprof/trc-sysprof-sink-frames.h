/* Frames that a Sysprof sink makes anew, since the original ones say more than an excerpt needs. */

#pragma once

#include "capture/trc-capture-frame.h"
#include "capture/trc-capture-writer.h"
#include "ir/trc-file-sink.h"
#include "ir/trc-trace-symbols.h"

/* The functions of the addresses that were written. A mapped file is kept only for an address whose
 * function is not known, which a machine that has the file can still name. */
typedef struct _TrcSysprofSymbolTable TrcSysprofSymbolTable;

TrcSysprofSymbolTable *trc_sysprof_symbol_table_new (gboolean omits_folders);
void trc_sysprof_symbol_table_free (TrcSysprofSymbolTable *self);

/* The locations of @entries must outlast the table. Returns the addresses, which are made up for a
 * stack that has only names. */
guint64 *trc_sysprof_symbol_table_add_stack (TrcSysprofSymbolTable *self,
                                             gint32 pid,
                                             const TrcField *stack,
                                             const TrcStackEntry *entries);

/* The bytes of @frame must outlast the table. */
void trc_sysprof_symbol_table_offer_map (TrcSysprofSymbolTable *self, const TrcCaptureFrame *frame);

/* These return 0 or an errno. */
int trc_sysprof_symbol_table_write (TrcSysprofSymbolTable *self,
                                    TraceryCaptureWriter *writer,
                                    gint64 time_ns);

/* @frame gives the time, CPU and pid, and @stack the rest but for the addresses. */
int trc_sysprof_write_allocation (TraceryCaptureWriter *writer,
                                  TrcCaptureFrame frame,
                                  TrcCaptureStack stack,
                                  const guint64 *addresses);

/* Copies a D-Bus frame with the header of its message, and without the body. */
int trc_sysprof_write_dbus_header (TraceryCaptureWriter *writer, const TrcCaptureFrame *frame);
