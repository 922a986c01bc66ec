package dev.larder.engine.keyspace;

/// A key holds another type of value than its command works on.
public final class WrongTypeException extends RuntimeException {
  public WrongTypeException() {
    super("WRONGTYPE Operation against a key holding the wrong kind of value", null, false, false);
  }
}
