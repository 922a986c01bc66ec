package dev.larder.cache.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuideTest {
  /// What the examples take for granted.
  private static final String SURROUNDINGS =
      """
      import dev.larder.cache.*;
      import dev.larder.cache.lock.*;
      import java.time.Duration;
      import java.util.*;
      import java.util.concurrent.CompletableFuture;
      import java.util.stream.Stream;
      import org.springframework.cache.annotation.*;

      class Guide {
        record Product(long id, String name) {}

        interface Repository {
          Optional<Product> findById(long id);
          Map<Long, Product> findAllById(Set<Long> ids);
          List<Long> bestsellerIds();
          Stream<Long> streamAllIds();
          Product save(Product product);
          void save(java.sql.Connection connection, Product product);
          void deleteById(long id);
          void applyInOneTransaction(List<WriteBehind.Write<Long, Product>> batch);
          void writeReport(long fencingToken);
          void cancelReport();
        }

        Larder larder;
        CacheBuilder<Long, Product> builder;
        Cache<Long, Product> products;
        Repository repository;
        Product changed;
        javax.sql.DataSource dataSource;

        Guide() throws Exception {
          { %s }
        }
      }
      """;

  @Test
  void examplesCompile(@TempDir Path folder) throws IOException {
    List<String> examples =
        Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("../docs/library.md")))
            .results()
            .map(block -> block.group(1))
            .toList();
    Path source =
        Files.writeString(
            folder.resolve("Guide.java"), SURROUNDINGS.replace("%s", String.join("} {", examples)));
    var errors = new ByteArrayOutputStream();

    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                errors,
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                source.toString());

    assertThat(examples).isNotEmpty();
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }
}
