/* An output that is written beside its place and then renamed, so that a failure leaves what was
 * there as it was. */

#pragma once

#include "document/trc-document.h"
#include "ir/trc-file-sink.h"

/* Starts zeroed. */
typedef struct
{
  char *place; /* With its links resolved. */
  char *path;  /* What to write to. */
  gboolean is_folder;
} TrcDraft;

/* The formats that can be written, ended by NULL. */
const TrcSinkFormat *const *trc_draft_get_formats (void);

/* Makes an empty file or folder beside @place. It refuses a place that is, holds or lies inside an
 * input of @document, and one that holds what @format may not replace. */
gboolean trc_draft_begin (TrcDraft *self,
                          const char *place,
                          const TrcSinkFormat *format,
                          TrcDocument *document,
                          GError **error);

gboolean trc_draft_commit (TrcDraft *self, const TrcSinkFormat *format, GError **error);

/* Removes the draft, unless it was committed. */
void trc_draft_clear (TrcDraft *self);

/* Removes the latest draft, for a program that must exit now. It allocates nothing. */
void trc_draft_abandon (void);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcDraft, trc_draft_clear)
