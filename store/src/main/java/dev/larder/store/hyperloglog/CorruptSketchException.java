package dev.larder.store.hyperloglog;

/// A sparse sketch's runs do not add up to its registers.
public final class CorruptSketchException extends RuntimeException {
  CorruptSketchException() {
    super("a corrupt HyperLogLog", null, false, false);
  }
}
