<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.respite</groupId>
    <artifactId>respite-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>respite-api-check</artifactId>
  <name>Respite API check</name>
  <description>Compares the public API of each published module with its checked-in list.</description>

  <properties>
    <module.name>dev.respite.api</module.name>
    <maven.install.skip>true</maven.install.skip>
  </properties>
</project>
