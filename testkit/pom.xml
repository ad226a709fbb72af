<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.respite</groupId>
    <artifactId>respite-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>respite-testkit</artifactId>
  <name>Respite testkit</name>
  <description>Simulated platforms and a settable clock.</description>

  <properties>
    <module.name>dev.respite.testkit</module.name>
  </properties>
</project>
