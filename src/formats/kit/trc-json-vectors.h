/* Comparing 32 bytes of text at once. */

#pragma once

#include <glib.h>

#define TRC_VECTOR_SIZE 32

#ifdef __x86_64__

#include <immintrin.h>

#define TRC_HAVE_VECTORS 1

/* Marks a function that may only be called if trc_vectors_are_available(). */
#define TRC_VECTORISED __attribute__ ((target ("avx2,bmi")))

typedef guchar TrcVector __attribute__ ((vector_size (TRC_VECTOR_SIZE)));

#define TRC_VECTOR_LOAD(text) ((TrcVector) _mm256_loadu_si256 ((const __m256i *) (text)))

/* A bit for each byte of a comparison, with the first byte lowest. */
#define TRC_VECTOR_TO_MASK(matches) ((guint64) (guint32) _mm256_movemask_epi8 ((__m256i) (matches)))

#endif

static inline gboolean
trc_vectors_are_available (void)
{
#ifdef TRC_HAVE_VECTORS
  return __builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("bmi");
#else
  return FALSE;
#endif
}
