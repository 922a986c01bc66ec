package dev.larder.engine.client;

/// The classes of client, which differ in their limits.
public enum ClientType {
  NORMAL("N"),
  /// One that is subscribed to something.
  PUBSUB("P"),
  REPLICA("S"),
  MASTER("M");

  private final String flag;

  ClientType(String flag) {
    this.flag = flag;
  }

  /// Its letter in `CLIENT LIST`.
  public String flag() {
    return flag;
  }
}
