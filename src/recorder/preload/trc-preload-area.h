/* The memory in which the preloaded library leaves its snapshots for the recorder. */

#pragma once

#include <stdatomic.h>
#include <stdint.h>

/* Holds the area's inode, a colon, and a path that opens it while the recorder lives. */
#define TRC_PRELOAD_VARIABLE "TRACERY_SAMPLER"

/* It changes with the layout. */
#define TRC_PRELOAD_MAGIC 0x54726301

enum
{
  TRC_SLOT_FREE,
  TRC_SLOT_FILLING,
  TRC_SLOT_FULL,
};

typedef struct
{
  atomic_uint state;
  int32_t pid;
  int32_t tid;
  uint32_t size;
  int64_t time_ns;
  uint64_t map_version;    /* Changes with each exec and dlclose(). */
  uint64_t pc, sp, bp, bx; /* With a pc of 0, it only tells of a new version. */
  uint8_t stack[(64 << 10) - 64];
} TrcPreloadSlot;

typedef struct
{
  uint32_t magic;
  uint32_t n_seccomp_filters; /* The recorder's own. */
  atomic_uint n_used;         /* No slot from this one on has been taken yet. */
  atomic_uint n_lost;
  atomic_bool is_over;
  TrcPreloadSlot slots[];
} TrcPreloadArea;
