<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>larder-store</artifactId>
  <description>Data structures in native memory.</description>

  <dependencies>
    <!-- Used only under -Dlarder.unsafe=true. -->
    <dependency>
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
      <version>${agrona.version}</version>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
