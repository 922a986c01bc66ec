<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>larder-lua</artifactId>
  <description>Lua 5.1 in a sandbox, with the libraries that Redis's scripts expect.</description>

  <dependencies>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-store</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only native libraries: Lua 5.1 with read-only tables. -->
    <dependency>
      <groupId>org.infinispan</groupId>
      <artifactId>infinispan-lua51-platform</artifactId>
      <version>${lua.version}</version>
      <classifier>natives-desktop</classifier>
    </dependency>
  </dependencies>
</project>
