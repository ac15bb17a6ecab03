<?xml version="1.0" encoding="UTF-8"?>
<!-- The class paths of the Cassandra releases that tests run. They clash with ours and each other. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.heirloom</groupId>
  <artifactId>real-cassandra</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>cassandra-all</artifactId>
      <version>${release}</version>
    </dependency>
    <!-- Older versions do not load on Arm. -->
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>5.13.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <configuration><includeScope>runtime</includeScope></configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Releases with Thrift were built for Java 8 on x86: newer libraries replace two of theirs. -->
    <profile>
      <id>thrift</id>
      <activation><property><name>thrift</name><value>true</value></property></activation>
      <dependencies>
        <dependency>
          <groupId>org.apache.cassandra</groupId>
          <artifactId>cassandra-thrift</artifactId>
          <version>${release}</version>
        </dependency>
        <dependency>
          <groupId>org.xerial.snappy</groupId>
          <artifactId>snappy-java</artifactId>
          <version>1.1.10.4</version>
        </dependency>
        <dependency>
          <groupId>com.github.jbellis</groupId>
          <artifactId>jamm</artifactId>
          <version>0.3.3</version>
        </dependency>
      </dependencies>
    </profile>
    <!-- This release forgot to list a library. -->
    <profile>
      <id>netty</id>
      <activation><property><name>release</name><value>1.2.0</value></property></activation>
      <dependencies>
        <dependency>
          <groupId>io.netty</groupId>
          <artifactId>netty</artifactId>
          <version>3.5.9.Final</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
