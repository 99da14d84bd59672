<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="tracery">
  <schema id="app.tracery.Tracery" path="/app/tracery/Tracery/">
    <key name="window-width" type="i">
      <range min="1" max="32767"/>
      <default>1280</default>
      <summary>Width of a new window</summary>
    </key>
    <key name="window-height" type="i">
      <range min="1" max="32767"/>
      <default>820</default>
      <summary>Height of a new window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether a new window is maximized</summary>
    </key>
    <key name="show-inspector" type="b">
      <default>true</default>
      <summary>Whether a trace opens with the inspector</summary>
    </key>
    <key name="show-pages" type="b">
      <default>true</default>
      <summary>Whether a trace opens with the tables</summary>
    </key>
    <key name="inspector-width" type="i">
      <range min="1" max="32767"/>
      <default>320</default>
      <summary>Width of the inspector</summary>
    </key>
    <key name="names-width" type="i">
      <range min="0" max="32767"/>
      <default>0</default>
      <summary>Width of the names of rows</summary>
      <description>With 0 it follows the width of the timeline and the size of the text.</description>
    </key>
    <key name="fit-rows" type="b">
      <default>true</default>
      <summary>Whether a row takes only the lanes that the view needs</summary>
    </key>
    <key name="pages-height" type="i">
      <range min="0" max="32767"/>
      <default>0</default>
      <summary>Height of the tables</summary>
      <description>With 0 they take a third of the window, or less if the rows would not get half of it.</description>
    </key>
    <key name="show-fields" type="b">
      <default>false</default>
      <summary>Whether the inspector shows an event’s raw fields</summary>
    </key>
    <key name="time-origin" type="s">
      <choices>
        <choice value="start"/>
        <choice value="clock"/>
      </choices>
      <default>'start'</default>
      <summary>What times count from</summary>
      <description>With “start” they count from the start of the trace. With “clock” they are shown as the trace’s clock has them.</description>
    </key>
    <key name="recent-commands" type="a(ss)">
      <default>[]</default>
      <summary>The commands that were recorded last, each with its folder</summary>
    </key>
  </schema>
</schemalist>
