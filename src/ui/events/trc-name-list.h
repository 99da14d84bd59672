/* A list to choose from, at the side of a page: names, each with a figure. */

#pragma once

#include "ui/tables/trc-index-list.h"

typedef struct
{
  const char *name_title; /* Untranslated. */
  const char *figure_title;
  int width;
  char *(*dup_name) (gpointer owner, guint32 handle);
  char *(*dup_figure) (gpointer owner, guint32 handle);
  gboolean (*stands_out) (gpointer owner, guint32 handle); /* May be NULL. */
} TrcNameListKind;

/* Returns a widget with the list beside @content, and sets *@rows, which @owner must detach when it
 * is disposed. @kind must be static. */
GtkWidget *trc_name_list_new (const TrcNameListKind *kind,
                              gpointer owner,
                              GtkWidget *content,
                              TrcIndexList **rows);
