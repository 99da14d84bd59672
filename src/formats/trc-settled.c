#include "formats/trc-settled.h"

#include <string.h>

/* Where the header of a Sysprof capture has its end time. */
#define END_TIME_OFFSET 80
#define END_TIME_SIZE 8

/* How much may follow the array of events in a JSON object. */
#define MAX_FOOTER 4096

static gboolean
is_capture (const char *data, gsize size)
{
  return size >= END_TIME_OFFSET + END_TIME_SIZE &&
         (memcmp (data, "\x5e\x97\xca\xfd", 4) == 0 || memcmp (data, "\xfd\xca\x97\x5e", 4) == 0);
}

static gsize
skip_separators_back (const char *data, gsize end)
{
  while (end > 0 && (g_ascii_isspace (data[end - 1]) || data[end - 1] == ','))
    end--;

  return end;
}

/* Finds the end of the last event: that of the last object in the outermost array that ends near
 * the end of the file. Returns @size if the array is still open. */
static gsize
find_json_events_end (const char *data, gsize size, gboolean is_object)
{
  gsize end = skip_separators_back (data, size);
  int depth = 0;

  for (gsize i = end; i > 0 && end - i < MAX_FOOTER; i--)
    {
      gboolean closes_array = data[i - 1] == ']' && depth == (is_object ? 1 : 0);
      gsize last = closes_array ? skip_separators_back (data, i - 1) : 0;

      if (last > 0 && data[last - 1] == '}')
        return last;

      depth +=
          (data[i - 1] == ']' || data[i - 1] == '}') - (data[i - 1] == '[' || data[i - 1] == '{');
      if (depth <= 0)
        break;
    }

  return size;
}

TrcSettled
trc_find_settled_bytes (GBytes *bytes)
{
  gsize size, first = 0;
  const char *data = g_bytes_get_data (bytes, &size);

  if (is_capture (data, size))
    return (TrcSettled){ size, END_TIME_OFFSET, END_TIME_OFFSET + END_TIME_SIZE };

  while (first < size && g_ascii_isspace (data[first]))
    first++;

  if (first < size && (data[first] == '[' || data[first] == '{'))
    return (TrcSettled){ find_json_events_end (data, size, data[first] == '{') };

  return (TrcSettled){ size };
}
