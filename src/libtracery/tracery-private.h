/* The library's objects are thin wrappers, made on demand. */

#pragma once

#include "analysis/trc-selection.h"
#include "document/trc-document.h"
#include "libtracery/tracery.h"

/* Completes a type whose instances let go of what they hold in type_name_clear(). */
#define TRC_DEFINE_WRAPPER(TypeName, type_name)                   \
  static void type_name##_finalize (GObject *object)              \
  {                                                               \
    type_name##_clear ((TypeName *) object);                      \
    G_OBJECT_CLASS (type_name##_parent_class)->finalize (object); \
  }                                                               \
                                                                  \
  static void type_name##_class_init (TypeName##Class *klass)     \
  {                                                               \
    G_OBJECT_CLASS (klass)->finalize = type_name##_finalize;      \
  }                                                               \
                                                                  \
  static void type_name##_init (TypeName *self) {}

/* Makes the item with @handle, for a list whose owner is @owner. */
typedef GObject *(*TrcWrapFunc) (GObject *owner, guint32 handle);

/* Takes over @handles, an array of guint32. If that is NULL, they count from 0 to @length. */
TraceryList *
trc_wrap_list (gpointer owner, GType item_type, TrcWrapFunc wrap, GArray *handles, guint length);

/* The owner of each of these is a TrcDocument. */
GObject *trc_wrap_event (GObject *owner, guint32 handle);
GObject *trc_wrap_mark (GObject *owner, guint32 handle);
GObject *trc_wrap_thread (GObject *owner, guint32 handle);
GObject *trc_wrap_flow (GObject *owner, guint32 handle);
GObject *trc_wrap_counter (GObject *owner, guint32 handle);

/* Returns NULL for a NULL @field. */
TraceryField *trc_wrap_field (TraceryEvent *event, const TrcField *field);

/* These return NULL if cancelled. */
TraceryList *
trc_wrap_samples (TrcDocument *document, const TrcSelection *selection, GCancellable *cancellable);
TraceryList *trc_wrap_frame_sources (TrcModel *model, const char *mark, GCancellable *cancellable);

static inline gint64
trc_export_id (gint64 id)
{
  return trc_id_is_number (id) ? id : -1;
}
