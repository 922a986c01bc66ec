package dev.larder.bench.table;

import dev.larder.bench.harness.Load;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/// Some data, and what to measure on it.
///
/// @param table the name of its file, without the extension
/// @param sizes the numbers of members per key at which each row is timed
/// @param length gives a key's size, which no row may change
public record Block(
    String table,
    List<Integer> sizes,
    int valueBytes,
    List<Step> setUp,
    Optional<String> length,
    List<Row> rows,
    List<MemoryRow> memoryRows) {

  /// A script that builds the data, and runs once for each key or for each member of each key.
  public record Step(String script, boolean perMember) {}

  /// A script to time.
  ///
  /// @param loose whether right replies may differ from server to server
  public record Row(String script, double target, boolean loose) {}

  public record MemoryRow(int size, double target, String description) {}

  /// A load of `script` on keys of `size` members.
  public Load load(String script, int size) {
    return Load.of(script).members(size).valueBytes(valueBytes);
  }

  /// The loads that build keys of `size` members.
  public List<Load> fills(int size) {
    return setUp.stream()
        .map(
            step -> {
              Load load = load(step.script(), size);
              return step.perMember() ? load.forEachMember() : load.forEachKey();
            })
        .toList();
  }

  public Stream<String> setUpCommands() {
    return setUp.stream().flatMap(step -> commandsIn(step.script()));
  }

  /// The names of a script's commands.
  public static Stream<String> commandsIn(String script) {
    return Arrays.stream(script.split("(?<!%);", -1))
        .map(command -> command.strip().split(" ", 2)[0].toUpperCase(Locale.ROOT));
  }
}
