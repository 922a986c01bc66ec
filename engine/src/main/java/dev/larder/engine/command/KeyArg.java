package dev.larder.engine.command;

import java.util.List;

/// The name of a key.
public final class KeyArg extends Arg {
  private final List<KeyAccess> access;

  KeyArg(String name, List<KeyAccess> access) {
    super(name, "key");
    this.access = access;
  }

  public List<KeyAccess> access() {
    return access;
  }
}
