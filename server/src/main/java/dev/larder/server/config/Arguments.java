package dev.larder.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.larder.resp.Words;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// A command line as `redis-server` takes it: `[file] [--name value ...] [-]`.
///
/// @param directives the file's, then standard input's, then the options'
public record Arguments(Optional<Path> file, List<Directive> directives) {
  private static final String SOURCE = "The command line";

  /// Reads the file, if one is named, and all that it includes.
  ///
  /// @param input gives standard input, if a `-` asks for it
  public static Arguments parse(List<String> arguments, Supplier<byte[]> input) {
    // The JVM puts this character in place of bytes that it cannot decode, as in a password.
    if (arguments.stream().anyMatch(argument -> argument.contains("\uFFFD"))) {
      throw Directive.error(
          SOURCE, 0, "an argument is not text in this locale. Set LC_ALL=C.UTF-8, or use a file.");
    }
    var words = new ArrayDeque<>(arguments);
    var reader = new ConfigFile();
    Optional<Path> file = Optional.empty();
    if (!words.isEmpty() && !words.getFirst().startsWith("-")) {
      file = Optional.of(Path.of(words.removeFirst()));
      reader.read(file.get());
    }
    if ("-".equals(words.peekFirst()) || "-".equals(words.peekLast())) {
      var _ = "-".equals(words.peekFirst()) ? words.removeFirst() : words.removeLast();
      reader.read("Standard input", new String(input.get(), ISO_8859_1));
    }
    while (!words.isEmpty()) {
      reader.add(takeOption(words));
    }
    return new Arguments(file, reader.directives());
  }

  private static Directive takeOption(Deque<String> words) {
    String option = ByteText.encode(words.removeFirst());
    if (!option.startsWith("--")) {
      throw Directive.error(
          SOURCE, 0, "'" + option + "' is out of place. Give one file, then --name value pairs.");
    }
    // Container files often pass a name and its value as one argument.
    String[] nameAndRest = option.substring(2).split("[ =]", 2);
    String name = nameAndRest[0];
    var values = new ArrayList<String>();
    if (nameAndRest.length > 1 && option.startsWith("--" + name + "=")) {
      values.add(nameAndRest[1]);
    } else if (nameAndRest.length > 1) {
      values.addAll(
          Words.split(nameAndRest[1])
              .orElseThrow(() -> Directive.error(SOURCE, 0, "unbalanced quotes in --" + name)));
    }
    // A first value may look like an option, as a password can. But --save alone is --save "".
    boolean isSave = name.equalsIgnoreCase("save");
    while (!words.isEmpty()
        && (!words.getFirst().startsWith("--") || (values.isEmpty() && !isSave))) {
      values.add(ByteText.encode(words.removeFirst()));
    }
    return new Directive(SOURCE, 0, name, isSave && values.isEmpty() ? List.of("") : values);
  }
}
