<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>larder-rivals</artifactId>
  <description>The library's benchmarks, beside other Java caches. Apart from bench, so that it builds without them.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>4.2.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-bench</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-examples</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-spring-boot-starter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.data</groupId>
      <artifactId>spring-data-redis</artifactId>
    </dependency>
    <dependency>
      <groupId>org.redisson</groupId>
      <artifactId>redisson</artifactId>
      <version>${redisson.version}</version>
    </dependency>
    <dependency>
      <groupId>com.alicp.jetcache</groupId>
      <artifactId>jetcache-redis-lettuce</artifactId>
      <version>2.7.8</version>
    </dependency>
  </dependencies>
</project>
