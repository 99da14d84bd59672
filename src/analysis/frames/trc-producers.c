#include "analysis/frames/trc-producers.h"

#define CHROMIUM .says_frame_often = TRUE
#define FLUTTER .says_frame_often = TRUE
#define ANDROID .says_frame_often = TRUE, .tick_counter = "VSYNC"

/* Matched by name, not by group: mutter translates its group into the user's language. */
static const TrcProducer producers[] = {
  { "GTK", "Frameclock cycle", .presentation_mark = "Presented window" },
  { "GTK", "frameclock cycle", .presentation_mark = "presented window" },
  { "GTK", "frame", .group = "gtk", .presentation_mark = "presentation" },
  { "mutter", "Frame Clock (dispatch)", .presentation_mark = "Frame Clock (presented)",
    .peer_type = TRC_PEER_COMPOSITOR, .names_output = TRUE },
  { "mutter", "Clutter::FrameClock::dispatch()",
    .presentation_mark = "Clutter::FrameClock::presented()", .peer_type = TRC_PEER_COMPOSITOR,
    .names_output = TRUE },
  { "WebKit rendering", "LayerTreeHostRenderingUpdate", .tick_mark = "DisplayLinkUpdate",
    .peer_type = TRC_PEER_CONTENT },
  { "WebKit compositing", "RenderLayerTree", .tick_mark = "DisplayLinkUpdate",
    .peer_type = TRC_PEER_CONTENT },
  { "pipeline", "PipelineReporter", CHROMIUM, .report_type = TRC_REPORT_CHROMIUM,
    .threads = { "CrRendererMain", "CrBrowserMain" } },
  { "animation callbacks", "FireAnimationFrame", CHROMIUM, .tick_mark = "PipelineReporter",
    .fallback = 1, .is_callback = TRUE },
  { "app frames", "Surface frame", ANDROID, .tick_mark = "Expected display frame",
    .report_type = TRC_REPORT_ANDROID, .threads = { "", "RenderThread" } },
  { "display", "Display frame", ANDROID, .tick_mark = "Expected display frame",
    .report_type = TRC_REPORT_ANDROID, .threads = { "" } },
  { "UI thread", "Choreographer#doFrame", ANDROID, .fallback = 1, .is_numbered = TRUE },
  { "drawing", "DrawFrames", ANDROID, .fallback = 2, .is_numbered = TRUE },
  { "Flutter UI", "Animator::BeginFrame", FLUTTER },
  { "Flutter raster", "GPURasterizer::Draw", FLUTTER, .fallback = 1 },

  /* A span of Android's, and an instant of Chromium's. */
  { "drawing", "DrawFrame", ANDROID, .tick_mark = "BeginFrame", .drop_mark = "DroppedFrame",
    .threads = { "CrRendererMain" }, .fallback = 2, .is_numbered = TRUE },
};

/* In any letter case. A star at the end stands for the rest of the name. */
static const struct
{
  const char *pattern;
  TrcMeaning meaning;
} meanings[] = {
  { "frameclock frozen", TRC_MEANING_PACING },
  { "freeze", TRC_MEANING_PACING },
  { "g_main_context_iterate", TRC_MEANING_LOOP },
  { "GSource.dispatch", TRC_MEANING_CALLBACK },
  { "event", TRC_MEANING_INPUT },
  { "deliverInputEvent*", TRC_MEANING_INPUT },
  { "Frame Request Pending", TRC_MEANING_REQUEST },
  { "EventLatency", TRC_MEANING_REQUEST },
  { "wait", TRC_MEANING_WAIT },
  { "WaitFor*", TRC_MEANING_WAIT },
  { "wait *", TRC_MEANING_WAIT },
  { "wait_*", TRC_MEANING_WAIT },
};

#define TIMINGS_MARK "X11: Send _NET_WM_FRAME_TIMINGS"

/* Each is followed by a number of microseconds. */
static const char *const refresh_interval_keys[] = { "refresh_interval_us=", "refresh interval: " };
#define SHOWN_EARLIER_KEY "presentation was "
#define SHOWN_LATER_KEY "presentation will be "

#define CLOCK_KEY "clock="

gboolean
trc_producer_has_frame_mark (const TrcProducer *self, const char *name)
{
  const char *rest =
      g_str_has_prefix (name, self->frame_mark) ? name + strlen (self->frame_mark) : NULL;

  return rest != NULL && (*rest == '\0' || (self->is_numbered && *rest == ' ' &&
                                            rest[1 + strspn (rest + 1, "-0123456789")] == '\0'));
}

const TrcProducer *
trc_find_producer (const TrcSignature *signature)
{
  for (const TrcProducer *producer = producers; producer < producers + G_N_ELEMENTS (producers);
       producer++)
    if (trc_producer_has_frame_mark (producer, signature->name->text) &&
        (producer->group == NULL || g_str_equal (signature->track->name->text, producer->group)))
      return producer;

  return NULL;
}

TrcMeaning
trc_get_meaning (const TrcName *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (meanings); i++)
    {
      const char *pattern = meanings[i].pattern;
      gsize length = strcspn (pattern, "*");

      if (g_ascii_strncasecmp (name->text, pattern, length) == 0 &&
          (pattern[length] == '*' || name->length == length))
        return meanings[i].meaning;
    }

  return TRC_MEANING_WORK;
}

gboolean
trc_is_continuous_input (const char *message)
{
  static const char *const kinds[] = { "motion", "scroll", "touch", "enter", "leave", "focus" };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_has_prefix (message, kinds[i]))
      return TRUE;

  return FALSE;
}

gboolean
trc_is_process_load (const TrcCounter *counter)
{
  static const char *const names[] = { "CPU",       "CPU %",     "CPU percent", "CPU_percent",
                                       "CPU usage", "CPU_usage", "CPU load",    "CPU_load" };

  /* Without a unit, values that never pass 1 may as well be fractions. */
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_ascii_strcasecmp (counter->name, names[i]) == 0)
      return counter->unit != NULL ? g_str_equal (counter->unit, "%") : counter->whole.greatest > 1;

  return FALSE;
}

gboolean
trc_is_core_load (const TrcCounter *counter)
{
  return g_str_has_prefix (counter->name, "Total CPU ");
}

gboolean
trc_may_state_refresh_interval (const TrcName *name)
{
  return g_str_equal (name->text, TIMINGS_MARK);
}

static gint64
parse_microseconds (const char *message, const char *key)
{
  const char *found = strstr (message, key);
  gint64 value = found != NULL ? g_ascii_strtoll (found + strlen (key), NULL, 10) : 0;

  return value > 0 && value <= G_MAXINT32 ? value * TRC_NS_PER_US : 0;
}

gint64
trc_parse_refresh_interval (const char *message)
{
  gint64 interval_ns = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (refresh_interval_keys) && interval_ns == 0; i++)
    interval_ns = parse_microseconds (message, refresh_interval_keys[i]);

  return interval_ns;
}

gint64
trc_parse_presentation_offset (const char *message)
{
  return parse_microseconds (message, SHOWN_LATER_KEY) -
         parse_microseconds (message, SHOWN_EARLIER_KEY);
}

char *
trc_parse_output (const TrcProducer *producer, const char *message)
{
  const char *clock = strstr (message, CLOCK_KEY);
  gsize length = strcspn (message, " ,=");

  if (producer != NULL && producer->names_output && length > 0 && message[length] == ',')
    return g_strndup (message, length);
  if (producer != NULL && clock != NULL)
    return g_strndup (clock, strcspn (clock, " ,"));

  return g_strdup ("");
}
