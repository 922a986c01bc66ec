package dev.larder.engine.command;

/// The flags of what a request will run: one command, or all those of a transaction.
public interface Traits {
  boolean any(CommandFlag flag);

  boolean all(CommandFlag flag);
}
