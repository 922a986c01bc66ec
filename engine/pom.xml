<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.larder</groupId>
    <artifactId>larder-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>larder-engine</artifactId>
  <description>What commands mean: keyspace, expiry, eviction and data types.</description>

  <dependencies>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-resp</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.larder</groupId>
      <artifactId>larder-lua</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The server's tests share the engine's fixtures. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <!-- Even with maven.test.skip, since other modules must still resolve it. -->
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
