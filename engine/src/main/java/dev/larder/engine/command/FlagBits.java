package dev.larder.engine.command;

/// Flags, as [Command#flagBits] packs them.
record FlagBits(long bits) implements Traits {
  @Override
  public boolean any(CommandFlag flag) {
    return (bits & flag.bit()) != 0;
  }

  @Override
  public boolean all(CommandFlag flag) {
    return any(flag);
  }
}
