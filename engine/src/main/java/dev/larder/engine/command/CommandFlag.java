package dev.larder.engine.command;

/// A trait of a command, as `COMMAND INFO` lists it.
public enum CommandFlag {
  WRITE("write"),
  READ_ONLY("readonly"),
  /// Refused when memory is full.
  DENY_OOM("denyoom"),
  ADMIN("admin"),
  PUBSUB("pubsub"),
  NO_SCRIPT("noscript"),
  BLOCKING("blocking"),
  /// Allowed while data is loading.
  LOADING("loading"),
  /// Allowed on a replica whose data is stale.
  STALE("stale"),
  SKIP_SLOWLOG("skip_slowlog"),
  FAST("fast"),
  /// Allowed before authentication.
  NO_AUTH("no_auth"),
  /// May reach keys that are not among its words.
  UNNAMED_KEYS(""),
  /// Changes in its one key no more than the members that it [looks up][CommandBuilder#looksUp].
  MEMBERWISE(""),
  /// Refused inside a transaction.
  NO_MULTI("no_multi"),
  /// Allowed while a script runs long.
  ALLOW_BUSY("allow_busy"),
  /// Refused unless `enable-debug-command` allows it.
  PROTECTED(""),
  /// Changes no key, yet may reach replicas, so that a pause of writes holds it too.
  MAY_REPLICATE(""),
  /// Runs a script, whose commands it comes before in `MONITOR`.
  RUNS_SCRIPT("");

  private final String label;

  CommandFlag(String label) {
    this.label = label;
  }

  /// Empty for a flag that is not listed.
  public String label() {
    return label;
  }

  /// Its place in [Command#flagBits].
  @SuppressWarnings("EnumOrdinal")
  public long bit() {
    return 1L << ordinal();
  }
}
