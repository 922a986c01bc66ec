package dev.larder.store.hyperloglog;

import dev.larder.store.Bytes;

/// The registers of a sparse sketch: a sequence of [Run]s.
public final class Sparse {
  /// Is told each run, and the index of its first register.
  public interface Visitor {
    void visit(int first, int run);
  }

  private Sparse() {}

  /// Visits every run, in order.
  ///
  /// @throws CorruptSketchException before any run that would pass the last register
  public static void forEachRun(Bytes sketch, Visitor visitor) {
    long end = sketch.address() + sketch.length();
    int first = 0;
    for (long at = sketch.address() + Sketch.HEADER_BYTES; at < end; ) {
      int run = Run.read(at, end);
      if (first + Run.length(run) > Sketch.REGISTERS) {
        throw new CorruptSketchException();
      }
      visitor.visit(first, run);
      first += Run.length(run);
      at += Run.bytes(run);
    }
    if (first != Sketch.REGISTERS) {
      throw new CorruptSketchException();
    }
  }
}
