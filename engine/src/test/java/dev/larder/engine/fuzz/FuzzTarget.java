package dev.larder.engine.fuzz;

import java.io.IOException;
import java.util.List;

/// A parser, with the checks that must hold whatever it is given. Inputs have a character for each
/// byte.
public interface FuzzTarget extends AutoCloseable {
  /// A few small, sound inputs for the fuzzer to start from.
  List<String> seeds() throws IOException;

  /// Tells whether the parser took the input. Anything but that or a proper refusal is thrown.
  boolean accepts(String input) throws IOException;

  @Override
  default void close() {}
}
