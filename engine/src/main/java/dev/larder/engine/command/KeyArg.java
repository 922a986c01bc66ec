package dev.larder.engine.command;

import java.util.List;
import java.util.stream.Stream;

/// The name of a key.
public final class KeyArg extends Arg {
  /// Works out from a request's options what it does with the key.
  public interface Narrowing {
    /// Judges the request that starts at word `start` of a call.
    List<KeyAccess> access(Call call, int start);
  }

  private final List<KeyAccess> access;
  private final Narrowing narrowing;

  KeyArg(String name, List<KeyAccess> access) {
    this(name, access, (_, _) -> access);
  }

  private KeyArg(String name, List<KeyAccess> access, Narrowing narrowing) {
    super(name, "key");
    this.access = access;
    this.narrowing = narrowing;
  }

  /// A key like this one, of which some requests need less.
  public KeyArg narrowedBy(Narrowing options) {
    return new KeyArg(
        name(),
        Stream.concat(access.stream(), Stream.of(KeyAccess.VARIABLE_FLAGS)).toList(),
        options);
  }

  /// What the request that starts at word `start` of a call may do with the key.
  public List<KeyAccess> access(Call call, int start) {
    return narrowing.access(call, start);
  }

  /// All that any request may do with the key.
  public List<KeyAccess> access() {
    return access;
  }
}
