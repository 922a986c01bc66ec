package dev.larder.engine.command;

import dev.larder.store.Bytes;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The commands that clients know by another name, or not at all.
final class Renames {
  private final Set<Command> renamed = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<String, Command> byNewName = new HashMap<>();
  private int longestName;

  boolean isEmpty() {
    return renamed.isEmpty();
  }

  boolean include(Command command) {
    return renamed.contains(command);
  }

  /// @param newName empty to hide the command
  void add(Command command, String newName) {
    renamed.add(command);
    byNewName.values().remove(command);
    if (!newName.isEmpty()) {
      byNewName.put(newName.toLowerCase(Locale.ROOT), command);
      longestName = Math.max(longestName, newName.length());
    }
  }

  /// The command that a client means by a word, given the one that is `declared` so.
  @Nullable Command resolve(Bytes word, @Nullable Command declared) {
    if (declared != null && !include(declared)) {
      return declared;
    }
    return word.length() > longestName ? null : resolve(word.text(), null);
  }

  @Nullable Command resolve(String name, @Nullable Command declared) {
    return declared != null && !include(declared)
        ? declared
        : byNewName.get(name.toLowerCase(Locale.ROOT));
  }
}
