package dev.larder.cache.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.cache.testing.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class GuideTest {
  private static final String IMPORTS =
      """
      import dev.larder.cache.*;
      import dev.larder.cache.lock.*;
      import java.time.Duration;
      import java.util.*;
      import java.util.concurrent.CompletableFuture;
      import java.util.stream.Stream;
      import org.springframework.cache.annotation.*;
      """;

  @TempDir Path folder;

  @Test
  void examplesRun() throws Exception {
    List<String> examples = blocks("java");
    assertThat(examples).isNotEmpty();
    compile(examples);
    var database = new DriverManagerDataSource("jdbc:h2:mem:guide;DB_CLOSE_DELAY=-1");
    blocks("sql").forEach(new JdbcTemplate(database)::execute);

    URL[] classes = {folder.toUri().toURL()};
    try (var server = TestServer.start();
        var loader = new URLClassLoader(classes, getClass().getClassLoader())) {
      for (int i = 0; i < examples.size(); i++) {
        loader
            .loadClass("Guide$Example" + i)
            .asSubclass(GuideExample.class)
            .getConstructor()
            .newInstance()
            .runOn(server.url(), database);
      }
    }
  }

  private static List<String> blocks(String language) throws IOException {
    return Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(Path.of("../docs/library.md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private void compile(List<String> examples) throws IOException {
    var source = new StringBuilder(IMPORTS + "public class Guide {\n");
    for (int i = 0; i < examples.size(); i++) {
      source.append(
          """
          public static class Example%d extends dev.larder.cache.spring.GuideExample {
            protected void run() throws Exception { %s }
          }
          """
              .formatted(i, examples.get(i).replaceAll("Larder(?=(\\.|::)connect)", "this")));
    }
    Path file = Files.writeString(folder.resolve("Guide.java"), source.append("}"));
    var errors = new ByteArrayOutputStream();
    String classPath = System.getProperty("java.class.path");
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "-proc:none", "-cp", classPath, file.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }
}
