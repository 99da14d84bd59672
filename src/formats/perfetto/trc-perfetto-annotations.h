/* Debug annotations: the named values, of any shape, that programs attach to their events. */

#pragma once

#include "formats/perfetto/trc-perfetto-schema.h"

enum
{
  TRC_ANNOTATION_NAME_IID = 1,
  TRC_ANNOTATION_STRING = 6,
  TRC_ANNOTATION_NESTED = 8,
  TRC_ANNOTATION_JSON = 9,
  TRC_ANNOTATION_NAME = 10,
  TRC_ANNOTATION_MEMBER = 11,
  TRC_ANNOTATION_ELEMENT = 12,
  TRC_ANNOTATION_MESSAGE = 14,
  TRC_ANNOTATION_STRING_IID = 17,
};

TrcWire trc_perfetto_get_annotation_name (TrcWire annotation,
                                          const TrcInterned *interned,
                                          guint64 position);

/* Adds a member to @structure, which must have room for it. */
void trc_perfetto_decode_annotation (TrcPerfettoDecoder *decoder,
                                     TrcField *structure,
                                     TrcWire annotation);
