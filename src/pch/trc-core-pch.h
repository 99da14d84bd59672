/* Precompiled, to save time. build-aux/lint does without it, so each file includes what it needs.
 */

#include <gio/gio.h>
