package dev.larder.engine.script;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// The functions that one `FUNCTION LOAD` registered.
record Library(String name, String source, List<Library.Member> members) {
  record Member(Script function, Optional<String> description) {
    /// Calls name a function in any letter case.
    String key() {
      return function.name().toLowerCase(Locale.ROOT);
    }
  }
}
