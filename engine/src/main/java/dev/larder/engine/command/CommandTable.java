package dev.larder.engine.command;

import static java.util.Objects.requireNonNull;

import dev.larder.store.Bytes;
import dev.larder.store.Token;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds a command by its name, in any letter case. It is filled before the first request, and may
/// then be read without the engine lock.
public final class CommandTable {
  /// A power of two, several times the number of commands.
  private static final int SLOTS = 2048;

  private final @Nullable Command[] slots = new Command[SLOTS];
  private final Map<Command, String> groups = new LinkedHashMap<>();
  private final Renames renames = new Renames();

  /// Adds commands under their group in the documentation, such as `string`.
  public void add(String group, List<Command> commands) {
    for (Command command : commands) {
      int slot = slotOf(command.name());
      if (slots[slot] != null) {
        throw new IllegalArgumentException("Two commands are named " + command);
      }
      slots[slot] = command;
      groups.put(command, group);
    }
  }

  /// Removes every command that is not named.
  public void retain(Set<String> names) {
    var before = new LinkedHashMap<>(groups);
    groups.clear();
    Arrays.fill(slots, null);
    before.keySet().removeIf(command -> !names.contains(command.name()));
    before.forEach((command, group) -> add(group, List.of(command)));
  }

  /// Adds subcommands to a command that has some, such as `client`.
  public void extend(String container, List<Command> subcommands) {
    int slot = slotOf(container);
    Command old = requireNonNull(slots[slot], container);
    slots[slot] = old.extendedBy(subcommands);
    groups.put(slots[slot], requireNonNull(groups.remove(old)));
  }

  /// Has clients know a command by a new name or, if that is empty, not at all. Only after the last
  /// [#add] and [#extend]. One of Redis's commands that Larder lacks is left at that.
  ///
  /// @throws IllegalArgumentException if there is no such command, or the new name is taken
  public void rename(String name, String newName) {
    Command command = offered(name);
    if (command == null) {
      if (AbsentCommands.include(name.toLowerCase(Locale.ROOT))) {
        return;
      }
      throw new IllegalArgumentException("there is no such command");
    }
    renames.add(command, "");
    if (offered(newName) != null) {
      throw new IllegalArgumentException("a command with the new name already exists");
    }
    renames.add(command, newName);
  }

  /// Whether clients cannot call it, or its container, by its own name.
  public boolean isRenamed(Command command) {
    return !renames.isEmpty() && renames.include(requireNonNull(container(command.name())));
  }

  /// The command that a client means by a name.
  public @Nullable Command find(Bytes name) {
    Command declared = findDeclared(name);
    return renames.isEmpty() ? declared : renames.resolve(name, declared);
  }

  /// As [#find] before any [#rename], which is how effect streams name commands.
  public @Nullable Command findDeclared(Bytes name) {
    long head = Token.headOf(name);
    int slot = firstSlot(Token.hashOf(head, name.length()));
    for (Command command; (command = slots[slot]) != null; slot = (slot + 1) % SLOTS) {
      if (command.token().matches(name, head)) {
        return command;
      }
    }
    return null;
  }

  /// The command or subcommand of the request that starts at word `start` of a call.
  public @Nullable Command find(Call call, int start) {
    Command command = find(call.word(start));
    return command != null && command.hasSubcommands() && call.wordCount() > start + 1
        ? command.subcommand(call.word(start + 1))
        : command;
  }

  /// Finds a command or a subcommand by the name in replies, such as `client|list`, in any letter
  /// case.
  public Optional<Command> named(String name) {
    String wanted = name.toLowerCase(Locale.ROOT);
    return Optional.ofNullable(container(wanted)).stream()
        .flatMap(CommandTable::family)
        .filter(command -> command.name().equals(wanted))
        .findFirst();
  }

  public Stream<Command> withSubcommands() {
    return groups.keySet().stream().flatMap(CommandTable::family);
  }

  /// A subcommand's group is that of its container.
  public String groupOf(Command command) {
    return requireNonNull(groups.get(container(command.name())));
  }

  /// Every command but subcommands, with its group.
  public Map<Command, String> groups() {
    return Collections.unmodifiableMap(groups);
  }

  private @Nullable Command offered(String name) {
    return renames.resolve(name, named(name).filter(groups::containsKey).orElse(null));
  }

  private @Nullable Command container(String name) {
    String first = name.split("\\|", 2)[0];
    return first.isEmpty() ? null : slots[slotOf(first)];
  }

  private static Stream<Command> family(Command command) {
    return Stream.concat(Stream.of(command), command.subcommands().stream());
  }

  /// The slot that holds the command with this name, or else the free one that would.
  private int slotOf(String name) {
    int slot = firstSlot(new Token(name).hash());
    for (Command other; (other = slots[slot]) != null && !other.name().equals(name); ) {
      slot = (slot + 1) % SLOTS;
    }
    return slot;
  }

  private static int firstSlot(int hash) {
    return hash >>> Integer.numberOfLeadingZeros(SLOTS - 1);
  }
}
