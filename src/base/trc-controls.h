/* The characters that no writer lets through as they are. */

#pragma once

#include <glib.h>

/* Returns the length of the character at @text if it drives a terminal (C0, DEL and C1), breaks the
 * line or reorders what follows it, and else 0. @text is UTF-8, and need not point at the start of
 * a character. */
static inline guint
trc_measure_control (const char *text)
{
  const guchar *at = (const guchar *) text;

  if (at[0] < 0x80)
    return at[0] < ' ' || at[0] == 0x7f;
  if (at[0] == 0xc2)
    return at[1] >= 0x80 && at[1] < 0xa0 ? 2 : 0;

  /* U+2028 to U+202E, and U+2066 to U+2069. */
  if (at[0] == 0xe2 && at[1] == 0x80)
    return at[2] >= 0xa8 && at[2] <= 0xae ? 3 : 0;
  if (at[0] == 0xe2 && at[1] == 0x81)
    return at[2] >= 0xa6 && at[2] <= 0xa9 ? 3 : 0;

  return 0;
}

/* What people see instead of the control character @c. */
static inline gunichar
trc_picture_control (gunichar c)
{
  return c < ' ' ? 0x2400 + c : 0xfffd;
}
