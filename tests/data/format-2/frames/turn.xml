<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="turn">
    <roleset id="turn.01">
      <aliases>
        <alias pos="v">turn</alias>
        <alias pos="l">take_turn</alias>
      </aliases>
      <roles><role n="0" f="PAG"/><role n="1" f="PPT"/><role n="m" f="LOC"/></roles>
      <example>
        <text>`` Gulls turn in the wind . ''</text>
        <propbank>
          <rel relloc="2">turn</rel>
          <arg start="1" end="1" type="ARG1">Gulls</arg>
          <arg start="3" end="5" type="ARGM-LOC">in the wind</arg>
        </propbank>
      </example>
      <example>
        <text>Its positions are off by one as wheels turn</text>
        <propbank><rel relloc="8">turn</rel><arg start="6" end="6" type="ARG1">wheels</arg></propbank>
      </example>
      <example>
        <text>It has a trace and was turned *-1</text>
        <propbank><rel relloc="6">turned</rel><arg start="7" end="7" type="ARG1">*-1</arg></propbank>
      </example>
      <example>
        <text>Nobody marked where they turn</text>
        <propbank><rel relloc="?">turn</rel></propbank>
      </example>
    </roleset>
    <roleset id="turn_down.05" name="say no to">
      <aliases><alias pos="v">turn_down</alias></aliases>
      <roles><role n="0" f="PAG" descr="who says no"/><role n="1" f="PPT"/></roles>
      <example>
        <text>The committee turned every one of our proposals down on Monday</text>
        <propbank>
          <rel relloc="2 8">turned down</rel>
          <arg start="0" end="1" type="ARG0">The committee</arg>
          <arg start="3" end="7" type="ARG1">every one of our proposals</arg>
        </propbank>
      </example>
    </roleset>
    <roleset id="turn-out.91">
      <aliases><alias pos="v">turn</alias></aliases>
    </roleset>
  </predicate>
</frameset>
