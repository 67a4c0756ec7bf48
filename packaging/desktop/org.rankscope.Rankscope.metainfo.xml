<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.rankscope.Rankscope</id>
  <name>rankscope</name>
  <summary>See what is wrong in an MPI job, on which ranks, and at which line</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Open the folder that a cluster job left behind. rankscope reads the output of Valgrind, the sanitizers, MPI
      libraries, launchers and gdb, merges what the ranks repeat, and says what ended the job.
    </p>
    <ul>
      <li>A matrix of issues by rank, with merged stacks and the source line</li>
      <li>States and notes in a file that can live in version control</li>
      <li>Commands for login nodes, to record, summarise, compare and export runs</li>
    </ul>
  </description>
  <!-- The format demands a home page. The project has none, so this is a reserved name. -->
  <url type="homepage">https://rankscope.example/</url>
  <launchable type="desktop-id">org.rankscope.Rankscope.desktop</launchable>
  <provides>
    <binary>rankscope</binary>
    <binary>rankscope-viewer</binary>
    <mediatype>application/x-rankscope-index</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
