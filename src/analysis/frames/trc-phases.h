/* Which part of making a frame a mark stands for. Producers have their own names for the same
 * phases, and this table lets the window show them alike. It has no say in any verdict. */

#pragma once

#include "ir/trc-catalog.h"

typedef enum
{
  TRC_PHASE_NONE,
  TRC_PHASE_CYCLE,   /* The whole frame. */
  TRC_PHASE_UPDATE,  /* Animations and the program's callbacks. */
  TRC_PHASE_STYLE,   /* Style sheets. */
  TRC_PHASE_LAYOUT,  /* Sizes and places. */
  TRC_PHASE_PAINT,   /* All of drawing. */
  TRC_PHASE_RECORD,  /* Listing what is to be drawn. */
  TRC_PHASE_RENDER,  /* Turning that list into pixels. */
  TRC_PHASE_PRESENT, /* Handing the pixels over. */
  TRC_PHASE_IDLE,    /* No work: a wait, or the time that a frame was allowed. */
} TrcPhase;

TrcPhase trc_get_phase (const TrcName *name);
