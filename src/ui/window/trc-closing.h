/* Before tabs close: waits for what they are saving and exporting, and asks if that takes a while
 * or has failed. */

#pragma once

#include "ui/window/trc-window.h"

typedef void (*TrcClosingFunc) (gpointer subject, gboolean may_close);

/* @subject is what is to close: a TrcTab of @window, @window itself, or their application. @func is
 * called once, before this returns if nothing is at stake. A later request in @window takes the
 * place of this one, which is then refused. */
void trc_confirm_closing (TrcWindow *window, gpointer subject, TrcClosingFunc func);
