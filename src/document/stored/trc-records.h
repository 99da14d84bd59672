/* The format of all that Tracery stores: a key file with a heading, a version and a group for each
 * record. Groups are read one by one, so that damage costs only the records that it touches.
 *
 * Records never change and are counted. A set of them is a GTree whose keys are its values. */

#pragma once

#include <gio/gio.h>

#define TRC_RECORDS_VERSION 1
#define TRC_RECORDS_ERROR (trc_records_error_quark ())

typedef enum
{
  TRC_RECORDS_ERROR_FOREIGN, /* It does not begin with the heading and a version. */
  TRC_RECORDS_ERROR_NEWER,
  TRC_RECORDS_ERROR_DAMAGED,
} TrcRecordsError;

typedef struct
{
  const char *heading;
  const char *group; /* Followed by a number in the file. */

  /* Returns a g_atomic_rc_box, or NULL with an error. */
  gpointer (*read) (GKeyFile *file, const char *group, GError **error);
  void (*write) (gconstpointer record, GKeyFile *file, const char *group);

  /* Of records that compare equal, a set holds only one. */
  GCompareDataFunc compare;
  GDestroyNotify unref;
} TrcRecordKind;

GQuark trc_records_error_quark (void);

GTree *trc_records_new (const TrcRecordKind *kind);
void trc_records_put (GTree *records, gconstpointer record);

/* A set of changes is made like a set of records, but its value is NULL where one is to go. */
void trc_records_put_change (GTree *changes, gconstpointer record, gboolean removes);
void trc_records_apply (GTree *records, GTree *changes);

/* Returns all that can be read, even if it sets @error. */
GTree *
trc_records_parse (const TrcRecordKind *kind, const char *text, gsize length, GError **error);

/* The same for a file from elsewhere. Returns NULL if it cannot be read or is too large. */
GTree *trc_records_load (const TrcRecordKind *kind,
                         GFile *file,
                         GCancellable *cancellable,
                         GError **error);

GBytes *trc_records_serialize (const TrcRecordKind *kind, GTree *records);

/* For read(). They do nothing once *@error is set, so that it can be checked once, at the end. */
char *trc_record_dup_text (GKeyFile *file, const char *group, const char *key, GError **error);
gint64 trc_record_get_number (GKeyFile *file,
                              const char *group,
                              const char *key,
                              gint64 least,
                              gint64 greatest,
                              GError **error);

#define trc_records_foreach(node, records) \
  for (GTreeNode *node = g_tree_node_first (records); node != NULL; node = g_tree_node_next (node))
