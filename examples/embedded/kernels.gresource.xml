<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/example/embedded">
    <file compressed="true">polynomial.cclb</file>
  </gresource>
</gresources>
