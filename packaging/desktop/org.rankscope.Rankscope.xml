<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-rankscope-index">
    <comment>rankscope index</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="org.rankscope.Rankscope"/>
    <glob pattern="*.rankscope"/>
  </mime-type>
</mime-info>
