<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.respite</groupId>
    <artifactId>respite-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>respite-okhttp</artifactId>
  <name>Respite for OkHttp</name>
  <description>Guards OkHttp and Retrofit.</description>

  <properties>
    <module.name>dev.respite.okhttp</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.respite</groupId>
      <artifactId>respite-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.respite</groupId>
      <artifactId>respite-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Users bring their own: 4 is okhttp and 5 is okhttp-jvm, so Maven would keep ours beside theirs. -->
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>okhttp-jvm</artifactId>
      <version>5.5.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.squareup.retrofit2</groupId>
      <artifactId>retrofit</artifactId>
      <version>3.0.0</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>com.squareup.okhttp3</groupId>
          <artifactId>okhttp</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- For HTTP/2, which the testkit's server does not speak. -->
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>mockwebserver</artifactId>
      <version>5.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>okhttp-tls</artifactId>
      <version>5.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <version>1.6.10</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- The same classes and tests once more, on the OkHttp that Retrofit brings. -->
          <execution>
            <id>okhttp-4</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>okhttp-4</reportNameSuffix>
              <systemPropertyVariables>
                <okhttp.major>4</okhttp.major>
              </systemPropertyVariables>
              <classpathDependencyExcludes>
                <exclude>com.squareup.okhttp3:okhttp-jvm</exclude>
                <exclude>com.squareup.okhttp3:mockwebserver</exclude>
                <exclude>com.squareup.okhttp3:mockwebserver3</exclude>
                <exclude>com.squareup.okhttp3:okhttp-tls</exclude>
                <exclude>com.squareup.okio:okio-jvm</exclude>
                <exclude>org.jetbrains.kotlin:kotlin-stdlib</exclude>
              </classpathDependencyExcludes>
              <additionalClasspathDependencies>
                <dependency>
                  <groupId>com.squareup.okhttp3</groupId>
                  <artifactId>okhttp</artifactId>
                  <version>4.12.0</version>
                </dependency>
                <dependency>
                  <groupId>com.squareup.okhttp3</groupId>
                  <artifactId>mockwebserver</artifactId>
                  <version>4.12.0</version>
                </dependency>
                <dependency>
                  <groupId>com.squareup.okhttp3</groupId>
                  <artifactId>okhttp-tls</artifactId>
                  <version>4.12.0</version>
                </dependency>
              </additionalClasspathDependencies>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
