<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/tracery/Tracery">
    <file>style.css</file>
    <file>calls/trc-calls-bar.ui</file>
    <file>calls/trc-calls-page.ui</file>
    <file>calls/trc-functions-view.ui</file>
    <file>compare/trc-change-view.ui</file>
    <file>compare/trc-compare-window.ui</file>
    <file>compare/trc-comparison-view.ui</file>
    <file>events/trc-files-view.ui</file>
    <file>finder/trc-finder.ui</file>
    <file>frames/trc-frame-settings.ui</file>
    <file>frames/trc-frames-page.ui</file>
    <file>query/trc-query-page.ui</file>
    <file>statistics/trc-distribution.ui</file>
    <file>statistics/trc-report-table.ui</file>
    <file>statistics/trc-statistics-page.ui</file>
    <file>notes/trc-note-editor.ui</file>
    <file>notes/trc-notes-page.ui</file>
    <file>search/trc-search-bar.ui</file>
    <file>tables/trc-table.ui</file>
    <file>record/trc-record-button.ui</file>
    <file>record/trc-record-dialog.ui</file>
    <file>window/trc-change-bar.ui</file>
    <file>window/trc-details-window.ui</file>
    <file>window/trc-live-bar.ui</file>
    <file>window/trc-pair-dialog.ui</file>
    <file>window/trc-preview.ui</file>
    <file>window/trc-problem-bar.ui</file>
    <file>window/trc-start-page.ui</file>
    <file>window/trc-symbol-bar.ui</file>
    <file>window/trc-tab.ui</file>
    <file>window/trc-window.ui</file>
    <file>window/trc-workspace.ui</file>
    <file alias="sample.syscap">sample/sample.syscap.gz</file>
  </gresource>
  <gresource prefix="/app/tracery/Tracery/icons/scalable/actions">
    <file alias="trc-filter-symbolic.svg">icons/trc-filter-symbolic.svg</file>
    <file alias="trc-panel-bottom-symbolic.svg">icons/trc-panel-bottom-symbolic.svg</file>
    <file alias="trc-panel-end-symbolic.svg">icons/trc-panel-end-symbolic.svg</file>
  </gresource>
  <gresource prefix="/app/tracery/Tracery/icons/scalable/apps">
    <file alias="app.tracery.Tracery.svg">icons/app.tracery.Tracery.svg</file>
    <file alias="app.tracery.Tracery-symbolic.svg">icons/app.tracery.Tracery-symbolic.svg</file>
  </gresource>
</gresources>
