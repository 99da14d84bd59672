#include "analysis/frames/trc-phases.h"

#include "analysis/frames/trc-producers.h"

#define NAMES(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* In any letter case. A star at the end stands for the rest of the name. Each list goes through
 * GTK, mutter, WebKit, Chromium, Android and Flutter. */
static const char *const *const patterns[] = {
  [TRC_PHASE_CYCLE] = NAMES ("Frameclock cycle",
                             "frame",
                             "Frame Clock (dispatch)",
                             "Clutter::FrameClock::dispatch()",
                             "LayerTreeHostRenderingUpdate",
                             "RenderLayerTree",
                             "PipelineReporter",
                             "ProxyMain::BeginMainFrame",
                             "Surface frame",
                             "Display frame",
                             "Choreographer#doFrame*",
                             "DrawFrame",
                             "DrawFrames*",
                             "Animator::BeginFrame"),
  [TRC_PHASE_UPDATE] = NAMES ("Frameclock update",
                              "Frame Clock (timelines)",
                              "Clutter::FrameClock::advance_timelines()",
                              "RAFCallback",
                              "FireAnimationFrame",
                              "animation",
                              "Animate",
                              "Build"),
  [TRC_PHASE_STYLE] = NAMES ("Validate CSS", "css validation", "StyleRecalc", "UpdateLayoutTree"),
  [TRC_PHASE_LAYOUT] = NAMES ("Frameclock layout",
                              "Layout",
                              "Clutter::Stage::maybe_relayout()",
                              "Clutter::Stage::finish_layout()",
                              "PerformLayout",
                              "RenderTreeLayout",
                              "measure"),
  [TRC_PHASE_PAINT] = NAMES ("Frameclock paint",
                             "Paint (view)",
                             "Clutter::Stage::paint_view()",
                             "PaintToGLContext",
                             "UpdateTiles",
                             "Paint",
                             "draw"),
  [TRC_PHASE_RECORD] = NAMES ("Widget snapshot", "RecordTile", "PrePaint", "Record View#draw()"),
  [TRC_PHASE_RENDER] = NAMES ("Widget render",
                              "Cogl::Journal::flush()",
                              "PaintTile",
                              "PaintTextureMapperLayerTree",
                              "RasterTask",
                              "flush commands",
                              "GPURasterizer::Draw"),
  [TRC_PHASE_PRESENT] = NAMES ("Paint (swap framebuffer)",
                               "Meta::StageImpl::swap_framebuffer()",
                               "CoordinatedSwapBuffers",
                               "Display::DrawAndSwap",
                               "eglSwapBuffers*",
                               "queueBuffer"),

  /* Beside the waits that trc_get_meaning() knows. Most are system calls. */
  [TRC_PHASE_IDLE] = NAMES ("Expected surface frame",
                            "Expected display frame",
                            "epoll_wait",
                            "epoll_pwait*",
                            "poll",
                            "ppoll",
                            "select",
                            "pselect6",
                            "futex",
                            "sleep",
                            "nanosleep",
                            "clock_nanosleep",
                            "pause",
                            "wait4",
                            "waitid",
                            "waitpid",
                            "rt_sigsuspend",
                            "rt_sigtimedwait",
                            "accept",
                            "accept4"),
};

TrcPhase
trc_get_phase (const TrcName *name)
{
  for (TrcPhase phase = TRC_PHASE_CYCLE; phase <= TRC_PHASE_IDLE; phase++)
    for (const char *const *pattern = patterns[phase]; *pattern != NULL; pattern++)
      if (g_ascii_tolower (**pattern) == g_ascii_tolower (*name->text))
        {
          gsize length = strcspn (*pattern, "*");

          if (((*pattern)[length] == '*' || length == name->length) &&
              g_ascii_strncasecmp (name->text, *pattern, length) == 0)
            return phase;
        }

  return trc_meaning_is_wait (trc_get_meaning (name)) ? TRC_PHASE_IDLE : TRC_PHASE_NONE;
}
