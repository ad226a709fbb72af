<configuration>
  <!-- Tests that look at the log attach an appender of their own. -->
  <root level="ERROR"/>
</configuration>
