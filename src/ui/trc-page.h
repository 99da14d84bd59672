/* A page below the timeline. Its "summary" property says in a few words what it holds.
 *
 * What a page shows is worked out only while it is in sight. It starts outdated. */

#pragma once

#include <adwaita.h>

#define TRC_TYPE_PAGE (trc_page_get_type ())

G_DECLARE_DERIVABLE_TYPE (TrcPage, trc_page, TRC, PAGE, AdwBin)

struct _TrcPageClass
{
  AdwBinClass parent_class;

  /* Called when an outdated page comes into sight. May be NULL. */
  void (*update) (TrcPage *self);
};

/* Takes over @summary, which may be NULL. */
void trc_page_take_summary (TrcPage *self, char *summary);

/* To be asked before the work of an update. If the page is out of sight it says no, and the page
 * is outdated until it comes back. */
gboolean trc_page_begin_update (TrcPage *self);

/* Leaves it as it is until it next comes into sight. */
void trc_page_set_outdated (TrcPage *self);
