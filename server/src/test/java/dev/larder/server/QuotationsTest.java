package dev.larder.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// A fenced block of the manual that names a file after its language is a part of that file.
class QuotationsTest {
  private static final Path CHECKOUT = Path.of("..");
  private static final Pattern QUOTATION = Pattern.compile("(?ms)^ *```\\w+ (\\S+)\\R(.*?)^ *```");

  static List<Arguments> quotations() throws IOException {
    var found = new ArrayList<Arguments>();
    try (var pages = Files.newDirectoryStream(CHECKOUT.resolve("docs"), "*.md")) {
      for (Path page : pages) {
        QUOTATION
            .matcher(Files.readString(page))
            .results()
            .forEach(block -> found.add(Arguments.of(page, block.group(1), block.group(2))));
      }
    }
    return found;
  }

  @ParameterizedTest(name = "{0} quotes {1}")
  @MethodSource("quotations")
  void isTrue(Path page, String file, String text) throws IOException {
    assertThat(Files.readString(CHECKOUT.resolve(file)))
        .withFailMessage("%s quotes what %s no longer has:%n%s", page, file, text)
        .containsIgnoringWhitespaces(text);
  }
}
