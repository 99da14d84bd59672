/* The type of a field. A class says what values mean, not how a file lays them out: that is known
 * to the format alone.
 *
 * Anyone may read the members; change them only through the functions here, which refuse once the
 * class is frozen. A frozen class may be shared between threads, and between many event classes. */

#pragma once

#include "ir/trc-attributes.h"

typedef enum
{
  TRC_FIELD_NULL, /* Only as the value of a dynamic field. */
  TRC_FIELD_BOOLEAN,
  TRC_FIELD_BIT_ARRAY,
  TRC_FIELD_UNSIGNED, /* An integer class with mappings is an enumeration. */
  TRC_FIELD_SIGNED,
  TRC_FIELD_REAL,
  TRC_FIELD_STRING,
  TRC_FIELD_BLOB,
  TRC_FIELD_STRUCTURE,
  TRC_FIELD_ARRAY,
  TRC_FIELD_OPTION,
  TRC_FIELD_VARIANT,
  TRC_FIELD_DYNAMIC, /* Each field chooses its own type, as in JSON. */
} TrcFieldType;

typedef struct _TrcFieldClass TrcFieldClass;

/* A member of a structure, or an option of a variant. */
typedef struct
{
  char *name;
  TrcFieldClass *field_class;
} TrcMemberClass;

/* A label for an inclusive range, whose ends are cast to gint64 if the class is signed. For a
 * bit array it is a flag: a range of bit indexes, which applies if any of those bits is set. */
typedef struct
{
  char *label;
  guint64 low;
  guint64 high;
} TrcMapping;

struct _TrcFieldClass
{
  TrcFieldType type;
  guint n_bits;           /* Of a bit array, integer or real. */
  guint base;             /* In which an integer is best shown. */
  GArray *mappings;       /* TrcMapping, or NULL. */
  GArray *members;        /* TrcMemberClass; of a structure or variant. */
  TrcFieldClass *element; /* Of an array or option. */
  TrcAttributes attributes;
};

/* Makes a class of any type but an array or option. Numbers have 64 bits and base 10. */
TrcFieldClass *trc_field_class_new (TrcFieldType type);

/* Makes an array or option class, and takes over @element. */
TrcFieldClass *trc_field_class_new_container (TrcFieldType type, TrcFieldClass *element);

TrcFieldClass *trc_field_class_new_integer (gboolean is_signed, guint n_bits, guint base);
TrcFieldClass *trc_field_class_ref (TrcFieldClass *self);
void trc_field_class_unref (TrcFieldClass *self);

/* Takes over @member. */
void trc_field_class_add_member (TrcFieldClass *self, const char *name, TrcFieldClass *member);

/* Labels may repeat, and ranges may overlap. */
void
trc_field_class_add_mapping (TrcFieldClass *self, const char *label, guint64 low, guint64 high);

/* Lists the labels of @value, sorted and each once. The strings belong to @self. */
GPtrArray *trc_field_class_list_labels (const TrcFieldClass *self, guint64 value);

/* From the attributes of these names: NULL and 1 where there are none. */
const char *trc_field_class_get_unit (const TrcFieldClass *self);
double trc_field_class_get_multiplier (const TrcFieldClass *self);

/* Freezes @self, which may be NULL, and the classes in it. */
void trc_field_class_freeze (TrcFieldClass *self);
gboolean trc_field_class_is_frozen (const TrcFieldClass *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcFieldClass, trc_field_class_unref)
