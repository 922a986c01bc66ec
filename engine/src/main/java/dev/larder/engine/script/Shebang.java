package dev.larder.engine.script;

import dev.larder.engine.command.CommandException;
import dev.larder.resp.Words;
import dev.larder.store.Bytes;
import java.util.EnumSet;
import java.util.List;

/// The first line of a source that starts with `#!`, such as `#!lua flags=no-writes`.
///
/// @param bytes the line's length. Its line break stays with the code, which keeps its line
///   numbers.
record Shebang(String engine, List<String> options, int bytes) {
  private static final String FLAGS = "flags=";
  private static final String NAME = "name=";

  static boolean starts(Bytes source) {
    return source.length() >= 2 && source.at(0) == '#' && source.at(1) == '!';
  }

  static Shebang ofScript(Bytes source) {
    return read(source, "Invalid script shebang", "Invalid engine in script shebang");
  }

  static Shebang ofLibrary(Bytes source) {
    if (!starts(source)) {
      throw new CommandException("Missing library metadata");
    }
    return read(source, "Invalid library metadata", "Invalid library metadata");
  }

  private static Shebang read(Bytes source, String unended, String misquoted) {
    int end = 0;
    while (end < source.length() && source.at(end) != '\n') {
      end++;
    }
    if (end == source.length()) {
      throw new CommandException(unended);
    }
    List<String> words =
        Words.split(source.text(end)).orElseThrow(() -> new CommandException(misquoted));
    return new Shebang(words.getFirst().substring(2), words.subList(1, words.size()), end);
  }

  Declaration scriptDeclaration() {
    if (!engine.equals("lua")) {
      throw new CommandException("Unexpected engine in script shebang: #!" + engine);
    }
    var flags = EnumSet.noneOf(ScriptFlag.class);
    for (String option : options) {
      if (!option.startsWith(FLAGS)) {
        throw new CommandException("Unknown lua shebang option: " + option);
      }
      String list = option.substring(FLAGS.length());
      for (String label : list.isEmpty() ? List.<String>of() : List.of(list.split(",", -1))) {
        flags.add(
            ScriptFlag.labelled(label)
                .orElseThrow(
                    () -> new CommandException("Unexpected flag in script shebang: " + label)));
      }
    }
    return new Declaration(true, flags);
  }

  String libraryName() {
    String name = null;
    for (String option : options) {
      if (!option.regionMatches(true, 0, NAME, 0, NAME.length())) {
        throw new CommandException("Invalid metadata value given: " + option);
      }
      if (name != null) {
        throw new CommandException(
            "Invalid metadata value, name argument was given multiple times");
      }
      name = option.substring(NAME.length());
    }
    if (name == null) {
      throw new CommandException("Library name was not given");
    }
    return name;
  }
}
