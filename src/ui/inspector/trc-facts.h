/* The pieces that the inspector is built from. Text is always shown as text, never as markup. */

#pragma once

#include <gtk/gtk.h>

#include "ir/trc-attributes.h"
#include "ir/trc-field.h"
#include "ui/trc-session.h"

/* Appends a label that wraps. @css_class may be NULL. */
GtkLabel *trc_facts_add_text (GtkBox *box, const char *text, const char *css_class);

void trc_facts_add_heading (GtkBox *box, const char *title);

/* Appends a card, under @title unless that is NULL, and returns it. */
GtkBox *trc_facts_add_card (GtkBox *box, const char *title);

/* Appends a name and its value to a card, and returns the value's label. */
GtkLabel *trc_facts_add (GtkBox *card, const char *name, const char *value);

/* The same, and frees @value. */
GtkLabel *trc_facts_take (GtkBox *card, const char *name, char *value);

/* Appends the children of @field as a tree. Branches are filled when they are opened, so @field
 * must outlast @card. */
void trc_facts_add_fields (GtkBox *card, const TrcField *field);

void trc_facts_add_attributes (GtkBox *card, const TrcAttributes *attributes);

/* Says how many of @n_all were left out, if any were. */
void trc_facts_add_rest (GtkBox *card, guint n_all, guint n_shown);
