<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project. It is no module of Larder, and builds after Larder's mvn install. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>example</groupId>
  <artifactId>shop</artifactId>
  <version>1</version>

  <properties>
    <larder.version>0.1.0-SNAPSHOT</larder.version>
    <!-- The library needs Java 17. The embedded server needs 25, so run the tests on that. -->
    <java.version>17</java.version>
    <argLine>--enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-spring-boot-starter</artifactId>
      <version>${larder.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-junit</artifactId>
      <version>${larder.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The starter works with Spring Data Redis and without. -->
    <profile>
      <id>spring-data</id>
      <dependencies>
        <dependency>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-starter-data-redis</artifactId>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
