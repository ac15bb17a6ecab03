<?xml version="1.0" encoding="UTF-8"?>
<!-- Unmodified clients, each on one class path with its own old libraries and the library artifact. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.heirloom.it</groupId>
  <artifactId>clients</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>cassandra-thrift</module>
    <module>hector</module>
    <module>astyanax</module>
    <module>janusgraph</module>
    <module>driver-2.0</module>
    <module>driver-2.1</module>
    <module>driver-3.11</module>
    <module>driver-4.19</module>
    <module>hadoop</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- These tests are too short to repay the optimizing compiler. -->
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.heirloom</groupId>
      <artifactId>heirloom</artifactId>
      <version>@project.version@</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testResources>
      <testResource><directory>src/test/resources</directory></testResource>
      <testResource>
        <directory>@project.basedir@</directory>
        <includes>
          <include>cli/tutorial.cli</include>
          <include>data/cities.csv</include>
        </includes>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.build.testSourceDirectory}</root>
                <root>${project.basedir}/../common</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
    </plugins>
  </build>
</project>
