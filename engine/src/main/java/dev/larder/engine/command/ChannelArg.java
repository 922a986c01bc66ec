package dev.larder.engine.command;

/// The name of a channel, or a pattern for such names.
public final class ChannelArg extends BytesArg {
  /// What the word names. Each kind has names of its own.
  public enum Kind {
    CHANNEL,
    PATTERN,
    /// A channel that belongs to a slot, as a key does.
    SHARD_CHANNEL
  }

  private final Kind kind;

  ChannelArg(String name, Kind kind) {
    super(name, kind == Kind.PATTERN ? "pattern" : "string");
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
