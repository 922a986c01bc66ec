package dev.larder.engine;

import dev.larder.engine.acl.AccessControl;
import dev.larder.engine.bitmap.BitCommands;
import dev.larder.engine.bitmap.BitRangeCommands;
import dev.larder.engine.bitmap.BitfieldCommands;
import dev.larder.engine.command.CommandTable;
import dev.larder.engine.filter.Filters;
import dev.larder.engine.geo.AreaCommands;
import dev.larder.engine.geo.PlaceCommands;
import dev.larder.engine.hash.Hashes;
import dev.larder.engine.hyperloglog.Sketches;
import dev.larder.engine.keyspace.Keyspace;
import dev.larder.engine.list.ListType;
import dev.larder.engine.list.Lists;
import dev.larder.engine.set.Sets;
import dev.larder.engine.settings.EngineSettings;
import dev.larder.engine.sort.SortCommands;
import dev.larder.engine.sorted.SortedSets;
import dev.larder.engine.stream.Streams;
import dev.larder.engine.string.CounterCommands;
import dev.larder.engine.string.EditCommands;
import dev.larder.engine.string.GetCommands;
import dev.larder.engine.string.LcsCommand;
import dev.larder.engine.string.SetCommands;
import java.util.random.RandomGenerator;

/// Teaches a keyspace every type of value, and a table the commands that work on them.
final class DataTypes {
  final Sets sets;
  final Hashes hashes;
  final SortedSets sortedSets;

  private final Keyspace keyspace;
  private final Lists lists;
  private final Streams streams;

  DataTypes(Keyspace keyspace, EngineSettings settings, RandomGenerator random) {
    this.keyspace = keyspace;
    lists = new Lists(keyspace.allocator());
    sets = new Sets(keyspace, settings, random);
    hashes = new Hashes(keyspace, settings, random);
    sortedSets = new SortedSets(keyspace, settings);
    streams = new Streams(keyspace.allocator(), settings);
    keyspace.register(new ListType(keyspace.allocator()));
    keyspace.register(sets);
    keyspace.register(hashes);
    keyspace.register(streams);
  }

  /// The table must have `DEBUG` already.
  void addTo(CommandTable commands, AccessControl access) {
    commands.add("string", GetCommands.ALL);
    commands.add("string", SetCommands.ALL);
    commands.add("string", EditCommands.ALL);
    commands.add("string", CounterCommands.ALL);
    commands.add("string", LcsCommand.ALL);
    commands.add("bitmap", BitCommands.ALL);
    commands.add("bitmap", BitRangeCommands.ALL);
    commands.add("bitmap", BitfieldCommands.ALL);
    commands.add("hyperloglog", new Sketches().commands());
    commands.add("bf", Filters.addBloomFilters(keyspace));
    commands.add("cf", Filters.addCuckooFilters(keyspace));
    commands.add("list", lists.commands());
    commands.extend("debug", lists.debugCommands());
    commands.add("set", sets.commands());
    commands.add("hash", hashes.commands());
    commands.add("sorted-set", sortedSets.commands(sets));
    commands.add("geo", new PlaceCommands(sortedSets).all());
    commands.add("geo", new AreaCommands(sortedSets).all());
    commands.add("stream", streams.commands());
    commands.add(
        "generic",
        new SortCommands(keyspace, sets, sortedSets, hashes, access::mayReadAnyKey).all());
  }
}
