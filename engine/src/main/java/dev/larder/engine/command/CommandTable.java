package dev.larder.engine.command;

import dev.larder.store.Bytes;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Finds a command by its name, in any letter case. It is filled before the first request, and may
/// then be read without the engine lock.
public final class CommandTable {
  /// A power of two, several times the number of commands.
  private static final int SLOTS = 2048;

  private final @Nullable Command[] slots = new Command[SLOTS];
  private final Map<Command, String> groups = new LinkedHashMap<>();

  /// Adds commands under their group in the documentation, such as `string`.
  public void add(String group, List<Command> commands) {
    for (Command command : commands) {
      String name = command.name();
      int slot =
          firstSlot(
              name.length(),
              name.charAt(0),
              name.charAt(name.length() / 2),
              name.charAt(name.length() - 1));
      for (Command other; (other = slots[slot]) != null; slot = (slot + 1) % SLOTS) {
        if (other.name().equals(name)) {
          throw new IllegalArgumentException("Two commands are named " + name);
        }
      }
      slots[slot] = command;
      groups.put(command, group);
    }
  }

  public @Nullable Command find(Bytes name) {
    if (name.isEmpty()) {
      return null;
    }
    int slot =
        firstSlot(
            name.length(), name.at(0), name.at(name.length() / 2), name.at(name.length() - 1));
    for (Command command; (command = slots[slot]) != null; slot = (slot + 1) % SLOTS) {
      if (name.is(command.name())) {
        return command;
      }
    }
    return null;
  }

  /// Every command but subcommands, with its group.
  public Map<Command, String> groups() {
    return Collections.unmodifiableMap(groups);
  }

  /// A letter's low five bits are the same in both cases.
  private static int firstSlot(int length, int first, int middle, int last) {
    int letters = length << 15 | (first & 31) << 10 | (middle & 31) << 5 | (last & 31);
    return (letters * 0x9E3779B1) >>> Integer.numberOfLeadingZeros(SLOTS - 1);
  }
}
