/* The limits that docs/perfetto.md lists, each with the message that names it. */

#pragma once

#include <glib/gi18n.h>

/* The most that Perfetto's own writer can give as a length. So all counts fit into 32 bits. */
#define TRC_MAX_PACKET_SIZE ((gsize) 256 << 20)
#define TRC_LARGE_PACKET _ ("A packet is larger than the limit of 256 MiB, and was skipped")

/* Real packets have about ten. The limit keeps a search through damage linear. */
#define TRC_MAX_PACKET_FIELDS 256
#define TRC_CROWDED_PACKET _ ("A packet has more fields than the limit of 256, and was skipped")

/* Perfetto compresses about half a megabyte at a time, to a fifth or so. */
#define TRC_INFLATES_TOO_FAR                                                                     \
  _ ("Compressed packets unpack to more than the limit of 256 MiB each, 100 times the file’s " \
     "size or half the memory, and only their beginning was read")

/* A few bytes can refer to these texts any number of times. */
#define TRC_MAX_NAME_LENGTH 4096
#define TRC_LONG_NAME _ ("A name is longer than the limit of 4,096 bytes, and was cut short")
#define TRC_MAX_INTERNED_LENGTH ((gsize) 64 << 10)
#define TRC_LONG_INTERNED \
  _ ("An interned text is longer than the limit of 64 KiB, and was cut short")

/* These also end a loop of parents. */
#define TRC_MAX_ANCESTORS 32
#define TRC_MAX_PATH_LENGTH 1024
#define TRC_LONG_PATH \
  _ ("The name of a track was cut short at the limit of 32 levels or 1,024 bytes")

#define TRC_MAX_DESCRIPTIONS_SIZE ((gsize) 64 << 20)
#define TRC_LARGE_DESCRIPTIONS                                                                  \
  _ ("Compressed descriptions of typed arguments are damaged or past the limit of 64 MiB, and " \
     "some arguments are not shown")

#define TRC_MAX_SCHEMA_MEMBERS 4096
#define TRC_MAX_SCHEMA_NESTING 16
#define TRC_LARGE_SCHEMA                                                                         \
  _ ("Typed arguments are described past the limit of 4,096 members or 16 levels, and the rest " \
     "are not shown")

/* For the fields of one event. */
#define TRC_MAX_DEPTH 64
#define TRC_DEEP_FIELDS _ ("Fields nest deeper than the limit of 64")
#define TRC_MAX_ARGUMENTS 4096
#define TRC_MANY_ARGUMENTS _ ("There are more arguments than the limit of 4,096")
#define TRC_MAX_ELEMENTS (1u << 20)
#define TRC_MANY_ELEMENTS _ ("There are more values than the limit of 1,048,576")
#define TRC_MAX_TEXT_SIZE ((gsize) 64 << 20)
#define TRC_MUCH_TEXT _ ("There is more text than the limit of 64 MiB")
