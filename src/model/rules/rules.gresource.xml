<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/tracery/Tracery">
    <file>built-in.rules</file>
  </gresource>
</gresources>
