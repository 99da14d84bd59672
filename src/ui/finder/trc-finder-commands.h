/* The commands that the finder offers. They are read from the menus and from the list of keyboard
 * shortcuts, so whatever is added to either can be found by its name. */

#pragma once

#include <gtk/gtk.h>

typedef struct
{
  char *title;
  char *context; /* Such as the heading of its section, or "". */
  char *key;     /* As for gtk_accelerator_parse(), or NULL. */
  char *words;   /* All that finds it, case-folded. It begins with the title. */
  char *action;  /* NULL if only its key can run it. */
  GVariant *target;
} TrcFinderCommand;

/* Lists what is possible now in @widget: the items of @menu, and then what only has a key. */
GPtrArray *trc_list_finder_commands (GtkWidget *widget, GMenuModel *menu);

/* Returns the indexes, as guint32, of the @commands that have each word of @text, in any case.
 * The one with that title comes first, and then those whose title begins with it. */
GArray *trc_search_finder_commands (const GPtrArray *commands, const char *text);

void trc_finder_command_run (const TrcFinderCommand *self, GtkWidget *widget);
