/* Runs of indexes, and the search that finds their ends. */

#pragma once

#include <glib.h>

typedef struct
{
  guint first;
  guint end;
} TrcRun;

/* A binary search. It counts the indexes below @length for which @condition holds, all of which
 * must come before the others. @index is the name that @condition uses for one. */
#define TRC_COUNT_WHILE(index, length, condition)      \
  G_GNUC_EXTENSION ({                                  \
    guint low_ = 0, high_ = (length);                  \
                                                       \
    while (low_ < high_)                               \
      {                                                \
        const guint index = low_ + (high_ - low_) / 2; \
                                                       \
        if (condition)                                 \
          low_ = (index) + 1;                          \
        else                                           \
          high_ = index;                               \
      }                                                \
                                                       \
    low_;                                              \
  })
