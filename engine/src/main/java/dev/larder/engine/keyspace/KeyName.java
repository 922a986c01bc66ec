package dev.larder.engine.keyspace;

/// A key and its database, copied to the Java heap so that they can be kept. [Keyspace#peek] looks
/// one up.
public record KeyName(int database, long hash, String text) {
  public static KeyName of(int database, Key key) {
    return new KeyName(database, key.hash(), key.text());
  }
}
