<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.heirloom.it</groupId>
    <artifactId>clients</artifactId>
    <version>1</version>
  </parent>
  <artifactId>hadoop</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>cassandra-all</artifactId>
      <version>2.2.19</version>
      <exclusions>
        <exclusion><groupId>junit</groupId><artifactId>junit</artifactId></exclusion>
        <!-- Newer JDKs refuse to open this old jar, which only a node needs. -->
        <exclusion><groupId>net.java.dev.jna</groupId><artifactId>jna</artifactId></exclusion>
      </exclusions>
    </dependency>
    <!-- The two that Cassandra 2.2 was built against, and leaves to its users. -->
    <dependency>
      <groupId>com.datastax.cassandra</groupId>
      <artifactId>cassandra-driver-core</artifactId>
      <version>2.2.0-rc3</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-core</artifactId>
      <version>1.0.3</version>
      <exclusions>
        <exclusion><groupId>junit</groupId><artifactId>junit</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
