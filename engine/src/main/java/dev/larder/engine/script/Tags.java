package dev.larder.engine.script;

import dev.larder.lua.Name;

/// The fields that mark a table as a reply of a type that Lua lacks.
final class Tags {
  static final Name OK = Name.of("ok");
  static final Name DOUBLE = Name.of("double");
  static final Name BIG_NUMBER = Name.of("big_number");
  static final Name MAP = Name.of("map");
  static final Name SET = Name.of("set");

  /// Holds a table with a [#FORMAT] and a [#STRING].
  static final Name VERBATIM = Name.of("verbatim_string");

  static final Name FORMAT = Name.of("format");
  static final Name STRING = Name.of("string");

  /// The length of a [#FORMAT], such as `txt`.
  static final int FORMAT_BYTES = 3;

  private Tags() {}
}
