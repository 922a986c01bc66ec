package dev.larder.server.settings;

/// How many bytes of replies may wait for one client: `hardBytes` at any moment, and `softBytes`
/// for longer than `softSeconds`. A size of 0 is no limit.
public record OutputLimit(long hardBytes, long softBytes, long softSeconds) {
  public static final OutputLimit NONE = new OutputLimit(0, 0, 0);
}
