<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.heirloom.it</groupId>
    <artifactId>clients</artifactId>
    <version>1</version>
  </parent>
  <artifactId>janusgraph</artifactId>

  <properties>
    <maven.compiler.proc>none</maven.compiler.proc>
  </properties>

  <dependencies>
    <!-- The last release with the Thrift back ends. -->
    <dependency>
      <groupId>org.janusgraph</groupId>
      <artifactId>janusgraph-cassandra</artifactId>
      <version>0.5.3</version>
    </dependency>
  </dependencies>
</project>
