ui_sources = files(
  'canvas/trc-ink.c',
  'canvas/trc-pen.c',
  'canvas/trc-plot.c',
  'canvas/trc-raster.c',
  'frames/trc-cause-list.c',
  'frames/trc-frame-comparison.c',
  'frames/trc-frame-details.c',
  'frames/trc-frame-focus.c',
  'frames/trc-frame-histogram.c',
  'frames/trc-frame-navigation.c',
  'frames/trc-frame-settings.c',
  'frames/trc-frames-page.c',
  'frames/trc-frames-painter.c',
  'inspector/trc-facts.c',
  'inspector/trc-inspector.c',
  'tables/trc-events-table.c',
  'tables/trc-index-list.c',
  'tables/trc-marks-table.c',
  'tables/trc-slow-frames-table.c',
  'tables/trc-table.c',
  'timeline/trc-bands.c',
  'timeline/trc-counter-painter.c',
  'timeline/trc-first-screen.c',
  'timeline/trc-gestures.c',
  'timeline/trc-lane-painter.c',
  'timeline/trc-overview.c',
  'timeline/trc-ruler.c',
  'timeline/trc-timeline-draw.c',
  'timeline/trc-timeline-keys.c',
  'timeline/trc-timeline-menu.c',
  'timeline/trc-timeline-pointer.c',
  'timeline/trc-timeline-tooltip.c',
  'timeline/trc-timeline.c',
  'trc-application.c',
  'trc-compat.c',
  'trc-screenshot.c',
  'trc-session.c',
  'trc-view.c',
  'trc-work.c',
  'window/trc-details-window.c',
  'window/trc-problem-bar.c',
  'window/trc-recent.c',
  'window/trc-rule-actions.c',
  'window/trc-start-page.c',
  'window/trc-tab.c',
  'window/trc-window-actions.c',
  'window/trc-window.c',
  'window/trc-workspace.c',
)

ui_resources = gnome.compile_resources(
  'trc-resources',
  'tracery.gresource.xml',
  source_dir: ['.', '../../data'],
  c_name: 'trc',
)

# A library, so that the tests drive the very window that users get.
ui_deps = [core_dep, gtk_dep, adwaita_dep]
ui_lib = static_library('tracery-ui', ui_sources, ui_resources, dependencies: ui_deps)
ui_dep = declare_dependency(link_whole: ui_lib, dependencies: ui_deps)

tracery = executable('tracery', 'main.c', dependencies: ui_dep, install: true)
