<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <roleset id="dig.01" name="a bare & makes this file malformed">
    <aliases><alias pos="v">dig</alias></aliases>
    <roles><role n="0" f="PAG"/><role n="1" f="PPT"/></roles>
  </roleset>
  <roleset id="sleep.01">
    <aliases><alias pos="v">sleep</alias><alias pos="j">asleep</alias></aliases>
    <roles><role n="0" f="PAG"/></roles>
  </roleset>
  <roleset id="take.LV">
    <aliases><alias pos="v">take</alias></aliases>
  </roleset>
</frameset>
