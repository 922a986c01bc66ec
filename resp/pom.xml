<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>larder-resp</artifactId>
  <description>The wire protocol: request parser, reply writer and a small client.</description>

  <dependencies>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-store</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
