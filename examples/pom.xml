<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.respite</groupId>
    <artifactId>respite-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>respite-examples</artifactId>
  <name>Respite examples</name>
  <description>Runnable programs, and the snippets of the docs.</description>

  <properties>
    <module.name>dev.respite.examples</module.name>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.respite</groupId>
      <artifactId>respite-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.respite</groupId>
      <artifactId>respite-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.respite</groupId>
      <artifactId>respite-okhttp</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.respite</groupId>
      <artifactId>respite-sdks</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.respite</groupId>
      <artifactId>respite-redis</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.respite</groupId>
      <artifactId>respite-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>${snakeyaml.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>${slf4j.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.squareup.retrofit2</groupId>
      <artifactId>retrofit</artifactId>
      <version>3.0.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.github.openfeign</groupId>
      <artifactId>feign-core</artifactId>
      <version>13.17</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.restfb</groupId>
      <artifactId>restfb</artifactId>
      <version>2026.1.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
