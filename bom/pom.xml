<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, so that importing this manages the versions of Respite's modules and nothing else. -->
  <groupId>dev.respite</groupId>
  <artifactId>respite-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>Respite BOM</name>
  <description>Keeps the versions of Respite's modules in step.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.respite</groupId>
        <artifactId>respite-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.respite</groupId>
        <artifactId>respite-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.respite</groupId>
        <artifactId>respite-okhttp</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.respite</groupId>
        <artifactId>respite-sdks</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.respite</groupId>
        <artifactId>respite-redis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.respite</groupId>
        <artifactId>respite-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.respite</groupId>
        <artifactId>respite-store-contract</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.respite</groupId>
        <artifactId>respite-queues</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.respite</groupId>
        <artifactId>respite-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.2.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <!-- Named here only so that spotless:apply runs from the root. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.12.0</version>
      </plugin>
    </plugins>
  </build>
</project>
