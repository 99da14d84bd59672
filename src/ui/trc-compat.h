/* All that differs between GTK 4.8 with libadwaita 1.2 and later versions. */

#pragma once

#include <adwaita.h>

typedef enum
{
  TRC_CHOOSE_FILE,
  TRC_CHOOSE_FILES,
  TRC_CHOOSE_FOLDER,
} TrcChoiceType;

typedef void (*TrcFilesFunc) (GtkWindow *parent, GListModel *files);

/* Asks for files to open. @func is called only if some are chosen and @parent still exists. */
void trc_compat_choose_files (GtkWindow *parent,
                              const char *title,
                              TrcChoiceType type,
                              TrcFilesFunc func);

typedef void (*TrcSaveFunc) (GtkWidget *owner, GFile *file);

/* Asks where to save a file, and suggests @name. @func is called only if a file is chosen and
 * @owner is still in a window. */
void trc_compat_choose_save_file (GtkWidget *owner,
                                  const char *title,
                                  const char *name,
                                  TrcSaveFunc func);

/* Opens the manual. If that fails, an alert over @parent says why. */
void trc_compat_show_help (GtkWindow *parent);

/* The focus function of a widget with one child and its own grab_focus(), which GTK 4.8 would
 * call when Tab should lead out. */
gboolean trc_compat_focus_child (GtkWidget *widget, GtkDirectionType direction);

GdkRGBA trc_compat_get_foreground (GtkWidget *widget);

/* Looks up one of libadwaita's named colours. */
GdkRGBA trc_compat_get_named_color (GtkWidget *widget, const char *name);

void trc_compat_scroll_to_row (GtkColumnView *view, guint position);

/* For a view in a scrolled window. From right to left, GTK 4.8 scrolls its titles and its cells
 * apart, and starts at the last column. */
void trc_compat_keep_left_to_right (GtkColumnView *view);

/* Puts the title of the last column over figures that are aligned to their end. */
void trc_compat_align_last_title_to_end (GtkColumnView *view);

/* Lets a click on the column's title change the view's sorter, without sorting anything. */
void trc_compat_make_sortable (GtkColumnViewColumn *column);

/* Returns the column that the view is sorted by, or NULL. */
GtkColumnViewColumn *trc_compat_get_sort_column (GtkColumnView *view, gboolean *descending);
